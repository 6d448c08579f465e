import itertools
import math
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import labyrinth
from labyrinth.base import rng
from labyrinth.hunt.strength import NOT_FAIR
from labyrinth.kinds.spaghetti import fair, matching
from labyrinth.kinds.spaghetti.board import lay_out
from labyrinth.kinds.spaghetti.cuts import narrow_cuts
from labyrinth.kinds.spaghetti.design import Spaghetti
from tests.benchmarks.quality import guesser, partner_distance
from tests.commands import ROOT, saved
from tests.oracles import trace
from tests.spaghetti.shapes import spread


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
        ("", 10, 0.9),
        ("--fair --size 95x33 --paths 50", 4, 0.85),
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
        assert found["tangle"] >= 0.7 or "500x500" in settings
        assert found["straight"] <= 8
        assert 0.30 <= found["overpass"] <= 0.37


@pytest.mark.parametrize(
    ("settings", "words", "least", "most"),
    [
        ("--preset hunt", "from all answers", 128.5, 128.5),
        ("--preset hunt --overpass 0", "without crossings", 49.8, 49.8),
        ("--fair --size 100x5 --paths 29", "this grid can hold", 85, 100),
        (
            f"--fair --size 34x31 --paths 22 --mask {ROOT}/tests/samples/heart.png",
            "this grid can",
            70,
            90,
        ),
    ],
)
def test_the_summary_and_the_design_state_what_was_drawn_from(cli, settings, words, least, most):
    note = strength_note(cli(f"generate {settings} --seed 1 -o x.json"))
    stored = saved("x.json")["settings"]
    assert words in note
    assert f"{stored['bits']:.1f} bits" in note
    assert least <= round(stored["bits"], 1) <= most
    assert trace(saved("x.json"))[2] == 0


@pytest.mark.parametrize(("cells", "seeds"), [("square", 120), ("polar", 80)])
def test_position_gives_no_partner_away(cells, seeds):
    solutions = [labyrinth.generate(cells=cells, seed=seed).solve() for seed in range(seeds)]
    partners = np.array([solution.partner for solution in solutions])
    right, chance, spread = guesser(partners)
    assert partner_distance(partners) == pytest.approx(1, abs=0.03)
    assert right <= chance + 2 * spread
    assert min(solution.figures["score"] for solution in solutions) >= 0.999
    assert min(solution.figures["shortest"] for solution in solutions) >= 0.9


def test_two_hundred_paths_are_even(cli, referee):
    cli("generate --fair --size 400x400 --paths 200 --seed 1 -o x.json")
    assert referee(saved("x.json"))["shortest"] >= 0.8


def test_an_answer_that_finds_no_routes_is_drawn_again_and_costs_a_bit(cli, monkeypatch):
    build, asked = matching.build, []

    def failing_once(task, wanted, state):
        asked.append(written(wanted))
        if len(asked) == 1:
            raise matching.Unbuildable("no routes", "")
        return build(task, wanted, state)

    monkeypatch.setattr(matching, "build", failing_once)
    cli("generate --seed 1 -o x.json")
    assert trace(saved("x.json"))[0] == asked[1] != asked[0]
    assert saved("x.json")["settings"]["bits"] == pytest.approx(128.54 - 1)


def test_the_plain_summary_has_no_caveat(cli):
    notes = cli("generate -o x.json")["notes"]
    assert notes == ["Fair: the pairs are drawn uniformly from all answers (128.5 bits)."]


@pytest.mark.parametrize("easier", ["--message CAT", "--icons dog,cat,bone --paths 29"])
def test_the_pairs_bits_are_not_claimed_where_less_is_asked_for(cli, easier):
    assert "bits" not in cli.run(f"generate {easier} -o x.json")[1]


@pytest.mark.parametrize(
    "settings",
    [
        "--cells hex",
        "--mask cat",
        "--cells hex --mask cat",
        "--cells polar --mask cat",
        "--mask text:HELLO",
        "--width 10m --height 0.6m",
        "--width 4m --height 2.4m --opening 2.6m 0m 0.9m 2m --opening 0.8m 0.9m 1m 1m",
        "--preset mural",
        "--preset corn",
        "--difficulty child",
        "--difficulty expert --cells polar",
        "--icons dog,cat,frog,bone",
        "--size 5x5",
        "--size 3x40",
        "--overpass 0.05",
        "--message LIBRARY --difficulty child",
    ],
)
def test_what_the_product_chooses_is_fair_and_balanced(cli, settings):
    made = cli(f"generate {settings} --seed 1 -o x.json")
    assert saved("x.json")["settings"]["fair"]
    assert made["shortest"] >= 0.8
    assert not any("Warning" in note for note in made["notes"])


@pytest.mark.parametrize("settings", ["--style ribbon", "--mask heart", "--paper a6", "--size 8x8"])
def test_a_long_message_s_decoys_never_stop_it_from_printing(cli, settings):
    assert cli(f"generate --message LIGHTHOUSES {settings} --seed 1 -o x.svg")["paths"] > 11


def test_books_are_fair(cli):
    cli("book --count 3 --difficulty child-medium -o b.pdf")
    assert [saved(path)["settings"]["fair"] for path in Path("b.designs").iterdir()] == [True] * 3


@pytest.mark.parametrize(
    "settings",
    [
        "--preset classic",
        "--size 9x9 --paths all",
        "--size 9x9 --plain",
        "--size 320x320 --paths 501 --effort 0.01",
    ],
)
def test_where_no_fair_answer_fits_it_is_free_or_refused(cli, settings):
    said = cli(f"generate {settings} -o x.json")["notes"]
    assert [note.startswith(NOT_FAIR) for note in said] == [True]
    assert "fair" not in saved("x.json")["settings"]
    for demand in ("--fair", "--message HI"):
        assert "fair answer cannot be had" in cli.refuses(f"generate {settings} {demand} -o y.json")


def test_fairness_can_be_turned_off_but_not_for_a_message(cli):
    made = cli("generate --preset hunt --no-fair -o x.json")
    assert (made["notes"], made["near_pairs"]) == ([], 0)
    assert "near their starts" in cli.refuses("generate --no-fair --message HI -o y.json")


def test_the_exponent_steers_a_fair_puzzle_and_keeps_its_answer():
    even, uneven = (labyrinth.generate(exponent=power, seed=1).solve() for power in (0.5, 3))
    assert even.answer == uneven.answer
    assert max(uneven.lengths) > 5 * max(even.lengths)


def test_a_seed_gives_one_puzzle_and_keeps_its_answer_to_one_size():
    first, again, wider = (
        labyrinth.generate(size, preset="hunt", seed="x") for size in ("28x36", "28x36", "30x36")
    )
    assert first == again
    assert first.solve().answer != wider.solve().answer


def test_an_answer_cannot_be_both_drawn_and_given(cli):
    Path("answer.txt").write_text("0-2 1-3")
    assert "--fair" in cli.refuses("generate --fair --matching answer.txt")
    assert cli("generate --preset hunt --matching answer.txt -o x.json")["answer"] == "0-2 1-3"


@pytest.mark.parametrize(
    "settings",
    [
        "--fair --size 3x3 --paths 6",
        "--fair --size 5x5 --paths 29",
        "--fair --size 3x40 --paths 20",
        "--preset hunt --size 10x10 --paths 19",
        "--preset classic --fair",
        f"--fair --size 12x11 --paths 20 --mask {ROOT}/tests/samples/heart.png",
    ],
)
def test_a_grid_too_small_is_refused_with_remedies_that_work(cli, settings):
    error = cli.refuses(f"generate {settings} -o x.json")
    for remedy in re.search(r"fit\. (.*) would do, or (.*) at this size", error).groups():
        assert cli(f"generate {settings} {remedy} --seed 1 -o x.json --force")["loops"] == 0
