"""What a book is to hold, from flags and TOML."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, flag_name, offered
from labyrinth.base.rules import Layer, Settings, is_none
from labyrinth.base.units import INCH, Paper
from labyrinth.jobs import presets
from labyrinth.jobs.book.options import DRAWING, MAKING, BookOptions
from labyrinth.jobs.book.printers import PRINTERS, Printer
from labyrinth.jobs.book.sections import Section, Slot, cycles, look_of, read_section
from labyrinth.jobs.request import Request, every_option, top_value
from labyrinth.layout.common.options import PageOptions
from labyrinth.model.options import LEVELS
from labyrinth.text.words import say

_OF_BOOKS = offered(BookOptions).keys() - {"seed", "difficulty"} | {"section", "book"}
_FRONT_MATTER = "author", "subtitle", "copyright", "belongs_to"
_LEAST_KDP_MARGIN = 0.25 * INCH


@dataclass(frozen=True)
class Contents:
    options: BookOptions
    look: Request  # of the pages that hold no puzzle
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
        return self.options.class_set or self.look.sheet.bare or self.is_pack

    @property
    def is_pack(self) -> bool:
        """Whether it is sheets to print at home, and asks for nothing that only a book has."""
        options = self.options
        is_book = options.printer != "home" or options.cover or options.openers
        is_book = is_book or any(getattr(options, name) for name in _FRONT_MATTER)
        return not is_book and (options.answers == "separate" or not self.look.sheet.shows("title"))

    @cached_property
    def printer(self) -> Printer:
        printer, margin = PRINTERS[self.options.printer], self.look.of(PageOptions).margin
        if margin is not None and self.options.printer == "kdp" and margin < _LEAST_KDP_MARGIN:
            raise LabyrinthError("KDP wants margins of at least 0.25in. Widen --margin.")
        return printer if margin is None else replace(printer, margin=margin)


def read_contents(
    flags: Mapping[str, object], preset: str | None, description: str | None
) -> Contents:
    """From the lowest, a book's layers are its preset, its description, flags, and a section."""
    given = {name: value for name, value in flags.items() if value not in (None, ())}
    below = [*_layers(preset or "home-a4", False), *_layers(description, True)]
    layers = [*below, Layer("", given, is_firm=True)]
    if "title" in cycles({"title": top_value(layers, "title")}):
        raise LabyrinthError("A book has one title. Put a list of titles in a [[section]].")
    whole = [_less(layer, cycles(layer.values)) for layer in layers]
    settings = Settings(whole, offered(BookOptions) | DRAWING)
    settings.apply(BookOptions.RULES)
    typed = {
        name
        for layer in layers
        for name, value in layer.values.items()
        if layer.is_firm and name in every_option() and value is not False
        if not is_none(every_option()[name], value)
    }
    book = Choices(settings.values, settings.sources, frozenset(typed))
    options = book.of(BookOptions)
    if options.class_set and "difficulty" not in typed:  # It takes the start of a preset's range.
        level = LEVELS[options.difficulty[0]] if options.difficulty else "easy"
        below.append(Layer("the class set", {"difficulty": level}))
    files = [presets.locate(name) for name in (preset or "home-a4", description) if name]
    source = next((path for path in files[::-1] if "section" in presets.read(path)), files[-1])
    shared = [_less(layer, {"title"}) for layer in (*below, layers[-1])]
    sections: list[Section] = []
    for index, table in enumerate(_tables(layers)):
        sections.append(read_section(index, table, shared, source))
        if sum(len(section.slots) for section in sections) > limits.MAX_BOOK_PUZZLES:
            raise LabyrinthError(
                f"The book is past the limit of {limits.MAX_BOOK_PUZZLES:,} puzzles. Split it."
            )
    inputs = [*files, *(it for section in sections for it in section.inputs)]
    inputs += [it for layer in layers for it in presets.files_in(layer.values, every_option())]
    contents = Contents(options, look_of(whole), tuple(sections), tuple(inputs))
    _check(contents, typed)
    for name in sorted(typed - {*offered(BookOptions), *DRAWING, *MAKING}):
        book.idle(name, "in a book")
    for name, reason in sorted(settings.idle.items()):
        book.idle(name, reason)
    if options.class_set:
        return replace(contents, options=replace(options, answers="separate", cover=False))
    return contents


def is_for_book(layers: Sequence[Layer]) -> bool:
    command = top_value(layers, "command")
    return command == "book" if command else any(it.values.keys() & _OF_BOOKS for it in layers)


def _layers(name: str | None, is_description: bool) -> list[Layer]:
    """What a description says itself holds as flags do. A sheet's preset gives only its look."""
    layers = presets.layers(name, every_option(), for_book=True) if name else []
    own = [it._replace(is_firm=True) for it in layers[-2:] if is_description]
    layers = layers[: len(layers) - len(own)]
    is_for_sheets = top_value(layers, "layout") == "page" or not is_for_book(layers)
    return [*(_less(it, MAKING) if is_for_sheets else it for it in layers), *own]


def _less(layer: Layer, names: Container[str]) -> Layer:
    return layer._replace(values={k: v for k, v in layer.values.items() if k not in names})


def _tables(layers: Sequence[Layer]) -> list[dict[str, Any]]:
    if (layout := top_value(layers, "layout")) in ("mural", "field"):
        raise LabyrinthError(
            f"That preset is for a {layout}, not a book. Try --preset kdp or home-a4."
        )
    if (tables := top_value(layers, "section")) is None:
        return [{}]
    for name in sorted(layers[-1].values.keys() & {"count", "kind", "difficulty"}):
        raise LabyrinthError(
            f"{flag_name(name)} would contradict the book's sections. Set it in each [[section]]."
        )
    if not (isinstance(tables, list) and tables and all(isinstance(t, dict) for t in tables)):
        raise LabyrinthError("Each section must be a table that starts with [[section]].")
    return tables


def _check(contents: Contents, typed: set[str]) -> None:
    if not contents.slots:
        raise LabyrinthError("The book has no puzzles. Add a [[section]] with a count.")
    saved = [slot.saved for slot in contents.slots if slot.saved]
    if len(set(saved)) < len(saved):
        raise LabyrinthError("The same design is included twice. List each once.")
    for section in contents.sections if contents.options.class_set else ():
        if len({slot.difficulty for slot in section.slots}) > 1:
            raise LabyrinthError("A class set has one difficulty. Give one level, not a range.")
    taken = {name for slot in contents.slots for name in slot.takes}
    for name in sorted(typed & MAKING.keys() - taken):
        raise LabyrinthError(
            f"None of this book's puzzles takes {flag_name(name)}. Leave it out, or change --kind."
        )
