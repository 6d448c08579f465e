import re

import numpy as np
import pdfplumber
import pypdf
import pytest
from PIL import Image
from scipy import ndimage

import labyrinth
from tests import oracles
from tests.commands import saved

PER_MM = 0.25
DOOR, WINDOW = (600, 0, 800, 2000), (2400, 900, 1200, 900)
WALL = "--width 4.8m --height 2.6m --seed 1"
SCHOOL = (
    "--width 9m --height 2.5m --opening 1.2m 0m 0.9m 2.05m --opening 6.4m 0m 0.9m 2.05m "
    "--opening 3.5m 0.15m 1.2m 0.6m --opening 2.25m 1.1m 86mm 86mm --clearance 4cm --reach 1.2m "
    "--seed a"
)


def flags(*openings):
    return " ".join("--opening " + " ".join(f"{side}mm" for side in it) for it in openings)


def ink_of(name, reduction=1):
    return oracles.raster(name, 0, PER_MM * reduction) < 200


def within(ink, opening, grown=0):
    """The pixels of an opening, which is measured from the bottom left."""
    left, bottom, width, height = opening
    x0, x1, y0, y1 = (
        max(0, round(PER_MM * mm))
        for mm in (left - grown, left + width + grown, bottom - grown, bottom + height + grown)
    )
    return ink[::-1][y0:y1, x0:x1]


@pytest.mark.parametrize("seed", range(9))
def test_no_ink_lies_in_the_openings_of_a_random_wall(cli, seed):
    random = np.random.default_rng(seed)
    width, height = random.integers(3000, 7000), random.integers(2400, 3000)
    openings = [
        (left + random.integers(300), 0, 800, 2000)
        if random.random() < 0.4
        else (left + random.integers(300), *random.integers([700, 400, 400], [1000, 900, 1000]))
        for left in range(random.integers(700), width - 1200, 1700)
    ]
    clearance = random.choice([0, 30, 80])
    command = ("generate", "maze", "generate --style ribbon --reach 1.5m")[seed % 3]
    wall = f"--width {width}mm --height {height}mm --clearance {clearance}mm {flags(*openings)}"
    made = cli(f"{command} {wall} --seed 1 -o x.pdf")
    ink = ink_of("x.pdf", made["scale"])
    for opening in openings:
        assert not within(ink, opening, clearance - 5).any()
        assert within(ink, opening, clearance + 3 * made["pitch_mm"]).any()


def test_lines_come_within_three_tiles_of_a_window_all_round(cli, referee):
    made = cli(f"generate {WALL} {flags(DOOR, WINDOW)} -o x.pdf")
    far = ndimage.distance_transform_edt(~ink_of("x.pdf")) / PER_MM
    frame = within(far, WINDOW)
    assert (
        max(side.max() for side in (frame[0], frame[-1], frame[:, 0], frame[:, -1]))
        < 3 * made["pitch_mm"]
    )
    assert referee(saved("x.json"))["answer"] == made["answer"]


@pytest.mark.parametrize("command", ["generate", "maze"])
def test_children_reach_every_label(cli, command):
    cli(f"{command} {WALL} {flags(DOOR)} --reach 1.2m -o x.pdf")
    with pdfplumber.open("x.pdf") as pdf:
        page = pdf.pages[0]
        assert len(page.chars) >= len("StartFinish")
        assert max(page.height - letter["top"] for letter in page.chars) * 25.4 / 72 < 1200


@pytest.mark.parametrize("more", ["", "--difficulty child"])
def test_a_mask_of_the_wall_lies_on_it_at_true_size(cli, more):
    window = ("rectangle", (240, 80, 359, 169), False)
    oracles.draw_mask("wall.png", (480, 260), ("rectangle", (0, 0, 479, 259), True), window)
    made = cli(f"generate {WALL} --mask wall.png {more} -o x.pdf")
    ink = ink_of("x.pdf")
    assert not within(ink, WINDOW, -10).any()
    assert within(ink, WINDOW, 2 * made["pitch_mm"]).any()


def test_render_draws_the_same_wall_and_refuses_another(cli):
    cli(f"maze {WALL} {flags(DOOR, WINDOW)} --clearance 5cm -o x.pdf")
    cli("render x.json --layout mural -o y.pdf")
    assert np.array_equal(ink_of("x.pdf"), ink_of("y.pdf"))
    assert "over an opening" in cli.refuses("render x.json --opening 2m 0m 1m 1m -o z.pdf")


def test_the_key_and_the_assembly_map_show_the_openings(cli):
    made = cli(f"generate {WALL} {flags(WINDOW)} --panels a3 -o x.pdf")
    for name in ("x.pdf", "x.key.pdf"):
        with pdfplumber.open(name) as pdf:
            shapes = [*pdf.pages[0].curves, *pdf.pages[0].rects]
        assert any(
            abs(it["width"] / it["height"] - 4 / 3) < 0.002 for it in shapes if it["height"] > 40
        )
    panels = made["panels"]
    assert len(pypdf.PdfReader("x.pdf").pages) - 1 == panels["sheets"]
    assert panels["sheets"] + len(panels["blank"]) == panels["cols"] * panels["rows"]
    assert len(panels["blank"]) >= 4


def test_stencil_panels_join_into_the_outlines(cli):
    wall = "--width 500mm --height 380mm --size 8x5 --seed 1 --outlines"
    cli(f"generate {wall} -o whole.pdf")
    left, top, width, height = cli(f"generate {wall} --panels a4 -o x.pdf")["panels"]["window_mm"]
    panel = oracles.raster("x.pdf", 1, 4)[int(4 * top) :, int(4 * left) :]
    # A panel's outlines are closed off at its edge.
    part = np.s_[8 : int(4 * height) - 12, 8 : int(4 * width) - 12]
    whole = oracles.raster("whole.pdf", 0, 4)[part] < 200
    assert whole.sum() > 1000
    assert (ndimage.binary_dilation(panel < 220, iterations=2)[part] >= whole).all()


def test_the_paint_includes_the_background_less_the_openings(cli):
    bare = cli(f"generate {WALL} {flags(DOOR)} -o x.svg")
    full = cli(f"generate {WALL} {flags(DOOR)} --background gold -o y.svg")
    litres = (4.8 * 2.6 - 0.8 * 2) / 9
    assert full["paint_litres"] - bare["paint_litres"] == pytest.approx(litres, abs=1e-3)


@pytest.mark.parametrize(
    ("size", "most"), [("85mm --height 60mm", 12), ("180mm --height 120mm", 30)]
)
def test_a_card_gets_as_many_paths_as_suit_it(cli, size, most):
    made = cli(f"generate --width {size} --seed 1 -o x.json")
    assert 4 < made["paths"] <= most


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("--opening 4m 1m 1m 1m", "runs off the wall"),
        ("--opening 2m 0m 0m 1m", "--opening"),
        ("--clearance 2m", "leaves nothing"),
        ("--reach 5cm", "no room within --reach"),
    ],
)
def test_a_bad_wall_is_refused_before_any_annealing(cli, monkeypatch, more, cause):
    monkeypatch.setattr("labyrinth.jobs.make.seed_or_fresh", None)
    assert cause in cli.refuses(f"generate {WALL} {more}")


@pytest.mark.parametrize("height", ["2.6m", "2.59m"])
def test_a_wall_cut_in_two_gets_lines_on_both_sides_but_no_maze(cli, height):
    wall = f"{WALL} --opening 2m 0m 1m {height}"
    assert re.search("in two|no way round", cli.refuses(f"maze {wall}"))
    cli(f"generate {wall} -o x.json")
    assert len(saved("x.json")["bays"]) == 2


def lines_on_the_wall(made):
    """Each path's points, in millimetres from the school wall's bottom left."""
    solution = labyrinth.solve("x.json")
    lines = [made["origin_mm"] + made["tile_mm"] * solution.line(a) for a, _ in solution.pairs]
    return [made["scale"] * line * [1, -1] + [0, 2500] for line in lines]


@pytest.mark.parametrize(
    ("more", "longest_m"), [("", 12), ("--difficulty child", 5), ("--icons dog,cat,frog,bone", 6)]
)
def test_a_school_wall_has_lines_for_a_childs_hand_in_every_bay(cli, referee, more, longest_m):
    made = cli(f"generate {SCHOOL} {more} -o x.pdf")
    lines = lines_on_the_wall(made)
    assert referee(saved("x.json"))["answer"] == made["answer"]
    assert max(line[:, 1].max() for line in lines) <= 1200
    assert min(line[[0, -1], 1].min() for line in lines) >= 300
    assert max(np.hypot(*np.diff(line, axis=0).T).sum() for line in lines) <= 1000 * longest_m
    assert (
        np.bincount(np.digitize([line[0, 0] for line in lines], [1650, 6850]), minlength=3).min()
        >= 3
    )
    ink = ink_of("x.pdf", made["scale"])
    assert all(within(ink, (left, 1500, 500, 500)).any() for left in (300, 4000, 8000))
    if "--icons" in more:
        assert set(saved("x.json")["bays"]) == {3}
        assert len(made["winner"].split(",")) == len(saved("x.json")["bays"])
    else:
        assert made["shortest"] >= 0.8
    assert "simplified" not in oracles.pdf_text("x.key.pdf")


def test_a_level_sets_how_long_a_line_is_and_the_wall_how_many(cli):
    short, long, harder = (
        cli(f"generate --width {width} --height 2m --difficulty {level} --seed 1 -o x.json --force")
        | {"length": np.mean(oracles.trace(saved("x.json"))[1])}
        for width, level in (("3m", "child"), ("9m", "child"), ("9m", "medium"))
    )
    assert long["length"] == pytest.approx(short["length"], rel=0.2)
    assert long["paths"] > 2 * short["paths"]
    assert harder["length"] > 2 * long["length"]


@pytest.mark.parametrize("more", ["", "--viewing-distance 15m"])
def test_a_tone_picture_on_a_gable_gets_enough_tiles(cli, more):
    oracles.draw_mask(
        "gable.png", (700, 600), ("polygon", (0, 600, 0, 250, 350, 0, 700, 250, 700, 600), True)
    )
    made = cli(
        f"generate --width 7m --height 6m --mask gable.png --tone cat {more} --seed 1 -o x.json"
    )
    assert made["cols"] >= 80


@pytest.mark.parametrize(
    "maze", ["--cells polar", "--unicursal", "--ends farthest", "--ends farthest --cells hex"]
)
def test_every_sort_of_maze_ends_within_reach(cli, maze):
    made = cli(f"maze {maze} {WALL} {flags(DOOR)} --pitch 12cm --reach 1m -o x.pdf")
    ends = labyrinth.load("x.json").solve().line()[[0, -1]]
    assert (2600 - made["origin_mm"][1] - made["tile_mm"] * ends[:, 1] <= 1000).all()


@pytest.mark.parametrize("command", ["generate --cells hex", "maze --cells triangle"])
def test_other_cells_are_made_fine_enough_to_pass_over_a_door(cli, command):
    cli(f"{command} --width 4.2m --height 2.4m {flags(DOOR)} --clearance 5cm --seed 1 -o x.pdf")
    assert within(ink_of("x.pdf"), (0, 500, 600, 1000)).any()


def test_a_contour_goes_round_an_opening(cli):
    made = cli(f"maze --mask heart --contour {WALL} {flags(WINDOW)} --clearance 3cm -o x.pdf")
    ink = ink_of("x.pdf")
    assert not within(ink, WINDOW, 25).any()
    assert within(ink, WINDOW, 30 + made["pitch_mm"]).any()


@pytest.mark.parametrize("command", ["maze --contour", "generate --background navy --ink white"])
def test_a_window_in_a_walls_own_plan_stays_bare(cli, command):
    plan = np.zeros((260, 480), bool)
    plan[80:170, 240:360] = plan[:40, :40] = True
    Image.fromarray(plan).save("plan.png")
    cli(f"{command} --mask plan.png {WALL} -o x.pdf")
    ink = ink_of("x.pdf")
    assert not within(ink, WINDOW, -10).any()
    assert not within(ink, (0, 2200, 400, 400), -10).any()
    assert within(ink, WINDOW, 100).any()


@pytest.mark.parametrize("command", ["generate", "maze"])
def test_hexagons_bridge_a_masks_pieces_on_a_wall(cli, command):
    cli(f"{command} --cells hex --mask text:II {WALL} --reach 2m --pitch 7cm -o x.pdf")
    columns = np.flatnonzero(ink_of("x.pdf")[:300].any(axis=0)) / PER_MM
    assert columns[0] < 2000 and columns[-1] > 2800


def test_a_mural_with_only_a_pitch_grows_for_its_figure(cli):
    made = cli("maze --pitch 2cm --reveal text:ABCDEFGHI --seed 1 -o x.svg")
    assert made["pitch_mm"] == 20 and made["width_mm"] > 3000
