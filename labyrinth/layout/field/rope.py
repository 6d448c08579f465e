"""A field for a design that is swung from pegs: its survey, its sheets and its totals."""

import math
from dataclasses import replace

import numpy as np
import shapely

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.options import Choices
from labyrinth.base.units import INCH
from labyrinth.geometry import curves
from labyrinth.layout.common import typeset
from labyrinth.layout.common.base import Composition
from labyrinth.layout.common.options import SheetOptions
from labyrinth.layout.field import rope_sheets, site_plan, totals
from labyrinth.layout.field.rope_site import lay
from labyrinth.layout.field.rope_steps import Pegs, straights, swings
from labyrinth.layout.field.site import Site
from labyrinth.model.design import Design
from labyrinth.model.document import BLACK, WHITE, Document
from labyrinth.model.drawing import Ropework
from labyrinth.model.survey import Mark, Survey
from labyrinth.text import fonts, words
from labyrinth.text.words import say, say_count

_PIECES = 16  # to a quarter circle of half a unit
_TURNS = 0, 30, -30, 60, -60, 90, -90  # degrees off straight down
_FOR_CREW = site_plan.CROP, WHITE, BLACK
_FOR_VISITORS = site_plan.LEAF, site_plan.EARTH, "#2b4f1f"


class Roped:
    def __init__(self, design: Design, rope: Ropework, site: Site, choices: Choices) -> None:
        self.design, self.rope, self.site = design, rope, site
        self.options, self.laid = choices.of(SheetOptions), lay(rope, site, choices)

    def check(self) -> float:
        """The longest side of the ground."""
        rope_sheets.check(self.options.sheet)
        return max(self.laid.land.size)

    def settled(self) -> dict[str, str]:
        unit, size = ("in", INCH) if self.site.imperial else ("mm", 1)
        widths = {"path_width": self.laid.path_width, "wall_width": self.laid.wall_width}
        return {name: f"{round(width / size, 7):.14g}{unit}" for name, width in widths.items()}

    def compose(self) -> Composition:
        design, rope, paper = self.design, self.rope, self.options.sheet
        walls, rim, path = map(self._on_ground, (rope.walls, rope.rim, rope.path))
        approach = self._approach(path)
        walk = np.concatenate([approach, path])
        centre = tuple(self._on_ground(curves.segments([(*rope.centre, 0, 0, 0)]))[0, :2])
        ends = [end for pair in straights(walls) for end in pair]
        pivots = [swing.peg for lines in (walls, path) for swing in swings(lines)]
        pegs = Pegs(centre, [*pivots, *ends, *map(tuple, walk[: len(approach) or 1, :2])])
        survey = self._survey(walk, np.concatenate([walls, rim]), pegs)
        report, wording = self._report(survey, walk), typeset.shown(design.wording(), self.options)
        shown = site_plan.Shown(
            survey,
            site_plan.Squares(*design.size, *(length / 1000 for length in self.laid.at)),
            rope.path,
            curves.segments([]),
            design.id if self.options.shows("id") else "",
            fonts.display(self.options.font),
            wording.title,
        )
        line = min(design.frame("line").line, self.laid.wall_width / self.laid.at.pitch)
        drawn = design.draw("line", line).lines[0]
        note = say("Site plan. The path is white, and the edging black.")
        told = self._told(report, survey)
        plan, view = rope_sheets.plan(shown, drawn, note, told, paper, _FOR_CREW)
        report["scale"] = round(1000 / view.scale, 6)
        sheets = (
            plan,
            rope_sheets.peg_plan(shown, pegs, path, paper),
            *rope_sheets.tables(shown, pegs, walls, rim, path, paper),
        )
        public, view = rope_sheets.plan(
            shown, drawn, wording.instructions, [], paper, _FOR_VISITORS
        )
        survey = replace(survey, visitors_map=Document((public,), survey.title), on_map=view)
        with words.speaking("en"):
            told = self._told(report, survey)
        return Composition(Document(sheets, survey.title), dict(report), told, survey)

    def _on_ground(self, lines: Array) -> Array:
        return curves.placed(lines, *(length / 1000 for length in self.laid.at))

    def _approach(self, path: Array) -> Array:
        """Down the plan from the mouth to the edge; past an obstacle, it turns once it is out."""
        land, width, mouth = self.laid.land, self.laid.path_width, 1000 * path[0, :2]
        lowest = 1000 * curves.flattened(self._on_ground(self.rope.walls))[:, 3].max()
        knee = np.array([mouth[0], lowest + width + self.laid.wall_width])
        for turn in np.radians(_TURNS):
            way = [mouth, knee] if turn else [mouth]
            far = way[-1] + 2 * max(land.size) * np.array([np.sin(turn), np.cos(turn)])
            ahead = shapely.LineString([*way, far]).intersection(land.shape.exterior)
            way.append(shapely.shortest_line(shapely.Point(way[-1]), ahead).coords[1])
            if (shapely.LineString(way).distance(list(land.shape.interiors)) >= width / 2).all():
                return curves.polyline(np.vstack([np.array(way[:0:-1]) / 1000, path[0, :2]]))
        notes.warn(
            "an obstacle lies between the entrance and the field's edge, so no way to it is "
            "planned. Turn the labyrinth with --bearing."
        )
        return curves.segments([])

    def _survey(self, walk: Array, edging: Array, pegs: Pegs) -> Survey:
        laid, field = self.laid, self.site.field
        pitch = laid.at.pitch / 1000
        flat = curves.flattened(curves.placed(walk, 1 / pitch, 0, 0), _PIECES)
        line = pitch * np.vstack([flat[:, :2], flat[-1:, 2:4]])
        shares = np.arange(1, field.checkpoints + 1) / (field.checkpoints + 1)
        posts = shapely.line_interpolate_point(shapely.LineString(line), shares, normalized=True)
        x, y = line[0].tolist()
        marks = [Mark("entrance", self.design.frame("line").ends[0].label, x, y, (0, 1))]
        marks += [Mark("checkpoint", str(n), it.x, it.y) for n, it in enumerate(posts, 1)]
        court = self.rope.court * pitch - laid.wall_width / 2000
        return Survey(
            title=self.design.wording().title,
            land=shapely.transform(laid.land.shape, lambda points: points / 1000),
            path_width=laid.path_width / 1000,
            centre_lines=(line,),
            escapes=(),
            mowing=(line,),
            marks=tuple(marks),
            stakes=pegs.points,
            strings=np.zeros((0, 2), int),
            imperial=self.site.imperial,
            anchor=laid.land.anchor,
            bearing=laid.land.anchor.bearing if laid.land.anchor else field.bearing or 0.0,
            edging=edging.round(6),
            arcs=walk.round(6),
            clearings=(shapely.Point(pegs.points[0]).buffer(court),),
        )

    def _report(self, survey: Survey, walk: Array) -> dict[str, float]:
        laid, metres = self.laid, curves.length(walk)
        return {
            "width_mm": laid.land.size[0],
            "height_mm": laid.land.size[1],
            "pitch_mm": round(laid.at.pitch, 3),
            "path_width_mm": round(laid.path_width, 3),
            "least_wall_mm": round(laid.wall_width, 3),
            "path_length_m": round(metres, 3),
            "edging_m": round(curves.length(survey.edging), 3),
            "cut_area_m2": round(sum(outline.area for outline in survey.outlines), 2),
            "stakes": len(survey.stakes),
            "walking_minutes": round(metres / totals.WALKING_METRES_A_MINUTE, 1),
        }

    def _told(self, report: dict[str, float], survey: Survey) -> list[str]:
        laid, imperial = self.laid, self.site.imperial

        def exactly(millimetres: float) -> str:
            return words.length(millimetres, imperial)

        def about(metres: float) -> str:
            return totals.rounded(metres, imperial)

        step = self.site.tape_step
        width, height = (exactly(round(side / step) * step) for side in laid.extent)
        return [
            say(
                "Labyrinth: {width} by {height}; path {path} wide, walls {wall}.",
                width=width,
                height=height,
                path=exactly(laid.path_width),
                wall=exactly(laid.wall_width),
            ),
            say_count(
                "The walk to the centre is {length}: {count} minute at {pace} a minute.",
                "The walk to the centre is {length}: {count} minutes at {pace} a minute.",
                max(1, math.ceil(report["walking_minutes"])),
                length=about(report["path_length_m"]),
                pace=about(totals.WALKING_METRES_A_MINUTE),
            ),
            say(
                "Edging: {edging} along the middle of the walls, or {edges} along both sides of "
                "the path. Pegs: {pegs}.",
                edging=about(report["edging_m"]),
                edges=about(sum(outline.length for outline in survey.outlines)),
                pegs=len(survey.stakes),
            ),
            *totals.located(survey),
        ]
