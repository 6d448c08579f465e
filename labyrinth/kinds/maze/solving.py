"""Solving a maze of ours or of anyone's, and the files that show its route."""

import os
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import Content
from labyrinth.base.options import Choices, flag_name
from labyrinth.hunt.bookmark import BookmarkOptions
from labyrinth.kinds.maze import hints, playground
from labyrinth.kinds.maze.common import AnyMaze, AnySolution, needs_squares
from labyrinth.kinds.maze.design import Maze
from labyrinth.kinds.maze.options import MethodOptions
from labyrinth.kinds.maze.reading.options import ReadOptions
from labyrinth.model.design import Design, figure_line
from labyrinth.model.kind import Solved

if TYPE_CHECKING:
    from labyrinth.kinds.maze.reading.read import Reading

_PHOTOS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}
_OF_THE_MAZE = (".gif", ".html", ".dot", ".json")  # These are worth having without a route too.
_LONGEST_ROUTE_SHOWN = 2_000


def open_maze(source: Any, choices: Choices) -> AnyMaze:
    return _opened(source, choices.of(ReadOptions))[0]


def solve(source: Any, choices: Choices) -> Solved:
    method = choices.of(MethodOptions).method
    maze, reading = _opened(source, choices.of(ReadOptions))
    solution = maze.solve(method)
    unit = solution.maze.grid.unit if isinstance(solution.maze, Maze) else "cell"
    if (bookmark := choices.of(BookmarkOptions).bookmark) is not None:
        return hints.hint(solution, bookmark)
    solved, figures = solution.route is not None, dict(solution.figures)
    report: dict[str, object] = {
        "solved": solved,
        "rows": maze.size[1],
        "cols": maze.size[0],
        "unit": unit,
    }
    lines = []
    if reading:
        report["read"] = reading.description
        lines.append(f"Read {reading.description}")
    if solved:
        moves = figures.pop("moves")
        count = f"{moves} move{'s' * (moves != 1)}"
        lines.append(f"Solved by {method} in {count} from {unit} to {unit}.")
        if solution.answer and len(solution.answer) <= _LONGEST_ROUTE_SHOWN:
            lines += [solution.answer, str(solution.sha256)]
    lines.append(
        figure_line(figures) if solved else "There is no route from the start to the goal."
    )
    return Solved(
        maze,
        solution,
        lines,
        report,
        content=partial(_content, solution, reading, method),
        worth_writing=lambda suffix: solved or suffix in _OF_THE_MAZE,
    )


def _opened(source: Any, options: ReadOptions) -> "tuple[AnyMaze, Reading | None]":
    if not isinstance(source, Design):
        from labyrinth.kinds.maze.reading.read import read_array, read_maze

        read: Any = read_maze if isinstance(source, str | os.PathLike) else read_array
        reading = read(source, options)
        return Maze(reading.grid), reading
    for name, value in vars(options).items():
        if name not in ("start", "goal") and value != getattr(ReadOptions, name):
            raise LabyrinthError(
                f"{flag_name(name)} applies to text and pictures, not to a design. Leave it out."
            )
    maze = cast(AnyMaze, source)  # or one with icons, which passes for it
    is_moved = options.start or options.goal
    return maze.with_ends(options.start, options.goal) if is_moved else maze, None


def _content(
    solution: AnySolution, reading: "Reading | None", method: str, suffix: str
) -> Content | None:
    maze = solution.maze
    if suffix in (".gif", ".html") or (suffix, method) == (".png", "automaton"):
        if not isinstance(maze, Maze):
            raise needs_squares(f"The automaton's {suffix}")
        if suffix == ".html":
            return playground.playground(maze.grid).encode()
        from labyrinth.kinds.maze import animation

        return (animation.gif if suffix == ".gif" else animation.still)(maze.grid)
    if suffix == ".dot":
        return maze.dot().encode()
    if suffix in (".pdf", ".svg", ".json"):
        return None
    marked = reading.marked(solution.route) if reading else None
    if isinstance(marked, str):
        return None if suffix in _PHOTOS else marked.encode()
    if marked is not None and suffix in _PHOTOS:
        return partial(marked.convert("RGB").save, format=_PHOTOS[suffix], quality=92)
    return maze.to_text(solution.route).encode() if suffix == ".txt" else None
