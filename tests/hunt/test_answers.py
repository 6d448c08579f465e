import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.hunt.answers import (
    KINDS,
    canonical,
    format_pairs,
    key_text,
    parse_pairs,
    readings,
    sha256,
)
from tests.hunt import typed_forms as forms


def test_published_example_has_its_published_hash():
    backwards = ", ".join("–".join(pair.split("-")[::-1]) for pair in forms.PUBLISHED.split()[::-1])
    assert sha256(canonical("pairs", backwards)) == forms.PUBLISHED_SHA256


@pytest.mark.parametrize(("kind", "text"), forms.ACCEPTED_CASES)
def test_typed_form_is_read_with_or_without_the_path_count(kind, text):
    assert canonical(kind, text) == canonical(kind, text, forms.PATHS) == forms.ANSWERS[kind]


@pytest.mark.parametrize(("kind", "text", "cause"), forms.REFUSED_CASES)
def test_fault_is_named(kind, text, cause):
    with pytest.raises(LabyrinthError, match=cause):
        canonical(kind, text, forms.PATHS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("maybe 4-5\n0-1\n2-3", "a title or a pair"),
        (forms.PUBLISHED.replace(" 11-12", ""), "11, 12 are missing"),
        ("0,1\n2,3\nn/a,5", "a title or a pair"),
        ("1-2 3-4", "Label 4 is unknown. Label 0 is missing"),
        ("0-" + "9" * 5000, "too long"),
        ("0-1 " * (limits.MAX_PATHS + 1), "too long"),
    ],
    ids=range(6),
)
def test_fault_is_named_without_the_path_count(text, cause):
    with pytest.raises(LabyrinthError, match=cause):
        parse_pairs(text)


TABLES = [
    "1,0,4\n2,1,3\n3,2,5",
    ",a,b\r\n0,0,4\r\n1,1,3\r\n2,2,5\r\n",
    "#;Pair;Notes\n1;0-4;\n2;1-3;took 20 minutes\n3;2-5;easy",
    'My answers\n\nfrom,to,notes\n0,4,"long, with 3 loops"\n1,3\n2,5,done\n',
    "Ann\t4\t0\nBo\t1\t3\n\t2\t5",
    "| No. | a | b |\n|---|---|---|\n| 1 | 0 | 4 |\n| 2 | 1 | 3 |\n| 3 | 2 | 5 |",
]


@pytest.mark.parametrize("text", TABLES)
def test_a_table_may_have_an_index_and_notes(text):
    assert format_pairs(parse_pairs(text)) == forms.PAIRS
    assert list(readings(["pairs"], text, forms.PATHS)) == [("pairs", forms.PAIRS)]


@pytest.mark.parametrize(
    "text",
    [
        "0,1,4,6\n2,3,5,6",  # Two pairs a row, with a slip in the second.
        "0-1,4-6\n2-3,5-6",
        "0,2,3\n1,3,2",  # Two answers.
        "1,0,1\n2,2,3\n3,4,?",
    ],
)
def test_no_column_is_passed_over_that_might_hold_the_answer(text):
    with pytest.raises(LabyrinthError):
        parse_pairs(text)


def test_every_command_reads_such_a_table(cli):
    Path("a.csv").write_text(TABLES[2])
    assert cli("key a.csv")["answer"] == forms.PAIRS
    assert cli("generate --size 6x6 --matching a.csv -o x.json")["answer"] == forms.PAIRS
    assert cli("check x.json a.csv")["correct"]


def test_key_text_has_answer_hash_and_message_on_lines_of_their_own():
    lines = key_text(forms.PUBLISHED, "ID", "OPEN SESAME").splitlines()
    assert [line for line in lines if not line.startswith("#")] == [
        forms.PUBLISHED,
        forms.PUBLISHED_SHA256,
        "Message: OPEN SESAME",
        "Word: OPENSESAME",
    ]


@given(
    st.integers(1, 30).flatmap(lambda paths: st.permutations(range(2 * paths))),
    st.sampled_from(["-", " – ", ":", "->", ",", ";", "\t", " ", " to "]),
    st.sampled_from([" ", ", ", ";", "\t", "\n", "\r\n"]),
)
def test_any_joiner_goes_with_any_separator(labels, joiner, separator):
    pairs = list(zip(labels[::2], labels[1::2], strict=True))
    text = separator.join(f"{a}{joiner}{b:02}" for a, b in pairs)
    assert canonical("pairs", text) == format_pairs(pairs)


@given(st.text() | st.lists(st.sampled_from(forms.FRAGMENTS)).map("".join))
def test_any_text_is_refused_or_reads_as_a_fixed_point(text):
    for kind in KINDS:
        answer = None
        with suppress(LabyrinthError):
            answer = canonical(kind, text)
        assert answer is None or canonical(kind, answer) == answer


def test_importing_hunt_loads_nothing_slow():
    code = "import sys, labyrinth.hunt.page; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "cryptography"} & set(loaded)


@pytest.mark.parametrize(
    ("text", "route"),
    [
        ("north-east, E, sw ", "NEESW"),
        ("↗→↙", "NEESW"),
        ("Route:\nin, clockwise, outwards, OA then i", "ICOOAI"),
        ("A maze\nI I anticlockwise", None),
    ],
)
def test_moves_on_hexagons_and_among_rings(text, route):
    if route:
        assert canonical("route", text) == route
    else:
        with pytest.raises(LabyrinthError, match="I, O, C or A"):
            canonical("route", text)
