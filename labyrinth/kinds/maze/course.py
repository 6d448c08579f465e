"""A maze as a solver moves through it: by compass letters, from place to place."""

import numpy as np

from labyrinth.kinds.maze.ends import gates
from labyrinth.kinds.maze.grid import CROSSING, EAST, NORTH, SOUTH, STEPS, WEST, Grid
from labyrinth.model.course import Course

SIDE_OF = {"N": NORTH, "E": EAST, "S": SOUTH, "W": WEST}


def of_grid(grid: Grid) -> Course:
    """Each cell is a place, and a crossing has a second one for its east-west passage."""
    inside, crossed = grid.inside, grid.openings & CROSSING != 0
    down = np.cumsum(inside).reshape(inside.shape) - 1
    across = np.where(crossed, down.max() + np.cumsum(crossed).reshape(inside.shape), down)
    east, south = (grid.openings & EAST != 0)[:, :-1], (grid.openings & SOUTH != 0)[:-1]
    eastward = np.column_stack([across[:, :-1][east], across[:, 1:][east]])
    southward = np.column_stack([down[:-1][south], down[1:][south]])
    return Course(
        places=np.concatenate([np.argwhere(inside), np.argwhere(crossed)])[:, ::-1] + 0.5,
        passages=np.concatenate([eastward, southward]),
        bends=np.zeros(len(eastward) + len(southward)),
        ends=tuple(int(down[cell]) for cell in (grid.start, *grid.goals)),
        moves=np.repeat([[b"E", b"W"], [b"S", b"N"]], [len(eastward), len(southward)], axis=0),
    )


def gate_moves(grid: Grid) -> tuple[str, str]:
    """The step in through the outer wall and the step out; empty for an end that lies within."""
    (_, way_in), (_, way_out), *_ = gates(grid)
    inward, outward = (dict(zip(STEPS, letters, strict=True)) for letters in ("SWNE", "NESW"))
    return inward.get(way_in, ""), outward.get(way_out, "")


def leads_to_goal(grid: Grid, route: str) -> bool:
    """Whether these moves keep to the passages, from the start to a goal."""
    (row, col), last = grid.start, ""
    for move in route:
        here = grid.openings.item(row, col)
        turns_off = here & CROSSING and (move in "NS") != (last in "NS")
        if turns_off or not here & SIDE_OF[move]:
            return False
        down, across = STEPS[SIDE_OF[move]]
        row, col, last = row + down, col + across, move
    return (row, col) in grid.goals
