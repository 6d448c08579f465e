"""Making a maze to order, and steering its difficulty by measurement."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from labyrinth.base import progress
from labyrinth.base.arrays import Array
from labyrinth.base.options import number
from labyrinth.base.rng import new_state
from labyrinth.kinds.maze.design import Maze
from labyrinth.kinds.maze.options import MazeOptions
from labyrinth.model.options import LEVELS

# From options, a random state, and how far apart it must keep ends that it places on the border.
Carver = Callable[[MazeOptions, Array, float], Maze]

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
_ROOM_FOR_LABELS = 3  # cells
_APART = 0.25  # of the diagonal
_LEAST_STRAYING = 0, 0.1, 0.12, 0.15, 0.2  # at each level
_LEEWAY = 0.15  # how far a candidate's rank by challenge may lie below its level's


def made(
    carve: Carver, options: MazeOptions, seed: str, difficulty: float | None, cells: int
) -> Maze:
    """Difficulty runs from 0 to 4."""
    if difficulty is not None:
        difficulty = number(0, HARDEST)(difficulty)
    if difficulty is None or options.unicursal:
        options = _completed(options, "backtracker", "corners")
        maze = carve(options, new_state(seed, "maze"), min(_ROOM_FOR_LABELS, math.sqrt(cells) / 2))
    else:
        count = max(len(_RECIPES), min(_MOST_CANDIDATES, _CELLS_IN_ALL_CANDIDATES // cells))
        recipes = [_completed(options, *_RECIPES[n % len(_RECIPES)]) for n in range(count)]
        mazes = [
            carve(recipes[n], new_state(seed, f"maze {n}"), 0)
            for n in progress.track(range(count), count, "Comparing mazes")
        ]
        chosen = _choose(mazes, difficulty)
        options, maze = recipes[chosen], mazes[chosen]
    settings = {name: value for name in _SETTINGS if (value := getattr(options, name))}
    if difficulty is not None:
        settings["difficulty"] = difficulty
    return maze.changed(seed=seed, settings=settings)


def _completed(options: MazeOptions, algorithm: str, ends: str) -> MazeOptions:
    placed = options.unicursal or (options.start and options.goal)
    return replace(
        options,
        algorithm=options.algorithm or algorithm,
        ends=None if placed else options.ends or ends,
    )


def _choose(mazes: list[Maze], difficulty: float) -> int:
    """By effort, passing over those that would feel too easy for the level.

    The candidates do not depend on the difficulty.
    """
    order = sorted(range(len(mazes)), key=lambda n: mazes[n].measures.effort)
    measures, share = [mazes[n].measures for n in order], difficulty / HARDEST
    challenge, straying = np.array([(it.challenge, it.straying) for it in measures]).T
    fit = np.ones(len(order), bool)
    for wanted in (
        np.array([_has_ends_apart(mazes[n]) for n in order]),
        straying >= np.interp(difficulty, range(len(LEVELS)), _LEAST_STRAYING),
        challenge >= np.quantile(challenge, max(0, share - _LEEWAY), method="lower"),
    ):
        fit &= wanted if (fit & wanted).any() else True
    ranks = np.flatnonzero(fit)
    upwards = ranks[ranks >= round(share * (len(order) - 1))]
    return order[int(upwards[0] if len(upwards) else ranks[-1])]


def _has_ends_apart(maze: Maze) -> bool:
    start, goal = maze.centres_of(np.array(maze.end_cells()))
    return math.dist(start, goal) >= _APART * math.hypot(*maze.size)
