"""Making mazes for tests, and judging them without the package's own searches."""

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

from labyrinth.base.options import Choices
from labyrinth.kinds.maze.design import Maze
from labyrinth.kinds.maze.generate import draft
from labyrinth.kinds.maze.grid import CROSSING, EAST, SOLID, SOUTH, Grid, all_open
from labyrinth.kinds.maze.squares import SquareFloor
from labyrinth.model.kind import Plot
from labyrinth.model.options import Level


def make(shape, seed="test", difficulty=None, **options):
    """A maze on a mask, or on a (rows, cols) rectangle."""
    inside = np.ones(shape, bool) if isinstance(shape, tuple) else shape
    level = Level(difficulty) if isinstance(difficulty, int | float) else difficulty
    options |= {} if level is None else {"difficulty": level}
    return draft(Choices(options), Plot(np.asarray(inside, bool))).finish(seed)


def maze_of(grid):
    return Maze(SquareFloor(grid))


def ring(side=16):
    distance = np.hypot(*(np.indices((side, side)) - (side - 1) / 2))
    return (distance < side / 2) & (distance > side / 6)


def from_squares(walls, start, goals):
    """A grid of blocks, from an array that is true at each wall."""
    return Grid(all_open(~walls), start, goals, "square")


def squares(text):
    """A grid from lines of #, S and E."""
    characters = np.array([list(line) for line in text.split("\n") if line])
    start, goals = np.argwhere(characters == "S")[0], np.argwhere(characters == "E")
    return from_squares(characters == "#", tuple(start), tuple(map(tuple, goals)))


def scattered(seed):
    """Random walls, with rooms, loops, sealed parts and up to three goals anywhere."""
    random = np.random.default_rng(seed)
    walls = random.random(random.integers(1, 14, 2)) < random.uniform(0.1, 0.45)
    start, *goals = map(tuple, random.integers(walls.shape, size=(2 + seed % 3, 2)))
    for end in (start, *goals):
        walls[end] = False
    return from_squares(walls, start, tuple(goals))


def passages(grid):
    """A networkx graph in which each crossing is two nodes, (row, col, the side it leads to)."""

    def node(row, col, side):
        return (row, col, side) if grid.openings[row, col] & CROSSING else (row, col)

    graph = nx.Graph()
    for row, col in np.argwhere(grid.openings != SOLID).tolist():
        for side, beyond in ((EAST, (row, col + 1)), (SOUTH, (row + 1, col))):
            graph.add_node(node(row, col, side))
            if grid.openings[row, col] & side:
                graph.add_edge(node(row, col, side), node(*beyond, side))
    return graph


def sparse_graph(grid):
    """A grid without crossings, in the very form that scipy's searches use."""
    east, south = (np.flatnonzero(grid.openings & side).astype(np.int32) for side in (EAST, SOUTH))
    near, far = np.concatenate([east, south]), np.concatenate([east + 1, south + grid.cols])
    ends = np.concatenate([near, far]), np.concatenate([far, near])
    return csr_array((np.ones(2 * len(near)), ends), shape=(grid.openings.size,) * 2)


def assert_valid(grid, route):
    cells = [tuple(cell) for cell in route.tolist()]
    assert cells[0] == grid.start
    assert cells[-1] in grid.goals
    nodes = [
        (*cell, EAST if cells[index - 1][0] == cell[0] else SOUTH)
        if grid.openings[cell] & CROSSING
        else cell
        for index, cell in enumerate(cells)
    ]
    assert nx.is_simple_path(passages(grid), nodes)
