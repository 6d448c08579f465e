"""Closed loops: random tiles without any, for the annealer to start from, and cutting some out."""

from typing import NamedTuple

import numpy as np

from labyrinth.base import rng
from labyrinth.base.arrays import Array
from labyrinth.base.jit import kernel
from labyrinth.kinds.spaghetti.board import Board, grid_of, lay_out, onward, run_through
from labyrinth.kinds.spaghetti.boundary import OVERPASS, Boundary
from labyrinth.kinds.spaghetti.trace import trace

_UNSET = 4
_SHARE_FEEDBACK = 0.02
_MERGE_PASSES = (0, 3, 1, 4, 2)
_LOOP_SHARE = 0.12  # of each path that goes into loops
_LONGEST_LOOP = 60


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


def cut_loops(tiles: Array, boundary: Boundary, spared: tuple[int, ...]) -> Array:
    """Cut closed loops out of paths, as noise. The answer and the `spared` labels' paths stay."""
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
            affordable = removed <= _LOOP_SHARE * (step - began) and loop <= _LONGEST_LOOP
            if reached[cell] >= untouched_since and affordable and shortcut != OVERPASS:
                board.tiles[cell] = shortcut
                removed += loop
                untouched_since = step + 1
            reached[cell], side[cell] = step, entry & 3
            entry = onward(board, leaving)
            step += 1
