"""From a design on its site to the survey that crews build from."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.geometry import curves, regions
from labyrinth.geometry.chains import joined
from labyrinth.layout.field import approaches, escapes, mowing, stake_out, ways
from labyrinth.layout.field.site import Site
from labyrinth.model.design import Design
from labyrinth.model.kind import Grain
from labyrinth.model.survey import Mark, Survey

_PIECES_AN_ARC = 8


@dataclass(frozen=True, eq=False)
class Surveyed:
    survey: Survey
    paths: Array  # segments in grid units, in an order that follows no path
    passages: Array  # the same, of the emergency passages
    longest_walk: float  # in metres


class Placed:
    """A design on its site. Lengths are in grid units."""

    def __init__(self, design: Design, style: str, site: Site) -> None:
        self.design, self.style, self.site = design, style, site
        self.frame = frame = design.frame(style)
        self.land, self.at = site.place(
            Grain(frame.spacing, frame.overhang), (frame.cols, frame.rows)
        )
        self.shape, self.clear = self.at.to_grid(self.land.shape), site.clear / self.at.pitch

    @cached_property
    def entrances(self) -> list[approaches.Point | None]:
        field, gates = self.site.field, self.land.gates(self.site.field.gate, self.site.imperial)
        apart = (field.path_width + field.wall_width) / self.at.pitch
        return approaches.entrances(
            self.frame.ends,
            self.design.corridors(self.style).segments,
            self.shape,
            list(map(self.at.to_grid, gates)),
            # On a whole rectangle nothing is in the way, and every path goes straight out.
            0 if self.frame.inside.all() and not self.site.is_shaped else apart,
            0.99 * self.clear,
        )

    def check(self) -> None:
        if not self.site.is_shaped:
            return
        lines = regions.strokes(curves.flattened(self.design.corridors(self.style).segments))
        room = self.shape.buffer(-0.98 * self.site.field.path_width / 2 / self.at.pitch)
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
        paths = np.concatenate([corridors.segments, steps[curves.lengths(steps) > 1e-6]])
        # An entrance that does not reach the edge opens on ground that is to be cleared.
        doors = np.array([at or (end.x, end.y) for end, at in ends if end.dx or end.dy])
        chained = joined(paths)
        puzzle = every = ways.of_lines(chained, corridors.crossings, doors.reshape(-1, 2))
        if field.exit_within:
            reach, pitch = max(1.01, 1.43 * self.frame.spacing), self.at.pitch
            every = escapes.with_escapes(
                puzzle,
                self.shape,
                self.clear,
                reach,
                field.exit_within / pitch,
                lambda units: self.site.say(math.ceil(units * pitch / 1000 - 1e-6) * 1000),
            )
        added = every.points[every.edges[len(puzzle.edges) :]].reshape(-1, 4)
        passages = joined(curves.straight(*added.T))
        stakes, strings = stake_out.stakes(np.concatenate([curves.flattened(chained, 2), passages]))
        marks = [self._mark("entrance", end.label, at or (end.x, end.y)) for end, at in ends]
        for kind, name, places in (
            ("crossing", "X{}", corridors.crossings),
            ("exit", "E{}", every.points[np.setdiff1d(every.doors, puzzle.doors)]),
            ("checkpoint", "{}", ways.checkpoints(puzzle, field.checkpoints)),
        ):
            marks += [self._mark(kind, name.format(n), at) for n, at in enumerate(places, start=1)]
        survey = Survey(
            title=self.design.wording().title,
            land=shapely.transform(self.land.shape, lambda points: points / 1000),
            path_width=field.path_width / 1000,
            centre_lines=self._polylines(curves.flattened(chained, _PIECES_AN_ARC)),
            escapes=self._polylines(passages),
            mowing=tuple(map(self._on_ground, mowing.route(every, self.shape))),
            marks=tuple(marks),
            stakes=self._on_ground(stakes),
            strings=strings,
            imperial=self.site.imperial,
            anchor=self.land.anchor,
            bearing=self.land.anchor.bearing if self.land.anchor else field.bearing or 0.0,
            arcs=None
            if self.design.cells == "square"
            else curves.placed(chained, *np.divide(self.at, 1000)),
        )
        return Surveyed(survey, paths, passages, every.longest_walk()[0] * self.at.pitch / 1000)

    def _mark(self, kind: str, name: str, at: Array | approaches.Point) -> Mark:
        edge, point, outward = self.shape.exterior, shapely.Point(at), (0.0, 0.0)
        if kind in ("entrance", "exit") and edge.distance(point) < 1e-3:
            along = (edge.project(point) + np.array([-0.1, 0.1])) % edge.length
            across, down = np.diff(shapely.get_coordinates(edge.interpolate(along)), axis=0)[0]
            scale = (1 if edge.is_ccw else -1) / math.hypot(across, down)
            outward = round(down * scale, 6), round(-across * scale, 6)
        x, y = self._on_ground(np.array(at)).tolist()
        return Mark(kind, name, x, y, outward)

    def _polylines(self, lines: Array) -> tuple[Array, ...]:
        return tuple(map(self._on_ground, curves.polylines(lines)))

    def _on_ground(self, points: Array) -> Array:
        metres: Array = ((points * self.at.pitch + self.at[1:]) / 1000).round(5) + 0.0
        return metres
