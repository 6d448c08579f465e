"""A solver's place, as the page writes it and as people retype it."""

import re
from dataclasses import dataclass

from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.options import option

_HEADINGS = {"up": "N", "right": "E", "down": "S", "left": "W"}
_NUMBER = r"([0-9]{1,9}(?:\.[0-9]{1,9})?)"
_BOOKMARK = re.compile(
    rf"\s*r?{_NUMBER}[,;\s]+c?{_NUMBER}[,;\s]*(north|east|south|west|up|right|down|left|[nesw])\s*",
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
    match = _matched(bookmark, whole=True)
    return int(match[1]), int(match[2]), _HEADINGS.get(match[3].lower(), match[3][0].upper())


def read_place(bookmark: str) -> tuple[float, float]:
    """Where cells are not square, a bookmark counts grid units down and across, with decimals."""
    match = _matched(bookmark, whole=False)
    return float(match[1]), float(match[2])


def _matched(bookmark: str, whole: bool) -> re.Match[str]:
    match = _BOOKMARK.fullmatch(bookmark)
    if not match or (whole and "." in bookmark):
        raise LabyrinthError(
            f"--bookmark: {excerpt(bookmark)} will not do. Write ROW,COL,HEADING, such as 12,7,E."
        )
    return match
