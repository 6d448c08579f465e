"""A field: its plan, its stake-out sheets, its visitors' map and its totals."""

from dataclasses import replace
from itertools import product

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.options import Choices, Size
from labyrinth.base.units import INCH
from labyrinth.geometry import curves
from labyrinth.layout.common import ground, typeset
from labyrinth.layout.common.art import credit
from labyrinth.layout.common.base import Composition, Layout
from labyrinth.layout.field import handout, site_plan
from labyrinth.layout.field.land import Site
from labyrinth.layout.field.rope import Roped
from labyrinth.layout.field.site_plan import WALKING_METRES_A_MINUTE
from labyrinth.layout.field.surveying import SettingOut, Staked, Surveyed
from labyrinth.model.body import Solution
from labyrinth.model.design import Design
from labyrinth.model.document import Document
from labyrinth.model.drawing import Frame
from labyrinth.model.format import Format
from labyrinth.model.kind import Grain, Plot, Terrain
from labyrinth.model.options import GridOptions
from labyrinth.model.silhouette import Silhouette
from labyrinth.model.survey import Survey
from labyrinth.text import fonts
from labyrinth.text.words import say, speaking


class Field(Layout):
    usual_style = "chords"
    walked = True

    def __init__(self, choices: Choices, format: Format | None) -> None:
        super().__init__(choices, format)
        self.site = Site(choices)
        self.field, self.imperial = self.site.field, self.site.imperial
        self.is_shaped = self.site.is_shaped
        self.has_fixed_grid = any(self.site.asked)
        self._is_for_maps = bool(format and "survey" in format.writers)  # Those have no sheets.
        self._last: tuple[SettingOut, Surveyed] | None = None

    @property
    def sides(self) -> tuple[float, float]:
        width, height = self.site.asked
        return width or 0, height or 0

    def grid(self, grain: Grain, aspect: float | None) -> Size:
        return self.site.grid(self._as_cut(grain), aspect)

    def finer(self, growth: float) -> str:
        lengths = {"path-width": self.field.path_width, "wall-width": self.field.wall_width}
        lengths |= {"pitch": self.site.extent.pitch} if self.site.extent.pitch else {}
        unit, step = ("in", INCH) if self.imperial else ("cm", 10)
        return " ".join(
            f"--{flag} {max(1, int(length / growth / step))}{unit}"
            for flag, length in lengths.items()
        )

    def ground_from(self, mask: Silhouette) -> str | None:
        width, height = self.site.asked
        is_rectangle = width and height and not self.field.boundary
        return ground.from_mask(mask, width or 0, height or 0) if is_rectangle else None

    def plot(self, grain: Grain, size: Size) -> Plot:
        return self.site.plot(self._as_cut(grain), size)

    def terrain(self, frame: Frame) -> Terrain:
        grain = self._as_cut(Grain(frame.spacing, frame.overhang))
        land, at = self.site.place(grain, (frame.cols, frame.rows))
        plan = -at.x / at.pitch, -at.y / at.pitch, land.size[0] / at.pitch, land.size[1] / at.pitch
        return Terrain(at.pitch, plan, at.to_grid(land.edge), self.field.exit_within)

    def unserved(self, blank: Design, plot: Plot) -> list[tuple[float, float]]:
        if plot.inside.all() and not self.is_shaped:
            return []
        asked = replace(blank, request=self.choices.values)
        placed = Staked(asked, self.style, self.site, self.options.sheet)
        lines = blank.corridors(self.style).segments
        if placed.frame.overhang > 0 and blank.body.cells == "square" and not blank.flow:
            lines = np.vstack([lines, _across_corners(plot.inside)])
        ends = zip(placed.frame.ends, placed.entrances_among(lines), strict=True)
        return [(end.x, end.y) for end, entrance in ends if entrance is None]

    def settled(self, design: Design) -> dict[str, str]:
        settled = {"units": "imperial" if self.imperial else "metric"}
        settled |= {name: it for name, it in self.site.kept.items() if it or self.field.barred}
        rope = design.frame(self.style).ropework
        return settled | (Roped(design, rope, self.site, self.choices).settled() if rope else {})

    def check(self, design: Design) -> tuple[float, float]:
        placed = self._placed(design)
        self._check_extent("field", max(placed.land.size))
        for text in (design.wording().title, *(end.label for end in placed.frame.ends)):
            fonts.bold().width(text, 1)
        placed.check()
        return self.options.sheet[1:]

    def compose(self, design: Design, solution: Solution | None = None) -> Composition:
        """A field's solution has a key of its own, and is not drawn on its plan."""
        self._tell_of_idle_options(design)
        placed, (shown, metres, figures) = self._surveyed(design)
        wording = typeset.shown(design.wording(), self.options)
        shown = shown._replace(title=wording.title, puzzle_id=design.id * self.options.shows("id"))
        survey, paper = shown.survey, self.options.sheet
        report = {
            "width_mm": placed.land.size[0],
            "height_mm": placed.land.size[1],
            "pitch_mm": round(placed.at.pitch, 3),
            "path_width_mm": round(placed.path_width, 3),
            "least_wall_mm": round(placed.wall_width, 3 if shown.walls else 1),
            "path_length_m": round(metres, 3),
            "cut_area_m2": round(sum(outline.area for outline in survey.outlines), 2),
            "stakes": len(survey.points),
            "walking_minutes": round(metres / WALKING_METRES_A_MINUTE, 1),
            **figures,
        }
        totals = [*placed.totals(report, survey), *_position(survey)]
        plan, report["scale"] = site_plan.for_crew(shown, totals, paper)
        document = Document(
            (plan, *(() if self._is_for_maps else placed.sheets(shown))), survey.title
        )
        task, owed = wording.instructions, credit([design], self.options.art, self.choices.values)
        visitors, view = handout.for_visitors(shown, task, owed, self.options.art, paper)
        survey = replace(survey, visitors_map=Document((visitors,), survey.title), on_map=view)
        if "aerial" in design.body.settings:
            survey = replace(survey, from_above=Document((site_plan.from_above(shown),), None))
        with speaking("en"):
            totals = [*placed.totals(report, survey), *_position(survey)]
        return Composition(document, dict(report), totals, survey)

    def key(self, design: Design, solution: Solution) -> Document:
        title = say("Answer key: {title}", title=design.wording().title).rstrip(":： \xa0")
        shown = self._surveyed(design)[1].shown._replace(title=title, puzzle_id=design.id)
        return Document((handout.key(shown, solution, self.style, self.options.sheet),), title)

    def _surveyed(self, design: Design) -> tuple[SettingOut, Surveyed]:
        """The last is kept, since the key needs the same survey as the plan."""
        if not self._last or self._last[0].design is not design:
            placed = self._placed(design)
            self._last = placed, placed.surveyed()
        return self._last

    def _tell_of_idle_options(self, design: Design) -> None:
        curved, straight = design.corridors("line"), design.corridors("chords")
        if not len(curved.crossings):
            self.choices.idle("crossings", "where no paths cross")
        is_located = self.field.origin or self.field.boundary
        if not is_located and self._is_for_maps:
            self.choices.idle("bearing", "in this file without --origin")
        if np.array_equal(curved.segments, straight.segments):
            self.choices.idle("style", "where the paths have only one form")

    def _placed(self, design: Design) -> SettingOut:
        if rope := design.frame(self.style).ropework:
            return Roped(design, rope, self.site, self.choices)
        return Staked(design, self.style, self.site, self.options.sheet)

    def _as_cut(self, grain: Grain) -> Grain:
        return grain.flowing() if self.choices.of(GridOptions).flow else grain


def _across_corners(inside: Array) -> Array:
    """Every line that the finished puzzle may draw across an outer corner of its tiles."""
    padded, found = np.pad(inside, 1), []
    for down, across in product((-1, 1), repeat=2):
        is_corner = padded & ~np.roll(padded, -down, 0) & ~np.roll(padded, -across, 1)
        y, x = np.argwhere(is_corner).T - 0.5
        found.append(curves.straight(x + across / 2, y, x, y + down / 2))
    return np.vstack(found)


def _position(survey: Survey) -> list[str]:
    """A line that places the plan on the Earth, if it has a place."""
    if not survey.anchor:
        return []
    degrees = (survey.anchor.latitude, survey.anchor.longitude)
    return [
        say(
            "Top left corner: {position} (WGS84); up is {bearing:g}° from north.",
            position=", ".join(f"{round(it, 7) + 0:.7f}".rstrip("0").rstrip(".") for it in degrees),
            bearing=survey.bearing,
        )
    ]
