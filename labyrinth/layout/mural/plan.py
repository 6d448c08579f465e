"""A wall on small paper: the plan for its painter and client, and the map of its panels.

Each page is a Sheet at the wall's own size, which its `reduction` brings down to the paper. So the
artwork only has to be moved into place, and it is the words round it that are enlarged.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.units import INCH, LEAST_LINE, LEAST_TYPE, PAPERS, Paper
from labyrinth.geometry.curves import circle, segments
from labyrinth.layout.common import cropping, typeset
from labyrinth.layout.mural import paint
from labyrinth.layout.mural.panels import Cutting
from labyrinth.model.document import (
    Box,
    Drawn,
    Group,
    Item,
    Photo,
    Sheet,
    Strokes,
    Text,
    leaves,
    moved,
)
from labyrinth.model.drawing import Wording
from labyrinth.text import fonts, words
from labyrinth.text.words import say

_MOST_TILES = 60_000  # More would be only a smudge, so their lines are left out.
_COPIED_TILE = 4.0  # mm on the paper, for a painter to copy from
_SQUEEZE = 1.2  # how much smaller it may be, to save a page
_MOST_ENLARGEMENTS = 16
_MOST_TINS = 18  # a whole palette, with the ink and the background
_SQUARES = (10, 25, 50, 100, 250, 500, 1000, 2500, 5000)  # of the transfer grid, in mm
_INCH_SQUARES = tuple(INCH * it for it in (1, 2, 3, 6, 12, 24, 48, 120, 240))
_ADULT, _CHILD = 1750.0, 1200.0
# A body's strokes, for a person 1 tall who stands on the origin: trunk, arms and legs.
_BODY = segments(
    (side * x0, -y0, side * x1, -y1, 0)
    for x0, y0, x1, y1 in (
        (0, 0.8, 0.1, 0.8),
        (0.1, 0.8, 0.14, 0.49),
        (0.03, 0.8, 0.06, 0.04),
        (0, 0.8, 0, 0.5),
    )
    for side in (-1, 1)
)
_CHALK, _GREY, _PALE = "#3d9bd4", "#8c8c8c", "#e4e4e4"
_TYPE = typeset.points(9)
_MEASURES = 16.0  # mm; the room for the measures beside the wall, and the least between two


@dataclass(frozen=True)
class Plan:
    """Lengths are in mm on the wall, from its top left corner, unless they say otherwise."""

    artwork: Sheet
    outline: Array  # of the wall
    openings: Array  # their outlines
    pitch: float
    plaster: str  # the colour under the lines
    title: str
    puzzle: str  # the words that give its ID
    imperial: bool

    @property
    def wall(self) -> Box:
        bleed = self.artwork.bleed
        return Box(0, 0, self.artwork.width - 2 * bleed, self.artwork.height - 2 * bleed)

    def for_painter(
        self, paper: Paper, facts: Sequence[str], tins: Sequence[paint.Tin], has_children: bool
    ) -> Sheet:
        """The wall with people beside it, and under it the facts and the paint."""
        page, room, items = self._page(paper)
        grid = say(
            "Chalk a grid of {length} squares from the bottom left corner, and copy the lines "
            "square by square.",
            length=self._length(self._square),
        )
        column = room._replace(y=0, width=0.6 * room.width)
        told, under = typeset.paragraphs([*facts, grid], column, _TYPE)
        listed, depth = _paint_list(tins, room.inset(left=0.66 * room.width)._replace(y=0))
        depth = max(depth, under.y)
        items += [moved(it, 0, room.bottom - depth) for it in _drawn([*told, *listed])]

        heights = (_ADULT, _CHILD)[: 1 + has_children]
        scene = Box(0, 0, self.wall.width + 0.45 * sum(heights), max(self.wall.height, _ADULT))
        room = room.inset(left=_MEASURES, top=4, bottom=depth + 12)
        reduction, left, top = _fitted(scene, room)
        floor, x = top + scene.height, left + self.wall.width
        picture = self._elevation(self.wall, self._shown, left, floor - self.wall.height)
        picture += self._grid(self.wall, reduction, left, floor - self.wall.height)
        for height in heights:
            x += 0.45 * height
            head = circle(0, -0.925, 0.075)
            picture.append(Strokes(_BODY, 0.075 * height, _GREY, height, x - 0.2 * height, floor))
            picture.append(Strokes(head, 0, _GREY, height, x - 0.2 * height, floor, filled=True))
        picture.append(Strokes(segments([(left, floor, x, floor, 0)]), 0.5 * reduction))
        return _sheet(page, reduction, picture, items)

    def enlargements(self, paper: Paper) -> Iterator[Sheet]:
        """The wall in parts of whole squares, from the bottom left, large enough to copy.

        Each part fills its page, so neighbours overlap.
        """
        page, room, heading = self._page(paper)
        room, square, wall = room.inset(left=_MEASURES, top=2, bottom=6), self._square, self.wall
        starts, sides = [], []
        for whole, space in ((wall.width, room.width), (wall.height, room.height)):
            squares = math.ceil(whole / square - 1e-6)
            most = min(squares, max(1, int(space * self.pitch / _COPIED_TILE / square)))
            count = math.ceil(squares / most / _SQUEEZE)
            shown = max(most, math.ceil(squares / count))
            starts.append(square * np.linspace(0, squares - shown, count).round())
            sides.append(square * shown)
        if math.prod(map(len, starts)) > _MOST_ENLARGEMENTS:
            return
        reduction, left, top = _fitted(Box(0, 0, *sides), room)
        for up, x in product(starts[1].tolist(), starts[0].tolist()):
            part = wall.common(Box(x, wall.height - up - sides[1], *sides))
            at = left - x, top + sides[1] - part.bottom
            picture = self._elevation(part, self._shown, *at) + self._grid(part, reduction, *at)
            yield _sheet(page, reduction, picture, heading)

    def notice(self, paper: Paper, wording: Wording, credit: str) -> Sheet:
        """What to do, to hang beside a wall that does not say so itself."""
        page = self._page(paper)[0]
        items, room = typeset.footnote(credit, typeset.printable(page))
        heading, room = typeset.centred_heading(
            wording.title, wording.instructions, room, fonts.bold(), 1.8 * typeset.type_scale(page)
        )
        reduction, x, y = _fitted(self.wall, room)
        picture = self._elevation(self.wall, self._shown, x, y)
        return _sheet(page, reduction, picture, heading + items)

    def assembly_map(self, cutting: Cutting, paper: Paper | None) -> Sheet:
        """Where each panel goes. On the panels' own paper it has a ruler to check their scale."""
        page, room, items = self._page(paper)
        zoom = typeset.type_scale(page)
        advice, room = typeset.paragraphs(
            (cutting.summary(self.imperial), cutting.method()), room, zoom * _TYPE
        )
        items += advice + (_ruler(room.x, room.bottom - 10) if paper == cutting.paper else [])
        last, step = cutting.covers(cutting.rows - 1, cutting.cols - 1), cutting.covers(1, 1)
        room = room.inset(left=zoom * _MEASURES, top=4, bottom=22)
        reduction, x, y = _fitted(Box(0, 0, last.right, last.bottom), room)
        lines = [
            replace(it, width=LEAST_LINE * reduction, colour="#b4b4b4")
            for it in self._shown
            if isinstance(it, Strokes) and not it.filled and it.scale > 1.5 * reduction
        ]
        bleed = self.artwork.bleed
        pale = replace(self, plaster="#f4f4f4")
        picture = pale._elevation(self.wall, lines, x + bleed, y + bleed)
        longest = len(cutting.name(cutting.rows - 1, cutting.cols - 1))
        size = min(typeset.points(14, zoom) * reduction, step.y / 1.3, step.x / (0.85 * longest))
        every, size = math.ceil(LEAST_TYPE * reduction / size), max(size, LEAST_TYPE * reduction)
        outlines = []
        for row, col in product(range(cutting.rows), range(cutting.cols)):
            cell = Box(x + col * step.x, y + row * step.y, step.x, step.y)
            outlines.append(cell.outline())
            if row % every == col % every == 0 and (row, col) not in cutting.blank:
                at = cell.x + cell.width / 2, cell.y + cell.height / 2 + 0.36 * size
                picture.append(Text(cutting.name(row, col), *at, size, fonts.bold(), 0.5))
        picture.append(Strokes(np.concatenate(outlines), LEAST_LINE * reduction))

        # A stencil may have no neighbour to line up with, so it is placed by tape.
        size, font = typeset.points(8, zoom) * reduction, fonts.regular()
        for col in range(1, cutting.cols, math.ceil(5.5 * size / step.x)):
            name = self._length(col * step.x - bleed)
            picture.append(Text(name, x + col * step.x, y - 0.6 * size, size, font, 0.5))
        for row in range(0, cutting.rows, math.ceil(1.5 * size / step.y)):
            name = self._length(self.wall.height + bleed - row * step.y)
            picture.append(
                Text(name, x - 0.6 * size, y + row * step.y + 0.36 * size, size, font, 1)
            )
        return _sheet(page, reduction, picture, items)

    @property
    def _shown(self) -> list[Drawn | Photo]:
        is_fine = self.wall.width * self.wall.height > _MOST_TILES * self.pitch**2
        return [] if is_fine else _drawn(self.artwork.items)

    @property
    def _square(self) -> float:
        squares = _INCH_SQUARES if self.imperial else _SQUARES
        least = max(2.5 * self.pitch, max(self.wall) / 200)
        return next(
            (it for it in squares if it >= least), squares[-1] * math.ceil(least / squares[-1])
        )

    def _length(self, length: float) -> str:
        return words.length(length, self.imperial)

    def _page(self, paper: Paper | None) -> tuple[Paper, Box, list[Item]]:
        """Paper that is turned to suit the wall, the room on it under its heading, and that."""
        if paper is None or min(paper[1:]) < 200:
            paper = PAPERS["letter" if self.imperial else "a4"]
        paper = (
            paper.landscape() if self.wall.width > self.wall.height else paper.landscape().turned()
        )
        width, height = map(self._length, self.wall[2:])
        size = say("Full size {width} × {height}", width=width, height=height)
        items, room = typeset.heading(
            self.title,
            self.puzzle,
            size,
            typeset.printable(paper),
            fonts.bold(),
            typeset.type_scale(paper),
        )
        return paper, room, items

    def _elevation(
        self, part: Box, drawn: Sequence[Drawn | Photo], x: float, y: float
    ) -> list[Item]:
        """Part of the wall as it will look, with the wall's top left corner at x, y."""
        bleed, line = self.artwork.bleed, max(part.width, part.height) / 700
        art = cropping.within(drawn, part.inset(bleed, bleed, -bleed, -bleed))
        items = (
            Strokes(self.outline, 0, self.plaster, x=x, y=y, filled=True),
            *(moved(it, x - bleed, y - bleed) for it in art),
            Strokes(self.openings, 0, _PALE, x=x, y=y, filled=True),
            Strokes(np.concatenate([self.outline, self.openings]), line, _GREY, x=x, y=y),
        )
        return [Group(items, clip=part.inset(x, y, -x, -y).shrunk(-line))]

    def _grid(self, part: Box, reduction: int, x: float, y: float) -> list[Item]:
        """The transfer grid over a part, with its distances from the bottom left corner."""
        square, size, floor = self._square, typeset.points(8) * reduction, self.wall.height
        every = next(
            n for n in (1, 2, 4, 10, 20, 40) if n * square > _MEASURES * reduction or n == 40
        )
        lines, items = [], list[Item]()
        for is_level, first, last in (
            (False, part.x, part.right),
            (True, floor - part.bottom, floor - part.y),
        ):
            for count in range(math.ceil(first / square - 1e-6), int(last / square + 1e-6) + 1):
                at, is_named = count * square, count % every == 0
                if not is_named and square < _MEASURES / 2 * reduction:
                    continue  # So close together, they would hide the artwork.
                tick, name = 0.5 * size * is_named, self._length(at) if count else "0"
                if is_level:
                    lines.append((part.x - tick, floor - at, part.right, floor - at, 0))
                    label = x + part.x - 0.8 * size, y + floor - at + 0.36 * size
                else:
                    lines.append((at, part.y, at, part.bottom + tick, 0))
                    label = x + at, y + part.bottom + 1.6 * size
                items += [
                    Text(name, *label, size, fonts.regular(), 1 if is_level else 0.5)
                ] * is_named
        return [Strokes(segments(lines), 0.12 * reduction, _CHALK, x=x, y=y), *items]


def _drawn(items: Iterable[Item]) -> list[Drawn | Photo]:
    return [item for item in leaves(items) if isinstance(item, Drawn | Photo)]


def _fitted(scene: Box, room: Box) -> tuple[int, float, float]:
    """The reduction at which a scene fits the room, and its corner when it is centred there."""
    reduction = math.ceil(max(scene.width / room.width, scene.height / room.height))
    x, y, width, height = (reduction * it for it in room)
    return reduction, x + (width - scene.width) / 2, y + (height - scene.height) / 2


def _sheet(paper: Paper, reduction: int, picture: list[Item], on_paper: list[Item]) -> Sheet:
    """`on_paper` is words and lines that were laid out in the paper's own millimetres."""
    for item in on_paper:
        assert isinstance(item, Text | Strokes)
        item = replace(item, x=reduction * item.x, y=reduction * item.y)
        if isinstance(item, Text):
            picture.append(replace(item, size=reduction * item.size))
        else:
            picture.append(
                replace(item, width=reduction * item.width, scale=reduction * item.scale)
            )
    return Sheet(reduction * paper.width, reduction * paper.height, tuple(picture), 0, reduction)


def _paint_list(tins: Sequence[paint.Tin], box: Box) -> tuple[list[Item], float]:
    """A swatch, name and amount for each paint, and how far down the list reaches."""
    items, rest = typeset.paragraph(say("Paint for one coat"), box, _TYPE, fonts.bold())
    rows, y = list[Drawn](), rest.y
    for tin in sorted(tins, key=lambda tin: -tin.litres)[:_MOST_TINS]:
        y += 1.45 * _TYPE
        swatch = Box(box.x, y - 0.9 * _TYPE, 2 * _TYPE, 1.1 * _TYPE).outline()
        name = words.joined(paint.named(tin.colour), say("background") if tin.is_ground else "")
        size = typeset.shrunk_to_fit(name, fonts.regular(), _TYPE, box.width - 8 * _TYPE)
        rows += [
            Strokes(swatch, 0, tin.colour, filled=True),
            Strokes(swatch, LEAST_LINE, _GREY),
            Text(name, box.x + 2.6 * _TYPE, y, size, fonts.regular()),
            Text(
                say("{litres:,.2f} litres", litres=tin.litres),
                box.right,
                y,
                _TYPE,
                fonts.regular(),
                1,
            ),
        ]
    return items + rows, y + 0.3 * _TYPE


def _ruler(x: float, y: float) -> list[Item]:
    lines = [(x, y, x + 4 * INCH, y, 0)]
    lines += [(x + mm, y, x + mm, y - (3 if mm % 50 == 0 else 1.8), 0) for mm in range(0, 101, 10)]
    lines += [(x + n * INCH, y, x + n * INCH, y + 2.5, 0) for n in range(5)]
    font, size = fonts.regular(), typeset.points(8)
    return [
        Strokes(segments(lines), LEAST_LINE),
        Text(words.length(100), x + 100, y - 4, size, font, 0.5),
        Text(words.length(4 * INCH, True), x + 4 * INCH, y + 5.6, size, font, 0.5),
        Text(say("Measure this ruler before you print the rest."), x, y + 8.5, size, font),
    ]
