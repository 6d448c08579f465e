"""Mazes to and from the fields of a design file."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from labyrinth.base import options
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.options import Cell, check_size
from labyrinth.kinds.maze.grid import CELL_CHARACTERS, CELL_VALUES, Grid

_EVERY_MAZE = {"format", "version", "kind", "start", "goals", "title", "seed", "settings"}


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
    rows = read_rows(fields, "cells", CELL_CHARACTERS)
    check_size(len(rows[0]), len(rows))
    if len(set(map(len, rows))) > 1:
        raise damaged("cells", "rows of one length")
    start, *goals = read_ends(fields)
    values = "".join(rows).encode().translate(bytes.maketrans(CELL_CHARACTERS, CELL_VALUES))
    openings = np.frombuffer(values, np.uint8).reshape(len(rows), -1)
    return Grid(openings, start, tuple(goals), fields.get("unit", "cell"))


def read_common(fields: dict[str, Any], own: set[str]) -> dict[str, Any]:
    """The title, seed, settings and outline of a maze that has these fields of its own."""
    if unknown := fields.keys() - own - _EVERY_MAZE:
        raise damaged(min(map(str, unknown)), "removed, since no such maze has it")
    settings = fields.get("settings", {})
    if not isinstance(settings, dict) or not all(map(_is_plain, settings.values())):
        raise damaged("settings", "an object of names and plain values")
    texts = {
        name: fields[name] for name in ("title", "seed", "outline") if fields.get(name) is not None
    }
    for name, value in texts.items():
        if not isinstance(value, str):
            raise damaged(name, "text")
        texts[name] = value if name == "outline" else options.text(value)
    return texts | {"settings": dict(settings)}


def read_rows(fields: dict[str, Any], name: str, characters: bytes) -> list[str]:
    rows = fields.get(name)
    if not isinstance(rows, list) or not rows or not all(isinstance(row, str) for row in rows):
        raise damaged(name, "a list of rows of text")
    if "".join(rows).encode("ascii", "replace").translate(None, characters):
        raise damaged(name, f"made of {characters.decode()}")
    return rows


def read_ends(fields: dict[str, Any], one_goal: bool = False) -> list[Cell]:
    goals = fields.get("goals")
    if not isinstance(goals, list) or not goals or (one_goal and goals[1:]):
        raise damaged("goals", f"a list of {'one pair' if one_goal else 'pairs'}: [row, column]")
    return [_read_cell(fields.get("start"), "start"), *(_read_cell(it, "goals") for it in goals)]


def whole_numbers(stored: object, name: str, keys: Iterable[str], most: int) -> dict[str, int]:
    if (
        not isinstance(stored, dict)
        or stored.keys() != set(keys)
        or not all(type(value) is int and 0 < value <= most for value in stored.values())
    ):
        raise damaged(name, f"an object of {', '.join(keys)}, each from 1 to {most:,}")
    return dict(stored)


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


def _is_plain(value: object) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))
