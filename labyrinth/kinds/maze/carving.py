"""Carving square cells: perfect mazes, and their woven, braided and unicursal forms."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from labyrinth.base import limits, progress
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.jit import inline, kernel
from labyrinth.base.options import Cell
from labyrinth.base.rng import below, uniforms
from labyrinth.kinds.maze import algorithms
from labyrinth.kinds.maze.algorithms import MARK, carve, pick, sides_between
from labyrinth.kinds.maze.grid import (
    EAST,
    NORTH,
    NORTH_SOUTH_OVER,
    SIDES,
    SOLID,
    SOUTH,
    WEST,
    all_open,
)
from labyrinth.kinds.maze.network import side_offsets

BATCH = 500_000  # passages that a kernel carves in one call


class _Carver(NamedTuple):
    kernel: Callable[..., int]
    policy: tuple[bool, ...] = ()
    follows_masks: bool = True
    walks_at_random: bool = False


_CARVERS = {
    "backtracker": _Carver(algorithms.grow_tree, (False,)),
    "growing-tree": _Carver(algorithms.grow_tree, (True,)),
    "prim": _Carver(algorithms.prim),
    "wilson": _Carver(algorithms.wilson, walks_at_random=True),
    "aldous-broder": _Carver(algorithms.aldous_broder, walks_at_random=True),
    "hunt-and-kill": _Carver(algorithms.hunt_and_kill, follows_masks=False),
    "eller": _Carver(algorithms.eller, follows_masks=False),
    "sidewinder": _Carver(algorithms.sidewind, (True,), follows_masks=False),
    "binary-tree": _Carver(algorithms.sidewind, (False,), follows_masks=False),
    "division": _Carver(algorithms.divide, follows_masks=False),
}


def perfect(inside: Array, algorithm: str, state: Array) -> Array:
    """The openings of a spanning tree of one blob of cells."""
    if min(inside.shape) == 1:
        return all_open(inside)  # The only maze there is.
    if algorithm == "kruskal":
        return Forest(inside, state).join(all_open(inside)).openings
    carver = _CARVERS[algorithm]
    check_walk(algorithm, max(inside.shape))
    if carver.follows_masks or inside.all():
        return _run(carver, inside, state)
    # Carve the whole rectangle, cut out the shape, and join the pieces that fall apart.
    whole, possible = _run(carver, np.ones_like(inside), state), all_open(inside)
    return Forest(inside, state).join(whole & possible).join(possible).openings


def check_walk(algorithm: str | None, side: int) -> None:
    if (
        algorithm in _CARVERS
        and _CARVERS[algorithm].walks_at_random
        and side > limits.MAX_WALKED_SIDE
    ):
        raise LabyrinthError(
            f"The random walk of {algorithm} would take too long on a side over "
            f"{limits.MAX_WALKED_SIDE:,} cells. Use a shorter grid or --algorithm kruskal."
        )


def woven(tree: Array, share: float, spared: list[Cell], state: Array) -> Array:
    """Cross a share of the straight passages, then wall up one passage of each loop so made."""
    wanted = (tree == NORTH | SOUTH) | (tree == EAST | WEST)
    wanted[wanted.copy()] = uniforms(state, int(np.count_nonzero(wanted))) < share
    for cell in spared:
        wanted[cell] = False
    return Forest(tree != SOLID, state).cross(wanted).join(tree).openings


def braided(openings: Array, share: float, state: Array) -> Array:
    """Open a wall at a share of the dead ends."""
    cells, cols = ringed(openings), openings.shape[1]
    dead_ends = np.flatnonzero(np.bitwise_count(cells & SIDES) == 1)
    cells[dead_ends] |= MARK
    _open_marked(cells, side_offsets(cols + 2), state, dead_ends, math.ceil(share * len(dead_ends)))
    return _finished(cells, cols)


def split(tree: Array, allowed: Array | None) -> tuple[Array, Cell, Cell]:
    """Wall each passage down its middle, which gives one loop, and cut that at the top left.

    If no end is `allowed` there, it is cut at the bottom left.
    """
    path = np.empty((2 * tree.shape[0], 2 * tree.shape[1]), np.uint8)
    for row, vertical, across_row in ((0, NORTH, SOUTH), (1, SOUTH, NORTH)):
        for col, horizontal, across_col in ((0, WEST, EAST), (1, EAST, WEST)):
            # Each quarter of a cell goes out by the cell's opening, or else along its wall.
            quarter = np.where(tree & vertical, np.uint8(vertical), np.uint8(across_col))
            quarter |= np.where(tree & horizontal, np.uint8(horizontal), np.uint8(across_row))
            path[row::2, col::2] = np.where(tree == SOLID, tree, quarter)
    row, col = divmod(int((path != SOLID).argmax()), path.shape[1])
    if allowed is not None and not allowed[row, col]:
        row, col = divmod(int((path[::-1] != SOLID).argmax()), path.shape[1])
        row = len(path) - 1 - row
    path[row, col] ^= EAST
    path[row, col + 1] ^= WEST
    return path, (row, col), (row, col + 1)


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


def ringed(openings: Array) -> Array:
    """A flat copy with a solid ring, which spares kernels every test for the edge."""
    cells = np.full((openings.shape[0] + 2, openings.shape[1] + 2), SOLID, np.uint8)
    cells[1:-1, 1:-1] = openings
    return cells.ravel()


def without_ring(cells: Array, cols: int) -> Array:
    return cells.reshape(-1, cols + 2)[1:-1, 1:-1]


def _run(carver: _Carver, inside: Array, state: Array) -> Array:
    rows, cols = inside.shape
    cells, offsets = ringed(~inside * np.uint8(SOLID)), side_offsets(cols + 2)
    # Random walks find the middle soonest; other trees grow from anywhere.
    share = (0.5, 0.5) if carver.walks_at_random else uniforms(state, 2)
    first = (1 + int(share[0] * rows)) * (cols + 2) + 1 + int(share[1] * cols)
    memo = np.array([cells.argmin() if cells[first] else first, 0, 0], np.int64)
    scratch = np.empty(len(cells), np.int32)
    passages, carved = int(np.count_nonzero(inside)) - 1, 0
    batches = range(0, passages, BATCH)
    for done in progress.track(batches, len(batches), "Carving"):
        while (wanted := min(done + BATCH, passages) - carved) > 0:
            carved += carver.kernel(cells, offsets, state, scratch, memo, wanted, *carver.policy)
    return _finished(cells, cols)


def _finished(cells: Array, cols: int) -> Array:
    return without_ring(cells & np.uint8(MARK - 1), cols)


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


@kernel
def _open_marked(cells: Array, offsets: Array, state: Array, places: Array, wanted: int) -> None:
    for left in range(len(places), 0, -1):
        index = below(state, left)
        cell = places[index]
        places[index] = places[left - 1]
        if wanted > 0 and cells[cell] & MARK:
            # An opening into another dead end cures both.
            marked = sides_between(cells, offsets, cell, MARK, MARK | SIDES) & ~cells[cell]
            walled = sides_between(cells, offsets, cell, 1, SIDES) & ~cells[cell]
            if marked or walled:
                cells[carve(cells, offsets, cell, pick(state, marked or walled))] &= SIDES
                wanted -= 2 if marked else 1
            cells[cell] &= SIDES
