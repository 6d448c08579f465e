"""Measuring a maze by its shortest route and what lies beside it."""

import math
from dataclasses import dataclass

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.jit import kernel
from labyrinth.kinds.maze.grid import EAST, NORTH, SIDES, SOUTH, WEST, Grid
from labyrinth.kinds.maze.network import GOAL, Nodes, neighbour

_MOVES_A_WRONG_TURN = 4
_ON_ROUTE, _SEEN = 1, 2


@dataclass(frozen=True, eq=False)
class Measures:
    route: Array | None
    unique: bool
    decisions: int
    dead_ends: int
    effort: int


def measure(grid: Grid) -> Measures:
    network = Nodes(grid)
    blind = (np.bitwise_count(network.exits) == 1) & (network.exits < GOAL)
    blind[network.start] = False
    dead_ends = int(np.count_nonzero(blind))
    nodes = network.shortest_route()
    if nodes is None:
        return Measures(None, False, 0, dead_ends, 0)
    ways_on = np.bitwise_count(network.exits[nodes[:-1]])
    ways_on[1:] -= 1
    marks = np.zeros(len(network.exits), np.uint8)
    marks[nodes] = _ON_ROUTE
    unique, lure = _explore(network.exits, network.offsets, nodes, marks, blind, network.new_list())
    effort = round(len(nodes) - 1 + _MOVES_A_WRONG_TURN * lure)
    return Measures(network.cells(nodes), unique, int((ways_on > 1).sum()), dead_ends, effort)


@kernel
def _explore(
    exits: Array, offsets: Array, route: Array, marks: Array, blind: Array, stack: Array
) -> tuple[bool, float]:
    """Flood what lies behind each fork of the route.

    Returns whether none of it leads back to the route or to a goal, and the sum over forks of
    the square root of the dead ends behind each.
    """
    unique, lure = True, 0.0
    for index in range(len(route) - 1):
        fork = route[index]
        stack[0], height, flooded, dead_ends = fork, 1, 0, 0
        while height:
            height -= 1
            node = stack[height]
            dead_ends += blind[node]
            for side in (NORTH, EAST, SOUTH, WEST):
                if not exits[node] & side:
                    continue
                beyond = neighbour(exits, offsets, node, side)
                if not marks[beyond]:
                    marks[beyond], stack[height] = _SEEN, beyond
                    height += 1
                    flooded += 1
                leads_on = marks[beyond] == _ON_ROUTE and node != fork and beyond != fork
                if leads_on or (marks[beyond] == _SEEN and exits[beyond] > SIDES):
                    unique = False
        lure += math.sqrt(max(dead_ends, min(flooded, 1)))
    return unique, lure
