"""A move that keeps the answer: two paths that meet twice trade the stretches in between."""

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel
from labyrinth.kinds.spaghetti.board import Board, run_through
from labyrinth.kinds.spaghetti.boundary import OVERPASS
from labyrinth.kinds.spaghetti.heat_bath import (
    LENGTH,
    MIX,
    OFF_MIX,
    RUN,
    Goal,
    mix_cost,
    noise,
    worth,
)
from labyrinth.kinds.spaghetti.network import END, FAR, TileNetwork, list_shared, relabel

_TRIES = 4  # Each meeting is tried with this many earlier ones, however many there are.
# A path takes turns until it has been walked for this many even lengths, so short ones get more.
_WALK, _MOST_TURNS = 1.5, 20
# Length under this share of even is worth far more, at any temperature. Short paths then grow
# while the rest are still warm enough to pass spare length along to them. The pull steepens, or
# one short path would take from a shorter.
_FLOOR, _PULL = 0.92, 250.0
# The columns of a meeting: the path's entry to the node and the other path's, each counted from
# its smaller label; the strands before them; an earlier meeting; and the node's excess run.
_OWN, _OTHER, _OWN_FAR, _OTHER_FAR, _EARLIER, _EXCESS = range(6)


def run(board: Board, network: TileNetwork, goal: Goal, schedule: Array, state: Array) -> None:
    """Trade through a schedule of rounds x weights. The board's answer must be the wanted one."""
    surplus = int(np.count_nonzero(board.tiles == OVERPASS)) - goal.overpasses
    meetings = np.empty((len(network.shared), _EXCESS + 1), np.int64)
    latest = np.full(len(network.starts), -1, np.int64)
    _run(board, network, goal, schedule, surplus, meetings, latest, state)


@inline
def value(goal: Goal, beta: float, length: int) -> float:
    lack = max(0.0, _FLOOR - length / goal.even)
    pull = -_PULL * lack * (1 + 4 * lack) if goal.exponent < 1 else 0.0
    return beta * worth(goal, length) + pull


@inline
def _list_meetings(
    board: Board, network: TileNetwork, goal: Goal, label: int, meetings: Array, latest: Array
) -> int:
    """Fill a row for each node that the path shares, linked to the last with the same path."""
    ports = network.ports
    count = list_shared(network, label, goal.wanted[label])
    for index in range(count):
        own = network.shared[index]
        kind = network.kinds[own >> 2]
        other = own ^ (1 + (kind == 1))
        if ports[other, END] > ports[other ^ kind, END]:
            other ^= kind
        meeting = meetings[index]
        meeting[_OWN], meeting[_OWN_FAR] = own, ports[own, FAR]
        meeting[_OTHER], meeting[_OTHER_FAR] = other, ports[other, FAR]
        meeting[_EARLIER] = latest[ports[other, END]]
        if goal.teams[label] == goal.teams[ports[other, END]]:
            latest[ports[other, END]] = index
        meeting[_EXCESS] = _excess(board, network, goal, own >> 2) if kind == OVERPASS else 0
    for index in range(count):
        latest[ports[meetings[index, _OTHER], END]] = -1
    return count


@inline
def _excess(board: Board, network: TileNetwork, goal: Goal, node: int) -> int:
    return max(0, run_through(board, network.cells[node]) - goal.longest_run)


@inline
def _retyped(network: TileNetwork, here: Array, there: Array) -> int:
    """The type by which each path turns onto the other's way towards `there`."""
    same_way = (here[_OWN_FAR] < there[_OWN_FAR]) == (here[_OTHER_FAR] < there[_OTHER_FAR])
    kind: int = here[_OWN] ^ here[_OTHER] ^ (network.kinds[here[_OWN] >> 2] * same_way)
    return kind


@inline
def _choose(
    board: Board,
    network: TileNetwork,
    goal: Goal,
    weights: Array,
    surplus: int,
    meetings: Array,
    length: int,
    state: Array,
) -> tuple[int, int]:
    """Draw two of the meetings; -1 leaves all as it is."""
    ports, kinds, beta = network.ports, network.kinds, weights[LENGTH]
    held = mix_cost(goal, weights[MIX], weights[OFF_MIX], surplus)
    best, chosen = noise(state), (-1, -1)
    for one in range(len(meetings)):
        here, two = meetings[one], one
        node = here[_OWN] >> 2
        theirs = here[_OTHER_FAR] + ports[here[_OTHER] ^ kinds[node], FAR] + 1
        before = value(goal, beta, length) + value(goal, beta, theirs)
        for _ in range(_TRIES):
            two = meetings[two, _EARLIER]
            if two < 0:
                break
            there = meetings[two]
            far_node = there[_OWN] >> 2
            won = abs(here[_OTHER_FAR] - there[_OTHER_FAR]) - abs(here[_OWN_FAR] - there[_OWN_FAR])
            gain = value(goal, beta, length + won) + value(goal, beta, theirs - won) - before
            gain += noise(state)
            crosses = _retyped(network, here, there) == OVERPASS
            far_crosses = _retyped(network, there, here) == OVERPASS
            if (crosses or far_crosses) and goal.overpasses == 0:
                continue
            after = surplus + crosses + far_crosses
            after -= np.int64(kinds[node] == OVERPASS) + (kinds[far_node] == OVERPASS)
            gain += held - mix_cost(goal, weights[MIX], weights[OFF_MIX], after)
            gain += weights[RUN] * (here[_EXCESS] + there[_EXCESS])
            if gain > best and crosses:
                gain -= weights[RUN] * _excess(board, network, goal, node)
            if gain > best and far_crosses:
                # The two may lie in one run.
                board.tiles[network.cells[node]] = _retyped(network, here, there)
                gain -= weights[RUN] * _excess(board, network, goal, far_node)
                board.tiles[network.cells[node]] = kinds[node]
            if gain > best:
                best, chosen = gain, (one, two)
    return chosen


@kernel
def _run(
    board: Board,
    network: TileNetwork,
    goal: Goal,
    schedule: Array,
    surplus: int,
    meetings: Array,
    latest: Array,
    state: Array,
) -> None:
    for weights in schedule:
        for label in range(len(network.starts)):
            start, walked = network.starts[label], 0
            for turn in range(_MOST_TURNS if label < goal.wanted[label] else 0):
                length = network.ports[start ^ network.kinds[start >> 2], FAR] + 1
                walked += length
                if turn and walked > _WALK * goal.even:
                    break
                met = meetings[: _list_meetings(board, network, goal, label, meetings, latest)]
                one, two = _choose(board, network, goal, weights, surplus, met, length, state)
                if one < 0:
                    break
                here, there = met[one], met[two]
                for meeting, kind in (
                    (here, _retyped(network, here, there)),
                    (there, _retyped(network, there, here)),
                ):
                    node = meeting[_OWN] >> 2
                    surplus += (kind == OVERPASS) - (network.kinds[node] == OVERPASS)
                    network.kinds[node] = board.tiles[network.cells[node]] = kind
                    relabel(network, node)
