"""Ports, and how the ports on a shape's edge become endpoints and U-turns.

Tiles are numbered row by row on a grid with a border of empty cells, and a port is four times
its tile's number plus its side. Sides are numbered so that a strand which enters a tile of
type t by side s leaves by side s ^ t, and so that s ^ 3 is the opposite side.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ParamSpec, Self, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Size
from labyrinth.geometry.curves import straight
from labyrinth.geometry.lattice import cycles

SIDES = "NWES"
NORTH, WEST, EAST, SOUTH = range(4)
OVERPASS = 3
DX = np.array([0, -1, 1, 0])
DY = np.array([-1, 0, 0, 1])
CLOCKWISE = np.array([EAST, NORTH, SOUTH, WEST])
Given = ParamSpec("Given")
Result = TypeVar("Result")

STUB = 0.5  # how far a mark stands from its port
_CRAMPED_STUB = 0.18


@dataclass(frozen=True, eq=False)
class Boundary:
    inside: Array  # rows x cols, true where there is a tile
    endpoints: Array = field(default_factory=lambda: np.zeros(0, np.int64))  # each label's port
    turns: Array = field(default_factory=lambda: np.zeros((0, 2), np.int64))  # pairs of ports

    @property
    def paths(self) -> int:
        return len(self.endpoints) // 2

    @property
    def cells(self) -> str:
        return "square"

    @property
    def room(self) -> Size:
        return self.inside.shape[1], self.inside.shape[0]

    @property
    def squares(self) -> Array:
        """Which unit squares of the room the puzzle covers."""
        return self.inside

    @property
    def is_whole(self) -> bool:
        """Whether no mask or site has shaped the grid."""
        return bool(self.inside.all())

    @property
    def links(self) -> Array:
        """For each port, the one that it faces, or 0. Squares need none: theirs follow by sums."""
        return np.zeros(0, np.int32)

    def fields(self) -> dict[str, Any]:
        """What a design file holds to name the cells. Squares need nothing."""
        return {}

    def beside(self, others: Sequence[Self]) -> Self:
        """One boundary for separate parts of a grid. The others' labels follow these."""
        parts = [self, *others]
        return replace(
            self,
            inside=np.any([part.inside for part in parts], axis=0),
            endpoints=np.concatenate([part.endpoints for part in parts]),
            turns=np.concatenate([part.turns for part in parts]),
        )

    def enlarged(self, growth: float) -> str:
        """The flag for a grid that many times as wide."""
        return "--size {}x{}".format(*(math.ceil(side * growth) for side in self.room))

    def centres(self, tiles: Array) -> Array:
        row, col, _ = self.locate(4 * tiles)
        return np.stack([col + 0.5, row + 0.5], axis=-1)

    def locate(self, ports: Array) -> tuple[Array, Array, Array]:
        """The row, column and side of each port."""
        row, col = np.divmod(ports >> 2, self.inside.shape[1] + 2)
        return row - 1, col - 1, ports & 3

    def midpoints(self, ports: Array) -> Array:
        """The x and y at which each port lies."""
        row, col, side = self.locate(ports)
        return np.stack([col + 0.5 + DX[side] / 2, row + 0.5 + DY[side] / 2], axis=-1)


def port_at(cols: int, row: Array, col: Array, side: Array) -> Array:
    ports: Array = 4 * ((row + 1) * (cols + 2) + col + 1) + side
    return ports


def cell_steps(inside: Array) -> Array:
    """How a tile's number changes across each side."""
    steps: Array = DY * (inside.shape[1] + 2) + DX
    return steps


def edge_ports(inside: Array) -> Array:
    """Every port that faces no tile, in rising order."""
    filled = np.pad(inside, 1).ravel()
    found = [
        4 * np.flatnonzero(filled & ~np.roll(filled, -step)) + side
        for side, step in enumerate(cell_steps(inside))
    ]
    return np.sort(np.concatenate(found))


def next_ports(inside: Array, ports: Array) -> Array:
    """The edge port that follows each one, keeping the tiles on the right."""
    filled, steps = np.pad(inside, 1).ravel(), cell_steps(inside)
    tile, side = ports >> 2, ports & 3
    heading = CLOCKWISE[side]
    ahead = tile + steps[heading]
    diagonal = ahead + steps[side]
    following: Array = np.select(
        [filled[diagonal], filled[ahead]],
        [4 * diagonal + (heading ^ 3), 4 * ahead + side],
        4 * tile + heading,
    )
    return following


def contours(inside: Array) -> list[Array]:
    """The ports round the outside, clockwise from the top left, and then round each hole."""
    ports = edge_ports(inside)
    return cycles(ports, next_ports(inside, ports))


def slots(filled: Array) -> tuple[Array, Array]:
    """Pairs of empty cells in gaps so narrow that U-turns from the two sides would touch.

    The pairs that lie side by side come first, and then those that lie one above the other.
    """
    corner = filled[:-1, :-1] | filled[:-1, 1:] | filled[1:, :-1] | filled[1:, 1:]
    upright = corner[:-1] & corner[1:] & ~filled[1:-1, :-1] & ~filled[1:-1, 1:]
    level = corner[:, :-1] & corner[:, 1:] & ~filled[:-1, 1:-1] & ~filled[1:, 1:-1]
    return upright, level


def tight_cells(inside: Array) -> Array:
    """The cells of all slots."""
    upright, level = slots(np.pad(inside, 1))
    tight: Array = upright[:, :-1] | upright[:, 1:] | level[:-1] | level[1:]
    return tight


def close_slots(inside: Array) -> Array:
    while (tight := tight_cells(inside)).any():
        inside = inside | tight
    return inside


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
def turn_arcs(boundary: Boundary) -> tuple[Array, Array]:
    """The U-turns' arcs, and for each arc a port of its turn.

    Two neighbouring edge ports share a corner of the grid, and the U-turn between them is one to
    three quarter circles about that corner.
    """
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
def stub_lines(boundary: Boundary, style: str) -> tuple[Array, Array]:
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
    reach = np.where(cramped, 0 if style == "chords" else _CRAMPED_STUB, STUB)[:, None]
    lines = straight(*start.T, *(start + (out + across) * reach).T)
    lines[:, 4] = bend
    return lines, np.where(bend[:, None] == 0, out, across)


def _direction(side: Array) -> Array:
    return np.stack([DX[side], DY[side]], axis=-1)
