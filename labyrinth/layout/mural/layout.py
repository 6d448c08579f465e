"""A mural: the artwork at true size, on one sheet or in panels."""

import math
from bisect import bisect
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, Size
from labyrinth.base.units import INCH, LEAST_TYPE
from labyrinth.geometry import curves
from labyrinth.layout.common import typeset
from labyrinth.layout.common.base import Composition, Layout
from labyrinth.layout.common.figure import Figure, Sizing, TooSmall, fit, pinned
from labyrinth.layout.common.options import ExtentOptions
from labyrinth.layout.mural import paint, panels
from labyrinth.layout.mural.assembly_map import assembly_map
from labyrinth.layout.mural.options import MuralOptions
from labyrinth.model.design import Design, Solution
from labyrinth.model.document import Box, Document, Item, Sheet, Text
from labyrinth.model.drawing import Frame
from labyrinth.model.format import Format
from labyrinth.model.kind import Grain, Plot
from labyrinth.text import fonts, words
from labyrinth.text.words import say

if TYPE_CHECKING:
    from labyrinth.base.arrays import Array
    from labyrinth.layout.mural.wall import Wall
    from labyrinth.model.silhouette import Silhouette

_USUAL_WALL = 3000.0, 2400.0
_TILES_A_SHORT_SIDE = 40
_DISTANCES_A_TILE = 50  # A tile then spans about a degree, as on a page in the hand.
_MOST_TILES_A_SIDE = 250
_LEAST_WALL = 1000.0  # Anything shorter is a poster or a card.
_BORDER_ROWS = 3.5  # what labels take above and below the tiles, together
_REDUCTIONS = (1, 2, 4, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)


class Mural(Layout):
    def __init__(self, choices: Choices, format: Format | None) -> None:
        super().__init__(choices, format)
        extent, mural = choices.of(ExtentOptions), choices.of(MuralOptions)
        self.extent, self.mural = extent, mural
        distance = mural.viewing_distance
        self.pitch = extent.pitch or (distance / _DISTANCES_A_TILE if distance else None)
        self.imperial = any(
            given and given.imperial for given in (extent.width, extent.height, extent.pitch)
        )
        self.cutting = panels.cutting(mural)
        self.is_shaped = bool(mural.opening or mural.reach or extent.clearance or extent.ground)
        is_sized = self.is_shaped or bool(extent.width and extent.height)
        self.is_wall = is_sized and max(self._sides(1)) >= _LEAST_WALL
        # A viewing distance only suggests a pitch, which gives way to a door or a figure.
        self.has_fixed_grid = bool(
            extent.pitch and (extent.width or extent.height or self.is_shaped)
        )

    @cached_property
    def wall(self) -> "Wall":
        from labyrinth.layout.mural.wall import Wall

        width, height = self._sides(_USUAL_WALL[0] / _USUAL_WALL[1])
        return Wall(width, height, self.mural, self.extent.clearance or 0, self.extent.ground)

    @property
    def sides(self) -> tuple[float, float]:
        return self.wall.size

    def grid(self, grain: Grain, aspect: float | None) -> Size:
        usual = _USUAL_WALL[0] / _USUAL_WALL[1]
        width, height = self._sides(usual if self.is_shaped else aspect or usual)
        pitch, room = self.pitch or _usual_pitch(width, height), self._room(width, height)
        if grain.rows and self.is_wall and not self.pitch:
            top = max(room.y, height - self.mural.reach.high) if self.mural.reach else room.y
            pitch = max(pitch, min(room.bottom - top, room.width) / (grain.rows + _BORDER_ROWS))
        border = 2 * self._border(width, height, pitch, grain.overhang)
        cols, rows = (int((side - border) // pitch) for side in (room.width, room.height))
        if min(cols, rows) < 1:
            raise LabyrinthError(
                f"Tiles of {self._say(pitch)} and their labels do not fit on {self._say(width)} by "
                f"{self._say(height)}. Lower --pitch or enlarge the artwork."
            )
        return cols, rows

    def finer(self, growth: float) -> str:
        return f"--pitch {max(1, math.floor((self.pitch or 0) / growth))}mm"

    def ground_from(self, mask: "Silhouette") -> str | None:
        from labyrinth.layout.common import ground

        width, height = self.extent.width, self.extent.height
        return ground.from_mask(mask, width, height) if width and height else None

    def plot(self, grain: Grain, size: Size) -> Plot:
        width, height = self.wall.size
        at, room = self._placement(size, grain.overhang), self._room(width, height)
        return self.wall.plot(
            grain, size, at, room, self._border(width, height, at[0], grain.overhang)
        )

    def unserved(self, blank: Design, plot: Plot) -> list[tuple[float, float]]:
        if not self.is_shaped:
            return []
        frame = blank.frame(self.style)
        at, room = self._placement(blank.size, frame.overhang), self._room(*self.wall.size)
        return self.wall.unlabelled(frame, at, room)

    def landmarks(self, design: Design) -> "Array | None":
        if not self.is_shaped:
            return None
        at = self._placement(design.size, design.frame(self.style).overhang)
        return self.wall.landmarks(design.size, at)

    def check(self, design: Design) -> tuple[float, float]:
        width, height = (side + 2 * self.inks.bleed for side in self._arrange(design)[:2])
        if self.cutting:
            panels.tile(width, height, self.cutting)
        return width, height

    def compose(self, design: Design, solution: Solution | None = None) -> Composition:
        width, height, figure, captions = self._arrange(design)
        drawing, bleed = self._drawing(design, figure, solution), self.inks.bleed
        whole = Box(0, 0, width + 2 * bleed, height + 2 * bleed)
        items = figure.layers(drawing, captions, whole, self.inks)
        ground = self.inks.background
        if ground and self.is_shaped and not self.wall.surface.equals(self.wall.whole):
            texts = [it for it in captions if isinstance(it, Text)]
            items = self.wall.background(whole, ground, texts), *items[1:]
        reduction = self._reduction(width, height)
        drawn = Sheet(whole.width, whole.height, items, bleed, reduction)
        sheet = self._finished(drawn)
        covered = self.wall.surface.area if self.is_shaped else width * height
        report, paint_lines = paint.estimate(
            figure, drawing, self.inks.ink, bool(ground) * covered / 1e6, self.imperial
        )
        line = figure.line * figure.pitch
        report |= {"width_mm": width, "height_mm": height}
        report |= {"pitch_mm": round(figure.pitch, 6), "line_width_mm": round(line, 3)}
        notes = [
            f"Artwork: {self._say(width)} by {self._say(height)}; "
            f"tiles {self._say(figure.pitch)}, lines {self._say(round(line, 1))} wide.",
            *paint_lines,
        ]
        title = design.wording().title
        if self.cutting:
            tiling = panels.tile(sheet.width, sheet.height, self.cutting)
            openings = self.wall.outlines(bleed) if self.is_shaped else curves.segments([])
            tiling, cut = panels.sheets(sheet, tiling, design.id)
            first = assembly_map(
                drawn, tiling, openings, title, design.id, self.font, self.imperial
            )
            report |= {"panels": tiling.report()}
            with words.speaking("en"):
                notes.append(tiling.summary(self.imperial))
            return Composition(Document((first, *cut), title), report, notes)
        if reduction > 1:
            notes.append(
                f"The PDF is at scale 1:{reduction}, as a page cannot pass 5.08 m. "
                f"Print it at {100 * reduction}%."
            )
        report |= figure.report(reduction) | {"scale": reduction}
        return Composition(Document((sheet,), title), report, notes)

    def _arrange(self, design: Design) -> tuple[float, float, Figure, list[Item]]:
        frame = design.frame(self.style)
        width, height = self.wall.size if self.is_shaped else self._artwork(frame)
        self._check_extent("artwork", max(width, height) + 2 * self.inks.bleed)
        try:
            figure = self._pinned(design) if self.is_shaped else self._fit(frame, width, height)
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

    def _fit(self, frame: Frame, width: float, height: float, room: Box | None = None) -> Figure:
        room, bleed = room or self._room(width, height), self.inks.bleed
        sizing = replace(self._sizing(width, height), largest_pitch=self.pitch or math.inf)
        room = room.inset(bleed, bleed, -bleed, -bleed)
        figure = fit(frame, room, sizing)
        step = INCH / 16 if self.imperial else 1
        if figure.pitch == self.pitch or figure.pitch < 40 * step:
            return figure
        # A painter marks the grid out with a tape.
        return fit(frame, room, replace(sizing, largest_pitch=figure.pitch // step * step))

    def _pinned(self, design: Design) -> Figure:
        frame, (width, height) = design.frame(self.style), self.wall.size
        if frame.ropework:  # It cannot flow round an opening, so it goes beside them.
            return self._fit(frame, width, height, self.wall.free_square(self._room(width, height)))
        at, room = self._placement(design.size, frame.overhang), self._room(width, height)
        self.wall.check(frame, design.corridors(self.style).segments, at)
        bled = at[0], at[1] + self.inks.bleed, at[2] + self.inks.bleed
        return pinned(frame, bled, self._sizing(width, height), self.wall.allows(at, room))

    def _placement(self, size: Size, overhang: float) -> tuple[float, float, float]:
        """On a shaped wall: the pitch, and the corner of a grid that is centred in the room."""
        width, height = self.wall.size
        room, (cols, rows) = self._room(width, height), size

        def is_too_large(pitch: float) -> bool:
            border = 2 * self._border(width, height, pitch, overhang)
            return cols * pitch + border > room.width or rows * pitch + border > room.height

        most = min(room.width / cols, room.height / rows)
        step = INCH / 16 if self.imperial else 1
        step = step if most > 20 * step else 0.05
        steps = bisect(range(int(most / step) + 1), False, key=lambda n: is_too_large(n * step))
        pitch = (
            self.pitch if self.pitch and not is_too_large(self.pitch) else max(steps - 1, 1) * step
        )
        return (
            pitch,
            room.x + (room.width - cols * pitch) / 2,
            room.y + (room.height - rows * pitch) / 2,
        )

    def _room(self, width: float, height: float) -> Box:
        """The part of the artwork that is left for the puzzle."""
        size = _caption_size(width, height)
        if self.options.bare and not self.is_shaped:
            return Box(0, 0, width, height)
        whole = self.wall.bounds if self.is_shaped else Box(0, 0, width, height)
        return whole.inset(size / 2, size / 2, size / 2, 3.1 * size)

    def _remedy(self, frame: Frame, width: float, height: float) -> str:
        for factor in (
            (1.25, 1.5, 2, 3, 5, 10, 30, 100) if not (self.pitch or self.is_shaped) else ()
        ):
            try:
                self._fit(frame, factor * width, factor * height)
            except TooSmall:
                continue
            return f"It would fit on {self._say(factor * width)} by {self._say(factor * height)}."
        return "Use larger tiles, thinner lines or fewer paths."

    def _sides(self, aspect: float) -> tuple[float, float]:
        width, height = self.extent.width, self.extent.height
        if width:
            return width, height or max(1, round(width / aspect))
        return (max(1, round(height * aspect)), height) if height else _USUAL_WALL

    def _artwork(self, frame: Frame) -> tuple[float, float]:
        """The size asked for, with whatever was left out following from the grid."""
        asked = self.extent.width, self.extent.height
        if all(asked) or not (any(asked) or self.pitch):
            return self._sides(1)
        width, height = self._sides(frame.cols / frame.rows)
        pitch = self.pitch or min(width / (frame.cols + 4), height / (frame.rows + 4))
        for _ in range(12):  # Borders depend on the size, which depends on them.
            border, room = (
                2 * self._border(width, height, pitch, frame.overhang),
                self._room(width, height),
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
        wording, size = typeset.shown(design.wording(), self.options), _caption_size(width, height)
        aside = say("Puzzle {id}", id=design.id) if self.options.shows("id") else ""
        if (reduction := self._reduction(width, height)) > 1 and not self.options.bare:
            across, down = (words.length(side, self.imperial) for side in (width, height))
            full = say("Full size {width} × {height}", width=across, height=down)
            aside = words.joined(aside, say("Scale 1:{ratio}", ratio=reduction), full)
        room, regular, ink = self._room(width, height), fonts.regular(), self.inks.ink
        small = max(0.55 * size, LEAST_TYPE)
        strip = Box(room.x - size / 2, room.bottom, room.width + size, 2.6 * size)
        if self.is_shaped:
            strip = self.wall.longest_run(strip, regular.width(aside, small) + 2 * size)
        left, right = self.inks.bleed + strip.x + size, self.inks.bleed + strip.right - size
        y = self.inks.bleed + strip.y + 2.2 * size
        if self.is_shaped:
            small = typeset.shrunk_to_fit(aside, regular, small, (right - left) / 2)
        note = Text(aside, right, y - 1.15 * size, small, regular, 1, ink)
        texts = [note] if note.width <= right - left or not self.is_shaped else []
        for text, font, wanted, space, baseline in (
            (wording.title, self.font, size, right - left - note.width - size, note.y),
            (wording.instructions, regular, 0.65 * size, right - left, y),
        ):
            fitted = Text(
                text, left, baseline, typeset.shrunk_to_fit(text, font, wanted, space), font, 0, ink
            )
            if fitted.width <= space:
                texts.append(fitted)
            elif text == design.title:
                raise LabyrinthError("The title does not fit across the artwork. Shorten --title.")
        shown = [text for text in texts if text.text]
        return typeset.in_reading_order(shown, Box(left, y, right - left, 0))


def _usual_pitch(width: float, height: float) -> float:
    short, long = sorted((width, height))
    return max(
        4, round(max(short / _TILES_A_SHORT_SIDE, min(long / _MOST_TILES_A_SIDE, short / 10)))
    )


def _caption_size(width: float, height: float) -> float:
    return max(min(width, height) / 60, 1.2 * LEAST_TYPE)
