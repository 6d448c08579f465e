"""What the page asks for, and the options and flags that this comes to."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path, PureWindowsPath
from typing import Any

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import REPEATED, Option, file_path, flag_name, offered, option, text
from labyrinth.base.rules import NONE, Layer, Rule, Settings, rules_of
from labyrinth.formats import FORMATS, format_for
from labyrinth.jobs import load, presets, scope
from labyrinth.jobs.book.contents import Contents, cycles, is_for_book, read_contents
from labyrinth.jobs.book.options import DRAWING, MAKING, BookOptions
from labyrinth.jobs.hunt_file import Hunt, HuntOptions, StageOptions, read_hunt
from labyrinth.jobs.request import Request, as_json, every_option, to_draw, to_make
from labyrinth.kinds import KINDS
from labyrinth.layout import LAYOUTS, SECTIONS
from labyrinth.layout.common.options import SheetOptions
from labyrinth.model.design import Design
from labyrinth.model.format import Format
from labyrinth.model.options import GridOptions, split_box
from labyrinth.studio.plain import STARTS, Plain

BOOK, HUNT, PDF = "book", "hunt", ".pdf"

# A saved puzzle was laid round these, so a change to one makes a new puzzle.
_SITE = {"width", "height", "opening", "reach", "clearance", "boundary", "parcel", "gate"}
# A picture or an outline that a design holds. The page knows it as "saved:" and a number.
_HELD = re.compile(r"(?:data:|POLYGON ?\()[^@\"]*")
_UNSET = {"TEXT": "", "COLOUR": "white"}  # For these, "none" would be a value like any other.


@dataclass(frozen=True)
class _Stages:
    stage: object = option((), lambda it: it, "STAGES", "Each is a table of its own options.")


STAGE_OPTIONS = offered(StageOptions) | offered(GridOptions) | MAKING | DRAWING


@dataclass(frozen=True)
class Order:
    """A piece of work: the user's values, over those of a start or of an opened file.

    A value of None takes back one of the latter. Values of options that do not apply are passed
    over: the page hides them, and keeps them.
    """

    start: str = ""
    kind: str = ""
    preset: str | None = None
    file: str | None = None  # a design, or a preset that is one whole job
    seed: str | None = None  # in force while no other is
    values: Mapping[str, Any] = field(default_factory=dict)
    suffix: str = PDF

    @property
    def is_book(self) -> bool:
        return self.kind == BOOK

    @property
    def plain(self) -> Plain:
        with suppress(LabyrinthError, KeyError):  # While a file is opened, there is no kind.
            return Plain(self.start, STAGE_OPTIONS | every_option() | self.options)
        return Plain(self.start, every_option())

    @cached_property
    def layers(self) -> list[Layer]:
        return presets.layers(self.preset, every_option(), self.is_book) if self.preset else []

    @cached_property
    def saved(self) -> Design | None:
        """The opened design, unless a change calls for a new puzzle."""
        if not (design := self._design) or design.kind != self.kind:
            return None
        shaping = {*KINDS[self.kind].takes(), *_SITE, *(["tone", "style"] if design.flow else [])}
        is_same = self.preset == _nearest_preset(design) and not shaping & self._changes.keys()
        return design if is_same else None

    @cached_property
    def sections(self) -> dict[str, dict[str, Option]]:
        """The options that apply, under the headings that help gives them."""
        if self.is_book:
            return {"Book": offered(BookOptions), "Puzzles": MAKING, "Drawing": DRAWING}
        if self.kind == HUNT:
            own = offered(HuntOptions, _Stages)
            puzzles = offered(GridOptions), DRAWING | offered(SheetOptions)
            shared = ({k: v for k, v in it.items() if k not in (*own, "dpi")} for it in puzzles)
            return dict(zip(("Hunt", "Puzzles", "Drawing"), (own, *shared), strict=True))
        kind, place = KINDS[self.kind], self.place
        # What the picture shows counts in every format, so that each holds the same puzzle.
        lacking = scope.lacked_by(FORMATS[PDF]).keys() & scope.lacked_by(self.format).keys()
        fitting = kind.takes(*LAYOUTS[place].parts).keys() - lacking - {"layout"}
        grouped = {"Puzzle": kind.takes()}
        for heading, parts in SECTIONS.items():
            heading = place.title() if place in heading.lower() else heading
            if options := {name: it for name, it in offered(*parts).items() if name in fitting}:
                grouped[heading] = grouped.get(heading, {}) | options
        return grouped

    @cached_property
    def options(self) -> dict[str, Option]:
        return {name: it for options in self.sections.values() for name, it in options.items()}

    @property
    def rules(self) -> list[Rule]:
        if self.kind not in KINDS:
            return rules_of(BookOptions, GridOptions)
        return rules_of(GridOptions, KINDS[self.kind].options, *LAYOUTS[self.place].parts)

    @cached_property
    def base(self) -> dict[str, Any]:
        """What the start or the opened file says."""
        if design := self._design:
            values = {**design.request, "title": design.title, "seed": design.seed}
            soft = _settings_of(_nearest_preset(design))
            home = Path(str(self.file)).parent
            values = {k: _beside(home, k, v) for k, v in values.items() if soft.get(k) != v}
        elif self.file and self.kind == HUNT:
            values = _hunt_in(Path(self.file))
        elif self.file:
            values = dict(presets.layers(self.file, every_option())[-1].values)
        else:
            values = STARTS.get(self.start, {}).get("values", {})
        return {name: it for name, it in values.items() if name in self.options and it is not None}

    @cached_property
    def job(self) -> dict[str, Any]:
        """The flags that make the puzzle: the user's, and those beneath that go with them."""
        own = {name: it for name, it in self._changes.items() if it is not None}
        below = {"seed": self.seed} | self.base if self.seed else self.base
        below = {name: it for name, it in below.items() if name not in self._changes}
        settings = Settings([Layer("", below), Layer("", own, is_firm=True)], self.options)
        with suppress(LabyrinthError):  # A wrong value is refused later, once it has its control.
            settings.apply(self.rules)
        return {name: it for name, it in below.items() if name in settings.values} | own

    @cached_property
    def flags(self) -> dict[str, Any]:
        """The command's flags: the whole job, or the changes to a saved design."""
        if not self.saved:
            return self.job
        metavars = {name: self.options[name].metadata["metavar"] for name in self._changes}
        unset = {name: bool(it) and _UNSET.get(it, NONE) for name, it in metavars.items()}
        unset |= {"ink": "black"} if "ink" in unset else {}
        return unset | {name: it for name, it in self._changes.items() if it is not None}

    def shown(self, name: str, value: object) -> Any:
        """A value as its control holds it."""
        written = json.dumps(typed(self.options[name], value))
        return json.loads(_HELD.sub(lambda it: f"saved:{self._held.index(it[0])}", written))

    @property
    def format(self) -> Format:
        return format_for(self.suffix, KINDS[self.kind], KINDS.values())

    @property
    def prize(self) -> str | None:
        prize = self.values.get("prize") if self.suffix == ".html" else None
        return text(prize) if prize else None

    @cached_property
    def place(self) -> str:
        with notes.collected():
            kind = KINDS.get(self.kind)
            return to_make(kind, {}, self.preset).place if kind else self.kind

    @property
    def suffixes(self) -> list[str]:
        if self.kind not in KINDS:
            return [PDF]
        formats = *FORMATS.values(), *KINDS[self.kind].formats
        on_field = self.place == "field"
        return [it.suffix for it in formats if on_field or set(it.writers) != {"survey"}]

    def without(self, *names: str) -> "Order":
        return replace(self, values={**self.values, **dict.fromkeys(names)})

    def request(self) -> Request:
        if self.saved:
            return to_draw(self.saved, self.flags, None, self.suffix)
        return to_make(KINDS[self.kind], self.flags, self.preset, self.suffix)

    def contents(self) -> Contents:
        own = self.preset not in presets.built_in()
        return read_contents(self.flags, *((None, self.preset) if own else (self.preset, None)))

    @property
    def table(self) -> dict[str, Any]:
        """A hunt's job, as its file has it."""
        table = ({"preset": self.preset} if self.preset else {}) | self.job
        if isinstance(teams := table.get("teams"), str) and not teams.strip().isdigit():
            table["teams"] = [name.strip() for name in teams.split(",") if name.strip()]
        return table

    def hunt(self) -> Hunt:
        return read_hunt(self.table, Path("hunt.toml"))

    @cached_property
    def _design(self) -> Design | None:
        is_design = self.file and not _is_preset(self.file)
        return load.read(file_path(self.file)) if is_design else None

    @cached_property
    def _held(self) -> list[str]:
        return _HELD.findall(json.dumps(as_json(self.base)))

    @cached_property
    def _changes(self) -> dict[str, Any]:
        """The user's values that apply, as a command line would give them."""
        written = json.dumps(self.values)
        for number, held in reversed(list(enumerate(self._held))):
            written = written.replace(f"saved:{number}", held)
        values = {k: v for k, v in json.loads(written).items() if k in self.options}
        return {name: _as_flag(self.options[name], it) for name, it in values.items()}


def opening(name: str) -> Order:
    """The work that an uploaded design or preset holds."""
    if not _is_preset(name):
        design = load.read(file_path(name))
        order = Order("", design.kind, _nearest_preset(design), name)
        return replace(order, start=_start_for(order, {**design.request, "title": design.title}))
    if "stage" in (table := presets.read(file_path(name))):
        return Order(HUNT, HUNT, table.get("preset"), name)
    layers = presets.layers(file_path(name), every_option())
    own, said = layers[-1].values, {key: it for layer in layers for key, it in layer.values.items()}
    kind = max(
        KINDS.values(),
        key=lambda it: (it.command == said.get("command"), len(said.keys() & offered(it.options))),
    )
    order = Order("", BOOK if is_for_book(layers) else kind.name, name)
    if "command" in own and not (own.keys() & {"section", "book"} or cycles(own)):
        usual = "home-a4" if order.is_book else order.place
        order = replace(order, preset=table.get("preset", usual), file=name)
    return replace(order, start=_start_for(order, said), seed=as_text(said.get("seed")) or None)


def typed(option: Option, value: Any) -> Any:
    """A value from a file as it would be typed: a switch, some text, or rows of words."""
    metavar = option.metadata["metavar"]
    if not metavar:
        return option.metadata["parse"](value)
    if metavar == "STAGES":
        return [
            {
                name: typed(STAGE_OPTIONS[name], it) if name in STAGE_OPTIONS else it
                for name, it in stage.items()
            }
            for stage in value
        ]
    if not metavar.endswith(REPEATED):
        return as_text(value, "\\n" if metavar == "TEXT" else ",")
    with suppress(ValueError, TypeError):
        value = json.loads(value)  # Designs of version 2 keep their lists as text.
    rows, words = value if isinstance(value, list | tuple) else [value], len(metavar.split()) - 1
    if words == 1:
        return [[as_text(row)] for row in rows]
    return [row.split() if isinstance(row, str) else list(map(str, row)) for row in rows]


def as_text(value: object, between: str = ",") -> str:
    if isinstance(value, Mapping):
        return "; ".join(f"{key}={item}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return between.join(map(as_text, value))
    return "" if value is None else str(value).replace("\n", "\\n")


def _is_preset(name: str) -> bool:
    return name.lower().endswith(".toml")


def _hunt_in(file: Path) -> dict[str, Any]:
    """A hunt's table, with the files that it names found from its folder."""
    table, known = presets.read(file), STAGE_OPTIONS | every_option() | offered(HuntOptions)
    read_hunt(table, file)
    values = presets.settings_in(table, file, known, file, ("preset", "stage"))
    stages = [presets.settings_in(it, file, known, file, ("preset",)) for it in values["stage"]]
    return values | {"stage": stages}


def _start_for(order: Order, values: Mapping[str, Any]) -> str:
    if order.place == "field":
        return "lawn" if order.kind == "walk" else "field"
    is_card = values.get("mask") and values.get("title") and values.get("ink")
    return {BOOK: "book", "mural": "wall"}.get(order.place, "card" if is_card else "sheet")


@cache
def _settings_of(preset: str) -> dict[str, Any]:
    layers = presets.layers(preset, every_option())
    return {k: v for it in layers for k, v in it.values.items() if k in every_option()}


def _nearest_preset(design: Design) -> str:
    """The built-in preset that says most of what a design does, and nothing else."""
    place = str(design.request.get("layout", "page"))

    def likeness(preset: str) -> tuple[int, bool]:
        own = _settings_of(preset)
        shared = [design.request[name] == own[name] for name in own.keys() & design.request.keys()]
        is_whole = own.keys() - {"paths", "overpass"} <= design.request.keys()
        fits = own.get("layout") == place and all(shared) and is_whole
        return len(shared) if fits else 0, preset == place

    return max(presets.built_in(), key=likeness)


def _beside(home: Path, name: str, value: Any) -> Any:
    """A design names its pictures where they once lay. Here they can only lie beside it."""
    metavar = every_option()[name].metadata["metavar"] if name in every_option() else ""
    if not metavar.startswith(("FIGURE", "FILE")):
        return value
    if isinstance(value, list) or (isinstance(value, str) and metavar.endswith(",...")):
        parts = value.split(",") if isinstance(value, str) else value
        return [_beside(home, "mask", it) for it in parts]
    figure, box = split_box(str(value))
    is_file = re.search(r"\.[a-zA-Z]\w+$", figure) and not figure.startswith(("text:", "data:"))
    return (home / PureWindowsPath(figure).name).as_posix() + box if is_file else value


def _as_flag(option: Option, value: Any) -> object:
    metavar = option.metadata["metavar"]
    if value is None or isinstance(value, str if metavar else bool):
        return value
    if metavar == "STAGES" and isinstance(value, list):
        return [
            {
                k: _as_flag(STAGE_OPTIONS[k], v) if k in STAGE_OPTIONS else v
                for k, v in stage.items()
            }
            for stage in value
        ]
    if metavar.endswith(REPEATED) and isinstance(value, list):
        rows = typed(option, value)
        return tuple(row[0] if len(row) == 1 else tuple(row) for row in rows)
    raise LabyrinthError(f"{flag_name(option.name)}: this will not do. Type it again.")
