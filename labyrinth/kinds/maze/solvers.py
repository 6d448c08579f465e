"""Finding a route by each method. A kernel returns the goal that it reached, or -1."""

from collections.abc import Callable, Sequence

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.jit import inline, kernel
from labyrinth.kinds.maze.automaton import Automaton, integer_form
from labyrinth.kinds.maze.grid import NORTH, SIDES, Grid
from labyrinth.kinds.maze.network import ORIGIN, ROUNDING, SIDE_NUMBERS, Network, place, step

ON_BLOCKS = ("dfs", "automaton")  # On square cells, these methods go from block to block.


def find_route(grid: Grid, method: str = "bfs") -> Array | None:
    """Row and column of each place from the start to a goal, or None if there is no route.

    bfs, astar, dead-end and automaton give a shortest route to the nearest goal.
    """
    if method in ON_BLOCKS:
        squares = integer_form(grid).search() if method == "dfs" else Automaton(grid).run()
        return None if squares is None else grid.from_blocks(squares)
    start, *goals = grid.end_numbers
    nodes = search(Network.of_grid(grid), start, goals, method)
    return None if nodes is None else grid.cells_of(nodes)


def search(network: Network, start: int, goals: Sequence[int], method: str) -> Array | None:
    """The nodes from the start to a goal, or None if there is no route."""
    if method not in _SEARCHES:
        raise LabyrinthError(f"--method {method} needs square cells. Use {', '.join(_SEARCHES)}.")
    return _SEARCHES[method](network, start, goals)


def _traced(
    walk: Callable[..., int], network: Network, start: int, goals: Sequence[int], *more: object
) -> Array | None:
    back = network.new_back(start)
    return network.trace(back, walk(network, network.flags(goals), back, start, *more))


def _astar(network: Network, start: int, goals: Sequence[int]) -> Array | None:
    at, longest = network.places(np.array(goals)), 1.0
    if not network.layer:
        moves = np.subtract(*network.centres[list(network.steps())])
        longest = np.max(abs(moves.real) + abs(moves.imag), initial=0) + ROUNDING
    box = at.real.min(), at.imag.min(), at.real.max(), at.imag.max(), longest
    # No passage is stacked twice.
    stacks = np.empty((3, 1 + int(np.bitwise_count(network.exits).sum()) // 2), np.int32)
    return _traced(_search_towards, network, start, goals, box, stacks, np.zeros(3, np.int64))


def _dead_end_filling(network: Network, start: int, goals: Sequence[int]) -> Array | None:
    filled = network._replace(exits=network.exits.copy())
    _fill_dead_ends(filled, network.flags([start, *goals]))
    return filled.shortest_route(start, goals)  # Loops survive filling, so a choice may remain.


def _wall_following(network: Network, start: int, goals: Sequence[int]) -> Array | None:
    nodes = _traced(_follow_wall, network, start, goals)
    if nodes is None and network.shortest_route(start, goals) is not None:
        raise LabyrinthError(
            "Wall following cannot reach the goal: the wall at the start leads round a loop "
            "that misses it. A route exists: use --method bfs or --method tremaux."
        )
    return nodes


def _tremaux(network: Network, start: int, goals: Sequence[int]) -> Array | None:
    return _traced(_mark_passages, network, start, goals, network.exits.copy())


_SEARCHES: dict[str, Callable[[Network, int, Sequence[int]], Array | None]] = {
    "bfs": Network.shortest_route,
    "astar": _astar,
    "dead-end": _dead_end_filling,
    "wall": _wall_following,
    "tremaux": _tremaux,
    "dfs": _tremaux,
}


@inline
def _least_moves(box: tuple[float, ...], at: complex) -> int:
    """To the box round the goals, which is given with the length of the longest move."""
    left, top, right, bottom, longest = box
    across, down = max(left - at.real, 0, at.real - right), max(top - at.imag, 0, at.imag - bottom)
    return int((across + down) / longest)


@kernel
def _search_towards(
    network: Network,
    is_goal: Array,
    back: Array,
    node: int,
    box: tuple[float, ...],
    stacks: Array,
    heights: Array,
) -> int:
    """A*. A move raises the estimated total by 0, 1 or 2, so three stacks stand in for a heap."""
    total = 0
    while not is_goal[node]:
        estimate = _least_moves(box, place(network, node))
        ways = np.int64(network.exits[node])
        while ways:
            beyond, way_back = step(network, node, ways & -ways)  # type: ignore[arg-type]
            ways &= ways - 1
            if not back[beyond]:
                stack = (total + 1 + _least_moves(box, place(network, beyond)) - estimate) % 3
                stacks[stack, heights[stack]] = beyond << 3 | SIDE_NUMBERS[way_back]
                heights[stack] += 1
        while back[node]:
            if not heights[0] + heights[1] + heights[2]:
                return -1
            while not heights[total % 3]:
                total += 1
            heights[total % 3] -= 1
            entry = stacks[total % 3, heights[total % 3]]
            node = entry >> 3
        back[node] = 1 << (entry & 7)
    return node


@kernel
def _fill_dead_ends(network: Network, is_end: Array) -> None:
    exits = network.exits
    for first in range(len(exits)):
        node = first
        while exits[node] and not exits[node] & exits[node] - 1 and not is_end[node]:
            beyond, way_back = step(network, node, exits[node])
            exits[node] = 0
            exits[beyond] ^= way_back
            node = beyond


@inline
def _enter(network: Network, back: Array, node: int, side: int) -> tuple[int, int]:
    node, way_back = step(network, node, side)
    if not back[node]:
        back[node] = way_back
    return node, way_back


@inline
def _next_clockwise(network: Network, node: int, side: int) -> int:
    sides = 4 if network.layer else network.first[node + 1] - network.first[node]
    return side << 1 if side << 1 < 1 << sides else 1


@kernel
def _follow_wall(network: Network, is_goal: Array, back: Array, node: int) -> int:
    """Keep the left hand on the wall. The route leaves out every detour."""
    exits, side = network.exits, 1
    while network.layer and exits[node] == SIDES and not is_goal[node]:  # No wall to touch yet.
        node = _enter(network, back, node, NORTH)[0]
    while exits[node] & side and _next_clockwise(network, node, side) > 1:
        side <<= 1
    first_node, first_side = node, side
    while not is_goal[node]:
        if exits[node] & side:
            node, side = _enter(network, back, node, side)
        side = _next_clockwise(network, node, side)
        if node == first_node and side == first_side:
            return -1
    return node


@kernel
def _mark_passages(
    network: Network, is_goal: Array, back: Array, node: int, unmarked: Array
) -> int:
    """Trémaux's rule. Passages marked once are those in `back`; all other marks are double."""
    while not is_goal[node]:
        side = unmarked[node] & -np.int64(unmarked[node])
        if side:
            beyond, way_back = step(network, node, side)
            unmarked[node] ^= side
            unmarked[beyond] ^= way_back
            if not back[beyond]:  # At a place seen before, the walker turns straight round.
                back[beyond], node = way_back, beyond
        elif back[node] == ORIGIN:
            return -1
        else:
            node = step(network, node, back[node])[0]
    return node
