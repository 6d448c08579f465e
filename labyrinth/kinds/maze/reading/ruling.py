"""Choosing the grid of lines that best explains a drawing's ink."""

from collections.abc import Iterator
from itertools import product

import cv2
import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.kinds.maze.reading.outline import grown
from labyrinth.kinds.maze.reading.page import square
from labyrinth.kinds.maze.reading.squares import runs, stroke

_SAMPLES = np.linspace(0.11, 0.89, 9)


def best_grid(ink: Array, thickness: float) -> tuple[Array, Array] | None:
    """The y and x of the grid's lines."""
    widest = thickness + min(stroke(~ink), len(ink)) / 2 + 1
    votes = _votes(ink.T, widest, thickness), _votes(ink, widest, thickness)
    pitches = [_pitches(axis, thickness) for axis in votes]
    for own, other in (pitches, pitches[::-1]):  # Where few lines show, cells may be square.
        own += [pitch for pitch in other[:1] if all(abs(pitch / each - 1) > 0.1 for each in own)]
    reach = square(2.5 * min(stroke(~ink, 0.65), len(ink) / 4))
    area = cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_CLOSE, reach, borderValue=0) > 0
    best, most = None, 0.0
    tried = map(_line_sets, votes, pitches, (ink.T, ink), [thickness] * 2, [widest] * 2)
    for (ys, level), (xs, upright) in product(*tried):
        down, across = np.diff(ys).mean(), np.diff(xs).mean()
        if not 0.3 < down / across < 3.3:
            continue
        cover = woven(along(level, xs, thickness), along(upright, ys, thickness)).mean(axis=2)
        walls = cover > 0.85
        worth = walls - 1.5 * ((cover > 0.4) & ~walls)
        # Too coarse a grid has half walls; too fine a grid has posts with no wall at them.
        posts = grown(walls)[::2, ::2]
        used = posts.sum() / max(1, (posts | area[np.ix_(ys.astype(int), xs.astype(int))]).sum())
        score = (worth[::2].sum() * across + worth[1::2].sum() * down) * used**1.5
        score *= 1 - 0.05 * abs(np.log(down / across)) - 0.02 * np.log(posts.size)
        if score > most and not (used < 0.98 and _is_overlay(walls)):
            best, most = (ys, xs), score
    return best


def woven(level: Array, upright: Array) -> Array:
    """One array of squares, from a value for each level side and each (transposed) upright one."""
    squares = np.zeros((2 * len(level) - 1, 2 * len(upright) - 1, *level.shape[2:]), level.dtype)
    squares[::2, 1::2], squares[1::2, ::2] = level, upright.swapaxes(0, 1)
    return squares


def bands(values: Array, starts: Array, ends: Array, reduce: np.ufunc) -> Array:
    """The least or greatest value of each column, over each band of rows."""
    limits = np.rint([starts, ends]).astype(int).clip(0, len(values) - 1).T
    return np.array([reduce.reduce(values[first : max(first + 1, end)]) for first, end in limits])


def along(rows: Array, lines: Array, thickness: float) -> Array:
    """Nine samples of each row between each two lines, clear of the walls on those lines."""
    room = (np.diff(lines) - thickness).clip(0)[:, None]
    places = lines[:-1, None] + thickness / 2 + room * _SAMPLES
    return rows[:, places.astype(int).clip(0, rows.shape[1] - 1)]


def reach_of(lines: Array, thickness: float) -> float:
    """How far from its line a wall may stray."""
    return float(thickness / 2 + 0.2 * max(0, np.quantile(np.diff(lines), 0.25) - thickness))


def _votes(ink: Array, widest: float, thickness: float) -> Array:
    """For each half pixel across, how much upright line is centred there."""
    firsts, ends = runs(ink)
    votes = np.bincount((firsts + ends)[ends - firsts <= widest], minlength=2 * ink.shape[1])
    blur = max(1, min(thickness / 2, widest / 4), widest / 8)
    return cv2.GaussianBlur(votes[None].astype(float), (0, 0), blur).ravel()


def _pitches(votes: Array, thickness: float) -> list[float]:
    """The first few distances at which the lines repeat."""
    echo = np.correlate(votes, votes, "full")[len(votes) - 1 :]
    peaks = np.flatnonzero((echo[1:-1] > echo[:-2]) & (echo[1:-1] >= echo[2:])) + 1
    peaks = peaks[peaks > 2 * thickness + 1]
    return [float(peak / 2) for peak in peaks if echo[peak] > 0.25 * echo[peaks].max()][:4]


def _line_sets(
    votes: Array, pitches: list[float], ink: Array, thickness: float, widest: float
) -> Iterator[tuple[Array, Array]]:
    """Evenly spaced lines, and pairs of them as ribbons have, each with the ink along them."""
    first, last = np.flatnonzero(ink.any(axis=0))[[0, -1]] + (thickness / 2, 1 - thickness / 2)
    for pitch in pitches:
        sets = [lines := _walk(votes, pitch, first, last)]
        rest = votes * (abs(np.arange(len(votes)) / 2 - lines[:, None]).min(axis=0) > 0.1 * pitch)
        if rest.sum() > 0.35 * votes.sum():
            sets.append(np.sort([*lines, *_walk(rest, pitch, first, last)]))
        for lines in sets:
            if len(lines) > 1 and np.diff(lines).min() > thickness:
                reach = min(reach_of(lines, thickness), widest / 2 + 1)
                yield lines, bands(ink.T, lines - reach, lines + reach, np.maximum)


def _walk(votes: Array, pitch: float, first: float, last: float) -> Array:
    """Step both ways from the strongest line, settling on a line wherever there is one."""
    lines, least = [origin := votes.argmax() / 2 if votes.any() else first], 0.04 * votes.max()
    for step in (pitch, -pitch):
        at, count = origin, 0
        while first - 0.3 * pitch < (at := at + step) < last + 0.3 * pitch:
            low = max(0, round(2 * at - 0.35 * pitch))
            near = votes[low : round(2 * at + 0.35 * pitch) + 1]
            if near.size and near.max() > least:
                at = (low + near.argmax()) / 2
            count += 1
            step += ((at - lines[-1 if count > 1 else 0]) - step) / min(count + 2, 8)
            lines.append(at)
    return np.sort(lines).clip(0, len(votes) / 2 - 1)


def _is_overlay(walls: Array) -> bool:
    """Whether every other line never joins the rest, as when a route is drawn between walls."""
    level, upright = np.pad(walls, 1)[1::2, ::2], np.pad(walls, 1)[::2, 1::2]
    joints = (level[:, 1:] | level[:, :-1]) & (upright[1:] | upright[:-1])
    mixed = joints[::2, 1::2].sum() + joints[1::2, ::2].sum()
    return bool(min(mixed, joints.sum() - mixed) < 0.08 * joints.sum())
