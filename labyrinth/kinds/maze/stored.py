"""Reading a maze of any shape from the fields of its design file."""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.options import Cell, Size, check_size
from labyrinth.geometry.tilings import LatticePlan, planned
from labyrinth.kinds.maze import ground
from labyrinth.kinds.maze.design import Floor, Maze
from labyrinth.kinds.maze.grid import CELL_CHARACTERS, CELL_VALUES, Grid
from labyrinth.kinds.maze.lattices import ABSENT, LatticeFloor
from labyrinth.kinds.maze.squares import SquareFloor

_EVERY_MAZE = {"format", "version", "kind", "cells", "start", "goals", "settings"}


def from_fields(fields: dict[str, Any]) -> Maze:
    if isinstance(fields.get("cells"), str):
        read_floor, own = _lattice, {"lattice", "passages", "outline"}
    elif "curves" in fields:
        read_floor, own = _aerial, {"unit", "curves", "links"}
    else:
        read_floor, own = _squares, {"unit", "outline"}
    if unknown := fields.keys() - own - _EVERY_MAZE:
        raise _damaged(min(map(str, unknown)), "removed, since no such maze has it")
    settings = fields.get("settings", {})
    if not isinstance(settings, dict) or not all(map(_is_plain, settings.values())):
        raise _damaged("settings", "an object of names and plain values")
    if not isinstance(outline := fields.get("outline"), str | None):
        raise _damaged("outline", "text")
    maze = Maze(read_floor(fields), dict(settings), outline)
    if outline:
        _check_outline(outline, maze.size)
        maze.frame("line")  # An outline that leaves an end no way out shows here.
    return maze


def _squares(fields: dict[str, Any]) -> SquareFloor:
    rows = _rows(fields, "cells", CELL_CHARACTERS)
    check_size(len(rows[0]), len(rows))
    if len(set(map(len, rows))) > 1:
        raise _damaged("cells", "rows of one length")
    start, *goals = _ends(fields)
    values = "".join(rows).encode().translate(bytes.maketrans(CELL_CHARACTERS, CELL_VALUES))
    openings = np.frombuffer(values, np.uint8).reshape(len(rows), -1)
    return SquareFloor(Grid(openings, start, tuple(goals), fields.get("unit", "cell")))


def _lattice(fields: dict[str, Any]) -> Floor:
    whole = ground.built(_plan(fields["cells"], fields.get("lattice")))
    rows = _rows(fields, "passages", b"#01234567"[: 1 + 2 ** len(whole.listed_moves)])
    if list(map(len, rows)) != np.bincount(whole.row[whole.listed]).tolist():
        raise _damaged("passages", "one character for each cell of the lattice")
    written = np.full(len(whole.kept), ABSENT, np.uint8)
    written[whole.listed] = list("".join(rows).encode())
    lattice = whole.keeping(written != ABSENT)
    (sides, places), opened = lattice.walls(), np.zeros(len(lattice.cell), bool)
    opened[sides] = opened[lattice.twin[sides]] = written[lattice.cell[sides]] >> places & 1
    (start, goal), floor = _ends(fields, one_goal=True), LatticeFloor(lattice, opened, 0, 0)
    is_outside = lattice.kept & ~ground.in_room(lattice)
    if floor.rows != rows or start == goal or is_outside.any() or not lattice.kept.any():
        raise _damaged("passages", "between cells that lie in the room, with two ends")
    return floor.with_ends((floor.end_at(start, "start"), floor.end_at(goal, "goal")))


def _plan(cells: str, stored: Any) -> LatticePlan:
    if cells not in ground.PITCHES:
        raise _damaged("cells", f"rows of text, or one of {', '.join(ground.PITCHES)}")
    numbers = dict(stored) if isinstance(stored, dict) else {}
    keys, most = ["rings"] if "rings" in numbers else ["cols", "rows"], 2 * limits.MAX_SIDE
    keys = [*(["first", "rings"] if cells == "polar" else keys), "width", "height"]
    are_whole = all(type(value) is int and 0 < value <= most for value in numbers.values())
    if numbers.keys() != set(keys) or not are_whole:
        raise _damaged("lattice", f"an object of {', '.join(keys)}, each from 1 to {most:,}")
    room = numbers.pop("width"), numbers.pop("height")
    if numbers.get("first", 8) not in (ground.LONG_CELLS, 8):
        raise _damaged("lattice", f"one with {ground.LONG_CELLS} or 8 cells in its first ring")
    plan = planned(cells, ground.PITCHES[cells], **numbers)
    ground.check_count(plan)
    if room[0] * room[1] > 2 * limits.MAX_TILES:
        raise _damaged("lattice", "of a smaller width and height")
    return plan._replace(room=room)


def _aerial(fields: dict[str, Any]) -> Floor:
    from labyrinth.kinds.maze.aerial import AerialFloor

    grid = _squares(fields).grid
    with suppress(AttributeError, IndexError, KeyError, TypeError, ValueError):
        curves = tuple(np.array(it.split(), float).reshape(-1, 2) for it in fields["curves"])
        links = tuple((row, col, curve, at) for row, col, curve, at in fields["links"])
        corner, inside = (grid.cols, grid.rows), grid.inside
        if (
            not (grid.woven or grid.goals[1:] or grid.unit == "square")
            and all(len(it) > 1 and np.all((it >= 0) & (it <= corner)) for it in curves)
            and all(type(number) is int and number >= 0 for link in links for number in link)
            and all(inside[row, col] and at < len(curves[n]) for row, col, n, at in links)
        ):
            floor = AerialFloor(SquareFloor(grid), curves, links)
            nodes, headings, _ = floor.path_ends
            if len(np.unique(4 * nodes + headings)) == len(nodes):  # Each move has its own name.
                return floor
    raise _damaged("curves", "lines within the grid, with 'links' from its cells to their points")


def _check_outline(text: str, size: Size) -> None:
    import shapely

    from labyrinth.kinds.maze import contour

    shape = shapely.from_wkt(text, on_invalid="ignore")
    is_area = shape is not None and shape.geom_type in ("Polygon", "MultiPolygon")
    if not (is_area and shape.is_valid and shapely.box(0, 0, *size).covers(shape)):
        raise _damaged("outline", "a polygon within the grid, as WKT")
    contour.check_size(size[0] * size[1])


def _rows(fields: dict[str, Any], name: str, characters: bytes) -> list[str]:
    rows = fields.get(name)
    if not isinstance(rows, list) or not rows or not all(isinstance(row, str) for row in rows):
        raise _damaged(name, "a list of rows of text")
    if "".join(rows).encode("ascii", "replace").translate(None, characters):
        raise _damaged(name, f"made of {characters.decode()}")
    return rows


def _ends(fields: dict[str, Any], one_goal: bool = False) -> list[Cell]:
    goals = fields.get("goals")
    if not isinstance(goals, list) or not goals or (one_goal and goals[1:]):
        raise _damaged("goals", f"a list of {'one pair' if one_goal else 'pairs'}: [row, column]")
    return [_cell(fields.get("start"), "start"), *(_cell(it, "goals") for it in goals)]


def _cell(value: object, name: str) -> Cell:
    if not isinstance(value, list) or [type(part) for part in value] != [int, int]:
        raise _damaged(name, "written as [row, column]")
    if max(map(abs, value)) >= 2**63:
        raise _damaged(name, "inside the maze")
    return value[0], value[1]


def _is_plain(value: object) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))


def _damaged(name: str, wanted: str) -> LabyrinthError:
    return LabyrinthError(
        f"The maze's field {excerpt(name)} must be {wanted}. Restore the file or make it again."
    )
