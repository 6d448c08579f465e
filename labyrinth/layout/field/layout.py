"""A field: the pitch that its paths and walls need, and the survey that crews build from."""

import math
from typing import NamedTuple

import numpy as np

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.options import Choices, Size
from labyrinth.base.units import INCH, roughly
from labyrinth.geometry import curves
from labyrinth.geometry.chains import joined
from labyrinth.geometry.curves import polylines
from labyrinth.layout.common.base import Composition, Layout
from labyrinth.layout.common.options import ExtentOptions
from labyrinth.layout.field import site_plan, stake_out
from labyrinth.layout.field.options import FieldOptions
from labyrinth.model.design import Design
from labyrinth.model.document import Document
from labyrinth.model.drawing import End, Frame
from labyrinth.model.format import Format
from labyrinth.model.kind import Grain
from labyrinth.model.survey import Survey

_USUAL_GRID = 24, 16
_WALKING_METRES_A_MINUTE = 60
_PIECES_AN_ARC = 8


class _Site(NamedTuple):
    """In millimetres."""

    width: float
    height: float
    pitch: float
    x: float  # of the grid's top left corner
    y: float


class Field(Layout):
    usual_style = "chords"
    walked = True

    def __init__(self, choices: Choices, format: Format | None) -> None:
        super().__init__(choices, format)
        extent, field = choices.of(ExtentOptions), choices.of(FieldOptions)
        self.extent, self.field = extent, field
        if self.style == "ribbon":
            raise LabyrinthError("A field has no ribbon style. Use --style chords or line.")
        measure = extent.width or extent.height or field.path_width
        self.imperial = field.units == "imperial" if field.units else measure.imperial

    def grid(self, grain: Grain, aspect: float | None) -> Size:
        pitch = self.extent.pitch or self._least_pitch(grain.spacing)
        width, height = self.extent.width, self.extent.height
        cols, rows = (
            self._tiles_in(side, pitch, grain.overhang) if side else None
            for side in (width, height)
        )
        aspect = aspect or _USUAL_GRID[0] / _USUAL_GRID[1]
        if cols:
            return cols, rows or max(1, round(cols / aspect))
        return (max(1, round(rows * aspect)), rows) if rows else _USUAL_GRID

    def idle(self, design: Design) -> dict[str, str]:
        curved, straight, reasons = design.corridors("line"), design.corridors("chords"), {}
        if not len(curved.crossings):
            reasons["crossings"] = "where no paths cross"
        if not self.field.origin and self.format and "survey" in self.format.writers:
            reasons["bearing"] = "in this file without --origin"
        if np.array_equal(curved.segments, straight.segments):
            reasons["style"] = "where all paths are straight"
        return reasons

    def check(self, design: Design) -> tuple[float, float]:
        frame = design.frame(self.style)
        site = self._site(frame)
        stake_out.count_sheets(
            site.width / site.pitch, site.height / site.pitch, self.options.sheet
        )
        for text in (design.wording().title, *(end.label for end in frame.ends)):
            self.font.width(text, 1)
        return self.options.sheet[1:]

    def compose(self, design: Design) -> Composition:
        frame = design.frame(self.style)
        site = self._site(frame)
        corridors = design.corridors(self.style)
        lines = np.concatenate([corridors.segments, self._approaches(frame, site)])
        survey = self._survey(design, frame, site, lines, corridors.crossings)
        metres = curves.length(lines) * site.pitch / 1000
        area = sum(outline.area for outline in survey.outlines)
        wall = frame.spacing * site.pitch - self.field.path_width
        least_wall = max(self.field.wall_width, wall // self._tape_step * self._tape_step)
        minutes = metres / _WALKING_METRES_A_MINUTE
        cut = f"{area / 0.3048**2:,.0f} sq ft" if self.imperial else f"{area:,.0f} sq m"
        totals = [
            f"Field: {self._say(site.width)} by {self._say(site.height)}; "
            f"grid squares {self._say(site.pitch)}, "
            f"paths {self._say(self.field.path_width)}, "
            f"walls {self._say(least_wall)} or more.",
            f"Totals: {roughly(1000 * metres, self.imperial)} of path, {cut} cut, "
            f"{len(survey.stakes):,} stakes, "
            f"{plural(math.ceil(minutes), 'minute')} to walk it all at "
            f"{roughly(1000 * _WALKING_METRES_A_MINUTE, self.imperial)} a minute.",
        ]
        if len(survey.crossings):
            kind = "bridges" if self.field.crossings == "bridge" else "straight-on crossings"
            totals.append(f"To build as {kind}: {len(survey.crossings)}, listed as X1 onwards.")
        if not frame.inside.all():
            totals.append(
                "Clear the ground round the shape, so that every entrance can be reached."
            )
        grid = site_plan.Squares(
            frame.cols, frame.rows, site.pitch / 1000, site.x / 1000, site.y / 1000
        )
        paper = self.options.sheet
        across, down, _ = stake_out.count_sheets(
            site.width / site.pitch, site.height / site.pitch, paper
        )
        edges = 1000 * sum(outline.length for outline in survey.outlines)
        totals.append(
            f"Path edges, for tape or fencing: {roughly(edges, self.imperial)}. Stake-out sheets: "
            f"{across} across, {down} down."
        )
        if survey.origin:
            totals.append(
                f"Top left corner: {survey.origin[0]}, {survey.origin[1]} (WGS84); "
                f"up is {survey.bearing:g}° from north."
            )
        plan, scale = site_plan.sheet(survey, grid, lines, totals, design.id, paper, self.font)
        sheets = (
            plan,
            *stake_out.sheets(
                survey, grid, lines, self.field.crossings, design.id, paper, self.font
            ),
        )
        report: dict[str, object] = {
            "width_mm": site.width,
            "height_mm": site.height,
            "pitch_mm": round(site.pitch, 3),
            "path_width_mm": self.field.path_width,
            "least_wall_mm": round(wall, 1),
            "path_length_m": round(metres, 3),
            "cut_area_m2": round(area, 2),
            "stakes": len(survey.stakes),
            "crossings": len(survey.crossings),
            "walking_minutes": round(minutes, 1),
            "scale": scale,
        }
        return Composition(Document(sheets, survey.title), report, totals, survey)

    def _least_pitch(self, spacing: float) -> float:
        """Rounded up to what a tape shows."""
        exact = (self.field.path_width + self.field.wall_width) / spacing
        return math.ceil(exact / self._tape_step - 1e-9) * self._tape_step

    @property
    def _tape_step(self) -> float:
        return INCH if self.imperial else 10.0

    @property
    def _border(self) -> float:
        """What the field needs beyond the outermost centre lines, both sides together."""
        return self.field.path_width + 2 * self.field.wall_width

    def _tiles_in(self, side: float, pitch: float, overhang: float) -> int:
        tiles = math.floor((side - self._border) / pitch - 2 * overhang + 1e-9)
        if tiles < 1:
            least = (1 + 2 * overhang) * pitch + self._border
            raise LabyrinthError(
                f"A side of {self._say(side)} is too short for one tile, "
                f"which needs {self._say(least)}. "
                "Enlarge the field, or lower --path-width and --wall-width."
            )
        return tiles

    def _site(self, frame: Frame) -> _Site:
        if frame.inside.size > limits.MAX_OUTLINED_TILES:
            raise LabyrinthError(
                f"A field of {frame.inside.size:,} tiles is past the limit of "
                f"{limits.MAX_OUTLINED_TILES:,}. "
                "Use a smaller field or wider paths."
            )
        least = self._least_pitch(frame.spacing)
        pitch, asked = self.extent.pitch or least, (self.extent.width, self.extent.height)
        spans = [tiles + 2 * frame.overhang for tiles in (frame.cols, frame.rows)]
        rooms = [
            (side - self._border, span)
            for side, span in zip(asked, spans, strict=True)
            if side and span
        ]
        if frame.spacing * pitch < self.field.path_width + self.field.wall_width - 1e-6:
            raise LabyrinthError(
                f"At a pitch of {self._say(pitch)} the corridors would merge or leave too thin a "
                "wall. "
                f"Use --pitch {self._say(least)} or more."
            )
        needed = [span * pitch + self._border for span in spans]
        if any(side and side < need - 1e-6 for side, need in zip(asked, needed, strict=True)):
            raise LabyrinthError(
                f"The corridors would merge: {frame.cols}x{frame.rows} tiles need "
                f"{self._say(needed[0])} by "
                f"{self._say(needed[1])}. Enlarge the field, use fewer tiles, "
                "or lower --path-width and --wall-width."
            )
        if (
            rooms
            and not self.extent.pitch
            and all(room >= (span + 1) * pitch for room, span in rooms)
        ):
            # A design made for elsewhere grows to fill the field; its walls thicken.
            pitch = min(room / span for room, span in rooms) // self._tape_step * self._tape_step
        width, height = (
            side or span * pitch + self._border for side, span in zip(asked, spans, strict=True)
        )
        self._check_extent("field", max(width, height))
        return _Site(
            width,
            height,
            pitch,
            (width - frame.cols * pitch) / 2,
            (height - frame.rows * pitch) / 2,
        )

    def _entrance(self, end: End, frame: Frame, site: _Site) -> tuple[float, float]:
        """Where an end's path meets the edge of the field, if nothing lies between. Grid units."""
        x, y = end.x, end.y
        if (end.dx < 0 and x <= 0) or (end.dx > 0 and x >= frame.cols):
            x = ((site.width if end.dx > 0 else 0) - site.x) / site.pitch
        if (end.dy < 0 and y <= 0) or (end.dy > 0 and y >= frame.rows):
            y = ((site.height if end.dy > 0 else 0) - site.y) / site.pitch
        return x, y

    def _approaches(self, frame: Frame, site: _Site) -> Array:
        lines = curves.segments(
            (end.x, end.y, *self._entrance(end, frame, site), 0) for end in frame.ends
        )
        reaching: Array = lines[np.abs(lines[:, 0:2] - lines[:, 2:4]).max(axis=1) > 1e-6]
        return reaching

    def _survey(
        self, design: Design, frame: Frame, site: _Site, lines: Array, crossings: Array
    ) -> Survey:
        def on_ground(points: Array) -> Array:
            return ((points * site.pitch + [site.x, site.y]) / 1000).round(5) + 0.0

        chained = joined(lines)
        stakes, strings = stake_out.stakes(curves.flattened(chained, 2))
        entrances = on_ground(np.array([self._entrance(end, frame, site) for end in frame.ends]))
        return Survey(
            title=design.wording().title,
            width=site.width / 1000,
            height=site.height / 1000,
            path_width=self.field.path_width / 1000,
            centre_lines=tuple(
                map(on_ground, polylines(curves.flattened(chained, _PIECES_AN_ARC)))
            ),
            entrances=tuple(
                (end.label, x, y)
                for end, (x, y) in zip(frame.ends, entrances.tolist(), strict=True)
            ),
            crossings=on_ground(crossings),
            stakes=on_ground(stakes),
            strings=strings,
            imperial=self.imperial,
            origin=self.field.origin,
            bearing=self.field.bearing,
        )
