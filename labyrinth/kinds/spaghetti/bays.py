"""Dividing a wall into bays, which each have their own lines, and the parts that loops fill.

Doors and the height of a hand's reach make bays. So does a level: its lines are too short to
cross a long wall, which then gets several puzzles side by side.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.options import Choices
from labyrinth.kinds.spaghetti import sizing, tiling
from labyrinth.kinds.spaghetti.entrances import Entrances, LatticeEntrances
from labyrinth.kinds.spaghetti.lattice import LatticeTiles
from labyrinth.kinds.spaghetti.options import SpaghettiOptions
from labyrinth.model.kind import Plot
from labyrinth.model.options import GridOptions

_LABEL, _ICON = 1.7, 3.0  # the room that each needs beyond the tiles
_LEAST_TILES = 12  # of a bay; fewer make no puzzle
_LEAST_HEIGHT = 3  # of a part, with its U-turns
_MOST_TRIMMED = 4  # columns


class Bay(NamedTuple):
    entrances: Entrances
    paths: int  # none in a part that closed loops fill


def divided(choices: Choices, plot: Plot) -> list[Bay]:
    """Every part of the plot: those with lines from left to right, and then the rest."""
    options, is_on_wall = choices.of(SpaghettiOptions), plot.is_wall or plot.strict
    band, above = _zones(choices, plot) if is_on_wall and not plot.walked else (None, None)
    parts, closed = (
        _parts(choices, plot, band),
        [] if above is None else _parts(choices, plot, above),
    )
    if not parts:
        raise LabyrinthError(
            "Lines and their labels have no room within --reach. Raise it, or lower --pitch."
            if plot.reach is not None
            else "This shape has no room for lines. Use a larger --size."
        )
    # A strip that is left between two bays would look like a mistake.
    parts[1:] = [it for it in parts[1:] if np.ptp(it.edge.marks[:, 1]) > _LEAST_HEIGHT]
    # A given answer or a hidden picture cannot be shared out.
    is_single = bool(options.matching) or options.reveal is not None
    least = sizing.race_paths(choices) or 2
    bays = [it for it in parts[1:] if it.tiles >= _LEAST_TILES and it.capacity() >= least]
    bays = sorted([parts[0], *([] if is_single else bays)], key=lambda it: it.left)
    counts = dict(zip(bays, sizing.count_paths(choices, bays), strict=True))
    found = [Bay(it, counts.get(it, 0)) for it in dict.fromkeys([*bays, *parts, *closed])]
    lined = sum(bay.paths > 0 for bay in found)
    if lined > 1:
        notes.note(f"The wall has {lined} bays, each with its own lines.")
    if closed:
        notes.note("The lines stay within --reach. Those above it are closed loops, for show.")
    if left := sum(it.tiles >= _LEAST_TILES and not counts.get(it) for it in parts):
        notes.note(f"No line reaches {plural(left, 'part')} of the wall, which closed loops fill.")
    return sorted(found, key=lambda bay: not bay.paths)


def _parts(choices: Choices, plot: Plot, zone: Array | None) -> list[Entrances]:
    """The separate pieces of tiles in a zone, largest first. With no zone, there is one piece."""
    if choices.of(SpaghettiOptions).cells != "square":
        lattices = tiling.lattice_pieces(choices, plot, zone)
        return [LatticeEntrances(plot, LatticeTiles(lattice)) for lattice in lattices]
    if zone is not None:
        pieces = tiling.square_pieces(plot.inside & zone, plot.strict)
    else:
        pieces = [plot.inside if plot.inside.all() else tiling.with_room(plot.inside, plot.strict)]
    return [Entrances(replace(plot, inside=piece)) for piece in pieces]


def _zones(choices: Choices, plot: Plot) -> tuple[Array | None, Array | None]:
    """The squares where lines may run, and those out of reach. Labels go in the gaps between."""
    cells, length = choices.of(SpaghettiOptions).cells, sizing.line_length(choices, plot)
    if not plot.holds and (not length or cells == "polar"):
        return None, None
    from scipy import ndimage

    room = _ICON if choices.of(GridOptions).icons else _LABEL
    rows = np.indices(plot.inside.shape)[0]
    top = 0 if plot.reach is None else math.ceil(plot.reach + room)
    band, above = rows >= top, rows < top - math.ceil(room + 0.3)
    pieces = ndimage.label(plot.inside & band)[0]
    boxes = ndimage.find_objects(pieces)
    for number, box in enumerate(boxes, start=1):
        piece = pieces == number
        if plot.may_end and (length or top > 0 or len(boxes) > 1):
            band[box] &= _roomy_columns(plot, piece, room)[box[1]] | (pieces[box] != number) & (
                pieces[box] > 0
            )
        if length and sizing.may_split(choices):
            for first, stop in _gaps((piece & band).sum(axis=0), length, math.floor(2 * room)):
                band[box[0], first:stop] = False
    return band, above if (above & plot.inside).any() else None


def _roomy_columns(plot: Plot, piece: Array, room: float) -> Array:
    """Which columns a bay keeps, so that labels fit between it and a door on either side."""
    assert plot.may_end
    kept, columns = np.ones(piece.shape[1], bool), np.flatnonzero(piece.any(axis=0))
    most = min(_MOST_TRIMMED, len(columns) // 4)
    for inwards, way in ((columns, -1), (columns[::-1], 1)):
        for trimmed, col in enumerate(inwards[: most + 1]):
            y = np.flatnonzero(piece[:, col]) + 0.5
            x = np.full(len(y), col + 0.5 + way * (1 + room - _LABEL))
            if plot.may_end(np.column_stack([x, y])).any():
                kept[inwards[:trimmed]] = False
                break
    return kept


def _gaps(heights: Array, length: float, gap: int) -> list[tuple[int, int]]:
    """The columns to clear, so that no bay is too wide for lines of this length to cross it.

    Each gap lies near its even place, where it costs the fewest tiles: at a neck, if there is one.
    """
    columns = np.flatnonzero(heights)
    if not len(columns):
        return []
    first, width = int(columns[0]), int(np.ptp(columns)) + 1 + gap
    count = math.ceil(width / (max(0.4 * length, heights.max()) + gap) - 0.3)
    lost, gaps = np.convolve(heights, np.ones(gap))[gap - 1 :], []
    for number in range(1, count):
        even = first + number * width / count - gap
        near = np.arange(round(even - width / count / 4), round(even + width / count / 4) + 1)
        start = int(near[np.argmin(lost[near] + np.abs(near - even))])
        gaps.append((start, start + gap))
    return gaps
