import io

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from labyrinth.kinds.maze import animation
from labyrinth.kinds.maze.automaton import GREEN, RED, WHITE, YELLOW, Automaton
from tests.mazes.reference import make, scattered, squares


def opened(data):
    return Image.open(io.BytesIO(data))


def test_each_tick_follows_the_rule_on_the_whole_board():
    for grid in map(scattered, range(60)):
        automaton = Automaton(grid)
        while automaton.route is None:
            before = automaton.colours.copy()
            touched = ndimage.binary_dilation(np.isin(before, (RED, YELLOW))) & (before == WHITE)
            changed = automaton.step()
            assert np.array_equal(automaton.colours, np.where(touched, YELLOW, before))
            assert (automaton.numbers[touched] == automaton.ticks).all()
            if not changed:
                break


def test_the_route_turns_green_backwards_one_square_a_tick():
    automaton, seen = Automaton(squares("S  E")), []
    while automaton.step():
        seen.append("".join("w#ryg"[colour] for colour in automaton.colours[0]))
    assert seen == ["rywg", "ryyg", "ryyg", "rygg", "rggg"]
    assert automaton.numbers.tolist() == [[0, 1, 2, 3]]


def test_running_ends_where_stepping_does():
    for grid in map(scattered, range(30)):
        ran, stepped = Automaton(grid), Automaton(grid)
        route = ran.run()
        while stepped.step():
            pass
        assert np.array_equal(ran.colours, stepped.colours)
        assert ran.ticks == stepped.ticks
        assert route is None or (ran.colours[tuple(route[1:].T)] == GREEN).all()


def test_a_short_run_is_animated_tick_by_tick():
    film = opened(animation.gif(squares("S  E")))
    assert film.n_frames == 6
    film.seek(5)
    last = opened(animation.still(squares("S  E")))
    assert film.convert("RGB").tobytes() == last.convert("RGB").tobytes()


@pytest.mark.parametrize("shape", [(1, 1), (1, 5000), (500, 300)])
def test_pictures_are_bounded_whatever_the_maze(shape):
    grid = make(shape).grid
    film = opened(animation.gif(grid))
    assert film.n_frames <= animation.FLOOD_FRAMES + animation.RETURN_FRAMES
    assert max(film.size) <= animation.GIF_SIDE
    assert max(opened(animation.still(grid)).size) <= animation.STILL_SIDE


def test_pictures_need_no_route_and_show_numbers_on_reached_squares_only():
    grid = squares("S  # E")
    assert opened(animation.gif(grid)).n_frames == 3
    tiles = np.hsplit(np.asarray(opened(animation.still(grid))), 6)
    assert [len(np.unique(tile)) > 1 for tile in tiles] == [True] * 3 + [False] * 3
