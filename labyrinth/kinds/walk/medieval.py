"""The lines of a labyrinth of the Chartres family, from its plan of turns.

Ring k is the wall between circuits k and k + 1. The path turns about the loose end of a ring, and
the wall turns round the path. Two such turns back to back make the double axe, or labrys.
"""

import cmath
from math import asin, hypot, pi, sqrt
from typing import NamedTuple

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry import curves
from labyrinth.kinds.walk import ornaments, turns
from labyrinth.kinds.walk.shape import Shape, across, arc, in_order, straight, subtended, together

_LEAST_COURT = 2.5  # The innermost turns need this much.
_MIDDLE_WALL = (
    0.5  # left of the entrance's axis, so that the last lane leads straight to the centre
)


class _Edge(NamedTuple):
    """Where a quarter begins (side 1) or ends (side -1). Offsets run from the axis into it."""

    row: int
    side: int

    @property
    def barrier(self) -> float:
        """The offset at which this quarter meets the next."""
        return self.side * _MIDDLE_WALL if self.row in turns.SIDES else 0

    def angle(self, from_axis: float) -> float:
        return (self.row + 1) * pi / 2 + self.side * from_axis

    def point(self, along: float, offset: float) -> complex:
        return cmath.rect(1, self.angle(0)) * complex(along, self.side * offset)


class _Corner(NamedTuple):
    """A bend between a circuit and a lane, about the end of a ring. Two make a U-turn."""

    edge: _Edge
    radius: float
    offset: float
    is_outer: bool  # The circuit lies outside the ring.

    @property
    def bearing(self) -> float:
        return asin(self.offset / self.radius)

    def arc(self, radius: float) -> Array:
        pivot = self.edge.point(_along(self.radius, self.offset), self.offset)
        sweep = (self.bearing, -pi / 2) if self.is_outer else (-pi / 2, self.bearing - pi)
        return arc(pivot, radius, *map(self.edge.angle, sweep))

    def hatching(self, step: float) -> Array:
        """Arcs that fill the nook behind the bend."""
        waist = hypot(_along(self.radius, self.offset), self.offset - 1)
        far = self.radius + (1 if self.is_outer else -1)
        radii = across(waist, far, step)
        start = np.arcsin((self.offset - 1) / radii)
        stop = self.bearing - subtended(radii, self.radius, 1)
        return curves.arcs(
            0,
            0,
            radii,
            self.edge.angle(0) + self.edge.side * start,
            self.edge.side * (stop - start),
        )


def shape(plan: turns.Plan, rosette: bool, rim: bool) -> Shape:
    circuits = turns.circuits_of(plan)
    court = max(_LEAST_COURT, circuits / 3)
    rings = [court + circuits - ring for ring in range(circuits + 1)]
    lanes = _Lanes(rings, mouth=rings[0] + (ornaments.RIM_DEPTH if rim else 0))
    quarters = [(_Edge(row, 1), _Edge(row + 1, -1)) for row in range(4)]
    for edge in (edge for edges in quarters for edge in edges):
        for first, last in turns.blocks(plan, edge.row):
            if first < last:
                lanes.add(edge, first, last, edge.barrier + 1)
            for outer, inner in turns.enclosed(first, last):
                lanes.add(edge, outer, inner, edge.barrier + 2)
    walls = [
        arc(0, radius, *(lanes.ring_end(edge, ring) for edge in edges))
        for ring, radius in enumerate(rings)
        for edges in quarters
    ]
    left = quarters[0][0]
    middle = (left.point(_along(ring, _MIDDLE_WALL), _MIDDLE_WALL) for ring in (rings[0], court))
    walls += [straight(*middle), *lanes.walls, *(corner.arc(1) for corner in lanes.corners)]
    path = [
        arc(0, rings[circuit] + 0.5, *(lanes.circuit_end(edge, circuit) for edge in edges))
        for circuit in range(1, circuits + 1)
        for edges in quarters
    ]
    path += [*lanes.paths, *(corner.arc(0.5) for corner in lanes.corners)]
    entrance = complex(-(circuits % 2), lanes.mouth)
    hatchings = tuple(corner.hatching for corner in lanes.corners)
    drawn = Shape(together(walls), in_order(path, entrance), rings[0], court)
    if rosette:
        petals, trefoils = ornaments.rosette(court)
        drawn = drawn._replace(rosette=petals, trim=trefoils)
    if rim:
        teeth = ornaments.Rim.about(rings[0], entrance.real)
        drawn = drawn._replace(rim=teeth.lunations, trim=together([drawn.trim, teeth.jambs]))
        hatchings += (teeth.hatching,)
    return drawn._replace(hatchings=hatchings)


class _Lanes:
    """The ways from one circuit to another, and where they leave rings and circuits to end."""

    def __init__(self, rings: list[float], mouth: float) -> None:
        self.rings, self.mouth = rings, mouth
        self.walls, self.paths, self.corners = list[Array](), list[Array](), list[_Corner]()
        self._offsets: dict[tuple[_Edge, int], float] = {}
        self._bearings: dict[tuple[_Edge, int], float] = {}

    def add(self, edge: _Edge, first: int, last: int, offset: float) -> None:
        self._offsets |= {(edge, ring): offset for ring in range(first, last)}
        outer, inner = (_along(self.rings[ring], offset) for ring in (first, last - 1))
        self.walls.append(straight(edge.point(outer, offset), edge.point(inner, offset)))
        ends = outer if first else self.mouth, inner if last < len(self.rings) else 0
        self.paths.append(straight(*(edge.point(along, offset - 0.5) for along in ends)))
        for circuit, ring in ((first, first), (last, last - 1)):
            if 0 < circuit < len(self.rings):
                self.corners.append(_Corner(edge, self.rings[ring], offset, circuit == first))
                self._bearings[edge, circuit] = self.corners[-1].bearing

    def ring_end(self, edge: _Edge, ring: int) -> float:
        return edge.angle(asin(self._offsets.get((edge, ring), edge.barrier) / self.rings[ring]))

    def circuit_end(self, edge: _Edge, circuit: int) -> float:
        return edge.angle(self._bearings.get((edge, circuit), 0))


def _along(radius: float, offset: float) -> float:
    return sqrt(radius**2 - offset**2)
