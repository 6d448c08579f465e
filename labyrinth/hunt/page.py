"""The solver's page: one HTML file that needs no server and no network."""

import json
from dataclasses import asdict, dataclass
from html import escape
from importlib.resources import files
from string import Template

from labyrinth.hunt.lock import Lock

_SCRIPTS = ("answers.js", "lock.js", "view.js", "marks.js", "board.js", "entry.js", "main.js")

# The heading of the answer box, and the help under it.
_PROMPTS = {
    "pairs": ("Your pairs", "Two labels for each path, joined by a dash, in any order."),
    "route": ("Your route", "One letter for each step: N, E, S or W. North is up."),
    "word": ("The message", "Case, spaces and punctuation do not matter."),
}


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
) -> str:
    """The page's HTML. `svg` is trusted markup; all other text is escaped."""
    puzzle = {"id": puzzle_id, "grid": asdict(grid), "entry": entry, "paths": paths}
    prompt, prompt_help = _PROMPTS[entry]
    # One pass, so that a marker inside a user's text is never expanded.
    return Template(_page_file("page.html")).substitute(
        title=escape(title),
        puzzle_id=escape(puzzle_id),
        instructions=escape(instructions),
        prompt=prompt,
        prompt_help=prompt_help,
        puzzle=escape(json.dumps(puzzle)),
        svg=svg[svg.index("<svg") :],
        lock=lock.to_json() if lock else "null",
        style=_page_file("page.css"),
        script="\n".join(map(_page_file, _SCRIPTS)),
    )


def _page_file(name: str) -> str:
    return (files("labyrinth.hunt") / "page_files" / name).read_text(encoding="utf-8")
