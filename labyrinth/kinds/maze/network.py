"""A maze as a graph: the one form that searches and measurements run on, for every shape.

A node is a numbered place. Each of its sides is a bit, from 1 for the first and on clockwise.
A route is an array of nodes. A search fills `back` with the side by which it came to each node.

Square cells need no tables: node r * cols + c is cell r, c, and a step adds an offset to it. A
weave has a second layer of nodes, which holds the east-west passage of each crossing.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel
from labyrinth.geometry.lattice import Lattice
from labyrinth.kinds.maze.grid import CROSSING, EAST, NORTH, SIDES, SOUTH, WEST, Grid

ORIGIN = 255  # in `back`, where the search began
SIDE_NUMBERS = np.array([max(side.bit_length() - 1, 0) for side in range(129)])  # by their bits
ROUNDING = 1e-6  # Distances that differ by less are the same.
MOVES_A_STRAY, THERE_AND_BACK, _MOVES_A_WRONG_TURN = 3, 2, 4
_ON_ROUTE, _SEEN = 1, 2
_NO_TABLE = np.zeros(0, np.int32)


@dataclass(frozen=True, eq=False)
class Measures:
    """A maze's shortest route, and its figures as docs/mazes.md defines them."""

    route: Array | None
    dead_ends: int
    unique: bool = False
    decisions: int = 0
    effort: int = 0
    straying: float = 0
    challenge: int = 0


class Network(NamedTuple):
    exits: Array  # for each node, the sum of its open sides
    # For square cells only.
    offsets: Array  # as `side_offsets` gives them
    layer: int  # how many nodes are in one
    # For other shapes only. They list all sides node by node, as a Lattice does.
    first: Array = _NO_TABLE  # for each node, where its sides begin in the list; and one more
    beyond: Array = _NO_TABLE  # for each listed side, the node that it leads to
    twin: Array = _NO_TABLE  # for each listed side, the one that leads back
    centres: Array = np.zeros(0, complex)  # for each node, x + yj

    @classmethod
    def of_grid(cls, grid: Grid) -> "Network":
        exits = grid.openings.ravel() & SIDES
        if grid.woven:
            across = (grid.openings.ravel() & CROSSING != 0) * np.uint8(EAST | WEST)
            exits = np.concatenate([exits ^ across, across])
        return cls(exits, side_offsets(grid.cols), grid.openings.size)

    @classmethod
    def of_sides(
        cls, first: Array, beyond: Array, twin: Array, centres: Array, opened: Array
    ) -> "Network":
        exits = np.zeros(len(centres), np.uint8)
        _sum_sides(first, opened, exits)
        return cls(exits, side_offsets(0), 0, first, beyond, twin, centres)

    @classmethod
    def of_lattice(cls, lattice: Lattice, opened: Array) -> "Network":
        return cls.of_sides(lattice.first, lattice.beyond, lattice.twin, lattice.centres, opened)

    def places(self, nodes: Array) -> Array:
        """Where each node lies, as x + yj."""
        places = np.empty(len(nodes), complex)
        _list_places(self, nodes.astype(np.int32, copy=False), places)
        return places

    def steps(self, nodes: Array | None = None) -> tuple[Array, Array]:
        """Every move from these nodes or from all: the node that it leaves, and the one reached."""
        nodes = np.asarray(np.arange(len(self.exits)) if nodes is None else nodes, np.int32)
        left = np.repeat(nodes, np.bitwise_count(self.exits[nodes]))
        reached = np.empty_like(left)
        _list_steps(self, nodes, reached)
        return left, reached

    def moves_in(self, other: "Network") -> Array:
        """For each move, in the order of `steps`, whether `other` has it too."""
        ours, theirs = (np.dot([len(self.exits), 1], it.steps()) for it in (self, other))
        return np.isin(ours, theirs, assume_unique=True)

    def keeping(self, is_kept: Array) -> "Network":
        """With only some of its moves, flagged in the order of `steps`."""
        sides = np.unpackbits(self.exits[:, None], axis=1, bitorder="little")
        sides[sides > 0] = is_kept
        return self._replace(exits=np.packbits(sides, axis=1, bitorder="little").ravel())

    def sides(self, left: Array, reached: Array) -> Array:
        """The listed side that each move goes through."""
        sides: Array = self.first[left]
        while (is_other := self.beyond[sides] != reached).any():
            sides += is_other
        return sides

    def flags(self, nodes: Sequence[int]) -> Array:
        """For each node, whether it is one of these."""
        flags = np.zeros(len(self.exits), bool)
        flags[list(nodes)] = True
        return flags

    def new_back(self, origin: int) -> Array:
        back = np.zeros(len(self.exits), np.uint8)
        back[origin] = ORIGIN
        return back

    def trace(self, back: Array, end: int) -> Array | None:
        """The route from a search's origin to where it ended; None for -1."""
        nodes = np.empty(len(self.exits), np.int32)
        return None if end < 0 else nodes[_trace(self, back, end, nodes) :].copy()

    def by_distance(self, origin: int) -> Array:
        """Every node that can be reached, nearest first."""
        return self._spread(origin, self.flags([]), self.new_back(origin))

    def shortest_route(self, start: int, goals: Sequence[int]) -> Array | None:
        """The route to the nearest goal."""
        back = self.new_back(start)
        last = int(self._spread(start, self.flags(goals), back)[-1])
        return self.trace(back, last if last in goals else -1)

    def measure(self, start: int, goals: Sequence[int]) -> Measures:
        is_dead_end = np.bitwise_count(self.exits) == 1
        is_dead_end[[start, *goals]] = False
        route, dead_ends = self.shortest_route(start, goals), int(np.count_nonzero(is_dead_end))
        if route is None:
            return Measures(None, dead_ends)
        ways_on = np.bitwise_count(self.exits[route[:-1]])
        ways_on[1:] -= 1
        marks, stack = np.zeros_like(self.exits), np.empty((len(self.exits), 2), np.int32)
        marks[route] = _ON_ROUTE
        unique, lure, tempting = _explore(self, route, self.flags(goals), is_dead_end, marks, stack)
        places, moves = self.places(route), len(route) - 1
        strays = int(np.count_nonzero(np.diff(abs(places - places[-1])) > ROUNDING))
        return Measures(
            route,
            dead_ends,
            unique,
            decisions=int(np.count_nonzero(ways_on > 1)),
            effort=round(moves + _MOVES_A_WRONG_TURN * lure),
            straying=strays / max(moves, 1),
            challenge=moves + MOVES_A_STRAY * strays + THERE_AND_BACK * tempting,
        )

    def _spread(self, origin: int, is_goal: Array, back: Array) -> Array:
        queue = np.empty(len(self.exits), np.int32)
        queue[0] = origin
        return queue[: _breadth_first(self, is_goal, back, queue)]


def side_offsets(cols: int) -> Array:
    """What a step through each side adds to a flat index, looked up by the side's bit."""
    offsets = np.zeros(WEST + 1, np.int64)
    offsets[[NORTH, EAST, SOUTH, WEST]] = -cols, 1, cols, -1
    return offsets


@inline
def opposite(side: int) -> int:
    return (side << 2 | side >> 2) & SIDES


@inline
def step(network: Network, node: int, side: int) -> tuple[int, int]:
    """The node beyond an open side, and that node's side which leads back."""
    layer = network.layer
    if not layer:
        listed = network.first[node] + SIDE_NUMBERS[side]
        beyond = network.beyond[listed]
        return beyond, 1 << network.twin[listed] - network.first[beyond]
    beyond = node + network.offsets[np.uint32(side)]
    if len(network.exits) > layer and not network.exits[beyond] & opposite(side):
        beyond += layer if beyond < layer else -layer
    return beyond, opposite(side)


@inline
def place(network: Network, node: int) -> complex:
    if not network.layer:
        return complex(network.centres[node])
    cell = node - network.layer * (node >= network.layer)
    row = np.uint32(cell) // np.uint32(network.offsets[SOUTH])
    return complex(cell - np.int64(row) * network.offsets[SOUTH] + 0.5, row + 0.5)


@kernel
def _sum_sides(first: Array, opened: Array, exits: Array) -> None:
    for node in range(len(exits)):
        for listed in range(first[node], first[node + 1]):
            exits[node] |= opened[listed] << listed - first[node]


@kernel
def _list_places(network: Network, nodes: Array, places: Array) -> None:
    for index in range(len(nodes)):
        places[index] = place(network, nodes[index])


@kernel
def _list_steps(network: Network, nodes: Array, reached: Array) -> None:
    count = 0
    for node in nodes:
        for number in range(8):
            if network.exits[node] >> number & 1:
                reached[count] = step(network, node, 1 << number)[0]
                count += 1


@kernel
def _breadth_first(network: Network, is_goal: Array, back: Array, queue: Array) -> int:
    """Search from the queue's first node until a goal. Returns how many nodes were taken."""
    head, tail = 0, 1
    while head < tail:
        node = queue[np.uint32(head)]
        came_by = np.int64(back[np.uint32(node)]) if head else 0
        head += 1
        if is_goal[np.uint32(node)]:
            break
        ways = network.exits[np.uint32(node)] & ~came_by
        while ways:
            side = ways & -ways
            ways ^= side
            beyond, way_back = step(network, node, side)
            if not back[np.uint32(beyond)]:
                back[np.uint32(beyond)], queue[np.uint32(tail)] = way_back, beyond
                tail += 1
    return head


@kernel
def _trace(network: Network, back: Array, node: int, nodes: Array) -> int:
    first = len(nodes) - 1
    nodes[first] = node
    while back[node] != ORIGIN:
        node = step(network, node, back[node])[0]
        first -= 1
        nodes[first] = node
    return first


@kernel
def _explore(
    network: Network, route: Array, is_goal: Array, is_dead_end: Array, marks: Array, stack: Array
) -> tuple[bool, float, int]:
    """Flood what lies behind each fork of the route.

    Returns whether none of it leads back to the route or to a goal, and two sums over forks:
    of the square root of the dead ends behind each, and of the moves from it to the place behind
    it that is nearest the goal.
    """
    unique, lure, tempting, goal = True, 0.0, 0, place(network, route[-1])
    for fork in route[:-1]:
        stack[0, 0], stack[0, 1], height, flooded, dead_ends = fork, 0, 1, 0, 0
        nearest, tempts = np.inf, 0
        while height:
            height -= 1
            node, depth = stack[height, 0], stack[height, 1]
            apart = place(network, node) - goal
            away = apart.real**2 + apart.imag**2
            if away < nearest - ROUNDING or (away < nearest + ROUNDING and depth < tempts):
                nearest, tempts = away, depth
            dead_ends += is_dead_end[node]
            ways = np.int64(network.exits[node])
            while ways:
                beyond = step(network, node, ways & -ways)[0]  # type: ignore[arg-type]
                ways &= ways - 1
                if not marks[beyond]:
                    marks[beyond], stack[height, 0], stack[height, 1] = _SEEN, beyond, depth + 1
                    height += 1
                    flooded += 1
                leads_on = marks[beyond] == _ON_ROUTE and node != fork and beyond != fork
                if leads_on or (marks[beyond] == _SEEN and is_goal[beyond]):
                    unique = False
        lure += math.sqrt(max(dead_ends, min(flooded, 1)))
        tempting += tempts
    return unique, lure, tempting
