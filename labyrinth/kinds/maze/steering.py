"""Building a perfect maze to measure: a route of a wanted length, and a wanted challenge.

Opening a wall makes one loop, and closing any other passage of that loop makes the maze perfect
again. If that passage was on the route, the route now goes through the new opening. Otherwise a
wrong turn now leaves the route at another fork. Such swaps are kept while they bring the maze
nearer its target. The route is thus made of the maze's own corridors, and does not stand out.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel
from labyrinth.base.rng import below, uniform
from labyrinth.kinds.maze.network import (
    MOVES_A_STRAY,
    ROUNDING,
    SIDE_NUMBERS,
    THERE_AND_BACK,
    Network,
    step,
)

_MOVES_LEEWAY, _LENGTH_LEEWAY, _CHALLENGE_LEEWAY = 0.15, 0.01, 0.03
_MOVES_WEIGHT = 0.4  # against the challenge, which comes first
_BAREST, _FEW_MOVES = 0.25, 6  # The route may go this share, or this far, with no wrong turn.
_REAL_TURN = 2  # moves. A shallower wrong turn is seen at a glance.
_WALLS_COMPARED, _WALLS_SOUGHT = 16, 4000
# After so many swaps with no gain, the search keeps some that are worse by about _SETBACK, and
# then gives up. Each swap that is kept wears away a little of the algorithm's character.
_STUCK, _HOPELESS, _SETBACK = 40, 400, 0.01
_MOST_SWAPS, _LEAST_SWAPS, _NODES_IN_ALL_SWAPS = 3000, 8, 4_000_000
_TOUR_EFFORT = 10  # times as many swaps, for a route that must reach every zone


class Target(NamedTuple):
    moves: float
    challenge: float = 0.0  # 0 for any
    # For a route on the ground. With spans, `moves` is its length, and is met closely.
    spans: Array = np.zeros((0, 8))  # for each node and side, the length of that move
    zones: Array = np.zeros(0, int)  # for each node, the part of the maze that it is in
    shares: Array = np.zeros(0)  # for each zone, the least share of the route that is to lie in it


class _Steering(NamedTuple):
    maze: Network  # Its exits are changed in place.
    blank: Network  # the same nodes, with the passages open that may be opened or closed
    passed: Array  # for each zone, the length of the route in it
    away: Array  # for each node, its straight distance from the goal
    start: int
    goal: int
    target: Target
    state: Array


class _TreeSurvey(NamedTuple):
    """A maze as a tree that hangs from its goal. A fork is a node's number along the route."""

    order: Array  # the nodes, nearest the goal first
    route: Array
    onward: Array  # for each node, its side towards the goal
    fork: Array  # for each node, where its way to the goal meets the route
    depth: Array  # for each node, the moves from there
    nearest: Array  # for each fork, the node behind it that lies nearest the goal
    deepest: Array  # for each fork, the greatest depth behind it


def steered(
    maze: Network, blank: Network, ends: tuple[int, ...], target: Target, state: Array
) -> Array:
    """The exits of a perfect maze, changed to meet the target as nearly as they will.

    Only passages that `blank` has are opened or closed.
    """
    count, (start, goal) = len(maze.exits), ends
    places, maze = maze.places(np.arange(count)), maze._replace(exits=maze.exits.copy())
    away, passed = abs(places - places[goal]), np.zeros(len(target.shares))
    job = _Steering(maze, blank, passed, away, int(start), int(goal), target, state)
    kept, tried = (
        _TreeSurvey(*np.empty((len(_TreeSurvey._fields), count), np.int32)) for _ in range(2)
    )
    swaps = max(_LEAST_SWAPS, min(_MOST_SWAPS, _NODES_IN_ALL_SWAPS // count))
    effort = _TOUR_EFFORT if len(passed) else 1
    _improve(job, kept, tried, effort * swaps, effort * _HOPELESS)
    return maze.exits


@kernel
def _improve(
    job: _Steering, kept: _TreeSurvey, tried: _TreeSurvey, swaps: int, patience: int
) -> None:
    moves, fault = _surveyed(job, kept)
    least, last_gain = fault, 0
    for swap in range(swaps):
        if not fault or swap - last_gain > patience:
            return
        reroutes = below(job.state, 4) < (3 if _miss(moves, job.target.moves, _MOVES_LEEWAY) else 1)
        choices = _WALLS_COMPARED if reroutes and below(job.state, 3) else 1
        node, side = _wall_to_open(job, kept, moves, choices)
        if not side:
            continue
        beyond, way_back = step(job.blank, node, side)
        cut = _node_to_cut(job, kept, node, beyond, reroutes)
        way_up = np.int64(kept.onward[cut])
        if not job.blank.exits[cut] & way_up:
            continue
        parent, way_down = step(job.maze, cut, way_up)  # type: ignore[arg-type]
        changes = (node, side), (beyond, way_back), (cut, way_up), (parent, way_down)
        _toggle(job.maze.exits, changes)
        new_moves, new_fault = _surveyed(job, tried)
        if new_fault < least:
            least, last_gain = new_fault, swap
        setback = _SETBACK * (swap - last_gain > _STUCK) * -math.log(uniform(job.state))
        if new_fault < min(fault, least + _SETBACK) + setback:
            kept, tried, moves, fault = tried, kept, new_moves, new_fault
        else:
            _toggle(job.maze.exits, changes)


@inline
def _toggle(exits: Array, sides: tuple[tuple[int, Any], ...]) -> None:
    for node, side in sides:
        exits[node] ^= side


@inline
def _miss(value: float, wanted: float, leeway: float) -> float:
    return max(abs(math.log(value / wanted)) - leeway, 0.0) if wanted else 0.0


@inline
def _wall_to_open(
    job: _Steering, survey: _TreeSurvey, moves: float, choices: int
) -> tuple[int, int]:
    """A node and a closed side between two forks: of so many, that for the best new route."""
    best, least, compared = (0, 0), np.inf, 0
    for _ in range(_WALLS_SOUGHT):
        node, side = below(job.state, len(job.blank.exits)), 1 << below(job.state, 8)
        if not job.blank.exits[node] & ~job.maze.exits[node] & side:
            continue
        beyond = step(job.blank, node, side)[0]
        skipped = abs(survey.fork[node] - survey.fork[beyond])
        # The goal keeps its doors, since the centre of a round maze must have only one.
        if not skipped or job.goal in (node, beyond):
            continue
        detour = survey.depth[node] + 1 + survey.depth[beyond]
        miss = abs(moves - skipped + detour - job.target.moves)
        if miss < least:
            best, least = (node, side), miss
        compared += 1
        if compared == choices:
            break
    return best


@inline
def _node_to_cut(
    job: _Steering, survey: _TreeSurvey, node: int, beyond: int, reroutes: bool
) -> int:
    """A node whose passage onward is on the loop that a new opening would make."""
    if reroutes or not survey.depth[node]:
        one, other = survey.fork[node], survey.fork[beyond]
        return int(survey.route[min(one, other) + below(job.state, abs(one - other))])
    for _ in range(below(job.state, survey.depth[node])):
        node = step(job.maze, node, survey.onward[node])[0]
    return node


@kernel
def _surveyed(job: _Steering, survey: _TreeSurvey) -> tuple[float, float]:
    """Fill in the survey. Returns the route's length, and how far the maze is from its target."""
    maze, away, (order, route, onward, fork, depth, nearest, deepest) = job.maze, job.away, survey
    order[0], onward[job.goal], head, tail = job.goal, 0, 0, 1
    while head < tail:
        node = order[head]
        ways, fork[node] = maze.exits[node] & ~onward[node], -1
        while ways:
            order[tail], onward_side = step(maze, node, ways & -ways)
            onward[order[tail]] = onward_side
            ways, tail = ways & ways - 1, tail + 1
        head += 1
    node, moves = job.start, 0
    while True:
        route[moves], nearest[moves], deepest[moves] = node, node, 0
        fork[node], depth[node] = moves, 0
        if node == job.goal:
            break
        node, moves = step(maze, node, onward[node])[0], moves + 1
    for node in order[:tail]:
        if fork[node] < 0:
            parent = step(maze, node, onward[node])[0]
            fork[node], depth[node] = fork[parent], depth[parent] + 1
            deepest[fork[node]] = depth[node]
            if away[node] < away[nearest[fork[node]]] - ROUNDING:
                nearest[fork[node]] = node
    length, unvisited = _tour(job, survey, moves)
    return length, _fault(job, survey, moves, length) + unvisited


@inline
def _tour(job: _Steering, survey: _TreeSurvey, moves: int) -> tuple[float, float]:
    """The route's length, and how far the zones are from having their shares of it."""
    target, unvisited = job.target, 0.0
    if not len(target.spans):
        return float(moves), unvisited
    job.passed[:] = 0
    for node in survey.route[:moves]:
        job.passed[target.zones[node]] += target.spans[node, SIDE_NUMBERS[survey.onward[node]]]
    for zone, share in enumerate(target.shares):
        unvisited += max(share - job.passed[zone] / target.moves, 0)
    return job.passed.sum(), unvisited


@inline
def _fault(job: _Steering, survey: _TreeSurvey, moves: int, length: float) -> float:
    """0 if the maze is near enough to its target, and no long stretch lacks a wrong turn."""
    challenge, bare, too_bare = moves, 0, 0
    leeway = _LENGTH_LEEWAY if len(job.target.spans) else _MOVES_LEEWAY
    for fork in range(moves):
        strays = job.away[survey.route[fork + 1]] > job.away[survey.route[fork]] + ROUNDING
        challenge += MOVES_A_STRAY * strays + THERE_AND_BACK * survey.depth[survey.nearest[fork]]
        bare = 0 if survey.deepest[fork] >= _REAL_TURN else bare + 1
        too_bare += bare > max(_FEW_MOVES, _BAREST * moves)
    return (
        _miss(challenge, job.target.challenge, _CHALLENGE_LEEWAY)
        + _MOVES_WEIGHT * _miss(length, job.target.moves, leeway)
        + too_bare / moves
    )
