"""The kernels that carve perfect mazes of square cells, apart from Kruskal's in carving.py.

All work on flat `cells` with a solid ring, where 0 is a cell not yet reached. A call carves
about `wanted` passages and returns how many, so that Ctrl-C is heard between calls. `memo`
holds the place to carry on from; at first, a cell to begin at and then zeros.
"""

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel
from labyrinth.base.rng import below, bits
from labyrinth.kinds.maze.grid import EAST, NORTH, SIDES, SOLID, SOUTH, STEPS, WEST
from labyrinth.kinds.maze.network import opposite

MARK = 128  # Scratch bit, cleared by the caller.
_WALK_A_CALL = 4_000_000
# Twelve entries for each set of sides, since 12 divides evenly among one to four of them.
_PICKS = np.array(
    [np.resize([side for side in STEPS if side & sides], 12) for sides in range(16)], np.uint8
)


@inline
def carve(cells: Array, offsets: Array, cell: int, side: int) -> int:
    beyond: int = cell + offsets[side]
    cells[cell] |= side
    cells[beyond] |= opposite(side)
    return beyond


@inline
def pick(state: Array, sides: int) -> int:
    return np.int64(_PICKS[sides, below(state, 12)])  # type: ignore[return-value]


@inline
def sides_between(cells: Array, offsets: Array, cell: int, least: int, most: int) -> int:
    """The sides beyond which a cell's value is in a range."""
    sides = 0
    for side in (NORTH, EAST, SOUTH, WEST):
        beyond = cells[np.uint32(cell + offsets[side])]
        sides |= side * ((beyond >= least) & (beyond <= most))
    return sides


@kernel
def grow_tree(
    cells: Array, offsets: Array, state: Array, active: Array, memo: Array, wanted: int, hops: bool
) -> int:
    """Grow from the newest active cell (the backtracker) or, with hops, half the time from any."""
    oldest, end, carved = memo[1], memo[2], 0
    if not end:
        active[0], end = memo[0], 1
    while carved < wanted:
        index = oldest + below(state, end - oldest) if hops and below(state, 2) else end - 1
        sides = sides_between(cells, offsets, active[index], 0, 0)
        if sides:
            active[end] = carve(cells, offsets, active[index], pick(state, sides))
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
def prim(
    cells: Array, offsets: Array, state: Array, frontier: Array, memo: Array, wanted: int
) -> int:
    """Join a random cell of the frontier to a random neighbour in the maze."""
    cell, count = memo[0], memo[1]
    if not count and not cells[cell]:  # The first cell has no maze to join, so it makes one.
        carve(cells, offsets, cell, pick(state, sides_between(cells, offsets, cell, 0, 0)))
        memo[1] = _widen(cells, offsets, cell, frontier, 0)
        memo[0] = cell + offsets[cells[cell]]
        return 1
    for _ in range(wanted):
        count = _widen(cells, offsets, cell, frontier, count)
        index = below(state, count)
        count -= 1
        cell, frontier[index] = frontier[index], frontier[count]
        cells[cell] = 0
        carve(cells, offsets, cell, pick(state, sides_between(cells, offsets, cell, 1, SIDES)))
    memo[0], memo[1] = cell, count
    return wanted


@inline
def _widen(cells: Array, offsets: Array, cell: int, frontier: Array, count: int) -> int:
    for side in (NORTH, EAST, SOUTH, WEST):  # Without branches, which would be mispredicted.
        beyond = np.uint32(cell + offsets[side])
        fresh = cells[beyond] == 0
        frontier[np.uint32(count)] = beyond
        cells[beyond] |= MARK * fresh
        count += fresh
    return count


@inline
def _stagger(cells: Array, offsets: Array, cell: int, side: int) -> int:
    """One step of a random walk. Standing still at the edge leaves the trees uniform."""
    beyond: int = cell + offsets[side]
    return cell if cells[np.uint32(beyond)] == SOLID else beyond


@kernel
def wilson(
    cells: Array, offsets: Array, state: Array, left_by: Array, memo: Array, wanted: int
) -> int:
    """Walk from each cell in turn to the tree. Keeping only last exits erases the loops."""
    cells[memo[0]] |= MARK
    origin, cell, carved, dice = memo[1], memo[2], 0, np.uint64(0)
    for step in range(_WALK_A_CALL):
        if cells[np.uint32(cell)]:
            cell, arrived = origin, cells[origin] != 0
            while not arrived:
                arrived = cells[cell + offsets[left_by[cell]]] != 0
                cell = carve(cells, offsets, cell, left_by[cell])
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
def aldous_broder(
    cells: Array, offsets: Array, state: Array, _: Array, memo: Array, wanted: int
) -> int:
    """Walk at random, and carve the way into each cell on the first visit."""
    cell, carved, dice = memo[0], 0, np.uint64(0)
    for step in range(_WALK_A_CALL):
        dice = dice >> np.uint64(2) if step & 31 else bits(state)
        side = 1 << np.int64(dice & np.uint64(3))
        if not cells[cell + offsets[side]]:
            carve(cells, offsets, cell, side)  # type: ignore[arg-type]
            carved += 1
            if carved == wanted:
                cell += offsets[side]
                break
        cell = _stagger(cells, offsets, cell, side)  # type: ignore[arg-type]
    memo[0] = cell
    return carved


@kernel
def hunt_and_kill(
    cells: Array, offsets: Array, state: Array, _: Array, memo: Array, wanted: int
) -> int:
    """Walk until stuck, then hunt. From the top left, the first unreached cell always serves."""
    cell, hunted = memo[1] or offsets[SOUTH] + 1, memo[2]
    for _passage in range(wanted):
        sides = sides_between(cells, offsets, cell, 0, 0)
        if sides:
            cell = carve(cells, offsets, cell, pick(state, sides))
        else:
            while cells[hunted]:
                hunted += 1
            cell = hunted
            carve(cells, offsets, cell, pick(state, sides_between(cells, offsets, cell, 1, SIDES)))
    memo[1], memo[2] = cell, hunted
    return wanted


@kernel
def eller(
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
                carve(cells, offsets, memo[1] + col, EAST)
                carved += 1
            if right[col] != col and not last_row and below(state, 2):
                right[left[col]], left[right[col]] = right[col], left[col]
                left[col] = right[col] = col
            elif not last_row:
                carve(cells, offsets, memo[1] + col, SOUTH)
                carved += 1
    return carved


@kernel
def sidewind(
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
                carve(cells, offsets, cell, EAST)
            else:
                carve(cells, offsets, cell - anywhere * below(state, run), NORTH)
                run = 0
            carved += 1
    return carved


@kernel
def divide(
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
            carve(cells, offsets, corner + cut * width + below(state, cols), NORTH)
            top = _stack_room(rooms, top, corner, cut, cols)
            top = _stack_room(rooms, top, corner + cut * width, rows - cut, cols)
        else:
            cut = 1 + below(state, cols - 1)
            carve(cells, offsets, corner + cut + below(state, rows) * width, WEST)
            top = _stack_room(rooms, top, corner, rows, cut)
            top = _stack_room(rooms, top, corner + cut, rows, cols - cut)
    memo[1] = top
    return wanted


@inline
def _stack_room(rooms: Array, top: int, corner: int, rows: int, cols: int) -> int:
    rooms[top], rooms[top + 1], rooms[top + 2] = corner, rows, cols
    return top + 3 * (rows * cols > 1)
