"""Sheets for plotters and cutters: nothing but joined strokes, in numbered layers.

Machines cannot set type, so text becomes lines too.
"""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.inks import lightness
from labyrinth.base.units import LEAST_LINE
from labyrinth.geometry.chains import joined, nearest_first_tour
from labyrinth.geometry.curves import circle, flattened, polyline
from labyrinth.layout.common.options import InkOptions
from labyrinth.model.document import WHITE, Box, Disc, Group, Item, Sheet, Strokes, Text, leaves
from labyrinth.text.fonts import CAP_HEIGHT

_HERSHEY_BASELINE, _HERSHEY_CAP_HEIGHT = 9, 21
_PLAIN = str.maketrans("–·×…", "--x.")
_CURVE_STEPS = np.linspace(0, 1, 7)[1:, None]


def converted(sheet: Sheet, inks: InkOptions) -> Sheet:
    pens = by_colour(sheet, inks).items()
    items = (traced(layer, colour, inks) for colour, layers in pens for layer in layers)
    return replace(sheet, items=tuple(items))


def by_colour(sheet: Sheet, inks: InkOptions) -> dict[str, list[Group]]:
    """The layers of each pen or stencil, from the lightest, which is the order to use them in.

    With one colour the sheet keeps its own layers. The background is the stock, and is left out.
    """
    layers = [item for item in sheet.items if isinstance(item, Group)]
    pens: dict[str, list[Item]] = {}
    for item in leaves(layers):
        colour = item.colour if isinstance(item, Strokes | Text) else inks.ink
        is_hole = colour == (inks.background or WHITE)
        pens.setdefault(inks.ink if is_hole else colour, []).append(item)
    if pens.keys() <= {inks.ink}:
        return {inks.ink: layers}
    ordered = enumerate(sorted(pens, key=lightness, reverse=True), start=1)
    return {colour: [Group(tuple(pens[colour]), f"{n} {colour}")] for n, colour in ordered}


def traced(layer: Group, colour: str, inks: InkOptions) -> Group:
    """The layer as a machine draws or cuts it. Machines ignore a clip, so that is cut for real."""
    if inks.outlines:
        return Group(tuple(_welded(layer.items, colour, layer.clip)), layer.name)
    strokes = _stroked(layer.items, colour, inks.line_width if inks.plotter else None)
    if layer.clip:
        strokes = [clipped(it, layer.clip) for it in strokes]
    return Group(tuple(strokes), layer.name)


def clipped(strokes: Strokes, box: Box) -> Strokes:
    import shapely

    from labyrinth.geometry import regions

    whole = regions.strokes(replace(strokes, segments=flattened(strokes.segments)).on_sheet())
    box = box.shrunk(-0.001)  # A line along its very edge is kept.
    parts = shapely.get_parts(shapely.clip_by_rect(whole, box.x, box.y, box.right, box.bottom))
    return Strokes(regions.segments_of(parts), strokes.width, strokes.colour, joined=True)


def _stroked(items: tuple[Item, ...], ink: str, pen: float | None) -> list[Strokes]:
    """A pen whose width is known draws all at that width, and fills the dots."""
    strokes, small = [], []
    holes = {(it.x, it.y): it.radius for it in items if isinstance(it, Disc) and it.colour != ink}
    for item in items:
        match item:
            case Strokes():
                lines, width = joined(item.segments), pen or max(item.width, LEAST_LINE)
                strokes.append(
                    replace(item, segments=lines, width=width, joined=True, filled=False)
                )
            case Disc():
                inner = (
                    np.arange(item.radius, holes.get((item.x, item.y), 0), -pen)[1:] if pen else ()
                )
                small += [circle(item.x, item.y, radius) for radius in (item.radius, *inner)]
            case Text():
                small += map(polyline, _single_strokes(item))
    if small:
        width = pen or max(
            LEAST_LINE, min((item.size / 12 for item in items if isinstance(item, Text)), default=0)
        )
        strokes.append(Strokes(joined(np.concatenate(small)), width, ink, joined=True))
    return strokes


def _welded(items: tuple[Item, ...], ink: str, clip: Box | None) -> list[Strokes]:
    import shapely

    from labyrinth.geometry import regions

    shapes, holes = list[Any](), list[Any]()
    for item in items:
        match item:
            case Strokes(filled=True):
                shapes += regions.filled_by(item.on_sheet())
            case Strokes():
                lines = replace(item, segments=flattened(joined(item.segments))).on_sheet()
                shapes += list(shapely.buffer(regions.strokes(lines), item.width / 2, quad_segs=6))
            case Disc():
                disc = shapely.Point(item.x, item.y).buffer(item.radius, quad_segs=8)
                (shapes if item.colour == ink else holes).append(disc)
            case Text():
                shapes.append(_glyph_area(item))
    areas, gaps = regions.welded(shapes), shapely.union_all(holes)
    del shapes  # On a large wall, each copy of the geometry takes hundreds of megabytes.
    pierced = shapely.intersects(gaps, areas)
    areas[pierced] = shapely.difference(areas[pierced], gaps)
    if clip:
        areas = shapely.intersection(areas, shapely.box(clip.x, clip.y, clip.right, clip.bottom))
    rings = shapely.get_rings(shapely.get_parts(areas))
    del areas
    if not len(rings):
        return []
    firsts = shapely.get_coordinates(shapely.get_point(rings, 0))
    rings = rings[nearest_first_tour(np.repeat(firsts, 2, axis=0)) >> 1]
    # Simplifying drops slivers between nearly equal points, which a writer would round to nothing.
    lines = regions.segments_of(shapely.simplify(rings, 0.003, preserve_topology=False))
    return [Strokes(lines, LEAST_LINE, ink, joined=True)]


def _glyph_area(text: Text) -> Any:
    import shapely

    rings = [shapely.Polygon(ring) for ring in _glyph_rings(text)]
    outer = max(rings, key=lambda ring: ring.area).exterior.is_ccw if rings else True
    area = shapely.Polygon()
    for ring in sorted(rings, key=lambda ring: -ring.area):
        whole = shapely.make_valid(ring).buffer(0)
        area = area.union(whole) if ring.exterior.is_ccw == outer else area.difference(whole)
    # Neighbours such as K and A can share a corner, and a cutter's contours must not touch.
    return area.buffer(-0.005, join_style="mitre")


def _single_strokes(text: Text) -> list[Array]:
    """Polylines for a pen. Hershey's strokes cover ASCII; other text is drawn in outline."""
    plain = text.text.translate(_PLAIN)
    if not plain.isascii():
        return _glyph_rings(text)
    lines, advance = [], 0.0
    for glyph in _hershey().glyphs_for_text(plain):
        origin = [glyph.left_offset - advance, _HERSHEY_BASELINE]
        lines += [np.array(stroke, float) - origin for stroke in glyph.strokes if len(stroke) > 1]
        advance += glyph.char_width
    scale = [text.width / max(advance, 1), CAP_HEIGHT * text.size / _HERSHEY_CAP_HEIGHT]
    return [np.column_stack(text.on_sheet(*(line * scale).T)) for line in lines]


def _glyph_rings(text: Text) -> list[Array]:
    """The closed contours of the glyphs."""
    rings = []
    for (start,), *steps in text.contours():
        ring = [start]
        for step in steps:
            ring += step if len(step) == 1 else _bezier_points(ring[-1], *step)
        if len(ring) > 2:
            rings.append(np.array(ring if ring[-1] == start else [*ring, start]))
    return rings


def _bezier_points(*controls: tuple[float, float]) -> list[tuple[float, float]]:
    a, b, c, d, t = *np.array(controls), _CURVE_STEPS
    points = (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d
    return [(x, y) for x, y in points.tolist()]


@cache
def _hershey() -> Any:
    from HersheyFonts import HersheyFonts

    font = HersheyFonts()
    font.load_default_font("futural")
    return font
