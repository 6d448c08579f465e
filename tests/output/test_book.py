import csv
import subprocess
from pathlib import Path

import numpy as np
import pypdf
import pytest

from labyrinth.cli.main import run
from labyrinth.jobs.book.printers import PRINTERS
from tests import oracles
from tests.commands import saved, snapshot
from tests.print_rules import assert_printable

MIXED = """
preset = "kdp-6x9"
Title = "Knots & <Corridors>"
author = "Кто-то"
[[section]]
count = 4
difficulty = "child to expert"
[[section]]
kind = "unicursal"
count = 3
difficulty = "child"
per-page = 2
[[section]]
kind = "maze"
count = 5
difficulty = ["child", "easy"]
per_page = 4
[[section]]
designs = ["own.json"]
"""


def index(path):
    return list(csv.DictReader(path.with_suffix(".csv").read_text().splitlines()))


@pytest.fixture(scope="module", params=["kdp", "mixed"])
def book(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    (folder / "mixed.toml").write_text(MIXED, encoding="utf-8")
    own = "generate --size 12x12 --message end --paths 8 --seed 1 -o"
    assert run([*own.split(), str(folder / "own.json")]) == 0
    what = (
        ["--preset", "kdp", "--count", "16"]
        if request.param == "kdp"
        else [str(folder / "mixed.toml")]
    )
    assert run(["book", *what, "--seed", "1", "-o", str(folder / "book.pdf")]) == 0
    return folder / "book.pdf"


def test_every_page_keeps_the_print_rules(book):
    reader = pypdf.PdfReader(book)
    assert len(reader.pages) % 2 == 0
    assert len(reader.pages) >= 24
    assert not reader.metadata
    assert not reader.outline
    assert "/Metadata" not in reader.root_object
    assert len({tuple(page.mediabox) for page in reader.pages}) == 1
    for number, page in enumerate(reader.pages, start=1):
        assert_printable(page)
        assert "/Annots" not in page
        assert "/Group" not in page
        # The hook of a J reaches 0.7 pt under the letter before it, in an ID.
        assert oracles.overlapping(oracles.text_boxes(book, number - 1), slack=0.8) == 0
        ink = oracles.raster(book, number - 1, 100 / 25.4) < 255
        (top, left), (bottom, right) = (
            np.argwhere(ink).min(axis=0),
            ink.shape - np.argwhere(ink).max(axis=0),
        )
        assert min(top, left, bottom, right) >= 50
        assert (left if number % 2 else right) >= 60


def test_qpdf_and_pdffonts_are_clean(book, program):
    assert subprocess.run([program("qpdf"), "--check", book], capture_output=True).returncode == 0
    fonts = subprocess.run([program("pdffonts"), book], capture_output=True, text=True, check=True)
    assert not fonts.stderr
    assert {line.split()[-5] for line in fonts.stdout.splitlines()[2:]} == {"yes"}


def test_puzzles_read_back_from_their_pages_match_their_answers(book):
    for row in index(book):
        design, page, answer_page = (
            saved(book.parent / row["design"]),
            int(row["page"]),
            int(row["answer_page"]),
        )
        answers = " ".join(oracles.pdf_text(book, answer_page - 1).split())
        assert f"Answer on page {answer_page}" in oracles.pdf_text(book, page - 1)
        assert f"{row['id']} · page {page}" in answers
        if row["kind"] == "spaghetti" and "message" not in design:
            size, origin = (
                (len(design["tiles"][0]), len(design["tiles"])),
                (float(row["left_mm"]), float(row["top_mm"])),
            )
            tiles = oracles.read_tiles(
                oracles.raster(book, page - 1, 12), 12, size, float(row["tile_mm"]), origin
            )
            assert oracles.trace(design, tiles)[0] in answers


def test_difficulty_rises_in_each_section_and_nothing_repeats(book):
    rows = index(book)
    assert len({row["id"] for row in rows}) == len(rows)
    for kind in ("spaghetti", "unicursal", "maze"):
        efforts = [float(row["difficulty"]) for row in rows if row["kind"] == kind and row["level"]]
        assert efforts == sorted(efforts)


def test_the_seed_fixes_the_book_for_any_number_of_workers(cli):
    for workers in (1, 3):
        cli(
            f"book --count 6 --difficulty child-easy --seed 1 --workers {workers} -o "
            f"{workers}/b.pdf"
        )
    assert snapshot(Path("1")) == snapshot(Path("3"))
    row = index(Path("1/b.pdf"))[0]
    assert cli(f"render 1/{row['design']} -o page.pdf")["sha256"] == row["sha256"]


@pytest.mark.parametrize("kind", ["spaghetti", "maze"])
def test_a_class_set_is_different_sheets_of_equal_difficulty(cli, kind):
    assert cli(f"book --preset class-set --kind {kind} --count 9 --seed 1 -o c.pdf")["pages"] == 9
    rows = index(Path("c.pdf"))
    efforts = [float(row["difficulty"]) for row in rows]
    assert kind == "maze" or max(efforts) <= 1.1 * min(efforts)  # Mazes are evened by route.
    assert len({row["sha256"] for row in rows}) == 9
    assert "Name:" in oracles.pdf_text("c.pdf")
    assert rows[0]["id"] in oracles.pdf_text("c.key.pdf")


def test_separate_answers_do_not_outlive_their_book(cli):
    cli("book --count 2 --answers separate -o b.pdf")
    assert Path("b.key.pdf").exists()
    assert "Answer" not in oracles.pdf_text("b.pdf", 1)
    cli("book --count 2 -o b.pdf")
    assert not Path("b.key.pdf").exists()


@pytest.mark.parametrize(
    ("pages", "least"), [(24, 0.375), (151, 0.5), (301, 0.625), (501, 0.75), (828, 0.875)]
)
def test_the_gutter_follows_the_page_count(pages, least):
    assert PRINTERS["kdp"].gutter(pages) / 25.4 == pytest.approx(least + 0.25)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--count 0", "--count"),
        ("--preset kdp --count 800", "limit for KDP is 828"),
        ("--preset kdp-6x9 --difficulty expert --per-page 4", "too dense"),
        ("--difficulty hard-easy", "rising range"),
        ("--class-set --difficulty easy-hard", "one difficulty"),
        ("--title 迷路", "no glyph"),
        ("bad.toml", "Did you mean 'difficulty'"),
    ],
)
def test_bad_books_are_refused_before_any_puzzle_is_made(cli, monkeypatch, flags, cause):
    monkeypatch.delattr("labyrinth.jobs.book.puzzles.make_all")
    Path("bad.toml").write_text('[[section]]\ndificulty = "easy"')
    assert cause in cli.refuses(f"book {flags} -o b.pdf")
