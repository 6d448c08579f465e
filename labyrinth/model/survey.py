"""What the field layout hands to formats: a field in metres, x right and y down from its corner."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.model.document import Document

if TYPE_CHECKING:
    from labyrinth.geometry.earth import Anchor


class Mark(NamedTuple):
    kind: str  # "entrance", "exit", "gate", "crossing" or "checkpoint"
    name: str
    x: float
    y: float
    outward: tuple[float, float] = (0, 0)  # the way out of the field, for one on its edge


@dataclass(frozen=True, eq=False)
class Survey:
    title: str
    land: Any  # a shapely polygon, whose holes are the obstacles
    path_width: float
    centre_lines: tuple[Array, ...]  # each n x 2
    mowing: tuple[Array, ...]  # the same, of the routes that cut them all
    marks: tuple[Mark, ...]
    stakes: Array  # numbered from 1 in this order: along each row from the top
    pegs: Array  # lettered from A, along one side of the field
    # In the order of work: a stake, and the two of `points` from which tapes reach it. Seen from
    # the first, facing the second, it is on the left.
    fixes: Array
    imperial: bool
    anchor: "Anchor | None"
    bearing: float
    escapes: tuple[Array, ...] = ()  # the centre line of each emergency passage through a wall
    route: Array | None = None  # the visitors' way, where there is only one to find
    # The pairs of indices into `stakes` that a centre line joins.
    strings: Array = field(default_factory=lambda: np.zeros((0, 2), int))
    edging: Array = field(default_factory=lambda: np.zeros((0, 5)))  # segments along the walls
    arcs: Array | None = None  # the centre lines as segments, for formats that have true arcs
    clearings: tuple[Any, ...] = ()  # ground that is cut beside the paths, as shapely polygons
    visitors_map: Document | None = None
    from_above: Document | None = None  # for a field that is cut to show a picture
    on_map: tuple[float, float, float] = (0, 0, 1)  # the corner's x and y there, and mm to a metre

    @property
    def width(self) -> float:
        return float(self.land.bounds[2])

    @property
    def height(self) -> float:
        return float(self.land.bounds[3])

    @property
    def unit(self) -> tuple[str, float]:
        """The crew's unit, and its length in metres."""
        return ("ft", 0.3048) if self.imperial else ("m", 1.0)

    @property
    def mowing_length(self) -> float:
        return sum(float(np.hypot(*np.diff(part, axis=0).T).sum()) for part in self.mowing)

    @cached_property
    def points(self) -> Array:
        """All that is driven into the ground: the stakes, and then the pegs."""
        return np.vstack([self.stakes, self.pegs])

    def name_of(self, point: int) -> str:
        if (peg := point - len(self.stakes)) < 0:
            return str(point + 1)
        return ascii_uppercase[peg % 26] * (1 + peg // 26)

    def tape(self, one: int, other: int) -> float:
        return math.dist(self.points[one], self.points[other])

    def marked(self, *kinds: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.kind in kinds]

    @cached_property
    def neighbours(self) -> list[list[int]]:
        """For each point, those that a string joins it to."""
        found: list[list[int]] = [[] for _ in self.points]
        for one, other in self.strings.tolist():
            found[one].append(other)
            found[other].append(one)
        return found

    @cached_property
    def stake_entrances(self) -> list[Mark | None]:
        """For each point, the entrance or exit that it marks."""
        at = {
            (round(it.x, 3), round(it.y, 3)): it for it in self.marked("gate", "exit", "entrance")
        }
        found = [at.get((round(x, 3), round(y, 3))) for x, y in self.stakes.tolist()]
        return found + [None] * len(self.pegs)

    @cached_property
    def outlines(self) -> list[Any]:
        """The ground that is cut, as shapely polygons."""
        import shapely

        lines = [shapely.LineString(points) for points in (*self.centre_lines, *self.escapes)]
        paths = shapely.buffer(lines, self.path_width / 2, quad_segs=4)
        cut = shapely.union_all([*paths, *self.clearings])
        return [part for part in shapely.get_parts(cut.intersection(self.land)) if part.area > 0]
