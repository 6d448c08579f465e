"""The paths of a field as a graph, for measuring walks along them. Grid units."""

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

STEP = 0.5  # the longest edge


class Ways(NamedTuple):
    points: Array
    edges: Array  # pairs of indices into `points`
    doors: Array  # the points that lie on the field's edge

    @property
    def lengths(self) -> Array:
        lengths: Array = np.hypot(*np.subtract(*self.points[self.edges.T]).T)
        return lengths

    def walks(self, costs: Array) -> tuple[Array, Array]:
        """Each point's least cost to a door, and the next point on that way."""
        graph = csr_array(
            (costs, tuple(self.edges.T.astype(np.int32))), shape=(len(self.points),) * 2
        )
        far, onward, _ = dijkstra(graph, False, self.doors, True, min_only=True)
        return far, onward

    def longest_walk(self) -> tuple[float, int]:
        """From the remotest place that anyone can reach, and the point beside that place."""
        if not len(self.doors):
            return 0, 0
        far = self.walks(self.lengths)[0][self.edges]
        worst = np.nan_to_num((far.sum(axis=1) + self.lengths) / 2, posinf=0)
        edge = worst.argmax()
        return float(worst[edge]), int(self.edges[edge, far[edge].argmax()])


def of_lines(lines: Array, crossings: Array, doors: Array) -> Ways:
    """Nobody is counted on to turn at a crossing."""
    noded = shapely.node(shapely.multilinestrings(regions.strokes(curves.flattened(lines))))
    pieces = regions.segments_of(shapely.get_parts(shapely.segmentize(noded, STEP + 1e-6)))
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
