"""Messages: what the rim tells, what a letter is, and what a server may relay."""

import math
import re
from collections import Counter
from pathlib import Path
from pydoc_data.topics import topics
from random import Random

import numpy as np
import pytest

import labyrinth
from labyrinth.hunt.letters import graphemes
from labyrinth.hunt.lock import read_lock, seal, unseal
from labyrinth.hunt.prize import Prize
from labyrinth.kinds.spaghetti.message import spell
from tests.commands import ROOT

SAMPLES = ROOT / "tests/samples"
LETTERS = {
    "दिल": ["दि", "ल"],
    "नमस्ते, जी!": ["न", "म", "स्ते", "जी"],
    "25 Μαΐου": ["2", "5", "Μ", "Α", "Ϊ́", "Ο", "Υ"],
    "น้ำใจ": ["น้ำ", "ใ", "จ"],
    "e\u0301q\u0323 ❤️ 1️⃣ß": ["É", "Q̣", "1", "S", "S"],
    "שָׁלוֹם": ["שָׁ", "ל", "וֹ", "ם"],
    "\u1107\u1169물": ["보", "물"],
}


def rim(word, seed, paths=29):
    draws = np.random.default_rng(seed).random(6 * paths)
    return Counter(filter(None, spell(word, np.arange(2 * paths) ^ 1, draws).letters))


def by_counts(word, shown):
    return sum(shown[letter] for letter in word)


def by_ways_to_pick(word, shown):
    return math.prod(math.perm(shown[letter], count) for letter, count in Counter(word).items())


# A rim of 29 paths is too short to hide every repeated letter of a long word.
@pytest.mark.parametrize(("length", "paths"), [(4, 29), (6, 29), (10, 50)])
def test_ranking_words_by_letter_counts_does_no_better_than_chance(length, paths):
    words = sorted(set(re.findall(rf"\b[A-Z]{{{length}}}\b", " ".join(topics.values()).upper())))
    words = Random(0).sample(words, 250)
    rims = [rim(word, seed, paths) for seed, word in enumerate(words)]
    for score in (by_counts, by_ways_to_pick):
        scores = np.array([[score(word, shown) for word in words] for shown in rims])
        own = scores.diagonal()[:, None]
        beaten = ((scores < own) + (scores == own) / 2).mean()  # Chance beats half.
        assert beaten == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("words", ["GOLD JAZZ QUIZ", "КЛАД ШИФР", "ΦΩΣ ΨΑΡ", "זהב סוד", "12 77"])
def test_words_of_one_length_leave_the_same_letters_on_the_rim(words):
    for seed in range(5):
        first, *others = (rim(word, seed) for word in words.split())
        assert all(other == first for other in others)


@pytest.mark.parametrize("word", ["宝物", "寶藏", "보물", "たから", "दिल", "น้ำใจ", "CAFÉ"])
def test_in_any_script_each_letter_has_decoys_of_its_own_shape(word):
    shown = rim(word, 0)
    assert all(graphemes(letter) == [letter] for letter in shown)
    for letter in graphemes(word):
        alike = [
            one for one in shown if (len(one), one.isascii()) == (len(letter), letter.isascii())
        ]
        assert shown[letter] <= 3
        assert len(alike) >= 15


def test_python_and_the_page_agree_on_letters(cli, tab):
    assert {text: graphemes(text) for text in LETTERS} == LETTERS
    cli("generate --size 4x4 --paths 3 -o x.html")
    assert tab("x.html").evaluate("texts => texts.map(graphemes)", [*LETTERS]) == [
        *LETTERS.values()
    ]


@pytest.mark.parametrize("message", LETTERS)
def test_a_message_is_spelled_saved_and_checked_whole(cli, message):
    cli(f"generate --size 8x8 --paths 9 --message '{message}' -o x.json")
    design, word = labyrinth.load("x.json"), "".join(LETTERS[message])
    assert design.message.spelled(labyrinth.solve(design).partner) == LETTERS[message]
    assert f"Word: {word}\n" in Path("x.key.txt").read_text("utf-8")
    assert labyrinth.check(design, message)
    assert labyrinth.check(design, Path("x.key.txt").read_text("utf-8"))


@pytest.mark.parametrize(
    ("message", "wrong"), [("दिल", ["दाल", "दल"]), ("दल", ["दिल"]), ("GOLD", ["GOLD\u0338"])]
)
def test_a_wrong_mark_is_a_wrong_word(cli, message, wrong):
    cli(f"generate --size 6x6 --paths 5 --message {message} -o x.json")
    cli("lock --text hello --design x.json -o x.lock")
    lock = read_lock(Path("x.lock").read_text())
    for typed in (message, *wrong):
        assert labyrinth.check("x.json", typed) == bool(unseal(lock, typed)) == (typed == message)


@pytest.mark.parametrize("name", ["marks-v1", "graphemes-v1"])
def test_stored_words_with_marks_open(name):
    assert unseal(read_lock((SAMPLES / f"{name}.lock").read_text()), "दिल").data == b"Well done"
    design = labyrinth.load(SAMPLES / f"{name}.json")
    # The first release's labels spell the word without its vowel, so that stays right too.
    verdicts = [labyrinth.check(design, typed) for typed in ("दिल", "दल", "दाल")]
    assert verdicts == [True, name == "marks-v1", False]
    lock = seal(Prize("prize", b""), design.solve().accepted(), design.paths)
    assert [bool(unseal(lock, typed)) for typed in ("दिल", "दल", "दाल")] == verdicts
    assert design.wording().blanks == (("1", "2"),)


def test_a_stored_lock_knows_its_gates():
    route = labyrinth.solve(SAMPLES / "maze-v1.json").answer
    lock = read_lock((SAMPLES / "gates-v1.lock").read_text())
    assert unseal(lock, lock.gates[0] + route).data == b"Well done"


def test_a_verdict_says_right_or_wrong_and_nothing_else(cli):
    cli("generate --size 6x6 --paths 6 --message EMBER -o x.json")
    for typed in ("ember", "EMBEX", "E", "0-1 2-3 4-5 6-7 8-9 10-11", "0-1 1-2", ""):
        Path("typed").write_text(typed)
        right = typed == "ember"
        said = cli.run("check x.json typed --verdict")
        assert said == ((0, "Right.\n", "") if right else (1, "Wrong.\n", ""))
        assert cli("check x.json typed --verdict", status=1 - right) == {"correct": right}
        assert labyrinth.check("x.json", typed) is right
    with pytest.raises(labyrinth.LabyrinthError, match="not text"):
        labyrinth.check("x.json", None)
