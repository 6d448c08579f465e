"""Pictures in which each pixel, or each square block of pixels, is wall or floor."""

from functools import reduce

import cv2
import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.kinds.maze.reading.outline import bounds, has_outer_wall, is_lattice
from labyrinth.kinds.maze.reading.plan import Plan


def most(colours: Array) -> Array:
    """The greatest channel. `max` is slow along so short an axis."""
    return np.asarray(reduce(np.maximum, np.moveaxis(colours, -1, 0)))


def runs(mask: Array) -> tuple[Array, Array]:
    """The first and end columns of the runs of true values in each row."""
    columns = np.flatnonzero(np.diff(np.pad(mask, ((0, 0), (1, 1))))) % (mask.shape[1] + 1)
    return columns[::2], columns[1::2]


def stroke(mask: Array, narrowest: float = 0.25) -> float:
    """How many pixels wide the lines of a mask are, leaving out any along its border."""
    lengths = []
    for lines in (mask, mask.T):
        firsts, ends = runs(lines[:: len(lines) // 500 * 2 + 1])
        lengths.append((ends - firsts)[(firsts > 0) & (ends < lines.shape[1])])
    crossings = np.concatenate(lengths)
    return float(np.quantile(crossings, narrowest, method="lower")) if len(crossings) else np.inf


def read_pixels(colours: Array, solid: Array, shade: str) -> Plan | None:
    if stroke(~solid) > 1 or stroke(np.pad(solid, 1)) > 2:
        return None
    box = bounds(solid)
    if not has_outer_wall(solid[box]):  # Open ground, then, and no margin.
        box = bounds(np.ones_like(solid))
    walls, doubts = _sorted(colours[box], solid[box])
    if doubts.mean() > 0.02:
        return None
    ys, xs = (np.arange(extent.start, extent.stop) + 0.5 for extent in box)
    return Plan(f"one pixel a square with {shade} walls", "square", walls, ys, xs, doubts=doubts)


def read_blocks(colours: Array, ink: Array, shade: str) -> Plan | None:
    """Large squares of wall and floor, which need not alternate as cells and walls do."""
    box, size = bounds(ink), stroke(ink)
    if stroke(~ink[box]) > 1.5 * size:
        return None
    middles = []
    for turned, extent in zip((ink.T, ink), box, strict=True):
        seen = np.bincount(np.concatenate(runs(turned)) - extent.start)
        span, at = extent.stop - extent.start, np.flatnonzero(seen)
        counts = np.arange(
            max(3, span // (1.1 * size + 1)), span // max(2, 0.9 * size - 1) + 1, dtype=int
        )
        fits = [seen[at] @ np.cos(2 * np.pi * at * count / span) for count in counts]
        if not fits or max(fits) < 0.7 * seen.sum():
            return None
        count = counts[np.argmax(fits)]
        middles.append(extent.start + (np.arange(count) + 0.5) * span / count)
    ys, xs = middles
    shifts = (-0.25 * size, 0, 0.25 * size)
    samples = np.array(
        [
            colours[np.ix_((ys + y).astype(int), (xs + x).astype(int))]
            for y in shifts
            for x in shifts
        ]
    )
    squares = np.median(samples, axis=0).astype(np.uint8)
    grey = squares.mean(axis=2)
    walls, doubts = _sorted(squares, grey < (grey.min() + grey.max()) / 2)
    mixed = np.ptp(samples, axis=0).max(axis=2) > np.ptp(grey) / 2
    if (
        (mixed | doubts).mean() > 0.02
        or stroke(~walls) > 1
        or not has_outer_wall(walls)
        or is_lattice(walls)
    ):
        return None
    if shade == "light" and ring(walls[1:-1, 1:-1]).mean() > 0.9:  # A sheet on a dark table.
        return None
    return Plan(
        f"a drawing with {shade} blocks", "square", walls, ys, xs, doubts=doubts | mixed & walls
    )


def _sorted(colours: Array, solid: Array) -> tuple[Array, Array]:
    """The walls, and the squares that are too grey to tell. The outer wall shows what walls are."""
    some = np.s_[:: len(solid) // 100 * 2 + 1, :: len(solid.T) // 100 * 2 + 1]
    if solid[some].all() or not solid[some].any():
        return solid, solid & False
    wall, floor = (np.median(colours[some][part[some]], axis=0) for part in (solid, ~solid))
    from_wall, from_floor = (most(cv2.absdiff(colours, np.append(at, 0))) for at in (wall, floor))
    contrast = abs(wall - floor).max()
    if (
        ring((from_wall > contrast / 4) & (from_floor > 12)).mean() > 0.15
        and (from_floor < 6).mean() > 0.25
    ):
        return from_floor > 12, solid & False
    walls = from_wall < np.minimum(from_floor, int(contrast / 2))
    between = np.minimum(from_wall, from_floor) > contrast / 4
    tints = colours[between] - (wall + floor) / 2
    between[between] = most(tints) + most(-tints) < 50  # Not paint.
    return walls, between


def wall_shade(dark: Array) -> str:
    """The shade along the picture's border is either the outer wall or a margin round it."""
    dark_border = ring(dark).mean() > 0.5
    inner = dark[box := bounds(dark != dark_border)] != dark_border
    width, other = stroke(~inner), stroke(np.pad(inner, 1))
    if width == np.inf or max(width, other) > 2.5 * min(width, other):  # Walls are the thinner.
        return "light" if width < np.inf and dark_border == (other < width) else "dark"
    margin = max(max(at.start, size - at.stop) for at, size in zip(box, dark.shape, strict=True))
    edge = ring(inner, int(other + 1) // 2)
    closed = edge.mean() > 0.7 and np.diff(edge).sum() <= 4
    is_margin = not 0.7 * width - 1 <= margin <= 1.15 * width + 1
    if dark_border:
        return "light" if closed and is_margin else "dark"
    return "dark" if closed or is_margin or ring(dark).mean() > 0.2 else "light"


def ring(mask: Array, depth: int = 1) -> Array:
    """What lies along the sides, to a depth that takes in a ragged edge."""
    return np.concatenate([np.rot90(mask, turns)[:depth].any(axis=0) for turns in range(4)])
