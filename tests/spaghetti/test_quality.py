import itertools
import random

import numpy as np
import pytest

import labyrinth
from labyrinth.formats import design_file
from tests.commands import saved
from tests.oracles import trace

MIXED = {"near_pairs": (0, 0), "overpass": (0.30, 0.37), "straight": (0, 8)}
TARGETS = [
    ("--size 28x36 --paths 29 --no-fair", 0.999, 0.85, MIXED | {"tangle": (0.70, 1)}),
    ("--preset classic", 0.98, 0.4, MIXED),
    ("--size 40x40 --paths all --plain", 0.996, 0, {}),
    ("--size 40x40 --paths all --overpass 0", 0.93, 0, {"overpass": (0, 0)}),
    ("--size 30x30 --paths 1", 1, 1, {}),
    ("--size 200x100 --paths 50 --no-fair", 0.999, 0.85, MIXED | {"tangle": (0.70, 1)}),
    ("--size 1000x1000 --paths 50 --no-fair", 0.999, 0.8, MIXED),
]


@pytest.mark.parametrize(("settings", "score", "shortest", "bounds"), TARGETS)
def test_the_referee_finds_the_targets_met(cli, referee, settings, score, shortest, bounds):
    for seed in range(
        1 if "1000" in settings else 2 if "x40" in settings or "200" in settings else 5
    ):
        made = cli(f"generate {settings} --seed {seed} -o {seed}.json")
        found = referee(saved(f"{seed}.json"))
        assert found["score"] >= score
        assert found["shortest"] >= shortest
        assert found["loop_strands"] == 0
        assert all(low <= found[name] <= high for name, (low, high) in bounds.items()), found
        assert {name: made[name] for name in found} == pytest.approx(found)


@pytest.mark.parametrize(
    ("size", "paths", "overpass"),
    [
        ("1x1", "all", 0.3),
        ("2x2", "all", 0.3),
        ("3x2", "all", 0.3),
        ("3x2", 3, 0.3),
        ("3x3", "all", 0),
        ("5x1", 2, 0.3),
    ],
)
def test_plain_reaches_the_optimum_of_tiny_grids(size, paths, overpass):
    options = {"paths": paths, "overpass": overpass, "plain": True}
    blank = labyrinth.generate(size, seed=0, **options)
    fields, (cols, rows) = blank.body.fields(), blank.size
    grids = itertools.product("123" if overpass else "12", repeat=cols * rows)
    every = [trace(fields, np.reshape(grid, (rows, cols)).tolist())[1] for grid in grids]
    for seed, exponent in enumerate([0.1, 0.5, 2, 30]):
        best = max(sum(n**exponent for n in lengths) for lengths in every)
        design = labyrinth.generate(size, seed=seed, exponent=exponent, **options)
        assert sum(n**exponent for n in trace(design.body.fields())[1]) == pytest.approx(best)


@pytest.mark.parametrize("share", [0.05, 0.2, 0.5, 0.75])
def test_the_overpass_share_is_held(share):
    tiles = labyrinth.generate("30x30", paths=12, overpass=share, seed=1).tiles
    assert np.mean(tiles == 3) == pytest.approx(share, abs=0.03)


@pytest.mark.parametrize(
    "options", [{"preset": "classic"}, {"size": "20x20", "paths": 1}, {"overpass": 0}]
)
def test_kept_loops_leave_the_answer_alone(options):
    merged, kept, erased = (
        labyrinth.generate(seed=3, loops=loops, **options) for loops in ("merge", "keep", "erase")
    )
    assert trace(merged.body.fields())[2] == 0
    assert trace(kept.body.fields())[2] == labyrinth.solve(kept).loops > 0
    assert trace(kept.body.fields())[0] == trace(merged.body.fields())[0]
    assert np.array_equal(kept.tiles, erased.tiles)


@pytest.mark.parametrize(
    "options", [{"size": "8x8", "paths": 3}, {"size": "16x16", "paths": 8, "overpass": 0}]
)
def test_avoiding_near_pairs_does_not_make_answers_predictable(options):
    answers = {
        labyrinth.solve(labyrinth.generate(seed=seed, fair=False, **options)).answer
        for seed in range(25)
    }
    assert len(answers) >= (4 if options["paths"] == 3 else 20)


def test_seeding_leaves_the_callers_generators_alone():
    before = random.getstate(), np.random.get_state()[1].tolist()
    first, again = (design_file.dumps(labyrinth.generate("9x9", seed="x")) for _ in range(2))
    assert first == again
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


def test_without_a_seed_128_bits_are_drawn_and_recorded():
    design = labyrinth.generate("9x9")
    assert len(bytes.fromhex(design.seed)) == 16
    assert labyrinth.generate("9x9", seed=design.seed) == design != labyrinth.generate("9x9")
