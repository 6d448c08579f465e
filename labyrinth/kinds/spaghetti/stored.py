"""Reading a spaghetti design's fields. Kernels check no bounds, so all is checked here."""

from typing import Any

import numpy as np

from labyrinth.base import limits, options
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.hunt.letters import graphemes
from labyrinth.hunt.message import Message
from labyrinth.kinds.spaghetti.boundary import SIDES, Boundary, edge_ports, port_at
from labyrinth.kinds.spaghetti.design import Spaghetti
from labyrinth.kinds.spaghetti.lattice.stored import outline_from


def from_fields(fields: dict[str, Any]) -> Spaghetti:
    tiles = _tiles(fields.get("tiles"))
    endpoints, turns = _list(fields, "endpoints"), _list(fields, "turns")
    if not endpoints or len(endpoints) % 2 or len(endpoints) > 2 * limits.MAX_PATHS:
        raise LabyrinthError(
            f"it has {len(endpoints)} endpoints, not an even number from 2 to "
            f"{2 * limits.MAX_PATHS:,}"
        )
    if not all(isinstance(turn, list) and len(turn) == 2 for turn in turns):
        raise LabyrinthError("each turn must be a list of two ports")
    boundary = Boundary(
        inside=tiles > 0,
        endpoints=_ports(endpoints, tiles),
        turns=_ports([port for turn in turns for port in turn], tiles).reshape(-1, 2),
    )
    if fields.get("cells", "square") == "square":
        _check_edge(boundary)
    else:
        boundary = outline_from(fields, boundary)
    settings = fields.get("settings", {})
    if not isinstance(settings, dict):
        raise LabyrinthError("'settings' must be an object")
    title, seed = (
        None if fields.get(name) is None else options.text(fields[name])
        for name in ("title", "seed")
    )
    message = None if fields.get("message") is None else _message(fields["message"], len(endpoints))
    design = Spaghetti(
        tiles, boundary, title, seed, settings, message, _reveal(fields, len(endpoints))
    )
    if message and not message.is_spelled(design.solve().partner.tolist()):
        raise LabyrinthError("its paths do not spell its message")
    return design


def _list(fields: dict[str, Any], name: str) -> list[Any]:
    value = fields.get(name, [] if name == "turns" else None)
    if not isinstance(value, list):
        raise LabyrinthError(f"'{name}' must be a list")
    return value


def _tiles(rows: object) -> Array:
    if not isinstance(rows, list) or not rows or not all(isinstance(row, str) for row in rows):
        raise LabyrinthError("'tiles' must be a list of rows of digits")
    options.check_size(len(rows[0]), len(rows))
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise LabyrinthError(f"row {index} has {len(row)} tiles but row 0 has {len(rows[0])}")
    codes = np.frombuffer("".join(rows).encode("ascii", "replace"), np.uint8)
    tiles = (codes - np.uint8(ord("0"))).reshape(len(rows), -1)
    if tiles.max() > 3:
        row, col = divmod(int(np.argmax(tiles > 3)), len(rows[0]))
        raise LabyrinthError(f"tile {row},{col} is {rows[row][col]!r}, not 0, 1, 2 or 3")
    return tiles


def _ports(written: list[Any], tiles: Array) -> Array:
    rows, cols = tiles.shape
    found = []
    for port in written:
        match port:
            case [int(row), int(col), "N" | "E" | "S" | "W" as side] if (
                0 <= row < rows and 0 <= col < cols
            ):
                found.append((row, col, SIDES.index(side)))
            case _:
                raise LabyrinthError(f"{excerpt(port)} is not a [row, column, side] on the grid")
    return port_at(cols, *np.array(found, np.int64).reshape(-1, 3).T)


def _check_edge(boundary: Boundary) -> None:
    used, counts = np.unique(np.append(boundary.endpoints, boundary.turns), return_counts=True)
    edge = edge_ports(boundary.inside)
    for wrong, fault in (
        (used[counts > 1], "is used twice"),
        (np.setdiff1d(used, edge), "is not on the boundary"),
        (np.setdiff1d(edge, used), "is neither an endpoint nor in a turn"),
    ):
        if len(wrong):
            row, col, side = boundary.locate(wrong[0])
            raise LabyrinthError(f"port {row},{col},{SIDES[side]} {fault}")


def _reveal(fields: dict[str, Any], labels: int) -> tuple[int, ...]:
    marked = fields.get("reveal", [])
    if isinstance(marked, list) and all(type(n) is int and 0 <= n < labels for n in marked):
        return tuple(marked)
    raise LabyrinthError("'reveal' must be a list of labels")


def _is_one_letter(label: str) -> bool:
    return len(label) < 2 or graphemes(label) == [label]


def _message(written: object, labels: int) -> Message:
    match written:
        case {"text": str(text), "starts": list(starts), "letters": list(letters)} if (
            len(letters) == labels
            and all(isinstance(letter, str) and _is_one_letter(letter) for letter in letters)
            and all(type(start) is int for start in starts)
            and sorted(starts) == [label for label, letter in enumerate(letters) if not letter]
        ):
            return Message(options.text(text), tuple(starts), tuple(map(options.text, letters)))
    raise LabyrinthError(
        "'message' must hold its text, its starts and a letter for each other label"
    )
