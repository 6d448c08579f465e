"""The classical labyrinth, grown from its seed: a cross, an angle or more in each corner, and dots.

Arches join the seed's loose ends in turn. Their centre is the goal, just right of the cross's top.
"""

from math import pi

from labyrinth.base.arrays import Array
from labyrinth.kinds.walk.shape import Shape, arc, backwards, in_order, straight, together

CIRCUITS = (3, 7, 11, 15)


def shape(circuits: int) -> Shape:
    arm = (circuits + 1) // 4
    cross = complex(-0.5, arm)
    walls = [straight(cross - arm * way, cross + arm * way) for way in (1, 1j)]
    walls += [_angles(cross, arm, radius) for radius in range(1, arm)]
    walls += [_arch(arm, number + 0.5) for number in range(circuits + 1)]
    path = [_angles(cross, arm, number + 0.5) for number in range(arm)]
    path += [_arch(arm, radius) for radius in range(1, circuits + 1)]
    mouth = complex(-1, 3 * arm)
    path.append(straight(mouth, mouth - arm * 1j))
    return Shape(together(walls), in_order(path, mouth), circuits + 0.5)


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
