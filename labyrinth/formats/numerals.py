"""Turning millions of coordinates into text with numpy, rather than one call for each.

Text is assembled as columns of eight-byte words padded with zero bytes, which are then dropped.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry.curves import shape_starts, stroke_starts
from labyrinth.model.document import Strokes

STEPS_A_MM = 1000
_GROUP = 100_000


@cache
def word(text: str) -> np.uint64:
    return np.uint64(int.from_bytes(text.encode(), "little"))


def decimal(steps: Array, then: str = " ", where: Array | None = None) -> list[Array]:
    """The words that spell each number of steps in millimetres, followed by `then`."""
    whole, fraction = np.divmod(np.abs(steps), STEPS_A_MM)
    sign, most = (steps < 0) * word("-"), int(whole.max(initial=0))
    if most < _GROUP:
        words = [_wholes(most.bit_length())[whole] | sign]
    else:  # A table of so many numbers would be slow to make, so each is spelled in two groups.
        high, low = np.divmod(whole, _GROUP)
        wholes = _wholes((2 * _GROUP).bit_length())
        zero_padded = wholes[low + _GROUP * (high > 0)] >> np.where(high > 0, 16, 0).astype("u8")
        words = [wholes[high] * (high > 0) | sign, zero_padded]
    words.append(_fractions(then)[fraction])
    return words if where is None else [column * where for column in words]


def assemble(columns: list[Array]) -> bytes:
    return np.stack(columns, axis=1).astype("<u8", copy=False).tobytes().translate(None, b"\0")


def batches(strokes: Strokes, size: int) -> Iterator[tuple[Array, Array, Array]]:
    """Batches of segments: their ends in steps, their bends, and where a new stroke starts."""
    count = len(strokes.segments)
    cuts = np.arange(0, count, size)
    if strokes.joined or strokes.filled:
        breaks = (shape_starts if strokes.filled else stroke_starts)(strokes.segments)
        starts = np.append(np.flatnonzero(breaks), count)
        cuts = starts[np.searchsorted(starts, cuts)]
    # Rounding to a fraction of the line's width keeps files small and the error invisible.
    grain = 10 if strokes.width > 0.25 and not strokes.joined else 1
    for first, last in pairwise(sorted({*cuts.tolist(), count})):
        lines = strokes.on_sheet(slice(first, last))
        ends = np.rint(lines[:, :4] * (STEPS_A_MM / grain)).astype(np.int64) * grain
        yield ends, lines[:, 4], stroke_starts(ends)


def closings(ends: Array, starts: Array) -> Array:
    """Where a stroke finishes at the point from which it set out."""
    origin = ends[starts, 0:2][np.cumsum(starts) - 1]
    closed: Array = np.append(starts[1:], True) & np.all(ends[:, 2:4] == origin, axis=1)
    return closed


@cache
def _wholes(bits: int) -> Array:
    """Each number below 2**bits, after one spare byte for a sign."""
    digits: Array = np.arange(2**bits).astype("S7").astype("S8").view("<u8")
    return digits << 8


@cache
def _fractions(then: str) -> Array:
    return np.array([word(f".{n:03}".rstrip("0").rstrip(".") + then) for n in range(STEPS_A_MM)])
