"""The size of the grid and the number of paths, where the user leaves them open.

Room for paths is measured by a grid's side: the root of its number of tiles. Half of a fair
answer's pairs cross the middle of the grid, where about that many lines can pass.
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.options import Choices, Size
from labyrinth.hunt.decoys import paths_to_hide
from labyrinth.hunt.message import letters_of
from labyrinth.kinds.spaghetti import fair
from labyrinth.kinds.spaghetti.entrances import Entrances
from labyrinth.kinds.spaghetti.options import PrintOptions, SpaghettiOptions
from labyrinth.kinds.spaghetti.tiling import lattice_size
from labyrinth.model.options import GridOptions

if TYPE_CHECKING:
    from labyrinth.model.picture import Picture

# From child to expert. Between levels, each grows by a constant factor.
_LEVEL_TILES = (42, 130, 320, 700, 1500)
_LEVEL_PATHS = (5, 9, 15, 24, 36)
_USUAL_PATHS = 29
_TILES_A_BLANK = 32
_LEAST_DECOY_PATHS = 4
# Paths for each tile of a side: as a rule, where nearly every answer still fits, and where most do.
_USUAL_DENSITY, _FULL_DENSITY, _CROWDED_DENSITY = 0.9, 1.1, 1.3
_PICTURE_DENSITY, _MOST_PICTURE_DENSITY = 0.3, 0.55  # Each path that crosses a picture blurs it.
_MOST_GROWTH, _RIBBON_GROWTH = 1.45, 1.2  # of a side, for decoys; finer tiles would not print
_LEAST_THICKNESS = {"square": 3, "hex": 3.5, "polar": 4.5}  # of a hidden figure, in grid units
_RIBBON_THICKNESS = 1.2  # times the least
_MARGIN = 2.5  # round a hidden figure


def size_for(difficulty: float, aspect: float = 0.78) -> Size:
    rows = np.sqrt(_at_level(_LEVEL_TILES, difficulty) / aspect)
    return max(2, round(rows * aspect)), max(2, round(rows))


def sized(choices: Choices, size: Size, keeps_shape: bool) -> Size:
    """A grid that no flag gave, enlarged for its message, cells, picture and paths."""
    options = choices.of(SpaghettiOptions)
    if options.message is not None and not _given_paths(choices):
        size = _for_message(choices, size, keeps_shape)
    if options.cells != "square":
        size = lattice_size(choices, size, keeps_shape)
    if options.reveal is not None:
        size = _for_picture(choices, size, keeps_shape or options.cells == "polar")
        if options.fair is not False or options.matching:
            paths = _given_paths(choices) or _least_paths(options)
            size = _grown(size, paths / _MOST_PICTURE_DENSITY)
    return size


def picture_of(choices: Choices) -> "Picture":
    from labyrinth.model.picture import Picture

    # Where a figure touches the rim, the lines that end there fray it.
    options, margin = choices.of(SpaghettiOptions), 0 if "size" in choices.flags else _MARGIN
    return Picture("reveal", options.reveal, _LEAST_THICKNESS[options.cells], margin)


def count_paths(choices: Choices, entrances: Entrances) -> int:
    """The number that was given, or else as many of those wanted as the grid holds with ease."""
    options, plot = choices.of(SpaghettiOptions), entrances.plot
    paths = entrances.capacity() if options.paths == "all" else _given_paths(choices)
    if options.matching and "paths" in choices.flags and paths != len(options.matching):
        raise LabyrinthError(
            f"--paths gives {paths} paths, but --matching has {len(options.matching)} pairs. "
            "Leave out --paths."
        )
    if not paths:
        tiles = int(np.count_nonzero(entrances.inside))
        paths = _wanted_paths(choices, math.sqrt(tiles))
        side = fair.crossing_side(tiles, options.overpass)
        if paths > round(_CROWDED_DENSITY * side):
            paths = math.ceil(_USUAL_DENSITY * side)
        if options.reveal is not None and options.fair is not False:
            paths = min(paths, round(_PICTURE_DENSITY * side))
        if plot.walked or not plot.inside.all():
            paths = min(paths, entrances.roomy_capacity())
        least = min(_least_paths(options), max(2, int(fair.MOST_DENSITY * side)))
        paths = min(max(paths, least), entrances.capacity())
    if options.message is not None and (letters := len(letters_of(options.message))) > paths:
        raise LabyrinthError(
            f"The message has {letters} letters, and each needs a path, "
            f"but the puzzle has {plural(paths, 'path')}. Raise --paths and --size, or shorten it."
        )
    return paths


def _given_paths(choices: Choices) -> int | None:
    """The number that a flag or a given answer fixes. A preset's number is only wanted."""
    options = choices.of(SpaghettiOptions)
    if "paths" in choices.flags and isinstance(options.paths, int):
        return options.paths
    return len(options.matching) if options.matching else None


def _wanted_paths(choices: Choices, side: float) -> int:
    options, grid = choices.of(SpaghettiOptions), choices.of(GridOptions)
    if isinstance(options.paths, int):
        return options.paths
    if grid.difficulty is not None:
        return round(_at_level(_LEVEL_PATHS, grid.difficulty))
    usual = min(_USUAL_PATHS, math.ceil(_USUAL_DENSITY * side))
    if grid.size is None and grid.mask is None and options.rings is None:
        usual = min(usual, round(side**2 / _TILES_A_BLANK))  # Small paper has few blanks.
    if options.message is None:
        return usual
    return max(usual, min(paths_to_hide(letters_of(options.message)), round(_FULL_DENSITY * side)))


def _least_paths(options: SpaghettiOptions) -> int:
    return 2 if options.message is None else len(letters_of(options.message)) + _LEAST_DECOY_PATHS


def _for_message(choices: Choices, size: Size, keeps_shape: bool) -> Size:
    """A grid with a path for each letter. A full sheet also makes room for more decoys."""
    paths, tiles = _least_paths(choices.of(SpaghettiOptions)), math.prod(size)
    if tiles >= _USUAL_PATHS * _TILES_A_BLANK and not keeps_shape:
        growth = _RIBBON_GROWTH if choices.of(PrintOptions).style == "ribbon" else _MOST_GROWTH
        paths = max(paths, _wanted_paths(choices, growth * math.sqrt(tiles)))
    return _grown(size, paths / _FULL_DENSITY)


def _for_picture(choices: Choices, size: Size, keeps_shape: bool) -> Size:
    picture = picture_of(choices)
    if choices.of(PrintOptions).style != "ribbon":
        return picture.size(size, keeps_shape)
    # Ribbons need large tiles, so the grid grows no more than the figure must have.
    cols = _RIBBON_THICKNESS * picture.least / picture.figure.stroke
    growth = cols / min(size[0], size[1] * picture.figure.aspect)
    return _grown(size, growth * math.sqrt(math.prod(size)))


def _grown(size: Size, side: float) -> Size:
    """A grid of the same proportions that has at least this side."""
    growth = max(1, side / math.sqrt(math.prod(size)))
    return round(growth * size[0]), round(growth * size[1])


def _at_level(values: tuple[int, ...], difficulty: float) -> float:
    return float(np.exp(np.interp(difficulty, range(len(values)), np.log(values))))
