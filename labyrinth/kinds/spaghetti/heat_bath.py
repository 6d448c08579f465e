"""The annealer's move: price every tile that a path shares, and retype one of them.

Costs are in natural units: a move that costs c more than another is e**c times less likely.
"""

from typing import NamedTuple

import numpy as np

from labyrinth.base import rng
from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel
from labyrinth.kinds.spaghetti.board import Board, run_through
from labyrinth.kinds.spaghetti.boundary import OVERPASS
from labyrinth.kinds.spaghetti.network import END, FAR, TileNetwork, list_shared, relabel

# The columns of a schedule, each the weight of one cost. MEND is a switch: it allows only
# moves that give the path its wanted partner.
LENGTH, NEAR, MEND, MIX, OFF_MIX, RUN = range(6)
WEIGHTS = 6

# Adding Gumbel noise to each log-weight and keeping the greatest draws from the Boltzmann
# distribution in one pass. A table of quantiles spares two logarithms a candidate.
_NOISE_BITS = 12
_NOISE = (-np.log(-np.log((np.arange(2**_NOISE_BITS) + 0.5) / 2**_NOISE_BITS))).round(6)


class Goal(NamedTuple):
    exponent: float
    even: float  # the length of every path, if all were alike
    worth_scale: float  # turns length**exponent into a worth of about 1 for an even path
    near: int  # labels at most this far apart make a near pair
    wanted: Array  # the partner that each label should have, for trades and moves that MEND
    overpasses: int  # how many there should be; 0 forbids them
    slack: float  # how far that count may stray before OFF_MIX applies
    longest_run: int
    teams: Array  # for each label; paths exchange strands only within a team


def run(board: Board, network: TileNetwork, goal: Goal, schedule: Array, state: Array) -> None:
    """Anneal through a schedule of rounds x moves x weights.

    In a round, each path in turn makes the round's moves.
    """
    surplus = int(np.count_nonzero(board.tiles == OVERPASS)) - goal.overpasses
    _run(board, network, goal, schedule, surplus, state)


@inline
def noise(state: Array) -> float:
    drawn: float = _NOISE[rng.bits(state) >> np.uint64(64 - _NOISE_BITS)]
    return drawn


@inline
def worth(goal: Goal, length: int) -> float:
    if goal.exponent == 0.5:
        return float(np.sqrt(np.float32(length))) * goal.worth_scale
    power: float = float(length) ** goal.exponent
    return power * goal.worth_scale


@inline
def _is_near(goal: Goal, one: int, other: int) -> bool:
    return min(abs(one - other), len(goal.wanted) - abs(one - other)) <= goal.near


@inline
def mix_cost(goal: Goal, mix: float, off_mix: float, surplus: int) -> float:
    return mix * (surplus / goal.slack) ** 2 + off_mix * max(0.0, abs(surplus) - goal.slack)


@inline
def _choose(
    board: Board,
    network: TileNetwork,
    goal: Goal,
    weights: Array,
    surplus: int,
    state: Array,
    label: int,
) -> tuple[int, int]:
    """Draw a node on the label's path and a new type for it; node -1 leaves all as it is."""
    ports, kinds = network.ports, network.kinds
    beta, near, mending = weights[LENGTH], weights[NEAR], weights[MEND] > 0
    held = mix_cost(goal, weights[MIX], weights[OFF_MIX], surplus)
    adding = mix_cost(goal, weights[MIX], weights[OFF_MIX], surplus + 1) - held
    removing = mix_cost(goal, weights[MIX], weights[OFF_MIX], surplus - 1) - held

    onwards = network.starts[label] ^ kinds[network.starts[label] >> 2]
    partner = ports[onwards, END]
    own = near * _is_near(goal, label, partner) - beta * worth(goal, ports[onwards, FAR] + 1)
    best, best_node, best_kind = noise(state), -1, 0
    if mending:
        best = -np.inf
    for index in range(list_shared(network, label, partner)):
        entry = np.uint64(network.shared[index])
        kind = kinds[entry >> np.uint64(2)]
        leaving = entry ^ kind
        one = entry ^ np.uint64(1 + (kind == 1))
        other = one ^ kind
        before = own + near * _is_near(goal, ports[one, END], ports[other, END])
        before -= beta * worth(goal, ports[one, FAR] + ports[other, FAR] + 1)
        for _ in range(2):
            one, other = other, one
            new_kind = np.int64(entry ^ one)
            after = worth(goal, ports[entry, FAR] + ports[one, FAR] + 1)
            after += worth(goal, ports[leaving, FAR] + ports[other, FAR] + 1)
            gain = before + beta * after
            gain -= adding * (new_kind == OVERPASS) + removing * (kind == OVERPASS)
            gain += noise(state)
            if gain <= best or (new_kind == OVERPASS and goal.overpasses == 0):
                continue
            if goal.teams[label] != goal.teams[ports[one, END]]:
                continue
            if mending and ports[one, END] != goal.wanted[label]:
                continue
            gain -= near * _is_near(goal, label, ports[one, END])
            gain -= near * _is_near(goal, partner, ports[other, END])
            node = network.shared[index] >> 2
            if gain > best and new_kind == OVERPASS and weights[RUN] > 0:
                excess = run_through(board, network.cells[node]) - goal.longest_run
                gain -= weights[RUN] * max(0, excess)
            if gain > best:
                best, best_node, best_kind = gain, node, int(new_kind)
    return best_node, best_kind


@kernel
def _run(
    board: Board, network: TileNetwork, goal: Goal, schedule: Array, surplus: int, state: Array
) -> None:
    for round_ in range(len(schedule)):
        for label in range(len(network.starts)):
            start = network.starts[label]
            if network.ports[start ^ network.kinds[start >> 2], END] < label:
                continue
            for move in range(schedule.shape[1]):
                weights = schedule[round_, move]
                node, kind = _choose(board, network, goal, weights, surplus, state, label)
                if node < 0:
                    break
                surplus += (kind == OVERPASS) - (network.kinds[node] == OVERPASS)
                network.kinds[node] = board.tiles[network.cells[node]] = kind
                relabel(network, node)
