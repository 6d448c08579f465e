"""From a design on its site to the survey that crews build from."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.units import FOOT, Paper
from labyrinth.geometry import curves, escapes, regions
from labyrinth.geometry.chains import joined
from labyrinth.geometry.escapes import Ways
from labyrinth.geometry.regions import Region
from labyrinth.layout.common.ground import Placement
from labyrinth.layout.field import site_plan, stake_out, tapes, ways
from labyrinth.layout.field.land import Land, Site
from labyrinth.layout.field.site_plan import WALKING_METRES_A_MINUTE, Shown, Squares
from labyrinth.layout.field.stake_out import Point
from labyrinth.model.design import Design
from labyrinth.model.document import Sheet
from labyrinth.model.drawing import Frame
from labyrinth.model.kind import Grain
from labyrinth.model.survey import Mark, Survey
from labyrinth.text import words
from labyrinth.text.words import one_line, say, say_count

_PIECES_AN_ARC = 8
_TURNS = np.radians([0, 45, -45, 22.5, -22.5, 67.5, -67.5, 90, -90])
_LEAST_LOOP = 5.2  # spacings round a piece of crop. A smaller one is a crumb.
_ANOTHER_MAZE = 1.1  # may have a longer walk out
_DETOUR = 2  # tiles; straight on is kept unless it is this much longer


class Surveyed(NamedTuple):
    shown: Shown
    path_length: float  # in metres
    figures: Mapping[str, float]  # for the report, beside those that every field has


class SettingOut(ABC):
    """A design on its site, with one way of setting it out. Widths are millimetres."""

    design: Design
    frame: Frame
    site: Site
    land: Land
    at: Placement
    path_width: float
    wall_width: float

    @abstractmethod
    def check(self) -> None:
        """Refuses a design that cannot be set out here."""

    @abstractmethod
    def surveyed(self) -> Surveyed: ...

    @abstractmethod
    def sheets(self, shown: Shown) -> Iterator[Sheet]:
        """The sheets that follow the site plan."""

    @abstractmethod
    def totals(self, report: Mapping[str, float], survey: Survey) -> list[str]:
        """The measurements in words, for the plan and for the terminal."""

    @property
    def _squares(self) -> Squares:
        return Squares(self.frame.cols, self.frame.rows, *(length / 1000 for length in self.at))

    def _in_metres(self, lines: Array) -> Array:
        return curves.placed(lines, *(length / 1000 for length in self.at))

    def _survey(self, mowing: list[Array], stakes: Array, **lines_and_points: Any) -> Survey:
        anchor, land = self.land.anchor, shapely.transform(self.land.shape, lambda at: at / 1000)
        within = shapely.Polygon(land.exterior).buffer(0.001 - self.path_width / 2000)
        pegs = tapes.base_pegs(land).round(5) + 0.0
        return Survey(
            stakes=stakes,
            pegs=pegs,
            fixes=tapes.fixes(stakes, pegs, land),
            mowing=tuple(_kept_within(route, within) for route in mowing),
            title=one_line(self.design.wording().title),
            land=land,
            path_width=self.path_width / 1000,
            imperial=self.site.imperial,
            anchor=anchor,
            bearing=anchor.bearing if anchor else self.site.field.bearing or 0.0,
            **lines_and_points,
        )


def _kept_within(route: Array, region: Region) -> Array:
    """A route that turns back wherever it would leave the region."""
    steps = shapely.linestrings(np.stack([route[:-1], route[1:]], axis=1))
    leaves = ~shapely.contains_properly(region, steps)
    steps[leaves] = shapely.intersection(steps[leaves], region)
    points = shapely.get_coordinates(steps).round(5)
    kept: Array = points[np.diff(points, axis=0, prepend=np.nan).any(axis=1)]
    return kept


def _corners(line: Array) -> Array:
    """Without the points that lie straight between their neighbours."""
    steps = line[np.append(True, np.hypot(*np.diff(line, axis=0).T) > 1e-6)]
    corners: Array = shapely.get_coordinates(shapely.LineString(steps).simplify(1e-4))
    return corners


class Staked(SettingOut):
    """A puzzle that is set out with stakes and string. Lengths are in grid units."""

    def __init__(self, design: Design, style: str, site: Site, paper: Paper) -> None:
        self.design, self.style, self.site, self.paper = design, style, site, paper
        self.frame = frame = design.frame(style)
        size = frame.cols, frame.rows
        grain = Grain(frame.spacing, frame.overhang)
        will_flow = bool(design.request.get("flow")) and not design.flow
        self.land, self.at = site.place(grain.flowing() if will_flow else grain, size)
        self.shape, self.clear = self.at.to_grid(self.land.shape), site.clear / self.at.pitch
        self.path_width = site.field.path_width
        self.wall_width = frame.spacing * self.at.pitch - self.path_width
        self.apart = (self.path_width + site.field.wall_width) / self.at.pitch  # of centre lines
        self.gates = list(map(self.at.to_grid, self.land.gates(site.field.gate, site.imperial)))
        self.edge, self.barred = self.at.to_grid(self.land.edge), self.at.to_grid(self.land.barred)

    @cached_property
    def perimeter(self) -> Region | None:
        """The path round the field that joins many entrances to its gates, if it has room."""
        if len(self.frame.ends) <= 2 and self.design.body.question.pairs is None:
            return None
        ring = self.at.to_grid(self.site.perimeter(self.land))
        lines = regions.strokes(curves.flattened(self.design.corridors(self.style).segments))
        has_room = shapely.Polygon(ring).buffer(-0.9 * self.apart).contains(lines).all()
        return ring if self.gates and has_room else None

    @cached_property
    def entrances(self) -> list[Point | None]:
        return self.entrances_among(self.design.corridors(self.style).segments)

    def entrances_among(self, paths: Array) -> list[Point | None]:
        """Where each end's straight path meets the edge or the perimeter; None if it cannot.

        An end that faces no way, such as a goal in the middle, stays where it is.
        """
        ends, land, apart = self.frame.ends, self.shape, self.apart
        gates, barred = ([], None) if self.perimeter else (self.gates[::-1], self.barred)
        edge, far = self.perimeter or land.exterior, math.dist(land.bounds[:2], land.bounds[2:])
        lines = curves.flattened(paths)[:, :4].reshape(-1, 2, 2)
        others = shapely.STRtree(shapely.linestrings(lines))
        obstacles, laid = shapely.MultiLineString(list(land.interiors)), list[Region]()
        tips = shapely.points([(end.x, end.y) for end in ends])
        wanted = {int(shapely.distance(gate, tips).argmin()): gate for gate in gates}
        is_rectangle = self.frame.inside.all() and not self.site.is_shaped

        def is_free(path: Region, tip: Region) -> bool:
            if is_rectangle:  # Nothing is in the way.
                return True
            near = others.geometries[others.query(path, "dwithin", apart)]
            beyond = shapely.difference(near, tip.buffer(apart, quad_segs=16))
            distances = np.append(shapely.distance(path, [*beyond, *laid]), np.inf)
            is_blocked = path.distance(obstacles) < 0.99 * self.clear or path.intersects(barred)
            return bool(np.nanmin(distances) > 0.995 * apart and not is_blocked)

        found: list[Point | None] = []
        for index, (end, tip) in enumerate(zip(ends, tips, strict=True)):
            if not (end.dx or end.dy) or not land.covers(tip):
                found.append(tuple(self._inside(np.array(tip.coords))[0]))
                continue
            angles = math.atan2(end.dy, end.dx) + _TURNS
            if gate := wanted.get(index):
                angles = np.append(angles, math.atan2(gate.y - end.y, gate.x - end.x))
            outwards = far * np.column_stack([np.cos(angles), np.sin(angles)]).round(12)
            rays = shapely.linestrings(np.stack([0 * outwards, outwards], axis=1) + tip.coords[0])
            paths = shapely.shortest_line(tip, shapely.intersection(rays, edge))
            paths = paths[~shapely.is_missing(paths)]
            if gate:
                costs = shapely.distance(shapely.get_point(paths, 1), gate)
            else:
                costs = shapely.length(paths) - _DETOUR * (np.arange(len(paths)) == 0)
            paths = paths[np.argsort(costs, kind="stable")]
            path = next((it for it in paths if is_free(it, tip)), None)
            laid += [path] if path else []
            found.append(path.coords[1] if path else None)
        return found

    def sheet_count(self) -> tuple[int, int]:
        across, down = (side / self.at.pitch for side in self.land.size)
        return stake_out.count_sheets(across, down, self.paper)[:2]

    def check(self) -> None:
        self.sheet_count()
        if not self.site.is_shaped:
            return
        lines = regions.strokes(curves.flattened(self.design.corridors(self.style).segments))
        room = self.shape.buffer(-0.98 * self.path_width / 2 / self.at.pitch)
        # A maze's way in ends at its cell's edge, which the approach may carry past the boundary.
        tips = shapely.multipoints([(end.x, end.y) for end in self.frame.ends]).buffer(0.51)
        shapely.prepare(room := room.union(tips))
        if not shapely.contains(room, lines).all():
            raise LabyrinthError(
                "This design's paths would leave the field or enter an obstacle. "
                "Make a new one with these flags."
            )

    def surveyed(self) -> Surveyed:
        corridors, field = self.design.corridors(self.style), self.site.field
        ends = list(zip(self.frame.ends, self.entrances, strict=True))
        steps = curves.segments((end.x, end.y, *at, 0) for end, at in ends if at)
        paths = np.concatenate([corridors.segments, steps])
        paths[:, :4] = self._inside(paths[:, :4].reshape(-1, 2)).reshape(-1, 4)
        paths = paths[curves.lengths(paths) > 1e-6]
        names = dict(words.label_names())
        marks = [
            self._mark("entrance", names.get(end.label, end.label), at or (end.x, end.y))
            for end, at in ends
        ]
        # An entrance that does not reach the edge opens on ground that is to be cleared.
        doors = np.array([at or (end.x, end.y) for end, at in ends if end.dx or end.dy])
        if self.perimeter:
            paths, doors = (
                np.concatenate([paths, self._to_gates(self.perimeter)]),
                shapely.get_coordinates(self.gates),
            )
            marks += [self._mark("gate", say("Gate"), at) for at in doors]
        chained = joined(paths)
        puzzle = ways.of_lines(chained, corridors.crossings, doors.reshape(-1, 2))
        every, route = self._with_escapes(puzzle, corridors.picture), self._route()
        passages = curves.straight(*every.points[every.edges[len(puzzle.edges) :]].reshape(-1, 4).T)
        stakes, strings = stake_out.stakes(np.concatenate([curves.flattened(chained, 2), passages]))
        exits = every.points[np.setdiff1d(every.doors, puzzle.doors)]
        exits = exits[np.argsort(self.shape.exterior.project(shapely.points(exits)))]
        posts = ways.checkpoints(puzzle, field.checkpoints * (route is None))
        if route is not None and field.checkpoints:
            posts = ways.checkpoints_along(route, field.checkpoints)
        for kind, name, places in (
            ("crossing", "X{}", corridors.crossings),
            ("exit", "E{}", exits),
            ("checkpoint", "{}", posts),
        ):
            marks += [self._mark(kind, name.format(n), at) for n, at in enumerate(places, start=1)]
        if stranded := self.entrances.count(None):
            notes.warn(
                f"no path can join {plural(stranded, 'entrance')} to the field's edge. "
                "Clear the ground round the shape, or use fewer --paths."
            )
        lines = curves.polylines(curves.flattened(chained, _PIECES_AN_ARC))
        survey = self._survey(
            centre_lines=tuple(map(self._on_ground, lines)),
            escapes=tuple(self._on_ground(passages[:, :4].reshape(-1, 2, 2))),
            route=None if route is None else self._on_ground(_corners(route)),
            mowing=list(map(self._on_ground, ways.mowing_routes(every))),
            marks=tuple(marks),
            stakes=self._on_ground(stakes),
            strings=strings,
            arcs=self._in_metres(chained) if chained[:, 4].any() else None,
        )
        metres = self.at.pitch / 1000
        figures = {
            "crossings": len(corridors.crossings),
            "longest_walk_out_m": round(ways.longest_walk(every) * metres, 1),
            "exits": len(survey.marked("exit")),
            "passages": len(passages),
            "ropes": 2 * len(passages),
            "mowing_route_m": round(survey.mowing_length, 1),
        }
        if survey.route is not None:
            figures["route_length_m"] = round(shapely.LineString(survey.route).length, 1)
        shown = Shown(survey, self._squares, paths, passages)
        return Surveyed(shown, curves.length(paths) * metres, figures)

    def _inside(self, points: Array) -> Array:
        """Where walls are thick, the outer side of an end cell lies past the field's edge."""
        edge, points = self.shape.exterior, points.copy()
        is_out = ~shapely.intersects_xy(shapely.Polygon(edge), *points.T)
        nearest = shapely.shortest_line(edge, shapely.points(points[is_out]))
        points[is_out] = shapely.get_coordinates(nearest)[::2]
        return points

    def _to_gates(self, ring: Region) -> Array:
        """The perimeter path, with a corner wherever another meets it, and a spur to each gate."""
        spurs = shapely.shortest_line(ring, self.gates)
        meets = [*filter(None, self.entrances), *shapely.get_coordinates(spurs)[::2]]
        corners = np.array([*meets, *ring.coords[:-1]])
        corners = corners[np.argsort(ring.project(shapely.points(corners)), kind="stable")]
        lines = np.vstack(
            [curves.polyline(corners[[*range(len(corners)), 0]]), regions.segments_of(spurs)]
        )
        kept: Array = lines[curves.lengths(lines) > 1e-5]
        return kept

    def _route(self) -> Array | None:
        """The visitors' way from Start to Finish, in short steps, if the puzzle has one."""
        if self.design.body.question.pairs is not None:
            return None
        try:
            line = self._inside(self.design.solve().line())
        except LabyrinthError:
            return None
        start, *_, finish = (np.reshape(at or [], (-1, 2)) for at in self.entrances[:2])
        return np.vstack([start, line, finish if len(self.entrances) == 2 else line[:0]])

    def _with_escapes(self, puzzle: Ways, picture: Array | None) -> Ways:
        if not (within := self.site.field.exit_within):
            return puzzle
        outlines = curves.segments([]) if picture is None else picture
        limit, spacing = within / self.at.pitch, self.frame.spacing
        every, tolls = ways.openings(puzzle, self.shape, self.edge, self.clear, spacing, outlines)
        if (least := ways.longest_walk(every)) > limit:
            metres = math.ceil((_ANOTHER_MAZE * least + spacing) * self.at.pitch / 1000 - 1e-6)
            raise LabyrinthError(
                f"The middle of this field is more than {self.site.describe(within)} from the "
                "outside, by any passage. Raise --exit-within to "
                f"{self.site.describe(1000 * metres)}, or use a narrower field."
            )
        every = every.only(escapes.opened(every, tolls, limit, _LEAST_LOOP * spacing))
        return every._replace(doors=every.doors[np.isin(every.doors, every.edges)])

    def sheets(self, shown: Shown) -> Iterator[Sheet]:
        return stake_out.stake_sheets(shown, self.site.field.crossings, self.paper)

    def totals(self, report: Mapping[str, float], survey: Survey) -> list[str]:
        site, field, sheets = self.site, self.site.field, self.sheet_count()
        exactly, about = site.printed, site.printed_roughly
        sides = report["width_mm"], report["height_mm"]
        width, height = (about(side / 1000) if field.boundary else exactly(side) for side in sides)
        wall = max(field.wall_width, report["least_wall_mm"] // site.tape_step * site.tape_step)
        area = report["cut_area_m2"]
        cut = (
            say("{area:,.0f} sq ft", area=area / (FOOT / 1000) ** 2)
            if site.imperial
            else say("{area:,.0f} sq m", area=area)
        )
        said = [
            say(
                "Field: {width} by {height}; grid squares {pitch}, paths {path}, "
                "walls {wall} or more.",
                width=width,
                height=height,
                pitch=exactly(report["pitch_mm"]),
                path=exactly(field.path_width),
                wall=exactly(wall),
            ),
            say_count(
                "Totals: {length} of path, {area} cut, {stakes:,} stakes, "
                "{count} minute to walk it all at {pace} a minute.",
                "Totals: {length} of path, {area} cut, {stakes:,} stakes, "
                "{count} minutes to walk it all at {pace} a minute.",
                math.ceil(report["walking_minutes"]),
                length=about(report["path_length_m"]),
                area=cut,
                stakes=len(survey.points),
                pace=about(WALKING_METRES_A_MINUTE),
            ),
            say(
                "Path edges, for tape or fencing: {edges}. Mowing route: {route}. "
                "Stake-out sheets: {across} across, {down} down.",
                edges=about(sum(outline.length for outline in survey.outlines)),
                route=about(survey.mowing_length),
                across=sheets[0],
                down=sheets[1],
            ),
            say("Longest walk out: {length}.", length=about(report["longest_walk_out_m"])),
        ]
        if survey.escapes:
            uses = say(
                "Emergency passages: {passages}, of which exits: {exits}. Ropes, one at each "
                "end: {ropes}.",
                **{name: report[name] for name in ("passages", "exits", "ropes")},
            )
            said[-1] = words.sentences(said[-1], uses)
        if survey.route is not None:
            said.insert(1, site_plan.route_in_words(survey))
        if count := report["crossings"]:
            said.append(
                say("To build as bridges: {count}, listed as X1 onwards.", count=count)
                if field.crossings == "bridge"
                else say(
                    "To build as straight-on crossings: {count}, listed as X1 onwards.", count=count
                )
            )
        return said

    def _mark(self, kind: str, name: str, at: Array | Point) -> Mark:
        edge, point, outward = self.shape.exterior, shapely.Point(at), (0.0, 0.0)
        on_rim = point.distance(edge.union(self.perimeter or edge)) < 1e-3
        if kind in ("entrance", "exit", "gate") and on_rim:
            along = (edge.project(point) + np.array([-0.1, 0.1])) % edge.length
            across, down = np.diff(shapely.get_coordinates(edge.interpolate(along)), axis=0)[0]
            scale = (1 if edge.is_ccw else -1) / math.hypot(across, down)
            outward = round(down * scale, 6), round(-across * scale, 6)
        x, y = self._on_ground(np.array(at)).tolist()
        return Mark(kind, name, x, y, outward)

    def _on_ground(self, points: Array) -> Array:
        metres: Array = ((points * self.at.pitch + self.at[1:]) / 1000).round(5) + 0.0
        return metres
