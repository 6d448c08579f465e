"""The page's controls, from the declarations of the options."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import REPEATED, Option
from labyrinth.base.rules import Layer, Settings
from labyrinth.base.units import describe
from labyrinth.formats import FORMATS
from labyrinth.jobs import presets, scope
from labyrinth.jobs.book.contents import Contents, cycles, is_for_book, level_name
from labyrinth.jobs.book.options import MAKING
from labyrinth.jobs.request import Request, every_option, top_value
from labyrinth.kinds import KINDS
from labyrinth.model.design import Design
from labyrinth.studio.order import BOOK, HUNT, PDF, STAGE_OPTIONS, Order
from labyrinth.studio.plain import WORDING

_DEFAULT = re.compile(r"Default: (\S+)\.(?!\S)")
_SORTS = {
    "FIGURE": "figure",
    "PICTURE": "file",
    "FILE": "file",
    "COLOUR": "colour",
    "SHARE": "share",
    "STAGES": "stages",
}
_VARIES = "varies"  # from one of a book's puzzles to the next
_REPORTED = {"wall_width": "least_wall"}  # Other lengths are reported under their own names.


def panel(order: Order) -> dict[str, Any]:
    """All that the page needs to show an order's controls."""
    # A book has no choice of format, so its download asks nothing.
    of_a_file, plain = {} if order.is_book else scope.lacked_by(FORMATS[PDF]), order.plain

    def worded(control: dict[str, Any]) -> dict[str, Any]:
        words = plain.words(control["name"])
        captions = words.pop("choices", {})
        return control | {"help": plain.text(control["help"]), "captions": captions} | words

    sections = {
        WORDING["headings"].get(heading, heading): [
            worded(_control(it)) for name, it in options.items() if name not in of_a_file
        ]
        for heading, options in order.sections.items()
    }
    own = [{"name": "preset", "choices": _presets_like(order), "isOfOrder": True}]
    own += [own[0] | {"name": "kind", "choices": list(KINDS)}] * (order.kind in KINDS)
    own = [it for it in own if it["choices"]]
    own += [{"name": "mounting", "sort": "ways"}] * (order.place == "mural")
    next(iter(sections.values()))[:0] = [worded({"sort": "choice", "help": ""} | it) for it in own]
    of_file = [_control(it) for name, it in order.options.items() if name in of_a_file]
    of_file += [{"name": "prize", "sort": "text", "help": ""}] * (order.suffix == ".html")
    usual = _usual(order)
    return {
        "sections": sections,
        "ofStage": [worded(_control(it)) for it in STAGE_OPTIONS.values() if order.kind == HUNT],
        "ofFile": list(map(worded, of_file)),
        "base": {name: order.shown(name, it) for name, it in order.base.items()},
        "usual": _shown(order, usual),
        "idle": _idle(order, usual),
        "suffixes": order.suffixes,
    }


def found(order: Order, request: Request, design: Design, report: Mapping[str, Any]) -> Any:
    """What the options that were left open came to."""
    values: dict[str, object] = {"size": "{}x{}".format(*design.size), "seed": design.seed}
    values |= {"style": request.style}
    values |= {"paper": request.sheet.paper.name, "title": design.wording().title}
    for name in order.options.keys() - values.keys() - {"reveal", "aerial", "matching"}:
        value = getattr(design.body, name, design.body.settings.get(name))
        if length := report.get(f"{_REPORTED.get(name, name)}_mm"):
            values[name] = describe(length, request.layout.imperial)
        elif isinstance(value, str | int):
            values[name] = value
    return _shown(order, values)


def found_in_book(order: Order, contents: Contents) -> Any:
    slots, values = contents.slots, dict[str, Any]()
    for name in MAKING:
        used = {repr(it.making[name]): it.making[name] for it in slots if name in it.making}
        values[name] = _VARIES if len(used) > 1 else next(iter(used.values()), None)
    levels = dict.fromkeys(map(level_name, (slots[0], slots[-1])))
    return _shown(order, values | {"difficulty": "-".join(levels), "count": len(slots)})


def _shown(order: Order, values: Mapping[str, Any]) -> dict[str, Any]:
    """Less what the user has set, which would mislead the moment that it was rubbed out."""
    values = {name: it for name, it in values.items() if order.values.get(name) is None}
    varying = cycles(values) if order.is_book else {}
    return {
        name: _VARIES if name in varying or it == _VARIES else order.shown(name, it)
        for name, it in values.items()
        if name in order.options and it is not None
    }


def _usual(order: Order) -> Mapping[str, Any]:
    """What the preset says, less whatever the flags displace."""
    said = {name: it for layer in order.layers for name, it in layer.values.items()}
    with notes.collected(), suppress(LabyrinthError):
        if order.kind in KINDS:
            in_force = order.request().job
            return {name: it for name, it in said.items() if name in in_force}
    return said


def _idle(order: Order, usual: Mapping[str, Any]) -> list[str]:
    """The options that would do nothing, or be refused, beside the others."""
    steady = {name: it for name, it in usual.items() if name not in cycles(usual)}
    settings = Settings([Layer("", {"layout": order.place, **steady, **order.job})], every_option())
    idle = order.base.keys() - order.job.keys() - order.values.keys()
    for rule in order.rules:
        with suppress(LabyrinthError):
            if rule.verb == "excludes" and rule.term in order.job and settings.holds(rule.term):
                idle.add(rule.other)
            holds = bool(rule.other) and settings.holds(rule.other)
            if holds if rule.verb in ("idle", "unfit") else rule.verb == "needs" and not holds:
                idle.add(rule.term.partition("=")[0] if rule.verb == "idle" else rule.term)
    return sorted(idle)


@cache
def _control(option: Option) -> dict[str, Any]:
    metavar, help, parse = (option.metadata[key] for key in ("metavar", "help", "parse"))
    # The control shows a default itself, and a preset may give it another.
    stated = _DEFAULT.search(help)
    plain = str(option.default) if type(option.default) in (int, str) else None
    about = {
        "name": option.name,
        "metavar": metavar,
        "help": _DEFAULT.sub("", help).strip(),
        "default": stated[1] if stated else plain,
        "isList": ",..." in metavar,
        "isRepeated": metavar.endswith(REPEATED),
    }
    if not metavar:
        return about | {"sort": "either" if option.default is None else "switch"}
    if sort := _SORTS.get(re.split(r"\W", metavar)[0]):
        return about | {"sort": sort, "takesBox": sort == "figure" and _takes_box(parse)}
    if about["isRepeated"]:
        return about | {"sort": "rows", "columns": metavar.removesuffix(REPEATED).split()}
    # A parser states its choices when it refuses something.
    listed = re.search(r"Choose from ([^.]*)\.?(.*)", _refusal(parse, "?") or "")
    choices = _choices(parse, f"{metavar} {help} {listed[1]}") if listed else []
    if not (listed and choices) or listed[2] or "[" in metavar:
        return about | {"sort": "text"}
    return about | {
        "sort": "several" if about["isList"] else "choice",
        "choices": choices,
        "help": about["help"].removeprefix(f"{', '.join(choices)}.").strip(),
    }


def _takes_box(parse: Callable[[object], object]) -> bool:
    return "off the edge" in (_refusal(parse, "text:A@0,0,200,200") or "")


def _choices(parse: Callable[[object], object], mentions: str) -> list[str]:
    """The words that the parser takes, in the order of their mention, less any synonyms."""
    found: dict[str, str] = {}
    for word in re.findall(r"[\w-]+", mentions):
        if word == word.lower() and not _refusal(parse, word):
            found.setdefault(repr(parse(word)), word)
    return list(found.values())


def _refusal(parse: Callable[[object], object], typed: str) -> str | None:
    try:
        parse(typed)
    except LabyrinthError as error:
        return str(error)
    return None


def _presets_like(order: Order) -> list[str]:
    """The presets for the same sort of thing."""
    alike = [name for name in presets.built_in() if _place_of(name) == order.place]
    return list(dict.fromkeys(filter(None, [*alike, order.preset])))


@cache
def _place_of(preset: str) -> str:
    layers = presets.layers(preset, every_option())
    return BOOK if is_for_book(layers) else top_value(layers, "layout") or "page"
