"""Emergency passages: short cuts through walls, and exits, that keep every walk out short."""

from collections.abc import Callable

import numpy as np
import shapely
from scipy.spatial import KDTree

from labyrinth.base.errors import LabyrinthError
from labyrinth.geometry.regions import Region
from labyrinth.layout.field.ways import Ways

# What a new passage counts as, in limits. The highest that gives a short enough walk is used.
_TOLLS = (0.6, 0.2, 0.06, 0.015, 0.0)
_EXIT_TOLL = 3  # An exit needs a gate and a sign, where a passage needs two ropes.
_SPARE = 0.8  # A walk well under the limit brings its neighbours under it too.


def with_escapes(
    ways: Ways, land: Region, clear: float, reach: float, limit: float, say: Callable[[float], str]
) -> Ways:
    """The ways, with new edges and doors after the old. A passage is at most `reach` long."""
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
            onward, route, point = every.walks(lengths + toll * tolls)[1], [], remotest
            while (ahead := int(onward[point])) >= 0:
                route.append(number[min(point, ahead), max(point, ahead)])
                point = ahead
            if lengths[route].sum() <= (_SPARE * limit if toll else limit - reach / 2):
                break
        else:
            least = every.longest_walk()[0] + reach
            raise LabyrinthError(
                f"The middle of this field is more than {say(limit)} from the outside, by any "
                f"passage. Raise --exit-within to {say(least)}, or use a narrower field."
            )
        tolls[route] = 0


def _candidates(ways: Ways, land: Region, clear: float, reach: float) -> Ways:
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
