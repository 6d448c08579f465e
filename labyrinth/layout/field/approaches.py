"""The straight path from each of a puzzle's ends out to the field's edge. Grid units."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from labyrinth.base.arrays import Array
from labyrinth.geometry import curves
from labyrinth.geometry.regions import Region
from labyrinth.model.drawing import End

Point = tuple[float, float]

_TURNS = np.radians([0, 45, -45, 22.5, -22.5, 67.5, -67.5, 90, -90])
_DETOUR = 2  # tiles; straight on is kept unless it is this much longer


def entrances(
    ends: Sequence[End], lines: Array, land: Region, gates: list[Region], apart: float, clear: float
) -> list[Point | None]:
    """Where each end's path meets the edge; None if it cannot get there.

    It keeps `apart` from all other lines, and `clear` of obstacles. An end that faces no way,
    such as a goal in the middle, stays where it is.
    """
    edge, far = land.exterior, math.dist(land.bounds[:2], land.bounds[2:])
    others = shapely.STRtree(shapely.linestrings(curves.flattened(lines)[:, :4].reshape(-1, 2, 2)))
    obstacles, laid = shapely.MultiLineString(list(land.interiors)), list[Region]()
    tips = shapely.points([(end.x, end.y) for end in ends])
    wanted = {int(shapely.distance(gate, tips).argmin()): gate for gate in gates[::-1]}

    def is_free(path: Region, tip: Region) -> bool:
        if not apart:
            return True
        near = others.geometries[others.query(path, "dwithin", apart)]
        beyond = shapely.difference(near, tip.buffer(apart, quad_segs=16))
        distances = np.append(shapely.distance(path, [*beyond, *laid]), np.inf)
        return bool(np.nanmin(distances) > 0.995 * apart and not path.distance(obstacles) < clear)

    found: list[Point | None] = []
    for index, (end, tip) in enumerate(zip(ends, tips, strict=True)):
        if not (end.dx or end.dy):
            found.append((end.x, end.y))
            continue
        angles = math.atan2(end.dy, end.dx) + _TURNS
        if index in wanted:
            angles = np.append(angles, math.atan2(wanted[index].y - end.y, wanted[index].x - end.x))
        outwards = far * np.column_stack([np.cos(angles), np.sin(angles)]).round(12)
        rays = shapely.linestrings(np.stack([0 * outwards, outwards], axis=1) + tip.coords[0])
        paths = shapely.shortest_line(tip, shapely.intersection(rays, edge))
        paths = paths[~shapely.is_missing(paths)]
        if index in wanted:
            costs = shapely.distance(shapely.get_point(paths, 1), wanted[index])
        else:
            costs = shapely.length(paths) - _DETOUR * (np.arange(len(paths)) == 0)
        path = next(
            (it for it in paths[np.argsort(costs, kind="stable")] if is_free(it, tip)), None
        )
        laid += [path] if path else []
        found.append(path.coords[1] if path else None)
    return found
