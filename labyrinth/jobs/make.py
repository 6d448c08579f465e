"""From settings to a design: the grid's shape first, every check next, and the work last."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from labyrinth.base import limits, options
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.files import read_text
from labyrinth.base.options import Size
from labyrinth.jobs.settings import Settings, load_preset
from labyrinth.kinds.maze.options import MazeOptions
from labyrinth.kinds.spaghetti import boundary, levels, rim
from labyrinth.kinds.spaghetti.design import Spaghetti
from labyrinth.kinds.spaghetti.message import letters_of, spell
from labyrinth.kinds.spaghetti.options import SpaghettiOptions
from labyrinth.kinds.spaghetti.styles import STYLES
from labyrinth.layout.common.base import Layout
from labyrinth.model.design import Design
from labyrinth.model.options import LEVELS, GridOptions

if TYPE_CHECKING:
    from labyrinth.kinds.maze.design import Maze

_LEAST_DECOY_PATHS = 4
Check = Callable[[Design], None]


def make_spaghetti(settings: Settings, layout: Layout, check: Check = lambda _: None) -> Spaghetti:
    """`check` sees a blank of the design before any annealing."""
    grid, chosen = settings.of(GridOptions), settings.of(SpaghettiOptions)
    inside = _inside(settings, layout, STYLES[layout.style].spacing, rim.OVERHANG, levels.size_for)
    inside = boundary.close_slots(inside)
    wanted = _wanted(chosen)
    edge = boundary.spread(inside, _paths(settings, chosen, inside, wanted))
    if wanted is not None:
        from labyrinth.kinds.spaghetti.fit import check_fit

        check_fit(edge, wanted, chosen.overpass > 0)
    blank = Spaghetti(inside * np.uint8(3 if chosen.overpass else 1), edge, layout.options.title)
    if chosen.message is not None:
        labels = np.arange(2 * edge.paths)
        blank = replace(
            blank, message=spell(chosen.message, labels ^ 1, np.linspace(0, 0.999, 3 * len(labels)))
        )
    check(blank)
    from labyrinth.kinds.spaghetti.generate import generate_spaghetti

    design = generate_spaghetti(edge, chosen, _seed(grid), layout.options.title, wanted)
    return design.changed(settings={**design.settings, **settings.site()})


def make_maze(settings: Settings, layout: Layout, check: Check = lambda _: None) -> "Maze":
    """Mazes are quick to make, so `check` sees the finished one."""
    grid, chosen = settings.of(GridOptions), settings.of(MazeOptions)
    from labyrinth.kinds.maze.generate import generate_maze, size_for

    inside = _inside(settings, layout, 1, -0.5, size_for, even=chosen.unicursal)
    maze = generate_maze(inside, chosen, _seed(grid), _difficulty(grid), layout.options.title)
    check(maze)
    return maze.changed(settings={**maze.settings, **settings.site()})


def _seed(grid: GridOptions) -> str:
    from labyrinth.base.rng import fresh_seed

    return fresh_seed() if grid.seed is None else grid.seed


def _difficulty(grid: GridOptions) -> int | None:
    return None if grid.difficulty is None else LEVELS.index(grid.difficulty)


def _inside(
    settings: Settings,
    layout: Layout,
    spacing: float,
    overhang: float,
    size_for: Callable[[float, float], Size],
    even: bool = False,
) -> Array:
    grid, mask = settings.of(GridOptions), None
    if grid.mask:
        from labyrinth.jobs.masks import read_mask

        mask = read_mask(grid.mask)
    size, level = grid.size, _difficulty(grid)
    if size is None:
        size = layout.grid(spacing, overhang, mask.aspect if mask else None)
        size = size or options.grid_size(load_preset("page")["size"])
        if level is not None:
            size = size_for(level, mask.aspect if mask else size[0] / size[1])
    if "size" not in settings.flags:
        size = mask.fitted(size) if mask else size
        size = (max(2, size[0] // 2 * 2), max(2, size[1] // 2 * 2)) if even else size
    try:
        options.check_size(*size)
    except LabyrinthError as error:
        raise LabyrinthError(f"At this pitch, {error}") from None
    return mask.inside(size) if mask else np.ones(size[::-1], bool)


def _wanted(chosen: SpaghettiOptions) -> Array | None:
    """Each label's partner in the answer to build to."""
    if chosen.matching is None:
        return None
    from labyrinth.hunt.answers import parse_pairs

    text = read_text(chosen.matching, limits.MAX_ANSWER_BYTES)
    try:
        pairs = np.array(parse_pairs(text))
    except LabyrinthError as error:
        raise LabyrinthError(f"{chosen.matching}: {error}") from None
    wanted = np.empty(pairs.size, np.int64)
    wanted[pairs] = pairs[:, ::-1]
    return wanted


def _paths(
    settings: Settings, chosen: SpaghettiOptions, inside: Array, wanted: Array | None
) -> int:
    letters = 0 if chosen.message is None else len(letters_of(chosen.message))
    level = _difficulty(settings.of(GridOptions))
    capacity = boundary.capacity(inside)
    if chosen.paths == "all":
        paths = capacity
    elif "paths" in settings.flags:
        paths = int(chosen.paths or 0)
    else:
        usual = load_preset("page")["paths"] if level is None else levels.paths_for(level)
        paths = int(chosen.paths or usual)
        if settings.layout == "field" or not inside.all():
            paths = min(paths, max(2, boundary.roomy_capacity(inside)))
        paths = min(capacity, max(paths, letters and letters + _LEAST_DECOY_PATHS))
    if wanted is not None:
        if "paths" in settings.flags and paths != len(wanted) // 2:
            raise LabyrinthError(
                f"--paths gives {paths} paths, but {chosen.matching} has {len(wanted) // 2} "
                "pairs. Leave out --paths."
            )
        paths = len(wanted) // 2
        if paths > capacity:
            from labyrinth.kinds.spaghetti.fit import roomy_size

            cols, rows = roomy_size(1, 1, wanted)
            raise LabyrinthError(
                f"This answer cannot fit: it has {paths} pairs, "
                f"and the boundary holds {capacity}. --size {cols}x{rows} would do."
            )
    if letters > paths:
        raise LabyrinthError(
            f"The message has {letters} letters, and each needs a path, "
            f"but the puzzle has {plural(paths, 'path')}. "
            "Raise --paths and --size, or shorten it."
        )
    return paths
