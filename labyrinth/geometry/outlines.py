"""Fitting a figure's smooth outline to a grid, so that passages of full width run inside it."""

from itertools import product
from typing import NamedTuple

import numpy as np
import shapely
from scipy.sparse import csgraph, csr_array
from scipy.spatial import KDTree
from shapely.affinity import affine_transform

from labyrinth.base.arrays import Array
from labyrinth.geometry import rasters
from labyrinth.geometry.regions import Region

# Lengths are in cells.
_CLEAR = 0.475  # from the middle of a passage to the outline, at least
_GRAZE, _FILLET = 0.01, 0.6
_SLIT = 0.2  # A gap of up to twice this is closed.
_THICK = 3.0  # A figure whose parts are thinner than this is swollen, and moved to suit the grid.
_MOST_SWELL = 0.175
_MARGINS = 0, 0.15, 0.3, 0.45, 0.6
_LEAST_HOLE, _ROUND_A_HOLE = 1.6, 1.2
_MOST_CELLS_TO_MOVE = 2_000
_CRUMB = 2  # cells

_Box = tuple[float, float, float, float]  # left, top, right and bottom
_Span = tuple[tuple[float, float], Array]  # a figure's two edges, and where cells then lie in it


class Fitted(NamedTuple):
    outline: Region
    box: _Box  # where the figure's picture now lies
    inside: Array  # rows x cols, true where a cell lies within the outline
    bridges: int  # between the figure's own pieces


def fitted(figure: Region, box: _Box, size: tuple[int, int]) -> Fitted:
    """The figure, which is drawn in `box`, less whatever is finer than a passage."""
    figure = _plain(figure)
    thickness = 2 * figure.area / figure.length
    swell = min(max(0.15 * (_THICK - thickness), 0), _MOST_SWELL)
    if swell and size[0] * size[1] <= _MOST_CELLS_TO_MOVE:
        moved = _best_box(figure, box, swell)
        figure, box = affine_transform(figure, _mapping(box, moved)), moved
    figure = _plain(figure.buffer(swell, join_style="mitre", mitre_limit=1.5))
    y, x = np.indices(size[::-1]) + 0.5
    depth = _depth(figure, x, y)
    inside = _joined(depth >= _CLEAR - _GRAZE, depth)
    middles = shapely.multipoints(np.column_stack([x[inside], y[inside]]))
    pieces = int(shapely.intersects(shapely.get_parts(figure), middles).sum())
    return Fitted(figure, box, inside, max(0, pieces - 1))


def widened(figure: Region, ways: Array) -> Region:
    """The figure, bulging smoothly wherever one of these passages would graze or leave it.

    Each is x and y of its two ends.
    """
    roomy, lines = figure.buffer(_GRAZE - _CLEAR), shapely.linestrings(ways)
    shapely.prepare(roomy)
    bulges = shapely.union_all(shapely.buffer(lines[~shapely.contains(roomy, lines)], _CLEAR))
    whole = figure | bulges
    return whole | (whole.buffer(_FILLET).buffer(-_FILLET) & (bulges - figure).buffer(_CLEAR))


def _plain(figure: Region) -> Region:
    """With slits closed, and only the holes that a passage can go round."""
    closed = figure.buffer(_SLIT).buffer(-_SLIT - 0.01) | figure
    parts = []
    for part in shapely.get_parts(closed):
        holes: list[Region] = []
        for hole in sorted(map(shapely.Polygon, part.interiors), key=lambda it: -it.area):
            is_wide = hole.area > 1 and hole.buffer(-_LEAST_HOLE / 2).area
            if is_wide and shapely.distance(hole, [part.exterior, *holes]).min() >= _ROUND_A_HOLE:
                holes.append(hole)
        parts.append(shapely.Polygon(part.exterior, [hole.exterior for hole in holes]))
    return shapely.union_all(parts)


def _depth(figure: Region, x: Array, y: Array) -> Array:
    """How far inside the figure each point lies; negative outside it."""
    edge = KDTree(shapely.get_coordinates(figure.segmentize(0.05)))
    distance: Array = edge.query(np.stack([x, y], axis=-1))[0]
    return np.where(shapely.contains_xy(figure, x, y), distance, -distance)


def _mapping(box: _Box, onto: _Box) -> list[float]:
    across, down = np.subtract(onto[2:], onto[:2]) / np.subtract(box[2:], box[:2])
    return [across, 0, 0, down, onto[0] - across * box[0], onto[1] - down * box[1]]


def _best_box(figure: Region, box: _Box, swell: float) -> _Box:
    """The box, drawn in a little, in which the figure holds the most cells in one piece."""

    def choices(low: float, high: float) -> list[_Span]:
        ends = [
            (low + swell + one, high - swell - other) for one, other in product(*[_MARGINS] * 2)
        ]
        middles = np.arange(low, high) + 0.5
        return [
            ((first, last), low + (middles - first) * (high - low) / (last - first))
            for first, last in ends
            if last - first >= 0.88 * (high - low - 2 * swell)
        ]

    across, down = choices(box[0], box[2]), choices(box[1], box[3])
    roomy = figure.buffer(swell - _CLEAR)
    shapely.prepare(roomy)

    def merit(pair: tuple[_Span, _Span]) -> float:
        ((left, right), x), ((top, bottom), y) = pair
        squeeze = (right - left) / (box[2] - box[0]) - (bottom - top) / (box[3] - box[1])
        sizes = rasters.pieces(shapely.contains_xy(roomy, x, y[:, None]))[1]
        return float((sizes.sum() - 2 * len(sizes)) * (1 - 8 * squeeze**2))

    ((left, right), _), ((top, bottom), _) = max(product(across, down), key=merit)
    return left, top, right, bottom


def _joined(inside: Array, depth: Array) -> Array:
    """The pieces, joined through the cells that stick out of the figure least."""
    numbers, sizes = rasters.pieces(inside)
    if len(sizes) < 3:
        return inside
    rasters.check_pieces(int((sizes > _CRUMB).sum()))
    cells, cost = (
        np.arange(inside.size).reshape(inside.shape),
        (_CLEAR - depth).clip(0).ravel() + 1e-3,
    )
    one = np.append(cells[:, :-1], cells[:-1])
    other = np.append(cells[:, 1:], cells[1:])
    graph = csr_array((cost[one] + cost[other], (one, other)), shape=(inside.size,) * 2)
    whole, numbers = (numbers == sizes.argmax()).ravel(), numbers.ravel()
    # Crumbs matter only in a figure of a few pieces, where they are its feet and its ears.
    left = (sizes > _CRUMB * (len(sizes) > 30))[numbers] & ~whole
    while left.any():
        far, back, _ = csgraph.dijkstra(graph, False, np.flatnonzero(whole), True, min_only=True)
        cell = np.flatnonzero(left)[far[left].argmin()]
        piece = numbers == numbers[cell]
        left &= ~piece
        if piece.sum() > min(far[cell], _CRUMB):  # A crumb is not worth a long bridge.
            while not whole[cell]:
                whole[cell], cell = True, back[cell]
            whole |= piece
    joined: Array = whole.reshape(inside.shape)
    return joined
