"""A labyrinth to walk, and the way through it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any, ClassVar

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.geometry import curves
from labyrinth.kinds.walk.shape import Linework, backwards, classical, medieval, outline, together
from labyrinth.kinds.walk.turns import Turns
from labyrinth.model.body import Body, Solution
from labyrinth.model.drawing import Corridors, Drawing, End, Frame, Lines, Ropework, Wording
from labyrinth.text.words import phrase, say

_ROUTE_COLOUR, _ROUTE_WIDTH = "#e8453c", 0.3
# The best and the greatest line width. Chartres has walls of 7.5 cm between paths of 34 cm.
_WIDTHS = {"line": (0.18, 0.5), "ribbon": (0.07, 0.2), "chords": (0.6, 0.85)}
_FINEST_HATCH = 0.005
_RIBBON = 0.34  # half its width
_TITLES = {
    "classical": phrase("Classical labyrinth"),
    "chartres": phrase("Chartres labyrinth"),
    "random": phrase("Labyrinth"),
}


@dataclass(frozen=True, eq=False)
class Walk(Body):
    kind: ClassVar[str] = "walk"
    has_secret: ClassVar[bool] = False

    pattern: str
    circuits: int
    turns: Turns = ()  # none in the classical pattern
    rosette: bool = False
    rim: bool = False
    settings: Mapping[str, Any] = field(default_factory=dict)

    def fields(self) -> dict[str, Any]:
        form = {"turns": list(map(list, self.turns)), "rosette": self.rosette, "rim": self.rim}
        known = {
            "settings": dict(self.settings),
            "pattern": self.pattern,
            "circuits": self.circuits,
        }
        return known | (form if self.turns else {})

    def identity(self) -> bytes:
        return f"walk {self.circuits} {self.turns} {self.rosette} {self.rim}".encode()

    @cached_property
    def shape(self) -> Linework:
        if self.turns:
            return medieval(self.turns, self.rosette, self.rim)
        return classical(self.circuits)

    @cached_property
    def _bounds(self) -> tuple[Array, Array]:
        points = curves.flattened(together([self.shape.walls, self.shape.rim, self.shape.path]))
        return points[:, :2].min(axis=0).round(2), points[:, :2].max(axis=0).round(2)

    @property
    def size(self) -> tuple[int, int]:
        cols, rows = (math.ceil(high - low - 1e-6) for low, high in zip(*self._bounds, strict=True))
        return cols, rows

    @property
    def centre(self) -> tuple[float, float]:
        x, y = ((np.array(self.size) - np.add(*self._bounds)) / 2).round(3).tolist()
        return x, y

    def placed(self, *lines: Array) -> Array:
        """Lines of the shape, in the frame."""
        return curves.placed(together(lines), 1, *self.centre)

    def solve(self) -> "Way":
        return Way(self)

    def wording(self) -> Wording:
        title = say(_TITLES[self.pattern])
        return Wording(title, say("There is one path. Follow it to the centre, and out again."))

    def frame(self, style: str) -> Frame:
        x, y = self.placed(self.shape.path)[0, :2].tolist()
        return Frame(
            np.ones(self.size[::-1], bool),
            (End(say("Start"), x, y, 0, 1, "none"),),
            curves.segments([]),
            *_WIDTHS[style],
            spacing=1.0,
            ropework=self._ropework,
        )

    def draw(self, style: str, line: float) -> Drawing:
        shape = self.shape
        ornaments = shape.rosette, shape.trim, shape.rim
        if style == "line":
            solids = (hatching(max(0.6 * line, _FINEST_HATCH)) for hatching in shape.hatchings)
            return Drawing((Lines(self.placed(shape.walls, *ornaments, *solids), line),))
        if style == "ribbon":
            return Drawing((Lines(self.placed(outline(shape.path, _RIBBON), *ornaments), line),))
        fine = Lines(self.placed(*ornaments), min(line, _WIDTHS["line"][0]))
        return Drawing((Lines(self.placed(shape.path), line), *[fine] * bool(len(fine.segments))))

    def corridors(self, style: str) -> Corridors:
        return Corridors(self.placed(self.shape.path), np.zeros((0, 2)))

    @cached_property
    def _ropework(self) -> Ropework:
        shape = self.shape
        walls, path = self.placed(shape.walls, shape.rosette), self.placed(shape.path)
        return Ropework(self.centre, walls, path, self.placed(shape.rim), shape.court)


@dataclass(frozen=True, eq=False)
class Way(Solution):
    walk: Walk

    @property
    def answer(self) -> None:
        return None

    def accepted(self) -> dict[str, str]:
        raise LabyrinthError(
            "A walk has no secret, so it has no answer to check, to lock or to ask for on a "
            "solver's page. Write it as .pdf, .svg or .png, or use a maze."
        )

    @property
    def order(self) -> list[int]:
        """The circuits as the path takes them, counted from the outside."""
        path, outermost = self.walk.shape.path, self.walk.shape.radius
        rounds = path[(path[:, 4] != 0) & (np.hypot(*curves.arc_centres(path).T) < 1e-3)]
        return [
            n
            for n, _ in groupby(
                np.rint(outermost + 0.5 - curves.radii(rounds)).astype(int).tolist()
            )
        ]

    @property
    def figures(self) -> dict[str, Any]:
        length = round(curves.length(self.walk.shape.path), 2)
        turns = len(self.order) - 1
        return {"circuits": self.walk.circuits, "turns": turns, "length": length, "effort": length}

    def notes(self) -> tuple[str, ...]:
        order = " ".join(map(str, self.order))
        return (say("Order of circuits, counted from the outside: {order}", order=order),)

    def line(self, label: int = 0) -> Array:
        if label not in (0, 1):
            raise LabyrinthError("A walk's line is its path: inwards from label 0, or out from 1.")
        path = self.walk.placed(self.walk.shape.path)
        return curves.sampled(backwards(path) if label else path)

    def draw(self, style: str, line: float) -> Drawing:
        return Drawing(self.walk.draw(style, line).lines + self.sketch(0).lines)

    def sketch(self, detail: float) -> Drawing:
        path = self.walk.placed(self.walk.shape.path)
        return Drawing((Lines(path, max(_ROUTE_WIDTH, detail), _ROUTE_COLOUR),))
