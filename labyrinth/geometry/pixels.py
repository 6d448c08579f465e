"""Measuring pictures, and masks of true and false pixels."""

from functools import reduce

import cv2
import numpy as np

from labyrinth.base.arrays import Array


def grown(mask: Array) -> Array:
    """The mask with the eight neighbours of each of its pixels."""
    return cv2.dilate(mask.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0


def parts(mask: Array) -> Array:
    """A number for each connected part, from 1 in reading order."""
    return cv2.connectedComponentsWithAlgorithm(mask.astype(np.uint8), 4, cv2.CV_32S, cv2.CCL_WU)[1]


def bounds(mask: Array) -> tuple[slice, slice]:
    """The smallest box that holds the mask."""
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return slice(top, top + height), slice(left, left + width)


def ring(mask: Array, depth: int = 1) -> Array:
    """The pixels along the four sides, each true if any is within `depth` of that side."""
    return np.concatenate([np.rot90(mask, turns)[:depth].any(axis=0) for turns in range(4)])


def runs(mask: Array) -> tuple[Array, Array]:
    """The first and end columns of the runs of true values in each row."""
    columns = np.flatnonzero(np.diff(np.pad(mask, ((0, 0), (1, 1))))) % (mask.shape[1] + 1)
    return columns[::2], columns[1::2]


def stroke(mask: Array, narrowest: float = 0.25) -> float:
    """How many pixels wide a mask's lines are, leaving out any along its border.

    The share `narrowest` of all cuts across them are narrower still.
    """
    lengths = []
    for lines in (mask, mask.T):
        firsts, ends = runs(lines[:: len(lines) // 500 * 2 + 1])
        lengths.append((ends - firsts)[(firsts > 0) & (ends < lines.shape[1])])
    crossings = np.concatenate(lengths)
    return float(np.quantile(crossings, narrowest, method="lower")) if len(crossings) else np.inf


def brush(side: float) -> Array:
    """A square kernel with an odd side of about this many pixels."""
    return np.ones((int(side) | 1,) * 2, np.uint8)


def quantiles(levels: Array, *shares: float) -> Array:
    """The levels, of 0 to 255, below which these shares of the pixels lie."""
    counts = cv2.calcHist([levels], [0], None, [256], [0, 256]).cumsum(dtype=float)
    return np.asarray(np.searchsorted(counts, counts[-1] * np.array(shares)))


def max_channel(colours: Array) -> Array:
    """Each pixel's greatest channel. `max` is slow along so short an axis."""
    return np.asarray(reduce(np.maximum, np.moveaxis(colours, -1, 0)))


def is_paint(colours: Array) -> Array:
    """Which pixels are strongly coloured, and no shade of grey."""
    return np.asarray(max_channel(colours) - ~max_channel(~colours) > 70)
