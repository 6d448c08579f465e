"""The narrow places of a shape, which decide the answers that it can hold.

A cut runs between the lines from one gap in the rim's labels to another. An answer fits if and
only if no cut parts more pairs than it crosses lines (the Okamura-Seymour theorem).
"""

import math
from typing import NamedTuple

import numpy as np

from labyrinth.base import progress
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.jit import kernel
from labyrinth.kinds.spaghetti.board import Board, lay_out, onward
from labyrinth.kinds.spaghetti.boundary import CLOCKWISE, Boundary

_ANTICLOCKWISE = np.argsort(CLOCKWISE)
# A given answer is checked on the cuts from a sample of the gaps, as each takes a pass of the grid.
_TILES_IN_ALL_PASSES, _LEAST_GAPS = 1_000_000, 8
_SIDE_A_PATH = 1.2  # A grid so wide holds nearly any answer.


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
    most, lines = np.minimum(between, len(labels) - between), _lines_from(board, labels)
    # Pairs and lines across a cut are both odd or both even, so lines are spared in twos.
    allowed = np.where(lines < most, lines - 2 * ((lines + 4) // 10), most)
    # Moving a cut past one label changes the pairs that it parts by one.
    implied = 1 + np.min([np.roll(allowed, step, axis) for step in (-1, 1) for axis in (0, 1)], 0)
    first, last = np.nonzero(np.triu(allowed < np.minimum(most, implied)))
    sides = (first <= labels[:, None]) & (labels[:, None] < last)
    return Cuts(sides.astype(np.int16), allowed[first, last].astype(np.int16))


def check_capacity(grid: Boundary, paths: int, capacity: int) -> None:
    """Refuse a given answer that has more labels than the edge has room for."""
    if paths > capacity:
        raise LabyrinthError(
            f"This answer cannot fit: it has {paths} pairs, and the boundary holds {capacity}. "
            + remedy(grid, paths)
        )


def check_fit(boundary: Boundary, wanted: Array, overpasses: bool) -> None:
    """Refuse a given answer that certainly cannot be built on this boundary."""
    if not overpasses and (crossing := _crossing(wanted)):
        raise LabyrinthError(
            f"The pairs {crossing[0]} and {crossing[1]} must cross, which takes an overpass at "
            "any size. Raise --overpass above 0, or choose an answer without crossings."
        )
    labels, passes = np.arange(len(wanted)), _TILES_IN_ALL_PASSES // boundary.inside.size
    gaps = labels[:: math.ceil(len(labels) / max(passes, _LEAST_GAPS))]
    measured = _lines_from(lay_out(boundary.inside, boundary), gaps)
    for gap, lines in zip(gaps.tolist(), measured, strict=True):
        # Going round from the gap, each label either opens a pair or closes one.
        opens = (np.roll(wanted, -gap) - gap) % len(labels) > labels
        parted, room = np.cumsum(np.where(opens, 1, -1)), np.roll(lines, -gap - 1)
        worst = int((parted - room).argmax())
        if parted[worst] > room[worst]:
            raise LabyrinthError(
                f"This answer cannot fit: {parted[worst]} pairs must leave labels {gap} to "
                f"{(gap + worst) % len(labels)}, where there is room for {room[worst]}. "
                + remedy(boundary, boundary.paths)
            )


def remedy(grid: Boundary, paths: int) -> str:
    """A sentence that names a larger grid, which holds nearly any answer."""
    side = math.ceil(_SIDE_A_PATH * paths)
    if grid.cells == "square" and grid.inside.all() and min(grid.room) < side:
        return "--size {}x{} would do.".format(*(max(side, own) for own in grid.room))
    across = min(math.sqrt(np.count_nonzero(grid.inside)), 0.8 * min(grid.room))
    return f"{grid.enlarged(max(1.3, side / across))} would do."


def _crossing(wanted: Array) -> tuple[str, str] | None:
    """Two pairs that must cross, if there are any."""
    unclosed: list[int] = []
    for label, partner in enumerate(wanted.tolist()):
        if partner > label:
            unclosed.append(label)
        elif (inner := unclosed.pop()) != partner:
            return f"{partner}-{label}", f"{inner}-{wanted[inner]}"
    return None


def _lines_from(board: Board, gaps: Array) -> Array:
    """The fewest lines from each of these gaps to every gap; at most the number of paths.

    A gap has the number of the label after it.
    """
    labels = len(board.endpoints)
    lines = np.full((len(gaps), labels), labels // 2)
    seen, queue = (
        np.zeros(4 * len(board.tiles), np.uint16),
        np.empty(4 * len(board.tiles), np.int32),
    )
    for row, gap in progress.track(enumerate(gaps.tolist()), len(gaps), "Measuring"):
        _spread(board, gap, _ANTICLOCKWISE, seen, queue, lines[row])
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
