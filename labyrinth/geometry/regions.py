"""Areas as shapely geometry, and the way between them and segments."""

from collections.abc import Iterable
from typing import Any

import contourpy
import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from shapely.geometry.polygon import orient

from labyrinth.base.arrays import Array
from labyrinth.geometry import curves

Region = Any  # a Polygon or MultiPolygon


def strokes(lines: Array) -> Array:
    """A LineString for each run of joined, straight segments."""
    starts = curves.stroke_starts(lines)
    kept = np.column_stack([starts, np.ones_like(starts)])
    numbers = np.repeat(np.cumsum(starts) - 1, 1 + starts)
    found: Array = shapely.linestrings(lines[:, :4].reshape(-1, 2, 2)[kept], indices=numbers)
    return found


def segments_of(lines: Any) -> Array:
    """The segments of LineStrings or rings, in order."""
    points, numbers = shapely.get_coordinates(lines, return_index=True)
    joined: Array = curves.polyline(points)[numbers[1:] == numbers[:-1]]
    return joined


def outline(region: Region) -> Array:
    """The region's rings, turned as filled Strokes need them."""
    parts = [orient(part) for part in shapely.get_parts(region) if part.area]
    return segments_of(shapely.get_rings(parts))


def holes(polygon: Region) -> Region:
    return shapely.Polygon(polygon.exterior).difference(polygon)


def filled_by(rings: Array) -> list[Region]:
    """The polygons that filled Strokes cover."""
    shapes = np.split(rings, np.flatnonzero(curves.shape_starts(rings)))[1:]
    closed = (curves.polylines(curves.flattened(shape)) for shape in shapes)
    return [shapely.Polygon(shell, holes).buffer(0) for shell, *holes in closed]


def reaches(rings: Array, box: tuple[float, float, float, float]) -> bool:
    return bool(shapely.intersects(shapely.box(*box), filled_by(rings)).any())


def welded(shapes: Iterable[Region]) -> Array:
    """The union of each group that touches. One union of all takes far more than linear time."""
    given = np.array(list(shapes), object)
    if not len(given):
        return given
    pairs = shapely.STRtree(given).query(given, predicate="intersects")
    touching = coo_array((np.ones(pairs.shape[1], bool), pairs), shape=(len(given),) * 2)
    numbers = connected_components(touching, directed=False)[1]
    groups = np.split(given[np.argsort(numbers, kind="stable")], np.cumsum(np.bincount(numbers)))
    return np.array([shapely.union_all(it) if len(it) > 1 else it[0] for it in groups[:-1]])


def traced(levels: Array, box: tuple[float, float, float, float]) -> Region:
    """Where a picture of 0 to 255 is high, stretched over left, top, right and bottom."""
    (rows, cols), (left, top, right, bottom) = levels.shape, box
    across, down = (right - left) / cols, (bottom - top) / rows
    x, y = left + across * np.arange(-0.5, cols + 1), top + down * np.arange(-0.5, rows + 1)
    # The edge's own levels run on past it, so that a shape which fills the picture keeps corners.
    contours = contourpy.contour_generator(x, y, np.pad(levels, 1, "edge"), fill_type="OuterOffset")
    found: Any = contours.filled(127.5, 256)
    shapes = (np.split(points, cuts[1:-1]) for points, cuts in zip(*found, strict=True))
    whole = shapely.MultiPolygon([(shell, holes) for shell, *holes in shapes])
    return whole.simplify(0.6 * min(across, down)).buffer(0).intersection(shapely.box(*box))
