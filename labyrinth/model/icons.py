"""Icons: FIGUREs as filled outlines, small enough for a design to keep, and where they stand."""

import hashlib
import io
import json
import math
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, excerpt, plural
from labyrinth.base.options import text
from labyrinth.geometry import curves
from labyrinth.model.design import Design
from labyrinth.model.drawing import End, Frame, Wording
from labyrinth.text import fonts
from labyrinth.text.words import language, say, sentences

_NOWHERE = "×"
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

    @property
    def spoken(self) -> str:
        """The silhouettes' names are English, and in other languages the picture speaks alone."""
        return self.noun if self.rings or language() == "en" else ""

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


@dataclass(frozen=True)
class Icons:
    """The icons at a puzzle's ends: its starts, and last its goal.

    With several paths they make a race, in which one start leads to the goal. A wall has a
    race in each of its bays.
    """

    figures: tuple[Icon, ...]
    at: tuple[int, ...] = ()  # the label at which each stands, race by race; none for single paths

    @property
    def races(self) -> list[tuple[int, ...]]:
        """The labels of each race: its starts, and then its goal."""
        size = len(self.figures)
        return [self.at[first : first + size] for first in range(0, len(self.at), size)]

    @property
    def starts(self) -> list[int]:
        """The labels of the starts, which are numbered from 1 through all the races."""
        return [label for race in self.races for label in race[:-1]]

    def identity(self) -> bytes:
        """Where the icons stand decides the winner, so it is part of the puzzle."""
        race = [self.at, [icon.written() for icon in self.figures]]
        return json.dumps(race).encode() if self.at else b""

    def written(self) -> dict[str, object]:
        return {"figures": [icon.written() for icon in self.figures], "at": self.at}

    def framed(self, frame: Frame) -> Frame:
        """The frame with icons in place of its labels."""
        key = self, say("Finish")
        if key not in frame.memo:
            ends = tuple(self._end(label, end) for label, end in enumerate(frame.ends))
            frame.memo[key] = replace(frame, ends=ends, ruled=False)
        framed: Frame = frame.memo[key]
        return framed

    def worded(self, plain: Wording) -> Wording:
        start, goal = self.figures[0].spoken, self.figures[-1].spoken
        if len(self.figures) > 2:
            task = say("Who reaches the {prize}?", prize=goal) if goal else ""
            task = task or say("Who reaches the prize?")
        elif start and goal:
            task = say("Help the {start} find the {goal}.", start=start, goal=goal)
        else:
            task = say("Find the way from one picture to the other.")
        prompt = say("The winner's number") if self.at else ""
        return Wording(
            plain.title, sentences(task, plain.advice), advice=plain.advice, prompt=prompt
        )

    def _end(self, label: int, end: End) -> End:
        if not self.at:
            return replace(end, icon=self.figures[label % 2], lettered=False)
        if label in self.starts:
            icon = self.figures[self.at.index(label) % len(self.figures)]
            return replace(end, label=str(self.starts.index(label) + 1), icon=icon)
        if label in self.at:
            return replace(
                end, label=say("Finish"), mark="star", icon=self.figures[-1], lettered=False
            )
        return replace(end, label=_NOWHERE, mark="none", lettered=False)


def place_icons(design: Design, figures: Sequence[Icon], is_blank: bool) -> Icons:
    """Where the icons stand, in each bay of the puzzle."""
    paths, bays, starts = design.body.question.pairs, _bays(design), len(figures) - 1
    if starts > (fewest := min(map(len, bays)) // 2):
        raise LabyrinthError(
            f"--icons gives {starts} starts, and the puzzle has {plural(fewest, 'path')}. "
            + ("Raise --paths, or give fewer." if paths else "Give a start and a goal.")
        )
    if max(map(len, bays)) == 2:
        return Icons(tuple(figures))
    if is_blank:
        at = [bay[n * len(bay) // (starts + 1)] for bay in bays for n in range(starts + 1)]
    else:
        draws = Random(hashlib.sha256(design.identity).hexdigest())
        at = [label for bay in bays for label in _race(design, bay, starts, draws)]
    return Icons(tuple(figures), tuple(at))


def _bays(design: Design) -> list[range]:
    """The labels in each separate part of the puzzle."""
    question = design.body.question
    counts = question.bays or (question.pairs or 1,)
    return [
        range(2 * (upto - n), 2 * upto) for n, upto in zip(counts, accumulate(counts), strict=True)
    ]


def _race(design: Design, bay: range, starts: int, draws: Random) -> list[int]:
    """The labels of the starts, which gather far from the goal in order, and of the goal."""
    ends, partner = design.frame("line").ends, _partners(design)

    def apart(one: int, other: int) -> float:
        return math.dist((ends[one].x, ends[one].y), (ends[other].x, ends[other].y))

    labels = sorted(bay, key=lambda _: draws.random())
    # Like each other start, the winner is the farther of two ends from the goal.
    goal = max(labels[:2], key=lambda label: apart(label, partner[label]))
    chosen = [partner[goal]]
    for label in labels:
        if len(chosen) < starts and not {label, partner[label]} & {*chosen}:
            chosen.append(max(label, partner[label], key=lambda end: apart(end, goal)))
    chosen.sort()
    first = int(draws.random() * starts)  # so that each number wins equally often
    return [*chosen[first:], *chosen[:first], goal]


def stored_icons(design: Design, written: object) -> Icons:
    match written:
        case {"figures": [_, _, *_] as figures, "at": list(at)} if _are_places(design, figures, at):
            return Icons(tuple(map(_stored_icon, figures)), tuple(at))
    raise LabyrinthError("'icons' must hold figures, and the ends at which they stand")


def _are_places(design: Design, figures: Sequence[object], at: list[Any]) -> bool:
    bays, size = _bays(design), len(figures)
    if max(map(len, bays)) == 2:
        return size == 2 and not at
    if not all(type(label) is int for label in at) or len(at) != size * len(bays):
        return False
    partner, races = _partners(design), (at[n : n + size] for n in range(0, len(at), size))
    return all(
        len({*race} & {*bay}) == size and partner[race[-1]] in race
        for bay, race in zip(bays, races, strict=True)
    )


def _partners(design: Design) -> dict[int, int]:
    pairs = [tuple(map(int, pair.split("-"))) for pair in str(design.solve().answer).split()]
    return {one: other for pair in pairs for one, other in (pair, pair[::-1])}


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


def _stored_icon(written: object) -> Icon:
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
