"""The plain ways to trace and to anneal, on a table of neighbouring ports.

A port is 4 * tile + side, with sides N, W, E, S, so a tile of type t joins side s to s ^ t.
"""

import numpy as np
from numba import njit


def port_table(fields):
    """Flat tiles, the port that each port faces (or ~label), and each label's port."""
    tiles = np.array([np.frombuffer(row.encode(), np.uint8) - 48 for row in fields["tiles"]])
    cols = tiles.shape[1]
    steps = np.array([-4 * cols + 3, -4 + 1, 4 - 1, 4 * cols - 3])
    facing = (np.arange(4 * tiles.size).reshape(-1, 4) + steps).astype(np.int32).ravel()

    def port(row, col, side):
        return 4 * (row * cols + col) + "NWES".index(side)

    for one, other in fields["turns"]:
        facing[port(*one)], facing[port(*other)] = port(*other), port(*one)
    starts = np.array([port(*end) for end in fields["endpoints"]], np.int32)
    facing[starts] = ~np.arange(len(starts))
    return tiles.ravel(), facing, starts


@njit
def trace(tiles, facing, starts, owner):
    """Write each port's owner, and return the sum of the roots of the paths' lengths."""
    done, total = np.zeros(len(starts), np.bool_), 0.0
    for label in range(len(starts)):
        if done[label]:
            continue
        port, length = starts[label], 0
        while port >= 0:
            leaving = port ^ tiles[port >> 2]
            owner[port] = owner[leaving] = label
            port, length = facing[leaving], length + 1
        done[~port] = True
        total += np.sqrt(length)
    return total


@njit
def _worth(kind, ends, lengths):
    """The sum of root lengths of the paths through a tile, given its four arms."""
    total, seen = 0.0, 0
    for first in range(4):
        if ends[first] < 0 and not seen >> first & 1:
            side, length = first ^ kind, lengths[first] + 1
            while ends[side] >= 0:
                length += lengths[side] + 1
                side = ends[side] ^ kind
            seen |= 1 << side
            total += np.sqrt(length + lengths[side])
    return total


@njit
def flip_anneal(tiles, facing, total, goal, seed):
    """Flip one tile at a time, retracing only its strands, until the total reaches the goal."""
    np.random.seed(seed)
    ends, lengths, flips = np.zeros(4, np.int64), np.zeros(4, np.int64), 0
    while total < goal:
        tile = np.random.randint(len(tiles))
        for side in range(4):
            port, length = facing[4 * tile + side], 0
            while port >= 0 and port >> 2 != tile:
                port, length = facing[port ^ tiles[port >> 2]], length + 1
            ends[side], lengths[side] = (port & 3 if port >= 0 else -1), length
        kind = (tiles[tile] + np.random.randint(2)) % 3 + 1
        gain = _worth(kind, ends, lengths) - _worth(tiles[tile], ends, lengths)
        temperature = 0.05 * 0.5 ** (10 * flips / len(tiles))
        if gain >= temperature * np.log(np.random.random()):
            tiles[tile] = kind
            total += gain
        flips += 1
