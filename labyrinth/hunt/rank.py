"""Answers as integers: each answer's place among all (2N-1)!! in lexicographic order.

The lowest free label picks one of the 2N-1 others, the next one of 2N-3, and so on, which
makes the rank a mixed-radix number with those picks as its digits.
"""

import math
import re
from bisect import bisect_left
from decimal import Decimal

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.hunt.answers import Pairs

# The count is below (2N)^N, so no rank has more digits than this.
_MOST_DIGITS = math.ceil(limits.MAX_PATHS * math.log10(2 * limits.MAX_PATHS))


def count_answers(paths: int, crossings: bool = True) -> int:
    if crossings:
        return math.perm(2 * paths, paths) >> paths
    return math.comb(2 * paths, paths) // (paths + 1)


def bits(count: int) -> float:
    return math.log2(count)


def rank(pairs: Pairs) -> int:
    """The rank of pairs in canonical order."""
    free = list(range(2 * len(pairs)))
    result = 0
    for _, partner in pairs:
        del free[0]
        pick = bisect_left(free, partner)
        result = result * len(free) + pick
        del free[pick]
    return result


def unrank(rank: int, paths: int) -> Pairs:
    if not 1 <= paths <= limits.MAX_PATHS:
        raise LabyrinthError(f"Give a number of paths from 1 to {limits.MAX_PATHS:,}.")
    count = count_answers(paths)
    if not 0 <= rank < count:
        last = str(count - 1) if count < 10**40 else f"about {Decimal(count):.3e}"
        raise LabyrinthError(
            f"The rank is out of range for {paths} paths. Give one from 0 to {last}."
        )
    picks = []
    for choices in range(1, 2 * paths, 2):
        rank, pick = divmod(rank, choices)
        picks.append(pick)
    free = list(range(2 * paths))
    return tuple((free.pop(0), free.pop(pick)) for pick in reversed(picks))


def to_decimal(number: int) -> str:
    """Like `str`, which stops at 4300 digits; `Decimal` converts exactly at any length."""
    return str(Decimal(number))


def from_decimal(text: str) -> int:
    digits = text.strip()
    if re.fullmatch(r"[0-9]{1,3}(?:[,_ ][0-9]{3})+", digits):
        digits = re.sub("[,_ ]", "", digits)
    if not re.fullmatch("[0-9]+", digits):
        raise LabyrinthError(f"{excerpt(text)} is not a rank. Give a whole number, in full.")
    if len(digits) > _MOST_DIGITS:
        raise LabyrinthError(f"The rank is too long. Keep to {_MOST_DIGITS:,} digits.")
    return int(Decimal(digits))
