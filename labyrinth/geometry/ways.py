"""Cheapest ways over cells with four exits each. An exit is four times its cell plus its side."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from labyrinth.base.arrays import Array


def cheapest(
    beyond: Array, cost: Array, sources: Array, targets: Array, limit: float = np.inf
) -> tuple[Array, Array] | None:
    """The exits taken from any source to the nearest target, and each cell's distance.

    `beyond` is the cell that each exit leads to. No way costs more than `limit`.
    """
    cells = len(beyond) // 4
    rows = np.arange(0, len(beyond) + 1, 4, dtype=np.int32)
    graph = csr_array((cost, beyond.astype(np.int32, copy=False), rows), shape=(cells, cells))
    distance, before, _ = dijkstra(
        graph, indices=sources, min_only=True, return_predecessors=True, limit=min(limit, 1e300)
    )
    if not np.isfinite(distance[targets]).any():
        return None
    way = [int(targets[distance[targets].argmin()])]
    while before[way[-1]] >= 0:
        way.append(int(before[way[-1]]))
    passed = np.array(way[::-1])
    exits = 4 * passed[:-1, None] + np.arange(4)
    sides = np.where(beyond[exits] == passed[1:, None], cost[exits], np.inf).argmin(axis=1)
    return 4 * passed[:-1] + sides, distance
