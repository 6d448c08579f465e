"""One route that cuts every path, and otherwise keeps to cut ground and the field's edge."""

import heapq
import math

import numpy as np
import shapely

from labyrinth.base.arrays import Array
from labyrinth.geometry.regions import Region
from labyrinth.layout.field.ways import Ways


def route(ways: Ways, land: Region) -> list[Array]:
    """The points of the route. A closed loop that no path reaches is a further one."""
    edge = shapely.get_coordinates(land.exterior)[:-1]
    points = np.vstack([ways.points, edge])
    rim = np.append(ways.doors, len(ways.points) + np.arange(len(edge))).astype(int)
    rim = rim[np.argsort(land.exterior.project(shapely.points(points[rim])), kind="stable")]
    uncut: list[list[int]] = [[] for _ in points]
    for one, other in ways.edges.tolist():
        uncut[one].append(other)
        uncut[other].append(one)
    beside = [list(neighbours) for neighbours in uncut]
    for one, other in zip(rim.tolist(), np.roll(rim, 1).tolist(), strict=True):
        beside[one].append(other)
        beside[other].append(one)
    places, routes = points.tolist(), []
    for start in [*ways.doors.tolist(), *range(len(ways.points))]:
        if not uncut[start]:
            continue
        trail = [start]
        while onward := _to_uncut(trail[-1], beside, uncut, places):
            trail += onward[1:]
            while uncut[here := trail[-1]]:
                trail.append(uncut[here].pop())
                uncut[trail[-1]].remove(here)
        routes.append(_corners(points[trail]))
    return routes


def _to_uncut(
    start: int, beside: list[list[int]], uncut: list[list[int]], places: list[list[float]]
) -> list[int]:
    """The shortest way to a point where there is more to cut."""
    queue, before = [(0.0, start, -1)], dict[int, int]()
    while queue:
        far, point, previous = heapq.heappop(queue)
        if point in before:
            continue
        before[point] = previous
        if uncut[point]:
            way = [point]
            while before[way[-1]] >= 0:
                way.append(before[way[-1]])
            return way[::-1]
        for other in beside[point]:
            heapq.heappush(queue, (far + math.dist(places[point], places[other]), other, point))
    return []


def _corners(points: Array) -> Array:
    headings = np.arctan2(*np.diff(points, axis=0).T)
    corners: Array = points[np.concatenate([[True], np.abs(np.diff(headings)) > 1e-4, [True]])]
    return corners
