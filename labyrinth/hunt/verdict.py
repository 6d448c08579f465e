"""Judging a typed answer for the author, who may be told what is wrong with it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from labyrinth.base.errors import LabyrinthError
from labyrinth.hunt.answers import NO_GATES, graphemes, parse_route, readings, within_gates

if TYPE_CHECKING:
    from labyrinth.model.design import Design


class Verdict(NamedTuple):
    right: bool
    wrong_pairs: list[str]
    detail: str


_RIGHT = Verdict(True, [], "Right.")


def require_answer(accepted: Mapping[str, str]) -> Mapping[str, str]:
    if not accepted:
        raise LabyrinthError(
            "This maze does not have exactly one route to type, so it has no answer. "
            "Use one with two cells or more, and no --braid."
        )
    return accepted


def examiner(design: "Design") -> Callable[[str], Verdict]:
    """What judges answers to this puzzle. It raises only for text that is not an answer."""
    accepted, (pairs, gates, is_route, _) = design.solve().accepted(), design.body.question
    step = "move" if design.body.cells == "square" else "letter"  # Other moves may take several.

    def any_route(typed: str) -> Verdict:
        if any(map(is_route, _route_forms(parse_route(typed), gates))):
            return _RIGHT
        return Verdict(False, [], "Wrong. Those moves do not lead from Start to Finish.")

    def winner(typed: str) -> Verdict:
        verdict = judge(accepted, typed, pairs)
        is_told = verdict.right or verdict.wrong_pairs
        return verdict if is_told else Verdict(False, [], "Wrong. That is not the winner.")

    if "winner" in design.solve().findings:
        return winner
    return partial(judge, accepted, paths=pairs, gates=gates, step=step) if accepted else any_route


def is_right(design: "Design", typed: str) -> bool:
    """All that a solver may be told. Text that is not an answer is wrong."""
    examine = examiner(design)
    try:
        return examine(typed).right
    except LabyrinthError:
        return False


def judge(
    accepted: Mapping[str, str],
    typed: str,
    paths: int | None,
    gates: tuple[str, str] = NO_GATES,
    step: str = "move",
) -> Verdict:
    read = {}
    for kind, answer in readings(accepted, typed, paths):
        read[kind] = _route_forms(answer, gates) if kind == "route" else [answer]
        if accepted[kind] in read[kind]:
            return _RIGHT
    if "pairs" in read:
        given, right = read["pairs"][0].split(), set(accepted["pairs"].split())
        wrong = [pair for pair in given if pair not in right]
        return Verdict(
            False, wrong, f"Wrong. {len(wrong)} of {len(given)} pairs are wrong: {' '.join(wrong)}"
        )
    kind, forms = read.popitem()
    unit, split = (step, list) if kind == "route" else ("letter", graphemes)
    ours = split(accepted[kind])
    same = max(_shared_start(ours, split(form)) for form in forms)
    return Verdict(False, [], f"Wrong from {unit} {same + 1} on; the answer has {len(ours)}.")


def _route_forms(route: str, gates: tuple[str, str]) -> list[str]:
    """A maze's text is solved square by square, which takes each of the design's moves twice."""
    forms = within_gates(route, gates)
    return forms + [form[::2] for form in forms if form and form[::2] == form[1::2]]


def _shared_start(ours: Sequence[str], theirs: Sequence[str]) -> int:
    return sum(takewhile(bool, (one == other for one, other in zip(ours, theirs, strict=False))))
