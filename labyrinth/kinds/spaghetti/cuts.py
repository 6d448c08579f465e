"""The narrow places of a shape, which decide the answers that it can hold.

A cut runs between the lines from one gap in the rim's labels to another. An answer fits if and
only if no cut parts more pairs than it crosses lines (the Okamura-Seymour theorem).
"""

from typing import NamedTuple

import numpy as np

from labyrinth.base import progress
from labyrinth.base.arrays import Array
from labyrinth.base.jit import kernel
from labyrinth.kinds.spaghetti.board import Board, onward
from labyrinth.kinds.spaghetti.boundary import CLOCKWISE

_ANTICLOCKWISE = np.argsort(CLOCKWISE)


class Cuts(NamedTuple):
    sides: Array  # labels x cuts: 1 on one side of the cut, and 0 on the other
    allowed: Array  # how many pairs each may part


def narrow_cuts(board: Board) -> Cuts:
    """The cuts that some answer would overfill, but for those that follow from the others.

    About a fifth of each is kept free, since paths can be neither routed quickly nor balanced
    through a full one.
    """
    labels = np.arange(len(board.endpoints))
    between = np.abs(labels - labels[:, None])
    most, lines = np.minimum(between, len(labels) - between), lines_between_gaps(board)
    # Pairs and lines across a cut are both odd or both even, so lines are spared in twos.
    allowed = np.where(lines < most, lines - 2 * ((lines + 4) // 10), most)
    # Moving a cut past one label changes the pairs that it parts by one.
    implied = 1 + np.min([np.roll(allowed, step, axis) for step in (-1, 1) for axis in (0, 1)], 0)
    first, last = np.nonzero(np.triu(allowed < np.minimum(most, implied)))
    sides = (first <= labels[:, None]) & (labels[:, None] < last)
    return Cuts(sides.astype(np.int16), allowed[first, last].astype(np.int16))


def lines_between_gaps(board: Board) -> Array:
    """The fewest lines from the gap before each label to each other; at most the paths."""
    labels = len(board.endpoints)
    lines = np.full((labels, labels), labels // 2)
    seen, queue = np.zeros(4 * len(board.tiles), np.int16), np.empty(4 * len(board.tiles), np.int32)
    for gap in progress.track(range(labels), labels, "Measuring"):
        _spread(board, gap, _ANTICLOCKWISE, seen, queue, lines[gap])
    return lines


@kernel
def _spread(board: Board, gap: int, turn: Array, seen: Array, queue: Array, lines: Array) -> None:
    """Breadth first over the spaces between lines. Always turning one way walks round one."""
    queue[0], start, size = board.endpoints[gap], 0, 1
    for crossed in range(len(lines) // 2):
        stop = size
        for index in range(start, stop):
            entry = queue[index]
            while entry >= 0 and seen[entry] != gap + 1:
                seen[entry] = gap + 1
                leaving = (entry & ~3) | turn[entry & 3]
                entry = onward(board, leaving)
                if entry < 0:
                    lines[(~entry + 1) % len(lines)] = crossed
                elif seen[leaving] != gap + 1:
                    queue[size] = leaving  # The same line, seen from its other side.
                    size += 1
        start = stop
