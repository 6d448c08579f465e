"""Fixing every stake by two tape lengths, from marks that are already in the ground. Metres.

The first marks are pegs along one straight side of the field. Any stake that is set serves too.
"""

import math

import numpy as np
import shapely

from labyrinth.base.arrays import Array
from labyrinth.geometry.regions import Region

_TAPE = 90.0  # within a tape of 100 m or 300 ft
_PEGS_APART = 65.0  # at most
_LEAST_SINES = 0.6, 0.25, 0.0  # of the angle between two tapes. At a flat one, errors grow.
_MOST_TRIED = 24  # marks from which a pair is chosen
_ANOTHER_STEP = 0.6  # A pair is worth this share for each step that it is from the pegs.


def base_pegs(land: Region) -> Array:
    """Evenly along the longest straight side, from corner to corner. A round field gets a chord."""
    breadth, wander = math.sqrt(land.area), 0.002
    while True:
        corners = shapely.get_coordinates(shapely.Polygon(land.exterior).simplify(wander * breadth))
        lengths = np.hypot(*np.diff(corners, axis=0).T)
        if lengths.max() > 0.4 * breadth:
            break
        wander *= 2
    # Of equal sides, the one at the foot of the plan.
    side = np.lexsort([corners[:-1, 1] + corners[1:, 1], lengths.round(1)])[-1]
    first, last = sorted(corners[side : side + 2].tolist())
    return np.linspace(first, last, 1 + math.ceil(lengths[side] / _PEGS_APART))


def fixes(stakes: Array, pegs: Array, land: Region) -> Array:
    """Rows of a stake and its two marks, in an order in which they can be set.

    Marks are numbered through the stakes and then the pegs. Seen from the first mark, facing the
    second, the stake is on the left.
    """
    points = np.vstack([stakes, pegs]) @ [1, 1j]
    steps = np.append(np.full(len(stakes), np.inf), np.zeros(len(pegs)))  # from the pegs
    shapely.prepare(ground := land.buffer(1))
    rows, order = [], np.argsort(abs(points[:, None] - points[len(stakes) :]).min(axis=1))
    while len(unset := order[np.isinf(steps[order])]):
        # Mostly the ground round the nearest stake is enough. If not, make do with less.
        for least, tape in zip(_LEAST_SINES, (_TAPE, _TAPE, np.inf), strict=True):
            first, second, fixed = _best_pair(points, steps, unset, ground, least, tape)
            if len(fixed):
                break
        turn = ((points[fixed] - points[first]) / (points[second] - points[first])).imag
        rows.append([(n, first, second) for n in fixed[turn <= 0]])
        rows[-1] += [(n, second, first) for n in fixed[turn > 0]]
        steps[fixed] = 1 + max(steps[first], steps[second])
    return np.array([row for group in rows for row in group], int).reshape(-1, 3)


def _best_pair(
    points: Array, steps: Array, unset: Array, ground: Region, least: float, tape: float
) -> tuple[int, int, Array]:
    """The two marks near the first unset stake that fix the most stakes well, and those stakes."""
    away = abs(points - points[unset[0]])
    marks = np.flatnonzero(np.isfinite(steps) & (away < 1.5 * tape))
    marks = marks if len(marks) > 1 else np.flatnonzero(np.isfinite(steps))
    marks = _spread(points, marks[np.argsort(steps[marks], kind="stable")], steps)
    near = np.sort(unset[away[unset] < 2 * tape])
    tapes = points[near] - points[marks, None]
    reaches = (abs(tapes) <= tape) & (abs(tapes) > 0.01 * (tape < np.inf))
    if tape < np.inf:  # A tape does not go through a pond or a wood.
        mark, stake = np.nonzero(reaches)
        ends = np.column_stack([points[marks[mark]], points[near[stake]]])
        reaches[mark, stake] = shapely.contains(ground, shapely.linestrings(ends.real, ends.imag))
    one, other = np.triu_indices(len(marks), 1)
    sines = abs(np.sin(np.angle(tapes[one] * tapes[other].conj())))
    fixed = reaches[one] & reaches[other] & (sines >= least)
    worth = _ANOTHER_STEP ** np.maximum(steps[marks[one]], steps[marks[other]])
    best = int(((fixed * (sines + 1e-6)).sum(axis=1) * worth).argmax())
    return int(marks[one[best]]), int(marks[other[best]]), near[fixed[best]]


def _spread(points: Array, marks: Array, steps: Array) -> Array:
    """A few of the marks, far apart, and for choice few steps from the pegs."""
    chosen, apart = [marks[0]], np.full(len(marks), np.inf)
    while len(chosen) < min(_MOST_TRIED, len(marks)):
        apart = np.minimum(apart, abs(points[marks] - points[chosen[-1]]))
        chosen.append(marks[(apart / (0.1 + steps[marks])).argmax()])
    return np.array(chosen)
