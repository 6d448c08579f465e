"""The fonts that are measured for layout and embedded in output.

Plain text in the built-in font is set a glyph to a character, which needs no shaping library.
All else goes through `shaping`.
"""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from labyrinth.base import limits
from labyrinth.base.files import read_bytes
from labyrinth.text import faces, words

if TYPE_CHECKING:
    from labyrinth.text.shaping import Cluster

CAP_HEIGHT = 0.72  # of the type size

# Latin, Greek, Cyrillic and common signs, without marks that combine or steer.
_PLAIN = re.compile(
    r"[ -~\xa0-\xac\xae-\u02ff\u0370-\u0482\u048a-\u052f\u1e00-\u1fff\u2010-\u2027\u2030-\u205e"
    r"\u20a0-\u20bf\u2100-\u2212]*"
)

_own: ContextVar[tuple[Path, faces.FontFile] | None] = ContextVar("font", default=None)


@dataclass(frozen=True, eq=False)
class Font:
    """The user's font, if any, with the built-in ones behind it."""

    own: faces.FontFile | None
    bold: bool
    language: str
    # Placed labels are remembered by their font, so the user's names for them must be part of it.
    label_names: tuple[tuple[str, str], ...]

    @property
    def data(self) -> bytes:
        """Of the built-in font that sets plain text."""
        return faces.built_in_data(faces.BUILT_IN[0][self.bold])

    @property
    def parsed(self) -> Any:
        """That font, as reportlab's TTFont."""
        return _parsed(faces.BUILT_IN[0][self.bold])

    def is_plain(self, text: str) -> bool:
        if self.own or not _PLAIN.fullmatch(text):
            return False
        return text.isascii() or all(map(self.parsed.face.charToGlyph.get, map(ord, text)))

    def can_set(self, text: str) -> bool:
        text = words.one_line(text)
        return self.is_plain(text) or not faces.lacking(text, self.own, self.bold)

    def width(self, text: str, size: float) -> float:
        """The text's width at this size. A character that no font has is an error."""
        return size * _unit_width(self, text)

    def shaped(self, text: str) -> tuple["Cluster", ...]:
        """From left to right."""
        from labyrinth.text import shaping

        return shaping.clusters(text, self.own, self.bold, self.language, self.is_plain(text))


@lru_cache(maxsize=50_000)
def _unit_width(font: Font, text: str) -> float:
    text = words.one_line(text)
    if font.is_plain(text):
        return float(font.parsed.stringWidth(text, 1))
    return sum(cluster.advance for cluster in font.shaped(text))


@contextmanager
def using(path: Path | None) -> Iterator[None]:
    """Set all text inside in the user's font."""
    token = _own.set((path, _file(path)) if path else None)
    try:
        yield
    finally:
        _own.reset(token)


def regular() -> Font:
    return _font(bold=False)


def bold() -> Font:
    return _font(bold=True)


def _file(path: Path) -> faces.FontFile:
    if (own := _own.get()) and own[0] == path:
        return own[1]
    return faces.font_file(read_bytes(path, limits.MAX_FONT_BYTES), str(path))


def _font(bold: bool) -> Font:
    own = _own.get()
    return _shared_font(own and own[1], bold, words.language(), words.label_names())


_shared_font = cache(Font)


@cache
def _parsed(code: str) -> Any:
    from reportlab.pdfbase.ttfonts import TTFont

    return TTFont(f"labyrinth-{code}", io.BytesIO(faces.built_in_data(code)))
