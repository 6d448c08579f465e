"""The size of the grid and the number of paths, where the user leaves them open.

Room for paths is measured by a grid's side: the root of its number of tiles. Half of a fair
answer's pairs cross the middle of the grid, where about that many lines can pass.
"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.options import Choices, Size
from labyrinth.hunt.decoys import paths_to_hide
from labyrinth.hunt.message import letters_of
from labyrinth.kinds.spaghetti import fair
from labyrinth.kinds.spaghetti.boundary import STUB
from labyrinth.kinds.spaghetti.draw import spacing
from labyrinth.kinds.spaghetti.entrances import Entrances
from labyrinth.kinds.spaghetti.options import PrintOptions, SpaghettiOptions
from labyrinth.kinds.spaghetti.tiling import FINER, lattice_size
from labyrinth.model.kind import Grain, Plot
from labyrinth.model.options import GridOptions

if TYPE_CHECKING:
    from labyrinth.model.picture import Picture

# From child to expert. Between levels, each grows by a constant factor.
_LEVEL_TILES = (42, 130, 320, 700, 1500)
_LEVEL_PATHS = (5, 9, 15, 24, 36)
# On a wall: the strands of a line, and the rows of tiles that lie within reach.
_LEVEL_LENGTH, _LEVEL_ROWS = (24, 40, 64, 100, 160), (7, 11, 16, 24, 36)
_RACE_ROWS = 2  # more, as icons take room from the tiles
# Open ports for each path: with a U-turn between all ends, and with one between most.
_ROOMY, _CLOSE = 6, 4
_EVEN_BAYS = 0.9  # No bay's lines are shorter than this share of the mean, if it can have fewer.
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


def grain(choices: Choices, style: str) -> Grain:
    cells = choices.of(SpaghettiOptions).cells
    stroke, rows = 3 if cells == "square" else 6, _wall_rows(choices)
    return Grain(spacing(style, cells), STUB, stroke=stroke, in_bays=True, rows=rows)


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


def _wall_rows(choices: Choices) -> float:
    """How many tiles high a level wants the part of a wall that is within reach; or 0."""
    if (level := _wall_level(choices)) is None:
        return 0
    rows = _at_level(_LEVEL_ROWS, level) + _RACE_ROWS * bool(choices.of(GridOptions).icons)
    return rows * FINER.get(choices.of(SpaghettiOptions).cells, 1)


def line_length(choices: Choices, plot: Plot) -> float | None:
    """The strands of each line, where that follows from a level on a wall."""
    level = _wall_level(choices) if plot.is_wall else None
    return None if level is None else _at_level(_LEVEL_LENGTH, level)


def _wall_level(choices: Choices) -> float | None:
    """A race is a child's, unless its tiles were chosen."""
    grid = choices.of(GridOptions)
    is_chosen = choices.values.keys() & {"size", "pitch", "viewing_distance", "tone", "mask"}
    return 0 if grid.difficulty is None and grid.icons and not is_chosen else grid.difficulty


def race_paths(choices: Choices) -> int | None:
    """The lines of a race, which every bay has."""
    return _given_paths(choices) if choices.of(GridOptions).icons else None


def may_split(choices: Choices) -> bool:
    """Whether a wall may be made into more bays than its doors give."""
    options = choices.of(SpaghettiOptions)
    is_one = options.matching or options.reveal is not None
    return not is_one and bool(race_paths(choices) or not _given_paths(choices))


def count_paths(choices: Choices, bays: Sequence[Entrances]) -> list[int]:
    """For each bay, its share of the number given, or of as many as the bays hold with ease."""
    options, given = choices.of(SpaghettiOptions), _given_paths(choices)
    if options.paths == "all":
        counts = [bay.capacity() for bay in bays]
    elif given:
        counts = [given] * len(bays) if race_paths(choices) else _shared_out(given, bays)
    else:
        counts = _easy_counts(choices, bays)
    paths = sum(counts)
    if options.matching and "paths" in choices.flags and paths != len(options.matching):
        raise LabyrinthError(
            f"--paths gives {paths} paths, but --matching has {len(options.matching)} pairs. "
            "Leave out --paths."
        )
    if options.message is not None and (letters := len(letters_of(options.message))) > paths:
        raise LabyrinthError(
            f"The message has {letters} letters, and each needs a path, "
            f"but the puzzle has {plural(paths, 'path')}. Use --paths {letters}, or shorten it."
        )
    return counts


def _easy_counts(choices: Choices, bays: Sequence[Entrances]) -> list[int]:
    options, tiles = choices.of(SpaghettiOptions), np.array([bay.tiles for bay in bays])
    if length := line_length(choices, bays[0].plot):
        wanted = np.rint(2 * tiles / length).astype(int).tolist()
    else:
        wanted = _shared_out(_wanted_paths(choices, math.sqrt(tiles.sum())), bays)
    held = np.array([_held(choices, *each) for each in zip(bays, wanted, strict=True)])
    even = tiles * held.sum() / tiles.sum() / _EVEN_BAYS
    most = [max(2, int(fair.MOST_DENSITY * fair.crossing_side(n, options.overpass))) for n in tiles]
    least = np.minimum(_shared_out(_least_paths(options), bays), most).clip(2)
    counts = np.maximum(np.minimum(held, even.astype(int)), least)
    return [min(count, bay.capacity()) for count, bay in zip(counts.tolist(), bays, strict=True)]


def _held(choices: Choices, bay: Entrances, paths: int) -> int:
    """As many of these paths as a bay holds with ease."""
    options, plot = choices.of(SpaghettiOptions), bay.plot
    side = fair.crossing_side(bay.tiles, options.overpass)
    if paths > round(_CROWDED_DENSITY * side):
        paths = math.ceil(_USUAL_DENSITY * side)
    if options.reveal is not None and options.fair is not False:
        paths = min(paths, round(_PICTURE_DENSITY * side))
    if plot.walked or not plot.inside.all():
        paths = min(
            paths, int(bay.open_ports() / (_CLOSE if line_length(choices, plot) else _ROOMY))
        )
    return paths


def _shared_out(paths: int, bays: Sequence[Entrances]) -> list[int]:
    """Each path goes to the bay with room where the lines would then be longest."""
    if len(bays) == 1:
        return [paths]
    counts = np.zeros(len(bays), int)
    tiles, most = np.array([(bay.tiles, bay.capacity()) for bay in bays]).T
    for _ in range(paths):
        # Every bay gets two lines, the fewest that make a puzzle, before any gets a third.
        urgency = tiles / (counts + 1) + tiles.max() * np.array([1, 2, 0])[counts.clip(max=2)]
        counts[np.argmax(urgency * (counts < most))] += 1
    return [int(count) for count in counts]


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
