"""What every kind of puzzle provides, so that the rest of the package needs to know no kind."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, cast

from labyrinth.base.options import Choices

if TYPE_CHECKING:
    from labyrinth.base.arrays import Array
    from labyrinth.model.course import Course
    from labyrinth.model.drawing import Corridors, Drawing, Frame, Ropework, Wording

_ID_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's: no I, L, O or U.


class Crossing(NamedTuple):
    x: float
    y: float
    angle: float  # of the upper line, in degrees from the x axis towards the y axis
    over: int | None  # the smaller label of the upper line; None if it is no path
    under: int | None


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

    @property
    def message(self) -> str | None:
        """What the puzzle spells, if anything."""
        return None

    @property
    def winner(self) -> str | None:
        """Which of several icons reaches the prize."""
        return None

    @abstractmethod
    def accepted(self) -> dict[str, str]:
        """The canonical form of each kind of right answer. Solvers are asked for the last."""

    def legend(self) -> tuple[tuple[str, str], ...]:
        """A caption and a colour for each line that `draw` colours."""
        return ()

    def notes(self) -> tuple[str, ...]:
        """Further lines for the key."""
        return ()


class Design(ABC):
    """A puzzle, as saved in a design file. Designs are immutable and valid."""

    kind: ClassVar[str]
    has_secret: ClassVar[bool] = True  # Without one it gets no key, and all its files are public.
    title: str | None
    seed: str | None
    settings: Mapping[str, Any]  # how it was made
    reveal: tuple[int, ...] = ()  # one label of each line that draws a hidden picture

    @property
    def cells(self) -> str:
        return "square"

    @property
    def version(self) -> int:
        """The oldest version of the design file that can hold it."""
        return 1 if self.cells == "square" else 2

    @property
    def paths(self) -> int | None:
        """How many pairs an answer has, if it is made of pairs."""
        return None

    @property
    @abstractmethod
    def size(self) -> tuple[int, int]:
        """Columns and rows."""

    @abstractmethod
    def identity(self) -> bytes:
        """Bytes that are equal exactly when two designs are the same puzzle."""

    @property
    def id(self) -> str:
        """A short public name. It derives from what solvers can see, so it reveals nothing."""
        digest = hashlib.sha256(self.identity()).digest()
        letters = "".join(_ID_LETTERS[byte % 32] for byte in digest[:8])
        return f"{letters[:4]}-{letters[4:]}"

    @abstractmethod
    def fields(self) -> dict[str, Any]:
        """The design file's fields, apart from format, version and kind."""

    @abstractmethod
    def solve(self) -> Solution: ...

    @abstractmethod
    def wording(self) -> "Wording": ...

    @abstractmethod
    def frame(self, style: str) -> "Frame": ...

    @abstractmethod
    def draw(self, style: str, line: float) -> "Drawing":
        """The solver's picture with lines `line` wide, in an order that follows no path."""

    @abstractmethod
    def corridors(self, style: str) -> "Corridors": ...

    def ropework(self) -> "Ropework | None":
        """Its lines, if it has one fixed shape that is swung from pegs and follows no grid."""
        return None

    def course(self, style: str) -> "Course | None":
        """What a finger can follow on the solver's page, if anything."""
        return None

    def gate_moves(self) -> tuple[str, str]:
        """The step in at Start and the step out at Finish, which a route may include."""
        return "", ""

    def is_route(self, moves: str) -> bool:
        """Whether these moves lead from Start to Finish, for a puzzle with no one answer."""
        return False

    def changed(self, **fields: object) -> Self:
        """A copy with another title or other settings; a value of None changes nothing."""
        given = {name: value for name, value in fields.items() if value is not None}
        return cast(Self, replace(cast(Any, self), **given)) if given else self

    def idle(self, choices: Choices) -> dict[str, str]:
        """The options that did nothing in making this design, each with the reason."""
        return {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Design) and self.identity() == other.identity()

    def __hash__(self) -> int:
        return hash(self.identity())


def figure_line(figures: Mapping[str, Any]) -> str:
    shown = (
        f"{name.replace('_', ' ')} {round(value, 4):,}"
        for name, value in figures.items()
        if value is not None
    )
    return f"Figures: {', '.join(shown)}."
