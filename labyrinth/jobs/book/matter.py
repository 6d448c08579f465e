"""The pages that hold no numbered puzzle: the title, how to play, and notes."""

import numpy as np

from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.units import LEAST_LINE
from labyrinth.geometry.curves import straight
from labyrinth.jobs.book import blocks, puzzles
from labyrinth.jobs.book.contents import Contents, Slot
from labyrinth.jobs.book.options import genres
from labyrinth.layout.common import typeset
from labyrinth.layout.common.figure import Sizing, fit
from labyrinth.model.design import Design
from labyrinth.model.document import Box, Item, Strokes
from labyrinth.text import fonts


def title_page(contents: Contents, box: Box) -> list[Item]:
    font, scale = fonts.display(contents.sheet.font), (box.width / 186) ** 0.7
    size = typeset.shrunk_to_fit(
        contents.title, font, typeset.points(44, scale), 1.8 * box.width, typeset.points(18, scale)
    )
    items, rest = typeset.paragraph(
        contents.title, box.inset(top=0.12 * box.height), size, font, 0.5
    )
    subtitle = plural(len(contents.slots), "puzzle")
    subtitle += " with answers" if contents.options.answers == "back" else ""
    more, rest = typeset.paragraph(
        subtitle, rest.inset(top=3), typeset.points(15, scale), anchor=0.5
    )
    items += more
    author, size = contents.options.author or "", typeset.points(17, scale)
    height = typeset.paragraph(author, box._replace(y=0), size, font)[1].y
    rest = rest.inset(bottom=height + 0.06 * box.height)
    items += typeset.paragraph(author, box._replace(y=rest.bottom), size, font, 0.5)[0]
    if rest.height < 45:
        raise LabyrinthError("The title and author do not fit on the title page. Shorten them.")
    ornament = _example(genres()[contents.slots[0].kind][0].genres[-1].name, 1)
    frame = ornament.frame("ribbon")
    side = min(0.7 * box.width, 0.8 * rest.height)
    figure = fit(
        frame,
        Box(box.x + (box.width - side) / 2, rest.y + (rest.height - side) / 2, side, side),
        Sizing(font),
    )
    return [*items, *figure.lines(ornament.draw("ribbon", figure.line))]


def how_to_play(contents: Contents, box: Box) -> list[Item]:
    scale = (box.width / 186) ** 0.6
    items, box = typeset.heading("How to play", "", "", box, fonts.bold(), scale)
    kinds = [kind for kind in genres() if any(slot.kind == kind for slot in contents.slots)]
    for kind in kinds:
        part = box._replace(
            height=min(box.height / (len(kinds) - kinds.index(kind)), 0.62 * box.width + 30)
        )
        genre = genres()[kind][1]
        rules = [genre.rules, *[genre.advice] * (len(kinds) == 1 and bool(genre.advice))]
        text, rest = typeset.paragraphs(rules, part, typeset.points(11.5, scale))
        example, (left, right) = (
            _example(kind, 0, **genre.example),
            blocks.divide(rest.inset(top=3, bottom=3), 4)[:2],
        )
        left, right = (half._replace(height=rest.height - 6) for half in (left, right))
        items += [
            *text,
            *blocks.example(contents, example, left),
            *blocks.answer(contents, example, "Its answer", "", right),
        ]
        box = box.inset(top=part.height)
    return items


def notes_page(box: Box) -> list[Item]:
    items, box = typeset.heading("Notes", "", "", box, fonts.bold(), 0.8)
    y = np.arange(box.y + 8, box.bottom, 9)
    rules = straight(np.full(len(y), box.x + 0.2), y, np.full(len(y), box.right - 0.2), y)
    return [*items, Strokes(rules, LEAST_LINE, "#b0b0b0")]


def _example(name: str, difficulty: float, **flags: object) -> Design:
    return puzzles.draft(Slot(0, "", name, 1, difficulty), 1, **flags).finish("example")
