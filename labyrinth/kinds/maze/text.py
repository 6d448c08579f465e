"""A maze as block text."""

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.options import Cell
from labyrinth.kinds.maze.ends import gates
from labyrinth.kinds.maze.grid import STEPS, Grid


def block_text(grid: Grid, route: Array | None = None) -> str:
    """The maze with `█` for wall and `.` for the route. Its ends are gaps, or else S and E."""
    walls, start, goals = grid.blocks()
    squares = np.full((len(walls), walls.shape[1] + 1), ord("\n"), np.uint8)
    squares[:, :-1] = np.where(walls, np.uint8(ord("#")), np.uint8(ord(" ")))
    if route is not None:
        route = np.asarray(route)
        if grid.unit == "cell":
            route = np.concatenate([2 * route, route[:-1] + route[1:]]) + 1
        squares[tuple(route.T)] = ord(".")
    if gaps := _gaps(grid):
        squares[tuple(np.transpose(gaps))] = ord(" " if route is None else ".")
    else:
        squares[tuple(np.transpose(goals))] = ord("E")
        squares[start] = ord("S")
    return squares.tobytes().decode().replace("#", "█")


def _gaps(grid: Grid) -> list[Cell]:
    """The squares to open in the outer wall; none unless gaps alone can show the ends.

    That takes both ends on the rectangle's edge, with the start first in reading order.
    """
    gaps = []
    for (row, col), side in gates(grid):
        down, across = STEPS.get(side, (0, 0))
        if grid.unit == "square" or (0 <= row + down < grid.rows and 0 <= col + across < grid.cols):
            return []
        gaps.append((2 * row + 1 + down, 2 * col + 1 + across))
    return gaps if gaps[0] < gaps[-1] else []
