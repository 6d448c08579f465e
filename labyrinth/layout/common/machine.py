"""Sheets for plotters and cutters: nothing but joined strokes, in numbered layers."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from labyrinth.base.units import LEAST_LINE
from labyrinth.geometry.chains import joined
from labyrinth.geometry.curves import circle, flattened, polyline, polylines
from labyrinth.layout.common import lettering
from labyrinth.model.document import Disc, Document, Group, Item, Strokes, Text


def for_plotter(document: Document, ink: str) -> Document:
    return _each_layer(document, lambda items: _stroked(items, ink))


def for_cutter(document: Document, ink: str) -> Document:
    return _each_layer(document, lambda items: _welded(items, ink))


def _each_layer(
    document: Document, convert: Callable[[tuple[Item, ...]], list[Strokes]]
) -> Document:
    sheet = document.sheets[0]
    layers = (item for item in sheet.items if isinstance(item, Group))
    items = tuple(Group(tuple(convert(layer.items)), layer.name) for layer in layers)
    return replace(document, sheets=(replace(sheet, items=items),))


def _stroked(items: tuple[Item, ...], ink: str) -> list[Strokes]:
    strokes, small = [], []
    for item in items:
        match item:
            case Strokes():
                strokes.append(replace(item, segments=joined(item.segments), joined=True))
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

    shapes, holes = list[Any](), list[Any]()
    for item in items:
        match item:
            case Strokes():
                lines = replace(item, segments=flattened(joined(item.segments))).on_sheet()
                paths = [shapely.LineString(points) for points in polylines(lines)]
                shapes += list(shapely.buffer(paths, item.width / 2, quad_segs=6))
            case Disc():
                disc = shapely.Point(item.x, item.y).buffer(item.radius, quad_segs=8)
                (shapes if item.colour == ink else holes).append(disc)
            case Text():
                shapes.append(_glyph_area(item))
    area = shapely.union_all(shapes).difference(shapely.union_all(holes))
    # Simplifying drops slivers between nearly equal points, which a writer would round to nothing.
    rings = shapely.get_rings(shapely.get_parts(area.simplify(0.003)))
    if not len(rings):
        return []
    lines = np.concatenate([polyline(shapely.get_coordinates(ring)) for ring in rings])
    return [Strokes(joined(lines), LEAST_LINE, ink, joined=True)]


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
