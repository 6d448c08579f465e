"""The fonts that are measured for layout and embedded in output."""

import hashlib
import io
import struct
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import read_bytes

CAP_HEIGHT = 0.72  # of the type size


@dataclass(frozen=True, eq=False)
class Font:
    name: str
    bold: bool
    data: bytes
    parsed: Any  # reportlab's TTFont

    def can_set(self, text: str) -> bool:
        return all(self.parsed.face.charToGlyph.get(ord(character)) for character in text)

    def width(self, text: str, size: float) -> float:
        """The text's width at this size. A character that the font lacks is an error."""
        return size * _unit_width(self, text)


@lru_cache(maxsize=50_000)
def _unit_width(font: Font, text: str) -> float:
    for character in () if font.can_set(text) else text:
        if not font.can_set(character):
            name = unicodedata.name(character, "unnamed").lower()
            raise LabyrinthError(
                f"The font {font.name} has no glyph for '{character}' "
                f"(U+{ord(character):04X}, {name}). Give --font a TrueType file that has it."
            )
    return float(font.parsed.stringWidth(text, 1))


def regular() -> Font:
    return _noto_sans("notos", bold=False)


def bold() -> Font:
    return _noto_sans("notosbo", bold=True)


def display(path: Path | None) -> Font:
    """The font of titles and labels: the user's, or else the bold one."""
    if path is None:
        return bold()
    from reportlab.pdfbase.ttfonts import TTFError

    try:
        return _parse(read_bytes(path, limits.MAX_FONT_BYTES), path.name, bold=False)
    except (TTFError, struct.error, LookupError, UnicodeError):
        raise LabyrinthError(
            f"{path} cannot be embedded. Give --font a TrueType (.ttf) file; PostScript "
            "outlines, and fonts that forbid embedding, do not work."
        ) from None


@cache
def _noto_sans(code: str, bold: bool) -> Font:
    import pymupdf_fonts

    return _parse(pymupdf_fonts.myfont(code), "Noto Sans", bold)


@cache
def _parse(data: bytes, name: str, bold: bool) -> Font:
    from reportlab.pdfbase.ttfonts import TTFont

    return Font(name, bold, data, TTFont(hashlib.sha256(data).hexdigest()[:12], io.BytesIO(data)))
