"""The names of a lattice's moves, and where its outer wall may open."""

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry.lattice import Lattice

_NAMES = {
    "hex": dict(zip("123456", ("NE", "E", "SE", "SW", "W", "NW"), strict=True)),
    "triangle": {letter: letter for letter in "NESW"},
    "polar": {"L": "OA", "R": "OC"} | {letter: letter for letter in "IOCA"},
}
_IN_VIEW = np.array([0.8, 1.5, 2.2, 3])  # A label needs free ground this far ahead of its door.


def names(lattice: Lattice, sides: Array) -> Array:
    known, table = _NAMES[lattice.plan.cells], np.zeros(128, "S5" if lattice.is_round else "S2")
    if lattice.is_round:  # From the centre: turn past so many doors from the top, and go out.
        half = lattice.plan.first // 2
        turns = ["C" * n for n in range(half)] + ["A" * n for n in range(half, 0, -1)]
        known = known | {str(n): f"{turn}O" for n, turn in enumerate(turns, start=1)}
    table[list(map(ord, known))] = list(known.values())
    named: Array = table[lattice.move[sides]]
    return named


def outside(lattice: Lattice, also: Array | bool = False) -> Array:
    """The cells that can be reached from the margin, or from those of `also`, without a wall."""
    if np.array_equal(lattice.kept, lattice.listed):
        return ~lattice.kept
    gaps = lattice.keeping(~lattice.kept)
    piece, is_open = gaps.pieces(), gaps.kept & also
    is_open[gaps.cell[gaps.rim[~lattice.listed[lattice.cell[lattice.twin[gaps.rim]]]]]] = True
    reached: Array = np.isin(piece, piece[is_open]) | ~lattice.listed
    return reached


def doors(lattice: Lattice) -> Array:
    """For each cell that faces open ground outside, the side that does so most squarely."""
    sides, (cols, rows) = lattice.rim, lattice.plan.room
    sides = sides[outside(lattice)[lattice.cell[lattice.twin[sides]]]]
    places, normals = lattice.doors(sides), lattice.normals(sides)
    ahead = places[:, None] + normals[:, None] * _IN_VIEW
    row, col = np.floor(ahead.imag).clip(-1, rows) + 1, np.floor(ahead.real).clip(-1, cols) + 1
    hidden = np.pad(lattice.inside, 1)[row.astype(int), col.astype(int)].any(axis=1)
    outwards = places - lattice.middle
    if not lattice.is_round:  # Towards the nearer edge, and at a corner up or down.
        is_level = cols / 2 - abs(outwards.real) < rows / 2 - abs(outwards.imag) - 1
        outwards = np.where(is_level, outwards.real + 0.01j, 1j * outwards.imag + 0.001 * outwards)
    merit = (normals * outwards.conj()).real.round(6)
    ranked = np.argsort(-merit, kind="stable")
    sides = sides[ranked if hidden.all() else ranked[~hidden[ranked]]]
    best: Array = sides[np.unique(lattice.cell[sides], return_index=True)[1]]
    return best
