"""Finds the ground that polygons, walks, edges and corners enclose. Lengths are metres."""

import heapq
import itertools
import math
import re
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
import shapely

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.geometry.regions import Region
from labyrinth.layout.field.map_files import MapShape, simple_parts

_MEETING = 5.0  # Ends this near are one place, to a phone's GPS.
_WIDEST_GAP = 0.6  # of a line's length: with its ends farther apart, it encloses nothing
_WOBBLE = 0.05  # of an outline's breadth: a loop thinner than twice this is no ground
_MOST_POINTS = 500  # A line with more is simplified.
_FINE_ENOUGH = 0.01
_LINE_WIDTH = 0.5  # of an open line, such as a fence or a ditch
_MOST_CORNERS = 50  # More points than this are a logged walk, which may wobble.


class Outline(NamedTuple):
    """Where a line wobbles or is simplified, its true course lies between `inner` and `outer`."""

    name: str
    folder: str
    form: str  # "polygon", "line" or "points"; or "hole" or "open line", which are never fields
    inner: Region  # what it gives as a field
    outer: Region  # what it takes as an obstacle
    gap: float = 0  # the length of a side that the file left out
    knot: Any = None  # a point where it crosses itself, if it does


class _Line(NamedTuple):
    shape: MapShape
    course: Any  # a LineString
    margin: Region  # holds all that was simplified away


def find(shapes: list[MapShape]) -> tuple[list[Outline], int]:
    """The outlines of shapes that are in metres, and the count of points that are in none."""
    found, loose, points = list[Outline](), list[_Line](), list[MapShape]()
    for shape in shapes:
        for part in simple_parts(shape.geometry):
            if part.geom_type == "Polygon":
                for index, ring in enumerate(shapely.get_rings(part)):
                    outline = _closed(_simplified(shape, ring), "hole" if index else "polygon")
                    found += [outline] if outline else []
            elif part.geom_type == "Point":
                points.append(shape._replace(geometry=part))
            elif part.length:
                line = _simplified(shape, part)
                if _returns(line.course) and (outline := _closed(line, "line")):
                    found.append(outline)
                else:
                    loose.append(line)
    if len(loose) > limits.MAX_BOUNDARY_EDGES:
        raise LabyrinthError(
            f"it is past the limit of {limits.MAX_BOUNDARY_EDGES:,} open lines. Join them up."
        )
    joined, loose = _joined(loose)
    found += joined
    for _, group in itertools.groupby(loose, lambda line: id(line.shape)):
        found += map(_left_open, _walks(list(group)))
    drawn = [it.inner for it in found if it.form != "open line"]
    unused = len(points)
    for shape, corners in _corner_lists(points):
        ring = shapely.LineString([*corners, corners[0]])
        outline = _closed(_simplified(shape, ring), "points")
        if outline and len(corners) <= _MOST_CORNERS and not ring.is_simple:
            outline = outline._replace(knot=outline.inner.centroid)
        # Points beside a drawn field are gates, trees and labels, unless they surround it all.
        if outline and (not drawn or (not outline.knot and outline.inner.contains(drawn).all())):
            found.append(outline)
            unused -= len(corners)
    return found, unused


def largest(region: Region) -> Region:
    return max(shapely.get_parts(region), key=shapely.area, default=shapely.Polygon())


def _simplified(shape: MapShape, line: Any) -> _Line:
    """Splits the worst stretch at its farthest point a fixed number of times, so in linear time.

    GEOS simplifies only to a tolerance, and does not tell which points each stretch stands for.
    """
    points = shapely.get_coordinates(line)
    if len(points) <= _MOST_POINTS:
        return _Line(shape, shapely.LineString(points), shapely.Polygon())

    def stretch(first: int, last: int) -> tuple[float, int, int, int]:
        offsets = (points[first : last + 1] - points[first]) @ [1, 1j]
        chord = offsets[-1]
        along = ((offsets * chord.conjugate()).real / max(abs(chord) ** 2, 1e-12)).clip(0, 1)
        errors = np.abs(offsets - along * chord)
        return -float(errors.max()), first, first + int(errors.argmax()), last

    stretches = [stretch(0, len(points) - 1)]
    while len(stretches) < _MOST_POINTS and -stretches[0][0] > _FINE_ENOUGH:
        _, first, farthest, last = heapq.heappop(stretches)
        heapq.heappush(stretches, stretch(first, farthest))
        heapq.heappush(stretches, stretch(farthest, last))
    kept = [0, *sorted(last for *_, last in stretches)]
    hulls = shapely.convex_hull(
        [shapely.linestrings(points[first : last + 1]) for first, last in itertools.pairwise(kept)]
    )
    margin = shapely.union_all(hulls[shapely.area(hulls) > 0])
    return _Line(shape, shapely.LineString(points[kept]), margin)


def _closing(course: Any) -> Any:
    """The link that closes a line: where its first and last thirds meet, or else end to start."""
    points = shapely.get_coordinates(course)
    chord = shapely.LineString(points[[-1, 0]])
    shares = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum()) / course.length
    head = shapely.LineString(points[: np.searchsorted(shares, 1 / 3) + 1])
    tail = shapely.LineString(points[min(np.searchsorted(shares, 2 / 3), len(points) - 2) :])
    link = shapely.shortest_line(head, tail)
    is_apart = len(head.coords) + len(tail.coords) <= len(points)
    return link if is_apart and link.length < min(_MEETING, chord.length / 2) else chord


def _returns(course: Any) -> bool:
    return bool(_closing(course).length <= min(_MEETING, course.length / 20))


def _faces(lines: Any) -> Array:
    """The pieces of ground that lines divide from each other, the largest first."""
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(shapely.union_all(lines))))
    ordered: Array = faces[np.argsort(-shapely.area(faces), kind="stable")]
    return ordered


def _solid(faces: Array) -> Array:
    """Those of the faces that are more than a wobble, beside the first."""
    solid: Array = faces[shapely.area(shapely.buffer(faces, -_WOBBLE * faces[0].area ** 0.5)) > 0]
    return solid


def _overrun(link: Any) -> Any:
    """The link, a hair longer, so that rounding cannot leave it short of its lines."""
    start, end = shapely.get_coordinates(link)
    hair = (end - start) * 1e-6 / max(link.length, 1e-12)
    return shapely.LineString([start - hair, start, end, end + hair])


def _closed(line: _Line, form: str) -> Outline | None:
    """What one line encloses, without its tails and the slivers where it overlaps itself."""
    if not line.course.length:
        return None
    link = _closing(line.course)
    faces = _faces([line.course, _overrun(link)] if link.length else [line.course])
    if not len(faces) or faces[0].area < 1e-4:
        return None
    # A loop within the field goes round an obstacle. One outside it makes a figure of eight.
    hull = faces[0].convex_hull
    lobes = [it for it in _solid(faces) if not hull.contains(it.representative_point())]
    knot = shapely.get_point(shapely.shortest_line(faces[0], lobes[0]), 0) if lobes else None
    inner, outer = largest(faces[0] - line.margin), shapely.union_all([*faces, line.margin])
    return Outline(*line.shape[:2], form, inner, outer, link.length, knot)


def _joined(lines: list[_Line]) -> tuple[list[Outline], list[_Line]]:
    """The outlines that edges make where they meet, and the lines that are left over."""
    if len(lines) < 2:
        return [], lines
    courses = np.array([line.course for line in lines])
    tree, links = shapely.STRtree(courses), []
    for index, course in enumerate(courses):
        for end in shapely.get_point(course, [0, -1]):
            near = tree.query(end, "dwithin", min(_MEETING, course.length / 4))
            ways = shapely.shortest_line(end, courses[near[near != index]])
            links += sorted(ways, key=shapely.length)[:1]
    faces = _faces([*courses, *(_overrun(link) for link in links if link.length)])
    found, used = [], set[int]()
    for face in faces[shapely.area(shapely.buffer(faces, -_LINE_WIDTH)) > 0]:
        rim = face.exterior.buffer(1e-3)
        near = np.sort(tree.query(rim))
        sides = near[shapely.length(rim.intersection(courses[near])) > _FINE_ENOUGH].tolist()
        if not sides:
            continue
        used.update(sides)
        names = {lines[side].shape.name for side in sides}
        whole = shapely.Polygon(face.exterior)
        margin = shapely.union_all([lines[side].margin for side in sides])
        name, folder = names.pop() if len(names) == 1 else "", lines[sides[0]].shape.folder
        found.append(Outline(name, folder, "line", largest(whole - margin), whole | margin))
    # An edge that runs on past its corner may be a hedge, so it stays an open line too.
    rims = shapely.union_all([it.outer.boundary.buffer(_MEETING) for it in found])
    return found, [
        line for n, line in enumerate(lines) if n not in used or not rims.contains(line.course)
    ]


def _is_round(course: Any) -> bool:
    return bool(_closing(course).length <= _WIDEST_GAP * course.length)


def _walks(parts: list[_Line]) -> list[list[_Line]]:
    """A shape's parts are one walk with pauses, unless one ends nearer to its own start."""
    walks = [parts[:1]]
    for pair in itertools.pairwise(parts):
        pause = math.dist(pair[0].course.coords[-1], pair[1].course.coords[0])
        if any(_is_round(it.course) and _closing(it.course).length < pause for it in pair):
            walks.append([])
        walks[-1].append(pair[1])
    return walks


def _left_open(parts: list[_Line]) -> Outline:
    """A walk that left out its last side is closed. Any other is an open line."""
    shape, courses = parts[0].shape, [part.course for part in parts]
    margin = shapely.union_all([part.margin for part in parts])
    walk = _Line(shape, shapely.LineString(shapely.get_coordinates(courses)), margin)
    strip = shapely.union_all(shapely.buffer(courses, _LINE_WIDTH / 2, quad_segs=1)) | margin
    if _is_round(walk.course) and (outline := _closed(walk, "line")):
        pauses = (math.dist(a.coords[-1], b.coords[0]) for a, b in itertools.pairwise(courses))
        return outline._replace(gap=max([outline.gap, *pauses]))
    return Outline(*shape[:2], "open line", strip, strip)


def _corner_lists(points: list[MapShape]) -> list[tuple[MapShape, Array]]:
    """Points are grouped by their names less any number: Field 1, Field 2, ..., Pond 1, ..."""
    named = defaultdict[tuple[str, str], list[MapShape]](list)
    stems = [re.sub(r"[\W\d_]+$", "", point.name) for point in points]
    for stem, point in zip(stems, points, strict=True):
        named[point.folder, stem].append(point)
    groups = defaultdict[tuple[str, str], list[MapShape]](list)
    for stem, point in zip(stems, points, strict=True):
        groups[point.folder, stem if len(named[point.folder, stem]) > 2 else ""].append(point)
    return [
        (MapShape(stem, folder, None), shapely.get_coordinates([it.geometry for it in group]))
        for (folder, stem), group in groups.items()
        if len(group) > 2
    ]
