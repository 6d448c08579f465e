"""Making a walk from options, or from the fields of its design file."""

import math
from collections.abc import Callable
from typing import Any

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt, plural
from labyrinth.base.options import Choices
from labyrinth.kinds.walk import turns
from labyrinth.kinds.walk.design import Walk
from labyrinth.kinds.walk.options import PATTERNS, WalkOptions
from labyrinth.model.body import Body
from labyrinth.model.kind import Draft, Plot
from labyrinth.model.options import GridOptions

_CLASSICAL_BY_LEVEL = (3, 7, 7, 11, 15)


def draft(choices: Choices, _: Plot) -> Draft[Body]:
    asked, level = choices.of(WalkOptions), choices.of(GridOptions).difficulty
    pattern = asked.pattern or ("classical" if level is None else "random")
    circuits = asked.circuits or _usual_circuits(pattern, level)
    rosette, rim = (
        pattern == "chartres" if it is None else it for it in (asked.rosette, asked.rim)
    )
    _check(pattern, circuits, rosette or rim)
    if pattern != "random":
        choices.idle("seed", "in a pattern that never varies")
        fixed = Walk(pattern, circuits, turns.CHARTRES * (pattern == "chartres"), rosette, rim)
        return Draft(fixed, lambda _: fixed)
    return Draft(
        Walk(pattern, circuits, turns.plainest(circuits), rosette, rim),
        lambda seed: Walk(pattern, circuits, turns.invented(circuits, seed), rosette, rim),
    )


def _check(pattern: str, circuits: int, is_ornamented: bool) -> None:
    other = f"--pattern random for {plural(circuits, 'circuit')}"
    if pattern == "classical" and circuits not in _CLASSICAL_BY_LEVEL:
        raise LabyrinthError(
            f"A classical labyrinth has 3, 7, 11 or 15 circuits. Give one of those, or use {other}."
        )
    if pattern == "chartres" and circuits != turns.circuits_of(turns.CHARTRES):
        raise LabyrinthError(f"Chartres has 11 circuits. Leave out --circuits, or use {other}.")
    if pattern == "classical" and is_ornamented:
        raise LabyrinthError(
            "A classical labyrinth has no --rosette or --rim. Use --pattern chartres or random."
        )


def _usual_circuits(pattern: str, level: float | None) -> int:
    if pattern == "chartres":
        return turns.circuits_of(turns.CHARTRES)
    if level is None:
        return 7
    return _CLASSICAL_BY_LEVEL[round(level)] if pattern == "classical" else 5 + round(2 * level)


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
        _check(pattern, circuits, rosette or rim)
    except LabyrinthError:
        raise LabyrinthError(f"no {pattern} walk has those circuits and ornaments") from None
    fixed = {"classical": (), "chartres": turns.CHARTRES}.get(pattern, plan)
    if plan != fixed or (pattern != "classical" and not turns.is_one_path(plan, circuits)):
        raise LabyrinthError(f"its turns are not those of a {pattern} walk with one path")
    return Walk(pattern, circuits, plan, rosette, rim, fields.get("settings") or {})
