"""Whether a chosen answer can fit a grid at all."""

import math

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.spaghetti.board import lay_out
from labyrinth.kinds.spaghetti.boundary import Boundary, spread
from labyrinth.kinds.spaghetti.cuts import lines_between_gaps

_COMFORTABLE_LOAD = 0.8
_MOST_MEASURED = 500  # paths


def check_fit(boundary: Boundary, wanted: Array, overpasses: bool) -> None:
    """Refuse an answer that certainly cannot be built on this boundary."""
    if not overpasses and (crossing := _crossing(wanted)):
        raise LabyrinthError(
            f"The pairs {crossing[0]} and {crossing[1]} must cross, which takes an overpass at "
            "any size. Raise --overpass above 0, or choose an answer without crossings."
        )
    load, reason = (_worst_cut if boundary.cells == "square" else _worst_neck)(boundary, wanted)
    if load > 1:
        raise LabyrinthError(f"This answer cannot fit: {reason}. {remedy(boundary, wanted)}")


def remedy(boundary: Boundary, wanted: Array) -> str:
    inside = boundary.inside
    if boundary.cells != "square":
        return f"{larger_lattice(boundary, len(wanted) // 2)} would do."
    cols, rows = roomy_size(inside.shape[1], inside.shape[0], wanted)
    shape = "" if inside.all() else " without the mask"
    return f"--size {cols}x{rows} would do{shape}."


def larger_lattice(boundary: Boundary, paths: int) -> str:
    """The flag for one that holds nearly any answer."""
    across = min(math.sqrt(np.count_nonzero(boundary.inside)), 0.8 * min(boundary.room))
    return boundary.enlarged(max(1.3, 1.2 * paths / across))


def roomy_size(cols: int, rows: int, wanted: Array) -> tuple[int, int]:
    """A larger rectangle on which no cut is nearly full."""
    paths = len(wanted) // 2
    while True:
        step = math.ceil(min(cols, rows) / 8)
        cols, rows = max(cols, min(cols, rows) + step), max(rows, min(cols, rows) + step)
        if cols + rows >= paths:
            boundary = spread(np.ones((rows, cols), bool), paths)
            if _worst_cut(boundary, wanted)[0] <= _COMFORTABLE_LOAD:
                return cols, rows


def _crossing(wanted: Array) -> tuple[str, str] | None:
    unclosed: list[int] = []
    for label, partner in enumerate(wanted.tolist()):
        if partner > label:
            unclosed.append(label)
        elif (inner := unclosed.pop()) != partner:
            return f"{partner}-{label}", f"{inner}-{wanted[inner]}"
    return None


def _worst_cut(boundary: Boundary, wanted: Array) -> tuple[float, str]:
    """The straight cut whose pairs most outnumber the lines across it."""
    worst = 0.0, ""
    labels = np.flatnonzero(np.arange(len(wanted)) < wanted)
    for axis, name in enumerate(("rows", "columns")):
        inside = boundary.inside.T if axis else boundary.inside
        place = boundary.locate(boundary.endpoints)[axis]
        pairs = _spanning(np.stack([place[labels], place[wanted[labels]]], 1), len(inside))
        turns = _spanning(boundary.locate(boundary.turns)[axis], len(inside))
        room = np.count_nonzero(inside[:-1] & inside[1:], axis=1) + turns
        load = pairs / np.maximum(room, 1)
        if len(load) and load.max() > worst[0]:
            cut = int(load.argmax())
            worst = (
                float(load[cut]),
                f"{pairs[cut]} pairs must pass between {name} {cut} and {cut + 1}, "
                f"where there is room for {room[cut]}",
            )
    return worst


def _worst_neck(boundary: Boundary, wanted: Array) -> tuple[float, str]:
    """The same among cuts of any shape, from one gap between labels to another."""
    if boundary.paths > _MOST_MEASURED:
        return 0, ""
    labels, lines = np.arange(len(wanted)), lines_between_gaps(lay_out(boundary.inside, boundary))
    first, last = np.triu_indices(len(wanted), 1)
    within = np.pad((wanted[:, None] == labels).cumsum(0).cumsum(1), (1, 0))
    pairs = last - first - (within[last, last] - 2 * within[first, last] + within[first, first])
    load = pairs / np.maximum(lines[first, last], 1)
    cut = int(load.argmax())
    return float(load[cut]), (
        f"{pairs[cut]} pairs must leave labels {first[cut]} to {last[cut] - 1}, "
        f"where there is room for {lines[first[cut], last[cut]]}"
    )


def _spanning(spans: Array, lines: int) -> Array:
    """How many of the spans cross between each line and the next."""
    opened = np.bincount(spans.min(axis=1), minlength=lines)
    return np.cumsum(opened - np.bincount(spans.max(axis=1), minlength=lines))[:-1]
