"""The solver's page: one HTML file that needs no server and no network."""

import zlib
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from html import escape

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.hunt.answers import NO_GATES
from labyrinth.hunt.lock import Lock
from labyrinth.hunt.wording import WORDS, Phrase
from labyrinth.model.course import PRECISION, Course
from labyrinth.model.drawing import End
from labyrinth.web import inline

_SCRIPTS = ("words.js", "answers.js", "lock.js", "course.js", "marks.js", "route.js", "lines.js")
_SCRIPTS += ("board.js", "prize.js", "entry.js", "main.js")


@dataclass(frozen=True)
class PageGrid:
    """Where the tiles lie in the SVG's viewBox: the top left of tile 0,0, and the pitch."""

    cols: int
    rows: int
    x: float
    y: float
    pitch: float


def solver_page(
    *,
    svg: str,
    puzzle_id: str,
    title: str,
    instructions: str,
    grid: PageGrid,
    entry: str,
    paths: int | None,
    lock: Lock | None,
    ends: Sequence[End] = (),
    inside: Array | None = None,
    course: Course | None = None,
    gates: tuple[str, str] = NO_GATES,
    words: Mapping[str, Phrase] = WORDS,
) -> str:
    """The page's HTML. `svg` is trusted markup; all other text is escaped.

    Without a course, nothing follows the solver's finger. `inside` is where a bookmark may lie.
    """
    puzzle = {
        "id": puzzle_id,
        "grid": asdict(grid),
        "entry": entry,
        "paths": paths,
        "gates": gates,
        "ends": [[end.label, round(end.x, 3), round(end.y, 3), end.mark] for end in ends],
        "inside": None if inside is None or inside.all() else _base64(np.packbits(inside)),
        "course": course and _packed(course),
        "words": dict(words),
    }
    texts = {name: text for name, text in words.items() if isinstance(text, str)}
    texts |= {"prompt": texts[f"prompt_{entry}"], "form": texts[f"form_{entry}"]}
    texts |= {"title": title, "puzzle_id": puzzle_id, "instructions": instructions}
    return inline.page(
        "labyrinth.hunt",
        "page_files",
        _SCRIPTS,
        puzzle,
        svg=svg[svg.index("<svg") :],
        lock=lock.to_json() if lock else "null",
        **{name: escape(text) for name, text in texts.items()},
    )


def _packed(course: Course) -> dict[str, object]:
    """Columns of whole numbers, for course.js. On a lattice their differences repeat."""
    x, y = np.rint(course.places * PRECISION).T
    one, other = course.passages.T
    columns = {"x": x, "y": y, "one": one, "span": other - one}
    columns["bend"] = np.rint(course.bends * PRECISION)
    if course.moves is not None:
        columns["there"], columns["back"] = course.moves.T
    return {
        "precision": PRECISION,
        "ends": course.ends,
        "columns": {name: _differences(column) for name, column in columns.items()},
    }


def _differences(column: Array) -> str:
    return _base64(zlib.compress(np.diff(column, prepend=0).astype("<i4").tobytes()))


def _base64(data: bytes | Array) -> str:
    return b64encode(bytes(data)).decode()
