"""The options that every kind of puzzle is made from."""

from dataclasses import dataclass
from pathlib import Path

from labyrinth.base.options import Size, choice, file_path, grid_size, option, text

LEVELS = ("child", "easy", "medium", "hard", "expert")


@dataclass(frozen=True)
class GridOptions:
    """What every kind of puzzle is made from."""

    size: Size | None = option(None, grid_size, "COLSxROWS", "Size of the grid.")
    seed: str | None = option(
        None, text, "TEXT", "The same seed and settings give the same puzzle. Default: random."
    )
    mask: Path | None = option(None, file_path, "PICTURE", "Shape the grid: dark is inside.")
    difficulty: str | None = option(
        None, choice(*LEVELS), "LEVEL", f"{', '.join(LEVELS)}. Sets whatever you leave unset."
    )
