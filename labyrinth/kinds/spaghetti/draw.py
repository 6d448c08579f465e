"""Tiles as lines. Strands come out by shape and then by tile, in no order that follows a path."""

from collections.abc import Iterator

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry.curves import segments, stamp
from labyrinth.kinds.spaghetti import rim
from labyrinth.kinds.spaghetti.boundary import OVERPASS, Boundary
from labyrinth.kinds.spaghetti.lattice import draw as on_lattice
from labyrinth.kinds.spaghetti.lattice.outline import Outline
from labyrinth.kinds.spaghetti.styles import RIBBON, gap, ribbon_edges, styled
from labyrinth.model.drawing import Corridors, Frame, Lines

# For each tile type, the strand that touches the north side and then the other.
_STRANDS = {
    1: ((0.5, 0, 0, 0.5, 1), (0.5, 1, 1, 0.5, 1)),
    2: ((0.5, 0, 1, 0.5, -1), (0, 0.5, 0.5, 1, 1)),
    3: ((0.5, 0, 0.5, 1, 0), (0, 0.5, 1, 0.5, 0)),
}


def frame(
    boundary: Boundary, style: str, labels: tuple[str, ...], rings: tuple[bool, ...]
) -> Frame:
    if isinstance(boundary, Outline):
        return on_lattice.frame(boundary, style, labels, rings)
    return rim.frame(boundary, style, labels, rings)


def picture(
    tiles: Array, boundary: Boundary, style: str, line: float, shown: Array | None
) -> Lines:
    """The solver's lines. `shown` is rows x cols x 2, true for each strand to draw."""
    pieces = _pieces(tiles, boundary, style, gap(style, line), shown, style == "ribbon")
    return Lines(np.concatenate([lines for lines, _ in pieces]), line)


def owned_lines(
    tiles: Array, boundary: Boundary, style: str, clearance: float, shown: Array | None
) -> tuple[Array, Array]:
    """Centre lines with gaps, and for each the flat index of its strand in rows x cols x 2."""
    lines, strands = zip(*_pieces(tiles, boundary, style, clearance, shown), strict=True)
    return np.concatenate(lines), np.concatenate(strands)


def corridors(tiles: Array, boundary: Boundary, style: str, shown: Array | None) -> Corridors:
    crossed = tiles == OVERPASS if shown is None else (tiles == OVERPASS) & shown.all(axis=2)
    pieces = _pieces(tiles, boundary, style, 0, shown)
    return Corridors(
        np.concatenate([lines for lines, _ in pieces]), crossings(crossed, boundary, style)[0]
    )


def crossings(crossed: Array, boundary: Boundary, style: str) -> tuple[Array, Array, Array]:
    """For each of these tiles: the point, the upper strand's angle, and which strand that is."""
    row, col = np.nonzero(crossed)
    if isinstance(boundary, Outline):
        return *on_lattice.crossings(crossed, boundary, style), 0 * row
    lower = (row ^ col) & 1
    return np.column_stack([col, row]) + 0.5, 90 * lower, 1 - lower


def strands_at(tiles: Array, boundary: Boundary, ports: Array) -> Array:
    """The flat index of the strand that touches each port."""
    row, col, side = boundary.locate(ports)
    strands: Array = 2 * (row * tiles.shape[1] + col) + ((side != 0) & (side != tiles[row, col]))
    return strands


def _pieces(
    tiles: Array,
    boundary: Boundary,
    style: str,
    clearance: float,
    shown: Array | None,
    outlined: bool = False,
) -> Iterator[tuple[Array, Array]]:
    if shown is None:
        shown = np.ones((*tiles.shape, 2), bool)
    if isinstance(boundary, Outline):
        edges = [-RIBBON / 2, RIBBON / 2] if outlined else [0.0]
        for lines, ports in on_lattice.pieces(tiles, boundary, style, clearance, shown, edges):
            strands = strands_at(tiles, boundary, ports)
            yield lines[shown.ravel()[strands]], strands[shown.ravel()[strands]]
        return
    shape = ribbon_edges if outlined else lambda lines: styled(lines, style)
    for motif, strand, where in _motifs(tiles, clearance, shown):
        row, col = np.nonzero(where)
        lines = shape(motif)
        yield stamp(lines, col, row), np.repeat(2 * np.flatnonzero(where) + strand, len(lines))
    for lines, ports in (rim.turns(boundary), (rim.stubs(boundary, style)[0], boundary.endpoints)):
        strands = strands_at(tiles, boundary, ports)
        has_length = np.any(lines[:, :2] != lines[:, 2:4], axis=1)
        kept = shown.ravel()[strands] & has_length
        yield shape(lines[kept]), np.repeat(strands[kept], 2 if outlined else 1)


def _motifs(tiles: Array, clearance: float, shown: Array) -> Iterator[tuple[Array, int, Array]]:
    """Each shape that a strand can take, which of its tile's two it is, and where it occurs."""
    # The lower strand alternates like a weave, whichever paths cross.
    lower = (np.arange(tiles.shape[0])[:, None] ^ np.arange(tiles.shape[1])).astype(np.uint8) & 1
    for kind, strands in _STRANDS.items():
        for strand, whole in enumerate(strands):
            where = (tiles == kind) & shown[:, :, strand]
            if kind == OVERPASS and clearance:
                under = where & (lower == strand) & shown[:, :, 1 - strand]
                where &= ~under
                x0, y0, x1, y1, _ = whole
                dx, dy = (x1 - x0) * clearance, (y1 - y0) * clearance
                halves = [(x0, y0, 0.5 - dx, 0.5 - dy, 0), (0.5 + dx, 0.5 + dy, x1, y1, 0)]
                yield segments(halves), strand, under
            yield segments([whole]), strand, where
