"""The tilings other than squares. Each gives its cells' corners, and nothing else knows them.

A point is a complex number, x + yj. Every tiling has a margin of one cell all round, so that
each listed cell has all its neighbours.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from labyrinth.base.arrays import Array

RISE = math.sqrt(3) / 2
_FIRST_RING = 8  # cells


class LatticePlan(NamedTuple):
    """Which cells a lattice lists, and where they lie: in the middle of the room."""

    cells: str
    cols: int  # of the longest row
    rows: int  # Polar rows are the centre, and then each ring.
    rings: int  # round the middle, or 0 for a rectangle
    pitch: float  # between hexagons, along a triangle's side, or across a ring
    room: tuple[int, int]
    first: int = _FIRST_RING  # cells, among polar ones


class Tessellation(NamedTuple):
    points: Array
    centres: Array  # for each cell, as are the next three
    row: Array
    col: Array
    sides: Array  # how many
    corner: Array  # for each side, clockwise round each cell in turn: the point where it begins
    move: Array  # for each side, the character that names a step through it


def ring_cells(ring: int, first: int = _FIRST_RING) -> int:
    """Cells split in two each time that the radius doubles."""
    return first << ring.bit_length() - 1 if ring else 1


def planned(
    cells: str, pitch: float, cols: int = 0, rows: int = 0, rings: int = 0, first: int = _FIRST_RING
) -> LatticePlan:
    """So many columns and rows, or so many rings, in the least room that holds them."""
    if cells == "polar":
        cols, rows = ring_cells(rings, first), rings + 1
        width = height = 2.0 * rows
    elif cells == "hex":
        cols, rows = (2 * rings + 1,) * 2 if rings else (cols, rows)
        width, height = cols + (0 if rings else 0.5), (rows + 1 / 3) * RISE
    else:
        cols, rows = (4 * rings - 1, 2 * rings) if rings else (cols, rows)
        width, height = (cols + 1) / 2, rows * RISE
    room = math.ceil(width * pitch - 1e-9), math.ceil(height * pitch - 1e-9)
    return LatticePlan(cells, cols, rows, rings, pitch, room, first)


def filling(cells: str, pitch: float, room: tuple[int, int], cover: bool = False) -> LatticePlan:
    """The most cells that a room holds. With `cover`, rings go on into its corners."""
    width, height = (side / pitch + 1e-9 for side in room)
    if cells == "polar":
        across = math.hypot(width, height) if cover else min(width, height)
        plan = planned(cells, pitch, rings=max(1, int(across / 2) - 1))
        return plan._replace(room=room) if cover or across >= 4 else plan
    if cells == "hex":
        cols, rows = int(width - 0.5), int(height / RISE - 1 / 3)
    else:
        cols, rows = int(2 * width - 1), int(height / RISE)
    plan = planned(cells, pitch, max(cols, 2), max(rows, 2))
    return plan._replace(room=(max(room[0], plan.room[0]), max(room[1], plan.room[1])))


def _hexagons(plan: LatticePlan) -> Tessellation:
    """Points upwards. Odd rows lie half a cell to the right."""
    row, col, stride = *_rows_and_cols(plan), 2 * plan.cols + 6
    line, across = np.ogrid[-1 : plan.rows + 2, -2 : stride - 2]
    points = across / 2 + 1j * RISE * (line + (1 - (line + across) % 2) / 3)
    first = (row + 1) * stride + 2 * (col + 1) + row % 2
    corners = first[:, None] + np.array([1, 2, stride + 2, stride + 1, stride, 0], np.int32)
    centres = col + (1 + row % 2) / 2 + 1j * RISE * (row + 2 / 3)
    shift = plan.rings % 2 if plan.rings else 0.5
    middle = complex(plan.cols + shift, RISE * (plan.rows + 1 / 3)) / 2
    moves = np.tile(np.frombuffer(b"123456", np.uint8), len(row))
    sides = np.full(len(row), 6)
    return Tessellation(points.ravel() - middle, centres - middle, row, col, sides, corners, moves)


def _triangles(plan: LatticePlan) -> Tessellation:
    """Cell 0,0 points up, but for a hexagon of an even number of rings."""
    row, col, stride = *_rows_and_cols(plan), plan.cols + 4
    line, across = np.ogrid[-1 : plan.rows + 2, -1 : stride - 1]
    down = (row + col + (plan.rings and plan.rings + 1)) % 2
    shapes = np.array([[1, stride + 2, stride], [0, 2, stride + 1]], np.int32)
    corners = ((row + 1) * stride + col + 1)[:, None] + shapes[down]
    points = (across / 2 + 1j * RISE * line).ravel()
    points -= complex((plan.cols + 1) / 2, RISE * plan.rows) / 2
    moves = np.frombuffer(b"ESWNEW", np.uint8).reshape(2, 3)[down]
    sides = np.full(len(row), 3)
    return Tessellation(points, points[corners].mean(axis=1), row, col, sides, corners, moves)


def _rings(plan: LatticePlan) -> Tessellation:
    """Each ring's cells run clockwise from the top. The margin does not split."""
    counts = [ring_cells(min(ring, plan.rings), plan.first) for ring in range(plan.rings + 3)]
    starts = np.cumsum([0, 0, *counts[1:]])  # of the points on each ring's inner edge
    edges, middles = ({n: _round((np.arange(n) + on) / n) for n in {*counts}} for on in (0, 0.5))
    points = [ring * edges[n] for ring, n in enumerate(counts) if ring]
    centres, corners = [np.zeros(1, complex)], [np.arange(plan.first)[None]]
    moves = [b"12345678"[: plan.first]]
    for ring in range(1, plan.rings + 2):
        count, beyond = counts[ring : ring + 2]
        col, split = np.arange(count)[:, None], beyond // count
        outer = starts[ring + 1] + (split * col + np.arange(split + 1)) % beyond
        corners.append(np.hstack([outer, starts[ring] + (col + np.array([1, 0])) % count]))
        centres.append((ring + 0.5) * middles[count])
        moves.append((b"OCIA" if split == 1 else b"LRCIA") * count)
    return Tessellation(
        np.concatenate(points),
        np.concatenate(centres),
        np.repeat(np.arange(plan.rings + 2), counts[:-1]),
        np.concatenate([np.arange(count) for count in counts[:-1]]),
        np.repeat([ring.shape[1] for ring in corners], counts[:-1]),
        np.concatenate([ring.ravel() for ring in corners]),
        np.frombuffer(b"".join(moves), np.uint8),
    )


def _round(turns: Array) -> Array:
    points: Array = -1j * np.exp(2j * np.pi * turns)
    return points


def _rows_and_cols(plan: LatticePlan) -> tuple[Array, Array]:
    row, col = np.indices((plan.rows + 2, plan.cols + 2), np.int32).reshape(2, -1) - 1
    return row, col


# Each tiling, at a pitch of 1 about the origin, and the sides by which a cell lists its walls.
TILINGS: dict[str, tuple[Callable[[LatticePlan], Tessellation], bytes]] = {
    "hex": (_hexagons, b"234"),
    "triangle": (_triangles, b"ES"),
    "polar": (_rings, b"IC"),
}
