"""A field: its plan, its stake-out sheets, its visitors' map and its totals."""

from dataclasses import replace
from functools import partial

import numpy as np

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.options import Choices, Size
from labyrinth.geometry import curves, regions
from labyrinth.layout.common import ground, typeset
from labyrinth.layout.common.base import Composition, Layout
from labyrinth.layout.field import site_plan, stake_out, totals
from labyrinth.layout.field.rope import Roped
from labyrinth.layout.field.site import Site
from labyrinth.layout.field.surveying import Placed, Surveyed
from labyrinth.model.design import Design
from labyrinth.model.document import Document
from labyrinth.model.format import Format
from labyrinth.model.kind import Grain, Plot
from labyrinth.model.silhouette import Silhouette
from labyrinth.text.words import speaking


class Field(Layout):
    usual_style = "chords"
    walked = True
    advice = "Lower --path-width, --wall-width or --clearance."

    def __init__(self, choices: Choices, format: Format | None) -> None:
        super().__init__(choices, format)
        if self.style == "ribbon":
            raise LabyrinthError("A field has no ribbon style. Use --style chords or line.")
        self.choices, self.site = choices, Site(choices)
        self.field, self.imperial = self.site.field, self.site.imperial
        self.is_shaped = self.site.is_shaped
        self.has_fixed_grid = any(self.site.asked)
        self.recorded = {"units": "imperial" if self.imperial else "metric"}
        self.recorded |= {"boundary": self.site.boundary} if self.site.boundary else {}

    def grid(self, grain: Grain, aspect: float | None) -> Size:
        return self.site.grid(grain, aspect)

    def ground_from(self, mask: Silhouette) -> str | None:
        width, height = self.site.asked
        is_rectangle = width and height and not self.field.boundary
        return ground.from_mask(mask, width or 0, height or 0) if is_rectangle else None

    def plot(self, grain: Grain, size: Size) -> Plot:
        return self.site.plot(grain, size)

    def unserved(self, blank: Design, plot: Plot) -> list[tuple[float, float]]:
        if plot.inside.all() and not self.is_shaped:
            return []
        placed = Placed(blank, self.style, self.site)
        ends = zip(placed.frame.ends, placed.entrances, strict=True)
        return [(end.x, end.y) for end, entrance in ends if entrance is None]

    def idle(self, design: Design) -> dict[str, str]:
        curved, straight, reasons = design.corridors("line"), design.corridors("chords"), {}
        if not len(curved.crossings):
            reasons["crossings"] = "where no paths cross"
        is_located = self.field.origin or self.field.boundary
        if not is_located and self.format and "survey" in self.format.writers:
            reasons["bearing"] = "in this file without --origin"
        if np.array_equal(curved.segments, straight.segments):
            reasons["style"] = "where the paths have only one form"
        if not self.field.boundary:
            reasons["parcel"] = "without --boundary"
        return reasons

    def settled(self, design: Design) -> dict[str, str]:
        return roped.settled() if (roped := self._roped(design)) else {}

    def check(self, design: Design) -> tuple[float, float]:
        if roped := self._roped(design):
            self._check_extent("field", roped.check())
            return self.options.sheet[1:]
        placed = Placed(design, self.style, self.site)
        self._check_extent("field", max(placed.land.size))
        self._count_sheets(placed)
        for text in (design.wording().title, *(end.label for end in placed.frame.ends)):
            self.font.width(text, 1)
        placed.check()
        return self.options.sheet[1:]

    def compose(self, design: Design) -> Composition:
        if roped := self._roped(design):
            return roped.compose()
        placed = Placed(design, self.style, self.site)
        surveyed = placed.surveyed()
        report = self._report(placed, surveyed)
        told = partial(totals.told, report, surveyed.survey, self.site, self._count_sheets(placed))
        if stranded := placed.entrances.count(None):
            notes.warn(
                f"no path can join {plural(stranded, 'entrance')} to the field's edge. "
                "Clear the ground round the shape, or use fewer --paths."
            )
        squares = site_plan.Squares(
            placed.frame.cols, placed.frame.rows, *(length / 1000 for length in placed.at)
        )
        survey, paper, wording = (
            surveyed.survey,
            self.options.sheet,
            typeset.shown(design.wording(), self.options),
        )
        aside = design.id if self.options.shows("id") else ""
        shown = site_plan.Shown(
            survey, squares, surveyed.paths, surveyed.passages, aside, self.font, wording.title
        )
        plan, report["scale"] = site_plan.for_crew(shown, told(), paper)
        sheets = plan, *stake_out.sheets(shown, self.field.crossings, paper)
        visitors, view = site_plan.for_visitors(shown, wording.instructions, paper)
        survey = replace(survey, visitors_map=Document((visitors,), survey.title), on_map=view)
        if "aerial" in design.settings:
            survey = replace(survey, from_above=Document((site_plan.from_above(shown),), None))
        with speaking("en"):
            return Composition(Document(sheets, survey.title), dict(report), told(), survey)

    def landmarks(self, design: Design) -> Array | None:
        placed = Placed(design, self.style, self.site)
        land = placed.land.shape
        return (
            ground.landmarks(regions.holes(land), design.size, placed.at)
            if land.interiors
            else None
        )

    def _roped(self, design: Design) -> Roped | None:
        rope = design.ropework()
        return Roped(design, rope, self.site, self.choices) if rope else None

    def _count_sheets(self, placed: Placed) -> tuple[int, int]:
        across, down = (side / placed.at.pitch for side in placed.land.size)
        return stake_out.count_sheets(across, down, self.options.sheet)[:2]

    def _report(self, placed: Placed, surveyed: Surveyed) -> dict[str, float]:
        survey, pitch = surveyed.survey, placed.at.pitch
        metres = curves.length(surveyed.paths) * pitch / 1000
        return {
            "width_mm": placed.land.size[0],
            "height_mm": placed.land.size[1],
            "pitch_mm": round(pitch, 3),
            "path_width_mm": self.field.path_width,
            "least_wall_mm": round(placed.frame.spacing * pitch - self.field.path_width, 1),
            "path_length_m": round(metres, 3),
            "cut_area_m2": round(sum(outline.area for outline in survey.outlines), 2),
            "stakes": len(survey.stakes),
            "crossings": len(survey.marked("crossing")),
            "walking_minutes": round(metres / totals.WALKING_METRES_A_MINUTE, 1),
            "longest_walk_out_m": round(surveyed.longest_walk, 1),
            "exits": len(survey.marked("exit")),
            "mowing_route_m": round(survey.mowing_length, 1),
        }
