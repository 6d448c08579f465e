"""Text as lines, for machines that cannot set type."""

import io
from functools import cache
from typing import Any

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.model.document import Text
from labyrinth.text.fonts import CAP_HEIGHT, Font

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
    return [_placed(line * scale, text) for line in lines]


def outlines(text: Text) -> list[Array]:
    """The closed contours of the glyphs. Outer ones run clockwise on the sheet."""
    rings, advance = [], 0.0
    for character in text.text:
        rings += [
            _placed(ring * text.size + [advance, 0], text)
            for ring in _contours(text.font, character)
        ]
        advance += text.font.width(character, text.size)
    return rings


def _placed(points: Array, text: Text) -> Array:
    along, down = points[:, 0] - text.anchor * text.width, points[:, 1]
    x, y = (down, -along) if text.turned else (along, down)
    return np.column_stack([text.x + x, text.y + y])


@cache
def _hershey() -> Any:
    from HersheyFonts import HersheyFonts

    font = HersheyFonts()
    font.load_default_font("futural")
    return font


@cache
def _loaded(font: Font) -> Any:
    from fontTools.ttLib import TTFont

    return TTFont(io.BytesIO(font.data), fontNumber=0)


@cache
def _contours(font: Font, character: str) -> list[Array]:
    """A glyph's contours, in units of the type size with y down."""
    from fontTools.pens.basePen import BasePen

    rings: list[list[Any]] = []

    class Flattener(BasePen):  # type: ignore[misc]
        def _moveTo(self, point: Any) -> None:
            rings.append([point])

        def _lineTo(self, point: Any) -> None:
            rings[-1].append(point)

        def _curveToOne(self, *controls: Any) -> None:
            a, b, c, d, t = *np.array([rings[-1][-1], *controls]), _CURVE_STEPS
            rings[-1].extend((1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d)

    loaded = _loaded(font)
    glyphs = loaded.getGlyphSet()
    glyphs[loaded.getBestCmap()[ord(character)]].draw(Flattener(glyphs))
    scale = np.array([1, -1]) / loaded["head"].unitsPerEm
    return [np.array([*ring, ring[0]]) * scale for ring in rings if len(ring) > 2]
