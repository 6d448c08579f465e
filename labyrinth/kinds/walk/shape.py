"""The lines of each pattern about its centre. Points are complex, and walls are a unit apart."""

import cmath
from collections.abc import Callable, Iterable
from math import acos, asin, cos, hypot, pi, sin, sqrt
from typing import NamedTuple

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry import curves
from labyrinth.kinds.walk import turns

_NOTHING = curves.segments([])
_LEAST_COURT = 2.5  # The innermost turns need this much.
_MIDDLE_WALL = 0.5  # left of the entrance's axis, so the last lane leads straight to the centre
_RIM_DEPTH = 0.65
_LUNATIONS_A_UNIT = 112 / (11 + 11 / 3)  # of radius, as at Chartres
_FLARE = 0.5  # radians past the point where neighbours touch, which spreads the teeth
_REFINEMENTS = 40  # of sizes and angles that depend on each other
_PETALS = 6
_HALF_LANE = 0.5


class Linework(NamedTuple):
    walls: Array
    path: Array  # in order from the entrance
    radius: float  # of the outer wall
    court: float = 0.5  # the radius of the open centre
    rosette: Array = _NOTHING
    rim: Array = _NOTHING
    trim: Array = _NOTHING  # ornament that is too small to set out
    # What is solid, as arcs a given step apart: so pens and cutters make it solid too.
    hatchings: tuple[Callable[[float], Array], ...] = ()


def arc(centre: complex, radius: float, start: float, stop: float) -> Array:
    return curves.arcs(centre.real, centre.imag, radius, start, stop - start)


def straight(start: complex, stop: complex) -> Array:
    is_point = abs(stop - start) < 1e-9
    return curves.segments([] if is_point else [(start.real, start.imag, stop.real, stop.imag, 0)])


def _across(one: float, other: float, step: float) -> Array:
    """Radii between these two, at most a step apart."""
    return np.linspace(one, other, int(abs(other - one) / step) + 2)[1:-1]


def _subtended(radii: Array, distance: float, size: float) -> Array:
    """The angle from a circle's middle to its edge at each radius, as seen from the centre."""
    angles: Array = np.arccos((radii**2 + distance**2 - size**2) / (2 * radii * distance))
    return angles


def together(pieces: Iterable[Array]) -> Array:
    return np.concatenate([_NOTHING, *pieces])


def backwards(lines: Array) -> Array:
    turned: Array = lines[::-1, [2, 3, 0, 1, 4]] * [1, 1, 1, 1, -1]
    return turned


def _in_order(pieces: Iterable[Array], start: complex) -> Array:
    """The one stroke that the pieces make from this end."""
    lines = together(pieces)
    either_way = np.concatenate([lines, backwards(lines)])
    tails, stroke = either_way[:, 0] + 1j * either_way[:, 1], []
    for _ in lines:
        index = np.abs(tails - start).argmin()
        tails[[index, -1 - index]] = np.inf
        stroke.append((start.real, start.imag, *either_way[index, 2:]))
        start = complex(*either_way[index, 2:4])
    return curves.segments(stroke)


def outline(path: Array, half_width: float) -> Array:
    """Both edges of the path, which meet round its far end."""
    left, right = curves.beside(path, -half_width), curves.beside(path, half_width)
    end = complex(*path[-1, 2:4])
    start = cmath.phase(complex(*left[-1, 2:4]) - end)
    return together([left, arc(end, half_width, start, start + pi), backwards(right)]).round(7)


def classical(circuits: int) -> Linework:
    """Grown from its seed: a cross, an angle or more in each corner, and dots.

    Arches join the seed's loose ends in turn. Their centre is the goal, right of the cross's top.
    """
    arm = (circuits + 1) // 4
    cross = complex(-0.5, arm)
    walls = [straight(cross - arm * way, cross + arm * way) for way in (1, 1j)]
    walls += [_angles(cross, arm, radius) for radius in range(1, arm)]
    walls += [_arch(arm, number + 0.5) for number in range(circuits + 1)]
    path = [_angles(cross, arm, number + 0.5) for number in range(arm)]
    path += [_arch(arm, radius) for radius in range(1, circuits + 1)]
    mouth = complex(-1, 3 * arm)
    path.append(straight(mouth, mouth - arm * 1j))
    return Linework(together(walls), _in_order(path, mouth), circuits + 0.5)


def _angles(cross: complex, arm: int, radius: float) -> Array:
    """A quarter circle about each dot, bulging towards the cross."""
    return together(
        arc(cross - arm * (1 + 1j) * 1j**corner, radius, corner * pi / 2, (corner + 1) * pi / 2)
        for corner in range(4)
    )


def _arch(arm: int, radius: float) -> Array:
    left = _haunch(arm, arm + 0.5, radius) * [-1, 1, -1, 1, -1]
    return together([backwards(left), arc(0, radius, -pi, 0), _haunch(arm, arm - 0.5, radius)])


def _haunch(arm: int, dots: float, radius: float) -> Array:
    """An arch's way down to the seed: round the upper dot, and then the lower if it gets so far."""
    upper, lower = radius - dots, radius - dots - 2 * arm
    quarters = [arc(dots, upper, 0, pi / 2)] if upper > 0 else []
    quarters += [arc(complex(dots, 2 * arm), lower, pi / 2, pi)] if lower > 0 else []
    return together(quarters)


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
        radii = _across(waist, far, step)
        start = np.arcsin((self.offset - 1) / radii)
        stop = self.bearing - _subtended(radii, self.radius, 1)
        return curves.arcs(
            0,
            0,
            radii,
            self.edge.angle(0) + self.edge.side * start,
            self.edge.side * (stop - start),
        )


def medieval(plan: turns.Turns, rosette: bool, rim: bool) -> Linework:
    """A labyrinth of the Chartres family, from where its path turns.

    Ring k is the wall between circuits k and k + 1. The path turns about the loose end of a ring,
    and the wall turns round the path. Two such turns back to back make the double axe, or labrys.
    """
    circuits = turns.circuits_of(plan)
    court = max(_LEAST_COURT, circuits / 3)
    rings = [court + circuits - ring for ring in range(circuits + 1)]
    lanes = _Lanes(rings, mouth=rings[0] + (_RIM_DEPTH if rim else 0))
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
    drawn = Linework(together(walls), _in_order(path, entrance), rings[0], court)
    if rosette:
        petals, trefoils = _rosette(court)
        drawn = drawn._replace(rosette=petals, trim=trefoils)
    if rim:
        teeth = _Rim.about(rings[0], entrance.real)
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


class _Rim(NamedTuple):
    """The lunations: equal circles that touch the outer wall, each other, and the way in."""

    wall: float  # its radius
    size: float  # a circle's radius
    angles: Array

    @classmethod
    def about(cls, wall: float, entrance_x: float) -> "_Rim":
        count, size = round(_LUNATIONS_A_UNIT * wall), 0.4
        for _ in range(_REFINEMENTS):
            first, last = (
                acos((entrance_x + side * (_HALF_LANE + size)) / (wall + size)) for side in (-1, 1)
            )
            size = (wall + size) * sin((last + 2 * pi - first) / (count - 1) / 2)
        return cls(wall, size, np.linspace(first, last + 2 * pi, count))

    @property
    def lunations(self) -> Array:
        centres, opening = (self.wall + self.size) * np.exp(1j * self.angles), pi / 2 - _FLARE
        return curves.arcs(
            centres.real, centres.imag, self.size, self.angles + opening, 2 * (pi - opening)
        )

    @property
    def jambs(self) -> Array:
        """The sides of the way in, from the wall to the first and last circles."""
        ends = (self.wall + self.size) * np.exp(1j * self.angles[[0, -1]]) + (self.size, -self.size)
        return together(
            straight(complex(end.real, sqrt(self.wall**2 - end.real**2)), end) for end in ends
        )

    def hatching(self, step: float) -> Array:
        """Arcs that fill the roots of the teeth."""
        out, half = self.wall + self.size, (self.angles[1] - self.angles[0]) / 2
        radii = _across(self.wall, out * cos(half), step)[:, None]
        clear = _subtended(radii, out, self.size)
        parts = np.broadcast_arrays(radii, self.angles[:-1] + clear, 2 * (half - clear))
        return curves.arcs(0, 0, *(part.ravel() for part in parts))


def _rosette(court: float) -> tuple[Array, Array]:
    """Petals that touch the wall, each other and the way in; and the trefoils between them."""

    half = pi / 7  # of the angle from one petal to the next
    for _ in range(_REFINEMENTS):
        out = court / (1 + sin(half))
        radius, first = court - out, asin((court - out + _HALF_LANE) / out)
        half = (pi - first) / (_PETALS - 1)
    petals, trefoils = [], []
    for number in range(_PETALS):
        angle = pi / 2 + first + 2 * half * number
        start = 0 if number == 0 else angle - pi / 2 - half
        stop = 3 * pi if number == _PETALS - 1 else angle + pi / 2 + half
        petals.append(arc(cmath.rect(out, angle), radius, start, stop))
        if number:
            way = cmath.rect(1, angle - half)
            trefoils.append(_trefoil(way * sqrt(out**2 - radius**2), -way * radius))
    threshold = sqrt(court**2 - _HALF_LANE**2)
    for x in (-_HALF_LANE, _HALF_LANE):
        petals.append(straight(complex(x, threshold), complex(x, out * cos(first))))
    return together(petals), together(trefoils)


def _trefoil(root: complex, inwards: complex) -> Array:
    heart = root + 0.36 * inwards
    leaves = (heart + 0.17 * inwards * turn for turn in (1.15, 1j, -1j))
    lobes = (curves.circle(leaf.real, leaf.imag, 0.035 * abs(inwards)) for leaf in leaves)
    bar = straight(heart - 0.17j * inwards, heart + 0.17j * inwards)
    return together([straight(root, heart + 0.17 * inwards), bar, *lobes])
