"""Tiles on a lattice: one on each wall, with a port in each corner of a cell that the wall touches.

Tiles are kept in rows, as squares are, with a column for each wall that a cell lists. Seen from
that cell, the N port is at the wall's left end and W at its right; E and S lie across the wall
from them. So strands of type 1 stay in their cells, and those of type 2 pass through the wall.

A spot is the place of two ports, and has the number of the side that begins at its corner.
"""

from functools import cached_property

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry.biarcs import Biarcs
from labyrinth.geometry.lattice import Lattice, unit
from labyrinth.kinds.spaghetti.boundary import port_at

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


class Mesh:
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
    def is_whole(self) -> bool:
        """Whether no figure or site has shaped it."""
        plan = self.lattice.plan
        cells = 3 * plan.rings * (plan.rings + 1) + 1 if plan.cells == "hex" and plan.rings else 0
        return bool(self.lattice.kept.sum() == (cells or self.lattice.listed.sum()))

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
