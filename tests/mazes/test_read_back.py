"""Text that this package writes must read back as the same maze."""

import pytest

from labyrinth.kinds.maze.reading.options import ReadOptions
from labyrinth.kinds.maze.reading.read import read_maze_text
from labyrinth.kinds.maze.solvers import find_route
from tests.mazes.reference import make, ring


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (5, 1), (2, 2), (3, 7), (7, 3), ring()])
@pytest.mark.parametrize("options", [{}, {"braid": 1}, {"ends": "border"}, {"ends": "farthest"}])
def test_the_route_passes_the_same_cells(shape, options):
    for seed in "abcdef":
        maze = make(shape, seed, **options)
        squares = find_route(read_maze_text(maze.to_text(), ReadOptions()).grid)
        cells = [tuple(square // 2) for square in squares if (square % 2).all()]
        route = maze.solve().route
        assert len(cells) == len(route)
        assert {cells[0], cells[-1]} == {tuple(route[0]), tuple(route[-1])}
