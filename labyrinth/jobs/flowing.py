"""Making a puzzle's lines flow: the region to fill, where the ends go, and the checks."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import shapely

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.geometry import curves
from labyrinth.geometry.curves import segments_between
from labyrinth.geometry.lattice import xy
from labyrinth.geometry.nearby import as_complex, nearest_segments
from labyrinth.geometry.relaxing import POST_STEP, Aim, Manner, Shore, relaxed
from labyrinth.geometry.web import Web
from labyrinth.jobs.request import Request
from labyrinth.layout.common.painting import LinePainter
from labyrinth.model.design import Design
from labyrinth.model.drawing import Frame
from labyrinth.model.flow import Flow, outer_ends
from labyrinth.model.kind import Grain, Plot

_LINES = Manner(
    (0.06, 0.025), core=0.97, squaring=0.04, evening=0, stretch=1, margin=0.55, grip=0.2
)
# The paths between walls hold those apart, so they can push gently.
_WALLS = _LINES._replace(repulsion=(0.04, 0.02), core=0.92, squaring=0.05, margin=0.8)
_WALKED = _LINES._replace(repulsion=(0.1, 0.05), evening=0.3, stretch=0.85, margin=0.1, grip=1)
_ROUNDS, _ROUNDS_FOR_A_PICTURE, _LEAST_ROUNDS = 18, 28, 8
_CLOSER = 0.98  # Lines aim to lie a little closer than on tiles, since they slacken at last.
_LOOSER_WALKED = 1.24  # than the gap that a field needs
_LEAST_GAP = 0.45  # of the spacing where lines are densest
_LIGHTEST, _DARKEST, _DARKEST_BY_PEN = 0.7, 1.7, 3.0  # densities of line, for a picture
_FINEST_SPACING, _FINEST_IN_LINES = 0.85, 3  # that eyes can follow: in mm, and in widths of line
_PIXELS, _STEEPEST = 4, 0.6  # to a tile, in a map of the spacing; and its greatest slope

# In grid units.
_DETAIL = 4  # A picture's features that are smaller than this are brought out.
_CORNER, _TIP = 1.0, 0.35  # the radii of a frame's corners and of a figure's tips
_INK, _INK_OF_WALLS = 0.22, 0.1  # how far that reaches beyond the ends of lines
_GIVE = 0.06  # how far lines may press beyond the shore
_LABEL = 1.5  # the room for one, ahead of its end
_HOLLOW = 1.1  # the radius of one
_COURT = 4  # how far a forecourt reaches, ahead and to either side
_FARTHEST_SLIDE = 2  # of ends along the shore
_BREAK, _MOAT = 2.0, 0.7  # half the widest gap in a picture's outline; more crop round it

_Density = Callable[[Array], Array]


class _Effort(NamedTuple):
    rounds: float  # of the usual number
    looser: float
    moved: float  # how far lines may be moved to bring them within a figure, in grid units
    growth: float  # how far they may spread beyond their tiles
    slide: float  # of the farthest
    contrast: float  # of a picture: how sharply the spacing may change


# Each is tried if the one before fails the checks.
_EFFORTS = (
    _Effort(1, 1, 2, 3, 1, 1),
    _Effort(1, 1.04, 2, 3, 0.4, 0.6),
    _Effort(0.8, 1.08, 1, 1, 0.7, 0.4),
    _Effort(0.6, 1.15, 0.3, 0.3, 0, 0.2),
    _Effort(0, 1, -9, 0.1, 0, 0.1),
)


class _Doubtful(Exception):
    """Curves that must not be written. Its text says what the lines would do."""


def flowed(design: Design, request: Request, plot: Plot) -> Design:
    """The design with its lines relaxed, in the room that the request gives them."""
    relaxation = _Relaxation(design, request, plot)
    for effort in _EFFORTS:
        aim = relaxation.aim(effort)
        rounds = max(round(relaxation.rounds * effort.rounds), _LEAST_ROUNDS)
        try:
            return relaxation.checked(relaxed(relaxation.before, aim, rounds), aim)
        except _Doubtful as doubt:
            fault = str(doubt)
    raise LabyrinthError(f"Flowing lines would {fault} here. Use --no-flow.")


class _Relaxation:
    """A puzzle on its tiles, and all that bounds its flow."""

    def __init__(self, design: Design, request: Request, plot: Plot) -> None:
        self.design, self.layout, self.frame = design, request.layout, design.body.frame("line")
        # A field's pitch was chosen for the gap that its own style leaves between paths.
        self.gap = design.body.frame(self.layout.style if plot.walked else "line").spacing
        if plot.walked and plot.room is None:
            grain = Grain(self.gap, self.frame.overhang)
            plot = replace(plot, room=self.layout.plot(grain, design.size).room)
        self.gap = Grain(self.gap).flowing().spacing if plot.walked else self.gap
        self.plot, self.figure = plot, plot.figure and plot.figure()
        self.picture = _ground_of_picture(design)
        self.before, self.is_path, self.gates, self.fixed = _web_of(
            design, self.frame, self.plot, self.picture
        )
        self.has_walls = not self.is_path.all()
        self.ends = self.before.arms_at(outer_ends(self.frame), self.is_path)
        self.tiles = _covered(design, self.frame, self.before)
        self.spacing = self.tiles.area / self.before.reached[-1]
        self.density, self.rounds = partial(_density, design, request, self.spacing), _ROUNDS
        if self.picture:
            self.density = partial(_apart_from, self.picture)
        self.manner = _WALKED if plot.walked else _WALLS if self.has_walls else _LINES
        if request.paint.tone:
            self.rounds = _ROUNDS_FOR_A_PICTURE
            self.manner = self.manner._replace(repulsion=(0.1, 0.06), evening=0.5)
        if "reveal" in request.values:  # The farther its lines wander, the more the figure blurs.
            self.rounds = _LEAST_ROUNDS

    def aim(self, effort: _Effort) -> Aim:
        before, plot, region = self.before, self.plot, self._region(effort)
        shore = Shore.of(region)
        goals = self._goals(shore, region, effort.slide)
        # An end in a slit gets a hollow for its label.
        ahead = shapely.points(xy(shore.posts[goals] - _HOLLOW * shore.inwards[goals]))
        is_cramped = shapely.dwithin(region, ahead, 0.8 * _HOLLOW)
        if is_cramped.any() and not (plot.walked or self.has_walls):
            places, hollows = shore.posts[goals], shapely.buffer(ahead[is_cramped], _HOLLOW)
            region = _opened(region - shapely.union_all(hollows), _TIP)
            shore = Shore.of(region)
            goals = abs(shore.posts - places[:, None]).argmin(axis=1)
        spacing = _CLOSER * region.area / before.reached[-1]
        if plot.walked:
            spacing = max(spacing, _LOOSER_WALKED * self.gap)
        # The rim is the walls with a face beside them that no path borders.
        sides = before.faces.reshape(-1, 2)
        is_outer = ~np.isin(sides, sides[self.is_path]).all(axis=1)
        return Aim(
            shore=shore,
            ground=_points_in(region),
            area=region.area,
            spacing=spacing * effort.looser,
            density=self.density(effort.contrast),
            manner=self.manner,
            rim=is_outer & (sides[:, 0] != sides[:, 1]),
            gates=self.gates,
            fixed=self.fixed,
            ends=self.ends,
            goals=goals,
        )

    def checked(self, after: Web | None, aim: Aim) -> Design:
        """The design with these curves, if they are the same puzzle, clear, and on their site."""
        before, frame, plot = self.before, self.frame, self.plot
        if not (after and after.is_like(before, self.is_path)):
            raise _Doubtful("run into each other")
        gap = clear = after.narrowest(self.is_path, self.gap)
        if self.has_walls:
            clear = 2 * after.narrowest(~self.gates, self.gap / 2)
        least = _LEAST_GAP * (1 + self.has_walls) * aim.spacing / aim.density(aim.ground).max()
        if clear < (self.gap if plot.walked else min(least, self.gap)):
            raise _Doubtful("lie too close together")
        if plot.room is not None:
            stretch, along = after.samples(0.1)
            points = xy(after.at(stretch, along)[0][~self.fixed[stretch]]).T
            if not shapely.contains_xy(
                plot.room.buffer(_INK / 2 * (not plot.walked)), *points
            ).all():
                raise _Doubtful("leave the site")
        posts = aim.shore.beside(tips := after.arms[0][self.ends])
        if (posts < 0).any() or (abs(aim.shore.posts[posts] - tips) > aim.spacing).any():
            raise _Doubtful("end short of the outline")
        scale, outwards = (
            round(min(clear / frame.spacing, 1), 3),
            -aim.shore.inwards[posts].round(2),
        )
        flow = Flow(self.design.body, before, after, self.is_path, outwards, gap, scale)
        flowing = replace(self.design, flow=flow)
        if (faults := self._faults(flowing)) and faults > self._faults(self.design):
            raise _Doubtful("end where the site has no room")
        return flowing

    def _faults(self, design: Design) -> float:
        """How many ends a field cannot serve; infinite if a design or its labels do not fit."""
        if self.frame.inside.all() and not self.layout.is_shaped:
            return 0
        with suppress(LabyrinthError), notes.collected():
            self.layout.check(design)
            return len(self.layout.unserved(design, self.plot)) if self.plot.walked else 0
        return np.inf

    def _region(self, effort: _Effort) -> Any:
        """The true outline, as far as the lines can be brought to it."""
        frame, plot, beyond = self.frame, self.plot, max(self.frame.overhang, 0)
        # A field's corners are well rounded, unless that closes a neck that a path runs through.
        tip = _CORNER * max(effort.slide, 0.1) if plot.walked else _TIP * (1 + self.has_walls / 3)
        pieces = shapely.get_parts(self.tiles)
        region = shapely.box(-beyond, -beyond, frame.cols + beyond, frame.rows + beyond)
        if self.figure is not None:
            figure = self.figure.buffer(-_INK_OF_WALLS if self.has_walls else -_INK - _GIVE)
            region &= self._bridged(_opened(figure, tip), effort.moved)
        elif plot.room is None:
            region = _opened(_hull(self.before) & region, min(_CORNER, min(self.design.size) / 4))
        else:
            region &= _hull(self.before).buffer(1)
        if plot.room is not None:
            region &= plot.room.buffer(-_GIVE)
        if len(pieces) > 1 or plot.reach is not None:
            region &= self._bays(shapely.envelope(pieces))
        region &= self.tiles.buffer(effort.growth)
        region = _opened(region - self._forecourts(region), tip)
        # No line could leave a hole that the tiles cover, nor reach a part that they miss.
        parts = [
            shapely.Polygon(part.exterior, [*filter(self._is_left_bare, part.interiors)])
            for part in shapely.get_parts(region)
            if part.intersects(self.tiles)
        ]
        return shapely.union_all(parts) if parts else self.tiles

    def _bridged(self, figure: Any, moved: float) -> Any:
        """A figure, with the tiles that join its parts and those too far off to be drawn in."""
        beyond = max(self.frame.overhang, 0)
        slits = shapely.get_parts(figure.buffer(1).buffer(-0.98) - figure.buffer(0.03))
        figure |= shapely.union_all(slits[_join(slits, figure, 0.04)]).buffer(0.05) & self.tiles
        fringe = min(moved, 0.5) + beyond
        strays = shapely.get_parts(self.tiles - figure.buffer(fringe))
        is_far = ~shapely.covers(figure.buffer(moved + beyond), strays)
        kept = strays[is_far | _join(strays, figure, fringe + 0.01)]
        bridges = shapely.union_all(kept).buffer(1 + 2 * beyond) & self.tiles
        return (figure | bridges).buffer(0.15).buffer(-0.15)

    def _bays(self, boxes: Array) -> Any:
        """The boxes round the pieces. Those without ends keep clear of the others' labels."""
        ends = shapely.multipoints(xy(outer_ends(self.frame)))
        has_ends = shapely.distance(boxes, ends) < _GIVE
        bays, rest = shapely.union_all(boxes[has_ends]), shapely.union_all(boxes[~has_ends])
        return bays | (rest - bays.buffer(_LABEL, join_style="mitre"))

    def _forecourts(self, region: Any) -> Any:
        """The ground before each end that would have no room for its label on the outline."""
        ends = [it for it in self.frame.ends if it.dx or it.dy]
        if not (self.plot.may_end and ends):
            return shapely.Polygon()
        tips, ways = np.array([((it.x, it.y), (it.dx, it.dy)) for it in ends]).swapaxes(0, 1)
        walks = shapely.shortest_line(shapely.points(tips), region.boundary)
        is_stuck = ~self.plot.may_end(shapely.get_coordinates(walks)[1::2])
        rays = shapely.linestrings(np.stack([tips, tips + _COURT * ways], axis=1)[is_stuck])
        return shapely.union_all(shapely.buffer(rays, _COURT, cap_style="flat")) - self.tiles

    def _is_left_bare(self, hole: Any) -> bool:
        return self.plot.strict or not self.tiles.contains(shapely.Polygon(hole))

    def _has_room(self, ends: Array, outwards: Array) -> Array:
        """Whether the site allows ends at these points, and labels ahead of them."""
        plot, has_room = self.plot, np.ones(len(ends), bool)
        if plot.room is not None:
            has_room &= shapely.contains_xy(plot.room.buffer(-_GIVE), *xy(ends + outwards).T)
        return has_room & plot.may_end(xy(ends)) if plot.may_end else has_room

    def _goals(self, shore: Shore, region: Any, slide: float) -> Array:
        """The post for each end. Ends keep their order, and slide to even out their gaps."""
        ends = self.before.arms[0][self.ends]
        posts = shore.beside(ends)
        for lost in np.flatnonzero(posts < 0):
            posts[lost] = abs(shore.posts - ends[lost]).argmin()
        if self.plot.walked:  # Its ends stay by its gates, but face the field's edge, and no pond.
            edge = shapely.get_exterior_ring(shapely.get_parts(self.plot.room))
            is_inland = ~shapely.dwithin(
                shapely.multilinestrings(edge), shapely.points(xy(shore.posts)), _TIP
            )
            apart = abs(shore.posts - ends[:, None]) + _COURT * is_inland
            return np.asarray(apart.argmin(axis=1))
        # An end needs open ground ahead of it for its label.
        is_fit = ~shapely.contains_xy(region.buffer(0.6), *xy(shore.posts - 1.2 * shore.inwards).T)
        is_fit &= self._has_room(shore.posts, -shore.inwards)
        if self.has_walls:  # A gate is best where the rim runs straight.
            is_fit &= abs(np.roll(shore.inwards, 7) - np.roll(shore.inwards, -7)) < 0.4
        order = np.argsort(posts, kind="stable")
        posts, rings = posts[order], shore.rings[posts[order]]
        first, size = np.searchsorted(shore.rings, rings), np.bincount(shore.rings)[rings]
        following = (np.arange(len(posts)) + 1) % max(len(posts), 1)
        following = np.where(rings[following] == rings, following, np.searchsorted(rings, rings))
        steps = round(_FARTHEST_SLIDE / POST_STEP)
        # First each goes to the nearest fit post, if that is not half way to a neighbour.
        gaps = (posts[following] - posts - 1) % size
        moves = np.array(sorted(range(-steps, steps), key=abs))[:, None]
        is_own = (3 * moves < gaps) & (-3 * moves < gaps[np.argsort(following)])
        near = first + (posts - first + moves) % size
        posts = near[(is_fit[near] & is_own).argmax(axis=0), np.arange(len(posts))]
        for _ in range(round(steps * slide) * (not self.has_walls)):
            gaps = (posts[following] - posts) % size
            onward = np.trunc((gaps - gaps[np.argsort(following)]) / 3).clip(-1, 1).astype(int)
            slid = first + (posts + onward - first) % size
            posts = np.where(is_fit[slid] | ~is_fit[posts], slid, posts)
        return np.take(posts, np.argsort(order))


def _density(design: Design, request: Request, spacing: float, contrast: float) -> _Density:
    """How closely lines lie at each point, against their usual spacing."""
    if not request.paint.tone or request.layout.walked:
        return lambda points: np.ones(len(points))
    figure, site = request.layout.placed(design)
    painter, pitch = (
        LinePainter(design, figure, request.paint, request.layout.inks, site),
        figure.pitch,
    )
    finest = max(_FINEST_SPACING, _FINEST_IN_LINES * (request.inks.line_width or 0))
    darkest = min(
        max(spacing * pitch / finest, 1), _DARKEST_BY_PEN if request.inks.plotter else _DARKEST
    )
    from scipy import ndimage

    x, y = np.meshgrid(*((np.arange(_PIXELS * side) + 0.5) / _PIXELS for side in design.size))
    darkness = painter.weight(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape)
    # Eyes and lips are only a few lines across, and would be lost at their true contrast.
    darkness = (2 * darkness - ndimage.gaussian_filter(darkness, _DETAIL * _PIXELS)).clip(0, 1)
    spacings = 1 / (_LIGHTEST + (darkest - _LIGHTEST) * darkness)
    # Close lines would slip between the beads of far-flung ones, so spacing changes gradually.
    rise = contrast * _STEEPEST / _PIXELS / spacing
    for _ in range(int(np.ptp(spacings) / rise)):
        spacings = ndimage.grey_erosion(spacings, structure=-rise * np.hypot(*np.mgrid[-1:2, -1:2]))
    densities = 1 / spacings
    return lambda points: ndimage.map_coordinates(
        densities, _PIXELS * xy(points).T[::-1] - 0.5, order=1, mode="nearest"
    )


def _web_of(
    design: Design, frame: Frame, plot: Plot, picture: Any
) -> tuple[Web, Array, Array, Array]:
    """The paths and any walls between them; and which stretches are paths, gates and a picture."""
    corridors = design.corridors("line")
    walls = bars = curves.segments([])
    # Where paths cross, any walls are only their outlines.
    if not (plot.walked or len(corridors.crossings)):
        drawn = np.concatenate([it.segments for it in design.draw("line", frame.line).lines])
        halves = curves.divided(drawn, np.full(len(drawn), 2))
        if _are_on(as_complex(halves[1::2]), corridors.segments).mean() < 0.5:
            walls, bars = drawn, _bars(drawn, frame)
    cuts = shapely.intersection(picture.boundary, _strings(corridors.segments) if picture else None)
    specks = _specks(as_complex(shapely.get_coordinates(cuts)))
    web = Web.of_lines(np.concatenate([corridors.segments, walls, bars, specks]))
    middles = web.at(np.arange(len(web.counts)), web.lengths / 2)[0]
    is_path = _are_on(middles, corridors.segments) if len(walls) else np.ones(len(middles), bool)
    return (
        web,
        is_path,
        _are_on(middles, bars) & ~is_path,
        shapely.contains_xy(picture, *xy(middles).T),
    )


def _ground_of_picture(design: Design) -> Any:
    """Where a field's paths draw a figure for the air, and so must stay as they are."""
    if (picture := design.corridors("line").picture) is None:
        return shapely.Polygon()
    lines = shapely.union_all(_strings(picture))
    closed = shapely.get_exterior_ring(shapely.get_parts(lines.buffer(_BREAK, 2)))
    ground = shapely.union_all(shapely.polygons(closed)).buffer(-_BREAK)
    return (ground | lines).buffer(0.88)  # The paths to it keep their angles too.


def _apart_from(picture: Any, contrast: float) -> _Density:
    """Densities that leave a band of crop round a picture, by which it stands out."""
    away = partial(shapely.distance, picture)
    spacings = 1 + contrast * _MOAT, 1
    return lambda points: 1 / np.interp(away(shapely.points(xy(points))), (0.2, 2.6), spacings)


def _strings(segments: Array) -> Any:
    return shapely.linestrings(segments[:, :4].reshape(-1, 2, 2))


def _specks(points: Array) -> Array:
    """Each makes a node of its point, and is then dropped from the web."""
    return segments_between(points, points + complex(0.004, 0.003), 0 * points.real)


def _are_on(points: Array, lines: Array) -> Array:
    if not len(lines):
        return np.zeros(len(points), bool)
    are_on: Array = nearest_segments(curves.flattened(lines), points, 0 * points, 0.15)[2] < 0.02
    return are_on


def _bars(walls: Array, frame: Frame) -> Array:
    """Lines from each end to the posts of its gate. They close the rim, and are never drawn."""
    sides = curves.divided(walls, np.rint(curves.lengths(walls)).clip(1).astype(int))
    posts, found = as_complex(sides[:, :4].reshape(-1, 2)), []
    for end in (it for it in frame.ends if it.dx or it.dy):
        seen = (posts - complex(end.x, end.y)) / complex(end.dx, end.dy)
        for side in (1, -1):
            far = np.where(side * seen.imag > 0, abs(seen) + 3 * abs(seen.real), np.inf)
            post = posts[far.argmin()]
            found.append((end.x, end.y, post.real, post.imag, 0))
    bars = curves.segments(found)
    return np.concatenate([bars, _specks(as_complex(bars[:, 2:4]))])


def _hull(web: Web) -> Any:
    """The rectangle, disc or other convex shape that the lines lie in."""
    hull = shapely.linestrings(web.segments[:, :4].reshape(-1, 2)).convex_hull.buffer(0.01)
    radius = shapely.minimum_bounding_radius(hull)
    disc = shapely.minimum_bounding_circle(hull).centroid.buffer(radius, 90)
    plain = min(disc, hull.envelope, key=shapely.area)
    return plain if hull.area > 0.88 * plain.area else hull


def _covered(design: Design, frame: Frame, web: Web) -> Any:
    """The region that the lines lie in, on their tiles."""
    inside, beyond = np.pad(frame.inside, 1), max(frame.overhang, 0)
    if design.body.cells != "square":  # Its frame counts only the squares deep among its cells.
        points = xy(web.at(*web.samples(0.3))[0]) + 1
        inside[tuple(points.astype(int).T[::-1])], beyond = True, 0
    row, col = np.nonzero(np.diff(inside, axis=1, prepend=False, append=False))
    runs = shapely.box(col[::2] - 1, row[::2] - 1, col[1::2] - 1, row[::2])
    return shapely.union_all(runs).simplify(0).buffer(beyond + 0.01, quad_segs=2)


def _join(patches: Array, figure: Any, reach: float) -> Array:
    """Which patches come within reach of two parts of a figure."""
    are_near = shapely.distance(patches[:, None], shapely.get_parts(figure)) < reach
    do_join: Array = are_near.sum(axis=1) > 1
    return do_join


def _opened(region: Any, radius: float) -> Any:
    """Without what a disc of this radius cannot reach."""
    return region.buffer(-radius).buffer(radius).simplify(0.002)


def _points_in(region: Any) -> Array:
    left, top, right, bottom = region.bounds
    x, y = np.meshgrid(np.arange(left + 0.25, right, 0.5), np.arange(top + 0.25, bottom, 0.5))
    points: Array = (x + 1j * y)[shapely.contains_xy(region, x, y)]
    return points
