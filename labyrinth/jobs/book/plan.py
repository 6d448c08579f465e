"""The room that margins, gutter and art leave on each page, and what goes on which page.

It needs only the puzzles' sizes.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import Paper
from labyrinth.jobs.book import blocks, inserts
from labyrinth.jobs.book.contents import Contents, Slot, level_name, spoken_level
from labyrinth.layout.common.art import Art, clear_boxes
from labyrinth.layout.common.figure import TooSmall
from labyrinth.model.design import Design
from labyrinth.model.document import Box
from labyrinth.model.options import Placed
from labyrinth.text.words import right_to_left, say

OwnPages = Mapping[Path, list[inserts.PdfPage]]

_RULES_HEIGHT = 78.0  # of paper, for one sort of puzzle and its example
_ENTRY_HEIGHT = 20.0  # of paper, for one line of the contents
_LISTED_FROM = 12  # puzzles. A shorter book is not worth listing by level.
KEY_HEAD = 14.0  # mm above the answers in a file of their own
# What makes a page of answers worse, in pages: empty places, and other sizes than the page before.
_EMPTY, _UNLIKE = 4.0, 0.6
_FOOTER = 7.0  # mm at the bottom of the printable area, for the page number
_GAP = 3.0  # between art and all else
_LEAST_FOOT = 0.5  # of the page's width


class PageRoom(NamedTuple):
    body: Box
    foot: Box
    taken: list[Box]  # by art, which may lie within the body
    art: tuple[Art, Art]  # the frames, and the pieces in boxes


def is_on_right(page: int) -> bool:
    """A book that is read from the right has its odd pages on the left."""
    return bool(page % 2) != right_to_left()


def room_on(
    contents: Contents,
    gutter: float,
    page: int = 1,
    pieces: Sequence[Placed] = (),
    paper: Paper | None = None,
) -> PageRoom:
    """On a page with these pieces of art. The `paper` is the book's, unless it is given."""
    paper, bleed = paper or contents.paper, contents.bleed
    whole = Box(bleed, bleed, paper.width, paper.height)
    area = contents.printer.area(paper, gutter, is_on_right(page))
    area = area.inset(bleed, bleed, -bleed, -bleed)
    is_kdp = contents.options.printer == "kdp"  # It takes no ink in the margins.
    frames = Art([it for it in pieces if not it.box], area if is_kdp else whole, bleed)
    boxed = Art([it for it in pieces if it.box], whole, bleed)
    if is_kdp:
        _check_within(boxed.boxes, contents.printer.area(paper, gutter, True), paper)
    area, taken = frames.room(area, _GAP), [it.shrunk(-_GAP / 2) for it in boxed.boxes]
    wide = (it for it in clear_boxes(area, taken) if it.width >= _LEAST_FOOT * area.width)
    lowest = max((it for it in wide if it.height > _FOOTER), key=lambda it: it.bottom, default=None)
    if lowest is None:
        raise LabyrinthError("--art leaves no room on the page. Give it smaller boxes.")
    foot = lowest.inset(top=lowest.height - _FOOTER)
    return PageRoom(area._replace(height=foot.y - area.y), foot, taken, (frames, boxed))


def _check_within(boxes: Sequence[Box], area: Box, paper: Paper) -> None:
    """The gutter is on either side in turn, so both must leave room for it."""
    across, down = 100 * area.x / paper.width, 100 * area.y / paper.height
    safe = area._replace(width=paper.width - 2 * area.x)
    if any(safe.common(it).area < 0.999 * it.area for it in boxes):
        raise LabyrinthError(
            "A box of --art reaches into KDP's margins. Keep it at least "
            f"{int(across) + 1}% from the sides, and {int(down) + 1}% from the top and foot."
        )


@dataclass(frozen=True)
class Leaf:
    """One page: what it holds, the indices of the puzzles concerned, and how it is divided."""

    # title, copyright, owner, contents, rules, opener, puzzles, answers, notes, own or nothing
    holds: str
    puzzles: tuple[int, ...] = ()
    places: int = 1
    own: inserts.PdfPage = None
    number: int = 0


@dataclass(frozen=True)
class Pagination:
    gutter: float
    is_bound: bool
    book: tuple[Leaf, ...]
    key: tuple[Leaf, ...]  # the answers, if they have a file of their own

    def page_of(self, holds: str) -> dict[int, int]:
        leaves = (leaf for leaf in (*self.book, *self.key) if leaf.holds == holds)
        return {index: leaf.number for leaf in leaves for index in leaf.puzzles}


def answers_box(contents: Contents, box: Box) -> Box:
    is_headed = contents.options.answers == "separate" and not contents.look.sheet.bare
    return box.inset(top=KEY_HEAD * is_headed)


def parts(contents: Contents) -> dict[int, tuple[str, range]]:
    """The name and the puzzles of each section or, if there is one, of each level in it.

    They are listed by their first puzzle.
    """
    slots, sections = contents.slots, [it for it in contents.sections if it.slots]
    if len(sections) > 1:
        names = [it.title or say("Part {number}", number=n) for n, it in enumerate(sections, 1)]
        runs = [(name, len(it.slots)) for name, it in zip(names, sections, strict=True)]
    elif len(slots) >= _LISTED_FROM and blocks.shows_level(contents, slots[0]):
        runs = [(name, len([*run])) for name, run in groupby(slots, spoken_level)]
    else:
        runs = [(sections[0].title, len(slots))]
    found, first = {}, 0
    for name, count in runs:
        found[first], first = (name, range(first, first + count)), first + count
    return found


def plan(contents: Contents, designs: Sequence[Design], own: OwnPages) -> Pagination:
    printer, options = contents.printer, contents.options
    front = _through_the_puzzles(contents, designs, own)
    is_bound = not options.class_set and not (contents.is_loose and options.printer == "home")
    gutter = printer.gutter(len(front)) if is_bound else printer.margin
    while True:  # A wider gutter can mean fewer answers a page, and so a wider gutter.
        box, book = room_on(contents, gutter).body, list(front)
        key = _answer_leaves(
            contents, _answer_places(contents, designs, answers_box(contents, box))
        )
        if key and options.answers == "back":
            book += [*_opening(book, Leaf("opener")), *key] if options.openers else key
            key = []
        book += _own(own, options.back_pages)
        if is_bound and printer.least_pages:
            book += [Leaf("notes")] * max(len(book) % 2, printer.least_pages - len(book))
        if is_bound:
            printer.check_pages(len(book), contents.paper, contents.stock)
        if not is_bound or printer.gutter(len(book)) <= gutter:
            _check_density(contents, designs, gutter)
            return Pagination(gutter, is_bound, _numbered(book), _numbered(key))
        gutter = printer.gutter(len(book))


def rule_pages(contents: Contents, designs: Sequence[Design]) -> list[tuple[int, ...]]:
    """The first puzzle of each sort that has rules of its own, so many to a page."""
    sorts = dict[object, int]()
    for index, (slot, design) in enumerate(zip(contents.slots, designs, strict=True)):
        icons = min(len(blocks.icons_of(design)), 3)
        sorts.setdefault((slot.kind, icons, "message" in slot.making), index)
    each = _RULES_HEIGHT * blocks.enlargement(contents)
    firsts, most = tuple(sorts.values()), max(1, int(contents.paper.height // each))
    return [firsts[start : start + most] for start in range(0, len(firsts), most)]


def _through_the_puzzles(
    contents: Contents, designs: Sequence[Design], own: OwnPages
) -> list[Leaf]:
    options, book, first = contents.options, list[Leaf](), 0
    if not contents.is_loose:
        book += [Leaf("title"), *[Leaf("copyright")] * bool(options.copyright)]
        book += _opening(book, Leaf("owner")) if options.belongs_to else []
    book += _own(own, options.front_pages)
    if not contents.is_loose and len(firsts := tuple(parts(contents))) > 1:
        most = max(1, int(contents.paper.height / blocks.enlargement(contents) / _ENTRY_HEIGHT) - 4)
        book += [Leaf("contents", firsts[n : n + most]) for n in range(0, len(firsts), most)]
    if not contents.is_loose and contents.look.sheet.shows("instructions"):
        book += [Leaf("rules", some) for some in rule_pages(contents, designs)]
    for section in contents.sections:
        indices, first = tuple(range(first, first + len(section.slots))), first + len(section.slots)
        book += _own(own, section.pages)
        if indices and (options.openers or section.intro):
            book += _opening(book, Leaf("opener", indices))
        places = section.slots[0].per_page if indices else 1
        for start in range(0, len(indices), places):
            leaf = Leaf("puzzles", indices[start : start + places], places)
            book += [*_opening(book, leaf), Leaf("nothing")] if options.blank_backs else [leaf]
    return book


def _opening(book: Sequence[Leaf], leaf: Leaf) -> list[Leaf]:
    """What to add, for this page to be on the front of its sheet."""
    return [*[Leaf("nothing")] * (len(book) % 2), leaf]


def _own(own: OwnPages, path: Path | None) -> list[Leaf]:
    return [Leaf("own", own=page) for page in own[path]] if path else []


def _numbered(leaves: Sequence[Leaf]) -> tuple[Leaf, ...]:
    return tuple(replace(leaf, number=number) for number, leaf in enumerate(leaves, 1))


def _answer_leaves(contents: Contents, most: Mapping[int, int]) -> list[Leaf]:
    """The answers, in order, on few pages that are all about as full.

    `most` tells for each how many like it a page holds.
    """
    indices, limits = tuple(most), tuple(most.values())
    if contents.look.sheet.bare:  # Each lies where its puzzle does.
        runs = groupby(indices, lambda index: contents.slots[index].section)
        return [
            Leaf("answers", run[start : start + most[run[0]]], most[run[0]])
            for run in (tuple(it) for _, it in runs)
            for start in range(0, len(run), most[run[0]])
        ]
    # For the first so many answers, by the places on their last page: the least cost, and how
    # many answers and places came before that page.
    best: list[dict[int, tuple[float, int, int]]] = [{0: (0, 0, 0)}]
    for end in range(1, len(indices) + 1):
        best.append({})
        for count in range(1, min(end, limits[end - 1]) + 1):
            start, places = end - count, min(n for n in blocks.ANSWERS_A_PAGE if n >= count)
            if places > min(limits[start:end]):
                break
            for before, (cost, *_) in best[start].items():
                cost += 1 + _EMPTY * (1 - count / places) ** 2
                cost += _UNLIKE * abs(math.log2(before / places)) if before else 0
                best[end][places] = min(
                    best[end].get(places, (math.inf, 0, 0)), (cost, start, before)
                )
    leaves, end = list[Leaf](), len(indices)
    places = min(best[end], key=best[end].__getitem__)
    while end:
        _, start, before = best[end][places]
        leaves.append(Leaf("answers", indices[start:end], places))
        end, places = start, before
    return leaves[::-1]


def _models(contents: Contents, designs: Sequence[Design]) -> list[int]:
    """For each puzzle, the first that fits a page as it does, so that only those are measured."""
    shapes = [
        design.id
        if slot.saved
        else (slot.recipe(), id(slot.look), design.size, design.body.question.pairs)
        for slot, design in zip(contents.slots, designs, strict=True)
    ]
    firsts = dict[object, int]()
    return [firsts.setdefault(shape, index) for index, shape in enumerate(shapes)]


def _answer_places(contents: Contents, designs: Sequence[Design], box: Box) -> dict[int, int]:
    """For each puzzle that has an answer, how many like it a page holds."""
    most = cache(lambda index: blocks.most_answers(contents, index, designs[index], box))
    models = enumerate(_models(contents, designs))
    return {index: most(model) for index, model in models if designs[index].body.has_secret}


def _check_density(contents: Contents, designs: Sequence[Design], gutter: float) -> None:
    for index in dict.fromkeys(_models(contents, designs)):
        slot = contents.slots[index]
        room = room_on(contents, gutter, 1, slot.look.sheet.art)
        place = blocks.divide(room.body, slot.per_page)[0]
        try:
            blocks.arrange(contents, index, designs[index], 888, place, room.taken)
        except TooSmall as error:
            raise _too_dense(contents, slot, error) from None


def _too_dense(contents: Contents, slot: Slot, cause: TooSmall) -> LabyrinthError:
    what = f"The design {slot.saved.id}" if slot.saved else f"The level '{level_name(slot)}'"
    remedy = "Use a larger --paper, a lower --per-page or an easier --difficulty."
    if "mask" in slot.making:
        remedy += " A mask with thin strokes needs many tiles at any level: try a bolder one."
    return LabyrinthError(
        f"{what} is too dense for {contents.paper.name} paper at {slot.per_page} a page: {cause}. "
        + remedy
    )
