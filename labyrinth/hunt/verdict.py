"""Judging a typed answer for the author, who may be told what is wrong with it."""

from collections.abc import Mapping
from itertools import takewhile
from typing import NamedTuple

from labyrinth.base.errors import LabyrinthError
from labyrinth.hunt.answers import readings


class Verdict(NamedTuple):
    right: bool
    wrong_pairs: list[str]
    detail: str


def require_answer(accepted: Mapping[str, str]) -> Mapping[str, str]:
    if not accepted:
        raise LabyrinthError(
            "This maze does not have exactly one route to type, so it has no answer. "
            "Use one with two cells or more, and no --braid."
        )
    return accepted


def judge(accepted: Mapping[str, str], typed: str, paths: int | None) -> Verdict:
    read = {}
    for kind, answer in readings(require_answer(accepted), typed, paths):
        if answer == accepted[kind]:
            return Verdict(True, [], "Right.")
        read[kind] = answer
    if "pairs" in read:
        given, right = read["pairs"].split(), set(accepted["pairs"].split())
        wrong = [pair for pair in given if pair not in right]
        return Verdict(
            False, wrong, f"Wrong. {len(wrong)} of {len(given)} pairs are wrong: {' '.join(wrong)}"
        )
    kind, answer = read.popitem()
    matches = (ours == theirs for ours, theirs in zip(accepted[kind], answer, strict=False))
    same = sum(takewhile(bool, matches))
    unit = "move" if kind == "route" else "letter"
    return Verdict(
        False, [], f"Wrong from {unit} {same + 1} on; the answer has {len(accepted[kind])}."
    )
