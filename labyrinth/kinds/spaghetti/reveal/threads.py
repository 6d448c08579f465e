"""Deciding which edges between tiles belong to a picture's lines, before any tile is chosen.

Any choice will do that leaves each tile 0, 2 or 4 such ports. It starts as the figure. Threads
then lead each endpoint to its line's share of the figure or of the background, and short detours
mend the tiles that are left with an odd count.
"""

from functools import partial

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from labyrinth.base import progress, rng
from labyrinth.base.arrays import Array
from labyrinth.geometry.ways import cheapest
from labyrinth.kinds.spaghetti.reveal.canvas import Canvas

_ROUGHNESS = 0.45  # A clean outline would show as a regular wave.
_AT_HOME = 0.12  # what an edge costs a thread of its own colour, where the other costs about 1
_WANDER = 1.6  # Uneven costs keep threads from running straight,
_LONGEST_RUN = 5  # and so does a dear edge this often in each row and column.
_LONGEST_WAVE = 4  # tiles of one type along a diagonal, as a slanting outline would force
_CUTTING = 200.0  # what it costs to break an earlier thread
_SPECK = 16  # ports; a smaller island is dropped
_MOST_MENDINGS = 8


class Threads:
    def __init__(self, canvas: Canvas, crossings: bool, state: Array) -> None:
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
                search = partial(cheapest, beyond, reduced, np.array([home]), np.array(waiting))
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
                if found := cheapest(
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
            if found := cheapest(canvas.beyond, cost, np.unique(island >> 2), mainland):
                self.lay(found[0], colour)
                reached[island] = True
        return bool(len(adrift))
