"""The user's own PDF pages, bound into a book as they are."""

import io
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from labyrinth.base import limits, notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import read_bytes
from labyrinth.base.units import POINT
from labyrinth.jobs.book.contents import Contents

_TOLERANCE = 0.6  # mm; programs round A4 differently

Page = Any  # pypdf's


def read_pages(contents: Contents) -> dict[Path, list[Page]]:
    options = contents.options
    named = options.front_pages, *(it.pages for it in contents.sections), options.back_pages
    return {path: _read(contents, path) for path in named if path}


def bound(book: bytes, own: Mapping[int, Page]) -> bytes:
    """The book with these pages, by number, in place of its own."""
    from pypdf import PdfWriter

    writer, whole = PdfWriter(clone_from=io.BytesIO(book)), io.BytesIO()
    for number, page in own.items():
        with _reading(f"The page that would be number {number}"):
            # Links and form fields mean nothing on paper, and printers refuse them.
            writer.insert_page(page, number - 1, excluded_keys=("/Annots", "/AA", "/B"))
            writer.remove_page(number, clean=True)
    writer.pdf_header = book[:8]
    writer.write(whole)
    return whole.getvalue()


def _read(contents: Contents, path: Path) -> list[Page]:
    from pypdf import PdfReader

    data = read_bytes(path, limits.MAX_PICTURE_BYTES)
    wanted = [side + 2 * contents.bleed for side in (contents.paper.width, contents.paper.height)]
    with _reading(str(path)):
        reader = PdfReader(io.BytesIO(data))
        if reader.is_encrypted:
            raise LabyrinthError(f"{path} is encrypted. Save a copy without a password.")
        if not 0 < len(reader.pages) <= contents.printer.most_pages:
            raise LabyrinthError(f"{path} has {len(reader.pages):,} pages, which no book can take.")
        for number, page in enumerate(reader.pages, 1):
            sides = page.mediabox.width, page.mediabox.height
            size = [abs(side) * page.user_unit * POINT for side in sides]
            size = size[::-1] if page.rotation % 180 else size
            if any(abs(one - other) > _TOLERANCE for one, other in zip(size, wanted, strict=True)):
                raise LabyrinthError(
                    "Page {} of {} is {:.0f}x{:.0f}mm, and the book's pages are {:.0f}x{:.0f}mm. "
                    "Export it at that size.".format(number, path, *size, *wanted)
                )
            if loose := _unembedded(page):
                notes.warn(f"{path} does not embed the font {loose[0]}, and printers want it to.")
        if contents.look.sheet.pdfx and not _is_pdfx(reader.metadata or {}):
            raise LabyrinthError(
                f"{path} is not PDF/X-1a, and its pages are not converted. "
                "Export it as that, or leave out --pdfx."
            )
        return list(reader.pages)


def _is_pdfx(metadata: Mapping[str, Any]) -> bool:
    return "/GTS_PDFXVersion" in metadata and metadata["/GTS_PDFXVersion"].startswith("PDF/X-1")


def _unembedded(page: Page) -> list[str]:
    fonts = [it.get_object() for it in _entry(_entry(page, "/Resources"), "/Font").values()]
    faces = (
        it["/DescendantFonts"][0].get_object() if "/DescendantFonts" in it else it for it in fonts
    )
    return [
        str(face["/BaseFont"]).lstrip("/")
        for face in faces
        if "/BaseFont" in face
        if not any(key.startswith("/FontFile") for key in _entry(face, "/FontDescriptor"))
    ]


def _entry(dictionary: Any, key: str) -> Any:
    return dictionary[key].get_object() if key in dictionary else {}


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """pypdf meets a damaged file with errors of many kinds, and with lines on the terminal."""
    logger = logging.getLogger("pypdf")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    except LabyrinthError:
        raise
    except Exception:
        raise LabyrinthError(f"{name} is damaged or is not a PDF. Save it again.") from None
    finally:
        logger.setLevel(level)
