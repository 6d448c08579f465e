"""The connected parts of a mask, found from its horizontal runs."""

import numpy as np

from labyrinth.base.arrays import Array


def runs(mask: Array) -> tuple[Array, Array, Array]:
    """The row, first column and end column of every run of true values."""
    padded = np.pad(mask, ((0, 0), (1, 1)))
    rows, cols = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), mask.shape[1] + 1)
    return rows[::2], cols[::2], cols[1::2]


def bounds(mask: Array) -> tuple[slice, slice]:
    """The smallest box round the true values, of which there must be one."""
    rows, cols = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return slice(rows[0], rows[-1] + 1), slice(cols[0], cols[-1] + 1)


class Blobs:
    """Parts are numbered in reading order. `low` and `high` are the corners of their boxes."""

    def __init__(self, mask: Array, *, diagonal: bool = False) -> None:
        rows, firsts, ends = runs(mask)
        self._mask, self._lengths = mask, ends - firsts
        self._stride = mask.shape[1] + 2
        self._firsts, flat_ends = rows * self._stride + firsts, rows * self._stride + ends
        first_below = np.searchsorted(flat_ends, self._firsts + self._stride - diagonal, "right")
        below = np.searchsorted(self._firsts, flat_ends + self._stride + diagonal) - first_below
        upper = np.repeat(np.arange(len(rows)), below)
        lower = np.arange(len(upper)) + (first_below - np.cumsum(below) + below)[upper]
        roots, self._labels = np.unique(_roots(len(rows), upper, lower), return_inverse=True)
        self.sizes = np.bincount(self._labels, self._lengths, len(roots))
        self.run_counts = np.bincount(self._labels, minlength=len(roots))
        self.low, self.high = np.full((len(roots), 2), mask.size), np.zeros((len(roots), 2), int)
        for axis, (low, high) in enumerate([(rows, rows + 1), (firsts, ends)]):
            np.minimum.at(self.low[:, axis], self._labels, low)
            np.maximum.at(self.high[:, axis], self._labels, high)
        self.extents = (self.high - self.low).max(axis=1)

    def at(self, points: Array) -> Array:
        """The part that each of these true points is in."""
        flat = points[:, 0] * self._stride + points[:, 1]
        labels: Array = self._labels[np.searchsorted(self._firsts, flat, "right") - 1]
        return labels

    def largest(self) -> Array:
        return self.only(np.arange(len(self.sizes)) == self.sizes.argmax())

    def only(self, kept: Array) -> Array:
        """The mask of the parts for which `kept` is true."""
        mask = np.zeros(self._mask.shape, bool)
        mask[self._mask] = np.repeat(kept[self._labels], self._lengths)
        return mask


def _roots(count: int, left: Array, right: Array) -> Array:
    """Union-find over whole arrays: each round at least halves the number of parts."""
    parents = np.arange(count)
    while len(left):
        np.minimum.at(parents, np.maximum(left, right), np.minimum(left, right))
        while not np.array_equal(grandparents := parents[parents], parents):
            parents = grandparents
        apart = parents[left] != parents[right]
        left, right = parents[left[apart]], parents[right[apart]]
    return parents
