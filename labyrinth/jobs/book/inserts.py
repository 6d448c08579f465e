"""The user's own PDF pages, bound into a book as they are."""

import io
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from labyrinth.base import limits, notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import read_bytes
from labyrinth.base.units import POINT
from labyrinth.jobs.book.contents import Contents
from labyrinth.model.document import PRINTING_CONDITION

_TOLERANCE = 0.6  # mm; programs round A4 differently
_DRAWN_WITH = ("/Resources", "/Group")  # of a page
_SETS_RGB = re.compile(rb"[0-9.]\s+(?:rg|RG)\b|/DeviceRGB")

PdfPage = Any  # pypdf's


def read_pages(contents: Contents) -> dict[Path, list[PdfPage]]:
    options = contents.options
    named = options.front_pages, *(it.pages for it in contents.sections), options.back_pages
    return {path: _read(contents, path) for path in named if path}


def bound(book: bytes, own: Mapping[int, PdfPage]) -> bytes:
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


def _read(contents: Contents, path: Path) -> list[PdfPage]:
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
        _check_for_press(reader, path, contents.look.sheet.pdfx)
        return list(reader.pages)


def _check_for_press(reader: Any, path: Path, pdfx: bool) -> None:
    """Pages are never converted, so a book cannot claim PDF/X-1a unless they already are that."""
    parts = list(_parts([page.get(key) for page in reader.pages for key in _DRAWN_WITH]))
    faults = [f"does not embed the font {name}" for name in sorted(set(_unembedded(parts)))[:3]]
    faults += ["uses transparency"] * any(_is_transparent(part, pdfx) for part in parts)
    faults += [f"has the output intent {name}, unlike the book" for name in _intents(reader)]
    if not pdfx:
        for fault in faults:
            notes.warn(f"{path} {fault}, and a printer may refuse it or change its look.")
        return
    faults += ["uses RGB colours"] * _uses_rgb(reader, parts)
    if not str(_entry(reader.metadata or {}, "/GTS_PDFXVersion")).startswith("PDF/X-1"):
        faults.insert(0, "does not declare that standard")
    if faults:
        raise LabyrinthError(
            f"{path} is not PDF/X-1a as the book is: it {'; it '.join(faults)}. "
            f"Export it as that, for {PRINTING_CONDITION} (SWOP), or leave out --pdfx."
        )


def _parts(waiting: list[Any]) -> Iterator[Any]:
    """Every value inside these, once, at any depth: forms and patterns nest their resources."""
    seen = set()
    while waiting:
        part = waiting.pop()
        part = part.get_object() if hasattr(part, "get_object") else part
        if id(part) not in seen:
            seen.add(id(part))
            yield part
            if isinstance(part, dict | list):
                waiting += part.values() if isinstance(part, dict) else part


def _unembedded(parts: list[Any]) -> Iterator[str]:
    for font in parts:
        # A composite font is embedded through its descendants, which are among the parts too.
        is_simple = (
            isinstance(font, dict) and "/BaseFont" in font and "/DescendantFonts" not in font
        )
        if is_simple and not any("/FontFile" in key for key in _entry(font, "/FontDescriptor")):
            yield str(font["/BaseFont"]).lstrip("/")


def _is_transparent(part: Any, pdfx: bool) -> bool:
    """Many programs declare a transparency group and never use it. Only PDF/X forbids that."""
    return isinstance(part, dict) and (
        _entry(part, "/SMask") not in ({}, "/None")
        or _entry(part, "/BM") not in ({}, "/Normal", "/Compatible")
        or any(part[opacity] < 1 for opacity in ("/CA", "/ca") if opacity in part)
        or (pdfx and _entry(part, "/S") == "/Transparency")
    )


def _intents(reader: Any) -> list[str]:
    """The printing conditions that the file was made for, apart from the book's own."""
    intents = (it.get_object() for it in _entry(reader.root_object, "/OutputIntents"))
    names = (str(_entry(it, "/OutputConditionIdentifier") or "Custom") for it in intents)
    return [name for name in names if name.replace(" ", "") != PRINTING_CONDITION.replace(" ", "")]


def _uses_rgb(reader: Any, parts: list[Any]) -> bool:
    forms = [it for it in parts if isinstance(it, dict) and _entry(it, "/Subtype") == "/Form"]
    drawings: list[Any] = [*forms, *(page.get_contents() for page in reader.pages)]
    return any(part in ("/DeviceRGB", "/CalRGB") for part in parts) or any(
        _SETS_RGB.search(drawing.get_data()) for drawing in drawings if drawing is not None
    )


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
