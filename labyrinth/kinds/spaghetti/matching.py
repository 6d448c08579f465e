"""Building a labyrinth whose answer is chosen in advance."""

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.spaghetti.anneal import FORBIDDEN, Task, cooling, follow
from labyrinth.kinds.spaghetti.board import grid_of
from labyrinth.kinds.spaghetti.fit import remedy
from labyrinth.kinds.spaghetti.heat_bath import LENGTH, MEND, MIX, OFF_MIX, RUN, WEIGHTS
from labyrinth.kinds.spaghetti.network import ends
from labyrinth.kinds.spaghetti.route import route
from labyrinth.kinds.spaghetti.scatter import scatter

_CYCLES = 4
_BALANCED = 0.85  # of the even length


def build(task: Task, wanted: Array, state: Array) -> Array:
    """Loop-free tiles on which each label's partner is `wanted[label]`."""
    routed = route(task.boundary, wanted, task.share > 0, state)
    if routed is None:
        raise LabyrinthError(
            "This answer is too crowded for the grid: no routes were found for all its pairs. "
            + remedy(task.boundary.inside, wanted)
        )
    board = scatter(task.boundary, task.mix, state, routed)
    goal = task.goal._replace(wanted=wanted.astype(np.int64))
    for _ in range(_CYCLES):
        network = task.network(board, state)
        follow(board, network, goal, _schedule(task, task.rounds(network)), state)
        lengths = ends(network)[1]
        if lengths.min() >= _BALANCED * lengths.mean():
            break
    return grid_of(board)


def _schedule(task: Task, rounds: int) -> Array:
    """Pairs of moves: the first re-pairs two paths at random, the second puts the answer back.

    Undoing the first move is always open to the second, so the answer is never lost.
    """
    schedule = np.zeros((rounds, 2, WEIGHTS))
    mending = schedule[:, 1]
    mending[:, MEND] = 1
    mending[:, LENGTH] = cooling(rounds, 10, 2_000)
    if not task.plain:
        mending[:, MIX], mending[:, OFF_MIX] = 2, mending[:, LENGTH] / 100
        schedule[:, :, RUN] = FORBIDDEN
    return schedule
