"""A text maze as a matrix of integers, and the depth-first search that runs on it."""

from dataclasses import dataclass

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.jit import kernel
from labyrinth.base.options import Cell
from labyrinth.kinds.maze.grid import Grid, places_within_ring

OPEN, WALL = -1, -2
_GOAL = 0


@dataclass(frozen=True, eq=False)
class IntegerForm:
    """One integer a square: -2 is a wall, -1 an opening, and cells count from 1 by rows."""

    matrix: Array
    start: Cell
    goals: tuple[Cell, ...]

    @property
    def coordinates(self) -> dict[int, Cell]:
        """The row and column in the matrix of each cell's number."""
        places = np.argwhere(self.matrix > 0).tolist()
        return {number: (row, col) for number, (row, col) in enumerate(places, start=1)}

    def search(self) -> Array | None:
        """The squares of the first route that a depth-first search finds."""
        ringed = np.pad(self.matrix, 1, constant_values=WALL)
        for row, col in (self.start, *self.goals):
            if not (0 <= row < len(self.matrix) and 0 <= col < self.matrix.shape[1]):
                raise LabyrinthError(f"The end {row},{col} is outside the matrix. Move it in.")
        ringed[tuple(np.transpose(self.goals) + 1)] = _GOAL
        width = ringed.shape[1]
        trail = np.empty(ringed.size, np.int32)
        trail[0] = (self.start[0] + 1) * width + self.start[1] + 1
        length = _search(ringed.ravel(), width, trail)
        return places_within_ring(trail[:length], width) if length else None


def integer_form(grid: Grid) -> IntegerForm:
    """Where walls and cells do not alternate, as in a map with rooms, every square is a cell."""
    walls, start, goals = grid.blocks()
    cells = ~walls
    if min(walls.shape) > 1 and walls[::2, ::2].all():
        cells[::2] = cells[:, ::2] = False
    matrix = np.where(walls, np.int32(WALL), np.int32(OPEN))
    matrix[cells] = np.arange(1, np.count_nonzero(cells) + 1, dtype=np.int32)
    return IntegerForm(matrix, start, goals)


@kernel
def _search(squares: Array, width: int, trail: Array) -> int:
    length = 1
    while length:
        square = trail[length - 1]
        if squares[square] == _GOAL:
            break
        squares[square] = WALL  # Closed behind the search, so that no loop can trap it.
        for offset in (width, 1, -1, -width):
            if squares[square + offset] != WALL:
                trail[length] = square + offset
                length += 1
                break
        else:
            length -= 1
    return length
