"""Reading a walk from the fields of its design file."""

import math
from collections.abc import Callable
from typing import Any

from labyrinth.base import limits, options
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.kinds.walk import turns
from labyrinth.kinds.walk.design import Walk
from labyrinth.kinds.walk.generate import check
from labyrinth.kinds.walk.options import PATTERNS


def _is_plain(value: object) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))


def _is_row(value: object) -> bool:
    return isinstance(value, list) and all(type(size) is int for size in value)


# What each field must be. One that is left out is None.
_FIELDS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "pattern": (" or ".join(PATTERNS), lambda it: it in PATTERNS),
    "circuits": (
        f"a whole number from 1 to {limits.MAX_CIRCUITS}",
        lambda it: type(it) is int and 1 <= it <= limits.MAX_CIRCUITS,
    ),
    "turns": (
        "lists of whole numbers",
        lambda it: it is None or (isinstance(it, list) and all(map(_is_row, it))),
    ),
    "settings": (
        "an object of names and plain values",
        lambda it: it is None or (isinstance(it, dict) and all(map(_is_plain, it.values()))),
    ),
    **dict.fromkeys(("rosette", "rim"), ("true or false", lambda it: isinstance(it, bool | None))),
    **dict.fromkeys(("title", "seed"), ("text", lambda it: isinstance(it, str | None))),
}


def from_fields(fields: dict[str, Any]) -> Walk:
    for name in sorted(fields.keys() - _FIELDS.keys() - {"format", "version", "kind"}):
        raise LabyrinthError(f"no walk has the field {excerpt(name)}")
    for name, (wanted, is_valid) in _FIELDS.items():
        if not is_valid(fields.get(name)):
            raise LabyrinthError(f"'{name}' must be {wanted}")
    pattern, circuits = fields["pattern"], fields["circuits"]
    plan = tuple(map(tuple, fields.get("turns") or ()))
    rosette, rim = (bool(fields.get(name)) for name in ("rosette", "rim"))
    try:
        check(pattern, circuits, rosette or rim)
    except LabyrinthError:
        raise LabyrinthError(f"no {pattern} walk has those circuits and ornaments") from None
    fixed = {"classical": (), "chartres": turns.CHARTRES}.get(pattern, plan)
    if plan != fixed or (pattern != "classical" and not turns.is_one_path(plan, circuits)):
        raise LabyrinthError(f"its turns are not those of a {pattern} walk with one path")
    title, seed = (fields.get(name) and options.text(fields[name]) for name in ("title", "seed"))
    return Walk(pattern, circuits, plan, rosette, rim, title, seed, fields.get("settings") or {})
