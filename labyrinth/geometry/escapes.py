"""Paths as a graph, and the few openings that bring every place on them near a way out."""

from typing import NamedTuple

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from labyrinth.base.arrays import Array
from labyrinth.geometry.regions import Region

# What a toll of one counts as in a search, in limits. Each gives another way out to choose from.
_TOLL_WEIGHTS = (0.5, 0.15, 0.05, 0.015, 0.004, 1e-9)
_HOPELESS = 1.1  # limits. A place that is farther from any way out is not served at all.
_LAST_RESORT = 20.0  # the toll of an opening that would leave a crumb of wall


class Ways(NamedTuple):
    points: Array
    edges: Array  # pairs of indices into `points`, the smaller first
    lengths: Array
    doors: Array  # the points at which one is outside

    def graph(self, costs: Array) -> csr_array:
        ends = tuple(self.edges.T.astype(np.int32))
        return csr_array((costs, ends), shape=(len(self.points),) * 2)

    def only(self, is_open: Array) -> "Ways":
        return self._replace(edges=self.edges[is_open], lengths=self.lengths[is_open])

    def joining(self, edges: Array) -> "Ways":
        """With these straight edges after its own."""
        lengths = np.hypot(*np.subtract(*self.points[edges.T]).T)
        return self._replace(
            edges=np.vstack([self.edges, edges]), lengths=np.append(self.lengths, lengths)
        )

    def with_exits(self, outside: Region, usable: Array) -> "Ways":
        """With a straight way to this line from each of the usable points that lie along it."""
        along = shapely.get_coordinates(shapely.segmentize(outside, 0.5))
        inner = usable[np.unique(KDTree(self.points[usable]).query(along)[1])]
        ways = shapely.shortest_line(outside, shapely.points(self.points[inner]))
        is_inside = shapely.length(ways) > 1e-3
        inner, outer = inner[is_inside], shapely.get_coordinates(ways[is_inside])[::2]
        doors = len(self.points) + np.arange(len(outer))
        more = self._replace(
            points=np.vstack([self.points, outer]), doors=np.append(self.doors, doors).astype(int)
        )
        return more.joining(np.column_stack([inner, doors]))

    def walks(self) -> tuple[Array, Array]:
        """Each point's least distance to a door, and the next point on that way."""
        far, onward, _ = dijkstra(self.graph(self.lengths), False, self.doors, True, min_only=True)
        return far, onward

    def longest_walks(self, far: Array | None = None) -> Array:
        """For each edge, the longest walk to a door from anywhere on it."""
        one, other = (self.walks()[0] if far is None else far)[self.edges.T]
        longest: Array = (one + other + self.lengths) / 2
        return longest


def followed(onward: Array, start: int) -> list[int]:
    """The points from `start` to the source of the search that gave these predecessors."""
    way = [start]
    while onward[way[-1]] >= 0:
        way.append(int(onward[way[-1]]))
    return way


def opened(every: Ways, tolls: Array, limit: float, least_loop: float = 0) -> Array:
    """Which edges to have open, so that no walk out is longer than `limit` or than it must be.

    Those with no toll are open already. The place that lies deepest in the field gets the way
    out that helps most for its toll, then the next that still needs one, and so on. An opening
    that closes a loop shorter than `least_loop` is a last resort.
    """
    is_open, tolls, least = tolls == 0, tolls.copy(), every.longest_walks()
    limits = np.where(
        is_open & (least < _HOPELESS * limit), np.maximum(limit, least + 1e-6), np.inf
    )
    numbers = every.graph(1 + np.arange(len(tolls)))
    numbers = numbers + numbers.T
    graph = numbers.astype(float)  # One serves every search, since building it costs as much.

    def search(costs: Array, sources: Array = every.doors) -> tuple[Array, Array]:
        graph.data = costs[numbers.data - 1]
        far, onward, _ = dijkstra(graph, True, sources, True, min_only=True)
        return far, onward

    def too_far(is_open: Array) -> Array:
        far = search(np.where(is_open, every.lengths, np.inf))[0]
        return np.flatnonzero(every.longest_walks(far) > limits)

    def way_out(edge: int, weight: float) -> tuple[float, Array]:
        """What the cheapest ways out from this edge are worth, and the open edges with them."""
        onward = search(every.lengths + weight * limit * tolls * ~is_open)[1]
        more = is_open.copy()
        for end in every.edges[edge]:
            if len(way := followed(onward, end)) > 1:
                more[numbers[way[:-1], way[1:]] - 1] = True
            if edge not in (left := too_far(more)):
                gain = every.lengths[needy].sum() - every.lengths[left].sum()
                return gain / tolls[more & ~is_open].sum(), more
        return 0, more

    def makes_crumb(edge: int, more: Array) -> bool:
        """The outside joins all doors, so two exits side by side leave one too."""
        costs, ends = np.where(more, every.lengths, np.inf), every.edges[edge]
        costs[edge] = np.inf
        far = search(costs, ends[:1])[0]
        way_round = far[ends[1]]
        if ends[1] in every.doors:
            others = every.doors[every.doors != ends[1]]
            gaps = np.hypot(*(every.points[others] - every.points[ends[1]]).T)
            way_round = (far[others] + gaps).min(initial=np.inf)
        return bool(way_round + every.lengths[edge] < least_loop and tolls[edge] < _LAST_RESORT)

    order = list[int]()
    while len(needy := too_far(is_open)):
        deepest = int(needy[least[needy].argmax()])
        worth, best = max((way_out(deepest, it) for it in _TOLL_WEIGHTS), key=lambda it: it[0])
        new = np.flatnonzero(best & ~is_open).tolist()
        if crumbs := [edge for edge in new if least_loop and makes_crumb(edge, best)]:
            tolls[crumbs] = _LAST_RESORT
        elif worth > 0:
            is_open, order = best, order + new
        else:
            limits[deepest] = np.inf
    for edge in sorted(order, key=lambda edge: -tolls[edge]):  # Later ways make some needless.
        is_open[edge] = False
        is_open[edge] = len(too_far(is_open)) > 0
    return np.asarray(is_open)
