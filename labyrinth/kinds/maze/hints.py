"""A hint: the way on from a solver's bookmark."""

from dataclasses import replace

from labyrinth.base.errors import LabyrinthError
from labyrinth.hunt.bookmark import read_bookmark
from labyrinth.kinds.maze.course import SIDE_OF
from labyrinth.kinds.maze.design import MazeSolution
from labyrinth.kinds.maze.grid import CROSSING, STEPS
from labyrinth.kinds.maze.network import Nodes
from labyrinth.model.kind import Solved

_MOVE_BY = {STEPS[side]: move for move, side in SIDE_OF.items()}


def hint(solution: MazeSolution, bookmark: str) -> Solved:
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
    moves, move = None if rest is None else len(rest) - 1, None
    sentence = "No route leads from there to Finish." if rest is None else "That is Finish."
    if rest is not None and moves:
        move = _MOVE_BY[tuple((rest[1] - rest[0]).tolist())]
        advice = f"Carry on {move}" if move == heading else f"Go {move}, not {heading}"
        sentence = f"{advice}. Finish is {moves:,} move{'s' * (moves != 1)} away."
    report = {"moves_to_go": moves, "next_move": move}
    return Solved(solution.maze, solution, [sentence], report, replace(solution, route=rest))
