"""Shapes as rows x cols of tiles: keeping their holes, and making them one piece."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError

_LARGEST_SPECK = 4  # tiles; sampling leaves such crumbs at pointed tips
_LEAST_HOLE = 2e-4  # of the picture; anything less is noise
_ROUND = np.ones((3, 3), bool)


class Joined(NamedTuple):
    inside: Array
    bridges: int
    islands: int  # that were left out


def pieces(inside: Array) -> tuple[Array, Array]:
    """Each tile's piece, from 1, and the size of each piece by its number."""
    numbers = ndimage.label(inside)[0]
    return numbers, np.bincount(numbers[inside], minlength=1)


def largest_piece(inside: Array) -> Array:
    if inside.all():
        return inside
    numbers, sizes = pieces(inside)
    largest: Array = inside & (numbers == sizes.argmax())
    return largest


def holes(inside: Array) -> Array:
    numbers = ndimage.label(np.pad(~inside, 1, constant_values=True))[0]
    enclosed: Array = numbers[1:-1, 1:-1] > 1
    return enclosed


def with_holes(inside: Array, fine: Array) -> Array:
    """The tiles, with each hole of a finer picture of them open, and walled off from the rest."""
    scale = len(fine) // len(inside)
    numbers, sizes = pieces(holes(fine))
    # Where two gaps meet, the larger gives way: the outside ranks 1, and the least hole highest.
    rank, cover = (~inside).astype(np.int32), np.zeros(inside.shape)
    places = ndimage.find_objects(numbers)
    for order, number in enumerate(np.argsort(-sizes, kind="stable").tolist(), start=2):
        if sizes[number] <= _LEAST_HOLE * fine.size:
            break
        rows, cols = (slice(s.start // scale, -(-s.stop // scale)) for s in places[number - 1])
        pixels = numbers[tuple(slice(s.start * scale, s.stop * scale) for s in (rows, cols))]
        share = (pixels == number).reshape(-1, scale, cols.stop - cols.start, scale).mean((1, 3))
        hole = ~inside[rows, cols] & (share > 0)
        for least in (0.4, 0.25, 0):
            if ndimage.label(hole, _ROUND)[1] == 1 and 2 * hole.sum() >= share.sum():
                break
            hole |= share > least
        hole &= share > cover[rows, cols]
        rank[rows, cols][hole], cover[rows, cols][hole] = order, share[hole]
    for edge in (rank[0], rank[-1], rank[:, 0], rank[:, -1]):
        edge[edge > 1] = 0
    kept: Array = (rank == 0) | (ndimage.maximum_filter(rank, 3, mode="constant") > rank)
    return kept


def joined(inside: Array) -> Joined:
    """One piece: specks and islands in holes are left out, and the rest are bridged."""
    numbers, sizes = pieces(inside)
    real = sizes > min(_LARGEST_SPECK, sizes.max() / 20)
    outer = np.zeros_like(real)
    outer[numbers[ndimage.binary_dilation(~inside & ~holes(inside), border_value=1)]] = True
    kept = np.flatnonzero(real & outer)
    check_pieces(len(kept))
    whole = np.isin(numbers, kept)
    if len(kept) > 1:
        _bridge(whole, numbers)
    return Joined(whole, max(0, len(kept) - 1), int(np.sum(real & ~outer)))


def check_pieces(count: int) -> None:
    if count > limits.MAX_FIGURE_PIECES:
        raise LabyrinthError(
            f"The mask falls into {count:,} pieces, past the limit of "
            f"{limits.MAX_FIGURE_PIECES}. Use a plainer picture, with solid shapes."
        )


def _bridge(inside: Array, numbers: Array) -> None:
    """Join the nearest piece to those already joined, again and again, two tiles wide."""
    rim = np.argwhere(inside & ~ndimage.binary_erosion(inside))
    piece, last = numbers[tuple(rim.T)], np.array(inside.shape) - 1
    far, nearest, newest = np.full(len(rim), np.inf), rim.copy(), piece[0]
    done = piece == newest
    while not done.all():
        own = rim[piece == newest]
        distances, found = KDTree(own).query(rim)
        closer = distances < far
        far[closer], nearest[closer] = distances[closer], own[found[closer]]
        # Of equal gaps, the lowest: letters then join along their baseline.
        best = np.where(done, np.inf, far - 1e-6 * rim[:, 0]).argmin()
        steps = np.rint(np.linspace(rim[best], nearest[best], 2 * int(far[best]) + 2)).astype(int)
        for offset in ((0, 0), (0, 1), (-1, 0), (-1, 1)):
            inside[tuple(np.clip(steps + offset, 0, last).T)] = True
        newest = piece[best]
        done |= piece == newest
