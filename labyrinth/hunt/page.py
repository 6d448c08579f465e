"""The solver's page: one HTML file that needs no server and no network."""

import json
import re
from html import escape
from typing import TYPE_CHECKING, NamedTuple

from labyrinth.hunt.lock import Lock, read_lock, seal_check
from labyrinth.hunt.wording import spoken
from labyrinth.model.design import Design
from labyrinth.text.words import one_line
from labyrinth.web import inline

if TYPE_CHECKING:
    from labyrinth.model.course import Course
    from labyrinth.model.document import Document

_READING = ("words.js", "answers.js", "lock.js", "course.js")
_TRACING = ("marks.js", "drag.js", "route.js", "lines.js", "board.js")
_ANSWERING = ("prize.js", "hints.js", "entry.js", "main.js")


class Screen(NamedTuple):
    """A design laid out for the solver's page."""

    design: Design
    document: "Document"
    grid: dict[str, float]  # `x` and `y` of its top left corner on the sheet, and its `pitch`
    label_boxes: list[list[float]]  # for each end: left, top, right and bottom, in grid units
    style: str
    aided: bool  # whether the page follows lines under a finger
    # The prize's, and then each hint's. Without any, the page only confirms the answer.
    locks: tuple[Lock, ...] = ()


def solver_page(screen: Screen, svg: str) -> str:
    """The page's HTML. `svg` is trusted markup; all other text is escaped."""
    design, words, wording = screen.design, spoken(), screen.design.wording()
    answers, question, cells = design.solve().accepted(), design.body.question, design.body.cells
    entry, lock = next(reversed(answers), "route"), next(iter(screen.locks), None)
    if lock is None and answers:
        lock = seal_check(answers, question.pairs, design.identity, question.gates)
    # With no lock, the page judges a route by the course.
    course = design.course(screen.style) if screen.aided or lock is None else None
    puzzle = _board(screen) | {
        "id": design.id,
        "entry": entry,
        "paths": question.pairs,
        "gates": question.gates,
        "course": course and _packed(course),
        "aided": screen.aided and course is not None,
        "prized": bool(screen.locks),
        "hints": [hint.to_json() for hint in screen.locks[1:]],
        "words": words,
    }
    texts = {name: text for name, text in words.items() if isinstance(text, str)}
    texts |= {
        "title": one_line(wording.title),
        "puzzle_id": design.id,
        "instructions": wording.instructions,
        "prompt": wording.prompt or texts[f"prompt_{entry}"],
        "form": texts.get(f"form_{entry}_{cells}", texts[f"form_{entry}"]),
    }
    return inline.page(
        "labyrinth.hunt",
        "page_files",
        (*_READING, *_TRACING, *_ANSWERING),
        puzzle,
        svg=svg[svg.index("<svg") :],
        lock=lock.to_json() if lock else "null",
        **{name: escape(text) for name, text in texts.items()},
    )


def hint_locks(page: str) -> list[Lock]:
    """Read back from a page that `solver_page` made."""
    (data,) = re.findall(r'<script type="application/json" id="puzzle">([^<]*)', page)
    return [read_lock(hint) for hint in json.loads(data)["hints"]]


def _board(screen: Screen) -> dict[str, object]:
    """What the picture shows anyway: the grid, its ends, and where a bookmark may lie."""
    design, frame = screen.design, screen.design.frame(screen.style)
    hides_picture = design.body.settings.get("reveal") or design.solve().findings.get("reveal")
    ends = [
        {"label": it.label, "mark": it.mark, "point": [round(it.x, 3), round(it.y, 3)], "box": box}
        for it, box in zip(frame.ends, screen.label_boxes, strict=True)
    ]
    return {
        "grid": screen.grid | dict(zip(("cols", "rows"), design.size, strict=True)),
        "lattice": None if design.body.cells == "square" else design.body.cells,
        "ends": ends,
        "inside": None if frame.inside.all() else inline.bits(frame.inside),
        "picture": bool(hides_picture),
    }


def _packed(course: "Course") -> dict[str, object]:
    """What course.js unpacks."""
    columns = {name: inline.integers(column) for name, column in course.columns().items()}
    return {"precision": course.PRECISION, "ends": course.ends, "columns": columns}
