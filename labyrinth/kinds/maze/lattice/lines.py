"""A lattice's walls and passages as segments.

A passage leaves a cell from its landing: the centre, or among rings the point on the cell's
middle circle that is in line with the door.
"""

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.jit import kernel
from labyrinth.geometry.curves import QUARTER, arcs
from labyrinth.geometry.lattice import Lattice, unit, xy

_INSET = 0.12  # from the middle of a wall, in the ribbon style


def walls(lattice: Lattice, opened: Array) -> Array:
    """Each closed wall once, in strokes, which halves the size of a file."""
    closed = lattice.kept[lattice.cell] & ~opened
    closed[lattice.twin[closed]] = True
    sides = np.empty(np.count_nonzero(closed) // 2, np.int32)
    _chain(lattice.following, lattice.twin, closed, sides)
    return lattice.lines(*lattice.ends(sides))


def inset_walls(lattice: Lattice, opened: Array) -> Array:
    """Each corridor's own outline: a line beside each wall, and an arc round each wall's end."""
    sides = np.flatnonzero(lattice.kept[lattice.cell] & (~opened | (lattice.beyond < 0)))
    after: Array = lattice.following[sides]
    while (is_door := opened[after] & (lattice.beyond[after] >= 0)).any():
        after[is_door] = lattice.following[lattice.twin[after[is_door]]]
    after, (start, corner) = np.searchsorted(sides, after), lattice.ends(sides)
    bends, inwards = lattice.lines(start, corner)[:, 4], -lattice.normals(sides)
    twist = np.exp(1j * bends * QUARTER / 2)
    here, there = inwards * twist, (inwards / twist)[after]
    turn = np.angle(there / here * 1j**0.5) - np.pi / 4  # A half turn is to the left.
    is_nook = turn > -1e-6
    mitre = here * np.exp(0.5j * turn) / np.cos(turn * is_nook / 2)
    end, first = corner + _INSET * np.where(is_nook, mitre, here), np.empty_like(start)
    first[after] = corner + _INSET * np.where(is_nook, mitre, there)
    beside = np.column_stack([xy(first), xy(end), bends])
    if lattice.is_round:
        swept = np.angle((end - lattice.middle) / (first - lattice.middle)) / QUARTER
        beside[:, 4] = np.where(bends, swept, 0)
    tips = corner[~is_nook]
    round_ends = arcs(tips.real, tips.imag, _INSET, np.angle(here[~is_nook]), turn[~is_nook])
    return np.concatenate([beside[~opened[sides]], round_ends]).round(9)


def centre_lines(lattice: Lattice, opened: Array) -> Array:
    """The middle of each passage, none of it twice. One through the rim ends at its door."""
    sides = np.flatnonzero(opened)
    inner, landing = lattice.beyond[sides] >= 0, landings(lattice, sides)
    far = np.where(inner, landings(lattice, lattice.twin[sides]), lattice.doors(sides))
    once = ~inner | (sides < lattice.twin[sides])
    starts, ends = [landing[once]], [far[once]]
    if lattice.is_round:  # Join the landings in each cell, from one to the next clockwise.
        cells = np.flatnonzero(lattice.kept)
        cell: Array
        stops: Array
        cell, stops = (
            np.append(lattice.cell[sides], cells),
            np.append(landing, lattice.centres[cells]),
        )
        spokes: Array = lattice.centres[cell] - lattice.middle
        turn = np.angle((stops - lattice.middle) * spokes.conj())
        order = np.lexsort((turn, cell))
        alike = np.diff(cell[order]) == 0
        starts.append(stops[order][:-1][alike])
        ends.append(stops[order][1:][alike])
    return _with_length(lattice, np.concatenate(starts), np.concatenate(ends))


def route_line(lattice: Lattice, route: Array, first: Array, last: Array) -> Array:
    """One stroke through the route's sides, from the points `first` to the points `last`."""
    steps = landings(lattice, np.column_stack([route, lattice.twin[route]]).ravel())
    points = np.concatenate([first, steps, last]).round(9)
    return _with_length(lattice, points[:-1], points[1:])


def landings(lattice: Lattice, sides: Array) -> Array:
    centres: Array = lattice.centres[lattice.cell[sides]]
    if not lattice.is_round:
        return centres
    middle = lattice.middle
    points: Array = middle + abs(centres - middle) * unit(lattice.doors(sides) - middle)
    return points


def _with_length(lattice: Lattice, start: Array, end: Array) -> Array:
    kept = abs(end - start) > 1e-6
    return lattice.lines(start[kept], end[kept]).round(9)


@kernel
def _chain(following: Array, twin: Array, undrawn: Array, sides: Array) -> None:
    """List one side of each wall, going on from its end for as long as another wall does."""
    count = 0
    for first in range(len(undrawn)):
        side = first
        while side >= 0 and undrawn[side]:
            undrawn[side] = undrawn[twin[side]] = False
            sides[count], back = side, twin[side]
            count += 1
            side = following[side]
            while side >= 0 and side != back and not undrawn[side]:
                side = following[twin[side]] if twin[side] >= 0 else -1
