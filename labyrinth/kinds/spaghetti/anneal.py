"""Schedules for the annealer: how many rounds, and what each cost weighs in each."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from labyrinth.base import progress
from labyrinth.base.arrays import Array
from labyrinth.kinds.spaghetti import heat_bath
from labyrinth.kinds.spaghetti.board import Board, grid_of
from labyrinth.kinds.spaghetti.boundary import Boundary
from labyrinth.kinds.spaghetti.heat_bath import LENGTH, MIX, NEAR, OFF_MIX, RUN, WEIGHTS, Goal
from labyrinth.kinds.spaghetti.network import TileNetwork, ends, fold
from labyrinth.kinds.spaghetti.scatter import Mix, scatter

FORBIDDEN = 1e7
Merit = tuple[int, float]  # minus the near pairs, then the objective

_NODES_A_PATH = 400
_USUAL_NODES = 20_000
_FEWEST_NODES = 4_000
_MOST_NODES = 2_000_000
_NODE_VISITS = 250_000  # Small grids get as many rounds as fit in this.
_LEAST_ROUNDS, _MOST_ROUNDS = 36, 600
_SPARSE_ROUNDS, _SPARSE_GROWTH = 12, 1.3
_VISITS_A_CALL = 1_000_000  # Ctrl-C is noticed only between calls.
_REHEATS = 6
_BALANCED = 0.92  # of the even length
_TINY = 400  # Grids under this many tiles keep the best of several attempts.


@dataclass(frozen=True)
class Task:
    """What to anneal for."""

    boundary: Boundary
    share: float
    exponent: float
    plain: bool
    effort: float
    apart: tuple[int, ...] = ()  # the labels of a picture's paths, which keep to their own strands
    reserved: int = 0  # how many strands those are
    passes: int = 3_000  # the most that the router makes, before it gives an answer up

    @cached_property
    def tiles(self) -> int:
        return int(np.count_nonzero(self.boundary.inside))

    @property
    def mix(self) -> Mix:
        # A high share cannot be had without long runs, so the limit grows with it.
        longest = max(6, math.ceil(3 / max(1 - self.share, 1e-6)))
        return Mix(
            self.share, math.ceil(self.share * self.tiles - 0.5) or int(self.share > 0), longest
        )

    @property
    def goal(self) -> Goal:
        paths = self.boundary.paths
        # Beyond these bounds the best lengths stay the same, but the arithmetic breaks down.
        exponent = min(max(self.exponent, 1e-3), 8.0)
        even = (2 * self.tiles - self.reserved) / (paths - len(self.apart) // 2)
        curvature = exponent * max(abs(1 - exponent), 1e-3)
        return Goal(
            exponent=exponent,
            even=even,
            worth_scale=1 / (even**exponent * curvature),
            # With few paths, forbidding every near pair would leave only one or two answers.
            near=min(2, (paths - 1) // 2),
            wanted=np.zeros(2 * paths, np.int64),
            overpasses=self.mix.overpasses,
            slack=max(1.0, min(0.02, self.share / 4) * self.tiles),
            longest_run=self.mix.longest_run,
            teams=np.isin(np.arange(2 * paths), self.apart),
        )

    @property
    def detour(self) -> float:
        """How long a route must be, to meet enough others for its path to grow."""
        return min(self.goal.even / 3, 0.7 * math.sqrt(self.tiles))

    @property
    def _mixing_nodes(self) -> float:
        return max(_USUAL_NODES, _NODES_A_PATH * self.boundary.paths) * math.sqrt(self.effort)

    @property
    def sparse(self) -> bool:
        """Whether the grid is too large to mix throughout, so that annealing only balances it."""
        return self.tiles > 1.5 * self._mixing_nodes

    def network(self, board: Board, state: Array) -> TileNetwork:
        nodes = self._mixing_nodes / (2 if self.sparse else 1)
        return fold(board, min(max(int(nodes), _FEWEST_NODES), _MOST_NODES), state)

    def shortest(self, network: TileNetwork) -> float:
        """As a share of the mean, a picture's paths aside."""
        lengths = np.delete(ends(network)[1], list(self.apart))
        return float(lengths.min() / lengths.mean())

    def attempts(self, most: int, tiles_in_all: int) -> int:
        """How often to start afresh for the sake of even paths."""
        is_worth_it = self.exponent < 1 and self.effort >= 1
        return max(1, min(most, tiles_in_all // self.tiles)) if is_worth_it else 1

    def rounds(self, network: TileNetwork) -> int:
        usual = min(max(_NODE_VISITS // len(network.cells), _LEAST_ROUNDS), _MOST_ROUNDS)
        return math.ceil(usual * self.effort)


def anneal(task: Task, state: Array) -> Array:
    """Loop-free tiles that maximise the sum of length**exponent, as rows x cols."""
    if task.boundary.paths < 2:
        return grid_of(scatter(task.boundary, task.mix, state))
    attempts = max(1, _TINY // task.tiles)
    results = (
        settle(task, scatter(task.boundary, task.mix, state), state, attempts)
        for _ in range(attempts)
    )
    return max(results, key=lambda result: result[0])[1]


def cooling(rounds: int, first: float, last: float) -> Array:
    """Weights that rise by a constant factor and end on `last`."""
    return np.geomspace(last, first, rounds)[::-1]


def follow(
    board: Board,
    network: TileNetwork,
    goal: Goal,
    schedule: Array,
    state: Array,
    run: Callable[[Board, TileNetwork, Goal, Array, Array], None] = heat_bath.run,
) -> None:
    batch = max(1, _VISITS_A_CALL // len(network.cells))
    starts = range(0, len(schedule), batch)
    for start in progress.track(starts, len(starts), "Annealing"):
        run(board, network, goal, schedule[start : start + batch], state)


def settle(task: Task, board: Board, state: Array, attempts: int = 1) -> tuple[Merit, Array]:
    network = task.network(board, state)
    best: tuple[Merit, Array] = ((-len(board.endpoints), 0.0), board.tiles)
    # Now and then a path freezes short, hemmed in by its neighbours. Warming again frees it.
    for reheats in range(int(_REHEATS * min(task.effort, 1)) + 1):
        if reheats:
            network = task.network(board, state)
        schedule = _schedule(task, _rounds(task, network, attempts, reheats))
        follow(board, network, task.goal, schedule, state)
        merit = _merit(task, network)
        if merit > best[0]:
            best = merit, grid_of(board).copy()
            if merit[0] == 0 and task.shortest(network) >= _BALANCED:
                break
    return best


def _rounds(task: Task, network: TileNetwork, attempts: int, reheats: int) -> int:
    if task.sparse:
        # A fresh sample frees a short path sooner than slow cooling does, so runs start brief.
        rounds = _SPARSE_ROUNDS * max(task.effort, 1 / 3) * _SPARSE_GROWTH ** max(reheats - 1, 0)
    else:
        rounds = task.rounds(network) / math.sqrt(attempts) / (3 if reheats else 1)
    return math.ceil(rounds * (5 if task.plain else 1))


def _merit(task: Task, network: TileNetwork) -> Merit:
    goal = task.goal
    partner, length = ends(network)
    apart = np.abs(partner - np.arange(len(partner)))
    near = int(np.sum(np.minimum(apart, len(partner) - apart) <= goal.near))
    avoided = -near if task.share > 0 and not task.plain else 0
    return avoided, float(np.sum(length.astype(float) ** goal.exponent))


def _schedule(task: Task, rounds: int) -> Array:
    schedule = np.zeros((rounds, 1, WEIGHTS))
    weights = schedule[:, 0]
    weights[:, LENGTH] = cooling(rounds, 8, 50_000) if task.sparse else cooling(rounds, 4, 5_000)
    if not task.plain:
        # Without crossings some near pairs must remain, and the fewest come from a guessable
        # set of parallel paths; so there they cost only a little.
        weights[:, NEAR] = 6 + weights[:, LENGTH] / 4 if task.share > 0 else 2
        weights[:, MIX] = 4
        weights[:, OFF_MIX] = weights[:, RUN] = FORBIDDEN
    return schedule
