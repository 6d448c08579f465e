import subprocess

import numpy as np
import pypdf
import pytest
from lxml import etree

from tests import oracles
from tests.commands import saved
from tests.print_rules import demands


def test_pdf_and_svg_have_the_true_size_and_pitch(cli):
    made = cli("generate --preset mural --width 3m --height 8ft --pitch 100mm --seed 1 -o x.pdf")
    assert oracles.page_size_mm("x.pdf") == pytest.approx((3000, 2438.4), abs=0.1)
    assert made["tile_mm"] == 100
    tiles = oracles.read_tiles(
        oracles.raster("x.pdf", 0, 0.5), 0.5, (made["cols"], made["rows"]), 100, made["origin_mm"]
    )
    assert tiles == saved("x.json")["tiles"]
    assert (
        cli("render x.json --width 3m --height 8ft --pitch 100mm -o x.svg")["origin_mm"]
        == made["origin_mm"]
    )
    root = etree.parse("x.svg").getroot()
    assert (root.get("width"), root.get("height"), root.get("viewBox")) == (
        "3000mm",
        "2438.4mm",
        "0 0 3000 2438.4",
    )


def test_a_long_pdf_states_its_scale(cli):
    made = cli("generate --preset mural --width 6m --height 2,4m --pitch 20cm -o x.pdf")
    assert oracles.page_size_mm("x.pdf") == pytest.approx((3000, 1200), abs=0.05)
    assert made["tile_mm"] * made["scale"] == made["pitch_mm"]
    assert "scale 1:2" in oracles.pdf_text("x.plan.pdf")
    assert any("1:2" in note for note in made["notes"])
    assert sorted(oracles.page_size_mm("x.key.pdf")) == pytest.approx([210, 297], abs=0.1)


def test_a_design_remembers_its_wall_until_told_another_size(cli):
    made = cli("generate --width 4m --height 1m --viewing-distance 2m -o x.pdf")
    assert cli("render x.json --preset mural -o again.pdf")["origin_mm"] == made["origin_mm"]
    assert cli("render x.json --panels a0 -o panels.pdf")["width_mm"] == 4000
    assert cli("render x.json --width 8m -o larger.svg")["pitch_mm"] > 1.9 * made["pitch_mm"]
    cli("render x.json --paper a4 --landscape -o page.pdf")
    assert oracles.page_size_mm("page.pdf") == pytest.approx((297, 210), abs=0.1)


@pytest.mark.parametrize("command", ["generate", "maze"])
def test_difficulty_sets_the_grid_on_a_wall_too(cli, command):
    made = cli(f"{command} --difficulty child --width 3m --height 2m -o x.pdf")
    assert made["rows"] < made["cols"] <= 100 / made["rows"]


def test_bleed_lies_outside_the_trim_box(cli):
    plain = cli("generate --width 1m --height 50cm --seed 1 -o x.pdf")
    bled = cli(
        "render x.json --width 1m --height 50cm --bleed 5mm --background navy --ink white -o y.pdf"
    )
    page = pypdf.PdfReader("y.pdf").pages[0]
    assert np.array(page.trimbox, float) * oracles.MM_A_POINT == pytest.approx(
        [5, 5, 1005, 505], abs=0.01
    )
    assert np.subtract(bled["origin_mm"], plain["origin_mm"]) == pytest.approx([5, 5])
    assert oracles.raster("y.pdf", 0, 1)[1, 1] < 40


@pytest.mark.parametrize(
    "flags", ["--width 80cm", "--height 80cm", "--pitch 2in", "--viewing-distance 2m"]
)
@pytest.mark.parametrize("size", ["1x1", "40x3", "12x16"])
def test_whatever_is_left_out_follows_from_the_grid(cli, flags, size):
    made = cli(f"generate --size {size} {flags} --seed a -o x.pdf")
    sides = made["height_mm"], made["width_mm"]
    per_mm = 400 / max(sides)
    inked = np.argwhere(oracles.raster("x.pdf", 0, per_mm) < 200) / per_mm
    expected = {
        "--width": ("width_mm", 800),
        "--height": ("height_mm", 800),
        "--pitch": ("pitch_mm", 50.8),
    }
    name, value = expected.get(flags.split()[0], ("pitch_mm", 40))
    assert made[name] == pytest.approx(value)
    blank = np.array([inked.min(axis=0), sides - inked.max(axis=0)])
    assert blank.max() < 2 * made["pitch_mm"] + 0.06 * min(sides)


def test_paint_agrees_with_the_ink_on_the_page(cli):
    made = cli("generate --width 1m --height 1m --pitch 40mm --seed 1 -o x.pdf")
    inked = np.sum(255 - oracles.raster("x.pdf", 0, 2).astype(int)) / 255 / 4e6
    assert made["painted_area_m2"] == pytest.approx(inked, rel=0.12)
    assert made["paint_litres"] == pytest.approx(made["painted_area_m2"] / 9, abs=1e-4)


@pytest.mark.parametrize("command", ["generate --background '#fed'", "maze"])
@pytest.mark.parametrize(
    "cutting", ["--panels a4 --overlap 15mm", "--panels a5 --overlap 0", "--roll 25cm"]
)
def test_panels_joined_by_their_overlap_give_the_single_sheet(cli, command, cutting):
    common = "--size 16x10 --width 60cm --height 45cm --seed 1"
    cli(f"{command} {common} -o whole.pdf")
    panels = cli(f"{command} {common} {cutting} -o cut.pdf")["panels"]
    scale = 4
    whole = oracles.raster("whole.pdf", 0, scale)[: 450 * scale, : 600 * scale].astype(int)
    x, y, width, height, overlap = (
        round(mm * scale) for mm in (*panels["window_mm"], panels["overlap_mm"])
    )
    joined = np.full((4000, 4000), -1)
    for index in range(panels["sheets"]):
        row, col = divmod(index, panels["cols"])
        top, left = row * (height - overlap), col * (width - overlap)
        joined[top : top + height, left : left + width] = oracles.raster(
            "cut.pdf", index + 1, scale
        )[y : y + height, x : x + width]
    assert np.mean(np.abs(joined[: len(whole), : whole.shape[1]] - whole) > 200) < 1e-3
    assert f"{panels['sheets']} s" in oracles.pdf_text("cut.pdf")
    assert len(pypdf.PdfReader("cut.pdf").pages) == panels["sheets"] + 1


def test_a_panel_holds_only_its_own_geometry_and_names_its_neighbours(cli):
    cli("generate --size 60x60 --width 1m --height 1m --seed 1 -o whole.pdf")
    cli("render whole.json --width 1m --height 1m --panels a4 -o cut.pdf")
    whole = len(pypdf.PdfReader("whole.pdf").pages[0].get_contents().get_data())
    pages = pypdf.PdfReader("cut.pdf").pages
    assert sum(len(page.get_contents().get_data()) for page in pages[1:]) < 1.5 * whole
    assert "Panel A2" in oracles.pdf_text("cut.pdf", 2)
    assert "below: B2 · left: A1 · right: A3" in oracles.pdf_text("cut.pdf", 2)
    assert min(demands(pages[0]).type_sizes) >= 7


@pytest.mark.parametrize("style", ["line", "ribbon", "chords"])
def test_no_style_colours_a_path(cli, style):
    cli(f"generate --size 9x9 --style {style} --ink teal -o x.svg")
    assert set(etree.parse("x.svg").xpath("//@stroke")) == {"#008080"}


def test_a_million_tiles_open_with_default_settings(cli, program):
    cli("generate --size 1000x1000 --paths 50 --width 4m --seed 1 -o x.svg")
    assert max(map(len, etree.parse("x.svg").xpath("//@d"))) < 46_000
    assert etree.parse("x.key.svg").getroot().get("width") == "210mm"
    subprocess.run([program("rsvg-convert"), "-w", "100", "x.svg", "-o", "x.png"], check=True)


def test_a_mask_shapes_the_grid_and_holes_stay_empty(cli):
    wall, door = ("rectangle", (0, 0, 399, 199), True), ("rectangle", (200, 60, 279, 199), False)
    oracles.draw_mask("wall.png", (400, 200), wall, door, ("rectangle", (60, 60, 119, 119), False))
    cli("generate --mask wall.png --size 20x10 --paths 12 -o x.pdf")
    expected = np.ones((10, 20), bool)
    expected[3:, 10:14] = expected[3:6, 3:6] = False
    assert np.array_equal(
        np.array([list(row) for row in saved("x.json")["tiles"]]) != "0", expected
    )


@pytest.mark.parametrize("command", ["generate", "maze"])
def test_an_empty_mask_is_refused_and_separate_blobs_are_bridged(cli, command):
    oracles.draw_mask("empty.png", (50, 50))
    oracles.draw_mask(
        "two.png",
        (200, 90),
        ("ellipse", (0, 0, 89, 89), True),
        ("ellipse", (110, 0, 199, 89), True),
    )
    assert "is empty" in cli.refuses(f"{command} --mask empty.png")
    assert "2 pieces are joined by 1 bridge" in " ".join(cli(f"{command} --mask two.png")["notes"])
