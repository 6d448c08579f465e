"""The figures of flowing lines, measured on points along them, in mean spacings."""

import numpy as np
import shapely
from PIL import ImageOps
from scipy import ndimage
from scipy.spatial import KDTree

import labyrinth

CASES = {
    "The default sheet": {},
    "A heart": {"mask": "heart"},
    "Polar cells": {"cells": "polar"},
    "A single line": {"paths": 1},
}
LEAST = {"angle": 60, "gap": 0.7, "radius": 0.4}
MOST = {"curvature": 0.65, "grid": 0.1}
_STEP = 0.05
_ROUND_A_CROSSING = 0.5  # tiles
_WAVES = np.array([(1, 0), (0, 1), (1, 1), (1, -1), (2, 0), (0, 2)])


def is_met(figure, value):
    return LEAST.get(figure, 0) <= value <= MOST.get(figure, np.inf)


def of_case(name, seed):
    solution = labyrinth.generate(flow=True, seed=seed, **CASES[name]).solve()
    lines = [solution.line(label) for label, _ in solution.pairs]
    # The ground that the lines lie in, up to half a spacing beyond the outermost.
    ground = shapely.concave_hull(shapely.MultiPoint(np.vstack(lines)[::8]), 0.06).buffer(0.3)
    return figures(lines, np.array([it[:2] for it in solution.crossings()]), ground.area)


def likeness(plot, picture, pixels_a_tile):
    """The correlation of a plot with the picture that it is to fill, both blurred."""
    wanted = np.asarray(ImageOps.fit(picture.convert("L"), plot.shape[::-1]), float)
    blurred = (ndimage.gaussian_filter(it, pixels_a_tile).ravel() for it in (plot, wanted))
    return np.corrcoef(*blurred)[0, 1]


def evenly(line, step=_STEP):
    reached = np.append(0, np.cumsum(np.hypot(*np.diff(line, axis=0).T)))
    along = np.linspace(0, reached[-1], round(reached[-1] / step) + 1)
    return np.column_stack([np.interp(along, reached, axis) for axis in line.T])


def figures(lines, crossings, area):
    """For whole lines, each an n x 2 array, and the points at which they cross."""
    lines = [evenly(line) for line in lines]
    points = np.vstack(lines)
    spacing = area / (len(points) * _STEP)
    headings = [np.unwrap(np.arctan2(*np.gradient(line, axis=0).T)) for line in lines]
    curvature = np.concatenate([abs(it[4:] - it[:-4]) / (4 * _STEP) for it in headings]) * spacing
    # Points of one line are neighbours unless it takes a long way round from one to the other.
    along = np.concatenate([1e6 * n + _STEP * np.arange(len(it)) for n, it in enumerate(lines)])
    one, other = KDTree(points).query_pairs(1.2 * spacing, output_type="ndarray").T
    apart = np.hypot(*(points[one] - points[other]).T)
    are_two = abs(along[one] - along[other]) > 2 * spacing
    away, angle = np.ones(len(points), bool), 90
    if len(crossings):
        away = KDTree(crossings).query(points)[0] > _ROUND_A_CROSSING
        touch, heading = are_two & (apart < 0.8 * _STEP), np.concatenate(headings)
        angle = np.degrees(np.arcsin(abs(np.sin(heading[one] - heading[other]))[touch].min()))
    return {
        "angle": angle,
        "gap": apart[are_two & away[one] & away[other]].min() / spacing,
        "radius": 1 / np.percentile(curvature, 99.5),
        "curvature": curvature.mean(),
        "grid": abs(np.exp(2j * np.pi * points @ _WAVES.T).mean(axis=0)).max(),
    }
