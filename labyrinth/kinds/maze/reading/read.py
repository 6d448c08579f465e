"""Reading a maze from a file, from text or from an array."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from PIL import Image

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import PathLike, read_text
from labyrinth.base.pictures import is_picture, open_picture
from labyrinth.kinds.maze.grid import Grid
from labyrinth.kinds.maze.options import ReadOptions
from labyrinth.kinds.maze.reading.characters import TextGrid, marked_text
from labyrinth.kinds.maze.reading.ends import complete, complete_if_sure
from labyrinth.kinds.maze.reading.picture import marked_picture, walls_of_picture
from labyrinth.kinds.maze.reading.typed import walls_of_text
from labyrinth.kinds.maze.reading.walls import WallMap


@dataclass(frozen=True, eq=False)
class Reading:
    grid: Grid
    description: str
    # The user's own text or picture, with a route added.
    marked: Callable[[Array | None], str | Image.Image] = field(repr=False)


def read_maze(path: PathLike, options: ReadOptions) -> Reading:
    if not is_picture(path):
        return read_maze_text(read_text(path, limits.MAX_MAZE_TEXT_BYTES), options, str(path))
    picture = open_picture(path, options.page or 1)
    with _naming(str(path)):
        maze = walls_of_picture(picture, options)
        return Reading(*complete_if_sure(maze, options), partial(marked_picture, picture, maze))


def read_maze_text(text: str, options: ReadOptions, name: str = "the text") -> Reading:
    with _naming(name):
        if (options.page or 1, options.maze or 1) != (1, 1):
            raise LabyrinthError("text holds one maze. Leave out --page and --maze.")
        typed = TextGrid(text)
        maze = walls_of_text(typed, options)
        return Reading(*complete(maze, options), partial(marked_text, typed, maze))


def read_array(array: Array, options: ReadOptions) -> Reading:
    """Read a two-dimensional array in which whatever is not zero is wall."""
    with _naming("the array"):
        with suppress(ValueError):  # Lists of unequal length.
            array = np.asarray(array)
        if getattr(array, "ndim", 0) != 2 or not array.size or array.dtype.kind not in "biuf":
            raise LabyrinthError("it is no grid of numbers. Give rows and columns of 0 and 1.")
        ys, xs = map(np.arange, array.shape)
        maze = WallMap("an array", "square", array != 0, ys, xs)
        return Reading(*complete(maze, options), partial(_marked_array, maze))


def _marked_array(maze: WallMap, route: Array | None) -> str:
    symbols = np.where(maze.walls, "█", " ")
    if route is not None:
        symbols[*route.T] = "."
    return "".join("".join(row) + "\n" for row in symbols.tolist())


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except LabyrinthError as error:
        raise LabyrinthError(f"{name}: {error}") from None
