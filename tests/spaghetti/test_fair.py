import itertools
import math
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import labyrinth
from labyrinth.base import rng
from labyrinth.hunt.strength import of_pairs, weakness
from labyrinth.kinds.spaghetti import fair
from labyrinth.kinds.spaghetti.board import lay_out
from labyrinth.kinds.spaghetti.boundary import spread
from labyrinth.kinds.spaghetti.cuts import narrow_cuts
from labyrinth.kinds.spaghetti.design import Spaghetti
from tests.benchmarks.quality import guesser, partner_distance
from tests.commands import ROOT, saved
from tests.oracles import trace


def shape(*rows):
    return np.array([[mark == "#" for mark in row] for row in rows])


def written(partner):
    return " ".join(f"{one}-{other}" for one, other in enumerate(partner) if one < other)


def all_answers(labels):
    if not labels:
        yield {}
    for other in labels[1:]:
        for rest in all_answers([label for label in labels[1:] if label != other]):
            yield {labels[0]: other, other: labels[0]} | rest


def answers_of_every_tiling(edge, kinds):
    fields, tiles = Spaghetti(edge.inside * np.uint8(1), edge).fields(), edge.inside.astype(str)
    found = set()
    for choice in itertools.product(kinds, repeat=int(edge.inside.sum())):
        tiles[:], tiles[edge.inside] = "0", choice
        found.add(trace(fields, tiles.tolist())[0])
    return found


def strength_note(made):
    return next(note for note in made["notes"] if "bits" in note)


@pytest.mark.parametrize(
    ("rows", "paths"),
    [(("######",), 4), (("####", "####"), 5), (("#...", "#...", "####"), 5), (("###",) * 2, 5)],
)
def test_the_cuts_allow_just_the_answers_that_some_tiling_has(rows, paths):
    edge = spread(shape(*rows), paths)
    cuts = narrow_cuts(lay_out(edge.inside, edge))
    partners = ([p[n] for n in range(2 * paths)] for p in all_answers(list(range(2 * paths))))
    allowed = {
        written(p) for p in partners if all((cuts.sides > cuts.sides[p]).sum(0) <= cuts.allowed)
    }
    assert allowed == answers_of_every_tiling(edge, "123")
    assert len(allowed) < math.prod(range(1, 2 * paths, 2))


@pytest.mark.parametrize(
    ("rows", "paths", "kinds"),
    [
        (("###",) * 2, 3, "123"),
        (("###",) * 3, 4, "12"),
        (("#######",), 5, "123"),
        (("#########",), 6, "12"),
    ],
)
def test_answers_are_drawn_uniformly_and_counted(rows, paths, kinds, monkeypatch):
    monkeypatch.setattr(fair, "_MOST_CROWD", 48)
    edge, state = spread(shape(*rows), paths), rng.new_state("test", "fair")
    held = answers_of_every_tiling(edge, kinds)
    draws = [fair.draw(edge, "3" in kinds, state) for _ in range(200)]
    counts = Counter(written(partner) for partner, _ in draws)
    assert counts.keys() <= held
    each = len(draws) / len(held)
    chi_squared = sum((counts[answer] - each) ** 2 / each for answer in held)
    assert chi_squared < len(held) + 4 * math.sqrt(2 * len(held))
    assert np.mean([bits for _, bits in draws]) == pytest.approx(math.log2(len(held)), abs=0.15)


def test_a_long_wall_is_counted_as_a_walk_along_it_counts():
    """At each label a line opens or one of those open closes, within the room at each column."""
    edge = spread(np.ones((3, 90), bool), 20)
    places, turns = edge.locate(edge.endpoints)[1], edge.locate(edge.turns)[1]
    ways = Counter({0: 1})
    for col in range(90):
        for _ in range(np.count_nonzero(places == col)):
            opened = Counter({lines + 1: n for lines, n in ways.items()})
            ways = opened + Counter({lines - 1: n * lines for lines, n in ways.items()})
        room = 3 + np.count_nonzero((turns.min(1) == col) & (turns.max(1) > col))
        ways = Counter({lines: n for lines, n in ways.items() if lines <= room})
    bits = fair.draw(edge, True, rng.new_state("test", "fair"))[1]
    assert bits == pytest.approx(math.log2(ways[0]), abs=1.5)


@pytest.mark.parametrize(
    ("settings", "seeds", "shortest"),
    [
        ("--preset hunt", 10, 0.85),
        ("--fair --size 95x33 --paths 50", 10, 0.7),
        ("--fair --size 200x100 --paths 50", 2, 0.85),
        ("--fair --size 500x500 --paths 50", 1, 0.85),
    ],
)
def test_the_referee_finds_fair_puzzles_good(cli, referee, settings, seeds, shortest):
    for seed in range(seeds):
        made = cli(f"generate {settings} --seed {seed} -o {seed}.json")
        found = referee(saved(f"{seed}.json"))
        assert (found["sha256"], found["loop_strands"]) == (made["sha256"], 0)
        assert found["shortest"] >= shortest
        assert found["straight"] <= 8
        assert 0.30 <= found["overpass"] <= 0.37


@pytest.mark.parametrize(
    ("settings", "words", "least", "most"),
    [
        ("--preset hunt", "from all answers", 128.5, 128.5),
        ("--preset hunt --overpass 0", "no overpasses can hold", 49.8, 49.8),
        ("--fair --size 100x5", "this grid can hold", 85, 100),
        (f"--fair --size 34x31 --mask {ROOT}/tests/samples/heart.png", "this grid can", 70, 90),
    ],
)
def test_the_summary_and_the_design_state_what_was_drawn_from(cli, settings, words, least, most):
    note = strength_note(cli(f"generate {settings} --seed 1 -o x.json"))
    stored = saved("x.json")["settings"]
    assert words in note
    assert f"{stored['bits']:.1f} bits" in note
    assert least <= round(stored["bits"], 1) <= most
    assert trace(saved("x.json"))[2] == 0
    locked = cli("lock --text prize --design x.json -o x.lock")
    assert (locked["strength"], locked["bits"]) == (note, stored["bits"])
    assert bool(locked["warnings"]) == (most < 64)


def test_position_gives_no_partner_away():
    """The effort is low for speed; the answer is drawn before it counts."""
    designs = (labyrinth.generate(preset="hunt", seed=seed, effort=0.2) for seed in range(200))
    partners = np.array([design.solve().partner for design in designs])
    right, chance, spread = guesser(partners)
    assert partner_distance(partners) == pytest.approx(1, abs=0.03)
    assert right <= chance + 2 * spread


def test_an_annealed_answer_gets_an_upper_bound(cli):
    assert re.search(r"128\.5 bits.*upper bound", strength_note(cli("generate -o x.json")))
    assert "upper bound" in cli.run("lock --text prize --design x.json -o x.lock")[1]


def test_a_lock_is_weighed_by_what_was_drawn_from():
    assert weakness("pairs", "", 29) is None
    assert "40.0 bits" in weakness("pairs", "", 29, True, {"fair": True, "bits": 40})
    for claim in (1e9, math.nan, "many", -1, None):
        assert round(of_pairs(29, True, {"fair": True, "bits": claim}).bits, 1) == 128.5


def test_a_seed_gives_one_puzzle_and_keeps_its_answer_to_one_size():
    first, again, wider = (
        labyrinth.generate(size, preset="hunt", seed="x") for size in ("28x36", "28x36", "30x36")
    )
    assert first == again
    assert first.solve().answer != wider.solve().answer


@pytest.mark.parametrize("asked", ["--fair", "--preset hunt"])
def test_an_answer_cannot_be_both_drawn_and_given(cli, asked):
    Path("answer.txt").write_text("0-2 1-3")
    assert "--fair" in cli.refuses(f"generate {asked} --matching answer.txt")


@pytest.mark.parametrize(
    "settings",
    [
        "--fair --size 3x3",
        "--fair --size 5x5 --paths 29",
        "--fair --size 3x40 --paths 20",
        "--preset hunt --size 10x10",
        "--preset classic --fair",
        f"--fair --size 12x11 --paths 20 --mask {ROOT}/tests/samples/heart.png",
    ],
)
def test_a_grid_too_small_is_refused_with_remedies_that_work(cli, settings):
    error = cli.refuses(f"generate {settings} -o x.json")
    for remedy in re.search(r"fit\. (.*) would do, or (.*) at this size", error).groups():
        assert cli(f"generate {settings} {remedy} --seed 1 -o x.json --force")["loops"] == 0


def test_too_many_paths_are_refused(cli):
    assert "at most 500" in cli.refuses("generate --fair --size 900x900 --paths 501 -o x.json")
