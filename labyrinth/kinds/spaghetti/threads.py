"""Deciding which edges between tiles belong to a picture's lines, before any tile is chosen.

Any choice will do that leaves each tile 0, 2 or 4 such ports. It starts as the figure. Threads
then lead each endpoint to its line's share of the figure or of the background, and short detours
mend the tiles that are left with an odd count.
"""

import math
from functools import partial

import numpy as np
from scipy import ndimage
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from labyrinth.base import progress, rng
from labyrinth.base.arrays import Array
from labyrinth.kinds.spaghetti.board import lay_out
from labyrinth.kinds.spaghetti.boundary import EAST, WEST, Boundary
from labyrinth.kinds.spaghetti.trace import trace
from labyrinth.model.picture import Picture

_LARGEST_FACE = 16  # ports
_ROUGHNESS = 0.45  # A clean outline would show as a regular wave.
_AT_HOME = 0.12  # what an edge costs a thread of its own colour, where the other costs about 1
_WANDER = 1.6  # Uneven costs keep threads from running straight,
_LONGEST_RUN = 5  # and so does a dear edge this often in each row and column.
_LONGEST_WAVE = 4  # tiles of one type along a diagonal, as a slanting outline would force
_CUTTING = 200.0  # what it costs to break an earlier thread
_SPECK = 16  # ports; a smaller island is dropped
_MOST_MENDINGS = 8


class TiledFigure:
    """A figure laid on the tiles, and the graph of the edges between them.

    Arrays are by port, or by tile on the grid with its border.
    """

    def __init__(self, edge: Boundary, picture: Picture) -> None:
        self._ground, self._shades = edge.squares, picture.cover(edge.squares)
        self.edge, board = edge, lay_out(edge.inside, edge)
        self.filled, ports = board.tiles > 0, np.arange(4 * len(board.tiles))
        facing = board.links if len(board.links) else (ports + board.hops[ports & 3]) % len(ports)
        # An endpoint, or a port of no tile, is its own twin.
        self.twin = np.where(self.filled[ports >> 2] & self.filled[facing >> 2], facing, ports)
        self.twin[edge.turns] = edge.turns[:, ::-1]
        self.beyond = (self.twin >> 2).astype(np.int32)
        self.rows, self.cols = np.divmod(np.arange(len(board.tiles)), board.stride)
        self._odd = (self.rows + self.cols) % 2 * (edge.cells == "square")
        # Without crossings, every line enters a tile on one axis and leaves it on the other.
        self.leaves = (self._odd[ports >> 2] > 0) ^ np.isin(ports & 3, (WEST, EAST))
        self.places = np.zeros((len(board.tiles), 2))
        self.places[self.filled] = edge.centres(np.flatnonzero(self.filled))
        shares = ndimage.map_coordinates(self._shades, self.places.T[::-1] - 0.5, order=1)
        self.figure = self.filled & (shares >= 0.5)
        self.cover = (shares[ports >> 2] + shares[self.beyond]) / 2
        self.faces = [self._faces(colour) for colour in (0, 1)]

    def homes(self, in_figure: bool, count: int, turn: float) -> Array:
        """A tile in each of `count` equal shares of the figure, or of the rest."""
        tiles, piece = self._pieces(in_figure)
        places = self.places[tiles] @ [1, 1j] * np.exp(2j * np.pi * turn)
        band = places.imag // math.sqrt(len(tiles) / count)
        order = np.lexsort((places.real * (-1) ** band, band, piece))
        picks = _spread(len(tiles), count) if in_figure else _shared_out(np.bincount(piece), count)
        homes: Array = tiles[order[picks]]
        return homes

    def lines_needed(self, longest: float) -> int:
        """So many that none need be `longest` even lengths, and each large piece has its own."""
        piece = np.sort(self._pieces(True)[1])
        lengths = np.bincount(piece) * self.edge.paths / self.filled.sum()
        least = math.ceil(float(lengths.sum()) / longest)
        for lines in range(least, self.edge.paths // 2):
            homes = np.bincount(piece[_spread(len(piece), lines)], minlength=len(lengths))
            if np.all(lengths <= np.maximum(longest * homes, 1)):
                return lines
        return least

    def _pieces(self, in_figure: bool) -> tuple[Array, Array]:
        """The tiles, and the piece of each. Pieces are numbered along the grid's longer side."""
        tiles = np.flatnonzero(self.filled & (self.figure == in_figure))
        ground = self._ground & ((self._shades >= 0.5) == in_figure)
        is_wide = ground.shape[1] > ground.shape[0]
        pieces = ndimage.label(ground.T)[0].T if is_wide else ndimage.label(ground)[0]
        col, row = np.floor(self.places[tiles]).astype(int).T
        return tiles, ndimage.maximum_filter(pieces, 3)[row, col]

    def _faces(self, colour: int) -> Array:
        """For each port, which space of this colour on a chessboard of spaces it borders, or 0.

        Tiles that all turn round such spaces make a loop of each.
        """
        board = lay_out(self.edge.inside, self.edge)
        board.tiles[:] = self.filled * (2 - (self._odd ^ colour))
        tile, side = np.divmod(np.arange(len(self.twin)), 4)
        face = trace(board).owner[2 * tile + ((side != 0) & (side != board.tiles[tile]))]
        face[face < len(board.endpoints)] = 0
        return np.where(np.bincount(face)[face] <= _LARGEST_FACE, face, 0)


def _spread(total: int, count: int) -> Array:
    return (2 * np.arange(count) + 1) * total // (2 * count)


def _shared_out(areas: Array, count: int) -> Array:
    """The same, but each home goes where it has the most ground. A cramped path stays short."""
    counts = np.zeros_like(areas)
    for _ in range(count):
        counts[(areas / (counts + 1)).argmax()] += 1
    starts = np.cumsum(areas) - areas
    return np.concatenate([starts[n] + _spread(areas[n], counts[n]) for n in counts.nonzero()[0]])


class Threads:
    def __init__(self, canvas: TiledFigure, crossings: bool, state: Array) -> None:
        self.canvas, self.crossings, self.state = canvas, crossings, state
        self.twin, ports = canvas.twin, np.arange(len(canvas.twin))
        name = np.minimum(ports, self.twin)
        draws = rng.uniforms(state, len(ports))[name]
        self.toll = np.where(self.twin == ports, np.inf, np.exp(_WANDER * (draws - 0.5)))
        self.toll[(canvas.cols + 2 * canvas.rows)[name >> 2] % _LONGEST_RUN == 0] += 5
        self.coloured, self.laid = canvas.cover >= 0.5, np.zeros(len(ports), bool)
        self.routed = np.zeros(len(canvas.filled), np.uint8)  # types that a chosen answer needs
        self._roughen()
        self._break_waves()

    def lead_out(self, lines: int) -> Array | None:
        """Give this many lines to the figure and the rest to the ground; which labels are its."""
        canvas, ends = self.canvas, self.canvas.edge.endpoints
        chosen, homes = np.zeros(len(ends), bool), self.homes(True, lines)
        # An end in the figure had better be the picture's, or its line would cut a notch.
        in_figure = canvas.figure[ends >> 2]
        labels = np.arange(len(ends))
        for home in homes:
            near = np.zeros(len(ends), bool)
            for leaving in (True, False):
                beside = (np.roll(chosen, 1) | np.roll(chosen, -1)) & ~in_figure
                free = (canvas.leaves[ends] == leaving) & ~chosen
                free = free & ~beside & ~near if np.any(free & ~beside & ~near) else free
                reached = self._lead(home[None], ends[free] >> 2, True, leaving)
                if not reached:
                    return None
                label = np.argmax(free & (ends >> 2 == reached[0]))
                chosen[label] = True
                near = ((labels - label + 2) % len(ends) <= 4) & self.crossings
        self.coloured[ends] = chosen
        homes = self.homes(False, canvas.edge.paths - lines)
        for leaving in (True, False):
            self._lead(homes, ends[(canvas.leaves[ends] == leaving) & ~chosen] >> 2, False, leaving)
        return chosen

    def complete(self) -> bool:
        """Mend odd tiles and bridge islands, until every edge can be reached in its own colour."""
        for _ in range(_MOST_MENDINGS):
            if not self._mend():
                return False
            if not self._bridge():
                return True
        return False

    def forced(self) -> Array:
        """Each tile's type where two ports are the picture's and must be joined; otherwise 0."""
        sides = self.coloured.reshape(-1, 4) * np.arange(4, dtype=np.uint8)
        kinds: Array = np.bitwise_xor.reduce(sides, axis=1) * self.canvas.filled
        return kinds

    def homes(self, in_figure: bool, count: int) -> Array:
        return self.canvas.homes(in_figure, count, float(rng.uniforms(self.state, 1)[0]))

    def cost(self, colour: Array | bool) -> Array:
        """Of giving each edge this colour."""
        cover = self.canvas.cover
        cost: Array = self.toll * (_AT_HOME + np.where(colour, 1 - cover, cover))
        return cost

    def lay(self, ports: Array, colour: bool) -> None:
        self._paint(ports, colour)
        self.laid[ports] = self.laid[self.twin[ports]] = True

    def _paint(self, ports: Array, colour: Array | bool) -> None:
        self.coloured[ports] = self.coloured[self.twin[ports]] = colour

    def _roughen(self) -> None:
        """Colour whole spaces by turning over all their edges, which keeps every count even."""
        one, other = self.canvas.faces
        self.coloured[one > 0] = False
        for face in (one, other, one) if self.crossings else (one,):
            gains = (2 * self.canvas.cover - 1) * (1 - 2 * self.coloured)
            gain = 4 * np.bincount(face, gains) / np.maximum(np.bincount(face), 1)
            chance = (gain > 3) + (gain > -3) / (1 + np.exp(-gain / _ROUGHNESS))
            self.coloured ^= (face > 0) & (rng.uniforms(self.state, len(gain)) < chance)[face]

    def _break_waves(self) -> None:
        canvas, stride = self.canvas, int(self.canvas.cols.max()) + 1
        for _ in range(8 if canvas.edge.cells == "square" else 0):
            forced, steps = self.forced(), np.arange(_LONGEST_WAVE + 1) - _LONGEST_WAVE // 2
            waves = [
                np.all([np.roll(forced == kind, step * along) for step in steps], axis=0)
                for kind, along in ((1, stride - 1), (2, stride + 1))
            ]
            ports = np.flatnonzero(np.repeat(np.any(waves, axis=0), 4) & (canvas.faces[0] > 0))
            struck = ports[rng.uniforms(self.state, len(ports)) < 0.06]
            self.coloured ^= np.isin(canvas.faces[0], canvas.faces[0][struck])

    def _lead(self, homes: Array, ends: Array, colour: bool, leaving: bool) -> list[int]:
        """Lay the cheapest threads that join homes to ends one to one, and list the ends reached.

        This is a least-cost flow: a later thread may take over part of an earlier one.
        """
        beyond, cost = self.canvas.beyond, np.where(self.laid, np.inf, self.cost(colour))
        if not self.crossings:
            cost[self.canvas.leaves != leaving] = np.inf
        left, potential = cost.copy(), np.zeros(len(self.canvas.filled))
        used, waiting, reached = np.zeros_like(self.laid), ends.tolist(), []
        limit = 1.0  # A search that goes about as far as the last ones is much the quickest.
        for home in progress.track(homes.tolist(), len(homes), "Threading"):
            if (end := home) not in waiting:
                reduced = np.maximum(left + np.repeat(potential, 4) - potential[beyond], 0)
                search = partial(_cheapest, beyond, reduced, np.array([home]), np.array(waiting))
                if not (found := search(limit) or search(3 * limit) or search()):
                    continue
                way, distance = found
                end, back = int(beyond[way[-1]]), self.twin[way]
                limit = (limit + 1.5 * distance[end]) / 2
                potential += np.minimum(distance, distance[end])
                used[way], used[back] = ~used[back], False
                left[way] = np.where(used[way], np.inf, cost[way])
                left[back] = np.where(used[way], -cost[way], cost[back])
            waiting.remove(end)
            reached.append(end)
        self.lay(np.flatnonzero(used), colour)
        return reached

    def _mend(self) -> bool:
        """Turn over the edges between faulty tiles, the closest pairs first."""
        leaves, beyond = self.canvas.leaves, self.canvas.beyond
        coloured = self.coloured & np.repeat(self.canvas.filled, 4)
        fault = (np.where(leaves, -1, 1) * coloured).reshape(-1, 4).sum(axis=1)
        there, back = (self.cost(to) + _CUTTING * self.laid for to in (~coloured, coloured))
        if self.crossings:
            fault %= 2
        else:
            there[leaves == coloured] = back[leaves != coloured] = np.inf
        for limit in (1, 2, 4, 8, 16, 50, np.inf):
            for tile in np.repeat(np.flatnonzero(fault > 0), fault[fault > 0]).tolist():
                if not fault[tile]:
                    continue
                others = np.flatnonzero(fault if self.crossings else fault < 0)
                if found := _cheapest(
                    beyond, there, np.array([tile]), others[others != tile], limit
                ):
                    way, both = found[0], np.append(found[0], self.twin[found[0]])
                    self._paint(way, ~self.coloured[way])
                    there[both], back[both] = back[both], there[both]
                    pair = [tile, beyond[way[-1]]]
                    fault[pair] -= np.sign(fault[pair])
        return not fault.any()

    def _bridge(self) -> bool:
        """Give each island a thread to its colour's mainland. False if there are no islands."""
        canvas, ports = self.canvas, np.flatnonzero(np.repeat(self.canvas.filled, 4))
        nodes = 2 * (np.arange(len(self.twin)) >> 2) + self.coloured
        links = np.ones(len(ports), bool), (nodes[ports], nodes[self.twin[ports]])
        graph = coo_array(links, shape=(2 * len(canvas.filled),) * 2)
        part = connected_components(graph, directed=False)[1][nodes]
        reached = np.isin(part, part[canvas.edge.endpoints])
        adrift = ports[~reached[ports]]
        for number in np.unique(part[adrift]):
            island = adrift[part[adrift] == number]
            colour = bool(self.coloured[island[0]])
            if len(island) <= _SPECK:
                self._paint(island, not colour)
                continue
            mainland = np.flatnonzero(reached & (self.coloured == colour)) >> 2
            cost = self.cost(colour) + _CUTTING * self.laid
            if found := _cheapest(canvas.beyond, cost, np.unique(island >> 2), mainland):
                self.lay(found[0], colour)
                reached[island] = True
        return bool(len(adrift))


def _cheapest(
    beyond: Array, cost: Array, sources: Array, targets: Array, limit: float = np.inf
) -> tuple[Array, Array] | None:
    """The ports left by from any source to the nearest target, and each tile's distance.

    `beyond` is the tile that each port leads to. No way costs more than `limit`.
    """
    tiles = len(beyond) // 4
    rows = np.arange(0, len(beyond) + 1, 4, dtype=np.int32)
    graph = csr_array((cost, beyond.astype(np.int32, copy=False), rows), shape=(tiles, tiles))
    distance, before, _ = dijkstra(
        graph, indices=sources, min_only=True, return_predecessors=True, limit=min(limit, 1e300)
    )
    if not np.isfinite(distance[targets]).any():
        return None
    way = [int(targets[distance[targets].argmin()])]
    while before[way[-1]] >= 0:
        way.append(int(before[way[-1]]))
    passed = np.array(way[::-1])
    ports = 4 * passed[:-1, None] + np.arange(4)
    sides = np.where(beyond[ports] == passed[1:, None], cost[ports], np.inf).argmin(axis=1)
    return 4 * passed[:-1] + sides, distance
