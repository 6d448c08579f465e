"""The grid and the number of paths at each level of difficulty."""

import numpy as np

from labyrinth.base.options import Size

# From child to expert. Between levels, each grows by a constant factor.
_TILES = (42, 130, 320, 700, 1500)
_PATHS = (5, 9, 15, 24, 36)


def size_for(difficulty: float, aspect: float = 0.78) -> Size:
    rows = np.sqrt(_between(_TILES, difficulty) / aspect)
    return max(2, round(rows * aspect)), max(2, round(rows))


def paths_for(difficulty: float) -> int:
    return round(_between(_PATHS, difficulty))


def _between(values: tuple[int, ...], difficulty: float) -> float:
    return float(np.exp(np.interp(difficulty, range(len(values)), np.log(values))))
