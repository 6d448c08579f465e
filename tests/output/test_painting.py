import re
from pathlib import Path

import numpy as np
import pypdf
import pytest
import shapely
from lxml import etree
from PIL import Image, ImageDraw, ImageFilter
from scipy import ndimage

import labyrinth
from tests import oracles
from tests.commands import saved
from tests.print_rules import assert_printable

PER_MM = 8
PALETTE = "#aa0000", "#007700", "#0000aa"


@pytest.fixture
def photo(cli):
    """A dull face of 28:36, with grain, whose greys run only from 90 to 170."""
    picture = Image.fromarray(np.tile(np.linspace(140, 170, 280).astype(np.uint8), (360, 1)))
    draw = ImageDraw.Draw(picture)
    for box, grey in (
        ((30, 20, 250, 260), 90),
        ((70, 90, 210, 300), 165),
        ((100, 220, 180, 260), 100),
    ):
        draw.ellipse(box, grey)
    levels = np.asarray(picture.filter(ImageFilter.GaussianBlur(4)), float)
    grain = np.random.default_rng(0).normal(0, 3, levels.shape)
    Image.fromarray((levels + grain).astype(np.uint8)).save("face.jpg")
    return levels.reshape(9, 40, 7, 40).mean(axis=(1, 3))


def grid_of(name, made, per_mm=PER_MM):
    left, top = (round(per_mm * at) for at in made["origin_mm"])
    across, down = (round(per_mm * made["tile_mm"] * made[side]) for side in ("cols", "rows"))
    return oracles.raster(name, 0, per_mm)[top : top + down, left : left + across]


def from_afar(name, made):
    small = Image.fromarray(grid_of(name, made)).resize((7, 9), Image.Resampling.BOX)
    return np.asarray(small) / 255


@pytest.mark.parametrize(
    "command",
    ["generate", "generate --style chords", "maze", "generate --ink white --background black"],
)
def test_from_afar_the_lines_are_the_picture(cli, photo, command):
    made = cli(f"{command} --size 28x36 --tone face.jpg --seed 1 -o x.pdf")
    seen = from_afar("x.pdf", made)
    assert np.corrcoef(seen.ravel(), photo.ravel())[0, 1] >= 0.9
    assert np.ptp(seen) >= 1 / 3
    assert made["id"] == cli(f"{command} --size 28x36 --seed 1 -o y.pdf")["id"]


def test_a_silhouette_is_in_the_ink_on_any_ground(cli):
    for inks, sign in (("", -1), ("--ink white --background black", 1)):
        seen = from_afar(
            "x.pdf", cli(f"generate --size 28x36 --tone circle {inks} --seed 1 -o x.pdf")
        )
        assert sign * (seen[4, 3] - seen[0, 0]) > 1 / 3


def test_close_up_it_is_the_same_puzzle_and_prints_safely(cli, photo):
    made = cli("generate --size 28x36 --tone face.jpg --seed 1 -o x.pdf")
    pixels = oracles.raster("x.pdf", 0, 16)
    tiles = oracles.read_tiles(pixels, 16, (28, 36), made["tile_mm"], made["origin_mm"], bold=True)
    assert oracles.trace(saved("x.json"), tiles)[0] == made["answer"]
    widths = np.sort([*assert_printable(pypdf.PdfReader("x.pdf").pages[0]).line_widths])
    assert np.diff(widths).max() < 0.15  # points
    # Lines that touched, or a gap that closed, would leave fewer pieces.
    plain = cli("generate --size 28x36 --seed 1 -o y.pdf")
    toned, flat = (
        ndimage.label(grid_of(n, plain, 12) < 128, np.ones((3, 3)))[1] for n in ("x.pdf", "y.pdf")
    )
    assert toned == flat


def test_the_design_keeps_its_picture_and_colours(cli, photo):
    colours = f"--palette {','.join(PALETTE)} --background ivory"
    cli(f"generate --size 14x18 --tone face.jpg {colours} -o x.svg")
    Path("face.jpg").unlink()
    cli("render x.json -o again.svg")
    assert Path("again.svg").read_bytes() == Path("x.svg").read_bytes()
    cli("render x.json --tone none --palette none -o flat.svg")
    assert not re.search("|".join(PALETTE), Path("flat.svg").read_text("utf-8"))
    labyrinth.save(labyrinth.maze((12, 12), tone="star"), "star.json")
    assert "tone" in saved("star.json")["request"]


def strokes_by_colour(name):
    """Where the strokes of each colour begin."""
    found = {}
    for path in etree.parse(name).iterfind(".//{*}path[@stroke]"):
        starts = re.findall(r"M\s*([\d.]+) ([\d.]+)", path.get("d"))
        found.setdefault(path.get("stroke"), []).extend(starts)
    return {colour: np.array(starts, float) for colour, starts in found.items()}


def test_a_gradient_depends_on_place_alone_and_is_public(cli):
    middles = []
    for seed in "ab":
        made = cli(f"generate --palette {','.join(PALETTE)} --seed {seed} -o {seed}.svg")
        assert f"{seed}.svg" not in made["secret_files"]
        middles.append([strokes_by_colour(f"{seed}.svg")[it].mean(axis=0) for it in PALETTE])
    assert np.abs(np.subtract(*middles)).max() < 3
    assert (np.diff(middles[0], axis=0) > 10).all()


def test_colours_follow_a_coloured_picture(cli):
    flag = np.repeat([[(60, 60, 220), (220, 50, 50), (60, 200, 60)]], 30, axis=1).repeat(90, axis=0)
    Image.fromarray(flag.astype(np.uint8)).save("flag.png")
    cli(f"maze --size 30x30 --tone flag.png --palette {','.join(PALETTE)} -o x.svg")
    red, green, blue = (strokes_by_colour("x.svg")[it][:, 0] for it in PALETTE)
    assert blue.max() < red.min() + 7
    assert red.max() < green.min() + 7


def test_colour_by_path_is_secret_and_fills_each_ribbon_with_one_colour(cli):
    flags = f"--size 8x8 --paths 3 --style ribbon --palette {','.join(PALETTE)} --colour-by path"
    made = cli(f"generate {flags} --seed 1 --dpi 100 -o x.png")
    assert "x.png" in made["secret_files"]
    pixels, solution = np.asarray(Image.open("x.png").convert("RGB")), labyrinth.solve("x.json")
    crossings = shapely.multipoints([it[:2] for it in solution.crossings()])
    colours = []
    for label, _ in solution.pairs:
        points = solution.line(label)[4:-4]
        points = points[shapely.distance(shapely.points(points), crossings) > 0.25]
        x, y = ((made["origin_mm"] + made["tile_mm"] * points) * 100 / 25.4).astype(int).T
        colours += ["#" + bytes(it).hex() for it in np.unique(pixels[y, x], axis=0)]
    assert sorted(colours) == sorted(PALETTE)


def test_each_colour_has_its_litres_and_its_pen(cli):
    wall = f"generate --width 2m --height 1m --pitch 8cm --palette {','.join(PALETTE)} --seed 1"
    made = cli(f"{wall} -o x.pdf")
    litres = made["litres_by_colour"]
    assert sum(litres.values()) == pytest.approx(made["paint_litres"], abs=1e-3)
    pixels = oracles.raster("x.pdf", 0, 1)
    assert litres[PALETTE[2]] * 9e6 == pytest.approx(
        np.sum((pixels > 15) & (pixels < 25)), rel=0.25
    )
    cli(f"{wall} --plotter -o plot.svg")
    layers = etree.parse("plot.svg").findall("{*}g")
    assert [{it.get("stroke") for it in layer} for layer in layers] == [
        {PALETTE[n]} for n in (1, 0, 2)
    ]


def test_tone_goes_on_panels_and_to_a_cutter_but_not_to_a_pen(cli):
    wall = "generate --width 400mm --height 400mm --size 14x14 --paths 6 --seed 1 --tone star"
    whole = cli(f"{wall} -o x.pdf")
    cli(f"{wall} --outlines -o cut.pdf")
    inked, edges = grid_of("x.pdf", whole, 4) < 128, grid_of("cut.pdf", whole, 4) < 200
    rim = inked ^ ndimage.binary_erosion(inked, border_value=1)
    assert ndimage.distance_transform_edt(~edges)[rim][::7].mean() < 1.2
    cli(f"{wall} --panels a3 -o panels.pdf")
    assert len(assert_printable(pypdf.PdfReader("panels.pdf").pages[1]).line_widths) > 30
    assert "several pens" in cli.refuses(f"{wall} --plotter -o plot.svg")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--tone blank.png", "is blank"),
        ("--tone missing.png", "missing.png"),
        ("--palette red,snow", "would not show"),
        ("--palette red,navy --background '#000070' --ink white", "would not show"),
        ("--palette red,blu", "not a colour"),
        ("--palette " + "red," * 17, "1 to 16"),
        ("--tone star --style ribbon", "no room to swell"),
        ("--tone star --preset field", "not a field"),
    ],
)
def test_bad_paint_is_refused(cli, flags, cause):
    Image.new("L", (50, 50), 120).save("blank.png")
    assert cause in cli.refuses(f"generate {flags}")
