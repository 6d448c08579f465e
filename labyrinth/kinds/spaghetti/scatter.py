"""The annealer's starting point: random tiles with no loops."""

from typing import NamedTuple

import numpy as np

from labyrinth.base import rng
from labyrinth.base.arrays import Array
from labyrinth.base.jit import kernel
from labyrinth.kinds.spaghetti.board import Board, lay_out, run_through
from labyrinth.kinds.spaghetti.boundary import OVERPASS, Boundary
from labyrinth.kinds.spaghetti.trace import trace

_UNSET = 4
_SHARE_FEEDBACK = 0.02
_MERGE_PASSES = (0, 3, 1, 4, 2)


class Mix(NamedTuple):
    share: float  # of overpasses
    overpasses: int
    longest_run: int


def scatter(
    boundary: Boundary,
    mix: Mix,
    state: Array,
    routed: Array | None = None,
    fixed: Array | None = None,
) -> Board:
    """A random board. Non-zero `routed` tiles are laid first; merging keeps their pairing.

    It leaves `fixed` tiles as they are.
    """
    board = lay_out(boundary.inside, boundary)
    board.tiles[:] *= _UNSET
    if routed is not None:
        np.copyto(board.tiles, routed, where=routed > 0)
    _randomise(board, mix, state)
    traced = trace(board)
    if fixed is not None:
        traced.owner.reshape(-1, 2)[fixed] = 0
    parent = np.arange(traced.curves, dtype=np.int32)
    parent[: len(board.endpoints)] = 0  # Paths count as one curve: only loops are merged.
    surplus = int(np.count_nonzero(board.tiles == OVERPASS)) - mix.overpasses
    # Interleaved passes keep memory access in order without merging every loop at its top.
    for offset in _MERGE_PASSES:
        surplus = _merge_loops(board, traced.owner, parent, offset, surplus, mix, state)
    return board


@kernel
def _randomise(board: Board, mix: Mix, state: Array) -> None:
    owed = 0.0
    for cell in range(len(board.tiles)):
        if board.tiles[cell] == _UNSET:
            bits = rng.bits(state)
            draw = np.int64(bits >> np.uint64(11)) * 2.0**-53
            crosses = draw < mix.share + owed * _SHARE_FEEDBACK
            if crosses and run_through(board, cell) <= mix.longest_run:
                board.tiles[cell] = OVERPASS
            else:
                board.tiles[cell] = 1 + np.int64(bits & np.uint64(1))
        if board.tiles[cell]:
            owed += mix.share - (board.tiles[cell] == OVERPASS)


@kernel
def _merge_loops(
    board: Board, owner: Array, parent: Array, offset: int, surplus: int, mix: Mix, state: Array
) -> int:
    """Where a loop shares a tile with another curve, either other tile type joins the two."""
    for cell in range(offset, len(board.tiles), len(_MERGE_PASSES)):
        one, other = owner[2 * cell], owner[2 * cell + 1]
        if one == other:
            continue
        while parent[one] != one:
            parent[one] = parent[parent[one]]
            one = parent[one]
        while parent[other] != other:
            parent[other] = parent[parent[other]]
            other = parent[other]
        if one == other:
            continue
        parent[max(one, other)] = min(one, other)
        if board.tiles[cell] == OVERPASS:
            board.tiles[cell] = 1 + rng.below(state, 2)
            surplus -= 1
        elif surplus < 0 and run_through(board, cell) <= mix.longest_run:
            board.tiles[cell] = OVERPASS
            surplus += 1
        else:
            board.tiles[cell] ^= 3
    return surplus
