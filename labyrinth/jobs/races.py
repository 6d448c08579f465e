"""Where icons stand: at the two ends of a single path, or as a race in each bay."""

import hashlib
import math
from collections.abc import Sequence
from itertools import accumulate
from random import Random
from typing import Any

from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.model.design import Design
from labyrinth.model.icons import Icon, Icons, stored_icon


def place_icons(design: Design, figures: Sequence[Icon], is_blank: bool) -> Icons:
    """Where the icons stand, in each bay of the puzzle."""
    paths, bays, starts = design.body.question.pairs, _bays(design), len(figures) - 1
    if starts > (fewest := min(map(len, bays)) // 2):
        raise LabyrinthError(
            f"--icons gives {starts} starts, and the puzzle has {plural(fewest, 'path')}. "
            + (
                f"Use --paths {starts * len(bays)}, or give fewer."
                if paths
                else "Give a start and a goal."
            )
        )
    if max(map(len, bays)) == 2:
        return Icons(tuple(figures))
    if is_blank:
        at = [bay[n * len(bay) // (starts + 1)] for bay in bays for n in range(starts + 1)]
    else:
        draws = Random(hashlib.sha256(design.identity).hexdigest())
        at = [label for bay in bays for label in _race(design, bay, starts, draws)]
    return Icons(tuple(figures), tuple(at))


def _bays(design: Design) -> list[range]:
    """The labels in each separate part of the puzzle."""
    question = design.body.question
    counts = question.bays or (question.pairs or 1,)
    return [
        range(2 * (upto - n), 2 * upto) for n, upto in zip(counts, accumulate(counts), strict=True)
    ]


def _race(design: Design, bay: range, starts: int, draws: Random) -> list[int]:
    """The labels of the starts, which gather far from the goal in order, and of the goal."""
    ends, partner = design.frame("line").ends, _partners(design)

    def apart(one: int, other: int) -> float:
        return math.dist((ends[one].x, ends[one].y), (ends[other].x, ends[other].y))

    labels = sorted(bay, key=lambda _: draws.random())
    # Like each other start, the winner is the farther of two ends from the goal.
    goal = max(labels[:2], key=lambda label: apart(label, partner[label]))
    chosen = [partner[goal]]
    for label in labels:
        if len(chosen) < starts and not {label, partner[label]} & {*chosen}:
            chosen.append(max(label, partner[label], key=lambda end: apart(end, goal)))
    chosen.sort()
    first = int(draws.random() * starts)  # so that each number wins equally often
    return [*chosen[first:], *chosen[:first], goal]


def stored_icons(design: Design, written: object) -> Icons:
    match written:
        case {"figures": [_, _, *_] as figures, "at": list(at)} if _are_places(design, figures, at):
            return Icons(tuple(map(stored_icon, figures)), tuple(at))
    raise LabyrinthError("'icons' must hold figures, and the ends at which they stand")


def _are_places(design: Design, figures: Sequence[object], at: list[Any]) -> bool:
    bays, size = _bays(design), len(figures)
    if max(map(len, bays)) == 2:
        return size == 2 and not at
    if not all(type(label) is int for label in at) or len(at) != size * len(bays):
        return False
    partner, races = _partners(design), (at[n : n + size] for n in range(0, len(at), size))
    return all(
        len({*race} & {*bay}) == size and partner[race[-1]] in race
        for bay, race in zip(bays, races, strict=True)
    )


def _partners(design: Design) -> dict[int, int]:
    pairs = [tuple(map(int, pair.split("-"))) for pair in str(design.solve().answer).split()]
    return {one: other for pair in pairs for one, other in (pair, pair[::-1])}
