"""What the characters of a text maze mean, apart from its walls."""

import re
from collections.abc import Callable

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Cell
from labyrinth.kinds.maze.reading.plan import End

TRAILS = ".*·•∙oO+<>^v←↑→↓⇦⇧⇨⇩🟩🟨🟦🟥🟢🔴"
# A start mark and the goal marks that go with it. The first pair that is present counts.
_PAIRS = [
    ("P", "."),
    *(("S", goals) for goals in ("EGF", "T", "D", "X", "$")),
    ("A", "B"),
    ("@", "$"),
    ("🚩", "🏁"),
]
END_MARKS = "SsEeGgFfTtDdXxAaBbPp@$🚩🏁"


def marked_ends(
    symbols: Array, present: set[str], place: Callable[[int, int], Cell], goal_given: bool
) -> tuple[End | None, End | None]:
    """The start and goals among the `present` symbols, which are neither wall nor floor."""

    def end(marks: str) -> End | None:
        found = sorted(symbol for symbol in present if symbol.upper() in marks)
        spots = np.argwhere(np.isin(symbols, found)).tolist() if found else []
        places = tuple(dict.fromkeys(place(*spot) for spot in spots))
        return End(places, " and ".join(f"'{symbol}'" for symbol in found)) if found else None

    for start_mark, goal_marks in _PAIRS:
        if (start := end(start_mark)) and (goal := end(goal_marks)):
            if goal_marks in "TDX" and len(goal.places) > 1:
                continue  # So many are a trail.
            if "and" in goal.source and not goal_given:
                raise LabyrinthError(
                    f"{goal.source} could each mark the goal. Choose with --goal ROW,COL."
                )
            return start, goal
    return end("SAP@🚩"), end("EGFB$🏁")


def has_word(row: str, symbols: str = "", within: slice | None = None) -> bool:
    """Whether the row holds writing: a run of letters that are not just marks and `symbols`."""
    for word in re.finditer(r"[^\W_]{2,}", row):
        letters = set(word[0]) - set(symbols + TRAILS)
        placed = within is None or (word.start() < within.stop and word.end() > within.start)
        if placed and (len(letters) > 2 or letters - set(END_MARKS)):
            return True
    return False
