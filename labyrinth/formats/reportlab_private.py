"""All that relies on reportlab's private names. pyproject.toml bounds its version for this."""

import zlib
from collections.abc import Callable, Iterable
from typing import Any

from reportlab.pdfbase import pdfdoc


def drop_metadata(canvas: Any) -> None:
    canvas._doc.info.format = lambda _: b"<< >>"


def set_metadata(canvas: Any, entries: dict[str, Any]) -> None:
    canvas._doc.info.format = pdfdoc.PDFDictionary(entries).format


def add_to_catalogue(canvas: Any, key: str, value: Any) -> None:
    catalogue = canvas._doc.Catalog
    catalogue.__Defaults__ = catalogue.__Defaults__ | {key: value}


def reference(canvas: Any, value: Any) -> Any:
    return canvas._doc.Reference(value)


def stream(canvas: Any, data: bytes, **entries: object) -> Any:
    described = pdfdoc.PDFDictionary(entries | {"Filter": pdfdoc.PDFName("FlateDecode")})
    return reference(canvas, pdfdoc.PDFStream(described, zlib.compress(data)))


def add_font(canvas: Any, name: str, font: Any) -> None:
    canvas._doc.idToObject["BasicFonts"].dict[name] = reference(canvas, font)


def add_colour_spaces(canvas: Any, spaces: dict[str, Any]) -> None:
    """To the last page."""
    page = canvas._doc.Pages.pages[-1]
    for name, space in spaces.items():
        if name not in canvas._doc.idToObject:
            canvas._doc.Reference(space, name)
        page._colorsUsed[name] = name


def font_runs(canvas: Any, font: Any, text: str) -> list[tuple[str, bytes]]:
    """The embedded subsets that spell a text. A text object would take five times as long."""
    runs = font.splitString(text, canvas._doc)
    return [(font.getSubsetInternalName(subset, canvas._doc), codes) for subset, codes in runs]


def rewrite_last_page(canvas: Any, rewrite: Callable[[str], Iterable[bytes]]) -> None:
    """Feed a page's content straight to the compressor.

    Through the canvas, a mural's worth of path data would be held as text three times over, and
    compressed at a level that takes longer than all else.
    """
    page, compressor = canvas._doc.Pages.pages[-1], zlib.compressobj(level=1)
    packed = [compressor.compress(part) for part in rewrite(page.stream)]
    flate = pdfdoc.PDFDictionary({"Filter": pdfdoc.PDFName("FlateDecode")})
    page.Contents = pdfdoc.PDFStream(flate, b"".join([*packed, compressor.flush()]))
    page.stream = None
