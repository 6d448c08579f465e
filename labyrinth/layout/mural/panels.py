"""Cutting a mural into overlapping panels or into strips of a roll: each is a whole drop."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.inks import lightness
from labyrinth.base.units import LEAST_LINE, Paper, describe
from labyrinth.geometry.curves import segments
from labyrinth.layout.common import machine, typeset
from labyrinth.layout.common.cropping import ACROSS, DOWN, bands
from labyrinth.layout.common.options import InkOptions
from labyrinth.layout.mural import paint
from labyrinth.layout.mural.options import MuralOptions
from labyrinth.model.document import (
    BLACK,
    Box,
    Drawn,
    Fill,
    Group,
    Item,
    Photo,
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
_PALEST_OUTLINE = 0.7  # A paler colour's stencil is printed in black, so that it can be seen.

_Panels = dict[tuple[int, int], list[Group]]  # by row and column


@dataclass(frozen=True)
class Cutting:
    paper: Paper
    window: Box  # where the artwork lies on each sheet
    overlap: float
    cols: int
    rows: int
    reduction: int = 1  # A PDF's pages are at 1:reduction.
    blank: frozenset[tuple[int, int]] = frozenset()  # rows and columns that are left out
    # The panels that are made of each colour's stencil. Panels with all colours come under "".
    made: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @property
    def count(self) -> int:
        return sum(len(names) for _, names in self.made)

    @property
    def strips(self) -> bool:
        return self.window.x == 0

    def covers(self, row: int, col: int) -> Box:
        """The part of the artwork that a panel shows."""
        _, _, width, height = self.window
        return Box(col * (width - self.overlap), row * (height - self.overlap), width, height)

    def name(self, row: int, col: int) -> str:
        if self.strips:
            return str(col + 1)
        letters = ""
        row += 1
        while row:
            row, letter = divmod(row - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{col + 1}"

    def report(self) -> dict[str, object]:
        report = {
            "cols": self.cols,
            "rows": self.rows,
            "sheets": self.count,
            "overlap_mm": self.overlap,
            "window_mm": [round(value, 6) for value in self.window],
        }
        optional = {
            "blank": [self.name(*place) for place in sorted(self.blank)],
            "stencils": {colour: list(names) for colour, names in self.made if colour},
            "roll_mm": self.strips and round(self.count * self.paper.height, 6),
        }
        return report | {name: value for name, value in optional.items() if value}

    def summary(self, imperial: bool) -> str:
        width, length = (words.length(side, imperial) for side in self.paper[1:])
        what = (
            say(
                "{count} strips of {width} × {length}", count=self.count, width=width, length=length
            )
            if self.strips
            else say("{count} sheets of {paper}", count=self.count, paper=self.paper.name)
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
            say("Each colour has its own stencils.") if len(self.made) > 1 else "",
            print_advice(self.reduction),
        )

    def method(self) -> str:
        if self.strips:
            return say(
                "Hang the strips from the left. Lay each strip's left edge on the crosses of the "
                "one before, then trim the ends."
            )
        return say(
            "Start at A1. Trim each sheet's top and left margins at the corner marks, then lay the "
            "cut edges on the line of the crosses of the sheets above and to the left."
        )


def print_advice(reduction: int) -> str:
    if reduction == 1:
        return say("Print at 100%, never 'fit to page'.")
    return say(
        "The artwork's PDF is at scale 1:{ratio}. Print it at {percent}%.",
        ratio=reduction,
        percent=100 * reduction,
    )


def checked_overlap(options: MuralOptions) -> float:
    overlap = _USUAL_OVERLAP if options.overlap is None else options.overlap
    narrowest = min(options.panels[1:]) - 2 * _MARGIN if options.panels else options.roll or 0
    if overlap > narrowest / 2:
        raise LabyrinthError(
            f"An overlap of {describe(overlap)} is too wide for panels that show "
            f"{describe(narrowest)}. "
            f"Use an --overlap of at most {describe(narrowest / 2)}."
        )
    return overlap


def cut(width: float, height: float, options: MuralOptions) -> Cutting:
    """The cutting with the fewest sheets."""
    overlap, paper, roll = checked_overlap(options), options.panels, options.roll or 0

    def count(side: float, window: float) -> int:
        return max(1, math.ceil((side - overlap) / (window - overlap) - 1e-9))

    if paper:
        choices = [
            (p, Box(0, 0, p.width, p.height).shrunk(_MARGIN)) for p in (paper, paper.turned())
        ]
    else:
        strip = Paper("roll", roll, height + 2 * _STRIP_END)
        choices = [(strip, Box(0, _STRIP_END, roll, height))]
    cuttings = [
        Cutting(sheet, box, overlap, count(width, box.width), count(height, box.height))
        for sheet, box in choices
    ]
    best = min(cuttings, key=lambda cutting: cutting.cols * cutting.rows)
    if best.cols * best.rows > limits.MAX_SHEETS:
        raise LabyrinthError(
            f"That makes {best.cols * best.rows:,} panels, "
            f"past the limit of {limits.MAX_SHEETS:,}. Use larger ones."
        )
    return best


def printed(artwork: Sheet, cutting: Cutting, note: str) -> tuple[Cutting, list[Sheet]]:
    """The panels that are not blank, row by row, and the cutting that knows which they are."""
    # A missing drop would leave a strip of bare wall.
    panels = _panels([Group(artwork.items, "artwork")], artwork, cutting, keep_blank=cutting.strips)
    cutting = _knowing(cutting, {"": panels})
    marked = ([*layers, _marks(cutting, *place, note)] for place, layers in panels.items())
    return cutting, [_sheet(cutting, layers) for layers in marked]


def for_machine(
    artwork: Sheet,
    edge: Strokes | None,
    cutting: Cutting,
    note: str,
    inks: InkOptions,
    is_paged: bool,
) -> tuple[Cutting, list[Sheet]]:
    """The panels as joined strokes, each cut off at its window. Stencils come colour by colour."""
    pens = machine.by_colour(artwork, inks)
    colours = {layer.name: colour for colour, layers in pens.items() for layer in layers}
    if len(pens) == 1 or not inks.outlines:
        pens = {"": [layer for layers in pens.values() for layer in layers]}
    sets = {colour: _panels(layers, artwork, cutting) for colour, layers in pens.items()}
    sheets = []
    for colour, panels in sets.items():
        own = _knowing(cutting, {colour: panels})
        for place, layers in panels.items():
            traced = [machine.traced(it, colours[it.name], inks) for it in layers]
            if edge:
                part, window = cutting.covers(*place), cutting.window
                placed = replace(edge, x=edge.x + window.x - part.x, y=edge.y + window.y - part.y)
                traced.append(Group((machine.clipped(placed, window),), "edge"))
            marks = _marks(own, *place, words.joined(colour and paint.named(colour), note))
            if is_paged and inks.outlines:
                traced = [Group(tuple(_visible(it.items)), it.name) for it in traced]
            if not is_paged:
                marks = machine.traced(marks, BLACK, InkOptions())
            sheets.append(_sheet(cutting, [*traced, marks]))
    return _knowing(cutting, sets), sheets


def end_to_end(strips: Sequence[Sheet]) -> Sheet:
    """The strips as they run off the roll, for a format that has no pages."""
    layers: dict[str, list[Item]] = {}
    width, length = strips[0].width, strips[0].height
    for number, strip in enumerate(strips):
        for layer in (it for it in strip.items if isinstance(it, Group)):
            layers.setdefault(layer.name, []).extend(
                Fill(it.box._replace(y=it.box.y + number * length), it.colour)
                if isinstance(it, Fill)
                else moved(it, 0, number * length)
                for it in layer.items
                if isinstance(it, Fill | Drawn | Photo)
            )
    return Sheet(width, len(strips) * length, tuple(Group(tuple(v), k) for k, v in layers.items()))


def _panels(
    layers: list[Group], artwork: Sheet, cutting: Cutting, keep_blank: bool = False
) -> _Panels:
    """For each panel that shows something, its part of each layer, moved into its window."""
    panels: _Panels = {}
    first_column = [cutting.covers(row, 0) for row in range(cutting.rows)]
    first_row = [cutting.covers(0, col) for col in range(cutting.cols)]
    for layer in layers:
        drawn = [item for item in leaves(layer.items) if isinstance(item, Drawn | Photo)]
        grounds = [item.colour for item in layer.items if isinstance(item, Fill)]
        for row, band in enumerate(bands(drawn, DOWN, first_column)):
            for col, held in enumerate(bands(band, ACROSS, first_row)):
                part, window = cutting.covers(row, col), cutting.window
                if not (keep_blank or grounds or any(_shows(item, part) for item in held)):
                    continue
                shown = window._replace(
                    width=min(part.width, artwork.width - part.x),
                    height=min(part.height, artwork.height - part.y),
                )
                items = [moved(item, window.x - part.x, window.y - part.y) for item in held]
                content = (*(Fill(shown, colour) for colour in grounds), *items)
                panels.setdefault((row, col), []).append(Group(content, layer.name, shown))
    return dict(sorted(panels.items()))


def _knowing(cutting: Cutting, sets: dict[str, _Panels]) -> Cutting:
    blank = frozenset(product(range(cutting.rows), range(cutting.cols))).difference(*sets.values())
    made = ((colour, tuple(cutting.name(*it) for it in panels)) for colour, panels in sets.items())
    return replace(cutting, blank=blank, made=tuple(made))


def _sheet(cutting: Cutting, layers: list[Group]) -> Sheet:
    return Sheet(*cutting.paper[1:], tuple(layers), reduction=cutting.reduction)


def _visible(items: Sequence[Item]) -> Iterator[Item]:
    for item in items:
        is_pale = isinstance(item, Strokes) and lightness(item.colour) > _PALEST_OUTLINE
        yield replace(item, colour=BLACK) if is_pale and isinstance(item, Strokes) else item


def _shows(item: Drawn | Photo, part: Box) -> bool:
    """Cropping keeps a filled shape whole, even where the panel lies in a hole of it."""
    if not (isinstance(item, Strokes) and item.filled):
        return True
    from labyrinth.geometry import regions

    return regions.reaches(item.on_sheet(), (part.x, part.y, part.right, part.bottom))


def _marks(cutting: Cutting, row: int, col: int, note: str) -> Group:
    """Corner marks, registration crosses at the overlaps, and names: all in the margin."""
    box, overlap, font = cutting.window, cutting.overlap, fonts.regular()
    near, far = 0.8, 4.6
    middle, arm = (near + far) / 2, (far - near) / 2
    lines = []
    for edges, sides, level in (
        ((box.x, box.right), (box.y, box.bottom), True),
        ((box.y, box.bottom), (box.x, box.right), False),
    ):
        if cutting.strips and not level:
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
            say(side, panel=cutting.name(r, c))
            for side, r, c in around
            if 0 <= r < cutting.rows and 0 <= c < cutting.cols and (r, c) not in cutting.blank
        )
    )
    centre = box.x + box.width / 2
    name = words.joined(
        say("Panel {panel}", panel=cutting.name(row, col)),
        note,
        say("overlap {length}", length=words.length(overlap)),
    )
    size = typeset.points(8)
    if cutting.strips:  # Its margin is all that the printer may look at.
        neighbours = words.joined(neighbours, print_advice(cutting.reduction))
        longer = max(name, neighbours, key=len)
        size = typeset.shrunk_to_fit(longer, fonts.bold(), 8, 0.8 * box.width - 2 * overlap)
    items = (
        Strokes(segments(lines), LEAST_LINE * cutting.reduction),
        Text(name, centre, box.y - 0.57 * size, size, fonts.bold(), 0.5),
        Text(neighbours, centre, box.bottom + 1.28 * size, size, font, 0.5),
    )
    return Group(items, "marks")
