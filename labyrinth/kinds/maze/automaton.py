"""The two solvers that work on a maze as blocks: a cellular automaton, and a matrix of integers."""

from dataclasses import dataclass

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.jit import kernel
from labyrinth.base.options import Cell
from labyrinth.kinds.maze.grid import Grid

WHITE, BLACK, RED, YELLOW, GREEN = range(5)
UNNUMBERED = -1
OPEN, WALL, _GOAL = -1, -2, 0  # in the integer form
_SQUARES_A_CALL = 4_000_000


class Automaton:
    """A yellow flood out, then a green route back. A tick visits only squares that can change."""

    def __init__(self, grid: Grid) -> None:
        walls, start, goals = grid.blocks()
        # A ring of walls spares the kernels every test for the edge.
        self._colours = np.pad(walls, 1, constant_values=True).astype(np.uint8, order="C")
        self._colours[tuple(np.transpose(goals) + 1)] = GREEN
        self._numbers = np.full(self._colours.shape, UNNUMBERED, np.int32)
        self._width = self._colours.shape[1]
        entrance = (start[0] + 1) * self._width + start[1] + 1
        self._colours.flat[entrance], self._numbers.flat[entrance] = RED, 0
        self._queue = np.empty(self._colours.size, np.int32)
        self._queue[0] = entrance
        self._head, self._tail = 0, 1  # The squares numbered last are queue[head:tail].
        self._route = self._queue[:1] if start in goals else None
        self.ticks = 0

    @property
    def colours(self) -> Array:
        """WHITE, BLACK, RED, YELLOW or GREEN for each square: a live, read-only view."""
        return _without_ring(self._colours)

    @property
    def numbers(self) -> Array:
        """Each square's step number, 0 at the entrance and -1 if it has none: a live view."""
        return _without_ring(self._numbers)

    @property
    def finished(self) -> bool:
        return self._head == self._tail if self._route is None else self._yellow_on_route() <= 0

    @property
    def route(self) -> Array | None:
        """The squares from the entrance to the exit, once the flood has reached it."""
        if self._route is None:
            return None
        return _places_within_ring(self._route, self._width)

    def step(self, ticks: int = 1) -> bool:
        """Advance by up to `ticks` ticks. False when nothing was left to change."""
        began, until = self.ticks, self.ticks + ticks
        while self.ticks < until and not self.finished:
            if self._route is None:
                self._flood(until)
            else:
                left = self._yellow_on_route()
                turning = min(left, until - self.ticks)
                self._colours.flat[self._route[left - turning + 1 : left + 1]] = GREEN
                self.ticks += turning
        return self.ticks > began

    def run(self) -> Array | None:
        """Tick to the end and give the route."""
        self.step(2 * self._colours.size)
        return self.route

    def _yellow_on_route(self) -> int:
        # The flood takes one tick a move, and the way back one for each square between the ends.
        return 0 if self._route is None else 2 * len(self._route) - 3 - self.ticks

    def _flood(self, until: int) -> None:
        colours, numbers = self._colours.ravel(), self._numbers.ravel()
        self._head, self._tail, self.ticks, reached = _flood(
            colours, numbers, self._width, self._queue, self._head, self._tail, self.ticks, until
        )
        if reached:
            self._route = np.full(self.ticks + 1, reached, np.int32)
            _descend(numbers, self._width, self._route)


@dataclass(frozen=True, eq=False)
class IntegerForm:
    """One integer a square: -2 is a wall, -1 an opening, and cells count from 1 by rows."""

    matrix: Array
    start: Cell
    goals: tuple[Cell, ...]

    @property
    def coordinates(self) -> dict[int, Cell]:
        """The row and column in the matrix of each cell's number."""
        places = np.argwhere(self.matrix > 0).tolist()
        return {number: (row, col) for number, (row, col) in enumerate(places, start=1)}

    def search(self) -> Array | None:
        """The squares of the first route that a depth-first search finds."""
        ringed = np.pad(self.matrix, 1, constant_values=WALL)
        for row, col in (self.start, *self.goals):
            if not (0 <= row < len(self.matrix) and 0 <= col < self.matrix.shape[1]):
                raise LabyrinthError(f"The end {row},{col} is outside the matrix. Move it in.")
        ringed[tuple(np.transpose(self.goals) + 1)] = _GOAL
        width = ringed.shape[1]
        trail = np.empty(ringed.size, np.int32)
        trail[0] = (self.start[0] + 1) * width + self.start[1] + 1
        length = _search(ringed.ravel(), width, trail)
        return _places_within_ring(trail[:length], width) if length else None


def integer_form(grid: Grid) -> IntegerForm:
    """Where walls and cells do not alternate, as in a map with rooms, every square is a cell."""
    walls, start, goals = grid.blocks()
    cells = ~walls
    if min(walls.shape) > 1 and walls[::2, ::2].all():
        cells[::2] = cells[:, ::2] = False
    matrix = np.where(walls, np.int32(WALL), np.int32(OPEN))
    matrix[cells] = np.arange(1, np.count_nonzero(cells) + 1, dtype=np.int32)
    return IntegerForm(matrix, start, goals)


def _places_within_ring(indices: Array, width: int) -> Array:
    """Rows and columns, from flat indices into an array that was padded by one all round."""
    places: Array = np.column_stack(np.divmod(indices, width)) - 1
    return places


def _without_ring(ringed: Array) -> Array:
    view = ringed[1:-1, 1:-1]
    view.flags.writeable = False
    return view


@kernel
def _flood(
    colours: Array,
    numbers: Array,
    width: int,
    queue: Array,
    head: int,
    tail: int,
    ticks: int,
    until: int,
) -> tuple[int, int, int, int]:
    reached, pause = 0, head + _SQUARES_A_CALL
    while head < min(tail, pause) and ticks < until and not reached:
        front = tail
        for index in range(head, front):
            for offset in (-width, 1, width, -1):
                square = queue[index] + offset
                if colours[square] != BLACK and numbers[square] == UNNUMBERED:
                    numbers[square] = ticks + 1
                    queue[tail] = square
                    tail += 1
                    if colours[square] == WHITE:
                        colours[square] = YELLOW
                    elif not reached:
                        reached = square
        head = front
        ticks += tail > front
    return head, tail, ticks, reached


@kernel
def _descend(numbers: Array, width: int, route: Array) -> None:
    for number in range(len(route) - 2, -1, -1):
        for offset in (-width, 1, width, -1):
            if numbers[route[number + 1] + offset] == number:
                route[number] = route[number + 1] + offset
                break


@kernel
def _search(squares: Array, width: int, trail: Array) -> int:
    length = 1
    while length:
        square = trail[length - 1]
        if squares[square] == _GOAL:
            break
        squares[square] = WALL  # Closed behind the search, so that no loop can trap it.
        for offset in (width, 1, -1, -width):
            if squares[square + offset] != WALL:
                trail[length] = square + offset
                length += 1
                break
        else:
            length -= 1
    return length
