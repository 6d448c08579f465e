"""Paths as a graph, and the few openings that bring every place on them near a way out."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from labyrinth.base.arrays import Array
from labyrinth.geometry.regions import Region

# What a toll of one counts as in a search, in limits. Each gives another way out to choose from.
_TOLL_WEIGHTS = (0.6, 0.25, 0.1, 0.04, 0.015, 0.0)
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

    def walks(self, tolls: Array | float = 0) -> tuple[Array, Array]:
        """Each point's least cost to a door, and the next point on that way."""
        graph = self.graph(self.lengths + tolls)
        far, onward, _ = dijkstra(graph, False, self.doors, True, min_only=True)
        return far, onward

    def longest_walks(self) -> Array:
        """For each edge, the longest walk to a door from anywhere on it."""
        longest: Array = (self.walks()[0][self.edges].sum(axis=1) + self.lengths) / 2
        return longest


def followed(onward: Array, start: int) -> list[int]:
    """The points from `start` to the source of the search that gave these predecessors."""
    way = [start]
    while onward[way[-1]] >= 0:
        way.append(int(onward[way[-1]]))
    return way


def opened(every: Ways, tolls: Array, limit: float, least_loop: float = 0) -> Array:
    """Which edges to have open, so that no walk out is longer than `limit`, where that can be.

    Those with no toll are open already. The place that lies deepest in the field gets the way
    out that helps most for its toll, then the next that still needs one, and so on. An opening
    that closes a loop shorter than `least_loop` is a last resort.
    """
    is_open, tolls = tolls == 0, tolls.copy()
    is_path, least = is_open.copy(), every.longest_walks()
    number = {pair: index for index, pair in enumerate(map(tuple, every.edges.tolist()))}
    is_served = is_path & (least <= limit)

    def too_far(is_open: Array) -> Array:
        longest = np.zeros(len(tolls))
        longest[is_open] = every.only(is_open).longest_walks()
        return np.flatnonzero(is_served & (longest > limit))

    def way_out(edge: int, weight: float) -> Array:
        """The open edges, and with them the cheapest ways out from both ends of this one."""
        onward, more = every.walks(weight * limit * tolls * ~is_open)[1], is_open.copy()
        for end in every.edges[edge]:
            more[[number[min(it), max(it)] for it in pairwise(followed(onward, end))]] = True
            if edge not in too_far(more):
                break
        return more

    def worth(more: Array) -> float:
        left = too_far(more)
        gain = every.lengths[needy].sum() - every.lengths[left].sum()
        return 0 if deepest in left else gain / tolls[more & ~is_open].sum()

    def makes_crumb(edge: int, more: Array) -> bool:
        others, (one, other) = every.only(more & (np.arange(len(more)) != edge)), every.edges[edge]
        way_round = dijkstra(others.graph(others.lengths), False, one, limit=least_loop)[other]
        return bool(way_round + every.lengths[edge] < least_loop and tolls[edge] < _LAST_RESORT)

    order = list[int]()
    while len(needy := too_far(is_open)):
        deepest = int(needy[least[needy].argmax()])
        best = max((way_out(deepest, weight) for weight in _TOLL_WEIGHTS), key=worth)
        new = np.flatnonzero(best & ~is_open).tolist()
        if crumbs := [edge for edge in new if least_loop and makes_crumb(edge, best)]:
            tolls[crumbs] = _LAST_RESORT
        else:
            is_open, is_served[deepest] = best, deepest not in too_far(best)
            order += new
    for edge in sorted(order, key=lambda edge: -tolls[edge]):  # Later ways make some needless.
        is_open[edge] = False
        is_open[edge] = len(too_far(is_open)) > 0
    return is_open
