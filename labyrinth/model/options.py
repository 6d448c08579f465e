"""The options that every kind of puzzle is made from."""

from dataclasses import dataclass
from typing import ClassVar

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Size, choice, file_path, grid_size, option, switch, text
from labyrinth.base.rules import idle, replaces

LEVELS = ("child", "easy", "medium", "hard", "expert")
WORDS = "text:"
_MOST_ICONS = 13


class Level(float):
    """A difficulty from 0 for the first level. A book's puzzles lie between levels too."""


def level(value: object) -> Level:
    return value if isinstance(value, Level) else Level(LEVELS.index(choice(*LEVELS)(value)))


def figure(value: object) -> object:
    """A FIGURE as it was given, for `silhouette.read_figure`."""
    if isinstance(value, str) and value[: len(WORDS)].lower() == WORDS:
        return WORDS + value[len(WORDS) :]
    is_picture = hasattr(value, "__array_interface__") or isinstance(value, list)
    return value if is_picture else file_path(value)


def icon_figures(value: object) -> tuple[object, ...]:
    listed = value if isinstance(value, list | tuple) else str(value).split(",")
    if not 2 <= len(listed) <= _MOST_ICONS:
        raise LabyrinthError(
            f"give from 2 to {_MOST_ICONS} figures, with the goal last, such as dog,bone."
        )
    return tuple(figure(one.strip() if isinstance(one, str) else one) for one in listed)


@dataclass(frozen=True)
class GridOptions:
    """What every kind of puzzle is made from."""

    size: Size | None = option(
        None,
        grid_size,
        "COLSxROWS",
        "Size of the grid. Default: what suits the paper, wall or field.",
    )
    seed: str | None = option(
        None, text, "TEXT", "The same seed and settings give the same puzzle. Default: random."
    )
    mask: object = option(
        None,
        figure,
        "FIGURE",
        "Shape the grid: a picture less its background, a silhouette's name, or text:WORDS.",
    )
    invert_mask: bool = option(False, switch, "", "Take the mask's background as inside.")
    icons: tuple[object, ...] | None = option(
        None, icon_figures, "FIGURE,...", "Pictures at the ends: the starts, then the goal."
    )
    difficulty: Level | None = option(
        None, level, "LEVEL", f"{', '.join(LEVELS)}. Sets whatever you leave unset."
    )

    RULES: ClassVar = [
        *replaces("difficulty", "size paths"),
        *replaces("icons", "paths"),
        *idle("invert_mask", "-mask", "without --mask"),
    ]
