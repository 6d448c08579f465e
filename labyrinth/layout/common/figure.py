"""A puzzle fitted into a box with its labels: the part that every layout shares."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import LEAST_LINE, LEAST_TYPE, POINT, describe
from labyrinth.geometry.curves import flattened, polyline, segments, straight
from labyrinth.layout.common import labels
from labyrinth.layout.common.art import clear_boxes
from labyrinth.layout.common.labels import Allows, Label, Lettering
from labyrinth.layout.common.options import InkOptions
from labyrinth.model.document import (
    BLACK,
    WHITE,
    Box,
    Disc,
    Fill,
    Group,
    Item,
    Photo,
    Strokes,
    Text,
)
from labyrinth.model.drawing import Drawing, End, Frame
from labyrinth.text import fonts
from labyrinth.text.fonts import CAP_HEIGHT, Font
from labyrinth.text.words import say

_RULER_DEPTH = 2.3 * LEAST_TYPE
_MOST_ROOMS, _NUDGE = 6, 2.0  # the latter in mm
_RULED_FROM = 12  # tiles a side
_HALF_ARROW = np.array([(-0.5, -0.1), (0.05, -0.1), (0.05, -0.3)])
_ARROW = np.vstack([_HALF_ARROW, (0.5, 0), _HALF_ARROW[::-1] * [1, -1], _HALF_ARROW[0]])
_ICON_AT_A_FIXED_PITCH = 0.6  # the least, in tiles


class TooSmall(LabyrinthError):
    """The box cannot hold the puzzle within the least line and type sizes."""


@dataclass(frozen=True)
class Sizing:
    """How large a figure's parts should be, in millimetres."""

    font: Font
    least_label: float = LEAST_TYPE  # Labels go below this only where they would collide.
    largest_label: float = 14 * POINT
    largest_pitch: float = math.inf
    line: float | None = None
    ruled: bool = False
    staggered: bool = False  # Two tiers of labels are clear enough for a key, but not a puzzle.
    snug: bool = False  # Words lie along the sides, to leave the puzzle all the room.
    is_cut: bool = False  # It is for a pen or a cutter, so no colour of an icon lies on another.

    def label(self, pitch: float) -> float:
        return max(self.least_label, min(0.52 * pitch, self.largest_label))


@dataclass(frozen=True, eq=False)
class Figure:
    frame: Frame
    sizing: Sizing
    pitch: float
    x: float  # of the grid's top left corner
    y: float
    line: float  # in grid units
    labels: list[Label]
    label_size: float
    box: Box  # all that the figure covers

    def report(self, reduction: int = 1) -> dict[str, object]:
        origin = [round(self.x / reduction, 6), round(self.y / reduction, 6)]
        return {"tile_mm": round(self.pitch / reduction, 6), "origin_mm": origin}

    def at_corner(self, margin: float) -> "Figure":
        """Moved to the top left of a sheet of its own."""
        x, y = self.x - self.box.x + margin, self.y - self.box.y + margin
        return replace(self, x=x, y=y, box=self.box._replace(x=margin, y=margin))

    def lines(self, drawing: Drawing, ink: str = BLACK) -> list[Strokes]:
        return [
            Strokes(
                lines.segments,
                max(lines.width * self.pitch, LEAST_LINE),
                lines.colour or ink,
                self.pitch,
                self.x,
                self.y,
            )
            for lines in drawing.lines
        ]

    def marks(self, ink: str = BLACK, ground: str = WHITE) -> list[Item]:
        radius, marks = _mark_radius(self.line) * self.pitch, list[Item]()
        labelled = zip(self.labels, self.frame.ends, strict=True)
        if leaders := [(end.x, end.y, *label.leader, 0) for label, end in labelled if label.leader]:
            width = max(LEAST_LINE, 0.04 * self.pitch)
            marks.append(Strokes(segments(leaders), width, ink, self.pitch, self.x, self.y))
        is_fine = self.pitch < 1.2 * LEAST_TYPE
        for end in self.frame.ends:
            if end.mark == "star":
                marks.append(_star(*self._at(end.x, end.y), end, radius, ink))
            elif end.mark != "none" and (end.dx or end.dy or (is_fine and not end.icon)):
                marks.append(Disc(*self._at(end.x, end.y), radius, ink))
                if end.mark == "ring":
                    marks.append(Disc(*self._at(end.x, end.y), 0.55 * radius, ground))
        return [*marks, *self.icons(ink, ground)]

    def icons(self, ink: str = BLACK, ground: str = WHITE) -> list[Strokes | Photo]:
        """Each icon, and at a gate an arrow: in at the first end, and out at the others."""
        icons: list[Strokes | Photo] = []
        for index, (label, end) in enumerate(zip(self.labels, self.frame.ends, strict=True)):
            if end.icon and (place := label.icon):
                side, at = 2 * max(place.half_width, place.half_height), self._at(place.x, place.y)
                icons += end.icon.items(*at, side * self.pitch, ink, ground, self.sizing.is_cut)
                if end.mark == "none":
                    arrow = _arrow(end, labels.arrow_length(self.frame, side), inwards=not index)
                    icons.append(Strokes(arrow, 0, ink, self.pitch, self.x, self.y, filled=True))
        return icons

    def in_grid(self, box: Box) -> Box:
        return Box(*(it / self.pitch for it in (box.x - self.x, box.y - self.y, *box[2:])))

    def touches(self, box: Box) -> bool:
        """Whether a tile, a label or a ruler lies in the box."""
        if not self.box.meets(box):
            return False
        frame, near = self.frame, self.in_grid(box)
        rows, cols = np.nonzero(frame.inside)
        tiles, rim = np.column_stack([cols, rows]) + 0.5, flattened(frame.rim, 4)[:, :2]
        ends = np.array([(end.x, end.y) for end in frame.ends]).reshape(-1, 2)
        placed = (it for label in self.labels for it in (label.text and label, label.icon) if it)
        within = self.box.inset(_RULER_DEPTH, _RULER_DEPTH).common(box)
        return bool(
            near.shrunk(-0.5 - self.line).holds(tiles).any()
            or near.shrunk(-self.line / 2).holds(rim).any()
            or near.shrunk(-_mark_radius(self.line)).holds(ends).any()
            or any(near.meets(Box.between(*it.bounds())) for it in placed)
            or (_is_ruled(frame, self.sizing) and within.area < self.box.common(box).area)
        )

    def texts(self, ink: str = BLACK) -> list[Text]:
        texts = []
        for label, end in zip(self.labels, self.frame.ends, strict=True):
            if not label.text:
                continue
            size = self.label_size
            if end.dx == end.dy == 0:
                if self.pitch < 1.2 * LEAST_TYPE:
                    continue
                size = min(size, 0.84 * self.pitch)
            x, y = self._at(label.x, label.y)
            drop = CAP_HEIGHT * size / 2
            x, y = (x + drop, y) if label.turned else (x, y + drop)
            texts.append(Text(label.text, x, y, size, self.sizing.font, 0.5, ink, label.turned))
        return texts

    def items(self, drawing: Drawing, ink: str = BLACK, ground: str = WHITE) -> list[Item]:
        return [
            *self.lines(drawing, ink),
            *self.marks(ink, ground),
            *self.texts(ink),
            *self._tags(drawing),
        ]

    def layers(
        self,
        drawing: Drawing,
        captions: Iterable[Item],
        whole: Box,
        inks: InkOptions,
        art: Sequence[Item] = (),
    ) -> tuple[Item, ...]:
        """A whole sheet, in the layers that machines tell apart."""
        ink, ground = inks.ink, inks.background
        marks = self.marks(ink, ground or WHITE)
        if inks.plotter:  # The outlines of a picture's colours need no pens of their own.
            art, marks = (
                [replace(it, colour=ink) if isinstance(it, Strokes) else it for it in items]
                for items in (art, marks)
            )
        return (
            *([Fill(whole, ground)] if ground else []),
            *([Group(tuple(art), "4 art")] if art else []),
            Group((*self.lines(drawing, ink), *marks), "1 lines"),
            Group(tuple(self.texts(ink)), "2 labels"),
            Group(tuple(captions), "3 captions"),
        )

    def rulers(self, ink: str = BLACK) -> list[Item]:
        """Row and column numbers along the top and left, as a bookmark counts them."""
        if not _is_ruled(self.frame, self.sizing):
            return []
        step = next(n for n in (5, 10, 20, 50, 100, 500, 5000) if n * self.pitch > 14)
        items: list[Item] = []
        for down, count in enumerate((self.frame.cols, self.frame.rows)):
            edge = (self.box.x if down else self.box.y) + LEAST_TYPE
            numbers = np.arange(0, count, max(1, step // 5))
            along = (self.y if down else self.x) + (numbers + 0.5) * self.pitch
            near = np.full(len(numbers), edge + 0.4)
            far = near + np.where(numbers % step, 0.15, 1.1)
            ticks = straight(near, along, far, along) if down else straight(along, near, along, far)
            items.append(Strokes(ticks, LEAST_LINE, ink))
            for number, at in zip(numbers[::5].tolist(), along[::5].tolist(), strict=True):
                name = say("r{row}", row=number) if down else say("c{column}", column=number)
                x, y = (edge - 0.5, at) if down else (at, edge - 0.5)
                items.append(Text(name, x, y, LEAST_TYPE, fonts.regular(), 0.5, ink, bool(down)))
        return items

    def _tags(self, drawing: Drawing) -> list[Item]:
        size = max(LEAST_TYPE, 0.4 * self.pitch if self.pitch < 12 else 4.8)
        items: list[Item] = []
        taken: list[tuple[float, float]] = []
        for tag in drawing.tags:
            x, y = self._at(tag.x, tag.y)
            text = Text(tag.text, x, y + CAP_HEIGHT * size / 2, size, self.sizing.font, 0.5)
            radius = max(text.width / 2 + 0.2 * size, 0.6 * size)
            if all(math.dist((x, y), other) > 4 * radius for other in taken):
                taken.append((x, y))
                ring = Disc(x, y, radius + LEAST_LINE / 2, tag.colour)
                items += [ring, Disc(x, y, radius - LEAST_LINE / 2, WHITE), text]
        return items

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return self.x + x * self.pitch, self.y + y * self.pitch


def fit(frame: Frame, box: Box, sizing: Sizing) -> Figure:
    """The largest figure that the box holds, centred in it."""
    depth = _RULER_DEPTH if _is_ruled(frame, sizing) else 0
    room = box.inset(left=depth, top=depth)
    is_rimmed = frame.overhang > 0 and not frame.inside.all()
    hull = _hull(frame) if sizing.snug and is_rimmed else None
    cols, rows = (frame.cols, frame.rows) if hull is None else (hull[2:] - hull[:2]).tolist()
    pitch = min(room.width / cols, room.height / rows, sizing.largest_pitch)
    icon = usual_icon = labels.usual_icon(frame)
    while True:
        line, case = _line_width(frame, pitch, sizing.line), (pitch, sizing, icon)
        if case not in frame.memo:
            placed, size = _labels(frame, pitch, line, sizing, icon)
            frame.memo[case] = placed, size, _extent(frame, hull, placed, line, size / pitch)
        placed, size, (left, top, right, bottom) = frame.memo[case]
        spare = min(room.width / (right - left), room.height / (bottom - top)) / pitch
        if spare >= 1:
            break
        # Icons give way to a pitch that was asked for, as far as they can.
        if pitch == sizing.largest_pitch and icon > _ICON_AT_A_FIXED_PITCH:
            icon *= 0.9
            continue
        icon = usual_icon
        # Three figures make a pitch that a painter can measure.
        grain = 10 ** (math.floor(math.log10(pitch * spare)) - 2)
        pitch = math.floor(pitch * spare / grain) * grain
    width, height = (right - left) * pitch, (bottom - top) * pitch
    x, y = room.x + (room.width - width) / 2, room.y + (room.height - height) / 2
    covered = Box(x, y, width, height).inset(left=-depth, top=-depth)
    return Figure(
        frame, sizing, pitch, x - left * pitch, y - top * pitch, line, placed, size, covered
    )


def fit_clear(frame: Frame, box: Box, sizing: Sizing, taken: Sequence[Box]) -> Figure:
    """The largest figure in the box that touches none of those taken.

    A puzzle that was made to flow round them has the whole box. Any other goes beside them.
    """
    if not taken:
        return fit(frame, box, sizing)
    # Flowing lines and other labels move a puzzle a little from where its notch was cut.
    nudged = [box.inset(**{side: _NUDGE}) for side in ("left", "top", "right", "bottom")]
    whole = (fit(frame, room, sizing) for room in (box, *nudged))
    found = []
    for room in clear_boxes(box, taken)[:_MOST_ROOMS]:
        with suppress(TooSmall):
            found.append(fit(frame, room, sizing))
    found += islice((it for it in whole if not any(map(it.touches, taken))), 1)
    if not found:
        raise TooSmall("the art leaves no room for the puzzle")
    return max(found, key=lambda it: it.pitch)


def pinned(frame: Frame, at: tuple[float, float, float], sizing: Sizing, allows: Allows) -> Figure:
    """The figure at a given pitch and place, with its labels where a site allows them."""
    pitch, x, y = at
    line = _line_width(frame, pitch, sizing.line)
    placed, size = _labels(frame, pitch, line, sizing, labels.usual_icon(frame), allows)
    box = Box(x, y, frame.cols * pitch, frame.rows * pitch)
    return Figure(frame, sizing, pitch, x, y, line, placed, size, box)


def _is_ruled(frame: Frame, sizing: Sizing) -> bool:
    return sizing.ruled and frame.ruled and min(frame.cols, frame.rows) >= _RULED_FROM


def _mark_radius(line: float) -> float:
    return min(max(0.2, 1.4 * line), 0.3)


def _star(x: float, y: float, end: End, radius: float, ink: str) -> Strokes:
    """In place of a dot of this radius, with a point along the line and a notch for the label."""
    angles = math.atan2(-end.dy, -end.dx) + np.arange(11) % 10 * math.pi / 5
    spokes = np.column_stack([np.cos(angles), np.sin(angles)]) * np.resize([2.4, 1], 11)[:, None]
    x, y = x - 0.7 * radius * end.dx, y - 0.7 * radius * end.dy
    return Strokes(polyline(spokes), 0, ink, radius, x, y, filled=True)


def _arrow(end: End, length: float, inwards: bool) -> Array:
    along = np.array([end.dx, end.dy]) * (-1 if inwards else 1)
    middle = (end.x, end.y) + np.array([end.dx, end.dy]) * (length / 2 - labels.ARROW_WITHIN)
    return polyline(middle + length * _ARROW @ [along, along[::-1] * [-1, 1]])


def _line_width(frame: Frame, pitch: float, asked: float | None) -> float:
    least = asked or LEAST_LINE
    if least > frame.widest_line * pitch:
        lines = f"lines {describe(asked)} wide" if asked else "lines of 0.75 pt"
        raise TooSmall(f"{frame.cols}x{frame.rows} tiles are too small for {lines}")
    return least / pitch if asked else max(frame.line, least / pitch)


def _labels(
    frame: Frame,
    pitch: float,
    line: float,
    sizing: Sizing,
    icon: float,
    allows: Allows | None = None,
) -> tuple[list[Label], float]:
    for turn, stagger in ((False, False), (not sizing.staggered, sizing.staggered)):
        size = sizing.label(pitch)
        while True:
            scaled, mark = round(size / pitch, 12), _mark_radius(line)
            style = Lettering(sizing.font, scaled, mark, turn, stagger, sizing.snug, icon)
            if allows:
                placed = labels.place(frame, style, allows)
            elif (placed := frame.memo.get(style)) is None:  # One style can serve many pitches.
                placed = frame.memo[style] = labels.place(frame, style)
            if placed is not None:
                return placed, size
            if size <= LEAST_TYPE:
                break
            size = max(0.85 * size, LEAST_TYPE)
    raise TooSmall(f"{len(frame.ends)} labels would overlap at 7 pt")


def _hull(frame: Frame) -> Array:
    """Left, top, right and bottom of a shaped puzzle, which may not reach its grid's edges."""
    rim, (rows, cols) = flattened(frame.rim, 8), np.nonzero(frame.inside)
    ends = [(end.x, end.y) for end in frame.ends]
    points = np.vstack([rim[:, :2], rim[:, 2:4], *ends, np.column_stack([cols, rows]) + 0.5])
    return np.concatenate([points.min(axis=0), points.max(axis=0)])


def _extent(
    frame: Frame, hull: Array | None, placed: list[Label], line: float, size: float
) -> tuple[float, ...]:
    """Left, top, right and bottom of all the ink, in grid units."""
    reach = max(frame.overhang + _mark_radius(line), line)
    if hull is None:
        hull = np.array([0, 0, frame.cols, frame.rows])
    else:
        reach = _mark_radius(line)
    bounds = np.array(
        [
            hull + reach * np.array([-1, -1, 1, 1]),
            *(label.bounds(0.3 * size) for label in placed if label.text),
            *(label.icon.bounds(0.05) for label in placed if label.icon),
        ]
    )
    return (*bounds[:, :2].min(axis=0).tolist(), *bounds[:, 2:].max(axis=0).tolist())
