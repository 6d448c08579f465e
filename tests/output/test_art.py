"""Art, boxes, credits and keys, judged by reading the sheets back."""

import subprocess
from itertools import product
from pathlib import Path

import numpy as np
import pdfplumber
import pypdf
import pypdfium2
import pytest
from PIL import Image
from scipy import ndimage

from tests import oracles
from tests.print_rules import demands

GREEN, RED = (0, 160, 0), (220, 0, 0)
NAVY, ROSE = "'spot(Navy, 100,90,10,77)'", "'spot(Rose, 0,100,80,5)'"
LOGO = '<path fill="#00a000" d="M0 0H20V20H0Z"/><path fill="#dc0000" d="M20 0H40V20H20Z"/>'
FRAME = '<path fill="#00a000" fill-rule="evenodd" d="M0 0H210V297H0Z M30 40H180V257H30Z"/>'


def svg(name, body, box="0 0 40 20"):
    Path(name).write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}">{body}</svg>')


def colours(name, scale=2):
    """Red, green and blue, at so many pixels a millimetre."""
    page = pypdfium2.PdfDocument(Path(name).read_bytes())[0]
    return np.asarray(page.render(scale=scale * 25.4 / 72).to_pil().convert("RGB"), int)


def near(pixels, colour):
    return abs(pixels - colour).max(axis=2) < 40


def span(mask):
    """Left, top, width and height of what is true, in percent."""
    rows, cols = ndimage.find_objects(mask.astype(int))[0]
    box = cols.start, rows.start, cols.stop - cols.start, rows.stop - rows.start
    return 100 * np.array(box) / (mask.shape[::-1] * 2)


def part(pixels, left, top, width, height):
    rows, cols = (side / 100 for side in pixels.shape[:2])
    down = slice(round(top * rows), round((top + height) * rows))
    return pixels[down, round(left * cols) : round((left + width) * cols)]


def inked(pixels):
    return pixels.max(axis=2) < 110


def words(name):
    with pdfplumber.open(name) as pdf:
        return pdf.pages[0].width, pdf.pages[0].extract_text_lines()


def plates(name, program):
    arguments = ["-q", "-r60", "-sDEVICE=tiffsep", "-o", "plate.tif", name]
    subprocess.run([program("gs"), *arguments], check=True)
    used = (it for it in Path().glob("plate(*") if np.asarray(Image.open(it)).min() < 255)
    return {it.stem[len("plate(") : -1] for it in used}


@pytest.mark.parametrize("logo", ["logo.svg", "logo.pdf", "logo.png"])
def test_a_picture_keeps_its_colours_in_its_box_and_vectors_stay_vectors(cli, program, logo):
    svg("logo.svg", LOGO)
    if logo != "logo.svg":
        arguments = ["-w", "400", "-f", logo[-3:], "-o", logo, "logo.svg"]
        subprocess.run([program("rsvg-convert"), *arguments], check=True)
    cli(f"maze --size 8x8 --paper 200x200mm --art {logo}@50,60,40,30 -o x.pdf")
    Path(logo).unlink()
    cli("render x.json -o y.pdf")
    pixels = colours("y.pdf")
    assert span(near(pixels, GREEN)) == pytest.approx((50, 65, 20, 20), abs=0.6)
    assert span(near(pixels, RED)) == pytest.approx((70, 65, 20, 20), abs=0.6)
    assert len(pypdf.PdfReader("y.pdf").pages[0].images) == (logo == "logo.png")


@pytest.mark.parametrize(
    ("puzzle", "box"),
    [
        *product(
            ["maze", "maze --cells hex", "generate --effort 0.1"],
            [(35, 40, 30, 20), (62, 62, 32, 22), (4, 25, 30, 20)],
        ),
        ("maze --flow", (4, 25, 30, 20)),
    ],
)
def test_a_puzzle_flows_round_art_and_still_fills_its_page(cli, puzzle, box):
    svg("logo.svg", LOGO)
    art = f"--art logo.svg@{','.join(map(str, box))}"
    made = cli(f"{puzzle} --size 16x20 {art} --seed 1 -o x.pdf")
    assert not inked(part(colours("x.pdf"), *box)).any()
    assert made["tile_mm"] > 0.9 * cli(f"{puzzle} --no-flow --size 16x20 -o y.pdf")["tile_mm"]


@pytest.mark.parametrize("made", ["walk", "maze --size 9x9"])
def test_a_puzzle_that_is_already_made_stands_clear_of_art(cli, made):
    cli(f"{made} -o x.json")
    cli("render x.json --art 🍎@55,55,40,30 -o x.pdf")
    pixels = colours("x.pdf")
    assert not (part(pixels, 55, 55, 40, 30).max(axis=2) < 40).any()
    assert span(inked(pixels))[2] > 50


def test_a_frame_fills_the_page_and_all_else_lies_in_its_middle(cli):
    svg("frame.svg", FRAME, "0 0 210 297")
    cli("generate --difficulty easy --art frame.svg -o x.pdf")
    pixels = colours("x.pdf", 3)
    assert span(near(pixels, GREEN)) == pytest.approx((0, 0, 100, 100), abs=0.5)
    left, top, width, height = span(inked(pixels)) * ([2.1, 2.97] * 2)
    assert 30 < left < left + width < 180
    assert 40 < top < top + height < 257
    assert width > 120


@pytest.mark.parametrize(
    ("art", "cause"),
    [
        ("logo.svg", "no clear middle"),
        ("text:Hello", "no clear middle"),
        ("logo.svg@80,0,30,10", "runs off the edge"),
        ("logo.svg@1,2,3", "not a box"),
        ("logo.svg@0,0,100,100", "leaves no room"),
        ("text:Supercalifragilistic@0,0,5,5", "under 7 pt"),
        ("elefant@0,0,20,20", "'elephant'"),
    ],
)
def test_bad_art_is_refused(cli, art, cause):
    svg("logo.svg", LOGO)
    assert cause in cli.refuses(f"maze --size 6x6 --art {art} -o x.pdf")


@pytest.mark.parametrize(
    "reference",
    [
        '<image href="other.png" width="9" height="9"/>',
        '<use href="other.svg#a"/>',
        "<style>@import url(other.css);</style>",
        '<rect width="9" height="9" fill="url(https://example.invalid/a.svg#b)"/>',
    ],
)
def test_art_that_refers_elsewhere_is_refused(cli, reference):
    svg("logo.svg", LOGO + reference)
    assert "refers to another" in cli.refuses("maze --art logo.svg@0,0,20,20 -o x.pdf")


def test_art_obeys_pdfx(cli):
    svg("logo.svg", LOGO)
    Image.new("RGB", (40, 20), RED).save("photo.jpg")
    cli("maze --size 6x6 --art logo.svg@5,85,20,10 --art photo.jpg@75,85,20,10 --pdfx -o x.pdf")
    page = pypdf.PdfReader("x.pdf").pages[0]
    assert not demands(page).operators & {"rg", "RG", "gs"}
    assert [it.image.mode for it in page.images] == ["CMYK"]


@pytest.mark.parametrize("colour", [True, False])
def test_icons_and_art_have_their_colours_or_are_grey_in_a_grey_book(cli, shared, colour):
    flags = f"--icons {shared}/cases/logos/santa.svg,gift --art 🐸@40,86,20,8"
    cli(f"book --kind maze --count 1 --difficulty child {flags} {'--colour' * colour} -o x.pdf")
    book = pypdfium2.PdfDocument("x.pdf")
    pixels = np.vstack([np.asarray(it.render().to_pil().convert("RGB"), int) for it in book])
    red, green = (pixels[..., n] - pixels[..., 1 - n] > 50 for n in (0, 1))
    assert (red.any(), green.any(), np.ptp(pixels, axis=2).any()) == (colour,) * 3


def test_colour_pictures_are_found_by_emoji_name_and_theme(cli):
    animals = cli("figures animal")["figures"]
    assert {"elephant", "rabbit", "dinosaur", "dog"} <= {*animals}
    assert "tulip" not in animals
    ids = {cli(f"maze --mask {it} --seed 1 -o {it}.json")["id"] for it in ("🐘", "elephant")}
    assert len(ids) == 1


@pytest.mark.parametrize(
    "use", ["--art {}@70,80,20,10", "--icons {},bone", "--mask {}", "--tone {}", "--reveal {}"]
)
def test_a_colour_picture_is_credited_and_a_silhouette_is_not(cli, use):
    for figure, is_owed in (("🍎", True), ("heart", False)):
        cli(f"maze --size 24x24 {use.format(figure)} --seed 1 -o x.json --force")
        cli("render x.json --omit id,title -o x.pdf --force")
        assert ("Twemoji" in oracles.pdf_text("x.pdf")) == is_owed


@pytest.mark.parametrize("site", ["--paper 200x200mm", "--width 1m --height 1m"])
@pytest.mark.parametrize("kind", ["maze", "generate --effort 0.1"])
def test_a_hidden_picture_lies_in_its_box(cli, kind, site):
    cli(f"{kind} {site} --size 44x44 --bare --reveal circle@50,15,35,35 --seed 1 -o x.pdf")
    pixels = colours("x.key.pdf", 2 if "paper" in site else 0.4)
    red = (pixels[..., 0] - pixels[..., 1] > 110) & (pixels[..., 0] < 220)
    solid = ndimage.binary_opening(ndimage.binary_closing(red, iterations=6), np.ones((21, 21)))
    assert span(solid) == pytest.approx((50, 15, 35, 35), abs=7)


def test_a_tone_lies_in_its_box(cli):
    cli("maze --paper 200x200mm --size 40x40 --tone square@50,25,35,35 --seed 1 -o x.pdf")
    grey = ndimage.gaussian_filter(colours("x.pdf")[..., 0].astype(float), 9)
    dark = grey < (np.median(grey) + grey.min()) / 2
    assert span(dark) == pytest.approx((53, 28, 29, 29), abs=5)


def test_a_hidden_picture_cannot_lie_off_the_puzzle(cli):
    assert "off the puzzle" in cli.refuses("maze --size 40x20 --reveal heart@20,0,60,25")


def test_only_a_hunts_sheet_and_key_have_rulers(cli):
    for name, preset in (("plain", ""), ("hunt", "--preset hunt")):
        cli(f"generate --size 14x14 --paths 3 --seed a {preset} -o {name}.pdf")
        for ending in (".pdf", ".key.pdf"):
            assert ("c10" in oracles.pdf_text(name + ending)) == bool(preset)


@pytest.mark.parametrize("flags", ["--difficulty child", "--difficulty easy --message KITTEN"])
def test_a_child_has_room_to_write(cli, flags):
    cli(f"generate {flags} --seed 1 -o x.pdf")
    foot = oracles.raster("x.pdf", 0, 8)[-8 * 45 :] < 160
    rules = [it for it in ndimage.find_objects(ndimage.label(foot)[0]) if foot[it].shape[0] < 5]
    blanks = [it for it in rules if foot[it].shape[1] > 8 * 5]
    assert len(blanks) >= 6
    for rows, cols in blanks:
        assert cols.stop - cols.start >= 8 * 12
        assert not foot[max(rows.start - 8 * 10, 0) : rows.start - 2, cols].any()


@pytest.mark.parametrize("flags", ["", "--ink black", "--pdfx --ink black", "--cells hex --pdfx"])
def test_at_30_mm_and_in_grey_a_route_is_the_only_dark_line(cli, flags):
    card = "--paper 30x30mm --bare --words 'Start=;Finish='"
    cli(f"maze --size 12x12 {card} {flags} --seed 1 -o x.pdf")
    walls, key = (oracles.raster(name, 0, 20) for name in ("x.pdf", "x.key.pdf"))
    assert np.median(key[walls < 60]) > 150
    assert ndimage.label(key < 100)[1] == 1
    assert (key < 100).mean() > 0.04
    assert not flags or np.ptp(colours("x.key.pdf"), axis=2).max() < 12


def test_a_wedding_card_has_two_plates_and_centred_words(cli, program):
    cli(
        "generate --paper 5x7in --paths 1 --mask heart --words '0=Anna;1=Ben' --title 'We marry' "
        f"--art 'text:12 June@20,85,60,5' --ink {NAVY} --palette {ROSE} --pdfx --seed 1 -o x.pdf"
    )
    assert plates("x.pdf", program) == {"Navy", "Rose"}
    width, lines = words("x.pdf")
    names = [it for it in lines if {*it["text"].split()} <= {"Anna", "Ben"}]
    assert min(char["size"] for it in names for char in it["chars"]) > 10
    middles = [(it["x0"] + it["x1"]) / 2 for it in lines if it not in names]
    assert len(middles) >= 4
    assert middles == pytest.approx([width / 2] * len(middles), abs=1)


def test_a_newspaper_slot_has_last_weeks_answer_inset_on_the_black_plate(cli, program):
    cli("maze --paper 90x120mm --margin 3mm --art text:Old@60,70,33,25 --seed 1 -o last.json")
    cli("solve last.json --paper 30x30mm --bare --words 'Start=;Finish=' --pdfx -o inset.pdf")
    cli("maze --paper 90x120mm --margin 3mm --art inset.pdf@60,70,33.33,25 --pdfx -o x.pdf")
    assert plates("x.pdf", program) == {"Black"}
    assert oracles.pdf_text("inset.pdf") == ""
    assert not pypdf.PdfReader("x.pdf").pages[0].images

    def route(pixels):
        drawn = Image.fromarray(pixels).crop(Image.fromarray(pixels < 200).getbbox())
        return np.asarray(drawn.resize((100, 100))) < 100

    inset = route(part(oracles.raster("x.pdf", 0, 10), 60, 70, 33.33, 25))
    alone = route(oracles.raster("inset.pdf", 0, 10))
    assert (inset & alone).sum() > 0.8 * (inset | alone).sum()
