"""A maze's walls and passages as straight segments, with every straight run in one piece.

Each drawing is written for horizontal lines, and applied again to the transposed maze.
"""

from collections.abc import Callable

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry.curves import straight
from labyrinth.kinds.maze.grid import (
    EAST,
    EAST_WEST_OVER,
    NORTH,
    NORTH_SOUTH_OVER,
    SOLID,
    SOUTH,
    WEST,
    all_open,
)

INSET = 0.18
_SWAPS = ((NORTH, WEST), (SOUTH, EAST), (NORTH_SOUTH_OVER, EAST_WEST_OVER))
_TRANSPOSED = np.array(
    [
        value & SOLID | sum(a * bool(value & b) + b * bool(value & a) for a, b in _SWAPS)
        for value in range(SOLID + 1)
    ],
    np.uint8,
)


def walls(openings: Array, with_rim: bool = True) -> Array:
    """One line between neighbours that no passage joins."""

    def horizontal(cells: Array) -> Array:
        ringed = np.pad(cells, ((1, 1), (0, 0)), constant_values=SOLID)
        above, below = ringed[:-1], ringed[1:]
        is_solid = (above & below if with_rim else above | below) & SOLID
        closed = (above & SOUTH | below & NORTH | is_solid) == 0
        return _runs([closed], [0], 0)

    return _both_ways(horizontal, openings)


def sides_round(inside: Array, cells: int) -> Array:
    """A segment for each side of a square that has this many cells beside it."""

    def horizontal(openings: Array) -> Array:
        ringed = np.pad(openings != SOLID, ((1, 1), (0, 0))).view(np.uint8)
        y, x = np.nonzero(ringed[:-1] + ringed[1:] == cells)
        return straight(x, y, x + 1, y)

    return _both_ways(horizontal, all_open(inside))


def inset_walls(openings: Array) -> Array:
    """Each corridor's own outline, which leaves room to show one passing under another."""

    def horizontal(cells: Array) -> Array:
        lines = []
        for side, y in ((NORTH, INSET), (SOUTH, 1 - INSET)):
            middle = (cells & (side | SOLID) == 0) | (cells & EAST_WEST_OVER != 0)
            pieces = [cells & WEST != 0, middle, cells & EAST != 0]
            lines.append(_runs(pieces, [0, INSET, 1 - INSET], y))
        return np.concatenate(lines)

    return _both_ways(horizontal, openings)


def centre_lines(openings: Array, stub: float = 0) -> Array:
    """The middle of each passage, broken `stub` into any cell where it goes under another."""

    def horizontal(cells: Array) -> Array:
        west, east, seen = cells & WEST != 0, cells & EAST != 0, cells & NORTH_SOUTH_OVER == 0
        pieces = _runs([west, west & seen, east & seen, east], [0, stub, 0.5, 1 - stub], 0.5)
        return pieces[pieces[:, 0] < pieces[:, 2]]

    return _both_ways(horizontal, openings)


def block_walls(solid: Array) -> Array:
    """Lines through the middles of wall squares, with a small cross for any that stands alone."""
    joined = all_open(solid)
    row, col = np.nonzero(joined == 0)
    dashes = straight(col + 0.3, row + 0.5, col + 0.7, row + 0.5)
    uprights = straight(col + 0.5, row + 0.3, col + 0.5, row + 0.7)
    return np.concatenate([centre_lines(joined), dashes, uprights])


def _both_ways(horizontal: Callable[[Array], Array], openings: Array) -> Array:
    vertical = horizontal(_TRANSPOSED[openings.T])[:, [1, 0, 3, 2, 4]]
    return np.concatenate([horizontal(openings), vertical])


def _runs(pieces: list[Array], begins: list[float], y: float) -> Array:
    """Segments at height y in each row. Piece i of a cell begins at x = begins[i] within it."""
    drawn = np.stack(pieces, axis=2).reshape(len(pieces[0]), -1)
    row, change = np.nonzero(np.diff(drawn, axis=1, prepend=False, append=False))
    col, piece = np.divmod(change, len(pieces))
    x = col + np.array(begins, float)[piece]
    return straight(x[::2], row[::2] + y, x[1::2], row[::2] + y)
