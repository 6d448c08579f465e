import json

import pytest

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import build
from labyrinth.kinds.maze.reading.options import ReadOptions
from labyrinth.kinds.maze.reading.read import read_maze
from labyrinth.kinds.maze.solvers import find_route


def test_every_published_maze_gives_its_moves(shared):
    for entry in json.loads((shared / "mazes" / "manifest.json").read_text()):
        flags = dict(zip(entry["args"][::2], entry["args"][1::2], strict=True))
        options = build(ReadOptions, {flag[2:]: value for flag, value in flags.items()})
        grid = read_maze(shared / "mazes" / entry["file"], options).grid
        route = find_route(grid)
        found = (grid.rows, grid.cols, grid.unit, None if route is None else len(route) - 1)
        assert found == tuple(entry[key] for key in ("rows", "cols", "unit", "moves")), entry[
            "file"
        ]


@pytest.mark.parametrize(
    ("start", "cause"), [((0, 0), "0,0 is on a wall"), ((99, 99), "99,99 is outside")]
)
def test_a_bad_start_is_named(shared, start, cause):
    with pytest.raises(LabyrinthError, match=cause):
        read_maze(shared / "mazes/typed/island-goal.txt", ReadOptions(start=start))


def test_a_sealed_maze_is_given_back_unmarked(shared):
    path = shared / "mazes/typed/sealed.txt"
    reading = read_maze(path, ReadOptions())
    assert reading.marked(find_route(reading.grid)) == path.read_text()
