"""The options that every kind of puzzle is made from."""

from dataclasses import dataclass

from labyrinth.base.options import Size, choice, file_path, grid_size, option, text

LEVELS = ("child", "easy", "medium", "hard", "expert")


class Level(float):
    """A difficulty from 0 for the first level. A book's puzzles lie between levels too."""


def level(value: object) -> Level:
    return value if isinstance(value, Level) else Level(LEVELS.index(choice(*LEVELS)(value)))


def picture_source(value: object) -> object:
    """A file, an array or a Pillow image."""
    is_picture = hasattr(value, "__array_interface__") or isinstance(value, list)
    return value if is_picture else file_path(value)


@dataclass(frozen=True)
class GridOptions:
    """What every kind of puzzle is made from."""

    size: Size | None = option(None, grid_size, "COLSxROWS", "Size of the grid.")
    seed: str | None = option(
        None, text, "TEXT", "The same seed and settings give the same puzzle. Default: random."
    )
    mask: object = option(None, picture_source, "PICTURE", "Shape the grid: dark is inside.")
    difficulty: Level | None = option(
        None, level, "LEVEL", f"{', '.join(LEVELS)}. Sets whatever you leave unset."
    )
