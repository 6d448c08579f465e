"""Drawings whose lines are not walls: outlines of passages, or the passages themselves."""

from itertools import product

import cv2
import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.kinds.maze.reading.outline import gaps_in, grown, inside_of, parts
from labyrinth.kinds.maze.reading.page import View
from labyrinth.kinds.maze.reading.plan import End, Plan, not_a_maze
from labyrinth.kinds.maze.reading.ruling import woven

CROSSING = "its passages fall into many parts or cross, as in a woven maze"


def as_ribbons(plan: Plan) -> Plan | None:
    """The maze whose passages or walls are drawn in outline, if this is one."""
    widths = np.diff(plan.ys[::2])
    for before in product((0, 2), repeat=2):  # Add a blank band where the passages come first.
        margins = [
            (at, (3 - size - at) % 4) for size, at in zip(plan.walls.shape, before, strict=True)
        ]
        first, least = before[0] // 2, 0.85 if before[0] else 1.15
        if len(widths) < 4 or widths[1 - first :: 2].mean() < least * widths[first::2].mean():
            continue
        walls, doubts, ys, xs = _padded(plan, margins)
        # A link between two cells has two rails along it or a wall across it, never both.
        closed = _across(walls)
        rails = woven(*(1 * at[1::4, 2:-1:4] + at[1::4, 4::4] for at in (walls, walls.T)))
        links, crossings = (closed | (rails > 0)).sum(), (closed & (rails == 2)).sum()
        if (rails[1:-1, 1:-1] == 1).sum() > 0.03 * links or crossings > 0.35 * links:
            continue
        if crossings:
            raise not_a_maze(CROSSING)
        closed[::2, ::2] = grown(closed)[::2, ::2]
        return Plan(
            "a drawing of ribbons", "cell", closed, ys[1::2], xs[1::2], doubts=_across(doubts)
        )
    return None


def as_lines_to_follow(plan: Plan, view: View) -> Plan | None:
    """One unbroken tree of lines may be the ways through a maze, and not its walls."""
    inside = inside_of(plan.walls)
    one_piece = parts(plan.walls).max() == 1 and not plan.doubts.any()
    if (gaps := len(gaps_in(plan.walls, inside))) < (1 if one_piece else 4):
        return None
    start, goal = _labelled_joints(plan, view.lettering) or (None, None)
    ink = grown(view.ink)
    ys, xs = plan.ys[::2].astype(int), plan.xs[::2].astype(int)
    level, upright = ink[ys, : xs[-1]], ink.T[xs, : ys[-1]]
    unbroken = woven(*map(np.minimum.reduceat, (level, upright), (xs[:-1], ys[:-1]), (1, 1)))
    one_piece &= (unbroken | ~plan.walls).ravel()[1::2].all()  # Else one passes under another.
    if start and not one_piece:
        raise not_a_maze(CROSSING)
    sizes = np.bincount(parts(inside & ~plan.walls).ravel(), minlength=2)[1:]
    if not start and (not one_piece or gaps < 4 or sizes.max() > 0.9 * sizes.sum()):
        return None
    ways, _, ys, xs = _padded(plan, [(1, 1), (1, 1)])
    style = plan.style.replace("walls", "lines to follow")
    return Plan(style, "cell", ~ways, ys, xs, start, goal)


def _across(squares: Array) -> Array:
    return woven(*(at[::4, 3::4] | at[2::4, 3::4] for at in (squares, squares.T)))


def _padded(plan: Plan, margins: list[tuple[int, int]]) -> list[Array]:
    axes = zip((plan.ys, plan.xs), margins, strict=True)
    places = [np.pad(at, margin, "reflect", reflect_type="odd") for at, margin in axes]
    return [np.pad(plan.walls, margins), np.pad(plan.doubts, margins), *places]


def _labelled_joints(plan: Plan, lettering: Array) -> list[End]:
    """The two joints that have a word beside them, if it is joints and not gaps that do."""
    pitch, ink = plan.xs[2] - plan.xs[0], lettering.view(np.uint8)
    heights = cv2.connectedComponentsWithStats(ink)[2][1:, 3]
    words = cv2.dilate(ink, np.ones((3, int(np.median(heights) if len(heights) else 1) | 1)))
    joints = np.argwhere(plan.walls[::2, ::2])
    places, found = np.column_stack([plan.xs[::2][joints[:, 1]], plan.ys[::2][joints[:, 0]]]), []
    for left, top, wide, tall, _ in cv2.connectedComponentsWithStats(words)[2][1:200]:
        offsets = abs(places - (left + wide / 2, top + tall / 2))
        nearest = np.hypot(*offsets.T).argmin()
        away = (offsets[nearest] - (wide / 2, tall / 2)).max()
        in_line = offsets[nearest].min() < 0.25 * pitch
        if in_line and 0.4 * pitch < away < 0.8 * pitch + tall and 1.5 < wide / tall < 7:
            found.append(tuple(joints[nearest].tolist()))
    return [End((place,), "label") for place in sorted(found) if len(found) == 2]
