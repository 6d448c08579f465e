"""Lines as arrays of segments, one row each: x0, y0, x1, y1, bend.

A bend of 0 is a straight line. Any other is a circular arc that turns through that many quarter
circles, clockwise on the page if positive. No bend is beyond ±1: `arcs` splits wider ones. Ends
and joins are round.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from labyrinth.base.arrays import Array

QUARTER = np.pi / 2
_SAMPLE_STEP = 0.999 / 4


def segments(rows: Iterable[Sequence[float]]) -> Array:
    return np.array(list(rows), dtype=np.float64).reshape(-1, 5)


def straight(x0: Array, y0: Array, x1: Array, y1: Array) -> Array:
    return np.column_stack([x0, y0, x1, y1, np.zeros(len(x0))])


def segments_between(start: Array, end: Array, bends: Array) -> Array:
    """From points that are complex numbers."""
    return np.column_stack([start.real, start.imag, end.real, end.imag, bends])


def polyline(points: Array) -> Array:
    """Straight segments through an n x 2 array of points."""
    return straight(points[:-1, 0], points[:-1, 1], points[1:, 0], points[1:, 1])


def circle(x: float, y: float, radius: float) -> Array:
    quarters = segments([(1, 0, 0, 1, 1), (0, 1, -1, 0, 1), (-1, 0, 0, -1, 1), (0, -1, 1, 0, 1)])
    return placed(quarters, radius, x, y)


def stroke_starts(lines: Array) -> Array:
    """Which segments do not carry on from the one before."""
    breaks = (lines[1:, 0] != lines[:-1, 2]) | (lines[1:, 1] != lines[:-1, 3])
    return np.append(True, breaks)[: len(lines)]


def stamp(motif: Array, x: Array, y: Array) -> Array:
    """A copy of the motif's segments at each position."""
    copies = np.empty((len(x), len(motif), 5))
    copies[:] = motif
    copies[:, :, 0:4:2] += np.asarray(x)[:, None, None]
    copies[:, :, 1:4:2] += np.asarray(y)[:, None, None]
    return copies.reshape(-1, 5)


def placed(lines: Array, scale: float, x: float, y: float) -> Array:
    result: Array = lines * np.array([scale, scale, scale, scale, 1.0])
    result += np.array([x, y, x, y, 0.0])
    return result


def beside(lines: Array, distance: float) -> Array:
    """The parallel segments this far to the right."""
    heading = np.arctan2(lines[:, 3] - lines[:, 1], lines[:, 2] - lines[:, 0])
    turn = lines[:, 4] * QUARTER / 2
    first, last = heading - turn, heading + turn
    normals = np.column_stack(
        [-np.sin(first), np.cos(first), -np.sin(last), np.cos(last), 0 * turn]
    )
    moved: Array = lines + distance * normals.round(12)
    return moved


def arcs(
    x: ArrayLike, y: ArrayLike, radius: ArrayLike, start: ArrayLike, sweep: ArrayLike
) -> Array:
    """Arcs of any sweep about centres. Angles are radians, clockwise from the x axis."""
    given = np.column_stack(np.broadcast_arrays(*np.atleast_1d(x, y, radius, start, sweep)))
    counts = np.ceil(np.abs(given[:, 4]) / QUARTER - 1e-9).astype(int)
    cx, cy, r, first, whole = np.repeat(given, counts, axis=0).T
    part = whole / np.repeat(counts, counts)
    ends = [first + part * (ordinals(counts) + step) for step in (0, 1)]
    points = [xy for at in ends for xy in (cx + r * np.cos(at), cy + r * np.sin(at))]
    return np.column_stack([*points, part / QUARTER]).round(9)


def lengths(lines: Array) -> Array:
    along: Array = _chords(lines) / np.sinc(lines[:, 4] / 4)
    return along


def length(lines: Array) -> float:
    """In batches, which keep a million lines within memory."""
    return sum(float(lengths(it).sum()) for it in np.array_split(lines, len(lines) // 50_000 + 1))


def radii(lines: Array) -> Array:
    """0 for a straight line."""
    bend = np.abs(lines[:, 4])
    radius: Array = (bend > 0) * _chords(lines) / (2 * np.sin((bend + (bend == 0)) * QUARTER / 2))
    return radius


def arc_centres(lines: Array) -> Array:
    """A straight line's is its middle."""
    start, end, bend = lines[:, 0:2], lines[:, 2:4], lines[:, 4:5]
    depth = (
        bend if _are_quarters(bend) else (bend != 0) / np.tan((bend + (bend == 0)) * QUARTER / 2)
    )
    centres: Array = (start + end) / 2 + depth * (end - start)[:, ::-1] * np.array([-0.5, 0.5])
    return centres


def spans(lines: Array, axis: int) -> tuple[Array, Array]:
    """Bounds on each segment's coordinate along an axis, 0 for x and 1 for y."""
    one, other = lines[:, axis], lines[:, axis + 2]
    bulge = np.abs((lines[:, 3 - axis] - lines[:, 1 - axis]) * lines[:, 4]) / 4
    return np.minimum(one, other) - bulge, np.maximum(one, other) + bulge


def flattened(lines: Array, pieces: int = 8) -> Array:
    """The same lines in order, all straight, as true as `pieces` make a tile's quarter circle."""
    counts = np.ceil(pieces * np.abs(lines[:, 4]) * np.sqrt(2 * radii(lines)) - 1e-4)
    result = divided(lines, np.maximum(counts, 1).astype(int))
    result[:, 4] = 0
    return result


def divided(lines: Array, counts: Array) -> Array:
    """The same lines in order, each in its count of equal pieces."""
    result, step = np.repeat(lines, counts, axis=0), ordinals(counts)
    inner = np.flatnonzero(step)
    wholes, count = result[inner], np.repeat(counts, counts)
    share, centres = (step / count)[inner, None], arc_centres(wholes)
    angles, spokes = wholes[:, 4:5] * QUARTER * share, wholes[:, 0:2] - centres
    on_arc = centres + spokes * np.cos(angles) + spokes[:, ::-1] * [-1, 1] * np.sin(angles)
    on_chord = wholes[:, 0:2] + share * (wholes[:, 2:4] - wholes[:, 0:2])
    result[inner, 0:2] = result[inner - 1, 2:4] = np.where(angles != 0, on_arc, on_chord)
    result[:, 4] /= count
    return result


def area(rings: Array) -> float:
    """Of filled rings, whose holes run anticlockwise."""
    x0, y0, x1, y1, _ = flattened(rings).T
    return float(np.sum(x0 * y1 - x1 * y0)) / 2


def shape_starts(rings: Array) -> Array:
    """Which segments begin a clockwise ring. The holes in each follow it, anticlockwise."""
    starts = stroke_starts(rings)
    twice_area = rings[:, 0] * rings[:, 3] - rings[:, 2] * rings[:, 1]
    starts[starts.copy()] = np.bincount(np.cumsum(starts) - 1, twice_area) > 0
    return starts


def polylines(lines: Array) -> list[Array]:
    """The points of each stroke in a run of joined, straight segments."""
    chains = np.split(lines, np.flatnonzero(stroke_starts(lines)))[1:]
    return [np.vstack([chain[:, 0:2], chain[-1:, 2:4]]) for chain in chains]


def sampled(stroke: Array) -> Array:
    """Points along one stroke, with all its corners, and at most a quarter of a unit apart."""
    corners = polylines(flattened(stroke))[0]
    pieces = np.ceil(np.hypot(*np.diff(corners, axis=0).T) / _SAMPLE_STEP)
    reached = np.append(0, np.cumsum(pieces))
    along = np.arange(reached[-1] + 1)
    return np.column_stack([np.interp(along, reached, axis) for axis in corners.T])


def ordinals(counts: Array) -> Array:
    """0 to n - 1 for each count n."""
    found: Array = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return found


def _chords(lines: Array) -> Array:
    chords: Array = np.hypot(lines[:, 2] - lines[:, 0], lines[:, 3] - lines[:, 1])
    return chords


def _are_quarters(bends: Array) -> bool:
    """Then the centres are exact, and need no tangent."""
    return bool(np.all(bends == np.rint(bends)))
