"""A maze whose one route fills a figure.

The route is first a thread through every piece of the figure. It then bulges until the figure is
full, and is shaken until it turns as often as the maze's other corridors, and leaves as many cells
over for dead ends.
"""

import numpy as np
from scipy import ndimage

from labyrinth.base import progress, rng
from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel
from labyrinth.base.options import Cell
from labyrinth.geometry import rasters
from labyrinth.geometry.ways import cheapest
from labyrinth.kinds.maze import carving
from labyrinth.kinds.maze.carving import Forest, ringed
from labyrinth.kinds.maze.grid import EAST, NORTH, SOUTH, WEST, all_open
from labyrinth.model.picture import Picture

# Each is a log-weight: of a cell in the figure, of one outside, and of a turn.
_INSIDE, _OUTSIDE, _TURN = 1.1, -3.0, -0.6
_SWEEPS = 150
_ATTEMPTS = 6
_CLEAR, _LEGIBLE = 0.85, 0.7
_SPECK = 4  # blocks of two by two cells
_CUT = 0.01
_FREE, _BARRED = -1, -2


def carve(
    inside: Array,
    picture: Picture,
    cover: Array,
    ends: tuple[Cell, Cell],
    algorithm: str,
    state: Array,
) -> Array:
    """The openings of a perfect maze."""
    figure, best, route = cover >= 0.5, 0.0, np.zeros(0)
    for _ in range(_ATTEMPTS):
        tried = _route(inside, cover, ends, state)
        clarity = np.count_nonzero(tried[figure]) / max(np.count_nonzero(tried), figure.sum())
        if clarity > best:
            best, route = clarity, tried
        if best >= _CLEAR:
            break
    if best < _LEGIBLE:
        raise picture.too_fine(inside.shape[::-1], 1.5)
    # Round it lies an ordinary maze, cut here and there so that many false ways leave the route.
    rest, ordinary = inside & (route == 0), np.zeros(inside.shape, np.uint8)
    parts, sizes = rasters.pieces(rest)
    for number, box in enumerate(ndimage.find_objects(parts), start=1):
        if sizes[number] > _SPECK:
            own = parts[box] == number
            ordinary[box][own] = carving.perfect(own, algorithm, state)[own]
    ordinary &= all_open(rest & (rng.uniforms(state, rest.size).reshape(rest.shape) > _CUT))
    forest = Forest(inside, state).join(route).join(ordinary)
    return forest.join(all_open(inside)).openings


def _route(inside: Array, cover: Array, ends: tuple[Cell, Cell], state: Array) -> Array:
    """The sides by which the route passes each cell; none at all if no thread was found."""
    stride = inside.shape[1] + 2
    steps = np.array([-stride, 1, stride, -1])
    thread = _thread(inside, cover, ends, steps, state)
    if thread is None:
        return np.zeros(inside.shape, np.uint8)
    after = np.where(np.pad(inside, 1).ravel(), _FREE, _BARRED)
    before = after.copy()
    # Each end is its own neighbour.
    after[thread], before[thread] = (
        np.append(thread[1:], thread[-1]),
        np.append(thread[0], thread[:-1]),
    )
    shares = np.pad(cover, 1).ravel()
    worth = np.interp(shares, (0.2, 0.5, 0.7), (_OUTSIDE, 0, _INSIDE))
    active = np.zeros(3 * len(after), np.int64)
    active[: len(thread)] = thread
    _fill(after, before, shares >= 0.5, stride, active, len(thread), state)
    for _ in progress.track(range(_SWEEPS), _SWEEPS, "Folding the route"):
        _shake(after, before, worth, stride, state)
    cells, sides = np.arange(len(after)), np.zeros(len(after), np.uint8)
    for side, step in zip((NORTH, EAST, SOUTH, WEST), steps, strict=True):
        sides[(after >= 0) & ((after == cells + step) | (before == cells + step))] |= side
    return sides.reshape(-1, stride)[1:-1, 1:-1]


def _thread(
    inside: Array, cover: Array, ends: tuple[Cell, Cell], steps: Array, state: Array
) -> Array | None:
    """The cells of a short way from start to goal, through the nearest piece each time."""
    start, goal = ((row + 1) * steps[2] + col + 1 for row, col in ends)
    filled = np.pad(inside, 1).ravel()
    beyond = (np.arange(len(filled))[:, None] + steps).ravel() % len(filled)
    toll = (1 + 2 * rng.uniforms(state, len(filled))) * (3 - 2 * np.pad(cover, 1).ravel())
    # A thread that touched the rim, or itself, could wall in what it has yet to reach.
    toll[ringed(all_open(inside)) != 15] += 12
    toll[~filled] = toll[start] = toll[goal] = np.inf
    pieces, thread = _pieces(cover >= 0.5), np.array([start])
    while True:
        pieces[np.isin(pieces, pieces[thread])] = 0
        targets = np.flatnonzero(pieces)
        if not len(targets):
            targets, toll[goal] = np.array([goal]), 1
        found = cheapest(beyond, toll[beyond], thread[-1:], targets)
        if found:
            way = beyond[found[0]]
            thread, toll[way] = np.append(thread, way), np.inf
            toll[way[:, None] + steps] += 4
        if targets[0] == goal:
            return thread if thread[-1] == goal else None
        if not found:
            pieces[:] = 0


def _pieces(figure: Array) -> Array:
    """A number from 1 for each part that a bulge can spread through, by cell with the ring."""
    blocks = figure[:-1, :-1] & figure[:-1, 1:] & figure[1:, :-1] & figure[1:, 1:]
    numbers = np.zeros((figure.shape[0] + 2, figure.shape[1] + 2), np.int64)
    part, sizes = rasters.pieces(blocks)
    numbers[1:-2, 1:-2] = part * (sizes[part] >= _SPECK)
    return numbers.ravel()


@inline
def _link(after: Array, before: Array, one: int, other: int) -> None:
    after[one], before[other] = other, one


@inline
def _across(step: int, stride: int) -> int:
    return stride if abs(step) == 1 else 1


@inline
def _turns(first: int, middle: int, last: int) -> int:
    return int(middle - first != last - middle)


@kernel
def _fill(
    after: Array, before: Array, wanted: Array, stride: int, active: Array, count: int, state: Array
) -> None:
    """Push steps of the route sideways into pairs of free cells, until none can be."""
    while count:
        index = rng.below(state, count)
        one = active[index]
        other = after[one]
        aside = _across(other - one, stride) * (1 - 2 * rng.below(state, 2))
        for _ in range(2):
            near, far = one + aside, other + aside
            if one != other and after[near] == after[far] == _FREE and wanted[near] and wanted[far]:
                _link(after, before, one, near)
                _link(after, before, near, far)
                _link(after, before, far, other)
                active[count], active[count + 1] = near, far
                count += 2
                break
            aside = -aside
        else:
            count -= 1
            active[index] = active[count]


@kernel
def _shake(after: Array, before: Array, worth: Array, stride: int, state: Array) -> None:
    """At each step of the route, try one of: a bulge, its undoing, or a corner turned over."""
    for one in range(len(after)):
        two = after[one]
        if two < 0 or two == one:
            continue
        zero, three = before[one], after[two]
        four, move = after[three], rng.below(state, 4)
        chance = np.log(rng.uniform(state))
        if move < 2:
            aside = _across(two - one, stride) * (1 - 2 * move)
            near, far = one + aside, two + aside
            if after[near] == after[far] == _FREE:
                turns = 2 + _turns(zero, one, near) + _turns(far, two, three)
                turns -= _turns(zero, one, two) + _turns(one, two, three)
                if chance < worth[near] + worth[far] + _TURN * turns:
                    _link(after, before, one, near)
                    _link(after, before, near, far)
                    _link(after, before, far, two)
        elif move == 2:
            if four - three == one - two and three != two:
                turns = _turns(zero, one, four) + _turns(one, four, after[four])
                turns -= 2 + _turns(zero, one, two) + _turns(three, four, after[four])
                if chance < _TURN * turns - worth[two] - worth[three]:
                    after[two] = after[three] = _FREE
                    _link(after, before, one, four)
        elif after[one + three - two] == _FREE:
            opposite = one + three - two
            turns = _turns(zero, one, opposite) + _turns(opposite, three, four)
            turns -= _turns(zero, one, two) + _turns(two, three, four)
            if chance < worth[opposite] - worth[two] + _TURN * turns:
                after[two] = _FREE
                _link(after, before, one, opposite)
                _link(after, before, opposite, three)
