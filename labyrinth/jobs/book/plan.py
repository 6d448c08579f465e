"""Which puzzles and answers go on which pages. Needs only the puzzles' sizes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from labyrinth.base.errors import LabyrinthError
from labyrinth.jobs.book import blocks
from labyrinth.jobs.book.contents import Contents, Slot
from labyrinth.jobs.book.printers import FOOTER, PRINTERS
from labyrinth.layout.common.figure import TooSmall
from labyrinth.model.design import Design
from labyrinth.model.document import Box

_FRONT_PAGES = 2  # the title, and how to play
_ANSWERS_A_PAGE = (6, 4, 2, 1)


@dataclass(frozen=True)
class Leaf:
    """One page: its number, how it is divided, and the indices of what it shows."""

    number: int
    places: int
    puzzles: tuple[int, ...]


@dataclass(frozen=True)
class Plan:
    gutter: float
    puzzles: tuple[Leaf, ...]
    answers: tuple[Leaf, ...]
    pages: int  # of the book itself, with any padding


def page_of(leaves: Sequence[Leaf]) -> dict[int, int]:
    return {index: leaf.number for leaf in leaves for index in leaf.puzzles}


def body(contents: Contents, gutter: float, page: int = 1) -> Box:
    return (
        PRINTERS[contents.options.printer]
        .area(contents.sheet.sheet, gutter, page)
        .inset(bottom=FOOTER)
    )


def plan(contents: Contents, designs: Sequence[Design]) -> Plan:
    printer, options = PRINTERS[contents.options.printer], contents.options
    first = 1 if options.class_set else _FRONT_PAGES + 1
    puzzles = _leaves([(slot.section, slot.per_page) for slot in contents.slots], first)
    gutter = printer.gutter(puzzles[-1].number)
    while True:  # A wider gutter can mean fewer answers a page, and so a wider gutter.
        gutter = printer.margin if options.class_set else gutter
        box = body(contents, gutter)
        places = _answer_places(contents, designs, box)
        answers = _answer_leaves(places, puzzles[-1].number + 1 if options.answers == "back" else 1)
        pages = (answers if options.answers == "back" else puzzles)[-1].number
        pages = pages if options.class_set else max(pages + pages % 2, printer.least_pages)
        if options.class_set or printer.gutter(pages) <= gutter:
            _check_density(contents, designs, box)
            return Plan(gutter, puzzles, answers, pages)
        gutter = printer.gutter(pages)


def _leaves(wants: Sequence[tuple[int, int]], first: int) -> tuple[Leaf, ...]:
    """Fill pages with runs of puzzles that share a section and a number to the page."""
    leaves: list[Leaf] = []
    for (_, places), run in groupby(range(len(wants)), wants.__getitem__):
        indices = tuple(run)
        for start in range(0, len(indices), places):
            leaves.append(Leaf(first + len(leaves), places, indices[start : start + places]))
    return tuple(leaves)


def _answer_leaves(most: Sequence[int], first: int) -> tuple[Leaf, ...]:
    """Put as many answers on each page as the densest of them allows."""
    leaves, start = list[Leaf](), 0
    while start < len(most):
        places = next(n for n in _ANSWERS_A_PAGE if min(most[start : start + n]) >= n)
        leaves.append(
            Leaf(first + len(leaves), places, tuple(range(len(most))[start : start + places]))
        )
        start += places
    return tuple(leaves)


def _shape(slot: Slot, design: Design) -> object:
    """What decides how a puzzle fits, so that equal ones are measured once."""
    return design.id if slot.saved else (design.kind, design.size, design.paths)


def _answer_places(contents: Contents, designs: Sequence[Design], box: Box) -> list[int]:
    """For each puzzle, how many answers of its size a page holds legibly."""
    known: dict[object, int] = {}
    for index, (slot, design) in enumerate(zip(contents.slots, designs, strict=True)):
        shape = _shape(slot, design)
        if shape not in known:
            fitting = (
                n
                for n in _ANSWERS_A_PAGE
                if blocks.answer_fits(contents, slot, design, blocks.divide(box, n)[0])
            )
            known[shape] = next(fitting, 0)
            if not known[shape]:
                raise _too_dense(contents, index, "its answer cannot be shown")
    return [
        known[_shape(slot, design)] for slot, design in zip(contents.slots, designs, strict=True)
    ]


def _check_density(contents: Contents, designs: Sequence[Design], box: Box) -> None:
    checked = set()
    for index, (slot, design) in enumerate(zip(contents.slots, designs, strict=True)):
        case = slot.section, _shape(slot, design)
        if case not in checked:
            checked.add(case)
            try:
                blocks.arrange_puzzle(
                    contents, index, design, 888, blocks.divide(box, slot.per_page)[0]
                )
            except TooSmall as error:
                raise _too_dense(contents, index, str(error)) from None


def _too_dense(contents: Contents, index: int, cause: str) -> LabyrinthError:
    slot = contents.slots[index]
    what = f"The design {slot.saved.id}" if slot.saved else f"The level '{slot.level}'"
    return LabyrinthError(
        f"{what} is too dense for {contents.sheet.sheet.name} paper at {slot.per_page} a page: "
        f"{cause}. "
        "Use a larger --paper, a lower --per-page or an easier --difficulty."
    )
