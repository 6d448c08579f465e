"""PDF. reportlab holds the objects and embeds the fonts, and the pages' content is written here.

Through reportlab's canvas, a mural's path data would be held as text three times over and
compressed at a level that takes longer than all else, and a label would take five times as long.
"""

import io
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, BinaryIO

import numpy as np
from reportlab.pdfbase import pdfdoc
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFStream, PDFString

from labyrinth.base import progress
from labyrinth.base.arrays import Array
from labyrinth.base.inks import Ink, is_grey, process
from labyrinth.base.units import POINT
from labyrinth.formats.numerals import assemble, batches, decimal, word
from labyrinth.formats.pdf_fonts import EmbeddedFonts
from labyrinth.geometry.curves import arc_centres
from labyrinth.model.document import (
    BLACK,
    PRINTING_CONDITION,
    Disc,
    Document,
    Fill,
    Finish,
    Group,
    Item,
    Photo,
    Sheet,
    Strokes,
    Text,
)

_BEZIER_HANDLE = 0.5523  # of the radius, for a quarter circle
_UNIT_CIRCLE = "1 0 m 1 h h 1 0 1 c -h 1 -1 h -1 0 c -1 -h -h -1 0 -1 c h -1 1 -h 1 0 c".replace(
    "h", str(_BEZIER_HANDLE)
)
_BATCH = 4_000
_FORM_UNIT = 100  # of the units of art, which its shared form then spells to a tenth
_DATE = "D:20000101000000+00'00'"  # PDF/X must have one, and the same job gives the same bytes.
_PDFX_METADATA = {
    "CreationDate": _DATE,
    "ModDate": _DATE,
    "GTS_PDFXVersion": "PDF/X-1:2001",
    "GTS_PDFXConformance": "PDF/X-1a:2001",
}
# It names a registered printing condition, so it needs no profile.
_OUTPUT_INTENT = {
    "OutputConditionIdentifier": PRINTING_CONDITION,
    "OutputCondition": "SWOP, coated paper",
    "Info": "U.S. Web Coated (SWOP)",
    "RegistryName": "http://www.color.org",
}


def write(document: Document, file: BinaryIO) -> None:
    pdf = pdfdoc.PDFDocument(compression=1, invariant=1, pdfVersion=(1, 3))
    pages = _PageWriter(pdf, document.finish, shares=len(document.sheets) > 1)
    for sheet in progress.track(document.sheets, len(document.sheets), "Writing pages"):
        pages.add(sheet)
    pages.embed_resources()
    _describe(pdf, document)
    file.write(pdf.format())


def _describe(pdf: Any, document: Document) -> None:
    """Give the file its catalogue and its metadata."""
    pdf.Catalog = PDFDictionary({"Type": PDFName("Catalog"), "Pages": pdf.Reference(pdf.Pages)})
    about = {"Title": document.title or "", "Creator": "labyrinth", "Producer": "ReportLab"}
    pdf.updateSignature(about["Title"])
    if document.finish.pdfx:
        about |= _PDFX_METADATA | {"Title": document.title or "Labyrinth"}
        pdf.info = _strings(about, Trapped="False")
        intent = _strings(_OUTPUT_INTENT, Type="OutputIntent", S="GTS_PDFX")
        pdf.Catalog["OutputIntents"] = PDFArray([intent])
    elif document.title is None:
        pdf.info = _NoMetadata()
    else:
        pdf.info = _strings(about)
        pdf.Catalog["ViewerPreferences"] = PDFDictionary({"PrintScaling": PDFName("None")})


def _strings(texts: dict[str, str], **names: str) -> Any:
    entries = {key: PDFString(text) for key, text in texts.items()}
    return PDFDictionary(entries | {key: PDFName(name) for key, name in names.items()})


class _NoMetadata(pdfdoc.PDFObject):  # type: ignore[misc]
    def format(self, _: object) -> bytes:
        return b"<< >>"  # `FORMATS` knows our files by this spelling.


class _PageWriter:
    """Draws items in points from the bottom left, so that readers see true type sizes."""

    def __init__(self, pdf: Any, finish: Finish, shares: bool) -> None:
        self._shares = shares
        self._pdf, self._finish, self._fonts = pdf, finish, EmbeddedFonts(pdf)
        self._spots: dict[str, tuple[str, Ink]] = {}
        # Photos and shapes that pages share: each one's name, and what it was made from.
        self._shared: dict[object, tuple[str, object]] = {}
        self._objects: dict[str, Any] = {}
        self._resources = PDFDictionary()  # which all pages share
        self._scale, self._height = 1.0, 0.0  # of the page in hand

    def add(self, sheet: Sheet) -> None:
        self._scale = 1 / (POINT * sheet.reduction)
        width, height, bleed = (self._scale * it for it in (sheet.width, sheet.height, sheet.bleed))
        self._height = height
        page = {
            "Type": PDFName("Page"),
            "Parent": self._pdf.Reference(self._pdf.Pages),
            "Resources": self._pdf.Reference(self._resources),
            "Contents": _stream(_content(self._operators(sheet.items))),
            "MediaBox": PDFArray([0, 0, width, height]),
        }
        if bleed or self._finish.pdfx:
            page["BleedBox"] = page["MediaBox"]
            page["TrimBox"] = PDFArray([bleed, bleed, width - bleed, height - bleed])
        self._pdf.addPage(PDFDictionary(page))

    def embed_resources(self) -> None:
        self._resources["Font"] = self._fonts.embed()
        if spaces := {name: _separation(ink) for name, ink in self._spots.values()}:
            self._resources["ColorSpace"] = PDFDictionary(spaces)
        if self._objects:
            self._resources["XObject"] = PDFDictionary(self._objects)

    def _operators(self, items: Iterable[Item]) -> Iterator[str | Strokes]:
        """Lines of content. Strokes stand for their paths, which `_content` spells in bulk."""
        scale = self._scale
        for item in items:
            match item:
                case Strokes(repeats=True, filled=True) if self._shares:
                    (x, y), size = self._point(item.x, item.y), item.scale * scale * _FORM_UNIT
                    name = self._held(id(item.segments), item.segments, _form)
                    place = f"{size:.6f} 0 0 {-size:.6f} {x:.4f} {y:.4f} cm"
                    yield f"q {self._colour(item.colour)} {place} /{name} Do Q"
                case Strokes():
                    colour = self._colour(item.colour, stroke=not item.filled)
                    width = "" if item.filled else f"{item.width:.4f} w "
                    yield f"q {scale:.9f} 0 0 {-scale:.9f} 0 {self._height:.4f} cm {width}{colour}"
                    yield from (item, "Q")
                case Disc():
                    (x, y), radius = self._point(item.x, item.y), f"{item.radius * scale:.3f}"
                    place = f"{radius} 0 0 {radius} {x:.3f} {y:.3f} cm"
                    yield f"q {self._colour(item.colour)} {place} {_UNIT_CIRCLE} f Q"
                case Fill():
                    yield f"{self._colour(item.colour)} {self._rectangle(*item.box)} f"
                case Photo():
                    yield self._photo(item)
                case Text(text=""):
                    pass
                case Text():
                    yield self._outlines(item) if self._finish.outline_text else self._text(item)
                case Group():
                    yield f"q {self._rectangle(*item.clip)} W n" if item.clip else "q"
                    yield from self._operators(item.items)
                    yield "Q"

    def _colour(self, colour: str, stroke: bool = False) -> str:
        """Greys stay out of RGB, which printers would mix from four inks."""
        finish = self._finish
        if colour == BLACK and type(colour) is str and not finish.pdfx:  # Most words are.
            return "0 G" if stroke else "0 g"
        colour = str(colour) if finish.screen else colour
        if isinstance(colour, Ink) and colour.spot:
            name, _ = self._spots.setdefault(colour.spot, (f"INK{len(self._spots)}", colour))
            operator = f"/{name} cs {colour.tint:g} scn"
        elif isinstance(colour, Ink) or finish.pdfx or (finish.cmyk and not is_grey(colour)):
            operator = " ".join(f"{share:.4g}" for share in process(colour)) + " k"
        else:
            levels = [f"{level / 255:.3g}" for level in bytes.fromhex(colour[1:])]
            operator = f"{levels[0]} g" if is_grey(colour) else f"{' '.join(levels)} rg"
        return operator.upper() if stroke else operator

    def _held(self, key: object, source: Any, make: Callable[[Any], Any]) -> str:
        """The name of an object that is written once. Its source is kept, to keep its id."""
        if key not in self._shared:
            self._shared[key] = (name := f"Art{len(self._shared)}"), source
            self._objects[name] = self._pdf.Reference(make(source))
        return self._shared[key][0]

    def _image(self, photo: Photo) -> Any:
        from PIL import Image, ImageOps

        from labyrinth.base.pictures import separated

        given, ink, finish = Image.open(io.BytesIO(photo.data)), photo.ink, self._finish
        picture = given.convert(given.mode[:-1]) if "A" in given.mode else given
        space, for_press = None, finish.pdfx or finish.cmyk
        if picture.mode == "L" and isinstance(ink, Ink) and not finish.screen:
            picture, space = ImageOps.invert(picture), _separation(ink) if ink.spot else None
            plates = [picture.point(lambda level, it=it: round(level * it)) for it in ink.cmyk]
            picture = picture if ink.spot else Image.merge("CMYK", plates)
        elif picture.mode == "L" and ink != BLACK:
            picture = ImageOps.colorize(picture, ink, "white")
        picture = separated(picture) if for_press and picture.mode == "RGB" else picture
        if picture is given and given.format == "JPEG":
            image = pdfdoc.PDFImageXObject("photo")
            image.loadImageFromJPEG(io.BytesIO(photo.data))
            return image
        about = {"Subtype": PDFName("Image"), "Width": given.width, "Height": given.height}
        if "A" in given.mode:  # PDF/X-1a allows a stencil, but no transparency.
            hidden = given.getchannel("A").point(lambda alpha: 255 - alpha).convert("1")
            stencil = _stream([hidden.tobytes()], ImageMask="true", **about)
            about["Mask"] = self._pdf.Reference(stencil)
        space = space or PDFName("Device" + ("Gray" if picture.mode == "L" else picture.mode))
        return _stream([picture.tobytes()], ColorSpace=space, BitsPerComponent=8, **about)

    def _photo(self, photo: Photo) -> str:
        name, box = self._held((photo.data, photo.ink), photo, self._image), photo.box
        size = f"{box.width * self._scale:.3f} 0 0 {box.height * self._scale:.3f}"
        x, y = self._point(box.x, box.bottom)
        return f"q {size} {x:.3f} {y:.3f} cm /{name} Do Q"

    def _text(self, text: Text) -> str:
        sin, cos = int(text.turned), int(not text.turned)
        x, y = self._point(*text.on_sheet(0, 0))
        place, size = f"{cos} {sin} {-sin} {cos} {x:.4f} {y:.4f} Tm", text.size * self._scale
        runs = self._fonts.runs(text.font, text.text)
        shown = " ".join(f"{name} {size:.4f} Tf <{codes.hex()}> Tj" for name, codes in runs)
        return f"{self._colour(text.colour)} BT {place} {shown} ET"

    def _outlines(self, text: Text) -> str:
        steps = [
            " ".join("{:.3f} {:.3f}".format(*self._point(*point)) for point in step)
            + (" m" if not index else " l" if len(step) == 1 else " c")
            for contour in text.contours()
            for index, step in enumerate(contour)
        ]
        return "\n".join([self._colour(text.colour), *steps, "f"]) if steps else ""

    def _point(self, x: float, y: float) -> tuple[float, float]:
        return x * self._scale, self._height - y * self._scale

    def _rectangle(self, x: float, y: float, width: float, height: float) -> str:
        left, bottom = self._point(x, y + height)
        return f"{left:.3f} {bottom:.3f} {width * self._scale:.3f} {height * self._scale:.3f} re"


def _stream(parts: Iterable[bytes], **entries: object) -> Any:
    compressor = zlib.compressobj(level=1)
    packed = b"".join(map(compressor.compress, parts)) + compressor.flush()
    return PDFStream(PDFDictionary({"Filter": PDFName("FlateDecode"), **entries}), packed)


def _form(rings: Array) -> Any:
    """Filled shapes, in whatever colour is in force where they are drawn."""
    shapes = Strokes(rings, 0, scale=1 / _FORM_UNIT, filled=True)
    reach = float(abs(rings).max()) / _FORM_UNIT + 1
    box = PDFArray([-reach, -reach, reach, reach])
    return _stream(_content([shapes]), Subtype=PDFName("Form"), BBox=box, Resources=PDFDictionary())


def _separation(ink: Ink) -> Any:
    name = "".join(chr(b) if bytes([b]).isalnum() else f"#{b:02X}" for b in ink.spot.encode())
    ramp = {"Domain": [0, 1], "C0": [0, 0, 0, 0], "C1": list(ink.cmyk)}
    tint = {"FunctionType": 2, "N": 1} | {key: PDFArray(it) for key, it in ramp.items()}
    return PDFArray([PDFName("Separation"), f"/{name}", PDFName("DeviceCMYK"), PDFDictionary(tint)])


def _content(parts: Iterable[str | Strokes]) -> Iterator[bytes]:
    """Short paths are spelled many at a time, since a page of answers has hundreds."""
    waiting, count = list[tuple[Array, Array, Array]](), 0
    between = [bytearray(b"1 J 1 j\n")]  # what comes before, between and after the waiting paths
    for part in parts:
        if isinstance(part, str):
            between[-1] += part.encode() + b"\n"
            continue
        total = len(part.segments) // _BATCH + 1
        for batch in progress.track(batches(part, _BATCH), total, "Drawing"):
            waiting.append(batch)
            between.append(bytearray(b"f\n" if part.filled else b"S\n"))
            if (count := count + len(batch[0])) >= _BATCH:
                yield _spelled(waiting, between)
                waiting, between, count = [], [bytearray()], 0
    yield _spelled(waiting, between) if waiting else bytes(between[0])


def _spelled(paths: list[tuple[Array, Array, Array]], between: list[bytearray]) -> bytes:
    ends, bend, starts = map(np.concatenate, zip(*paths, strict=True))
    words = decimal(ends[:, 0], " ", starts) + decimal(ends[:, 1], " m ", starts)
    curved = bend != 0
    if curved.any():
        spokes = ends - np.tile(arc_centres(np.column_stack([ends, bend])), 2)
        tangents = spokes[:, [1, 0, 3, 2]] * [-1, 1, 1, -1]
        reach = 4 / 3 * np.tan(bend * np.pi / 8)[:, None]
        for column in np.rint((ends + reach * tangents) / 10).astype(np.int64).T:
            words += decimal(10 * column, " ", curved)
    operators = np.where(curved, word("c\n"), word("l\n"))
    operators[np.cumsum([len(path[0]) for path in paths]) - 1] |= word("\0\0|")
    data = assemble([*words, *decimal(ends[:, 2]), *decimal(ends[:, 3]), operators])
    return b"".join(chain(*zip(between, data.split(b"|"), strict=True)))
