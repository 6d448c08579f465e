"""Picking out the items, and the segments of them, that reach into part of a sheet."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from labyrinth.geometry import curves
from labyrinth.model.document import Box, Disc, Drawn, Photo, Strokes, Text

ACROSS, DOWN = 0, 1
_Span = tuple[float, float]
_Piece = Drawn | Photo


def within(items: Iterable[_Piece], box: Box) -> list[_Piece]:
    return next(bands(next(bands(items, DOWN, [box])), ACROSS, [box]))


def bands(items: Iterable[_Piece], axis: int, boxes: Sequence[Box]) -> Iterator[list[_Piece]]:
    """What reaches each box, judged along one axis. Every item is measured only once."""
    spans = [_span(box, axis) for box in boxes]
    parts = [
        _segments_in(item, axis, spans) if isinstance(item, Strokes) else _whole(item, axis, spans)
        for item in items
    ]
    for _ in spans:
        yield [item for item in map(next, parts) if item is not None]


def _segments_in(strokes: Strokes, axis: int, spans: list[_Span]) -> Iterator[Strokes | None]:
    lines, origin = strokes.segments, (strokes.x, strokes.y)[axis]
    first, last = curves.spans(lines, axis)
    if strokes.filled and len(lines):  # A shape is kept whole, or not at all.
        starts = curves.shape_starts(lines)
        cuts, shape = np.flatnonzero(starts), np.cumsum(starts) - 1
        first, last = (
            np.minimum.reduceat(first, cuts)[shape],
            np.maximum.reduceat(last, cuts)[shape],
        )
    for start, stop in spans:
        low = (start - strokes.width - origin) / strokes.scale
        high = (stop + strokes.width - origin) / strokes.scale
        kept = np.flatnonzero((last >= low) & (first <= high))
        yield replace(strokes, segments=lines.take(kept, axis=0)) if len(kept) else None


def _whole(item: Disc | Text | Photo, axis: int, spans: list[_Span]) -> Iterator[_Piece | None]:
    first, last = _span(_extent(item), axis)
    return (item if first < stop and start < last else None for start, stop in spans)


def _extent(item: Disc | Text | Photo) -> Box:
    if isinstance(item, Photo):
        return item.box
    if isinstance(item, Disc):
        return Box(item.x, item.y, 0, 0).shrunk(-item.radius)
    if item.turned:
        baseline = Box(item.x, item.y - (1 - item.anchor) * item.width, 0, item.width)
    else:
        baseline = Box(item.x - item.anchor * item.width, item.y, item.width, 0)
    return baseline.shrunk(-item.size)


def _span(box: Box, axis: int) -> _Span:
    return (box.y, box.bottom) if axis == DOWN else (box.x, box.right)
