"""All that relies on reportlab's private names. pyproject.toml bounds its version for this."""

import zlib
from collections.abc import Callable, Iterable
from typing import Any

from reportlab.pdfbase import pdfdoc


def drop_metadata(canvas: Any) -> None:
    canvas._doc.info.format = lambda _: b"<< >>"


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
