"""One answer, set in its part of a page: a picture where that is legible, or the pairs alone."""

from dataclasses import replace

from labyrinth.base.inks import mixed
from labyrinth.base.units import LEAST_LINE, LEAST_TYPE
from labyrinth.jobs.book import blocks
from labyrinth.jobs.book.colours import in_tints
from labyrinth.jobs.book.contents import Contents
from labyrinth.jobs.book.sections import Look, Slot
from labyrinth.layout.common import typeset
from labyrinth.layout.common.figure import Figure, Sizing, TooSmall, fit
from labyrinth.model.design import Design
from labyrinth.model.document import BLACK, WHITE, Box, Item, Text
from labyrinth.model.drawing import Drawing, Lines
from labyrinth.text import fonts
from labyrinth.text.words import (
    LEFT_TO_RIGHT_MARK,
    joined,
    label_names,
    relabelled,
    right_to_left,
    say,
)

PLACES = (30, 20, 12, 6, 4, 2, 1)

_TAGGED_FROM = 5.0  # mm of pitch
_FEW_PATHS = 10
_PITCH_FOR_FEW, _PITCH_FOR_MANY = 2.4, 3.4  # Below these, paths in greys run together.
_HEAD = 6.0
_FAINT = "#a0a0a0"
_PALER = 0.4  # Ribbons are filled, and their edges must still show.


def most_a_page(contents: Contents, index: int, design: Design, page: Box) -> int:
    """How many answers like this one a page holds legibly."""
    slot, options = contents.slots[index], contents.options
    if slot.look.sheet.bare:
        return slot.per_page
    with slot.look.sheet.voice():
        head = _head(*captions(contents, 888, design, 888), page, _scale(contents))
        wide = sum(text.width for text in head if isinstance(text, Text)) + 2
        most = 12
        if options.class_set:  # Once all fit on one page, they may as well be larger.
            most = min(n for n in PLACES if n >= min(len(contents.slots), PLACES[0]))
        boxes = {n: blocks.divide(page, n)[0] for n in PLACES if n <= most}
        boxes = {n: box for n, box in boxes.items() if box.width >= wide or n == 1}
        by_pairs = _is_told_by_pairs(design)
        listed = (n for n, box in boxes.items() if by_pairs and _listed(_longest(design), box))
        # A picture is not worth much paper where the pairs tell all.
        wanted = range(2 if options.large_print else 4, 7) if by_pairs else range(2, 7)
        drawn = (
            n
            for n, box in boxes.items()
            if (n in wanted or options.class_set) and _legible(contents, slot, design, box)
        )
        if options.class_set:
            return max(next(drawn, 1), next(listed, 1))
        return next(drawn, 0) or next(listed, 1)


def captions(contents: Contents, number: int, design: Design, page: int) -> tuple[str, str]:
    code = design.id if contents.look.sheet.shows("id") else ""
    if contents.options.class_set:
        return str(number), code
    return say("Puzzle {number}", number=number), joined(code, say("page {page}", page=page))


def answer(contents: Contents, index: int, design: Design, page: int, box: Box) -> list[Item]:
    slot = contents.slots[index]
    with slot.look.sheet.voice():
        if slot.look.sheet.bare:
            return overlay(
                contents, slot.look, design, blocks.arrange(contents, index, design, 0, box)[0]
            )
        head = captions(contents, index + 1, design, page)
        figure = _legible(contents, slot, design, box)
        if figure is None and _is_told_by_pairs(design):
            items = [*_head(*head, box, 1), *_listed(_words(design), box)]
            return in_tints(items, slot.look.ink_on_paper)
        return _shown(contents, slot.look, design, head, box, figure)


def overlay(contents: Contents, look: Look, design: Design, figure: Figure) -> list[Item]:
    """The solution, where the figure has the puzzle."""
    return _inked(contents, look, figure, Drawing(_solved(design, look, figure).lines))


def worked_example(contents: Contents, look: Look, design: Design, box: Box) -> list[Item]:
    """A puzzle, and level with it its answer."""
    first, second = (half._replace(height=box.height) for half in blocks.divide(box, 4)[:2])
    figure = _figure(contents, look, design, first)
    picture = figure.items(design.draw(look.style, figure.line))
    unsolved = [*_head(say("Example"), "", first, _scale(contents)), *picture]
    solved = _shown(contents, look, design, (say("Its answer"), ""), second, None)
    return [*in_tints(unsolved, look.ink_on_paper), *solved]


def _shown(
    contents: Contents,
    look: Look,
    design: Design,
    head: tuple[str, str],
    box: Box,
    figure: Figure | None,
) -> list[Item]:
    figure, scale = figure or _figure(contents, look, design, box), _scale(contents)
    drawing = _solved(design, look, figure)
    if not (design.paths or contents.options.colour):
        # A grey route is lost among black walls.
        swapped = (replace(it, colour=BLACK if it.colour else _FAINT) for it in drawing.lines)
        drawing = Drawing(tuple(swapped))
    tagged = figure.pitch > _TAGGED_FROM or design.paths == 1
    under = box._replace(y=figure.box.bottom + 1)
    words = typeset.paragraph(_words(design), under, scale * LEAST_TYPE, anchor=0.5)[0]
    return [
        *in_tints([*_head(*head, box, scale), *words], look.ink_on_paper),
        *_inked(contents, look, figure, drawing if tagged else replace(drawing, tags=())),
    ]


def _solved(design: Design, look: Look, figure: Figure) -> Drawing:
    if not (fill := figure.frame.ribbon):
        return design.solve().draw(look.style, figure.line)
    paths = design.solve().draw("line", 0)
    fills = (
        Lines(it.segments, fill, mixed(it.colour or WHITE, WHITE, _PALER)) for it in paths.lines
    )
    return replace(paths, lines=(*fills, *design.draw(look.style, figure.line).lines))


def _inked(contents: Contents, look: Look, figure: Figure, drawing: Drawing) -> list[Item]:
    if contents.options.colour:
        return figure.items(drawing, look.ink_on_paper)
    return in_tints(figure.items(drawing), look.ink_on_paper)


def _head(title: str, aside: str, box: Box, scale: float) -> list[Item]:
    size, y = typeset.points(9, scale), box.y + 1.1 * typeset.points(9, scale)
    texts = [
        Text(title, box.x, y, size, fonts.bold()),
        Text(aside, box.right, y, scale * LEAST_TYPE, fonts.regular(), 1),
    ]
    return typeset.in_reading_order(texts, box)


def _legible(contents: Contents, slot: Slot, design: Design, box: Box) -> Figure | None:
    least = slot.genre.least_answer_pitch
    if _is_told_by_pairs(design):
        least = _PITCH_FOR_FEW if (design.paths or 0) <= _FEW_PATHS else _PITCH_FOR_MANY
    swollen = 1.6 * LEAST_LINE / design.frame(slot.look.style).widest_line  # Gaps close below it.
    least = max(least, swollen) * _scale(contents)
    (cols, rows), labels = design.size, 2 * LEAST_TYPE * _is_told_by_pairs(design)
    if min((box.width - labels) / cols, (box.height - _HEAD - 2 * labels) / rows) < least:
        return None  # It is too small at a glance, which spares placing its labels.
    try:
        figure = _figure(contents, slot.look, design, box)
    except TooSmall:
        return None
    return figure if figure.pitch >= least else None


def _figure(contents: Contents, look: Look, design: Design, box: Box) -> Figure:
    """The picture, with room under it for the longest that its words can be."""
    scale = _scale(contents)
    words = typeset.paragraph(_longest(design), box._replace(y=0), scale * LEAST_TYPE)[1].y
    sizing = Sizing(
        fonts.bold(), largest_label=typeset.points(9, scale), largest_pitch=16, staggered=True
    )
    room = box.inset(top=_HEAD * scale, bottom=words + 1.5)
    return fit(design.frame(look.style), room, sizing)


def _listed(words: str, box: Box) -> list[Item]:
    """The words alone, as large as the box allows; nothing if it is too small."""
    for size in (11, 9, 8):
        items, rest = typeset.paragraph(words, box.inset(top=_HEAD), typeset.points(size))
        if rest.height >= 0:
            return items
    return []


def _is_told_by_pairs(design: Design) -> bool:
    return (design.paths or 0) > 1 and not (blocks.icons_of(design) or design.reveal)


def _words(design: Design) -> str:
    solution = design.solve()
    if solution.winner:
        return solution.notes()[0]
    if solution.message:
        return say("Message: {message}", message=solution.message)
    pairs = solution.answer or "" if (design.paths or 0) > 1 and not design.reveal else ""
    # Each line of pairs runs from the left, as its digits do.
    return relabelled(pairs.replace(" ", f" {LEFT_TO_RIGHT_MARK}") if right_to_left() else pairs)


def _longest(design: Design) -> str:
    paths = design.paths or 0
    if _is_told_by_pairs(design):
        pairs = [f"{2 * paths - 1}-{2 * paths - 1}"] * paths
        return " ".join([*pairs, *(name for _, name in label_names())])
    return "0" * (paths > 1)


def _scale(contents: Contents) -> float:
    return blocks.LARGE_PRINT if contents.options.large_print else 1
