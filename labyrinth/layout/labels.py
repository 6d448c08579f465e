"""Placing endpoint labels so that they touch neither the puzzle nor each other. Grid units."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from labyrinth.arrays import Array
from labyrinth.drawing import End, Frame, flattened
from labyrinth.fonts import CAP_HEIGHT, Font

_Bounds = tuple[float, float, float, float]
_DETOURS = [(angle, far) for far in (0, 0.2, 0.45) for angle in (0, 30, -30, 60, -60, 90, -90)]


class Label(NamedTuple):
    text: str
    x: float  # of its centre
    y: float
    half_width: float  # as it lies on the sheet
    half_height: float
    turned: bool

    def bounds(self, pad: float = 0) -> _Bounds:
        across, down = self.half_width + pad, self.half_height + pad
        return self.x - across, self.y - down, self.x + across, self.y + down


class _Obstacles:
    """Rectangles, findable by the grid cells that they touch."""

    def __init__(self) -> None:
        self._near: defaultdict[tuple[int, int], list[_Bounds]] = defaultdict(list)

    def add(self, bounds: _Bounds) -> None:
        for cell in _cells(bounds):
            self._near[cell].append(bounds)

    def hit(self, bounds: _Bounds) -> bool:
        left, top, right, bottom = bounds
        return any(
            left < other[2] and other[0] < right and top < other[3] and other[1] < bottom
            for cell in _cells(bounds)
            for other in self._near.get(cell, ())
        )


def place(frame: Frame, font: Font, size: float, mark: float, turn: bool) -> list[Label] | None:
    """A label for each end, or None if they do not fit at this size.

    `mark` is the radius of the endpoint marks. With `turn`, labels above and below read upwards.
    """
    shaped = not frame.inside.all()
    obstacles = _Obstacles()
    if shaped:
        for x, y in flattened(frame.rim, 4)[:, 2:4].tolist():
            obstacles.add((x - mark / 2, y - mark / 2, x + mark / 2, y + mark / 2))
        for end in frame.ends:
            obstacles.add((end.x - mark, end.y - mark, end.x + mark, end.y + mark))
    labels, marks = [], np.array([(end.x, end.y) for end in frame.ends])
    for end in frame.ends:
        for label in _candidates(end, font, size, mark, turn, shaped):
            inside = end.dx == end.dy == 0
            if inside or not (
                obstacles.hit(label.bounds(0.12 * size))
                or (shaped and _misplaced(label, end, frame, marks))
            ):
                obstacles.add(label.bounds(0.12 * size))
                labels.append(label)
                break
        else:
            return None
    return labels


def _candidates(
    end: End, font: Font, size: float, mark: float, turn: bool, shaped: bool
) -> Iterator[Label]:
    turned = turn and end.dy != 0
    for text in (end.label, end.label[0]) if end.label.isalpha() else (end.label,):
        half = font.width(text, size) / 2, CAP_HEIGHT * size / 2
        across, down = half[::-1] if turned else half
        for angle, far in _DETOURS if shaped else _DETOURS[:1]:
            cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
            dx, dy = end.dx * cos - end.dy * sin, end.dx * sin + end.dy * cos
            out = mark + far + 0.28 * size + abs(dx) * across + abs(dy) * down
            yield Label(text, end.x + dx * out, end.y + dy * out, across, down, turned)


def _misplaced(label: Label, own: End, frame: Frame, marks: Array) -> bool:
    """Whether the label covers a tile, or could be taken for another endpoint's."""
    if any(
        0 <= row < frame.rows and 0 <= col < frame.cols and frame.inside[row, col]
        for col, row in _cells(label.bounds(0.08))
    ):
        return True
    distances = np.hypot(marks[:, 0] - label.x, marks[:, 1] - label.y)
    return bool(distances.min() < math.hypot(label.x - own.x, label.y - own.y) - 1e-9)


def _cells(bounds: _Bounds) -> Iterator[tuple[int, int]]:
    left, top, right, bottom = map(math.floor, bounds)
    return ((col, row) for col in range(left, right + 1) for row in range(top, bottom + 1))
