"""A labyrinth's lines about its own centre. Points are complex, and walls are a unit apart."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry import curves

NOTHING = curves.segments([])


class Shape(NamedTuple):
    walls: Array
    path: Array  # in order from the entrance
    radius: float  # of the outer wall
    court: float = 0.5  # the radius of the open centre
    rosette: Array = NOTHING
    rim: Array = NOTHING
    trim: Array = NOTHING  # ornament that is too small to set out
    # What is solid, as arcs a given step apart: so pens and cutters make it solid too.
    hatchings: tuple[Callable[[float], Array], ...] = ()


def arc(centre: complex, radius: float, start: float, stop: float) -> Array:
    return curves.arcs(centre.real, centre.imag, radius, start, stop - start)


def straight(start: complex, stop: complex) -> Array:
    is_point = abs(stop - start) < 1e-9
    return curves.segments([] if is_point else [(start.real, start.imag, stop.real, stop.imag, 0)])


def across(one: float, other: float, step: float) -> Array:
    """Radii between these two, at most a step apart."""
    return np.linspace(one, other, int(abs(other - one) / step) + 2)[1:-1]


def subtended(radii: Array, distance: float, size: float) -> Array:
    """The angle from a circle's middle to its edge at each radius, as seen from the centre."""
    angles: Array = np.arccos((radii**2 + distance**2 - size**2) / (2 * radii * distance))
    return angles


def together(pieces: Iterable[Array]) -> Array:
    return np.concatenate([NOTHING, *pieces])


def backwards(lines: Array) -> Array:
    turned: Array = lines[::-1, [2, 3, 0, 1, 4]] * [1, 1, 1, 1, -1]
    return turned


def in_order(pieces: Iterable[Array], start: complex) -> Array:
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
    heading = np.arctan2(path[:, 3] - path[:, 1], path[:, 2] - path[:, 0])
    turn = path[:, 4] * curves.QUARTER / 2
    first, last = heading - turn, heading + turn
    normals = [-np.sin(first), np.cos(first), -np.sin(last), np.cos(last), 0 * turn]
    aside = half_width * np.column_stack(normals)
    end, facing = complex(*path[-1, 2:4]), last[-1]
    cap = arc(end, half_width, facing - curves.QUARTER, facing + curves.QUARTER)
    return together([path - aside, cap, backwards(path + aside)]).round(7)
