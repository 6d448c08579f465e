"""Refusing options that break a rule, with advice that has been tried and is known to work."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Option, flag_name
from labyrinth.base.rules import Conflict, Remedy

OUTPUT = "output"  # In a remedy, the suffix of another format to write.
_MOST_STEPS = 30
_FLAG = re.compile(r"(?<![\w'-])--(no-)?([a-z][a-z-]*[a-z])")
_UP_TO = re.compile(r"(--[a-z-]+) (?:to|of at most|of at least) ")
_LONGEST_VALUE = 4  # words, as in "8 ft 2 in"
_TAKE_ANY_WORD = ("TEXT", "FILE", "FIGURE", "PICTURE", "NAME ")  # by the start of the metavar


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


class Mention(NamedTuple):
    """A flag in a message, with the value that follows it, if one does."""

    name: str
    value: str | bool | None
    start: int
    end: int


def mentions(message: str, options: Mapping[str, Option]) -> list[Mention]:
    found = []
    for flag in _FLAG.finditer(message):
        name, end = flag[2].replace("-", "_"), flag.end()
        value: str | bool | None = None
        if (option := options.get(name)) and not option.metadata["metavar"]:
            value = not flag[1]
        elif option and (value := _value_at(message[end:], option)):
            end += 1 + len(value)
        found.append(Mention(name, value, flag.start(), end))
    return found


def remedies_in(message: str, options: Mapping[str, Option]) -> list[Remedy]:
    """The exact changes that a message advises. Its first sentence gives only the cause."""
    remedies: list[Remedy] = []
    for clause in re.split(r"(?<=\.) |,? or ", message.partition(". ")[2]):
        named = mentions(_UP_TO.sub(r"\1 ", clause), options)
        values = {it.name: it.value for it in named}
        if named and clause.lower().startswith("leave out --"):
            remedies.append(dict.fromkeys(values))
        elif named and None not in values.values():
            remedies.append(values)
        elif "parcel" in values:  # The message lists the fields to choose from.
            remedies += [{"parcel": it} for it in re.findall(r"'([^']+)' \(", message)]
    return remedies


def _value_at(text: str, option: Option) -> str | None:
    """The most words at the start of the text that the option takes as a value."""
    if option.metadata["metavar"].startswith(_TAKE_ANY_WORD) or not text.startswith(" "):
        return None
    words = re.split(r"[.,;:](?: |$)| --", text[1:])[0].split(" ")
    for count in range(_LONGEST_VALUE, 0, -1):
        with suppress(LabyrinthError):
            option.metadata["parse"](value := " ".join(words[:count]))
            return value
    return None
