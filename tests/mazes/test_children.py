"""A child's maze in a figure, measured on the printed page."""

import numpy as np
import pytest
import shapely
from scipy import ndimage

import labyrinth
from labyrinth.model.silhouette import read_figure
from tests import oracles

PER_MM = 4


def crayon_reaches(path, page, design, pitch, origin, width=10):
    """Whether a crayon this wide passes from the start's gap to every cell and the goal's gap."""
    clear = ndimage.distance_transform_edt(oracles.raster(path, page, PER_MM) > 128)
    free = clear >= PER_MM * width / 2 - 1
    maze, rows, cols = design.body, *np.indices(free.shape)
    x, y = (cols / PER_MM - origin[0]) / pitch, (rows / PER_MM - origin[1]) / pitch
    rooms = ndimage.label(free & shapely.contains_xy(maze.contour.region, x, y))[0]
    middles = maze.centres_of(np.array(list(maze.graph()))) * pitch + origin
    near = ndimage.maximum_filter(rooms, PER_MM * 3)
    found = set(near[tuple((middles * PER_MM).astype(int).T[::-1])].tolist())
    return len(found) == 1 and found != {0}


@pytest.mark.parametrize(
    ("mask", "flags"),
    [
        ("otter", "--paper a4"),
        ("horse", "--paper letter"),
        ("spider", "--paper letter"),
        ("dinosaur", "--paper a4"),
    ],
)
def test_a_crayon_passes_everywhere_in_a_large_figure(cli, mask, flags):
    made = cli(f"maze --difficulty child --mask {mask} {flags} --seed 1 -o m.pdf")
    design = labyrinth.load("m.json")
    assert crayon_reaches("m.pdf", 0, design, made["tile_mm"], made["origin_mm"])
    assert made["tile_mm"] * max(design.size) > 160
    assert design.solve().figures["challenge"] == pytest.approx(50, rel=0.15)


@pytest.mark.parametrize(
    ("mask", "flags"), [("cow", "--size 8x8"), ("horse", "--difficulty child")]
)
def test_the_outline_is_the_figures_with_no_boxes_on_it_and_no_empty_limbs(cli, mask, flags):
    cli(f"maze --mask {mask} --contour {flags} --seed 1 -o m.json")
    maze, figure = labyrinth.load("m.json").body, read_figure(mask)
    left, top, right, bottom = maze.contour.region.bounds
    wanted = ndimage.binary_fill_holes(figure.cover(figure.fitted((300, 300))) > 0.5)
    y, x = np.indices(wanted.shape) / np.reshape(wanted.shape, (2, 1, 1))
    x, y = left + x * (right - left), top + y * (bottom - top)
    drawn, a_cell = shapely.contains_xy(maze.contour.region, x, y), 300 / (right - left)
    assert ndimage.distance_transform_edt(~wanted)[drawn].max() < 0.5 * a_cell
    roomy = ndimage.distance_transform_edt(np.pad(drawn, 1))[1:-1, 1:-1] > 0.7 * a_cell
    cells = shapely.multipoints(maze.centres_of(np.array(list(maze.graph()))))
    assert shapely.distance(cells, shapely.points(x[roomy], y[roomy])).max() < 1.5


def test_a_childs_figure_has_steps_only_if_asked(cli):
    for flag in ("--no-contour", "--style ribbon"):
        assert cli(f"maze --difficulty child --mask otter {flag} -o m.pdf --force")["tile_mm"] > 12
        assert labyrinth.load("m.json").body.outline is None


def test_a_word_too_long_for_a_crayon_says_what_would_do(cli):
    line = "maze --difficulty child --mask text:EMMA --seed 1"
    assert "crayon" in " ".join(cli(f"{line} -o a.pdf")["notes"])
    assert "crayon" not in " ".join(cli(f"{line} --paper a3 --landscape -o b.pdf")["notes"])
