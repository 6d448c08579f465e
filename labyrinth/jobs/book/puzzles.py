"""Making a book's puzzles: all different, in rising order, the same for any number of workers."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from itertools import groupby

import numpy as np

from labyrinth.base import progress
from labyrinth.base.options import Size
from labyrinth.jobs.book.contents import Contents, Slot
from labyrinth.kinds.maze import generate as mazes
from labyrinth.kinds.maze.design import Maze
from labyrinth.kinds.maze.grid import Grid
from labyrinth.kinds.maze.options import MazeOptions
from labyrinth.kinds.spaghetti import levels
from labyrinth.kinds.spaghetti.boundary import OVERPASS, spread
from labyrinth.kinds.spaghetti.design import Spaghetti
from labyrinth.kinds.spaghetti.generate import generate_spaghetti
from labyrinth.kinds.spaghetti.options import SpaghettiOptions
from labyrinth.model.design import Design

_CANDIDATES_A_PUPIL = 3
_LONGEST_SEED = 150


def blank(slot: Slot, aspect: float) -> Design:
    """A stand-in of the slot's size, to plan pages with before anything is made."""
    if slot.saved:
        return slot.saved
    assert slot.difficulty is not None
    if slot.kind == "maze":
        return _blank_maze(mazes.size_for(slot.difficulty, aspect))
    paths = 1 if slot.kind == "unicursal" else levels.paths_for(slot.difficulty)
    return blank_spaghetti(levels.size_for(slot.difficulty, aspect), paths)


def make(slot: Slot, stand_in: Design, seed: str) -> Design:
    if slot.saved:
        return slot.saved
    if isinstance(stand_in, Spaghetti):
        return generate_spaghetti(stand_in.boundary, SpaghettiOptions(), seed)
    return mazes.generate_maze(
        np.ones(stand_in.size[::-1], bool), MazeOptions(), seed, slot.difficulty
    )


def make_all(contents: Contents, blanks: list[Design], seed: str) -> list[Design]:
    """A design for each slot."""
    copies = _CANDIDATES_A_PUPIL if contents.options.class_set else 1
    jobs = [
        (n, copy)
        for n, slot in enumerate(contents.slots)
        for copy in range(1 if slot.saved else copies)
    ]

    # A design's own seed must stay within the limit on text.
    stem = seed if len(seed) <= _LONGEST_SEED else hashlib.sha256(seed.encode()).hexdigest()

    def work(job: tuple[int, int], retry: int = 0) -> Design:
        design = make(
            contents.slots[job[0]], blanks[job[0]], f"{stem}/{job[0] + 1}.{job[1]}.{retry}"
        )
        effort(design)
        return design

    # Kernels release the interpreter's lock, so threads use every core and share one compilation.
    with ThreadPoolExecutor(contents.options.workers or os.cpu_count()) as pool:
        made = list(progress.track(pool.map(work, jobs), len(jobs), "Making puzzles"))
    seen = {slot.saved for slot in contents.slots}
    for index, job in enumerate(jobs):
        retry = 0
        while not contents.slots[job[0]].saved and made[index] in seen:
            retry += 1
            made[index] = work(job, retry)
        seen.add(made[index])
    chosen: list[Design] = []
    for _, group in groupby(
        zip(jobs, made, strict=True), lambda pair: contents.slots[pair[0][0]].section
    ):
        candidates = [(contents.slots[job[0]], design) for job, design in group]
        designs = [design for _, design in candidates]
        chosen += (
            designs
            if candidates[0][0].saved
            else _most_alike(sorted(designs, key=effort), len(designs) // copies)
        )
    return chosen


def effort(design: Design) -> float:
    return float(design.solve().figures["effort"] or 0)


def _most_alike(rising: list[Design], count: int) -> list[Design]:
    first = min(
        range(len(rising) - count + 1),
        key=lambda n: effort(rising[n + count - 1]) - effort(rising[n]),
    )
    return rising[first : first + count]


@cache
def blank_spaghetti(size: Size, paths: int) -> Spaghetti:
    inside = np.ones(size[::-1], bool)
    return Spaghetti(inside * np.uint8(OVERPASS), spread(inside, paths))


@cache
def _blank_maze(size: Size) -> Maze:
    grid = Grid.from_squares(np.zeros(size[::-1], bool), (0, 0), ((size[1] - 1, size[0] - 1),))
    return Maze(replace(grid, unit="cell"))
