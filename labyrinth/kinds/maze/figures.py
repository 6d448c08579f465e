"""Measuring a maze by its shortest route and what lies beside it."""

import math
from dataclasses import dataclass

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel
from labyrinth.kinds.maze.grid import EAST, NORTH, SIDES, SOUTH, WEST, Grid
from labyrinth.kinds.maze.network import GOAL, Nodes, neighbour

_MOVES_A_WRONG_TURN, _MOVES_A_STRAY, _THERE_AND_BACK = 4, 3, 2
_ON_ROUTE, _SEEN = 1, 2


@dataclass(frozen=True, eq=False)
class Measures:
    route: Array | None
    unique: bool = False
    decisions: int = 0
    dead_ends: int = 0
    effort: int = 0
    straying: float = 0  # the share of moves that lead away from the goal
    challenge: int = 0


def measured(
    route: Array,
    away: Array,
    unique: bool,
    lure: float,
    decisions: int,
    dead_ends: int,
    tempting: int,
) -> Measures:
    """`away` is the straight distance to the goal from each place on the route.

    `tempting` counts the moves for which wrong turns go on coming nearer to the goal.
    """
    moves, strays = len(away) - 1, int(np.count_nonzero(np.diff(away) > 1e-6))
    effort = round(moves + _MOVES_A_WRONG_TURN * lure)
    challenge = moves + _MOVES_A_STRAY * strays + _THERE_AND_BACK * tempting
    return Measures(route, unique, decisions, dead_ends, effort, strays / max(moves, 1), challenge)


def measure(grid: Grid) -> Measures:
    network = Nodes(grid)
    blind = (np.bitwise_count(network.exits) == 1) & (network.exits < GOAL)
    blind[network.start] = False
    dead_ends = int(np.count_nonzero(blind))
    nodes = network.shortest_route()
    if nodes is None:
        return Measures(None, dead_ends=dead_ends)
    ways_on = np.bitwise_count(network.exits[nodes[:-1]])
    ways_on[1:] -= 1
    marks = np.zeros(len(network.exits), np.uint8)
    marks[nodes] = _ON_ROUTE
    stack, route = np.empty((len(marks), 2), np.int32), network.cells(nodes)
    unique, lure, tempting = _explore(
        network.exits, network.offsets, nodes, marks, blind, stack, network.size
    )
    away, decisions = np.hypot(*(route - route[-1]).T), int((ways_on > 1).sum())
    return measured(route, away, unique, lure, decisions, dead_ends, tempting)


@inline
def _squared_distance(node: int, goal: int, size: int, cols: int) -> int:
    node, goal = node - size * (node >= size), goal - size * (goal >= size)
    return (node // cols - goal // cols) ** 2 + (node % cols - goal % cols) ** 2


@kernel
def _explore(
    exits: Array, offsets: Array, route: Array, marks: Array, blind: Array, stack: Array, size: int
) -> tuple[bool, float, int]:
    """Flood what lies behind each fork of the route.

    Returns whether none of it leads back to the route or to a goal, and two sums over forks:
    of the square root of the dead ends behind each, and of the moves from it to the place behind
    it that is nearest the goal.
    """
    unique, lure, tempting = True, 0.0, 0
    for index in range(len(route) - 1):
        fork = route[index]
        stack[0, 0], stack[0, 1], height, flooded, dead_ends = fork, 0, 1, 0, 0
        nearest, tempts = 1 << 62, 0
        while height:
            height -= 1
            node, depth = stack[height, 0], stack[height, 1]
            away = _squared_distance(node, route[-1], size, offsets[SOUTH])
            if away < nearest or (away == nearest and depth < tempts):
                nearest, tempts = away, depth
            dead_ends += blind[node]
            for side in (NORTH, EAST, SOUTH, WEST):
                if not exits[node] & side:
                    continue
                beyond = neighbour(exits, offsets, node, side)
                if not marks[beyond]:
                    marks[beyond], stack[height, 0], stack[height, 1] = _SEEN, beyond, depth + 1
                    height += 1
                    flooded += 1
                leads_on = marks[beyond] == _ON_ROUTE and node != fork and beyond != fork
                if leads_on or (marks[beyond] == _SEEN and exits[beyond] > SIDES):
                    unique = False
        lure += math.sqrt(max(dead_ends, min(flooded, 1)))
        tempting += tempts
    return unique, lure, tempting
