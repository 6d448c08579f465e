"""What every maze and its solution share, whatever the shape of its cells."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Cell
from labyrinth.geometry.curves import polyline, sampled
from labyrinth.kinds.maze import graph
from labyrinth.kinds.maze.figures import Measures
from labyrinth.model.design import Design, Solution
from labyrinth.model.drawing import Drawing, End, Frame, Lines, Wording
from labyrinth.text.words import initial, say, sentences

if TYPE_CHECKING:
    from labyrinth.kinds.maze.contour import Contour

ROUTE_COLOUR = "#e8453c"  # Mid grey in monochrome, so it stands out from both ink and paper.
_LEAST_ROUTE_WIDTH, _WIDEST_ROUTE = 0.3, 0.55
_ROUND_A_LETTER = 0.42


class AnyMaze(Design):
    kind: ClassVar[str] = "maze"
    door: ClassVar[float] = 1  # the width of the narrowest gap in a wall
    outline: str | None = None  # of the figure, as WKT, if it is drawn as the outer wall

    @property
    @abstractmethod
    def measures(self) -> Measures: ...

    @abstractmethod
    def solve(self, method: str = "bfs") -> "AnySolution": ...

    @abstractmethod
    def bare_frame(self, style: str) -> Frame:
        """The frame of the cells alone, without a contour."""

    @abstractmethod
    def _lines(self, style: str) -> Array:
        """With a contour, only the walls between cells."""

    @abstractmethod
    def graph(self) -> dict[Cell, list[Cell]]:
        """The cells that each cell has a passage to, as networkx.Graph takes them."""

    @abstractmethod
    def end_cells(self) -> tuple[Cell, ...]:
        """The start, and then each goal."""

    @abstractmethod
    def centres_of(self, cells: Array) -> Array:
        """x and y for each row and column."""

    @abstractmethod
    def with_ends(self, start: Cell | None, goal: Cell | None) -> Self: ...

    def surroundings(self) -> tuple[Array, Array]:
        """Segments, one for each side of a cell: along the rim, and between the cells beyond it."""
        raise LabyrinthError("Only a maze of walls can have a contour.")

    @property
    def version(self) -> int:
        return 1 if self.cells == "square" and not self.outline else 2

    @cached_property
    def contour(self) -> "Contour | None":
        if not self.outline:
            return None
        from labyrinth.kinds.maze.contour import fitted, read

        return fitted(
            read(self.outline, self.size), *self.surroundings(), self.bare_frame("line").ends
        )

    def frame(self, style: str) -> Frame:
        frame = self.bare_frame(style)
        return self.contour.framed(frame, style) if self.contour else frame

    def draw(self, style: str, line: float) -> Drawing:
        drawn = self._lines(style)
        if self.contour:
            drawn = self.contour.round(drawn)
        lettered = [end for end in self.frame(style).ends if not (end.dx or end.dy)]
        if style == "chords" and lettered:
            from labyrinth.kinds.maze.contour import clear_of

            drawn = clear_of(drawn, lettered, _ROUND_A_LETTER)
        return Drawing((Lines(drawn, line),))

    def wording(self) -> Wording:
        start, finish = (end.label for end in self.frame("line").ends[:2])
        if self.cells == "polar" and self.end_cells()[1] == (0, 0):
            task = say("Find the way from {start} to the centre.", start=start)
        else:
            task = say("Find the way from {start} to {finish}.", start=start, finish=finish)
        remark = self._remark()
        task = task if start and finish else ""  # A user may have removed them.
        return Wording(self.title or say("Maze"), sentences(task, remark), advice=remark)

    def dot(self) -> str:
        return graph.dot(self.graph(), self.end_cells(), self.centres_of)

    def to_text(self, route: Array | None = None) -> str:
        raise needs_squares("Text")

    def _remark(self) -> str:
        return ""

    def _common_fields(self) -> dict[str, Any]:
        known = {"title": self.title, "seed": self.seed, "settings": dict(self.settings)}
        known["outline"] = self.outline
        return {name: value for name, value in known.items() if value is not None}


@dataclass(frozen=True, eq=False)
class AnySolution(Solution):
    maze: AnyMaze
    route: Array | None  # the row and column of each place on it; None if there is no route
    _measures: Measures = field(repr=False)

    @abstractmethod
    def _spelled(self, route: Array) -> str:
        """The moves of a route as `Measures` holds it."""

    @abstractmethod
    def _stroke(self) -> Array:
        """The route's segments in order, from door to door."""

    def _route_segments(self) -> Array:
        return self._stroke()

    @cached_property
    def answer(self) -> str | None:
        if self._measures.route is None or not self._measures.unique:
            return None
        return self._spelled(self._measures.route)

    def accepted(self) -> dict[str, str]:
        return {"route": self.answer} if self.answer else {}

    @property
    def figures(self) -> dict[str, Any]:
        return {
            "moves": None if self.route is None else len(self.route) - 1,
            "decisions": self._measures.decisions,
            "dead_ends": self._measures.dead_ends,
            "effort": self._measures.effort,
            "straying": round(self._measures.straying, 3),
            "challenge": self._measures.challenge,
        }

    def line(self, label: int = 0) -> Array:
        if self.route is None or label not in (0, 1):
            raise LabyrinthError("A maze's line is its route, if it has one: from label 0 or 1.")
        points = sampled(self._led_out(self._stroke()))
        return points[::-1] if label else points

    def draw(self, style: str, line: float) -> Drawing:
        walls = self.maze.draw(style, line).lines
        if self.maze.settings.get("reveal"):
            return Drawing(self._route_lines(1) + walls)
        width = min(max(_LEAST_ROUTE_WIDTH, 2 * line), _WIDEST_ROUTE, self.maze.door - line - 0.05)
        return Drawing(walls + self._route_lines(width))

    def sketch(self, detail: float) -> Drawing:
        if self.maze.settings.get("reveal"):
            return Drawing(self._route_lines(max(1, detail)))
        width = max(_LEAST_ROUTE_WIDTH, detail)
        if self.route is None or detail < 2 or len(self.route) < 2:
            return Drawing(self._route_lines(width))
        stroke = self._stroke()[1:]
        kept = np.concatenate([stroke[:: int(detail), :2], stroke[-1:, 2:4]])
        return Drawing((Lines(polyline(kept), width, ROUTE_COLOUR),))

    def notes(self) -> tuple[str, ...]:
        if self.route is None:
            return (say("This maze has no route."),)
        counts = say(
            "Moves: {moves:,}. Decisions: {decisions:,}. Dead ends: {dead_ends:,}.", **self.figures
        )
        others = () if self._measures.unique else (say("This is one of several routes."),)
        return (counts, *others)

    def _route_lines(self, width: float) -> tuple[Lines, ...]:
        if self.route is None:
            return ()
        return (Lines(self._led_out(self._route_segments()), width, ROUTE_COLOUR),)

    def _led_out(self, lines: Array) -> Array:
        return self.maze.contour.led_out(lines) if self.maze.contour else lines


def end_at(is_start: bool, place: complex, heading: complex) -> End:
    """An end in the outer wall has a heading, and one within has none."""
    label, mark = (say("Start"), "dot") if is_start else (say("Finish"), "ring")
    end = End(label, place.real, place.imag, heading.real, heading.imag, "none")
    return end if heading else replace(end, label=initial(label), mark=mark)


def needs_squares(what: str) -> LabyrinthError:
    return LabyrinthError(
        f"{what} needs a plain maze of square cells. Write .pdf, .svg or .png, and solve by bfs."
    )
