"""A figure's outlines as curves that can be cut: on the ground, and a unit from each other."""

from collections.abc import Callable

import numpy as np
import shapely
from scipy.spatial import KDTree

from labyrinth.base.arrays import Array
from labyrinth.base.rng import uniforms
from labyrinth.geometry.regions import Region

STEP = 0.1  # between the points of a curve
APART = 1.03  # which leaves a unit once the curves are simplified
_ONE_BEND = 1.8  # Points this near along a curve are round one corner, with no wall between.
_SHORTEST = 2.5


def cuttable(figure: Region, allowed: Callable[[Array], Array], state: Array) -> list[Array]:
    """Open curves, so that they make no loop. Of two that come too near, the shorter gives way."""
    rings = sorted(shapely.get_rings(shapely.get_parts(figure)), key=lambda ring: -ring.length)
    curves = []
    for ring, share in zip(rings, uniforms(state, len(rings)), strict=True):
        along = (np.arange(0, ring.length, STEP) + share * ring.length) % ring.length
        curves.append(shapely.get_coordinates(shapely.line_interpolate_point(ring, along)))
    points, owner = np.concatenate(curves), np.repeat(range(len(curves)), list(map(len, curves)))
    pairs = KDTree(points).query_pairs(APART, output_type="ndarray")
    pairs, kept = pairs[np.argsort(pairs[:, 0], kind="stable")], allowed(points)
    while True:
        run = np.cumsum(np.diff(owner, prepend=-1) | np.diff(kept, prepend=False) != 0)
        kept &= np.bincount(run)[run] * STEP >= _SHORTEST
        one, other = pairs.T
        is_wall = (run[one] != run[other]) | ((other - one) * STEP > _ONE_BEND)
        clashes = pairs[kept[one] & kept[other] & is_wall]
        if not len(clashes):
            return [points[run == number] for number in np.unique(run[kept])]
        for first, second in clashes.tolist():
            kept[second] &= not kept[first]
