"""The page's controls, from the declarations of the options."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import REPEATED, Option
from labyrinth.formats import FORMATS
from labyrinth.jobs import presets, scope
from labyrinth.jobs.book.contents import is_for_book
from labyrinth.jobs.request import every_option, top_value
from labyrinth.kinds import KINDS
from labyrinth.studio.order import BOOK, PDF, Order

_DEFAULT = re.compile(r"Default: (\S+)\.(?!\S)")
_SORTS = {
    "FIGURE": "figure",
    "PICTURE": "file",
    "FILE": "file",
    "COLOUR": "colour",
    "SHARE": "share",
    "TEXT": "text",
}


def panel(order: Order) -> dict[str, Any]:
    """All that the page needs to show an order's controls."""
    of_a_file = scope.lacked_by(FORMATS[PDF])
    return {
        "sections": {
            heading: [control(it) for name, it in options.items() if name not in of_a_file]
            for heading, options in order.sections.items()
        },
        "ofFile": [control(it) for name, it in order.options.items() if name in of_a_file],
        "usual": {
            name: value if isinstance(value, bool) else _shown(value)
            for name, value in order.usual.items()
            if name in order.options and value is not None
        },
        "kinds": [] if order.saved or order.is_book else list(KINDS),
        "presets": {} if order.saved else _presets_like(order),
        "suffixes": order.suffixes,
        "takesPrize": order.takes_prize,
    }


@cache
def control(option: Option) -> dict[str, Any]:
    metavar, help, parse = (option.metadata[key] for key in ("metavar", "help", "parse"))
    # The control shows a default itself, and a preset may give it another.
    stated = _DEFAULT.search(help)
    plain = str(option.default) if type(option.default) in (int, str) else None
    about = {
        "name": option.name,
        "metavar": metavar,
        "help": _DEFAULT.sub("", help).removeprefix(f"The {option.name}.").strip(),
        "default": stated[1] if stated else plain,
        "isList": ",..." in metavar,
    }
    if not metavar:
        return about | {"sort": "either" if option.default is None else "switch"}
    if metavar.endswith(REPEATED):
        return about | {"sort": "rows", "columns": metavar.removesuffix(REPEATED).split()}
    if sort := _SORTS.get(re.split(r"\W", metavar)[0]):
        return about | {"sort": sort}
    # A parser states its choices or its limits when it refuses something.
    refusal = _refusal(parse, "?") or ""
    listed = re.search(r"Choose from ([^.]*)\.?(.*)", refusal)
    limits = re.search(r"Give (.*)\.", refusal)
    choices = _choices(parse, f"{metavar} {help} {listed[1]}") if listed else []
    if not (listed and choices) or listed[2] or "[" in metavar:
        return about | {"sort": "text", "choices": choices, "limits": limits and limits[1]}
    return about | {
        "sort": "several" if about["isList"] else "choice",
        "choices": choices,
        "help": about["help"].removeprefix(f"{', '.join(choices)}.").strip(),
    }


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


def _shown(value: object) -> str:
    return ", ".join(map(_shown, value)) if isinstance(value, list | tuple) else str(value)[:80]


def _presets_like(order: Order) -> dict[str, str]:
    """The built-in presets for the same sort of thing, and what each is."""
    return {name: about for name, (its, about) in _presets().items() if its == order.place}


@cache
def _presets() -> dict[str, tuple[str, str]]:
    found = {}
    for name in presets.built_in():
        layers = presets.layers(name, every_option())
        place = BOOK if is_for_book(layers) else top_value(layers, "layout") or "page"
        found[name] = place, top_value(layers, "description")
    return found
