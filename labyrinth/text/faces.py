"""Font files: the user's, the built-in ones behind it, and which has each character."""

import io
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from labyrinth.base.errors import LabyrinthError

# Regular and bold, as pymupdf-fonts names them: Noto Sans, FiraGO, and Noto's symbols.
BUILT_IN = (
    ("notos", "notosbo"),
    ("figo", "figbo"),
    ("symbol2", "symbol2"),
    ("symbol1", "symbol1"),
    ("math", "math"),
)
_WEIGHTS = 400, 700
_NO_EMBEDDING, _BITMAPS_ONLY = 0x2, 0x200  # of fsType
_POSTSCRIPT_NAME = 6


@dataclass(frozen=True, eq=False)
class FontFile:
    name: str
    data: bytes


@dataclass(frozen=True, eq=False)
class Face:
    """One font at one weight."""

    name: str
    shaper: Any  # HarfBuzz's Font
    em: int

    def has(self, text: str) -> bool:
        return all(self.shaper.get_nominal_glyph(ord(c)) or _needs_no_glyph(c) for c in text)


@cache
def font_file(data: bytes, name: str) -> FontFile:
    """HarfBuzz takes any bytes, and would draw a damaged font as blanks."""
    from fontTools.ttLib import TTFont

    try:
        font = TTFont(io.BytesIO(data), fontNumber=0)
        tables = {tag for tag in list(font.reader.keys()) if font.reader[tag]}
        rights = font["OS/2"].fsType if "OS/2" in tables else 0
        sound = font.flavor is None and font.getBestCmap() and tables & {"glyf", "CFF ", "CFF2"}
    except Exception:  # fontTools has no one error for a damaged file.
        sound, rights = False, 0
    if not sound:
        raise LabyrinthError(
            f"{name} cannot be embedded: it is no whole font of outlines. "
            "Give --font a .ttf, .otf or .ttc file."
        )
    if rights & 0xF == _NO_EMBEDDING or rights & _BITMAPS_ONLY:
        raise LabyrinthError(f"{name} cannot be embedded: its licence forbids it. Use another.")
    return FontFile(name, data)


@cache
def built_in_data(code: str) -> bytes:
    import pymupdf_fonts

    return bytes(pymupdf_fonts.myfont(code))


def chain(own: FontFile | None, bold: bool) -> Iterator[Face]:
    """The faces to try in turn. Each is loaded only when it is reached."""
    if own:
        yield _face(own.data, bold)
    for codes in BUILT_IN:
        yield _face(built_in_data(codes[bold]), bold)


def lacking(text: str, own: FontFile | None, bold: bool) -> str:
    """The first character that no face has, if there is one."""
    return next((c for c in text if not any(face.has(c) for face in chain(own, bold))), "")


@cache
def _face(data: bytes, bold: bool) -> Face:
    import uharfbuzz

    face = uharfbuzz.Face(data)
    shaper = uharfbuzz.Font(face)
    name = "".join(filter(str.isalnum, face.get_name(_POSTSCRIPT_NAME) or "")) or "Font"
    if any(axis.tag == "wght" for axis in face.axis_infos):
        # The default weight of a variable font may be a hairline.
        shaper.set_variations({"wght": _WEIGHTS[bold]})
        name += f"-wght{_WEIGHTS[bold]}"
    return Face(name.encode("ascii", "ignore").decode(), shaper, face.upem)


def _needs_no_glyph(character: str) -> bool:
    return unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"
