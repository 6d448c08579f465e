"""A design, and what each kind of puzzle provides for it: a body and its solution."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, TypeVar

if TYPE_CHECKING:
    from labyrinth.base.arrays import Array
    from labyrinth.model.course import Course
    from labyrinth.model.drawing import Corridors, Drawing, Frame, Wording
    from labyrinth.model.flow import Flow
    from labyrinth.model.icons import Icons

_ID_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's: no I, L, O or U.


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


@dataclass(frozen=True, eq=False, repr=False)
class Design:
    """A puzzle with its whole job, as a design file holds it. Equal designs are one puzzle."""

    body: Body
    title: str | None = None
    seed: str | None = None
    request: Mapping[str, Any] = field(default_factory=dict)  # the options that it was made with
    icons: "Icons | None" = None
    flow: "Flow | None" = None  # the curves that its lines follow, in place of their tiles

    @property
    def kind(self) -> str:
        return self.body.kind

    @property
    def size(self) -> tuple[int, int]:
        """Columns and rows."""
        return self.body.size

    @cached_property
    def identity(self) -> bytes:
        """Bytes that are equal exactly when two designs are the same puzzle."""
        return self.body.identity() + (self.icons.identity() if self.icons else b"")

    @cached_property
    def id(self) -> str:
        """A short public name. It derives from what solvers can see, so it reveals nothing."""
        digest = hashlib.sha256(self.identity).digest()
        letters = "".join(_ID_LETTERS[byte % 32] for byte in digest[:8])
        return f"{letters[:4]}-{letters[4:]}"

    def solve(self) -> Solution:
        return self.as_drawn(self.body.solve())

    def as_drawn(self, solution: AnySolution) -> AnySolution:
        """A solution of the body, with this design's icons and along its curves."""
        solution = solution.with_icons(self.icons) if self.icons else solution
        return self.flow.followed(solution) if self.flow else solution

    def wording(self) -> "Wording":
        wording = self.icons.worded(self.body.wording()) if self.icons else self.body.wording()
        return wording if self.title is None else replace(wording, title=self.title)

    def frame(self, style: str) -> "Frame":
        frame = self.flow.frame(self.body, style) if self.flow else self.body.frame(style)
        return self.icons.framed(frame) if self.icons else frame

    def draw(self, style: str, line: float) -> "Drawing":
        return (self.flow or self.body).draw(style, line)

    def corridors(self, style: str) -> "Corridors":
        return (self.flow or self.body).corridors(style)

    def course(self, style: str) -> "Course | None":
        return (self.flow or self.body).course(style)

    def __repr__(self) -> str:
        return f"<{self.kind.title()} {self.id}: {self.size[0]}x{self.size[1]}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Design) and self.identity == other.identity

    def __hash__(self) -> int:
        return hash(self.identity)


def figure_line(figures: Mapping[str, Any]) -> str:
    shown = (
        f"{name.replace('_', ' ')} {round(value, 4):,}"
        for name, value in figures.items()
        if value is not None
    )
    return f"Figures: {', '.join(shown)}."
