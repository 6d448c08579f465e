"""A grid as numbered nodes, the form that searches run on.

Node r * cols + c is cell r, c. A weave has a second layer of nodes after the first, which
holds the east-west passage of each crossing. A search fills an array `back` with the side by
which it first came to each node.
"""

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel
from labyrinth.base.options import Cell
from labyrinth.kinds.maze.grid import CROSSING, EAST, NORTH, SIDES, SOUTH, WEST, Grid

GOAL = 16  # In `exits`, beside the open sides.
ORIGIN = 16  # In `back`, where the search began.


class Nodes:
    def __init__(self, grid: Grid) -> None:
        self.cols, self.size = grid.cols, grid.rows * grid.cols
        self.offsets = side_offsets(grid.cols)
        self.exits = grid.openings.ravel() & SIDES
        if grid.woven:
            across = (grid.openings.ravel() & CROSSING != 0) * np.uint8(EAST | WEST)
            self.exits = np.concatenate([self.exits ^ across, across])
        self.start = self.node(grid.start)
        self.exits[[self.node(goal) for goal in grid.goals]] |= GOAL

    def node(self, cell: Cell) -> int:
        return cell[0] * self.cols + cell[1]

    def cells(self, nodes: Array) -> Array:
        cells = np.empty((len(nodes), 2), np.int32)
        np.divmod(nodes % self.size, self.cols, out=(cells[:, 0], cells[:, 1]))
        return cells

    def new_back(self, origin: int) -> Array:
        back = np.zeros(len(self.exits), np.uint8)
        back[origin] = ORIGIN
        return back

    def new_list(self) -> Array:
        return np.empty(len(self.exits), np.int32)

    def trace(self, back: Array, end: int) -> Array:
        """The nodes from a search's origin to `end`."""
        nodes = self.new_list()
        return nodes[_trace(self.exits, self.offsets, back, end, nodes) :]

    def shortest_route(self) -> Array | None:
        """The nodes from the start to the nearest goal."""
        back, queue = self.new_back(self.start), self.new_list()
        last = int(queue[_spread(self.exits, self.offsets, back, self.start, queue, GOAL) - 1])
        return self.trace(back, last) if self.exits[last] & GOAL else None

    def by_distance(self, origin: int) -> Array:
        """Every node that can be reached, nearest first."""
        queue = self.new_list()
        return queue[: _spread(self.exits, self.offsets, self.new_back(origin), origin, queue, 0)]


def side_offsets(cols: int) -> Array:
    """What a step through each side adds to a flat index, looked up by the side's bit."""
    offsets = np.zeros(WEST + 1, np.int64)
    offsets[[NORTH, EAST, SOUTH, WEST]] = -cols, 1, cols, -1
    return offsets


@inline
def opposite(side: int) -> int:
    return (side << 2 | side >> 2) & SIDES


@inline
def neighbour(exits: Array, offsets: Array, node: int, side: int) -> int:
    beyond: int = node + offsets[side]
    if exits[beyond] & opposite(side):
        return beyond
    layer = len(exits) // 2
    return beyond + layer if beyond < layer else beyond - layer


@kernel
def _spread(exits: Array, offsets: Array, back: Array, origin: int, queue: Array, stop: int) -> int:
    """Search breadth first until a node has a `stop` bit. Returns how many nodes were taken."""
    queue[0] = origin
    head, tail = 0, 1
    while head < tail:
        node = queue[head]
        head += 1
        if exits[node] & stop:
            break
        ways = exits[node] & SIDES & ~np.int64(back[node])
        while ways:
            side = ways & -ways
            ways ^= side
            beyond = neighbour(exits, offsets, node, side)
            if not back[beyond]:
                back[beyond] = opposite(side)
                queue[tail] = beyond
                tail += 1
    return head


@kernel
def _trace(exits: Array, offsets: Array, back: Array, node: int, nodes: Array) -> int:
    first = len(nodes) - 1
    nodes[first] = node
    while back[node] != ORIGIN:
        node = neighbour(exits, offsets, node, back[node])
        first -= 1
        nodes[first] = node
    return first
