"""The options that every kind of puzzle is made from."""

import os
import re
from dataclasses import dataclass
from typing import ClassVar

from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.options import Size, choice, file_path, grid_size, option, switch, text
from labyrinth.base.rules import idle, replaces

LEVELS = ("child", "easy", "medium", "hard", "expert")
WORDS = "text:"
KEPT = "data:"  # what starts the contents of a file, as a design keeps them
_MOST_ICONS = 13
_BOX = re.compile(r"@\s*[-+.\d][^@/\\,]*(,[^@/\\,]*){2,}$")


class Level(float):
    """A difficulty from 0 for the first level. A book's puzzles lie between levels too."""


def level(value: object) -> Level:
    return value if isinstance(value, Level) else Level(LEVELS.index(choice(*LEVELS)(value)))


def figure(value: object) -> object:
    """A FIGURE as it was given, for `silhouette.read_figure`."""
    if isinstance(value, str) and value[: len(WORDS)].lower() == WORDS:
        return WORDS + value[len(WORDS) :]
    if isinstance(value, str) and value.startswith(KEPT):
        return value
    is_picture = hasattr(value, "__array_interface__") or isinstance(value, list)
    return value if is_picture else file_path(value)


@dataclass(frozen=True, eq=False)
class Placed:
    """A FIGURE, and the box that it is to be fitted in."""

    figure: object
    # Left, top, width and height, as shares from 0 to 1 of the paper, the wall or the field's plan.
    box: tuple[float, float, float, float] | None = None

    def within(
        self, x: float, y: float, width: float, height: float
    ) -> tuple[float, float, float, float]:
        """The box on a site with this top left corner and size. With no box, the whole site."""
        left, top, across, down = self.box or (0, 0, 1, 1)
        return x + left * width, y + top * height, across * width, down * height

    @property
    def suffix(self) -> str:
        """The box as it is typed after a figure."""
        return "@" + ",".join(f"{100 * share:.6g}" for share in self.box) if self.box else ""


def split_box(written: str) -> tuple[str, str]:
    """A FIGURE as typed, and what follows it from the @ on. Words and names may hold an @ too."""
    found = None if os.path.isfile(written) else _BOX.search(written)
    return (written[: found.start()], found[0]) if found else (written, "")


def placed(value: object) -> Placed:
    """Parse FIGURE, or FIGURE@LEFT,TOP,WIDTH,HEIGHT with the box in percent."""
    if isinstance(value, Placed):
        return value
    source, box = split_box(str(value)) if isinstance(value, str | os.PathLike) else ("", "")
    if not box:
        return Placed(figure(value))
    try:
        left, top, width, height = (float(it.strip(" %")) / 100 for it in box[1:].split(","))
    except ValueError:
        raise LabyrinthError(
            f"{excerpt(box)} is not a box. Write @LEFT,TOP,WIDTH,HEIGHT in percent: @70,5,25,10."
        ) from None
    sides = (left, width), (top, height)
    if not all(start >= 0 and size > 0 and start + size <= 1.0001 for start, size in sides):
        raise LabyrinthError(
            f"the box {excerpt(box)} is empty or runs off the edge. It is LEFT,TOP,WIDTH,HEIGHT in "
            "percent, so keep LEFT + WIDTH and TOP + HEIGHT within 100."
        )
    return Placed(figure(source), (left, top, width, height))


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
        "Shape the grid: a picture less its background, a name, an emoji, or text:WORDS.",
    )
    invert_mask: bool = option(False, switch, "", "Take the mask's background as inside.")
    icons: tuple[object, ...] | None = option(
        None, icon_figures, "FIGURE,...", "Pictures at the ends: the starts, then the goal."
    )
    difficulty: Level | None = option(
        None, level, "LEVEL", f"{', '.join(LEVELS)}. Sets whatever you leave unset."
    )
    flow: bool = option(
        False, switch, "", "Relax the lines into flowing curves that fill the true outline."
    )

    RULES: ClassVar = [
        *replaces("difficulty", "size paths"),
        *replaces("icons", "paths"),
        *idle("invert_mask", "-mask", "without --mask"),
    ]
