import random
import re
from pathlib import Path

import pytest

from tests.commands import saved
from tests.oracles import PUBLISHED, PUBLISHED_SHA256, ring_mask, trace


def random_answer(seed, paths=29):
    labels = random.Random(seed).sample(range(2 * paths), 2 * paths)
    pairs = sorted(sorted(labels[n : n + 2]) for n in range(0, 2 * paths, 2))
    answer = " ".join(f"{a}-{b}" for a, b in pairs)
    Path("answer.txt").write_text(answer)
    return answer


@pytest.mark.parametrize("settings", ["--preset classic", "--size 28x36"])
def test_the_published_example_is_built(cli, referee, settings):
    Path("answer.txt").write_text(PUBLISHED)
    cli(f"generate {settings} --matching answer.txt --seed 1 -o x.json")
    found = referee(saved("x.json"))
    assert (found["sha256"], found["loop_strands"]) == (PUBLISHED_SHA256, 0)


@pytest.mark.parametrize(("size", "seed"), [*(("28x36", n) for n in range(8)), ("200x100", 0)])
def test_random_answers_make_good_puzzles(cli, size, seed):
    answer = random_answer(seed)
    made = cli(f"generate --size {size} --matching answer.txt --seed {seed} -o x.json")
    assert trace(saved("x.json"))[::2] == (answer, 0)
    assert made["score"] >= 0.99
    assert made["shortest"] >= 0.5
    assert made["straight"] <= 8
    assert 0.30 <= made["overpass"] <= 0.37


def test_masks_loops_and_messages_keep_the_answer(cli):
    answer = random_answer(1, paths=10)
    ring_mask("ring.png")
    cli("generate --mask ring.png --matching answer.txt --loops keep --message HELLO -o x.json")
    assert trace(saved("x.json"))[0] == answer


def test_an_answer_without_crossings_needs_no_overpass(cli):
    Path("answer.txt").write_text(answer := "0-7 1-4 2-3 5-6 8-11 9-10")
    assert (
        cli("generate --size 12x12 --overpass 0 --matching answer.txt -o x.json")["overpass"] == 0
    )
    assert trace(saved("x.json"))[0] == answer


def test_crossings_without_overpasses_are_refused(cli):
    Path("answer.txt").write_text("0-2 1-3")
    assert "0-2 and 1-3 must cross" in cli.refuses("generate --overpass 0 --matching answer.txt")


@pytest.mark.parametrize(
    ("size", "cause"), [("3x40", "pairs must leave labels"), ("5x5", "boundary holds 10")]
)
def test_the_size_that_a_refusal_names_does_work(cli, size, cause):
    answer = random_answer(2)
    error = cli.refuses(f"generate --size {size} --matching answer.txt -o x.json")
    assert cause in error
    better = re.search(r"--size \d+x\d+", error)[0]
    assert cli(f"generate {better} --matching answer.txt -o x.json")["answer"] == answer


@pytest.mark.parametrize(("size", "paths"), [("150x150", 110), ("340x300", 29)])
def test_large_puzzles_are_built_to_their_answers(cli, size, paths):
    answer = random_answer(3, paths)
    made = cli(f"generate --size {size} --matching answer.txt --seed 1 -o x.json")
    assert trace(saved("x.json"))[::2] == (answer, 0)
    assert made["shortest"] >= 0.7
    assert not any("Warning" in note for note in made["notes"])


def test_a_short_path_draws_a_warning(cli):
    Path("answer.txt").write_text(" ".join(f"{n}-{n + 1}" for n in range(0, 66, 2)))
    made = cli("generate --size 16x17 --matching answer.txt --overpass 0 --seed 1 -o x.json")
    assert made["shortest"] < 0.5
    assert any(note.startswith("Warning: the shortest path") for note in made["notes"])
