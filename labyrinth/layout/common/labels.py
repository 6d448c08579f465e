"""Placing endpoint labels so that they touch neither the puzzle nor each other. Grid units."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from labyrinth.geometry.curves import flattened
from labyrinth.model.drawing import End, Frame
from labyrinth.text.fonts import CAP_HEIGHT, Font
from labyrinth.text.words import initial

_Bounds = tuple[float, float, float, float]
Allows = Callable[[_Bounds], bool]  # whether a site has room for a label
_Detour = tuple[int, float]  # degrees off the end's heading, and extra distance

_ANGLES = (0, 30, -30, 60, -60, 90, -90)
_NEARBY = [(angle, far) for far in (0, 0.2) for angle in _ANGLES]
# Out of a crevice, a label goes on a leader line.
_LEADER_FROM = 0.5
_CLEARLY_NEARER = 1.3
_DISTANT = [
    (angle, far)
    for far in (0.5, 0.8, 1.2, 1.7, 2.4, 3.3, 4.5, 7)
    for angle in (*_ANGLES, 15, -15, 45, -45, 75, -75)
]


class Label(NamedTuple):
    text: str
    x: float  # of its centre
    y: float
    half_width: float  # as it lies on the sheet
    half_height: float
    turned: bool
    leader: tuple[float, float] | None  # where a line from the mark stops

    def bounds(self, pad: float = 0) -> _Bounds:
        across, down = self.half_width + pad, self.half_height + pad
        return self.x - across, self.y - down, self.x + across, self.y + down


class Lettering(NamedTuple):
    font: Font
    size: float
    mark: float  # the radius of the endpoint marks
    turn: bool  # Labels above and below read upwards.
    stagger: bool  # A label that would touch its neighbour steps out past it.


class Obstacles:
    """Rectangles, findable by the square cells that they touch."""

    def __init__(self, cell: float) -> None:
        self._cell = cell
        self._near: defaultdict[tuple[int, int], list[_Bounds]] = defaultdict(list)

    def add(self, bounds: _Bounds) -> None:
        for cell in self._cells(bounds):
            self._near[cell].append(bounds)

    def hit(self, bounds: _Bounds) -> bool:
        left, top, right, bottom = bounds
        for cell in self._cells(bounds):
            for other in self._near.get(cell, ()):
                if left < other[2] and other[0] < right and top < other[3] and other[1] < bottom:
                    return True
        return False

    def _cells(self, bounds: _Bounds) -> Iterator[tuple[int, int]]:
        (left, top, right, bottom), cell = bounds, self._cell
        across = range(int(left // cell), int(right // cell) + 1)
        return product(across, range(int(top // cell), int(bottom // cell) + 1))


def place(frame: Frame, style: Lettering, allows: Allows = lambda _: True) -> list[Label] | None:
    """A label for each end, or None if they do not fit in this style."""
    # On a wall, one label can span thousands of tiles.
    obstacles, labels = Obstacles(cell=max(1, 2 * style.size)), []
    shape = None if frame.inside.all() else _Shape(frame, style.mark, obstacles)
    detours = [*_NEARBY, *_DISTANT] if shape else [(0, 0.0)]
    if style.stagger and not shape:
        detours += [(0, steps * style.size) for steps in (1, 1.4, 2)]
    for end in frame.ends:
        for label in _candidates(end, style, detours, leaders=bool(shape)):
            bounds = label.bounds(0.1 * style.size)
            if end.dx == end.dy == 0 or (
                not obstacles.hit(bounds)
                and allows(bounds)
                and (not shape or shape.takes(label, end))
            ):
                obstacles.add(bounds)
                labels.append(label)
                break
        else:
            return None
    return labels


class _Shape:
    """The further rules for a masked grid, where labels lie among tiles and U-turns."""

    def __init__(self, frame: Frame, mark: float, obstacles: Obstacles) -> None:
        self.frame, self.mark, self.obstacles = frame, mark, obstacles
        self.marks = np.array([(end.x, end.y) for end in frame.ends]).reshape(-1, 2)
        for x, y in flattened(frame.rim, 4)[:, 2:4].tolist():
            obstacles.add(_square(x, y, mark / 2))
        for end in frame.ends:
            obstacles.add(_square(end.x, end.y, mark))

    def takes(self, label: Label, end: End) -> bool:
        """Whether the label is off the tiles and clearly this end's. If so, its leader is laid."""
        if self._on_tiles(label.bounds(0.08)):
            return False
        if label.leader is None:
            own = math.hypot(label.x - end.x, label.y - end.y)
            distances = np.hypot(*(self.marks - (label.x, label.y)).T)
            return bool(np.sum(distances < _CLEARLY_NEARER * own) == 1)
        length = math.dist(label.leader, (end.x, end.y))
        dx, dy = (label.leader[0] - end.x) / length, (label.leader[1] - end.y) / length
        along = np.arange(2 * self.mark, length, 0.15).tolist()
        trail = [_square(end.x + dx * far, end.y + dy * far, 0.07) for far in along]
        if any(self._on_tiles(step) or self.obstacles.hit(step) for step in trail):
            return False
        for step in trail:
            self.obstacles.add(step)
        return True

    def _on_tiles(self, bounds: _Bounds) -> bool:
        left, top, right, bottom = map(math.floor, bounds)
        rows, cols = (slice(max(a, 0), max(b + 1, 0)) for a, b in ((top, bottom), (left, right)))
        return bool(self.frame.inside[rows, cols].any())


def _candidates(
    end: End, style: Lettering, detours: list[_Detour], leaders: bool
) -> Iterator[Label]:
    turned, size = style.turn and end.dy != 0, style.size
    for text in (end.label, initial(end.label)) if end.mark == "none" else (end.label,):
        half = style.font.width(text, size) / 2, CAP_HEIGHT * size / 2
        across, down = half[::-1] if turned else half
        for angle, far in detours:
            cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
            dx, dy = end.dx * cos - end.dy * sin, end.dx * sin + end.dy * cos
            tip = style.mark + far
            out = tip + 0.28 * size + abs(dx) * across + abs(dy) * down
            leader = (
                (end.x + dx * tip, end.y + dy * tip) if leaders and far >= _LEADER_FROM else None
            )
            yield Label(text, end.x + dx * out, end.y + dy * out, across, down, turned, leader)


def _square(x: float, y: float, half: float) -> _Bounds:
    return x - half, y - half, x + half, y + half
