"""A field's paths as a graph, for emergency passages, checkpoints and mowing. Grid units."""

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.geometry import curves, regions
from labyrinth.geometry.chains import point_numbers
from labyrinth.geometry.escapes import Ways, followed
from labyrinth.geometry.regions import Region

# Against a passage through a plain wall: an exit needs a sign too, and a picture is to be spared.
_EXIT_TOLL, _PICTURE_TOLL = 1.5, 3.0
_LONGEST_PASSAGE = 2.3  # spacings
_LONGEST_EDGE = 0.5
_CLOSING = 1.3  # closes the gaps in a picture's outline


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
    bare = Ways(points, edges[:0], np.zeros(0), KDTree(points).query(doors)[1])
    return bare.joining(edges[edges[:, 0] != edges[:, 1]])


def longest_walk(ways: Ways) -> float:
    """The longest walk to a door, from anywhere that has one."""
    return float(np.nan_to_num(ways.longest_walks(), posinf=0).max()) if len(ways.doors) else 0


def checkpoints_along(route: Array, count: int) -> Array:
    """Places in order on a route, each near its even share of it, and far from the others."""
    if count > len(route) // 8:
        raise _too_many_checkpoints(len(route) // 8)
    line = shapely.LineString(route)
    shares = (np.arange(1, count + 1)[:, None] + np.linspace(-0.3, 0.3, 13)) / (count + 1)
    places = shapely.get_coordinates(line.interpolate(shares.ravel(), normalized=True)) @ [1, 1j]
    places = places.reshape(count, 13)
    posts = np.append(places[:, 6], route[[0, -1]] @ [1, 1j])
    for n in [*range(count)] * 2:
        apart = abs(places[n, :, None] - np.delete(posts, n)).min(axis=1)
        posts[n] = places[n, apart.argmax()]
    return np.column_stack([posts.real, posts.imag])[:count]


def _too_many_checkpoints(most: int) -> LabyrinthError:
    return LabyrinthError(f"The paths have room for {most} checkpoints. Lower --checkpoints.")


def checkpoints(ways: Ways, count: int) -> Array:
    """Places on the paths, spread evenly, in reading order."""
    if not count:
        return np.zeros((0, 2))
    places = ways.points
    if len(ways.doors):
        far = ways.walks()[0]
        places = places[np.isfinite(far) & (far > 1)]
    if count > len(places) // 4:
        raise _too_many_checkpoints(len(places) // 4)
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


def openings(
    ways: Ways, land: Region, edge: Region, clear: float, spacing: float, picture: Array
) -> tuple[Ways, Array]:
    """The ways, then each passage and each exit to the `edge` that could be cut; and their tolls.

    Each of those goes squarely through one wall.
    """
    tree, count = KDTree(ways.points), len(ways.points)
    pairs = tree.query_pairs(_LONGEST_PASSAGE * spacing, output_type="ndarray")
    pairs = pairs[np.lexsort(pairs.T)]
    pairs = pairs[~np.isin(pairs @ [count, 1], ways.edges @ [count, 1])]
    ends = ways.points[pairs]
    half = np.hypot(*(ends[:, 0] - ends[:, 1]).T) / 2
    # A passage is square to its wall if no other point is as near its middle as its ends are.
    is_square = tree.query(ends.mean(axis=1), [3])[0].ravel() > half + 1e-3
    every = ways.joining(pairs[is_square & (half > 0.45 * spacing)])
    every = every.with_exits(edge, np.arange(count))
    new = every.edges[len(ways.edges) :]
    lines, is_exit = shapely.linestrings(every.points[new]), new[:, 1] >= count
    within, obstacles = land.buffer(1e-4), shapely.MultiLineString(list(land.interiors))
    inner = land.buffer(-0.99 * clear)
    shapely.prepare([within, inner, obstacles, figure := _area_of(picture)])
    is_clear = shapely.contains(within, lines) & ~shapely.dwithin(obstacles, lines, 0.99 * clear)
    is_clear = np.where(is_exit, is_clear, shapely.contains(inner, lines))
    spoils = _PICTURE_TOLL * np.minimum(shapely.length(lines) / spacing, _LONGEST_PASSAGE) ** 2
    tolls = np.select([shapely.intersects(figure, lines), is_exit], [spoils, _EXIT_TOLL], 1)
    every = every.only(np.append(np.ones(len(ways.edges), bool), is_clear))
    return every, np.append(np.zeros(len(ways.edges)), tolls[is_clear])


def _area_of(outlines: Array) -> Region:
    """A picture's curves, and what they enclose."""
    rims = shapely.get_parts(shapely.union_all(shapely.buffer(regions.strokes(outlines), _CLOSING)))
    whole = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(rims)))
    return whole.buffer(0.3 - _CLOSING)


def mowing_routes(ways: Ways) -> list[Array]:
    """Routes that cut every path and keep to cut ground: one for each that is not joined up."""
    points, drivable = (
        ways.points,
        ways._replace(edges=np.vstack([ways.edges, ways.edges[:, ::-1]])),
    )
    graph = drivable.graph(np.tile(ways.lengths, 2))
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
            return followed(before, int(found[far[found].argmin()]))[::-1]
    return []
