"""The floor of a field maze of squares and curves. It is drawn as its paths, as they are cut."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
import shapely

from labyrinth.base.arrays import Array
from labyrinth.base.options import Cell, Size
from labyrinth.geometry import curves
from labyrinth.geometry.lattice import xy
from labyrinth.kinds.maze.design import Floor, Gate
from labyrinth.kinds.maze.grid import EAST, SOUTH
from labyrinth.kinds.maze.network import Network
from labyrinth.kinds.maze.squares import SquareFloor
from labyrinth.model.course import Course
from labyrinth.model.drawing import Corridors, End, Frame

_LETTERS = np.array([b"E", b"S", b"W", b"N"])  # by quarter turns clockwise


class _Path(NamedTuple):
    """A passage between two nodes."""

    one: int
    other: int
    there: int  # the headings at which it leaves each of the two
    back: int
    points: Array


@dataclass(frozen=True, eq=False)
class AerialFloor(Floor):
    """Its nodes are the squares, and then every point of every curve. A curve is a further row.

    Curves that end at one point are joined there, and the first of them has its node.
    """

    cells = "aerial"

    squares: SquareFloor
    curves: tuple[Array, ...]
    links: tuple[tuple[int, int, int, int], ...]  # from a row and column, to a curve and its point

    @property
    def size(self) -> Size:
        return self.squares.size

    @cached_property
    def network(self) -> Network:
        squares = self.squares.network.places(np.arange(self.squares.grid.openings.size))
        centres = np.concatenate([squares, *(curve @ [1, 1j] for curve in self.curves)])
        node, _, way = self.path_ends
        first = np.searchsorted(node, np.arange(len(centres) + 1)).astype(np.int32)
        twin = np.argsort(way)[way ^ 1].astype(np.int32)
        return Network.of_sides(first, node[twin], twin, centres, np.ones(len(node), bool))

    @cached_property
    def path_ends(self) -> tuple[Array, Array, Array]:
        """The network's sides: the node of each, its heading in quarter turns, and its way.

        A way is twice the number of a path, plus one if it runs backwards.
        """
        table = np.array([path[:4] for path in self._paths], np.int32).reshape(-1, 4)
        node, heading = table[:, :2].ravel(), table[:, 2:].ravel()
        way = np.lexsort((heading, node))
        return node[way], heading[way], way

    @property
    def ends(self) -> tuple[int, ...]:
        return self.squares.ends

    @property
    def gates(self) -> list[Gate]:
        return self.squares.gates

    def with_ends(self, ends: tuple[int, ...]) -> Self:
        return replace(self, squares=self.squares.with_ends(ends))

    def nodes(self) -> Array:
        return np.union1d(self.path_ends[0], self.ends)

    def cells_of(self, nodes: Array) -> Array:
        row = np.searchsorted(self._row_starts, nodes, "right") - 1
        return np.column_stack([row, nodes - self._row_starts[row]])

    def nodes_at(self, cells: Array) -> Array:
        nodes: Array = self._row_starts[cells[:, 0]] + cells[:, 1]
        return nodes

    def link_nodes(self) -> list[tuple[int, int]]:
        """For each link, its cell and its point of a curve."""
        (cols, rows), starts = self.size, self._row_starts.tolist()
        return [(row * cols + col, starts[rows + n] + at) for row, col, n, at in self.links]

    def lengths(self, left: Array, reached: Array) -> Array:
        """Of each of these moves, along its path."""
        each = shapely.length([shapely.LineString(path.points) for path in self._paths])
        lengths: Array = each[self.path_ends[2][self.network.sides(left, reached)] >> 1]
        return lengths

    def end_at(self, cell: Cell, name: str) -> int:
        return self.squares.end_at(cell, name)

    def moves(self, left: Array, reached: Array) -> Array:
        named: Array = _LETTERS[self.path_ends[1][self.network.sides(left, reached)]]
        return named

    def fields(self) -> dict[str, Any]:
        written = [" ".join(map(str, curve.ravel().tolist())) for curve in self.curves]
        return self.squares.fields() | {"curves": written, "links": list(map(list, self.links))}

    def identity(self, outline: str) -> bytes:
        return json.dumps(self.fields()).encode()

    def frame(self, style: str, ends: tuple[End, ...]) -> Frame:
        return self.squares.frame("chords", ends)

    def lines(self, style: str, with_rim: bool = True) -> Array:
        links = (
            np.array([(col + 0.5, row + 0.5), self.curves[n][at]]) for row, col, n, at in self.links
        )
        squares = self.squares.corridors().segments
        return np.concatenate([squares, *map(curves.polyline, (*links, *self.curves))])

    def corridors(self) -> Corridors:
        picture = np.concatenate([curves.segments([]), *map(curves.polyline, self.curves)])
        return replace(super().corridors(), picture=picture)

    def stroke(self, route: Array, enters: bool, leaves: bool) -> Array:
        way_in, way_out = (xy(np.array([gate.place])) for gate in self.gates)
        ways = self.path_ends[2][self.network.sides(route[:-1], route[1:])]
        parts = [self._paths[way >> 1].points[:: -1 if way & 1 else 1] for way in ways]
        points = np.concatenate([way_in[: int(enters)], *parts, way_out[: int(leaves)]])
        stroke = curves.polyline(points)
        kept: Array = stroke[curves.lengths(stroke) > 0]
        return kept

    def course(self) -> Course:
        """A finger follows short steps, of which only the first and last have a letter."""
        places, passages = xy(self.network.centres).tolist(), list[tuple[int, int]]()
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
        bends = np.zeros(len(moves))
        return Course(np.array(places), np.array(passages), bends, self.ends, np.array(moves))

    @cached_property
    def _row_starts(self) -> Array:
        cols, rows = self.size
        return np.cumsum([0, *[cols] * rows, *map(len, self.curves)])

    @cached_property
    def _paths(self) -> list[_Path]:
        (cols, rows), paths = self.size, []
        for row, col, down in np.argwhere(self.squares.grid.openings[..., None] & [EAST, SOUTH]):
            cell = row * cols + col
            points = np.array([(col, row), (col + 1 - down, row + down)]) + 0.5
            paths.append(_Path(cell, cell + (cols if down else 1), down, down + 2, points))
        curve_starts = self._row_starts[rows:]
        arrivals: list[dict[int, int]] = [{} for _ in self.curves]
        for row, col, n, at in self.links:
            points = np.array([(col + 0.5, row + 0.5), self.curves[n][at]])
            arrivals[n][at] = there = _heading(points[1] - points[0])
            paths.append(_Path(row * cols + col, curve_starts[n] + at, there, there ^ 2, points))
        for curve, first, arriving in zip(self.curves, curve_starts, arrivals, strict=False):
            paths += _along(curve, first, arriving)
        return _joined(paths)


def _joined(paths: list[_Path]) -> list[_Path]:
    """With one node wherever curves end together, which each leaves by a heading of its own."""
    nodes, taken = dict[bytes, int](), set[tuple[int, int]]()

    def settled(node: int, heading: int, points: Array) -> tuple[int, int]:
        first = nodes.setdefault(points[0].tobytes(), node)
        if first != node or (first, heading) in taken:
            across, down = points[1] - points[0]
            nearest = np.argsort([-across, -down, across, down], kind="stable").tolist()
            heading = next((it for it in nearest if (first, it) not in taken), heading)
        taken.add((first, heading))
        return first, heading

    for n, path in enumerate(paths):
        one, there = settled(path.one, path.there, path.points)
        other, back = settled(path.other, path.back, path.points[::-1])
        paths[n] = _Path(one, other, there, back, path.points)
    return paths


def _along(curve: Array, first: int, arriving: dict[int, int]) -> Iterator[_Path]:
    """From junction to junction. At each, the curve's two ways are at right angles to the link."""
    onward, slopes = {}, np.gradient(curve, axis=0)
    for at in sorted({0, *arriving, len(curve) - 1}):
        is_met = at in arriving and 0 < at < len(curve) - 1
        onward[at] = _heading(
            slopes[at] * ([arriving[at] % 2, 1 - arriving[at] % 2] if is_met else 1)
        )
    for one, other in pairwise(onward):
        yield _Path(
            first + one, first + other, onward[one], onward[other] ^ 2, curve[one : other + 1]
        )


def _heading(step: Array) -> int:
    return round(float(2 * np.arctan2(step[1], step[0]) / np.pi)) % 4
