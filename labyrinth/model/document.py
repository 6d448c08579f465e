"""What layouts hand to formats: sheets in millimetres, with y running down from the top left."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from labyrinth.base import inks
from labyrinth.base.arrays import Array
from labyrinth.geometry.curves import placed, polyline
from labyrinth.text.fonts import Font
from labyrinth.text.words import one_line

BLACK, WHITE = inks.BLACK, inks.WHITE
PRINTING_CONDITION = "CGATS TR 001"  # the output intent of every PDF/X file


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @staticmethod
    def between(left: float, top: float, right: float, bottom: float) -> "Box":
        return Box(left, top, right - left, bottom - top)

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    def common(self, other: "Box") -> "Box":
        """The part that lies in both. It has no area if they do not meet."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        return Box.between(x, y, min(self.right, other.right), min(self.bottom, other.bottom))

    def holds(self, points: Array) -> Array:
        return np.asarray(((points > self[:2]) & (points < (self.right, self.bottom))).all(axis=-1))

    def meets(self, other: "Box") -> bool:
        return self.common(other).area > 1e-6

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        return Box(
            self.x + left, self.y + top, self.width - left - right, self.height - top - bottom
        )

    def shrunk(self, margin: float) -> "Box":
        return self.inset(margin, margin, margin, margin)

    def outline(self) -> Array:
        left, top, right, bottom = self.x, self.y, self.right, self.bottom
        corners = (left, top), (right, top), (right, bottom), (left, bottom), (left, top)
        return polyline(np.array(corners))


@dataclass(frozen=True, eq=False)
class Strokes:
    """Segments as in `drawing`, scaled and then moved as they are written, to spare a copy."""

    segments: Array
    width: float
    colour: str = BLACK
    scale: float = 1.0
    x: float = 0.0
    y: float = 0.0
    joined: bool = False  # Consecutive segments form strokes that a machine must not break.
    filled: bool = False  # They are closed rings, as `curves.shape_starts` has them, to be filled.
    repeats: bool = False  # Other pages may fill this very array, so a PDF holds it once.

    def on_sheet(self, rows: slice = slice(None)) -> Array:
        return placed(self.segments[rows], self.scale, self.x, self.y)


@dataclass(frozen=True)
class Disc:
    x: float
    y: float
    radius: float
    colour: str = BLACK


@dataclass(frozen=True)
class Text:
    """One line. A break in its text becomes a space; `typeset.paragraph` sets several lines."""

    text: str
    x: float
    y: float  # of the baseline
    size: float
    font: Font
    anchor: float = 0.0  # 0 starts at x, 0.5 is centred on it, 1 ends there
    colour: str = BLACK
    turned: int = 0  # 1 reads upwards, and -1 downwards

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", one_line(self.text))

    @property
    def width(self) -> float:
        return self.font.width(self.text, self.size)

    def on_sheet(self, along: Any, down: Any) -> tuple[Any, Any]:
        """Where a point lies, or arrays of them, given in mm from the start of the baseline."""
        along = along - self.anchor * self.width
        if self.turned:
            return self.x + self.turned * down, self.y - self.turned * along
        return self.x + along, self.y + down

    def contours(self) -> list[list[tuple[tuple[float, float], ...]]]:
        """The glyphs' outlines on the sheet, in the form of `shaping.contours`."""
        from labyrinth.text import shaping

        return [
            [tuple(self.on_sheet(x * self.size, y * self.size) for x, y in step) for step in steps]
            for steps in shaping.contours(self.font.shaped(self.text))
        ]


@dataclass(frozen=True)
class Fill:
    box: Box
    colour: str


@dataclass(frozen=True, eq=False)
class Photo:
    """A JPEG or PNG, stretched over a box. Each pixel is wholly opaque or wholly transparent."""

    box: Box
    data: bytes
    ink: str = BLACK  # in which a grey one is printed


@dataclass(frozen=True)
class Group:
    """A named layer, or a window outside which its items do not show."""

    items: tuple["Item", ...]
    name: str = ""
    clip: Box | None = None


Drawn = Strokes | Disc | Text
Item = Drawn | Fill | Photo | Group


@dataclass(frozen=True)
class Sheet:
    width: float
    height: float
    items: tuple[Item, ...]
    bleed: float = 0.0  # how much of each edge is trimmed off
    reduction: int = 1  # The page is drawn at 1:reduction.


@dataclass(frozen=True)
class Finish:
    """How a document is to be written."""

    pdfx: bool = False
    cmyk: bool = False  # Every colour is for a press, and RGB is converted.
    screen: bool = False  # Inks are drawn as they look on a screen.
    transparent: bool = False
    outline_text: bool = False


@dataclass(frozen=True)
class Document:
    sheets: tuple[Sheet, ...]
    title: str | None  # None leaves out all metadata.
    dpi: float | None = None  # for a format made of pixels
    finish: Finish = Finish()

    def __post_init__(self) -> None:
        object.__setattr__(self, "title", self.title and one_line(self.title))


def leaves(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        if isinstance(item, Group):
            yield from leaves(item.items)
        else:
            yield item


def mirrored(items: Iterable[Drawn], box: Box) -> list[Item]:
    """The items as a right-to-left sheet has them in this box. Text is moved, not reversed."""

    def flipped(item: Drawn) -> Drawn:
        item = replace(item, x=box.x + box.right - item.x)
        if isinstance(item, Strokes):
            return replace(item, segments=item.segments * [-1, 1, -1, 1, -1])
        return replace(item, anchor=1 - item.anchor) if isinstance(item, Text) else item

    return list(map(flipped, items))


def moved(item: Drawn | Photo, dx: float, dy: float) -> Drawn | Photo:
    if isinstance(item, Photo):
        return replace(item, box=item.box.inset(dx, dy, -dx, -dy))
    return replace(item, x=item.x + dx, y=item.y + dy)
