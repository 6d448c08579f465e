"""Threads for an answer that is already chosen: a whole route for every pair."""

import numpy as np

from labyrinth.base import rng
from labyrinth.base.arrays import Array
from labyrinth.kinds.spaghetti.anneal import Task
from labyrinth.kinds.spaghetti.board import lay_out
from labyrinth.kinds.spaghetti.network import LINK, fold
from labyrinth.kinds.spaghetti.reveal.threads import Threads
from labyrinth.kinds.spaghetti.route import Terms, route_steps, survey

_PASSES = 80
_PRICE = 3  # of a thread's cost, beside the router's 1 for each edge


def route_answer(task: Task, threads: Threads, wanted: Array, lines: int) -> Array | None:
    """Lay the routes, and return which labels are the picture's."""
    state, board = threads.state, lay_out(task.boundary.inside, task.boundary)
    network = fold(board, task.tiles, state)
    ground = survey(task.boundary, board, network, task.mix.longest_run)
    ports = (4 * network.cells[:, None] + np.arange(4)).ravel()
    firsts = np.flatnonzero(np.arange(len(wanted)) < wanted)
    firsts = firsts[rng.permutation(state, len(firsts))]
    straight = 0.5 if task.share > 0 else np.inf
    passes = [Terms(3 + n, 2.0, straight, 20.0, 10 + 2 * n, n == 0) for n in range(_PASSES)]
    links = network.ports[:, LINK]
    for colour, labels in ((True, firsts[:lines]), (False, firsts[lines:])):
        pairs = network.starts[np.column_stack([labels, wanted[labels]])]
        homes = np.searchsorted(network.cells, threads.homes(colour, len(pairs)))
        legs = _by_way_of(homes, pairs, links, ground.places, task.goal.even / 4, colour)
        if task.share == 0:  # A leg must leave its home the way that the last one came in.
            legs = pairs
        prices = np.minimum(_PRICE * threads.cost(colour)[ports], 100)
        steps = route_steps(network, ground, legs, passes, prices, state)
        if steps is None:
            return None
        threads.routed[network.cells[steps[:, 0] >> 2]] = (steps[:, 0] ^ steps[:, 1]) & 3
        threads.lay(ports[steps.ravel()], colour)
        links[steps.ravel()] = -1
    return np.isin(np.minimum(wanted, np.arange(len(wanted))), firsts[:lines])


def _by_way_of(
    homes: Array, pairs: Array, links: Array, places: Array, least: float, everyone: bool
) -> Array:
    """Two legs that meet at the handiest home, for each pair that would otherwise be too short."""
    legs, free = [], [4 * home for home in np.unique(homes).tolist() if links[4 * home] >= 0]
    for first, last in pairs.tolist():
        here, there = places[first >> 2], places[last >> 2]
        if not free or (not everyone and np.abs(here - there).sum() > least / 2):
            legs.append((first, last))
            continue
        way = (abs(places[np.array(free) >> 2] - end).sum(axis=1) for end in (here, there))
        port = free.pop(int(np.abs(sum(way) - least * (not everyone)).argmin()))
        legs += [(first, port), (links[port], last)]
    return np.array(legs)
