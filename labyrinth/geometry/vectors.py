"""The shapes in a PDF or SVG, as polygons of flat colour that every format and press can take."""

import io
import logging
from collections.abc import Iterable, Iterator
from contextlib import closing
from ctypes import c_double, c_float, c_int, c_uint
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
import shapely
from PIL import Image
from pypdfium2 import PdfMatrix, raw
from shapely.ops import substring

from labyrinth.base.arrays import Array
from labyrinth.base.inks import WHITE, Ink, mixed
from labyrinth.geometry.regions import Region

STEPS = 10_000  # units along a drawing's longer side

_MOST_SHAPES, _MOST_POINTS = 8_000, 400_000
_CAPS, _JOINS = ("flat", "round", "square"), ("mitre", "round", "bevel")


class Shape(NamedTuple):
    region: Region  # Its polygons may overlap each other.
    colour: str


class NotFlat(Exception):
    """The drawing holds a photograph or a gradient, or is too intricate to be worth its shapes."""


def pdf_of_svg(markup: str) -> bytes:
    from reportlab.graphics import renderPDF
    from svglib.svglib import svg2rlg

    logging.getLogger("svglib").setLevel(logging.CRITICAL + 1)
    try:
        return bytes(renderPDF.drawToString(svg2rlg(io.BytesIO(markup.encode()))))
    except Exception as error:  # svglib has no error of its own for what it cannot convert.
        raise NotFlat from error


def with_inks_marked(data: bytes) -> tuple[bytes, dict[str, Ink]]:
    try:
        return _with_inks_marked(data)
    except Exception:  # pdfium draws many a damaged file that pypdf cannot follow.
        return data, {}


def _with_inks_marked(data: bytes) -> tuple[bytes, dict[str, Ink]]:
    """The first page alone, with each press ink turned into an RGB colour that stands for it.

    pdfium tells every colour as RGB, from which a mix or a spot ink could not be had back.
    """
    from pypdf import PdfWriter
    from pypdf.generic import ContentStream, FloatObject

    marks: dict[tuple[object, ...], str] = {}
    inks: dict[str, Ink] = {}

    def marked(ink: Ink) -> list[FloatObject]:
        free = (it for n in range(256) if (it := f"#{int(ink[1:], 16) ^ n:06x}") not in inks)
        mark = marks.setdefault((ink.cmyk, ink.spot, ink.tint), next(free))
        inks[mark] = ink
        return [FloatObject(level / 255) for level in bytes.fromhex(mark[1:])]

    writer = PdfWriter()
    writer.append(io.BytesIO(data), pages=[0], excluded_fields=["/Annots"])
    page, spaces = writer.pages[0], dict[bool, Any]()
    content = ContentStream(page.get_contents(), writer)
    for index, (values, operator) in enumerate(content.operations):
        is_stroke, verb, ink = operator.isupper(), operator.lower(), None
        if verb == b"cs":
            known: Any = page["/Resources"].get("/ColorSpace", {})  # type: ignore[attr-defined]
            spaces[is_stroke] = known.get_object().get(values[0], values[0]).get_object()
        elif verb == b"k" or (verb in (b"sc", b"scn") and len(values) == 4):
            ink = Ink(tuple(map(float, values)))
        elif verb in (b"sc", b"scn") and spaces[is_stroke][0] == "/Separation":
            _, name, _, ramp = spaces[is_stroke]
            likeness = tuple(map(float, ramp.get_object().get("/C1", ())))
            ink = Ink(likeness, name[1:], float(values[0])) if len(likeness) == 4 else None
        if ink:
            content.operations[index] = marked(ink), b"RG" if is_stroke else b"rg"
    page.replace_contents(content)
    writer.write(file := io.BytesIO())
    return file.getvalue(), inks


def picture(pdf: bytes, side: int) -> Image.Image:
    """The first page, transparent where nothing is drawn."""
    with closing(pypdfium2.PdfDocument(pdf)) as document:
        scale = side / max(document[0].get_size())
        drawn: Image.Image = document[0].render(scale, fill_color=(255, 255, 255, 0)).to_pil()
        return drawn.convert("RGBA")


def shapes(pdf: bytes) -> list[Shape]:
    """What the first page paints, in order, with y running down from its top left corner."""
    with closing(pypdfium2.PdfDocument(pdf)) as document:
        page = document[0]
        left, bottom, right, top = page.get_bbox()
        scale = STEPS / max(right - left, top - bottom)
        upright = PdfMatrix().translate(-left, -top).scale(scale, -scale)
        edge = shapely.box(0, 0, scale * (right - left), scale * (top - bottom))
        reader = _Reader(page, upright)
        reader.paint(page.get_objects(max_depth=1), upright, edge)
        return reader.shapes


def filled(rings: Iterable[Array], even_odd: bool = False) -> Region:
    """The area that these rings of points enclose, however they cross or nest."""
    closed = [np.vstack([ring, ring[:1]]) for ring in rings if len(ring) > 2]
    if len(closed) == 1 and (simple := shapely.Polygon(closed[0])).is_valid:
        return simple
    lines = shapely.union_all([shapely.LineString(ring) for ring in closed])
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(lines)))
    if not len(faces):
        return shapely.Polygon()
    starts, ends = (np.vstack([ring[part] for ring in closed]) for part in np.s_[:-1, 1:])
    windings = []
    for point in shapely.get_coordinates(shapely.point_on_surface(faces)):
        (x0, y0), (x1, y1) = (starts - point).T, (ends - point).T
        turns = np.arctan2(x0 * y1 - x1 * y0, x0 * x1 + y0 * y1).sum() / (2 * np.pi)
        windings.append(round(turns) % 2 if even_odd else round(turns))
    return shapely.union_all(faces[np.flatnonzero(windings)])


class _Reader:
    def __init__(self, page: Any, upright: Any) -> None:
        self.shapes: list[Shape] = []
        self._points, self._upright, self._text = 0, upright, page.get_textpage()
        self._letters: dict[bytes, list[int]] = {}  # of each text object, by its address
        for index in range(self._text.count_chars()):
            owner = raw.FPDFText_GetTextObject(self._text, index)
            self._letters.setdefault(bytes(owner), []).append(index)

    def paint(self, objects: Iterable[Any], matrix: Any, edge: Region) -> None:
        for it in objects:
            clip, own = raw.FPDFPageObj_GetClipPath(it), it.get_matrix().multiply(matrix)
            window = edge
            for path in range(raw.FPDFClipPath_CountPaths(clip)):
                count = raw.FPDFClipPath_CountPathSegments(clip, path)
                steps = partial(raw.FPDFClipPath_GetPathSegment, clip, path)
                window = window.intersection(filled(self._lines(steps, count, matrix)))
            if it.type == raw.FPDF_PAGEOBJ_FORM:
                self.paint(it.page.get_objects(max_depth=1, form=it), own, window)
            elif it.type == raw.FPDF_PAGEOBJ_TEXT:
                self._add(self._glyphs(it), raw.FPDFPageObj_GetFillColor, it, window)
            elif it.type == raw.FPDF_PAGEOBJ_PATH:
                steps = partial(raw.FPDFPath_GetPathSegment, it)
                lines = self._lines(steps, raw.FPDFPath_CountSegments(it), own)
                rule, is_stroked = _asked(raw.FPDFPath_GetDrawMode, it, c_int, 2)
                if rule:
                    area = filled(lines, rule == raw.FPDF_FILLMODE_ALTERNATE)
                    self._add([area], raw.FPDFPageObj_GetFillColor, it, window)
                if is_stroked:
                    scale = abs(own.a * own.d - own.b * own.c) ** 0.5
                    self._add(
                        _strokes(it, lines, scale), raw.FPDFPageObj_GetStrokeColor, it, window
                    )
            else:
                raise NotFlat

    def _add(self, areas: Iterable[Region], colour_of: Any, owner: Any, window: Region) -> None:
        *levels, alpha = _asked(colour_of, owner, c_uint, 4)
        colour, shown = "#" + bytes(levels).hex(), shapely.intersection(list(areas), window)
        if not alpha or (region := _polygons(shown)).is_empty:
            return
        if alpha == 255:
            self.shapes.append(Shape(region, colour))
        else:  # A press takes no transparency, so it is mixed with each colour that it lies on.
            region = region.buffer(0)
            for under, other in [Shape(region, WHITE), *self.shapes]:
                if not (both := _polygons(region.intersection(under.buffer(0)))).is_empty:
                    self.shapes.append(Shape(both, mixed(other, colour, alpha / 255)))
        if len(self.shapes) > _MOST_SHAPES:
            raise NotFlat

    def _glyphs(self, owner: Any) -> Iterator[Region]:
        font, text = raw.FPDFTextObj_GetFont(owner), self._text
        for index in self._letters.get(bytes(owner.raw), ()):
            size, turn = raw.FPDFText_GetFontSize(text, index), raw.FS_MATRIX()
            raw.FPDFText_GetMatrix(text, index, turn)
            raw.FPDFText_GetCharOrigin(text, index, x := c_double(), y := c_double())
            place = PdfMatrix(turn.a, turn.b, turn.c, turn.d, x.value, y.value)
            matrix = PdfMatrix().scale(size, size).multiply(place).multiply(self._upright)
            if glyph := raw.FPDFFont_GetGlyphPath(font, raw.FPDFText_GetUnicode(text, index), 1):
                steps = partial(raw.FPDFGlyphPath_GetGlyphPathSegment, glyph)
                yield filled(
                    self._lines(steps, raw.FPDFGlyphPath_CountGlyphSegments(glyph), matrix)
                )

    def _lines(self, step: Any, count: int, matrix: Any) -> list[Array]:
        """A path's separate lines, with their curves in steps too short to see."""
        self._points += count
        if self._points > _MOST_POINTS:
            raise NotFlat
        lines, controls = list[list[Any]](), list[Any]()
        for segment in map(step, range(count)):
            point = matrix.on_point(*_asked(raw.FPDFPathSegment_GetPoint, segment, c_float, 2))
            kind = raw.FPDFPathSegment_GetType(segment)
            if kind == raw.FPDF_SEGMENT_MOVETO or not lines:
                lines.append([point])
            elif kind == raw.FPDF_SEGMENT_LINETO:
                lines[-1].append(point)
            elif len(controls := [*controls, point]) == 3:
                lines[-1] += bezier(lines[-1][-1], *controls)
                controls = []
        return [np.array(line) for line in lines if len(line) > 1]


def bezier(*points: Any, tolerance: float = 1) -> list[Array]:
    """Points along a curve with these controls, less its start."""
    controls = np.array(points, float)
    count = 1 + int(min(abs(np.diff(controls, 2, axis=0)).max() / tolerance, STEPS) ** 0.5)
    shares, along = np.linspace(0, 1, count + 1)[1:, None], controls[:, None]
    while len(along) > 1:
        along = along[:-1] * (1 - shares) + along[1:] * shares
    return list(along[0])


def _strokes(owner: Any, lines: list[Array], scale: float) -> Array:
    (width,) = _asked(raw.FPDFPageObj_GetStrokeWidth, owner, c_float, 1)
    pieces = [shapely.LineString(line) for line in lines]
    dashes = (c_float * max(0, raw.FPDFPageObj_GetDashCount(owner)))()
    if raw.FPDFPageObj_GetDashArray(owner, dashes, len(dashes)) and sum(dashes):
        (phase,) = _asked(raw.FPDFPageObj_GetDashPhase, owner, c_float, 1)
        marks = scale * (np.cumsum([0, *np.resize(dashes, 2 * _MOST_SHAPES - 1)]) - phase)
        if shapely.length(pieces).sum() > marks[-1]:
            raise NotFlat
        pieces = [
            substring(piece, max(start, 0), stop)
            for piece in pieces
            for start, stop in marks.reshape(-1, 2)[marks[::2] < piece.length]
            if stop >= 0
        ]
    cap, join = raw.FPDFPageObj_GetLineCap(owner), raw.FPDFPageObj_GetLineJoin(owner)
    reach = max(scale * width / 2, 2)
    areas: Array = shapely.buffer(pieces, reach, cap_style=_CAPS[cap], join_style=_JOINS[join])
    return areas


def _polygons(areas: Any) -> Region:
    parts = shapely.get_parts(areas)
    return shapely.MultiPolygon(list(parts[shapely.area(parts) > 1]))


def _asked(question: Any, about: Any, kind: Any, count: int) -> list[Any]:
    """What one of pdfium's functions writes into its arguments."""
    answers = [kind() for _ in range(count)]
    question(about, *answers)
    return [answer.value for answer in answers]
