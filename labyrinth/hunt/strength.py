"""How long it would take to open a lock by guessing, without solving its puzzle."""

import hashlib
import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from labyrinth.base.errors import plural
from labyrinth.hunt.answers import plain_word
from labyrinth.hunt.rank import bits, count_answers
from labyrinth.model.design import Design

NOT_FAIR = "The answer is annealed freely, not drawn uniformly: "
TRACEABLE = "A program can trace any legible picture, however strong the lock."
SAFE_BITS = 64  # No number of machines gets through more guesses than this.
_FRESH_SEED_BITS = 128
_SECONDS_A_GUESS = 0.22  # at a lock, on one core
# Text is guessed from lists of words, so a word is worth no more than one of 2,000 common ones.
_BITS_A_LETTER, _BITS_A_WORD, _LETTERS_A_WORD = 2, 11, 12
_YEAR = 365.25 * 86_400
_UNITS = {"year": _YEAR, "day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
_RANDOM_RUN = re.compile("[0-9a-hjkmnp-tv-z]{20,}")  # hex, or base 32 as in a design's ID
_DERIVED_SEED = re.compile(r"[0-9a-f]{32}-([0-9]{1,3})bit")


class LockStrength(NamedTuple):
    bits: float  # log2 of the guesses that the weakest way in takes
    statement: str
    seed_is_weakest: bool  # The seed can be guessed, and sooner than any answer.


class _WayIn(NamedTuple):
    bits: float
    name: str
    is_upper_bound: bool = False


def of_lock(design: Design) -> LockStrength:
    """The strength of the weakest way into a lock on this design, which must have an answer."""
    answer = min(_answers(design))
    seed = math.inf if design.seed is None else seed_bits(design.seed)
    seed_is_weakest = seed < min(answer.bits, SAFE_BITS)
    way = _WayIn(seed, "seed") if seed_is_weakest else answer._replace(bits=min(answer.bits, seed))
    statement = f"Strength: guessing the {way.name} would take {_guessing_time(way)}"
    statement += f" ({'at most ' * way.is_upper_bound}{way.bits:.1f} bits)."
    return LockStrength(round(way.bits, 2), statement, seed_is_weakest)


def seed_bits(seed: str) -> float:
    """How hard a seed is to guess."""
    if derived := _DERIVED_SEED.fullmatch(seed):
        return min(int(derived[1]), _FRESH_SEED_BITS)
    # Random characters seldom repeat a pair, and typed ones such as 1212... do.
    for run in _RANDOM_RUN.findall(seed):
        if len(set(pairwise(run))) >= 0.6 * min(len(run), 32):
            return min(4 * len(run), _FRESH_SEED_BITS)
    return min(_text_bits(seed), _FRESH_SEED_BITS)


def derived_seed(seed: str, purpose: str) -> str:
    """A seed for one part of a job, such as a book's puzzle, that shows no other part's seed.

    It is no harder to guess than the job's own, so where that was typed, it ends in its strength.
    """
    digits = hashlib.sha256(f"{purpose}\n{seed}".encode()).hexdigest()[:32]
    strength = int(seed_bits(seed))
    return digits if strength == _FRESH_SEED_BITS else f"{digits}-{strength}bit"


def _answers(design: Design) -> Iterator[_WayIn]:
    """Each kind of answer that opens the lock."""
    solution = design.solve()
    accepted = solution.accepted()
    if "route" in accepted:  # A route never turns straight back.
        yield _WayIn(2 + (len(accepted["route"]) - 1) * math.log2(3), "route", True)
    if paths := design.body.question.pairs:
        bound = bits(count_answers(paths, bool(solution.figures["overpass"])))
        drawn = design.body.settings.get("bits")
        if (
            design.body.settings.get("fair") is True
            and isinstance(drawn, int | float)
            and drawn >= 0
        ):
            yield _WayIn(min(drawn, bound), "pairs")
        else:
            yield _WayIn(bound, "pairs", True)
    if design.icons and design.icons.at:
        races = design.icons.races  # In each, one icon is the goal.
        yield _WayIn(sum(bits(len(race) - 1) for race in races), "winner")
    if message := solution.findings.get("message"):
        yield _WayIn(_text_bits(message), "message")


def _text_bits(text: str) -> float:
    """An estimate for words and numbers that a person chose. Repeating one adds nothing."""
    pieces = (re.findall(r"\d+|\D+", plain_word(word)) for word in re.split(r"[-\s_/.,]", text))
    total = 0.0
    for piece in {piece for found in pieces for piece in found}:
        if piece.isdigit():
            total += len(set(piece)) * math.log2(10)
        else:
            as_words = _BITS_A_WORD * math.ceil(len(piece) / _LETTERS_A_WORD)
            total += min(_BITS_A_LETTER * len(set(piece)), as_words)
    return total


def _guessing_time(way: _WayIn) -> str:
    seconds = _SECONDS_A_GUESS * 2 ** min(way.bits, _FRESH_SEED_BITS)
    if seconds > 1e9 * _YEAR:
        return "over a billion years"
    for unit, length in _UNITS.items():
        if seconds >= 2 * length:
            count = round(float(f"{seconds / length:.2g}"))
            return f"{'at most' if way.is_upper_bound else 'about'} {plural(count, unit)}"
    return "a moment"
