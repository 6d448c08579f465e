"""Cells, their sides and their corners as arrays, for mazes and spaghetti on any tiling.

A wall is two sides, one in each of its cells. Sides run clockwise round a cell, and are numbered
cell by cell. A point is a complex number, x + yj, in grid units.
"""

from copy import copy
from functools import cached_property

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.jit import kernel
from labyrinth.geometry.curves import QUARTER, segments_between
from labyrinth.geometry.tilings import RISE, TILINGS, LatticePlan

_BATCH = 20_000


class Lattice:
    def __init__(self, plan: LatticePlan) -> None:
        make, self.listed_moves = TILINGS[plan.cells]
        tiling = make(plan)
        self.plan, self.middle = plan, complex(*plan.room) / 2
        for places in (tiling.points, tiling.centres):  # In place, as there may be millions.
            np.add(self.middle, np.multiply(plan.pitch, places, out=places), out=places)
        self.points = tiling.points
        # For each cell.
        self.centres = tiling.centres
        self.row, self.col = row, col = tiling.row, tiling.col
        self.first = np.append(0, np.cumsum(tiling.sides)).astype(np.int32)  # and one more
        self.listed = (row >= 0) & (row < plan.rows) & (col >= 0) & (col < plan.cols)
        self.kept = self.listed
        # For each side.
        self.corner = tiling.corner.ravel().astype(np.int32, copy=False)
        self.move = tiling.move.ravel()
        self.cell = np.repeat(np.arange(len(row), dtype=np.int32), tiling.sides)
        self.following = np.arange(1, len(self.cell) + 1, dtype=np.int32)
        self.following[self.first[1:] - 1] = self.first[:-1]
        self.twin = np.full(len(self.cell), -1, np.int32)
        latest = np.full(len(self.points), -1, np.int32)
        _pair(self.corner, self.following, latest, np.empty_like(self.twin), self.twin)
        if plan.rings and not self.is_round:
            x, y = np.abs(xy(self.centres - self.middle)).T / plan.pitch
            self.kept = np.maximum(y / RISE, x + y / (2 * RISE)) < plan.rings + 0.01

    @property
    def is_round(self) -> bool:
        return self.plan.cells == "polar"

    def keeping(self, kept: Array) -> "Lattice":
        """The same lattice with only these cells. All keep their numbers."""
        part = copy(self)
        part.kept = kept & self.listed
        for name in ("beyond", "rim", "contours", "inside"):
            vars(part).pop(name, None)
        return part

    @cached_property
    def beyond(self) -> Array:
        """For each side between two kept cells, the other cell; otherwise -1."""
        beyond = np.empty_like(self.twin)
        _look_beyond(self.cell, self.twin, self.kept, beyond)
        return beyond

    @cached_property
    def rim(self) -> Array:
        """The sides of kept cells that face no other."""
        return np.flatnonzero((self.beyond < 0) & np.repeat(self.kept, np.diff(self.first)))

    @cached_property
    def contours(self) -> list[Array]:
        """The rim's sides clockwise round the outside, from the top, and then round each hole."""
        after = self.following[self.rim]
        while (inner := self.beyond[after] >= 0).any():
            after[inner] = self.following[self.twin[after[inner]]]
        doors = self.doors(self.rim).round(6)
        # Of a ring's two highest sides, the one after the top comes first.
        across = doors.real < self.middle.real if self.is_round else doors.real
        order = np.lexsort((across, doors.imag))
        return cycles(self.rim[order], after[order])

    @cached_property
    def inside(self) -> Array:
        """The unit squares of the room whose middles lie in kept cells, as rows x cols."""
        (cols, rows), (start, end) = self.plan.room, self.ends(self.rim)
        top, bottom = (np.rint(pick(start.imag, end.imag)) for pick in (np.minimum, np.maximum))
        side, below = np.nonzero(np.arange((bottom - top).max()) < (bottom - top)[:, None])
        row, along = top[side] + below, (end - start)[side]
        x = start.real[side] + (row + 0.5 - start.imag[side]) * along.real / along.imag
        crossed = np.zeros((rows, cols + 1), bool)
        at = np.clip(row, 0, rows - 1).astype(int), np.clip(np.rint(x), 0, cols).astype(int)
        np.logical_xor.at(crossed, at, True)
        inside: Array = np.logical_xor.accumulate(crossed, axis=1)[:, :-1]
        return inside

    def pieces(self) -> Array:
        """For each kept cell, the first cell that it is joined to; otherwise -1."""
        piece = np.full(len(self.kept), -1, np.int32)
        _flood(self.first, self.beyond, self.kept, piece, np.empty_like(piece))
        return piece

    def bridged(self, spare: Array, least: int = 1) -> "Lattice":
        """With the fewest spare cells that join each piece of `least` cells to the largest."""
        kept = self.kept.copy()
        firsts, sizes = np.unique(self.pieces()[kept], return_counts=True)
        if np.count_nonzero(sizes >= least) < 2:
            return self
        from scipy.sparse import csgraph, csr_array

        beyond = self.keeping(spare).beyond
        one, other = self.cell[beyond >= 0], beyond[beyond >= 0]
        tolls = csr_array((np.where(kept[other], 1e-6, 1), (one, other)), shape=(len(kept),) * 2)
        _, before = csgraph.dijkstra(
            tolls, indices=firsts[sizes.argmax()], return_predecessors=True
        )
        cells = firsts[sizes >= least]
        while len(cells := cells[cells >= 0]):
            kept[cells], cells = True, np.unique(before[cells])
        return self.keeping(kept)

    def walls(self) -> tuple[Array, Array]:
        """One side of each wall between kept cells, and its place among its cell's listed moves."""
        places = np.full(256, -1, np.int8)
        places[list(self.listed_moves)] = range(len(self.listed_moves))
        place = places[self.move]
        sides = np.flatnonzero((place >= 0) & (self.beyond >= 0))
        return sides, place[sides]

    def ends(self, sides: Array) -> tuple[Array, Array]:
        return self.points[self.corner[sides]], self.points[self.corner[self.following[sides]]]

    def doors(self, sides: Array) -> Array:
        """The middle of each side."""
        return self.halfway(*self.ends(sides))

    def normals(self, sides: Array) -> Array:
        """The direction out through each side."""
        start, end = self.ends(sides)
        return unit((end - start) * -1j)

    def halfway(self, one: Array, other: Array) -> Array:
        """`between` at a half, which needs no angles."""
        if not self.is_round:
            points: Array = one + 0.5 * (other - one)
            return points
        one, other = one - self.middle, other - self.middle
        near, far = abs(one), abs(other)
        heading = np.where(near * far == 0, one + other, one * far + other * near)
        among_rings: Array = self.middle + (near + far) / 2 * unit(heading)
        return among_rings

    def between(self, one: Array, other: Array, share: float | Array) -> Array:
        """Points a share of the way; among rings, that share of the radius and of the angle."""
        if not self.is_round:
            points: Array = one + share * (other - one)
            return points
        one, other = one - self.middle, other - self.middle
        radius = abs(one) + share * (abs(other) - abs(one))
        turn = np.where(one * other == 0, 0, np.angle(other * one.conj()))
        angle = np.angle(np.where(one == 0, other, one)) + share * turn
        among_rings: Array = self.middle + radius * np.exp(1j * angle)
        return among_rings

    def along(self, sides: Array) -> Array:
        """The segment of each side. Batches keep a million cells within memory."""
        lines = np.empty((len(sides), 5))
        for first in range(0, len(sides), _BATCH):
            lines[first : first + _BATCH] = self.lines(*self.ends(sides[first : first + _BATCH]))
        return lines

    def lines(self, start: Array, end: Array) -> Array:
        """Segments between points: along a ring if they lie on one, and otherwise straight."""
        lines = segments_between(start, end, np.zeros(len(end)))
        if self.is_round:
            one, other = start - self.middle, end - self.middle
            level = abs(abs(one) - abs(other)) < 1e-6
            lines[level, 4] = np.angle(other * one.conj())[level] / QUARTER
        return lines


def in_holes(centres: Array, inside: Array) -> list[int]:
    """The cell nearest the heart of each hole in `inside`, which may be too small to hold one."""
    from scipy import ndimage

    from labyrinth.geometry import rasters

    numbers, sizes = rasters.pieces(rasters.holes(inside))
    depth = ndimage.distance_transform_edt(numbers)
    hearts = ndimage.maximum_position(depth, numbers, range(1, len(sizes)))
    return [int(np.hypot(*(centres - (col + 0.5, row + 0.5)).T).argmin()) for row, col in hearts]


def cycles(members: Array, following: Array) -> list[Array]:
    """The rings that these form, each followed by its fellow. A ring begins at its earliest."""
    onward, rings = dict(zip(members.tolist(), following.tolist(), strict=True)), []
    for member in members.tolist():
        ring = []
        while member in onward:
            ring.append(member)
            member = onward.pop(member)
        if ring:
            rings.append(np.array(ring))
    return rings


def unit(vectors: Array) -> Array:
    directions: Array = vectors * (1 / np.maximum(abs(vectors), 1e-12))
    return directions


def xy(points: Array) -> Array:
    return np.stack([points.real, points.imag], axis=-1)


@kernel
def _pair(corner: Array, following: Array, latest: Array, earlier: Array, twin: Array) -> None:
    """Match each side with the one that runs back, through a list of the sides from each point."""
    for side in range(len(corner)):
        other = latest[corner[following[side]]]
        while other >= 0 and corner[following[other]] != corner[side]:
            other = earlier[other]
        if other >= 0:
            twin[side], twin[other] = other, side
        else:
            earlier[side], latest[corner[side]] = latest[corner[side]], side


@kernel
def _look_beyond(cell: Array, twin: Array, kept: Array, beyond: Array) -> None:
    for side in range(len(cell)):
        beyond[side] = cell[twin[side]] if kept[cell[side]] and kept[cell[twin[side]]] else -1


@kernel
def _flood(first: Array, beyond: Array, kept: Array, piece: Array, stack: Array) -> None:
    for origin in range(len(kept)):
        if not kept[origin] or piece[origin] >= 0:
            continue
        piece[origin], stack[0], height = origin, origin, 1
        while height:
            height -= 1
            cell = stack[height]
            for side in range(first[cell], first[cell + 1]):
                if beyond[side] >= 0 and piece[beyond[side]] < 0:
                    piece[beyond[side]], stack[height] = origin, beyond[side]
                    height += 1
