"""Lines that swell with a picture, and take their colours from a palette.

Both work on short pieces of the lines. Pieces of one width and colour are drawn together, with
round ends, so every format and layout takes them as it takes any lines.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle

import numpy as np

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import LEAST_LINE
from labyrinth.geometry import curves
from labyrinth.layout.common.figure import Figure
from labyrinth.layout.common.options import InkOptions, PaintOptions
from labyrinth.layout.common.tone import LUMA, Tone
from labyrinth.model.design import Design
from labyrinth.model.document import BLACK, WHITE
from labyrinth.model.drawing import Drawing, Lines

_THINNEST = 0.3  # of the usual width
_STEPS = (64, 48, 32, 24, 16, 12)  # of width; the most that keep to the numbers of pieces below
_PIECES_A_SEGMENT, _PIECES_ANYWAY = 1.5, 60_000
_LEAST_SPAN, _GOOD_SPAN = 0.08, 0.25  # of black to white
_LEAST_CONTRAST = 50  # as a distance in RGB
_MINGLING = 0.2  # how far neighbouring colours reach into each other, in bands
_HUE_WEIGHT = 2.0  # Width shows light and dark already, so colours are matched mainly by hue.


def check(paint: PaintOptions, inks: InkOptions) -> None:
    for colour in paint.palette:
        if math.dist(_rgb(colour), _rgb(_ground(inks))) < _LEAST_CONTRAST:
            raise LabyrinthError(
                f"Lines in the --palette colour {colour} would not show on {_ground(inks)}. "
                "Leave it out, or give a --background that differs more."
            )


@dataclass(frozen=True, eq=False)
class LinePainter:
    design: Design
    figure: Figure
    paint: PaintOptions
    inks: InkOptions

    def drawing(self, style: str) -> Drawing:
        by_path, fill = self.paint.colour_by == "path", self.figure.frame.ribbon
        if fill and (by_path or self.paint.palette):
            # With the least gaps, each colour reaches the ribbon above. That is then laid over it.
            gaps = (0, fill) if by_path else (0,)
            fills = [it for gap in gaps for it in self._coloured(self._lines("line", gap))]
            edges = self._toned(lambda line: list(self.design.draw(style, line).lines), list)
            return Drawing((*(replace(it, width=fill) for it in fills), *edges))
        return Drawing(tuple(self._toned(lambda line: self._lines(style, line), self._coloured)))

    @cached_property
    def _tone(self) -> Tone | None:
        frame, picture = self.figure.frame, self.paint.tone
        return Tone(picture, (frame.cols, frame.rows), self._is_light) if picture else None

    @cached_property
    def _is_light(self) -> bool:
        line = np.mean([_rgb(it) @ LUMA for it in self.paint.palette or [self.inks.ink]])
        return bool(line > _rgb(_ground(self.inks)) @ LUMA)

    def _lines(self, style: str, line: float) -> list[Lines]:
        if self.paint.colour_by == "place":
            return list(self.design.draw(style, line).lines)
        parts = [it for it in self.design.solve().draw(style, line).lines if len(it.segments)]
        own = [*dict.fromkeys(it.colour for it in parts if it.colour)]
        colours = dict(zip(own, cycle(self.paint.palette or own)))
        return [Lines(it.segments, line, it.colour and colours[it.colour]) for it in parts]

    def _coloured(self, parts: list[Lines]) -> list[Lines]:
        palette = self.paint.palette
        if self.paint.colour_by == "path" or not palette:
            return parts
        return [
            Lines(pieces, part.width, palette[index])
            for part in parts
            for short in [_shortened(part.segments)]
            for index, pieces in _sorted_by(self._colours_at(_middles(short)), short)
        ]

    def _colours_at(self, points: Array) -> Array:
        """An index into the palette."""
        palette, frame = np.array([*map(_rgb, self.paint.palette)]), self.figure.frame
        x, y = points.T
        ripple = np.sin(1.7 * x + 2 * np.sin(0.9 * y)) + np.sin(1.3 * y + 2 * np.sin(0.7 * x))
        if not self._tone:
            along = (x * frame.cols + y * frame.rows) / (frame.cols**2 + frame.rows**2)
            # Ranks give each colour as much line, whatever the puzzle's shape.
            return _band(along.argsort().argsort() / len(along), _MINGLING * ripple, len(palette))
        lightness, colours = 1 - self._tone.darkness(points), self._tone.colours(points)
        lumas = palette @ LUMA
        if colours is None:
            ranked: Array = lumas.argsort()[_band(lightness, _MINGLING / 2 * ripple, len(palette))]
            return ranked
        hues = colours - (colours @ LUMA)[:, None]
        wanted = lumas.min() + lightness * np.ptp(lumas)
        costs = [
            _HUE_WEIGHT * np.linalg.norm(hues - (colour - luma), axis=1) + np.abs(wanted - luma)
            for colour, luma in zip(palette, lumas, strict=True)
        ]
        nearest: Array = np.argmin(costs, axis=0)
        return nearest

    def _toned(
        self, draw: Callable[[float], list[Lines]], coloured: Callable[[list[Lines]], list[Lines]]
    ) -> list[Lines]:
        figure = self.figure
        if not self._tone:
            return coloured(draw(figure.line))
        least = max(_THINNEST * figure.frame.line, LEAST_LINE / figure.pitch)
        least = figure.line if self.inks.line_width else least
        most = figure.frame.boldest_line or figure.frame.widest_line
        thin, thick = draw(least), draw(most)
        length = sum(curves.length(it.segments) for it in thin) / figure.frame.inside.sum()
        _judge(length * (most - least))
        parts = coloured([self._gapped(*pair) for pair in zip(thin, thick, strict=True)])
        shorts = [_shortened(part.segments) for part in parts]
        changes = [self._change(short) for short in shorts]
        steps = _affordable_steps(np.concatenate(changes))
        return [
            Lines(pieces, least + (most - least) * step / steps, part.colour)
            for part, short, change in zip(parts, shorts, changes, strict=True)
            for fine in [curves.divided(short, _counts(change, steps))]
            for step, pieces in _sorted_by(np.rint(steps * self._weight(_middles(fine))), fine)
        ]

    def _weight(self, points: Array) -> Array:
        """0 for the thinnest line and 1 for the thickest. Light lines swell where it is light."""
        assert self._tone
        darkness = self._tone.darkness(points)
        return 1 - darkness if self._is_light else darkness

    def _change(self, lines: Array) -> Array:
        start, middle, end = map(self._weight, (lines[:, 0:2], _middles(lines), lines[:, 2:4]))
        change: Array = np.abs(start - middle) + np.abs(middle - end)
        return change

    def _gapped(self, thin: Lines, thick: Lines) -> Lines:
        """Each gap under a crossing is as wide as the lines there need."""
        if thin.segments.shape != thick.segments.shape:
            return thick
        lines = thin.segments.copy()
        moved = np.flatnonzero((lines != thick.segments).any(axis=1))
        start, end = self._weight(lines[moved, 0:2]), self._weight(lines[moved, 2:4])
        shares = np.column_stack([start, start, end, end, (start + end) / 2])
        lines[moved] += shares * (thick.segments[moved] - lines[moved])
        return replace(thin, segments=lines)


def _judge(span: float) -> None:
    remedy = "Use larger tiles or paper, --style line, or a thinner --line-width."
    if span < _LEAST_SPAN:
        raise LabyrinthError(f"These lines have no room to swell for --tone. {remedy}")
    if span < _GOOD_SPAN:
        notes.warn(f"the lines can swell only a little, so the picture is faint. {remedy}")


def _affordable_steps(changes: Array) -> int:
    most = max(_PIECES_A_SEGMENT * len(changes), _PIECES_ANYWAY)
    return next((n for n in _STEPS if _counts(changes, n).sum() <= most), _STEPS[-1])


def _counts(changes: Array, steps: int) -> Array:
    """Into how many pieces each segment is cut, so that neighbours differ by about a step."""
    counts: Array = np.maximum(np.rint(steps * changes), 1).astype(int)
    return counts


def _shortened(lines: Array) -> Array:
    counts = np.maximum(np.ceil(curves.lengths(lines) - 1e-6), 1).astype(int)
    return curves.divided(lines, counts) if counts.max(initial=1) > 1 else lines


def _middles(lines: Array) -> Array:
    middles: Array = (lines[:, 0:2] + lines[:, 2:4]) / 2
    return middles


def _band(shares: Array, shift: Array, count: int) -> Array:
    bands: Array = (shares * count + shift).clip(0, count - 1).astype(int)
    return bands


def _sorted_by(keys: Array, lines: Array) -> Iterator[tuple[int, Array]]:
    keys = keys.astype(np.uint8)
    parts = np.split(lines[keys.argsort(kind="stable")], np.cumsum(np.bincount(keys))[:-1])
    return ((key, part) for key, part in enumerate(parts) if len(part))


def _ground(inks: InkOptions) -> str:
    """White ink with no background is for dark stock."""
    return inks.background or (BLACK if inks.ink == WHITE else WHITE)


def _rgb(colour: str) -> Array:
    return np.frombuffer(bytes.fromhex(colour[1:]), np.uint8).astype(np.float32)
