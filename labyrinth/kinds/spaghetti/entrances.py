"""Where on the edge the endpoints go: evenly, at gates, or by the ground that each serves."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.geometry.biarcs import Biarcs
from labyrinth.geometry.lattice import xy
from labyrinth.kinds.spaghetti import boundary
from labyrinth.kinds.spaghetti.board import lay_out
from labyrinth.kinds.spaghetti.boundary import DX, DY, Boundary
from labyrinth.kinds.spaghetti.cuts import narrow_cuts
from labyrinth.kinds.spaghetti.draw import spacing
from labyrinth.kinds.spaghetti.lattice import LatticeBoundary, LatticeTiles
from labyrinth.model.kind import Plot

_GATE_WEIGHT = 50.0
_CREVICE = -4  # The openness of a port with tiles close on both sides, or ahead.
_MOST_PLACED = 500  # paths; the search for the best places takes memory for each label and port
_TILES_SAMPLED = 20_000
_LEAST_SHARE, _MOST_SHARE = 0.02, 1.2
_CROWDING = 6.0  # Two ends with no U-turn between them cost as much as one so many ports astray.
_MOST_PLACINGS, _MOST_THINNINGS, _NUDGE, _WRONG_PARITY = 16, 5, 4.0, 1e6
_CRAMPED, _MOSTLY_OPEN = 20.0, 0.6  # the cost of a cramped end, if other ports serve that share
_LABEL_ROOM = 3  # Empty cells that an endpoint would like in front of it.


class RimPorts(NamedTuple):
    rings: list[Array]  # the ports round the outside, and then round each hole
    # For each port round the outside.
    marks: Array  # where its mark would be
    allowed: Array  # whether that may be there
    openness: Array


class Entrances:
    """Places the endpoints of square tiles."""

    def __init__(self, plot: Plot) -> None:
        self.plot, self.bare = plot, Boundary(plot.inside)  # the grid, before it has ends

    @cached_property
    def tiles(self) -> int:
        return int(np.count_nonzero(self.bare.inside))

    @property
    def left(self) -> float:
        """The x at which it begins."""
        return float(self.edge.marks[:, 0].min())

    @cached_property
    def edge(self) -> RimPorts:
        rings = boundary.contours(self.bare.inside)
        ways = DX[rings[0] & 3] + 1j * DY[rings[0] & 3]
        marks = self.bare.midpoints(rings[0]) @ [1, 1j] + ways / 2
        return RimPorts(
            rings, xy(marks), self._may_end(marks), _openness(self.bare.inside, marks, ways)
        )

    def _may_end(self, marks: Array) -> Array:
        return self.plot.may_end(xy(marks)) if self.plot.may_end else np.ones(len(marks), bool)

    def capacity(self) -> int:
        """The most paths that the outer edge holds."""
        # The ports between two endpoints pair up, so endpoints alternate between odd and even.
        parity = np.flatnonzero(self.edge.allowed) % 2
        return (int(np.count_nonzero(np.diff(parity))) + 1) // 2

    def open_ports(self) -> int:
        """How many ports could take an endpoint, outside the crevices."""
        return int(np.count_nonzero(self.edge.allowed & (self.edge.openness > _CREVICE)))

    def closed(self) -> Boundary:
        """With U-turns all round, and no ends."""
        return replace(self.bare, turns=np.concatenate(self.edge.rings).reshape(-1, 2))

    def spread(self, paths: int) -> Boundary:
        """Endpoints at the gates, and the rest evenly along the edge that is open to them."""
        gates = self.plot.gates
        if paths > (most := self.capacity()) or not paths:
            if self.plot.may_end:
                raise LabyrinthError(
                    f"The part of the edge where paths may end holds {most} of them, "
                    f"not {paths or 1}. Lower --paths, or leave more of the edge free."
                )
            raise LabyrinthError(
                f"The boundary holds at most {most} paths, not {paths}. "
                f"Use --paths {most}, or enlarge the grid."
            )
        if len(gates) > 2 * paths:
            raise LabyrinthError(
                f"{paths} paths have too few ends for all the gates. "
                f"Use --paths {(len(gates) + 1) // 2}."
            )
        edge = self.edge
        if gates or not edge.allowed.all() or (not self.bare.is_whole and paths <= _MOST_PLACED):
            return self._served(self._shares(paths), paths)
        return self._ending_at(_even_places(len(edge.rings[0]), paths))

    def _served(self, shares: Array, paths: int) -> Boundary:
        return self._ending_at(_cheapest(_costs(self.edge, shares, self.plot.gates, paths)))

    def _ending_at(self, places: Array) -> Boundary:
        outer, *holes = self.edge.rings
        turning = np.concatenate([np.roll(np.delete(outer, places), -places[0]), *holes])
        return replace(self.bare, endpoints=outer[places], turns=turning.reshape(-1, 2))

    def _shares(self, paths: int) -> Array:
        """How much of the ground each port serves. Many ends on a thin limb make short paths."""
        from scipy import ndimage, spatial

        tiles, allowed = np.flatnonzero(np.pad(self.bare.inside, 1)), self.edge.allowed
        centres = self.bare.centres(tiles[:: 1 + len(tiles) // _TILES_SAMPLED])
        nearest = spatial.KDTree(self.edge.marks[allowed]).query(centres)[1]
        served = np.bincount(nearest, minlength=allowed.sum()) / len(centres) * allowed.sum()
        served = ndimage.gaussian_filter1d(served, len(served) / paths / 2, mode="wrap")
        shares = np.zeros(len(allowed))
        # Squared, since a limb loses much of its ground to the lines that only pass through.
        shares[allowed] = served.clip(_LEAST_SHARE, _MOST_SHARE) ** 2
        is_open = allowed & ~_is_cramped(self.bare.squares, self.edge.marks)
        if is_open.sum() > 4 * paths and shares @ is_open > _MOSTLY_OPEN * shares.sum():
            shares, allowed = shares * is_open, is_open
        return shares / float(shares[allowed].mean())


def _even_places(ports: int, paths: int) -> Array:
    if paths > limits.MAX_PATHS:
        raise LabyrinthError(
            f"{paths:,} paths is past the limit of {limits.MAX_PATHS:,}. Lower --paths."
        )
    labels = np.arange(2 * paths)
    return labels + 2 * (labels * (ports // 2 - paths) // (2 * paths))


def _openness(squares: Array, marks: Array, ways: Array) -> Array:
    """A score for the room that a label would have at each mark, given its line's heading."""
    out, across = np.mgrid[:_LABEL_ROOM, -1:2].reshape(2, -1)
    ahead = marks[:, None] + ways[:, None] * (out + 0.7j * across)
    col, row = np.floor(xy(ahead) + 2 * _LABEL_ROOM).astype(int).transpose(2, 0, 1)
    filled = np.pad(squares, 2 * _LABEL_ROOM)[row, col]
    scores: Array = -(filled * np.where(across, 1.0, 8.0)).sum(axis=1)
    return scores


def _is_cramped(squares: Array, marks: Array) -> Array:
    """Whether each mark is in a slit too narrow for labels, or on a limb too thin for lines."""
    from scipy import ndimage

    shape, block = np.pad(squares, _LABEL_ROOM), np.ones((3, 3))
    by_body = ndimage.maximum_filter(ndimage.binary_opening(shape, block), 5)
    is_cramped = ndimage.binary_closing(shape, block) | ~by_body
    return np.asarray(is_cramped[*np.floor(marks + _LABEL_ROOM).astype(int).T[::-1]])


def _costs(
    edge: RimPorts, shares: Array, gates: tuple[tuple[float, float], ...], paths: int
) -> list[Array]:
    """For each label, of each port."""
    _, marks, allowed, openness = edge
    along = np.cumsum(shares) - 1
    ideal = (np.arange(2 * paths) + 0.5) * (along[-1] + 1) / (2 * paths)
    weights = np.ones(2 * paths)
    for gate in gates:
        port = along[np.where(allowed, np.hypot(*(marks - gate).T), np.inf).argmin()]
        label = np.where(weights > 1, np.inf, np.abs(ideal - port)).argmin()
        ideal[label], weights[label] = port, _GATE_WEIGHT
    price = np.where(allowed, _CRAMPED * (shares == 0) - openness / 2, np.inf)
    # Beside a gate, a port that is skipped counts as distance too.
    skipped = np.arange(len(marks)) - along
    anchors = skipped[np.searchsorted(along, ideal).clip(max=len(marks) - 1)]
    return [
        price + weights[n] * np.abs(along - ideal[n] + (weights[n] > 1) * (skipped - anchors[n]))
        for n in np.argsort(ideal, kind="stable")
    ]


def _cheapest(costs: list[Array]) -> Array:
    """A rising port for each label, each an odd number past the last, at the least cost."""
    totals = [costs[0]]
    for cost in costs[1:]:
        beside = np.append(np.inf, totals[-1][:-1]) + _CROWDING
        earlier = np.minimum.accumulate(totals[-1].reshape(-1, 2)).ravel()
        totals.append(cost + np.minimum(beside, np.append([np.inf] * 3, earlier)[:-3]))
    places = [int(totals[-1].argmin())]
    for total in totals[-2::-1]:
        before = total[places[-1] - 1 :: -2].copy()
        before[0] += _CROWDING
        places.append(places[-1] - 1 - 2 * int(before.argmin()))
    return np.array(places[::-1])


class LatticeEntrances(Entrances):
    """Places the endpoints of hexagons or rings."""

    bare: LatticeBoundary

    def __init__(self, plot: Plot, mesh: LatticeTiles) -> None:
        self.plot, self.mesh, self.bare = plot, mesh, LatticeBoundary(mesh.inside, mesh=mesh)

    @cached_property
    def edge(self) -> RimPorts:
        mesh, outer = self.mesh, self.mesh.rings[0]
        stubs, marks, ways = replace(self.bare, endpoints=outer).stubs
        allowed = self._may_end(marks)
        if self.bare.is_whole:
            return RimPorts(mesh.rings, xy(marks), allowed, np.zeros(len(outer)))
        openness = _openness(self.bare.squares, marks + 0.7 * ways, ways)
        allowed = allowed & _is_clear(mesh, stubs) & (openness > -8)
        return RimPorts(mesh.rings, xy(marks), allowed, openness)

    def _served(self, shares: Array, paths: int) -> Boundary:
        """Ends are moved off a lobe whose neck is so thin that they could only pair up there."""
        for _ in range(_MOST_THINNINGS):
            placed = self._placed(_costs(self.edge, shares, self.plot.gates, paths))
            sides, lines = narrow_cuts(lay_out(self.bare.inside, placed))
            lobes = np.where(sides.sum(axis=0) > paths, 1 - sides, sides).T.astype(bool)
            is_shut_in = lobes[(lines < 2) & (lobes.sum(axis=1) < paths / 2)].any(axis=0)
            if not is_shut_in.any():
                break
            shut_in = np.isin(self.edge.rings[0], placed.endpoints[is_shut_in])
            apart = abs((marks := self.edge.marks @ [1, 1j])[:, None] - marks[shut_in])
            shares = shares * (apart.min(axis=1) > _LABEL_ROOM / 2)
        return placed

    def _placed(self, costs: list[Array]) -> Boundary:
        """From one end to the next, U-turns go round cells and round corners by turns.

        Corners on both sides of a neck one cell wide would cut it. Moving the ends swaps the two.
        """
        tried, ports = list[tuple[int, Boundary]](), np.arange(len(costs[0]))
        first = _cheapest(costs)[0]
        for attempt in range(_MOST_PLACINGS):
            moved = [
                cost + _NUDGE * (attempt // 2) * np.sin(ports * attempt / 40) for cost in costs
            ]
            moved[0] += _WRONG_PARITY * ((ports + first + attempt) % 2)
            placed = self._ending_at(_cheapest(moved))
            tried.append((_pieces(placed), placed))
            if tried[-1][0] == 1:
                break
        return min(tried, key=lambda it: it[0])[1]


def _pieces(edge: Boundary) -> int:
    """Into how many parts a lattice's tiles fall, that no line could pass between."""
    from scipy.sparse import coo_array, csgraph

    inner = np.flatnonzero(edge.links)
    pairs = np.hstack([[inner, edge.links[inner]], edge.turns.T]) >> 2
    graph = coo_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(len(edge.links) // 4,) * 2)
    piece = csgraph.connected_components(graph, directed=False)[1]
    return len(np.unique(piece[np.pad(edge.inside, 1).ravel()]))


def _is_clear(mesh: LatticeTiles, stubs: Biarcs) -> Array:
    """Whether each port's stub keeps away from every stub and U-turn that could stand with it."""
    import shapely

    outer = mesh.rings[0]
    turns, turn = mesh.turns(outer, np.roll(outer, -1))
    lines, port = _strings(stubs), np.tile(np.arange(len(outer)), 2)
    first, last = np.append(port, turn), np.append(port, (turn + 1) % len(outer))
    every = shapely.STRtree(np.append(lines, _strings(turns)))
    one, other = every.query(lines, "dwithin", spacing("chords", mesh.lattice.plan.cells))
    crowded = port[one][(port[one] != first[other]) & (port[one] != last[other])]
    return np.isin(np.arange(len(outer)), crowded, invert=True)


def _strings(curves: Biarcs) -> Array:
    import shapely

    points = [curves.at(np.full(len(curves.points), place))[0] for place in np.linspace(0, 2, 9)]
    strings: Array = shapely.linestrings(xy(np.transpose(points)))
    return strings
