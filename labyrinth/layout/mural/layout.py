"""A mural: the artwork at true size, on one sheet or in panels."""

import math
from dataclasses import replace

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, Size
from labyrinth.base.units import FOOT, INCH, LEAST_TYPE, roughly
from labyrinth.geometry import curves
from labyrinth.layout.common import typeset
from labyrinth.layout.common.base import Composition, Layout
from labyrinth.layout.common.figure import Figure, Sizing, TooSmall, fit
from labyrinth.layout.common.options import ExtentOptions
from labyrinth.layout.mural import panels
from labyrinth.layout.mural.assembly_map import assembly_map
from labyrinth.layout.mural.options import MuralOptions
from labyrinth.model.design import Design
from labyrinth.model.document import Box, Disc, Document, Item, Sheet, Text
from labyrinth.model.drawing import Frame
from labyrinth.model.format import Format
from labyrinth.model.kind import Grain
from labyrinth.text import fonts

_USUAL_WALL = 3000.0, 2400.0
_TILES_A_SHORT_SIDE = 40
_DISTANCES_A_TILE = 50  # A tile then spans about a degree, as on a page in the hand.
_MOST_TILES_A_SIDE = 250
_INK_IN_TYPE = 0.35  # of a bold label's width times its size
_SQUARE_METRES_A_LITRE = 9
_REDUCTIONS = (1, 2, 4, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)


class Mural(Layout):
    def __init__(self, choices: Choices, format: Format | None) -> None:
        super().__init__(choices, format)
        extent, mural = choices.of(ExtentOptions), choices.of(MuralOptions)
        self.extent, self.mural = extent, mural
        if extent.pitch and mural.viewing_distance:
            raise LabyrinthError("--pitch and --viewing-distance both set the tile size. Give one.")
        distance = mural.viewing_distance
        self.pitch = extent.pitch or (distance / _DISTANCES_A_TILE if distance else None)
        self.imperial = any(
            given and given.imperial for given in (extent.width, extent.height, extent.pitch)
        )
        self.cutting = panels.cutting(mural)

    def grid(self, grain: Grain, aspect: float | None) -> Size:
        width, height = self._wall(aspect or _USUAL_WALL[0] / _USUAL_WALL[1])
        pitch = self.pitch or _usual_pitch(width, height)
        border = 2 * self._border(width, height, pitch, grain.overhang)
        room = _field_of(width, height)
        cols, rows = (int((side - border) // pitch) for side in (room.width, room.height))
        if min(cols, rows) < 1:
            raise LabyrinthError(
                f"Tiles of {self._say(pitch)} and their labels do not fit on {self._say(width)} by "
                f"{self._say(height)}. Lower --pitch or enlarge the artwork."
            )
        return cols, rows

    def check(self, design: Design) -> tuple[float, float]:
        width, height = (side + 2 * self.inks.bleed for side in self._arrange(design)[:2])
        if self.cutting:
            panels.tile(width, height, self.cutting)
        return width, height

    def compose(self, design: Design) -> Composition:
        width, height, figure, captions = self._arrange(design)
        drawing, bleed = design.draw(self.style, figure.line), self.inks.bleed
        whole = Box(0, 0, width + 2 * bleed, height + 2 * bleed)
        items = figure.layers(drawing, captions, whole, self.inks)
        reduction = self._reduction(width, height)
        sheet = self._finished(Sheet(whole.width, whole.height, items, bleed, reduction))
        metres = sum(curves.length(part.segments) for part in drawing.lines) * figure.pitch / 1000
        report, notes = self._paint(width, height, figure, metres)
        title = design.wording().title
        if self.cutting:
            tiling = panels.tile(sheet.width, sheet.height, self.cutting)
            first = assembly_map(sheet, tiling, title, design.id, self.font, self.imperial)
            sheets = (first, *panels.sheets(sheet, tiling, design.id))
            report |= {"panels": tiling.report()}
            return Composition(
                Document(sheets, title), report, [*notes, tiling.summary(self.imperial)]
            )
        if reduction > 1:
            notes.append(
                f"The PDF is at scale 1:{reduction}, as a page cannot pass 5.08 m. "
                f"Print it at {100 * reduction}%."
            )
        report |= figure.report(reduction) | {"scale": reduction}
        return Composition(Document((sheet,), title), report, notes)

    def _paint(
        self, width: float, height: float, figure: Figure, metres: float
    ) -> tuple[dict[str, object], list[str]]:
        line = figure.line * figure.pitch
        dots = sum(math.pi * mark.radius**2 for mark in figure.marks() if isinstance(mark, Disc))
        labels = sum(_INK_IN_TYPE * text.width * text.size for text in figure.texts())
        area = metres * line / 1000 + (dots + labels) / 1e6
        litres = area / _SQUARE_METRES_A_LITRE
        report: dict[str, object] = {
            "width_mm": width,
            "height_mm": height,
            "pitch_mm": round(figure.pitch, 6),
            "line_width_mm": round(line, 3),
            "line_length_m": round(metres, 3),
            "painted_area_m2": round(area, 4),
            "paint_litres": round(litres, 4),
        }
        painted = (
            f"{area / (FOOT / 1000) ** 2:,.1f} sq ft" if self.imperial else f"{area:,.2f} sq m"
        )
        return report, [
            f"Artwork: {self._say(width)} by {self._say(height)}; "
            f"tiles {self._say(figure.pitch)}, lines {self._say(round(line, 1))} wide.",
            f"Paint: {roughly(1000 * metres, self.imperial)} of line, {painted}, "
            f"{max(litres, 0.01):.2f} litres a coat.",
        ]

    def _arrange(self, design: Design) -> tuple[float, float, Figure, list[Item]]:
        frame = design.frame(self.style)
        width, height = self._artwork(frame)
        self._check_extent("artwork", max(width, height) + 2 * self.inks.bleed)
        try:
            figure = self._fit(frame, width, height)
        except TooSmall as error:
            raise LabyrinthError(
                f"On {self._say(width)} by {self._say(height)}, {error}. "
                f"{self._remedy(frame, width, height)}"
            ) from None
        if self.extent.pitch and figure.pitch < self.extent.pitch:
            raise LabyrinthError(
                f"{frame.cols}x{frame.rows} tiles of {self._say(self.extent.pitch)} and their "
                "labels do not fit on "
                f"{self._say(width)} by {self._say(height)}. "
                f"Lower --pitch to {self._say(figure.pitch)}, or leave it out."
            )
        return width, height, figure, self._captions(design, width, height)

    def _fit(self, frame: Frame, width: float, height: float) -> Figure:
        room, bleed = _field_of(width, height), self.inks.bleed
        sizing = replace(self._sizing(width, height), largest_pitch=self.pitch or math.inf)
        room = room.inset(bleed, bleed, -bleed, -bleed)
        figure = fit(frame, room, sizing)
        step = INCH / 16 if self.imperial else 1
        if figure.pitch == self.pitch or figure.pitch < 40 * step:
            return figure
        # A painter marks the grid out with a tape.
        return fit(frame, room, replace(sizing, largest_pitch=figure.pitch // step * step))

    def _remedy(self, frame: Frame, width: float, height: float) -> str:
        for factor in (1.25, 1.5, 2, 3, 5, 10, 30, 100) if not self.pitch else ():
            try:
                self._fit(frame, factor * width, factor * height)
            except TooSmall:
                continue
            return f"It would fit on {self._say(factor * width)} by {self._say(factor * height)}."
        return "Use larger tiles, thinner lines or fewer paths."

    def _wall(self, aspect: float) -> tuple[float, float]:
        width, height = self.extent.width, self.extent.height
        if width:
            return width, height or max(1, round(width / aspect))
        return (max(1, round(height * aspect)), height) if height else _USUAL_WALL

    def _artwork(self, frame: Frame) -> tuple[float, float]:
        """The size asked for, with whatever was left out following from the grid."""
        asked = self.extent.width, self.extent.height
        if all(asked) or not (any(asked) or self.pitch):
            return self._wall(1)
        width, height = self._wall(frame.cols / frame.rows)
        pitch = self.pitch or min(width / (frame.cols + 4), height / (frame.rows + 4))
        for _ in range(12):  # Borders depend on the size, which depends on them.
            border, room = (
                2 * self._border(width, height, pitch, frame.overhang),
                _field_of(width, height),
            )
            if not self.pitch:
                across, tiles = (room.width, frame.cols) if asked[0] else (room.height, frame.rows)
                pitch = max(
                    0.01,
                    (pitch + (across - border) / tiles) / 2
                    if tiles > 4
                    else across / (tiles + border / pitch),
                )
            width = asked[0] or math.ceil(width - room.width + frame.cols * pitch + border)
            height = asked[1] or math.ceil(height - room.height + frame.rows * pitch + border)
        return width, height

    def _sizing(self, width: float, height: float) -> Sizing:
        least = max(LEAST_TYPE, min(width, height) / 150)
        return Sizing(self.font, least, largest_label=math.inf, line=self.inks.line_width)

    def _border(self, width: float, height: float, pitch: float, overhang: float) -> float:
        """Room outside the grid for U-turns and labels."""
        return (max(overhang, 0) + 0.3) * pitch + 2.4 * self._sizing(width, height).label(pitch)

    def _reduction(self, width: float, height: float) -> int:
        longest = max(width, height) + 2 * self.inks.bleed
        most = self.format.longest_side if self.format and not self.cutting else math.inf
        return next(n for n in _REDUCTIONS if longest / n <= most)

    def _captions(self, design: Design, width: float, height: float) -> list[Item]:
        wording, size, reduction = (
            design.wording(),
            _caption_size(width, height),
            self._reduction(width, height),
        )
        left, right = self.inks.bleed + size, self.inks.bleed + width - size
        aside = f"Puzzle {design.id}"
        if reduction > 1:
            aside += f" · Scale 1:{reduction} · Full size {self._say(width)} × {self._say(height)}"
        y, regular, ink = self.inks.bleed + height - 0.9 * size, fonts.regular(), self.inks.ink
        note = Text(aside, right, y - 1.15 * size, max(0.55 * size, LEAST_TYPE), regular, 1, ink)
        texts: list[Item] = [note]
        for text, font, wanted, room, baseline in (
            (wording.title, self.font, size, right - left - note.width - size, note.y),
            (wording.instructions, regular, 0.65 * size, right - left, y),
        ):
            fitted = Text(
                text, left, baseline, typeset.shrunk_to_fit(text, font, wanted, room), font, 0, ink
            )
            if fitted.width <= room:
                texts.append(fitted)
            elif text == design.title:
                raise LabyrinthError("The title does not fit across the artwork. Shorten --title.")
        return texts


def _usual_pitch(width: float, height: float) -> float:
    short, long = sorted((width, height))
    return max(
        4, round(max(short / _TILES_A_SHORT_SIDE, min(long / _MOST_TILES_A_SIDE, short / 10)))
    )


def _caption_size(width: float, height: float) -> float:
    return max(min(width, height) / 60, 1.2 * LEAST_TYPE)


def _field_of(width: float, height: float) -> Box:
    """The part of the artwork that is left for the puzzle."""
    size = _caption_size(width, height)
    return Box(0, 0, width, height).inset(size / 2, size / 2, size / 2, 3.1 * size)
