"""One self-contained web page on which to edit a maze and watch the automaton solve it."""

import json
from importlib import resources
from string import Template

import numpy as np

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.maze.grid import Grid


def playground(grid: Grid | None = None) -> str:
    """The page, showing this maze or else a random one."""
    setup = {"limit": limits.MAX_PLAYGROUND_SIDE, "maze": grid and _squares(grid)}
    return Template(_read("page.html")).substitute(
        style=_read("style.css"),
        setup=json.dumps(setup),
        script=_read("automaton.js") + _read("maze.js") + _read("page.js"),
    )


def _squares(grid: Grid) -> dict[str, object]:
    walls, start, goals = grid.blocks()
    rows, cols = walls.shape
    if max(rows, cols) > limits.MAX_PLAYGROUND_SIDE:
        raise LabyrinthError(
            f"This maze is {cols}x{rows} squares, and the playground holds at most "
            f"{limits.MAX_PLAYGROUND_SIDE} a side. Use a smaller maze, or write a .gif."
        )
    return {
        "rows": rows,
        "cols": cols,
        "walls": (walls.astype(np.uint8) + ord("0")).tobytes().decode(),
        "entrance": start[0] * cols + start[1],
        "exits": [row * cols + col for row, col in goals],
    }


def _read(name: str) -> str:
    return (resources.files(__package__) / "playground_files" / name).read_text("utf-8")
