"""What the page asks for, and the options and flags that this comes to."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import REPEATED, Option, file_path, flag_name, offered, text
from labyrinth.base.rules import Layer
from labyrinth.formats import FORMATS, format_for
from labyrinth.jobs import load, presets, scope
from labyrinth.jobs.book.contents import Contents, is_for_book, read_contents
from labyrinth.jobs.book.options import DRAWING, MAKING, BookOptions
from labyrinth.jobs.request import Request, every_option, to_draw, to_make, top_value
from labyrinth.kinds import KINDS
from labyrinth.layout import LAYOUTS, SECTIONS
from labyrinth.model.design import Design
from labyrinth.model.format import Format

BOOK, PDF = "book", ".pdf"


@dataclass(frozen=True)
class Order:
    """A book, a puzzle of some kind, or a saved design.

    Values of options that do not apply are passed over: the page hides them, and keeps them.
    """

    kind: str = ""
    preset: str | None = None
    design: str | None = None
    values: Mapping[str, Any] = field(default_factory=dict)
    suffix: str = PDF

    @property
    def is_book(self) -> bool:
        return self.kind == BOOK

    @cached_property
    def saved(self) -> Design | None:
        return load.read(file_path(self.design)) if self.design else None

    @cached_property
    def layers(self) -> list[Layer]:
        return presets.layers(self.preset, every_option(), self.is_book) if self.preset else []

    @cached_property
    def usual(self) -> Mapping[str, Any]:
        """What the preset or the design says, less whatever the flags displace."""
        if self.is_book:
            return {name: it for layer in self.layers for name, it in layer.values.items()}
        in_force = self._bare.job
        with notes.collected(), suppress(LabyrinthError):
            in_force = self.request().job
        return {name: it for name, it in self._bare.job.items() if name in in_force}

    @cached_property
    def sections(self) -> dict[str, dict[str, Option]]:
        """The options that apply, under the headings that help gives them."""
        if self.is_book:
            return {"Book": offered(BookOptions), "Puzzles": MAKING, "Drawing": DRAWING}
        kind, place = self._bare.kind, self._bare.place
        # What the picture shows counts in every format, so that each holds the same puzzle.
        lacking = scope.lacked_by(FORMATS[PDF]).keys() & scope.lacked_by(self.format).keys()
        fitting = kind.takes(*LAYOUTS[place].parts).keys() - lacking
        fitting -= {"gate", "parcel"} if self.saved else {"layout"}
        grouped = {} if self.saved else {"Puzzle": kind.takes()}
        for heading, parts in SECTIONS.items():
            heading = place.title() if place in heading.lower() else heading
            if options := {name: it for name, it in offered(*parts).items() if name in fitting}:
                grouped[heading] = grouped.get(heading, {}) | options
        return grouped

    @cached_property
    def options(self) -> dict[str, Option]:
        return {name: it for options in self.sections.values() for name, it in options.items()}

    @cached_property
    def flags(self) -> dict[str, Any]:
        """The values as a command line would give them."""
        given = (
            (it, self.values[name]) for name, it in self.options.items() if name in self.values
        )
        return {option.name: _as_flag(option, value) for option, value in given}

    @property
    def format(self) -> Format:
        return format_for(self.suffix, self._bare.kind, KINDS.values())

    @property
    def prize(self) -> str | None:
        return text(self.values["prize"]) if self.takes_prize and "prize" in self.values else None

    @property
    def takes_prize(self) -> bool:
        return self.suffix == ".html"

    @property
    def place(self) -> str:
        return BOOK if self.is_book else self._bare.place

    @property
    def suffixes(self) -> list[str]:
        if self.is_book:
            return [PDF]
        formats = *FORMATS.values(), *self._bare.kind.formats
        on_field = self.place == "field"
        return [it.suffix for it in formats if on_field or set(it.writers) != {"survey"}]

    def without(self, *names: str) -> "Order":
        return replace(self, values={k: v for k, v in self.values.items() if k not in names})

    def request(self) -> Request:
        if self.saved:
            return to_draw(self.saved, self.flags, self.preset, self.suffix)
        return to_make(KINDS[self.kind], self.flags, self.preset, self.suffix)

    def contents(self) -> Contents:
        own = self.preset not in presets.built_in()
        return read_contents(self.flags, *((None, self.preset) if own else (self.preset, None)))

    @cached_property
    def _bare(self) -> Request:
        with notes.collected():
            if self.saved:
                return to_draw(self.saved, {"layout": self.values.get("layout")}, self.preset, PDF)
            return to_make(KINDS[self.kind], {}, self.preset, PDF)


def opening(name: str) -> dict[str, Any]:
    """The order for an uploaded design or preset."""
    path = file_path(name)
    if path.suffix.lower() != ".toml":
        return {"kind": load.read(path).kind, "design": name, "values": {}}
    layers = presets.layers(path, every_option())
    said, command = {key for it in layers for key in it.values}, top_value(layers, "command")
    kind = max(
        KINDS.values(),
        key=lambda it: (it.command == command, len(said & offered(it.options).keys())),
    )
    seed = {"seed": str(top_value(layers, "seed"))} if "seed" in said else {}
    return {"kind": BOOK if is_for_book(layers) else kind.name, "preset": name, "values": seed}


def _as_flag(option: Option, value: Any) -> object:
    metavar = option.metadata["metavar"]
    if not metavar.endswith(REPEATED):
        if isinstance(value, str if metavar else bool):
            return value
    elif isinstance(value, list) and all(isinstance(row, list) for row in value):
        rows = tuple(tuple(map(str, row)) for row in value)
        return tuple(row[0] if len(row) == 1 else row for row in rows)
    raise LabyrinthError(f"{flag_name(option.name)}: this will not do. Type it again.")
