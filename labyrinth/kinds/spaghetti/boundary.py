"""Ports, and how the ports on a shape's edge become endpoints and U-turns.

Tiles are numbered row by row on a grid with a border of empty cells, and a port is four times
its tile's number plus its side. Sides are numbered so that a strand which enters a tile of
type t by side s leaves by side s ^ t, and so that s ^ 3 is the opposite side.
"""

import math
from dataclasses import dataclass

import numpy as np

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Size

SIDES = "NWES"
NORTH, WEST, EAST, SOUTH = range(4)
OVERPASS = 3
DX = np.array([0, -1, 1, 0])
DY = np.array([-1, 0, 0, 1])
CLOCKWISE = np.array([EAST, NORTH, SOUTH, WEST])

_LABEL_ROOM = 3  # Empty cells that an endpoint would like in front of it.


@dataclass(frozen=True, eq=False)
class Boundary:
    inside: Array  # rows x cols, true where there is a tile
    endpoints: Array  # the port of each label
    turns: Array  # pairs of ports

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
    def links(self) -> Array:
        """For each port, the one that it faces, or 0. Squares need none: theirs follow by sums."""
        return np.zeros(0, np.int32)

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
    following = np.searchsorted(ports, next_ports(inside, ports)).tolist()
    seen = [False] * len(ports)
    rings = []
    for index in range(len(ports)):
        ring = []
        while not seen[index]:
            seen[index] = True
            ring.append(index)
            index = following[index]
        if ring:
            rings.append(ports[ring])
    return rings


def tight_cells(inside: Array) -> Array:
    """Empty cells in gaps so narrow that U-turns from the two sides would touch."""
    filled = np.pad(inside, 1)
    corner = filled[:-1, :-1] | filled[:-1, 1:] | filled[1:, :-1] | filled[1:, 1:]
    tight = np.zeros_like(filled)
    upright = corner[:-1] & corner[1:] & ~filled[1:-1, :-1] & ~filled[1:-1, 1:]
    level = corner[:, :-1] & corner[:, 1:] & ~filled[:-1, 1:-1] & ~filled[1:, 1:-1]
    tight[1:-1, :-1] |= upright
    tight[1:-1, 1:] |= upright
    tight[:-1, 1:-1] |= level
    tight[1:, 1:-1] |= level
    return tight[1:-1, 1:-1]


def close_slots(inside: Array) -> Array:
    while (tight := tight_cells(inside)).any():
        inside = inside | tight
    return inside


def spread(inside: Array, paths: int) -> Boundary:
    """Space the endpoints evenly round the outer edge and join all other ports in pairs."""
    outer, *holes = contours(inside)
    places = even_places(len(outer), paths)
    turning = np.concatenate([np.delete(outer, places), *holes])
    return Boundary(inside, outer[places], turning.reshape(-1, 2))


def even_places(ports: int, paths: int) -> Array:
    if paths > limits.MAX_PATHS:
        raise LabyrinthError(
            f"{paths:,} paths is past the limit of {limits.MAX_PATHS:,}. Lower --paths."
        )
    labels = np.arange(2 * paths)
    return labels + 2 * (labels * (ports // 2 - paths) // (2 * paths))


def openness_of(inside: Array, ports: Array) -> Array:
    """A score for the room that a label would have in front of each port."""
    filled = np.pad(inside, _LABEL_ROOM)
    row, col = np.divmod(ports >> 2, inside.shape[1] + 2)
    row, col, side = row - 1 + _LABEL_ROOM, col - 1 + _LABEL_ROOM, ports & 3
    return -sum(
        (
            filled[
                row + out * DY[side] + across * DX[side], col + out * DX[side] + across * DY[side]
            ]
            * (1 if across else 8)
            for out in range(1, _LABEL_ROOM + 1)
            for across in (-1, 0, 1)
        ),
        np.zeros(len(ports)),
    )
