"""Making room for U-turns, which would touch across a gap or a hole one tile wide."""

from itertools import product

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry import rasters
from labyrinth.kinds.spaghetti.boundary import close_slots

_NICKS, _LEAST_NICKS = 0.05, 10  # of the tiles; filling no more than this changes no outline
_RING = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))

_Place = tuple[int, int]


def with_room(inside: Array, strict: bool) -> Array:
    """Nicks in the outline are filled, unless `strict`. Other gaps, and all holes, are widened."""
    closed = close_slots(inside)
    added = closed & ~inside
    most = max(_NICKS * inside.sum(), _LEAST_NICKS)
    if not (strict or (added & rasters.holes(inside)).any() or added.sum() > most):
        inside = closed
    tiles = np.pad(inside, 2)
    may_change = np.pad(np.ones_like(inside), 2)
    while cramped := _cramped(tiles):
        for cells, corners in cramped:
            blocks = [list(product((row, row + 1), (col, col + 1))) for row, col in corners]
            blocks = sorted(([at for at in block if tiles[at]] for block in blocks), key=len)
            if not blocks[0] or any(tiles[at] for at in cells):
                continue
            choices = [*blocks, *([at] for at in cells if not strict and len(cells) > 1)]
            if not any(_turned_over(tiles, may_change, places) for places in choices):
                tiles[tuple(np.transpose(blocks[0]))] = False
        tiles = rasters.largest_piece(tiles)
    return tiles[2:-2, 2:-2]


def _cramped(tiles: Array) -> list[tuple[list[_Place], list[_Place]]]:
    """Empty cells with too little room, and the corners, one of which must be cleared."""
    corner = tiles[:-1, :-1] | tiles[:-1, 1:] | tiles[1:, :-1] | tiles[1:, 1:]
    upright = corner[:-1] & corner[1:] & ~tiles[1:-1, :-1] & ~tiles[1:-1, 1:]
    level = corner[:, :-1] & corner[:, 1:] & ~tiles[:-1, 1:-1] & ~tiles[1:, 1:-1]
    beside = tiles[:-2, 1:-1] & tiles[2:, 1:-1] & tiles[1:-1, :-2] & tiles[1:-1, 2:]
    found = []
    for flags, cells, corners in (
        (upright, [(1, 0), (1, 1)], [(0, 0), (1, 0)]),
        (level, [(0, 1), (1, 1)], [(0, 0), (0, 1)]),
        (beside & ~tiles[1:-1, 1:-1], [(1, 1)], [(0, 0), (0, 1), (1, 0), (1, 1)]),
    ):
        for row, col in np.argwhere(flags).tolist():
            one, other = ([(row + r, col + c) for r, c in steps] for steps in (cells, corners))
            found.append((one, other))
    return found


def _turned_over(tiles: Array, may_change: Array, places: list[_Place]) -> bool:
    """Clear or fill the places, each at most once ever, if that joins and parts nothing."""
    left = list(places)
    while place := next((at for at in left if may_change[at] and _is_simple(tiles, at)), None):
        tiles[place] ^= True
        left.remove(place)
    for place in set(places) - set(left):
        tiles[place] ^= bool(left)
        may_change[place] = bool(left)
    return not left


def _is_simple(tiles: Array, place: _Place) -> bool:
    """Whether the tiles beside a place form one run round it."""
    ring = [bool(tiles[place[0] + down, place[1] + across]) for down, across in _RING * 2]
    return sum(ring[n] and not (ring[n + 1] and ring[n + 2]) for n in range(0, 8, 2)) == 1
