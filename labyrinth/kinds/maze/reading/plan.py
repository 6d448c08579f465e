"""What every reader finds in its source: walls, their places and any marked ends."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Cell


@dataclass(frozen=True)
class End:
    """The places that could be one end of the route, and what in the source says so."""

    places: tuple[Cell, ...]
    source: str


@dataclass(frozen=True, eq=False)
class Plan:
    """Walls as squares. With thin walls, cell r, c is square 2r + 1, 2c + 1.

    `ys` and `xs` say where each row and column of squares lies in the source.
    """

    style: str
    unit: Literal["square", "cell"]
    walls: Array
    ys: Array
    xs: Array
    start: End | None = None
    goal: End | None = None
    advice: str = ""  # For a message that the ends do not fit these walls.
    doubts: Array = field(default_factory=lambda: np.zeros((), bool))  # May be wall or floor.
    to_source: Array | None = None  # A homography, if `ys` and `xs` are in a straightened copy.

    def squares(self, places: Array) -> Array:
        return places if self.unit == "square" else 2 * places + 1

    def positions(self, route: Array) -> Array:
        return self.in_source(self.squares(route))

    def in_source(self, squares: Array) -> Array:
        ys, xs = self.ys[squares[:, 0]], self.xs[squares[:, 1]]
        if self.to_source is not None:
            xs, ys, depths = self.to_source @ [xs, ys, np.ones(len(xs))]
            ys, xs = ys / depths, xs / depths
        return np.column_stack([ys, xs])


def not_a_maze(cause: str) -> LabyrinthError:
    return LabyrinthError(f"{cause}. Give a rectangular maze, as text or as a picture.")


def with_midpoints(lines: Array) -> Array:
    """The positions of wall lines, with the middles of the cells between them."""
    return np.insert(lines, range(1, len(lines)), (lines[:-1] + lines[1:]) / 2)


def cell_at(ys: Array, xs: Array, y: float, x: float) -> Cell:
    """The cell nearest to a position among thin walls."""
    return int(np.abs(ys[1::2] - y).argmin()), int(np.abs(xs[1::2] - x).argmin())
