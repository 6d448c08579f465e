"""A maze of square cells as a puzzle: saved, drawn and solved."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.options import Cell, Choices
from labyrinth.geometry.curves import polyline, segments
from labyrinth.kinds.maze import course, graph, lines
from labyrinth.kinds.maze.automaton import Automaton
from labyrinth.kinds.maze.common import AnyMaze, AnySolution, end_at
from labyrinth.kinds.maze.ends import gates
from labyrinth.kinds.maze.fields import grid_fields, read_common, read_grid
from labyrinth.kinds.maze.figures import Measures, measure
from labyrinth.kinds.maze.grid import CROSSING, EAST_WEST_OVER, SIDES, STEPS, Grid
from labyrinth.kinds.maze.integer_form import IntegerForm, integer_form
from labyrinth.kinds.maze.solvers import find_route
from labyrinth.kinds.maze.text import block_text
from labyrinth.model.course import Course
from labyrinth.model.design import Crossing
from labyrinth.model.drawing import Corridors, End, Frame
from labyrinth.text.words import say

# The best and the greatest line width.
_WIDTHS = {"line": (0.1, 0.4), "ribbon": (0.07, 0.2), "chords": (0.16, 0.25), "blocks": (0.4, 1.0)}


@dataclass(frozen=True, eq=False, repr=False)
class Maze(AnyMaze):
    grid: Grid
    title: str | None = None
    seed: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    outline: str | None = None

    def __repr__(self) -> str:
        return f"<Maze {self.id}: {self.grid.cols}x{self.grid.rows}>"

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "Maze":
        common = read_common(fields, {"unit", "cells", "outline"})
        return cls(read_grid(fields), **common)

    def fields(self) -> dict[str, Any]:
        return self._common_fields() | grid_fields(self.grid)

    @property
    def size(self) -> tuple[int, int]:
        return self.grid.cols, self.grid.rows

    def identity(self) -> bytes:
        grid = self.grid
        heading = f"maze {grid.unit} {grid.cols}x{grid.rows} {grid.start} {sorted(grid.goals)}\n"
        return heading.encode() + grid.openings.tobytes() + (self.outline or "").encode()

    def solve(self, method: str = "bfs") -> "MazeSolution":
        route = self.measures.route if method == "bfs" else find_route(self.grid, method)
        return MazeSolution(self, route, self.measures)

    def idle(self, choices: Choices) -> dict[str, str]:
        if self.settings.get("weave") and not self.grid.woven:
            return {"weave": "in a maze with no room for a crossing"}
        fixed = [name for name in ("unicursal", "reveal") if self.settings.get(name)]
        if fixed and "size" in choices.flags:
            return {"difficulty": f"with --{fixed[0]} and --size"}
        return {}

    def graph(self) -> dict[Cell, list[Cell]]:
        return graph.adjacency(self.grid)

    def end_cells(self) -> tuple[Cell, ...]:
        return self.grid.start, *self.grid.goals

    def centres_of(self, cells: Array) -> Array:
        return cells[:, ::-1] + 0.5

    def with_ends(self, start: Cell | None, goal: Cell | None) -> Self:
        goals = (goal,) if goal else self.grid.goals
        return replace(self, grid=replace(self.grid, start=start or self.grid.start, goals=goals))

    def integer_form(self) -> IntegerForm:
        return integer_form(self.grid)

    def automaton(self) -> Automaton:
        return Automaton(self.grid)

    @cached_property
    def measures(self) -> Measures:
        return measure(self.grid)

    def to_text(self, route: Array | None = None) -> str:
        return block_text(self.grid, route)

    def _remark(self) -> str:
        if self.settings.get("reveal"):
            return say("Colour it in, and a picture appears.")
        return say("Paths cross over and under each other.") if self.grid.woven else ""

    def bare_frame(self, style: str) -> Frame:
        ends = (_end(not n, cell, side) for n, (cell, side) in enumerate(self.gates))
        inside = self.grid.inside | (self.grid.unit == "square")
        line, widest = _WIDTHS[self._look(style)]
        return Frame(inside, tuple(ends), segments([]), line, widest, spacing=1.0)

    def _lines(self, style: str) -> Array:
        match self._look(style):
            case "chords":
                return lines.centre_lines(self.grid.openings, stub=0.15)
            case "blocks":
                return lines.block_walls(~self.grid.inside)
            case "ribbon":
                return lines.inset_walls(self.with_gates(self.grid.openings))
        return lines.walls(self.with_gates(self.grid.openings), with_rim=not self.outline)

    def surroundings(self) -> tuple[Array, Array]:
        return lines.sides_round(self.grid.inside, 1), lines.sides_round(self.grid.inside, 0)

    def corridors(self, style: str) -> Corridors:
        crossings = np.argwhere(self.grid.openings & CROSSING)[:, ::-1] + 0.5
        return Corridors(lines.centre_lines(self.with_gates(self.grid.openings & SIDES)), crossings)

    def course(self, style: str) -> Course:
        return course.of_grid(self.grid)

    def gate_moves(self) -> tuple[str, str]:
        return course.gate_moves(self.grid)

    def is_route(self, moves: str) -> bool:
        return course.leads_to_goal(self.grid, moves)

    @cached_property
    def gates(self) -> list[tuple[Cell, int]]:
        return gates(self.grid)

    def with_gates(self, openings: Array) -> Array:
        opened = openings.copy()
        for cell, side in self.gates:
            opened[cell] |= side
        return opened

    def _look(self, style: str) -> str:
        if style == "line" and self.grid.woven:
            return "ribbon"
        return "blocks" if style == "line" and self.grid.unit == "square" else style


@dataclass(frozen=True, eq=False)
class MazeSolution(AnySolution):
    maze: Maze

    def crossings(self) -> list[Crossing]:
        openings, route = self.maze.grid.openings, [] if self.route is None else self.route.tolist()
        passed = {(*cell, cell[0] == ahead[0]): 0 for cell, ahead in pairwise(route)}
        found = []
        for row, col in np.argwhere(openings & CROSSING).tolist():
            level = bool(openings[row, col] & EAST_WEST_OVER)
            over, under = (passed.get((row, col, way)) for way in (level, not level))
            found.append(Crossing(col + 0.5, row + 0.5, 0 if level else 90, over, under))
        return found

    def _spelled(self, route: Array) -> str:
        return _by_move(route, b"NESW").tobytes().decode()

    def _stroke(self) -> Array:
        assert self.route is not None
        sides = dict(self.maze.gates[::-1])
        way_in, way_out = sides.get(tuple(self.route[0].tolist()), 0), self.maze.gates[-1][1]
        ends = self.route[[0, -1]] + np.array([STEPS.get(s, (0, 0)) for s in (way_in, way_out)]) / 2
        return polyline(np.vstack([ends[0], self.route, ends[1]])[:, ::-1] + 0.5)

    def _route_segments(self) -> Array:
        assert self.route is not None
        used = self.maze.grid.openings & CROSSING
        for walk in (self.route, self.route[::-1]):
            np.bitwise_or.at(used, tuple(walk[:-1].T), _by_move(walk, bytes(STEPS)))
        is_broad = self.maze.settings.get("reveal")  # It would bulge over the labels.
        return lines.centre_lines(used if is_broad else self.maze.with_gates(used))


def _by_move(route: Array, values: bytes) -> Array:
    """For each move, the first value if it goes north, the second if east, and so on."""
    table = np.zeros((3, 3), np.uint8)
    table[tuple(np.transpose(list(STEPS.values())))] = list(values)
    chosen: Array = table[tuple(np.diff(route, axis=0).T)]
    return chosen


def _end(is_start: bool, cell: Cell, side: int) -> End:
    heading = complex(*STEPS.get(side, (0, 0))[::-1])
    return end_at(is_start, complex(cell[1] + 0.5, cell[0] + 0.5) + heading / 2, heading)
