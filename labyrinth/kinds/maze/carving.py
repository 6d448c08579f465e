"""Carving square cells: perfect mazes, and their woven, braided and unicursal forms.

Kernels work on flat `cells` with a solid ring, where 0 is a cell not yet reached. An algorithm's
carves about `wanted` passages and returns how many, so that Ctrl-C is heard between calls. `memo`
holds the place to carry on from; at first, a cell to begin at and then zeros.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from labyrinth.base import limits, progress
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.jit import inline, kernel
from labyrinth.base.options import Cell
from labyrinth.base.rng import below, bits, uniforms
from labyrinth.kinds.maze.grid import (
    EAST,
    NORTH,
    NORTH_SOUTH_OVER,
    SIDES,
    SOLID,
    SOUTH,
    STEPS,
    WEST,
    all_open,
)
from labyrinth.kinds.maze.network import opposite, side_offsets

BATCH = 500_000  # passages that a kernel carves in one call
_MARK = 128  # Scratch bit, cleared by the caller.
_WALK_A_CALL = 4_000_000
# Twelve entries for each set of sides, since 12 divides evenly among one to four of them.
_PICKS = np.array(
    [np.resize([side for side in STEPS if side & sides], 12) for sides in range(16)], np.uint8
)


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
    cells, cols = _ringed(openings), openings.shape[1]
    dead_ends = np.flatnonzero(np.bitwise_count(cells & SIDES) == 1)
    cells[dead_ends] |= _MARK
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
        self._cells = _ringed(~inside * np.uint8(SOLID))
        self._offsets = side_offsets(inside.shape[1] + 2)
        self._parents = np.full(len(self._cells), -1, np.int32)  # A root holds minus its size.
        self._state = state
        self.openings = _without_ring(self._cells, inside.shape[1])

    def join(self, passages: Array) -> "Forest":
        """Open the given passages in random order, except any that would close a loop."""
        edges = np.empty(2 * len(self._cells), np.int32)
        edges = edges[: _list_edges(_ringed(passages & ~self.openings), edges)]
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


def _ringed(openings: Array) -> Array:
    """A flat copy with a solid ring, which spares kernels every test for the edge."""
    cells = np.full((openings.shape[0] + 2, openings.shape[1] + 2), SOLID, np.uint8)
    cells[1:-1, 1:-1] = openings
    return cells.ravel()


def _without_ring(cells: Array, cols: int) -> Array:
    return cells.reshape(-1, cols + 2)[1:-1, 1:-1]


def _run(carver: "_Carver", inside: Array, state: Array) -> Array:
    rows, cols = inside.shape
    cells, offsets = _ringed(~inside * np.uint8(SOLID)), side_offsets(cols + 2)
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
    return _without_ring(cells & np.uint8(_MARK - 1), cols)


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
            _carve(cells, offsets, cell, side)


@kernel
def _cross(cells: Array, offsets: Array, state: Array, parents: Array, places: Array) -> None:
    for index in range(len(places)):
        cell = places[index]
        if _sides_between(cells, offsets, cell, 0, SIDES) != SIDES:
            continue
        north, south = _root(parents, cell + offsets[NORTH]), _root(parents, cell + offsets[SOUTH])
        west, east = _root(parents, cell - 1), _root(parents, cell + 1)
        same_pair = min(north, south) == min(west, east) and north + south == west + east
        if north != south and west != east and not same_pair:
            unite(parents, north, south)
            unite(parents, west, east)
            for side in (NORTH, EAST, SOUTH, WEST):
                _carve(cells, offsets, cell, side)
            cells[cell] |= NORTH_SOUTH_OVER << below(state, 2)


@kernel
def _open_marked(cells: Array, offsets: Array, state: Array, places: Array, wanted: int) -> None:
    for left in range(len(places), 0, -1):
        index = below(state, left)
        cell = places[index]
        places[index] = places[left - 1]
        if wanted > 0 and cells[cell] & _MARK:
            # An opening into another dead end cures both.
            marked = _sides_between(cells, offsets, cell, _MARK, _MARK | SIDES) & ~cells[cell]
            walled = _sides_between(cells, offsets, cell, 1, SIDES) & ~cells[cell]
            if marked or walled:
                cells[_carve(cells, offsets, cell, _pick(state, marked or walled))] &= SIDES
                wanted -= 2 if marked else 1
            cells[cell] &= SIDES


@inline
def _carve(cells: Array, offsets: Array, cell: int, side: int) -> int:
    beyond: int = cell + offsets[side]
    cells[cell] |= side
    cells[beyond] |= opposite(side)
    return beyond


@inline
def _pick(state: Array, sides: int) -> int:
    return np.int64(_PICKS[sides, below(state, 12)])  # type: ignore[return-value]


@inline
def _sides_between(cells: Array, offsets: Array, cell: int, least: int, most: int) -> int:
    """The sides beyond which a cell's value is in a range."""
    sides = 0
    for side in (NORTH, EAST, SOUTH, WEST):
        beyond = cells[np.uint32(cell + offsets[side])]
        sides |= side * ((beyond >= least) & (beyond <= most))
    return sides


@kernel
def _grow_tree(
    cells: Array, offsets: Array, state: Array, active: Array, memo: Array, wanted: int, hops: bool
) -> int:
    """Grow from the newest active cell (the backtracker) or, with hops, half the time from any."""
    oldest, end, carved = memo[1], memo[2], 0
    if not end:
        active[0], end = memo[0], 1
    while carved < wanted:
        index = oldest + below(state, end - oldest) if hops and below(state, 2) else end - 1
        sides = _sides_between(cells, offsets, active[index], 0, 0)
        if sides:
            active[end] = _carve(cells, offsets, active[index], _pick(state, sides))
            end += 1
            carved += 1
        elif index == end - 1:
            end -= 1
        else:
            active[index] = active[oldest]
            oldest += 1
    memo[1], memo[2] = oldest, end
    return carved


@kernel
def _prim(
    cells: Array, offsets: Array, state: Array, frontier: Array, memo: Array, wanted: int
) -> int:
    """Join a random cell of the frontier to a random neighbour in the maze."""
    cell, count = memo[0], memo[1]
    if not count and not cells[cell]:  # The first cell has no maze to join, so it makes one.
        _carve(cells, offsets, cell, _pick(state, _sides_between(cells, offsets, cell, 0, 0)))
        memo[1] = _widen(cells, offsets, cell, frontier, 0)
        memo[0] = cell + offsets[cells[cell]]
        return 1
    for _ in range(wanted):
        count = _widen(cells, offsets, cell, frontier, count)
        index = below(state, count)
        count -= 1
        cell, frontier[index] = frontier[index], frontier[count]
        cells[cell] = 0
        _carve(cells, offsets, cell, _pick(state, _sides_between(cells, offsets, cell, 1, SIDES)))
    memo[0], memo[1] = cell, count
    return wanted


@inline
def _widen(cells: Array, offsets: Array, cell: int, frontier: Array, count: int) -> int:
    for side in (NORTH, EAST, SOUTH, WEST):  # Without branches, which would be mispredicted.
        beyond = np.uint32(cell + offsets[side])
        fresh = cells[beyond] == 0
        frontier[np.uint32(count)] = beyond
        cells[beyond] |= _MARK * fresh
        count += fresh
    return count


@inline
def _stagger(cells: Array, offsets: Array, cell: int, side: int) -> int:
    """One step of a random walk. Standing still at the edge leaves the trees uniform."""
    beyond: int = cell + offsets[side]
    return cell if cells[np.uint32(beyond)] == SOLID else beyond


@kernel
def _wilson(
    cells: Array, offsets: Array, state: Array, left_by: Array, memo: Array, wanted: int
) -> int:
    """Walk from each cell in turn to the tree. Keeping only last exits erases the loops."""
    cells[memo[0]] |= _MARK
    origin, cell, carved, dice = memo[1], memo[2], 0, np.uint64(0)
    for step in range(_WALK_A_CALL):
        if cells[np.uint32(cell)]:
            cell, arrived = origin, cells[origin] != 0
            while not arrived:
                arrived = cells[cell + offsets[left_by[cell]]] != 0
                cell = _carve(cells, offsets, cell, left_by[cell])
                carved += 1
            if carved >= wanted:
                break
            while cells[origin]:
                origin += 1
            cell = origin
        dice = dice >> np.uint64(2) if step & 31 else bits(state)
        side = 1 << np.int64(dice & np.uint64(3))
        left_by[np.uint32(cell)] = side
        cell = _stagger(cells, offsets, cell, side)  # type: ignore[arg-type]
    memo[1], memo[2] = origin, cell
    return carved


@kernel
def _aldous_broder(
    cells: Array, offsets: Array, state: Array, _: Array, memo: Array, wanted: int
) -> int:
    """Walk at random, and carve the way into each cell on the first visit."""
    cell, carved, dice = memo[0], 0, np.uint64(0)
    for step in range(_WALK_A_CALL):
        dice = dice >> np.uint64(2) if step & 31 else bits(state)
        side = 1 << np.int64(dice & np.uint64(3))
        if not cells[cell + offsets[side]]:
            _carve(cells, offsets, cell, side)  # type: ignore[arg-type]
            carved += 1
            if carved == wanted:
                cell += offsets[side]
                break
        cell = _stagger(cells, offsets, cell, side)  # type: ignore[arg-type]
    memo[0] = cell
    return carved


@kernel
def _hunt_and_kill(
    cells: Array, offsets: Array, state: Array, _: Array, memo: Array, wanted: int
) -> int:
    """Walk until stuck, then hunt. From the top left, the first unreached cell always serves."""
    cell, hunted = memo[1] or offsets[SOUTH] + 1, memo[2]
    for _passage in range(wanted):
        sides = _sides_between(cells, offsets, cell, 0, 0)
        if sides:
            cell = _carve(cells, offsets, cell, _pick(state, sides))
        else:
            while cells[hunted]:
                hunted += 1
            cell = hunted
            _carve(
                cells, offsets, cell, _pick(state, _sides_between(cells, offsets, cell, 1, SIDES))
            )
    memo[1], memo[2] = cell, hunted
    return wanted


@kernel
def _eller(
    cells: Array, offsets: Array, state: Array, rings: Array, memo: Array, wanted: int
) -> int:
    """Row by row, keeping each set of joined cells as a ring in left-to-right order.

    Passages cannot cross, so two neighbours are in one set only if they are next in its ring.
    """
    width, carved = offsets[SOUTH], 0
    left, right = rings[:width], rings[width:]
    for col in range(0 if memo[1] else width):
        left[col] = right[col] = col
    while carved < wanted:
        memo[1] += width
        last_row = memo[1] + 2 * width == len(cells)
        for col in range(1, width - 1):
            if col < width - 2 and right[col] != col + 1 and (last_row or below(state, 2)):
                right[left[col + 1]], left[right[col]] = right[col], left[col + 1]
                right[col], left[col + 1] = col + 1, col
                _carve(cells, offsets, memo[1] + col, EAST)
                carved += 1
            if right[col] != col and not last_row and below(state, 2):
                right[left[col]], left[right[col]] = right[col], left[col]
                left[col] = right[col] = col
            elif not last_row:
                _carve(cells, offsets, memo[1] + col, SOUTH)
                carved += 1
    return carved


@kernel
def _sidewind(
    cells: Array, offsets: Array, state: Array, _: Array, memo: Array, wanted: int, anywhere: bool
) -> int:
    """Close each eastward run by going north, from anywhere in it or (binary tree) its end."""
    width, carved = offsets[SOUTH], 0
    while carved < wanted:
        memo[1] += width
        top_row, run, last = memo[1] == width, 0, memo[1] + width - 2
        for cell in range(memo[1] + 1, last + 1 - top_row):
            run += 1
            if cell < last and (top_row or below(state, 2)):
                _carve(cells, offsets, cell, EAST)
            else:
                _carve(cells, offsets, cell - anywhere * below(state, run), NORTH)
                run = 0
            carved += 1
    return carved


@kernel
def _divide(
    cells: Array, offsets: Array, state: Array, rooms: Array, memo: Array, wanted: int
) -> int:
    """Split a room across its longer side and leave one door, until every room is one cell."""
    width, top = offsets[SOUTH], memo[1]
    if not top:
        top = _stack_room(rooms, 0, width + 1, len(cells) // width - 2, width - 2)
    for _ in range(wanted):
        top -= 3
        corner, rows, cols = rooms[top], rooms[top + 1], rooms[top + 2]
        if rows + below(state, 2) > cols:
            cut = 1 + below(state, rows - 1)
            _carve(cells, offsets, corner + cut * width + below(state, cols), NORTH)
            top = _stack_room(rooms, top, corner, cut, cols)
            top = _stack_room(rooms, top, corner + cut * width, rows - cut, cols)
        else:
            cut = 1 + below(state, cols - 1)
            _carve(cells, offsets, corner + cut + below(state, rows) * width, WEST)
            top = _stack_room(rooms, top, corner, rows, cut)
            top = _stack_room(rooms, top, corner + cut, rows, cols - cut)
    memo[1] = top
    return wanted


@inline
def _stack_room(rooms: Array, top: int, corner: int, rows: int, cols: int) -> int:
    rooms[top], rooms[top + 1], rooms[top + 2] = corner, rows, cols
    return top + 3 * (rows * cols > 1)


class _Carver(NamedTuple):
    kernel: Callable[..., int]
    policy: tuple[bool, ...] = ()
    follows_masks: bool = True
    walks_at_random: bool = False


_CARVERS = {
    "backtracker": _Carver(_grow_tree, (False,)),
    "growing-tree": _Carver(_grow_tree, (True,)),
    "prim": _Carver(_prim),
    "wilson": _Carver(_wilson, walks_at_random=True),
    "aldous-broder": _Carver(_aldous_broder, walks_at_random=True),
    "hunt-and-kill": _Carver(_hunt_and_kill, follows_masks=False),
    "eller": _Carver(_eller, follows_masks=False),
    "sidewinder": _Carver(_sidewind, (True,), follows_masks=False),
    "binary-tree": _Carver(_sidewind, (False,), follows_masks=False),
    "division": _Carver(_divide, follows_masks=False),
}
