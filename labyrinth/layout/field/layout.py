"""A field: its plan, its stake-out sheets, its visitors' map and its totals."""

import math
from dataclasses import replace

import numpy as np

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.options import Choices, Size
from labyrinth.base.units import roughly
from labyrinth.geometry import curves
from labyrinth.layout.common import ground
from labyrinth.layout.common.base import Composition, Layout
from labyrinth.layout.field import site_plan, stake_out
from labyrinth.layout.field.site import Site
from labyrinth.layout.field.surveying import Placed, Surveyed
from labyrinth.model.design import Design
from labyrinth.model.document import Document
from labyrinth.model.format import Format
from labyrinth.model.kind import Grain, Plot
from labyrinth.model.silhouette import Silhouette

_WALKING_METRES_A_MINUTE = 60


class Field(Layout):
    usual_style = "chords"
    walked = has_fixed_pitch = True
    advice = "Lower --path-width, --wall-width or --clearance."

    def __init__(self, choices: Choices, format: Format | None) -> None:
        super().__init__(choices, format)
        if self.style == "ribbon":
            raise LabyrinthError("A field has no ribbon style. Use --style chords or line.")
        self.site = Site(choices)
        self.field, self.imperial = self.site.field, self.site.imperial
        self.is_shaped = self.site.is_shaped
        self.recorded = {"boundary": self.field.boundary} if self.field.boundary else {}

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
            reasons["style"] = "where all paths are straight"
        return reasons

    def check(self, design: Design) -> tuple[float, float]:
        placed = Placed(design, self.style, self.site)
        self._check_extent("field", max(placed.land.size))
        self._count_sheets(placed)
        for text in (design.wording().title, *(end.label for end in placed.frame.ends)):
            self.font.width(text, 1)
        placed.check()
        return self.options.sheet[1:]

    def compose(self, design: Design) -> Composition:
        placed = Placed(design, self.style, self.site)
        surveyed = placed.surveyed()
        report, totals = self._totals(placed, surveyed)
        squares = site_plan.Squares(
            placed.frame.cols, placed.frame.rows, *(length / 1000 for length in placed.at)
        )
        survey, paper = surveyed.survey, self.options.sheet
        shown = site_plan.Shown(
            survey, squares, surveyed.paths, surveyed.passages, design.id, self.font
        )
        plan, report["scale"] = site_plan.for_crew(shown, totals, paper)
        sheets = plan, *stake_out.sheets(shown, self.field.crossings, paper)
        visitors, view = site_plan.for_visitors(shown, design.wording().instructions, paper)
        survey = replace(survey, visitors_map=Document((visitors,), survey.title), on_map=view)
        return Composition(Document(sheets, survey.title), report, totals, survey)

    def _count_sheets(self, placed: Placed) -> tuple[int, int]:
        across, down = (side / placed.at.pitch for side in placed.land.size)
        return stake_out.count_sheets(across, down, self.options.sheet)[:2]

    def _totals(self, placed: Placed, surveyed: Surveyed) -> tuple[dict[str, object], list[str]]:
        survey, pitch, say = surveyed.survey, placed.at.pitch, self._say
        (width, height), step = placed.land.size, self.site.tape_step
        metres = curves.length(surveyed.paths) * pitch / 1000
        area = sum(outline.area for outline in survey.outlines)
        wall = placed.frame.spacing * pitch - self.field.path_width
        minutes = metres / _WALKING_METRES_A_MINUTE
        crossings, exits = (len(survey.marked(kind)) for kind in ("crossing", "exit"))

        def about(metres: float) -> str:
            return roughly(1000 * metres, self.imperial)

        cut = f"{area / 0.3048**2:,.0f} sq ft" if self.imperial else f"{area:,.0f} sq m"
        across, down = self._count_sheets(placed)
        extent = (
            about(side / 1000) if self.field.boundary else say(side) for side in (width, height)
        )
        totals = [
            f"Field: {' by '.join(extent)}; grid squares {say(pitch)}, "
            f"paths {say(self.field.path_width)}, "
            f"walls {say(max(self.field.wall_width, wall // step * step))} or more.",
            f"Totals: {about(metres)} of path, {cut} cut, {len(survey.stakes):,} stakes, "
            f"{plural(math.ceil(minutes), 'minute')} to walk it all at "
            f"{about(_WALKING_METRES_A_MINUTE)} a minute.",
            "Path edges, for tape or fencing: "
            f"{about(sum(outline.length for outline in survey.outlines))}. "
            f"Mowing route: {about(survey.mowing_length)}. "
            f"Stake-out sheets: {across} across, {down} down.",
            f"Longest walk out: {about(surveyed.longest_walk)}.",
        ]
        if survey.escapes:
            totals[-1] += (
                f" That uses {plural(exits, 'emergency exit')} and "
                f"{plural(len(survey.escapes), 'passage')}: rope them off, and sign them."
            )
        if crossings:
            kind = "bridges" if self.field.crossings == "bridge" else "straight-on crossings"
            totals.append(f"To build as {kind}: {crossings}, listed as X1 onwards.")
        if survey.anchor:
            totals.append(
                f"Top left corner: {survey.anchor.latitude}, {survey.anchor.longitude} (WGS84); "
                f"up is {survey.bearing:g}° from north."
            )
        if stranded := placed.entrances.count(None):
            notes.warn(
                f"no path can join {plural(stranded, 'entrance')} to the field's edge. "
                "Clear the ground round the shape, or use fewer --paths."
            )
        report: dict[str, object] = {
            "width_mm": width,
            "height_mm": height,
            "pitch_mm": round(pitch, 3),
            "path_width_mm": self.field.path_width,
            "least_wall_mm": round(wall, 1),
            "path_length_m": round(metres, 3),
            "cut_area_m2": round(area, 2),
            "stakes": len(survey.stakes),
            "crossings": crossings,
            "walking_minutes": round(minutes, 1),
            "longest_walk_out_m": round(surveyed.longest_walk, 1),
            "exits": exits,
            "mowing_route_m": round(survey.mowing_length, 1),
        }
        return report, totals
