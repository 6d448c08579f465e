"""Finding the walls of a line drawing: fitting a grid to it, and judging each side of each cell."""

from collections.abc import Iterator
from itertools import product

import cv2
import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.geometry.pixels import bounds, brush, grown, max_channel, parts, ring, runs, stroke
from labyrinth.kinds.maze.reading.page import Upright
from labyrinth.kinds.maze.reading.walls import (
    MarkedEnd,
    WallMap,
    gaps_in,
    has_outer_wall,
    inside_of,
    interleaved,
    not_a_maze,
    rim_of,
    with_midpoints,
)
from labyrinth.text.signs import signs_in

_LEAST_SQUARENESS = 0.4
_SAMPLES = np.linspace(0.11, 0.89, 9)
_CROSSING = "its passages fall into many parts or cross, as in a woven maze"


def read_lines(view: Upright, shade: str) -> WallMap:
    """The maze that an upright drawing shows, or an error that says why it shows none."""
    mean = 2 * view.ink.sum() / sum((np.diff(view.ink, axis=axis).sum() for axis in (0, 1)), 1)
    thickness = np.clip(mean, stroke(view.ink, 0.2), stroke(view.ink, 0.7))
    if view.squareness < _LEAST_SQUARENESS or not (grid := _best_grid(view.ink, thickness)):
        raise _off_grid(view)
    ys, xs = map(with_midpoints, grid)
    walls, doubts, odd, broken, pierced = _judged(view.colours, *grid, thickness)
    stray = _stray_marks(view.colours, grid, thickness, walls, doubts)
    walls, doubts, odd, broken = (sides & ~stray for sides in (walls, doubts, odd, broken))
    near = cv2.dilate(view.ink.view(np.uint8), brush(2 * _reach_of(grid[0], 0)))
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
    maze = WallMap(f"a drawing with {shade} walls", "cell", walls, ys, xs, doubts=doubts)
    uneven = any(len(s) > 1 and np.median(abs(np.diff(s))) > 0.15 * s.mean() + 1 for s in steps)
    if (uneven or min(walls.shape) > 14) and (ribbons := _as_ribbons(maze)):
        return _checked(ribbons, view)
    if uneven or any(abs(s - s.mean()).max() > 0.22 * s.mean() + 1 for s in steps):
        raise _off_grid(view)
    if lines := _as_lines_to_follow(maze, view):
        return lines
    # Real walls seldom seal cells off. If an odd one does, none of them is to be trusted.
    floors = parts(~walls)[1::2, 1::2] * _cornered(walls)
    edged = (np.pad(at, ((1, 1), (0, 0))) for at in (floors, floors.T))
    sealing = interleaved(*((at[1:] != at[:-1]) & (at[1:] > 0) & (at[:-1] > 0) for at in edged))
    doubts |= odd & ~rim & (odd & sealing & ~doubts).any()
    return _checked(maze, view)


def _checked(maze: WallMap, view: Upright) -> WallMap:
    """Refuse a maze that has no outer wall, or whose floor falls into many parts."""
    inside = inside_of(maze.walls)
    if not has_outer_wall(maze.walls, inside):
        raise not_a_maze("the picture has no outer wall") if view.straight else _off_grid(view)
    floors = parts(inside & (~maze.walls | maze.doubts))[1::2, 1::2]
    sizes = np.bincount(floors[_cornered(maze.walls) & inside[1::2, 1::2]], minlength=1)
    if sizes.max() < (0.7 if (sizes > 1).sum() > 4 else 0.2) * sizes.sum():
        raise not_a_maze(_CROSSING)
    return maze


def _off_grid(view: Upright) -> LabyrinthError:
    if view.straight and view.squareness >= _LEAST_SQUARENESS:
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
    """Five masks of sides: walls, doubtful, odd in colour, half drawn, and crossed by a line."""
    ridge, colour = _ridges(colours, ys, xs, thickness)
    depth, usual = np.sort(ridge)[..., 1], np.sort(colour, axis=2)[:, :, 4]
    sides = np.indices(depth.shape).sum(axis=0) % 2 == 1
    strong = sides & (depth >= 0.5 * np.quantile(depth[sides], 0.97))
    ink, ink_colour = np.median(depth[strong]), np.median(usual[strong], axis=0).astype(np.int16)
    # What the open sides between posts show is noise, or the ruling of squared paper.
    posts = grown(depth > 0.15 * ink)[::2, ::2]
    bare = interleaved(*(at[:, 1:] & at[:, :-1] for at in (posts, posts.T))) & ~strong
    peaks = ridge[bare].clip(max=[0.03] + [1] * 7 + [0.03]).max(axis=1)  # A post may be a dot.
    noise = np.quantile(peaks, 0.3) if bare.sum() > 3 else 0
    least = min(0.09 + 1.5 * noise, (ink + noise) / 2)
    line, clear = ridge > least, ridge > max(least, 0.4 * ink)
    hidden = max_channel(abs(colour - ink_colour)) < 60 * ink  # Perhaps, under a dark mark.
    seen, walls = line.sum(axis=2), sides & ((line | hidden).sum(axis=2) >= 8)
    from_post = (line[..., 0] | line[..., -1]) & (clear[..., 2:7].sum(axis=2) > 1)
    broken = ~walls & (clear.sum(axis=2) >= np.where(from_post, 4, 7))
    faint = depth > np.maximum(min(0.04 + 1.5 * noise, least), ridge[..., 1:8].max(axis=2) / 2)
    doubts = broken | np.where(walls, seen < 6, faint)
    odd = (depth < 0.4 * ink) | (seen < 8) | (max_channel(abs(usual - ink_colour)) > 90)
    odd = walls & (odd | grown(grown(doubts)))
    pierced = walls & (ridge[..., 3:6].min(axis=2) < 0.6 * ridge.max(axis=2))
    walls[::2, ::2] = grown(walls)[::2, ::2]
    # Where a post is missing under paint, walls may be hidden too.
    tint = np.ptp(usual - np.median(usual[bare], axis=0), axis=2) > 60 if bare.any() else bare
    painted = ~walls & ~grown(sides & ~tint)
    painted[1::2] = painted[:, 1::2] = False
    return [walls, doubts | sides & grown(painted), odd, broken, pierced]


def _stray_marks(
    colours: Array, grid: tuple[Array, Array], thickness: float, walls: Array, doubts: Array
) -> Array:
    """The sides on which a watermark or lettering only looks like a wall.

    Such marks cross the cells' middles too, have little ink, and as walls would seal cells off.
    """
    ys, xs = (with_midpoints(lines)[1::2].astype(int) for lines in grid)
    middle = brush(max(3, (np.diff(grid[0]).min() - thickness) / 2))
    marked = max_channel(cv2.morphologyEx(colours, cv2.MORPH_GRADIENT, middle)[np.ix_(ys, xs)]) > 20
    if marked.sum() < 3 or not walls.any():
        return walls & False
    blurred = cv2.blur(colours, brush(thickness).shape)  # Thin strokes turn pale.
    ink = np.median(_ridges(blurred, *grid, thickness)[0], axis=2)
    rim = rim_of(inside_of(walls))
    slight = (ink < 0.4 * np.quantile(ink[walls], 0.75)) & ~rim
    firm = walls & ~doubts & ~slight | rim
    firm[::2, ::2] = True
    posts = parts(firm)[::2, ::2]
    sealing = interleaved(*(at[:, 1:] == at[:, :-1] for at in (posts, posts.T)))
    return np.asarray(slight & sealing)


def _ridges(colours: Array, ys: Array, xs: Array, thickness: float) -> tuple[Array, Array]:
    """At nine places along each side: how much darker it is than the floor, and its colour."""
    level = _level_ridges(colours, ys, xs, thickness)
    upright = _level_ridges(cv2.transpose(colours), xs, ys, thickness)
    return interleaved(level[0], upright[0]), interleaved(level[1], upright[1])


def _level_ridges(colours: Array, ys: Array, xs: Array, thickness: float) -> tuple[Array, Array]:
    def band(start: float, end: float, reduce: np.ufunc) -> Array:
        return _along(_bands(colours, ys + start, ys + end, reduce), xs, thickness).astype(np.int16)

    reach, half = _reach_of(ys, thickness), np.diff(ys).min() / 2 + 0.5
    colours = cv2.blur(colours, (int(half / 8) | 1, 1))  # Less grain.
    darkest = band(-reach, reach, np.minimum)
    floor = np.minimum(band(-half, -reach, np.maximum), band(reach, half, np.maximum))
    return max_channel(floor - darkest) / max_channel(floor).clip(60).astype(np.float32), darkest


def _best_grid(ink: Array, thickness: float) -> tuple[Array, Array] | None:
    """The y and x of the lines of the grid that best explains the ink."""
    widest = thickness + min(stroke(~ink), len(ink)) / 2 + 1
    votes = _votes(ink.T, widest, thickness), _votes(ink, widest, thickness)
    pitches = [_pitches(axis, thickness) for axis in votes]
    for own, other in (pitches, pitches[::-1]):  # Where few lines show, cells may be square.
        own += [pitch for pitch in other[:1] if all(abs(pitch / each - 1) > 0.1 for each in own)]
    reach = brush(2.5 * min(stroke(~ink, 0.65), len(ink) / 4))
    area = cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_CLOSE, reach, borderValue=0) > 0
    best, most = None, 0.0
    tried = map(_line_sets, votes, pitches, (ink.T, ink), [thickness] * 2, [widest] * 2)
    for (ys, level), (xs, upright) in product(*tried):
        down, across = np.diff(ys).mean(), np.diff(xs).mean()
        if not 0.3 < down / across < 3.3:
            continue
        cover = interleaved(_along(level, xs, thickness), _along(upright, ys, thickness)).mean(
            axis=2
        )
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


def _bands(values: Array, starts: Array, ends: Array, reduce: np.ufunc) -> Array:
    """The least or greatest value of each column, over each band of rows."""
    limits = np.rint([starts, ends]).astype(int).clip(0, len(values) - 1).T
    return np.array([reduce.reduce(values[first : max(first + 1, end)]) for first, end in limits])


def _along(rows: Array, lines: Array, thickness: float) -> Array:
    """Nine samples of each row between each two lines, clear of the walls on those lines."""
    room = (np.diff(lines) - thickness).clip(0)[:, None]
    places = lines[:-1, None] + thickness / 2 + room * _SAMPLES
    return rows[:, places.astype(int).clip(0, rows.shape[1] - 1)]


def _reach_of(lines: Array, thickness: float) -> float:
    """How far from its line a wall may stray."""
    return float(thickness / 2 + 0.2 * max(0, np.quantile(np.diff(lines), 0.25) - thickness))


def _votes(ink: Array, widest: float, thickness: float) -> Array:
    """For each half pixel across, how much vertical line is centred there."""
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
    """Candidate grid lines, evenly spaced or in pairs as in ribbons, with the ink along them."""
    first, last = np.flatnonzero(ink.any(axis=0))[[0, -1]] + (thickness / 2, 1 - thickness / 2)
    for pitch in pitches:
        sets = [lines := _walk(votes, pitch, first, last)]
        rest = votes * (abs(np.arange(len(votes)) / 2 - lines[:, None]).min(axis=0) > 0.1 * pitch)
        if rest.sum() > 0.35 * votes.sum():
            sets.append(np.sort([*lines, *_walk(rest, pitch, first, last)]))
        for lines in sets:
            if len(lines) > 1 and np.diff(lines).min() > thickness:
                reach = min(_reach_of(lines, thickness), widest / 2 + 1)
                yield lines, _bands(ink.T, lines - reach, lines + reach, np.maximum)


def _walk(votes: Array, pitch: float, first: float, last: float) -> Array:
    """Grid lines about `pitch` apart, from the strongest outwards, each moved onto nearby ink."""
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


def _as_ribbons(maze: WallMap) -> WallMap | None:
    """The maze whose passages or walls are drawn in outline, if this is one."""
    widths = np.diff(maze.ys[::2])
    for before in product((0, 2), repeat=2):  # Add a blank band where the passages come first.
        margins = [
            (at, (3 - size - at) % 4) for size, at in zip(maze.walls.shape, before, strict=True)
        ]
        first, least = before[0] // 2, 0.85 if before[0] else 1.15
        if len(widths) < 4 or widths[1 - first :: 2].mean() < least * widths[first::2].mean():
            continue
        walls, doubts, ys, xs = _padded(maze, margins)
        # A link between two cells has two rails along it or a wall across it, never both.
        closed = _across(walls)
        rails = interleaved(*(1 * at[1::4, 2:-1:4] + at[1::4, 4::4] for at in (walls, walls.T)))
        links, crossings = (closed | (rails > 0)).sum(), (closed & (rails == 2)).sum()
        if (rails[1:-1, 1:-1] == 1).sum() > 0.03 * links or crossings > 0.35 * links:
            continue
        if crossings:
            raise not_a_maze(_CROSSING)
        closed[::2, ::2] = grown(closed)[::2, ::2]
        return WallMap(
            "a drawing of ribbons", "cell", closed, ys[1::2], xs[1::2], doubts=_across(doubts)
        )
    return None


def _as_lines_to_follow(maze: WallMap, view: Upright) -> WallMap | None:
    """The maze whose passages are these lines, if they form one tree and enclose no maze."""
    inside = inside_of(maze.walls)
    one_piece = parts(maze.walls).max() == 1 and not maze.doubts.any()
    if (gaps := len(gaps_in(maze.walls, inside))) < (1 if one_piece else 4):
        return None
    start, goal = _labelled_joints(maze, view.lettering) or (None, None)
    ink = grown(view.ink)
    ys, xs = maze.ys[::2].astype(int), maze.xs[::2].astype(int)
    level, upright = ink[ys, : xs[-1]], ink.T[xs, : ys[-1]]
    unbroken = interleaved(*map(np.minimum.reduceat, (level, upright), (xs[:-1], ys[:-1]), (1, 1)))
    one_piece &= (unbroken | ~maze.walls).ravel()[1::2].all()  # Else one passes under another.
    if start and not one_piece:
        raise not_a_maze(_CROSSING)
    sizes = np.bincount(parts(inside & ~maze.walls).ravel(), minlength=2)[1:]
    if not start and (not one_piece or gaps < 4 or sizes.max() > 0.9 * sizes.sum()):
        return None
    ways, _, ys, xs = _padded(maze, [(1, 1), (1, 1)])
    style = maze.style.replace("walls", "lines to follow")
    return WallMap(style, "cell", ~ways, ys, xs, start, goal)


def _across(squares: Array) -> Array:
    """For ribbons: the sides between two cells that a line closes."""
    return interleaved(*(at[::4, 3::4] | at[2::4, 3::4] for at in (squares, squares.T)))


def _padded(maze: WallMap, margins: list[tuple[int, int]]) -> list[Array]:
    axes = zip((maze.ys, maze.xs), margins, strict=True)
    places = [np.pad(at, margin, "reflect", reflect_type="odd") for at, margin in axes]
    return [np.pad(maze.walls, margins), np.pad(maze.doubts, margins), *places]


def _labelled_joints(maze: WallMap, lettering: Array) -> list[MarkedEnd]:
    """The two joints that have a word beside them, if it is joints and not gaps that do."""
    joints, pitch, found = np.argwhere(maze.walls[::2, ::2]), maze.xs[2] - maze.xs[0], []
    places = np.column_stack([maze.xs[::2][joints[:, 1]], maze.ys[::2][joints[:, 0]]])
    for _, _, middle, wide, tall in signs_in(lettering):
        offsets = abs(places - (middle.real, middle.imag))
        nearest = np.hypot(*offsets.T).argmin()
        away = (offsets[nearest] - (wide / 2, tall / 2)).max()
        in_line = offsets[nearest].min() < 0.25 * pitch
        if in_line and 0.3 * pitch < away < 0.8 * pitch + tall and 1.2 < wide / tall < 7:
            found.append(tuple(joints[nearest].tolist()))
    return [MarkedEnd((place,), "label") for place in sorted(found) if len(found) == 2]
