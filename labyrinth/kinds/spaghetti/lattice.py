"""Tiles on a lattice: one on each wall, with a port in each corner of a cell that the wall touches.

Tiles are kept in rows, as squares are, with a column for each wall that a cell lists. Seen from
that cell, the N port is at the wall's left end and W at its right; E and S lie across the wall
from them. So strands of type 1 stay in their cells, and those of type 2 pass through the wall.

A spot is the place of two ports, and has the number of the side that begins at its corner.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.options import Size
from labyrinth.geometry.biarcs import Biarcs
from labyrinth.geometry.lattice import Lattice, unit, xy
from labyrinth.kinds.spaghetti.boundary import Boundary, port_at

# Stored designs depend on these. Hexagons then have about one tile to a unit of area.
PITCH = {"hex": 1.9, "polar": 1.75}
# Whether a line that enters by each side runs clockwise round its cell, or against.
_SENSE = np.array([1, -1, -1, 1])
# On hexagons, lines follow circles about cells and corners, with equal gaps between both kinds.
_FROM_CORNER = (3 - 3**0.5) / 4
# Where rings split, spots move outwards and away from their cell's axis, in rings, and turn, in
# radians. A numerical search chose these, for wide gaps and gentle bends.
_NUDGES = np.array(
    [
        (0, 0, 0),
        (0.3, 0, 0),  # in the centre
        (0.14, 0, 0),  # before a split: at the fork,
        (-0.02, 0.16, 0),  # at the other outer corners,
        (0, 0.03, 0.01),  # and at the inner ones
        (-0.01, -0.02, 0.03),  # after it: at the outer corners, the second in line with the fork,
        (0.01, 0.01, 0.02),
        (-0.03, -0.01, -0.05),  # and at the inner ones
        (0.02, 0.01, -0.02),
    ]
)
_KNEE = 0.32  # the radius at which a stub turns outwards
_SHIN = 0.3  # the least that it goes on from there
_PROUD = 0.9  # how far marks stand beyond the outermost spots
_MARKS_APART, _MOST_SLANT = 1.1, 0.25  # Close marks step aside, by at most this share of the shin.
_MOST_TURN = 1.1  # radians


class LatticeTiles:
    """Where the tiles of a lattice lie, and which port faces which."""

    def __init__(self, lattice: Lattice) -> None:
        self.lattice = lattice
        self._points, self._headings = _spots(lattice)
        walls, (row, col), shape = tile_places(lattice)
        self.inside, spots = np.zeros(shape, bool), _spots_round(lattice, walls)
        self.inside[row, col] = True
        ports = port_at(shape[1], row[:, None], col[:, None], np.arange(4))
        self._spot = np.zeros(4 * np.pad(self.inside, 1).size, np.int32)
        self._spot[ports] = spots
        # At each spot, the port entered clockwise and the other. Port 0 is in no tile.
        self._ports = np.zeros((len(lattice.cell), 2), np.int32)
        self._ports[spots, (1 - _SENSE) // 2] = ports
        self.links = np.zeros_like(self._spot)
        self.links[ports] = self._ports[spots, (1 + _SENSE) // 2]

    def points(self, ports: Array) -> Array:
        return self._points[self._spot[ports]]

    def inwards(self, ports: Array) -> Array:
        """The heading of a line that enters by each port."""
        headings: Array = self._headings[self._spot[ports]] * _SENSE[ports & 3]
        return headings

    def strands(self, entries: Array, exits: Array) -> Biarcs:
        return Biarcs.joining(
            self.points(entries), self.inwards(entries), self.points(exits), -self.inwards(exits)
        )

    @cached_property
    def rings(self) -> list[Array]:
        """The ports clockwise round the outside, and then round each hole.

        The first and second of a ring lie in one cell, as do the third and fourth, and so on.
        """
        rings = []
        for sides in self.lattice.contours:
            ends = self._ports[sides, 1], self._ports[self.lattice.following[sides], 0]
            ports = np.column_stack(ends).ravel().astype(np.int64)
            found = np.flatnonzero(ports)
            rings.append(ports[np.roll(found, found[0] % 2)])
        return rings

    def turns(self, first: Array, second: Array) -> tuple[Biarcs, Array]:
        """The curves from each edge port to the next, round a cell or a corner, and their turns."""
        lattice, sense = self.lattice, -_SENSE[first & 3]
        back = np.empty_like(lattice.following)
        back[lattice.following] = lattice.twin
        turn, here, steps = np.arange(len(first)), self._spot[first], [np.zeros((3, 0), int)]
        while len(turn):
            there = np.where(sense[turn] > 0, lattice.following[here], back[here])
            steps.append(np.stack([turn, here, there]))
            going = there != self._spot[second[turn]]
            turn, here = turn[going], there[going]
        turn, here, there = np.hstack(steps)
        points, headings = self._points, self._headings
        leaving, arriving = sense[turn] * headings[here], sense[turn] * headings[there]
        return Biarcs.joining(points[here], leaving, points[there], arriving), turn


def tile_places(lattice: Lattice) -> tuple[Array, tuple[Array, Array], tuple[int, int]]:
    """One side of each wall, the row and column of its tile, and how many there are of those."""
    (walls, place), width = lattice.walls(), len(lattice.listed_moves)
    cell, shape = lattice.cell[walls], (lattice.plan.rows, width * lattice.plan.cols)
    return walls, (lattice.row[cell], width * lattice.col[cell] + place), shape


def _spots_round(lattice: Lattice, walls: Array) -> Array:
    """The spots of the N, W, E and S ports."""
    twins = lattice.twin[walls]
    return np.column_stack([walls, lattice.following[walls], lattice.following[twins], twins])


def _spots(lattice: Lattice) -> tuple[Array, Array]:
    """Where each spot lies, and the heading there of a line that runs clockwise round the cell."""
    corners, centres = lattice.points[lattice.corner], lattice.centres[lattice.cell]
    if lattice.is_round:
        points = lattice.halfway(corners, centres)
    else:
        points = lattice.between(corners, centres, _FROM_CORNER)
    # A line heads between the diagonals of the two tiles that it joins.
    sides = np.flatnonzero(lattice.twin >= 0)
    own, ahead, across, diagonal = _spots_round(lattice, sides).T
    headings = np.zeros_like(points)
    headings[own] = unit(points[diagonal] - points[own])
    headings[ahead] += unit(points[ahead] - points[across])
    if lattice.is_round:
        moved, nudge, hand = _nudges(lattice)
        shift = lattice.plan.pitch * (nudge[:, 0] + 1j * hand * nudge[:, 1])
        points[moved] += shift * unit(points[moved] - lattice.middle)
        headings[moved] *= np.exp(1j * hand * nudge[:, 2])
    return points, unit(headings)


def _nudges(lattice: Lattice) -> tuple[Array, Array, Array]:
    """The spots that move, their nudges, and 1 for each clockwise of its cell's axis, or -1."""
    counts = np.bincount(lattice.row)
    splits = np.append(False, counts[2:] > counts[1:-1])  # for each ring but the margin
    before, after = np.append(splits, False), np.append(False, splits)
    moved = np.flatnonzero((before | after | (counts == 1))[lattice.row][lattice.cell])
    cell, move = lattice.cell[moved], lattice.move[moved]
    ring, col = lattice.row[cell], lattice.col[cell]
    clockwise, inner = np.isin(move, list(b"CI")), np.isin(move, list(b"IA"))
    before, after = before[ring], after[ring]
    in_line = (col % 2 == 0) == clockwise
    which = np.select(
        [ring == 0, move == ord("R"), before & ~inner, after, before],
        [1, 2, 3, 5 + 2 * inner + in_line, 4],
    )
    return moved, _NUDGES[which], 2 * clockwise - 1


@dataclass(frozen=True, eq=False, kw_only=True)
class LatticeBoundary(Boundary):
    """The endpoints of hexagons or rings, the stubs that lead to them, and the U-turns."""

    mesh: LatticeTiles

    @property
    def cells(self) -> str:
        return self.mesh.lattice.plan.cells

    @property
    def room(self) -> Size:
        return self.mesh.lattice.plan.room

    @property
    def squares(self) -> Array:
        return self.mesh.lattice.inside

    @property
    def links(self) -> Array:
        return self.mesh.links

    @property
    def is_whole(self) -> bool:
        lattice, plan = self.mesh.lattice, self.mesh.lattice.plan
        cells = 3 * plan.rings * (plan.rings + 1) + 1 if plan.cells == "hex" and plan.rings else 0
        return bool(lattice.kept.sum() == (cells or lattice.listed.sum()))

    def midpoints(self, ports: Array) -> Array:
        return xy(self.mesh.points(ports))

    def centres(self, tiles: Array) -> Array:
        middles: Array = (self.midpoints(4 * tiles) + self.midpoints(4 * tiles + 3)) / 2
        return middles

    def fields(self) -> dict[str, Any]:
        plan = self.mesh.lattice.plan
        counts = {"rings": plan.rings} if plan.rings else {"cols": plan.cols, "rows": plan.rows}
        return {"cells": plan.cells, "lattice": counts | {"size": list(plan.room)}}

    def beside(self, others: Sequence[Self]) -> Self:
        kept = np.any([part.mesh.lattice.kept for part in (self, *others)], axis=0)
        return replace(super().beside(others), mesh=LatticeTiles(self.mesh.lattice.keeping(kept)))

    def enlarged(self, growth: float) -> str:
        rings = self.mesh.lattice.plan.rings * self.is_whole
        return f"--rings {np.ceil(rings * growth):.0f}" if rings else super().enlarged(growth)

    @cached_property
    def rim(self) -> tuple[Biarcs, Array]:
        """The U-turns and then the stubs, and a port of each curve."""
        (turns, turn), stubs = self.mesh.turns(*self.turns.T), self.stubs[0]
        ports = np.concatenate([self.turns[turn, 0], self.endpoints, self.endpoints])
        return Biarcs(*map(np.concatenate, zip(turns, stubs, strict=True))), ports

    @cached_property
    def stubs(self) -> tuple[Biarcs, Array, Array]:
        """Each endpoint's curve to its knee, then each knee's to its mark; the marks; headings."""
        mesh, outer = self.mesh, np.concatenate(self.mesh.rings)
        order, spots = np.argsort(outer), mesh.points(outer)
        # Four ports make a whole period of a jagged edge.
        rings = map(mesh.points, mesh.rings)
        across = np.concatenate([-1j * (np.roll(it, -2) - np.roll(it, 2)) for it in rings])
        across = across[order[np.searchsorted(outer, self.endpoints, sorter=order)]]
        start, leaving = mesh.points(self.endpoints), -mesh.inwards(self.endpoints)
        turn = np.clip(np.angle(across / leaving), -_MOST_TURN, _MOST_TURN)
        way = leaving * np.exp(1j * turn)
        knee = start + np.maximum(2 * _KNEE * abs(np.sin(turn / 2)), 0.2) * unit(leaving + way)
        shin = np.full(len(way), _SHIN)
        if self.is_whole:  # Marks line up, however jagged the edge.
            batches = np.array_split(xy(way), len(way) // 128 + 1)
            farthest = np.concatenate([(it @ xy(spots).T).max(axis=1) for it in batches])
            shin = np.maximum(shin, farthest + _PROUD - (knee * way.conj()).real)
        mark = knee + shin * way
        lack = np.maximum(_MARKS_APART - abs(np.roll(mark, -1) - mark), 0) / 2
        aside = np.clip((np.roll(lack, 1) - lack) / shin, -_MOST_SLANT, _MOST_SLANT)
        mark += 1j * aside * shin * way
        both = [start, knee], [leaving, way], [knee, mark], [way, way]
        return Biarcs.joining(*map(np.concatenate, both)), mark, way
