"""What every layout offers."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from labyrinth.base import limits, notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, Size
from labyrinth.base.units import describe
from labyrinth.layout.common.options import InkOptions, PaintOptions, SheetOptions
from labyrinth.model.body import Solution
from labyrinth.model.design import Design
from labyrinth.model.document import Box, Document
from labyrinth.model.drawing import Drawing, Frame
from labyrinth.model.format import Format
from labyrinth.model.kind import Grain, Plot, Terrain
from labyrinth.model.survey import Survey

if TYPE_CHECKING:
    from labyrinth.base.arrays import Array
    from labyrinth.layout.common.figure import Figure
    from labyrinth.model.silhouette import Silhouette


class Composition(NamedTuple):
    document: Document
    report: dict[str, object]  # measurements, ready for JSON
    notes: list[str]  # the same, and advice, for a person
    survey: Survey | None = None
    plan: Callable[[], Document] | None = None  # for a wall's painter, drawn if it is wanted


class Layout(ABC):
    """Places any design on one sort of site: a page, a wall or a field."""

    usual_style = "line"
    walked = False
    is_painted = False  # Its colours may be put on by hand.
    is_shaped = False  # The site is no bare rectangle, and gives the plot itself.
    has_fixed_grid = False  # The site and the pitch together decide the number of tiles.
    imperial = False

    def __init__(self, choices: Choices, format: Format | None) -> None:
        self.choices, self.options, self.format = choices, choices.of(SheetOptions), format
        self.style = self.options.style or self.usual_style
        self.inks, self.paint = choices.of(InkOptions), choices.of(PaintOptions)
        if self.paint.palette:
            from labyrinth.layout.common import painting

            painting.check(self.paint, self.inks)
            # Black ends and words would take one more pen, stencil or tin.
            if "ink" not in choices.values and (self.is_painted or self.by_machine):
                self.inks = replace(self.inks, ink=painting.boldest(self.paint.palette, self.inks))

    @property
    def job(self) -> Mapping[str, Any]:
        """Every option of the job as it was typed, with those that made the puzzle."""
        return getattr(self.choices, "job", self.choices.values)

    @property
    def sides(self) -> tuple[float, float]:
        """The width and height of a shaped site."""
        raise NotImplementedError

    def grid(self, grain: Grain, aspect: float | None) -> Size | None:
        """The grid that suits this layout, if it has a view."""
        return None

    def refitted(self, grain: Grain, size: Size) -> Size:
        """A difficulty's grid, reshaped if the layout must be filled closely."""
        return size

    def finer(self, growth: float) -> str:
        """The flags that would give a fixed grid this many times the tiles along each side."""
        raise NotImplementedError

    def fill(self, blank: Design) -> float:
        """How well a blank fills the room, from 0 to 1, where the grid's size can help that."""
        return 1

    def pitch_of(self, blank: Design) -> float:
        """How wide a blank's tiles would be, where the room decides that."""
        return math.inf

    def placed(self, design: Design) -> "tuple[Figure, Box]":
        """Where a drawn puzzle lies, and its paper or wall less any bleed."""
        raise NotImplementedError

    def ground_from(self, mask: "Silhouette") -> str | None:
        """The site's shape, if this mask is a plan of it."""
        return None

    def plot(self, grain: Grain, size: Size) -> Plot:
        """The tiles that a shaped site has room for."""
        raise NotImplementedError

    def terrain(self, frame: Frame) -> Terrain | None:
        """The field round a puzzle, if people walk it."""
        return None

    def key(self, design: Design, solution: Solution) -> Document | None:
        """The answer key, if it is drawn on a plan of the site."""
        return None

    def unserved(self, blank: Design, plot: Plot) -> list[tuple[float, float]]:
        """Where the blank has ends that cannot be on this site."""
        return []

    def round_art(self, blank: Design, plot: Plot, gap: float) -> Plot | None:
        """If the blank lies under art that it should flow round, the plot less that and a gap."""
        return None

    def settled(self, design: Design) -> dict[str, str]:
        """Options that follow from the design and its site together, for the design to keep."""
        return {}

    @property
    def by_machine(self) -> bool:
        """Whether the sheet holds joined strokes alone. They follow the paths, so it is secret."""
        takes_no_more = self.format is not None and "document" not in self.format.writers
        return not self.walked and (self.inks.outlines or self.inks.plotter or takes_no_more)

    @property
    def shows_answer(self) -> bool:
        return self.by_machine or self.paint.colour_by == "path"

    def landmarks(self, design: Design) -> "Array | None":
        """The outlines of the site's openings or obstacles, in grid units, for the key."""
        return None

    @abstractmethod
    def check(self, design: Design) -> tuple[float, float]:
        """Refuse what `compose` would, or return the size of its first sheet.

        Only the frame and the wording count, so a blank of the design will do.
        """

    @abstractmethod
    def compose(self, design: Design, solution: Solution | None = None) -> Composition:
        """The design on its site. With a solution, that is drawn in the puzzle's place."""

    def _drawing(
        self, design: Design, figure: "Figure", solution: Solution | None, whole: Box
    ) -> Drawing:
        """The lines, for a sheet that is `whole` with its bleed."""
        paint, ink = self.paint, self.inks.ink
        if solution:
            from labyrinth.layout.common.answer import answer_drawing

            # Where the ink was chosen, or a press is named, there is no other.
            only_ink = ink if "ink" in self.choices.values or self.options.pdfx else None
            return answer_drawing(design, solution, self.style, figure, only_ink)
        can_swell = self.inks.outlines or (self.inks.plotter and paint.palette)
        if paint.tone and self.by_machine and not can_swell:
            if not design.flow:  # Flowing lines show it by how they crowd.
                notes.warn(
                    "a pen has one width, so the --tone picture is left out. Add --outlines."
                )
            paint = replace(paint, tone=None)
        if paint == PaintOptions():
            return design.draw(self.style, figure.line)
        from labyrinth.layout.common.painting import LinePainter

        if paint.colour_by == "path" and design.body.has_secret:
            notes.note("Lines that are coloured by path reveal the answer.")
        site = whole.shrunk(self.inks.bleed)
        return LinePainter(design, figure, paint, self.inks, site, self.is_painted).drawing(
            self.style
        )

    def _say(self, millimetres: float) -> str:
        return describe(millimetres, self.imperial)

    def _check_extent(self, what: str, longest_side: float) -> None:
        if longest_side > limits.MAX_LENGTH_MM:
            raise LabyrinthError(
                f"The {what} would be {self._say(longest_side)} long, past the limit of "
                f"{limits.MAX_LENGTH_MM / 1e6:g} km. Check the units of its lengths."
            )
