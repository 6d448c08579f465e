"""A lattice in a design file. Which cells are kept follows from the tiles."""

from typing import Any

import numpy as np

from labyrinth.base import options
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.geometry.tilings import planned
from labyrinth.kinds.spaghetti.boundary import Boundary
from labyrinth.kinds.spaghetti.lattice.ground import built
from labyrinth.kinds.spaghetti.lattice.mesh import PITCH, Mesh, tile_places
from labyrinth.kinds.spaghetti.lattice.outline import Outline
from labyrinth.kinds.spaghetti.options import MAX_RINGS


def fields_of(outline: Outline) -> dict[str, Any]:
    plan = outline.mesh.lattice.plan
    counts = {"rings": plan.rings} if plan.rings else {"cols": plan.cols, "rows": plan.rows}
    return {"cells": plan.cells, "lattice": counts | {"size": list(plan.room)}}


def outline_from(fields: dict[str, Any], written: Boundary) -> Outline:
    mesh = _mesh(fields["cells"], fields.get("lattice"), written.inside)
    used = np.sort(np.append(written.endpoints, written.turns))
    following = np.zeros_like(mesh.links)
    for ring in mesh.rings:
        following[ring] = np.roll(ring, -1)
    if not (
        np.array_equal(used, np.flatnonzero(following))
        and np.isin(written.endpoints, mesh.rings[0]).all()
        and np.array_equal(following[written.turns[:, 0]], written.turns[:, 1])
    ):
        raise LabyrinthError(
            "each port on its edge must be an endpoint on the outside, or be joined by one turn "
            "to the next port clockwise"
        )
    return Outline(written.inside, written.endpoints, written.turns, mesh)


def _mesh(cells: object, lattice: object, inside: Array) -> Mesh:
    if not isinstance(cells, str) or cells not in PITCH:
        raise LabyrinthError(f"its cells are {excerpt(cells)}, not square, hex or polar")
    match lattice:
        case {"rings": int(rings), "size": size} if 0 < rings <= 2 * MAX_RINGS:
            plan = planned(cells, PITCH[cells], rings=rings)
        case {"cols": cols, "rows": rows, "size": size} if cells == "hex":
            plan = planned(cells, PITCH[cells], *options.grid_size((cols, rows)))
        case _:
            raise LabyrinthError("'lattice' must hold its size, and its rings or cols and rows")
    whole = built(plan._replace(room=options.grid_size(size)))
    every = whole.keeping(whole.listed)
    walls, places, shape = tile_places(every)
    if shape == inside.shape and len(walls := walls[inside[places]]):
        kept = np.zeros_like(whole.kept)
        kept[whole.cell[walls]] = kept[every.beyond[walls]] = True
        mesh = Mesh(whole.keeping(kept))
        centres = whole.centres[kept]
        x, y = centres.real / whole.plan.room[0], centres.imag / whole.plan.room[1]
        if (
            np.array_equal(mesh.inside, inside)
            and np.ptp(mesh.lattice.pieces()[kept]) == 0
            and 0 < min(x.min(), y.min()) <= max(x.max(), y.max()) < 1
        ):
            return mesh
    raise LabyrinthError("its tiles do not fit its lattice")
