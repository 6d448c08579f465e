"""Finding and measuring routes through any cells. A route is the sides that it leaves cells by."""

import heapq
from collections.abc import Callable
from functools import cached_property
from typing import Protocol

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.jit import kernel
from labyrinth.kinds.maze.figures import Measures, measured

_UNSEEN, _ORIGIN = -1, -2  # Otherwise, `back` holds the side by which a search came to each cell.


class Mesh(Protocol):
    """Cells and their sides, as a Lattice has them."""

    @property
    def centres(self) -> Array: ...
    @property
    def first(self) -> Array: ...
    @property
    def cell(self) -> Array: ...
    @property
    def twin(self) -> Array: ...
    @property
    def following(self) -> Array: ...
    @property
    def beyond(self) -> Array: ...


class Passages:
    def __init__(self, mesh: Mesh, opened: Array) -> None:
        self.mesh, self.opened = mesh, opened

    @cached_property
    def exits(self) -> Array:
        return np.bincount(self.mesh.cell[self.opened], minlength=len(self.mesh.centres))

    def ways(self, cell: int) -> list[tuple[int, int]]:
        """Each open side, and the cell beyond it."""
        sides = range(*self.mesh.first[cell : cell + 2].tolist())
        return [(side, self.mesh.beyond.item(side)) for side in sides if self.opened[side]]

    def spread(self, origin: int | Array) -> tuple[Array, Array]:
        """Every cell that can be reached, nearest first, and `back`."""
        mesh, back = self.mesh, self._new_back(origin)
        queue, count = np.empty_like(back), np.size(origin)
        queue[:count] = origin
        return queue[: _spread(mesh.first, mesh.beyond, self.opened, back, queue, count)], back

    def route(self, start: int, goal: int, method: str) -> Array | None:
        if method not in _SEARCHES:
            raise LabyrinthError(
                f"--method {method} needs square cells. Use {', '.join(_SEARCHES)}."
            )
        return self._traced(_SEARCHES[method](self, start, goal), goal)

    def measure(self, start: int, goal: int) -> Measures:
        mesh, blind = self.mesh, self.exits == 1
        blind[[start, goal]] = False
        order, back = self.spread(start)
        route, dead_ends = self._traced(back, goal), int(np.count_nonzero(blind))
        if route is None:
            return Measures(None, dead_ends=dead_ends)
        cells, fork = mesh.cell[route], np.full(len(back), len(route) + 1, np.int32)
        fork[cells], fork[goal] = np.arange(len(route)), len(route)
        away, depth = abs(mesh.centres - mesh.centres[goal]), np.zeros_like(back)
        nearest, tempting = np.append(away[cells], 0), np.zeros(len(route) + 1, np.int32)
        _inherit(mesh.cell, order, back, away, fork, depth, nearest, tempting)
        # In a maze of one route, only its own passages lead from one fork's cells to another's.
        between = fork[mesh.cell[self.opened]] != fork[mesh.beyond[self.opened]]
        behind, lures = (np.bincount(fork, weights)[: len(route)] for weights in (None, blind))
        lure = float(np.sqrt(np.maximum(lures, behind > 1)).sum())
        decisions = np.count_nonzero(self.exits[cells] - (cells != start) > 1)
        unique = np.count_nonzero(between) == 2 * len(route)
        counts = int(decisions), dead_ends, int(tempting.sum())
        return measured(route, np.append(away[cells], 0), bool(unique), lure, *counts)

    def _new_back(self, origin: int | Array) -> Array:
        back = np.full(len(self.mesh.centres), _UNSEEN, np.int32)
        back[origin] = _ORIGIN
        return back

    def _traced(self, back: Array, goal: int) -> Array | None:
        sides = np.empty_like(back)
        found = back[goal] != _UNSEEN
        return sides[_trace(self.mesh.cell, back, goal, sides) :].copy() if found else None

    def _breadth_first(self, start: int, _: int) -> Array:
        return self.spread(start)[1]

    def _towards(self, start: int, goal: int) -> Array:
        mesh, back = self.mesh, self._new_back(start)
        centres = mesh.centres
        steps = abs(centres[mesh.cell[self.opened]] - centres[mesh.beyond[self.opened]])
        guess = (abs(centres - centres[goal]) / steps.max(initial=1e-6)).tolist()
        back[start], heap = _UNSEEN, [(0.0, 0, _ORIGIN, start)]
        while heap and back[goal] == _UNSEEN:
            _, moves, came_by, cell = heapq.heappop(heap)
            if back[cell] == _UNSEEN:
                back[cell] = came_by
                for side, ahead in self.ways(cell):
                    heapq.heappush(heap, (moves + guess[ahead], moves + 1, side, ahead))
        return back

    def _filling_dead_ends(self, start: int, goal: int) -> Array:
        left = Passages(self.mesh, self.opened.copy())
        for cell in np.flatnonzero(self.exits == 1).tolist():
            while cell not in (start, goal) and len(ways := left.ways(cell)) == 1:
                side, cell = ways[0]
                left.opened[side] = left.opened[self.mesh.twin[side]] = False
        return left.spread(start)[1]  # Loops survive filling, so a choice may remain.

    def _along_the_wall(self, start: int, goal: int) -> Array:
        mesh, back = self.mesh, self._new_back(start)
        sides = range(*mesh.first[start : start + 2].tolist())
        side = first = min(sides, key=self.opened.item, default=-1)
        while sides and back[goal] == _UNSEEN:
            if self.opened[side]:
                if back[mesh.beyond[side]] == _UNSEEN:
                    back[mesh.beyond[side]] = side
                side = mesh.twin[side]
            if (side := mesh.following[side]) == first:
                break
        if back[goal] == _UNSEEN and self.spread(start)[1][goal] != _UNSEEN:
            raise LabyrinthError(
                "Wall following cannot reach the goal: the wall at the start leads round a loop "
                "that misses it. A route exists: use --method bfs or --method tremaux."
            )
        return back

    def _depth_first(self, start: int, goal: int) -> Array:
        back, stack = self._new_back(start), self.ways(start)
        while stack and back[goal] == _UNSEEN:
            side, cell = stack.pop()
            if back[cell] == _UNSEEN:
                back[cell] = side
                stack += self.ways(cell)
        return back


_SEARCHES: dict[str, Callable[[Passages, int, int], Array]] = {
    "bfs": Passages._breadth_first,
    "astar": Passages._towards,
    "dead-end": Passages._filling_dead_ends,
    "wall": Passages._along_the_wall,
    "tremaux": Passages._depth_first,
    "dfs": Passages._depth_first,
}


@kernel
def _spread(
    first: Array, beyond: Array, opened: Array, back: Array, queue: Array, tail: int
) -> int:
    head = 0
    while head < tail:
        for side in range(first[queue[head]], first[queue[head] + 1]):
            if opened[side] and back[beyond[side]] == _UNSEEN:
                back[beyond[side]], queue[tail] = side, beyond[side]
                tail += 1
        head += 1
    return tail


@kernel
def _trace(cell: Array, back: Array, here: int, sides: Array) -> int:
    first = len(sides)
    while back[here] != _ORIGIN:
        first -= 1
        sides[first], here = back[here], cell[back[here]]
    return first


@kernel
def _inherit(
    cell: Array,
    order: Array,
    back: Array,
    away: Array,
    fork: Array,
    depth: Array,
    nearest: Array,
    tempting: Array,
) -> None:
    """Give each cell off the route the fork that leads to it, and how many moves lie between.

    For each fork, `tempting` gets the depth of the cell behind it that is nearest the goal.
    """
    for here in order:
        if fork[here] == len(nearest):
            fork[here], depth[here] = fork[cell[back[here]]], depth[cell[back[here]]] + 1
            if away[here] < nearest[fork[here]] - 1e-6:
                nearest[fork[here]], tempting[fork[here]] = away[here], depth[here]
