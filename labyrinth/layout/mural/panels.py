"""Cutting a mural into overlapping panels or roll strips."""

import math
from dataclasses import dataclass, replace
from itertools import product

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import LEAST_LINE, LONGEST_PDF_SIDE, Paper, describe
from labyrinth.geometry.curves import segments
from labyrinth.layout.common import typeset
from labyrinth.layout.common.cropping import ACROSS, DOWN, bands
from labyrinth.layout.mural.options import MuralOptions
from labyrinth.model.document import (
    Box,
    Drawn,
    Fill,
    Group,
    Item,
    Sheet,
    Strokes,
    Text,
    leaves,
    moved,
)
from labyrinth.text import fonts, words
from labyrinth.text.words import phrase, say

_USUAL_OVERLAP = 10.0
_MARGIN = 10.0  # Printers leave up to 5 mm blank; the marks and names need the rest.
_STRIP_END = 15.0


@dataclass(frozen=True)
class Cutting:
    paper: Paper | None
    roll: float
    overlap: float


@dataclass(frozen=True)
class Tiling:
    paper: Paper
    window: Box  # where the artwork lies on each sheet
    overlap: float
    cols: int
    rows: int
    blank: frozenset[tuple[int, int]] = frozenset()  # rows and columns that are left out

    @property
    def printed(self) -> list[tuple[int, int]]:
        places = product(range(self.rows), range(self.cols))
        return [place for place in places if place not in self.blank]

    @property
    def strips(self) -> bool:
        return self.window.x == 0

    def covers(self, row: int, col: int) -> Box:
        """The part of the artwork that a panel shows."""
        _, _, width, height = self.window
        return Box(col * (width - self.overlap), row * (height - self.overlap), width, height)

    def name(self, row: int, col: int) -> str:
        letters = ""
        row += 1
        while row:
            row, letter = divmod(row - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{col + 1}"

    def report(self) -> dict[str, object]:
        return {
            "cols": self.cols,
            "rows": self.rows,
            "sheets": len(self.printed),
            "overlap_mm": self.overlap,
            "window_mm": [round(value, 6) for value in self.window],
        } | ({"blank": [self.name(*place) for place in sorted(self.blank)]} if self.blank else {})

    def summary(self, imperial: bool) -> str:
        count, width = len(self.printed), words.length(self.paper.width, imperial)
        what = (
            say("{count} strips {width} wide", count=count, width=width)
            if self.strips
            else say("{count} sheets of {paper}", count=count, paper=self.paper.name)
        )
        return words.sentences(
            say(
                "{sheets}: {across} across, {down} down, with an overlap of {overlap}.",
                sheets=what,
                across=self.cols,
                down=self.rows,
                overlap=words.length(self.overlap, imperial),
            ),
            say("Left out as blank: {count}.", count=len(self.blank)) if self.blank else "",
            say("Print at 100%, never 'fit to page'."),
        )


def cutting(options: MuralOptions) -> Cutting | None:
    if not (options.panels or options.roll):
        return None
    overlap = _USUAL_OVERLAP if options.overlap is None else options.overlap
    narrowest = min(options.panels[1:]) - 2 * _MARGIN if options.panels else options.roll or 0
    if overlap > narrowest / 2:
        raise LabyrinthError(
            f"An overlap of {describe(overlap)} is too wide for panels that show "
            f"{describe(narrowest)}. "
            f"Use an --overlap of at most {describe(narrowest / 2)}."
        )
    if narrowest > LONGEST_PDF_SIDE:
        raise LabyrinthError("--roll is wider than a PDF page can be. Use 5 m or less.")
    return Cutting(options.panels, options.roll or 0, overlap)


def tile(width: float, height: float, cutting: Cutting) -> Tiling:
    """The tiling with the fewest sheets."""

    def count(side: float, window: float) -> int:
        return max(1, math.ceil((side - cutting.overlap) / (window - cutting.overlap) - 1e-9))

    if cutting.paper:
        choices = [
            (p, Box(0, 0, p.width, p.height).shrunk(_MARGIN))
            for p in (cutting.paper, cutting.paper.turned())
        ]
    else:
        drop = min(height, LONGEST_PDF_SIDE - 2 * _STRIP_END)
        choices = [
            (
                Paper("roll", cutting.roll, drop + 2 * _STRIP_END),
                Box(0, _STRIP_END, cutting.roll, drop),
            )
        ]
    tilings = [
        Tiling(paper, box, cutting.overlap, count(width, box.width), count(height, box.height))
        for paper, box in choices
    ]
    best = min(tilings, key=lambda tiling: tiling.cols * tiling.rows)
    if best.cols * best.rows > limits.MAX_SHEETS:
        raise LabyrinthError(
            f"That makes {best.cols * best.rows:,} panels, "
            f"past the limit of {limits.MAX_SHEETS:,}. Use larger ones."
        )
    return best


def sheets(artwork: Sheet, tiling: Tiling, puzzle_id: str) -> tuple[Tiling, list[Sheet]]:
    """The panels that are not blank, row by row, and the tiling that knows which they are."""
    drawn = [item for item in leaves(artwork.items) if isinstance(item, Drawn)]
    grounds = [item for item in artwork.items if isinstance(item, Fill)]
    contents = {}
    first_column = [tiling.covers(row, 0) for row in range(tiling.rows)]
    first_row = [tiling.covers(0, col) for col in range(tiling.cols)]
    for row, band in enumerate(bands(drawn, DOWN, first_column)):
        for col, held in enumerate(bands(band, ACROSS, first_row)):
            part, window = tiling.covers(row, col), tiling.window
            shown = window._replace(
                width=min(part.width, artwork.width - part.x),
                height=min(part.height, artwork.height - part.y),
            )
            items = [moved(item, window.x - part.x, window.y - part.y) for item in held]
            content = Group(
                (*(Fill(shown, ground.colour) for ground in grounds), *items), clip=shown
            )
            if grounds or any(_shows(item, part) for item in held):
                contents[row, col] = content
    tiling = replace(tiling, blank=frozenset(tiling.printed) - contents.keys())
    return tiling, [
        Sheet(*tiling.paper[1:], (content, *_marks(tiling, *place, puzzle_id)))
        for place, content in contents.items()
    ]


def _shows(item: Drawn, part: Box) -> bool:
    """Cropping keeps a filled shape whole, even where the panel lies in a hole of it."""
    if not (isinstance(item, Strokes) and item.filled):
        return True
    from labyrinth.geometry import regions

    return regions.reaches(item.on_sheet(), (part.x, part.y, part.right, part.bottom))


def _marks(tiling: Tiling, row: int, col: int, puzzle_id: str) -> list[Item]:
    """Corner marks, registration crosses at the overlaps, and names: all in the margin."""
    box, overlap, font = tiling.window, tiling.overlap, fonts.regular()
    near, far = 0.8, 4.6
    middle, arm = (near + far) / 2, (far - near) / 2
    lines = []
    for edges, sides, level in (
        ((box.x, box.right), (box.y, box.bottom), True),
        ((box.y, box.bottom), (box.x, box.right), False),
    ):
        if tiling.strips and not level:
            continue
        for side, outward in zip(sides, (-1, 1), strict=True):
            ticks = [(at, side + outward * near, at, side + outward * far) for at in edges]
            for at in (edges[0] + overlap, edges[1] - overlap):
                centre = side + outward * middle
                ticks += [
                    (at, centre - arm, at, centre + arm),
                    (at - arm, centre, at + arm, centre),
                ]
            lines += [(a, b, c, d, 0) if level else (b, a, d, c, 0) for a, b, c, d in ticks]
    around = (
        (phrase("above: {panel}"), row - 1, col),
        (phrase("below: {panel}"), row + 1, col),
        (phrase("left: {panel}"), row, col - 1),
        (phrase("right: {panel}"), row, col + 1),
    )
    neighbours = words.joined(
        *(
            say(side, panel=tiling.name(r, c))
            for side, r, c in around
            if 0 <= r < tiling.rows and 0 <= c < tiling.cols and (r, c) not in tiling.blank
        )
    )
    centre = box.x + box.width / 2
    name = words.joined(
        say("Panel {panel}", panel=tiling.name(row, col)),
        puzzle_id,
        say("overlap {length}", length=words.length(overlap)),
    )
    return [
        Strokes(segments(lines), LEAST_LINE),
        Text(name, centre, box.y - 1.6, typeset.points(8), fonts.bold(), 0.5),
        Text(neighbours, centre, box.bottom + 3.6, typeset.points(8), font, 0.5),
    ]
