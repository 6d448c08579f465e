"""The solver's sheet: title, instructions, puzzle, and room to write."""

import math
from contextlib import suppress

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, Size
from labyrinth.base.units import LEAST_LINE, POINT, Length, Paper, describe, larger_papers
from labyrinth.layout.common import typeset
from labyrinth.layout.common.base import Composition, Layout
from labyrinth.layout.common.figure import Figure, Sizing, TooSmall, fit
from labyrinth.layout.common.options import PageOptions
from labyrinth.layout.common.typeset import printable, type_scale
from labyrinth.model.design import Design, Solution
from labyrinth.model.document import BLACK, Box, Document, Item, Sheet
from labyrinth.model.drawing import Frame, Wording
from labyrinth.model.format import Format
from labyrinth.model.kind import Grain
from labyrinth.text import words
from labyrinth.text.words import say

_USUAL_TILES, _LEAST_TILES = 28 * 36, 24
_LEAST_PITCH, _RULERS = 5.2, 3.0
_PENCIL = 2.2  # mm; the finest tiles that a pencil can follow
_WORDS_HEIGHT = 38.0  # of a heading and blanks on A4


def arrange(
    frame: Frame,
    wording: Wording,
    aside: str,
    box: Box,
    sizing: Sizing,
    scale: float,
    ink: str = BLACK,
) -> tuple[Figure, list[Item]]:
    """Fit a puzzle between its heading and its blanks. Returns it, and all that surrounds it."""
    if box.width < 25:
        raise TooSmall("the margins leave no room")
    heading, rest = typeset.heading(
        wording.title, aside, wording.instructions, box, sizing.font, scale, ink
    )
    # A hidden message runs the way of its own letters, whatever the sheet's language.
    spelled = any(caption for group in wording.blanks for caption in group)
    labels = "".join(end.label for end in frame.ends)
    leftwards = words.has_right_to_left(labels) if spelled else words.right_to_left()
    blanks, rest = typeset.blanks(wording, rest, scale, ink, leftwards)
    figure = fit(frame, rest, sizing)
    return figure, [*heading, *blanks, *figure.rulers(ink)]


class Page(Layout):
    def __init__(self, choices: Choices, format: Format | None) -> None:
        super().__init__(choices, format)
        self.page = choices.of(PageOptions)
        self.margin = self.page.margin
        if self.margin is None and self.options.bare:
            self.margin = Length(0)

    def grid(self, grain: Grain, aspect: float | None) -> Size | None:
        """As many tiles as usual, or as stay clear, in the proportions of the room for them."""
        room = self._room()
        least_pitch = _LEAST_PITCH * (1.2 if self.style == "ribbon" else 1)
        return self._filling(grain, min(_USUAL_TILES, room.width * room.height / least_pitch**2))

    def refitted(self, grain: Grain, size: Size) -> Size:
        return self._filling(grain, math.prod(size)) if self.options.bare else size

    def _room(self) -> Box:
        """About what the words leave."""
        paper = self.options.sheet
        taken = sum(map(self.options.shows, ("title", "instructions", "blanks"))) / 3
        room = printable(paper, self.margin).inset(top=taken * _WORDS_HEIGHT * type_scale(paper))
        room = room.shrunk(_RULERS * self.options.shows("rulers"))
        return room._replace(width=max(room.width, 1), height=max(room.height, 1))

    def _filling(self, grain: Grain, tiles: float) -> Size:
        room, tiles = self._room(), max(tiles, _LEAST_TILES)
        pitch = math.sqrt(room.width * room.height / tiles)
        label = self._sizing(self.options.sheet).label(pitch)
        # Lines that overhang end all round. A maze has two labels, on any of its sides.
        reach = max(grain.overhang + 0.3, 0) * pitch
        width = room.width - (2 * reach + 3.2 * label if reach else 1.3 * label)
        height = room.height - (2 * reach + 2.6 * label if reach else 2 * label)
        shape = min(8, max(1 / 8, width / max(height, 1)))
        long = max(shape, 1 / shape)
        short = max(2, round(math.sqrt(tiles / long)))
        sides = short, round(tiles / short)
        if self.options.bare:  # It must fill its frame, so the proportions count most.
            short = max(2, int(math.sqrt(tiles / long)))
            short = min(short, short + 1, key=lambda side: abs(round(side * long) / side - long))
            sides = short, round(short * long)
        return (sides[1], sides[0]) if shape > 1 else sides

    def fill(self, blank: Design) -> float:
        """0 if a pencil could not follow it. For bare artwork, the lesser share of the sides."""
        try:
            paper, figure, _ = self._either_way(blank, blank.frame(self.style), self.options.sheet)
        except TooSmall:
            return 0
        room = printable(paper, self.margin)
        shares = figure.box.width / room.width, figure.box.height / room.height
        return min(shares) if self.options.bare else float(figure.pitch >= _PENCIL)

    def pitch_of(self, blank: Design) -> float:
        return self._arrange(blank)[1].pitch

    def check(self, design: Design) -> tuple[float, float]:
        (paper, figure, _), bleed = self._arrange(design), self.inks.bleed
        # A grid that a figure asked for is our choice, and must not give a useless sheet.
        is_ours = design.request.keys() & {"mask", "reveal"} and "size" not in design.request
        if is_ours and figure.pitch < _PENCIL and not self.options.bare:
            raise LabyrinthError(
                f"The figure needs tiles that on {paper.name} paper are too fine for a pencil. "
                + self._roomier(design)
            )
        return paper.width + 2 * bleed, paper.height + 2 * bleed

    def compose(self, design: Design, solution: Solution | None = None) -> Composition:
        paper, figure, surround = self._arrange(design)
        bleed = self.inks.bleed
        whole = Box(0, 0, paper.width + 2 * bleed, paper.height + 2 * bleed)
        items = figure.layers(
            self._drawing(design, figure, solution, whole), surround, whole, self.inks
        )
        sheet = self._finished(Sheet(whole.width, whole.height, items, bleed))
        side = " landscape" if paper.width > paper.height else ""
        note = f"Paper: {paper.name}{side}, tiles {describe(figure.pitch)}. Print at 100%."
        is_wide = figure.box.width > 1.5 * figure.box.height and paper.width < paper.height
        if is_wide and figure.pitch < _LEAST_PITCH and not self.options.bare:
            note += " It would be larger with --landscape."
        if figure.pitch < _PENCIL and not self.options.bare:
            notes.warn(f"these tiles are too fine for a pencil. {self._roomier(design)}")
        return Composition(Document((sheet,), design.wording().title), figure.report(), [note])

    def _roomier(self, design: Design) -> str:
        """Names the smallest paper on which a pencil can follow the puzzle."""
        frame = design.frame(self.style)
        for paper in larger_papers(self.options.sheet):
            for turned, flag in ((paper, ""), (paper.turned(), " --landscape")):
                with suppress(TooSmall):
                    if self._on(design, frame, turned)[1].pitch >= _PENCIL:
                        return f"Use --paper {paper.name}{flag}."
        return "No standard paper is large enough: use --preset mural --pitch 3mm."

    def _arrange(self, design: Design) -> tuple[Paper, Figure, list[Item]]:
        frame, asked = design.frame(self.style), self.options.sheet
        try:
            return self._either_way(design, frame, asked)
        except TooSmall as error:
            cause = f"On {asked.name} paper, {error}."
        for paper in larger_papers(asked):
            try:
                self._either_way(design, frame, paper)
            except TooSmall:
                continue
            raise LabyrinthError(f"{cause} It would fit on --paper {paper.name}.")
        pitch = 1.5 * (self.inks.line_width or LEAST_LINE) / frame.widest_line
        raise LabyrinthError(
            f"{cause} No standard paper would fit: "
            f"use --preset mural --pitch {max(3, round(pitch))}mm, "
            "or -o NAME.json to draw nothing."
        )

    def _either_way(
        self, design: Design, frame: Frame, paper: Paper
    ) -> tuple[Paper, Figure, list[Item]]:
        try:
            return self._on(design, frame, paper)
        except TooSmall:
            if self.options.landscape or self.options.bare:
                raise
            return self._on(design, frame, paper.turned())

    def _sizing(self, paper: Paper) -> Sizing:
        scale = type_scale(paper)
        return Sizing(
            self.font,
            largest_label=15 * POINT * scale,
            largest_pitch=math.inf if self.options.bare else 40 * scale,
            line=self.inks.line_width,
            ruled=self.options.shows("rulers"),
            snug=self.options.bare,
        )

    def _on(self, design: Design, frame: Frame, paper: Paper) -> tuple[Paper, Figure, list[Item]]:
        bleed, sizing, scale = self.inks.bleed, self._sizing(paper), type_scale(paper)
        box = printable(paper, self.margin).inset(bleed, bleed, -bleed, -bleed)
        aside = say("Puzzle {id}", id=design.id) if self.options.shows("id") else ""
        wording = typeset.shown(design.wording(), self.options)
        return paper, *arrange(frame, wording, aside, box, sizing, scale, self.inks.ink)
