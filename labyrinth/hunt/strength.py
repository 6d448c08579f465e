"""Whether an answer could be found by trying them all."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from labyrinth.hunt.rank import bits, count_answers

# Generous, because every estimate here flatters the answer: not all are equally likely.
SAFE_BITS = 64
_BITS_A_LETTER = 2  # Phrases are guessed from word lists, not letter by letter.


class Strength(NamedTuple):
    bits: float
    statement: str


def of_pairs(paths: int, crossings: bool, settings: Mapping[str, object]) -> Strength:
    """What the pairs of a design with these settings were drawn from."""
    bound, drawn = round(bits(count_answers(paths, crossings)), 2), settings.get("bits")
    if not (settings.get("fair") is True and isinstance(drawn, int | float) and drawn >= 0):
        return Strength(
            bound,
            f"Strength of the pairs: at most {bound:.1f} bits. That is an upper bound, since "
            "only --fair makes all answers equally likely.",
        )
    if drawn < bound:
        figure, among = f"about {drawn:.1f}", "the answers that this grid can hold with ease"
    else:
        figure = f"{bound:.1f}"
        among = (
            "all answers" if crossings else "the answers that a grid with no overpasses can hold"
        )
    return Strength(
        min(drawn, bound), f"Strength of the pairs: {figure} bits, drawn uniformly from {among}."
    )


def weakness(
    kind: str,
    answer: str,
    paths: int | None,
    crossings: bool = True,
    settings: Mapping[str, object] | None = None,
) -> str | None:
    """A warning for the author, if the answers of this kind and size are few."""
    if kind == "pairs":
        paths = paths or answer.count("-")
        strength = of_pairs(paths, crossings, settings or {}).bits
        size = f"With {paths} path{'s' * (paths != 1)}{'' if crossings else ' and no overpasses'}"
        size += ", the answer has at most"
        remedy = "Use more paths." if crossings else "Use more paths, or allow overpasses."
    elif kind == "route":
        strength = 2 + (len(answer) - 1) * math.log2(3)  # A route never turns straight back.
        size, remedy = "A route this short has at most", "Use a larger maze."
    else:
        strength = _BITS_A_LETTER * len(answer)
        size, remedy = "A message this short has roughly", "Use a longer, less likely one."
    if strength >= SAFE_BITS:
        return None
    return (
        f"{size} {strength:.1f} bits, few enough for a program to enumerate the answers and "
        f"open the lock without solving the puzzle. {remedy}"
    )
