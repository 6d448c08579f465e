"""A lattice's tiles as lines, by shape and then by tile, in no order that follows a path."""

from collections.abc import Iterator

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry.biarcs import Biarcs
from labyrinth.geometry.curves import straight
from labyrinth.geometry.lattice import xy
from labyrinth.kinds.spaghetti.boundary import OVERPASS, port_at
from labyrinth.kinds.spaghetti.lattice.outline import Outline
from labyrinth.kinds.spaghetti.rim import ends, framed, remembered
from labyrinth.model.drawing import Frame

_SPAN = 0.1  # Unbroken, a lower strand runs straight for this far on each side of the upper.


@remembered
def frame(outline: Outline, style: str, labels: tuple[str, ...], rings: tuple[bool, ...]) -> Frame:
    _, marks, ways = outline.stubs
    # Labels keep off the rim's lines, and need not keep off the squares that those cut through.
    near = np.pad(outline.squares, 1)
    inside = near[1:-1, 1:-1] & near[:-2, 1:-1] & near[2:, 1:-1] & near[1:-1, :-2] & near[1:-1, 2:]
    marked, rim = ends(labels, xy(marks), xy(ways).round(6), rings), _styled(outline.rim[0], style)
    return framed(inside, marked, rim.segments()[0], style, outline.cells)


def pieces(
    tiles: Array, outline: Outline, style: str, clearance: float, shown: Array, edges: list[float]
) -> Iterator[tuple[Array, Array]]:
    """Lines at each distance in `edges` from the centre lines, and a port of each one's strand.

    The N to S strand is always the upper one, which makes a weave, whichever paths cross.
    """
    row, col = np.nonzero(tiles)
    north, kind = port_at(tiles.shape[1], row, col, np.array(0)), tiles[row, col]
    other = north + 1 + (kind == 1)
    upper, lower = (_styled(outline.mesh.strands(p, p ^ kind), style) for p in (north, other))
    under = (kind == OVERPASS) & shown[row, col].all(axis=1)
    rim, rim_ports = outline.rim
    whole = (upper, north), (lower.chosen(~under), other[~under]), (_styled(rim, style), rim_ports)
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


def crossings(crossed: Array, outline: Outline, style: str) -> tuple[Array, Array]:
    """Where the strands of these tiles cross, and the heading there of the upper one."""
    row, col = np.nonzero(crossed)
    north = port_at(crossed.shape[1], row, col, np.array(0))
    upper, lower = (_styled(outline.mesh.strands(p, p ^ 3), style) for p in (north, north + 1))
    points, headings = upper.at(upper.meeting(lower))
    return xy(points), np.angle(headings, deg=True) % 180


def _styled(curves: Biarcs, style: str) -> Biarcs:
    if style != "chords":
        return curves
    start, _, end = curves.points.T
    return Biarcs(np.column_stack([start, (start + end) / 2, end]), 0 * curves.sweeps)
