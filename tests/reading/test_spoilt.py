"""Pictures as people bring them. A refusal is a nuisance, and a wrong route is a fault."""

import re

import numpy as np
import pytest
from PIL import Image, ImageDraw

from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.maze.solvers import find_route
from tests.reading import corpus, looks
from tests.reading.spoilt import spoilt, true_route


def route_of(reading):
    route = find_route(reading.grid)
    return None if route is None else np.asarray(route).tolist()


def test_200_spoilt_mazes_are_nearly_all_right_and_never_wrong(read):
    refused = []
    for seed in range(200):
        picture, walls, ways = spoilt(seed)
        try:
            assert route_of(read(picture)) == true_route(walls), (seed, ways)
        except LabyrinthError as error:
            refused.append((seed, ways, str(error)))
    assert len(refused) <= 10, refused


@pytest.mark.parametrize("look", looks.LOOKS)
def test_each_look_is_solved(read, look):
    for walls in (corpus.squares(9, 11), corpus.squares(14, 8, gaps="sides")):
        assert route_of(read(looks.LOOKS[look](walls))) == true_route(walls)


@pytest.mark.parametrize("hazard", looks.HAZARDS)
def test_a_mark_that_could_decide_the_answer_is_placed(read, hazard):
    for seed in range(3):
        walls = corpus.squares(10, 10, seed)
        picture = looks.HAZARDS[hazard](walls)
        try:
            assert route_of(read(picture)) == true_route(walls)
        except LabyrinthError as error:
            place = re.search(r"near pixel (\d+) across, (\d+) down", str(error))
            assert place, error
            marks = np.asarray(picture.convert("L")) != np.asarray(looks.plain(walls).convert("L"))
            away = np.argwhere(marks.T) - np.array(place.groups(), int)
            assert np.hypot(*away.T).min() < 1.5 * looks.PITCH


def test_a_clean_sealed_maze_has_no_route(read):
    walls = corpus.squares(8, 8)
    walls[*np.sum(true_route(walls)[5:7], axis=0) + 1] = True
    assert route_of(read(looks.plain(walls))) is None


def test_the_route_is_drawn_back_on_the_photo(read):
    walls = corpus.squares(9, 9)
    reading = read(picture := looks.photo(looks.plain(walls)))
    drawn = np.asarray(reading.marked(find_route(reading.grid)).convert("RGB")) != np.asarray(
        picture
    )
    twin = np.asarray(looks.photo(looks.routed(walls, "blue", 14))).astype(int)
    on_route = twin[..., 2] > twin[..., 0] + 30
    assert on_route[drawn.any(axis=2)].mean() > 0.98
    assert drawn.any(axis=2).sum() > on_route.sum() / 4


@pytest.mark.parametrize(("across", "down", "step"), [(2, 1, 280), (1, 2, 280), (2, 3, 215)])
def test_several_mazes_are_counted_and_one_is_chosen(read, across, down, step):
    mazes = [corpus.squares(6 + seed % 3, 8 - seed % 2, seed) for seed in range(across * down)]
    page = Image.new("RGB", (280 * across + 60, 280 * down + 60), "white")
    for at, walls in enumerate(mazes):
        left, top = 60 + step * (at % across), 60 + 280 * (at // across)
        page.paste(corpus.drawing(walls, 2, 22, 0), (left, top))
        ImageDraw.Draw(page).text((left + 50, top - 30), f"Maze {at + 1}", "black", font_size=16)
    page = page.rotate(2, Image.BILINEAR, fillcolor="white")
    for beyond in (None, len(mazes) + 1):
        with pytest.raises(LabyrinthError, match=f"shows {len(mazes)} mazes. Choose with --maze"):
            read(page, maze=beyond)
    for number, walls in enumerate(mazes, 1):
        assert route_of(read(page, maze=number)) == true_route(walls)


def test_two_mazes_on_one_grid_are_not_taken_for_one(read):
    walls = np.hstack([corpus.squares(5, 5), np.zeros((11, 1), bool), corpus.squares(5, 6)])
    with pytest.raises(LabyrinthError, match=r"2 mazes|\d gaps"):
        read(looks.plain(walls))
