"""A figure laid on the tiles, and the graph of the edges between them.

Arrays are by port, or by tile on the grid with its border.
"""

import math

import numpy as np
from scipy import ndimage

from labyrinth.base.arrays import Array
from labyrinth.kinds.spaghetti.board import lay_out
from labyrinth.kinds.spaghetti.boundary import EAST, WEST, Boundary
from labyrinth.kinds.spaghetti.trace import trace
from labyrinth.model.picture import Picture

_LARGEST_FACE = 16  # ports


class Canvas:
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
