"""The floor of a maze of hexagons, triangles or rings, and its lines.

A door is the middle of a side. A passage leaves a cell from its landing: the centre, or among
rings the point on the cell's middle circle that is in line with the door.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.jit import kernel
from labyrinth.base.options import Cell, Size
from labyrinth.geometry.curves import QUARTER, arcs
from labyrinth.geometry.lattice import Lattice, unit, xy
from labyrinth.kinds.maze import ground, lattice_carving
from labyrinth.kinds.maze.design import Gate, WalledFloor
from labyrinth.kinds.maze.ends import Border
from labyrinth.kinds.maze.network import Network
from labyrinth.kinds.maze.options import MazeOptions
from labyrinth.model.drawing import End, Frame

ABSENT = ord("#")  # in a design file, a cell that is outside the maze
_MOVE_NAMES = {
    "hex": dict(zip("123456", ("NE", "E", "SE", "SW", "W", "NW"), strict=True)),
    "triangle": {letter: letter for letter in "NESW"},
    "polar": {"L": "OA", "R": "OC"} | {letter: letter for letter in "IOCA"},
}
# The best and the greatest line width.
_WIDTHS = {"line": (0.1, 0.3), "ribbon": (0.07, 0.18), "chords": (0.16, 0.25)}
_SHORT_CELLS_SPACING = 0.58  # between the spokes into the second ring
_LABELS_REACH = 12
_INSET = 0.12  # from the middle of a wall, in the ribbon style


@dataclass(frozen=True, eq=False)
class LatticeFloor(WalledFloor):
    narrowest_door: ClassVar[float] = 2 / 3

    lattice: Lattice
    opened: Array  # for each side
    start: int
    goal: int

    @property
    def cells(self) -> str:
        return self.lattice.plan.cells

    @property
    def size(self) -> Size:
        return self.lattice.plan.room

    @cached_property
    def network(self) -> Network:
        return Network.of_lattice(self.lattice, self.opened)

    @property
    def ends(self) -> tuple[int, ...]:
        return self.start, self.goal

    @cached_property
    def gates(self) -> list[Gate]:
        lattice, found = self.lattice, []
        for cell, side in zip(self.ends, self._gate_sides, strict=True):
            if not len(side):
                found.append(Gate(lattice.centres.item(cell)))
                continue
            moves = _names(lattice, np.append(lattice.twin[side], side)).astype(str).tolist()
            place, heading = lattice.doors(side).round(9), lattice.normals(side).round(9)
            found.append(Gate(place.item(), heading.item(), *moves))
        return found

    def with_ends(self, ends: tuple[int, ...]) -> Self:
        if ends[0] == ends[1]:
            raise LabyrinthError("The start and the goal are the same cell. Move one of them.")
        return replace(self, start=ends[0], goal=ends[1])

    def carved(self, options: MazeOptions, state: Array) -> Self:
        lattice, algorithm = self.lattice, str(options.algorithm)
        if lattice.is_round and options.goal == (0, 0):
            opened = lattice_carving.round_a_court(lattice, self.start, algorithm, state)
        else:
            opened = lattice_carving.perfect(lattice, algorithm, state)
        return replace(self, opened=opened)

    def braided(self, share: float, state: Array) -> Self:
        opened = lattice_carving.braided(self.lattice, self.opened, share, state)
        return replace(self, opened=opened)

    def with_exits(self, exits: Array) -> Self:
        cell = self.lattice.cell
        numbers = np.arange(len(cell), dtype=np.int32) - self.lattice.first[cell]
        return replace(self, opened=exits[cell] >> numbers & 1 != 0)

    def border(self) -> Border:
        lattice, sides = self.lattice, ground.outer_doors(self.lattice)
        # A wall leaves room for a word above and below the maze, but not beside it.
        doors, is_cramped = lattice.doors(sides), abs(lattice.normals(sides).imag) < 0.7
        return Border(lattice.cell[sides], doors, doors, is_cramped)

    def nodes(self) -> Array:
        return np.flatnonzero(self.lattice.kept)

    def cells_of(self, nodes: Array) -> Array:
        return np.column_stack([self.lattice.row[nodes], self.lattice.col[nodes]])

    def nodes_at(self, cells: Array) -> Array:
        row_starts = np.flatnonzero(self.lattice.listed & (self.lattice.col == 0))
        nodes: Array = row_starts[cells[:, 0]] + cells[:, 1]
        return nodes

    def end_at(self, cell: Cell, name: str) -> int:
        lattice = self.lattice
        found = np.flatnonzero(lattice.kept & (lattice.row == cell[0]) & (lattice.col == cell[1]))
        if not len(found):
            first, last = (f"{row},{col}" for row, col in self.cells_of(self.nodes()[[0, -1]]))
            raise LabyrinthError(
                f"The {name} {cell[0]},{cell[1]} is outside the maze. Give --{name} "
                f"{'RING,CELL' if lattice.is_round else 'ROW,COL'} of a cell "
                f"from {first} to {last}."
            )
        return int(found[0])

    def moves(self, left: Array, reached: Array) -> Array:
        return _names(self.lattice, self.network.sides(left, reached))

    def bends(self, left: Array, reached: Array) -> Array:
        """Among rings, each passage is the arc through its door."""
        door, centres = self.lattice.doors(self.network.sides(left, reached)), self.lattice.centres
        bends: Array = np.angle((centres[reached] - door) / (door - centres[left])) * 4 / np.pi
        return bends

    def fields(self) -> dict[str, Any]:
        plan, (start, goal) = self.lattice.plan, self.cells_of(np.array(self.ends)).tolist()
        extent = {"rings": plan.rings} if plan.rings else {"cols": plan.cols, "rows": plan.rows}
        extent |= {"first": plan.first} if self.lattice.is_round else {}
        return {
            "cells": plan.cells,
            "lattice": extent | {"width": plan.room[0], "height": plan.room[1]},
            "start": start,
            "goals": [goal],
            "passages": self.rows,
        }

    def identity(self, outline: str) -> bytes:
        ends = tuple(map(tuple, self.cells_of(np.array(self.ends)).tolist()))
        heading = f"maze {self.cells} {self.lattice.plan.rings} {self.size} {ends}"
        return "\n".join([heading, *self.rows, outline]).encode()

    @cached_property
    def rows(self) -> list[str]:
        """The passages as a design file holds them."""
        lattice, bits = self.lattice, np.zeros(256, np.uint8)
        bits[list(lattice.listed_moves)] = 1 << np.arange(len(lattice.listed_moves))
        sums = np.add.reduceat(bits[lattice.move] * self.opened, lattice.first[:-1], dtype=np.uint8)
        written = np.where(lattice.kept, sums + ord("0"), ABSENT).astype(np.uint8)[lattice.listed]
        rows = np.split(written, np.flatnonzero(np.diff(lattice.row[lattice.listed])) + 1)
        return [row.tobytes().decode() for row in rows]

    def frame(self, style: str, ends: tuple[End, ...]) -> Frame:
        lattice, inside = self.lattice, self.lattice.inside.copy()
        is_tight = lattice.is_round and lattice.plan.first > ground.LONG_CELLS
        for end in ends:  # Labels keep off the true rim, and may use the squares that stick out.
            col, row = int(end.x + end.dx), int(end.y + end.dy)
            near = inside[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2]
            near &= not (end.dx or end.dy) or near.sum() == inside.sum()
        apart = abs(lattice.doors(lattice.rim)[:, None] - [gate.place for gate in self.gates])
        # Whole cells, or a label might slip in behind the rim.
        cells = np.unique(lattice.cell[lattice.rim[apart.min(axis=1) < _LABELS_REACH]])
        sides = [side for cell in cells for side in range(*lattice.first[cell : cell + 2])]
        one, other = lattice.ends(np.array(sides, int))
        stops = lattice.between(one[:, None], other[:, None], np.linspace(0, 1, 5))
        rim = lattice.lines(stops[:, :-1].ravel(), stops[:, 1:].ravel())
        spacing = _SHORT_CELLS_SPACING if is_tight else 1
        return Frame(inside, ends, rim, *_WIDTHS[style], spacing)

    def surroundings(self) -> tuple[Array, Array]:
        lattice = self.lattice
        sides = np.flatnonzero(~lattice.kept[lattice.cell])
        twins = lattice.twin[sides]
        sides = sides[(twins < 0) | ((sides < twins) & ~lattice.kept[lattice.cell[twins]])]
        return lattice.along(lattice.rim), lattice.along(sides)

    def lines(self, style: str, with_rim: bool = True) -> Array:
        opened = self.opened.copy()
        opened[np.concatenate(self._gate_sides) if with_rim else self.lattice.rim] = True
        draw = {"chords": _centre_lines, "ribbon": _inset_walls}.get(style, _walls)
        return draw(self.lattice, opened)

    def stroke(self, route: Array, enters: bool, leaves: bool) -> Array:
        lattice, sides = self.lattice, self.network.sides(route[:-1], route[1:])
        first, last = (
            np.append(lattice.doors(gate), _landings(lattice, gate))
            if len(gate) and is_passed
            else lattice.centres[[cell]]
            for gate, is_passed, cell in zip(
                self._gate_sides, (enters, leaves), route[[0, -1]], strict=True
            )
        )
        steps = _landings(lattice, np.column_stack([sides, lattice.twin[sides]]).ravel())
        points = np.concatenate([first, steps, last[::-1]]).round(9)
        return _with_length(lattice, points[:-1], points[1:])

    @cached_property
    def _gate_sides(self) -> list[Array]:
        """For each end, its side in the outer wall, if it has one."""
        border = ground.outer_doors(self.lattice)
        return [border[self.lattice.cell[border] == cell] for cell in self.ends]


def _names(lattice: Lattice, sides: Array) -> Array:
    """The name of the move through each side."""
    known = _MOVE_NAMES[lattice.plan.cells]
    table = np.zeros(128, "S5" if lattice.is_round else "S2")
    if lattice.is_round:  # From the centre: turn past so many doors from the top, and go out.
        half = lattice.plan.first // 2
        turns = ["C" * n for n in range(half)] + ["A" * n for n in range(half, 0, -1)]
        known = known | {str(n): f"{turn}O" for n, turn in enumerate(turns, start=1)}
    table[list(map(ord, known))] = list(known.values())
    named: Array = table[lattice.move[sides]]
    return named


def _walls(lattice: Lattice, opened: Array) -> Array:
    """Each closed wall once, in strokes, which halves the size of a file."""
    closed = lattice.kept[lattice.cell] & ~opened
    closed[lattice.twin[closed]] = True
    sides = np.empty(np.count_nonzero(closed) // 2, np.int32)
    _chain(lattice.following, lattice.twin, closed, sides)
    return lattice.along(sides)


def _inset_walls(lattice: Lattice, opened: Array) -> Array:
    """Each corridor's own outline: a line beside each wall, and an arc round each wall's end."""
    sides = np.flatnonzero(lattice.kept[lattice.cell] & (~opened | (lattice.beyond < 0)))
    after: Array = lattice.following[sides]
    while (is_door := opened[after] & (lattice.beyond[after] >= 0)).any():
        after[is_door] = lattice.following[lattice.twin[after[is_door]]]
    after, (start, corner) = np.searchsorted(sides, after), lattice.ends(sides)
    bends, inwards = lattice.lines(start, corner)[:, 4], -lattice.normals(sides)
    twist = np.exp(1j * bends * QUARTER / 2)
    here, there = inwards * twist, (inwards / twist)[after]
    turn = np.angle(there / here * 1j**0.5) - np.pi / 4  # A half turn is to the left.
    is_nook = turn > -1e-6
    mitre = here * np.exp(0.5j * turn) / np.cos(turn * is_nook / 2)
    end, first = corner + _INSET * np.where(is_nook, mitre, here), np.empty_like(start)
    first[after] = corner + _INSET * np.where(is_nook, mitre, there)
    beside = np.column_stack([xy(first), xy(end), bends])
    if lattice.is_round:
        swept = np.angle((end - lattice.middle) / (first - lattice.middle)) / QUARTER
        beside[:, 4] = np.where(bends, swept, 0)
    tips = corner[~is_nook]
    round_ends = arcs(tips.real, tips.imag, _INSET, np.angle(here[~is_nook]), turn[~is_nook])
    return np.concatenate([beside[~opened[sides]], round_ends]).round(9)


def _centre_lines(lattice: Lattice, opened: Array) -> Array:
    """The middle of each passage, none of it twice. One through the rim ends at its door."""
    sides = np.flatnonzero(opened)
    inner, landing = lattice.beyond[sides] >= 0, _landings(lattice, sides)
    far = np.where(inner, _landings(lattice, lattice.twin[sides]), lattice.doors(sides))
    once = ~inner | (sides < lattice.twin[sides])
    starts, ends = [landing[once]], [far[once]]
    if lattice.is_round:  # Join the landings in each cell, from one to the next clockwise.
        cells = np.flatnonzero(lattice.kept)
        cell: Array
        stops: Array
        cell, stops = (
            np.append(lattice.cell[sides], cells),
            np.append(landing, lattice.centres[cells]),
        )
        spokes: Array = lattice.centres[cell] - lattice.middle
        turn = np.angle((stops - lattice.middle) * spokes.conj())
        order = np.lexsort((turn, cell))
        alike = np.diff(cell[order]) == 0
        starts.append(stops[order][:-1][alike])
        ends.append(stops[order][1:][alike])
    return _with_length(lattice, np.concatenate(starts), np.concatenate(ends))


def _landings(lattice: Lattice, sides: Array) -> Array:
    centres: Array = lattice.centres[lattice.cell[sides]]
    if not lattice.is_round:
        return centres
    middle = lattice.middle
    points: Array = middle + abs(centres - middle) * unit(lattice.doors(sides) - middle)
    return points


def _with_length(lattice: Lattice, start: Array, end: Array) -> Array:
    kept = abs(end - start) > 1e-6
    return lattice.lines(start[kept], end[kept]).round(9)


@kernel
def _chain(following: Array, twin: Array, undrawn: Array, sides: Array) -> None:
    """List one side of each wall, going on from its end for as long as another wall does."""
    count = 0
    for first in range(len(undrawn)):
        side = first
        while side >= 0 and undrawn[side]:
            undrawn[side] = undrawn[twin[side]] = False
            sides[count], back = side, twin[side]
            count += 1
            side = following[side]
            while side >= 0 and side != back and not undrawn[side]:
                side = following[twin[side]] if twin[side] >= 0 else -1
