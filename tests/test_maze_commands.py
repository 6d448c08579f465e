import json
from pathlib import Path

import ezdxf
import numpy as np
import pytest
import shapely
from PIL import Image

import labyrinth
from labyrinth.kinds.maze.options import METHODS
from tests import oracles

SEALED = "#######\n#S #  #\n#  # E#\n#######\n"


def test_every_public_maze_gives_its_moves(cli, shared):
    manifest = json.loads((shared / "mazes/manifest.json").read_text("utf-8"))
    for entry in manifest if isinstance(manifest, list) else manifest["files"]:
        found = cli(
            f"solve '{shared / 'mazes' / entry['file']}' {' '.join(entry['args'])}",
            status=int(entry["moves"] is None),
        )
        assert [found[name] for name in ("rows", "cols", "unit", "moves")] == [
            entry[name] for name in ("rows", "cols", "unit", "moves")
        ]


@pytest.mark.parametrize("suffix", ["txt", "png", "pdf", "svg", "gif", "html", "dot", "json"])
def test_no_route_is_exit_1_in_every_format(cli, suffix):
    Path("sealed.txt").write_text(SEALED)
    status, out, _ = cli.run(f"solve sealed.txt -o y.{suffix}")
    assert status == 1
    assert "no route" in out


@pytest.mark.parametrize("method", METHODS)
def test_each_method_marks_the_route_in_the_users_text(cli, method):
    cli("maze --size 7x3 --seed 1 -o x.txt")
    found = cli(f"solve x.txt --method {method} -o y.txt")
    marked = Path("y.txt").read_text("utf-8")
    assert (found["rows"], found["cols"], found["unit"]) == (7, 15, "square")
    assert marked.count(".") == found["moves"] + 1
    assert marked.replace(".", " ") == Path("x.txt").read_text("utf-8")


@pytest.mark.parametrize("size", [(3, 7), (7, 3)])
@pytest.mark.parametrize("suffix", ["pdf", "png", "dxf"])
def test_the_walls_read_back_the_right_way_round(cli, size, suffix):
    made = cli(f"maze --size {size[0]}x{size[1]} --seed 1 -o x.{suffix}")
    cli("render x.json -o x.txt")
    walls = np.array(
        [[c == "█" for c in line] for line in Path("x.txt").read_text("utf-8").splitlines()]
    )
    sides = np.argwhere(np.indices(walls.shape).sum(axis=0) % 2)
    x, y = (sides[:, ::-1] / 2 * made["tile_mm"] + made["origin_mm"]).T
    if suffix == "dxf":
        lines = ezdxf.readfile("x.dxf").modelspace().query('LWPOLYLINE[layer=="1 lines"]')
        ink = shapely.MultiLineString(
            [line.get_points("xy") + line.get_points("xy")[: line.closed] for line in lines]
        )
        drawn = shapely.distance(ink, shapely.points(x, 297 - y)) < 0.1
    else:
        pixels = (
            oracles.raster("x.pdf")
            if suffix == "pdf"
            else np.asarray(Image.open("x.png").convert("L"))
        )
        drawn = (
            pixels[(y * len(pixels) / 297).astype(int), (x * len(pixels) / 297).astype(int)] < 128
        )
    assert walls.shape == (2 * size[1] + 1, 2 * size[0] + 1)
    assert drawn.tolist() == walls[tuple(sides.T)].tolist()


def test_a_picture_of_our_own_page_is_solved_over_itself(cli):
    made = cli("maze --size 12x15 --seed 1 --dpi 100 -o x.png")
    assert cli("solve x.png -o y.jpg")["answer"] == made["answer"]
    assert Image.open("y.jpg").size == Image.open("x.png").size


@pytest.mark.parametrize("start", ["0,0", "99,99"])
def test_a_start_on_a_wall_or_off_the_grid_is_named(cli, start):
    Path("sealed.txt").write_text(SEALED)
    assert start in cli.refuses(f"solve sealed.txt --start {start}")


def test_the_api_solves_arrays_and_shows_pictures():
    walls = np.array([[0, 1, 0], [0, 1, 0], [0, 0, 0]])
    assert labyrinth.solve(walls, start=(0, 0), goal=(0, 2), method="A*").answer == "SSEENN"
    for design in (labyrinth.maze("5x5", seed=1), labyrinth.generate("5x5", seed=1)):
        assert design._repr_svg_().startswith("<svg")
    with pytest.raises(labyrinth.LabyrinthError, match="Did you mean 'overpass'"):
        labyrinth.generate(overpas=0)
    assert labyrinth.generate("5x5", ink="red").request["ink"] == "red"
