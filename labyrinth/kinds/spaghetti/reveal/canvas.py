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
        self._squares = tuple(np.floor(self.places).astype(int).T[::-1])
        self._ground = edge.squares
        self._shades = picture.cover(self._ground)
        shares = ndimage.map_coordinates(self._shades, self.places.T[::-1] - 0.5, order=1)
        self.figure = self.filled & (shares >= 0.5)
        self.cover = (shares[ports >> 2] + shares[self.beyond]) / 2
        self.faces = [self._faces(colour) for colour in (0, 1)]

    def homes(self, in_figure: bool, count: int, turn: float) -> Array:
        """A tile in each of `count` equal shares of the figure, or of the rest."""
        tiles = np.flatnonzero(self.filled & (self.figure == in_figure))
        piece = ndimage.label(self._ground & ((self._shades >= 0.5) == in_figure))[0][self._squares]
        places = self.places[tiles] @ [1, 1j] * np.exp(2j * np.pi * turn)
        band = places.imag // math.sqrt(len(tiles) / count)
        order = np.lexsort((places.real * (-1) ** band, band, piece[tiles]))
        homes: Array = tiles[order[((np.arange(count) + 0.5) * len(tiles) / count).astype(int)]]
        return homes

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
