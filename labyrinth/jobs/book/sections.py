"""A section's settings, dealt out to its puzzles: one slot for each."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, flag_name, offered, text
from labyrinth.base.rules import Layer, Settings, is_none
from labyrinth.jobs import load, presets
from labyrinth.jobs.book.options import BOOK_WIDE, DRAWING, MAKING, SectionOptions, genres, prose
from labyrinth.jobs.request import Request, resolve, top_value
from labyrinth.kinds import KINDS
from labyrinth.model.design import Design
from labyrinth.model.kind import Genre
from labyrinth.model.options import LEVELS, GridOptions
from labyrinth.text.words import phrase, say

_LEVELS = phrase("Child"), phrase("Easy"), phrase("Medium"), phrase("Hard"), phrase("Expert")
_USUAL_LEVELS = {1: (1, 4), 2: (1, 2), 4: (0, 1), 6: (0, 0)}  # by puzzles a page
_STEPS = 12  # from one level to the next. The puzzles of one step share their grid.
_OPTIONS = MAKING | DRAWING | offered(SectionOptions)
_CYCLING = {*MAKING, *DRAWING, "kind"} - BOOK_WIDE
_PAINTED = ("tone", "palette", "ink", "background")


@dataclass(frozen=True, eq=False)
class Slot:
    """The place of one puzzle in a book, with all that decides that puzzle."""

    section: int
    kind: str  # the name of its Genre
    per_page: int
    look: Request  # Its title heads the puzzle.
    difficulty: float | None = None  # None for a saved design
    levels: tuple[int, int] | None = None  # the range of its section
    making: Mapping[str, Any] = field(default_factory=dict)
    takes: Collection[str] = ()  # the options of making that its kind has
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


def spoken_level(slot: Slot) -> str:
    return "" if slot.difficulty is None else say(_LEVELS[int(slot.difficulty + 0.5)])


def cycles(values: Mapping[str, Any]) -> dict[str, list[Any]]:
    """The lists to cycle through: those that their option cannot take as one value."""
    lists = {name: it for name, it in values.items() if name in _CYCLING and isinstance(it, list)}
    return {name: it for name, it in lists.items() if it and not _is_one_value(name, it)}


def look_of(layers: Sequence[Layer]) -> Request:
    """The request that draws a book's page. Which kind it is for does not matter."""
    return resolve(KINDS["spaghetti"], [_only(layer, DRAWING) for layer in layers], {}, None)


def read_section(
    index: int, table: Mapping[str, Any], shared: Sequence[Layer], source: Path
) -> Section:
    """`shared` is what the whole book sets, flags last. `source` is the file with the table."""
    where, others = f"Section {index + 1}", ("seed", "intro", "designs", "pages")
    own = presets.settings_in(table, source, _OPTIONS, where, others)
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
    saved = _saved(own, where, source) if "designs" in own else []
    layers = [*shared, Layer(where.lower(), own, is_firm=True)]
    slots = _slots(index, layers, list(map(load.read, saved)))
    stated = {name for name in own.keys() & MAKING.keys() if not is_none(MAKING[name], own[name])}
    for name in sorted(stated - {name for slot in slots for name in slot.takes}):
        raise LabyrinthError(
            f"{where} sets {flag_name(name)[2:]}, which none of its puzzles take. "
            "Leave it out, or set another kind."
        )
    title = "" if "title" in cycles(own) else slots[0].look.sheet.title or ""
    seed = text(own["seed"]) if "seed" in own else None
    inputs = *saved, *presets.files_in(own, _OPTIONS)
    return Section(slots, title, prose(own.get("intro", "")), seed, inputs=inputs)


def _slots(index: int, layers: Sequence[Layer], saved: list[Design]) -> tuple[Slot, ...]:
    lists = [cycles(layer.values) for layer in layers]
    looks, makings, slots = dict[str, Request](), dict[str, dict[str, Any]](), list[Slot]()
    section = _section_options(
        [_only(it, offered(SectionOptions).keys() - {"kind"}) for it in layers]
    )
    low, high = levels = section.difficulty or _USUAL_LEVELS[section.per_page]
    for n in range(len(saved) or section.count):
        mine = [_turn(layer, listed, n) for layer, listed in zip(layers, lists, strict=True)]
        if saved and saved[n].request.keys() & _PAINTED[:2]:  # A picture in its lines goes with it.
            mine.insert(0, _only(Layer("the design", saved[n].request), _PAINTED))
        drawing = repr([_only(layer, DRAWING).values for layer in mine])
        look = looks.get(drawing) or looks.setdefault(drawing, look_of(mine))
        if saved:
            slots.append(Slot(index, _genre_of(saved[n]), section.per_page, look, saved=saved[n]))
            continue
        name = _section_options([_only(layer, {"kind"}) for layer in mine]).kind
        kind, genre = genres()[name]
        takes = kind.takes().keys() & MAKING.keys() - genre.flags.keys()
        own = [_only(layer, takes) for layer in mine]
        if (key := repr([name, own, look.style])) not in makings:
            makings[key] = _making(name, own, look.style)
        level = low + round(_STEPS * (high - low) * n / max(1, section.count - 1)) / _STEPS
        slots.append(Slot(index, name, section.per_page, look, level, levels, makings[key], takes))
    return tuple(slots)


def _making(genre: str, layers: list[Layer], style: str) -> dict[str, Any]:
    """The options of making that hold for one puzzle. The layers end with flags and a section."""
    kind = genres()[genre][0]
    is_race = "paths" in kind.takes()
    if is_race and top_value(layers, "cells") == "triangle":
        raise LabyrinthError("Only mazes have triangle cells. Add --kind maze, or use other cells.")
    # One theme serves every puzzle: a word leaves no race to run, and a contour needs a shape.
    said = Settings(layers, MAKING).values
    unused = {"icons"} if is_race and said.keys() & {"message", "reveal"} else set()
    unused |= set() if "mask" in said else {"invert_mask", "contour"}
    *below, flags, section = (_only(layer, MAKING.keys() - unused) for layer in layers)
    if style != "line":  # A preset's contour is a wall, and gives way to ribbons.
        below = [it if it.is_firm else _only(it, MAKING.keys() - {"contour"}) for it in below]
    request = resolve(kind, below, flags.values, None, above=[section])
    making = {name: it for name, it in request.values.items() if name in said}
    if "icons" in making and not is_race:  # A route has one start.
        start, *_, goal = request.of(GridOptions).icons or ()
        making["icons"] = [start, goal]
    return making


def _section_options(layers: Sequence[Layer]) -> SectionOptions:
    settings = Settings(layers, _OPTIONS)
    sources = {name: source for name in settings.values if (source := settings.layer(name).source)}
    return Choices(settings.values, sources).of(SectionOptions)


def _only(layer: Layer, names: Collection[str]) -> Layer:
    return layer._replace(values={k: v for k, v in layer.values.items() if k in names})


def _turn(layer: Layer, lists: Mapping[str, list[Any]], n: int) -> Layer:
    """The layer as the nth puzzle gets it. TOML has no null, so "" leaves an option out."""
    values = {**layer.values, **{name: listed[n % len(listed)] for name, listed in lists.items()}}
    blank = [name for name in values.keys() & MAKING.keys() if values[name] == ""]
    return layer._replace(values=values | dict.fromkeys(blank))


def _is_one_value(name: str, listed: list[Any]) -> bool:
    about = _OPTIONS[name].metadata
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
        if all(getattr(design.body, name) == value for name, value in genre.flags.items())
    )
