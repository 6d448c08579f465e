"""Refusing options that break a rule, with advice that has been tried and is known to work."""

from collections.abc import Callable, Sequence

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import flag_name
from labyrinth.base.rules import Conflict, Remedy

OUTPUT = "output"  # In a remedy, the suffix of another format to write.
_MOST_STEPS = 30


class Refusal(LabyrinthError):
    """Options that do not go together. After any one of the remedies, they do."""

    def __init__(self, cause: str, remedies: Sequence[Remedy]) -> None:
        advice = ", or ".join(map(_worded, remedies))
        super().__init__(f"{cause}. {advice[:1].upper()}{advice[1:]}." if advice else f"{cause}.")
        self.cause, self.remedies = cause, remedies

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.cause, self.remedies)


def refusal(first: Conflict, conflicts_after: Callable[[Remedy], list[Conflict]]) -> Refusal:
    """Each remedy of the first conflict is extended until no other conflict is left."""
    whole = []
    for remedy in first.remedies:
        for _ in range(_MOST_STEPS):
            if not (left := conflicts_after(remedy)):
                whole += [remedy] * (remedy not in whole)
                break
            further = (it for it in left[0].remedies if _goes_further(it, remedy))
            if first in left or not (step := next(further, None)):
                break
            remedy = {**remedy, **step}
    return Refusal(first.cause, whole)


def _goes_further(step: Remedy, remedy: Remedy) -> bool:
    """Whether the step is new, and leaves out nothing that the remedy has asked for."""
    takes_back = any(it is None and remedy.get(name) is not None for name, it in step.items())
    return not takes_back and not step.items() <= remedy.items()


def _worded(remedy: Remedy) -> str:
    left_out = [flag_name(name) for name, value in remedy.items() if value is None]
    added = [
        flag_name(name if value else f"no_{name}")
        if isinstance(value, bool)
        else f"{flag_name(name)} {value}"
        for name, value in remedy.items()
        if value is not None and name != OUTPUT
    ]
    steps = [f"write {remedy[OUTPUT]}"] if OUTPUT in remedy else []
    steps += [f"leave out {' and '.join(left_out)}"] * bool(left_out)
    steps += [f"use {' '.join(added)}"] * bool(added)
    return " and ".join(steps)
