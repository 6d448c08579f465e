"""The slower schedule by which a given answer is built on a small grid.

Seeds depend on every number here, and on the order in which random numbers are drawn.
"""

import math

import numpy as np

from labyrinth.base import rng
from labyrinth.base.arrays import Array
from labyrinth.kinds.spaghetti.anneal import Task, follow
from labyrinth.kinds.spaghetti.board import grid_of, lay_out
from labyrinth.kinds.spaghetti.matching import BALANCED, Built, double_moves
from labyrinth.kinds.spaghetti.network import fold
from labyrinth.kinds.spaghetti.route import Terms, pairs_to_join, route, survey
from labyrinth.kinds.spaghetti.scatter import scatter

_MOST_TILES, _MOST_PATHS = 100_000, 100
_PASSES, _HASTY_PASSES = 3_000, 8
_CYCLES = 4


def build(task: Task, wanted: Array, state: Array) -> Built | None:
    """None if the puzzle is not small, or no routes are found."""
    if task.tiles > _MOST_TILES or task.boundary.paths > _MOST_PATHS:
        return None
    board = lay_out(task.boundary.inside, task.boundary)
    network = fold(board, task.tiles, state)
    prices = rng.uniforms(state, 4 * len(board.tiles)).reshape(-1, 4)[network.cells].ravel()
    ground, pairs = (
        survey(task.boundary, board, network, task.mix.longest_run),
        pairs_to_join(network, wanted),
    )
    kinds = route(network, ground, pairs, [_terms(task, n) for n in range(_PASSES)], prices, state)
    if kinds is None:
        return None
    board.tiles[network.cells] = kinds
    board = scatter(task.boundary, task.mix, state, board.tiles)
    goal = task.goal._replace(wanted=wanted.astype(np.int64))
    for _ in range(_CYCLES):
        network = task.network(board, state)
        follow(board, network, goal, double_moves(task, network), state)
        if task.shortest(network) >= BALANCED:
            break
    return Built(grid_of(board), task.shortest(network))


def _terms(task: Task, done: int) -> Terms:
    guess, barred = (3.0, 30.0) if done < _HASTY_PASSES else (1.5, 6.0)
    straight = 1.0 if task.share > 0 else math.inf
    return Terms(3.0 + done / 8, guess, straight, barred, 4 * task.tiles, done % 16 == 0)
