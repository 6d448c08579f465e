"""Following strands: which endpoints pair up, how long paths are, and where loops lie."""

from typing import NamedTuple

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.jit import kernel
from labyrinth.hunt.message import Message
from labyrinth.kinds.spaghetti.board import (
    Board,
    grid_of,
    lay_out,
    onward,
    run_through,
    strand_at,
    tile_at,
)
from labyrinth.kinds.spaghetti.boundary import OVERPASS, Boundary


class Trace(NamedTuple):
    partner: Array  # for each label
    length: Array  # for each label, the strands on its path
    owner: Array  # for each strand, its path's smaller label, or a loop's number past the labels
    curves: int  # one more than the highest number in `owner`


def trace(board: Board) -> Trace:
    labels = len(board.endpoints)
    partner, length = np.full(labels, -1, np.int64), np.zeros(labels, np.int64)
    owner = np.full(2 * len(board.tiles), -1, np.int32)
    return Trace(partner, length, owner, _trace(board, partner, length, owner))


def walk(board: Board, entry: int, most: int) -> tuple[Array, int | None]:
    """The port by which each tile is entered from `entry` on, and the label reached, if any."""
    entries = np.empty(most, np.int64)
    count, stop = _walk(board, entry, entries)
    return entries[:count], ~stop if stop < 0 else None


def longest_run(board: Board) -> int:
    """The most overpasses in a straight line."""
    if len(board.links):
        return _longest_linked_run(board)
    crossed = grid_of(board) == OVERPASS
    return max(_longest_in_a_row(crossed), _longest_in_a_row(crossed.T))


def _longest_in_a_row(flags: Array) -> int:
    longest = 0
    while flags.any() and longest < 8:  # Long runs are rare, and shifting finds short ones sooner.
        flags, longest = flags[:, 1:] & flags[:, :-1], longest + 1
    edges = np.flatnonzero(np.diff(np.pad(flags, ((0, 0), (1, 1))).ravel()))
    return longest + int(np.max(edges[1::2] - edges[::2], initial=0))


@kernel
def _longest_linked_run(board: Board) -> int:
    longest = 0
    for cell in range(len(board.tiles)):
        if board.tiles[cell] == OVERPASS:
            longest = max(longest, run_through(board, cell))
    return longest


@kernel
def _trace(board: Board, partner: Array, length: Array, owner: Array) -> int:
    labels = curves = len(board.endpoints)
    # One loop serves both kinds of start: first each label, then each strand still unowned.
    for start in range(labels + len(owner)):
        if start < labels:
            if partner[start] >= 0:
                continue
            first, mark = board.endpoints[start], start
        else:
            strand = start - labels
            tile = board.tiles[strand >> 1]
            if owner[strand] >= 0 or tile == 0:
                continue
            first, mark = (strand >> 1) * 4 + (strand & 1) * (2 if tile == 1 else 1), curves
            curves += 1
        entry, steps = first, 0
        while entry >= 0 and (entry != first or steps == 0):
            tile = tile_at(board, entry)
            owner[np.uint64(strand_at(entry, tile))] = mark
            entry = onward(board, entry ^ tile)
            steps += 1
        if entry < 0:
            partner[start], partner[~entry] = ~entry, start
            length[start] = length[~entry] = steps
    return curves


@kernel
def _walk(board: Board, first: int, entries: Array) -> tuple[int, int]:
    entry, steps = first, 0
    while entry >= 0 and (entry != first or steps == 0) and steps < len(entries):
        entries[steps] = entry
        entry = onward(board, entry ^ tile_at(board, entry))
        steps += 1
    return steps, entry


class Paths:
    """The paths that tiles form, each with its two labels."""

    def __init__(
        self,
        tiles: Array,
        boundary: Boundary,
        spelling: Message | None,
        printed: list[str],
        erases_loops: bool,
        reveal: tuple[int, ...],
        bays: tuple[int, ...],
    ) -> None:
        self.tiles, self.boundary, self.erases_loops = tiles, boundary, erases_loops
        self.spelling, self.printed, self.reveal, self.bays = spelling, printed, reveal, bays
        self._board = lay_out(tiles, boundary)
        self._trace = trace(self._board)
        self.partner = self._trace.partner
        self.pairs = tuple((a, b) for a, b in enumerate(self.partner.tolist()) if a < b)
        self.lengths = tuple(int(self._trace.length[a]) for a, _ in self.pairs)
        self.loops = self._trace.curves - len(self.partner)

    @property
    def owners(self) -> Array:
        """rows x cols x 2: each strand's smaller label, a loop's number past the labels, or -1."""
        return self._trace.owner.reshape(-1, self._board.stride, 2)[1:-1, 1:-1]

    @property
    def shown(self) -> Array | None:
        """Which strands are drawn, if not all."""
        return self.owners < len(self.partner) if self.erases_loops else None

    def entries(self, label: int) -> Array:
        """The port by which the path from a label enters each of its tiles."""
        if not hasattr(label, "__index__") or not 0 <= label < len(self.partner):
            raise LabyrinthError(
                f"There is no label {label}. They run from 0 to {len(self.partner) - 1}."
            )
        return walk(self._board, int(self._board.endpoints[label]), self._trace.length[label])[0]
