"""Which cells of a lattice a plot has room for."""

from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from labyrinth.base import limits, notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Size
from labyrinth.geometry.lattice import Lattice, xy
from labyrinth.geometry.tilings import RISE, Plan, filling, planned
from labyrinth.kinds.maze.lattice.doors import outside
from labyrinth.kinds.maze.passages import Passages
from labyrinth.model.kind import Plot

# At these, corridors are a unit apart, as on squares.
PITCHES = {"hex": 1 / RISE, "triangle": 2 * RISE, "polar": 1.0}
LONG_CELLS = 4  # in the first ring, where people walk: the spokes are then a unit apart too
_SPECK = 2  # cells
_OFF_THE_CONTOUR = 0.4
_BUILT = WeakValueDictionary[Plan, Lattice]()


def plan_for(cells: str, rings: int | None, plot: Plot, is_counted: bool) -> Plan:
    """With `is_counted`, the plot's size is in cells and not in grid units."""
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


def check_count(plan: Plan) -> None:
    if plan.cols * plan.rows > limits.MAX_GRAPH_CELLS:
        raise LabyrinthError(
            f"A maze of {plan.cells} cells is limited to {limits.MAX_GRAPH_CELLS:,} columns "
            f"times rows, and this has {plan.cols:,} by {plan.rows:,}. Use a smaller one."
        )


def built(plan: Plan) -> Lattice:
    """Shared while any maze holds it: a design is read back before it is saved."""
    lattice = _BUILT.get(plan) or Lattice(plan)
    _BUILT[plan] = lattice
    return lattice


def lattice_on(plot: Plot, plan: Plan) -> Lattice:
    """One piece."""
    lattice = built(plan)
    if plot.holds:
        possible = lattice.kept & in_room(lattice) & ~_in_holes(lattice, plot.inside)
        if plot.strict:
            possible &= _held(lattice, replace(plot.site or plot, outline=None))
        lattice = _without_spikes(lattice.keeping(possible & _held(lattice, plot)))
        lattice = _joined(lattice, possible)
        if not plot.strict:  # Cells that meet at a corner can seal off a notch: fill it.
            lattice = lattice.keeping(~outside(lattice, ~possible))
    elif lattice.pieces().max() != lattice.kept.argmax():
        raise LabyrinthError("One column of triangles falls apart. Use a --size of two or more.")
    if np.count_nonzero(lattice.kept) < 2:
        raise LabyrinthError(
            f"There is no room for two {plan.cells} cells. Use a larger --size, or --cells square."
        )
    return lattice


def _check_fit(plan: Plan, room: Size) -> None:
    fitting = plan
    while fitting.rings > 1 and (fitting.room[0] > room[0] or fitting.room[1] > room[1]):
        fitting = planned(plan.cells, plan.pitch, rings=fitting.rings - 1)
    if fitting.rings < plan.rings:
        raise LabyrinthError(f"The site has room for {fitting.rings} rings. Lower --rings.")


def in_room(lattice: Lattice) -> Array:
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


def _in_holes(lattice: Lattice, inside: Array) -> Array:
    """The cell nearest the heart of each hole, since a small hole may hold no cell's centre."""
    from scipy import ndimage

    from labyrinth.geometry import rasters

    numbers, sizes = rasters.pieces(rasters.holes(inside))
    depth, lost = ndimage.distance_transform_edt(numbers), np.zeros(len(lattice.kept), bool)
    for row, col in ndimage.maximum_position(depth, numbers, range(1, len(sizes))):
        lost[abs(lattice.centres - complex(col + 0.5, row + 0.5)).argmin()] = True
    return lost


def _without_spikes(lattice: Lattice) -> Lattice:
    neighbours = np.bincount(lattice.cell[lattice.beyond >= 0], minlength=len(lattice.kept))
    return lattice.keeping(neighbours > 1)


def _joined(lattice: Lattice, possible: Array) -> Lattice:
    """The largest piece and the shortest bridge to each other one that has any."""
    piece = lattice.pieces()
    sizes = np.bincount(piece[lattice.kept], minlength=len(piece))
    kept, left = piece == sizes.argmax(), lattice.kept & (sizes[piece] > _SPECK)
    whole = lattice.keeping(possible)
    anywhere = Passages(whole, whole.beyond >= 0)
    while (left := left & ~kept).any():
        order, back = anywhere.spread(np.flatnonzero(kept))
        if not left[order].any():
            break
        cell = order[left[order].argmax()]
        kept |= piece == piece[cell]
        while back[cell] >= 0:
            cell = whole.cell[back[cell]]
            kept[cell] = True
    if (left & ~kept).any():
        notes.warn("part of the shape is cut off by a narrow neck, and is left out.")
    return lattice.keeping(kept)
