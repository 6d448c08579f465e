"""Routes that join given pairs of endpoints and share no edge, by negotiated congestion.

Each pair takes its cheapest route. An edge that two routes want grows dearer, and routes on
such edges are found again, until every edge has one user at most.
"""

from typing import NamedTuple

import numpy as np

from labyrinth.base import progress, rng
from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel
from labyrinth.kinds.spaghetti.board import Board, lay_out, onward
from labyrinth.kinds.spaghetti.boundary import OVERPASS, Boundary

_MOST_PASSES = 3_000
_MOST_VISITS = 400_000_000
_STRAIGHT_COST = 1.0
# Going straight costs more on a lattice that meets every row and column this often, which
# keeps straight runs short.
_LATTICE = 7
_HASTY_PASSES = 8


class _Search(NamedTuple):
    price: Array  # for each edge, named by the smaller of its two ports
    users: Array  # for each edge
    cost: Array  # for each port, of the best way found to enter by it
    before: Array  # for each port, 4 x the previous entry on that way + that tile's type
    seen: Array  # for each port, the search that last set those two; negative once settled
    heap_keys: Array
    heap_ports: Array
    steps: Array  # the route found, as the entry, exit and following edge of each tile


class _Terms(NamedTuple):
    overpasses: bool
    crowding: float  # how much dearer each other user makes an edge
    guess: float  # the cost a tile that A* expects; overrating it is quick, if there is room
    lattice_cost: float


def route(boundary: Boundary, wanted: Array, overpasses: bool, state: Array) -> Array | None:
    """Flat tiles, set along the routes and 0 elsewhere; None if no routing was found."""
    board = lay_out(boundary.inside, boundary)
    ports = 4 * len(board.tiles)
    search = _Search(
        price=(1 + rng.uniforms(state, ports)).astype(np.float32),
        users=np.zeros(ports, np.int16),
        cost=np.zeros(ports, np.float32),
        before=np.zeros(ports, np.int32),
        seen=np.zeros(ports, np.int32),
        heap_keys=np.zeros(3 * ports, np.float32),
        heap_ports=np.zeros(3 * ports, np.int32),
        steps=np.zeros((ports, 3), np.int32),
    )
    labels = np.flatnonzero(np.arange(len(wanted)) < wanted)
    routes = {label: np.zeros((0, 3), np.int32) for label in labels.tolist()}
    searches = visits = 0
    for passes in progress.track(range(_MOST_PASSES), _MOST_PASSES, "Routing"):
        guess, lattice_cost = (3.0, 30.0) if passes < _HASTY_PASSES else (1.5, 6.0)
        terms = _Terms(overpasses, 3.0 + passes / 8, guess, lattice_cost)
        for label in labels[rng.permutation(state, len(labels))].tolist():
            edges = routes[label][:, 2]
            if passes % 16 and search.users[edges].max(initial=0) < 2:
                continue
            np.subtract.at(search.users, edges, 1)
            searches += 1
            count, visited = _find(board, search, label, int(wanted[label]), terms, searches)
            visits += visited
            if count == 0 or visits > _MOST_VISITS:
                return None
            routes[label] = search.steps[:count].copy()
            np.add.at(search.users, routes[label][:, 2], 1)
        steps = np.concatenate(list(routes.values()))
        contested = steps[search.users[steps[:, 2]] > 1, 2]
        if not len(contested):
            tiles = np.zeros_like(board.tiles)
            tiles[steps[:, 0] >> 2] = steps[:, 0] ^ steps[:, 1]
            return tiles
        search.price[contested] += 0.5
    return None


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
def _find(
    board: Board, search: _Search, label: int, partner: int, terms: _Terms, mark: int
) -> tuple[int, int]:
    """A* from one label to the other. Returns the route's tiles, or 0, and the ports visited."""
    first, last = board.endpoints[label], board.endpoints[partner]
    goal_row, goal_col = divmod(last >> 2, board.stride)
    search.cost[first], search.seen[first] = 0, mark
    search.heap_ports[0], size, visited = first, 1, 0
    while size:
        size -= 1
        entry = _pop(search, size)
        if search.seen[entry] == -mark:
            continue
        search.seen[entry] = -mark
        visited += 1
        for kind in range(1, 4 if terms.overpasses else 3):
            if entry ^ kind == last:
                return _read_back(search, first, entry, last), visited
            ahead = onward(board, entry ^ kind)
            if ahead < 0 or search.seen[ahead] == -mark:
                continue
            edge = min(ahead, entry ^ kind)
            cost = search.cost[entry] + search.price[edge] * (
                1 + terms.crowding * search.users[edge]
            )
            if kind == OVERPASS:
                row, col = divmod(entry >> 2, board.stride)
                cost += terms.lattice_cost if (row + 3 * col) % _LATTICE == 0 else _STRAIGHT_COST
            if search.seen[ahead] != mark or cost < search.cost[ahead]:
                search.cost[ahead], search.seen[ahead] = cost, mark
                search.before[ahead] = 4 * np.int64(entry) + kind
                row, col = divmod(ahead >> 2, board.stride)
                _push(
                    search,
                    size,
                    cost + terms.guess * (abs(row - goal_row) + abs(col - goal_col)),
                    ahead,
                )
                size += 1
    return 0, visited


@inline
def _read_back(search: _Search, first: int, entry: int, leaving: int) -> int:
    count, edge = 0, leaving
    while True:
        step = search.steps[count]
        step[0], step[1], step[2] = entry, leaving, edge
        count += 1
        if entry == first:
            return count
        previous, kind = divmod(search.before[entry], 4)
        leaving = previous ^ kind
        entry, edge = previous, min(entry, leaving)
