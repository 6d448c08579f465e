"""Choosing the ends of the route from flags, marks and gaps, and so completing the grid."""

from dataclasses import replace

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Cell
from labyrinth.kinds.maze.grid import EAST, NORTH, SOUTH, WEST, Grid, all_open, checked_end
from labyrinth.kinds.maze.reading.options import ReadOptions
from labyrinth.kinds.maze.reading.outline import gaps_in, has_outer_wall, inside_of, rim_of
from labyrinth.kinds.maze.reading.plan import End, Plan
from labyrinth.kinds.maze.solvers import find_route


def complete(plan: Plan, options: ReadOptions) -> tuple[Grid, str]:
    """The grid, and a line that says what was read."""
    start = plan.start if options.start is None else End((options.start,), "--start")
    goal = plan.goal if options.goal is None else End((options.goal,), "--goal")
    known = {name: end for name, end in (("start", start), ("goal", goal)) if end}
    openings = _openings(plan, plan.walls)
    what = f"{plan.style}, {openings.shape[0]} rows by {openings.shape[1]} columns of {plan.unit}s"
    try:
        given = [
            checked_end(openings, at, name) for name, end in known.items() for at in end.places
        ]
        inside = inside_of(plan.walls)
        if not inside[*plan.squares(np.array(given, int).reshape(-1, 2)).T].all():
            inside[:] = True  # What looked like the outside is a room.
        if not inside.all():
            openings = _openings(plan, plan.walls | ~inside)
        if start and len(start.places) > 1:
            raise LabyrinthError(
                f"The start is marked {len(start.places)} times ({start.source}). "
                "Choose one with --start ROW,COL."
            )
        if not (start and goal):
            start, goal = _from_gaps(plan, inside, start, goal)
    except LabyrinthError as error:
        raise LabyrinthError(f"read as {what}. {error}{plan.advice}") from None
    grid = Grid(openings, start.places[len(start.places) // 2], goal.places, plan.unit)
    if len(start.places) > 1:
        grid = _from_nearest(grid, start.places)
    target = "{},{}".format(*grid.goals[0])
    if len(grid.goals) > 1:
        target = f"the nearest of {len(grid.goals)} goals"
    row, col = grid.start
    return grid, f"{what}, from {row},{col} ({start.source}) to {target} ({goal.source})"


def complete_if_sure(plan: Plan, options: ReadOptions) -> tuple[Grid, str]:
    """As `complete`, unless the answer hangs on a doubtful wall."""
    if not plan.doubts.any():
        return complete(plan, options)
    walls, inside = plan.walls | plan.doubts, inside_of(plan.walls)
    if len(gaps_in(walls & ~plan.doubts, inside)) == 2:  # An arrow may be standing in a gap.
        walls &= ~(rim_of(inside) & plan.doubts)
    grid, description = complete(replace(plan, walls=walls), options)
    route = find_route(grid)
    freest = find_route(replace(grid, openings=_openings(plan, ~inside | walls & ~plan.doubts)))
    suspects = np.argwhere(plan.doubts & ~rim_of(inside))
    if freest is not None:
        squares = plan.squares(freest)
        passed = np.concatenate([squares, (squares[1:] + squares[:-1]) // 2])
        suspects = passed[plan.doubts[*passed.T]]
    if not len(suspects) or (
        route is not None and freest is not None and len(freest) == len(route)
    ):
        return grid, f"{description}, with doubtful marks that do not change the answer"
    y, x = plan.in_source(suspects)[0]
    raise LabyrinthError(
        f"the answer depends on a mark near pixel {x:.0f} across, {y:.0f} down, which may or may "
        "not be a wall. Paint it out, or draw the wall clearly."
    )


def _from_nearest(grid: Grid, entrance: tuple[Cell, ...]) -> Grid:
    """Start at the side of a wide entrance that is nearest to the goal."""
    out = find_route(grid)
    back = None if out is None else find_route(replace(grid, start=out[-1], goals=entrance))
    return grid if back is None else replace(grid, start=back[-1])


def _openings(plan: Plan, walls: Array) -> Array:
    if plan.unit == "square":
        return all_open(~walls)
    openings = all_open(~walls[1::2, 1::2])
    upright, level = walls[1::2, ::2].astype(np.uint8), walls[::2, 1::2].astype(np.uint8)
    openings &= ~(
        level[:-1] * NORTH | upright[:, 1:] * EAST | level[1:] * SOUTH | upright[:, :-1] * WEST
    )
    return openings


def _from_gaps(plan: Plan, inside: Array, start: End | None, goal: End | None) -> tuple[End, End]:
    known = start or goal
    flags = " and ".join(
        f"--{name} ROW,COL" for name, end in (("start", start), ("goal", goal)) if not end
    )
    unmarked = f"The {'goal is' if start else 'start is' if goal else 'ends are'} not marked"
    if not has_outer_wall(plan.walls, inside):
        raise LabyrinthError(
            f"{unmarked} and there is no outer wall. If this is a maze, give {flags}."
        )
    gaps = [_entrance(plan, inside, gap) for gap in gaps_in(plan.walls, inside)]
    unused = [gap for gap in gaps if not (known and _is_at(plan, known, gap))]
    if len(unused) != (1 if known else 2):
        count = {0: "no gap", 1: "one gap"}.get(len(gaps), f"{len(gaps)} gaps")
        raise LabyrinthError(f"{unmarked} and the outer wall has {count}. Give {flags}.")
    return start or unused[0], goal or unused[-1]


def _entrance(plan: Plan, inside: Array, gap: Array) -> End:
    """The squares of a gap, or the cells just inside it."""
    if plan.unit == "cell":
        near = (gap[:, None] + [(-1, 0), (0, -1), (0, 1), (1, 0)]).reshape(-1, 2)
        near = near[((near % 2 == 1) & (near > 0) & (near < inside.shape)).all(axis=1)]
        gap = near[inside[*near.T]] // 2
    return End(tuple(dict.fromkeys((row, col) for row, col in gap.tolist())), "gap")


def _is_at(plan: Plan, end: End, gap: End) -> bool:
    reach = 1 if plan.unit == "square" else 0
    return any(
        abs(y - row) + abs(x - col) <= reach for y, x in end.places for row, col in gap.places
    )
