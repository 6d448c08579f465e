"""Each printer's margins, papers and page limits."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import INCH, Paper
from labyrinth.model.document import Box


class Stock(NamedTuple):
    """What a book's inside is printed on, and with."""

    name: str
    thickness: float  # mm of spine for each page


ON_WHITE = Stock("on white paper", 0.002252 * INCH)
ON_CREAM = Stock("on cream paper", 0.0025 * INCH)
IN_COLOUR = Stock("in premium colour", 0.002347 * INCH)


@dataclass(frozen=True)
class Printer:
    name: str
    least_pages: int  # One that has a least also wants an even number.
    margin: float
    gutters: tuple[tuple[int, float], ...]  # up to this many pages, this gutter in inches
    metadata: bool
    largest_trim: tuple[float, float] = (math.inf, math.inf)  # inches
    least_trim: tuple[float, float] = (0, 0)
    # Up to this width in inches, the most pages on each stock. The narrowest comes first.
    page_limits: tuple[tuple[float, Mapping[Stock, int]], ...] = ()
    colour_on_cream: bool = True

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
        width, height = self.least_trim
        if paper.width < width * INCH - 0.1 or paper.height < height * INCH - 0.1:
            raise LabyrinthError(
                f"For {self.name} the least trim is {width:g}x{height:g}in. Use a larger --paper."
            )

    def stock(self, cream: bool, colour: bool) -> Stock:
        if cream and colour and not self.colour_on_cream:
            raise LabyrinthError(
                f"{self.name} prints colour on white paper only. Leave out --cream, or keep "
                "--colour, --ink, --background and --palette from colouring the pages."
            )
        return ON_CREAM if cream else IN_COLOUR if colour else ON_WHITE

    def check_pages(self, pages: int, paper: Paper, stock: Stock) -> None:
        limits = (most[stock] for width, most in self.page_limits if paper.width <= width * INCH)
        if pages > (most := next(limits, self.most_pages)):
            lower = f", but {stock.name} its limit at this trim is {most}"
            raise LabyrinthError(
                f"The book would have {pages} pages. The limit for {self.name} is "
                f"{self.most_pages}{lower if most < self.most_pages else ''}. "
                "Lower --count, raise --per-page, or use --answers separate."
            )

    def gutter(self, pages: int) -> float:
        """The printer's least gutter, and a quarter inch so that a pencil reaches the puzzle."""
        inches = next((wide for most, wide in self.gutters if pages <= most), self.gutters[-1][1])
        return (inches + 0.25) * INCH

    def area(self, paper: Paper, gutter: float, on_right: bool) -> Box:
        """Where ink may go. A page on the right has its gutter on the left."""
        gutter = max(gutter, self.margin)
        left, right = (gutter, self.margin) if on_right else (self.margin, gutter)
        return Box(0, 0, paper.width, paper.height).inset(left, self.margin, right, self.margin)


# A margin of half an inch, and a little for overshoot, suits IngramSpark as well as KDP.
PRINTERS = {
    "kdp": Printer(
        "KDP",
        least_pages=24,
        margin=0.55 * INCH,
        gutters=((150, 0.375), (300, 0.5), (500, 0.625), (700, 0.75), (828, 0.875)),
        metadata=False,
        largest_trim=(8.5, 11.69),
        least_trim=(4, 6),
        page_limits=(
            (8.24, {ON_WHITE: 828, ON_CREAM: 776, IN_COLOUR: 828}),
            (8.26, {ON_WHITE: 800, ON_CREAM: 750, IN_COLOUR: 800}),  # 8.25 in
            (8.28, {ON_WHITE: 780, ON_CREAM: 730, IN_COLOUR: 590}),  # A4
            (math.inf, {ON_WHITE: 590, ON_CREAM: 550, IN_COLOUR: 590}),
        ),
        colour_on_cream=False,
    ),
    "home": Printer("home printing", 0, 12.0, ((3000, 0.4),), True),
}
