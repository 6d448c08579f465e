"""Tiles as lines, in each style. Strands come by shape and then by tile, never along a path."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry.biarcs import Biarcs
from labyrinth.geometry.curves import beside, segments, stamp, straight
from labyrinth.geometry.lattice import xy
from labyrinth.kinds.spaghetti.boundary import (
    OVERPASS,
    STUB,
    Boundary,
    port_at,
    remembered,
    stub_lines,
    turn_arcs,
)
from labyrinth.kinds.spaghetti.lattice import LatticeBoundary
from labyrinth.model.drawing import Corridors, End, Frame, Lines

RIBBON = 0.28  # between the centres of a ribbon's two edges
# For each tile type, the strand that touches the north side and then the other.
_STRANDS = {
    1: ((0.5, 0, 0, 0.5, 1), (0.5, 1, 1, 0.5, 1)),
    2: ((0.5, 0, 1, 0.5, -1), (0, 0.5, 0.5, 1, 1)),
    3: ((0.5, 0, 0.5, 1, 0), (0, 0.5, 1, 0.5, 0)),
}
_SPAN = 0.1  # Unbroken, a lower strand runs straight for this far on each side of the upper.


class LineStyle(NamedTuple):
    line: float
    widest_line: float
    spacing: float


STYLES = {
    "line": LineStyle(0.14, 0.2, 2**0.5 - 1),
    "ribbon": LineStyle(0.04, 0.06, 2**0.5 - 1),
    "chords": LineStyle(0.14, 0.2, 0.5**0.5),
}
_LATTICE_SPACING = {"hex": (0.4, 0.42), "polar": (0.37, 0.44)}  # of curves, and of chords


def spacing(style: str, cells: str) -> float:
    """The least distance between centre lines that do not cross."""
    return (
        STYLES[style].spacing if cells == "square" else _LATTICE_SPACING[cells][style == "chords"]
    )


def styled(centre_lines: Array, style: str) -> Array:
    """Centre lines in this style. A ribbon's are those of the thin line."""
    return centre_lines * [1, 1, 1, 1, 0] if style == "chords" else centre_lines


def ribbon_edges(centre_lines: Array) -> Array:
    """The two edges of each segment, one after the other."""
    edges = [beside(centre_lines, side * RIBBON / 2) for side in (-1, 1)]
    return np.stack(edges, axis=1).reshape(-1, 5)


def gap(style: str, line: float) -> float:
    """How far short of a crossing's centre the lower strand stops."""
    return RIBBON / 2 if style == "ribbon" else line + 0.14


@remembered
def frame(
    boundary: Boundary, style: str, labels: tuple[str, ...], rings: tuple[bool, ...]
) -> Frame:
    """The outline, with each label's mark: a ring where `rings` says so, or else a dot."""
    if isinstance(boundary, LatticeBoundary):
        marks, ways = xy(boundary.stubs[1]), xy(boundary.stubs[2]).round(6)
        rim = _styled_curves(boundary.rim[0], style).segments()[0]
        # Labels keep off the rim's lines, and need not keep off the squares that those cut through.
        near = np.pad(boundary.squares, 1)
        inside = boundary.squares & near[:-2, 1:-1] & near[2:, 1:-1]
        inside &= near[1:-1, :-2] & near[1:-1, 2:]
    else:
        stubs, ways = stub_lines(boundary, style)
        rim = styled(np.concatenate([turn_arcs(boundary)[0], stubs]), style)
        inside, marks = boundary.inside, stubs[:, 2:4]
    ends = tuple(
        End(label, x, y, dx, dy, "ring" if ring else "dot")
        for label, (x, y), (dx, dy), ring in zip(
            labels, marks.tolist(), ways.tolist(), rings or [False] * len(labels), strict=True
        )
    )
    look, is_ribbon = STYLES[style], style == "ribbon"
    return Frame(
        inside,
        ends,
        rim,
        look.line,
        look.widest_line,
        spacing(style, boundary.cells),
        STUB,
        ruled=boundary.cells == "square",
        boldest_line=0 if is_ribbon else round(0.8 * spacing("line", boundary.cells), 2),
        ribbon=RIBBON * is_ribbon,
    )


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
    if isinstance(boundary, LatticeBoundary):
        return *_lattice_crossings(crossed, boundary, style), 0 * row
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
    if isinstance(boundary, LatticeBoundary):
        edges = [-RIBBON / 2, RIBBON / 2] if outlined else [0.0]
        for lines, ports in _lattice_pieces(tiles, boundary, style, clearance, shown, edges):
            strands = strands_at(tiles, boundary, ports)
            yield lines[shown.ravel()[strands]], strands[shown.ravel()[strands]]
        return
    shape = ribbon_edges if outlined else lambda lines: styled(lines, style)
    for motif, strand, where in _motifs(tiles, clearance, shown):
        row, col = np.nonzero(where)
        lines = shape(motif)
        yield stamp(lines, col, row), np.repeat(2 * np.flatnonzero(where) + strand, len(lines))
    for lines, ports in (turn_arcs(boundary), (stub_lines(boundary, style)[0], boundary.endpoints)):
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


def _lattice_pieces(
    tiles: Array,
    outline: LatticeBoundary,
    style: str,
    clearance: float,
    shown: Array,
    edges: list[float],
) -> Iterator[tuple[Array, Array]]:
    """Lines at each distance in `edges` from the centre lines, and a port of each one's strand.

    The N to S strand is always the upper one, which makes a weave, whichever paths cross.
    """
    row, col = np.nonzero(tiles)
    north, kind = port_at(tiles.shape[1], row, col, np.array(0)), tiles[row, col]
    other = north + 1 + (kind == 1)
    upper, lower = (
        _styled_curves(outline.mesh.strands(p, p ^ kind), style) for p in (north, other)
    )
    under = (kind == OVERPASS) & shown[row, col].all(axis=1)
    rim, rim_ports = outline.rim
    whole = (
        (upper, north),
        (lower.chosen(~under), other[~under]),
        (_styled_curves(rim, style), rim_ports),
    )
    banks = [upper.chosen(under).beside(side * (clearance or _SPAN)) for side in (-1, 1)]
    for distance in edges:
        for curves, ports in whole:
            lines, curve = curves.beside(distance).segments()
            yield lines, ports[curve]
        cut = lower.chosen(under).beside(distance)
        places = np.sort([cut.meeting(bank) for bank in banks], axis=0)
        lines, curve = cut.broken(*places)
        yield lines, other[under][curve]
        if not clearance:  # The two would otherwise share a point, and seem to be joined.
            stop, resume = (xy(cut.at(place)[0]).T for place in places)
            yield straight(*stop, *resume), other[under]


def _lattice_crossings(crossed: Array, outline: LatticeBoundary, style: str) -> tuple[Array, Array]:
    """Where the strands of these tiles cross, and the heading there of the upper one."""
    row, col = np.nonzero(crossed)
    north = port_at(crossed.shape[1], row, col, np.array(0))
    upper, lower = (
        _styled_curves(outline.mesh.strands(p, p ^ 3), style) for p in (north, north + 1)
    )
    points, headings = upper.at(upper.meeting(lower))
    return xy(points), np.angle(headings, deg=True) % 180


def _styled_curves(curves: Biarcs, style: str) -> Biarcs:
    if style != "chords":
        return curves
    start, _, end = curves.points.T
    return Biarcs(np.column_stack([start, (start + end) / 2, end]), 0 * curves.sweeps)
