"""A solver's place, as the page writes it and as people retype it."""

import re
from dataclasses import dataclass

from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.options import option

_HEADINGS = {"up": "N", "right": "E", "down": "S", "left": "W"}
_BOOKMARK = re.compile(
    r"\s*r?([0-9]{1,9})[,;\s]+c?([0-9]{1,9})[,;\s]*(north|east|south|west|up|right|down|left|[nesw])\s*",
    re.I,
)


@dataclass(frozen=True)
class BookmarkOptions:
    bookmark: str | None = option(
        None,
        str,
        "ROW,COL,HEADING",
        "Give a hint to a solver who is leaving this tile heading N, E, S or W.",
    )


def read_bookmark(bookmark: str) -> tuple[int, int, str]:
    match = _BOOKMARK.fullmatch(bookmark)
    if not match:
        raise LabyrinthError(
            f"--bookmark: {excerpt(bookmark)} will not do. Write ROW,COL,HEADING, such as 12,7,E."
        )
    return int(match[1]), int(match[2]), _HEADINGS.get(match[3].lower(), match[3][0].upper())
