"""What a book is to hold, from flags and TOML."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, build, flag_name, names
from labyrinth.base.units import INCH, Paper
from labyrinth.jobs import applies, presets
from labyrinth.jobs.book.options import DRAWING, MAKING, BookOptions
from labyrinth.jobs.book.printers import PRINTERS, Printer
from labyrinth.jobs.book.sections import Look, Section, Slot, cycles, read_section
from labyrinth.layout.common.options import PageOptions
from labyrinth.model.options import LEVELS
from labyrinth.text.words import say

_OF_BOOKS = names([BookOptions]) - {"seed", "difficulty"} | {"section", "book"}
_OF_THE_COVER = ("cover_picture", "cover_colour", "blurb")
_OF_THE_FRONT = ("author", "subtitle", "copyright", "belongs_to")
_LEAST_KDP_MARGIN = 0.25 * INCH


@dataclass(frozen=True)
class Contents:
    options: BookOptions
    look: Look  # of the pages that hold no puzzle
    sections: tuple[Section, ...]
    inputs: tuple[Path, ...]

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(slot for section in self.sections for slot in section.slots)

    @property
    def title(self) -> str:
        return say("Labyrinths") if self.look.sheet.title is None else self.look.sheet.title

    @property
    def paper(self) -> Paper:
        return self.look.sheet.sheet

    @property
    def bleed(self) -> float:
        return 0 if self.options.printer == "kdp" else self.look.inks.bleed

    @property
    def is_loose(self) -> bool:
        """Whether it is sheets to hand out or to place, with no title page."""
        return self.options.class_set or self.look.sheet.bare

    @cached_property
    def printer(self) -> Printer:
        printer, margin = PRINTERS[self.options.printer], self.look.of(PageOptions).margin
        if margin is not None and self.options.printer == "kdp" and margin < _LEAST_KDP_MARGIN:
            raise LabyrinthError("KDP wants margins of at least 0.25in. Widen --margin.")
        return printer if margin is None else replace(printer, margin=margin)


def read_contents(
    flags: Mapping[str, object], preset: str | None, description: str | None
) -> Contents:
    given = {name: value for name, value in flags.items() if value is not None}
    sources = [presets.locate(name) for name in (preset or "home-a4", description) if name]
    # A book's own description serves only the book; a preset may serve other commands too.
    stated = (_written(sources[1]) if description else {}) | given
    values, source = dict[str, Any](), sources[0]
    for path in sources:
        own = _loaded(path)
        if own.get("layout") == "page" or not (own.keys() & _OF_BOOKS or path in sources[1:]):
            own = {name: it for name, it in own.items() if name in stated or name not in MAKING}
        values, source = presets.giving_way(values, own), path if "section" in own else source
    tables = _tables(values, given)
    values = presets.giving_way(values, given)
    lists = cycles(values)
    whole = {name: value for name, value in values.items() if name not in lists}
    options = build(BookOptions, whole)
    if options.class_set:
        values.setdefault("difficulty", "easy")
        if options.difficulty and "difficulty" not in stated:  # The start of a preset's range.
            values["difficulty"] = LEVELS[options.difficulty[0]]
    shared = {name: value for name, value in values.items() if name != "title"}
    if "title" in lists:
        raise LabyrinthError("A book has one title. Put a list of titles in a [[section]].")
    sections: list[Section] = []
    for index, table in enumerate(tables):
        sections.append(read_section(index, table, shared, source))
        if sum(len(section.slots) for section in sections) > limits.MAX_BOOK_PUZZLES:
            raise LabyrinthError(
                f"The book is past the limit of {limits.MAX_BOOK_PUZZLES:,} puzzles. Split it."
            )
    inputs = *sources, *presets.files_in(values), *(it for s in sections for it in s.inputs)
    contents = Contents(options, Look(whole), tuple(sections), inputs)
    _check(contents)
    applies.idle(Choices({k: v for k, v in stated.items() if v != "none"}), _idle(contents))
    if options.class_set:
        return replace(contents, options=replace(options, answers="separate", cover=False))
    return contents


def _written(path: Path) -> dict[str, Any]:
    """What the file itself sets. Its [book] table is for books alone, and wins in them."""
    values = presets.with_known_keys(presets.read(path), presets.keys(), path)
    return values | _for_books(values, path)


def _loaded(path: Path) -> dict[str, Any]:
    """The same, over the preset that it starts from."""
    values = presets.load(path)
    written = {name: it for name, it in _written(path).items() if name != "preset"}
    whole = presets.giving_way(_for_books(values, path), written)
    return values | presets.found_from(path, whole)


def _for_books(values: Mapping[str, Any], path: Path) -> dict[str, Any]:
    if not isinstance(table := values.get("book", {}), dict):
        raise LabyrinthError(f"In {path}, book must be a table that starts with [book].")
    return presets.with_known_keys(table, presets.option_names(), f"The [book] table of {path}")


def _tables(values: Mapping[str, Any], given: Mapping[str, object]) -> list[dict[str, Any]]:
    if values.get("layout") in ("mural", "field"):
        raise LabyrinthError(
            f"That preset is for a {values['layout']}, not a book. Try --preset kdp or home-a4."
        )
    if (tables := values.get("section")) is None:
        return [{}]
    for name in sorted(given.keys() & {"count", "kind", "difficulty"}):
        raise LabyrinthError(
            f"{flag_name(name)} would contradict the book's sections. Set it in each [[section]]."
        )
    if not (isinstance(tables, list) and tables and all(isinstance(t, dict) for t in tables)):
        raise LabyrinthError("Each section must be a table that starts with [[section]].")
    return tables


def _check(contents: Contents) -> None:
    if not contents.slots:
        raise LabyrinthError("The book has no puzzles. Add a [[section]] with a count.")
    saved = [slot.saved for slot in contents.slots if slot.saved]
    if len(set(saved)) < len(saved):
        raise LabyrinthError("The same design is included twice. List each once.")
    for section in contents.sections if contents.options.class_set else ():
        if len({slot.difficulty for slot in section.slots}) > 1:
            raise LabyrinthError("A class set has one difficulty. Give one level, not a range.")


def _idle(contents: Contents) -> dict[str, str]:
    book, slots = contents.options, contents.slots
    known = names([BookOptions]) | DRAWING | MAKING
    reasons = dict.fromkeys(presets.option_names() - known, "in a book")
    unused = MAKING - {name for slot in slots for name in slot.making}
    reasons |= dict.fromkeys(unused, "for the puzzles of this book")
    if not book.cover:
        reasons |= dict.fromkeys(_OF_THE_COVER, "without --cover")
    if not book.cover and book.printer != "kdp":
        reasons["cream"] = "without --cover"
    if book.pictures != "png":
        reasons["dpi"] = "without --pictures png"
    if book.printer == "kdp":
        reasons["bleed"] = "for KDP, where all ink keeps inside the margins"
    if contents.look.sheet.bare:
        unset = _OF_THE_FRONT[2:] if book.cover else _OF_THE_FRONT
        reasons |= dict.fromkeys(unset, "with --bare, which leaves out the title page")
    if book.class_set:
        of_bound_books = (*_OF_THE_FRONT, *_OF_THE_COVER, "cover")
        reasons |= dict.fromkeys(of_bound_books, "in a class set, which has no title page")
        if book.answers == "back":
            reasons["answers"] = "in a class set, whose answers are always separate"
    return reasons
