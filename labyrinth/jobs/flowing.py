"""Making a puzzle's lines flow: the region to fill, where the ends go, and the checks."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import shapely

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.geometry.lattice import xy
from labyrinth.geometry.relaxing import POST_STEP, Aim, Manner, Shore, relaxed
from labyrinth.geometry.web import Web
from labyrinth.jobs.flow_density import apart_from, for_tone
from labyrinth.jobs.flow_web import ground_of_picture, web_of
from labyrinth.jobs.request import Request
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

# In grid units.
_CORNER, _TIP = 1.0, 0.35  # the radii of a frame's corners and of a figure's tips
_INK, _INK_OF_WALLS = 0.22, 0.1  # how far that reaches beyond the ends of lines
_GIVE = 0.06  # how far lines may press beyond the shore
_LABEL = 1.5  # the room for one, ahead of its end
_HOLLOW = 1.1  # the radius of the hollow that an end in a slit gets for its label
_COURT = 4  # how far a forecourt reaches, ahead and to either side
_FARTHEST_SLIDE = 2  # of ends along the shore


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
        self.picture = ground_of_picture(design)
        self.before, self.is_path, self.gates, self.fixed = web_of(
            design, self.frame, self.plot, self.picture
        )
        self.has_walls = not self.is_path.all()
        self.ends = self.before.arms_at(outer_ends(self.frame), self.is_path)
        self.tiles = _covered(design, self.frame, self.before)
        self.spacing = self.tiles.area / self.before.reached[-1]
        self.density, self.rounds = partial(for_tone, design, request, self.spacing), _ROUNDS
        if self.picture:
            self.density = partial(apart_from, self.picture)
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
