"""A puzzle on its tiles, as the web of paths and walls that is to flow."""

from typing import Any

import numpy as np
import shapely

from labyrinth.base.arrays import Array
from labyrinth.geometry import curves
from labyrinth.geometry.curves import segments_between
from labyrinth.geometry.lattice import xy
from labyrinth.geometry.nearby import as_complex, nearest_segments
from labyrinth.geometry.web import Web
from labyrinth.model.design import Design
from labyrinth.model.drawing import Frame
from labyrinth.model.kind import Plot

_BREAK = 2.0  # half the widest gap in a picture's outline, in grid units


def web_of(
    design: Design, frame: Frame, plot: Plot, picture: Any
) -> tuple[Web, Array, Array, Array]:
    """The paths and any walls between them; and which stretches are paths, gates and a picture."""
    corridors = design.corridors("line")
    walls = bars = curves.segments([])
    # Where paths cross, any walls are only their outlines.
    if not (plot.walked or len(corridors.crossings)):
        drawn = np.concatenate([it.segments for it in design.draw("line", frame.line).lines])
        halves = curves.divided(drawn, np.full(len(drawn), 2))
        if _are_on(as_complex(halves[1::2]), corridors.segments).mean() < 0.5:
            walls, bars = drawn, _bars(drawn, frame)
    cuts = shapely.intersection(picture.boundary, _strings(corridors.segments) if picture else None)
    specks = _specks(as_complex(shapely.get_coordinates(cuts)))
    web = Web.of_lines(np.concatenate([corridors.segments, walls, bars, specks]))
    middles = web.at(np.arange(len(web.counts)), web.lengths / 2)[0]
    is_path = _are_on(middles, corridors.segments) if len(walls) else np.ones(len(middles), bool)
    return (
        web,
        is_path,
        _are_on(middles, bars) & ~is_path,
        shapely.contains_xy(picture, *xy(middles).T),
    )


def ground_of_picture(design: Design) -> Any:
    """Where a field's paths draw a figure for the air, and so must stay as they are."""
    if (picture := design.corridors("line").picture) is None:
        return shapely.Polygon()
    lines = shapely.union_all(_strings(picture))
    closed = shapely.get_exterior_ring(shapely.get_parts(lines.buffer(_BREAK, 2)))
    ground = shapely.union_all(shapely.polygons(closed)).buffer(-_BREAK)
    return (ground | lines).buffer(0.88)  # The paths to it keep their angles too.


def _strings(segments: Array) -> Any:
    return shapely.linestrings(segments[:, :4].reshape(-1, 2, 2))


def _specks(points: Array) -> Array:
    """Each makes a node of its point, and is then dropped from the web."""
    return segments_between(points, points + complex(0.004, 0.003), 0 * points.real)


def _are_on(points: Array, lines: Array) -> Array:
    if not len(lines):
        return np.zeros(len(points), bool)
    are_on: Array = nearest_segments(curves.flattened(lines), points, 0 * points, 0.15)[2] < 0.02
    return are_on


def _bars(walls: Array, frame: Frame) -> Array:
    """Lines from each end to the posts of its gate. They close the rim, and are never drawn."""
    sides = curves.divided(walls, np.rint(curves.lengths(walls)).clip(1).astype(int))
    posts, found = as_complex(sides[:, :4].reshape(-1, 2)), []
    for end in (it for it in frame.ends if it.dx or it.dy):
        seen = (posts - complex(end.x, end.y)) / complex(end.dx, end.dy)
        for side in (1, -1):
            far = np.where(side * seen.imag > 0, abs(seen) + 3 * abs(seen.real), np.inf)
            post = posts[far.argmin()]
            found.append((end.x, end.y, post.real, post.imag, 0))
    bars = curves.segments(found)
    return np.concatenate([bars, _specks(as_complex(bars[:, 2:4]))])
