"""Lines as arrays of segments, one row each: x0, y0, x1, y1, bend.

A bend of 0 is a straight line. A bend of 1 is a quarter circle that turns clockwise on the page,
and -1 one that turns anticlockwise; both start and end parallel to an axis. Ends and joins are
round.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from labyrinth.base.arrays import Array


def segments(rows: Iterable[Sequence[float]]) -> Array:
    return np.array(list(rows), dtype=np.float64).reshape(-1, 5)


def straight(x0: Array, y0: Array, x1: Array, y1: Array) -> Array:
    return np.column_stack([x0, y0, x1, y1, np.zeros(len(x0))])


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


def length(lines: Array) -> float:
    chords = np.hypot(lines[:, 2] - lines[:, 0], lines[:, 3] - lines[:, 1])
    return float(np.sum(chords * np.where(lines[:, 4] == 0, 1, np.pi / 8**0.5)))


def arc_centres(arcs: Array) -> Array:
    start, end, bend = arcs[:, 0:2], arcs[:, 2:4], arcs[:, 4:5]
    centres: Array = (start + end) / 2 + bend * (end - start)[:, ::-1] * np.array([-0.5, 0.5])
    return centres


def flattened(lines: Array, pieces: int = 8) -> Array:
    """The same lines in the same order, with each arc replaced by straight pieces."""
    is_arc = lines[:, 4] != 0
    counts = np.where(is_arc, pieces, 1)
    result = np.repeat(lines, counts, axis=0)
    arcs = lines[is_arc]
    centres = arc_centres(arcs)[:, None]
    angles = np.linspace(0, np.pi / 2, pieces + 1)[None, :, None]
    points = (
        centres
        + (arcs[:, None, 0:2] - centres) * np.cos(angles)
        + (arcs[:, None, 2:4] - centres) * np.sin(angles)
    )
    points[:, 0], points[:, -1] = arcs[:, 0:2], arcs[:, 2:4]
    rows = np.repeat(is_arc, counts)
    result[rows, 0:2] = points[:, :-1].reshape(-1, 2)
    result[rows, 2:4] = points[:, 1:].reshape(-1, 2)
    result[:, 4] = 0
    return result


def polylines(lines: Array) -> list[Array]:
    """The points of each stroke in a run of joined, straight segments."""
    chains = np.split(lines, np.flatnonzero(stroke_starts(lines)))[1:]
    return [np.vstack([chain[:, 0:2], chain[-1:, 2:4]]) for chain in chains]


def sampled(stroke: Array, step: float = 0.25) -> Array:
    """Points along one stroke, with all its corners, and at most `step` apart."""
    corners = polylines(flattened(stroke))[0]
    pieces = np.ceil(np.hypot(*np.diff(corners, axis=0).T) / (0.999 * step))
    reached = np.append(0, np.cumsum(pieces))
    along = np.arange(reached[-1] + 1)
    return np.column_stack([np.interp(along, reached, axis) for axis in corners.T])
