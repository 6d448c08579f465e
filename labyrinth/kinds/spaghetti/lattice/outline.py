"""The boundary of a lattice: its endpoints, the stubs that lead to them, and its U-turns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.options import Size
from labyrinth.geometry.biarcs import Biarcs
from labyrinth.geometry.lattice import unit, xy
from labyrinth.kinds.spaghetti.boundary import Boundary
from labyrinth.kinds.spaghetti.lattice.mesh import Mesh

_KNEE = 0.32  # the radius at which a stub turns outwards
_SHIN = 0.3  # the least that it goes on from there
_PROUD = 0.9  # how far marks stand beyond the outermost spots
_MARKS_APART, _MOST_SLANT = 1.1, 0.25  # Close marks step aside, by at most this share of the shin.
_MOST_TURN = 1.1  # radians


@dataclass(frozen=True, eq=False)
class Outline(Boundary):
    mesh: Mesh

    @property
    def cells(self) -> str:
        return self.mesh.lattice.plan.cells

    @property
    def room(self) -> Size:
        return self.mesh.lattice.plan.room

    @property
    def squares(self) -> Array:
        return self.mesh.lattice.inside

    @property
    def links(self) -> Array:
        return self.mesh.links

    def midpoints(self, ports: Array) -> Array:
        return xy(self.mesh.points(ports))

    def centres(self, tiles: Array) -> Array:
        middles: Array = (self.midpoints(4 * tiles) + self.midpoints(4 * tiles + 3)) / 2
        return middles

    def enlarged(self, growth: float) -> str:
        rings = self.mesh.lattice.plan.rings * self.mesh.is_whole
        return f"--rings {np.ceil(rings * growth):.0f}" if rings else super().enlarged(growth)

    @cached_property
    def rim(self) -> tuple[Biarcs, Array]:
        """The U-turns and then the stubs, and a port of each curve."""
        (turns, turn), stubs = self.mesh.turns(*self.turns.T), self.stubs[0]
        ports = np.concatenate([self.turns[turn, 0], self.endpoints, self.endpoints])
        return Biarcs(*map(np.concatenate, zip(turns, stubs, strict=True))), ports

    @cached_property
    def stubs(self) -> tuple[Biarcs, Array, Array]:
        """Each endpoint's curve to its knee, then each knee's to its mark; the marks; headings."""
        mesh, outer = self.mesh, self.mesh.rings[0]
        order, spots = np.argsort(outer), mesh.points(outer)
        # Four ports make a whole period of a jagged edge.
        across = -1j * (np.roll(spots, -2) - np.roll(spots, 2))
        across = across[order[np.searchsorted(outer, self.endpoints, sorter=order)]]
        start, leaving = mesh.points(self.endpoints), -mesh.inwards(self.endpoints)
        turn = np.clip(np.angle(across / leaving), -_MOST_TURN, _MOST_TURN)
        way = leaving * np.exp(1j * turn)
        knee = start + np.maximum(2 * _KNEE * abs(np.sin(turn / 2)), 0.2) * unit(leaving + way)
        shin = np.full(len(way), _SHIN)
        if mesh.is_whole:  # Marks line up, however jagged the edge.
            batches = np.array_split(xy(way), len(way) // 128 + 1)
            farthest = np.concatenate([(it @ xy(spots).T).max(axis=1) for it in batches])
            shin = np.maximum(shin, farthest + _PROUD - (knee * way.conj()).real)
        mark = knee + shin * way
        lack = np.maximum(_MARKS_APART - abs(np.roll(mark, -1) - mark), 0) / 2
        aside = np.clip((np.roll(lack, 1) - lack) / shin, -_MOST_SLANT, _MOST_SLANT)
        mark += 1j * aside * shin * way
        both = [start, knee], [leaving, way], [knee, mark], [way, way]
        return Biarcs.joining(*map(np.concatenate, both)), mark, way
