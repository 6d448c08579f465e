"""What puzzle kinds hand to layouts: lines and labels in grid units.

One unit is a tile or a cell; x runs right and y runs down from the grid's top left corner.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

from labyrinth.base.arrays import Array
from labyrinth.model.document import Photo, Strokes


class Emblem(Protocol):
    """A picture that stands at an end, as `icons.Icon` does."""

    @property
    def half(self) -> tuple[float, float]: ...

    def items(
        self, x: float, y: float, side: float, ink: str, ground: str, is_cut: bool
    ) -> Sequence[Strokes | Photo]: ...


@dataclass(frozen=True, eq=False)
class Lines:
    segments: Array
    width: float
    colour: str | None = None  # "#rrggbb"; None is the ink.


@dataclass(frozen=True)
class End:
    """A labelled place where a path starts or stops. The label goes towards (dx, dy)."""

    label: str
    x: float
    y: float
    dx: float
    dy: float
    mark: str = "dot"  # "dot", "ring", "star" or "none"
    icon: Emblem | None = None
    lettered: bool = True  # whether the label is printed


@dataclass(frozen=True, eq=False)
class Frame:
    """All that a layout needs in order to fit a puzzle, known before the puzzle is made."""

    inside: Array  # rows x cols, true where there is a tile or cell
    ends: tuple[End, ...]
    rim: Array  # segments that lie outside the tiles, which labels must avoid
    line: float  # the width at which lines look best
    widest_line: float  # the most that still leaves the gaps clear
    spacing: float  # the least distance between centre lines of separate corridors
    overhang: float = -0.5  # how far the outermost centre lines lie beyond the grid's edge
    ruled: bool = False  # whether solvers want row and column numbers to keep their place by
    boldest_line: float = 0  # the most that a picture may swell lines to; 0 is `widest_line`
    ribbon: float = 0  # between the edges of ribbons, which the lines of style "line" would fill
    ropework: "Ropework | None" = None  # its lines, if they have one fixed shape and follow no grid

    @cached_property
    def memo(self) -> dict[object, Any]:
        """For layouts to keep what they work out: a book fits one frame many times."""
        return {}

    def starred(self, labels: tuple[int, ...]) -> "Frame":
        ends = (
            replace(end, mark="star") if n in labels else end for n, end in enumerate(self.ends)
        )
        return replace(self, ends=tuple(ends))

    @property
    def rows(self) -> int:
        return int(self.inside.shape[0])

    @property
    def cols(self) -> int:
        return int(self.inside.shape[1])


@dataclass(frozen=True)
class Tag:
    """A short text set on a line, to tell lines apart without colour."""

    text: str
    x: float
    y: float
    colour: str


@dataclass(frozen=True, eq=False)
class Drawing:
    lines: tuple[Lines, ...]
    tags: tuple[Tag, ...] = ()


@dataclass(frozen=True, eq=False)
class Corridors:
    """The centre lines that people walk on the ground: unbroken, and none given twice."""

    segments: Array
    crossings: Array  # x, y of each place where one corridor passes over another
    picture: Array | None = None  # those of the segments that draw a figure to be seen from above


@dataclass(frozen=True, eq=False)
class Ropework:
    """One path between walls, all of arcs and straights. Neighbouring walls are a unit apart."""

    centre: tuple[float, float]  # of the main peg
    walls: Array
    path: Array  # its centre line, in order from the entrance
    rim: Array  # equal arcs, evenly spaced round the centre
    court: float  # the radius of the open ground round the centre


@dataclass(frozen=True)
class Wording:
    """What the solver's sheet says."""

    title: str
    instructions: str
    blanks: tuple[tuple[str, ...], ...] = ()  # groups of spaces to write in, each with a caption
    joiner: str = ""  # printed between the blanks of a group
    advice: str = ""  # those sentences of the instructions that hold whatever the ends show
    prompt: str = ""  # what the solver's page asks for, if not the usual
