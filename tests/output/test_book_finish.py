"""Books and packs that are ready to sell: art, contents, openers, answers and children's pages."""

import re
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import pdfplumber
import pypdf
import pypdfium2
import pytest
import shapely
from PIL import Image

import labyrinth
from tests import oracles
from tests.mazes.test_children import crayon_reaches
from tests.output.test_book import index
from tests.output.test_book_parts import SMALL, colours, describe, texts

RED, CREDIT = (255, 0, 0), "CC BY 4.0"
FRAME = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 210 297">
<rect x="14" y="14" width="182" height="269" fill="none" stroke="red" stroke-width="20"/></svg>"""


@pytest.fixture(autouse=True)
def pictures(cli):
    Path("frame.svg").write_text(FRAME)
    photo = Image.new("RGB", (90, 90), "white")
    photo.paste(RED, (10, 10, 80, 80))
    photo.save("red.png")


def ink_box(path, page):
    """Left, top, right and bottom, in mm."""
    ink = np.argwhere(oracles.raster(path, page, 2) < 250)[:, ::-1] / 2
    return *ink.min(axis=0), *ink.max(axis=0)


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_a_framed_pack_is_its_sheets_and_evenly_filled_answers(cli, paper):
    line = f"book --kind maze --count 10 --answers separate --paper {paper} --seed 1"
    assert cli(f"{line} --difficulty child-medium --art frame.svg --colour -o b.pdf")["pages"] == 10
    assert all(RED in colours("b.pdf", page) for page in (0, 9))
    counts = Counter(row["answer_page"] for row in index(Path("b.pdf"))).values()
    assert max(counts) - min(counts) <= 1 < min(counts)
    pages = pypdf.PdfReader("b.pdf").pages
    held = {it.idnum for page in pages for it in dict.values(page["/Resources"]["/XObject"])}
    assert len(held) == 1
    assert not any("base64" in it.read_text() for it in Path("b.designs").iterdir())
    black = np.argwhere(oracles.raster("b.pdf", 9, 2) < 30)[:, ::-1] / 2
    across = black * [210, 297] / oracles.page_size_mm("b.pdf")
    assert (across.min(axis=0) > 24).all()
    assert (across.max(axis=0) < [186, 273]).all()


@pytest.mark.parametrize("flag", ["--colour", ""])
def test_pictures_are_grey_unless_the_book_is_in_colour(cli, flag):
    art = "--art frame.svg --art red.png@40,40,20,10 --icons 🍓,red.png --openers --cover"
    said = cli(f"book --preset kdp {SMALL} --count 2 {art} {flag} -o b.pdf")["notes"]
    first, rows = int(index(Path("b.pdf"))[0]["page"]) - 1, range(9)
    coloured = [
        page for page in rows if any(max(it) - min(it) > 2 for it in colours("b.pdf", page))
    ]
    assert {first, first + 1} < set(coloured) if flag else not coloured
    assert ("add --colour" in " ".join(said)) != bool(flag)
    assert RED in colours("b.cover.pdf", 0)
    for page in (first, first + 1):  # KDP's margins, with the gutter on each side in turn
        left, top, right, bottom = ink_box("b.pdf", page)
        assert min(left, top, 215.9 - right, 279.4 - bottom) > 12.7
        assert (215.9 - right if page % 2 else left) > 15.8


@pytest.mark.parametrize("box", [(70, 5, 25, 10), (60, 85, 38, 13), (5, 30, 30, 20)])
@pytest.mark.parametrize("per_page", [1, 2])
def test_a_page_keeps_clear_of_art_in_a_box(cli, box, per_page):
    art = f"--art red.png@{','.join(map(str, box))} --per-page {per_page}"
    cli(f"book {SMALL} --count 2 --answers separate --colour {art} -o b.pdf")
    pixels = oracles.raster("b.pdf", 0, 2)
    left, top, width, height = (np.multiply(box, [4.2, 5.94] * 2)).astype(int)
    within = pixels[top : top + height, left : left + width]
    assert 60 < within.min() < 100  # the grey of red, and no black


def test_art_in_kdps_margins_is_refused_with_where_it_may_go(cli):
    line = f"book --preset kdp {SMALL} --count 1 -o b.pdf --art"
    said = cli.refuses(f"{line} red.png@1,1,20,10")
    side, top = re.findall(r"(\d+)%", said)
    cli(f"{line} red.png@{side},{top},20,10")


def test_a_book_credits_its_pictures_once_and_a_pack_on_each_sheet(cli):
    line = f"book {SMALL} --count 2 --icons 🐇,🥕"
    cli(f"{line} --cover --pictures svg -o b.pdf")
    assert [CREDIT in it for it in texts("b.pdf")] == [True, False, False, False, False]
    assert CREDIT in texts("b.cover.pdf")[0]
    assert all(CREDIT in it.read_text() for it in Path("b.pictures").iterdir())
    cli(f"{line} --answers separate --paper a6 -o p.pdf")
    assert all(CREDIT in it for it in texts("p.pdf") + texts("p.key.pdf"))
    assert oracles.overlapping(oracles.text_boxes("p.pdf")) == 0
    cli(f"book {SMALL} --count 1 --icons dog,bone -o plain.pdf")
    assert CREDIT not in " ".join(texts("plain.pdf"))


def test_an_adult_book_has_contents_unlike_openers_one_level_and_drawn_answers(cli):
    parts = {"Gentle": "easy", "Knotty": "medium", "Hard": "hard-expert"}
    sections = (f'[[section]]\ntitle="{a}"\ndifficulty="{b}"\ncount=2' for a, b in parts.items())
    cli(describe("\n".join(['preset="kdp"\nopeners=true\nseed="1"', *sections])))
    pages, rows = texts("b.pdf"), index(Path("b.pdf"))
    contents = next(it for it in pages if it.startswith("Contents"))
    openers = [int(re.search(rf"{name}\D+(?:\d+ to \d+ )?(\d+)", contents)[1]) for name in parts]
    assert [pages[n - 1].split()[0] for n in openers] == [*parts]
    ornaments = [oracles.raster("b.pdf", n - 1, 1)[110:] < 250 for n in openers]
    assert all(np.mean(a != b) > 0.05 for a, b in combinations(ornaments, 2))
    assert "Expert" not in " ".join(pages)
    for row in rows[-2:]:
        assert np.mean(oracles.raster("b.pdf", int(row["answer_page"]) - 1, 2) < 255) > 0.15


def test_a_class_with_a_word_has_routes_in_its_key_and_room_to_write(cli):
    cli("book --class-set --count 6 --difficulty child --message CAT --seed 1 -o b.pdf")
    with pdfplumber.open("b.key.pdf") as key, pdfplumber.open("b.pdf") as sheets:
        assert sum(page.extract_text().count("CAT") for page in key.pages) == 1
        assert sum(len(page.curves) for page in key.pages) > 6 * 3
        page = sheets.pages[0]
        blanks = [it for it in page.lines if it["top"] > 0.8 * page.height and not it["height"]]
    assert len(blanks) >= 3
    assert min(it["width"] for it in blanks) > 10 * 72 / 25.4


def test_the_kids_preset_fits_a_childs_mazes_into_your_own_masks(cli):
    toml = 'preset="kids"\nkind="maze"\ndifficulty="child"\ncount=4\nseed="1"\n'
    cli(describe(toml + 'mask=["otter", "dinosaur", "turtle", "cat"]'))
    made = [labyrinth.load(row["design"]) for row in index(Path("b.pdf"))]
    assert all(end.icon and (end.dx or end.dy) for it in made for end in it.frame("line").ends)
    cli("book b.toml --icons none -o b.pdf --force")  # A crayon may pass over an arrow.
    for row in index(Path("b.pdf")):
        design, pitch = labyrinth.load(row["design"]), float(row["tile_mm"])
        origin = float(row["left_mm"]), float(row["top_mm"])
        assert design.body.cells == "square"
        assert crayon_reaches("b.pdf", int(row["page"]) - 1, design, pitch, origin)


def test_mazes_of_many_shapes_rise_page_by_page(cli):
    toml = 'kind="maze"\ndifficulty="child-easy"\ncount=12\nseed="1"\n'
    cli(describe(toml + 'cells=["square", "hex", "polar"]\nmask=["none", "heart"]'))
    made = [labyrinth.load(row["design"]) for row in index(Path("b.pdf"))]
    challenges = [design.solve().figures["challenge"] for design in made]
    assert challenges == sorted(challenges)
    assert challenges == pytest.approx(np.geomspace(50, 130, 12), rel=0.15)


def test_a_colour_book_shows_its_mask_pale_within_the_contour(cli):
    cli(f"book {SMALL} --count 1 --mask 🐢 --answers separate --colour -o b.pdf")
    (row,) = index(Path("b.pdf"))
    pixels = np.asarray(pypdfium2.PdfDocument("b.pdf")[0].render().to_pil(), int)[..., :3]
    green = pixels[..., 1] - pixels[..., 2] > 10
    assert np.median(pixels[green]) > 170
    origin = float(row["left_mm"]), float(row["top_mm"])
    points = (np.argwhere(green)[:, ::-1] * 25.4 / 72 - origin) / float(row["tile_mm"])
    region = labyrinth.load(row["design"]).body.contour.region
    assert shapely.contains_xy(region.buffer(0.1), points).mean() > 0.99
    assert len(points) * (25.4 / 72 / float(row["tile_mm"])) ** 2 > 0.7 * region.area
