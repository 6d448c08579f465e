"""The rosette and the lunations of Chartres."""

import cmath
from math import acos, asin, cos, pi, sin, sqrt
from typing import NamedTuple

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry import curves
from labyrinth.kinds.walk.shape import across, arc, straight, subtended, together

RIM_DEPTH = 0.65
_LUNATIONS_A_UNIT = 112 / (11 + 11 / 3)  # of radius, as at Chartres
_FLARE = 0.5  # radians past the point where neighbours touch, which spreads the teeth
_REFINEMENTS = 40  # of sizes and angles that depend on each other
_PETALS = 6
_HALF_LANE = 0.5


class Rim(NamedTuple):
    """Equal circles that touch the outer wall, each other, and the sides of the way in."""

    wall: float  # its radius
    size: float  # a circle's radius
    angles: Array

    @classmethod
    def about(cls, wall: float, entrance_x: float) -> "Rim":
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
        radii = across(self.wall, out * cos(half), step)[:, None]
        clear = subtended(radii, out, self.size)
        parts = np.broadcast_arrays(radii, self.angles[:-1] + clear, 2 * (half - clear))
        return curves.arcs(0, 0, *(part.ravel() for part in parts))


def rosette(court: float) -> tuple[Array, Array]:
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
