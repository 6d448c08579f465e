"""A grid to and from the fields of a design file."""

from typing import Any

import numpy as np

from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.options import Cell, check_size
from labyrinth.kinds.maze.grid import CELL_CHARACTERS, CELL_VALUES, Grid


def grid_fields(grid: Grid) -> dict[str, Any]:
    written = grid.openings.tobytes().translate(bytes.maketrans(CELL_VALUES, CELL_CHARACTERS))
    return {
        "unit": grid.unit,
        "start": list(grid.start),
        "goals": [list(goal) for goal in grid.goals],
        "cells": [
            written[at : at + grid.cols].decode() for at in range(0, len(written), grid.cols)
        ],
    }


def read_grid(fields: dict[str, Any]) -> Grid:
    rows, goals = fields.get("cells"), fields.get("goals")
    if not isinstance(rows, list) or not rows or not all(isinstance(row, str) for row in rows):
        raise damaged("cells", "a list of rows of text")
    check_size(len(rows[0]), len(rows))
    written = "".join(rows).encode("ascii", "replace")
    if len(set(map(len, rows))) > 1 or written.translate(None, CELL_CHARACTERS):
        raise damaged("cells", f"rows of one length, made of {CELL_CHARACTERS.decode()}")
    if not isinstance(goals, list) or not goals:
        raise damaged("goals", "a list of [row, column] pairs")
    values = written.translate(bytes.maketrans(CELL_CHARACTERS, CELL_VALUES))
    return Grid(
        np.frombuffer(values, np.uint8).reshape(len(rows), -1),
        _read_cell(fields.get("start"), "start"),
        tuple(_read_cell(goal, "goals") for goal in goals),
        fields.get("unit", "cell"),
    )


def damaged(name: str, wanted: str) -> LabyrinthError:
    return LabyrinthError(
        f"The maze's field {excerpt(name)} must be {wanted}. Restore the file or make it again."
    )


def _read_cell(value: object, name: str) -> Cell:
    if not isinstance(value, list) or [type(part) for part in value] != [int, int]:
        raise damaged(name, "written as [row, column]")
    if max(map(abs, value)) >= 2**63:
        raise damaged(name, "inside the maze")
    return value[0], value[1]
