"""Making a puzzle's lines flow: the region to fill, where the ends go, and the checks."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import shapely

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.geometry import curves, regions
from labyrinth.geometry.nearby import as_complex, nearest_segments
from labyrinth.geometry.relaxing import POST_STEP, Aim, Shore, relaxed
from labyrinth.geometry.web import Web
from labyrinth.jobs.request import Request
from labyrinth.layout.common.tone import Tone
from labyrinth.model.design import Design
from labyrinth.model.drawing import Frame
from labyrinth.model.flow import Flow, outer_ends
from labyrinth.model.silhouette import read_figure

_ROUNDS, _ROUNDS_FOR_A_PICTURE, _LEAST_ROUNDS = 18, 28, 8
_LOOSER = 1.03  # Lines are this much farther apart than on tiles, which leaves them room to bend.
_LOOSER_WALKED = 1.25  # of the gap that a field needs
_LIGHTEST, _DARKEST = 0.55, 2.1  # densities of line
_LEAST_GAP = 0.45  # of the spacing where lines are densest
_CORNER, _TIP = 1.0, 0.4  # the radii, in grid units, of a frame's corners and of a figure's tips
_FARTHEST_SLIDE = 2  # grid units


class Room(NamedTuple):
    """Where lines may flow, in grid units."""

    figure: Any = None  # the region of a mask
    site: Any = None  # the region that centre lines must keep to on a wall or a field
    may_end: Callable[[Array], Array] | None = None
    walked: bool = False
    darkness: Callable[[Array], Array] | None = None
    stays: bool = False
    inside: Array | None = None


class _Effort(NamedTuple):
    rounds: float  # of the usual number
    looser: float
    moved: float  # how far lines may be moved to bring them within a figure, in grid units


# Each is tried if the one before fails the checks.
_EFFORTS = (
    _Effort(1, 1, 2),
    _Effort(1, 1.06, 1.2),
    _Effort(0.7, 1.12, 0.6),
    _Effort(0.5, 1.2, 0),
    _Effort(0, 1, 0),
)


def flowed(design: Design, request: Request) -> Design:
    """The design with its lines relaxed, in the room that the request gives them."""
    return replace(design, flow=_relaxed(design.body, _room(design, request)))


def _room(design: Design, request: Request) -> Room:
    layout, grid, size = request.layout, request.grid, design.size
    room = Room(walked=layout.walked, stays=bool(request.values.keys() & {"reveal", "aerial"}))
    if grid.mask is not None and "ground" not in design.request:
        mask = read_figure(grid.mask, grid.invert_mask)
        room = room._replace(figure=regions.traced(mask.smooth(), mask.box(size)))
    if layout.is_shaped:
        plot = layout.plot(request.kind.grain(request, layout.style), size)
        x, y = np.meshgrid(*(np.arange(-1.95, side + 2, 0.1) for side in size))
        held = plot.holds(np.column_stack([x.ravel(), y.ravel()]), 0.05).reshape(x.shape)
        site = regions.traced(255.0 * held, (-2, -2, size[0] + 2, size[1] + 2))
        room = room._replace(site=site, may_end=plot.may_end)
    if request.paint.tone:
        room = room._replace(darkness=Tone(request.paint.tone, size, False).darkness)
    return room


def _relaxed(body: Any, room: Room) -> Flow:
    frame = body.frame("line")
    before, is_path, gates = _web_of(body, frame, room.walked)
    has_walls = not is_path.all()
    taken = tiles = _hull(before)
    if room.figure is not None or room.site is not None:
        tiles = _squares(
            frame.inside if body.cells == "square" or room.inside is None else room.inside
        )
        taken &= tiles.buffer(max(frame.overhang, 0))
    spacing = _LOOSER * (taken.area / before.reached[-1])
    if room.walked:
        spacing = max(spacing, _LOOSER_WALKED * frame.spacing)
    ends = before.arms_at(outer_ends(frame), is_path)
    # The rim is the walls with a face beside them that no path borders.
    sides, is_open = (
        before.faces.reshape(-1, 2),
        ~np.isin(before.faces, before.faces[is_path.repeat(2)]),
    )
    rim = is_open.reshape(-1, 2).any(axis=1) & (sides[:, 0] != sides[:, 1])
    density = _density(room)
    rounds = _LEAST_ROUNDS if room.stays else _ROUNDS_FOR_A_PICTURE if room.darkness else _ROUNDS
    for effort in _EFFORTS:
        region = _region(frame, room, tiles, taken, effort.moved, has_walls)
        shore, ground = Shore.of(region), _points_in(region)
        goals = _goals(
            shore, region, before.arms[0][ends], room, spread=not (has_walls or room.walked)
        )
        aim = Aim(
            shore, ground, region.area, spacing * effort.looser, density, rim, gates, ends, goals
        )
        after = relaxed(before, aim, max(round(rounds * effort.rounds), _LEAST_ROUNDS))
        if not after.is_like(before):
            continue
        gap = after.narrowest(is_path, frame.spacing)
        clear = 2 * after.narrowest(~gates, frame.spacing / 2) if has_walls else gap
        least = (
            frame.spacing
            if room.walked
            else _LEAST_GAP * (1 + has_walls) * spacing / density(ground).max()
        )
        points = after.at(*after.samples(0.2))[0]
        stays_in = shapely.contains_xy(region.buffer(0.12), points.real, points.imag).all()
        if clear >= min(least, frame.spacing) and stays_in:
            return Flow(
                body, before, after, is_path, round(gap, 3), round(clear / frame.spacing, 3)
            )
    raise LabyrinthError(
        "The lines have no room to flow in this shape. Use a larger --size, or --no-flow."
    )


def _web_of(body: Any, frame: Frame, walked: bool) -> tuple[Web, Array, Array]:
    """The paths and any walls between them; which stretches are paths; and which close gates."""
    corridors, walls, bars = body.corridors("line"), curves.segments([]), curves.segments([])
    if not (
        walked or len(corridors.crossings)
    ):  # Where paths cross, any walls are only their outlines.
        drawn = np.concatenate([it.segments for it in body.draw("line", frame.line).lines])
        if (
            _are_on(curves.divided(drawn, np.full(len(drawn), 2))[1::2], corridors.segments).mean()
            < 0.5
        ):
            walls, bars = drawn, _bars(drawn, frame)
    web = Web.of_lines(np.concatenate([corridors.segments, walls, bars]))
    every = np.arange(len(web.counts))
    middles = web.at(every, web.lengths / 2)[0].view(float).reshape(-1, 2)
    is_path = _are_on(middles, corridors.segments) if len(walls) else every >= 0
    return web, is_path, _are_on(middles, bars) & ~is_path


def _are_on(points: Array, lines: Array) -> Array:
    spots = as_complex(points)
    are_on: Array = nearest_segments(curves.flattened(lines), spots, 0 * spots, 0.15)[2] < 0.02
    return are_on


def _bars(walls: Array, frame: Frame) -> Array:
    """Lines from each end to the posts of its gate. They close the rim, and are never drawn."""
    sides = curves.divided(walls, np.rint(curves.lengths(walls)).clip(1).astype(int))
    posts, found = as_complex(sides[:, :4].reshape(-1, 2)), []
    for end in (it for it in frame.ends if it.dx or it.dy):
        seen = (posts - complex(end.x, end.y)) / complex(end.dx, end.dy)
        for side in (1, -1):
            post = posts[
                np.where(side * seen.imag > 0, abs(seen) + 3 * abs(seen.real), np.inf).argmin()
            ]
            found.append((end.x, end.y, post.real, post.imag, 0))
            # A speck makes a node of the post, and is then dropped from the web.
            found.append((post.real, post.imag, post.real + 0.004, post.imag + 0.003, 0))
    return curves.segments(found)


def _hull(web: Web) -> Any:
    """The rectangle, disc or other convex shape that the lines lie in."""
    hull = shapely.linestrings(web.segments[:, :4].reshape(-1, 2)).convex_hull.buffer(0.01)
    radius = shapely.minimum_bounding_radius(hull)
    disc = shapely.minimum_bounding_circle(hull).centroid.buffer(radius, 90)
    plain = min(disc, hull.envelope, key=shapely.area)
    return plain if hull.area > 0.88 * plain.area else hull


def _squares(inside: Array) -> Any:
    row, col = np.nonzero(np.diff(inside, axis=1, prepend=False, append=False))
    return shapely.union_all(shapely.box(col[::2], row[::2], col[1::2], row[::2] + 1))


def _region(frame: Frame, room: Room, tiles: Any, taken: Any, moved: float, has_walls: bool) -> Any:
    """The true outline, widened where lines would have to move too far to fit in it."""
    beyond = max(frame.overhang, 0)
    region = shapely.box(-beyond, -beyond, frame.cols + beyond, frame.rows + beyond)
    if room.figure is None and room.site is None:
        return _opened(taken & region, min(_CORNER, min(frame.cols, frame.rows) / 4))
    if room.figure is not None:
        figure = _opened(room.figure.buffer(-0.12), _TIP * (1 + has_walls / 2))
        # Bridges between a mask's pieces, and necks that are too thin for their lines.
        lost = (tiles.buffer(-0.6) - room.figure) | (taken - figure.buffer(moved))
        region &= (figure | (lost.buffer(1.4) & taken)).buffer(0.15).buffer(-0.15)
    if room.site is not None:
        region &= room.site
    parts = shapely.get_parts(_opened(region & taken.buffer(3), _TIP))
    return shapely.multipolygons(parts[shapely.intersects(parts, taken)])


def _opened(region: Any, radius: float) -> Any:
    """Without what a disc of this radius cannot reach."""
    return region.buffer(-radius).buffer(radius).simplify(0.002)


def _points_in(region: Any) -> Array:
    left, top, right, bottom = region.bounds
    x, y = np.meshgrid(np.arange(left + 0.25, right, 0.5), np.arange(top + 0.25, bottom, 0.5))
    points: Array = (x + 1j * y)[shapely.contains_xy(region, x, y)]
    return points


def _density(room: Room) -> Callable[[Array], Array]:
    def density(points: Array) -> Array:
        if not room.darkness:
            return np.ones(len(points))
        darkness = room.darkness(np.column_stack([points.real, points.imag]))
        return _LIGHTEST + (_DARKEST - _LIGHTEST) * darkness

    return density


def _goals(shore: Shore, region: Any, ends: Array, room: Room, spread: bool) -> Array:
    """The post for each end. Ends keep their order, and slide to even out the gaps between them."""
    posts = shore.beside(ends)
    for lost in np.flatnonzero(posts < 0):
        posts[lost] = abs(shore.posts - ends[lost]).argmin()
    order = np.argsort(posts, kind="stable")
    posts, rings = posts[order], shore.rings[posts[order]]
    first, size = np.searchsorted(shore.rings, rings), np.bincount(shore.rings)[rings]
    following = np.where(
        np.roll(rings, -1) == rings,
        np.roll(np.arange(len(posts)), -1),
        np.searchsorted(rings, rings),
    )
    # An end needs open ground ahead of it for its label.
    ahead = shore.posts - 1.2 * shore.inwards
    is_fit = ~shapely.contains_xy(region.buffer(0.6), ahead.real, ahead.imag)
    if room.may_end:
        is_fit &= room.may_end(np.column_stack([shore.posts.real, shore.posts.imag]))
    if not spread:  # A gate is best where the rim runs straight.
        is_fit &= abs(np.roll(shore.inwards, 7) - np.roll(shore.inwards, -7)) < 0.4
    steps = round(_FARTHEST_SLIDE / POST_STEP)
    if not room.walked:
        near = (
            first[:, None]
            + ((posts - first)[:, None] + sorted(range(-steps, steps), key=abs)) % size[:, None]
        )
        posts = near[np.arange(len(posts)), is_fit[near].argmax(axis=1)]
    for _ in range(steps * spread):
        gaps = (posts[following] - posts) % size
        onward = np.trunc((gaps - gaps[np.argsort(following)]) / 3).clip(-1, 1).astype(int)
        slid = first + (posts + onward - first) % size
        posts = np.where(is_fit[slid] | ~is_fit[posts], slid, posts)
    return posts[np.argsort(order)]
