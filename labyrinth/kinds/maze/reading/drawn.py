"""Recovering the grid of a drawn maze from its wall pixels."""

from itertools import pairwise, product
from typing import Literal

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.geometry.blobs import Blobs, bounds, runs
from labyrinth.kinds.maze.reading.outline import (
    grown,
    has_outer_wall,
    inside_of,
    is_lattice,
    rim_of,
)
from labyrinth.kinds.maze.reading.plan import Plan, not_a_maze, with_midpoints
from labyrinth.kinds.maze.reading.shades import Shades, stroke

_NARROWEST = 0.06  # In a maze with many loops, few crossings of the floor are one corridor wide.
_OFF_GRID = "the picture's lines do not lie on an even, upright grid"


def read_drawn(shades: Shades) -> Plan:
    ink = _without_lettering(shades.walls)
    try:
        return _read_cells(ink, shades)
    except LabyrinthError:
        if plan := _read_blocks(ink, shades):
            return plan
        raise


def _without_lettering(ink: Array) -> Array:
    """The main body of walls and the pieces beside it, without titles, labels or a frame."""
    blobs = Blobs(ink, diagonal=True)
    long = blobs.extents >= 0.3 * blobs.extents.max()
    body = blobs.only(blobs.extents >= 0.04 * blobs.extents.max())[bounds(blobs.only(long))]
    corridor = min(stroke(~body, _NARROWEST), blobs.extents.max())
    main = np.argmax(blobs.run_counts * long)
    low, high = blobs.low[main], blobs.high[main]
    clear_of_main = np.minimum(low - blobs.low, blobs.high - high).min(axis=1) > 1.3 * corridor
    bare = blobs.run_counts <= 2 * (blobs.high - blobs.low)[:, 0]
    # A lone wall of a sparse maze can be shorter than most corridors are wide.
    straight = blobs.sizes > 0.8 * (blobs.high - blobs.low).prod(axis=1)
    least = np.where(straight, 0.35, 0.9) * corridor
    pieces = (blobs.extents >= least) & ~(clear_of_main & bare)
    kept = np.arange(len(long)) == main
    while True:
        distance = np.maximum(low - blobs.high, blobs.low - high).max(axis=1)
        wider = kept | pieces & (distance <= np.where(long, 1.3 * corridor, 0))
        if np.array_equal(wider, kept):
            return blobs.only(kept)
        kept, low, high = wider, blobs.low[wider].min(axis=0), blobs.high[wider].max(axis=0)


def _read_cells(ink: Array, shades: Shades) -> Plan:
    box = bounds(ink)
    thickness, corridor = stroke(np.pad(ink[box], 1)), stroke(~ink[box], _NARROWEST)
    if corridor == np.inf:
        raise not_a_maze("the picture has no passages")
    seen = [_wall_centres(turned, thickness, corridor) for turned in (ink.T, ink)]
    pitches = _pitches(seen)
    ys, xs = (_wall_lines(*axis, thickness) for axis in zip(seen, pitches, box, strict=True))
    edges = [
        _band_edges(lines, thickness / 2 + 0.2 * (pitch - thickness), size)
        for lines, pitch, size in zip((ys, xs), pitches, ink.shape, strict=True)
    ]
    cover, area = _cover(ink, *edges), _area(ink, *edges)
    walls = cover > 0.5
    walls[::2, ::2], walls[1::2, 1::2] = False, area[1::2, 1::2] > 0.9
    walls[::2, ::2] = (grown(walls) & (area > 0))[::2, ::2]  # Ink with no wall at it is no post.
    inside = _checked_inside(walls)
    ys, xs = with_midpoints(ys), with_midpoints(xs)
    for row, col in np.argwhere(_doubts(walls, inside, cover, shades, edges))[:1]:
        raise not_a_maze(
            f"near pixel {xs[col]:.0f} across, {ys[row]:.0f} down is a line that is neither "
            "clearly a wall of the grid nor clearly none"
        )
    return Plan(f"a drawing with {shades.wall_shade} walls", "cell", walls, ys, xs)


def _checked_inside(walls: Array) -> Array:
    if not is_lattice(walls):
        raise not_a_maze(_OFF_GRID)
    inside = inside_of(walls)
    if not has_outer_wall(walls, inside):
        raise not_a_maze("the picture has no outer wall")
    parts = Blobs(inside & ~walls).sizes
    if len(parts) > 4 and parts.max() < 0.7 * parts.sum():
        raise not_a_maze("the picture's passages fall into many parts, as they do where they cross")
    return inside


def _doubts(walls: Array, inside: Array, cover: Array, shades: Shades, edges: list[Array]) -> Array:
    """The squares with half a wall, a faint one, a stray line or paint that could hide a wall."""
    free = ~walls & ~rim_of(inside)
    traced = _cover(shades.traces, *edges)
    filled = np.zeros_like(walls)  # A mark or a drawn route spills over the sides of its cells.
    filled[1::2, 1::2] = traced[1::2, 1::2] > 0.3
    doubts = (abs(cover - 0.5) < 0.25) | free & ~grown(filled) & (traced > 0.6)
    doubts[1::2, 1::2] = (~walls & (cover > 0.5))[1::2, 1::2]
    doubts[::2, ::2] = (free & (_area(shades.paint, *edges) > 0.1))[::2, ::2]
    return np.asarray(doubts & inside)


def _wall_centres(ink: Array, thickness: float, corridor: float) -> Array:
    """The x of each line along which upright walls are seen."""
    _, firsts, ends = runs(ink)
    across = ends - firsts <= thickness + corridor / 2
    doubled = np.bincount((firsts + ends)[across], minlength=2 * ink.shape[1] + 1)
    reach = max(1, round(0.3 * (thickness + corridor)))
    window = np.ones(2 * reach + 1)
    votes = np.convolve(doubled, window)[reach:-reach]
    moments = np.convolve(doubled * np.arange(len(doubled)), window)[reach:-reach]
    least = max(corridor / 2, 0.08 * votes.max())
    centres = []
    while votes[peak := votes.argmax()] >= least:
        centres.append(moments[peak] / votes[peak] / 2)
        middle = round(2 * centres[-1])
        votes[max(0, middle - 3 * reach) : middle + 3 * reach + 1] = 0
    return np.sort(centres)


def _pitches(seen: list[Array]) -> list[float]:
    """The spacing of lines down and across. Where few are seen, cells are taken as square."""
    steps = [np.diff(lines) for lines in seen]
    own = [float(np.mean(step[step < 1.4 * step.min()])) if len(step) else np.inf for step in steps]
    finest = min(own)
    if finest == np.inf:
        raise not_a_maze("the picture has no parallel walls")
    for axis, step in enumerate(steps):
        if len(step) < 5:
            own[axis] = own[axis] / round(own[axis] / finest) if len(step) else finest
    return own


def _wall_lines(seen: Array, pitch: float, extent: slice, thickness: float) -> Array:
    """Every line of the grid, with or without a wall along it."""
    first, last = extent.start + thickness / 2, extent.stop - thickness / 2
    seen = seen if len(seen) else np.array([first])
    steps = np.diff(seen) / pitch
    errors = abs(steps - np.rint(steps))
    if (errors > 0.1 + 1 / pitch).any() or (errors > 0.3).any():
        raise not_a_maze(_OFF_GRID)
    numbers = np.concatenate([[0], np.cumsum(np.rint(steps))])
    before, after = (int(room / pitch + 0.3) for room in (seen[0] - first, last - seen[-1]))
    every = np.arange(-before, numbers[-1] + after + 1)
    lines: Array = np.interp(every, numbers, seen) + (every - every.clip(0, numbers[-1])) * pitch
    if len(lines) < 2 or max(lines[0] - first, last - lines[-1]) > 0.75 * pitch:
        raise not_a_maze(_OFF_GRID)
    return lines


def _band_edges(lines: Array, reach: float, size: int) -> Array:
    """Where the bands along the lines begin and end; between them are the cells' middles."""
    edges = np.rint(np.add.outer(lines, [-reach, reach])).ravel().clip(0, size).astype(int)
    if (np.diff(edges) < 1).any():
        raise not_a_maze("the picture's passages are too narrow to make out")
    return edges


def _sums(values: Array, edges: Array) -> Array:
    """The sum of the rows in each band."""
    return np.array([values[a:b].sum(axis=0, dtype=np.int32) for a, b in pairwise(edges)])


def _area(ink: Array, ys: Array, xs: Array) -> Array:
    share: Array = _sums(_sums(ink, ys).T, xs).T / np.outer(np.diff(ys), np.diff(xs))
    return share


def _cover(ink: Array, ys: Array, xs: Array) -> Array:
    """For how much of its length each side of a cell, or a cell, has a line along it."""
    level = _sums(_sums(ink, ys).T > 0, xs).T / np.diff(xs)
    upright = _sums(_sums(ink.T, xs).T > 0, ys) / np.diff(ys)[:, None]
    cover: Array = np.maximum(level, upright)
    cover[::2, 1::2], cover[1::2, ::2] = level[::2, 1::2], upright[1::2, ::2]
    return cover


def _read_blocks(ink: Array, shades: Shades) -> Plan | None:
    """Large squares of wall and floor, which need not alternate as cells and walls do."""
    box = bounds(ink)
    size = stroke(np.pad(ink[box], 1))
    if stroke(~ink[box]) > 1.5 * size:
        return None
    edges = []
    for turned, extent in zip((ink.T, ink), box, strict=True):
        _, firsts, ends = runs(turned)
        seen = np.bincount(np.concatenate([firsts, ends]) - extent.start)
        span = extent.stop - extent.start
        counts = np.arange(max(3, span // (size + 1)), span // max(2, size - 1) + 1, dtype=int)
        at = np.flatnonzero(seen)
        fits = [seen[at] @ np.cos(2 * np.pi * at * count / span) for count in counts]
        if not fits or max(fits) < 0.7 * seen.sum():
            return None
        edges.append(np.linspace(extent.start, extent.stop, counts[np.argmax(fits)] + 1))
    ys, xs = ((lines[:-1] + lines[1:]) / 2 for lines in edges)
    samples = [
        shades.walls[np.ix_((ys + down).astype(int), (xs + across).astype(int))]
        for down, across in product([-0.2 * size, 0.2 * size], repeat=2)
    ]
    walls = samples[0]
    if (samples != walls).any() or not has_outer_wall(walls):
        return None
    unit: Literal["cell", "square"] = "cell" if is_lattice(walls) else "square"
    return Plan(f"a drawing with {shades.wall_shade} blocks", unit, walls, ys, xs)
