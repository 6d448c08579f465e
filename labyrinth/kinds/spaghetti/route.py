"""Routes that join given pairs of endpoints and share no edge, by negotiated congestion.

Each pair takes its cheapest route through a network. An edge that two routes want grows dearer,
and routes on such edges are found again, until every edge has one user at most.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from labyrinth.base import progress, rng
from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel
from labyrinth.kinds.spaghetti.board import Board, run_through
from labyrinth.kinds.spaghetti.boundary import OVERPASS, Boundary
from labyrinth.kinds.spaghetti.network import LINK, TileNetwork

MOST_VISITS = 400_000_000
_ENTRY, _EXIT, _EDGE = range(3)  # The columns of a route, which has a row for each node.
_PRICE_RISE = 0.5
# Where routes set every tile, overpasses are barred from some that meet each line this often.
_LATTICE = 7


class Terms(NamedTuple):
    """The rules of one pass over the routes."""

    crowding: float  # how much dearer each other user makes an edge
    guess: float  # the cost a tile that A* expects; overrating it is quick, if there is room
    straight: float  # what an overpass costs; infinite if there may be none
    barred: float  # what one costs where it would make a long straight run
    reach: int  # how many nodes are found again on each side of a contested edge
    everyone: bool  # whether all routes are found whole, as they must be at first
    visits: int = MOST_VISITS  # Routing gives up once its searches have visited so many ports.


class NodePlaces(NamedTuple):
    """What is known of each node."""

    places: Array  # x and y
    barred: Array


class _Search(NamedTuple):
    price: Array  # for each edge, named by the smaller of its two ports
    users: Array  # for each edge
    cost: Array  # for each port, of the best way found to enter by it
    before: Array  # for each port, 4 x the previous entry on that way + that node's type
    seen: Array  # for each port, the search that last set those two; negative once settled
    heap_keys: Array
    heap_ports: Array
    steps: Array  # the route found, from its end back
    counts: Array  # of searches, and of the ports that they visited


def survey(boundary: Boundary, board: Board, network: TileNetwork, longest_run: int) -> NodePlaces:
    row, col = np.divmod(network.cells, board.stride)
    is_whole = len(network.cells) == np.count_nonzero(board.tiles)
    barred = ((row + 3 * col) % _LATTICE == 0) & is_whole
    _bar_long_runs(board, network.cells, longest_run, barred)
    return NodePlaces(boundary.centres(network.cells).astype(np.float32), barred)


def pairs_to_join(network: TileNetwork, wanted: Array) -> Array:
    """For each pair, the port to enter by and the port to leave by."""
    labels = np.flatnonzero(np.arange(len(wanted)) < wanted)
    ends: Array = network.starts[np.stack([labels, wanted[labels]], axis=1)]
    return ends


def by_way_of(
    homes: Array, pairs: Array, network: TileNetwork, ground: NodePlaces, detour: float | None
) -> Array:
    """Each close pair becomes two legs that meet at one of these nodes, about `detour` in all.

    Left short, its path would touch no other twice, and could never trade. With no `detour`, every
    pair goes by its handiest node.
    """
    legs = []
    for first, last in pairs.tolist():
        here, there = ground.places[first >> 2], ground.places[last >> 2]
        if not len(homes) or (detour and np.abs(here - there).sum() >= detour / 2):
            legs.append((first, last))
            continue
        places = ground.places[homes]
        way = (np.abs(places - here) + np.abs(places - there)).sum(axis=1)
        chosen = int(np.abs(way - (detour or 0)).argmin())
        port = 4 * homes[chosen]
        legs += [(first, port), (network.ports[port, LINK], last)]
        homes = np.delete(homes, chosen)
    return np.array(legs)


def route(
    network: TileNetwork,
    ground: NodePlaces,
    ends: Array,
    passes: Sequence[Terms],
    prices: Array,
    state: Array,
) -> Array | None:
    """The ports by which the routes enter and leave each node that they pass, if any are found."""
    ports = len(network.ports)
    links = np.ascontiguousarray(network.ports[:, LINK])
    search = _Search(
        price=(1 + prices).astype(np.float32),
        users=np.zeros(ports + 1, np.int16),
        cost=np.zeros(ports, np.float32),
        before=np.zeros(ports, np.int32),
        seen=np.zeros(ports, np.int32),
        heap_keys=np.zeros(3 * ports, np.float32),
        heap_ports=np.zeros(3 * ports, np.int32),
        steps=np.zeros((ports, 3), np.int32),
        counts=np.zeros(2, np.int64),
    )
    # At first a route is one step between its ends, on a spare edge.
    routes = [np.array([[*pair, ports]], np.int32) for pair in ends.tolist()]
    for terms in progress.track(passes, len(passes), "Routing"):
        for index in rng.permutation(state, len(routes)).tolist():
            steps = routes[index]
            for first, last in _stretches(search.users[steps[:, _EDGE]] > 1, terms):
                count = _find(links, ground, search, steps[first : last + 1], terms)
                if count == 0 or search.counts[1] > terms.visits:
                    return None
                found = search.steps[count - 1 :: -1]
                steps = routes[index] = np.concatenate([steps[:first], found, steps[last + 1 :]])
        steps = np.concatenate(routes)
        contested = steps[search.users[steps[:, _EDGE]] > 1, _EDGE]
        if not len(contested):
            return steps[:, :_EDGE]
        search.price[contested] += _PRICE_RISE
    return None


def _stretches(contested: Array, terms: Terms) -> list[tuple[int, int]]:
    """The first and last steps of each part of a route to find again, from its end back."""
    if terms.everyone:
        return [(0, len(contested) - 1)]
    found: list[tuple[int, int]] = []
    for step in contested.nonzero()[0][::-1].tolist():
        last = min(step + terms.reach, len(contested) - 1)
        if found and found[-1][0] <= last:
            last = found.pop()[1]
        found.append((max(step - terms.reach, 0), last))
    return found


@kernel
def _bar_long_runs(board: Board, cells: Array, longest_run: int, barred: Array) -> None:
    for node in range(len(cells)):
        barred[node] |= run_through(board, cells[node]) > longest_run


@inline
def _push(search: _Search, size: int, key: float, port: int) -> None:
    keys, ports = search.heap_keys, search.heap_ports
    while size and keys[(size - 1) >> 1] > key:
        keys[size], ports[size] = keys[(size - 1) >> 1], ports[(size - 1) >> 1]
        size = (size - 1) >> 1
    keys[size], ports[size] = key, port


@inline
def _pop(search: _Search, last: int) -> int:
    keys, ports = search.heap_keys, search.heap_ports
    top: int = ports[0]
    hole, child = 0, 1
    while child < last:
        child += child + 1 < last and keys[child + 1] < keys[child]
        if keys[child] >= keys[last]:
            break
        keys[hole], ports[hole] = keys[child], ports[child]
        hole, child = child, 2 * child + 1
    keys[hole], ports[hole] = keys[last], ports[last]
    return top


@kernel
def _find(links: Array, ground: NodePlaces, search: _Search, old: Array, terms: Terms) -> int:
    """Replace a stretch of a route, by A*. Returns the count of its steps, or 0."""
    for step in range(len(old)):
        search.users[old[step, _EDGE]] -= 1
    search.counts[0] += 1
    first, last, mark = old[0, _ENTRY], old[-1, _EXIT], search.counts[0]
    goal_x, goal_y = ground.places[last >> 2, 0], ground.places[last >> 2, 1]
    search.cost[first], search.seen[first] = 0, mark
    search.heap_ports[0], size = first, 1
    while size:
        size -= 1
        entry = _pop(search, size)
        if search.seen[entry] == -mark:
            continue
        search.seen[entry] = -mark
        search.counts[1] += 1
        for kind in range(1, 4 if terms.straight < np.inf else 3):
            if entry ^ kind == last:
                return _read_back(links, search, first, entry, last)
            ahead = links[entry ^ kind]
            # A route that came in by its last port would use that edge twice.
            if ahead < 0 or ahead == last or search.seen[ahead] == -mark:
                continue
            edge = min(ahead, entry ^ kind)
            cost = search.cost[entry] + search.price[edge] * (
                1 + terms.crowding * search.users[edge]
            )
            if kind == OVERPASS:
                cost += terms.barred if ground.barred[entry >> 2] else terms.straight
            if search.seen[ahead] != mark or cost < search.cost[ahead]:
                search.cost[ahead], search.seen[ahead] = cost, mark
                search.before[ahead] = 4 * np.int64(entry) + kind
                x, y = ground.places[ahead >> 2, 0], ground.places[ahead >> 2, 1]
                _push(search, size, cost + terms.guess * (abs(x - goal_x) + abs(y - goal_y)), ahead)
                size += 1
    return 0


@inline
def _read_back(links: Array, search: _Search, first: int, entry: int, leaving: int) -> int:
    count = 0
    while True:
        edge = leaving if links[leaving] < 0 else min(leaving, links[leaving])
        step = search.steps[count]
        step[_ENTRY], step[_EXIT], step[_EDGE] = entry, leaving, edge
        search.users[edge] += 1
        count += 1
        if entry == first:
            return count
        entry, kind = divmod(search.before[entry], 4)
        leaving = entry ^ kind
