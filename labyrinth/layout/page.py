"""The solver's sheet: title, instructions, puzzle, and room to write."""

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices
from labyrinth.base.units import LEAST_LINE, POINT, Paper, describe, larger_papers
from labyrinth.layout.common import typeset
from labyrinth.layout.common.base import Composition, Layout
from labyrinth.layout.common.figure import Figure, Sizing, TooSmall, fit
from labyrinth.layout.common.options import PageOptions
from labyrinth.layout.common.typeset import printable, type_scale
from labyrinth.model.design import Design
from labyrinth.model.document import BLACK, Box, Document, Item, Sheet
from labyrinth.model.drawing import Frame, Wording
from labyrinth.model.format import Format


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
    blanks, rest = typeset.blanks(wording, rest, scale, ink)
    figure = fit(frame, rest, sizing)
    return figure, [*heading, *blanks, *figure.rulers(ink)]


class Page(Layout):
    def __init__(self, choices: Choices, format: Format | None) -> None:
        super().__init__(choices, format)
        self.page = choices.of(PageOptions)

    def check(self, design: Design) -> tuple[float, float]:
        return self._arrange(design)[0][1:]

    def compose(self, design: Design) -> Composition:
        paper, figure, surround = self._arrange(design)
        whole = Box(0, 0, paper.width, paper.height)
        items = figure.layers(design.draw(self.style, figure.line), surround, whole, self.inks)
        sheet = self._finished(Sheet(paper.width, paper.height, items))
        side = " landscape" if paper.width > paper.height else ""
        note = f"Paper: {paper.name}{side}, tiles {describe(figure.pitch)}. Print at 100%."
        return Composition(Document((sheet,), design.wording().title), figure.report(), [note])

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
            if self.options.landscape:
                raise
            return self._on(design, frame, paper.turned())

    def _on(self, design: Design, frame: Frame, paper: Paper) -> tuple[Paper, Figure, list[Item]]:
        scale = type_scale(paper)
        sizing = Sizing(
            self.font,
            largest_label=15 * POINT * scale,
            largest_pitch=40 * scale,
            line=self.inks.line_width,
            ruled=True,
        )
        box = printable(paper, self.page.margin)
        aside = f"Puzzle {design.id}"
        return paper, *arrange(frame, design.wording(), aside, box, sizing, scale, self.inks.ink)
