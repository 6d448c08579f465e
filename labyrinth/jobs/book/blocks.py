"""One puzzle, or one answer, set in its part of a page."""

from dataclasses import replace

from labyrinth.base.units import LEAST_TYPE, describe
from labyrinth.jobs.book.contents import Contents, Slot
from labyrinth.layout import page
from labyrinth.layout.common import typeset
from labyrinth.layout.common.figure import Figure, Sizing, TooSmall, fit
from labyrinth.layout.key import answer_style
from labyrinth.model.design import Design
from labyrinth.model.document import Box, Item, Text
from labyrinth.model.drawing import Drawing
from labyrinth.text import fonts

_GAP = 8.0
_LEAST_PITCH = 2.2  # mm; a pencil cannot follow anything finer
_TAGGED_FROM = 5.0  # mm of pitch
_NAME_LINE = "Name: " + "_" * 28


def divide(box: Box, places: int) -> list[Box]:
    cols, rows = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3)}[places]
    width, height = (box.width + _GAP) / cols, (box.height + _GAP) / rows
    return [
        Box(box.x + col * width, box.y + row * height, width - _GAP, height - _GAP)
        for row in range(rows)
        for col in range(cols)
    ]


def aspect(box: Box) -> float:
    """Columns to rows of a grid that fills the box, less its heading and blanks."""
    return min(2.2, max(0.6, box.width / max(1, 0.92 * box.height - 28)))


def arrange_puzzle(
    contents: Contents, index: int, design: Design, answer_page: int, box: Box
) -> tuple[Figure, list[Item]]:
    slot, wording = contents.slots[index], design.wording()
    name = (
        design.title
        or slot.heading
        or (contents.sheet.title if contents.options.class_set else None)
    )
    title = f"{index + 1}. {name}" if name else f"Puzzle {index + 1}"
    where = f"Answer on page {answer_page}" if contents.options.answers == "back" else ""
    aside = " · ".join(filter(None, (slot.level.capitalize(), design.id, where)))
    instructions = wording.instructions
    if contents.options.class_set:
        aside = _NAME_LINE if slot.per_page < 4 else ""
    if slot.per_page > 2:
        instructions, aside = " · ".join(filter(None, (slot.level.capitalize(), where))), design.id
    scale = min(1, (min(box.width, 1.4 * box.height) / 186) ** 0.6)
    sizing = Sizing(fonts.display(contents.sheet.font), largest_pitch=30, ruled=slot.per_page == 1)
    wording = replace(wording, title=title, instructions=instructions)
    figure, items = page.arrange(design.frame(contents.style), wording, aside, box, sizing, scale)
    if figure.pitch < _LEAST_PITCH:
        raise TooSmall(f"its tiles would be under {describe(_LEAST_PITCH)}")
    return figure, items


def puzzle(
    contents: Contents, index: int, design: Design, answer_page: int, box: Box
) -> tuple[Figure, list[Item]]:
    figure, surround = arrange_puzzle(contents, index, design, answer_page, box)
    return figure, [*figure.items(design.draw(contents.style, figure.line)), *surround]


def answer_fits(contents: Contents, slot: Slot, design: Design, box: Box) -> bool:
    try:
        return _answer_figure(contents, design, box).pitch >= slot.genre.least_answer_pitch
    except TooSmall:
        return False


def answer(contents: Contents, design: Design, title: str, aside: str, box: Box) -> list[Item]:
    figure, solution = _answer_figure(contents, design, box), design.solve()
    size = typeset.points(9)
    drawing = solution.draw(answer_style(contents.style), figure.line)
    pairs = solution.answer if (design.paths or 0) > 1 else ""
    words = f"Message: {solution.message}" if solution.message else pairs
    return [
        Text(title, box.x, box.y + 1.1 * size, size, fonts.bold()),
        Text(aside, box.right, box.y + 1.1 * size, LEAST_TYPE, fonts.regular(), 1),
        *figure.items(_in_greys(drawing, tagged=figure.pitch > _TAGGED_FROM or design.paths == 1)),
        *typeset.paragraph(
            words or "", box._replace(y=figure.box.bottom + 1), LEAST_TYPE, anchor=0.5
        )[0],
    ]


def example(contents: Contents, design: Design, box: Box) -> list[Item]:
    """An unsolved puzzle, level with its answer in a box of the same size."""
    figure, size = _answer_figure(contents, design, box), typeset.points(9)
    picture = figure.items(design.draw(answer_style(contents.style), figure.line))
    return [Text("Example", box.x, box.y + 1.1 * size, size, fonts.bold()), *picture]


def _answer_figure(contents: Contents, design: Design, box: Box) -> Figure:
    """The picture, with room under it for the longest that its pairs can be."""
    pairs = (
        " ".join([f"{2 * design.paths - 1}-{2 * design.paths - 1}"] * design.paths)
        if design.paths
        else ""
    )
    words = typeset.paragraph(pairs, box._replace(y=0), LEAST_TYPE)[1].y
    sizing = Sizing(
        fonts.display(contents.sheet.font),
        largest_label=typeset.points(9),
        largest_pitch=16,
        staggered=True,
    )
    return fit(
        design.frame(answer_style(contents.style)), box.inset(top=6, bottom=words + 1.5), sizing
    )


def _in_greys(drawing: Drawing, tagged: bool) -> Drawing:
    def grey(colour: str) -> str:
        red, green, blue = bytes.fromhex(colour[1:])
        return "#" + 3 * f"{round(0.299 * red + 0.587 * green + 0.114 * blue):02x}"

    return Drawing(
        tuple(
            replace(lines, colour=lines.colour and grey(lines.colour)) for lines in drawing.lines
        ),
        tuple(replace(tag, colour=grey(tag.colour)) for tag in drawing.tags if tagged),
    )
