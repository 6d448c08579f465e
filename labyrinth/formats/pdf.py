"""PDF, through reportlab."""

import io
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any, BinaryIO

import numpy as np
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfgen.canvas import Canvas

from labyrinth.base import progress
from labyrinth.base.arrays import Array
from labyrinth.base.units import POINT
from labyrinth.formats import reportlab_private
from labyrinth.formats.numerals import assemble, batches, decimal, word
from labyrinth.formats.pdf_fonts import ShapedFonts
from labyrinth.formats.pdf_press import Colours, declare_pdfx
from labyrinth.geometry.curves import arc_centres
from labyrinth.model.document import (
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
    leaves,
)
from labyrinth.text import fonts

_BEZIER_HANDLE = 0.5523  # of the radius, for a quarter circle
_UNIT_CIRCLE = "1 0 m 1 h h 1 0 1 c -h 1 -1 h -1 0 c -1 -h -h -1 0 -1 c h -1 1 -h 1 0 c".replace(
    "h", str(_BEZIER_HANDLE)
)
_BATCH = 4_000
_PLACEHOLDER = "%strokes"


def write(document: Document, file: BinaryIO) -> None:
    # Left to itself, reportlab names an unembedded Helvetica on every page.
    default = _registered(fonts.regular()).fontName
    canvas = Canvas(file, invariant=1, pageCompression=1, initialFontName=default)
    canvas.setTitle(document.title or "")
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setCreator("labyrinth")
    if document.finish.pdfx:
        declare_pdfx(canvas, document.title or "Labyrinth")
    elif document.title is None:
        reportlab_private.drop_metadata(canvas)
    else:
        canvas.setViewerPreference("PrintScaling", "None")
    painter = _Painter(canvas, document.finish)
    for sheet in progress.track(document.sheets, len(document.sheets), "Writing pages"):
        _page(painter, sheet)
    painter.shaped.embed(canvas)
    canvas.save()


def _page(painter: "_Painter", sheet: Sheet) -> None:
    canvas, scale = painter.canvas, 1 / (POINT * sheet.reduction)
    width, height, bleed = sheet.width * scale, sheet.height * scale, sheet.bleed * scale
    canvas.setPageSize((width, height))
    boxed = bleed or painter.finish.pdfx
    canvas.setBleedBox((0, 0, width, height) if boxed else None)
    canvas.setTrimBox((bleed, bleed, width - bleed, height - bleed) if boxed else None)
    canvas.addLiteral("1 J 1 j")
    painter.scale, painter.height = scale, height
    painter.paint(sheet.items)
    canvas.showPage()
    painter.colours.declare(canvas)
    strokes = [item for item in leaves(sheet.items) if isinstance(item, Strokes)]
    reportlab_private.rewrite_last_page(canvas, lambda stream: _content(stream, strokes))


def _content(stream: str, strokes: list[Strokes]) -> Iterator[bytes]:
    """Short paths are spelled many at a time, since a page of answers has hundreds."""
    first, *rest = stream.encode("latin-1").split(_PLACEHOLDER.encode())
    waiting, between, count = list[tuple[Array, Array, Array]](), [first], 0
    for item, following in zip(strokes, rest, strict=True):
        total = len(item.segments) // _BATCH + 1
        for batch in progress.track(batches(item, _BATCH), total, "Drawing"):
            waiting.append(batch)
            between.append(b"f\n" if item.filled else b"S\n")
            if (count := count + len(batch[0])) >= _BATCH:
                yield _spelled(waiting, between)
                waiting, between, count = [], [b""], 0
        between[-1] += following
    yield _spelled(waiting, between) if waiting else between[0]


def _spelled(paths: list[tuple[Array, Array, Array]], between: list[bytes]) -> bytes:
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


class _Painter:
    """Draws items in points from the bottom left, so that readers see true type sizes."""

    def __init__(self, canvas: Any, finish: Finish) -> None:
        self.canvas, self.finish = canvas, finish
        self.colours, self.shaped = Colours(finish), ShapedFonts()
        self.scale, self.height = 1.0, 0.0  # of the page in hand

    def paint(self, items: Iterable[Item]) -> None:
        canvas, scale, ink = self.canvas, self.scale, self.colours.operator
        for item in items:
            match item:
                case Strokes():
                    colour = ink(item.colour, stroke=not item.filled)
                    width = "" if item.filled else f"{item.width:.4f} w "
                    canvas.addLiteral(
                        f"q {scale:.9f} 0 0 {-scale:.9f} 0 {self.height:.4f} cm "
                        f"{width}{colour}\n{_PLACEHOLDER}\nQ"
                    )
                case Disc():
                    (x, y), radius = self._point(item.x, item.y), f"{item.radius * scale:.3f}"
                    place = f"{radius} 0 0 {radius} {x:.3f} {y:.3f} cm"
                    canvas.addLiteral(f"q {ink(item.colour)} {place} {_UNIT_CIRCLE} f Q")
                case Fill():
                    canvas.addLiteral(f"{ink(item.colour)} {self._rectangle(*item.box)} f")
                case Photo(box):
                    size = box.width * scale, box.height * scale
                    picture = ImageReader(io.BytesIO(item.jpeg))
                    canvas.drawImage(picture, *self._point(box.x, box.bottom), *size)
                case Text(text=""):
                    pass
                case Text() if self.finish.outline_text:
                    self._outlines(item)
                case Text():
                    self._text(item)
                case Group():
                    canvas.addLiteral(f"q {self._rectangle(*item.clip)} W n" if item.clip else "q")
                    self.paint(item.items)
                    canvas.addLiteral("Q")

    def _text(self, text: Text) -> None:
        back = text.anchor * text.width
        sin, cos = int(text.turned), int(not text.turned)
        x, y = self._point(text.x - cos * back, text.y + sin * back)
        place = f"{cos} {sin} {-sin} {cos} {x:.4f} {y:.4f} Tm"
        if text.font.is_plain(text.text):
            runs = reportlab_private.font_runs(self.canvas, _registered(text.font), text.text)
        else:
            runs = self.shaped.runs(text.font.shaped(text.text))
        size = f"{text.size * self.scale:.4f}"
        shown = " ".join(f"{name} {size} Tf <{codes.hex()}> Tj" for name, codes in runs)
        self.canvas.addLiteral(f"{self.colours.operator(text.colour)} BT {place} {shown} ET")

    def _outlines(self, text: Text) -> None:
        steps = [
            " ".join("{:.3f} {:.3f}".format(*self._point(*point)) for point in step)
            + (" m" if not index else " l" if len(step) == 1 else " c")
            for contour in text.contours()
            for index, step in enumerate(contour)
        ]
        if steps:
            self.canvas.addLiteral("\n".join([self.colours.operator(text.colour), *steps, "f"]))

    def _point(self, x: float, y: float) -> tuple[float, float]:
        return x * self.scale, self.height - y * self.scale

    def _rectangle(self, x: float, y: float, width: float, height: float) -> str:
        left, bottom = self._point(x, y + height)
        return f"{left:.3f} {bottom:.3f} {width * self.scale:.3f} {height * self.scale:.3f} re"


@cache
def _registered(font: fonts.Font) -> Any:
    pdfmetrics.registerFont(font.parsed)
    return pdfmetrics.getFont(font.parsed.fontName)
