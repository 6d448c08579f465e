"""A field's paths as a graph, for escapes, checkpoints and the mowing route. Grid units."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.geometry import curves, regions
from labyrinth.geometry.chains import point_numbers
from labyrinth.geometry.regions import Region

# What a new passage counts as, in limits. The highest that gives a short enough walk is used.
_TOLLS = (0.6, 0.2, 0.06, 0.015, 0.0)
_EXIT_TOLL = 3  # An exit needs a gate and a sign, where a passage needs two ropes.
_SPARE = 0.8  # A walk well under the limit brings its neighbours under it too.
_LONGEST_EDGE = 0.5


class Ways(NamedTuple):
    points: Array
    edges: Array  # pairs of indices into `points`
    doors: Array  # the points that lie on the field's edge

    @property
    def lengths(self) -> Array:
        lengths: Array = np.hypot(*np.subtract(*self.points[self.edges.T]).T)
        return lengths

    def graph(self, costs: Array) -> csr_array:
        ends = tuple(self.edges.T.astype(np.int32))
        return csr_array((costs, ends), shape=(len(self.points),) * 2)

    def walks(self, costs: Array) -> tuple[Array, Array]:
        """Each point's least cost to a door, and the next point on that way."""
        far, onward, _ = dijkstra(self.graph(costs), False, self.doors, True, min_only=True)
        return far, onward

    def longest_walk(self) -> tuple[float, int]:
        """The longest walk to a door from anywhere that has one, and the point where it starts."""
        if not len(self.doors):
            return 0, 0
        far = self.walks(self.lengths)[0][self.edges]
        worst = np.nan_to_num((far.sum(axis=1) + self.lengths) / 2, posinf=0)
        edge = worst.argmax()
        return float(worst[edge]), int(self.edges[edge, far[edge].argmax()])


def of_lines(lines: Array, crossings: Array, doors: Array) -> Ways:
    """A graph of segments. Paths that cross are not joined, since nobody turns there."""
    noded = shapely.node(shapely.multilinestrings(regions.strokes(curves.flattened(lines))))
    pieces = regions.segments_of(shapely.get_parts(shapely.segmentize(noded, _LONGEST_EDGE + 1e-6)))
    ends = pieces[:, :4].reshape(-1, 2)
    points, numbers = point_numbers(ends)
    if len(crossings):
        crossed = np.flatnonzero(KDTree(crossings).query(ends)[0] < 0.02)
        angles = np.arctan2(*(ends[crossed ^ 1] - ends[crossed]).T)
        shared, first, which = np.unique(numbers[crossed], return_index=True, return_inverse=True)
        other_way = np.abs(np.sin(angles - angles[first][which])) > 0.4
        numbers[crossed[other_way]] = len(points) + which[other_way]
        points = np.vstack([points, points[shared]])
    edges = np.unique(np.sort(numbers.reshape(-1, 2)), axis=0)
    return Ways(points, edges[edges[:, 0] != edges[:, 1]], KDTree(points).query(doors)[1])


def checkpoints(ways: Ways, count: int) -> Array:
    """Places on the paths, spread evenly, in reading order."""
    if not count:
        return np.zeros((0, 2))
    places = ways.points
    if len(ways.doors):
        far = ways.walks(ways.lengths)[0]
        places = places[np.isfinite(far) & (far > 1)]
    if count > len(places) // 4:
        raise LabyrinthError(
            f"The paths have room for {len(places) // 4} checkpoints. Lower --checkpoints."
        )
    chosen, apart = [0], np.full(len(places), np.inf)
    while len(chosen) < count:
        apart = np.minimum(apart, np.hypot(*(places - places[chosen[-1]]).T))
        chosen.append(int(apart.argmax()))
    posts = places[chosen]
    for _ in range(12):  # Each moves to the place nearest the middle of the ground that it serves.
        owner = KDTree(posts).query(places)[1]
        sums = np.column_stack([np.bincount(owner, axis, count) for axis in places.T])
        middles = sums / np.maximum(np.bincount(owner, minlength=count), 1)[:, None]
        order = np.lexsort([np.hypot(*(places - middles[owner]).T), owner])
        posts = places[order[np.searchsorted(owner[order], np.arange(count))]]
    band = np.ptp(places[:, 1]) / np.ceil(np.sqrt(count / 1.5)) + 1e-6
    ordered: Array = posts[np.lexsort([posts[:, 0], (posts[:, 1] - places[:, 1].min()) // band])]
    return ordered


def with_escapes(
    ways: Ways,
    land: Region,
    clear: float,
    reach: float,
    limit: float,
    describe: Callable[[float], str],
) -> Ways:
    """Adds passages through walls, and exits, until no walk out is longer than `limit`.

    New edges and doors come after the old. A passage is at most `reach` long.
    """
    every, old = _candidates(ways, land, clear, reach), len(ways.edges)
    lengths = every.lengths
    tolls = limit * np.where(every.edges[:, 1] < len(ways.points), 1.0, _EXIT_TOLL)
    tolls[:old] = 0
    number = {pair: index for index, pair in enumerate(map(tuple, every.edges.tolist()))}
    while True:
        opened = every.edges[tolls == 0]
        result = Ways(every.points, opened, every.doors[np.isin(every.doors, opened)])
        longest, remotest = result.longest_walk()
        if longest <= limit and len(result.doors):
            return result
        for toll in _TOLLS:
            way = _followed(every.walks(lengths + toll * tolls)[1], remotest)
            route = [number[min(step), max(step)] for step in pairwise(way)]
            if lengths[route].sum() <= (_SPARE * limit if toll else limit - reach / 2):
                break
        else:
            least = every.longest_walk()[0] + reach
            raise LabyrinthError(
                f"The middle of this field is more than {describe(limit)} from the outside, by any "
                f"passage. Raise --exit-within to {describe(least)}, or use a narrower field."
            )
        tolls[route] = 0


def _candidates(ways: Ways, land: Region, clear: float, reach: float) -> Ways:
    """The ways with every passage and exit that could be cut."""
    tree, count = KDTree(ways.points), len(ways.points)
    outside = shapely.get_coordinates(shapely.segmentize(land.exterior, 1))[:-1]
    # One exit to a stretch of edge is enough, however many points the survey has there.
    outside = outside[np.sort(np.unique(outside.round(), axis=0, return_index=True)[1])]
    exits = np.column_stack([tree.query(outside)[1], count + np.arange(len(outside))])
    links = tree.query_pairs(reach, output_type="ndarray")
    links = links[~np.isin(links @ [count, 1], ways.edges @ [count, 1])]
    points = np.vstack([ways.points, outside])
    new = np.vstack([links[np.lexsort(links.T)], exits])
    new = new[np.hypot(*np.subtract(*points[new.T]).T) > 1e-3]
    lines = shapely.linestrings(points[new])
    within, obstacles = land.buffer(1e-4), shapely.MultiLineString(list(land.interiors))
    inner = land.buffer(-0.99 * clear)
    shapely.prepare([within, inner, obstacles])
    is_clear = shapely.contains(within, lines) & ~shapely.dwithin(obstacles, lines, 0.99 * clear)
    new = new[np.where(new[:, 1] < count, shapely.contains(inner, lines), is_clear)]
    return Ways(
        points, np.vstack([ways.edges, new]), np.append(ways.doors, exits[:, 1]).astype(int)
    )


def mowing_route(ways: Ways, land: Region) -> list[Array]:
    """One route that cuts every path, and otherwise keeps to cut ground and the field's edge.

    A closed loop that no path reaches gets a further route.
    """
    edge = shapely.get_coordinates(land.exterior)[:-1]
    points = np.vstack([ways.points, edge])
    rim = np.append(ways.doors, len(ways.points) + np.arange(len(edge))).astype(int)
    rim = rim[np.argsort(land.exterior.project(shapely.points(points[rim])), kind="stable")]
    edges = np.vstack([ways.edges, np.column_stack([rim, np.roll(rim, 1)])])
    drivable = Ways(points, np.unique(np.vstack([edges, edges[:, ::-1]]), axis=0), ways.doors)
    graph = drivable.graph(drivable.lengths)
    uncut: list[list[int]] = [[] for _ in points]
    for one, other in ways.edges.tolist():
        uncut[one].append(other)
        uncut[other].append(one)
    has_uncut, routes = np.array(list(map(bool, uncut))), []
    for start in filter(uncut.__getitem__, [*ways.doors.tolist(), *range(len(ways.points))]):
        trail = [start]
        while onward := _way_to_nearest(graph, trail[-1], has_uncut):
            trail += onward[1:]
            while uncut[here := trail[-1]]:
                trail.append(ahead := uncut[here].pop())
                uncut[ahead].remove(here)
                has_uncut[here], has_uncut[ahead] = bool(uncut[here]), bool(uncut[ahead])
        turns = np.abs(np.diff(np.arctan2(*np.diff(points[trail], axis=0).T))) > 1e-4
        routes.append(points[trail][np.concatenate([[True], turns, [True]])])
    return routes


def _way_to_nearest(graph: csr_array, start: int, is_wanted: Array) -> list[int]:
    """The points on the shortest way to a wanted one. Most are near, so the search starts small."""
    for limit in (16, 256, np.inf):
        far, before = dijkstra(graph, indices=start, return_predecessors=True, limit=limit)
        if len(found := np.flatnonzero(is_wanted & (far < np.inf))):
            return _followed(before, int(found[far[found].argmin()]))[::-1]
    return []


def _followed(onward: Array, start: int) -> list[int]:
    """The points from `start` to the source of the search that gave these predecessors."""
    way = [start]
    while onward[way[-1]] >= 0:
        way.append(int(onward[way[-1]]))
    return way
