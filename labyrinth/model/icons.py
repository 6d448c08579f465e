"""An icon: a FIGURE as a filled outline, small enough for a design to keep."""

import io
import os
import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.options import text
from labyrinth.geometry import curves
from labyrinth.text import fonts

_STEPS = 2000  # along the longer side of a kept outline
_MOST_POINTS = 20_000
_CURVE_STEPS = np.linspace(0, 1, 9)[1:, None]
# The font's names tell versions of one thing apart; a child calls them all the same.
_QUALIFIER = re.compile(
    r"-(whole|side|simple|fins|candles|chimney|slice|monster|pickup|americas|large)$"
)

_Rings = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Icon:
    name: str  # of the silhouette, or of the file if that is a word or two
    rings: _Rings | None = None  # x, y, x, y... round each outline; None for a built-in silhouette

    @property
    def noun(self) -> str:
        return _QUALIFIER.sub("", self.name).replace("-", " ")

    @cached_property
    def outline(self) -> Array:
        """Rings to fill, centred on 0,0, with a longer side of 1."""
        rings = [np.reshape(ring, (-1, 2)) for ring in self.rings or _glyph(self.name)]
        low, high = np.vstack(rings).min(axis=0), np.vstack(rings).max(axis=0)
        closed = (np.vstack([ring, ring[:1]]) - (low + high) / 2 for ring in rings)
        return np.vstack([curves.polyline(ring / max(1, *(high - low))) for ring in closed])

    @cached_property
    def half(self) -> tuple[float, float]:
        across, down = self.outline[:, :2].max(axis=0).tolist()
        return across, down

    def written(self) -> object:
        return self.name if self.rings is None else {"name": self.name, "rings": self.rings}


def read_icon(source: object) -> Icon:
    """`source` is what the option parser `figure` gives."""
    from labyrinth.model.silhouette import built_in

    word = re.sub("[ _]", "-", str(source).strip().lower())
    if word in built_in() and not os.path.isfile(str(source)):
        return _built_in(word)
    if not isinstance(source, str | Path):
        return _traced(source)
    stamp = Path(source).stat().st_mtime_ns if os.path.isfile(source) else fonts.bold()
    return _traced_once(source, stamp)


@lru_cache(maxsize=64)
def _traced_once(source: str | Path, _stamp: object) -> Icon:
    """A book asks for one picture many times."""
    return _traced(source)


def _traced(source: object) -> Icon:
    from labyrinth.geometry import regions
    from labyrinth.model.silhouette import read_figure

    figure = read_figure(source, is_mask=False)
    rings = _rings(regions.traced(figure.smooth(), (0, 0, *figure.fitted((_STEPS, _STEPS)))))
    if not rings or sum(map(len, rings)) > 2 * _MOST_POINTS:
        raise LabyrinthError(
            f"The figure {figure.name} is too fine for an icon. Use bold, solid shapes."
        )
    stem = re.sub("[ _]", "-", source.stem) if isinstance(source, Path) else ""
    return Icon(stem if re.fullmatch(r"[^\W\d]{2,20}(-[^\W\d]{2,20})?", stem) else "", rings)


def stored_icon(written: object) -> Icon:
    from labyrinth.model.silhouette import built_in

    match written:
        case str(name) if name in built_in():
            return _built_in(name)
        case {"name": str(name), "rings": [_, *_] as rings} if (
            all(map(_is_ring, rings)) and sum(map(len, rings)) <= 2 * _MOST_POINTS
        ):
            return Icon(text(name), tuple(map(tuple, rings)))
    raise LabyrinthError(f"the icon {excerpt(written)} is neither a silhouette nor an outline")


_built_in = cache(Icon)


def _is_ring(ring: object) -> bool:
    is_even = isinstance(ring, list) and len(ring) >= 6 and len(ring) % 2 == 0
    return is_even and all(type(n) is int and 0 <= n <= _STEPS for n in ring)  # type: ignore[attr-defined]


def _glyph(name: str) -> _Rings:
    """The font's own curves, in steps too short to see."""
    import shapely
    from fontTools.pens.basePen import decomposeQuadraticSegment
    from fontTools.pens.recordingPen import DecomposingRecordingPen

    pen, t, contours = DecomposingRecordingPen(_glyphs()), _CURVE_STEPS, list[list[Any]]()
    _glyphs()[name].draw(pen)
    for operator, points in pen.value:
        if operator == "qCurveTo":
            if points[-1] is None:  # A contour with no point on the curve starts between two.
                points = *points[:-1], tuple(np.add(points[0], points[-2]) / 2)
                contours.append([points[-1]])
            for control, end in np.array(decomposeQuadraticSegment(points)):
                start = np.array(contours[-1][-1])
                contours[-1] += list((1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end)
        elif operator == "moveTo":
            contours.append([*points])
        else:
            contours[-1] += points
    shapes = [shapely.Polygon(np.multiply(it, [4, -4])) for it in contours if len(it) > 2]
    shapes.sort(key=lambda shape: -shape.area)
    area = shapely.Polygon()
    for shape in shapes:
        is_solid = shape.exterior.is_ccw == shapes[0].exterior.is_ccw
        area = (area.union if is_solid else area.difference)(shapely.make_valid(shape).buffer(0))
    return _rings(area.simplify(1))


@cache
def _glyphs() -> Any:
    from fontTools.ttLib import TTFont

    from labyrinth.model.silhouette import icon_font

    return TTFont(io.BytesIO(icon_font())).getGlyphSet()


def _rings(region: Any) -> _Rings:
    """Each shape and then its holes, turned as filled Strokes need them."""
    import shapely
    from shapely.geometry.polygon import orient

    parts = [orient(part) for part in shapely.get_parts(region) if part.area > 4]
    points = (np.rint(ring.coords[:-1]).astype(int) for ring in shapely.get_rings(parts or None))
    return tuple(tuple(ring.ravel().tolist()) for ring in points)
