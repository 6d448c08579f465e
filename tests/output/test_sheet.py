import subprocess
import sys
from pathlib import Path

import numpy as np
import pymupdf_fonts
import pypdf
import pytest
from lxml import etree
from PIL import Image

from tests import oracles
from tests.commands import environment, saved, snapshot
from tests.print_rules import assert_printable

SCALE = 10  # pixels a millimetre


def pixels_of(name, program):
    if name.endswith(".pdf"):
        return oracles.raster(name, 0, SCALE)
    if name.endswith(".svg"):
        resolution = ["-d", str(25.4 * SCALE), "-p", str(25.4 * SCALE)]
        subprocess.run(
            [program("rsvg-convert"), *resolution, "-b", "white", name, "-o", "shot.png"],
            check=True,
        )
        name = "shot.png"
    return np.asarray(Image.open(name).convert("L"))


@pytest.mark.parametrize("output", ["x.pdf", "x.svg", "x.png --dpi 254"])
@pytest.mark.parametrize(
    "settings",
    [
        "--size 14x18",
        "--size 18x12 --preset classic --paper letter --landscape",
        "--mask ring.png --size 24x24",
        "--size 20x9 --width 30cm --style chords",
    ],
)
def test_tiles_read_back_from_pixels_give_the_keys_answer(cli, program, settings, output):
    oracles.ring_mask("ring.png")
    made, design = cli(f"generate {settings} --seed 5 -o {output}"), saved("x.json")
    tiles = oracles.read_tiles(
        pixels_of(output.split()[0], program),
        SCALE,
        (made["cols"], made["rows"]),
        made["tile_mm"],
        made["origin_mm"],
        inset=0.25 if "chords" in settings else 0.3536,
    )
    tiles = [
        "".join(t if d != "0" else "0" for t, d in zip(*rows, strict=True))
        for rows in zip(tiles, design["tiles"], strict=True)
    ]
    assert tiles == design["tiles"]
    key = Path("x.key.txt").read_text().splitlines()
    assert oracles.trace(design, tiles)[0] in key
    assert made["sha256"] in key


def test_each_label_is_printed_at_its_endpoint(cli):
    made = cli("generate --seed 1 -o x.svg")
    labels = etree.parse("x.svg").xpath("//*[@*='2 labels']/*")
    spots = (
        np.array([[float(t.get("x")), float(t.get("y"))] for t in labels]) - made["origin_mm"]
    ) / made["tile_mm"]
    ends = np.array([(col + 0.5, row + 0.5) for row, col, _ in saved("x.json")["endpoints"]])
    out = np.array(
        [
            {"N": (0, -1), "S": (0, 1), "E": (1, 0), "W": (-1, 0)}[s]
            for *_, s in saved("x.json")["endpoints"]
        ]
    )
    nearest = np.linalg.norm(spots[:, None] - (ends + 1.5 * out), axis=2).argmin(axis=1)
    assert [int(label.text) for label in labels] == nearest.tolist() == list(range(58))


def test_every_overpass_has_a_real_gap_on_one_strand(cli):
    made = cli("generate --size 12x12 --seed 1 -o x.pdf")
    pixels, tiles = (
        oracles.raster("x.pdf", 0, SCALE),
        np.array([list(row) for row in saved("x.json")["tiles"]]),
    )
    for row, col in np.argwhere(tiles == "3"):
        spots = np.array([(0.36, 0.5), (0.64, 0.5), (0.5, 0.36), (0.5, 0.64)]) + np.array(
            [col, row]
        )
        x, y = ((spots * made["tile_mm"] + made["origin_mm"]) * SCALE).astype(int).T
        assert (pixels[y, x] < 128).tolist() in (
            [True, True, False, False],
            [False, False, True, True],
        )


def test_erased_loops_are_the_only_difference_from_kept_ones(cli):
    kept, erased = (
        cli(f"generate --size 14x14 --paths 5 --seed 1 --loops {m} -o {m}.pdf")
        for m in ("keep", "erase")
    )
    ink = [np.sum(oracles.raster(name)[250:1500] < 128) for name in ("keep.pdf", "erase.pdf")]
    assert kept["answer"] == erased["answer"]
    assert 1 - ink[1] / ink[0] == pytest.approx(kept["loop_strands"] / (2 * 14 * 14), abs=0.05)
    assert ink[1] < 0.95 * ink[0]


@pytest.mark.parametrize(
    "command",
    [
        "generate",
        "generate --size 1x1",
        "generate --size 40x40 --paths all",
        "generate --size 100x60 --paths 50",
        "generate --size 30x30 --style ribbon --paper letter",
        "generate --size 8x8 --paper a6",
        "generate --mask ring.png --size 18x18 --paths all",
        f"generate --title '{'A very long title ' * 10}' --message 'open sesame'",
        "maze --size 70x90",
    ],
)
def test_sheets_are_printable_and_no_text_overlaps(cli, command):
    oracles.ring_mask("ring.png")
    cli(f"{command} --seed 1 -o x.pdf")
    assert assert_printable(pypdf.PdfReader("x.pdf").pages[0]).greys <= {0, 1}
    for name in ("x.pdf", "x.key.pdf"):
        assert oracles.overlapping(oracles.text_boxes(name)) == 0
        pixels = oracles.raster(name, 0, 2)
        assert np.sum(pixels < 250) == np.sum(pixels[10:-10, 10:-10] < 250)


@pytest.mark.parametrize(
    ("paper", "size"),
    [
        ("a4", (210, 297)),
        ("Letter", (215.9, 279.4)),
        ("'a3 landscape'", (420, 297)),
        ("150x100mm", (150, 100)),
    ],
)
def test_paper_has_its_true_size(cli, paper, size):
    cli(f"generate --size 8x6 --paper {paper} -o x.pdf")
    assert oracles.page_size_mm("x.pdf") == pytest.approx(size, abs=0.01)


def test_the_paper_that_a_refusal_names_does_fit(cli):
    error = cli.refuses("generate --size 200x200 -o x.pdf")
    assert "0.75 pt" in error
    cli(f"generate --size 200x200 -o x.pdf {error[error.index('--paper') :].rstrip().rstrip('.')}")


@pytest.mark.parametrize("command", ["generate", "maze"])
@pytest.mark.parametrize("suffix", ["pdf", "svg"])
def test_the_solvers_file_holds_no_secret(cli, command, suffix):
    made = cli(f"{command} --size 12x12 --seed very-secret -o x.{suffix}")
    content = Path(f"x.{suffix}").read_bytes().decode("latin-1") + (
        oracles.pdf_text("x.pdf") if suffix == "pdf" else ""
    )
    assert not any(
        secret in content for secret in (made["sha256"][:12], made["answer"], "very-secret")
    )
    assert made["secret_files"] == ["x.json", "x.key.txt", f"x.key.{suffix}"]


def test_no_stroke_in_the_solvers_file_follows_a_path(cli):
    cli("generate --overpass 0 --seed 1 -o x.svg")
    data = "".join(etree.parse("x.svg").xpath("//*[@*='1 lines']/*/@d"))
    assert max(stroke.count("a") + stroke.count("l") for stroke in data.split("M")) <= 3


def test_the_key_has_the_answer_and_a_colour_for_each_path(cli):
    made = cli("generate --seed 1 -o x.pdf")
    text = " ".join(oracles.pdf_text("x.key.pdf").split())
    assert made["answer"] in text
    assert made["sha256"] in text
    cli("render x.json -o x.svg")
    colours = set(etree.parse("x.key.svg").xpath("//@stroke")) - {"#000000"}
    greys = [Image.new("RGB", (1, 1), colour).convert("L").getpixel((0, 0)) for colour in colours]
    assert len(colours) == 29
    assert max(greys) < 180


@pytest.mark.parametrize("title", ["Λαβύρινθος — Лабиринт é", "</svg><b>&amp; (a) \\ %strokes"])
def test_titles_stay_text(cli, title):
    cli(f"generate --size 5x5 --title '{title}' -o x.pdf")
    assert title in oracles.pdf_text("x.pdf")
    cli("render x.json -o x.svg")
    assert title in etree.parse("x.svg").xpath("//*[local-name()='text']/text()")


def test_a_font_file_is_embedded_and_a_missing_glyph_is_named(cli):
    Path("mono.ttf").write_bytes(pymupdf_fonts.myfont("spacemo"))
    cli("generate --size 5x5 --font mono.ttf -o x.pdf")
    fonts = pypdf.PdfReader("x.pdf").pages[0]["/Resources"]["/Font"].values()
    assert any("SpaceMono" in font.get_object()["/BaseFont"] for font in fonts)
    assert "'迷' (U+8FF7" in cli.refuses("generate --title 迷路")
    assert "cannot be embedded" in cli.refuses("generate --font x.json")


def test_the_same_seed_gives_the_same_bytes_in_another_process(tmp_path):
    commands = [
        "generate --size 9x9 -o a.pdf",
        "generate --size 9x9 --art 🐸@70,85,20,10 -o b.svg",
        "maze --size 9x9 -o c.html",
        "generate --size 6x6 --origin 10,10 -o d.dxf",
    ]
    lines = [f"{it} --seed s".split() for it in commands]
    script = f"from labyrinth.cli.main import run; assert not any(map(run, {lines!a}))"
    for run in "12":
        (folder := tmp_path / run).mkdir()
        settings = environment(PYTHONHASHSEED=run)
        subprocess.run([sys.executable, "-c", script], cwd=folder, env=settings, check=True)
    assert snapshot(tmp_path / "1") == snapshot(tmp_path / "2")
