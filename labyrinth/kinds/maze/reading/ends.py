"""Choosing the ends of the route from flags, marks, labels and gaps."""

from dataclasses import replace
from math import dist

import cv2
import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Cell
from labyrinth.geometry.pixels import grown, is_paint
from labyrinth.kinds.maze.grid import EAST, NORTH, SOUTH, WEST, Grid, all_open, checked_end
from labyrinth.kinds.maze.options import ReadOptions
from labyrinth.kinds.maze.reading.walls import (
    MarkedEnd,
    WallMap,
    cell_at,
    gaps_in,
    has_outer_wall,
    inside_of,
    rim_of,
)
from labyrinth.kinds.maze.solvers import find_route
from labyrinth.text.signs import signs_in

_MARK_HUES = {"blue": (140, 190), "green": (55, 125), "red": (-12, 14)}  # Of 255; start first.


def complete(maze: WallMap, options: ReadOptions) -> tuple[Grid, str]:
    """Give the walls their ends. Returns the grid, and a line that says what was read."""
    start = maze.start if options.start is None else MarkedEnd((options.start,), "--start")
    goal = maze.goal if options.goal is None else MarkedEnd((options.goal,), "--goal")
    known = {name: end for name, end in (("start", start), ("goal", goal)) if end}
    openings = _openings(maze, maze.walls)
    what = f"{maze.style}, {openings.shape[0]} rows by {openings.shape[1]} columns of {maze.unit}s"
    try:
        given = [
            checked_end(openings, at, name) for name, end in known.items() for at in end.places
        ]
        inside = inside_of(maze.walls)
        if not inside[*maze.squares(np.array(given, int).reshape(-1, 2)).T].all():
            inside[:] = True  # What looked like the outside is a room.
        if not inside.all():
            openings = _openings(maze, maze.walls | ~inside)
        if start and len(start.places) > 1:
            raise LabyrinthError(
                f"The start is marked {len(start.places)} times ({start.source}). "
                "Choose one with --start ROW,COL."
            )
        if not (start and goal):
            start, goal = _from_gaps(maze, inside, start, goal)
    except LabyrinthError as error:
        raise LabyrinthError(f"read as {what}. {error}{maze.advice}") from None
    if start.source == goal.source and _is_reversed(maze, start.places[0], goal.places[0]):
        start, goal = goal, start
    grid = Grid(openings, start.places[len(start.places) // 2], goal.places, maze.unit)
    if len(start.places) > 1:
        grid = _from_nearest(grid, start.places)
    target = "{},{}".format(*grid.goals[0])
    if len(grid.goals) > 1:
        target = f"the nearest of {len(grid.goals)} goals"
    row, col = grid.start
    return grid, f"{what}, from {row},{col} ({start.source}) to {target} ({goal.source})"


def complete_if_sure(maze: WallMap, options: ReadOptions) -> tuple[Grid, str]:
    """As `complete`, but refuses if a doubtful wall would change the length of the route."""
    if not maze.doubts.any():
        return complete(maze, options)
    walls, inside = maze.walls | maze.doubts, inside_of(maze.walls)
    if len(gaps_in(walls & ~maze.doubts, inside)) == 2:  # An arrow may be standing in a gap.
        walls &= ~(rim_of(inside) & maze.doubts)
    grid, description = complete(replace(maze, walls=walls), options)
    route = find_route(grid)
    freest = find_route(replace(grid, openings=_openings(maze, ~inside | walls & ~maze.doubts)))
    suspects = np.argwhere(maze.doubts & ~rim_of(inside))
    if freest is not None:
        squares = maze.squares(freest)
        passed = np.concatenate([squares, (squares[1:] + squares[:-1]) // 2])
        suspects = passed[maze.doubts[*passed.T]]
    if not len(suspects) or (
        route is not None and freest is not None and len(freest) == len(route)
    ):
        return grid, f"{description}, with doubtful marks that do not change the answer"
    y, x = maze.in_source(suspects)[0]
    raise LabyrinthError(
        f"the answer depends on a mark near pixel {x:.0f} across, {y:.0f} down, which may or may "
        "not be a wall. Paint it out, or draw the wall clearly."
    )


def _is_reversed(maze: WallMap, start: Cell, goal: Cell) -> bool:
    """Whether every sign says that these ends are the other way round.

    A word far from both ends is no sign: the instructions say "Start" and "Finish" too.
    """
    near = max(1.5, 0.15 * dist(start, goal))
    agreeing = {
        (dist(at, start) <= dist(at, goal)) == is_start
        for at, is_start in maze.signs
        if min(dist(at, start), dist(at, goal)) <= near
    }
    return agreeing == {False}


def _from_nearest(grid: Grid, entrance: tuple[Cell, ...]) -> Grid:
    """Start at the side of a wide entrance that is nearest to the goal."""
    out = find_route(grid)
    back = None if out is None else find_route(replace(grid, start=out[-1], goals=entrance))
    return grid if back is None else replace(grid, start=back[-1])


def _openings(maze: WallMap, walls: Array) -> Array:
    if maze.unit == "square":
        return all_open(~walls)
    openings = all_open(~walls[1::2, 1::2])
    upright, level = walls[1::2, ::2].astype(np.uint8), walls[::2, 1::2].astype(np.uint8)
    openings &= ~(
        level[:-1] * NORTH | upright[:, 1:] * EAST | level[1:] * SOUTH | upright[:, :-1] * WEST
    )
    return openings


def _from_gaps(
    maze: WallMap, inside: Array, start: MarkedEnd | None, goal: MarkedEnd | None
) -> tuple[MarkedEnd, MarkedEnd]:
    """The start and goal, with gaps in the outer wall for whichever are missing."""
    known = start or goal
    flags = " and ".join(
        f"--{name} ROW,COL" for name, end in (("start", start), ("goal", goal)) if not end
    )
    unmarked = f"The {'goal is' if start else 'start is' if goal else 'ends are'} not marked"
    if not has_outer_wall(maze.walls, inside):
        raise LabyrinthError(
            f"{unmarked} and there is no outer wall. If this is a maze, give {flags}."
        )
    gaps = [_entrance(maze, inside, gap) for gap in gaps_in(maze.walls, inside)]
    unused = [gap for gap in gaps if not (known and _is_at(maze, known, gap))]
    if known and known.source.endswith("mark") and len(unused) == len(gaps) == 2:
        return gaps[0], gaps[1]  # A lone spot of colour is only an ornament.
    if len(unused) != (1 if known else 2):
        count = {0: "no gap", 1: "one gap"}.get(len(gaps), f"{len(gaps)} gaps")
        raise LabyrinthError(f"{unmarked} and the outer wall has {count}. Give {flags}.")
    return start or unused[0], goal or unused[-1]


def _entrance(maze: WallMap, inside: Array, gap: Array) -> MarkedEnd:
    """The squares of a gap, or the cells just inside it."""
    if maze.unit == "cell":
        near = (gap[:, None] + [(-1, 0), (0, -1), (0, 1), (1, 0)]).reshape(-1, 2)
        near = near[((near % 2 == 1) & (near > 0) & (near < inside.shape)).all(axis=1)]
        gap = near[inside[*near.T]] // 2
    return MarkedEnd(tuple(dict.fromkeys((row, col) for row, col in gap.tolist())), "gap")


def _is_at(maze: WallMap, end: MarkedEnd, gap: MarkedEnd) -> bool:
    """Whether a marked end stands in this gap or just inside it."""
    reach = 1 if maze.unit == "square" else 0
    return any(
        abs(y - row) + abs(x - col) <= reach for y, x in end.places for row, col in gap.places
    )


def with_signs(maze: WallMap, lettering: Array) -> WallMap:
    """Take S and F within the maze as its ends, and note the words and arrows round its edge."""
    if maze.unit == "square" or (maze.start and maze.start.source != "label"):
        return maze
    inside, middle = inside_of(maze.walls), complex(maze.xs.mean(), maze.ys.mean())
    at_edge, signs, letters = grown(~inside | rim_of(inside))[1::2, 1::2], [], []
    for meaning, heading, at, _, _ in signs_in(lettering):
        cell = cell_at(maze.ys, maze.xs, at.imag, at.real)
        centre = complex(maze.xs[1::2][cell[1]], maze.ys[1::2][cell[0]])
        if meaning in ("Start", "Finish"):
            signs.append((cell, meaning == "Start"))
        elif meaning == "arrow" and at_edge[cell]:
            signs.append((cell, ((middle - at) / heading).real > 0))
        elif meaning in ("S", "F") and abs(at - centre) < maze.pitch / 3:
            letters.append((meaning, MarkedEnd((cell,), f"'{meaning}'")))
    ends = dict(letters)
    if ends and len(letters) == len(ends) == 2 - len(gaps_in(maze.walls, inside)):
        return replace(maze, start=ends.get("S"), goal=ends.get("F"))
    return replace(maze, signs=tuple(signs))


def with_marks(maze: WallMap, colours: Array) -> WallMap:
    """Take red, green and blue spots within the maze as its ends."""
    if not (paint := is_paint(colours)).any():
        return maze
    hues, pitch, ends = cv2.cvtColor(colours, cv2.COLOR_RGB2HSV_FULL)[..., 0], maze.pitch, []
    low, high = np.array([maze.xs[[0, -1]], maze.ys[[0, -1]]]).T
    least_size = max((pitch / 5) ** 2, min(pitch, 8) * 0.9)  # Smaller spots are JPEG noise.
    inside = inside_of(maze.walls)
    two_gaps = 2 in (len(gaps_in(at, inside)) for at in (maze.walls, maze.walls & ~maze.doubts))
    taken = np.pad(maze.walls[1:-1, 1:-1], 1)
    taken[::2, ::2] |= maze.unit == "cell"
    for colour, (first, last) in _MARK_HUES.items():
        hued = paint & (hues - np.uint8(first % 256) <= last - first)
        boxes = cv2.connectedComponentsWithStats(hued.view(np.uint8))[2][1:]
        centres, sides, sizes = boxes[:, :2] + boxes[:, 2:4] / 2, boxes[:, 2:4], boxes[:, 4]
        within = ((centres > low - pitch / 8) & (centres < high + pitch / 8)).all(axis=1)
        extents = sides.max(axis=1)
        spots = within & (extents <= 1.6 * pitch) & (sizes >= least_size)
        # Where gaps would serve, only a solid spot overrules them: no arrow, letter or bit of wall.
        shaped = sizes > 0.58 * extents**2 if two_gaps else sides.min(axis=1) > 0.4 * extents
        places = {}
        for x, y in centres[spots & shaped][:50]:
            square = int(abs(maze.ys - y).argmin()), int(abs(maze.xs - x).argmin())
            if not taken[square]:
                places[square if maze.unit == "square" else cell_at(maze.ys, maze.xs, y, x)] = True
        if len(places) <= 2 and 2 * sizes[spots].sum() > sizes[within].sum():  # Else a trail.
            ends += [MarkedEnd((place,), f"{colour} mark") for place in places]
    if len(ends) == 1 and "red" in ends[0].source:
        return replace(maze, goal=ends[0])
    return replace(maze, start=ends[0], goal=[*ends, None][1]) if len(ends) in (1, 2) else maze
