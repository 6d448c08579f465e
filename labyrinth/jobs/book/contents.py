"""What a book is to hold, from flags and TOML: one slot for each puzzle."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import build, flag_name, text
from labyrinth.jobs import design_file, presets
from labyrinth.jobs.book.options import BookOptions, SectionOptions
from labyrinth.jobs.settings import beside, load_preset, names
from labyrinth.layout.common.options import SheetOptions
from labyrinth.model.design import Design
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

    @property
    def level(self) -> str:
        return "" if self.difficulty is None else LEVELS[int(self.difficulty + 0.5)]


@dataclass(frozen=True)
class Contents:
    options: BookOptions
    sheet: SheetOptions
    slots: tuple[Slot, ...]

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
    values = load_preset(preset or "home-a4")
    if description:
        values |= load_preset(description)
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
    if options.class_set:
        values.setdefault("difficulty", "easy")
        options = replace(options, answers="separate")
    if tables is not None and not (
        isinstance(tables, list) and tables and all(isinstance(t, dict) for t in tables)
    ):
        raise LabyrinthError("Each section must be a table that starts with [[section]].")
    slots: list[Slot] = []
    for index, table in enumerate(tables or [dict[str, Any]()]):
        slots += _section(index, table, values, options)
        if len(slots) > limits.MAX_BOOK_PUZZLES:
            raise LabyrinthError(
                f"The book is past the limit of {limits.MAX_BOOK_PUZZLES:,} puzzles. Split it."
            )
    saved = [slot.saved for slot in slots if slot.saved]
    if len(set(saved)) < len(saved):
        raise LabyrinthError("The same design is included twice. List each once.")
    return Contents(options, build(SheetOptions, values), tuple(slots))


def _section(
    index: int, table: dict[str, Any], values: dict[str, Any], book: BookOptions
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
        designs = _saved(own["designs"], values["source"])
        return [
            Slot(index, heading, "unicursal" if d.paths == 1 else d.kind, section.per_page, None, d)
            for d in designs
        ]
    low, high = section.difficulty or _USUAL_LEVELS[section.per_page]
    if book.class_set and low != high:
        raise LabyrinthError("A class set has one difficulty. Give one level, not a range.")
    steps = (low + (high - low) * n / max(1, section.count - 1) for n in range(section.count))
    return [Slot(index, heading, section.kind, section.per_page, step) for step in steps]


def _saved(listed: object, source: Path) -> list[Design]:
    files = listed if isinstance(listed, list) else [listed]
    if not files:
        raise LabyrinthError("A section's designs are an empty list. Name at least one file.")
    return [design_file.read(beside(source, name)) for name in files]
