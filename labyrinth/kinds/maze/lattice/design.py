"""A maze of hexagons, triangles or rings as a puzzle: saved, drawn and solved."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Cell
from labyrinth.geometry.lattice import Lattice, xy
from labyrinth.geometry.tilings import Plan, planned
from labyrinth.kinds.maze.fields import damaged, read_common, read_ends, read_rows, whole_numbers
from labyrinth.kinds.maze.lattice import doors, ground, lines
from labyrinth.kinds.maze.meshes import Gate, MeshMaze
from labyrinth.kinds.maze.passages import Passages
from labyrinth.model.course import Course
from labyrinth.model.drawing import Corridors, Frame

# The best and the greatest line width.
_WIDTHS = {"line": (0.1, 0.3), "ribbon": (0.07, 0.18), "chords": (0.16, 0.25)}
_SHORT_CELLS_SPACING = 0.58  # between the spokes into the second ring
_LABELS_REACH = 12
_ABSENT = ord("#")


@dataclass(frozen=True, eq=False, repr=False)
class LatticeMaze(MeshMaze):
    door: ClassVar[float] = 2 / 3

    lattice: Lattice
    opened: Array  # for each side
    start: int
    goal: int
    title: str | None = None
    seed: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    outline: str | None = None

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "LatticeMaze":
        common = read_common(fields, {"cells", "lattice", "passages", "outline"})
        whole = ground.built(_read_plan(fields["cells"], fields.get("lattice")))
        rows = read_rows(fields, "passages", b"#01234567"[: 1 + 2 ** len(whole.listed_moves)])
        if list(map(len, rows)) != np.bincount(whole.row[whole.listed]).tolist():
            raise damaged("passages", "one character for each cell of the lattice")
        written = np.full(len(whole.kept), _ABSENT, np.uint8)
        written[whole.listed] = list("".join(rows).encode())
        lattice = whole.keeping(written != _ABSENT)
        (sides, places), opened = lattice.walls(), np.zeros(len(lattice.cell), bool)
        opened[sides] = opened[lattice.twin[sides]] = written[lattice.cell[sides]] >> places & 1
        start, goal = read_ends(fields, one_goal=True)
        ends = cell_at(lattice, start, "start"), cell_at(lattice, goal, "goal")
        maze = cls(lattice, opened, *ends, **common)
        if maze._rows != rows or start == goal or (lattice.kept & ~ground.in_room(lattice)).any():
            raise damaged("passages", "between cells that lie in the room, with two ends")
        return maze

    def fields(self) -> dict[str, Any]:
        plan, (start, goal) = self.lattice.plan, self.end_cells()
        extent = {"rings": plan.rings} if plan.rings else {"cols": plan.cols, "rows": plan.rows}
        extent |= {"first": plan.first} if self.lattice.is_round else {}
        return self._common_fields() | {
            "cells": plan.cells,
            "lattice": extent | {"width": plan.room[0], "height": plan.room[1]},
            "start": list(start),
            "goals": [list(goal)],
            "passages": self._rows,
        }

    @property
    def cells(self) -> str:
        return self.lattice.plan.cells

    @property
    def size(self) -> tuple[int, int]:
        """In grid units, which are not cells."""
        return self.lattice.plan.room

    def identity(self) -> bytes:
        plan = self.lattice.plan
        heading = f"maze {plan.cells} {plan.rings} {plan.room} {self.end_cells()}"
        return "\n".join([heading, *self._rows, self.outline or ""]).encode()

    @cached_property
    def passages(self) -> Passages:
        return Passages(self.lattice, self.opened)

    @cached_property
    def gates(self) -> tuple[Gate, Gate]:
        lattice, found = self.lattice, []
        for cell, side in zip((self.start, self.goal), self._gate_sides, strict=True):
            if not len(side):
                found.append(Gate(lattice.centres.item(cell)))
                continue
            moves = self.names(np.append(lattice.twin[side], side)).astype(str).tolist()
            place, heading = lattice.doors(side).round(9), lattice.normals(side).round(9)
            found.append(Gate(place.item(), heading.item(), *moves))
        return found[0], found[1]

    def names(self, sides: Array) -> Array:
        return doors.names(self.lattice, sides)

    def rows_and_cols(self, cells: Array) -> Array:
        return np.column_stack([self.lattice.row[cells], self.lattice.col[cells]])

    def with_ends(self, start: Cell | None, goal: Cell | None) -> Self:
        first = cell_at(self.lattice, start, "start") if start else self.start
        last = cell_at(self.lattice, goal, "goal") if goal else self.goal
        if first == last:
            raise LabyrinthError("The start and the goal are the same cell. Move one of them.")
        return replace(self, start=first, goal=last)

    def bare_frame(self, style: str) -> Frame:
        lattice = self.lattice
        is_tight = lattice.is_round and lattice.plan.first > ground.LONG_CELLS
        ends, inside = self._ends(), lattice.inside.copy()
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
        return lattice.lines(*lattice.ends(lattice.rim)), lattice.lines(*lattice.ends(sides))

    def corridors(self, style: str) -> Corridors:
        return Corridors(self._lines("chords"), np.zeros((0, 2)))

    def course(self, style: str) -> Course:
        """Among rings, each passage is the arc through its door."""
        lattice, sides = self.lattice, self.lattice.walls()[0]
        sides, place = sides[self.opened[sides]], np.cumsum(lattice.kept) - 1
        joined = np.column_stack([lattice.cell[sides], lattice.beyond[sides]])
        (here, there), door = lattice.centres[joined.T], lattice.doors(sides)
        return Course(
            places=xy(lattice.centres[lattice.kept]),
            passages=place[joined],
            bends=np.angle((there - door) / (door - here)) * 4 / np.pi,
            ends=(int(place[self.start]), int(place[self.goal])),
            moves=self.names(np.column_stack([sides, lattice.twin[sides]])),
        )

    def stroke(self, sides: Array, is_whole: bool) -> Array:
        lattice, (way_in, way_out) = self.lattice, self._gate_sides
        first, last = (
            np.append(lattice.doors(gate), lines.landings(lattice, gate))
            if len(gate)
            else lattice.centres[[cell]]
            for gate, cell in ((way_in, self.start), (way_out, self.goal))
        )
        return lines.route_line(lattice, sides, first if is_whole else first[:0], last[::-1])

    @cached_property
    def _gate_sides(self) -> list[Array]:
        """For each end, its side in the outer wall, if it has one."""
        border = doors.doors(self.lattice)
        return [border[self.lattice.cell[border] == cell] for cell in (self.start, self.goal)]

    def _lines(self, style: str) -> Array:
        opened = self.opened.copy()
        opened[self.lattice.rim if self.outline else np.concatenate(self._gate_sides)] = True
        draw = {"chords": lines.centre_lines, "ribbon": lines.inset_walls}.get(style, lines.walls)
        return draw(self.lattice, opened)

    @cached_property
    def _rows(self) -> list[str]:
        lattice, bits = self.lattice, np.zeros(256, np.uint8)
        bits[list(lattice.listed_moves)] = 1 << np.arange(len(lattice.listed_moves))
        sums = np.add.reduceat(bits[lattice.move] * self.opened, lattice.first[:-1], dtype=np.uint8)
        written = np.where(lattice.kept, sums + ord("0"), _ABSENT).astype(np.uint8)[lattice.listed]
        rows = np.split(written, np.flatnonzero(np.diff(lattice.row[lattice.listed])) + 1)
        return [row.tobytes().decode() for row in rows]


def cell_at(lattice: Lattice, cell: Cell, name: str) -> int:
    found = np.flatnonzero(lattice.kept & (lattice.row == cell[0]) & (lattice.col == cell[1]))
    if not len(found):
        first, last = (
            f"{lattice.row[n]},{lattice.col[n]}" for n in lattice.kept.nonzero()[0][[0, -1]]
        )
        raise LabyrinthError(
            f"The {name} {cell[0]},{cell[1]} is outside the maze. Give --{name} "
            f"{'RING,CELL' if lattice.is_round else 'ROW,COL'} of a cell from {first} to {last}."
        )
    return int(found[0])


def _read_plan(cells: str, stored: object) -> Plan:
    if cells not in ground.PITCHES:
        raise damaged("cells", f"rows of text, or one of {', '.join(ground.PITCHES)}")
    extent = ["first", "rings"] if cells == "polar" else ["cols", "rows"]
    if cells != "polar" and isinstance(stored, dict) and "rings" in stored:
        extent = ["rings"]
    numbers = whole_numbers(stored, "lattice", (*extent, "width", "height"), 2 * limits.MAX_SIDE)
    room = numbers.pop("width"), numbers.pop("height")
    if numbers.get("first", 8) not in (ground.LONG_CELLS, 8):
        raise damaged("lattice", f"one with {ground.LONG_CELLS} or 8 cells in its first ring")
    plan = planned(cells, ground.PITCHES[cells], **numbers)
    ground.check_count(plan)
    if room[0] * room[1] > 2 * limits.MAX_TILES:
        raise damaged("lattice", "of a smaller width and height")
    return plan._replace(room=room)
