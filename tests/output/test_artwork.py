"""Artwork for someone else's layout, and for a press."""

import subprocess
from pathlib import Path

import numpy as np
import pypdf
import pytest
from lxml import etree
from PIL import Image
from scipy import ndimage

from tests import oracles
from tests.print_rules import demands

CARD = "--paper 180x120mm --seed 1"
SPOT = "'spot(PANTONE 186 C, 0,100,80,5)'"


def filled(ink):
    """The shares of the height and of the width that the ink spans."""
    return np.array(ink[ndimage.find_objects(ink.astype(int))[0]].shape) / ink.shape


def plates(name, program):
    arguments = [program("gs"), "-q", "-o", "-", "-r72", "-sDEVICE=inkcov", name]
    pages = subprocess.check_output(arguments, text=True).splitlines()
    used = np.array([page.split()[:4] for page in pages], float).any(axis=0)
    return "".join(np.array(list("CMYK"))[used])


@pytest.mark.parametrize("level", ["", "child", "easy", "medium"])
@pytest.mark.parametrize("paper", ["180x120mm", "120x180mm"])
@pytest.mark.parametrize("command", ["generate", "maze"])
def test_a_bare_card_is_filled(cli, command, paper, level):
    cli(f"{command} --paper {paper} {level and '--difficulty'} {level} --seed 1 --bare -o x.pdf")
    assert filled(oracles.raster("x.pdf", 0, 3) < 200).min() >= 0.9
    assert all(w.isdigit() or w in ("Start", "Finish") for w in oracles.pdf_text("x.pdf").split())


@pytest.mark.parametrize(
    "command", ["generate --paths 4", "maze", "maze --cells hex", "maze --width 30cm"]
)
def test_the_bare_solution_lies_exactly_over_the_puzzle(cli, command):
    cli(f"{command} --size 12x8 --bare --bleed 3mm --seed 1 -o x.pdf")
    puzzle, key = (oracles.raster(name, 0, 4) for name in ("x.pdf", "x.key.pdf"))
    assert puzzle.shape == key.shape
    assert np.mean(key[puzzle < 30] < 230) > 0.99
    assert np.mean(puzzle != key) > 0.02
    assert np.array_equal(oracles.text_boxes("x.pdf"), oracles.text_boxes("x.key.pdf"))


def test_solve_draws_the_same_bare_solution(cli):
    cli(f"maze {CARD} --size 6x4 --bare -o x.pdf")
    cli("solve x.json --paper 180x120mm --bare -o solved.pdf")
    assert np.array_equal(oracles.raster("solved.pdf"), oracles.raster("x.key.pdf"))


def test_a_bare_field_warns_and_keeps_its_key(cli):
    assert "only the title" in cli.run("maze --size 4x4 --preset lawn --bare -o x.pdf")[2]
    assert "Answer: " in oracles.pdf_text("x.key.pdf")


def test_bare_artwork_is_never_turned_to_fit(cli):
    assert "too small" in cli.refuses(f"maze {CARD} --size 100x240 --bare -o x.pdf")


@pytest.mark.parametrize(
    ("part", "sign"),
    [
        ("title", "Spaghetti"),
        ("instructions", "Follow"),
        ("id", "Puzzle"),
        ("rulers", "c0"),
        ("blanks", "–"),
    ],
)
def test_each_part_can_be_left_out(cli, part, sign):
    cli(f"generate --size 12x12 --paths 2 --preset hunt --omit {part} -o x.pdf")
    signs, text = {"Spaghetti", "Follow", "Puzzle", "c0", "–"}, oracles.pdf_text("x.pdf")
    assert {it for it in signs if it in text} == signs - {sign}


@pytest.mark.parametrize(
    "flags",
    [
        "--paper 180x120mm --margin 0mm --difficulty easy",
        "--paper 180x120mm",
        "--landscape",
        "--paper letter",
    ],
)
def test_the_grid_takes_the_frames_proportions(cli, flags):
    made = cli(f"generate {flags} --seed 1 -o x.pdf")
    assert made["cols"] * made["tile_mm"] > 0.75 * oracles.page_size_mm("x.pdf")[0]


@pytest.mark.parametrize("flags", ["", "--landscape --size 28x36"])
def test_a4_and_a_given_size_keep_the_usual_grid(cli, flags):
    made = cli(f"maze {flags} -o x.pdf")
    assert (made["cols"], made["rows"]) == (28, 36)


@pytest.mark.parametrize(
    ("flags", "inks"),
    [
        ("", "K"),
        ("--pdfx", "K"),
        ("--pdfx --ink black", "K"),
        ("--ink 'cmyk(0,100,60,10)'", "MYK"),
        ("--ink 'cmyk(100,0,0,0)' --pdfx --language ar", "C"),
        ("--ink 'cmyk(0 100 0 0)' --background 'cmyk(0,0,20,0)' --outline-text", "MY"),
    ],
)
@pytest.mark.parametrize("command", ["generate --message HI", "maze --bare"])
def test_only_the_inks_asked_for_are_printed(cli, program, command, flags, inks):
    cli(f"{command} {CARD} --size 12x6 {flags} -o x.pdf")
    assert plates("x.pdf", program) == inks
    if "--bare" in command and flags:
        assert plates("x.key.pdf", program) == inks


def test_a_bare_key_of_many_paths_needs_only_the_black_plate(cli, program):
    cli(f"generate {CARD} --size 12x6 --bare --pdfx --ink black -o x.pdf")
    assert plates("x.key.pdf", program) == "K"


def test_a_spot_ink_has_a_plate_of_its_own(cli, program):
    cli(f"maze {CARD} --size 6x4 --ink {SPOT} --pdfx -o x.pdf")
    arguments = ["-q", "-r40", "-sDEVICE=tiffsep", "-o", "plate.tif", "x.pdf"]
    subprocess.run([program("gs"), *arguments], check=True)
    inked = [p.name for p in Path().glob("plate(*") if np.asarray(Image.open(p)).min() < 255]
    assert inked == ["plate(PANTONE 186 C).tif"]


def test_bleed_extends_the_background_and_moves_nothing_on_the_trimmed_page(cli):
    cli(f"maze {CARD} --size 6x4 --background yellow -o plain.pdf")
    cli("render plain.json --paper 180x120mm --background yellow --bleed 3mm -o x.pdf")
    trim = np.array(pypdf.PdfReader("x.pdf").pages[0].trimbox, float) * oracles.MM_A_POINT
    assert trim == pytest.approx([3, 3, 183, 123], abs=0.01)
    assert oracles.raster("x.pdf")[:-1, :-1].max() < 255
    shift = (oracles.text_boxes("x.pdf") - oracles.text_boxes("plain.pdf")) * oracles.MM_A_POINT
    assert shift == pytest.approx(3, abs=0.01)


def test_a_png_can_be_transparent(cli):
    cli("maze --size 4x4 --ink white --background transparent --dpi 40 -o x.png")
    pixels = np.asarray(Image.open("x.png"))
    assert pixels[0, 0, 3] == 0
    assert np.unique(pixels[pixels[:, :, 3] > 128][:, :3]).tolist() == [255]


def test_outlined_text_needs_no_font_and_looks_the_same(cli):
    cli("maze --size 4x4 --seed 1 -o plain.pdf")
    cli("render plain.json --outline-text -o x.pdf")
    cli("render plain.json --outline-text -o x.svg")
    assert oracles.pdf_text("x.pdf") == ""
    assert not any(word in Path("x.svg").read_text("utf-8") for word in ("<text", "font"))
    assert len(etree.parse("x.svg").xpath("//*[@*='2 labels']/*")) == 2
    plain, outlined = (oracles.raster(name)[:180] < 128 for name in ("plain.pdf", "x.pdf"))
    assert not np.any(plain & ~ndimage.binary_dilation(outlined, iterations=2))


@pytest.mark.parametrize(
    "command",
    [
        "generate --size 5x5 --bleed 3mm --ink teal --title متاهة",
        "maze --size 4x4 --width 40cm --panels a4",
        "maze --size 4x4 --preset lawn",
        "book --count 2 --kind maze --difficulty child",
    ],
)
def test_pdfx_files_declare_what_the_standard_requires(cli, program, command):
    cli(f"{command} --pdfx -o x.pdf")
    for path in {*Path().glob("*.pdf")} - {Path("x.plan.pdf")}:  # That is for an office printer.
        subprocess.run([program("qpdf"), "--check", path], check=True, capture_output=True)
        reader = pypdf.PdfReader(path)
        about, (intent,) = reader.metadata, reader.root_object["/OutputIntents"]
        assert (reader.pdf_header, about["/Trapped"]) == ("%PDF-1.3", "/False")
        assert about["/GTS_PDFXConformance"] == "PDF/X-1a:2001"
        assert all([about.title, about.creation_date, about.modification_date])
        assert (intent["/S"], intent["/OutputConditionIdentifier"]) == ("/GTS_PDFX", "CGATS TR 001")
        assert "/ID" in reader.trailer
        for page in reader.pages:
            assert page.keys() & {"/TrimBox", "/ArtBox", "/Annots", "/Group"} == {"/TrimBox"}
            assert not demands(page).operators & {"rg", "RG", "gs"}
            for font in page["/Resources"]["/Font"].values():
                assert "/FontFile2" in font.get_object()["/FontDescriptor"]


@pytest.mark.parametrize(
    ("flags", "warning"),
    [
        ("--ink red --pdfx -o x.pdf", "converted to cmyk(0,100,100,0)"),
        ("--palette red,blue --pdfx -o x.pdf", "RGB colours are converted"),
        (f"--ink {SPOT} -o x.svg", "only PDF holds press inks"),
    ],
)
def test_a_conversion_of_colour_is_announced(cli, flags, warning):
    status, _, err = cli.run(f"generate --size 4x4 {flags}")
    assert status == 0
    assert warning in err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--ink 'cmyk(0,100,60)'", "four percentages"),
        ("--ink 'cmyk(0,120,60,0)'", "four percentages"),
        ("--ink 'cmyk(0,1,0.6,0.1)'", "cmyk(0,100,60,10)"),
        ("--ink 'Pantone 186'", "spot(PANTONE 186 C"),
        ("--ink 'spot(All, 0,0,0,100)'", "cannot name a spot ink"),
        ("--omit titel", "Did you mean 'title'"),
        ("--pdfx -o x.png", "write .pdf"),
    ],
)
def test_bad_inks_and_parts_are_refused(cli, flags, cause):
    assert cause in cli.refuses(f"maze --size 3x3 {flags}")


@pytest.mark.parametrize(
    "what", ["generate --cells hex", "maze --cells hex", "maze --icons dog,bone"]
)
def test_a_few_large_cells_fill_a_bare_card_too(cli, what):
    cli(f"{what} --difficulty child --paper 180x120mm --bare --seed q -o x.pdf")
    ink = oracles.raster("x.pdf", 0, 2) < 200
    for places, side in zip(np.nonzero(ink), ink.shape, strict=True):
        assert 0.9 <= np.ptp(places) / side < 1
