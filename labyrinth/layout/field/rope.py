"""Places a labyrinth to walk on its field, to be set out with pegs and a rope. Millimetres."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import shapely
from shapely.ops import polylabel

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices
from labyrinth.base.units import INCH, LEAST_PATH
from labyrinth.geometry import curves
from labyrinth.layout.common.ground import Placement, smaller_walk
from labyrinth.layout.common.options import SheetOptions
from labyrinth.layout.field import stake_out
from labyrinth.layout.field.land import Site
from labyrinth.layout.field.site_plan import WALKING_METRES_A_MINUTE, Shown
from labyrinth.layout.field.stake_out import straights, swings
from labyrinth.layout.field.surveying import SettingOut, Surveyed
from labyrinth.model.design import Design
from labyrinth.model.document import Sheet
from labyrinth.model.drawing import Ropework
from labyrinth.model.survey import Mark, Survey
from labyrinth.text.words import say, say_count

_PIECES = 16  # to a quarter circle of half a unit
_TURNS = 0, 30, -30, 60, -60, 90, -90  # degrees off straight down
_LEAST_WALL = 50.0  # a strip of tape
_MOST_SQUEEZED = 0.75  # of a path that is narrow already. For floor tape, that is Chartres' own.
_SIZES = ("width", "height", "boundary", "pitch")
_SLACK = 0.01


class Roped(SettingOut):
    """A labyrinth of one fixed shape. Its size and the widths of path and wall are fitted."""

    def __init__(self, design: Design, rope: Ropework, site: Site, choices: Choices) -> None:
        self.design, self.rope, self.site = design, rope, site
        self.frame, self.paper = design.frame("line"), choices.of(SheetOptions).sheet
        lines = curves.flattened(np.concatenate([rope.walls, rope.rim, rope.path]), 32)
        points = lines[:, :4].reshape(-1, 2)
        low, high = points.min(axis=0), points.max(axis=0)
        middle, spans = (low + high) / 2, (high - low).round(3).tolist()
        border = 2 * (site.clearance or 0)
        sides, needs, spot = (site.extent.width, site.extent.height), spans, None
        rooms = [_Room(it - border, n, n + 1) for it, n in zip(sides, needs, strict=True) if it]
        bounds = rooms
        if site.field.boundary:  # It lies in the largest clear circle, and with no width fills it.
            shape = site.land(0, 0).shape
            spot = polylabel(shape, math.sqrt(shape.area) / 2000)
            needs = [2 * float(np.hypot(*(points - middle).T).max())] * 2
            circle = _Room(2 * shape.boundary.distance(spot) - border, needs[0], needs[0] + 1)
            rooms, bounds = rooms or [circle], [*rooms, circle]
        path, wall = _widths(site, choices, rooms)
        pitch = path + wall
        if any(room.spare(path, wall) < -_SLACK for room in bounds):
            raise _too_small(site, bounds, [n * pitch + wall + border for n in needs], path, wall)
        across, down = (span * pitch + wall for span in spans)
        width, height = sides[0] or _up(across + border, site), sides[1] or _up(down + border, site)
        x, y = np.array(spot.coords[0] if spot else (width / 2, height / 2)) - middle * pitch
        self.land, self.at = site.land(width, height), Placement(pitch, x, y)
        self.path_width, self.wall_width = path, wall
        self.extent = across, down  # of the labyrinth, to the outside of its walls

    def check(self) -> None:
        stake_out.check_tables(self.paper)

    def settled(self) -> dict[str, str]:
        """The widths that were arrived at, for the design to keep."""
        unit, size = ("in", INCH) if self.site.imperial else ("mm", 1)
        widths = {"path_width": self.path_width, "wall_width": self.wall_width}
        return {name: f"{round(width / size, 7):.14g}{unit}" for name, width in widths.items()}

    def surveyed(self) -> Surveyed:
        rope, pitch, checkpoints = self.rope, self.at.pitch / 1000, self.site.field.checkpoints
        walls, rim, path = map(self._in_metres, (rope.walls, rope.rim, rope.path))
        approach = self._approach(path)
        walk, edging = np.concatenate([approach, path]), np.concatenate([walls, rim]).round(6)
        centre = tuple(self._in_metres(curves.segments([(*rope.centre, 0, 0, 0)]))[0, :2])
        ends = [end for pair in straights(walls) for end in pair]
        pivots = [swing.peg for lines in (walls, path) for swing in swings(lines)]
        pegs = stake_out.pegs(centre, [*pivots, *ends, *map(tuple, walk[: len(approach) or 1, :2])])
        flat = curves.flattened(curves.placed(walk, 1 / pitch, 0, 0), _PIECES)
        line = pitch * np.vstack([flat[:, :2], flat[-1:, 2:4]])
        shares = np.arange(1, checkpoints + 1) / (checkpoints + 1)
        posts = shapely.line_interpolate_point(shapely.LineString(line), shares, normalized=True)
        x, y = line[0].tolist()
        marks = [Mark("entrance", self.frame.ends[0].label, x, y, (0, 1))]
        marks += [Mark("checkpoint", str(n), it.x, it.y) for n, it in enumerate(posts, 1)]
        court = rope.court * pitch - self.wall_width / 2000
        survey = self._survey(
            centre_lines=(line,),
            route=line,
            mowing=[line],
            marks=tuple(marks),
            stakes=pegs,
            edging=edging,
            arcs=walk.round(6),
            clearings=(shapely.Point(centre).buffer(court),),
        )
        thickness = min(self.frame.line, self.wall_width / self.at.pitch)
        drawn = self.design.draw("line", thickness).lines[0]
        figures = {"edging_m": round(curves.length(edging), 3)}
        shown = Shown(survey, self._squares, rope.path, curves.segments([]), drawn)
        return Surveyed(shown, curves.length(walk), figures)

    def sheets(self, shown: Shown) -> Iterator[Sheet]:
        walls, rim, path = map(self._in_metres, (self.rope.walls, self.rope.rim, self.rope.path))
        return stake_out.peg_sheets(shown, walls, rim, path, self.paper)

    def totals(self, report: Mapping[str, float], survey: Survey) -> list[str]:
        exactly, about, step = self.site.printed, self.site.printed_roughly, self.site.tape_step
        width, height = (exactly(round(side / step) * step) for side in self.extent)
        return [
            say(
                "Labyrinth: {width} by {height}; path {path} wide, walls {wall}.",
                width=width,
                height=height,
                path=exactly(self.path_width),
                wall=exactly(self.wall_width),
            ),
            say_count(
                "The walk to the centre is {length}: {count} minute at {pace} a minute.",
                "The walk to the centre is {length}: {count} minutes at {pace} a minute.",
                max(1, math.ceil(report["walking_minutes"])),
                length=about(report["path_length_m"]),
                pace=about(WALKING_METRES_A_MINUTE),
            ),
            say(
                "Edging: {edging} along the middle of the walls, or {edges} along both sides of "
                "the path. Pegs: {pegs}.",
                edging=about(report["edging_m"]),
                edges=about(sum(outline.length for outline in survey.outlines)),
                pegs=len(survey.points),
            ),
        ]

    def _approach(self, path: Array) -> Array:
        """The way in from the field's edge: straight up the plan, or aslant past an obstacle."""
        land, width, mouth = self.land, self.path_width, 1000 * path[0, :2]
        lowest = 1000 * curves.flattened(self._in_metres(self.rope.walls))[:, 3].max()
        knee = np.array([mouth[0], lowest + width + self.wall_width])
        for turn in np.radians(_TURNS):
            way = [mouth, knee] if turn else [mouth]
            far = way[-1] + 2 * max(land.size) * np.array([np.sin(turn), np.cos(turn)])
            ahead = shapely.LineString([*way, far]).intersection(land.shape.exterior)
            way.append(shapely.shortest_line(shapely.Point(way[-1]), ahead).coords[1])
            obstacles = [*land.shape.interiors, land.barred]
            if not shapely.dwithin(shapely.LineString(way), obstacles, width / 2).any():
                return curves.polyline(np.vstack([np.array(way[:0:-1]) / 1000, path[0, :2]]))
        notes.warn(
            "an obstacle lies between the entrance and the field's edge, so no way to it is "
            "planned. Turn the labyrinth with --bearing."
        )
        return curves.segments([])


class _Room(NamedTuple):
    """A length that must hold so many paths and walls."""

    length: float
    paths: float
    walls: float

    def spare(self, path: float, wall: float) -> float:
        return self.length - self.paths * path - self.walls * wall


def _widths(site: Site, choices: Choices, rooms: list[_Room]) -> tuple[float, float]:
    """The widths of the path and the walls, which together with the size set each other.

    What was said most directly holds: a flag before a preset, and a preset before the design.
    """

    def weight(name: str) -> int:
        source = choices.sources.get(name)
        return (name in choices.values) * (3 if not source else 1 if source == "the design" else 2)

    path, wall = float(site.field.path_width), float(site.field.wall_width)
    pitch = site.extent.pitch
    rooms = [_Room(pitch, 1, 1)] if pitch else rooms
    size, step = max(map(weight, _SIZES)), _step(site)
    path_holds, least_path = weight("path_width") >= size, min(_MOST_SQUEEZED * path, LEAST_PATH)
    if weight("wall_width") < max(size, weight("path_width")):
        kept = path if path_holds else least_path
        in_proportion = [wall * it.length / (it.length - it.spare(path, wall)) for it in rooms]
        most = [path] if path_holds else in_proportion
        most += [room.spare(kept, 0) / room.walls for room in rooms]
        if wall > max(min(most), 2 * INCH):
            wall = max(_down(min(most), step), _up(_LEAST_WALL, site))
    if not path_holds:
        widest = min(room.spare(0, wall) / room.paths for room in rooms)
        path = max(least_path, widest if pitch else _down(widest, step))
    if pitch and pitch < path + wall - _SLACK:
        raise LabyrinthError(
            f"A pitch of {site.describe(pitch)} cannot hold a path of {site.describe(path)} and "
            f"a wall of {site.describe(wall)}. Use --pitch {site.describe(path + wall)} or more."
        )
    return path, pitch - path if pitch else wall


def _too_small(
    site: Site, rooms: list[_Room], needed: list[float], path: float, wall: float
) -> LabyrinthError:
    width, height = (site.describe(_up(side, site)) for side in needed)
    need = f"a clear circle {width} across" if site.field.boundary else f"{width} by {height}"
    widest = _down(min(room.spare(0, wall) / room.paths for room in rooms), _step(site))
    if widest >= LEAST_PATH and not site.extent.pitch:
        fault, other = "The ground is too small", f"--path-width {site.describe(widest)}"
    else:
        fault = "On this ground the path would be too narrow to walk"
        other = smaller_walk(min(room.length for room in rooms) / (path + wall))
    return LabyrinthError(
        f"{fault}: with paths of {site.describe(path)} and walls of "
        f"{site.describe(wall)}, this labyrinth needs {need}. Enlarge it, or use {other}."
    )


def _step(site: Site) -> float:
    return INCH / 4 if site.imperial else 5.0


def _down(length: float, step: float) -> float:
    return math.floor(length / step + 1e-6) * step


def _up(length: float, site: Site) -> float:
    return -_down(-length, site.tape_step)
