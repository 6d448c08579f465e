"""Finding the drawings on a page, whatever the light, and setting each one upright."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry.pixels import bounds, brush, parts, quantiles, stroke

_SIDE = 1600  # Larger pictures are scaled down to this, if their lines are thick enough.
_MOST_DRAWINGS = 40


@dataclass(frozen=True, eq=False)
class Upright:
    """One drawing, upright and dark on light."""

    colours: Array
    ink: Array
    lettering: Array  # The ink round about that is no part of the drawing.
    to_source: Array  # A homography.
    straight: bool  # Whether most lines run in two directions.
    squareness: float  # 1 if all lines meet at right angles; near 0 for hexagons or rings.
    length: float  # Of the ink's outline.
    winding: float  # The same, in lengths of the box round it: 2 for a frame, more for a maze.


def views(colours: Array, faintest: float) -> Iterator[Upright]:
    """The drawings in reading order. Ink has at least `faintest` of the strongest contrast."""
    longer = max(colours.shape)
    scale = min(1, _SIDE / longer)
    grey = _darkness(_resized(cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY), scale), 1 / 7)[0]
    lines = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[1] > 0
    width = min(stroke(np.pad(lines, 1)), _SIDE) / scale
    is_clean = not np.ptp(quantiles(grey, 0.01, 0.1))  # In a photo the finest lines are grain.
    scale = min(1, max(scale, 2.5 / width), np.inf if is_clean else 1.5 * scale)
    small = _resized(colours, scale)
    darkness, paper = _darkness(small, 4 * width / longer + 1 / 40)
    darkness = (np.minimum if faintest > 0.5 else np.maximum).reduce(cv2.split(darkness))
    noise, strongest = quantiles(darkness, 0.3, 0.9995)
    ink = darkness > max(faintest * strongest, min(3 * noise, strongest / 2), 16)
    cores = darkness > cv2.dilate(darkness, brush(5)) // 5 * 2  # So that blur widens no line.
    for strokes, length in _drawings(ink):
        if not (drawing := strokes & cores).any():
            continue
        segments = _segments(drawing)
        level, straight = _levelling(drawing, segments)
        low, high = np.quantile(_moved(drawing, level), [0, 1], axis=0)
        corridor = min(stroke(~drawing), max(ink.shape) / 8)
        margin = int(0.08 * max(high - low) + 1.3 * corridor) + 4
        size = (high - low + 2 * margin).astype(int).clip(1, 3 * max(ink.shape)).tolist()
        level = _shift(*margin - low.round()) @ level
        floor = np.median(paper[drawing][::7], axis=0).tolist()
        upright = cv2.warpPerspective(small, level, size, borderValue=floor)
        own, other = (
            cv2.warpPerspective(part * np.uint8(255), level, size) > 110
            for part in (drawing, ink & ~strokes)
        )
        back = np.linalg.inv(level @ np.diag([scale, scale, 1]))
        squareness, winding = abs(_squareness(segments)), length / 2 / sum(high - low + 1)
        yield Upright(upright, own, other, back, straight, squareness, length, winding)


def _resized(picture: Array, scale: float) -> Array:
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def _darkness(picture: Array, widest: float) -> tuple[Array, Array]:
    """How dark each pixel is against the paper, and the paper with its shadows.

    Anything wider than the share `widest` of the picture counts as paper.
    """
    paper = cv2.morphologyEx(picture, cv2.MORPH_CLOSE, brush(widest * max(picture.shape)))
    return cv2.divide(cv2.subtract(paper, picture), np.maximum(paper, 90), scale=255), paper


def _drawings(ink: Array) -> Iterator[tuple[Array, float]]:
    """Each drawing as a mask, with its length: long strokes within a corridor of each other."""
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    contours = cv2.findContours(ink.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not 0 < len(contours) < 100_000:  # Blank, or noise.
        return
    extents, covered = boxes[:, 2:4].max(axis=1), np.zeros(ink.shape, np.uint8)
    (lengths, corners, frames), hulls = np.zeros((3, count)), []
    for contour in contours:
        label, hull = labels[*contour[0, 0, ::-1]], cv2.convexHull(contour)
        polygon = cv2.approxPolyDP(contour, extents[label] / 100, True)
        length, girth = cv2.arcLength(polygon, True), cv2.arcLength(hull, True)
        if length > extents[label] / 2:  # Not a pinhole of noise.
            lengths[label] += length
            corners[label] += len(polygon)
            is_hole = cv2.contourArea(contour, oriented=True) > 0
            frames[label] += is_hole and 2 * extents[label] < length < 1.05 * girth
        hulls += [(label, hull)] * (length > 1.4 * girth and len(polygon) > 16)
    letters = (extents < 0.2 * extents[1:].max()) & (lengths < 10 * extents)
    main = np.argmax(lengths**3 / extents**2 / (1 + 9 * frames + 99 * letters))  # The most winding.
    size = extents[main]
    corridor = min(stroke(labels != main, 0.35), size)
    least = np.where(corners > 6, min(0.9 * corridor, size / 3), 0.3 * corridor)  # Or a lone wall.
    long = (lengths > 0) & (extents >= least.clip(0.1 * size))
    # Thin frames, rules and the paper's edges are larger than the maze, with no branches inwards.
    long &= (extents <= size) | (frames == 0) | (boxes[:, 4] > lengths * corridor / 5)
    span = max(size, *cv2.boundingRect((long & (corners > 9))[labels].view(np.uint8))[2:])
    long &= extents <= span + 1.5 * corridor
    for label, hull in hulls:  # Whatever a winding stroke spans is its maze's.
        if long[label] and extents[label] < 2 * size:
            cv2.fillConvexPoly(covered, hull, 1)
    strokes, owners = long[labels], np.zeros(count, int)
    joined = cv2.dilate(covered | strokes, brush(1.25 * corridor + 2))
    # Large parts that do not reach into each other are separate mazes, however close they lie.
    areas = np.bincount((spans := parts(covered)).ravel())
    far = ~((areas > areas[1:].max(initial=0) / 3)[spans] & (spans > 0))
    nearest = cv2.distanceTransformWithLabels(far.view(np.uint8), cv2.DIST_L1, 3)[1]
    joined[cv2.dilate(nearest.astype(np.float32), brush(3)) > nearest] = 0
    _, groups, boxes, _ = cv2.connectedComponentsWithStats(joined)
    owners[labels[strokes]] = groups[strokes]
    totals = np.bincount(owners, lengths * long * (owners > 0))
    kept = np.argsort(-totals)[: min(_MOST_DRAWINGS, sum(totals > totals.max() / 40))]
    left, top, _, height, _ = boxes[kept].T
    for group in kept[np.lexsort((left, (top[:, None] > top + 0.7 * height).sum(axis=1)))]:
        yield (long & (owners == group))[labels], totals[group]


def _segments(drawing: Array) -> Array:
    """Both ends of each straight edge, measured from the middle of the drawing."""
    own = drawing[bounds(drawing)]
    detector = cv2.createLineSegmentDetector(scale=min(0.8, _SIDE / max(own.shape)))
    found = detector.detect(np.pad(own, 4) * np.uint8(255))[0]
    ends = np.empty((0, 2, 2)) if found is None else found.reshape(-1, 2, 2)
    return np.asarray(ends - 4 - np.divide(own.T.shape, 2))


def _squareness(segments: Array) -> complex:
    """The mean of the segments' directions, each taken four times so that right angles agree."""
    steps = (segments[:, 1] - segments[:, 0]) @ [1, 1j]
    return complex(np.average((steps / abs(steps)) ** 4, weights=abs(steps)) if len(steps) else 1)


def _levelling(drawing: Array, segments: Array) -> tuple[Array, bool]:
    """The homography that undoes tilt and perspective, and whether most lines fit it."""
    left, top, width, height = cv2.boundingRect(drawing.view(np.uint8))
    middles, steps = segments.mean(axis=1), segments[:, 1] - segments[:, 0]
    lengths, angles = np.hypot(*steps.T), np.arctan2(steps[:, 1], steps[:, 0])
    tilt = np.angle(_squareness(segments)) / 4
    axes, agreeing = np.eye(3), 0.0
    for along, across in ((0, 1), (1, 0)):
        near = abs(np.cos(angles - tilt - along * np.pi / 2)) > 0.9
        slopes = steps[near, across] / steps[near, along]
        # Lines through one point have slopes that are linear in their intercepts.
        intercepts = middles[near, across] - middles[near, along] * slopes
        terms = np.column_stack([np.ones_like(slopes), -intercepts])
        errors = np.zeros_like(slopes)
        for tolerance in (1, 0.2, 0.1, 0.05, 0.03, 0.02, 0.01):
            weights = lengths[near] / (1 + (errors / tolerance) ** 2)
            fit = np.linalg.lstsq(terms * weights[:, None], slopes * weights)[0]
            errors = slopes - terms @ fit
        axes[[across, 2], along] = fit
        agreeing += lengths[near] @ (abs(errors) < 0.1)
    share = agreeing / max(1, lengths.sum())
    if share < 0.4 or abs(tilt) > 0.6 or abs(axes[2, :2]) @ (width, height) > 1:
        return np.eye(3), False

    def sharpness(homography: Array) -> float:
        moved = _moved(drawing, homography).T
        return sum(np.square(np.bincount((at - at.min()).astype(int))).sum() for at in moved)

    level = np.linalg.inv(axes) @ _shift(-left - width / 2, -top - height / 2)
    return max(np.eye(3), level, key=sharpness), share > 0.75


def _moved(drawing: Array, homography: Array) -> Array:
    spots = cv2.findNonZero(drawing.view(np.uint8)).astype(float).reshape(-1, 1, 2)
    return cv2.perspectiveTransform(spots, homography)[:, 0]


def _shift(x: float, y: float) -> Array:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])
