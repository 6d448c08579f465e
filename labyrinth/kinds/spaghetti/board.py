"""The tiles in the form that kernels walk: one byte a tile, neighbours by arithmetic."""

from typing import NamedTuple

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline
from labyrinth.kinds.spaghetti.boundary import OVERPASS, Boundary, cell_steps


class Board(NamedTuple):
    tiles: Array  # flat, with an empty border
    hops: Array  # for each side, from a port to the port that it faces
    links: Array  # the same for each port, on a lattice; otherwise empty
    edge: Array  # the ports that face no tile, sorted
    beyond: Array  # for each of those, the other port of its U-turn, or ~label
    endpoints: Array
    stride: int


def lay_out(tiles: Array, boundary: Boundary) -> Board:
    ports = np.concatenate([boundary.endpoints, boundary.turns.ravel()]).astype(np.int64)
    beyond = np.concatenate([~np.arange(2 * boundary.paths), boundary.turns[:, ::-1].ravel()])
    order = np.argsort(ports)
    sides = np.arange(4)
    return Board(
        tiles=np.pad(tiles.astype(np.uint8), 1).ravel(),
        hops=(4 * cell_steps(tiles) + (sides ^ 3) - sides).astype(np.int64),
        links=boundary.links,
        edge=ports[order],
        beyond=beyond[order].astype(np.int64),
        endpoints=ports[: 2 * boundary.paths],
        stride=tiles.shape[1] + 2,
    )


def grid_of(board: Board) -> Array:
    return board.tiles.reshape(-1, board.stride)[1:-1, 1:-1]


@inline
def onward(board: Board, exit_port: int) -> int:
    """The port by which a path enters its next tile, or ~label if it ends."""
    if len(board.links):
        entry: int = board.links[np.uint64(exit_port)]
    else:
        entry = exit_port + board.hops[np.uint64(exit_port & 3)]
    if board.tiles[np.uint64(entry >> 2)]:
        return entry
    low, high = 0, len(board.edge) - 1
    while low < high:
        middle = (low + high) >> 1
        if board.edge[middle] < exit_port:
            low = middle + 1
        else:
            high = middle
    beyond: int = board.beyond[low]
    return beyond


@inline
def tile_at(board: Board, port: int) -> int:
    # An unsigned index spares numba's test for negative ones, on the walk's critical path.
    tile: int = board.tiles[np.uint64(port >> 2)]
    return tile


@inline
def strand_at(port: int, tile: int) -> int:
    """Twice the tile's number, plus one for the strand that does not touch its north side."""
    side = port & 3
    return (port >> 2) * 2 + ((side != 0) & (side != tile))


@inline
def _linked_run(board: Board, cell: int, side: int) -> int:
    run = 1
    for leaving in (side, side ^ 3):
        entry = board.links[4 * cell + leaving]
        while board.tiles[entry >> 2] == OVERPASS and entry >> 2 != cell:
            entry, run = board.links[entry ^ 3], run + 1
    return run


@inline
def run_through(board: Board, cell: int) -> int:
    """The longest straight run that an overpass in this cell would be part of."""
    longest = 0
    for axis in range(2):
        if len(board.links):
            longest = max(longest, _linked_run(board, cell, axis))
            continue
        step = board.stride if axis else 1
        before, after = cell - step, cell + step
        while board.tiles[before] == OVERPASS:
            before -= step
        while board.tiles[after] == OVERPASS:
            after += step
        longest = max(longest, (after - before) // step - 1)
    return longest
