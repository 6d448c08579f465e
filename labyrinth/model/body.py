"""What each kind of puzzle provides: a body, and its solution."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, TypeVar

if TYPE_CHECKING:
    from labyrinth.base.arrays import Array
    from labyrinth.model.course import Course
    from labyrinth.model.drawing import Corridors, Drawing, Frame, Wording
    from labyrinth.model.icons import Icons


class Crossing(NamedTuple):
    x: float
    y: float
    angle: float  # of the upper line, in degrees from the x axis towards the y axis
    over: int | None  # the smaller label of the upper line; None if it is no path
    under: int | None


class Question(NamedTuple):
    """What solvers are asked for. None of it is secret."""

    pairs: int | None = None  # how many an answer has; None where the answer is a route
    gates: tuple[str, str] = ("", "")  # the moves in at Start and out at Finish, which may be typed
    is_route: Callable[[str], bool] = lambda _: False  # for a puzzle with more than one answer
    bays: tuple[int, ...] = ()  # the pairs in each part of a wall, whose labels follow one another


class Solution(ABC):
    """What solving a design found. Everything here is the author's secret."""

    @property
    @abstractmethod
    def answer(self) -> str | None:
        """The canonical answer; None for a maze without exactly one route."""

    @property
    def sha256(self) -> str | None:
        return None if self.answer is None else hashlib.sha256(self.answer.encode()).hexdigest()

    @property
    @abstractmethod
    def figures(self) -> dict[str, Any]:
        """Measurements, ready for JSON."""

    @property
    def findings(self) -> dict[str, Any]:
        """What else solving shows, ready for JSON: a "message", a "winner" or a "reveal"."""
        return {}

    @abstractmethod
    def accepted(self) -> dict[str, str]:
        """The canonical form of each kind of right answer. Solvers are asked for the last."""

    @abstractmethod
    def draw(self, style: str, line: float) -> "Drawing":
        """The puzzle with its solution shown, in the design's frame."""

    @abstractmethod
    def sketch(self, detail: float) -> "Drawing":
        """The solution alone, simplified for a picture that resolves only `detail` grid units."""

    @abstractmethod
    def line(self, label: int = 0) -> "Array":
        """x and y along the drawn centre line from a label to its partner, in short steps."""

    def crossings(self) -> list[Crossing]:
        return []

    def legend(self) -> tuple[tuple[str, str], ...]:
        """A caption and a colour for each line that `draw` colours."""
        return ()

    def notes(self) -> tuple[str, ...]:
        """Further lines for the key."""
        return ()

    def with_icons(self, icons: "Icons") -> Self:
        """The solution once icons stand at the ends, if that changes what is asked."""
        return self


AnySolution = TypeVar("AnySolution", bound=Solution)


class Body(ABC):
    """The puzzle itself, in grid units: tiles, walls or circuits. It is immutable and valid."""

    kind: ClassVar[str]
    has_secret: ClassVar[bool] = True  # Without one it gets no key, and all its files are public.
    settings: Mapping[str, Any]  # the kind's own record of how it was made

    @property
    @abstractmethod
    def size(self) -> tuple[int, int]:
        """Columns and rows."""

    @property
    def cells(self) -> str:
        return "square"

    @property
    def question(self) -> Question:
        return Question()

    @abstractmethod
    def identity(self) -> bytes:
        """Bytes that are equal exactly when two bodies are the same puzzle."""

    @abstractmethod
    def fields(self) -> dict[str, Any]:
        """Its fields in a design file."""

    @abstractmethod
    def solve(self) -> Solution: ...

    @abstractmethod
    def wording(self) -> "Wording":
        """What its sheet says, under the title that a design has by default."""

    @abstractmethod
    def frame(self, style: str) -> "Frame": ...

    @abstractmethod
    def draw(self, style: str, line: float) -> "Drawing":
        """The solver's picture with lines `line` wide, in an order that follows no path."""

    @abstractmethod
    def corridors(self, style: str) -> "Corridors": ...

    def course(self, style: str) -> "Course | None":
        """What a finger can follow on the solver's page, if anything."""
        return None


def figure_line(figures: Mapping[str, Any]) -> str:
    shown = (
        f"{name.replace('_', ' ')} {round(value, 4):,}"
        for name, value in figures.items()
        if value is not None
    )
    return f"Figures: {', '.join(shown)}."
