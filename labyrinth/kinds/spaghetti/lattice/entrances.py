"""Where on a lattice's edge there is room for an endpoint."""

from functools import cached_property

import numpy as np
import shapely

from labyrinth.base.arrays import Array
from labyrinth.geometry.biarcs import Biarcs
from labyrinth.geometry.lattice import xy
from labyrinth.kinds.spaghetti.entrances import Edge, Entrances
from labyrinth.kinds.spaghetti.lattice.mesh import Mesh
from labyrinth.kinds.spaghetti.lattice.outline import Outline
from labyrinth.kinds.spaghetti.styles import spacing
from labyrinth.model.kind import Plot

_LABEL_ROOM = 3


class LatticeEntrances(Entrances):
    def __init__(self, plot: Plot, mesh: Mesh) -> None:
        self.plot, self.mesh = plot, mesh

    @property
    def is_whole(self) -> bool:
        return self.mesh.is_whole

    @property
    def inside(self) -> Array:
        return self.mesh.inside

    def joined(self, endpoints: Array, turns: Array) -> Outline:
        return Outline(self.inside, endpoints, turns, self.mesh)

    @cached_property
    def edge(self) -> Edge:
        mesh, outer = self.mesh, self.mesh.rings[0]
        stubs, marks, ways = self.joined(outer, outer[:0]).stubs
        allowed = self.plot.may_end(xy(marks)) if self.plot.may_end else np.ones(len(outer), bool)
        if mesh.is_whole:
            return Edge(mesh.rings, xy(marks), allowed, np.zeros(len(outer)))
        out, across = np.mgrid[:_LABEL_ROOM, -1:2].reshape(2, -1)
        ahead = marks[:, None] + ways[:, None] * (out + 0.7 + 0.7j * across)
        col, row = np.floor(xy(ahead) + 2 * _LABEL_ROOM).astype(int).transpose(2, 0, 1)
        filled = np.pad(mesh.lattice.inside, 2 * _LABEL_ROOM)[row, col]
        openness = -(filled * np.where(across, 1.0, 8.0)).sum(axis=1)
        allowed = allowed & _is_clear(mesh, stubs) & (openness > -8)
        return Edge(mesh.rings, xy(marks), allowed, openness)


def _is_clear(mesh: Mesh, stubs: Biarcs) -> Array:
    """Whether each port's stub keeps away from every stub and U-turn that could stand with it."""
    outer = mesh.rings[0]
    turns, turn = mesh.turns(outer, np.roll(outer, -1))
    lines, port = _strings(stubs), np.tile(np.arange(len(outer)), 2)
    first, last = np.append(port, turn), np.append(port, (turn + 1) % len(outer))
    every = shapely.STRtree(np.append(lines, _strings(turns)))
    one, other = every.query(lines, "dwithin", spacing("chords", mesh.lattice.plan.cells))
    crowded = port[one][(port[one] != first[other]) & (port[one] != last[other])]
    return np.isin(np.arange(len(outer)), crowded, invert=True)


def _strings(curves: Biarcs) -> Array:
    points = [curves.at(np.full(len(curves.points), place))[0] for place in np.linspace(0, 2, 9)]
    strings: Array = shapely.linestrings(xy(np.transpose(points)))
    return strings
