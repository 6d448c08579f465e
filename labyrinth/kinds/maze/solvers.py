"""Finding a route by each method. A kernel returns the goal that it reached, or -1."""

from collections.abc import Callable

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.jit import inline, kernel
from labyrinth.base.options import choice
from labyrinth.kinds.maze.automaton import Automaton
from labyrinth.kinds.maze.grid import NORTH, SIDES, Grid
from labyrinth.kinds.maze.integer_form import integer_form
from labyrinth.kinds.maze.network import GOAL, ORIGIN, Nodes, neighbour, opposite
from labyrinth.kinds.maze.options import METHODS


def find_route(grid: Grid, method: str = "bfs") -> Array | None:
    """Row and column of each place from the start to a goal, or None if there is no route.

    bfs, astar, dead-end and automaton give a shortest route to the nearest goal.
    """
    method = choice(*METHODS)(method)
    if method in ("dfs", "automaton"):
        squares = integer_form(grid).search() if method == "dfs" else Automaton(grid).run()
        return None if squares is None else grid.from_blocks(squares)
    network = Nodes(grid)
    nodes = _SEARCHES[method](network)
    return None if nodes is None else network.cells(nodes)


def _traced(network: Nodes, search: Callable[..., int], *more: object) -> Array | None:
    back = network.new_back(network.start)
    goal = search(network.exits, network.offsets, back, network.start, *more)
    return None if goal < 0 else network.trace(back, goal)


def _astar(network: Nodes) -> Array | None:
    goals = network.cells(np.flatnonzero(network.exits & GOAL))
    box = tuple(map(int, (*goals.min(axis=0), *goals.max(axis=0))))
    # No passage is stacked twice, and there are under two for each node.
    stacks = np.empty((3, 2 * len(network.exits)), np.int32)
    return _traced(network, _search_towards, network.size, box, stacks, np.zeros(3, np.int64))


def _dead_end_filling(network: Nodes) -> Array | None:
    _fill_dead_ends(network.exits, network.offsets, network.start)
    return network.shortest_route()  # Loops survive filling, so a choice may remain.


def _wall_following(network: Nodes) -> Array | None:
    nodes = _traced(network, _follow_wall)
    if nodes is None and network.shortest_route() is not None:
        raise LabyrinthError(
            "Wall following cannot reach the goal: the wall at the start leads round a loop "
            "that misses it. A route exists: use --method bfs or --method tremaux."
        )
    return nodes


def _tremaux(network: Nodes) -> Array | None:
    return _traced(network, _mark_passages, network.exits & SIDES)


_SEARCHES: dict[str, Callable[[Nodes], Array | None]] = {
    "bfs": Nodes.shortest_route,
    "astar": _astar,
    "dead-end": _dead_end_filling,
    "wall": _wall_following,
    "tremaux": _tremaux,
}


@inline
def _distance_to(box: tuple[int, int, int, int], cell: int, cols: int) -> int:
    top, left, bottom, right = box
    row, col = divmod(cell, cols)
    return max(top - row, 0, row - bottom) + max(left - col, 0, col - right)


@kernel
def _search_towards(
    exits: Array,
    offsets: Array,
    back: Array,
    node: int,
    size: int,
    box: tuple[int, int, int, int],
    stacks: Array,
    heights: Array,
) -> int:
    """A*, estimating the distance to the box round the goals.

    A move raises the estimated total by 0, 1 or 2, so three stacks stand in for a heap.
    """
    cols, total = -offsets[NORTH], 0
    while not exits[node] & GOAL:
        estimate = _distance_to(box, node % size, cols)
        for turn in range(4):
            side = exits[node] & 1 << turn
            beyond = neighbour(exits, offsets, node, side) if side else node
            if not back[beyond]:
                stack = (total + 1 + _distance_to(box, beyond % size, cols) - estimate) % 3
                stacks[stack, heights[stack]] = beyond << 2 | turn
                heights[stack] += 1
        while back[node]:
            if not heights[0] + heights[1] + heights[2]:
                return -1
            while not heights[total % 3]:
                total += 1
            heights[total % 3] -= 1
            entry = stacks[total % 3, heights[total % 3]]
            node = entry >> 2
        back[node] = opposite(1 << (entry & 3))
    return node


@kernel
def _fill_dead_ends(exits: Array, offsets: Array, start: int) -> None:
    for first in range(len(exits)):
        node, side = first, np.int64(exits[first])
        while node != start and 0 < side < GOAL and not side & side - 1:
            exits[node] = 0
            node = neighbour(exits, offsets, node, side)  # type: ignore[arg-type]
            exits[node] ^= opposite(side)  # type: ignore[arg-type]
            side = np.int64(exits[node])


@inline
def _enter(exits: Array, offsets: Array, back: Array, node: int, side: int) -> int:
    node = neighbour(exits, offsets, node, side)
    if not back[node]:
        back[node] = opposite(side)
    return node


@kernel
def _follow_wall(exits: Array, offsets: Array, back: Array, node: int) -> int:
    """Keep the left hand on the wall. The route leaves out every detour."""
    while exits[node] & SIDES == SIDES and not exits[node] & GOAL:  # No wall to touch yet.
        node = _enter(exits, offsets, back, node, NORTH)
    side = NORTH
    while exits[node] & side & SIDES:
        side <<= 1
    first_node, first_side = node, side
    while not exits[node] & GOAL:
        if exits[node] & side:
            node = _enter(exits, offsets, back, node, side)
            side = (side >> 1 | side << 3) & SIDES
        else:
            side = (side << 1 | side >> 3) & SIDES
        if node == first_node and side == first_side:
            return -1
    return node


@kernel
def _mark_passages(exits: Array, offsets: Array, back: Array, node: int, unmarked: Array) -> int:
    """Trémaux's rule. Passages marked once are those in `back`; all other marks are double."""
    while not exits[node] & GOAL:
        side = unmarked[node] & -np.int64(unmarked[node])
        if side:
            beyond = neighbour(exits, offsets, node, side)
            unmarked[node] ^= side
            unmarked[beyond] ^= opposite(side)
            if not back[beyond]:  # At a place seen before, the walker turns straight round.
                back[beyond] = opposite(side)
                node = beyond
        elif back[node] == ORIGIN:
            return -1
        else:
            node = neighbour(exits, offsets, node, back[node])
    return node
