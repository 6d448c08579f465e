"""A rectangular maze as a puzzle: saved, drawn and solved."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from labyrinth.base import options
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Cell, Choices
from labyrinth.geometry.curves import polyline, sampled, segments
from labyrinth.kinds.maze import course, graph, lines
from labyrinth.kinds.maze.automaton import Automaton
from labyrinth.kinds.maze.ends import gates
from labyrinth.kinds.maze.fields import damaged, grid_fields, read_grid
from labyrinth.kinds.maze.figures import Measures, measure
from labyrinth.kinds.maze.grid import CROSSING, EAST_WEST_OVER, SIDES, STEPS, Grid
from labyrinth.kinds.maze.integer_form import IntegerForm, integer_form
from labyrinth.kinds.maze.solvers import find_route
from labyrinth.kinds.maze.text import block_text
from labyrinth.model.course import Course
from labyrinth.model.design import Crossing, Design, Solution
from labyrinth.model.drawing import Corridors, Drawing, End, Frame, Lines, Wording
from labyrinth.text.words import initial, say, sentences

ROUTE_COLOUR = "#e8453c"  # Mid grey in monochrome, so it stands out from both ink and paper.
_LEAST_ROUTE_WIDTH = 0.3
# The best and the greatest line width.
_WIDTHS = {"line": (0.1, 0.4), "ribbon": (0.07, 0.2), "chords": (0.16, 0.25), "blocks": (0.4, 1.0)}
_FIELDS = {"unit", "start", "goals", "cells", "title", "seed", "settings"}
_ENVELOPE = {"format", "version", "kind"}


@dataclass(frozen=True, eq=False, repr=False)
class Maze(Design):
    kind: ClassVar[str] = "maze"

    grid: Grid
    title: str | None = None
    seed: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Maze {self.id}: {self.grid.cols}x{self.grid.rows}>"

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "Maze":
        if unknown := fields.keys() - _FIELDS - _ENVELOPE:
            raise damaged(min(map(str, unknown)), "removed, since no maze has it")
        settings = fields.get("settings", {})
        if not isinstance(settings, dict) or not all(map(_is_plain, settings.values())):
            raise damaged("settings", "an object of names and plain values")
        title, seed = (_read_text(fields, name) for name in ("title", "seed"))
        return cls(read_grid(fields), title, seed, dict(settings))

    def fields(self) -> dict[str, Any]:
        known = {"title": self.title, "seed": self.seed, "settings": dict(self.settings)}
        given = {name: value for name, value in known.items() if value is not None}
        return given | grid_fields(self.grid)

    @property
    def size(self) -> tuple[int, int]:
        return self.grid.cols, self.grid.rows

    def identity(self) -> bytes:
        grid = self.grid
        heading = f"maze {grid.unit} {grid.cols}x{grid.rows} {grid.start} {sorted(grid.goals)}\n"
        return heading.encode() + grid.openings.tobytes()

    def solve(self, method: str = "bfs") -> "MazeSolution":
        route = self._measures.route if method == "bfs" else find_route(self.grid, method)
        return MazeSolution(self, route, self._measures)

    def idle(self, choices: Choices) -> dict[str, str]:
        if self.settings.get("weave") and not self.grid.woven:
            return {"weave": "in a maze with no room for a crossing"}
        fixed = self.settings.get("unicursal") and "size" in choices.flags
        return {"difficulty": "with --unicursal and --size"} if fixed else {}

    def graph(self) -> dict[Cell, list[Cell]]:
        """The cells that each cell has a passage to, as networkx.Graph takes them."""
        return graph.adjacency(self.grid)

    def dot(self) -> str:
        return graph.dot(self.grid)

    def integer_form(self) -> IntegerForm:
        return integer_form(self.grid)

    def automaton(self) -> Automaton:
        return Automaton(self.grid)

    @cached_property
    def _measures(self) -> Measures:
        return measure(self.grid)

    def to_text(self, route: Array | None = None) -> str:
        return block_text(self.grid, route)

    def wording(self) -> Wording:
        start, finish = (end.label for end in self.frame("line").ends[:2])
        task = say("Find the way from {start} to {finish}.", start=start, finish=finish)
        bridges = say("Paths cross over and under each other.") if self.grid.woven else ""
        return Wording(self.title or say("Maze"), sentences(task, bridges))

    def frame(self, style: str) -> Frame:
        (start, way_in), *goals = self.gates
        ends = [_end(start, way_in, say("Start"), "dot")]
        ends += [_end(goal, way_out, say("Finish"), "ring") for goal, way_out in goals]
        inside = self.grid.inside | (self.grid.unit == "square")
        line, widest = _WIDTHS[self._look(style)]
        return Frame(inside, tuple(ends), segments([]), line, widest, spacing=1.0)

    def draw(self, style: str, line: float) -> Drawing:
        match self._look(style):
            case "chords":
                drawn = lines.centre_lines(self.grid.openings, stub=0.15)
            case "blocks":
                drawn = lines.block_walls(~self.grid.inside)
            case "ribbon":
                drawn = lines.inset_walls(self.with_gates(self.grid.openings))
            case _:
                drawn = lines.walls(self.with_gates(self.grid.openings))
        return Drawing((Lines(drawn, line),))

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
class MazeSolution(Solution):
    maze: Maze
    route: Array | None  # the row and column of each place on it; None if there is no route
    _measures: Measures = field(repr=False)

    @cached_property
    def answer(self) -> str | None:
        if self._measures.route is None or not self._measures.unique:
            return None
        return _by_move(self._measures.route, b"NESW").tobytes().decode()

    def accepted(self) -> dict[str, str]:
        return {"route": self.answer} if self.answer else {}

    @property
    def figures(self) -> dict[str, Any]:
        return {
            "moves": None if self.route is None else len(self.route) - 1,
            "decisions": self._measures.decisions,
            "dead_ends": self._measures.dead_ends,
            "effort": self._measures.effort,
        }

    def line(self, label: int = 0) -> Array:
        if self.route is None or label not in (0, 1):
            raise LabyrinthError("A maze's line is its route, if it has one: from label 0 or 1.")
        sides = dict(self.maze.gates[:0:-1])
        way_in, way_out = self.maze.gates[0][1], sides[tuple(self.route[-1].tolist())]
        ends = self.route[[0, -1]] + np.array([STEPS.get(s, (0, 0)) for s in (way_in, way_out)]) / 2
        points = sampled(polyline(np.vstack([ends[0], self.route, ends[1]])[:, ::-1] + 0.5))
        return points[::-1] if label else points

    def crossings(self) -> list[Crossing]:
        openings, route = self.maze.grid.openings, [] if self.route is None else self.route.tolist()
        passed = {(*cell, cell[0] == ahead[0]): 0 for cell, ahead in pairwise(route)}
        found = []
        for row, col in np.argwhere(openings & CROSSING).tolist():
            level = bool(openings[row, col] & EAST_WEST_OVER)
            over, under = (passed.get((row, col, way)) for way in (level, not level))
            found.append(Crossing(col + 0.5, row + 0.5, 0 if level else 90, over, under))
        return found

    def draw(self, style: str, line: float) -> Drawing:
        width = min(max(_LEAST_ROUTE_WIDTH, 2 * line), 0.55)
        return Drawing(self.maze.draw(style, line).lines + self._route_lines(width))

    def sketch(self, detail: float) -> Drawing:
        width = max(_LEAST_ROUTE_WIDTH, detail)
        if self.route is None or detail < 2 or len(self.route) < 2:
            return Drawing(self._route_lines(width))
        kept = np.concatenate([self.route[: -1 : int(detail)], self.route[-1:]])
        return Drawing((Lines(polyline(kept[:, ::-1] + 0.5), width, ROUTE_COLOUR),))

    def notes(self) -> tuple[str, ...]:
        if self.route is None:
            return (say("This maze has no route."),)
        counts = say(
            "Moves: {moves:,}. Decisions: {decisions:,}. Dead ends: {dead_ends:,}.", **self.figures
        )
        others = () if self._measures.unique else (say("This is one of several routes."),)
        return (counts, *others)

    def _route_lines(self, width: float) -> tuple[Lines, ...]:
        if self.route is None:
            return ()
        used = self.maze.grid.openings & CROSSING
        for walk in (self.route, self.route[::-1]):
            np.bitwise_or.at(used, tuple(walk[:-1].T), _by_move(walk, bytes(STEPS)))
        return (Lines(lines.centre_lines(self.maze.with_gates(used)), width, ROUTE_COLOUR),)


from_fields = Maze.from_fields


def _by_move(route: Array, values: bytes) -> Array:
    """For each move, the first value if it goes north, the second if east, and so on."""
    table = np.zeros((3, 3), np.uint8)
    table[tuple(np.transpose(list(STEPS.values())))] = list(values)
    chosen: Array = table[tuple(np.diff(route, axis=0).T)]
    return chosen


def _end(cell: Cell, side: int, label: str, mark: str) -> End:
    x, y = cell[1] + 0.5, cell[0] + 0.5
    if not side:
        return End(initial(label), x, y, 0, 0, mark)
    dy, dx = STEPS[side]
    return End(label, x + dx / 2, y + dy / 2, dx, dy, "none")


def _is_plain(value: object) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))


def _read_text(fields: dict[str, Any], name: str) -> str | None:
    if not isinstance(fields.get(name), str | None):
        raise damaged(name, "text")
    return None if fields.get(name) is None else options.text(fields[name])
