"""Joining cells without making loops: Kruskal's algorithm, and the weaving that builds on it."""

import numpy as np

from labyrinth.base import progress
from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel
from labyrinth.base.rng import below
from labyrinth.kinds.maze.algorithms import carve, sides_between
from labyrinth.kinds.maze.grid import (
    EAST,
    NORTH,
    NORTH_SOUTH_OVER,
    SIDES,
    SOLID,
    SOUTH,
    WEST,
)
from labyrinth.kinds.maze.network import side_offsets

BATCH = 500_000


def ringed(openings: Array) -> Array:
    """A flat copy with a solid ring, which spares kernels every test for the edge."""
    cells = np.full((openings.shape[0] + 2, openings.shape[1] + 2), SOLID, np.uint8)
    cells[1:-1, 1:-1] = openings
    return cells.ravel()


def without_ring(cells: Array, cols: int) -> Array:
    return cells.reshape(-1, cols + 2)[1:-1, 1:-1]


class Forest:
    """Cells that start walled off from each other, and a record of which are joined."""

    def __init__(self, inside: Array, state: Array) -> None:
        self._cells = ringed(~inside * np.uint8(SOLID))
        self._offsets = side_offsets(inside.shape[1] + 2)
        self._parents = np.full(len(self._cells), -1, np.int32)  # A root holds minus its size.
        self._state = state
        self.openings = without_ring(self._cells, inside.shape[1])

    def join(self, passages: Array) -> "Forest":
        """Open the given passages in random order, except any that would close a loop."""
        edges = np.empty(2 * len(self._cells), np.int32)
        edges = edges[: _list_edges(ringed(passages & ~self.openings), edges)]
        batches = range(0, len(edges), BATCH)
        for first in progress.track(batches, len(batches), "Joining"):
            _join(self._cells, self._offsets, self._state, self._parents, edges[first:], BATCH)
        return self

    def cross(self, wanted: Array) -> "Forest":
        """Make crossings where wanted, if there is room. This must come before any joining."""
        places = np.flatnonzero(np.pad(wanted, 1))
        for first in range(0, len(places), BATCH):
            batch = places[first : first + BATCH]
            _cross(self._cells, self._offsets, self._state, self._parents, batch)
        return self


@inline
def _root(parents: Array, cell: int) -> int:
    root = cell
    while parents[np.uint32(root)] >= 0:
        root = parents[np.uint32(root)]
    if root != cell:
        parents[np.uint32(cell)] = root
    return root


@inline
def unite(parents: Array, first: int, second: int) -> bool:
    first, second = _root(parents, first), _root(parents, second)
    if first == second:
        return False
    if parents[first] > parents[second]:
        first, second = second, first
    parents[first] += parents[second]
    parents[second] = first
    return True


@kernel
def _list_edges(passages: Array, edges: Array) -> int:
    """Each passage as twice its cell, plus 1 if it leads south rather than east."""
    count = 0
    for cell in range(len(passages)):
        for southward in range(2):
            edges[count] = 2 * cell + southward
            count += passages[cell] & EAST << southward != 0
    return count


@kernel
def _join(
    cells: Array, offsets: Array, state: Array, parents: Array, edges: Array, batch: int
) -> None:
    batch = min(batch, len(edges))
    for index in range(batch):  # A loop of its own, so that its cache misses overlap.
        other = index + below(state, len(edges) - index)
        edges[index], edges[other] = edges[other], edges[index]
    for index in range(batch):
        cell, side = edges[index] >> 1, EAST << (edges[index] & 1)
        if unite(parents, cell, cell + offsets[side]):
            carve(cells, offsets, cell, side)


@kernel
def _cross(cells: Array, offsets: Array, state: Array, parents: Array, places: Array) -> None:
    for index in range(len(places)):
        cell = places[index]
        if sides_between(cells, offsets, cell, 0, SIDES) != SIDES:
            continue
        north, south = _root(parents, cell + offsets[NORTH]), _root(parents, cell + offsets[SOUTH])
        west, east = _root(parents, cell - 1), _root(parents, cell + 1)
        same_pair = min(north, south) == min(west, east) and north + south == west + east
        if north != south and west != east and not same_pair:
            unite(parents, north, south)
            unite(parents, west, east)
            for side in (NORTH, EAST, SOUTH, WEST):
                carve(cells, offsets, cell, side)
            cells[cell] |= NORTH_SOUTH_OVER << below(state, 2)
