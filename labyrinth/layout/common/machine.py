"""Sheets for plotters and cutters: nothing but joined strokes, in numbered layers."""

from dataclasses import replace
from typing import Any

import numpy as np

from labyrinth.base.units import LEAST_LINE
from labyrinth.geometry.chains import joined, nearest_first_tour
from labyrinth.geometry.curves import circle, flattened, polyline
from labyrinth.layout.common import lettering
from labyrinth.layout.common.options import InkOptions
from labyrinth.model.document import WHITE, Disc, Group, Item, Sheet, Strokes, Text


def converted(sheet: Sheet, inks: InkOptions) -> Sheet:
    convert = _welded if inks.outlines else _stroked
    layers = [item for item in sheet.items if isinstance(item, Group)]
    pens: dict[str, list[Item]] = {}
    items = []
    for layer in layers:
        inked = []
        for item in layer.items:
            if isinstance(item, Strokes) and item.colour not in (inks.ink, WHITE):
                pens.setdefault(item.colour, []).append(item)
            else:
                inked.append(item)
        items.append(Group(tuple(convert(tuple(inked), inks.ink)), layer.name))
    for number, (colour, lines) in enumerate(pens.items(), start=len(layers) + 1):
        items.append(Group(tuple(convert(tuple(lines), colour)), f"{number} lines {colour}"))
    return replace(sheet, items=tuple(items))


def _stroked(items: tuple[Item, ...], ink: str) -> list[Strokes]:
    strokes, small = [], []
    for item in items:
        match item:
            case Strokes():
                lines, width = joined(item.segments), max(item.width, LEAST_LINE)
                strokes.append(
                    replace(item, segments=lines, width=width, joined=True, filled=False)
                )
            case Disc():
                small.append(circle(item.x, item.y, item.radius))
            case Text():
                small += map(polyline, lettering.single_strokes(item))
    if small:
        width = max(
            LEAST_LINE, min((item.size / 12 for item in items if isinstance(item, Text)), default=0)
        )
        strokes.append(Strokes(joined(np.concatenate(small)), width, ink, joined=True))
    return strokes


def _welded(items: tuple[Item, ...], ink: str) -> list[Strokes]:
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

    rings = [shapely.Polygon(ring) for ring in lettering.outlines(text)]
    outer = max(rings, key=lambda ring: ring.area).exterior.is_ccw if rings else True
    area = shapely.Polygon()
    for ring in sorted(rings, key=lambda ring: -ring.area):
        whole = shapely.make_valid(ring).buffer(0)
        area = area.union(whole) if ring.exterior.is_ccw == outer else area.difference(whole)
    # Neighbours such as K and A can share a corner, and a cutter's contours must not touch.
    return area.buffer(-0.005, join_style="mitre")
