"""Where a maze starts and finishes, and where its outer wall opens."""

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Cell
from labyrinth.kinds.maze.grid import CROSSING, EAST, NORTH, SOLID, SOUTH, STEPS, WEST, Grid
from labyrinth.kinds.maze.network import Nodes
from labyrinth.model.kind import Plot

# The sides on which the outer wall opens, in order of preference.
_WAYS_IN, _WAYS_OUT = [NORTH, WEST, SOUTH, EAST], [SOUTH, EAST, NORTH, WEST]
NO_PLACE = "The site leaves no place for Start and Finish. Raise --reach, or free an edge."


def place_ends(
    openings: Array,
    ends: str,
    start: Cell | None,
    goal: Cell | None,
    apart: float = 0,
    on_site: Array | None = None,
) -> Grid:
    """The maze, with whichever ends were not given placed by the rule `ends`."""
    if start and goal:
        return Grid(openings, start, (goal,))
    inside, given = openings != SOLID, start or goal
    first = divmod(int(inside.argmax()), inside.shape[1])
    last = divmod(inside.size - 1 - int(inside.ravel()[::-1].argmax()), inside.shape[1])
    if ends == "corners":
        start = start or (last if goal == first else first)
        return Grid(openings, start, (goal or (first if start == last else last),))
    network = Nodes(Grid(openings, first, (last,)))
    allowed = (open_to_view(inside) != 0 if ends == "border" else openings & CROSSING == 0).ravel()
    allowed &= True if on_site is None else on_site.ravel()

    def farthest_from(cell: Cell, least: float = 0) -> Cell:
        order = network.by_distance(network.node(cell)) % network.size
        order = order[allowed[order]]
        if least and (clear := np.hypot(*(network.cells(order) - cell).T) >= least).any():
            order = order[clear]
        return divmod(int(order[-1]), network.cols)

    # In a tree, the cell farthest from any other is one end of a longest route.
    one = given or farthest_from(first)
    other = farthest_from(one, apart * (ends == "border"))
    start, goal = (one, other) if start or (not goal and one < other) else (other, one)
    return Grid(openings, start, (goal,))


def allowed_cells(plot: Plot) -> Array | None:
    """Those in which the site lets an end stand, even in its top wall."""
    if not plot.may_end:
        return None
    allowed = plot.inside.copy()
    allowed[plot.inside] = plot.may_end(np.argwhere(plot.inside)[:, ::-1] + [0.5, 0])
    if np.count_nonzero(allowed) < min(2, allowed.size):
        raise LabyrinthError(NO_PLACE)
    return allowed


def ends_on_site(plot: Plot, start: Cell | None, goal: Cell | None) -> tuple[Cell, Cell]:
    """Cells whose outer walls open where the site allows: at its gates, or else far apart."""
    view = open_to_view(plot.inside)
    cells = np.argwhere(view)

    def best(sides: list[int], near: object, away_from: Cell | None) -> Cell:
        side = np.select([view[view > 0] & side > 0 for side in sides], range(4))
        doors = (cells + 0.5 + np.array([STEPS[it] for it in sides])[side] / 2)[:, ::-1]
        usable = plot.may_end(doors) if plot.may_end else np.ones(len(doors), bool)
        usable &= np.any(cells != (away_from or (-1, -1)), axis=1) | (len(cells) == 1)
        if not usable.any():
            raise LabyrinthError(NO_PLACE)
        if near is None:
            cost = -np.hypot(*(cells - (away_from or plot.inside.shape)).T)
        else:
            cost = np.hypot(*(doors - np.array(near)).T)
        row, col = cells[np.where(usable, cost, np.inf).argmin()].tolist()
        return row, col

    first, second = (*plot.gates, None, None)[:2]
    start = start or best(_WAYS_IN, first, goal)
    return start, goal or best(_WAYS_OUT, second, start)


def open_to_view(inside: Array) -> Array:
    """For each cell, the sides from which no other cell hides the edge of the grid."""
    sides = np.zeros(inside.shape, np.uint8)
    for side, seen, marks in (
        (NORTH, inside, sides),
        (SOUTH, inside[::-1], sides[::-1]),
        (WEST, inside.T, sides.T),
        (EAST, inside.T[::-1], sides.T[::-1]),
    ):
        marks[seen.argmax(axis=0), np.arange(seen.shape[1])] |= side
    return sides * inside


def gates(grid: Grid) -> list[tuple[Cell, int]]:
    """The start and each goal, with the side on which the outer wall opens there, or 0."""
    view = open_to_view(grid.inside if grid.unit == "cell" else np.ones_like(grid.inside))

    def first_of(cell: Cell, sides: list[int]) -> int:
        return next((side for side in sides if view[cell] & side), 0)

    way_out = first_of(grid.goals[0], _WAYS_OUT) if len(grid.goals) == 1 else 0
    # Another side than the exit's, if possible, keeps the two labels apart.
    way_in = first_of(grid.start, sorted(_WAYS_IN, key=way_out.__eq__))
    return [(grid.start, way_in), *((goal, way_out) for goal in grid.goals)]
