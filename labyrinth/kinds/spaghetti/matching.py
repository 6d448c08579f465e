"""Building a labyrinth to an answer: route its pairs, fill the rest, then trade to balance."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from labyrinth.base import rng
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.spaghetti import cuts, trade
from labyrinth.kinds.spaghetti.anneal import FORBIDDEN, Task, cooling, follow
from labyrinth.kinds.spaghetti.board import Board, grid_of, lay_out
from labyrinth.kinds.spaghetti.heat_bath import LENGTH, MEND, MIX, OFF_MIX, RUN, WEIGHTS
from labyrinth.kinds.spaghetti.network import LINK, TileNetwork, fold
from labyrinth.kinds.spaghetti.route import (
    MOST_VISITS,
    Terms,
    by_way_of,
    pairs_to_join,
    route,
    survey,
)
from labyrinth.kinds.spaghetti.scatter import scatter

SOUND, BALANCED = 0.5, 0.9  # the shortest path, as a share of the even length

_FEWEST_NODES, _NODES_A_SIDE = 10_000, 20
_NODES_A_SQUARED_PATH = 4  # The edges across a network grow as the root of its nodes.
_BRIEF_PASSES = 60
_BRIEF_VISITS = 12  # to each port of a coarse network
_REHEATS = 6
_MOST_ROUTINGS, _TILES_IN_ALL_ROUTINGS = 2, 8_000
_COSTLY_NODES, _TOLERABLE = 50_000, 0.7  # So large a network is reheated only for less.


class Built(NamedTuple):
    tiles: Array  # rows x cols
    shortest: float = 1  # as a share of the even length, if it was built to be balanced
    starred: tuple[int, ...] = ()  # one end of each line of a hidden picture


class Unbuildable(LabyrinthError):
    """No tiles were found for an answer that seemed to fit."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"This answer cannot be built: {cause}. {remedy}")
        self.cause = cause


def build(task: Task, wanted: Array, state: Array) -> Built:
    """Loop-free tiles on which each label's partner is `wanted[label]`."""
    best = None
    # Some routes hem a path in for good. A small grid can afford to start again.
    for _ in range(task.attempts(_MOST_ROUTINGS, _TILES_IN_ALL_ROUTINGS)):
        if (board := _routed(task, wanted, state)) is None:
            break
        built = balance(task, board, wanted, state)
        if best is None or built.shortest > best.shortest:
            best = built
        if best.shortest >= BALANCED:
            break
    if best is None:
        raise Unbuildable(
            "no routes were found for all the pairs",
            cuts.remedy(task.boundary, task.boundary.paths),
        )
    return best


def _routed(task: Task, wanted: Array, state: Array) -> Board | None:
    """A board with the wanted answer and paths of any length, if routes are found."""
    board = None
    for nodes, is_last in _attempts(task):
        if nodes >= task.tiles:
            board = lay_out(task.boundary.inside, task.boundary)
        elif board is None:
            board = scatter(task.boundary, task.mix, state)
        network = fold(board, nodes, state)
        ground = survey(task.boundary, board, network, task.mix.longest_run)
        legs = pairs_to_join(network, wanted)
        if not is_last and task.share > 0:
            inland = np.flatnonzero((network.ports[:, LINK].reshape(-1, 4) >= 0).all(axis=1))
            inland = inland[rng.permutation(state, len(inland))[: 20 * len(legs)]]
            legs = by_way_of(inland, legs, network, ground, task.detour)
        prices = rng.uniforms(state, len(network.ports))
        steps = route(network, ground, legs, _passes(task, network, is_last), prices, state)
        if steps is not None:
            board.tiles[network.cells] = 0
            board.tiles[network.cells[steps[:, 0] >> 2]] = steps[:, 0] ^ steps[:, 1]
            return scatter(task.boundary, task.mix, state, board.tiles)
    return None


def _attempts(task: Task) -> Iterator[tuple[int, bool]]:
    """The nodes of each, from a coarse network to every tile, and whether it is the last."""
    nodes = max(_FEWEST_NODES, _NODES_A_SIDE * math.isqrt(task.tiles))
    nodes = max(nodes, _NODES_A_SQUARED_PATH * task.boundary.paths**2)
    while 2 * nodes <= task.tiles:
        yield nodes, False
        nodes *= 4
    yield from ((task.tiles, is_last) for is_last in (False, False, True))


def _passes(task: Task, network: TileNetwork, is_last: bool) -> list[Terms]:
    guess = 4 * math.sqrt(len(network.cells) / task.tiles)
    straight = 0.5 if task.share > 0 else math.inf
    is_coarse = len(network.cells) < task.tiles
    barred = 1_000.0 if is_coarse else 10.0
    brief = _BRIEF_VISITS * len(network.ports) * (1 if is_coarse else 5)
    count, visits = (task.passes, MOST_VISITS) if is_last else (_BRIEF_PASSES, brief)
    return [Terms(10 + n / 2, guess, straight, barred, 6 + n, n == 0, visits) for n in range(count)]


def balance(task: Task, board: Board, wanted: Array, state: Array) -> Built:
    goal, best = task.goal._replace(wanted=wanted.astype(np.int64)), Built(board.tiles, 0)
    for reheats in range(int(_REHEATS * min(task.effort, 1)) + 1):
        network = task.network(board, state)
        # Trades balance far sooner, but need overpasses, and cannot move a loop to another path.
        if task.share > 0 and reheats % 2 == 0:
            follow(board, network, goal, _trades(task, network), state, trade.run)
        else:
            follow(board, network, goal, _double_moves(task, network), state)
        if (shortest := task.shortest(network)) > best.shortest:
            best = Built(grid_of(board).copy(), shortest)
        enough = BALANCED if len(network.cells) < _COSTLY_NODES else _TOLERABLE
        if best.shortest >= enough or task.exponent >= 1:
            break
    return best


def _trades(task: Task, network: TileNetwork) -> Array:
    rounds = math.ceil(min(task.rounds(network) / 2.5, 40 * task.effort))
    schedule = np.zeros((rounds, WEIGHTS))
    schedule[:, LENGTH] = cooling(rounds, 5, 1_000)
    if not task.plain:
        schedule[:, MIX], schedule[:, OFF_MIX], schedule[:, RUN] = 2, schedule[:, LENGTH] / 100, 100
    return schedule


def _double_moves(task: Task, network: TileNetwork) -> Array:
    """Pairs of moves: the first re-pairs two paths at random, the second puts the answer back.

    Undoing the first move is always open to the second, so the answer is never lost.
    """
    rounds = task.rounds(network)
    schedule = np.zeros((rounds, 2, WEIGHTS))
    mending = schedule[:, 1]
    mending[:, MEND] = 1
    mending[:, LENGTH] = cooling(rounds, 10, 2_000)
    if not task.plain:
        mending[:, MIX], mending[:, OFF_MIX] = 2, mending[:, LENGTH] / 100
        schedule[:, :, RUN] = FORBIDDEN
    return schedule
