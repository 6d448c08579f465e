"""The one error that users are meant to see, and help with wording messages."""

from collections.abc import Iterable
from difflib import get_close_matches


class LabyrinthError(ValueError):
    """Bad input or a failed write. The message names the cause and the remedy."""


class TooFine(LabyrinthError):
    """A figure needs a grid with `growth` times as many tiles a side."""

    cause: str
    growth: float


def excerpt(value: object, length: int = 40) -> str:
    """Quote a user's value for a message: short, on one line."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    text = str(value)
    return repr(text if len(text) <= length else text[:length] + "...")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def suggestion(word: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """A sentence that offers the nearest known word, or lists them all."""
    choices = sorted(known)
    nearest = get_close_matches(word.lower()[:80], choices, 1, likeness)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from {', '.join(choices)}."
