"""Joining segments into strokes, and ordering strokes so that a pen travels little."""

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.jit import kernel
from labyrinth.geometry.curves import ordinals


def joined(lines: Array) -> Array:
    """The same segments, reordered and reversed so that those which meet follow each other."""
    if not len(lines):
        return lines
    ends = lines[:, :4].reshape(-1, 2)
    order, starts = np.empty(len(lines), np.int64), np.zeros(len(lines) + 1, np.int64)
    count = _chain(_mates(ends), np.zeros(len(lines), bool), order, starts)
    starts = starts[: count + 1]
    tips = np.column_stack([order[starts[:-1]], order[starts[1:] - 1] ^ 1])
    tour = nearest_first_tour(ends[tips.ravel()])
    stroke, backwards = tour >> 1, tour & 1
    sizes = np.diff(starts)[stroke]
    first = np.where(backwards, starts[stroke + 1] - 1, starts[stroke])
    backwards = np.repeat(backwards, sizes)
    entered = order[np.repeat(first, sizes) + ordinals(sizes) * (1 - 2 * backwards)] ^ backwards
    bends = lines[entered >> 1, 4] * (1 - 2 * (entered & 1))
    return np.column_stack([ends[entered], ends[entered ^ 1], bends]).round(6)


def point_numbers(points: Array) -> tuple[Array, Array]:
    """The distinct points, by row from the top, and each point's number among them."""
    rounded = np.rint(points * 1e5).astype(np.int64)
    order = np.lexsort(rounded.T)
    is_new = np.append(True, np.any(np.diff(rounded[order], axis=0), axis=1))
    numbers = np.empty(len(points), np.int64)
    numbers[order] = np.cumsum(is_new) - 1
    return points[order[is_new]], numbers


def _mates(ends: Array) -> Array:
    """For each end of a segment, another end at the same point, or -1."""
    numbers = point_numbers(ends)[1]
    order = np.argsort(numbers, kind="stable")
    numbers = numbers[order]
    rank = np.arange(len(ends)) - np.searchsorted(numbers, numbers)
    first = np.flatnonzero((rank[:-1] % 2 == 0) & (numbers[:-1] == numbers[1:]))
    mates = np.full(len(ends), -1)
    mates[order[first]], mates[order[first + 1]] = order[first + 1], order[first]
    return mates


@kernel
def _chain(mates: Array, used: Array, order: Array, starts: Array) -> int:
    """Fill `order` with the end by which each segment is entered: open strokes, then rings."""
    placed = count = 0
    for rings in range(2):
        for first in range(len(mates)):
            if used[first >> 1] or (mates[first] >= 0 and not rings):
                continue
            end = first
            while end >= 0 and not used[end >> 1]:
                used[end >> 1], order[placed] = True, end
                placed += 1
                end = mates[end ^ 1]
            count += 1
            starts[count] = placed
    return count


def nearest_first_tour(tips: Array) -> Array:
    """The tip by which each stroke is entered, going always to the nearest free one."""
    low, span = tips.min(axis=0), np.ptp(tips, axis=0) + 1e-6
    side = max(np.sqrt(4 * span.prod() / len(tips)), span.max() / len(tips))
    spots = (tips - low) / side
    cols, rows = spots.max(axis=0).astype(int) + 1
    buckets = spots[:, 1].astype(int) * cols + spots[:, 0].astype(int)
    members = np.argsort(buckets, kind="stable")
    bounds = np.searchsorted(buckets[members], np.arange(cols * rows + 1))
    tour, taken = np.empty(len(tips) // 2, np.int64), np.zeros(len(tips) // 2, bool)
    _nearest_first(spots, members, bounds, cols, rows, taken, tour)
    return tour


@kernel
def _nearest_first(
    spots: Array, members: Array, bounds: Array, cols: int, rows: int, taken: Array, tour: Array
) -> None:
    x = y = 0.0
    for step in range(len(tour)):
        best, least, ring = -1, np.inf, 0
        while best < 0 or (ring - 1) ** 2 < least:
            for row in range(max(0, int(y) - ring), min(rows, int(y) + ring + 1)):
                stride = 1 if abs(row - int(y)) == ring else 2 * ring
                for col in range(int(x) - ring, min(cols, int(x) + ring + 1), stride):
                    if col < 0:
                        continue
                    for index in range(bounds[row * cols + col], bounds[row * cols + col + 1]):
                        tip = members[index]
                        distance = (spots[tip, 0] - x) ** 2 + (spots[tip, 1] - y) ** 2
                        if distance < least and not taken[tip >> 1]:
                            best, least = tip, distance
            ring += 1
        tour[step], taken[best >> 1] = best, True
        x, y = spots[best ^ 1, 0], spots[best ^ 1, 1]
