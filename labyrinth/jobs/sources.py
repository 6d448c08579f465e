"""Whatever can be solved: a design, a design file, a text maze, a picture or an array."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import build, choice
from labyrinth.jobs import design_file
from labyrinth.kinds.maze.options import METHODS
from labyrinth.kinds.maze.reading.options import ReadOptions
from labyrinth.model.design import Design, Solution

if TYPE_CHECKING:
    from labyrinth.kinds.maze.reading.read import Reading


def open_source(source: Any, flags: Mapping[str, object]) -> "tuple[Design, Reading | None]":
    """The design, and how it was read if it was someone's own text, picture or array."""
    options, is_path = build(ReadOptions, flags), isinstance(source, str | os.PathLike)
    if is_path and Path(source).suffix.lower() in (".json", ".pdf", ".svg", ".html"):
        source = design_file.read(source)
    if isinstance(source, Design):
        return _with_ends(source, options), None
    from labyrinth.kinds.maze.design import Maze
    from labyrinth.kinds.maze.reading.read import read_array, read_maze

    reading = read_maze(source, options) if is_path else read_array(source, options)
    return Maze(reading.grid), reading


def solve_by(design: Design, method: str | None) -> Solution:
    if method is None:
        return design.solve()
    from labyrinth.kinds.maze.design import Maze

    if not isinstance(design, Maze):
        raise LabyrinthError(
            "--method applies to mazes; a spaghetti labyrinth is simply traced. Leave it out."
        )
    return design.solve(choice(*METHODS)(method.replace("*", "star")))


def _with_ends(design: Design, options: ReadOptions) -> Design:
    if options.wall is not None:
        raise LabyrinthError("--wall applies to text and pictures, not to a design. Leave it out.")
    if not (options.start or options.goal):
        return design
    from labyrinth.kinds.maze.design import Maze

    if not isinstance(design, Maze):
        raise LabyrinthError(
            "--start and --goal apply to mazes. To follow a path from a tile, use --bookmark."
        )
    goals = (options.goal,) if options.goal else design.grid.goals
    return replace(
        design, grid=replace(design.grid, start=options.start or design.grid.start, goals=goals)
    )
