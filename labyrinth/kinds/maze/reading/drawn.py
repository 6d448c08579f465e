"""Judging each wall of a drawing against its grid."""

import cv2
import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.maze.reading.outline import (
    bounds,
    grown,
    has_outer_wall,
    inside_of,
    parts,
    rim_of,
)
from labyrinth.kinds.maze.reading.page import View, square
from labyrinth.kinds.maze.reading.passages import CROSSING, as_lines_to_follow, as_ribbons
from labyrinth.kinds.maze.reading.plan import Plan, not_a_maze, with_midpoints
from labyrinth.kinds.maze.reading.ruling import along, bands, best_grid, reach_of, woven
from labyrinth.kinds.maze.reading.squares import most, ring, stroke


def read_drawn(view: View, shade: str) -> Plan:
    mean = 2 * view.ink.sum() / sum((np.diff(view.ink, axis=axis).sum() for axis in (0, 1)), 1)
    thickness = np.clip(mean, stroke(view.ink, 0.2), stroke(view.ink, 0.7))
    if not (grid := best_grid(view.ink, thickness)):
        raise _off_grid(view)
    ys, xs = map(with_midpoints, grid)
    walls, doubts, odd, broken, pierced = _judged(view.colours, *grid, thickness)
    near = cv2.dilate(view.ink.view(np.uint8), square(2 * reach_of(grid[0], 0)))
    own = walls & (near[np.ix_(ys.astype(int), xs.astype(int))] > 0)
    if own.sum() <= walls.sum() / 2:
        raise _off_grid(view)
    box = _extent(walls, own, walls * np.select([doubts, odd], [0, 0.3], 1))
    walls, doubts, odd, ys, xs = walls[box], doubts[box], odd[box], ys[box[0]], xs[box[1]]
    rim, steps = rim_of(inside_of(walls)), (np.diff(ys[::2]), np.diff(xs[::2]))
    doubts |= pierced[box] & rim  # The head of an arrow can fill a gap.
    length = (walls[::2, 1::2] @ steps[1]).sum() + (steps[0] @ walls[1::2, ::2]).sum()
    ragged = broken[box].sum() > 2 + 0.04 * walls.sum() or doubts.mean() > 0.1
    if min(walls.shape) < 3 or ragged or length < view.length / 5:
        raise _off_grid(view)
    plan = Plan(f"a drawing with {shade} walls", "cell", walls, ys, xs, doubts=doubts)
    uneven = any(len(s) > 1 and np.median(abs(np.diff(s))) > 0.15 * s.mean() + 1 for s in steps)
    if (uneven or min(walls.shape) > 14) and (ribbons := as_ribbons(plan)):
        return _checked(ribbons, view)
    if uneven or any(abs(s - s.mean()).max() > 0.22 * s.mean() + 1 for s in steps):
        raise _off_grid(view)
    if lines := as_lines_to_follow(plan, view):
        return lines
    # Real walls seldom seal cells off. If an odd one does, none of them is to be trusted.
    floors = parts(~walls)[1::2, 1::2] * _cornered(walls)
    edged = (np.pad(at, ((1, 1), (0, 0))) for at in (floors, floors.T))
    sealing = woven(*((at[1:] != at[:-1]) & (at[1:] > 0) & (at[:-1] > 0) for at in edged))
    doubts |= odd & ~rim & (odd & sealing & ~doubts).any()
    return _checked(plan, view)


def _checked(plan: Plan, view: View) -> Plan:
    inside = inside_of(plan.walls)
    if not has_outer_wall(plan.walls, inside):
        raise not_a_maze("the picture has no outer wall") if view.straight else _off_grid(view)
    floors = parts(inside & (~plan.walls | plan.doubts))[1::2, 1::2]
    sizes = np.bincount(floors[_cornered(plan.walls) & inside[1::2, 1::2]], minlength=1)
    if sizes.max() < (0.7 if (sizes > 1).sum() > 4 else 0.2) * sizes.sum():
        raise not_a_maze(CROSSING)
    return plan


def _off_grid(view: View) -> LabyrinthError:
    if view.straight:
        return not_a_maze("the picture's lines do not lie on an even grid")
    return not_a_maze("its lines are curved or slanted, as in a round or hexagonal maze")


def _extent(walls: Array, own: Array, trust: Array) -> tuple[slice, slice]:
    """The maze's box, without the scraps of wall that lettering, rules and scribble leave."""
    pieces = parts(walls)
    sizes = np.bincount(pieces[walls])
    box = bounds(np.isin(pieces, pieces[own]) & (sizes >= min(7, sizes.max() / 4))[pieces])
    rungs = trust[1::2, ::2].sum(axis=1), trust[::2, 1::2].sum(axis=0)
    rows, cols = bounds(np.outer(*(count >= max(1, count.max() / 8) for count in rungs)))
    inner = slice(2 * rows.start, 2 * rows.stop + 1), slice(2 * cols.start, 2 * cols.stop + 1)
    beyond = np.ones_like(walls)
    beyond[inner] = False
    closed = ring(~walls[inner]).sum() <= min(4, ring(~walls[box]).sum() - 1)
    attached = (trust[beyond & grown(~beyond)] == 1).any()
    return inner if closed and rows.stop and not attached else box


def _cornered(walls: Array) -> Array:
    """The cells with a post at every corner, which a mask's holes and the outside lack."""
    posts = walls[::2, ::2]
    return np.asarray(posts[1:, 1:] & posts[1:, :-1] & posts[:-1, 1:] & posts[:-1, :-1])


def _judged(colours: Array, ys: Array, xs: Array, thickness: float) -> list[Array]:
    """The walls, and the sides that are doubtful, odd, half drawn, or pierced by a dark line."""
    both = _ridges(colours, ys, xs, thickness), _ridges(cv2.transpose(colours), xs, ys, thickness)
    ridge, colour = (woven(*sides) for sides in zip(*both, strict=True))  # Nine samples a side.
    depth, usual = np.sort(ridge)[..., 1], np.sort(colour, axis=2)[:, :, 4]
    sides = np.indices(depth.shape).sum(axis=0) % 2 == 1
    strong = sides & (depth >= 0.5 * np.quantile(depth[sides], 0.97))
    ink, ink_colour = np.median(depth[strong]), np.median(usual[strong], axis=0).astype(np.int16)
    # What the open sides between posts show is noise, or the ruling of squared paper.
    posts = grown(depth > 0.15 * ink)[::2, ::2]
    bare = woven(*(at[:, 1:] & at[:, :-1] for at in (posts, posts.T))) & ~strong
    peaks = ridge[bare].clip(max=[0.03] + [1] * 7 + [0.03]).max(axis=1)  # A post may be a dot.
    noise = np.quantile(peaks, 0.3) if bare.sum() > 3 else 0
    least = min(0.09 + 1.5 * noise, (ink + noise) / 2)
    line, clear = ridge > least, ridge > max(least, 0.4 * ink)
    hidden = most(abs(colour - ink_colour)) < 60 * ink  # Perhaps, under a dark mark.
    seen, walls = line.sum(axis=2), sides & ((line | hidden).sum(axis=2) >= 8)
    from_post = (line[..., 0] | line[..., -1]) & (clear[..., 2:7].sum(axis=2) > 1)
    broken = ~walls & (clear.sum(axis=2) >= np.where(from_post, 4, 7))
    faint = depth > np.maximum(min(0.04 + 1.5 * noise, least), ridge[..., 1:8].max(axis=2) / 2)
    doubts = broken | np.where(walls, seen < 6, faint)
    odd = (depth < 0.4 * ink) | (seen < 8) | (most(abs(usual - ink_colour)) > 90)
    odd = walls & (odd | grown(grown(doubts)))
    pierced = walls & (ridge[..., 3:6].min(axis=2) < 0.6 * ridge.max(axis=2))
    walls[::2, ::2] = grown(walls)[::2, ::2]
    # Where a post is missing under paint, walls may be hidden too.
    tint = np.ptp(usual - np.median(usual[bare], axis=0), axis=2) > 60 if bare.any() else bare
    painted = ~walls & ~grown(sides & ~tint)
    painted[1::2] = painted[:, 1::2] = False
    return [walls, doubts | sides & grown(painted), odd, broken, pierced]


def _ridges(colours: Array, ys: Array, xs: Array, thickness: float) -> tuple[Array, Array]:
    """Along each level side: how much darker it is than the floor on both hands, and its colour."""

    def band(start: float, end: float, reduce: np.ufunc) -> Array:
        return along(bands(colours, ys + start, ys + end, reduce), xs, thickness).astype(np.int16)

    reach, half = reach_of(ys, thickness), np.diff(ys).min() / 2 + 0.5
    colours = cv2.blur(colours, (int(half / 8) | 1, 1))  # Less grain.
    darkest = band(-reach, reach, np.minimum)
    floor = np.minimum(band(-half, -reach, np.maximum), band(reach, half, np.maximum))
    return most(floor - darkest) / most(floor).clip(60).astype(np.float32), darkest
