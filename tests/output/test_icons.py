"""Icons at the ends, judged by the ink on the sheet and by the tests' own tracer."""

import copy
import json
import pickle
from collections import Counter
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect
from scipy import ndimage

import labyrinth
from labyrinth.hunt.verdict import examiner
from labyrinth.model.silhouette import built_in
from tests import oracles
from tests.browsing import drag, tabs
from tests.commands import ROOT, saved
from tests.hunt.solvers import line_points, pixels

RUNNERS = ["dog", "cat", "frog"]
RACE = "generate --icons dog,cat,frog,bone"
FONT = files("fontawesomefree") / "static/fontawesomefree/webfonts/fa-solid-900.ttf"


def as_freetype_draws(name):
    sheet = Image.new("L", (800, 800))
    ImageDraw.Draw(sheet).text((100, 100), built_in()[name], 255, ImageFont.truetype(FONT, 400))
    return np.asarray(sheet) > 127


def normal(ink):
    picture = Image.fromarray(ink)
    return np.asarray(picture.crop(picture.getbbox()).convert("L").resize((48, 48))) > 127


def find(name, path, scale):
    """The centre, in mm, of the blot on the sheet that is this silhouette."""

    def blots(ink):
        numbers = ndimage.label(ink)[0]
        for number, box in enumerate(ndimage.find_objects(numbers), 1):
            yield numbers[box] == number, box

    wanted = normal(max((blot for blot, _ in blots(as_freetype_draws(name))), key=np.sum))
    printed = blots(oracles.raster(path, 0, scale) < 128)
    likeness, _, (down, across) = max(
        (np.mean(normal(blot) == wanted), n, box) for n, (blot, box) in enumerate(printed)
    )
    assert likeness > 0.94, name
    return np.array([across.start + across.stop, down.start + down.stop]) / 2 / scale


def nearest_label(point, design, report):
    sides = {"N": (0.5, -0.5), "S": (0.5, 1.5), "W": (-0.5, 0.5), "E": (1.5, 0.5)}
    ends = np.array([np.add((col, row), sides[side]) for row, col, side in design["endpoints"]])
    away = np.hypot(*(report["origin_mm"] + report["tile_mm"] * ends - point).T)
    return min(design["icons"]["at"], key=away.__getitem__)


@pytest.mark.parametrize(
    ("flags", "scale"),
    [
        ("--difficulty child", 6),
        ("--mask heart --difficulty medium", 10),
        ("--size 14x18 --paths 8", 8),
        ("--width 3m --height 2.4m --pitch 20cm", 0.5),
        ("--width 3m --height 2.4m --pitch 15cm --opening 1m 0m 0.8m 1.2m --reach 1.5m", 0.7),
    ],
)
def test_the_key_names_the_animal_whose_printed_line_reaches_the_bone(cli, flags, scale):
    report = cli(f"{RACE} {flags} --seed 1 -o x.pdf")
    design = saved("x.json")
    at = {
        name: nearest_label(find(name, "x.pdf", scale), design, report)
        for name in (*RUNNERS, "bone")
    }
    pairs = [set(map(int, pair.split("-"))) for pair in oracles.trace(design)[0].split()]
    (winner,) = (name for name in RUNNERS if {at[name], at["bone"]} in pairs)
    assert "Who reaches the bone?" in oracles.pdf_text("x.pdf")
    assert f"Winner: {winner} ({RUNNERS.index(winner) + 1})" in oracles.pdf_text("x.key.pdf")
    assert winner in Path("x.key.txt").read_text("utf-8")
    assert [name for name in RUNNERS if labyrinth.check("x.json", name)] == [winner]
    assert labyrinth.check("x.json", Path("x.key.txt").read_text("utf-8"))


def test_each_start_wins_about_as_often():
    races = (labyrinth.generate("4x4", icons=[*RUNNERS, "bone"], seed=n) for n in range(60))
    wins = Counter(labyrinth.solve(race).winner for race in races)
    assert len(wins) == 3
    assert min(wins.values()) >= 11


def test_a_maze_keeps_its_walls_and_gets_a_start_and_a_goal(cli):
    plain = cli("maze --size 6x8 --seed 1 -o plain.pdf")
    made = cli("maze --size 6x8 --seed 1 --icons cat,fish -o x.pdf")
    assert (made["id"], made["answer"]) == (plain["id"], plain["answer"])
    start, goal = (
        (find(it, "x.pdf", 6) - made["origin_mm"]) / made["tile_mm"] for it in ("cat", "fish")
    )
    assert np.allclose([start[0], goal[0]], [0.5, 5.5], atol=0.2)
    assert start[1] < 0 < 8 < goal[1]
    text = oracles.pdf_text("x.pdf")
    assert "Help the cat find the fish." in text
    assert "Start" not in text
    assert cli("solve x.json")["answer"] == plain["answer"]


def test_the_design_keeps_a_picture_whose_file_is_gone(cli):
    oracles.ring_mask("donut.png")
    cli("generate --icons dog,text:EMMA,donut.png --size 6x6 -o x.pdf")
    Path("donut.png").unlink()
    cli("render x.json -o again.pdf")
    assert "Who reaches the donut?" in oracles.pdf_text("again.pdf")
    assert np.array_equal(oracles.raster("again.pdf"), oracles.raster("x.pdf"))


def test_a_stored_race_opens_whole(cli):
    sample = ROOT / "tests/samples/icons-v2.json"
    design = labyrinth.load(sample)
    labyrinth.save(design, "x.json")
    assert saved("x.json").items() >= (saved(sample) | {"version": 3}).items()
    assert Path("x.key.txt").read_bytes() == sample.with_suffix(".key.txt").read_bytes()
    assert copy.copy(design) == design
    assert pickle.loads(pickle.dumps(labyrinth.maze("3x3", icons="dog,bone"))).size == (3, 3)


def test_a_hint_counts_the_starts_as_they_are_printed(cli):
    winner = cli(f"{RACE} --size 5x5 -o x.json")["winner"][-2]
    assert cli(f"solve x.json --path {winner} -o hint.pdf")["printed"] == [winner, "Finish"]


def test_the_silhouettes_english_names_stay_off_other_sheets(cli):
    cli(f"{RACE} --size 5x5 --language es -o x.pdf")
    text = oracles.pdf_text("x.pdf") + oracles.pdf_text("x.key.pdf")
    assert not any(word in text for word in (*RUNNERS, "bone", "Who", "Winner"))


def test_tracing_the_winning_line_solves_the_page(cli, browser):
    winner = int(cli(f"{RACE} --size 4x4 --seed 1 -o x.html")["winner"][-2])
    design = labyrinth.load("x.json")
    with tabs(browser) as open_tab:
        page = open_tab("x.html")
        drag(page, pixels(page, line_points(design, saved("x.json")["icons"]["at"][winner - 1])))
        expect(page.locator("#answer")).to_have_value(str(winner), timeout=20_000)
        expect(page.locator("#verdict")).to_have_class("right", timeout=20_000)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("maze --icons dog", "from 2 to 13"),
        ("maze --icons dog,", "not a file name"),
        ("maze --icons dog,cat,bone", "a start and a goal"),
        ("generate --icons dog,cat,bonne", "Did you mean 'bone'"),
        ("generate --icons dog,gone.png", "gone.png"),
        (f"{RACE} --paths 2", "Use --paths 3"),
        (f"{RACE} --message HI", "--message"),
        ("walk --icons dog,bone", "--icons"),
    ],
)
def test_bad_icons_are_refused(cli, line, cause):
    assert cause in cli.refuses(line)


@pytest.mark.parametrize(
    "change",
    [
        {"at": [0, 0, 1, 2]},
        {"at": [0, 1, 2, 99]},
        {"at": []},
        {"figures": ["dog", "cat", "frog", "no such"]},
        {"figures": ["dog", "cat", "frog", {"name": "x", "rings": [[0, 0, 1]]}]},
    ],
)
def test_damaged_icons_are_refused(cli, change):
    fields = saved(ROOT / "tests/samples/icons-v2.json")
    Path("x.json").write_text(json.dumps(fields | {"icons": fields["icons"] | change}))
    assert "damaged" in cli.refuses("render x.json -o y.pdf")


def test_a_race_is_keyed_judged_and_locked_by_its_winner(cli):
    cli(f"{RACE} --size 6x6 --seed 1 -o x.pdf")
    assert "Answer:" not in oracles.pdf_text("x.key.pdf")
    (warning,) = cli("lock --text sweets --design x.json -o x.lock")["warnings"]
    assert "could guess" in warning
    assert examiner(labyrinth.load("x.json"))("unicorn").detail == "Wrong. That is not the winner."


@pytest.mark.parametrize(
    ("icons", "task"),
    [("🎅,⛄", "Help Santa find the snowman."), ("🐳,🍎", "Help the whale find the apple.")],
)
def test_a_task_names_colour_pictures_as_a_child_would(cli, icons, task):
    cli(f"maze --size 4x4 --icons {icons} -o x.pdf")
    assert task in oracles.pdf_text("x.pdf")


def test_a_message_displaces_a_presets_icons(cli):
    cli("generate --preset kids --message HI -o x.json")
    assert labyrinth.check("x.json", "hi")
