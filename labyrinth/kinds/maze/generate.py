"""Making a maze to order, and steering its difficulty by measurement."""

import dataclasses
import math
from functools import partial

import numpy as np

from labyrinth.base import notes, progress
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, Size, check_size, number
from labyrinth.base.rng import new_state
from labyrinth.kinds.maze import carving
from labyrinth.kinds.maze.design import Maze
from labyrinth.kinds.maze.ends import ends_on_site, place_ends
from labyrinth.kinds.maze.figures import measure
from labyrinth.kinds.maze.grid import SOLID, Grid, all_open, checked_end
from labyrinth.kinds.maze.options import MazeOptions
from labyrinth.model.kind import Draft, Plot
from labyrinth.model.options import LEVELS, GridOptions

HARDEST = len(LEVELS) - 1
# Algorithms and ends, from those that tend to give easy mazes to those that give hard ones.
_RECIPES = (
    ("prim", "corners"),
    ("kruskal", "corners"),
    ("kruskal", "border"),
    ("backtracker", "corners"),
    ("backtracker", "border"),
)
_SETTINGS = ("algorithm", "braid", "weave", "unicursal", "ends")
_MOST_CANDIDATES = 40
_CELLS_IN_ALL_CANDIDATES = 2_000_000
_CELLS_WHEN_EASIEST, _CELLS_WHEN_HARDEST = 6 * 8, 50 * 64


def draft(choices: Choices, plot: Plot) -> Draft:
    options, difficulty = choices.of(MazeOptions), choices.of(GridOptions).difficulty
    if plot.may_end or plot.gates:
        options = _with_ends_on_site(options, plot)
    blank = Maze(place_ends(all_open(plot.inside), "corners", options.start, options.goal))
    return Draft(blank, partial(generate_maze, plot.inside, options, difficulty=difficulty))


def generate_maze(
    inside: Array, options: MazeOptions, seed: str, difficulty: float | None = None
) -> Maze:
    """A maze on the cells that are true in `inside`. Difficulty runs from 0 to 4."""
    inside = _cells_to_carve(np.asarray(inside, dtype=bool), options)
    if difficulty is not None:
        difficulty = number(0, HARDEST)(difficulty)
    if difficulty is None or options.unicursal:
        options = _completed(options, "backtracker", "corners")
        grid = _make(inside, options, new_state(seed, "maze"))
    else:
        options, grid = _steer(inside, options, seed, difficulty)
    settings = {name: value for name in _SETTINGS if (value := getattr(options, name))}
    if difficulty is not None:
        settings["difficulty"] = difficulty
    return Maze(grid, None, seed, settings)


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


def _with_ends_on_site(options: MazeOptions, plot: Plot) -> MazeOptions:
    if plot.gates and (options.unicursal or options.start or options.goal or options.ends):
        raise LabyrinthError(
            "--gate places the ends, and so do --start, --goal, --ends and --unicursal. Give one."
        )
    if len(plot.gates) > 2:
        notes.warn("a maze has one Start and one Finish, so only the first two gates count.")
    if options.unicursal or options.ends == "farthest":
        return options
    if options.ends == "border":
        notes.warn("--ends border does nothing here, where the site decides on the ends.")
    start, goal = ends_on_site(plot, options.start, options.goal)
    return dataclasses.replace(options, start=start, goal=goal, ends=None)


def _completed(options: MazeOptions, algorithm: str, ends: str) -> MazeOptions:
    placed = options.unicursal or (options.start and options.goal)
    return dataclasses.replace(
        options,
        algorithm=options.algorithm or algorithm,
        ends=None if placed else options.ends or ends,
    )


def _make(inside: Array, options: MazeOptions, state: Array) -> Grid:
    openings = carving.perfect(inside, str(options.algorithm), state)
    if options.unicursal:
        path, start, goal = carving.split(openings)
        return Grid(path, start, (goal,))
    if options.weave:
        ends = [end for end in (options.start, options.goal) if end]
        openings = carving.woven(openings, options.weave, ends, state)
    if options.braid:
        openings = carving.braided(openings, options.braid, state)
    return place_ends(openings, str(options.ends), options.start, options.goal)


def _steer(
    inside: Array, options: MazeOptions, seed: str, difficulty: float
) -> tuple[MazeOptions, Grid]:
    """Choose by effort among candidates that do not depend on the difficulty."""
    count = max(len(_RECIPES), min(_MOST_CANDIDATES, _CELLS_IN_ALL_CANDIDATES // inside.size))
    candidates = []
    for index in progress.track(range(count), count, "Comparing mazes"):
        recipe = _completed(options, *_RECIPES[index % len(_RECIPES)])
        candidates.append((recipe, _make(inside, recipe, new_state(seed, f"maze {index}"))))
    candidates.sort(key=lambda candidate: measure(candidate[1]).effort)
    return candidates[round(difficulty / HARDEST * (count - 1))]
