"""A maze of squares and curves as a puzzle. It is drawn as its paths, as they are cut."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
import shapely

from labyrinth.base.arrays import Array
from labyrinth.base.options import Cell, Choices
from labyrinth.geometry import curves
from labyrinth.geometry.lattice import xy
from labyrinth.kinds.maze import lines
from labyrinth.kinds.maze.design import Maze
from labyrinth.kinds.maze.fields import damaged, grid_fields, read_common, read_grid
from labyrinth.kinds.maze.grid import EAST, SIDES, SOUTH
from labyrinth.kinds.maze.meshes import Gate, MeshMaze
from labyrinth.kinds.maze.passages import Passages
from labyrinth.model.course import Course
from labyrinth.model.drawing import Corridors, Frame

_LETTERS = np.array([b"E", b"S", b"W", b"N"])  # by quarter turns clockwise


class _Mesh(NamedTuple):
    centres: Array
    first: Array
    cell: Array
    twin: Array
    following: Array
    beyond: Array
    heading: Array  # for each side, in quarter turns
    way: Array  # for each side: twice the number of its path, plus one if it runs backwards


class _Path(NamedTuple):
    one: int
    other: int
    there: int  # the headings at which it leaves each of the two
    back: int
    points: Array


@dataclass(frozen=True, eq=False, repr=False)
class AerialMaze(MeshMaze):
    """Its places are the squares, and then every point of every curve."""

    squares: Maze
    curves: tuple[Array, ...]
    links: tuple[tuple[int, int, int, int], ...]  # from a row and column, to a curve and its point
    title: str | None = None
    seed: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "AerialMaze":
        common = read_common(fields, {"unit", "cells", "curves", "links"})
        grid = read_grid(fields)
        try:
            drawn = tuple(np.array(it.split(), float).reshape(-1, 2) for it in fields["curves"])
            links = tuple((row, col, curve, at) for row, col, curve, at in fields["links"])
            is_sound = (
                not (grid.woven or grid.goals[1:] or grid.unit == "square")
                and all(
                    len(it) > 1 and np.all((it >= 0) & (it <= (grid.cols, grid.rows)))
                    for it in drawn
                )
                and all(type(number) is int and number >= 0 for link in links for number in link)
                and all(
                    grid.inside[row, col] and 0 < at < len(drawn[n]) - 1
                    for row, col, n, at in links
                )
            )
        except (AttributeError, IndexError, KeyError, TypeError, ValueError):
            is_sound = False
        if is_sound:
            maze = cls(Maze(grid), drawn, links, **common)
            if len({*zip(maze._mesh.cell, maze._mesh.heading, strict=True)}) == len(
                maze._mesh.cell
            ):
                return maze
        raise damaged(
            "curves", "lines within the grid, with 'links' from its cells to their points"
        )

    def fields(self) -> dict[str, Any]:
        return self._common_fields() | self._shape_fields()

    @property
    def cells(self) -> str:
        return "aerial"

    @property
    def size(self) -> tuple[int, int]:
        return self.squares.size

    @property
    def start(self) -> int:  # type: ignore[override]
        return int(np.ravel_multi_index(self.squares.grid.start, self.size[::-1]))

    @property
    def goal(self) -> int:  # type: ignore[override]
        return int(np.ravel_multi_index(self.squares.grid.goals[0], self.size[::-1]))

    def identity(self) -> bytes:
        return json.dumps(self._shape_fields()).encode()

    def idle(self, choices: Choices) -> dict[str, str]:
        return {"difficulty": "with --aerial and --size"} if "size" in choices.flags else {}

    @cached_property
    def passages(self) -> Passages:
        return Passages(self._mesh, np.ones(len(self._mesh.cell), bool))

    @property
    def gates(self) -> tuple[Gate, Gate]:
        ends, moves = self.bare_frame("chords").ends, self.squares.gate_moves()
        first, last = (Gate(complex(end.x, end.y), complex(end.dx, end.dy), *moves) for end in ends)
        return first, last

    def names(self, sides: Array) -> Array:
        named: Array = _LETTERS[self._mesh.heading[sides]]
        return named

    def rows_and_cols(self, cells: Array) -> Array:
        """Each curve is a further row."""
        starts = np.append(np.arange(self.size[1]) * self.size[0], self._curve_starts[:-1])
        row = np.searchsorted(starts, cells, "right") - 1
        return np.column_stack([row, cells - starts[row]])

    def with_ends(self, start: Cell | None, goal: Cell | None) -> Self:
        return replace(self, squares=self.squares.with_ends(start, goal))

    def bare_frame(self, style: str) -> Frame:
        return self.squares.bare_frame("chords")

    def corridors(self, style: str) -> Corridors:
        return Corridors(self._lines(style), np.zeros((0, 2)))

    def course(self, style: str) -> Course:
        """A finger follows short steps, of which only the first and last have a letter."""
        places, passages = xy(self._mesh.centres).tolist(), list[tuple[int, int]]()
        moves = list[tuple[bytes, bytes]]()
        for path in self._paths:
            between = shapely.LineString(path.points).segmentize(1.01).coords[1:-1]
            passages += pairwise(
                [path.one, *range(len(places), len(places) + len(between)), path.other]
            )
            places += between
            blanks = [b""] * len(between)
            moves += zip(
                [_LETTERS[path.there], *blanks], [*blanks, _LETTERS[path.back]], strict=True
            )
        ends = self.start, self.goal
        return Course(
            np.array(places), np.array(passages), np.zeros(len(moves)), ends, np.array(moves)
        )

    def stroke(self, sides: Array, is_whole: bool) -> Array:
        way_in, way_out = (xy(np.array([gate.place])) for gate in self.gates)
        parts = [
            self._paths[way >> 1].points[:: 1 - 2 * (way & 1)] for way in self._mesh.way[sides]
        ]
        stroke = curves.polyline(np.concatenate([way_in[: int(is_whole)], *parts, way_out]))
        kept: Array = stroke[curves.lengths(stroke) > 0]
        return kept

    def _lines(self, style: str) -> Array:
        squares = lines.centre_lines(self.squares.with_gates(self.squares.grid.openings & SIDES))
        links = (
            np.array([(col + 0.5, row + 0.5), self.curves[n][at]]) for row, col, n, at in self.links
        )
        return np.concatenate([squares, *map(curves.polyline, (*links, *self.curves))])

    def _shape_fields(self) -> dict[str, Any]:
        written = [" ".join(map(str, curve.ravel().tolist())) for curve in self.curves]
        return grid_fields(self.squares.grid) | {
            "curves": written,
            "links": list(map(list, self.links)),
        }

    @cached_property
    def _curve_starts(self) -> Array:
        return np.cumsum([self.squares.grid.openings.size, *map(len, self.curves)])

    @cached_property
    def _paths(self) -> list[_Path]:
        openings, cols, paths = self.squares.grid.openings, self.size[0], []
        for row, col, down in np.argwhere(openings[..., None] & [EAST, SOUTH]).tolist():
            cell, points = (
                row * cols + col,
                np.array([(col, row), (col + 1 - down, row + down)]) + 0.5,
            )
            paths.append(_Path(cell, cell + (cols if down else 1), down, down + 2, points))
        arrivals: list[dict[int, int]] = [{} for _ in self.curves]
        for row, col, n, at in self.links:
            points = np.array([(col + 0.5, row + 0.5), self.curves[n][at]])
            arrivals[n][at] = there = _heading(points[1] - points[0])
            paths.append(
                _Path(row * cols + col, self._curve_starts[n] + at, there, there ^ 2, points)
            )
        for curve, first, arriving in zip(self.curves, self._curve_starts, arrivals, strict=False):
            paths += _along(curve, first, arriving)
        return paths

    @cached_property
    def _mesh(self) -> _Mesh:
        squares = np.argwhere(np.ones(self.size[::-1]))[:, ::-1] + 0.5
        centres = np.concatenate([squares, *self.curves]) @ [1, 1j]
        table = np.array([path[:4] for path in self._paths], np.int32).reshape(-1, 4)
        cell, heading = table[:, :2].ravel(), table[:, 2:].ravel()
        way = np.lexsort((heading, cell))
        cell, twin = cell[way], np.argsort(way)[way ^ 1].astype(np.int32)
        first = np.searchsorted(cell, np.arange(len(centres) + 1)).astype(np.int32)
        following = np.arange(1, len(cell) + 1)
        following = np.where(following == first[cell + 1], first[cell], following)
        return _Mesh(centres, first, cell, twin, following, cell[twin], heading[way], way)


def _along(curve: Array, first: int, arriving: dict[int, int]) -> Iterator[_Path]:
    """From junction to junction. At each, the curve's two ways are at right angles to the link."""
    onward, slopes = {}, np.gradient(curve, axis=0)
    for at in sorted({0, *arriving, len(curve) - 1}):
        across = [arriving[at] % 2, 1 - arriving[at] % 2] if at in arriving else [1, 1]
        onward[at] = _heading(slopes[at] * across)
    for one, other in pairwise(onward):
        yield _Path(
            first + one, first + other, onward[one], onward[other] ^ 2, curve[one : other + 1]
        )


def _heading(step: Array) -> int:
    return round(float(2 * np.arctan2(step[1], step[0]) / np.pi)) % 4
