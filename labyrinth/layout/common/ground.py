"""A site's true shape, and the tiles that fit in it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Size
from labyrinth.geometry import rasters, regions
from labyrinth.geometry.regions import Region
from labyrinth.model.document import Box
from labyrinth.model.kind import Plot
from labyrinth.model.silhouette import Silhouette

_SAME_PROPORTIONS = 0.02
_LABEL_ROOM = 1.5  # grid units
_SLACK = 1e-5  # grid units, for tiles that lie exactly on the limit


class Placement(NamedTuple):
    """Where the grid lies on a site, in millimetres."""

    pitch: float
    x: float  # of its top left corner
    y: float

    def to_grid(self, region: Region) -> Region:
        return shapely.transform(region, lambda points: (points - self[1:]) / self.pitch)


def from_mask(mask: Silhouette, width: float, height: float) -> str | None:
    """As text for the design: the ground that a mask with the site's proportions leaves."""
    if abs(mask.aspect * height / width - 1) > _SAME_PROPORTIONS:
        return None
    whole = regions.traced(np.asarray(mask.dark), (0, 0, width, height))
    # A cutter would follow the steps that pixels make of a slope.
    whole = whole.simplify(min(1.2 * width / mask.dark.width, max(width, height) / 500))
    parts = sorted(shapely.get_parts(whole), key=lambda part: -part.area)
    others = shapely.union_all(parts[1:]).difference(shapely.Polygon(parts[0].exterior))
    # Separate pieces, such as letters, are a figure to bridge, and no site.
    return None if others.area > 0.01 * whole.area else str(shapely.to_wkt(parts[0], 1))


def recorded(text: str) -> Region:
    shape = shapely.from_wkt(text, on_invalid="ignore")
    if shape is None or shape.geom_type != "Polygon" or not shape.area > 0:
        raise LabyrinthError("The design's site is damaged. Restore the design from a copy.")
    return shape.buffer(0)


def tiles_in(room: Region, size: Size, reach: float) -> Array:
    """The tiles whose lines stay in the room, when they go `reach` beyond the tile's edges."""
    room = room.buffer(_SLACK - max(reach, 0))
    x, y = np.meshgrid(*(np.arange(count) + 0.5 for count in size))
    inside: Array = shapely.contains_xy(room, x, y)
    near = inside & ~shapely.contains_xy(room.buffer(-1), x, y)
    shapely.prepare(room)
    if reach >= 0:
        boxes = shapely.box(x[near] - 0.5, y[near] - 0.5, x[near] + 0.5, y[near] + 0.5)
        inside[near] = shapely.contains(room, boxes)
        return inside
    for axis in (0, 1):  # Lines run from centre to centre, and must not cut a corner.
        pairs = near & inside & np.roll(inside, -1, axis)
        pairs[(slice(None), -1) if axis else -1] = False
        starts = np.column_stack([x[pairs], y[pairs]])
        steps = shapely.linestrings(np.stack([starts, starts + np.array([axis, 1 - axis])], axis=1))
        inside[pairs] = shapely.contains(room, steps)
    return inside


def without(plot: Plot, boxes: Sequence[Box]) -> Plot:
    """The plot less some boxes, and with no ends so near them that a label would lack room."""
    rows, cols = plot.inside.shape
    taken = shapely.union_all([shapely.box(it.x, it.y, it.right, it.bottom) for it in boxes])
    free = shapely.box(-cols, -rows, 2 * cols, 2 * rows).difference(taken)
    inside = rasters.largest_piece(plot.inside & tiles_in(free, (cols, rows), 0))
    whole = shapely.box(0, 0, cols, rows)

    def on_ground(points: Array, radius: float) -> Array:
        held = plot.holds(points, radius) if plot.holds else holds(whole, points, radius)
        return held & holds(free, points, radius)

    def may_end(points: Array) -> Array:
        return holds(free, points, _LABEL_ROOM) & (plot.may_end(points) if plot.may_end else True)

    outline = plot.outline and plot.outline.difference(taken)
    site = plot.site and without(plot.site, boxes)
    changes = {"holds": on_ground, "may_end": may_end, "outline": outline, "site": site}
    room = free if plot.room is None else plot.room.difference(taken)
    return replace(plot, inside=inside, room=room, strict=True, **changes)


def holds(room: Region, points: Array, radius: float) -> Array:
    held: Array = shapely.contains_xy(room.buffer(_SLACK - radius), *points.T)
    return held


def smaller_walk(pitches: float) -> str:
    """The flags for the largest classical labyrinth that is no more than so many paths across."""
    circuits = next((n for n in (15, 11, 7, 3) if 2 * n + 4 <= pitches), None)
    return f"--pattern classical --circuits {circuits}" if circuits else "a narrower --path-width"
