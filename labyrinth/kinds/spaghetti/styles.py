"""How centre lines become the lines that are drawn, in each style."""

from typing import NamedTuple

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry.curves import arc_centres

RIBBON = 0.28  # between the centres of a ribbon's two edges


class Style(NamedTuple):
    line: float
    widest_line: float
    spacing: float


STYLES = {
    "line": Style(0.14, 0.2, 2**0.5 - 1),
    "ribbon": Style(0.04, 0.06, 2**0.5 - 1),
    "chords": Style(0.14, 0.2, 0.5**0.5),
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
    start, end, bend = centre_lines[:, 0:2], centre_lines[:, 2:4], centre_lines[:, 4:5]
    normal = (end - start)[:, ::-1] * [1, -1]
    radial = centre_lines[:, 0:4] - np.tile(arc_centres(centre_lines), 2)
    shift = np.zeros_like(centre_lines)
    shift[:, 0:4] = np.sign(np.where(bend == 0, np.tile(normal, 2), radial).round(9)) * RIBBON / 2
    return np.stack([centre_lines + shift, centre_lines - shift], axis=1).reshape(-1, 5)


def gap(style: str, line: float) -> float:
    """How far short of a crossing's centre the lower strand stops."""
    return RIBBON / 2 if style == "ribbon" else line + 0.14
