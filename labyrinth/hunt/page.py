"""The solver's page: one HTML file that needs no server and no network."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from labyrinth.hunt.answers import NO_GATES
from labyrinth.hunt.lock import Lock
from labyrinth.hunt.wording import spoken
from labyrinth.model.design import Design
from labyrinth.web import inline

if TYPE_CHECKING:
    from labyrinth.base.arrays import Array
    from labyrinth.model.course import Course
    from labyrinth.model.document import Document
    from labyrinth.model.drawing import End

_READING = ("words.js", "answers.js", "lock.js", "course.js")
_SHOWING = ("marks.js", "route.js", "lines.js", "board.js", "prize.js", "entry.js", "main.js")


class Screen(NamedTuple):
    """A design laid out for the solver's page."""

    design: Design
    document: "Document"
    x: float  # of the grid's top left corner on the sheet
    y: float
    pitch: float
    style: str
    aided: bool  # whether the page follows lines under a finger
    lock: Lock | None = None  # Without one, the page only confirms the answer.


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
    ends: "Sequence[End]" = (),
    inside: "Array | None" = None,
    course: "Course | None" = None,
    aided: bool = True,
    gates: tuple[str, str] = NO_GATES,
    prompt: str = "",
    cells: str = "square",
) -> str:
    """The page's HTML. `svg` is trusted markup; all other text is escaped.

    Only with a course and `aided` does it follow a finger. `inside` is where a bookmark may lie.
    """
    words = spoken()
    puzzle = {
        "id": puzzle_id,
        "grid": asdict(grid),
        "lattice": None if cells == "square" else cells,
        "entry": entry,
        "paths": paths,
        "gates": gates,
        "ends": [[end.label, round(end.x, 3), round(end.y, 3), end.mark] for end in ends],
        "inside": None if inside is None or inside.all() else inline.bits(inside),
        "course": course and _packed(course),
        "aided": aided and course is not None,
        "words": words,
    }
    texts = {name: text for name, text in words.items() if isinstance(text, str)}
    form = texts.get(f"form_{entry}_{cells}", texts[f"form_{entry}"])
    texts |= {"prompt": prompt or texts[f"prompt_{entry}"], "form": form}
    texts |= {"title": title, "puzzle_id": puzzle_id, "instructions": instructions}
    return inline.page(
        "labyrinth.hunt",
        "page_files",
        (*_READING, *_SHOWING),
        puzzle,
        svg=svg[svg.index("<svg") :],
        lock=lock.to_json() if lock else "null",
        **{name: escape(text) for name, text in texts.items()},
    )


def _packed(course: "Course") -> dict[str, object]:
    """What course.js unpacks."""
    columns = {name: inline.integers(column) for name, column in course.columns().items()}
    return {"precision": course.PRECISION, "ends": course.ends, "columns": columns}
