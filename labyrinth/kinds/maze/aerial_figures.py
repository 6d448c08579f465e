"""From figures to the curves that show them in a field: their outlines, or for words their strokes.

Lengths are grid units.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
import shapely
from scipy import ndimage
from scipy.sparse import csgraph, csr_array
from scipy.spatial import KDTree
from shapely import affinity
from shapely.ops import substring

from labyrinth.base import rng
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, TooFine
from labyrinth.base.options import Size
from labyrinth.geometry.chains import point_numbers
from labyrinth.geometry.lattice import xy
from labyrinth.geometry.regions import Region
from labyrinth.model.options import WORDS, Placed
from labyrinth.model.picture import Picture

STEP = 0.1  # between the points of a curve
APART = 1.03  # which leaves a unit once the curves are simplified
_THICK, _THICK_WORDS, _THIN_WORDS = 2.0, 2.6, 0.6  # for outlines, of words too, and for strokes
# Points this near along an outline, or along a letter's strokes, have no wall between them.
_ONE_BEND, _ONE_FORK = 1.8, 4.5
SHORTEST = 2.5
_MARGIN = 3  # cells of maze round a figure that brings no margin of its own
_SMALLEST = 0.7
_WORDS_ROOM = 2.5  # times their height, for the crop round them
_TALLER = 1.35  # A line of strokes is stretched, which leaves more crop inside its letters.

Box = tuple[float, float, float, float]  # left, top, width and height


class LaidFigure(NamedTuple):
    picture: Picture
    lines: Array  # LineStrings
    area: Region  # what they enclose. Strokes enclose nothing.


def size_for(wanted: Sequence[Placed], usual: Size, keeps_shape: bool) -> Size:
    """The usual grid, or a larger one if a figure could not be read on that."""
    pictures = [Picture("aerial", it.figure, _THICK) for it in wanted]
    if len(wanted) == 1 and not wanted[0].box:
        return pictures[0].size(usual, keeps_shape)
    boxes = _boxes(wanted, pictures, (0, 0, *usual))
    growth = max(1, *(1.5 * _shortfall(*it) for it in zip(pictures, boxes, strict=True)))
    return math.ceil(usual[0] * growth), math.ceil(usual[1] * growth)


def laid(wanted: Sequence[Placed], inside: Array, plan: Box) -> list[LaidFigure]:
    """Each figure in its box of the plan, or else in its share of the room that the boxes leave."""
    pictures = [Picture("aerial", it.figure, _THICK) for it in wanted]
    figures, size = [], (inside.shape[1], inside.shape[0])
    margin = min(_MARGIN, 1 + min(size) // 16, (min(size) - 1) // 2)
    ground = ndimage.binary_erosion(inside, iterations=margin)
    if not any(it.box for it in wanted):
        plan = margin, margin, size[0] - 2 * margin, size[1] - 2 * margin
    for it, picture, box in zip(wanted, pictures, _boxes(wanted, pictures, plan), strict=True):
        fitted = _fitted(picture, box)
        shape = fitted if it.box else _on_ground(fitted, box, ground)
        if (shortfall := _shortfall(picture, box) * fitted.length / shape.length) > 1:
            raise too_fine(picture, size, 1.25 * shortfall)
        stroke = 2 * shape.area / shape.length
        if _is_words(picture) and stroke < _THICK_WORDS:
            taller = min(_TALLER, box[3] / (shape.bounds[3] - shape.bounds[1]))
            letters = affinity.scale(shapely.multilinestrings(_strokes(shape, stroke)), 1, taller)
            figures.append(LaidFigure(picture, _on_grid_lines(letters), shapely.Polygon()))
        else:
            figures.append(LaidFigure(picture, shapely.get_rings(shapely.get_parts(shape)), shape))
    for one, other in combinations(figures, 2):
        if shapely.intersects(shapely.multilinestrings(one.lines), other.lines).any():
            names = " and ".join(it.picture.figure.name for it in (one, other))
            raise LabyrinthError(f"The figures {names} cross. Give them boxes that lie apart.")
    return figures


def too_fine(picture: Picture, size: Size, growth: float) -> TooFine:
    return replace(picture, least=0.01).too_fine(size, growth)  # The growth says it all.


def _is_words(picture: Picture) -> bool:
    return isinstance(picture.source, str) and picture.source.startswith(WORDS)


def _shortfall(picture: Picture, box: Box) -> float:
    """How many times as thick the figure's parts must be as they are in this box."""
    thickness = picture.figure.stroke * min(box[2], box[3] * picture.figure.aspect)
    return (_THIN_WORDS if _is_words(picture) else _THICK * _SMALLEST) / thickness


def _boxes(wanted: Sequence[Placed], pictures: Sequence[Picture], plan: Box) -> list[Box]:
    """Figures with no box stand above each other, in the largest band that the others leave."""
    given = [it.box for it in wanted if it.box]
    bands = [(0.0, 0.0, 1.0, 1.0)]
    if given:
        left, top = np.min(given, axis=0)[:2]
        right, bottom = np.max([(x + across, y + down) for x, y, across, down in given], axis=0)
        bands = [
            (0, 0, 1, top),
            (0, bottom, 1, 1 - bottom),
            (0, 0, left, 1),
            (right, 0, 1 - right, 1),
        ]
    x, y, across, down = max(bands, key=lambda band: band[2] * band[3])
    heights = [
        0 if it.box else min(1, (_WORDS_ROOM if _is_words(one) else 1) / one.figure.aspect)
        for it, one in zip(wanted, pictures, strict=True)
    ]
    if any(heights) and across * down < 0.05:
        raise LabyrinthError(
            "The boxes leave no room for the --aerial figure that has none. Give it a box too."
        )
    boxes = []
    for it, height in zip(wanted, heights, strict=True):
        share = height and down * height / sum(heights)
        boxes.append(Placed(it.figure, it.box or (x, y, across, share)).within(*plan))
        y += share
    return boxes


def _fitted(picture: Picture, box: Box) -> Region:
    width = min(box[2], box[3] * picture.figure.aspect)
    height = width / picture.figure.aspect
    left, top = box[0] + (box[2] - width) / 2, box[1] + (box[3] - height) / 2
    return picture.figure.region((left, top, left + width, top + height))


def _on_ground(figure: Region, box: Box, ground: Array) -> Region:
    """The figure in the box, shrunk and moved until it lies on this ground."""
    room = shapely.box(*box[:2], box[0] + box[2], box[1] + box[3])
    ground, middle = np.pad(ground, 1), shapely.get_coordinates(room.centroid)[0]
    points = shapely.get_coordinates(figure.segmentize(0.5)) - middle

    def fault(placing: tuple[float, Array]) -> float:
        scale, shift = placing
        spots = points * scale + middle + shift
        col, row = np.floor(spots + 1).astype(int).clip(0, np.subtract(ground.shape[::-1], 1)).T
        is_lost = ~ground[row, col] | ~shapely.contains_xy(room, *spots.T)
        # Shrinking does not help a figure past a pond in the middle.
        return float(is_lost.mean() - 0.06 * scale + 0.0005 * np.hypot(*shift))

    shifts = (np.argwhere(np.ones((7, 7))) - 3) * 0.04 * np.array(box[2:])
    scale, shift = min(((it, by) for it in np.arange(1, 0.5, -0.03) for by in shifts), key=fault)
    return affinity.translate(affinity.scale(figure, scale, scale, origin=(*middle,)), *shift)


def _strokes(letters: Region, stroke: float) -> Array:
    """The lines along the middle of the letters, without the spurs that run into their corners."""
    rim = shapely.multipoints(shapely.get_coordinates(letters.segmentize(stroke / 6)))
    ridges = shapely.get_parts(shapely.voronoi_polygons(rim, 1e-4, only_edges=True))
    shapely.prepare(core := letters.buffer(-0.2 * stroke))
    lines = _merged(ridges[shapely.contains(core, ridges)])
    for _ in range(2):
        ends = shapely.get_coordinates(shapely.get_point(lines[:, None], [0, -1]))
        numbers = point_numbers(ends)[1]
        loose = (np.bincount(numbers)[numbers] == 1).reshape(-1, 2).sum(axis=1)
        lines = _merged(lines[(loose != 1) | (shapely.length(lines) > 0.9 * stroke)])
    return _squared(lines, stroke)


def _squared(lines: Array, stroke: float) -> Array:
    """Where three strokes meet, their middle is drawn aside. It goes back in line with two."""
    meeting = defaultdict[tuple[float, ...], list[complex]](list)
    for line in lines:
        for end, along in ((0, 1), (-1, -1)):
            arm = line.interpolate(along * min(stroke, line.length / 2))
            meeting[line.coords[end]].append(complex(arm.x, arm.y))

    def tip(line: Region, end: int) -> tuple[complex, float]:
        """Where the line is to end, and how much of it that replaces."""
        here, arms = complex(*line.coords[end]), meeting[line.coords[end]]
        if len(arms) < 3:
            return here, 0
        one, other = max(combinations(arms, 2), key=lambda pair: abs(pair[0] - pair[1]))
        return (one + other) / 2, min(stroke, line.length / 2)

    squared = []
    for line in lines:
        (first, head), (last, tail) = tip(line, 0), tip(line, -1)
        middle = shapely.get_coordinates(substring(line, head, line.length - tail)) @ [1, 1j]
        squared.append(shapely.LineString(xy(np.array([first, *middle, last]))))
    found: Array = shapely.simplify(squared, 0.06 * stroke)
    return _merged(found[shapely.length(found) > 0])  # Two junctions may have become one.


def _on_grid_lines(letters: Region) -> Array:
    """Each letter, moved sideways until its most upright tip is in line with a column of cells."""
    lines = shapely.get_parts(letters)
    for letter in shapely.get_parts(letters.buffer(STEP)):
        own = np.flatnonzero(shapely.intersects(letter, lines))
        tips = shapely.get_coordinates(shapely.multilinestrings(lines[own]).boundary)
        if len(tips):
            stubs = letters.intersection(shapely.buffer(shapely.points(tips), 1))
            slants = np.ptp(shapely.bounds(stubs)[:, ::2], axis=1)
            shift = 0.5 - tips[np.argmin(slants), 0] % 1
            lines[own] = [affinity.translate(line, shift) for line in lines[own]]
    found: Array = lines
    return found


def _merged(lines: Array) -> Array:
    found: Array = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines)))
    return found


def cuttable(
    figures: Sequence[LaidFigure], allowed: Callable[[Array], Array], state: Array
) -> list[tuple[int, Array]]:
    """Curves, each with its figure's number, that lie on allowed ground and a unit from each other.

    They meet only end to end, and make no loop. Of two that come too near, the shorter gives way.
    """
    lines = [(n, line) for n, figure in enumerate(figures) for line in figure.lines]
    lines.sort(key=lambda it: -it[1].length)
    parts = [
        shapely.get_coordinates(
            line.interpolate(np.linspace(0, line.length, 2 + int(line.length / STEP)))
        )
        for _, line in lines
    ]
    line = np.repeat(range(len(parts)), list(map(len, parts)))
    points, number = point_numbers(np.concatenate(parts))
    rank = np.unique(number, return_index=True)[1]  # The points of longer lines come first.
    owner = np.array([n for n, _ in lines])[line[rank]]
    near = np.array([_ONE_BEND if it.area else _ONE_FORK for it in figures])[owner] / STEP
    steps = np.flatnonzero(line[1:] == line[:-1])
    # Each loop is broken on its longest line: anywhere in an outline, and midway in a letter.
    along = np.concatenate([np.linspace(0, np.pi, len(part)) for part in parts])[steps]
    is_stroke = np.array([not figures[n].area for n, _ in lines])[line[steps]]
    chance = rng.uniforms(state, len(steps))
    weights = (
        len(lines) - line[steps] + np.where(is_stroke, 0.9 * np.sin(along) + 0.1 * chance, chance)
    )
    joined = number[np.array([steps, steps + 1])].astype(np.int32)  # Older SciPy takes no other.
    whole = csr_array((weights, tuple(joined)), shape=(len(points),) * 2)
    edges = np.column_stack(csgraph.minimum_spanning_tree(whole).nonzero())
    pairs = KDTree(points).query_pairs(APART, output_type="ndarray")
    pairs = np.where(np.diff(rank[pairs]) > 0, pairs, pairs[:, ::-1])
    pairs, kept = pairs[np.argsort(rank[pairs[:, 0]], kind="stable")], allowed(points)
    while True:
        edges = edges[kept[edges].all(axis=1)]
        graph = csr_array((np.ones(len(edges), bool), (*edges.T,)), shape=whole.shape)
        piece = csgraph.connected_components(graph, directed=False)[1]
        kept &= np.bincount(piece)[piece] * STEP >= SHORTEST
        pairs = pairs[kept[pairs].all(axis=1)]
        clashes = pairs[~_are_near(graph + graph.T, pairs, near[pairs[:, 0]])]
        if not len(clashes):
            break
        for first, second in clashes.tolist():
            kept[second] &= not kept[first]
    edges = edges[kept[edges[:, 0]]]
    return [
        (n, shapely.get_coordinates(curve))
        for n in np.unique(owner[kept]).tolist()
        for curve in _merged(shapely.linestrings(points[edges[owner[edges[:, 0]] == n]]))
    ]


def _are_near(graph: csr_array, pairs: Array, steps: Array) -> Array:
    """For each pair of points, whether the graph joins them in at most so many steps."""
    reached, is_near = graph, np.zeros(len(pairs), bool)
    for taken in range(1, int(steps.max(initial=0)) + 1):
        is_near |= reached[*pairs.T] & (taken <= steps)
        reached = reached @ graph
    return is_near
