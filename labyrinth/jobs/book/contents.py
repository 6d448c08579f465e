"""What a book is to hold, from flags and TOML: its sections, with one slot for each puzzle."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.inks import is_coloured
from labyrinth.base.options import Choices, flag_name, offered, text
from labyrinth.base.rules import Layer, Settings, is_none
from labyrinth.base.units import INCH, Paper
from labyrinth.jobs import load, presets
from labyrinth.jobs.book.options import (
    BOOK_WIDE,
    DRAWING,
    MAKING,
    BookOptions,
    SectionOptions,
    genres,
    prose,
)
from labyrinth.jobs.book.printers import PRINTERS, Printer, Stock
from labyrinth.jobs.request import Request, every_option, resolve, top_value
from labyrinth.kinds import KINDS
from labyrinth.layout.common.options import PageOptions
from labyrinth.model.design import Design
from labyrinth.model.kind import Genre
from labyrinth.model.options import LEVELS, GridOptions
from labyrinth.text.words import phrase, say

_OF_BOOKS = offered(BookOptions).keys() - {"seed", "difficulty"} | {"section", "book"}
_FRONT_MATTER = "author", "subtitle", "copyright", "belongs_to"
_LEAST_KDP_MARGIN = 0.25 * INCH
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
    return resolve(KINDS["spaghetti"], [layer.only(DRAWING) for layer in layers], {}, None)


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
    for name in _untaken(stated, slots):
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
    section = _section_options(layers, offered(SectionOptions).keys() - {"kind"})
    low, high = levels = section.difficulty or _USUAL_LEVELS[section.per_page]
    for n in range(len(saved) or section.count):
        mine = [_turn(layer, listed, n) for layer, listed in zip(layers, lists, strict=True)]
        if saved and saved[n].request.keys() & _PAINTED[:2]:  # A picture in its lines goes with it.
            mine.insert(0, Layer("the design", saved[n].request).only(_PAINTED))
        drawing = repr([layer.only(DRAWING).values for layer in mine])
        look = looks.get(drawing) or looks.setdefault(drawing, look_of(mine))
        if saved:
            slots.append(Slot(index, _genre_of(saved[n]), section.per_page, look, saved=saved[n]))
            continue
        name = _section_options(mine, {"kind"}).kind
        kind, genre = genres()[name]
        takes = kind.takes().keys() & MAKING.keys() - genre.flags.keys()
        own = [layer.only(takes) for layer in mine]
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
    *below, flags, section = (layer.without(unused) for layer in layers)
    if style != "line":  # A preset's contour is a wall, and gives way to ribbons.
        below = [it if it.is_firm else it.without({"contour"}) for it in below]
    request = resolve(kind, below, flags.values, None, above=[section])
    making = {name: it for name, it in request.values.items() if name in said}
    if "icons" in making and not is_race:  # A route has one start.
        start, *_, goal = request.of(GridOptions).icons or ()
        making["icons"] = [start, goal]
    return making


def _section_options(layers: Sequence[Layer], names: Collection[str]) -> SectionOptions:
    settings = Settings([layer.only(names) for layer in layers], _OPTIONS)
    sources = {name: source for name in settings.values if (source := settings.layer(name).source)}
    return Choices(settings.values, sources).of(SectionOptions)


def _untaken(names: set[str], slots: Sequence[Slot]) -> list[str]:
    """Those of these options of making that no slot's kind has."""
    return sorted(names & MAKING.keys() - {name for slot in slots for name in slot.takes})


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


@dataclass(frozen=True)
class Contents:
    options: BookOptions
    look: Request  # of the pages that hold no puzzle
    sections: tuple[Section, ...]
    inputs: tuple[Path, ...]

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(slot for section in self.sections for slot in section.slots)

    @cached_property
    def looks(self) -> list[Request]:
        """Each once, and the book's own first."""
        return [self.look, *{id(slot.look): slot.look for slot in self.slots}.values()]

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

    @property
    def is_in_colour(self) -> bool:
        """Whether the book's pages need any ink but black."""
        colours = (
            colour
            for look in self.looks
            for colour in (look.inks.ink, look.inks.background, *look.paint.palette)
        )
        return self.options.colour or any(map(is_coloured, filter(None, colours)))

    @property
    def stock(self) -> Stock:
        return self.printer.stock(self.options.cream, self.is_in_colour)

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
    whole = [layer.without(cycles(layer.values)) for layer in layers]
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
    shared = [layer.without({"title"}) for layer in (*below, layers[-1])]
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
    return [*(it.without(MAKING) if is_for_sheets else it for it in layers), *own]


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
    for name in _untaken(typed, contents.slots):
        raise LabyrinthError(
            f"None of this book's puzzles takes {flag_name(name)}. Leave it out, or change --kind."
        )
