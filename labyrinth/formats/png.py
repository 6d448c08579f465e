"""PNG: the first page of the PDF, rasterised by pdfium."""

import io
import math
from dataclasses import replace
from typing import BinaryIO

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import INCH
from labyrinth.formats import pdf
from labyrinth.model.document import Document, Finish

_USUAL_DPI = 300
_USUAL_PIXELS = 36_000_000


def resolution(width: float, height: float, dpi: float | None) -> float:
    """The dots per inch for a sheet of this size: those asked for, or a sensible number."""
    square_inches = width * height / INCH**2
    if dpi is None:
        return min(_USUAL_DPI, math.sqrt(_USUAL_PIXELS / square_inches))
    if dpi**2 * square_inches > limits.MAX_PNG_PIXELS:
        most = math.floor(math.sqrt(limits.MAX_PNG_PIXELS / square_inches))
        raise LabyrinthError(
            f"At {dpi:g} dpi this PNG is past the limit of {limits.MAX_PNG_PIXELS:,} pixels. "
            f"Use --dpi {most} or less, or write PDF or SVG."
        )
    return dpi


def write(document: Document, file: BinaryIO) -> None:
    import pypdfium2
    from PIL import PngImagePlugin

    sheet = document.sheets[0]
    dpi = resolution(sheet.width, sheet.height, document.dpi)
    page = io.BytesIO()
    pdf.write(replace(document, sheets=(sheet,), finish=Finish(screen=True)), page)
    opened = pypdfium2.PdfDocument(page.getvalue())
    try:
        paper = 255, 255, 255, 0 if document.finish.transparent else 255
        scale = dpi / 72 * sheet.reduction
        picture = opened[0].render(scale=scale, fill_color=paper, maybe_alpha=False).to_pil()
        about = PngImagePlugin.PngInfo()
        about.add_text("Software", "labyrinth")
        picture.save(file, "PNG", dpi=(dpi, dpi), pnginfo=about, compress_level=3)
    finally:
        opened.close()
