"""What a wall's client, painter, printer and cutter are given, and what a plotter draws."""

import functools
import re
import subprocess
from pathlib import Path

import ezdxf
import numpy as np
import pdfplumber
import pypdf
import pypdfium2
import pytest
import shapely
from lxml import etree
from PIL import Image, ImageDraw
from scipy import ndimage

from tests import oracles
from tests.commands import saved

PENS = "#ffa500", "#dc143c", "#000080"
PALETTE = "--palette navy,crimson,orange"
CORRIDOR = (
    f"generate --width 6m --height 2m --pitch 10cm --opening 1m 0m 0.9m 1.5m {PALETTE} --seed a"
)
GABLE = "generate --width 7m --height 6m --pitch 30cm --mask gable.png --seed a"
GABLE_CORNERS = [(0, 0), (0, 3000), (3500, 6000), (7000, 3000), (7000, 0)]


@pytest.fixture
def gable(cli):
    picture = Image.new("L", (700, 600), 255)
    ImageDraw.Draw(picture).polygon([(x / 10, 600 - y / 10) for x, y in GABLE_CORNERS], 0)
    picture.save("gable.png")


@pytest.fixture
def face(cli):
    picture = Image.new("L", (280, 360), 250)
    for box, grey in (
        ((30, 20, 250, 330), 20),
        ((70, 90, 210, 300), 140),
        ((90, 120, 190, 200), 240),
    ):
        ImageDraw.Draw(picture).ellipse(box, grey)
    picture.save("face.png")
    return picture


def colours(path, page=0, per_mm=1.0):
    shown = pypdfium2.PdfDocument(path)[page].render(scale=per_mm * oracles.MM_A_POINT)
    return np.asarray(shown.to_pil().convert("RGB")).astype(np.int16)


def near(pixels, colour):
    return sum(abs(pixels[..., n] - it) for n, it in enumerate(bytes.fromhex(colour[1:]))) < 40


def rings(path, layer):
    lines = ezdxf.readfile(path).modelspace().query("LWPOLYLINE")
    chosen = [it for it in lines if re.search(layer, it.dxf.layer)]
    assert all(it.closed for it in chosen)
    return [shapely.Polygon(it.get_points("xy")) for it in chosen]


def test_the_artwork_is_alone_and_its_scale_is_in_its_title_and_on_the_plan(cli):
    made = cli(f"{CORRIDOR} --title 'Class 3\\nSpring' -o x.pdf")
    assert not re.search(f"{made['id']}|1:2|6 m", oracles.pdf_text("x.pdf"))
    advice = "scale 1:2. Print it at 200%."
    assert advice in pypdf.PdfReader("x.pdf").metadata.title
    assert advice in oracles.pdf_text("x.plan.pdf")
    assert made["id"] in oracles.pdf_text("x.plan.pdf")
    assert "x.plan.pdf" in set(made["files"]) - set(made["secret_files"])
    with pdfplumber.open("x.pdf") as pdf:
        (first,), (second,) = (pdf.pages[0].search(it) for it in ("Class 3", "Spring"))
    assert first["x0"] == pytest.approx(second["x0"])
    assert first["bottom"] <= second["top"]


def test_a_wall_has_no_small_print_unless_it_is_titled_and_its_plan_has_a_notice(cli):
    told = "Each line joins two numbers"
    cli("generate --width 2m --height 1m --pitch 10cm --seed a -o x.pdf")
    assert not re.search("[A-Za-z]", oracles.pdf_text("x.pdf"))
    assert told in oracles.pdf_text("x.plan.pdf", len(pypdf.PdfReader("x.plan.pdf").pages) - 1)
    cli("render x.json --title Oaks -o titled.pdf")
    assert re.search(f"Oaks\\s+{told}", oracles.pdf_text("titled.pdf"))
    cli("generate --width 60cm --height 40cm --pitch 5cm -o poster.pdf")
    assert told in oracles.pdf_text("poster.pdf")


def test_a_photograph_is_on_the_plan_the_panels_and_the_roll(cli, program):
    photo = Image.new("RGB", (60, 40), "#d01010")
    photo.paste("#1010d0", (30, 0, 60, 40))
    photo.save("photo.png")
    cli("maze --width 1m --height 60cm --pitch 5cm --art photo.png@35,0,30,34 -o x.pdf")
    cli("render x.json --panels a2 --overlap 0 -o panels.pdf")
    cli("render x.json --roll 40cm --overlap 0 -o roll.pdf")
    cli("render x.json --roll 40cm --overlap 0 -o drops.svg")
    for name in ("panels.pdf", "roll.pdf"):
        pages = range(1, len(pypdf.PdfReader(name).pages))
        red = sum(near(colours(name, page), "#d01010").sum() for page in pages)
        assert red == pytest.approx(150 * 200, rel=0.05)
    subprocess.run([program("rsvg-convert"), "-w400", "drops.svg", "-odrops.png"], check=True)
    drops = np.asarray(Image.open("drops.png").convert("RGB")).astype(int)
    assert near(drops, "#d01010").sum() == pytest.approx(150 * 200, rel=0.05)
    assert near(colours("x.plan.pdf", 0, 4), "#d01010").sum() > 2000


def test_stencils_laid_by_the_maps_measures_paint_a_flowing_corridor_with_its_art(cli):
    cli(
        "generate --width 2.4m --height 1.2m --pitch 6cm --opening 1m 0m 0.4m 1m --flow "
        f"--reach 0.1m-0.8m {PALETTE} --art text:OAK@4,2,24,20 --art star@80,2,14,22 "
        "--seed a -o x.pdf"
    )
    panels = cli("render x.json --outlines --roll 70cm -o cut.dxf")["panels"]
    assert re.search(r"690 mm\s+1.38 m\s+2.07 m", oracles.pdf_text("cut.plan.pdf", 1))
    drops = [(pen, int(name) - 1) for pen, names in panels["stencils"].items() for name in names]
    pixels = colours("x.pdf", 0, 0.5)
    rows, cols = pixels.shape[:2]
    x, y = np.meshgrid((np.arange(cols) + 0.5) * 2400 / cols, (np.arange(rows) + 0.5) * 1200 / rows)
    for pen in PENS:
        painted, cut = np.zeros(x.shape, bool), rings("cut.dxf", pen)
        for number, (colour, col) in enumerate(drops):
            on_roll = x - 690 * col, 1230 * (len(drops) - number) - 15 - y
            own = [it for it in cut if int(len(drops) - it.centroid.y / 1230) == number]
            assert bool(own) == (colour == pen)
            stencil = functools.reduce(shapely.symmetric_difference, own, shapely.Polygon())
            painted |= shapely.contains_xy(stencil, *on_roll)
        wanted = near(pixels, pen)
        assert painted[wanted].mean() > 0.99
        assert ndimage.binary_dilation(wanted, iterations=2)[painted].mean() > 0.99
        assert not painted[(y > 1100) | ((abs(x - 1200) < 200) & (y > 200))].any()


def test_the_plans_measures_are_true_of_its_door_and_its_person(cli):
    made = cli(f"{CORRIDOR} -o x.pdf")
    with pdfplumber.open("x.plan.pdf") as pdf:
        (one,), (five,) = (pdf.pages[0].search(rf"(?<!\.){n} m(?!m)") for n in (4, 5))
    one, five = ((it["x0"] + it["x1"]) / 2 * oracles.MM_A_POINT * 8 for it in (one, five))
    metre, pixels = five - one, colours("x.plan.pdf", 0, 8)
    origin = five - 5 * metre
    door = np.argwhere(ndimage.binary_erosion(near(pixels, "#e4e4e4"), iterations=3))
    person = np.argwhere(ndimage.binary_erosion(near(pixels, "#8c8c8c"), iterations=4))
    assert (door[:, 1].min() - origin) / metre == pytest.approx(1, abs=0.03)
    assert np.ptp(door, axis=0) / metre == pytest.approx([1.5, 0.9], abs=0.05)
    assert np.ptp(person[:, 0]) / metre == pytest.approx(1.75, abs=0.05)
    text = oracles.pdf_text("x.plan.pdf")
    assert "900 mm × 1.5 m, 1 m from the left" in text
    assert set(made["litres_by_colour"]) == set(PENS)
    assert f"crimson #dc143c {made['litres_by_colour'][PENS[1]]:.2f} litres" in text


def test_the_plans_enlargements_show_the_whole_wall(cli):
    cli("generate --width 20ft --height 8ft --pitch 2in --seed a -o x.pdf")
    pages = range(1, len(pypdf.PdfReader("x.plan.pdf").pages) - 1)
    texts = [oracles.pdf_text("x.plan.pdf", page).replace("20 ft × 8 ft", "") for page in pages]
    assert 1 < len(texts) <= 6
    assert {f"{n} ft" for n in range(4, 21)} <= set(re.findall(r"\d+ ft", " ".join(texts)))


def test_a_plan_is_not_left_beside_a_wall_of_another_size(cli):
    cli("generate --width 1m --height 1m --size 8x8 --seed a -o x.pdf")
    plan = Path("x.plan.pdf").read_bytes()
    cli("render x.json -o x.svg")
    cli("render x.json --outlines -o x.dxf")
    assert Path("x.plan.pdf").read_bytes() == plan
    assert "x.plan.pdf" in cli.refuses("render x.json --width 2m --dpi 5 -o x.png")


@pytest.mark.parametrize(
    "flags", ["generate", "maze", "generate --tone noise.png --line-width 5mm"]
)
def test_a_walls_colours_lie_in_runs_that_can_be_painted(cli, flags):
    noise = np.random.default_rng(0).integers(0, 255, (20, 40, 3), np.uint8)
    Image.fromarray(noise).resize((400, 200)).save("noise.png")
    cli(f"{flags} --width 2m --height 1m --pitch 4cm {PALETTE} --ink black --seed a -o x.pdf")
    pixels = colours("x.pdf")
    masks = [near(pixels, pen) for pen in PENS]
    for mask in masks:
        others = ndimage.binary_dilation(np.any(masks, axis=0) & ~mask, iterations=2)
        runs, _ = ndimage.label(mask, np.ones((3, 3)))
        boxes = ndimage.find_objects(runs)
        touching = [boxes[n - 1] for n in np.unique(runs[others & mask])]
        sizes = [max(it.stop - it.start for it in box) for box in touching]
        assert not [size for size in sizes if 6 < size < 32]


def test_each_colour_has_its_own_stencils_and_they_make_up_the_wall(cli):
    cli(f"generate --width 80cm --height 40cm --pitch 4cm {PALETTE} --seed a -o x.pdf")
    panels = cli("render x.json --outlines --panels a3 -o cut.pdf")["panels"]
    names = [(colour, it) for colour, each in panels["stencils"].items() for it in each]
    assert tuple(panels["stencils"]) == PENS
    assert len(names) == panels["sheets"] == len(pypdf.PdfReader("cut.pdf").pages) - 1
    for page, (colour, name) in enumerate(names, start=1):
        assert re.search(f"Panel {name} · \\w+ {colour}", oracles.pdf_text("cut.pdf", page))
        content = pypdf.PdfReader("cut.pdf").pages[page].get_contents().get_data()
        (ink,) = set(re.findall(rb"(\S+) (\S+) (\S+) RG", content))
        assert "#" + bytes(round(255 * float(it)) for it in ink).hex() == colour
    cli("render x.json --outlines -o whole.pdf")
    assert len(pypdf.PdfReader("whole.pdf").pages) == 3
    cli("render x.json --outlines -o cut.dxf")
    pixels = colours("x.pdf", 0, 2)
    for pen in PENS:
        area = shapely.Polygon()
        for ring in rings("cut.dxf", pen):
            area ^= ring
        assert area.area == pytest.approx(near(pixels, pen).sum() / 4, rel=0.15)


def test_the_stencil_of_a_dark_wall_is_no_negative(cli):
    wall = "--width 1m --height 1m --pitch 5cm --ink gold --background navy --bare --seed a"
    cli(f"generate {wall} --tone circle@25,25,50,50 -o x.pdf")
    cli("render x.json --outlines -o x.dxf")
    ink = shapely.union_all(rings("x.dxf", "1 lines"))
    middle, corner = (ink & shapely.box(at, at, at + 200, at + 200) for at in (400, 100))
    assert middle.area > 3 * corner.area


@pytest.mark.parametrize(("ground", "has_white"), [("navy --ink gold", True), ("white", False)])
def test_the_white_of_a_picture_is_painted_only_on_a_coloured_wall(cli, ground, has_white):
    Path("eye.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10"><path d="M0 0H10V10H0z" '
        'fill="red"/><path d="M2 2H7V7H2z" fill="white"/></svg>'
    )
    wall = "--width 1m --height 1m --pitch 8cm --art eye.svg@0,0,30,30"
    made = cli(f"maze {wall} --background {ground} --outlines -o x.dxf")
    assert ("#ffffff" in made["litres_by_colour"]) == has_white
    areas = [it.area for it in rings("x.dxf", "#ffffff")]
    assert areas == pytest.approx([150**2] * has_white, rel=0.02)
    cli("render x.json -o stencils.pdf")
    assert len(pypdf.PdfReader("stencils.pdf").pages) == 2 + has_white


def test_a_roll_is_cut_in_whole_drops_at_a_stated_scale(cli, gable):
    made = cli(f"{GABLE} --roll 1.37m -o x.pdf")
    assert len(pypdf.PdfReader("x.pdf").pages) == 7
    assert (made["scale"], made["panels"]["roll_mm"]) == (2, 6 * 6030)
    for page in range(1, 7):
        assert oracles.page_size_mm("x.pdf", page) == pytest.approx((685, 3015), abs=0.01)
        assert "scale 1:2. Print it at 200%" in oracles.pdf_text("x.pdf", page)


def test_drops_in_svg_and_dxf_run_end_to_end_at_true_size(cli, program):
    cli("generate --width 1m --height 60cm --pitch 5cm --bare --seed a -o x.pdf")
    whole = oracles.raster("x.pdf", 0, 2)[:1200, :2000] < 128
    cli("render x.json --roll 40cm --overlap 0 -o roll.svg")
    assert etree.parse("roll.svg").getroot().get("viewBox") == "0 0 400 1890"
    subprocess.run(
        [program("rsvg-convert"), "-w800", "-bwhite", "roll.svg", "-oroll.png"], check=True
    )
    drops = np.split(np.asarray(Image.open("roll.png").convert("L")) < 128, 3)
    assert np.mean(np.hstack(drops)[30:-30, :2000] != whole) < 0.01
    cli("render x.json --roll 40cm --overlap 0 --outlines -o roll.dxf")
    cut = shapely.union_all(rings("roll.dxf", "lines"))
    assert shapely.box(0, 0, 400, 1890).covers(cut)
    assert cut.area == pytest.approx(whole.sum() / 4, rel=0.06)


@pytest.mark.parametrize("bleed", [0, 20])
def test_a_shaped_wall_is_cut_along_its_own_edge(cli, gable, bleed):
    cli(f"{GABLE} --opening 3m 1m 1m 1m --bleed {bleed}mm --outlines -o x.dxf")
    outer, window = rings("x.dxf", "edge")
    assert outer.hausdorff_distance(shapely.Polygon(np.add(GABLE_CORNERS, bleed))) < 20
    assert len(outer.exterior.coords) < 12  # no steps of the picture's pixels
    assert window.bounds == pytest.approx(np.add((3000, 1000, 4000, 2000), bleed))
    cli("render x.json -o x.svg")
    assert etree.parse("x.svg").xpath("//@*[local-name()='label']")[-1] == "edge"


@pytest.mark.parametrize("command", ["generate", "maze"])
def test_three_fine_pens_draw_the_picture_and_its_ends(cli, face, command):
    plot = f"{command} --size 28x36 --plotter --line-width 0.2mm --tone face.png {PALETTE} --seed a"
    made = cli(f"{plot} -o x.svg")
    layers = etree.parse("x.svg").findall("{*}g")
    assert [{it.get("stroke") for it in layer} for layer in layers] == [{pen} for pen in PENS]
    assert set(map(float, etree.parse("x.svg").xpath("//@stroke-width"))) == {0.2}
    cli("render x.json -o x.pdf")
    left, top = (16 * at for at in made["origin_mm"])
    box = left, top, left + 16 * 28 * made["tile_mm"], top + 16 * 36 * made["tile_mm"]
    pixels = oracles.raster("x.pdf", 0, 16)
    seen = Image.fromarray(pixels).resize((14, 18), Image.Resampling.BOX, box)
    wanted = face.resize((14, 18), Image.Resampling.BOX)
    assert np.corrcoef(np.ravel(seen), np.ravel(wanted))[0, 1] > 0.9
    assert np.ptp(seen) > 70
    if command == "generate":
        inked = np.where(pixels < 225, 0, 255)
        tiles = oracles.read_tiles(
            inked, 16, (28, 36), made["tile_mm"], made["origin_mm"], bold=True
        )
        assert oracles.trace(saved("x.json"), tiles)[0] == made["answer"]


def test_only_a_pen_may_be_finer_than_a_printer_can_print(cli):
    assert "0.75 pt" in cli.refuses("generate --line-width 0.2mm")
    assert (
        "x.key.svg" in cli("maze --size 5x5 --bare --plotter --line-width 0.1mm -o x.svg")["files"]
    )


def test_a_picture_in_the_lines_lies_in_its_box(cli):
    cli("generate --width 2m --height 1m --pitch 25mm --bare --tone circle@60,10,20,40 -o x.pdf")
    dark = ndimage.uniform_filter(255.0 - oracles.raster("x.pdf", 0, 0.5), 25) > 80
    assert 2 * np.argwhere(dark).mean(axis=0) == pytest.approx((300, 1400), abs=15)
    assert "misses" in cli.refuses("generate --tone circle@0,0,2,2")


def test_gdal_reads_a_label_as_it_was_typed(cli, program):
    label = r"9%%d^J\U+00B0"
    cli(f"maze --preset field --size 5x5 --words 'Start={label}' -o x.dxf")
    read = subprocess.run([program("ogrinfo"), "-al", "x.dxf"], capture_output=True, check=True)
    assert f"Text (String) = {label}\n".encode() in read.stdout
