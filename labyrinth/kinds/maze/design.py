"""A maze and its solution, whatever the shape of its cells.

All that depends on the shape is in the maze's Floor: squares.py, lattices.py and aerial.py have
one each. A floor gives a Network, on which the maze is searched and measured, and its lines.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Cell, Size, choice
from labyrinth.geometry.curves import polyline, sampled
from labyrinth.geometry.lattice import xy
from labyrinth.kinds.maze import solvers
from labyrinth.kinds.maze.automaton import Automaton, IntegerForm, integer_form
from labyrinth.kinds.maze.ends import Border
from labyrinth.kinds.maze.grid import Grid
from labyrinth.kinds.maze.network import Measures, Network
from labyrinth.kinds.maze.options import METHODS, MazeOptions
from labyrinth.model.body import Body, Crossing, Question, Solution
from labyrinth.model.course import Course
from labyrinth.model.drawing import Corridors, Drawing, End, Frame, Lines, Wording
from labyrinth.text.words import initial, say, sentences

if TYPE_CHECKING:
    from labyrinth.kinds.maze.contour import Contour

ROUTE_COLOUR = "#e8453c"  # Mid grey in monochrome, so it stands out from both ink and paper.
_LEAST_ROUTE_WIDTH, _WIDEST_ROUTE = 0.3, 0.55
_ROUND_A_LETTER = 0.42


class Gate(NamedTuple):
    """Where an end is shown. One that lies within the maze has only a place."""

    place: complex  # the gap in the outer wall, or else the middle of the cell
    heading: complex = 0j  # outwards
    way_in: str = ""  # the name of the move in through the gap
    way_out: str = ""


class Floor(ABC):
    """The cells, passages and ends of a maze of one shape."""

    narrowest_door: ClassVar[float] = 1

    @property
    @abstractmethod
    def cells(self) -> str:
        """The name of the shape."""

    @property
    @abstractmethod
    def size(self) -> Size:
        """Columns and rows, in grid units."""

    @property
    @abstractmethod
    def network(self) -> Network: ...

    @property
    @abstractmethod
    def ends(self) -> tuple[int, ...]:
        """The node of the start, and then of each goal."""

    @property
    @abstractmethod
    def gates(self) -> list[Gate]:
        """One for each end."""

    @abstractmethod
    def with_ends(self, ends: tuple[int, ...]) -> Self: ...

    @abstractmethod
    def nodes(self) -> Array:
        """Those of the network that belong to the maze, in order."""

    @abstractmethod
    def cells_of(self, nodes: Array) -> Array:
        """The row and column by which users know each node."""

    @abstractmethod
    def nodes_at(self, cells: Array) -> Array:
        """The node at each row and column."""

    @abstractmethod
    def end_at(self, cell: Cell, name: str) -> int:
        """The node for a user's start or goal, which is refused if no end can stand there."""

    @abstractmethod
    def moves(self, left: Array, reached: Array) -> Array:
        """The name of each move, as bytes. None begins with another from the same node."""

    @abstractmethod
    def fields(self) -> dict[str, Any]: ...

    @abstractmethod
    def identity(self, outline: str) -> bytes: ...

    @abstractmethod
    def frame(self, style: str, ends: tuple[End, ...]) -> Frame: ...

    @abstractmethod
    def lines(self, style: str, with_rim: bool = True) -> Array:
        """The puzzle's segments. Without the rim, only the walls between cells."""

    @abstractmethod
    def stroke(self, route: Array, enters: bool, leaves: bool) -> Array:
        """A route's segments in order. It may enter by the start's gate, and leave by a goal's."""

    def route_lines(self, route: Array, enters: bool, leaves: bool) -> Array:
        """The stroke as a key draws it, in any order."""
        return self.stroke(route, enters, leaves)

    def corridors(self) -> Corridors:
        return Corridors(self.lines("chords"), np.zeros((0, 2)))

    def crossed(self) -> Array:
        """The nodes at which one passage goes over or under another."""
        return np.zeros(0, int)

    def crossings(self, route: Array) -> list[Crossing]:
        return []

    def bends(self, left: Array, reached: Array) -> Array:
        """The quarter turns that each move makes clockwise."""
        return np.zeros(len(left))

    def course(self) -> Course:
        nodes = self.nodes()
        left, reached = self.network.steps(nodes)
        # Each passage once, and those of one direction together, which packs smaller.
        once = np.flatnonzero(left < reached)
        once = once[np.argsort(reached[once] - left[once], kind="stable")]
        one, other = left[once], reached[once]
        return Course(
            places=xy(self.network.places(nodes)),
            passages=np.searchsorted(nodes, np.column_stack([one, other])),
            bends=self.bends(one, other),
            ends=tuple(np.searchsorted(nodes, self.ends).tolist()),
            moves=np.column_stack([self.moves(one, other), self.moves(other, one)]),
        )

    def as_grid(self, purpose: str) -> Grid:
        """The square cells, for a purpose that no others serve."""
        raise _needs_squares(purpose)

    def to_text(self, route: Array | None) -> str:
        raise _needs_squares("Text")


def _needs_squares(purpose: str) -> LabyrinthError:
    return LabyrinthError(
        f"{purpose} needs a plain maze of square cells. Write .pdf, .svg or .png, and solve by bfs."
    )


class WalledFloor(Floor):
    """A floor of cells with walls between them. Mazes are carved in these."""

    @abstractmethod
    def carved(self, options: MazeOptions, state: Array) -> Self:
        """The same cells and ends, as the perfect maze that the options' algorithm makes."""

    @abstractmethod
    def braided(self, share: float, state: Array) -> Self:
        """With a wall opened at this share of the dead ends."""

    @abstractmethod
    def with_exits(self, exits: Array) -> Self:
        """With other passages, given as the exits of its network."""

    @abstractmethod
    def border(self) -> Border: ...

    @abstractmethod
    def surroundings(self) -> tuple[Array, Array]:
        """Segments, one for each side of a cell: along the rim, and between the cells beyond it."""


@dataclass(frozen=True, eq=False)
class Maze(Body):
    kind: ClassVar[str] = "maze"

    floor: Floor
    settings: Mapping[str, Any] = field(default_factory=dict)
    outline: str | None = None  # of the figure, as WKT, if it is drawn as the outer wall

    @property
    def cells(self) -> str:
        return self.floor.cells

    @property
    def size(self) -> Size:
        return self.floor.size

    @property
    def question(self) -> Question:
        gates = self.floor.gates
        return Question(gates=(gates[0].way_in, gates[1].way_out), is_route=self.is_route)

    @property
    def grid(self) -> Grid:
        return self.floor.as_grid("A grid")

    def identity(self) -> bytes:
        return self.floor.identity(self.outline or "")

    def fields(self) -> dict[str, Any]:
        outline = {"outline": self.outline} if self.outline else {}
        return {"settings": dict(self.settings)} | outline | self.floor.fields()

    def end_cells(self) -> tuple[Cell, ...]:
        """The start, and then each goal."""
        return tuple(map(tuple, self.floor.cells_of(np.array(self.floor.ends)).tolist()))

    def centres_of(self, cells: Array) -> Array:
        """x and y for each row and column."""
        return xy(self.floor.network.places(self.floor.nodes_at(cells)))

    def with_ends(self, start: Cell | None, goal: Cell | None) -> Self:
        """The same passages with another start, another goal, or both."""
        floor = self.floor
        first = floor.end_at(start, "start") if start else floor.ends[0]
        goals = (floor.end_at(goal, "goal"),) if goal else floor.ends[1:]
        return replace(self, floor=floor.with_ends((first, *goals)))

    @cached_property
    def measures(self) -> Measures:
        return self.floor.network.measure(self.floor.ends[0], self.floor.ends[1:])

    def solve(self, method: str = "bfs") -> "MazeSolution":
        floor, method = self.floor, choice(*METHODS)(method)
        if method == "bfs":
            return MazeSolution(self, self.measures.route)
        if method in solvers.ON_BLOCKS and self.cells == "square":
            cells = solvers.find_route(self.grid, method)
            return MazeSolution(self, None if cells is None else floor.nodes_at(cells))
        return MazeSolution(
            self, solvers.search(floor.network, floor.ends[0], floor.ends[1:], method)
        )

    def is_route(self, moves: str) -> bool:
        (node, *goals), done, spelled = self.floor.ends, 0, moves.encode()
        while done < len(spelled):
            left, reached = self.floor.network.steps(np.array([node]))
            for name, beyond in zip(self.floor.moves(left, reached), reached, strict=True):
                if spelled.startswith(name, done):
                    node, done = beyond, done + len(name)
                    break
            else:
                return False
        return node in goals

    def graph(self) -> dict[Cell, list[Cell]]:
        """The cells that each cell has a passage to, as networkx.Graph takes them.

        A crossing is left out, since nobody can turn there: its passages join the cells beyond it.
        """
        floor, nodes = self.floor, self.floor.nodes()
        if len(nodes) - len(floor.crossed()) > limits.MAX_GRAPH_CELLS:
            raise LabyrinthError(
                f"A graph holds at most {limits.MAX_GRAPH_CELLS:,} cells. Use a smaller maze."
            )
        cell = dict(zip(nodes.tolist(), map(tuple, floor.cells_of(nodes).tolist()), strict=True))
        joined: dict[int, list[int]] = {node: [] for node in cell}
        for left, reached in zip(*(it.tolist() for it in floor.network.steps(nodes)), strict=True):
            joined[left].append(reached)
        for crossing in floor.crossed().tolist():
            one, other = joined.pop(crossing)
            joined[one][joined[one].index(crossing)] = other
            joined[other][joined[other].index(crossing)] = one
        return {cell[node]: [cell[it] for it in others] for node, others in joined.items()}

    def dot(self) -> str:
        """Graphviz text. Nodes are named "row,col" and pinned where they lie in the maze."""
        graph, ends, nodes, edges = self.graph(), self.end_cells(), [], []
        fills = dict.fromkeys(ends, "palegreen") | {ends[0]: "salmon"}
        places = ((self.centres_of(np.array(list(graph))) - 0.5) * [1, -1]).round(3) + 0.0
        for ((row, col), others), (x, y) in zip(graph.items(), places.tolist(), strict=True):
            fill = f", style=filled, fillcolor={fills[row, col]}" if (row, col) in fills else ""
            nodes.append(f'  "{row},{col}" [pos="{x:g},{y:g}!"{fill}];\n')
            edges += [f'  "{row},{col}" -- "{r},{c}";\n' for r, c in others if (r, c) > (row, col)]
        return "".join(
            ["graph maze {\n  layout=neato;\n  node [shape=circle];\n", *nodes, *edges, "}\n"]
        )

    def to_text(self, route: Array | None = None) -> str:
        return self.floor.to_text(route)

    def integer_form(self) -> IntegerForm:
        return integer_form(self.floor.as_grid("The integer form"))

    def automaton(self) -> Automaton:
        return Automaton(self.floor.as_grid("The automaton"))

    def wording(self) -> Wording:
        start, finish = (end.label for end in self._ends()[:2])
        if self.cells == "polar" and self.end_cells()[1] == (0, 0):
            task = say("Find the way from {start} to the centre.", start=start)
        else:
            task = say("Find the way from {start} to {finish}.", start=start, finish=finish)
        task = task if start and finish else ""  # A user may have removed them.
        remark = ""
        if self.settings.get("reveal"):
            remark = say("Colour it in, and a picture appears.")
        elif len(self.floor.crossed()):
            remark = say("Paths cross over and under each other.")
        return Wording(say("Maze"), sentences(task, remark), advice=remark)

    @cached_property
    def contour(self) -> "Contour | None":
        if not (self.outline and isinstance(self.floor, WalledFloor)):
            return None
        from labyrinth.kinds.maze.contour import fitted

        return fitted(self.outline, *self.floor.surroundings(), self._ends())

    def frame(self, style: str) -> Frame:
        frame = self.floor.frame(style, self._ends())
        return self.contour.framed(frame, style) if self.contour else frame

    def draw(self, style: str, line: float) -> Drawing:
        drawn = self.floor.lines(style, with_rim=not self.contour)
        if self.contour:
            drawn = self.contour.round(drawn)
        lettered = [end for end in self.frame(style).ends if not (end.dx or end.dy)]
        if style == "chords" and lettered:
            from labyrinth.kinds.maze.contour import clear_of

            drawn = clear_of(drawn, lettered, _ROUND_A_LETTER)
        return Drawing((Lines(drawn, line),))

    def corridors(self, style: str) -> Corridors:
        return self.floor.corridors()

    def course(self, style: str) -> Course:
        return self.floor.course()

    def _ends(self) -> tuple[End, ...]:
        """An end in the outer wall has a word, and one within has a letter and a mark."""
        ends = []
        for number, (place, heading, *_) in enumerate(self.floor.gates):
            label, mark = (say("Finish"), "ring") if number else (say("Start"), "dot")
            label, mark = (label, "none") if heading else (initial(label), mark)
            ends.append(End(label, place.real, place.imag, heading.real, heading.imag, mark))
        return tuple(ends)


@dataclass(frozen=True, eq=False)
class MazeSolution(Solution):
    """A route to a goal: from the start or, in a hint, from where the solver stands."""

    maze: Maze
    nodes: Array | None = field(repr=False)  # None if there is no route

    @cached_property
    def route(self) -> Array | None:
        """The row and column of each place on it."""
        return None if self.nodes is None else self.maze.floor.cells_of(self.nodes)

    @cached_property
    def answer(self) -> str | None:
        route = self.maze.measures.route
        if route is None or not self.maze.measures.unique:
            return None
        return self.maze.floor.moves(route[:-1], route[1:]).tobytes().replace(b"\0", b"").decode()

    def accepted(self) -> dict[str, str]:
        return {"route": self.answer} if self.answer else {}

    @property
    def figures(self) -> dict[str, Any]:
        measures = self.maze.measures
        return {
            "moves": None if self.nodes is None else len(self.nodes) - 1,
            "decisions": measures.decisions,
            "dead_ends": measures.dead_ends,
            "effort": measures.effort,
            "straying": round(measures.straying, 3),
            "challenge": measures.challenge,
        }

    def notes(self) -> tuple[str, ...]:
        if self.nodes is None:
            return (say("This maze has no route."),)
        counts = say(
            "Moves: {moves:,}. Decisions: {decisions:,}. Dead ends: {dead_ends:,}.", **self.figures
        )
        others = () if self.maze.measures.unique else (say("This is one of several routes."),)
        return (counts, *others)

    def crossings(self) -> list[Crossing]:
        return self.maze.floor.crossings(np.zeros(0, int) if self.nodes is None else self.nodes)

    def line(self, label: int = 0) -> Array:
        if self.nodes is None or label not in (0, 1):
            raise LabyrinthError("A maze's line is its route, if it has one: from label 0 or 1.")
        points = sampled(self._led_out(self.maze.floor.stroke(self.nodes, self._is_whole, True)))
        return points[::-1] if label else points

    def draw(self, style: str, line: float) -> Drawing:
        walls = self.maze.draw(style, line).lines
        if self._is_picture:
            return Drawing(self._drawn(1) + walls)
        widest = min(_WIDEST_ROUTE, self.maze.floor.narrowest_door - line - 0.05)
        return Drawing(walls + self._drawn(min(max(_LEAST_ROUTE_WIDTH, 2 * line), widest)))

    def sketch(self, detail: float) -> Drawing:
        width = max(1 if self._is_picture else _LEAST_ROUTE_WIDTH, detail)
        if self._is_picture or self.nodes is None or detail < 2 or len(self.nodes) < 2:
            return Drawing(self._drawn(width))
        stroke = self.maze.floor.stroke(self.nodes, self._is_whole, True)[1:]
        kept = np.concatenate([stroke[:: int(detail), :2], stroke[-1:, 2:4]])
        return Drawing((Lines(polyline(kept), width, ROUTE_COLOUR),))

    @property
    def _is_whole(self) -> bool:
        return self.nodes is not None and self.nodes[0] == self.maze.floor.ends[0]

    @property
    def _is_picture(self) -> bool:
        """Such a route is drawn a cell wide, under the walls."""
        return bool(self.maze.settings.get("reveal"))

    def _drawn(self, width: float) -> tuple[Lines, ...]:
        if self.nodes is None:
            return ()
        to_gates = not self._is_picture  # It would bulge over the labels.
        lines = self.maze.floor.route_lines(self.nodes, to_gates and self._is_whole, to_gates)
        return (Lines(self._led_out(lines), width, ROUTE_COLOUR),)

    def _led_out(self, lines: Array) -> Array:
        return self.maze.contour.led_out(lines) if self.maze.contour else lines
