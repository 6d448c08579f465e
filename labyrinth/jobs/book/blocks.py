"""One puzzle, set in its part of a page."""

import math
from dataclasses import replace

from labyrinth.base.units import describe
from labyrinth.jobs.book.contents import Contents
from labyrinth.jobs.book.sections import Look, Slot, level_name
from labyrinth.layout import page
from labyrinth.layout.common import typeset
from labyrinth.layout.common.figure import Figure, Sizing, TooSmall
from labyrinth.layout.common.paint_options import PaintOptions
from labyrinth.layout.common.painting import Painter
from labyrinth.model.design import Design
from labyrinth.model.document import WHITE, Box, Fill, Item
from labyrinth.model.drawing import Frame, Wording
from labyrinth.model.icons import Icon
from labyrinth.text import fonts
from labyrinth.text.words import joined, phrase, right_to_left, say, sentences

LARGE_PRINT = 1.45
_GRIDS = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3), 12: (3, 4), 20: (4, 5), 30: (5, 6)}
_LEAST_PITCH = 2.2  # mm; a pencil cannot follow anything finer
_THICK_LINE = 1.5  # mm, in large print
_LEVELS = {
    "child": phrase("Child"),
    "easy": phrase("Easy"),
    "medium": phrase("Medium"),
    "hard": phrase("Hard"),
    "expert": phrase("Expert"),
    "": "",
}


def divide(box: Box, places: int) -> list[Box]:
    """In reading order."""
    (cols, rows), gap = _GRIDS[places], 8.0 if places <= 12 else 4.0
    width, height = (box.width + gap) / cols, (box.height + gap) / rows
    return [
        Box(box.x + col * width, box.y + row * height, width - gap, height - gap)
        for row in range(rows)
        for col in range(cols)[:: -1 if right_to_left() else 1]
    ]


def aspect(box: Box) -> float:
    """Columns to rows of a grid that fills the box, less its heading and blanks."""
    return min(2.2, max(0.6, box.width / max(1, 0.92 * box.height - 28)))


def icons_of(design: Design) -> tuple[Icon, ...]:
    return getattr(design, "icons", ())


def arrange(
    contents: Contents, index: int, design: Design, answer_page: int | None, box: Box
) -> tuple[Figure, list[Item]]:
    """The puzzle's place, and the words round it."""
    slot, large = contents.slots[index], contents.options.large_print
    look, sheet = slot.look, slot.look.sheet
    box = box.shrunk(4) if look.inks.background else box
    scale = min(1, (min(box.width, 1.4 * box.height) / 186) ** 0.6) * (LARGE_PRINT if large else 1)
    with sheet.voice():
        sizing = Sizing(
            fonts.bold(),
            largest_label=Sizing.largest_label * (LARGE_PRINT if large else 1),
            largest_pitch=math.inf if sheet.bare else 30,
            snug=sheet.bare,
            line=look.inks.line_width,
            ruled=slot.per_page == 1 and sheet.shows("rulers"),
        )
        wording, aside = _wording(contents, slot, index + 1, design, answer_page)
        frame = design.frame(look.style)
        frame = _thickened(frame, box) if large else frame
        figure, items = page.arrange(
            frame, typeset.shown(wording, sheet), aside, box, sizing, scale, look.inks.ink
        )
    if figure.pitch < _LEAST_PITCH:
        raise TooSmall(f"its tiles would be under {describe(_LEAST_PITCH)}")
    return figure, items


def puzzle(look: Look, design: Design, figure: Figure, ground: Box) -> list[Item]:
    inks = look.inks
    if look.paint == PaintOptions():
        drawing = design.draw(look.style, figure.line)
    else:
        drawing = Painter(design, figure, look.paint, inks).drawing(look.style)
    behind = [Fill(ground, inks.background)] if inks.background else []
    return [*behind, *figure.items(drawing, inks.ink, inks.background or WHITE)]


def _thickened(frame: Frame, box: Box) -> Frame:
    pitch = min(box.width / frame.cols, box.height / frame.rows)
    return replace(frame, line=min(max(frame.line, _THICK_LINE / pitch), 0.9 * frame.widest_line))


def _wording(
    contents: Contents, slot: Slot, number: int, design: Design, answer_page: int | None
) -> tuple[Wording, str]:
    """The wording, and the note across from its title."""
    options, sheet, wording = contents.options, slot.look.sheet, design.wording()
    name = design.title or sheet.title or (contents.look.sheet.title if options.class_set else "")
    instructions = wording.instructions
    if options.large_print and icons_of(design) and not name and sheet.shows("instructions"):
        name, instructions = instructions.removesuffix(wording.advice).strip(), wording.advice
    title = say("{number}. {title}", number=number, title=name) if name else ""
    title = title or say("Puzzle {number}", number=number)
    # To a child a level's name is one more code.
    level = "" if options.large_print and not sheet.shows("id") else say(_LEVELS[level_name(slot)])
    where = say("Answer on page {page}", page=answer_page) if answer_page else ""
    code = design.id if sheet.shows("id") else ""
    aside = joined(level, code, where)
    if options.class_set:
        aside = say("Name: {blank}", blank="_" * (16 if options.large_print else 28))
    if slot.per_page > 2:
        instructions, aside = joined(level, where), code
    elif options.large_print and not options.class_set:  # The title needs the whole line.
        instructions, aside = sentences(instructions, aside), ""
    return replace(wording, title=title, instructions=instructions), "" if sheet.bare else aside
