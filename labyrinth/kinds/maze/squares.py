"""The floor of a maze of square cells, and its lines, with every straight run in one piece.

Each drawing is written for horizontal lines, and applied again to the transposed maze.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.options import Cell, Size
from labyrinth.geometry.curves import polyline, segments, straight
from labyrinth.geometry.lattice import xy
from labyrinth.kinds.maze import carving
from labyrinth.kinds.maze.design import Gate, WalledFloor
from labyrinth.kinds.maze.ends import Border
from labyrinth.kinds.maze.grid import (
    CELL_CHARACTERS,
    CELL_VALUES,
    CROSSING,
    EAST,
    EAST_WEST_OVER,
    NORTH,
    NORTH_SOUTH_OVER,
    SIDES,
    SOLID,
    SOUTH,
    STEPS,
    WEST,
    Grid,
    all_open,
    checked_end,
)
from labyrinth.kinds.maze.network import Network
from labyrinth.kinds.maze.options import MazeOptions
from labyrinth.model.body import Crossing
from labyrinth.model.drawing import Corridors, End, Frame

# The best and the greatest line width.
_WIDTHS = {"line": (0.1, 0.4), "ribbon": (0.07, 0.2), "chords": (0.16, 0.25), "blocks": (0.4, 1.0)}
_IN_AND_OUT = {NORTH: "SN", EAST: "WE", SOUTH: "NS", WEST: "EW"}  # the moves through a gate
# The sides on which the outer wall opens, in order of preference.
_WAYS_IN, _WAYS_OUT = [NORTH, WEST, SOUTH, EAST], [SOUTH, EAST, NORTH, WEST]
_INSET = 0.18
_SWAPS = ((NORTH, WEST), (SOUTH, EAST), (NORTH_SOUTH_OVER, EAST_WEST_OVER))
_TRANSPOSED = np.array(
    [
        value & SOLID | sum(a * bool(value & b) + b * bool(value & a) for a, b in _SWAPS)
        for value in range(SOLID + 1)
    ],
    np.uint8,
)


@dataclass(frozen=True, eq=False)
class SquareFloor(WalledFloor):
    cells = "square"

    grid: Grid

    @property
    def size(self) -> Size:
        return self.grid.cols, self.grid.rows

    @cached_property
    def network(self) -> Network:
        return Network.of_grid(self.grid)

    @property
    def ends(self) -> tuple[int, ...]:
        return self.grid.end_numbers

    @cached_property
    def gates(self) -> list[Gate]:
        found = []
        for (row, col), side in self._gate_sides:
            heading = complex(*STEPS.get(side, (0, 0))[::-1])
            place = complex(col + 0.5, row + 0.5) + heading / 2
            found.append(Gate(place, heading, *_IN_AND_OUT.get(side, "")))
        return found

    def with_ends(self, ends: tuple[int, ...]) -> Self:
        start, *goals = (divmod(node, self.grid.cols) for node in ends)
        return replace(self, grid=replace(self.grid, start=start, goals=tuple(goals)))

    def carved(self, options: MazeOptions, state: Array) -> Self:
        grid = self.grid
        openings = carving.perfect(grid.inside, str(options.algorithm), state)
        if options.weave:
            openings = carving.woven(openings, options.weave, [grid.start, *grid.goals], state)
        return self._with_openings(openings)

    def braided(self, share: float, state: Array) -> Self:
        return self._with_openings(carving.braided(self.grid.openings, share, state))

    def with_exits(self, exits: Array) -> Self:
        old = self.grid.openings
        return self._with_openings(np.where(old > SIDES, old, exits[: old.size].reshape(old.shape)))

    def border(self) -> Border:
        """The square cells that no other hides from the edge of the grid."""
        view = _open_to_view(self.grid.inside)
        cells = np.argwhere(view)

        def doors(sides: list[int]) -> Array:
            side = np.select([view[view > 0] & side > 0 for side in sides], range(4))
            places: Array = (cells + 0.5 + np.array([STEPS[it] for it in sides])[side] / 2) @ [
                1j,
                1,
            ]
            return places

        return Border(np.flatnonzero(view), doors(_WAYS_IN), doors(_WAYS_OUT))

    def as_grid(self, purpose: str) -> Grid:
        return self.grid

    def to_text(self, route: Array | None) -> str:
        """The maze with `█` for wall and `.` for the route. Its ends are gaps, or else S and E."""
        grid = self.grid
        walls, start, goals = grid.blocks()
        squares = np.full((len(walls), walls.shape[1] + 1), ord("\n"), np.uint8)
        squares[:, :-1] = np.where(walls, np.uint8(ord("#")), np.uint8(ord(" ")))
        if route is not None:
            route = np.asarray(route)
            if grid.unit == "cell":
                route = np.concatenate([2 * route, route[:-1] + route[1:]]) + 1
            squares[tuple(route.T)] = ord(".")
        if gaps := self._text_gaps():
            squares[tuple(np.transpose(gaps))] = ord(" " if route is None else ".")
        else:
            squares[tuple(np.transpose(goals))] = ord("E")
            squares[start] = ord("S")
        return squares.tobytes().decode().replace("#", "█")

    def nodes(self) -> Array:
        return np.flatnonzero(np.append(self.grid.inside, self.grid.openings & CROSSING))

    def crossed(self) -> Array:
        cells = np.flatnonzero(self.grid.openings & CROSSING)
        return np.append(cells, cells + self.grid.openings.size)

    def cells_of(self, nodes: Array) -> Array:
        return self.grid.cells_of(nodes)

    def nodes_at(self, cells: Array) -> Array:
        nodes: Array = cells[:, 0] * self.grid.cols + cells[:, 1]
        return nodes

    def end_at(self, cell: Cell, name: str) -> int:
        row, col = checked_end(self.grid.openings, cell, name)
        return row * self.grid.cols + col

    def moves(self, left: Array, reached: Array) -> Array:
        return self._by_direction(left, reached, b"NESW").view("S1")

    def fields(self) -> dict[str, Any]:
        grid = self.grid
        text = grid.openings.tobytes().translate(bytes.maketrans(CELL_VALUES, CELL_CHARACTERS))
        return {
            "unit": grid.unit,
            "start": list(grid.start),
            "goals": [list(goal) for goal in grid.goals],
            "cells": [text[at : at + grid.cols].decode() for at in range(0, len(text), grid.cols)],
        }

    def identity(self, outline: str) -> bytes:
        grid = self.grid
        heading = f"maze {grid.unit} {grid.cols}x{grid.rows} {grid.start} {sorted(grid.goals)}\n"
        return heading.encode() + grid.openings.tobytes() + outline.encode()

    def frame(self, style: str, ends: tuple[End, ...]) -> Frame:
        inside = self.grid.inside | (self.grid.unit == "square")
        return Frame(inside, ends, segments([]), *_WIDTHS[self._look(style)], spacing=1.0)

    def lines(self, style: str, with_rim: bool = True) -> Array:
        match self._look(style):
            case "chords":
                return _centre_lines(self.grid.openings, stub=0.15)
            case "blocks":
                return _block_walls(~self.grid.inside)
            case "ribbon":
                return _inset_walls(self.with_gates(self.grid.openings))
        return _walls(self.with_gates(self.grid.openings), with_rim)

    def surroundings(self) -> tuple[Array, Array]:
        return _sides_round(self.grid.inside, 1), _sides_round(self.grid.inside, 0)

    def corridors(self) -> Corridors:
        crossings = np.argwhere(self.grid.openings & CROSSING)[:, ::-1] + 0.5
        return Corridors(_centre_lines(self.with_gates(self.grid.openings & SIDES)), crossings)

    def stroke(self, route: Array, enters: bool, leaves: bool) -> Array:
        places = self.network.places(route)
        first = self.gates[0].place if enters else places[0]
        last = places[-1] + leaves * self.gates[-1].heading / 2
        return polyline(xy(np.concatenate([[first], places, [last]])))

    def route_lines(self, route: Array, enters: bool, leaves: bool) -> Array:
        """In straight runs, which break where the route goes under another passage."""
        used = self.grid.openings & CROSSING
        for walk in (route, route[::-1]):
            sides = self._by_direction(walk[:-1], walk[1:], bytes(STEPS))
            np.bitwise_or.at(used, tuple(self.cells_of(walk[:-1]).T), sides)
        for (cell, side), is_passed in zip(self._gate_sides, (enters, leaves), strict=False):
            used[cell] |= side * is_passed
        return _centre_lines(used)

    def crossings(self, route: Array) -> list[Crossing]:
        openings, passed, found = self.grid.openings, dict.fromkeys(route.tolist(), 0), []
        for row, col in np.argwhere(openings & CROSSING).tolist():
            upright = row * self.grid.cols + col
            nodes, angle = (upright, upright + openings.size), 90
            if openings[row, col] & EAST_WEST_OVER:
                nodes, angle = nodes[::-1], 0
            found.append(Crossing(col + 0.5, row + 0.5, angle, *map(passed.get, nodes)))
        return found

    def with_gates(self, openings: Array) -> Array:
        """A copy of these openings, with the gaps in the outer wall."""
        opened = openings.copy()
        for cell, side in self._gate_sides:
            opened[cell] |= side
        return opened

    @cached_property
    def _gate_sides(self) -> list[tuple[Cell, int]]:
        """The start and each goal, with the side on which the outer wall opens there, or 0."""
        grid = self.grid
        view = _open_to_view(grid.inside if grid.unit == "cell" else np.ones_like(grid.inside))

        def first_of(cell: Cell, sides: list[int]) -> int:
            return next((side for side in sides if view[cell] & side), 0)

        way_out = first_of(grid.goals[0], _WAYS_OUT) if len(grid.goals) == 1 else 0
        # Another side than the exit's, if possible, keeps the two labels apart.
        way_in = first_of(grid.start, sorted(_WAYS_IN, key=way_out.__eq__))
        return [(grid.start, way_in), *((goal, way_out) for goal in grid.goals)]

    def _text_gaps(self) -> list[Cell]:
        """The squares to open in the outer wall; none unless gaps alone can show the ends.

        That takes both ends on the rectangle's edge, with the start first in reading order.
        """
        grid, gaps = self.grid, []
        for (row, col), side in self._gate_sides:
            down, across = STEPS.get(side, (0, 0))
            if grid.unit == "square" or (
                0 <= row + down < grid.rows and 0 <= col + across < grid.cols
            ):
                return []
            gaps.append((2 * row + 1 + down, 2 * col + 1 + across))
        return gaps if gaps[0] < gaps[-1] else []

    def _with_openings(self, openings: Array) -> Self:
        return replace(self, grid=replace(self.grid, openings=openings))

    def _look(self, style: str) -> str:
        if style == "line" and self.grid.woven:
            return "ribbon"
        return "blocks" if style == "line" and self.grid.unit == "square" else style

    def _by_direction(self, left: Array, reached: Array, values: bytes) -> Array:
        """For each move, the first value if it goes north, the second if east, and so on."""
        table = np.zeros((3, 3), np.uint8)
        table[tuple(np.transpose(list(STEPS.values())))] = list(values)
        chosen: Array = table[tuple((self.cells_of(reached) - self.cells_of(left)).T)]
        return chosen


def _open_to_view(inside: Array) -> Array:
    """For each cell, the sides from which no other cell hides the edge of the grid."""
    sides = np.zeros(inside.shape, np.uint8)
    for side, seen, marks in (
        (NORTH, inside, sides),
        (SOUTH, inside[::-1], sides[::-1]),
        (WEST, inside.T, sides.T),
        (EAST, inside.T[::-1], sides.T[::-1]),
    ):
        marks[seen.argmax(axis=0), np.arange(seen.shape[1])] |= side
    return sides * inside


def _walls(openings: Array, with_rim: bool) -> Array:
    """One line between neighbours that no passage joins."""

    def horizontal(cells: Array) -> Array:
        ringed = np.pad(cells, ((1, 1), (0, 0)), constant_values=SOLID)
        above, below = ringed[:-1], ringed[1:]
        is_solid = (above & below if with_rim else above | below) & SOLID
        closed = (above & SOUTH | below & NORTH | is_solid) == 0
        return _runs([closed], [0], 0)

    return _both_ways(horizontal, openings)


def _sides_round(inside: Array, cells: int) -> Array:
    """A segment for each side of a square that has this many cells beside it."""

    def horizontal(openings: Array) -> Array:
        ringed = np.pad(openings != SOLID, ((1, 1), (0, 0))).view(np.uint8)
        y, x = np.nonzero(ringed[:-1] + ringed[1:] == cells)
        return straight(x, y, x + 1, y)

    return _both_ways(horizontal, all_open(inside))


def _inset_walls(openings: Array) -> Array:
    """Each corridor's own outline, which leaves room to show one passing under another."""

    def horizontal(cells: Array) -> Array:
        lines = []
        for side, y in ((NORTH, _INSET), (SOUTH, 1 - _INSET)):
            middle = (cells & (side | SOLID) == 0) | (cells & EAST_WEST_OVER != 0)
            pieces = [cells & WEST != 0, middle, cells & EAST != 0]
            lines.append(_runs(pieces, [0, _INSET, 1 - _INSET], y))
        return np.concatenate(lines)

    return _both_ways(horizontal, openings)


def _centre_lines(openings: Array, stub: float = 0) -> Array:
    """The middle of each passage, broken `stub` into any cell where it goes under another."""

    def horizontal(cells: Array) -> Array:
        west, east, seen = cells & WEST != 0, cells & EAST != 0, cells & NORTH_SOUTH_OVER == 0
        pieces = _runs([west, west & seen, east & seen, east], [0, stub, 0.5, 1 - stub], 0.5)
        return pieces[pieces[:, 0] < pieces[:, 2]]

    return _both_ways(horizontal, openings)


def _block_walls(solid: Array) -> Array:
    """Lines through the middles of wall squares, with a small cross for any that stands alone."""
    joined = all_open(solid)
    row, col = np.nonzero(joined == 0)
    dashes = straight(col + 0.3, row + 0.5, col + 0.7, row + 0.5)
    uprights = straight(col + 0.5, row + 0.3, col + 0.5, row + 0.7)
    return np.concatenate([_centre_lines(joined), dashes, uprights])


def _both_ways(horizontal: Callable[[Array], Array], openings: Array) -> Array:
    vertical = horizontal(_TRANSPOSED[openings.T])[:, [1, 0, 3, 2, 4]]
    return np.concatenate([horizontal(openings), vertical])


def _runs(pieces: list[Array], begins: list[float], y: float) -> Array:
    """Segments at height y in each row. Piece i of a cell begins at x = begins[i] within it."""
    drawn = np.stack(pieces, axis=2).reshape(len(pieces[0]), -1)
    row, change = np.nonzero(np.diff(drawn, axis=1, prepend=False, append=False))
    col, piece = np.divmod(change, len(pieces))
    x = col + np.array(begins, float)[piece]
    return straight(x[::2], row[::2] + y, x[1::2], row[::2] + y)
