import hashlib
import json

import networkx as nx
import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from labyrinth.base.errors import LabyrinthError
from labyrinth.geometry.curves import length
from labyrinth.kinds.maze.grid import CROSSING, NORTH_SOUTH_OVER, STEPS
from labyrinth.kinds.maze.solvers import find_route
from labyrinth.kinds.maze.stored import from_fields
from tests.mazes.reference import from_squares, make, maze_of, passages, ring, scattered, squares

SMALL = {"cells": ["6a8", "3a8"], "start": [0, 0], "goals": [[1, 2]]}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("0168a|#é", max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
)


def geometry(segments):
    return shapely.multilinestrings(segments[:, :4].reshape(-1, 2, 2))


def drawn(maze, style):
    return maze.draw(style, 0.1).lines[0].segments


def test_a_small_maze_is_read_solved_and_written():
    maze = from_fields({"format": "labyrinth", "version": 1, "kind": "maze", **SMALL})
    solution = maze.solve()
    assert solution.answer == "SEE"
    assert solution.sha256 == hashlib.sha256(b"SEE").hexdigest()
    assert solution.figures == {
        "moves": 3,
        "decisions": 1,
        "dead_ends": 1,
        "effort": 7,
        "straying": 0,
        "challenge": 7,
    }
    assert maze.to_text() == "█ █████\n█     █\n█ █████\n█     █\n█████ █\n"
    assert maze.to_text(solution.route) == "█.█████\n█.    █\n█.█████\n█.....█\n█████.█\n"


def test_one_cell_has_the_empty_answer():
    assert make((1, 1)).solve().answer == ""


def test_there_is_an_answer_exactly_when_one_route_exists():
    options = {"algorithm": "backtracker", "braid": 0.3}
    mazes = [make((5, 5), str(seed), weave=seed % 2, **options) for seed in range(80)]
    answered = 0
    for maze in mazes:
        routes = list(nx.all_simple_paths(passages(maze.grid), (0, 0), (4, 4)))
        answer = maze.solve().answer
        assert (answer is not None) == (len(routes) == 1)
        if answer:
            answered += 1
            moves = [STEPS[1 << "NESW".index(letter)] for letter in answer]
            assert np.cumsum(moves, axis=0).tolist() == [list(node[:2]) for node in routes[0][1:]]
    assert 0 < answered < len(mazes)
    assert maze_of(squares("E S  E")).solve().answer is None


def test_fields_survive_json():
    read = maze_of(scattered(5))
    for maze in (make((3, 7)), make((7, 3), difficulty=1), make(ring(), weave=1), read):
        again = from_fields(json.loads(json.dumps(maze.fields())))
        assert (again.identity(), again.fields()) == (maze.identity(), maze.fields())


@pytest.mark.parametrize(
    "damage",
    [
        {"cells": ["6a8", "3a"]},
        {"cells": ["6a8", "3aa"]},
        {"cells": ["6a8", "3a?"]},
        {"cells": [""]},
        {"start": [0, True]},
        {"start": [10**5000, 0]},
        {"goals": []},
        {"unit": "square"},
        {"title": "two\nlines"},
        {"settings": {"braid": float("nan")}},
        {"goal": [1, 1]},
    ],
    ids=lambda damage: next(iter(damage)),
)
def test_damage_is_refused(damage):
    with pytest.raises(LabyrinthError):
        from_fields(SMALL | damage)


@given(st.sampled_from([*SMALL, "unit", "settings"]), JSON)
def test_any_field_gives_a_maze_or_a_refusal(name, value):
    try:
        maze = from_fields(SMALL | {name: value})
    except LabyrinthError:
        return
    again = from_fields(json.loads(json.dumps(maze.fields())))
    assert (again.identity(), again.settings) == (maze.identity(), maze.settings)
    assert again.solve().figures == maze.solve().figures


@pytest.mark.parametrize("shape", [(3, 7), (7, 3)])
def test_text_has_the_same_walls(shape):
    maze = make(shape)
    walls = np.array([list(line) for line in maze.to_text().splitlines()]) == "█"
    assert walls.shape == (2 * shape[0] + 1, 2 * shape[1] + 1)
    through = from_squares(walls, (0, 1), ((2 * shape[0], 2 * shape[1] - 1),))
    assert np.array_equal(find_route(through)[1::2] // 2, maze.solve().route)


def test_ends_inside_are_letters():
    maze = make((5, 5), start=(2, 2))
    lines = maze.to_text().splitlines()
    assert (lines[5][5], lines[9][9], lines[-1]) == ("S", "E", "█" * 11)
    start, finish = maze.frame("line").ends
    assert (start.label, start.x, start.dx, start.dy, start.mark) == ("S", 2.5, 0, 0, "dot")
    assert (finish.label, finish.y, finish.dy, finish.mark) == ("Finish", 5, 1, "none")


def test_a_weave_has_no_text():
    with pytest.raises(LabyrinthError, match="cross"):
        make((9, 9), weave=1).to_text()


@pytest.mark.parametrize("style", ["line", "ribbon"])
@pytest.mark.parametrize("shape", [(3, 7), (7, 3), ring(10)], ids=["wide", "tall", "ring"])
def test_a_wall_is_drawn_wherever_there_is_no_passage_or_gate(style, shape):
    maze = make(shape, braid=0.3)
    walls, openings = geometry(drawn(maze, style)), maze.floor.with_gates(maze.grid.openings)
    for row, col in np.argwhere(maze.grid.inside):
        for side, (down, across) in STEPS.items():
            reach = [(col + 0.5, row + 0.5), (col + 0.5 + 0.6 * across, row + 0.5 + 0.6 * down)]
            assert walls.intersects(shapely.LineString(reach)) != bool(openings[row, col] & side)


@pytest.mark.parametrize("style", ["line", "ribbon", "chords"])
def test_the_lower_passage_of_a_crossing_is_the_broken_one(style):
    maze = make((9, 9), weave=1)
    lines = geometry(drawn(maze, style))
    for row, col in np.argwhere(maze.grid.openings & CROSSING):
        x, y = col + 0.5, row + 0.5
        upright, level = (
            lines.intersects(shapely.LineString([(x + dx / 9, y + dy / 9), (x + dx, y + dy)]))
            for dx, dy in ((0, 0.34), (0.34, 0))
        )
        upright_on_top = bool(maze.grid.openings[row, col] & NORTH_SOUTH_OVER)
        assert upright != level
        assert (upright if style == "chords" else level) == upright_on_top


def test_centre_lines_are_cut_once():
    maze = make((4, 4))
    assert length(drawn(maze, "chords")) == 15
    assert shapely.union_all(geometry(drawn(maze, "chords"))).length == 15
    assert length(maze.corridors("line").segments) == 16


def test_corridors_run_unbroken_through_crossings():
    maze = make((9, 9), weave=1)
    corridors = maze.corridors("line")
    assert length(corridors.segments) == passages(maze.grid).number_of_edges() + 1
    assert len(corridors.crossings) == np.count_nonzero(maze.grid.openings & CROSSING)


def test_straight_walls_are_merged():
    assert len(drawn(make((1, 5000)), "line")) == 4
    assert len(drawn(make((200, 200), algorithm="kruskal"), "line")) < 0.6 * 200**2


def test_the_key_adds_a_thicker_route_that_touches_no_wall():
    solution = make((8, 11)).solve()
    walls, route = solution.draw("line", 0.1).lines
    assert walls.colour is None and route.colour and route.width > walls.width
    assert length(route.segments) == solution.figures["moves"] + 1
    assert geometry(walls.segments).distance(geometry(route.segments)) == 0.5
    assert len(solution.sketch(8).lines[0].segments) <= solution.figures["moves"] / 8 + 1


@pytest.mark.parametrize("style", ["line", "ribbon", "chords"])
def test_any_grid_can_be_drawn_inside_its_frame(style):
    for maze in [make((1, 1)), *(maze_of(scattered(seed)) for seed in range(30))]:
        frame, solution = maze.frame(style), maze.solve()
        assert maze.wording().instructions and solution.notes()
        for lines in solution.draw(style, frame.line).lines + solution.sketch(3).lines:
            assert (lines.segments >= 0).all()
            assert (lines.segments[:, :4] <= [frame.cols, frame.rows] * 2).all()
