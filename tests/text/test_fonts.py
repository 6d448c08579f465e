import subprocess
import sys
from pathlib import Path

import numpy as np
import pypdf
import pytest
from scipy import ndimage

from labyrinth.text.words import CATALOGUES
from tests import oracles
from tests.commands import environment, saved
from tests.print_rules import assert_printable
from tests.text.made_fonts import bar_font


def font_names(name):
    fonts = pypdf.PdfReader(name).pages[0]["/Resources"]["/Font"].values()
    return " ".join(font.get_object()["/BaseFont"] for font in fonts)


def stems(name):
    """How wide the solid bars in the heading are, from the top, as the font's units."""
    pieces = ndimage.label(ink := oracles.raster(name, 0, 20)[:560, :2000] < 128)[0]
    bars = [ink[at] for at in ndimage.find_objects(pieces) if ink[at].mean() > 0.97]
    return [700 * bar.shape[1] / bar.shape[0] for bar in bars]


@pytest.mark.parametrize("name", ["bars.ttf", "bars.otf"])
def test_a_font_without_latin_letters_falls_back_glyph_by_glyph(cli, name):
    bar_font(name, "迷路", stem=300, cff=name.endswith("otf"))
    cli(f"maze --size 3x3 --font {name} --title '迷路 S' -o x.pdf")
    assert "迷路 S" in oracles.pdf_text("x.pdf")
    assert all(face in font_names("x.pdf") for face in ("Bars", "NotoSans"))
    assert stems("x.pdf")[:2] == pytest.approx([300, 300], rel=0.06)
    assert_printable(pypdf.PdfReader("x.pdf").pages[0])


def test_a_variable_font_is_bold_in_the_title_and_regular_under_it(cli):
    bar_font("bars.ttf", "迷", variable=True)
    words = "Find the way from {start} to {finish}.=迷"
    cli(f"maze --size 3x3 --font bars.ttf --title 迷 --words '{words}' -o x.pdf")
    assert stems("x.pdf") == pytest.approx([700, 400], rel=0.08)


def test_japanese_asks_for_a_font_and_then_breaks_its_lines(cli):
    assert "--font" in cli.refuses("maze --language ja -o x.pdf")
    bar_font("bars.ttf", {c for c in (CATALOGUES / "ja.po").read_text("utf-8") if not c.isascii()})
    cli("generate --size 5x5 --paths 2 --paper a6 --language ja --font bars.ttf -o x.pdf")
    assert "スパゲッティ迷路" in oracles.pdf_text("x.pdf")
    assert oracles.text_boxes("x.pdf")[:, 2].max() * oracles.MM_A_POINT < 105 - 5


def test_the_users_font_sets_a_figure_of_words(cli):
    assert "--font" in cli.refuses("generate --mask text:迷 -o x.pdf")
    bar_font("bars.ttf", "迷", stem=350)
    cli("generate --mask text:迷 --font bars.ttf --paths 2 -o x.pdf")
    tiles = np.array([list(row) for row in saved("x.json")["tiles"]])
    assert np.all(tiles != "0")
    assert len(tiles) == 2 * len(tiles[0])


def test_a_font_that_cannot_be_embedded_is_refused_with_the_cause(cli):
    bar_font("locked.ttf", "A", rights=2)
    assert "licence" in cli.refuses("maze --font locked.ttf -o x.pdf")
    bar_font("cut.ttf", "A")
    Path("cut.ttf").write_bytes(Path("cut.ttf").read_bytes()[:-60])
    assert "no whole font" in cli.refuses("maze --font cut.ttf -o x.pdf")


def test_only_text_that_needs_shaping_loads_the_libraries(tmp_path):
    script = """
import sys
from labyrinth.__main__ import main
for line in sys.argv[1:]:
    sys.argv[1:] = f"maze --size 3x3 --seed 1 {line}".split()
    try:
        main()
    except SystemExit as stop:
        assert not stop.code
    print("loaded:", *filter(sys.modules.get, ("bidi", "babel")))
"""
    lines = ["-o x.pdf", "-o x.svg", "-o x.html", "--language ar -o x.pdf"]
    arguments = [sys.executable, "-c", script, *lines]
    output = subprocess.check_output(arguments, cwd=tmp_path, env=environment(), text=True)
    loaded = [line for line in output.splitlines() if line.startswith("loaded:")]
    assert loaded == [*["loaded:"] * 3, "loaded: bidi babel"]
