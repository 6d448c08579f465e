"""A maze as a graph of cells and passages."""

from collections.abc import Callable

import numpy as np

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Cell
from labyrinth.kinds.maze.grid import CROSSING, SIDES, STEPS, Grid


def check_size(cells: int) -> None:
    if cells > limits.MAX_GRAPH_CELLS:
        raise LabyrinthError(
            f"A graph holds at most {limits.MAX_GRAPH_CELLS:,} cells. Use a smaller maze."
        )


def adjacency(grid: Grid) -> dict[Cell, list[Cell]]:
    """Each cell's neighbours, as networkx.Graph takes them.

    A crossing is no node, since nobody can turn there: its passages join the cells beyond it.
    """
    check_size(grid.openings.size)
    openings = grid.openings.tolist()

    def beyond(row: int, col: int, down: int, across: int) -> Cell:
        while openings[row := row + down][col := col + across] & CROSSING:
            pass
        return row, col

    return {
        (row, col): [beyond(row, col, *STEPS[side]) for side in STEPS if openings[row][col] & side]
        for row, col in np.argwhere(grid.openings <= SIDES).tolist()
    }


def dot(
    graph: dict[Cell, list[Cell]], ends: tuple[Cell, ...], centres_of: Callable[[Array], Array]
) -> str:
    """Graphviz text. Nodes are named "row,col" and pinned where they lie in the maze."""
    fills = dict.fromkeys(ends, "palegreen") | {ends[0]: "salmon"}
    nodes, edges = [], []
    places = ((centres_of(np.array(list(graph))) - 0.5) * [1, -1]).round(3) + 0.0
    for ((row, col), neighbours), (x, y) in zip(graph.items(), places.tolist(), strict=True):
        fill = f", style=filled, fillcolor={fills[row, col]}" if (row, col) in fills else ""
        nodes.append(f'  "{row},{col}" [pos="{x:g},{y:g}!"{fill}];\n')
        edges += [f'  "{row},{col}" -- "{r},{c}";\n' for r, c in neighbours if (r, c) > (row, col)]
    return "".join(
        ["graph maze {\n  layout=neato;\n  node [shape=circle];\n", *nodes, *edges, "}\n"]
    )
