"""The tiles that the annealer may change, with the strands between them folded into edges.

A move needs a few hundred candidate tiles on a path, however long the path is. So on a large
grid only a random sample of tiles become nodes, and annealing costs a fraction of a trace.
"""

from typing import NamedTuple

import numpy as np

from labyrinth import rng
from labyrinth.arrays import Array
from labyrinth.jit import inline, kernel
from labyrinth.spaghetti.board import Board, onward, tile_at

# The columns of Network.ports, all as seen when leaving a node by that port.
LINK = 0  # the next node's port, or ~label
GAP = 1  # the strands before that node
END = 2  # the label reached in the end
FAR = 3  # the strands before that label

_IS_NODE = 4  # A spare bit in a tile's byte, set only while folding.


class Network(NamedTuple):
    cells: Array  # each node's place on the board
    kinds: Array  # each node's tile type
    ports: Array  # four rows a node, which fill one cache line
    starts: Array  # each label's port


def fold(board: Board, wanted: int, state: Array) -> Network:
    """A network of about `wanted` nodes. The board must have no loops."""
    cells = _sample(board, wanted, state)
    node_at = np.empty(len(board.tiles), np.int32)
    node_at[cells] = np.arange(len(cells))
    network = Network(
        cells=cells,
        kinds=board.tiles[cells],
        ports=np.full((4 * len(cells), 4), -1, np.int32),
        starts=4 * node_at[board.endpoints >> 2].astype(np.int64) + (board.endpoints & 3),
    )
    board.tiles[cells] |= _IS_NODE
    _connect(board, network, node_at)
    board.tiles[cells] = network.kinds
    return network


def _sample(board: Board, wanted: int, state: Array) -> Array:
    tiles = int(np.count_nonzero(board.tiles))
    if wanted >= tiles:
        return np.flatnonzero(board.tiles)
    draws = wanted * len(board.tiles) // tiles
    chosen = np.zeros(len(board.tiles), bool)
    chosen[
        ((np.arange(draws) + rng.uniforms(state, draws)) * (len(chosen) / draws)).astype(int)
    ] = True
    # A short path lies close to its endpoints, and needs nodes there to escape by.
    each = max(1, wanted // (3 * len(board.endpoints)))
    draw = rng.uniforms(state, 3 * each * len(board.endpoints)).reshape(3, -1, each)
    reach = 2 * (2 * tiles / len(board.endpoints)) ** (draw[0] / 2)
    down, across = np.rint(reach * (2 * draw[1:] - 1)).astype(int)
    nearby = (board.endpoints[:, None] >> 2) + down * board.stride + across
    chosen[np.clip(nearby, 0, len(chosen) - 1)] = chosen[board.endpoints >> 2] = True
    cells = np.flatnonzero(chosen)
    return cells[board.tiles[cells] > 0]


@kernel
def _connect(board: Board, network: Network, node_at: Array) -> None:
    ports = network.ports
    for port in range(len(ports)):
        if ports[port, GAP] >= 0:
            continue
        entry, gap = onward(board, 4 * network.cells[port >> 2] + (port & 3)), 0
        while entry >= 0 and tile_at(board, entry) < _IS_NODE:
            entry = onward(board, entry ^ tile_at(board, entry))
            gap += 1
        if entry >= 0:
            entry = 4 * node_at[entry >> 2] + (entry & 3)
            ports[entry, LINK], ports[entry, GAP] = port, gap
        ports[port, LINK], ports[port, GAP] = entry, gap
    for label in range(len(network.starts)):
        start = network.starts[label]
        ports[start, END], ports[start, FAR] = label, 0
        relabel(network, start)


@inline
def relabel(network: Network, entry: int) -> None:
    """Tell each node ahead of `entry` which endpoint lies behind it, and how far."""
    ports = network.ports
    end, far = ports[entry, END], ports[entry, FAR]
    while entry >= 0:
        here = np.uint64(entry)
        ports[here, END], ports[here, FAR] = end, far
        leaving = here ^ network.kinds[here >> np.uint64(2)]
        far += 1 + ports[leaving, GAP]
        entry = ports[leaving, LINK]


def ends(network: Network) -> tuple[Array, Array]:
    """Each label's partner, and the length of its path."""
    onwards = network.ports[network.starts ^ network.kinds[network.starts >> 2]]
    return onwards[:, END], onwards[:, FAR] + 1
