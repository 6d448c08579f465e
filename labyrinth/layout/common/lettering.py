"""Text as lines, for machines that cannot set type."""

from functools import cache
from typing import Any

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.model.document import Text
from labyrinth.text.fonts import CAP_HEIGHT

_HERSHEY_BASELINE, _HERSHEY_CAP_HEIGHT = 9, 21
_PLAIN = str.maketrans("–·×…", "--x.")
_CURVE_STEPS = np.linspace(0, 1, 7)[1:, None]


def single_strokes(text: Text) -> list[Array]:
    """Polylines for a pen. Hershey's strokes cover ASCII; other text is drawn in outline."""
    plain = text.text.translate(_PLAIN)
    if not plain.isascii():
        return outlines(text)
    lines, advance = [], 0.0
    for glyph in _hershey().glyphs_for_text(plain):
        origin = [glyph.left_offset - advance, _HERSHEY_BASELINE]
        lines += [np.array(stroke, float) - origin for stroke in glyph.strokes if len(stroke) > 1]
        advance += glyph.char_width
    scale = [text.width / max(advance, 1), CAP_HEIGHT * text.size / _HERSHEY_CAP_HEIGHT]
    return [np.column_stack(text.on_sheet(*(line * scale).T)) for line in lines]


def outlines(text: Text) -> list[Array]:
    """The closed contours of the glyphs."""
    rings = []
    for (start,), *steps in text.contours():
        ring = [start]
        for step in steps:
            ring += step if len(step) == 1 else _flattened(ring[-1], *step)
        if len(ring) > 2:
            rings.append(np.array(ring if ring[-1] == start else [*ring, start]))
    return rings


def _flattened(*controls: tuple[float, float]) -> list[tuple[float, float]]:
    a, b, c, d, t = *np.array(controls), _CURVE_STEPS
    points = (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d
    return [(x, y) for x, y in points.tolist()]


@cache
def _hershey() -> Any:
    from HersheyFonts import HersheyFonts

    font = HersheyFonts()
    font.load_default_font("futural")
    return font
