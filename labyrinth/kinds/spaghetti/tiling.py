"""Which cells a puzzle gets on its plot: squares, hexagons or rings."""

import math
from itertools import product

import numpy as np

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, Size
from labyrinth.geometry.lattice import Lattice, in_holes, xy
from labyrinth.geometry.tilings import LatticePlan, filling, planned, ring_cells
from labyrinth.kinds.spaghetti.boundary import close_slots, slots
from labyrinth.kinds.spaghetti.lattice import PITCH
from labyrinth.kinds.spaghetti.options import MAX_RINGS, SpaghettiOptions
from labyrinth.model.kind import Plot

_NICKS, _LEAST_NICKS = 0.05, 10  # of the tiles; filling no more than this changes no outline
_RING = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))

_Place = tuple[int, int]
_MOST_CELLS = 1_000_000
FINER, _FINE_ENOUGH = {"hex": 1.35, "polar": 1.6}, 2_000  # A figure needs more of these cells.
_BULGE = {"hex": 0.4, "polar": 0.7}
_MARGIN = 1.0  # round a figure, for the lines that bulge from its cells
_WHOLE = 0.9  # of the cells, in one piece
_LEAST_TILES, _LEAST_CELLS = 4, 3  # of a piece; fewer are a crumb


def with_room(inside: Array, strict: bool) -> Array:
    """Nicks in the outline are filled, unless `strict`. Other gaps, and all holes, are widened.

    U-turns would touch across a gap or a hole one tile wide.
    """
    from labyrinth.geometry import rasters

    closed = close_slots(inside)
    added = closed & ~inside
    most = max(_NICKS * inside.sum(), _LEAST_NICKS)
    if not (strict or (added & rasters.holes(inside)).any() or added.sum() > most):
        inside = closed
    tiles = np.pad(inside, 2)
    may_change = np.pad(np.ones_like(inside), 2)
    while cramped := _cramped(tiles):
        for cells, corners in cramped:
            blocks = [list(product((row, row + 1), (col, col + 1))) for row, col in corners]
            blocks = sorted(([at for at in block if tiles[at]] for block in blocks), key=len)
            if not blocks[0] or any(tiles[at] for at in cells):
                continue
            choices = [*blocks, *([at] for at in cells if not strict and len(cells) > 1)]
            if not any(_turned_over(tiles, may_change, places) for places in choices):
                tiles[tuple(np.transpose(blocks[0]))] = False
        tiles = rasters.largest_piece(tiles)
    return tiles[2:-2, 2:-2]


def square_pieces(inside: Array, strict: bool) -> list[Array]:
    """Each piece of the tiles, largest first, with room for U-turns between them."""
    from scipy import ndimage

    from labyrinth.geometry import rasters

    pieces = list[Array]()
    while (largest := rasters.largest_piece(inside)).sum() >= (_LEAST_TILES if pieces else 1):
        piece = largest if largest.all() else with_room(largest, strict)
        pieces += [piece] if piece.any() else []
        inside = inside & ~(ndimage.maximum_filter(piece, 5) if piece.any() else largest)
    return pieces


def _cramped(tiles: Array) -> list[tuple[list[_Place], list[_Place]]]:
    """Empty cells with too little room, and the corners, one of which must be cleared."""
    upright, level = slots(tiles)
    beside = tiles[:-2, 1:-1] & tiles[2:, 1:-1] & tiles[1:-1, :-2] & tiles[1:-1, 2:]
    found = []
    for flags, cells, corners in (
        (upright, [(1, 0), (1, 1)], [(0, 0), (1, 0)]),
        (level, [(0, 1), (1, 1)], [(0, 0), (0, 1)]),
        (beside & ~tiles[1:-1, 1:-1], [(1, 1)], [(0, 0), (0, 1), (1, 0), (1, 1)]),
    ):
        for row, col in np.argwhere(flags).tolist():
            one, other = ([(row + r, col + c) for r, c in steps] for steps in (cells, corners))
            found.append((one, other))
    return found


def _turned_over(tiles: Array, may_change: Array, places: list[_Place]) -> bool:
    """Clear or fill the places, each at most once ever, if that joins and parts nothing."""
    left = list(places)
    while place := next((at for at in left if may_change[at] and _is_simple(tiles, at)), None):
        tiles[place] ^= True
        left.remove(place)
    for place in set(places) - set(left):
        tiles[place] ^= bool(left)
        may_change[place] = bool(left)
    return not left


def _is_simple(tiles: Array, place: _Place) -> bool:
    """Whether the tiles beside a place form one run round it."""
    ring = [bool(tiles[place[0] + down, place[1] + across]) for down, across in _RING * 2]
    return sum(ring[n] and not (ring[n + 1] and ring[n + 2]) for n in range(0, 8, 2)) == 1


def lattice_size(choices: Choices, size: Size, keeps_shape: bool) -> Size:
    """The room for the rings that were asked for, or for as many tiles as squares would have."""
    options = choices.of(SpaghettiOptions)
    cells, pitch, area = options.cells, PITCH[options.cells], math.prod(size)
    if options.rings:
        room = planned(cells, pitch, rings=options.rings).room
        growth = max(room[0] / size[0], room[1] / size[1])
        return (math.ceil(size[0] * growth), math.ceil(size[1] * growth)) if keeps_shape else room
    if keeps_shape:
        growth = FINER[cells] if "mask" in choices.values and area < _FINE_ENOUGH else 1
        return round(size[0] * growth), round(size[1] * growth)
    if cells == "hex":
        return round(1.03 * size[0]) + 2, round(1.03 * size[1]) + 2
    tiles = np.cumsum([2 * ring_cells(ring) for ring in range(1, MAX_RINGS + 1)])
    return planned(cells, pitch, rings=1 + int(np.abs(np.log(tiles / area)).argmin())).room


def lattice_pieces(choices: Choices, plot: Plot, zone: Array | None) -> list[Lattice]:
    """Each piece of the cells that lie wholly in a zone, largest first. No zone gives one piece."""
    lattice = _lattice_for(choices, plot)
    if zone is None and not plot.holds:
        return [lattice]
    if zone is not None:
        corners = xy(lattice.points[lattice.corner]).astype(int)
        col, row = corners.clip(0, np.array(zone.shape[::-1]) - 1).T
        within = np.logical_and.reduceat(zone[row, col], lattice.first[:-1])
        lattice = lattice.keeping(lattice.kept & within)
    piece = lattice.pieces()
    sizes = np.bincount(piece[piece >= 0], minlength=1)
    firsts = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= _LEAST_CELLS)]
    if zone is None and sizes.max() < _WHOLE * sizes.sum():
        notes.warn("part of the shape is cut off by a narrow neck, and has no lines. Raise --size.")
    return [lattice.keeping(piece == first) for first in firsts[: 1 if zone is None else None]]


def _lattice_for(choices: Choices, plot: Plot) -> Lattice:
    options, (rows, cols) = choices.of(SpaghettiOptions), plot.inside.shape
    cells, pitch = options.cells, PITCH[options.cells]
    if options.rings:
        plan = planned(cells, pitch, rings=options.rings)
    else:
        plan = filling(cells, pitch, (cols, rows), cover=bool(plot.holds))
        if plan.room[0] > cols or plan.room[1] > rows:
            raise LabyrinthError(
                f"A grid of {cols}x{rows} is too small for --cells {cells}. "
                f"--size {max(cols, plan.room[0])}x{max(rows, plan.room[1])} would do."
            )
    if plot.holds:
        return _on_plot(checked_lattice(plan._replace(room=(cols, rows))), plot)
    return checked_lattice(planned(cells, pitch, rings=plan.rings) if plan.rings else plan)


def checked_lattice(plan: LatticePlan) -> Lattice:
    is_round = plan.cells == "polar"
    cells = sum(map(ring_cells, range(plan.rows))) if is_round else plan.cols * plan.rows
    if cells > _MOST_CELLS:
        raise LabyrinthError(
            f"This grid has {cells:,} {plan.cells} cells, past the limit of {_MOST_CELLS:,}. "
            "Use a smaller one."
        )
    return Lattice(plan)


def _on_plot(lattice: Lattice, plot: Plot) -> Lattice:
    assert plot.holds
    centres, room = xy(lattice.centres), np.array(lattice.plan.room)
    outline = xy(
        np.stack([lattice.points[lattice.corner], lattice.doors(np.arange(len(lattice.cell)))])
    )
    fits = (np.minimum(outline, room - outline) > -0.1).all(axis=(0, 2))
    if plot.strict:  # U-turns go round the corners of cells.
        holds = (plot.site or plot).holds or plot.holds
        fits &= holds(outline.reshape(-1, 2), _BULGE[lattice.plan.cells]).reshape(2, -1).all(0)
    else:
        centres = room / 2 + (centres - room / 2) * room.min() / (room.min() - 2 * _MARGIN)
    fits = lattice.kept & np.logical_and.reduceat(fits, lattice.first[:-1])
    fits[in_holes(centres, plot.inside)] = False
    lattice = lattice.keeping(fits & plot.holds(centres, 0)).bridged(fits)
    if lattice.kept.sum() < _LEAST_CELLS:
        raise LabyrinthError(
            f"This shape has no room for --cells {lattice.plan.cells}. Use a larger --size, "
            "or square cells."
        )
    return lattice
