"""Which cells of a lattice a plot has room for, and where their outer wall may open."""

from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from labyrinth.base import limits, notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Size
from labyrinth.geometry.lattice import Lattice, in_holes, xy
from labyrinth.geometry.tilings import RISE, LatticePlan, filling, planned
from labyrinth.model.kind import Plot

# At these, corridors are a unit apart, as on squares.
PITCHES = {"hex": 1 / RISE, "triangle": 2 * RISE, "polar": 1.0}
LONG_CELLS = 4  # in the first ring, where people walk: the spokes are then a unit apart too
_SPECK = 2  # cells
_OFF_THE_CONTOUR = 0.4
_IN_VIEW = np.array([0.8, 1.5, 2.2, 3])  # A label needs free ground this far ahead of its door.
_BUILT = WeakValueDictionary[LatticePlan, Lattice]()


def plan_for(cells: str, rings: int | None, plot: Plot, is_counted: bool) -> LatticePlan:
    """The lattice that fills a plot. With `is_counted`, its size is in cells, not grid units."""
    room, pitch = (plot.inside.shape[1], plot.inside.shape[0]), PITCHES[cells]
    if rings:
        plan = planned(cells, pitch, rings=rings)
        if plot.holds:
            _check_fit(plan, room)
            plan = plan._replace(room=room)
    elif plot.holds:
        plan = filling(cells, pitch, room, cover=True)._replace(room=room)
    elif cells == "polar":
        if is_counted and min(room) < 4:
            raise LabyrinthError("One ring needs a --size of 4x4. Use a larger one, or --rings.")
        plan = planned(cells, pitch, rings=filling(cells, pitch, room).rings)
    else:
        plan = planned(cells, pitch, *(room if is_counted else filling(cells, pitch, room)[1:3]))
    if cells == "polar" and plot.walked:
        plan = planned(cells, pitch, rings=plan.rings, first=LONG_CELLS)._replace(room=plan.room)
    check_count(plan)
    return plan


def check_count(plan: LatticePlan) -> None:
    if plan.cols * plan.rows > limits.MAX_GRAPH_CELLS:
        raise LabyrinthError(
            f"A maze of {plan.cells} cells is limited to {limits.MAX_GRAPH_CELLS:,} columns "
            f"times rows, and this has {plan.cols:,} by {plan.rows:,}. Use a smaller one."
        )


def built(plan: LatticePlan) -> Lattice:
    """A plan's whole lattice. It is shared, since a design is read back before it is saved."""
    lattice = _BUILT.get(plan) or Lattice(plan)
    _BUILT[plan] = lattice
    return lattice


def lattice_on(plot: Plot, plan: LatticePlan) -> Lattice:
    """The cells of this plan that lie on the plot, in one piece."""
    lattice = built(plan)
    if plot.holds:
        possible = lattice.kept & in_room(lattice)
        possible[in_holes(xy(lattice.centres), plot.inside)] = False
        if plot.strict:
            possible &= _held(lattice, replace(plot.site or plot, outline=None))
        lattice = _without_spikes(lattice.keeping(possible & _held(lattice, plot)))
        lattice = _joined(lattice, possible)
        if not plot.strict:  # Cells that meet at a corner can seal off a notch: fill it.
            lattice = lattice.keeping(~_outside(lattice, ~possible))
    elif lattice.pieces().max() != lattice.kept.argmax():
        raise LabyrinthError("One column of triangles falls apart. Use a --size of two or more.")
    if np.count_nonzero(lattice.kept) < 2:
        raise LabyrinthError(
            f"There is no room for two {plan.cells} cells. Use a larger --size, or --cells square."
        )
    return lattice


def outer_doors(lattice: Lattice) -> Array:
    """For each cell that faces open ground outside, the side that does so most squarely."""
    sides, (cols, rows) = lattice.rim, lattice.plan.room
    sides = sides[_outside(lattice)[lattice.cell[lattice.twin[sides]]]]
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


def _outside(lattice: Lattice, also: Array | bool = False) -> Array:
    """The cells that can be reached from the margin, or from those of `also`, without a wall."""
    if np.array_equal(lattice.kept, lattice.listed):
        return ~lattice.kept
    gaps = lattice.keeping(~lattice.kept)
    piece, is_open = gaps.pieces(), gaps.kept & also
    is_open[gaps.cell[gaps.rim[~lattice.listed[lattice.cell[lattice.twin[gaps.rim]]]]]] = True
    reached: Array = np.isin(piece, piece[is_open]) | ~lattice.listed
    return reached


def _check_fit(plan: LatticePlan, room: Size) -> None:
    fitting = plan
    while fitting.rings > 1 and (fitting.room[0] > room[0] or fitting.room[1] > room[1]):
        fitting = planned(plan.cells, plan.pitch, rings=fitting.rings - 1)
    if fitting.rings < plan.rings:
        raise LabyrinthError(f"The site has room for {fitting.rings} rings. Lower --rings.")


def in_room(lattice: Lattice) -> Array:
    """For each cell, whether all its corners lie within the plan's room."""
    points = xy(lattice.points)
    within: Any = ((points > -1e-6) & (points < np.add(lattice.plan.room, 1e-6))).all(axis=1)
    cells: Array = np.logical_and.reduceat(within[lattice.corner], lattice.first[:-1])
    return cells


def _held(lattice: Lattice, plot: Plot) -> Array:
    """On a wall the whole cell must lie on the ground; in a field, only the paths through it."""
    assert plot.holds
    sides, centres = np.arange(len(lattice.cell)), xy(lattice.centres)
    reached = lattice.doors(sides) if plot.walked else lattice.points[lattice.corner]
    reach = np.maximum.reduceat(abs(reached - lattice.centres[lattice.cell]), lattice.first[:-1])
    reach, held = np.ceil(10 * reach) / 10, np.zeros(len(reach), bool)
    for radius in np.unique(reach[lattice.kept]).tolist():
        held[reach == radius] = plot.holds(centres[reach == radius], radius)
    if plot.outline is not None:
        import shapely

        held &= ~shapely.contains_xy(plot.outline.boundary.buffer(_OFF_THE_CONTOUR), *centres.T)
    return held


def _without_spikes(lattice: Lattice) -> Lattice:
    neighbours = np.bincount(lattice.cell[lattice.beyond >= 0], minlength=len(lattice.kept))
    return lattice.keeping(neighbours > 1)


def _joined(lattice: Lattice, possible: Array) -> Lattice:
    """The largest piece, with every other that a bridge of possible cells can reach."""
    lattice = lattice.bridged(possible, least=_SPECK + 1)
    piece = lattice.pieces()
    sizes = np.bincount(piece[lattice.kept], minlength=1)
    if np.count_nonzero(sizes > _SPECK) > 1:
        notes.warn("part of the shape is cut off by a narrow neck, and is left out.")
    return lattice.keeping(piece == sizes.argmax())
