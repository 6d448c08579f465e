"""The files that `solve` writes."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from labyrinth.base.errors import LabyrinthError, suggestion
from labyrinth.base.files import Content, check_writable, refuse_overwriting, write_files
from labyrinth.jobs import design_file, precious
from labyrinth.jobs.output import PICTURES, picture_writer
from labyrinth.layout.common.options import SheetOptions
from labyrinth.model.design import Design, Solution
from labyrinth.text import fonts

if TYPE_CHECKING:
    from labyrinth.kinds.maze.design import MazeSolution
    from labyrinth.kinds.maze.reading.read import Reading

_PHOTOS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}
_OF_THE_MAZE = (".gif", ".html", ".dot", ".json")  # These are worth having without a route too.
_FORMATS = {*PICTURES, *_PHOTOS, *_OF_THE_MAZE, ".txt"}


def check_output(path: Path, source: Path) -> None:
    suffix = path.suffix.lower()
    if suffix not in _FORMATS and suffix != source.suffix.lower():
        raise LabyrinthError(
            f"A solution cannot be written as '{suffix}'. {suggestion(suffix, _FORMATS)}"
        )
    check_writable(path)
    refuse_overwriting(path, [source])
    precious.spare_design(path)
    precious.spare_prize(path)
    precious.spare_sheet(path)


def write_solution(
    path: Path,
    design: Design,
    solution: Solution,
    reading: "Reading | None",
    method: str | None,
    sheet: SheetOptions,
    hint: bool,
) -> bool:
    """Whether there was anything to write."""
    suffix, content = path.suffix.lower(), None
    if design.kind == "maze":
        from labyrinth.kinds.maze.design import MazeSolution

        assert isinstance(solution, MazeSolution)
        if solution.route is None and suffix not in _OF_THE_MAZE:
            return False
        content = _maze_content(solution, reading, suffix, (method or "").strip().lower())
    if content is None:
        if suffix not in PICTURES:
            raise LabyrinthError(
                f"This solution cannot be written as {suffix}. Use .pdf, .svg or .png."
            )
        from labyrinth.layout.key import key_document

        document = key_document(
            design, solution, "line", sheet.sheet, fonts.display(sheet.font), hint
        )
        content = picture_writer(document, suffix, sheet.dpi)
    write_files({path: content})
    return True


def _maze_content(
    solution: "MazeSolution", reading: "Reading | None", suffix: str, method: str
) -> Content | None:
    """None where the solution is to be drawn as a key."""
    from labyrinth.kinds.maze import animation, playground

    maze = solution.maze
    if suffix == ".gif":
        return animation.gif(maze.grid)
    if suffix == ".png" and method == "automaton":
        return animation.still(maze.grid)
    if suffix == ".html":
        return playground.playground(maze.grid).encode()
    if suffix in (".dot", ".json"):
        return (maze.dot() if suffix == ".dot" else design_file.dumps(maze)).encode()
    marked = reading.marked(solution.route) if reading and suffix not in (".pdf", ".svg") else None
    if isinstance(marked, str):
        return None if suffix in (*PICTURES, *_PHOTOS) else marked.encode()
    if marked is not None and suffix in _PHOTOS:
        return partial(marked.convert("RGB").save, format=_PHOTOS[suffix], quality=92)
    return maze.to_text(solution.route).encode() if suffix == ".txt" else None
