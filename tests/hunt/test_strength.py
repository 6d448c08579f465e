"""A lock's one strength is that of its weakest way in."""

import math
import secrets
from dataclasses import replace

import pytest

import labyrinth
from labyrinth.hunt.strength import derived_seed, of_lock, seed_bits

FRESH = "9b1f04c7e2a85d36f0417cbe93a2d658"


@pytest.mark.parametrize(
    ("options", "way", "bits", "time"),
    [
        ({}, "pairs", 128, "over a billion years"),
        ({"overpass": 0}, "pairs", 49.8, "about 7,000,000 years"),
        ({"paths": 3}, "pairs", math.log2(15), "about 3 seconds"),
        ({"message": "CAT"}, "message", 6, "about 14 seconds"),
        ({"message": "LIGHTHOUSE"}, "message", 11, "about 8 minutes"),
        ({"icons": "dog,cat,frog,bone", "paths": 9}, "winner", math.log2(3), "a moment"),
        ({"seed": "demo"}, "seed", 8, "about 56 seconds"),
        ({"seed": "demo", "paths": 2}, "pairs", math.log2(3), "a moment"),
    ],
    ids=str,
)
def test_the_weakest_way_in_is_stated_as_a_time(options, way, bits, time):
    found = of_lock(labyrinth.generate(**{"seed": FRESH, "fair": True} | options))
    assert found.bits == pytest.approx(bits, abs=0.05)
    assert f"the {way} would take {time}" in found.statement
    assert found.statement.count("bits") == 1
    assert found.seed_is_weakest == (way == "seed")


def test_a_route_and_a_free_answer_get_an_upper_bound():
    for design in (labyrinth.maze("5x5"), labyrinth.generate("9x9", paths=5, fair=False)):
        assert "would take at most" in of_lock(design).statement
    assert of_lock(labyrinth.maze(seed="demo")).seed_is_weakest
    assert not of_lock(labyrinth.maze()).seed_is_weakest


@pytest.mark.parametrize("claim", [1e9, math.nan, "many", -1, None])
def test_a_design_cannot_claim_more_than_all_answers(claim):
    design = labyrinth.generate("9x9", paths=4)
    design = replace(design, body=replace(design.body, settings={"fair": True, "bits": claim}))
    assert of_lock(design).bits == round(math.log2(105), 2)


@pytest.mark.parametrize("typed", ["", "1", "2026", "hunt-2026", "0" * 32, "ab12" * 8, "a" * 150])
def test_a_typed_seed_is_weak_and_so_are_those_derived_from_it(typed):
    assert seed_bits(derived_seed(typed, "1")) <= seed_bits(typed) < 32


def test_fresh_seeds_are_strong_and_derived_ones_share_nothing():
    assert {seed_bits(secrets.token_hex(16)) for _ in range(1000)} == {128}
    one, other = (derived_seed(FRESH, purpose) for purpose in "12")
    assert seed_bits(one) == seed_bits(other) == 128
    assert len({one[:6], other[:6], FRESH[:6]}) == 3


def test_lock_refuses_a_guessable_seed_until_it_is_forced(cli):
    cli("maze --size 9x9 --seed demo -o x.json")
    assert "--force" in cli.refuses("lock --text hi --design x.json -o x.lock")
    assert (
        "guessing the seed" in cli("lock --text hi --design x.json -o x.lock --force")["strength"]
    )


def test_lock_states_one_strength(cli):
    cli("generate --size 9x9 --paths 9 --message CAT -o x.json")
    status, out, err = cli.run("lock --text hi --design x.json -o x.lock")
    assert (status, (out + err).count("bits")) == (0, 1)
    assert "guessing the message would take about 14 seconds (6.0 bits)" in out
    assert cli("lock --text hi --design x.json -o x.lock")["bits"] == 6
