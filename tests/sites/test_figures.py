from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import labyrinth
from tests import oracles
from tests.commands import saved

HOLES = {
    "centre-room.png": 1,
    "diamond-hole.png": 1,
    "four-holes.png": 4,
    "hole-13px.png": 1,
    "letter-o-obstacle.png": 1,
    "two-letters.png": None,
    "white-inside.png": None,
}


def holes(design):
    return ndimage.label(~np.pad(design.frame("line").inside, 1), np.ones((3, 3)))[1] - 1


@pytest.mark.filterwarnings("ignore:the mask is", "ignore:the shortest path")
@pytest.mark.parametrize("name", HOLES)
def test_every_mask_gives_a_sound_puzzle_with_its_holes(cli, shared, referee, name):
    assert {path.name for path in (shared / "cases/masks").iterdir()} == HOLES.keys()
    mask = shared / "cases/masks" / name
    for side in range(25, 61, 3):
        designs = [labyrinth.maze((side, side), mask=mask, seed=side)]
        assert designs[0].solve().answer
        if side % 4 == 0:  # Both kinds get their shape in the same way, and this one is slower.
            spaghetti = labyrinth.generate((side, side), mask=mask, seed=side, effort=0.2)
            labyrinth.save(spaghetti, "x.json", force=True)
            traced = referee(saved("x.json"))
            assert (traced["answer"], traced["loop_strands"]) == (spaghetti.solve().answer, 0)
            designs.append(spaghetti)
        for design in designs:
            assert ndimage.label(design.frame("line").inside)[1] == 1
            assert HOLES[name] in (None, holes(design)), side


def test_a_hole_of_one_tile_is_widened(shared):
    assert holes(labyrinth.generate("13x13", mask=shared / "cases/masks/hole-13px.png")) == 1


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("two-letters.png", "joined by 1 bridge"),
        ("letter-o-obstacle.png", "1 island"),
        ("white-inside.png", "--invert-mask"),
    ],
)
def test_the_summary_says_what_was_done(cli, shared, name, said):
    assert said in " ".join(cli(f"generate --mask {shared}/cases/masks/{name} -o x.json")["notes"])


@pytest.mark.parametrize("command", ["generate", "maze"])
def test_words_get_enough_tiles_and_keep_their_counters(cli, command):
    made = cli(f"{command} --mask text:BOB --seed 1 -o x.pdf")
    assert made["cols"] > 40
    assert holes(labyrinth.load("x.json")) >= 5


def test_silhouettes_are_listed_and_a_file_of_that_name_wins(cli):
    names = cli("figures")["figures"]
    assert len(names) > 100
    assert {"heart", "star", "circle", "dog", "cat", "bone", "fish"} <= set(names)
    built_in = cli("maze --mask heart --seed 1 -o a.json")["id"]
    Image.new("L", (9, 9)).save("heart", "PNG")
    assert cli("maze --mask heart --seed 1 -o b.json")["id"] != built_in
    assert "'star'" in cli.refuses("maze --mask starr")


def test_one_shape_gives_one_puzzle_however_it_comes(cli):
    inside = np.ones((40, 60), bool)
    inside[:20, :20] = False
    Image.fromarray(~inside).save("a.png")
    Image.fromarray(inside).save("light.png")
    Image.fromarray((~inside).astype(np.float32)).save("b.tif")
    Path("c.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 40">'
        '<path d="M20 0H60V40H0V20H20Z"/></svg>'
    )
    masks = ("a.png", "b.tif", "c.svg", "light.png --invert-mask")
    ids = {cli(f"maze --mask {mask} --size 30x20 --seed 1 -o x.json")["id"] for mask in masks}
    assert ids == {labyrinth.maze("30x20", mask=inside, seed=1).id}


@pytest.mark.parametrize("suffix", ["gpkg", "geojson", "kml", "shp"])
@pytest.mark.parametrize("flag", ["--mask {}", "--art {}@0,0,20,20", "--icons dog,{}"])
def test_a_map_is_sent_to_the_flag_for_maps(cli, flag, suffix):
    Path(f"farm.{suffix}").write_bytes(b"SQLite format 3\0")
    assert "--boundary" in cli.refuses("maze " + flag.format(f"farm.{suffix}"))


def test_an_svg_that_refers_to_another_file_is_refused(cli):
    oracles.draw_mask("other.png", (9, 9), ("rectangle", (0, 0, 8, 8), True))
    Path("a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">'
        '<image href="other.png" width="9" height="9"/></svg>'
    )
    assert "refers to" in cli.refuses("maze --mask a.svg")
