"""The lines outside the tiles: U-turns, and the stubs that lead to the labels.

Two neighbouring edge ports share a corner of the grid, and the U-turn between them is one to
three quarter circles about that corner.
"""

from collections.abc import Callable, Sequence
from typing import ParamSpec, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices
from labyrinth.geometry.curves import straight
from labyrinth.kinds.spaghetti.boundary import (
    CLOCKWISE,
    DX,
    DY,
    Boundary,
    cell_steps,
    next_ports,
    tight_cells,
)
from labyrinth.kinds.spaghetti.options import SpaghettiOptions
from labyrinth.kinds.spaghetti.styles import RIBBON, STYLES, spacing, styled
from labyrinth.model.drawing import End, Frame
from labyrinth.model.kind import Grain

Given = ParamSpec("Given")
Result = TypeVar("Result")

OVERHANG = _STUB = 0.5
_CRAMPED_STUB = 0.18


def grain(choices: Choices, style: str) -> Grain:
    cells = choices.of(SpaghettiOptions).cells
    return Grain(spacing(style, cells), OVERHANG, stroke=3 if cells == "square" else 6)


def ends(
    labels: Sequence[str], marks: Array, ways: Array, rings: Sequence[bool]
) -> tuple[End, ...]:
    return tuple(
        End(label, x, y, dx, dy, "ring" if ring else "dot")
        for label, (x, y), (dx, dy), ring in zip(
            labels, marks.tolist(), ways.tolist(), rings or [False] * len(labels), strict=True
        )
    )


def remembered(function: Callable[Given, Result]) -> Callable[Given, Result]:
    """Work it out once for a boundary, which a design shares with its blank and its like."""
    known: WeakKeyDictionary[object, dict[object, Result]] = WeakKeyDictionary()

    def recall(*given: Given.args, **named: Given.kwargs) -> Result:
        results = known.setdefault(given[0], {})
        if given[1:] not in results:
            results[given[1:]] = function(*given, **named)
        return results[given[1:]]

    return recall


@remembered
def frame(
    boundary: Boundary, style: str, labels: tuple[str, ...], rings: tuple[bool, ...]
) -> Frame:
    stub_lines, outward = stubs(boundary, style)
    lines = styled(np.concatenate([turns(boundary)[0], stub_lines]), style)
    marked = ends(labels, stub_lines[:, 2:4], outward, rings)
    return framed(boundary.inside, marked, lines, style, "square")


def framed(inside: Array, marked: tuple[End, ...], rim: Array, style: str, cells: str) -> Frame:
    look, is_ribbon = STYLES[style], style == "ribbon"
    return Frame(
        inside,
        marked,
        rim,
        look.line,
        look.widest_line,
        spacing(style, cells),
        OVERHANG,
        ruled=cells == "square",
        boldest_line=0 if is_ribbon else round(0.8 * spacing("line", cells), 2),
        ribbon=RIBBON * is_ribbon,
    )


@remembered
def turns(boundary: Boundary) -> tuple[Array, Array]:
    """The U-turns' arcs, and for each arc a port of its turn."""
    one, other = boundary.turns.T
    forward = next_ports(boundary.inside, one) == other
    first, second = np.where(forward, one, other), np.where(forward, other, one)
    if np.any(next_ports(boundary.inside, first) != second):
        raise LabyrinthError(
            "This design cannot be drawn: a turn joins ports that are not neighbours. "
            "Join each boundary port to the one beside it."
        )
    if tight_cells(boundary.inside).any():
        raise LabyrinthError(
            "This design cannot be drawn: lines would touch in a gap one tile wide. "
            "Make every gap and hole at least two tiles wide."
        )
    side, last_side = first & 3, second & 3
    quarters = np.select([last_side == side, last_side == CLOCKWISE[side]], [2, 3], 1)
    corner = boundary.midpoints(first) + _direction(CLOCKWISE[side]) / 2
    spokes = [CLOCKWISE[side] ^ 3]
    for _ in range(3):
        spokes.append(CLOCKWISE[spokes[-1]])
    points = corner[:, None] + _direction(np.stack(spokes, axis=1)) / 2
    arcs = np.concatenate([points[:, :-1], points[:, 1:], np.ones((len(first), 3, 1))], axis=2)
    return arcs[np.arange(3) < quarters[:, None]], np.repeat(first, quarters)


@remembered
def stubs(boundary: Boundary, style: str) -> tuple[Array, Array]:
    """One segment from each endpoint's port to its mark, and the heading at the mark.

    In an inside corner of a shape, a straight stub would hit its neighbour's line. There it
    curves away, or stays short if it has no room to.
    """
    ports = boundary.endpoints
    filled, steps = np.pad(boundary.inside, 2).ravel(), cell_steps(np.pad(boundary.inside, 1))
    row, col, side = boundary.locate(ports)
    ahead = (row + 2) * (boundary.inside.shape[1] + 4) + col + 2 + steps[side]
    right = CLOCKWISE[side]
    bend = filled[ahead - steps[right]].astype(int) - filled[ahead + steps[right]]
    followed = np.isin(next_ports(boundary.inside, ports), ports)
    cramped = (bend != 0) & (followed | np.isin(ports, next_ports(boundary.inside, ports)))
    bend[cramped] = 0
    start, out, across = (
        boundary.midpoints(ports),
        _direction(side),
        _direction(right) * bend[:, None],
    )
    # Chords are for the ground, where even a short stub would thin the wall beside it.
    reach = np.where(cramped, 0 if style == "chords" else _CRAMPED_STUB, _STUB)[:, None]
    lines = straight(*start.T, *(start + (out + across) * reach).T)
    lines[:, 4] = bend
    return lines, np.where(bend[:, None] == 0, out, across)


def _direction(side: Array) -> Array:
    return np.stack([DX[side], DY[side]], axis=-1)
