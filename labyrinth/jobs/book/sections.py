"""A section's settings, dealt out to its puzzles: one slot for each."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, build, declared, flag_name, names, text
from labyrinth.jobs import load, presets
from labyrinth.jobs.book.options import (
    BOOK_WIDE,
    DRAWING,
    DRAWING_PARTS,
    MAKING,
    MAKING_PARTS,
    SectionOptions,
    genres,
    prose,
)
from labyrinth.kinds import KINDS
from labyrinth.layout import LOOK
from labyrinth.layout.common.options import InkOptions, SheetOptions
from labyrinth.layout.common.paint_options import PaintOptions
from labyrinth.model.design import Design
from labyrinth.model.kind import Genre, Kind
from labyrinth.model.options import GRID_ONLY, LEVELS, GridOptions

_USUAL_LEVELS = {1: (1, 4), 2: (1, 2), 4: (0, 1), 6: (0, 0)}  # by puzzles a page
_CYCLING = (MAKING | DRAWING | {"kind"}) - BOOK_WIDE
_OF_A_MASK = ("invert_mask", "contour")
_KEYS = names([SectionOptions]) | _CYCLING | BOOK_WIDE | {"seed", "intro", "designs", "pages"}


class Look(Choices):
    """The options of drawing."""

    @property
    def sheet(self) -> SheetOptions:
        return self.of(SheetOptions)

    @property
    def inks(self) -> InkOptions:
        return self.of(InkOptions)

    @property
    def paint(self) -> PaintOptions:
        return self.of(PaintOptions)

    @property
    def style(self) -> str:
        return self.sheet.style or "line"

    @property
    def ink_on_paper(self) -> str:
        """For pages without the background, on which a pale ink would be lost."""
        return InkOptions.ink if self.inks.background else self.inks.ink


@dataclass(frozen=True, eq=False)
class Slot:
    section: int
    kind: str
    per_page: int
    difficulty: float | None  # None for a saved design
    making: Mapping[str, Any]
    look: Look  # Its title heads the puzzle.
    saved: Design | None = None

    @property
    def genre(self) -> Genre:
        return genres()[self.kind][1]

    def recipe(self, any_icons: bool = False) -> object:
        """Equal for slots whose puzzles could change places."""
        making = {name: it for name, it in self.making.items() if name != "icons" or not any_icons}
        return self.section, self.kind, repr(making)


@dataclass(frozen=True)
class Section:
    slots: tuple[Slot, ...] = ()
    title: str = ""
    intro: tuple[str, ...] = ()
    seed: str | None = None
    pages: Path | None = None  # the user's own, in place of puzzles
    inputs: tuple[Path, ...] = ()


def level_name(slot: Slot) -> str:
    return "" if slot.difficulty is None else LEVELS[int(slot.difficulty + 0.5)]


def cycles(values: Mapping[str, Any]) -> dict[str, list[Any]]:
    """The lists to cycle through: those that their option cannot take as one value."""
    lists = {name: it for name, it in values.items() if name in _CYCLING and isinstance(it, list)}
    return {name: it for name, it in lists.items() if it and not _is_one_value(name, it)}


def read_section(
    index: int, table: Mapping[str, Any], shared: Mapping[str, Any], source: Path
) -> Section:
    """`shared` is what the whole book sets, and `source` the file that has the table."""
    where = f"Section {index + 1}"
    own = presets.found_from(source, presets.with_known_keys(table, _KEYS, where))
    for name in sorted(own.keys() & BOOK_WIDE):
        raise LabyrinthError(
            f"{where} sets {flag_name(name)[2:]}, which holds for the whole book. "
            "Put it above the first [[section]]."
        )
    if "pages" in own:
        if len(own) > 1:
            raise LabyrinthError(f"{where} has your own pages, so it takes no other key.")
        pages = presets.beside(source, own["pages"])
        return Section(pages=pages, inputs=(pages,))
    values = presets.laid_over(shared, {k: v for k, v in own.items() if k != "difficulty"}) | own
    saved = _saved(own, where, source) if "designs" in own else []
    slots = _slots(index, values, dict.fromkeys(own, where.lower()), list(map(load.read, saved)))
    stated = {name for name in own.keys() & MAKING if not _is_off(name, own[name])}
    for name in sorted(stated - {name for slot in slots for name in slot.making}):
        raise LabyrinthError(
            f"{where} sets {flag_name(name)[2:]}, which none of its puzzles take. "
            f"Leave it out, or set {'a mask' if name in _OF_A_MASK else 'another kind'}."
        )
    title = "" if "title" in cycles(own) else slots[0].look.sheet.title or ""
    seed = text(own["seed"]) if "seed" in own else None
    inputs = *saved, *presets.files_in(own)
    return Section(slots, title, prose(own.get("intro", "")), seed, inputs=inputs)


def _slots(
    index: int, values: Mapping[str, Any], sources: Mapping[str, str], saved: list[Design]
) -> tuple[Slot, ...]:
    lists, looks, slots = cycles(values), dict[str, Look](), list[Slot]()
    section = build(SectionOptions, {**values, "kind": None})
    low, high = section.difficulty or _USUAL_LEVELS[section.per_page]
    for n in range(len(saved) or section.count):
        mine = {**values, **{name: listed[n % len(listed)] for name, listed in lists.items()}}
        design = saved[n] if saved else None
        if design and design.settings.keys() & LOOK[:2]:
            mine = {name: it for name, it in design.settings.items() if name in LOOK} | mine
        drawing = {name: it for name, it in mine.items() if name in DRAWING}
        look = looks.setdefault(repr(drawing), Look(drawing, sources))
        if design:
            slots.append(Slot(index, _genre_of(design), section.per_page, None, {}, look, design))
            continue
        kind = Choices(mine, sources).of(SectionOptions).kind
        step = low + (high - low) * n / max(1, section.count - 1)
        slots.append(
            Slot(index, kind, section.per_page, step, _making(*genres()[kind], mine), look)
        )
    return tuple(slots)


def _making(kind: Kind, genre: Genre, values: Mapping[str, Any]) -> dict[str, Any]:
    taken = MAKING & names([GridOptions, kind.options]) - genre.flags.keys()
    taken -= set() if kind.size_for else set(GRID_ONLY)
    making = {name: it for name, it in values.items() if name in taken and not _is_off(name, it)}
    if making.get("cells") == "triangle" and "paths" in taken:
        raise LabyrinthError("Only mazes have triangle cells. Add --kind maze, or use other cells.")
    if "mask" not in making:
        making = {name: it for name, it in making.items() if name not in _OF_A_MASK}
    if "paths" in taken and making.keys() & {"message", "reveal"}:  # These leave no race to run.
        making.pop("icons", None)
    if "icons" in making and "paths" not in taken:  # One theme serves races and routes alike.
        start, *_, goal = build(GridOptions, {"icons": making["icons"]}).icons or ()
        making["icons"] = [start, goal]
    return making


def _about(name: str) -> Mapping[str, Any]:
    parts = (*MAKING_PARTS, *DRAWING_PARTS, SectionOptions)
    return next(declared(part)[name].metadata for part in parts if name in declared(part))


def _is_off(name: str, value: object) -> bool:
    """TOML has no null, and a list or a section may need to leave an option out."""
    return value == "" or (value == "none" and _about(name)["metavar"] != "TEXT")


def _is_one_value(name: str, listed: list[Any]) -> bool:
    about = _about(name)
    if about["metavar"] == "FIGURE":  # Its own lists are rows of pixels.
        return isinstance(listed[0], list)
    if name == "icons":
        return not any(isinstance(it, list) for it in listed)
    try:
        about["parse"](listed)
    except LabyrinthError:
        return False
    return True


def _saved(own: Mapping[str, Any], where: str, source: Path) -> list[Path]:
    if own.keys() & {"count", "kind", "difficulty", "seed", *MAKING}:
        raise LabyrinthError(
            f"{where} has saved designs, so it takes no count, kind, difficulty or other option "
            "of making puzzles."
        )
    files = own["designs"] if isinstance(own["designs"], list) else [own["designs"]]
    if not files:
        raise LabyrinthError("A section's designs are an empty list. Name at least one file.")
    return [presets.beside(source, name) for name in files]


def _genre_of(design: Design) -> str:
    return next(
        genre.name
        for genre in reversed(KINDS[design.kind].genres)
        if all(getattr(design, name) == value for name, value in genre.flags.items())
    )
