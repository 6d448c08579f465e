"""The options that settle what a maze file leaves open."""

from dataclasses import dataclass

from labyrinth.base.options import Cell, cell, option, text, whole_number


@dataclass(frozen=True)
class ReadOptions:
    start: Cell | None = option(
        None, cell, "ROW,COL", "Where the route starts, from 0,0 at the maze's top left."
    )
    goal: Cell | None = option(None, cell, "ROW,COL", "Where the route ends.")
    wall: str | None = option(
        None, text, "CHARS|dark|light", "What is wall: characters in text, a shade in a picture."
    )
    page: int | None = option(None, whole_number(1, 100_000), "N", "The page of a PDF or TIFF.")
    maze: int | None = option(None, whole_number(1, 100), "N", "Which of the mazes on the page.")
