"""Solving a maze of ours or of anyone's, and the files that show its route."""

import os
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import Content
from labyrinth.base.options import Choices, flag_name
from labyrinth.hunt.bookmark import BookmarkOptions, read_bookmark, read_place
from labyrinth.kinds.maze.design import Floor, Maze, MazeSolution
from labyrinth.kinds.maze.grid import CROSSING, Grid
from labyrinth.kinds.maze.options import MethodOptions, ReadOptions
from labyrinth.kinds.maze.squares import SquareFloor
from labyrinth.model.body import figure_line
from labyrinth.model.design import Design
from labyrinth.model.kind import Solved

if TYPE_CHECKING:
    from labyrinth.kinds.maze.reading.read import Reading

_PHOTOS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}
_OF_THE_MAZE = (".gif", ".html", ".dot", ".json")  # These are worth having without a route too.
_LONGEST_ROUTE_SHOWN = 2_000


def open_maze(source: Any, choices: Choices) -> Design:
    return _opened(source, choices.of(ReadOptions))[0]


def solve(source: Any, choices: Choices) -> Solved:
    method = choices.of(MethodOptions).method
    design, reading = _opened(source, choices.of(ReadOptions))
    maze = cast(Maze, design.body)
    solution = design.as_drawn(maze.solve(method))
    unit = maze.grid.unit if maze.cells == "square" else "cell"
    if (bookmark := choices.of(BookmarkOptions).bookmark) is not None:
        return _hint(design, solution, bookmark)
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
        design,
        solution,
        lines,
        report,
        content=partial(_content, solution, reading, method),
        worth_writing=lambda suffix: solved or suffix in _OF_THE_MAZE,
    )


def _hint(design: Design, solution: MazeSolution, bookmark: str) -> Solved:
    """The way on from a solver's bookmark."""
    maze, floor = solution.maze, solution.maze.floor
    if maze.cells == "square":
        node, heading = _bookmarked_square(maze.grid, bookmark)
    else:
        node, heading = _nearest_node(floor, bookmark), None
    rest = floor.network.shortest_route(node, floor.ends[1:])
    moves, move = None if rest is None else len(rest) - 1, None
    sentence = "No route leads from there to Finish." if rest is None else "That is Finish."
    if rest is not None and moves:
        move = floor.moves(rest[:1], rest[1:2])[0].decode()
        advice = f"Go {move}, not {heading}" if heading else f"Go {move}"
        advice = f"Carry on {move}" if move == heading else advice
        sentence = f"{advice}. Finish is {moves:,} move{'s' * (moves != 1)} away."
    report = {"moves_to_go": moves, "next_move": move}
    return Solved(design, solution, [sentence], report, replace(solution, nodes=rest))


def _bookmarked_square(grid: Grid, bookmark: str) -> tuple[int, str | None]:
    """The node and the heading, which at a crossing tells which passage the solver is in."""
    row, col, heading = read_bookmark(bookmark)
    if row >= grid.rows or col >= grid.cols:
        raise LabyrinthError(
            f"--bookmark: there is no {grid.unit} at {row},{col}. Rows run from 0 to "
            f"{grid.rows - 1} and columns from 0 to {grid.cols - 1}."
        )
    is_across = bool(grid.openings[row, col] & CROSSING) and heading in "EW"
    return row * grid.cols + col + is_across * grid.openings.size, heading


def _nearest_node(floor: Floor, bookmark: str) -> int:
    (down, across), (cols, rows), nodes = read_place(bookmark), floor.size, floor.nodes()
    if down >= rows or across >= cols:
        raise LabyrinthError(
            f"--bookmark: {down:g},{across:g} is off the maze. It is {rows} down and {cols} across."
        )
    apart = abs(floor.network.places(nodes) - complex(across + 0.5, down + 0.5))
    return int(nodes[np.argmin(apart)])


def _opened(source: Any, options: ReadOptions) -> "tuple[Design, Reading | None]":
    if not isinstance(source, Design):
        from labyrinth.kinds.maze.reading.read import read_array, read_maze

        read: Any = read_maze if isinstance(source, str | os.PathLike) else read_array
        reading = read(source, options)
        return Design(Maze(SquareFloor(reading.grid))), reading
    for name, value in vars(options).items():
        if name not in ("start", "goal") and value != getattr(ReadOptions, name):
            raise LabyrinthError(
                f"{flag_name(name)} applies to text and pictures, not to a design. Leave it out."
            )
    if not (options.start or options.goal):
        return source, None
    if source.flow:
        notes.note("With other ends the maze has other gates, so it is drawn without --flow.")
    moved = cast(Maze, source.body).with_ends(options.start, options.goal)
    return replace(source, body=moved, flow=None), None


def _content(
    solution: MazeSolution, reading: "Reading | None", method: str, suffix: str
) -> Content | None:
    maze = solution.maze
    if suffix in (".gif", ".html") or (suffix, method) == (".png", "automaton"):
        from labyrinth.kinds.maze import animation

        grid = maze.floor.as_grid(f"The automaton's {suffix}")
        if suffix == ".html":
            return animation.playground(grid).encode()
        return (animation.gif if suffix == ".gif" else animation.still)(grid)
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
