"""Each printer's margins and page limits."""

import math
from dataclasses import dataclass

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import INCH, Paper
from labyrinth.model.document import Box

FOOTER = 7.0  # mm at the bottom of the printable area, for the page number


@dataclass(frozen=True)
class Printer:
    name: str
    least_pages: int
    margin: float
    gutters: tuple[tuple[int, float], ...]  # up to this many pages, this gutter in inches
    metadata: bool
    largest_trim: tuple[float, float] = (math.inf, math.inf)  # inches
    least_trim: tuple[float, float] = (0, 0)
    # From this width in inches, so many pages on white paper and on cream. The widest comes first.
    wide_limits: tuple[tuple[float, int, int], ...] = ()

    @property
    def most_pages(self) -> int:
        return self.gutters[-1][0]

    def check_trim(self, paper: Paper) -> None:
        width, height = self.largest_trim
        if paper.width > width * INCH + 0.1 or paper.height > height * INCH + 0.1:
            raise LabyrinthError(
                f"The largest trim for {self.name} is {width:g}x{height:g}in. "
                "Use a smaller --paper."
            )

    def warn_of_refusal(self, paper: Paper, pages: int, cream: bool) -> None:
        width, height = self.least_trim
        if paper.width < width * INCH - 0.1 or paper.height < height * INCH - 0.1:
            notes.warn(
                f"{self.name} will refuse {paper.name} paper: its least trim is "
                f"{width:g}x{height:g}in. Use a larger --paper."
            )
        wide = (most[cream] for least, *most in self.wide_limits if paper.width >= least * INCH)
        if pages > (most := next(wide, pages)):
            notes.warn(
                f"{self.name} will refuse {pages} pages: its limit at this trim is {most:g}. "
                "Lower --count, raise --per-page, or use --answers separate."
            )

    def gutter(self, pages: int) -> float:
        """The printer's least gutter, and a quarter inch so that a pencil reaches the puzzle."""
        for most, inches in self.gutters:
            if pages <= most:
                return (inches + 0.25) * INCH
        raise LabyrinthError(
            f"The book would have {pages} pages, and the limit for {self.name} is "
            f"{self.most_pages}. "
            "Lower --count, raise --per-page, or use --answers separate."
        )

    def area(self, paper: Paper, gutter: float, on_right: bool) -> Box:
        """Where ink may go. A page on the right has its gutter on the left."""
        gutter = max(gutter, self.margin)
        left, right = (gutter, self.margin) if on_right else (self.margin, gutter)
        return Box(0, 0, paper.width, paper.height).inset(left, self.margin, right, self.margin)


# A margin of half an inch, and a little for overshoot, suits IngramSpark as well as KDP.
PRINTERS = {
    "kdp": Printer(
        "KDP",
        24,
        0.55 * INCH,
        ((150, 0.375), (300, 0.5), (500, 0.625), (700, 0.75), (828, 0.875)),
        False,
        (8.5, 11.69),
        (4, 6),
        ((8.4, 590, 550), (8.26, 780, 780)),
    ),
    "home": Printer("home printing", 2, 12.0, ((3000, 0.4),), True),
}
