"""Whether an answer could be found by trying them all."""

import math

from labyrinth.hunt.rank import bits, count_answers

# Generous, because every estimate here flatters the answer: not all are equally likely.
SAFE_BITS = 64
_BITS_A_LETTER = 2  # Phrases are guessed from word lists, not letter by letter.


def weakness(kind: str, answer: str, paths: int | None, crossings: bool = True) -> str | None:
    """A warning for the author, if the answers of this kind and size are few."""
    if kind == "pairs":
        paths = paths or answer.count("-")
        strength = bits(count_answers(paths, crossings))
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
