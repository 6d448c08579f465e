"""Reading a spaghetti design's fields. Kernels check no bounds, so all is checked here."""

from typing import Any

import numpy as np

from labyrinth.base import limits, options
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.geometry.tilings import planned
from labyrinth.hunt.answers import graphemes
from labyrinth.hunt.message import Message
from labyrinth.kinds.spaghetti.boundary import SIDES, Boundary, edge_ports, port_at
from labyrinth.kinds.spaghetti.design import Spaghetti
from labyrinth.kinds.spaghetti.lattice import PITCH, LatticeBoundary, LatticeTiles, tile_places
from labyrinth.kinds.spaghetti.options import MAX_RINGS
from labyrinth.kinds.spaghetti.tiling import checked_lattice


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
        boundary = _lattice_boundary(fields, boundary)
    message = None if fields.get("message") is None else _message(fields["message"], len(endpoints))
    settings, reveal = fields.get("settings", {}), _reveal(fields, len(endpoints))
    design = Spaghetti(tiles, boundary, settings, message, reveal, _bays(fields, len(endpoints)))
    bay = np.repeat(np.arange(len(design.bays)), 2 * np.array(design.bays, int))
    if design.bays and np.any(bay[design.solve().partner] != bay):
        raise LabyrinthError("a path leaves its bay")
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


def _bays(fields: dict[str, Any], labels: int) -> tuple[int, ...]:
    match fields.get("bays"):
        case None:
            return ()
        case [*bays] if all(type(n) is int and n > 0 for n in bays) and 2 * sum(bays) == labels:
            return tuple(bays)
    raise LabyrinthError("'bays' must list how many of the paths each bay has")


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


def _lattice_boundary(fields: dict[str, Any], written: Boundary) -> LatticeBoundary:
    """The boundary of hexagons or rings. Which cells are kept follows from the tiles."""
    mesh = _mesh(fields["cells"], fields.get("lattice"), written.inside, "bays" in fields)
    used = np.sort(np.append(written.endpoints, written.turns))
    following = np.zeros_like(mesh.links)
    for ring in mesh.rings:
        following[ring] = np.roll(ring, -1)
    if not (
        np.array_equal(used, np.flatnonzero(following))
        and ("bays" in fields or np.isin(written.endpoints, mesh.rings[0]).all())
        and np.array_equal(following[written.turns[:, 0]], written.turns[:, 1])
    ):
        raise LabyrinthError(
            "each port on its edge must be an endpoint on the outside, or be joined by one turn "
            "to the next port clockwise"
        )
    return LatticeBoundary(written.inside, written.endpoints, written.turns, mesh=mesh)


def _mesh(cells: object, lattice: object, inside: Array, in_bays: bool) -> LatticeTiles:
    if not isinstance(cells, str) or cells not in PITCH:
        raise LabyrinthError(f"its cells are {excerpt(cells)}, not square, hex or polar")
    match lattice:
        case {"rings": int(rings), "size": size} if 0 < rings <= 2 * MAX_RINGS:
            plan = planned(cells, PITCH[cells], rings=rings)
        case {"cols": cols, "rows": rows, "size": size} if cells == "hex":
            plan = planned(cells, PITCH[cells], *options.grid_size((cols, rows)))
        case _:
            raise LabyrinthError("'lattice' must hold its size, and its rings or cols and rows")
    whole = checked_lattice(plan._replace(room=options.grid_size(size)))
    every = whole.keeping(whole.listed)
    walls, places, shape = tile_places(every)
    if shape == inside.shape and len(walls := walls[inside[places]]):
        kept = np.zeros_like(whole.kept)
        kept[whole.cell[walls]] = kept[every.beyond[walls]] = True
        mesh = LatticeTiles(whole.keeping(kept))
        centres = whole.centres[kept]
        x, y = centres.real / whole.plan.room[0], centres.imag / whole.plan.room[1]
        if (
            np.array_equal(mesh.inside, inside)
            and (in_bays or np.ptp(mesh.lattice.pieces()[kept]) == 0)
            and 0 < min(x.min(), y.min()) <= max(x.max(), y.max()) < 1
        ):
            return mesh
    raise LabyrinthError("its tiles do not fit its lattice")
