"""Speed and memory of 1000x1000 mazes, against other programs in the same run.

The generators' peers live in an environment of their own, named by LABYRINTH_PEERS;
docs/benchmarks.md says how to make it. Without it their rows are left out.
"""

import os
import subprocess
import timeit
import tracemalloc
from functools import partial

from scipy.sparse.csgraph import breadth_first_order

from labyrinth.kinds.maze.network import Network
from labyrinth.kinds.maze.solvers import find_route
from tests.mazes.reference import make, sparse_graph

SIDE = 1000
REPEATS = 7
BYTES_A_CELL = 32.0
DAEDALUS = f"import daedalus; maze = daedalus.Maze({2 * SIDE + 1}, {2 * SIDE + 1})"
DATASET = "import numpy; from maze_dataset.generation import LatticeMazeGenerators as made"
# Algorithm: the peer, its setup, its call, its repeats and the ratio to meet.
PEERS = {
    "backtracker": ("pydaedalus", DAEDALUS, "maze.create_recursive()", REPEATS, 1.0),
    "prim": ("pydaedalus", DAEDALUS, "maze.create_prim()", REPEATS, 1.0),
    "wilson": ("pydaedalus", DAEDALUS, "maze.create_wilson()", REPEATS, 1.0),
    "kruskal": ("maze-dataset", DATASET, f"made.gen_kruskal(numpy.full(2, {SIDE}))", 1, 0.01),
}


def measure() -> list[tuple[str, float, float, float]]:
    """Rows of what, our value, the baseline, and the greatest ratio that meets the target."""
    rows = []
    for algorithm, (peer, *timing, ratio) in PEERS.items():
        grid = _generate(algorithm).grid
        if python := os.environ.get("LABYRINTH_PEERS"):
            ours = _best(partial(_generate, algorithm))
            rows.append((f"{algorithm} against {peer} (s)", ours, _peer(python, *timing), ratio))
        # scipy cannot stop at a goal, so both searches visit every cell.
        ours = _best(lambda grid=grid: Network.of_grid(grid).by_distance(0))
        theirs = _best(partial(breadth_first_order, sparse_graph(grid), 0))
        rows.append((f"bfs on a {algorithm} maze against scipy (s)", ours, theirs, 0.7))
        peak = _peak(lambda algorithm=algorithm: find_route(_generate(algorithm).grid))
        rows.append((f"{algorithm} and bfs (bytes a cell)", peak / SIDE**2, BYTES_A_CELL, 1.0))
    return rows


def _generate(algorithm):
    return make((SIDE, SIDE), "benchmark", algorithm=algorithm)


def _best(work):
    return min(timeit.repeat(work, number=1, repeat=REPEATS))


def _peer(python, setup, call, repeats):
    code = (
        f"import timeit; print(min(timeit.repeat({call!r}, {setup!r}, number=1, repeat={repeats})))"
    )
    return float(subprocess.check_output([python, "-c", code], text=True).split()[-1])


def _peak(work):
    # Kernels cannot allocate, so Python's own accounting sees every array.
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
