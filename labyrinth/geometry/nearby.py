"""Finding what lies near what, in linear time. Points and headings are complex numbers."""

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.jit import kernel
from labyrinth.geometry.curves import ordinals

_ASKEW = 0.05  # A segment at right angles to a point's heading counts as this much farther off.


def as_complex(xy: Array) -> Array:
    points: Array = xy[:, 0] + 1j * xy[:, 1]
    return points


def nearest_segments(
    lines: Array, points: Array, headings: Array, reach: float
) -> tuple[Array, ...]:
    """For each point: the nearest straight segment, how far along it, and how far from it.

    The last is infinite if none is within about `reach`. A heading may be 0, for none.
    """
    starts, chords = as_complex(lines), as_complex(lines[:, 2:4] - lines[:, 0:2])
    counts = np.ceil(abs(chords) / reach).astype(int)
    marked = np.repeat(np.arange(len(lines)), counts)
    both = np.append(
        starts[marked] + chords[marked] * (ordinals(counts) + 0.5) / counts[marked], points
    )
    mark, point = close_pairs(both, np.full(len(both), reach)).T
    is_mixed = (mark < len(marked)) & (point >= len(marked))
    line, point = marked[mark[is_mixed]], point[is_mixed].astype(int) - len(marked)
    to_x_axis = abs(chords[line]) / chords[line]
    seen = (points[point] - starts[line]) * to_x_axis
    along = seen.real.clip(0, abs(chords[line]))
    apart = abs(seen - along)
    cost = apart + _ASKEW * abs((headings[point] * to_x_axis).imag)
    least, best = np.full(len(points), np.inf), np.full(len(points), -1)
    np.minimum.at(least, point, cost)
    best[point[cost == least[point]]] = np.flatnonzero(cost == least[point])
    return np.append(line, 0)[best], np.append(along, 0)[best], np.append(apart, np.inf)[best]


def close_pairs(points: Array, reach: Array) -> Array:
    """Each two points that are within the reach of the later one, as n x 2 indices.

    scipy's trees do this several times slower, and take longer to import than a sheet to relax.
    """
    side = float(reach.min())
    x, y = ((it - it.min()) / side for it in (points.real, points.imag))
    cols, rows = int(x.max()) + 1, int(y.max()) + 1
    spots, room = np.column_stack([x, y, reach / side]).astype(np.float32), 8 * len(points)
    while True:
        pairs, members = np.empty((room, 2), np.uint32), np.empty(len(points), np.uint32)
        bounds = np.zeros((rows + 1) * (cols + 1) + 2, np.uint32)
        if (count := _list_pairs(spots, cols + 1, rows + 1, bounds, members, pairs)) < room:
            return pairs[:count]
        room = count + 1


@kernel
def _list_pairs(
    spots: Array, cols: int, rows: int, bounds: Array, members: Array, pairs: Array
) -> int:
    """Sort the points into unit squares, and search those round each. Counts what did not fit."""
    for point in range(len(spots)):
        bounds[int(spots[point, 1]) * cols + int(spots[point, 0]) + 2] += 1
    for square in range(1, len(bounds)):
        bounds[square] += bounds[square - 1]
    for point in range(len(spots)):
        square = int(spots[point, 1]) * cols + int(spots[point, 0]) + 1
        members[bounds[square]] = point
        bounds[square] += 1
    count, last = 0, len(pairs) - 1
    for point in range(len(spots)):
        x, y, reach = spots[point, 0], spots[point, 1], spots[point, 2]
        left, right = max(int(x - reach), 0), min(int(x + reach) + 1, cols)
        for row in range(max(int(y - reach), 0), min(int(y + reach) + 1, rows)):
            for index in range(bounds[row * cols + left], bounds[row * cols + right]):
                other, slot = members[np.uint64(index)], np.uint64(min(count, last))
                pairs[slot, 0], pairs[slot, 1] = other, point
                apart = (spots[other, 0] - x) ** 2 + (spots[other, 1] - y) ** 2
                count += (other < point) & (apart < reach * reach)
    return count
