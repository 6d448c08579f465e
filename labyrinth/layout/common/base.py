"""What every layout offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Size
from labyrinth.base.units import describe
from labyrinth.layout.common.options import SheetOptions
from labyrinth.model.design import Design
from labyrinth.model.document import Document
from labyrinth.model.survey import Survey
from labyrinth.text import fonts


@dataclass(frozen=True)
class Composition:
    document: Document
    report: dict[str, object]  # measurements, ready for JSON
    notes: list[str] = field(default_factory=list)  # the same, and advice, for a person
    survey: Survey | None = None


class Layout(ABC):
    usual_style = "line"

    def __init__(self, options: SheetOptions) -> None:
        self.options = options
        self.style = options.style or self.usual_style

    @property
    def font(self) -> fonts.Font:
        return fonts.display(self.options.font)

    @abstractmethod
    def grid(self, spacing: float, overhang: float, aspect: float | None) -> Size | None:
        """The grid that suits this layout, if it has a view. See Frame for the arguments."""

    @abstractmethod
    def check(self, design: Design) -> tuple[float, float]:
        """Refuse what `compose` would, or return the size of its first sheet.

        Only the frame and the wording count, so a blank of the design will do.
        """

    @abstractmethod
    def compose(self, design: Design) -> Composition: ...


def check_extent(what: str, longest_side: float, imperial: bool) -> None:
    if longest_side > limits.MAX_LENGTH_MM:
        raise LabyrinthError(
            f"The {what} would be {describe(longest_side, imperial)} long, past the limit of "
            f"{limits.MAX_LENGTH_MM / 1e6:g} km. Check the units of its lengths."
        )
