"""The tiles that the annealer may change, with the strands between them folded into edges.

A move needs a few hundred candidate tiles on a path, however long the path is. So on a large
grid only a random sample of tiles become nodes, and annealing costs a fraction of a trace.
"""

from typing import NamedTuple

import numpy as np

from labyrinth.base import rng
from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel
from labyrinth.kinds.spaghetti.board import Board, onward, tile_at

# The columns of TileNetwork.ports, all as seen when leaving a node by that port.
LINK = 0  # the next node's port, or ~label
GAP = 1  # the strands before that node
END = 2  # the label reached in the end
FAR = 3  # the strands before that label

_IS_NODE = 4  # A spare bit in a tile's byte, set only while folding.


class TileNetwork(NamedTuple):
    cells: Array  # each node's place on the board
    kinds: Array  # each node's tile type
    ports: Array  # four rows a node, which fill one cache line
    starts: Array  # each label's port
    shared: Array  # room for `list_shared`


def fold(board: Board, wanted: int, state: Array) -> TileNetwork:
    """A network of about `wanted` nodes. The board must have no loops."""
    cells = _sample(board, wanted, state)
    node_at = np.empty(len(board.tiles), np.int32)
    node_at[cells] = np.arange(len(cells))
    network = TileNetwork(
        cells=cells,
        kinds=board.tiles[cells],
        ports=np.full((4 * len(cells), 4), -1, np.int32),
        starts=4 * node_at[board.endpoints >> 2].astype(np.int64) + (board.endpoints & 3),
        shared=np.empty(len(cells) + 1, np.int32),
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
def _connect(board: Board, network: TileNetwork, node_at: Array) -> None:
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
        entry, far = network.starts[label], 0
        while entry >= 0:
            entry, far = _pass_on(network, entry, label, far)


@inline
def _pass_on(network: TileNetwork, entry: int, end: int, far: int) -> tuple[int, int]:
    """Tell one node which endpoint lies behind `entry`, and how far. Returns the next of each."""
    if entry < 0:
        return entry, far
    ports, here = network.ports, np.uint64(entry)
    ports[here, END], ports[here, FAR] = end, far
    leaving = here ^ network.kinds[here >> np.uint64(2)]
    return ports[leaving, LINK], far + 1 + ports[leaving, GAP]


@inline
def relabel(network: TileNetwork, node: int) -> None:
    """Bring up to date the two paths through a node that was retyped.

    Its four arms are walked together, so that their waits for memory overlap.
    """
    a, b, c, d = 4 * node, 4 * node + 1, 4 * node + 2, 4 * node + 3
    ports = network.ports
    end_a, end_b, end_c, end_d = ports[a, END], ports[b, END], ports[c, END], ports[d, END]
    far_a, far_b, far_c, far_d = ports[a, FAR], ports[b, FAR], ports[c, FAR], ports[d, FAR]
    while (a & b & c & d) >= 0:
        a, far_a = _pass_on(network, a, end_a, far_a)
        b, far_b = _pass_on(network, b, end_b, far_b)
        c, far_c = _pass_on(network, c, end_c, far_c)
        d, far_d = _pass_on(network, d, end_d, far_d)


@inline
def _across(network: TileNetwork, entry: int, label: int, partner: int) -> tuple[int, bool]:
    """The port by which a path leaves a node, and whether the other strand is another path's."""
    kind = network.kinds[np.uint64(entry >> 2)]
    end = network.ports[np.uint64(entry ^ 1 + (kind == 1)), END]
    return entry ^ kind, (end != label) & (end != partner)


@inline
def list_shared(network: TileNetwork, label: int, partner: int) -> int:
    """Fill `shared` with the label's entries to nodes that another path passes, and count them.

    The walk comes from both ends at once, and takes no branch on what it finds, for speed.
    """
    ahead, behind, count = network.starts[label], network.starts[partner], 0
    while True:
        leaving, is_shared = _across(network, ahead, label, partner)
        network.shared[np.uint64(count)] = ahead
        count += is_shared
        if leaving == behind:
            return count
        ahead = network.ports[np.uint64(leaving), LINK]
        entry, is_shared = _across(network, behind, label, partner)
        network.shared[np.uint64(count)] = entry
        count += is_shared
        if entry == ahead:
            return count
        behind = network.ports[np.uint64(entry), LINK]


def ends(network: TileNetwork) -> tuple[Array, Array]:
    """Each label's partner, and the length of its path."""
    onwards = network.ports[network.starts ^ network.kinds[network.starts >> 2]]
    return onwards[:, END], onwards[:, FAR] + 1
