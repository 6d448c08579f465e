"""The options of a book, and of each of its sections."""

import re
from dataclasses import dataclass

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.options import choice, option, switch, text, whole_number
from labyrinth.kinds import KINDS
from labyrinth.model.kind import Genre, Kind
from labyrinth.model.options import LEVELS

SHEET_OPTIONS = ("title", "font", "paper", "style")


def genres() -> dict[str, tuple[Kind, Genre]]:
    return {genre.name: (kind, genre) for kind in KINDS.values() for genre in kind.genres}


def level_range(value: object) -> tuple[int, int]:
    """Parse `hard`, `easy-hard`, `easy to hard` or a list of two levels."""
    names = (
        value
        if isinstance(value, list | tuple)
        else re.split(r"\s+to\s+|\s*(?:[-–,:]|\.\.)\s*", str(value).lower())
    )
    levels = [LEVELS.index(choice(*LEVELS)(name)) for name in names]
    if len(levels) not in (1, 2) or levels[0] > levels[-1]:
        raise LabyrinthError(
            f"{excerpt(value)} will not do. Give a level, or a rising range such as easy-hard."
        )
    return levels[0], levels[-1]


@dataclass(frozen=True)
class SectionOptions:
    count: int = option(20, whole_number(1, limits.MAX_BOOK_PUZZLES), "N", "Number of puzzles.")
    kind: str = option(
        "spaghetti",
        lambda value: choice(*genres())(value),
        "|".join(genres()),
        "Default: spaghetti.",
    )
    difficulty: tuple[int, int] | None = option(
        None,
        level_range,
        "LEVEL[-LEVEL]",
        f"One of {', '.join(LEVELS)}, or a range. Default: easy-expert, at one a page.",
    )
    per_page: int = option(
        1, lambda value: int(choice("1", "2", "4", "6")(value)), "1|2|4|6", "Puzzles on a page."
    )


@dataclass(frozen=True)
class BookOptions(SectionOptions):
    seed: str | None = option(
        None, text, "TEXT", "The same seed gives the same book. Default: random."
    )
    author: str | None = option(None, text, "TEXT", "For the title page.")
    answers: str = option(
        "back",
        choice("back", "separate"),
        "back|separate",
        "At the back, or in a file of their own.",
    )
    printer: str = option(
        "home", choice("home", "kdp"), "home|kdp", "Whose margins and page limits apply."
    )
    class_set: bool = option(
        False, switch, "", "Loose sheets of equal difficulty, and one key for the teacher."
    )
    workers: int | None = option(
        None, whole_number(1, 256), "N", "Puzzles made at once. Default: one a core."
    )
