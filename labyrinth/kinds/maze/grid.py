"""The walls and ends of a maze of square cells, whether it was made here or read from a file."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from labyrinth.base.arrays import Array, frozen
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Cell

NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8
SIDES = NORTH | EAST | SOUTH | WEST
# A crossing is open on all sides, but only straight on. Its bit says which passage is on top.
NORTH_SOUTH_OVER, EAST_WEST_OVER = 16, 32
CROSSING = NORTH_SOUTH_OVER | EAST_WEST_OVER
SOLID = 64  # A wall square, or a cell outside the mask.

STEPS = {NORTH: (-1, 0), EAST: (0, 1), SOUTH: (1, 0), WEST: (0, -1)}
# What a cell can hold; a design file writes each as the character at the same place.
CELL_VALUES = bytes([*range(16), SIDES | NORTH_SOUTH_OVER, SIDES | EAST_WEST_OVER, SOLID])
CELL_CHARACTERS = b"0123456789abcdef|-#"


@dataclass(frozen=True, eq=False)
class Grid:
    """The open sides of each cell. Kernels check no bounds, so a Grid is always valid."""

    openings: Array
    start: Cell
    goals: tuple[Cell, ...]
    unit: Literal["square", "cell"] = "cell"

    def __post_init__(self) -> None:
        if self.unit not in ("square", "cell"):
            raise LabyrinthError("The unit of a maze is unknown. Give 'square' or 'cell'.")
        object.__setattr__(self, "openings", _checked_openings(np.asarray(self.openings)))
        if self.unit == "square" and not np.array_equal(self.openings, all_open(self.inside)):
            raise LabyrinthError("A maze of squares has a thin wall. Give the unit 'cell'.")
        if not len(self.goals):
            raise LabyrinthError("The maze has no goal. Give one with --goal ROW,COL.")
        goals = dict.fromkeys(checked_end(self.openings, goal, "goal") for goal in self.goals)
        object.__setattr__(self, "start", checked_end(self.openings, self.start, "start"))
        object.__setattr__(self, "goals", tuple(goals))

    @property
    def rows(self) -> int:
        return int(self.openings.shape[0])

    @property
    def cols(self) -> int:
        return int(self.openings.shape[1])

    @property
    def inside(self) -> Array:
        inside: Array = self.openings != SOLID
        return inside

    @property
    def woven(self) -> bool:
        return bool((self.openings & CROSSING).any())

    @property
    def end_numbers(self) -> tuple[int, ...]:
        """The start and each goal, with the cells numbered row by row."""
        return tuple(row * self.cols + col for row, col in (self.start, *self.goals))

    def cells_of(self, nodes: Array) -> Array:
        """The row and column of each node of this grid's Network."""
        cells = np.empty((len(nodes), 2), np.int32)
        np.divmod(nodes % self.openings.size, self.cols, out=(cells[:, 0], cells[:, 1]))
        return cells

    def blocks(self) -> tuple[Array, Cell, tuple[Cell, ...]]:
        """Walls, start and goals as squares. Cell r, c becomes square 2r + 1, 2c + 1."""
        if self.unit == "square":
            return ~self.inside, self.start, self.goals
        if self.woven:
            raise LabyrinthError(
                "Passages that cross cannot be laid out as squares, which text, animations and "
                "the methods dfs and automaton need. Use PDF, SVG or PNG, and --method bfs."
            )
        walls = np.ones((2 * self.rows + 1, 2 * self.cols + 1), bool)
        walls[1::2, 1::2] = ~self.inside
        walls[1::2, 2::2] = self.openings & EAST == 0
        walls[2::2, 1::2] = self.openings & SOUTH == 0
        start, *goals = ((2 * row + 1, 2 * col + 1) for row, col in (self.start, *self.goals))
        return walls, start, tuple(goals)

    def from_blocks(self, route: Array) -> Array:
        """A route over the squares of `blocks`, in this grid's own unit."""
        return route if self.unit == "square" else route[::2] // 2


def all_open(inside: Array) -> Array:
    """Openings with no wall between any two cells that are inside."""
    across = (inside[:, :-1] & inside[:, 1:]).view(np.uint8)
    down = (inside[:-1] & inside[1:]).view(np.uint8)
    openings: Array = (~inside).view(np.uint8) * np.uint8(SOLID)
    openings[:, :-1] |= across * EAST
    openings[:, 1:] |= across * WEST
    openings[:-1] |= down * SOUTH
    openings[1:] |= down * NORTH
    return openings


def checked_end(openings: Array, end: Cell, name: str) -> Cell:
    (row, col), (rows, cols) = map(int, end), openings.shape
    if not (0 <= row < rows and 0 <= col < cols):
        raise LabyrinthError(
            f"The {name} {row},{col} is outside the maze. Give --{name} ROW,COL "
            f"from 0,0 to {rows - 1},{cols - 1}."
        )
    if openings[row, col] > SIDES:
        place = "wall" if openings[row, col] == SOLID else "crossing"
        raise LabyrinthError(
            f"The {name} {row},{col} is on a {place}. Give --{name} ROW,COL of an open place."
        )
    return row, col


def _checked_openings(given: Array) -> Array:
    if given.ndim != 2 or not given.size:
        raise LabyrinthError("A maze needs rows and columns. Give a two-dimensional array.")
    is_bytes = given.dtype == np.uint8
    fits = is_bytes or (given.dtype.kind in "iu" and given.min() >= 0 and given.max() <= SOLID)
    if not fits or given.astype(np.uint8, copy=False).tobytes().translate(None, CELL_VALUES):
        raise LabyrinthError("A cell's openings are unknown. Add up N 1, E 2, S 4 and W 8.")
    openings = frozen(given.astype(np.uint8, copy=False))
    ringed = np.pad(openings, 1)
    for unmatched in (
        (ringed[1:-1, :-1] * (WEST // EAST) ^ ringed[1:-1, 1:]) & WEST,
        (ringed[:-1, 1:-1] ^ ringed[1:, 1:-1] * (SOUTH // NORTH)) & SOUTH,
    ):
        if unmatched.any():
            row, col = np.minimum(np.argwhere(unmatched)[0], np.array(openings.shape) - 1)
            raise LabyrinthError(
                f"An opening at cell {row},{col} leads into a wall or off the grid. "
                "Open each passage from both sides."
            )
    return openings
