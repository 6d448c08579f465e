"""What the page asks for, and the options and flags that this comes to."""

from collections.abc import Iterable, Mapping
from dataclasses import Field, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import REPEATED, declared, file_path, flag_name, names, text
from labyrinth.formats import FORMATS
from labyrinth.jobs import applies, load, presets
from labyrinth.jobs.book.contents import Contents, read_contents
from labyrinth.jobs.book.options import DRAWING, DRAWING_PARTS, MAKING, MAKING_PARTS, BookOptions
from labyrinth.jobs.request import Request, to_draw, to_make
from labyrinth.kinds import KINDS
from labyrinth.layout import LAYOUTS, SECTIONS, LayoutChoice
from labyrinth.layout.common.options import SheetOptions
from labyrinth.model.design import Design
from labyrinth.model.options import GRID_ONLY, GridOptions
from labyrinth.studio.starts import BOOK

PDF = ".pdf"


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
    def usual(self) -> Mapping[str, Any]:
        """What the preset or the design says, before any flag."""
        if self.is_book:
            return presets.load(presets.locate(self.preset or ""))
        return self._bare.values

    @cached_property
    def sections(self) -> dict[str, list[Field[Any]]]:
        """The options that apply, under the headings that help gives them."""
        if self.is_book:
            return {
                "Book": _fields([BookOptions]),
                "Puzzles": [it for it in _fields(MAKING_PARTS) if it.name in MAKING],
                "Drawing": [it for it in _fields(DRAWING_PARTS) if it.name in DRAWING],
            }
        kind, place = self._bare.kind, self._bare.place
        fitting = {SheetOptions, *LAYOUTS[place].parts, *[LayoutChoice] * bool(self.saved)}
        grouped = {"Puzzle": [] if self.saved else [GridOptions, kind.options]}
        for heading, parts in SECTIONS.items():
            heading = place.title() if place in heading.lower() else heading
            grouped.setdefault(heading, []).extend(part for part in parts if part in fitting)
        # What the picture shows counts in every format, so that each holds the same puzzle.
        formats = FORMATS[PDF], applies.format_for(kind, self.suffix)
        lacking = set.intersection(*map(applies.lacked_by, formats))
        lacking.update(() if kind.size_for else GRID_ONLY)
        return {
            heading: [it for it in _fields(parts) if it.name not in lacking]
            for heading, parts in grouped.items()
            if parts
        }

    @cached_property
    def options(self) -> dict[str, Field[Any]]:
        return {it.name: it for fields in self.sections.values() for it in fields}

    @cached_property
    def flags(self) -> dict[str, Any]:
        """The values as a command line would give them."""
        given = self._layout | dict(self.values)
        return {
            name: _as_flag(it, given[name]) for name, it in self.options.items() if name in given
        }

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

    @property
    def _layout(self) -> dict[str, Any]:
        """A saved design opens on the site that it was made for."""
        made_for = self.saved.settings.get("layout") if self.saved else None
        chosen = self.values.get("layout", made_for) if self.saved else None
        return {"layout": chosen} if chosen else {}

    @cached_property
    def _bare(self) -> Request:
        if self.saved:
            return to_draw(self.saved, self._layout, self.preset, PDF)
        return to_make(KINDS[self.kind], {}, self.preset, PDF)


def opening(name: str) -> dict[str, Any]:
    """The order for an uploaded design or preset."""
    path = file_path(name)
    if path.suffix.lower() != ".toml":
        return {"kind": load.read(path).kind, "design": name, "values": {}}
    values = presets.load(path)
    kind = max(KINDS.values(), key=lambda kind: len(values.keys() & names([kind.options]))).name
    seed = {"seed": str(values["seed"])} if "seed" in values else {}
    return {"kind": BOOK if is_for_book(path) else kind, "preset": name, "values": seed}


def is_for_book(preset: Path) -> bool:
    telling = {"section", *names([BookOptions])} - names([GridOptions])
    return bool(presets.load(preset).keys() & telling)


def _fields(parts: Iterable[type]) -> list[Field[Any]]:
    """One that two kinds share is listed once."""
    return list({name: it for part in parts for name, it in declared(part).items()}.values())


def _as_flag(option: Field[Any], value: Any) -> object:
    metavar = option.metadata["metavar"]
    if not metavar.endswith(REPEATED):
        if isinstance(value, str if metavar else bool):
            return value
    elif isinstance(value, list) and all(isinstance(row, list) for row in value):
        rows = tuple(tuple(map(str, row)) for row in value)
        return tuple(row[0] if len(row) == 1 else row for row in rows)
    raise LabyrinthError(f"{flag_name(option.name)}: this will not do. Type it again.")
