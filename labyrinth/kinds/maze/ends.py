"""Where a maze starts and finishes."""

from typing import NamedTuple

import numpy as np

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.geometry.lattice import xy
from labyrinth.kinds.maze.network import Network
from labyrinth.model.kind import Plot

NO_PLACE = "The site leaves no place for Start and Finish. Raise --reach, or free an edge."
_LAST_RESORT, _OUT_OF_REACH = 1e6, 1e3
_ICONS_REACH = 3  # cells
_PAGE_SHAPE = 0.7


class Border(NamedTuple):
    """The nodes at which the outer wall can open."""

    nodes: Array
    ways_in: Array  # for each, where the gap would be for a start, as x + yj
    ways_out: Array  # and for a goal
    is_cramped: Array | bool = False  # for each, whether a wall would leave its label no room


def on_border(
    network: Network,
    border: Border,
    plot: Plot,
    start: int | None,
    goal: int | None,
    is_round: bool,
    centre: int | None,
    reach: float,
) -> tuple[int, int]:
    """Place the ends that are not given: at the site's gates, or else far apart.

    The start is at the top left, or the top if the maze is round. The goal may go in a `centre`.
    In a figure's outline, it lies within `reach` moves of the start.
    """

    def best(doors: Array, gate: int, cost: Array, taken: int | None) -> int:
        usable = plot.may_end(xy(doors)) if plot.may_end else np.ones(len(doors), bool)
        usable &= (border.nodes != taken) | (len(doors) == 1)
        if not usable.any():
            raise LabyrinthError(NO_PLACE)
        cost = cost.round(4) + _LAST_RESORT * (border.is_cramped & bool(plot.may_end))
        if plot.outline is not None:
            cost = cost + _awkwardness(network.places(border.nodes), doors, plot)
        if gate < len(plot.gates):
            cost = abs(doors - complex(*plot.gates[gate]))
        return int(border.nodes[usable][cost[usable].argmin()])

    def nearness(node: int) -> Array:
        return -abs(network.places(border.nodes) - network.places(np.array([node])))

    if start is None:
        x, y = border.ways_in.real, border.ways_in.imag
        cost = y - 1e-3 * x if is_round else y + 0.9 * x if goal is None else nearness(goal)
        start = best(border.ways_in, 0, cost, goal)
    if goal is None and centre not in (None, start) and len(plot.gates) < 2:
        if on_site(network, np.array([centre]), plot).item():
            goal = centre
        else:
            notes.note("No end may stand at the centre of this site, so the goal is on the rim.")
    if goal is None:
        cost = nearness(start)
        if plot.outline is not None and reach < len(network.exits):
            cost = cost + _OUT_OF_REACH * ~np.isin(border.nodes, _within(network, start, reach))
        goal = best(border.ways_out, 1, cost, start)
    return start, goal


def _within(network: Network, start: int, moves: float) -> Array:
    order = network.by_distance(start)
    way = network.shortest_route(start, [int(order[-1])])
    assert way is not None
    return order[: np.flatnonzero(order == way[min(int(moves), len(way) - 1)])[0] + 1]


def _awkwardness(cells: Array, doors: Array, plot: Plot) -> Array:
    """For each door in a figure, how far it is worth going to find a better one.

    A good door opens squarely through the outline, into free ground. What stands outside it
    takes no room from the figure's longer way across the page.
    """
    import shapely

    heading, (rows, cols) = (doors - cells) / abs(doors - cells), plot.inside.shape
    posts = doors[:, None] + heading[:, None] * [0.4j, -0.4j]
    askew = shapely.distance(plot.outline.boundary, shapely.points(xy(posts.ravel())))
    ahead = doors + _ICONS_REACH * heading
    way = shapely.linestrings(np.stack([xy(doors + 0.7 * heading), xy(ahead)], axis=1))
    is_blocked = shapely.dwithin(plot.outline, way, 0.3)
    along, side = (ahead.real, cols) if cols > _PAGE_SHAPE * rows else (ahead.imag, rows)
    beyond = np.maximum(abs(along - side / 2) - side / 2, 0)
    cost: Array = 5 * askew.reshape(-1, 2).sum(axis=1) + 10 * is_blocked + 3 * beyond
    return cost.round(4)


def on_site(network: Network, nodes: Array, plot: Plot) -> Array:
    """For each of these nodes, whether the site lets an end stand there, even in its top wall."""
    if not plot.may_end:
        return np.ones(len(nodes), bool)
    top = 0.5j if network.layer else 1j  # Other cells' doors may lie a unit above their centres.
    return plot.may_end(xy(network.places(nodes) - top))


def in_corners(inside: Array, start: int | None, goal: int | None) -> tuple[int, int]:
    """Place the ends that are not given in the first square cell and the last."""
    bottom = np.flatnonzero(inside.any(axis=1))[-1]
    first = int(inside.argmax())
    last = int(bottom * inside.shape[1] + np.flatnonzero(inside[bottom])[-1])
    if start is None:
        start = last if goal == first else first
    if goal is None:
        goal = first if start == last else last
    return start, goal


def farthest(network: Network, origin: int, allowed: Array, apart: float = 0) -> int:
    """The allowed node with the longest route from `origin`; if possible, one this far from it."""
    order = network.by_distance(origin)
    order = order[allowed[order] & (order != origin)]
    if apart:
        is_clear = abs(network.places(order) - network.places(np.array([origin]))) >= apart
        order = order[is_clear] if is_clear.any() else order
    return int(order[-1]) if len(order) else origin
