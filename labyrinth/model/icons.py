"""Icons: the FIGUREs at a puzzle's ends, as a design keeps them."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.options import text
from labyrinth.base.pictures import encoded
from labyrinth.geometry import curves
from labyrinth.model.document import WHITE, Box, Photo, Strokes
from labyrinth.model.drawing import End, Frame, Wording
from labyrinth.model.emoji import slug
from labyrinth.model.options import KEPT
from labyrinth.model.silhouette import built_in, colour_picture, is_built_in, read_figure
from labyrinth.text import fonts
from labyrinth.text.words import language, say, sentences

_NOWHERE = "×"
_STEPS = 2000  # along the longer side of a kept outline
_MOST_POINTS = 20_000
_PIXELS = 900  # along the longer side of a kept picture
# The font's names tell versions of one thing apart; a child calls them all the same.
_QUALIFIER = re.compile(
    r"-(whole|side|simple|fins|candles|chimney|slice|monster|pickup|americas|large|face)$"
)
_EMOJI_QUALIFIER = re.compile(r"-with(out)?-.*|^(spouting|red|front-facing|tropical|glowing)-")
_PEOPLE = {"santa": "Santa", "santa claus": "Santa", "mrs claus": "Mrs Claus"}

_Rings = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Icon:
    """A built-in figure, a picture in its own colours, or a tracing that takes the ink."""

    name: str  # of the built-in figure, or of the file if that is a word or two
    source: str = ""  # as `artwork.kept` gives it; nothing for a tracing
    rings: _Rings = ()  # of a tracing: x, y, x, y... round each outline

    @property
    def noun(self) -> str:
        is_emoji = self._is_built_in and self.has_colours
        name = _EMOJI_QUALIFIER.sub("", self.name) if is_emoji else self.name
        return _QUALIFIER.sub("", name).replace("-", " ")

    @property
    def spoken(self) -> str:
        """The built-in names are English, and in other languages the picture speaks alone."""
        return self.noun if not self._is_built_in or language() == "en" else ""

    @property
    def has_colours(self) -> bool:
        return self.source not in ("", self.name)

    @cached_property
    def outline(self) -> Array:
        """Rings to fill, centred on 0,0, with a longer side of 1."""
        from labyrinth.model import artwork

        flat = self.rings or _rings(artwork.read(self.source).region)
        rings = [np.reshape(ring, (-1, 2)) for ring in flat]
        low, high = np.vstack(rings).min(axis=0), np.vstack(rings).max(axis=0)
        closed = (np.vstack([ring, ring[:1]]) - (low + high) / 2 for ring in rings)
        return np.vstack([curves.polyline(ring / max(1, *(high - low))) for ring in closed])

    @cached_property
    def half(self) -> tuple[float, float]:
        across, down = self.outline[:, :2].max(axis=0).tolist()
        return across, down

    def items(
        self, x: float, y: float, side: float, ink: str, ground: str = WHITE, is_cut: bool = False
    ) -> Sequence[Strokes | Photo]:
        """Centred on a point, with this longer side. `Artwork.over` explains the rest."""
        from labyrinth.model import artwork

        if not self.has_colours or (is_cut and not artwork.read(self.source).shapes):
            return [Strokes(self.outline, 0, ink, side, x, y, filled=True)]
        across, down = (side * half for half in self.half)
        box = Box(x - across, y - down, 2 * across, 2 * down)
        return artwork.read(self.source).fitted(box, ground, is_cut)

    def written(self) -> object:
        if self._is_built_in:
            return self.source
        return {"name": self.name} | (
            {"rings": self.rings} if self.rings else {"picture": self.source}
        )

    @property
    def _is_built_in(self) -> bool:
        return not (self.rings or self.source.startswith(KEPT))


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
        for noun in (start, goal) if language() == "en" else ():
            if noun in _PEOPLE or noun.istitle():  # A name takes no article.
                task = re.sub(rf"\bthe {re.escape(noun)}\b", _PEOPLE.get(noun, noun), task)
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


def read_icon(source: object) -> Icon:
    """`source` is what the option parser `figure` gives."""
    if not isinstance(source, str | Path):
        return _from_picture(source)
    if not os.path.isfile(source) and (icon := _built_in(str(source))):
        return icon
    stamp = Path(source).stat().st_mtime_ns if os.path.isfile(source) else fonts.bold()
    return _read_once(source, stamp)


@cache
def _built_in(word: str) -> Icon | None:
    if found := colour_picture(word):
        return Icon(found.name, found.character)
    is_name = re.fullmatch(r"[\w -]+", word)
    return Icon(slug(word), slug(word)) if is_name and slug(word) in built_in() else None


@lru_cache(maxsize=64)
def _read_once(source: str | Path, _stamp: object) -> Icon:
    """A book asks for one picture many times."""
    return _from_picture(source)


def _from_picture(source: object) -> Icon:
    from labyrinth.model import artwork

    figure = read_figure(source, is_mask=False)
    stem = re.sub("[ _]", "-", source.stem) if isinstance(source, Path) else ""
    name = stem if re.fullmatch(r"[^\W\d]{2,20}(-[^\W\d]{2,20})?", stem) else ""
    if (
        not is_built_in(source)
        and not (art := artwork.read(kept := artwork.kept(source))).is_stencil
    ):
        if art.shapes and not art.picture.getchannel("A").getpixel((0, 0)):
            return Icon(name, kept)
        cut_out, inside = art.picture.copy(), figure.dark.resize(art.picture.size)
        if cut_out.getchannel("A").getextrema()[0]:  # It has a background to lose.
            cut_out.putalpha(inside)
        (cut_out := cut_out.crop(cut_out.getbbox())).thumbnail((_PIXELS, _PIXELS))
        return Icon(name, artwork.as_text(encoded(cut_out, "PNG"), name))
    rings = _rings(figure.region((0, 0, *figure.fitted((_STEPS, _STEPS)))))
    if not rings or sum(map(len, rings)) > 2 * _MOST_POINTS:
        raise LabyrinthError(
            f"The figure {figure.name} is too fine for an icon. Use bold, solid shapes."
        )
    return Icon(name, rings=rings)


def stored_icon(written: object) -> Icon:
    match written:
        case str(word) if icon := _built_in(word):
            return icon
        case {"name": str(name), "picture": str(source)} if source.startswith(KEPT):
            return Icon(text(name), source)
        case {"name": str(name), "rings": [_, *_] as rings} if (
            all(map(_is_ring, rings)) and sum(map(len, rings)) <= 2 * _MOST_POINTS
        ):
            return Icon(text(name), rings=tuple(map(tuple, rings)))
    raise LabyrinthError(f"the icon {excerpt(written)} is neither a figure nor an outline")


def _is_ring(ring: object) -> bool:
    is_even = isinstance(ring, list) and len(ring) >= 6 and len(ring) % 2 == 0
    return is_even and all(type(n) is int and 0 <= n <= _STEPS for n in ring)  # type: ignore[attr-defined]


def _rings(region: Any) -> _Rings:
    """Each shape and then its holes, turned as filled Strokes need them."""
    import shapely

    parts = [part for part in shapely.get_parts(shapely.orient_polygons(region)) if part.area > 4]
    points = (np.rint(ring.coords[:-1]).astype(int) for ring in shapely.get_rings(parts or None))
    return tuple(tuple(ring.ravel().tolist()) for ring in points)
