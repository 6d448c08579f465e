"""Cutting closed loops out of finished paths, as visual noise. The answer stays the same."""

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.jit import kernel
from labyrinth.kinds.spaghetti.board import Board, grid_of, lay_out, onward
from labyrinth.kinds.spaghetti.boundary import OVERPASS, Boundary
from labyrinth.kinds.spaghetti.trace import trace

_SHARE = 0.12  # of each path that goes into loops
_LONGEST = 60


def cut_loops(tiles: Array, boundary: Boundary, spared: tuple[int, ...]) -> Array:
    """The paths from `spared` labels stay whole."""
    board = lay_out(tiles, boundary)
    partner = trace(board).partner
    labels = np.arange(len(partner))
    is_spared = np.isin(labels, spared) | np.isin(partner, spared)
    starts = board.endpoints[(labels < partner) & ~is_spared]
    _cut(
        board, starts, np.full(len(board.tiles), -1, np.int32), np.zeros(len(board.tiles), np.uint8)
    )
    return grid_of(board)


@kernel
def _cut(board: Board, starts: Array, reached: Array, side: Array) -> None:
    """Where a path comes back to a tile, join its first entry to its second exit."""
    step = 0
    for entry in starts:
        began = untouched_since = step
        removed = 0
        while entry >= 0:
            cell, leaving = entry >> 2, entry ^ board.tiles[entry >> 2]
            shortcut = side[cell] ^ leaving & 3
            loop = step - reached[cell]
            # Each cut is paid for afterwards, so even a short path can give one loop.
            affordable = removed <= _SHARE * (step - began) and loop <= _LONGEST
            if reached[cell] >= untouched_since and affordable and shortcut != OVERPASS:
                board.tiles[cell] = shortcut
                removed += loop
                untouched_since = step + 1
            reached[cell], side[cell] = step, entry & 3
            entry = onward(board, leaving)
            step += 1
