"""A hint: the way on from a solver's bookmark."""

from dataclasses import replace

import numpy as np

from labyrinth.base.errors import LabyrinthError
from labyrinth.hunt.bookmark import read_bookmark, read_place
from labyrinth.kinds.maze.common import AnySolution
from labyrinth.kinds.maze.course import SIDE_OF
from labyrinth.kinds.maze.design import MazeSolution
from labyrinth.kinds.maze.grid import CROSSING, STEPS
from labyrinth.kinds.maze.meshes import MeshSolution
from labyrinth.kinds.maze.network import Nodes
from labyrinth.model.kind import Solved

_MOVE_BY = {STEPS[side]: move for move, side in SIDE_OF.items()}
_Way = tuple[AnySolution, str | None, str]  # the rest of the route, its first move, and advice


def hint(solution: AnySolution, bookmark: str) -> Solved:
    if isinstance(solution, MeshSolution):
        rest, move, advice = _from_place(solution, bookmark)
    else:
        assert isinstance(solution, MazeSolution)
        rest, move, advice = _from_square(solution, bookmark)
    moves = None if rest.route is None else len(rest.route) - 1
    sentence = "No route leads from there to Finish." if moves is None else "That is Finish."
    if moves:
        sentence = f"{advice}. Finish is {moves:,} move{'s' * (moves != 1)} away."
    report = {"moves_to_go": moves, "next_move": move}
    return Solved(solution.maze, solution, [sentence], report, rest)


def _from_square(solution: MazeSolution, bookmark: str) -> _Way:
    """At a crossing, the heading tells which of the two passages the solver is in."""
    (row, col, heading), grid = read_bookmark(bookmark), solution.maze.grid
    if row >= grid.rows or col >= grid.cols:
        raise LabyrinthError(
            f"--bookmark: there is no {grid.unit} at {row},{col}. Rows run from 0 to "
            f"{grid.rows - 1} and columns from 0 to {grid.cols - 1}."
        )
    network = Nodes(grid)
    across = bool(grid.openings[row, col] & CROSSING) and heading in "EW"
    network.start = network.node((row, col)) + across * network.size
    nodes = network.shortest_route()
    rest = None if nodes is None else network.cells(nodes)
    move = None if rest is None or len(rest) < 2 else _MOVE_BY[tuple((rest[1] - rest[0]).tolist())]
    advice = f"Carry on {move}" if move == heading else f"Go {move}, not {heading}"
    return replace(solution, route=rest), move, advice


def _from_place(solution: MeshSolution, bookmark: str) -> _Way:
    """From the cell nearest a place on the picture."""
    (down, across), maze = read_place(bookmark), solution.maze
    (cols, rows), passages = maze.size, maze.passages
    if down >= rows or across >= cols:
        raise LabyrinthError(
            f"--bookmark: {down:g},{across:g} is off the maze. It is {rows} down and {cols} across."
        )
    apart = abs(passages.mesh.centres - complex(across + 0.5, down + 0.5))
    sides = passages.route(int(np.where(passages.exits, apart, np.inf).argmin()), maze.goal, "bfs")
    move = None if sides is None or not len(sides) else maze.names(sides)[0].decode()
    return solution.along(sides), move, f"Go {move}"
