"""A maze that is no square grid: any places, joined by passages that each have a name."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.options import Cell
from labyrinth.geometry.lattice import xy
from labyrinth.kinds.maze import graph
from labyrinth.kinds.maze.common import AnyMaze, AnySolution, end_at
from labyrinth.kinds.maze.figures import Measures
from labyrinth.kinds.maze.passages import Passages
from labyrinth.model.drawing import End


class Gate(NamedTuple):
    place: complex  # the gap in the outer wall, or else the middle of the cell
    heading: complex = 0j  # outwards
    way_in: str = ""
    way_out: str = ""


class MeshMaze(AnyMaze):
    start: int
    goal: int

    @property
    @abstractmethod
    def passages(self) -> Passages: ...

    @property
    @abstractmethod
    def gates(self) -> tuple[Gate, Gate]: ...

    @abstractmethod
    def names(self, sides: Array) -> Array:
        """Of the move through each side, as bytes. None begins with another of its cell's."""

    @abstractmethod
    def rows_and_cols(self, cells: Array) -> Array: ...

    @abstractmethod
    def stroke(self, sides: Array, is_whole: bool) -> Array:
        """The segments of a route to the goal, which if it is whole comes in at the start."""

    def __repr__(self) -> str:
        return f"<Maze {self.id}: {self.cells}, {self.size[0]}x{self.size[1]}>"

    @cached_property
    def measures(self) -> Measures:
        return self.passages.measure(self.start, self.goal)

    def solve(self, method: str = "bfs") -> "MeshSolution":
        solution, sides = MeshSolution(self, None, self.measures), self.measures.route
        return solution.along(
            sides if method == "bfs" else self.passages.route(self.start, self.goal, method)
        )

    def graph(self) -> dict[Cell, list[Cell]]:
        mesh, opened = self.passages.mesh, self.passages.opened
        graph.check_size(len(mesh.centres))
        found: dict[Cell, list[Cell]] = {cell: [] for cell in self.end_cells()}
        one, other = (self.rows_and_cols(it[opened]).tolist() for it in (mesh.cell, mesh.beyond))
        for here, there in zip(one, other, strict=True):
            found.setdefault(tuple(here), []).append(tuple(there))
        return found

    def end_cells(self) -> tuple[Cell, ...]:
        return tuple(map(tuple, self.rows_and_cols(np.array([self.start, self.goal])).tolist()))

    def centres_of(self, cells: Array) -> Array:
        return xy(self.passages.mesh.centres[self._numbers(cells)])

    def gate_moves(self) -> tuple[str, str]:
        return self.gates[0].way_in, self.gates[1].way_out

    def is_route(self, moves: str) -> bool:
        cell, done, spelled = self.start, 0, moves.encode()
        while done < len(spelled):
            for side, beyond in self.passages.ways(cell):
                if spelled.startswith(name := self.names(np.array([side])).item(), done):
                    cell, done = beyond, done + len(name)
                    break
            else:
                return False
        return cell == self.goal

    def _ends(self) -> tuple[End, ...]:
        return tuple(end_at(not n, *gate[:2]) for n, gate in enumerate(self.gates))

    def _numbers(self, cells: Array) -> Array:
        """The number of the cell at each row and column, or -1."""
        every = self.rows_and_cols(np.arange(len(self.passages.mesh.centres)))
        known, wanted = ((it[:, 0].astype(np.int64) << 32) + it[:, 1] for it in (every, cells))
        order = np.argsort(known, kind="stable")
        found = order[np.searchsorted(known, wanted, sorter=order) % len(known)]
        return np.where(known[found] == wanted, found, -1)


@dataclass(frozen=True, eq=False)
class MeshSolution(AnySolution):
    maze: MeshMaze
    sides: Array | None = field(default=None, repr=False)  # by which the route leaves each cell

    def along(self, sides: Array | None) -> "MeshSolution":
        maze = self.maze
        if sides is None:
            return replace(self, route=None, sides=None)
        cells = np.append(maze.passages.mesh.cell[sides], maze.goal)
        return replace(self, route=maze.rows_and_cols(cells), sides=sides)

    def _spelled(self, route: Array) -> str:
        return self.maze.names(route).tobytes().replace(b"\0", b"").decode()

    def _stroke(self) -> Array:
        assert self.route is not None and self.sides is not None
        return self.maze.stroke(self.sides, tuple(self.route[0]) == self.maze.end_cells()[0])
