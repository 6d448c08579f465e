"""Placing endpoint labels so that they touch neither the puzzle nor each other. Grid units."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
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
_BESIDE = [(angle, far) for far in (0, 0.2, 0.45) for angle in (0, 20, -20, 40, -40, 60, -60)]
_LEAST_ICON, _LED_ICON = 0.4, 1.5
ARROW_WITHIN = 0.35  # how far an arrow reaches in through its gate


class Label(NamedTuple):
    text: str
    x: float  # of its centre
    y: float
    half_width: float  # as it lies on the sheet
    half_height: float
    turned: bool
    leader: tuple[float, float] | None  # where a line from the mark stops
    icon: "Label | None" = None  # the place of the end's icon

    def bounds(self, pad: float = 0) -> _Bounds:
        across, down = self.half_width + pad, self.half_height + pad
        return self.x - across, self.y - down, self.x + across, self.y + down


class Lettering(NamedTuple):
    font: Font
    size: float
    mark: float  # the radius of the endpoint marks
    turn: bool  # Labels above and below read upwards.
    stagger: bool  # A label that would touch its neighbour steps out past it.
    snug: bool = False  # Words at the sides read upwards.
    icon: float = 0  # the longer side of an icon, if there is room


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
    if names := dict(style.font.label_names):
        ends = (replace(end, label=names.get(end.label, end.label)) for end in frame.ends)
        frame = replace(frame, ends=tuple(ends))
    for icon in _icon_sizes(style.icon):
        if (labels := _place(frame, style._replace(icon=icon), allows)) is not None:
            return labels
    return None


def usual_icon(frame: Frame) -> float:
    """The longer side of an icon: about an eighth of the puzzle's, and 0 if it has none."""
    pictured = any(end.icon for end in frame.ends)
    return pictured * (0.55 + 0.115 * math.sqrt(frame.cols * frame.rows))


def arrow_length(frame: Frame, icon: float) -> float:
    return min(max(0.75, 0.45 * icon), 1.6 if frame.inside.all() else 0.9)


def _icon_sizes(size: float) -> Iterator[float]:
    yield size
    while size > _LEAST_ICON:
        yield (size := 0.85 * size)


def _place(frame: Frame, style: Lettering, allows: Allows) -> list[Label] | None:
    # On a wall, one label can span thousands of tiles.
    obstacles, labels = Obstacles(cell=max(2, 4 * style.size)), []
    shape = None if frame.inside.all() else _Shape(frame, style.mark, obstacles)
    detours = [*_NEARBY, *_DISTANT] if shape else [(0, 0.0)]
    if style.stagger and not shape:
        detours += [(0, steps * style.size) for steps in (1, 1.4, 2)]
    gap = _gap(style)

    def first_free(end: End, candidates: Iterable[Label]) -> Label | None:
        for label in candidates:
            bounds = label.bounds(0.1 * style.size)
            spaced = label.x - label.half_width - gap, bounds[1], label.x + label.half_width + gap
            if end.dx == end.dy == 0 or (
                not obstacles.hit((*spaced, bounds[3]))
                and allows(bounds)
                and (not shape or shape.takes(label, end))
            ):
                obstacles.add(bounds)
                return label
        return None

    # Only an icon that could hardly be smaller goes on a leader line.
    beside = [*_BESIDE, *(_DISTANT if shape and style.icon < _LED_ICON else ())]
    for end in frame.ends:
        label: Label | None = Label("", end.x, end.y, 0, 0, False, None)
        if end.icon:
            rivals = [it for it in frame.ends if it.icon and it is not end]
            places = _icon_places(end, style, arrow_length(frame, style.icon), beside)
            own = (it for it in places if all(_is_nearer(it, end, rival) for rival in rivals))
            label = icon = first_free(end, own)
            if icon and end.lettered:
                label = first_free(end, _round(icon, end, rivals, style))
            label = label and label._replace(icon=icon, leader=icon and icon.leader)
        elif end.lettered:
            label = first_free(end, _candidates(end, style, detours, leaders=bool(shape)))
        if label is None:
            return None
        labels.append(label)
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
        if label.leader is None and end.icon:  # Only another icon's end could be taken for its own.
            return True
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
    usual, size = style.turn and end.dy != 0, style.size
    usual |= style.snug and end.mark == "none" and abs(end.dx) > abs(end.dy)
    texts = (end.label, initial(end.label)) if end.mark == "none" else (end.label,)
    # One label in a crevice may be turned without the rest.
    for turned, text in product((usual, True) if leaders else (usual,), texts):
        half = style.font.width(text, size) / 2, CAP_HEIGHT * size / 2
        across, down = half[::-1] if turned else half
        for angle, far in detours:
            dx, dy = _turned(end, angle)
            tip = style.mark + far
            out = tip + 0.28 * size + abs(dx) * across + abs(dy) * down
            leader = (
                (end.x + dx * tip, end.y + dy * tip) if leaders and far >= _LEADER_FROM else None
            )
            yield Label(text, end.x + dx * out, end.y + dy * out, across, down, turned, leader)


def _icon_places(
    end: End, style: Lettering, arrow: float, detours: list[_Detour]
) -> Iterator[Label]:
    """Beyond the end's arrow or its mark. An end inside the grid has it in its cell."""
    assert end.icon
    is_inside = end.dx == end.dy == 0
    across, down = ((0.75 if is_inside else style.icon) * half for half in end.icon.half)
    arrow, mark = (arrow - ARROW_WITHIN, 0.0) if end.mark == "none" else (0, 1.7 * style.mark)
    x, y = end.x + arrow * end.dx, end.y + arrow * end.dy
    clear = mark + 0.02 * style.size + _gap(style) + 0.04 * style.icon
    for angle, far in detours:
        dx, dy = _turned(end, angle)
        apart = (across + clear, dx), (down + clear, dy)
        out = far + min((side / abs(step) for side, step in apart if abs(step) > 1e-9), default=0)
        leader = (x + dx * (far + mark), y + dy * (far + mark)) if far >= _LEADER_FROM else None
        yield Label("", x + dx * out, y + dy * out, across, down, False, leader)


def _round(icon: Label, end: End, rivals: list[End], style: Lettering) -> list[Label]:
    """Places for a number: beside its icon, away from the others, or else beyond it."""
    across, down = style.font.width(end.label, style.size) / 2, CAP_HEIGHT * style.size / 2
    clear = 0.15 * style.size + _gap(style)
    wide, tall = icon.half_width + across + clear, icon.half_height + down + clear
    is_level = abs(end.dx) > abs(end.dy)
    steps = [(0.0, tall), (0.0, -tall)] if is_level else [(wide, 0.0), (-wide, 0.0)]
    steps.sort(
        key=lambda it: -min(math.hypot(icon.x + it[0] - r.x, icon.y + it[1] - r.y) for r in rivals)
    )
    steps.append((math.copysign(wide, end.dx), 0) if is_level else (0, math.copysign(tall, end.dy)))
    return [Label(end.label, icon.x + x, icon.y + y, across, down, False, None) for x, y in steps]


def _gap(style: Lettering) -> float:
    """In a key, with its small type, 0 beside 1 must not read as 01."""
    return (0.45 if style.stagger else 0.1) * style.size


def _is_nearer(label: Label, end: End, rival: End) -> bool:
    own, other = (math.hypot(label.x - it.x, label.y - it.y) for it in (end, rival))
    return _CLEARLY_NEARER * own <= other


def _turned(end: End, angle: float) -> tuple[float, float]:
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return end.dx * cos - end.dy * sin, end.dx * sin + end.dy * cos


def _square(x: float, y: float, half: float) -> _Bounds:
    return x - half, y - half, x + half, y + half
