"""Messages: what the rim tells, what a letter is, and what a server may relay."""

import math
import re
from collections import Counter
from pathlib import Path
from pydoc_data.topics import topics
from random import Random
from string import ascii_uppercase

import numpy as np
import pytest

import labyrinth
from labyrinth.hunt.answers import graphemes
from labyrinth.hunt.lock import Prize, read_lock, seal, unseal
from labyrinth.hunt.message import spell, with_shared_decoys
from labyrinth.hunt.strength import of_lock
from tests.benchmarks.quality import partner_distance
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


def rim(word, seed, paths=29, language="en"):
    partner = [label ^ 1 for label in range(2 * paths)]
    return Counter(filter(None, spell(word, partner, str(seed), language).letters))


def letters_on(design):
    return Counter(filter(None, design.body.message.letters))


def common_words(length):
    words = sorted(set(re.findall(rf"\b[A-Z]{{{length}}}\b", " ".join(topics.values()).upper())))
    return Random(0).sample(words, min(len(words), 250))


def share_beaten(scores):
    """How many of the other words score below the true one, a row for each. Chance beats half."""
    own = scores.diagonal()[:, None]
    return ((scores < own) + (scores == own) / 2).mean()


def by_counts(word, shown):
    return sum(shown[letter] for letter in word)


def by_ways_to_pick(word, shown):
    return math.prod(math.perm(shown[letter], count) for letter, count in Counter(word).items())


@pytest.mark.parametrize("length", range(4, 13))
def test_ranking_words_by_letter_counts_does_no_better_than_chance(length):
    words = common_words(length)
    paths = labyrinth.generate(message=words[0], effort=0.1).paths
    rims = [rim(word, seed, paths) for seed, word in enumerate(words)]
    for score in (by_counts, by_ways_to_pick):
        scores = np.array([[score(word, shown) for word in words] for shown in rims])
        assert share_beaten(scores) == pytest.approx(0.5, abs=0.025)


@pytest.mark.parametrize("length", [4, 10])
def test_ranking_words_by_how_near_their_letters_lie_does_no_better_than_chance(length):
    words, scores, partners = common_words(length)[:200], [], []
    for seed, word in enumerate(words):
        design = labyrinth.generate(message=word, seed=seed, effort=0.1)
        letters, starts = (
            np.array(design.body.message.letters),
            np.array(design.body.message.starts),
        )
        apart = abs(np.arange(len(letters)) - starts[:, None])
        apart = np.minimum(apart, len(letters) - apart)
        nearest = {it: apart[:, letters == it].min(1, initial=99) for it in ascii_uppercase}
        scores.append([-sum(nearest[it][n] for n, it in enumerate(other)) for other in words])
        partners.append(design.solve().partner)
    assert share_beaten(np.array(scores)) == pytest.approx(0.5, abs=0.05)
    assert partner_distance(np.array(partners)) == pytest.approx(1, abs=0.03)


def test_a_class_set_s_sheets_together_tell_no_more_than_one(cli):
    rims = []
    for name in "ab":
        cli(f"book --class-set --count 6 --message LIBRARY --seed {name} -o {name}.pdf")
        sheets = [labyrinth.load(path) for path in Path(f"{name}.designs").iterdir()]
        assert all(letters_on(sheet) == letters_on(sheets[0]) for sheet in sheets)
        assert len({sheet.body.message.letters for sheet in sheets}) == 6
        # Each seed is as weak as the book's, and shows no other.
        assert all(of_lock(sheet).seed_is_weakest for sheet in sheets)
        assert len({sheet.seed[:6] for sheet in sheets}) == 6
        rims.append(letters_on(sheets[0]))
    assert rims[0] != rims[1]


def test_later_copies_of_any_size_take_their_letters_from_an_earlier_one():
    first, *later = (
        labyrinth.generate("14x14", paths=paths, message="LIBRARY", seed=seed)
        for seed, paths in enumerate([11, 11, 14, 9, 9])
    )
    others = [labyrinth.maze("4x4"), labyrinth.generate("9x9", message="CAT")]
    *copies, maze, cat = with_shared_decoys([*later, *others], [first])
    same, larger, smaller, as_small = map(letters_on, copies)
    assert larger > same == letters_on(first) > smaller == as_small
    assert [maze, cat] == others
    for copy in copies:
        assert "".join(copy.body.message.spelled(copy.solve().partner)) == "LIBRARY"


@pytest.mark.parametrize(
    ("language", "word", "accented"),
    [
        ("es", "ARAÑA", "ÑÁÉÍÓÚ"),
        ("es", "PINGÜINO", "ÑÁÉÍÓÚÜ"),
        ("de", "TÜR", "ÄÖÜ"),
        ("fr", "NOËL", "ÀÂÇÈÉÊËÎÏÔÙÛÜŸÆŒ"),
        ("pt", "AÇÃO", "ÁÂÃÇÉÊÍÓÔÕÚ"),
        ("it", "CITTÀ", "ÀÈÉÌÒÙ"),
        ("ru", "ЁЛКА", "АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ"),
    ],
)
def test_decoys_come_from_the_language_s_own_alphabet(language, word, accented):
    for paths in (12, 40):
        assert set(rim(word, 0, paths, language)) <= set(ascii_uppercase + accented)


def test_the_language_reaches_sheets_and_books(cli):
    cli("generate --language es --message ARAÑA -o x.pdf")
    cli("book --class-set --count 2 --language es --message ARAÑA -o c.pdf")
    for path in ("x.json", *Path("c.designs").iterdir()):
        assert set(letters_on(labyrinth.load(path))) <= set(ascii_uppercase + "ÑÁÉÍÓÚ")
    assert rim("ARAÑA", 0, language="es") == rim("PERRO", 0, language="es")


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
    assert design.body.message.spelled(labyrinth.solve(design).partner) == LETTERS[message]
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
    lock = seal(Prize("prize", b""), design.solve().accepted(), design.body.paths)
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
