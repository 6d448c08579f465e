"""The finishing move: a path hands one of its own loops to a neighbour, and the answer stays.

Where a path meets itself, retyping the tile cuts a loop out of it. Retyping a tile that the loop
shares with another path joins it to that one. A loop that lay among its own path's strands then
lies among a stranger's, so the paths grow more tangled, and short ones can grow longer.
No path gives away a loop that would leave it short.
"""

from typing import NamedTuple

import numpy as np

from labyrinth.base import rng
from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel
from labyrinth.kinds.spaghetti.anneal import Task
from labyrinth.kinds.spaghetti.board import (
    Board,
    grid_of,
    lay_out,
    onward,
    run_through,
    strand_at,
    tile_at,
)
from labyrinth.kinds.spaghetti.boundary import OVERPASS
from labyrinth.kinds.spaghetti.heat_bath import Goal, mix_cost, noise
from labyrinth.kinds.spaghetti.matching import BALANCED, Built
from labyrinth.kinds.spaghetti.trace import trace
from labyrinth.kinds.spaghetti.trade import value

_TANGLED = 0.74  # the share of tiles in which two paths meet
_MOST_TILES = 120_000  # On more, weaving would take longer than all the rest.
_MOST_SWEEPS, _PATIENCE, _PROGRESS = 60, 6, 0.002
_LONGEST_LOOP = 0.25  # of the even length
_TANGLE, _LENGTH, _MIX, _OFF_MIX = 4.0, 1_000.0, 4.0, 1_000.0  # the weight of each cost
_IN_LOOP = -2


class _Ledger(NamedTuple):
    owner: Array  # for each strand, its path's smaller label
    length: Array  # for each of those labels
    met: Array  # for each of those labels, how many tiles it shares with the loop
    loop: Array  # room for the strands of the longest loop that may move


def interweave(task: Task, built: Built, state: Array) -> Built:
    """The same answer, after sweeps that go on until the paths are even and tangled, or stall."""
    is_wanted = task.share > 0 and task.exponent < 1 and not task.plain and not built.starred
    if not is_wanted or task.boundary.paths < 2 or task.tiles > _MOST_TILES * task.effort:
        return built
    board, goal = lay_out(built.tiles, task.boundary), task.goal
    traced = trace(board)
    firsts = np.flatnonzero(traced.partner > np.arange(len(traced.partner)))
    loop = np.empty(max(16, int(_LONGEST_LOOP * goal.even)), np.int64)
    ledger = _Ledger(traced.owner, traced.length, 0 * traced.length, loop)
    cells, (one, other) = np.flatnonzero(board.tiles), traced.owner.reshape(-1, 2).T
    least_lack, stalled = np.inf, 0
    for _ in range(_MOST_SWEEPS):
        alone = cells[one[cells] == other[cells]]
        lack = max(0, len(alone) / len(cells) - (1 - _TANGLED))
        shortest = float(traced.length[firsts].min() / goal.even)
        lack += max(0, BALANCED - shortest)
        stalled = 0 if lack < least_lack - _PROGRESS else stalled + 1
        least_lack = min(least_lack, lack)
        if not lack or stalled > _PATIENCE * task.effort:
            break
        surplus = int(np.count_nonzero(board.tiles == OVERPASS)) - goal.overpasses
        _sweep(board, goal, ledger, alone, surplus, state)
    # Only a better balance is passed on: a free answer's is not judged.
    return Built(grid_of(board), max(built.shortest, shortest))


@inline
def _find_loop(board: Board, leaving: int, loop: Array) -> tuple[int, int]:
    """List the strands that lead back to a tile. Returns their count, or 0, and the port back."""
    entry = onward(board, leaving)
    for count in range(len(loop) - 1):
        if entry < 0:
            break
        if entry >> 2 == leaving >> 2:
            return count, entry
        tile = tile_at(board, entry)
        loop[count] = strand_at(entry, tile)
        entry = onward(board, entry ^ tile)
    return 0, 0


@inline
def _may_be(board: Board, goal: Goal, cell: int, kind: int) -> bool:
    return kind != OVERPASS or run_through(board, cell) <= goal.longest_run


@inline
def _growth(goal: Goal, length: int, change: int) -> float:
    return value(goal, _LENGTH, length + change) - value(goal, _LENGTH, length)


@kernel
def _sweep(
    board: Board, goal: Goal, ledger: _Ledger, cells: Array, surplus: int, state: Array
) -> None:
    """At each of these tiles, draw a new path for the loop that begins there, or leave it."""
    owner, length, met, loop = ledger
    for cell in cells:
        own, kind = owner[2 * cell], np.int64(board.tiles[cell])
        if own != owner[2 * cell + 1]:
            continue
        # One end of each strand leads round the loop. Half of the tries take the other in vain.
        leaving = 4 * cell + rng.below(state, 4)
        count, back = _find_loop(board, leaving, loop)
        cut = (leaving ^ back) & 3
        is_spare = 0 < count < length[own] - BALANCED * goal.even - 1
        if not is_spare or not _may_be(board, goal, cell, cut):
            continue
        board.tiles[cell] = cut
        loop[count], size = strand_at(leaving, cut), count + 1
        for strand in loop[:size]:
            owner[strand] = _IN_LOOP
        for strand in loop[:size]:
            if owner[strand ^ 1] != _IN_LOOP:
                met[owner[strand ^ 1]] += 1
        after_cut = surplus + (cut == OVERPASS) - (kind == OVERPASS)
        freed = mix_cost(goal, _MIX, _OFF_MIX, surplus) + _TANGLE * met[own]
        freed += _growth(goal, length[own], -size)
        best, taker, place, joining = noise(state), own, cell, kind
        for strand in loop[:size]:
            other, there = owner[strand ^ 1], strand >> 1
            if other == _IN_LOOP:
                continue
            old = np.int64(board.tiles[there])
            new = 1 + (old + rng.below(state, 2)) % 3
            gain = freed - _TANGLE * met[other] + _growth(goal, length[other], size)
            gain -= mix_cost(
                goal, _MIX, _OFF_MIX, after_cut + (new == OVERPASS) - (old == OVERPASS)
            )
            gain += noise(state)
            if gain > best and other != own and _may_be(board, goal, there, int(new)):
                best, taker, place, joining = gain, other, there, new
        for strand in loop[:size]:
            if owner[strand ^ 1] != _IN_LOOP:
                met[owner[strand ^ 1]] = 0
        for strand in loop[:size]:
            owner[strand] = taker
        surplus = after_cut + (joining == OVERPASS) - (board.tiles[place] == OVERPASS)
        board.tiles[place] = joining
        length[own] -= size
        length[taker] += size
