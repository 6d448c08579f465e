"""Lines as a crew marks them: arcs swung from pegs, and straights between pegs. Metres."""

import math
from typing import NamedTuple

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry import curves

Point = tuple[float, float]
_SAME = 1e-4


class Swing(NamedTuple):
    """An arc. Angles are degrees, clockwise from the plan's up direction."""

    peg: Point
    rope: float
    start: float
    sweep: float  # never negative


def polar(centre: Point, point: Point) -> tuple[float, float]:
    """The rope and the angle that reach a point."""
    across, down = point[0] - centre[0], point[1] - centre[1]
    return math.hypot(across, down), round(math.degrees(math.atan2(across, -down)), 4) % 360


def swings(lines: Array) -> list[Swing]:
    """The arcs among the lines, with those that carry on from each other made one."""
    arcs, found = lines[lines[:, 4] != 0], list[Swing]()
    clockwise = np.where(arcs[:, 4:] > 0, arcs, arcs[:, [2, 3, 0, 1, 4]] * [1, 1, 1, 1, -1])
    last_end = None
    for (x, y), given, arc in zip(curves.arc_centres(arcs).tolist(), arcs, clockwise, strict=True):
        swing = Swing((x, y), *polar((x, y), tuple(arc[:2])), 90 * arc[4])
        if (
            last_end
            and math.dist(last_end, given[:2]) + math.dist(found[-1].peg, swing.peg) < _SAME
        ):
            before = found.pop()
            swing = (before if given[4] > 0 else swing)._replace(sweep=before.sweep + swing.sweep)
        found.append(swing)
        last_end = tuple(given[2:4])
    return found


def straights(lines: Array) -> list[tuple[Point, Point]]:
    return [((x0, y0), (x1, y1)) for x0, y0, x1, y1, bend in lines.tolist() if not bend]


class Pegs:
    """Peg 1 is the centre, and the others are numbered by eighths of the circle, inwards."""

    def __init__(self, centre: Point, others: list[Point]) -> None:
        def place(point: Point) -> tuple[int, float]:
            rope, angle = polar(centre, point)
            return int(angle // 45), -round(rope, 3)

        self.points = np.array([centre])
        for point in sorted(others, key=place):
            if np.hypot(*(self.points - point).T).min() > 10 * _SAME:
                self.points = np.vstack([self.points, point])

    def number(self, point: Point) -> int:
        return 1 + int(np.hypot(*(self.points - point).T).argmin())
