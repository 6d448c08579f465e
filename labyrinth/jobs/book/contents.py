"""What a book is to hold, from flags and TOML: one slot for each puzzle."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, build, flag_name, names, text
from labyrinth.jobs import applies, load, presets
from labyrinth.jobs.book.options import SHEET_OPTIONS, BookOptions, SectionOptions, genres
from labyrinth.kinds import KINDS
from labyrinth.layout.common.options import SheetOptions
from labyrinth.model.design import Design
from labyrinth.model.kind import Genre
from labyrinth.model.options import LEVELS

_USUAL_LEVELS = {1: (1, 4), 2: (1, 2), 4: (0, 1), 6: (0, 0)}  # by puzzles a page


@dataclass(frozen=True)
class Slot:
    section: int
    heading: str
    kind: str
    per_page: int
    difficulty: float | None  # None for a saved design
    saved: Design | None = None
    source: Path | None = None  # of the saved design

    @property
    def genre(self) -> Genre:
        return genres()[self.kind][1]

    @property
    def level(self) -> str:
        return "" if self.difficulty is None else LEVELS[int(self.difficulty + 0.5)]


@dataclass(frozen=True)
class Contents:
    options: BookOptions
    sheet: SheetOptions
    slots: tuple[Slot, ...]
    inputs: tuple[Path, ...]

    @property
    def title(self) -> str:
        return "Labyrinths" if self.sheet.title is None else self.sheet.title

    @property
    def style(self) -> str:
        return self.sheet.style or "line"


def read_contents(
    flags: Mapping[str, object], preset: str | None, description: str | None
) -> Contents:
    given = {name: value for name, value in flags.items() if value is not None}
    sources = [presets.locate(name) for name in (preset or "home-a4", description) if name]
    values, source = dict[str, Any](), sources[0]
    for path in sources:
        own = presets.load(path)
        values, source = values | own, path if "section" in own else source
    if values.get("layout") in ("mural", "field"):
        raise LabyrinthError(
            f"That preset is for a {values['layout']}, not a book. Try --preset kdp or home-a4."
        )
    tables: Any = values.get("section")
    if tables is not None and (clash := sorted(given.keys() & {"count", "kind", "difficulty"})):
        raise LabyrinthError(
            f"{flag_name(clash[0])} would contradict the book's sections. "
            "Set it in each [[section]]."
        )
    values |= given
    options = build(BookOptions, values)
    _warn_of_idle(given, sources[1:], options)
    if options.class_set:
        values.setdefault("difficulty", "easy")
        options = replace(options, answers="separate")
    if tables is not None and not (
        isinstance(tables, list) and tables and all(isinstance(t, dict) for t in tables)
    ):
        raise LabyrinthError("Each section must be a table that starts with [[section]].")
    slots: list[Slot] = []
    for index, table in enumerate(tables or [dict[str, Any]()]):
        slots += _section(index, table, values, options, source)
        if len(slots) > limits.MAX_BOOK_PUZZLES:
            raise LabyrinthError(
                f"The book is past the limit of {limits.MAX_BOOK_PUZZLES:,} puzzles. Split it."
            )
    saved = [slot.saved for slot in slots if slot.saved]
    if len(set(saved)) < len(saved):
        raise LabyrinthError("The same design is included twice. List each once.")
    inputs = [*sources, *presets.files_in(values), *(s.source for s in slots if s.source)]
    return Contents(options, build(SheetOptions, values), tuple(slots), tuple(inputs))


def _warn_of_idle(given: dict[str, object], descriptions: list[Path], book: BookOptions) -> None:
    """A preset may serve other commands too, but a book's own description serves only the book."""
    for path in descriptions:
        given = presets.with_known_keys(presets.read(path), presets.keys(), path) | given
    others = presets.option_names() - names([BookOptions]) - {*SHEET_OPTIONS, "landscape"}
    reasons = dict.fromkeys(others, "in a book")
    if book.class_set:
        reasons["author"] = "in a class set, which has no title page"
        if book.answers == "back":
            reasons["answers"] = "in a class set, whose answers are always separate"
    applies.idle(Choices(given), reasons)


def _section(
    index: int, table: dict[str, Any], values: dict[str, Any], book: BookOptions, source: Path
) -> list[Slot]:
    own = presets.with_known_keys(
        table, names([SectionOptions]) | {"title", "designs"}, f"Section {index + 1}"
    )
    section, heading = build(SectionOptions, values | own), text(own.get("title", ""))
    if "designs" in own:
        if own.keys() & {"count", "kind", "difficulty"}:
            raise LabyrinthError(
                f"Section {index + 1} has saved designs, so it takes no count, kind or difficulty."
            )
        saved = [(load.read(path), path) for path in _saved(own["designs"], source)]
        return [
            Slot(index, heading, _genre_of(design), section.per_page, None, design, path)
            for design, path in saved
        ]
    low, high = section.difficulty or _USUAL_LEVELS[section.per_page]
    if book.class_set and low != high:
        raise LabyrinthError("A class set has one difficulty. Give one level, not a range.")
    steps = (low + (high - low) * n / max(1, section.count - 1) for n in range(section.count))
    return [Slot(index, heading, section.kind, section.per_page, step) for step in steps]


def _saved(listed: object, source: Path) -> list[Path]:
    files = listed if isinstance(listed, list) else [listed]
    if not files:
        raise LabyrinthError("A section's designs are an empty list. Name at least one file.")
    return [presets.beside(source, name) for name in files]


def _genre_of(design: Design) -> str:
    return next(
        genre.name
        for genre in reversed(KINDS[design.kind].genres)
        if all(getattr(design, name) == value for name, value in genre.flags.items())
    )
