"""A maze whose one route fills a figure, on cells of any shape.

The route is first a thread through every piece of the figure. Short detours then replace parts of
it: at first only those that fill the figure, and then any that chance allows, until the route turns
as often as other corridors and leaves as many cells for dead ends. An ordinary maze lies round it.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.sparse import csgraph, csr_array

from labyrinth.base import progress, rng
from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel
from labyrinth.kinds.maze.network import Network, step

# Each is a log-weight: of a cell in the figure, of one outside, and of a turn.
_INSIDE, _OUTSIDE, _TURN = 0.7, -3.0, -0.2
_SWEEPS, _TRIES_TO_FILL = 300, 80
_LONGEST_DETOUR = 4  # cells, as between two triangles round their corner
_ATTEMPTS = 6
_CLEAR, _LEGIBLE = 0.85, 0.7
_SPECK = 2  # cells with the figure all round them
_AT_THE_RIM, _BESIDE_THE_THREAD = 12, 4  # tolls
_CUT = 0.01  # of the ordinary maze's passages, so that many false ways leave the route
_FREE = -1


class _Route(NamedTuple):
    blank: Network
    places: Array
    worth: Array  # for each node, its log-weight as a part of the route
    after: Array  # for each node, the next on the route, or _FREE. The goal is its own.
    before: Array
    detour: Array  # the nodes of the one being tried, from where it leaves to where it rejoins
    state: Array


def shares_at(shares: Array, places: Array) -> Array:
    """What the figure covers round each place, from what it covers of each unit square."""
    at = [places.imag - 0.5, places.real - 0.5]
    found: Array = ndimage.map_coordinates(shares, at, order=1, mode="nearest")
    return found


def route_filling(
    blank: Network, ends: tuple[int, ...], cover: Array, state: Array
) -> Array | None:
    """For each node, the next on the route, or -1. None if the figure could not be read in it.

    `cover` is the share of each node's cell that the figure covers.
    """
    figure, best, route = cover >= 0.5, _LEGIBLE, None
    for _ in range(_ATTEMPTS):
        thread = _thread(blank, ends, cover, state)
        if thread is None:
            continue
        after = _folded(blank, thread, cover, state)
        used = after != _FREE
        clarity = np.count_nonzero(used & figure) / max(used.sum(), figure.sum())
        if clarity >= best:
            best, route = clarity, after
        if best >= _CLEAR:
            break
    return route


def exits_round(after: Array, blank: Network, ordinary: Network, state: Array) -> Array:
    """A perfect maze of this route, then what it leaves of an ordinary maze, then any passages."""
    count = len(blank.exits)
    left, reached = blank.steps()
    chance = rng.uniforms(state, len(left))
    is_ordinary = blank.moves_in(ordinary) & (chance > _CUT)
    is_ordinary &= (after[left] == _FREE) & (after[reached] == _FREE)
    is_route = (after[left] == reached) | (after[reached] == left)
    # Joining the pieces by their loose ends keeps dead ends as rare as in the ordinary maze.
    ways = np.bincount(left[is_ordinary | is_route], minlength=count)
    ranks = np.select([is_route, is_ordinary], [1, 2], 3 + ways[left] + ways[reached] + chance)
    once = left < reached
    tree = csgraph.minimum_spanning_tree(
        csr_array((ranks[once], (left[once], reached[once])), shape=(count, count))
    )
    return blank.keeping(csr_array(tree + tree.T)[left, reached] > 0).exits


def _thread(blank: Network, ends: tuple[int, ...], cover: Array, state: Array) -> Array | None:
    """The nodes of a short way from start to goal, through the nearest piece each time."""
    (start, goal), count = ends, len(blank.exits)
    left, reached = blank.steps()
    joins = csr_array((np.ones(len(left)), (left, reached)), shape=(count, count))
    toll = (1 + 2 * rng.uniforms(state, count)) * (3 - 2 * cover)
    # A thread that touched the rim, or itself, could wall in what it has yet to reach.
    sides = np.bitwise_count(blank.exits)
    toll[sides < np.median(sides[sides > 0])] += _AT_THE_RIM
    toll[[start, goal]] = np.inf
    pieces, thread = _pieces(joins, cover >= 0.5), [start]
    while thread[-1] != goal:
        pieces[np.isin(pieces, pieces[thread]) | np.isinf(toll)] = 0
        targets = np.flatnonzero(pieces)
        if not len(targets):
            targets, toll[goal] = np.array([goal]), 1
        joins.data = toll[joins.indices]
        costs, before = csgraph.dijkstra(joins, indices=thread[-1], return_predecessors=True)
        way = [targets[costs[targets].argmin()]]
        if np.isinf(costs[way[0]]):
            if way[0] == goal:
                return None
            pieces[:] = 0
            continue
        while before[way[-1]] != thread[-1]:
            way.append(before[way[-1]])
        thread += way[::-1]
        toll[way] = np.inf
        toll[blank.steps(np.array(way))[1]] += _BESIDE_THE_THREAD
    return np.array(thread)


def _pieces(joins: csr_array, figure: Array) -> Array:
    """For each node, a number from 1 for the thick part of the figure that it is in, or else 0."""
    core = np.flatnonzero(figure & (joins @ ~figure == 0))
    part = csgraph.connected_components(joins[core][:, core], directed=False)[1]
    numbers = np.zeros(len(figure), int)
    numbers[core] = (part + 1) * (np.bincount(part)[part] >= _SPECK)
    return numbers


def _folded(blank: Network, thread: Array, cover: Array, state: Array) -> Array:
    count = len(blank.exits)
    after, before = np.full((2, count), _FREE, np.int32)
    after[thread] = np.append(thread[1:], thread[-1])
    before[thread] = np.append(thread[0], thread[:-1])
    # A longer detour is proposed less often, by the ways on from each of its cells.
    rarity = np.log(np.maximum(np.bitwise_count(blank.exits), 2) - 1.0)
    worth = np.interp(cover, (0.2, 0.5, 0.7), (_OUTSIDE, 0, _INSIDE)) + rarity
    detour = np.empty(_LONGEST_DETOUR + 2, np.int32)
    route = _Route(blank, blank.places(np.arange(count)), worth, after, before, detour, state)
    active, is_active = np.empty(count, np.int32), after != _FREE
    active[: len(thread)] = thread
    _fill(route, cover >= 0.5, active, is_active, len(thread))
    for _ in progress.track(range(_SWEEPS), _SWEEPS, "Folding the route"):
        _shake(route)
    return after


@kernel
def _propose(route: _Route, node: int) -> tuple[int, int]:
    """Walk at random over free nodes, in the hope of meeting the route a little farther on.

    Returns the steps of that detour and the moves that it would replace, or else zeros.
    """
    detour, way_back = route.detour, 0
    detour[0] = node
    for steps in range(1, _LONGEST_DETOUR + 2):
        ways, side = route.blank.exits[detour[steps - 1]] & ~way_back, 0
        while ways and not side:
            side = ways & 1 << rng.below(route.state, 4 if ways < 16 else 8)
        if not side:
            return 0, 0
        detour[steps], way_back = step(route.blank, detour[steps - 1], side)
        for earlier in range(steps):
            if detour[earlier] == detour[steps]:
                return 0, 0
        if route.after[detour[steps]] != _FREE:
            for moves in range(1, _LONGEST_DETOUR + 2):
                node = route.after[node]
                if node == detour[steps]:
                    return (steps, moves) if max(steps, moves) > 1 else (0, 0)
            return 0, 0
    return 0, 0


@inline
def _take(route: _Route, steps: int) -> None:
    node = route.after[route.detour[0]]
    while node != route.detour[steps]:
        onward = route.after[node]
        route.after[node], node = _FREE, onward
    for index in range(steps):
        one, other = route.detour[index], route.detour[index + 1]
        route.after[one], route.before[other] = other, one


@inline
def _turn(route: _Route, first: int, middle: int, last: int) -> float:
    places = route.places
    bend = (places[last] - places[middle]) * (places[middle] - places[first]).conjugate()
    return _TURN * bool(abs(bend.imag) > 0.5 * bend.real)


@inline
def _gain(route: _Route, steps: int) -> float:
    """How much more the route would weigh with the detour."""
    detour, gain = route.detour, 0.0
    first, last = route.before[detour[0]], route.after[detour[steps]]
    for index in range(steps + 1):
        behind = detour[index - 1] if index else first
        ahead = detour[index + 1] if index < steps else last
        gain += route.worth[detour[index]] + _turn(route, behind, detour[index], ahead)
    node = detour[0]
    while True:
        gain -= route.worth[node] + _turn(route, route.before[node], node, route.after[node])
        if node == detour[steps]:
            return float(gain)
        node = route.after[node]


@kernel
def _fill(route: _Route, figure: Array, active: Array, is_active: Array, count: int) -> None:
    """Take detours within the figure that lengthen the route, until no active node finds one."""
    while count:
        index = rng.below(route.state, count)
        node = active[index]
        for _ in range(_TRIES_TO_FILL * (route.after[node] != _FREE)):
            steps, replaced = _propose(route, node)
            is_wanted = steps > replaced
            for added in route.detour[1:steps]:
                is_wanted &= figure[added]
            if is_wanted:
                _take(route, steps)
                for added in route.detour[1:steps]:
                    if not is_active[added]:
                        active[count], is_active[added] = added, True
                        count += 1
                break
        else:
            count -= 1
            active[index], is_active[node] = active[count], False


@kernel
def _shake(route: _Route) -> None:
    """Try one detour from each node of the route, and take it by the Metropolis rule."""
    for node in range(len(route.after)):
        steps = 0 if route.after[node] == _FREE else _propose(route, node)[0]
        if steps and math.log(rng.uniform(route.state)) < _gain(route, steps):
            _take(route, steps)
