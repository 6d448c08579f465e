"""The solver's sheet: title, instructions, puzzle, and room to write."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, Size
from labyrinth.base.units import (
    LEAST_LINE,
    LEAST_TYPE,
    POINT,
    Length,
    Paper,
    describe,
    larger_papers,
)
from labyrinth.layout.common import typeset
from labyrinth.layout.common.art import Art, clear_boxes, credit
from labyrinth.layout.common.base import Composition, Layout
from labyrinth.layout.common.figure import Figure, Sizing, TooSmall, fit, fit_clear
from labyrinth.layout.common.options import PageOptions
from labyrinth.layout.common.typeset import Part, printable, type_scale
from labyrinth.model.body import Solution
from labyrinth.model.design import Design
from labyrinth.model.document import BLACK, Box, Document, Item, Sheet
from labyrinth.model.drawing import Frame, Wording
from labyrinth.model.format import Format
from labyrinth.model.kind import Grain, Plot
from labyrinth.text import fonts, words
from labyrinth.text.words import say

_USUAL_TILES, _LEAST_TILES = 28 * 36, 24
_LEAST_PITCH = 5.2
_PENCIL = 2.2  # mm; the finest tiles that a pencil can follow
_WORDS_HEIGHT = 38.0  # of a heading and blanks on A4
_CARD = 150.0  # mm; the most that a card's shorter side measures
_CARDS_FOOT, _LEAST_FOR_WORDS = 7.0, 25.0  # mm
_GAP = 3.0  # mm on A4, between art and all else
_BESIDE_ART = 0.55  # of the width; words that would have less go past the art
_FLOWS_BELOW = 0.85  # of the clear room; a puzzle that would fill less of it flows round the art


def arrange(
    frame: Frame,
    wording: Wording,
    aside: str,
    box: Box,
    sizing: Sizing,
    scale: float,
    ink: str = BLACK,
    taken: Sequence[Box] = (),
    centred: bool = False,
) -> tuple[Figure, list[Item]]:
    """Fit a puzzle between its heading and its blanks. Returns it, and all that surrounds it.

    All keep clear of the boxes that are `taken`.
    """
    items, rest = _words(frame, wording, aside, box, sizing, scale, ink, taken, centred)
    figure = fit_clear(frame, rest, sizing, taken)
    return figure, [*items, *figure.rulers(ink)]


def _words(
    frame: Frame,
    wording: Wording,
    aside: str,
    box: Box,
    sizing: Sizing,
    scale: float,
    ink: str,
    taken: Sequence[Box],
    centred: bool,
) -> tuple[list[Item], Box]:
    """The heading and the blanks, and the room between them."""
    has_words = wording.title or wording.instructions or wording.blanks or aside
    if box.width < (_LEAST_FOR_WORDS if has_words else LEAST_TYPE):
        raise TooSmall("the margins leave no room")
    title, subtitle, font = wording.title, wording.instructions, sizing.font
    heading = partial(typeset.heading, title, aside, subtitle, font=font, scale=scale, ink=ink)
    if centred:
        heading = partial(typeset.centred_heading, title, subtitle, font=font, scale=scale, ink=ink)
    # A hidden message runs the way of its own letters, whatever the sheet's language.
    spelled = any(caption for group in wording.blanks for caption in group)
    labels = "".join(end.label for end in frame.ends)
    leftwards = words.has_right_to_left(labels) if spelled else words.right_to_left()
    blanks = partial(typeset.blanks, wording, scale=scale, ink=ink, leftwards=leftwards)
    above, box = _at_an_end(heading, box, taken, is_top=True)
    below, box = _at_an_end(blanks, box, taken, is_top=False)
    return [*above, *below], box


def _at_an_end(place: Part, box: Box, taken: Sequence[Box], is_top: bool) -> tuple[list[Item], Box]:
    """Words at the top or foot of a box: beside art if there is room, or else past it."""
    if not taken or place(box)[1] == box:  # Nothing is in the way, or there are no words.
        return place(box)
    rooms = [it for it in clear_boxes(box, taken) if it.width >= _BESIDE_ART * box.width]
    for room in sorted(rooms, key=lambda it: (it.y if is_top else -it.bottom, -it.width)):
        items, rest = place(room)
        if rest.height >= 0:
            top, bottom = (rest.y, box.bottom) if is_top else (box.y, rest.bottom)
            return items, box._replace(y=top, height=bottom - top)
    raise TooSmall("the art leaves no room for the words")


class Page(Layout):
    def __init__(self, choices: Choices, format: Format | None) -> None:
        super().__init__(choices, format)
        self.page = choices.of(PageOptions)
        self.margin = self.page.margin
        if self.margin is None and self.options.bare:
            self.margin = Length(0)

    def grid(self, grain: Grain, aspect: float | None) -> Size | None:
        """As many tiles as usual, or as stay clear, in the proportions of the room for them."""
        room = self._room(grain)
        least_pitch = _LEAST_PITCH * (1.2 if self.style == "ribbon" else 1)
        return self._filling(grain, min(_USUAL_TILES, room.width * room.height / least_pitch**2))

    def refitted(self, grain: Grain, size: Size) -> Size:
        return self._filling(grain, math.prod(size)) if self.options.bare else size

    def _room(self, grain: Grain) -> Box:
        """About what the words and the art leave."""
        paper, box = self.options.sheet, self._box(self.options.sheet)
        height = _WORDS_HEIGHT * type_scale(paper) / 3
        above = height * sum(map(self.options.shows, ("title", "instructions")))
        below, taken = height * self.options.shows("blanks"), self._taken(paper)
        has_blanks = grain.overhang > 0  # Lines end all round, in pairs to be written down.
        if self._is_card(paper):  # Its ID is at the foot, and its blanks are no smaller for it.
            below += _CARDS_FOOT * (self.options.shows("id") + bool(below and has_blanks))
        with suppress(TooSmall):
            box = _at_an_end(lambda it: ([], it.inset(top=above)), box, taken, is_top=True)[1]
            box = _at_an_end(lambda it: ([], it.inset(bottom=below)), box, taken, is_top=False)[1]
        if not _flows_round(room := box, taken):
            room = next(iter(clear_boxes(room, taken)), room)
        return room._replace(width=max(room.width, 1), height=max(room.height, 1))

    def round_art(self, blank: Design, plot: Plot, gap: float) -> Plot | None:
        paper, frame = self.options.sheet, blank.frame(self.style)
        if not (taken := self._taken(paper)):
            return None
        room = self._words(blank, frame, paper)[1]
        figure = fit(frame, room, self._sizing(paper))
        # A figure is spoilt by a notch, so it stands aside unless that leaves it very little.
        is_figure = blank.body.cells == "polar" or bool(
            self.job.keys() & {"mask", "reveal", "rings"}
        )
        if not gap and not _flows_round(room, taken, _FLOWS_BELOW - 0.3 * is_figure):
            return None
        if not any(map(figure.touches, taken)):
            return None
        from labyrinth.layout.common import ground

        reach = gap + max(frame.overhang, 0) + frame.line
        boxes = [figure.in_grid(it).shrunk(-reach) for it in taken]
        return ground.without(plot, boxes)

    def _filling(self, grain: Grain, tiles: float) -> Size:
        room, tiles = self._room(grain), max(tiles, _LEAST_TILES)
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
        room = self._box(paper)
        shares = figure.box.width / room.width, figure.box.height / room.height
        return min(shares) if self.options.bare else float(figure.pitch >= _PENCIL)

    def pitch_of(self, blank: Design) -> float:
        return self._arrange(blank)[1].pitch

    def placed(self, design: Design) -> tuple[Figure, Box]:
        paper, figure, _ = self._arrange(design)
        return figure, Box(self.inks.bleed, self.inks.bleed, paper.width, paper.height)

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
        drawing = self._drawing(design, figure, solution, whole)
        art = self._art(paper).items(self.inks.ink, self.inks.background, self.by_machine)
        items = figure.layers(drawing, surround, whole, self.inks, art)
        sheet = Sheet(whole.width, whole.height, items, bleed)
        if self.by_machine:
            from labyrinth.layout.common import machine

            sheet = machine.converted(sheet, self.inks)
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
        if self.options.art:
            raise LabyrinthError(f"{cause} Give the art smaller boxes, nearer the edges.")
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
            if self.options.landscape or self.options.bare or self.options.art:
                raise
            return self._on(design, frame, paper.turned())

    def _sizing(self, paper: Paper) -> Sizing:
        # Two names at a line's ends are there to be read, however fine the tiles.
        scale, is_named = type_scale(paper), 0 < len(words.label_names()) <= 2
        return Sizing(
            fonts.bold(),
            least_label=typeset.points(17, scale) if is_named else LEAST_TYPE,
            largest_label=15 * POINT * scale,
            largest_pitch=math.inf if self.options.bare else 40 * scale,
            line=self.inks.line_width,
            # A hunt's solvers ask for hints by row and column. A hunt demands a fair answer.
            ruled=self.options.shows("rulers") and self.job.get("fair") is True,
            is_cut=self.by_machine,
            snug=self.options.bare,
        )

    def _on(self, design: Design, frame: Frame, paper: Paper) -> tuple[Paper, Figure, list[Item]]:
        items, room = self._words(design, frame, paper)
        figure = fit_clear(frame, room, self._sizing(paper), self._taken(paper))
        return paper, figure, [*items, *figure.rulers(self.inks.ink)]

    def _words(self, design: Design, frame: Frame, paper: Paper) -> tuple[list[Item], Box]:
        """All the words round the puzzle, and the room that they leave it."""
        ink, taken = self.inks.ink, self._taken(paper)
        is_card = self._is_card(paper) or bool(design.title and self.job.get("mask") is not None)
        aside = say("Puzzle {id}", id=design.id) if self.options.shows("id") else ""
        small = words.joined(aside * is_card, credit([design], self.options.art, self.job))
        footnote = partial(typeset.footnote, small, ink=ink)
        below, box = _at_an_end(footnote, self._box(paper), taken, is_top=False)
        wording, sizing = typeset.shown(design.wording(), self.options), self._sizing(paper)
        scale = type_scale(paper)
        items, room = _words(frame, wording, aside, box, sizing, scale, ink, taken, is_card)
        return [*items, *below], room

    def _is_card(self, paper: Paper) -> bool:
        return min(paper.width, paper.height) <= _CARD or self._art(paper).is_framed

    def _art(self, paper: Paper) -> Art:
        bleed = self.inks.bleed
        return Art(self.options.art, Box(bleed, bleed, paper.width, paper.height), bleed)

    def _taken(self, paper: Paper) -> list[Box]:
        return [box.shrunk(-_GAP * type_scale(paper) / 2) for box in self._art(paper).boxes]

    def _box(self, paper: Paper) -> Box:
        """What lies within the margins and the frame."""
        bleed = self.inks.bleed
        box = printable(paper, self.margin).inset(bleed, bleed, -bleed, -bleed)
        return self._art(paper).room(box, _GAP * type_scale(paper))


def _flows_round(room: Box, taken: Sequence[Box], least: float = _FLOWS_BELOW) -> bool:
    """Whether a puzzle would waste the room by standing beside the art."""
    clear = room.area - sum(room.common(it).area for it in taken)
    return all(it.area < least * clear for it in clear_boxes(room, taken))
