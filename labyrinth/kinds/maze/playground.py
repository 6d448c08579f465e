"""One self-contained web page on which to edit a maze and watch the automaton solve it."""

import hashlib

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.maze.grid import Grid
from labyrinth.web import inline

_SCRIPTS = ("automaton.js", "maze.js", "painter.js", "page.js")


def playground(grid: Grid | None = None) -> str:
    """The page, showing this maze or else a random one."""
    maze, unit = (_squares(grid), grid.unit) if grid else (None, "cell")
    limit = limits.MAX_PLAYGROUND_SIDE
    # Each maze's page keeps its own drawing.
    name = hashlib.sha256(repr((maze, unit)).encode()).hexdigest()[:16]
    return inline.page(
        "labyrinth.kinds.maze",
        "playground_files",
        _SCRIPTS,
        {"id": name, "limit": limit, "unit": unit, "maze": maze},
        unit=unit,
        cells=str(limit // 2),
        squares=str(limit),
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
        "walls": inline.bits(walls),
        "entrance": start[0] * cols + start[1],
        "exits": [row * cols + col for row, col in goals],
    }
