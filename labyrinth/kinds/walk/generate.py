"""From options to a walk."""

from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.options import Choices, flag_name
from labyrinth.kinds.walk import classical, turns
from labyrinth.kinds.walk.design import Walk
from labyrinth.kinds.walk.options import WalkOptions
from labyrinth.model.kind import Draft, Plot
from labyrinth.model.options import GRID_ONLY, GridOptions

_CLASSICAL_BY_LEVEL = (3, 7, 7, 11, 15)


def draft(choices: Choices, _: Plot) -> Draft:
    # A preset's size is meant for the kinds that have one.
    for name in sorted((choices.flags | choices.values.keys() & {"mask"}) & {*GRID_ONLY}):
        raise LabyrinthError(
            f"A walk has its own shape, so {flag_name(name)} cannot apply. "
            "Leave it out: --circuits sets its length, and --paper or --width its size."
        )
    asked, level = choices.of(WalkOptions), choices.of(GridOptions).difficulty
    pattern = asked.pattern or ("classical" if level is None else "random")
    circuits = asked.circuits or _usual_circuits(pattern, level)
    rosette, rim = (
        pattern == "chartres" if it is None else it for it in (asked.rosette, asked.rim)
    )
    check(pattern, circuits, rosette or rim)
    if pattern != "random":
        fixed = Walk(pattern, circuits, turns.CHARTRES * (pattern == "chartres"), rosette, rim)
        return Draft(fixed, lambda _: fixed)
    return Draft(
        Walk(pattern, circuits, turns.plainest(circuits), rosette, rim),
        lambda seed: Walk(
            pattern, circuits, turns.invented(circuits, seed), rosette, rim, seed=seed
        ),
    )


def check(pattern: str, circuits: int, is_ornamented: bool) -> None:
    other = f"--pattern random for {plural(circuits, 'circuit')}"
    if pattern == "classical" and circuits not in classical.CIRCUITS:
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
