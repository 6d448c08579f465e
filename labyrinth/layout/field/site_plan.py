"""A field's first sheet: the whole site to scale, with its grid, entrances and totals."""

import math
from typing import NamedTuple

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import LEAST_LINE, LEAST_TYPE, Paper, describe
from labyrinth.geometry.curves import segments
from labyrinth.layout.common import typeset
from labyrinth.layout.common.typeset import printable, type_scale
from labyrinth.model.document import WHITE, Box, Disc, Fill, Item, Sheet, Strokes, Text
from labyrinth.model.survey import Survey
from labyrinth.text import fonts

CROP, GRID_LINE, PATH = "#e2e2e2", "#a8a8a8", "#3c3c3c"
_ENTRANCE_TYPE = typeset.points(9)
_ROUND_NUMBERS = (1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 7.5, 10)


class Squares(NamedTuple):
    """Where the tiles lie in the field, in metres."""

    cols: int
    rows: int
    pitch: float
    x: float
    y: float


class View(NamedTuple):
    """How the ground lies on a sheet."""

    x: float  # of the field's top left corner
    y: float
    scale: float  # millimetres of paper to a metre of ground

    def at(self, x: float, y: float) -> tuple[float, float]:
        return self.x + x * self.scale, self.y + y * self.scale

    def shown(self, points: Array, window: Box) -> list[tuple[int, float, float]]:
        """The index of each point that falls in the window, and its place on the sheet."""
        spots, near = points * self.scale + [self.x, self.y], window.shrunk(-0.01)
        kept = np.all((spots >= near[:2]) & (spots <= (near.right, near.bottom)), axis=1)
        return list(zip(np.flatnonzero(kept).tolist(), *spots[kept].T.tolist(), strict=True))

    def tiles(self, grid: Squares, lines: Array, width: float, colour: str) -> Strokes:
        return Strokes(
            lines, max(width, LEAST_LINE), colour, grid.pitch * self.scale, *self.at(grid.x, grid.y)
        )


def grid_lines(grid: Squares, step: int = 1) -> Array:
    upright = [(col, 0, col, grid.rows, 0) for col in range(0, grid.cols + 1, step)]
    return segments(
        upright + [(0, row, grid.cols, row, 0) for row in range(0, grid.rows + 1, step)]
    )


def sheet(
    survey: Survey,
    grid: Squares,
    lines: Array,
    totals: list[str],
    puzzle_id: str,
    paper: Paper,
    font: fonts.Font,
) -> tuple[Sheet, float]:
    """The plan, and the N of its scale 1:N."""
    paper = paper.landscape() if survey.width > survey.height else paper
    size, note = (
        typeset.points(8.5, type_scale(paper)),
        "Site plan. Dark lines are the paths.",
    )
    items, box = typeset.heading(
        survey.title, f"Puzzle {puzzle_id}", note, printable(paper), font, type_scale(paper)
    )
    footer = box.inset(right=min(85, box.width / 2.5))
    height = typeset.paragraphs(totals, footer._replace(y=0), size)[1].y
    items += typeset.paragraphs(totals, footer._replace(y=box.bottom - height), size)[0]
    side = 4 + max(font.width(label, _ENTRANCE_TYPE) for label, _, _ in survey.entrances)
    room = box.inset(side + 9, 15, side + 6, max(height, 16) + 12)
    if min(room.width, room.height) < 20:
        raise LabyrinthError(
            f"A site plan does not fit on {paper.name} paper. Use --paper a4 or larger."
        )
    reduction = _round_up(1000 * max(survey.width / room.width, survey.height / room.height))
    scale = 1000 / reduction
    width, height = survey.width * scale, survey.height * scale
    field = Box(
        room.x + (room.width - width) / 2, room.y + (room.height - height) / 2, width, height
    )
    view = View(field.x, field.y, scale)
    step = next(n for n in (1, 2, 5, 10, 20, 50, 100, 1000, 10_000) if n * grid.pitch * scale > 5.5)
    ground = (
        Fill(field, CROP),
        view.tiles(grid, grid_lines(grid, step), LEAST_LINE, GRID_LINE),
        view.tiles(grid, lines, survey.path_width * scale, PATH),
    )
    # White strips hide the round ends of entrances, which would bulge past the field's edge.
    strips = [Fill(strip, WHITE) for strip in _surround(field, survey.path_width * scale / 2 + 0.1)]
    items += [
        Strokes(field.outline(), LEAST_LINE),
        *_grid_numbers(grid, view, field, step, side),
        *_dimensions(survey, field, side),
        *entrance_labels(survey, view, field, font),
        *crossing_marks(survey, grid, view, field),
        *_scale_bar(
            survey, reduction, box.right - 16, box.bottom - 4, box.right - footer.right - 28
        ),
        *_north_arrow(survey.bearing, box.right - 6, box.bottom - 7),
    ]
    return Sheet(paper.width, paper.height, (*ground, *strips, *items)), reduction


def entrance_labels(survey: Survey, view: View, window: Box, font: fonts.Font) -> list[Item]:
    """Each label just outside the field where its path leaves it, or else on the path's end."""
    badges, labels = list[Item](), list[Item]()
    size = _ENTRANCE_TYPE
    for index, x, y in view.shown(np.array([(x, y) for _, x, y in survey.entrances]), window):
        label, *on_ground = survey.entrances[index]
        dx, dy = survey.outward(*on_ground)
        clear = 1.4
        x, y = x + dx * (clear + font.width(label, size) / 2), y + dy * (clear + 0.36 * size)
        if not (dx or dy):
            badges.append(Disc(x, y, badge_radius(label, font), WHITE))
        labels.append(Text(label, x, y + 0.36 * size, size, font, 0.5))
    return badges + labels  # so that no badge covers its neighbour's label


def badge_radius(label: str, font: fonts.Font) -> float:
    """Of the white disc behind the label of an entrance that lies inside the field."""
    return font.width(label, _ENTRANCE_TYPE) / 2 + 0.9


def crossing_marks(survey: Survey, grid: Squares, view: View, window: Box) -> list[Item]:
    items: list[Item] = []
    for index, x, y in view.shown(survey.crossings, window):
        text = Text(f"X{index + 1}", x, y + 0.36 * LEAST_TYPE, LEAST_TYPE, fonts.bold(), 0.5)
        badge = Disc(x, y, text.width / 2 + 0.3, WHITE)
        # A name too wide for its tile would cover the next: it is left to the stake-out sheets.
        if 2 * badge.radius <= grid.pitch * view.scale:
            items += [badge, text]
    return items


def _surround(box: Box, depth: float) -> list[Box]:
    outer = box.shrunk(-depth)
    return [
        outer._replace(height=depth),
        outer._replace(width=depth),
        outer._replace(y=box.bottom, height=depth),
        outer._replace(x=box.right, width=depth),
    ]


def _round_up(value: float) -> float:
    decade = 10 ** math.floor(math.log10(value))
    return float(next(n * decade for n in _ROUND_NUMBERS if n * decade >= value))


def _grid_numbers(grid: Squares, view: View, field: Box, step: int, side: float) -> list[Item]:
    font, items = fonts.regular(), list[Item]()
    for col in range(0, grid.cols, step):
        x = view.at(grid.x + (col + 0.5) * grid.pitch, 0)[0]
        items.append(Text(f"c{col}", x, field.y - 7.5, LEAST_TYPE, font, 0.5))
    for row in range(0, grid.rows, step):
        y = view.at(0, grid.y + (row + 0.5) * grid.pitch)[1]
        items.append(Text(f"r{row}", field.x - side - 1, y + 0.9, LEAST_TYPE, font, 1))
    return items


def _dimensions(survey: Survey, field: Box, side: float) -> list[Item]:
    y, x = field.bottom + 7, field.right + side + 1
    lines = [(field.x, y, field.right, y, 0), (x, field.y, x, field.bottom, 0)]
    lines += [(at, y - 1.2, at, y + 1.2, 0) for at in (field.x, field.right)]
    lines += [(x - 1.2, at, x + 1.2, at, 0) for at in (field.y, field.bottom)]
    width, height = (
        describe(1000 * metres, survey.imperial) for metres in (survey.width, survey.height)
    )
    size, font = typeset.points(9), fonts.regular()
    return [
        Strokes(segments(lines), LEAST_LINE),
        Text(width, field.x + field.width / 2, y + 3.6, size, font, 0.5),
        Text(height, x + 3.6, field.y + field.height / 2, size, font, 0.5, turned=True),
    ]


def _scale_bar(survey: Survey, reduction: float, right: float, y: float, room: float) -> list[Item]:
    unit, metres = survey.unit
    millimetres = 1000 * metres / reduction
    decade = 10.0 ** math.floor(math.log10(room / millimetres))
    span = max(n * decade for n in (1, 2, 5) if n * decade * millimetres <= room * 1.0001)
    bar, font = Box(right - span * millimetres, y - 1.5, span * millimetres, 1.5), fonts.regular()
    return [
        *(
            Fill(Box(bar.x + n * bar.width / 5, bar.y, bar.width / 5, bar.height), PATH)
            for n in (0, 2, 4)
        ),
        Strokes(bar.outline(), LEAST_LINE),
        Text("0", bar.x, y + 3.2, LEAST_TYPE, font, 0.5),
        Text(f"{span:g} {unit}", bar.right, y + 3.2, LEAST_TYPE, font, 0.5),
        Text(f"Scale 1:{reduction:g}", bar.right, bar.y - 1.5, typeset.points(8), font, 1),
    ]


def _north_arrow(bearing: float, x: float, y: float) -> list[Item]:
    # When up is east, a bearing of 90, north is to the left.
    north = np.array([-math.sin(math.radians(bearing)), -math.cos(math.radians(bearing))])
    centre, across = np.array([x, y]), north[::-1] * [-1, 1]
    tip, tail, letter = centre + 3.5 * north, centre - 5 * north, centre + 6 * north
    barbs = [(*tip, *(tip - 3 * north + side * 1.4 * across), 0) for side in (-1, 1)]
    return [
        Strokes(segments([(*tail, *tip, 0), *barbs]), 0.45),
        Text("N", letter[0], letter[1] + 1.1, typeset.points(9), fonts.bold(), 0.5),
    ]
