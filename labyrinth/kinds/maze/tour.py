"""A maze for visitors to walk: a route that tours its field, and paths that lead out of it.

The route is steered to its length through every part of the field and every picture. Then the
rest is changed round it, so that most emergency lanes are ordinary paths and need no ropes.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from scipy.sparse.csgraph import minimum_spanning_tree

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import Length, roughly
from labyrinth.geometry import curves, escapes
from labyrinth.geometry.escapes import Ways
from labyrinth.geometry.lattice import xy
from labyrinth.kinds.maze import steering
from labyrinth.kinds.maze.design import Floor
from labyrinth.kinds.maze.network import Network
from labyrinth.model.kind import Terrain

_USUAL_SHARE, _LONGEST_USUAL = 0.25, 2e6  # of all paths, and in mm
_GREATEST_SHARE = 0.5  # Beyond this, too little is left for wrong turns.
_WINDING = 3.0  # A route that is so many times as long as the crow flies does not stand out.
_IN_A_ZONE, _IN_A_PICTURE = 0.45, 0.2  # of a zone's even share of the route; of an outline
_NEAR_ENOUGH, _NOTABLE, _ROUNDS = 0.02, 0.05, 4
_SPARE = 0.99  # of the longest walk out, since the ground differs a little from the network
# For the ways out: a wall that is moved, each end of it that is on the route, and an exit.
_WALL_TOLL, _ROUTE_TOLL, _PICTURE_TOLL, _EXIT_TOLL = 0.08, 0.5, 0.5, 1.5


class Passages(NamedTuple):
    """A perfect maze, and what may become of it."""

    floor: Floor  # for its ends, and for the true line of any route
    maze: Network
    blank: Network  # with the passages open that may be opened or closed
    lengths: Callable[[Array, Array], Array] | None = None  # of moves that are not straight
    pictures: Sequence[Array] = ()  # for each, the nodes on its outlines
    shaded: Array = np.zeros(0, int)  # the nodes within those outlines

    @property
    def every(self) -> Network:
        """With every passage open that the maze has or may have."""
        return self.maze._replace(exits=self.maze.exits | self.blank.exits)


def toured(paths: Passages, terrain: Terrain, asked: Length | None, state: Array) -> Network:
    """The maze with a route of the length that was asked for, or else of the usual one."""
    floor, maze, (start, goal) = paths.floor, paths.maze, paths.floor.ends
    if start == goal:
        return maze
    whole = _ways(paths)
    is_cut = _has(maze, whole)
    gates = shapely.points(xy(np.array([gate.place for gate in floor.gates if gate.heading])))
    approach = float(shapely.distance(terrain.edge, gates).sum())
    total = whole.lengths[is_cut].sum() + approach
    least = _least(whole, start, goal, paths.pictures) + approach
    most = max(_GREATEST_SHARE * total, least)
    usual = max(min(_USUAL_SHARE * total, _LONGEST_USUAL / terrain.pitch), least)
    wanted = asked / terrain.pitch if asked else usual
    if asked and not least * (1 - _NOTABLE) <= wanted <= most * (1 + _NOTABLE):
        low, high = (roughly(it * terrain.pitch, asked.imperial) for it in (least, most))
        raise LabyrinthError(
            f"This maze has room for a route of {low} to {high}".replace(",", "")
            + ". Give a --route-length between those, or change the field or its gates."
        )
    zones, shares = _zones(whole, is_cut, paths.pictures, wanted / total)
    spans = np.zeros((len(maze.exits), 8))
    sides = np.unpackbits(paths.every.exits[:, None], axis=1, bitorder="little") > 0
    spans[sides] = _lengths(paths, *paths.every.steps())
    aim = wanted - approach
    # Shading stays.
    blank = paths.blank.keeping(np.asarray(~np.isin(paths.blank.steps(), paths.shaded).all(axis=0)))
    for _ in range(_ROUNDS):  # Gates and bends add a little to the moves' own lengths.
        target = steering.Target(aim, spans=spans, zones=zones, shares=shares)
        maze = maze._replace(exits=steering.steered(maze, blank, floor.ends, target, state))
        route = maze.shortest_route(start, [goal])
        assert route is not None
        walked = curves.length(floor.stroke(route, True, True)) + approach
        if abs(walked / wanted - 1) < _NEAR_ENOUGH:
            break
        aim = _lengths(paths, route[:-1], route[1:]).sum() * wanted / walked
    if asked and abs(walked / wanted - 1) > _NOTABLE:
        found = roughly(walked * terrain.pitch, asked.imperial)
        notes.warn(f"the nearest route to --route-length that these cells gave is {found}.")
    return _led_out(paths._replace(maze=maze), terrain)


def without_short_cuts(braided: Network, perfect: Floor) -> Network:
    """The braided maze, less those of its loops that would let visitors skip part of the tour."""
    start, goal = perfect.ends
    tour = perfect.network.shortest_route(start, [goal])
    while True:
        route = braided.shortest_route(start, [goal])
        if route is None or tour is None or len(route) >= (1 - _NEAR_ENOUGH) * len(tour):
            return braided
        left, reached = braided.steps()
        is_taken = np.isin(left, route) & np.isin(reached, route)
        braided = braided.keeping(~is_taken | braided.moves_in(perfect.network))


def _led_out(paths: Passages, terrain: Terrain) -> Network:
    """The maze with the same route, and its other paths turned to serve as ways out."""
    maze, (start, goal), whole = paths.maze, paths.floor.ends, _ways(paths)
    route = maze.shortest_route(start, [goal])
    if not terrain.exit_within or route is None:
        return maze
    on_route, is_cut, count = maze.flags(route.tolist()), _has(maze, whole), len(whole.edges)
    every = whole.with_exits(terrain.edge, np.unique(whole.edges))
    tolls = np.full(len(every.edges), _EXIT_TOLL)
    in_picture = maze.flags(np.concatenate([paths.shaded, *paths.pictures]).tolist())
    is_through = np.bitwise_count(maze.exits) > 1  # A dead end is the best place for an opening.
    ends = _WALL_TOLL * (1 + is_through) + _ROUTE_TOLL * on_route + _PICTURE_TOLL * in_picture
    tolls[:count] = ends[whole.edges].sum(axis=1) * ~is_cut
    is_open = escapes.opened(every, tolls, _SPARE * terrain.exit_within / terrain.pitch)
    onward, (one, other) = every.only(is_open).walks()[1], whole.edges.T
    leads_out = (onward[one] == other) | (onward[other] == one)
    must_stay = is_cut & (on_route[whole.edges].all(axis=1) | ~_has(paths.blank, whole))
    # The openings that the tree has no use for are those that will be roped off.
    ranks = np.select([must_stay, leads_out & is_cut, leads_out, is_cut], [1, 2, 3, 4], 5)
    tree = minimum_spanning_tree(whole.graph(ranks + np.linspace(0, 0.5, count)))
    return paths.every.keeping((tree + tree.T)[paths.every.steps()] > 0)


def _ways(paths: Passages) -> Ways:
    """Every passage that the maze has or may have."""
    maze, nodes = paths.maze, np.arange(len(paths.maze.exits))
    left, reached = paths.every.steps()
    edges = np.column_stack([left, reached])[left < reached]
    return Ways(xy(maze.places(nodes)), edges, _lengths(paths, *edges.T), np.zeros(0, int))


def _lengths(paths: Passages, left: Array, reached: Array) -> Array:
    if paths.lengths:
        return paths.lengths(left, reached)
    straight: Array = abs(paths.maze.places(left) - paths.maze.places(reached))
    return straight


def _has(network: Network, ways: Ways) -> Array:
    """For each edge of the ways, whether it is a passage of the network."""
    code = [len(ways.points), 1]
    return np.isin(ways.edges @ code, np.dot(code, network.steps()))


def _least(whole: Ways, start: int, goal: int, pictures: Sequence[Array]) -> float:
    """The shortest route that can be promised: half as long again as one with no walls."""
    here, length, left = start, 0.0, list(pictures)
    while True:
        far = whole._replace(doors=np.array([here])).walks()[0]
        if not left:
            return 1.5 * float(length + far[goal])
        nodes = left.pop(int(np.argmin([far[it].min() for it in left])))
        here = int(nodes[far[nodes].argmin()])
        length += far[here] + _WINDING


def _zones(
    whole: Ways, is_cut: Array, pictures: Sequence[Array], share: float
) -> tuple[Array, Array]:
    """For each node a zone, and for each zone the least share of the route that it is to have.

    Each picture is one. The field is divided into as many more as a winding route can visit.
    """
    nodes, total = np.unique(whole.edges), whole.lengths[is_cut].sum()
    across = max(1, min(4, int(share * math.sqrt(total) / _WINDING)))
    zones = np.zeros(len(whole.points), int)
    strips = np.array_split(nodes[np.argsort(whole.points[nodes, 0], kind="stable")], across)
    for number, strip in enumerate(strips):
        downwards = strip[np.argsort(whole.points[strip, 1], kind="stable")]
        zones[downwards] = number * across + np.arange(len(strip)) * across // len(strip)
    shares = [_IN_A_ZONE / across**2] * across**2
    for outline in pictures:
        zones[outline] = len(shares)
        length = whole.lengths[np.isin(whole.edges, outline).all(axis=1)].sum()
        shares.append(_IN_A_PICTURE * min(length / (share * total), 1 / len(pictures)))
    return zones, np.array(shares)
