"""From options and a plot to a maze: of squares here, and otherwise by those who know how."""

import dataclasses
import math
from functools import partial

import numpy as np

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, Size, check_size
from labyrinth.geometry.tilings import planned
from labyrinth.kinds.maze import carving, steering
from labyrinth.kinds.maze.design import Maze
from labyrinth.kinds.maze.ends import allowed_cells, ends_on_site, place_ends
from labyrinth.kinds.maze.grid import SOLID, Grid, all_open, checked_end
from labyrinth.kinds.maze.lattice.generate import draft as on_lattice
from labyrinth.kinds.maze.lattice.ground import PITCHES
from labyrinth.kinds.maze.options import MazeOptions
from labyrinth.kinds.maze.steering import HARDEST
from labyrinth.model.kind import Draft, Plot
from labyrinth.model.options import GridOptions

_CELLS_WHEN_EASIEST, _CELLS_WHEN_HARDEST = 6 * 8, 50 * 64
# A lattice needs this much more room each way, for a maze of as many cells as on squares.
_ROOM_FOR_CELLS = {"hex": 1.2, "triangle": 1.25, "polar": 1.35}


def draft(choices: Choices, plot: Plot) -> Draft:
    if not choices.of(MazeOptions).contour:
        return _draft(choices, plot)
    if plot.walked:
        raise LabyrinthError("A field has no walls to draw. For a figure's outline, use --aerial.")
    if choices.of(GridOptions).mask is None:
        raise LabyrinthError("--contour draws the outline of a figure. Add --mask.")
    from labyrinth.kinds.maze import contour

    contour.check_size(plot.inside.size)
    (blank, finish), outline = _draft(choices, plot), contour.recorded(plot.outline)
    return Draft(blank.changed(outline=outline), lambda seed: finish(seed).changed(outline=outline))


def _draft(choices: Choices, plot: Plot) -> Draft:
    options, difficulty = choices.of(MazeOptions), choices.of(GridOptions).difficulty
    _check_site(options, plot)
    if options.cells != "square":
        return on_lattice(choices, plot)
    start, goal = options.start, options.goal
    if plot.may_end or plot.gates or (options.contour and not options.ends):
        start, goal = ends_on_site(plot, start, goal)
        if not (options.unicursal or options.ends == "farthest"):
            options = dataclasses.replace(options, start=start, goal=goal, ends=None)
    blank = Maze(place_ends(all_open(plot.inside), "corners", start, goal))
    if options.has_picture:
        from labyrinth.kinds.maze import pictures

        return pictures.draft(options, plot, blank)
    finish = partial(generate_maze, plot.inside, options, difficulty=difficulty)
    return Draft(blank, partial(finish, allowed=allowed_cells(plot)))


def generate_maze(
    inside: Array,
    options: MazeOptions,
    seed: str,
    difficulty: float | None = None,
    allowed: Array | None = None,
) -> Maze:
    """A maze on the cells that are true in `inside`. Difficulty runs from 0 to 4.

    Ends that follow from the passages lie among the `allowed` cells.
    """
    inside = _cells_to_carve(np.asarray(inside, dtype=bool), options)
    return steering.made(partial(_carve, inside, allowed), options, seed, difficulty, inside.size)


def sized(choices: Choices, size: Size, keeps_shape: bool) -> Size:
    options = choices.of(MazeOptions)
    if options.has_picture:
        from labyrinth.kinds.maze import pictures

        return pictures.picture_of(options).size(size, keeps_shape)
    if options.rings:
        room = planned(options.cells, PITCHES[options.cells], rings=options.rings).room
        growth = max(room[0] / size[0], room[1] / size[1])
    elif options.cells != "square" and choices.values.keys() & {"difficulty", "mask"}:
        growth = _ROOM_FOR_CELLS[options.cells]
    else:
        return size
    return math.ceil(size[0] * growth), math.ceil(size[1] * growth)


def size_for(difficulty: float, aspect: float = 0.78) -> Size:
    """Columns and rows for a difficulty. Both are even, as a unicursal labyrinth needs."""
    growth = (_CELLS_WHEN_HARDEST / _CELLS_WHEN_EASIEST) ** (difficulty / HARDEST)
    rows = math.sqrt(_CELLS_WHEN_EASIEST * growth / aspect)
    return 2 * max(1, round(rows * aspect / 2)), 2 * max(1, round(rows / 2))


def _cells_to_carve(inside: Array, options: MazeOptions) -> Array:
    rows, cols = inside.shape
    check_size(cols, rows)
    for name, end in (("start", options.start), ("goal", options.goal)):
        if end:
            checked_end(~inside * np.uint8(SOLID), end, name)
    if options.unicursal:
        if rows % 2 or cols % 2:
            raise LabyrinthError(
                "--unicursal splits every passage in two, so it needs an even size. "
                f"Use --size {cols + cols % 2}x{rows + rows % 2}."
            )
        inside = inside[::2, ::2] & inside[::2, 1::2] & inside[1::2, ::2] & inside[1::2, 1::2]
    if not inside.any():
        raise LabyrinthError("The mask leaves no room for a maze. Use a larger --size.")
    blob = inside if inside.all() else _largest_piece(inside)
    if not options.unicursal and not np.array_equal(blob, inside):
        raise LabyrinthError("The mask falls into separate pieces. Join them, or keep only one.")
    return blob


def _largest_piece(inside: Array) -> Array:
    from labyrinth.geometry import rasters

    return rasters.largest_piece(inside)


def _check_site(options: MazeOptions, plot: Plot) -> None:
    if plot.gates and (options.unicursal or options.start or options.goal or options.ends):
        raise LabyrinthError(
            "--gate places the ends, and so do --start, --goal, --ends and --unicursal. Give one."
        )
    if len(plot.gates) > 2:
        notes.warn("a maze has one Start and one Finish, so only the first two gates count.")
    if plot.may_end and options.ends == "border":
        notes.warn("--ends border does nothing here, where the site decides on the ends.")


def _carve(
    inside: Array, allowed: Array | None, options: MazeOptions, state: Array, apart: float
) -> Maze:
    openings = carving.perfect(inside, str(options.algorithm), state)
    if options.unicursal:
        path, start, goal = carving.split(openings, allowed)
        return Maze(Grid(path, start, (goal,)))
    if options.weave:
        ends = [end for end in (options.start, options.goal) if end]
        openings = carving.woven(openings, options.weave, ends, state)
    if options.braid:
        openings = carving.braided(openings, options.braid, state)
    return Maze(
        place_ends(openings, str(options.ends), options.start, options.goal, apart, allowed)
    )
