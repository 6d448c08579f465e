"""One puzzle or one answer, set in its part of a page."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from labyrinth.base.inks import lightness, mixed
from labyrinth.base.units import LEAST_LINE, LEAST_TYPE, describe
from labyrinth.jobs.book.contents import Contents, Slot, spoken_level
from labyrinth.jobs.request import Request
from labyrinth.layout import page
from labyrinth.layout.common import typeset
from labyrinth.layout.common.answer import answer_drawing
from labyrinth.layout.common.art import in_tints
from labyrinth.layout.common.figure import Figure, Sizing, TooSmall, fit
from labyrinth.layout.common.options import PaintOptions
from labyrinth.layout.common.painting import LinePainter
from labyrinth.model.design import Design
from labyrinth.model.document import BLACK, WHITE, Box, Fill, Item, Photo, Strokes, Text
from labyrinth.model.drawing import Drawing, Frame, Wording
from labyrinth.model.icons import Icon
from labyrinth.model.silhouette import colour_picture
from labyrinth.text import fonts
from labyrinth.text.words import (
    LEFT_TO_RIGHT_MARK,
    joined,
    label_names,
    relabelled,
    right_to_left,
    say,
)

ANSWERS_A_PAGE = (30, 20, 16, 12, 9, 6, 4, 2, 1)

_MOST_IN_A_BOOK = 6  # answers a page
_LARGE_PRINT = 1.45
_GRIDS = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3), 9: (3, 3), 12: (3, 4)}
_GRIDS |= {16: (4, 4), 20: (4, 5), 30: (5, 6)}
_LEAST_PITCH = 2.2  # mm; a pencil cannot follow anything finer
_THICK_LINE = 1.5  # mm, in large print
_TAGGED_FROM = 5.0  # mm of pitch
_PITCH_FOR_PAIRS = 2.1  # mm. Below it, paths in greys run together.
_PITCH_FOR_A_CLASS = 3.6  # A teacher follows a pupil's line on it.
_HEAD = 6.0
_PALER, _PALEST = 0.6, 0.89  # A press may lose a tint of under a tenth.
_SWELL = 0.08  # cells, by which a contour lies outside its figure


def divide(box: Box, places: int, filled: int = 0) -> list[Box]:
    """In reading order. If only some are `filled`, those of the last row are centred."""
    (cols, rows), gap = _GRIDS[places], 8.0 if places <= 12 else 4.0
    width, height = (box.width + gap) / cols, (box.height + gap) / rows
    counts = [min(cols, (filled or places) - row * cols) for row in range(rows)]
    return [
        Box(
            box.x + (col + (cols - count) / 2) * width,
            box.y + row * height,
            width - gap,
            height - gap,
        )
        for row, count in enumerate(counts)
        for col in range(count)[:: -1 if right_to_left() else 1]
    ]


def aspect(box: Box) -> float:
    """Columns to rows of a grid that fills the box, less its heading and blanks."""
    return min(2.2, max(0.6, box.width / max(1, 0.92 * box.height - 28)))


def enlargement(contents: Contents) -> float:
    """How much larger than usual the book's type is."""
    return _LARGE_PRINT if contents.options.large_print else 1


def printed(contents: Contents, items: Iterable[Item], ink: str) -> list[Item]:
    """Black items and pictures, as the book prints them: in tints of its ink, or in colour."""
    if not contents.options.colour:
        return in_tints(items, ink)
    return [it if is_picture(it) else in_tints([it], ink)[0] for it in items]


def is_picture(item: Item) -> bool:
    """Whether it is part of a picture with colours of its own."""
    return isinstance(item, Photo) or (isinstance(item, Strokes) and item.repeats)


def icons_of(design: Design) -> tuple[Icon, ...]:
    return design.icons.figures if design.icons else ()


def challenge_of(design: Design) -> int:
    """The measure that its level stands for, or 0 if its kind has none."""
    return int(design.solve().figures.get("challenge", 0)) if design.kind == "maze" else 0


def arrange(
    contents: Contents,
    index: int,
    design: Design,
    answer_page: int | None,
    box: Box,
    taken: Sequence[Box],
) -> tuple[Figure, list[Item]]:
    """The puzzle's place and the words round it, clear of the boxes that art has `taken`."""
    slot, large = contents.slots[index], contents.options.large_print
    look, sheet = slot.look, slot.look.sheet
    box = box.shrunk(4) if look.inks.background else box
    scale = min(1, (min(box.width, 1.4 * box.height) / 186) ** 0.6) * enlargement(contents)
    with sheet.voice():
        sizing = Sizing(
            fonts.bold(),
            largest_label=Sizing.largest_label * enlargement(contents),
            largest_pitch=math.inf if sheet.bare else 30,
            snug=sheet.bare,
            line=look.inks.line_width,
        )
        wording, aside = _wording(contents, slot, index + 1, design, answer_page)
        frame = design.frame(look.style)
        frame = _thickened(frame, box) if large else frame
        wording, ink = typeset.shown(wording, sheet), look.inks.ink
        figure, items = page.arrange(
            frame, wording, aside, box, sizing, scale, ink, taken, _is_centred(contents, slot)
        )
    if figure.pitch < _LEAST_PITCH:
        raise TooSmall(f"its tiles would be under {describe(_LEAST_PITCH)}")
    return figure, items


def puzzle(
    contents: Contents, look: Request, design: Design, figure: Figure, ground: Box
) -> list[Item]:
    inks = look.inks
    if look.paint == PaintOptions():
        drawing = design.draw(look.style, figure.line)
    else:
        drawing = LinePainter(design, figure, look.paint, inks).drawing(look.style)
    behind: list[Item] = [Fill(ground, inks.background)] if inks.background else []
    behind += pale_mask(contents, look, design, figure)
    items = figure.items(drawing, inks.ink, inks.background or WHITE)
    return behind + [printed(contents, [it], inks.ink)[0] if is_picture(it) else it for it in items]


def pale_mask(contents: Contents, look: Request, design: Design, figure: Figure) -> list[Item]:
    """A colour picture within its own contour, so that a child sees its eyes and ears."""
    mask = design.request.get("mask") if getattr(design.body, "outline", None) else None
    if not mask or look.sheet.bare or design.request.get("invert_mask"):
        return []
    from labyrinth.model import artwork

    if not colour_picture(mask):
        return []
    art, ground = artwork.read(str(mask)), look.inks.background or WHITE
    rim = figure.frame.rim[:, :2] * figure.pitch + [[figure.x, figure.y]]
    box = Box.between(*rim.min(axis=0), *rim.max(axis=0)).shrunk(_SWELL * figure.pitch)
    across, down = box.width / art.drawn.width, box.height / art.drawn.height
    x, y = box.x - across * art.drawn.x, box.y - down * art.drawn.y
    shapes = art.over(Box(x, y, across * art.picture.width, down * art.picture.height), ground)

    def pale(colour: str) -> str:
        if contents.options.colour:
            return mixed(colour, ground, _PALER)
        share = min(_PALER + (1 - _PALER) * lightness(colour), _PALEST)
        return mixed(look.inks.ink, ground, share)

    return [replace(it, colour=pale(it.colour)) for it in shapes if isinstance(it, Strokes)]


def _is_centred(contents: Contents, slot: Slot) -> bool:
    """Words in a frame are, unless a pupil's name stands across from them."""
    is_framed = any(not piece.box for piece in slot.look.sheet.art)
    return is_framed and slot.per_page == 1 and not contents.options.class_set


def _thickened(frame: Frame, box: Box) -> Frame:
    pitch = min(box.width / frame.cols, box.height / frame.rows)
    return replace(frame, line=min(max(frame.line, _THICK_LINE / pitch), 0.9 * frame.widest_line))


def shows_level(contents: Contents, slot: Slot) -> bool:
    """A section's title stands for its level, and to a child a level is one more code."""
    is_childs = contents.options.large_print and not slot.look.sheet.shows("id")
    return not (slot.saved or is_childs or contents.sections[slot.section].title)


def _wording(
    contents: Contents, slot: Slot, number: int, design: Design, answer_page: int | None
) -> tuple[Wording, str]:
    """The wording, and the note across from its title."""
    options, sheet, wording = contents.options, slot.look.sheet, design.wording()
    name = design.title or sheet.title or (contents.look.sheet.title if contents.is_loose else "")
    instructions = wording.instructions
    if options.large_print and icons_of(design) and not name and sheet.shows("instructions"):
        name, instructions = instructions.removesuffix(wording.advice).strip(), wording.advice
    title = say("{number}. {title}", number=number, title=name) if name else ""
    title = title or say("Puzzle {number}", number=number)
    level = spoken_level(slot) if shows_level(contents, slot) else ""
    if sheet.shows("id") and slot.per_page < 4 and (challenge := challenge_of(design)):
        level = joined(level, say("Challenge {challenge:,}", challenge=challenge))
    where = say("Answer on page {page}", page=answer_page) if answer_page else ""
    code = design.id if sheet.shows("id") else ""
    aside = joined(level, code, where)
    if options.class_set:
        aside = say("Name: {blank}", blank="_" * (26 if options.large_print else 40))
    if slot.per_page > 2:
        instructions, aside = joined(level, where), code
    elif _is_centred(contents, slot) or (options.large_print and not options.class_set):
        # The title needs the whole line.
        instructions, aside = joined(instructions, aside), ""
    return replace(wording, title=title, instructions=instructions), "" if sheet.bare else aside


def most_answers(contents: Contents, index: int, design: Design, page: Box) -> int:
    """How many answers like this one a page holds legibly."""
    slot = contents.slots[index]
    if slot.look.sheet.bare:
        return slot.per_page
    with slot.look.sheet.voice():
        head = _answer_head(*_captions(contents, 888, design, 888), page, enlargement(contents))
        wide = sum(text.width for text in head if isinstance(text, Text)) + 2
        most = ANSWERS_A_PAGE[0] if contents.options.class_set else _MOST_IN_A_BOOK
        boxes = ((n, divide(page, n)[0]) for n in ANSWERS_A_PAGE if n <= most)
        fitting = (
            n for n, box in boxes if box.width >= wide and _legible(contents, slot, design, box)
        )
        return next(fitting, 1)


def _captions(contents: Contents, number: int, design: Design, page: int) -> tuple[str, str]:
    code = design.id if contents.look.sheet.shows("id") else ""
    if contents.options.class_set:
        return str(number), code
    return say("Puzzle {number}", number=number), joined(code, say("page {page}", page=page))


def answer(
    contents: Contents, index: int, design: Design, page: int, box: Box, is_worded: bool
) -> list[Item]:
    """The solution's picture. If it `is_worded`, what a solver writes down stands under it."""
    slot = contents.slots[index]
    with slot.look.sheet.voice():
        head = _captions(contents, index + 1, design, page)
        return _drawn_answer(contents, slot.look, design, head, box, is_worded)


def overlay(contents: Contents, look: Request, design: Design, figure: Figure) -> list[Item]:
    """The solution, where the figure has the puzzle."""
    drawing = _solved(contents, look, design, figure)
    return _inked(contents, look, figure, Drawing(drawing.lines))


def worked_example(contents: Contents, look: Request, design: Design, box: Box) -> list[Item]:
    """A puzzle, and level with it its answer."""
    first, second = (half._replace(height=box.height) for half in divide(box, 4)[:2])
    figure = _answer_figure(contents, look, design, first)
    picture = figure.items(design.draw(look.style, figure.line))
    unsolved = [*_answer_head(say("Example"), "", first, enlargement(contents)), *picture]
    solved = _drawn_answer(contents, look, design, (say("Its answer"), ""), second, True)
    return [*printed(contents, unsolved, look.inks.on_paper), *solved]


def for_show(
    contents: Contents, look: Request, design: Design, box: Box, is_solved: bool
) -> list[Item]:
    """A puzzle as an ornament, with no words."""
    style = "line" if "mask" in design.request else look.style
    frame = design.frame(style)
    frame = replace(frame, ends=tuple(replace(end, lettered=False) for end in frame.ends))
    figure = fit(replace(frame, widest_line=math.inf), box, Sizing(fonts.bold()))
    drawing = (
        design.solve().draw(style, figure.line) if is_solved else design.draw(style, figure.line)
    )
    return _inked(contents, look, figure, Drawing(drawing.lines))


def _drawn_answer(
    contents: Contents,
    look: Request,
    design: Design,
    head: tuple[str, str],
    box: Box,
    is_worded: bool,
) -> list[Item]:
    figure, scale = _answer_figure(contents, look, design, box), enlargement(contents)
    drawing = _solved(contents, look, design, figure)
    tagged = figure.pitch > _TAGGED_FROM or design.body.question.pairs == 1
    under = box._replace(y=figure.box.bottom + 1)
    words = typeset.paragraph(
        answer_words(design) * is_worded, under, scale * LEAST_TYPE, anchor=0.5
    )[0]
    return [
        *in_tints([*_answer_head(*head, box, scale), *words], look.inks.on_paper),
        *_inked(contents, look, figure, drawing if tagged else replace(drawing, tags=())),
    ]


def _solved(contents: Contents, look: Request, design: Design, figure: Figure) -> Drawing:
    only_ink = None if contents.options.colour else BLACK
    return answer_drawing(design, design.solve(), look.style, figure, only_ink)


def _inked(contents: Contents, look: Request, figure: Figure, drawing: Drawing) -> list[Item]:
    if contents.options.colour:
        return figure.items(drawing, look.inks.on_paper)
    return in_tints(figure.items(drawing), look.inks.on_paper)


def _answer_head(title: str, aside: str, box: Box, scale: float) -> list[Item]:
    """Centred over its picture, so that nobody takes it for a neighbour's."""
    size, small, gap = typeset.points(9, scale), scale * LEAST_TYPE, 2 * bool(aside)
    width = fonts.bold().width(title, size) + gap + fonts.regular().width(aside, small)
    x, y = box.x + (box.width - width) / 2, box.y + 1.1 * size
    texts = [
        Text(title, x, y, size, fonts.bold()),
        Text(aside, x + width, y, small, fonts.regular(), 1),
    ]
    return typeset.in_reading_order(texts, box)


def _legible(contents: Contents, slot: Slot, design: Design, box: Box) -> bool:
    least = slot.genre.least_answer_pitch
    if (design.body.question.pairs or 0) > 1:
        least = _PITCH_FOR_A_CLASS if contents.options.class_set else _PITCH_FOR_PAIRS
    swollen = 1.6 * LEAST_LINE / design.frame(slot.look.style).widest_line  # Gaps close below it.
    least = max(least, swollen) * enlargement(contents)
    (cols, rows), labels = design.size, 2 * LEAST_TYPE * _is_told_by_pairs(design)
    if min((box.width - labels) / cols, (box.height - _HEAD - 2 * labels) / rows) < least:
        return False  # It is too small at a glance, which spares placing its labels.
    try:
        return _answer_figure(contents, slot.look, design, box).pitch >= least
    except TooSmall:
        return False


def _answer_figure(contents: Contents, look: Request, design: Design, box: Box) -> Figure:
    """The picture, with room under it for the longest that its words can be."""
    scale = enlargement(contents)
    words = typeset.paragraph(_longest_answer(design), box._replace(y=0), scale * LEAST_TYPE)[1].y
    sizing = Sizing(
        fonts.bold(), largest_label=typeset.points(9, scale), largest_pitch=16, staggered=True
    )
    room = box.inset(top=_HEAD * scale, bottom=words + 1.5)
    return fit(design.frame(look.style), room, sizing)


def _is_told_by_pairs(design: Design) -> bool:
    """A message's letters stand at rings, and a hidden picture's ends at stars."""
    is_plain = all(end.mark == "dot" for end in design.frame("line").ends)
    return (design.body.question.pairs or 0) > 1 and is_plain and not design.icons


def answer_words(design: Design) -> str:
    solution = design.solve()
    if solution.findings.keys() & {"winner", "message"}:
        return solution.notes()[0]
    pairs = solution.answer or "" if _is_told_by_pairs(design) else ""
    # Each line of pairs runs from the left, as its digits do.
    return relabelled(pairs.replace(" ", f" {LEFT_TO_RIGHT_MARK}") if right_to_left() else pairs)


def _longest_answer(design: Design) -> str:
    paths = design.body.question.pairs or 0
    if _is_told_by_pairs(design):
        pairs = [f"{2 * paths - 1}-{2 * paths - 1}"] * paths
        return " ".join([*pairs, *(name for _, name in label_names())])
    return "0" * (paths > 1)
