"""The sheets for setting out by rope: plans, and tables of pegs and arcs."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import INCH, LEAST_LINE, LEAST_TYPE, Paper
from labyrinth.geometry import curves, regions
from labyrinth.geometry.regions import Region
from labyrinth.layout.common import typeset
from labyrinth.layout.common.labels import Obstacles
from labyrinth.layout.field import site_plan
from labyrinth.layout.field.rope_steps import Pegs, Point, Swing, polar, straights, swings
from labyrinth.layout.field.site_plan import CROP, GRID_LINE, OBSTACLE, PATH, Shown, View
from labyrinth.model.document import BLACK, WHITE, Box, Disc, Drawn, Item, Sheet, Strokes, Text
from labyrinth.model.drawing import Lines
from labyrinth.text import fonts, words
from labyrinth.text.words import say

_PEG = "#c0281a"
_COLUMN, _GAP = 88.0, 8.0
_ANGLES_ROOM = 11.0


def check(paper: Paper) -> None:
    if min(typeset.printable(paper)[2:]) < _COLUMN:
        raise LabyrinthError(
            f"Stake-out sheets do not fit on {paper.name} paper. Use --paper a5 or larger."
        )


def plan(
    shown: Shown, walls: Lines, note: str, totals: list[str], paper: Paper, colours: tuple[str, ...]
) -> tuple[Sheet, View]:
    """The whole ground, to scale. The colours are those of ground, path and walls."""
    survey, (ground, path, wall) = shown.survey, colours
    sheet, view = site_plan.surround(shown, note, totals, paper, (2, 2, 12, 14))
    field = Box(view.x, view.y, survey.width * view.scale, survey.height * view.scale)

    def area(region: Region, colour: str) -> Strokes:
        return Strokes(regions.outline(region), 0, colour, view.scale, view.x, view.y, filled=True)

    layers = (
        area(survey.land, ground),
        area(regions.holes(survey.land), OBSTACLE),
        area(shapely.MultiPolygon(survey.outlines), path),
        view.tiles(shown.grid, walls.segments, walls.width * shown.grid.pitch * view.scale, wall),
        Strokes(regions.outline(survey.land), LEAST_LINE, BLACK, view.scale, view.x, view.y),
    )
    items = (
        *(layer for layer in layers if len(layer.segments)),
        *(site_plan.dimensions(survey, field, 4) if totals else ()),
        *site_plan.marks(shown, view, field),
    )
    return replace(sheet, items=(*items, *sheet.items)), view


def peg_plan(shown: Shown, pegs: Pegs, path: Array, paper: Paper) -> Sheet:
    """The figure alone, inside a protractor about peg 1."""
    note = say(
        "Angles run clockwise from the plan's up direction, at every peg. "
        "Black lines are the edging; the grey line is the middle of the path."
    )
    items, room = _heading(say("Pegs"), note, shown, paper)
    edging, centre = shown.survey.edging, pegs.points[0]
    reach = np.hypot(*(curves.flattened(edging)[:, :2] - centre).T).max()
    radius = min(room.width, room.height) / 2 - _ANGLES_ROOM
    x, y, scale = room.x + room.width / 2, room.y + room.height / 2, radius / reach
    view = View(x - centre[0] * scale, y - centre[1] * scale, scale)
    items += [
        Strokes(path, LEAST_LINE, GRID_LINE, scale, view.x, view.y),
        Strokes(edging, 1.5 * LEAST_LINE, BLACK, scale, view.x, view.y),
        *_protractor(x, y, radius + 2),
    ]
    taken, font = Obstacles(cell=5), fonts.bold()
    for index, x, y in view.shown(pegs.points, room):
        half = font.width(str(index + 1), LEAST_TYPE) / 2 + 0.3
        if not taken.hit(bounds := (x - half, y - 1.2, x + half, y + 1.2)):
            taken.add(bounds)
            number = Text(str(index + 1), x, y + 0.9, LEAST_TYPE, font, 0.5, WHITE)
            items += [Disc(x, y, max(half + 0.3, 1.6), _PEG), number]
    return Sheet(paper.width, paper.height, tuple(items))


def tables(
    shown: Shown, pegs: Pegs, walls: Array, rim: Array, path: Array, paper: Paper
) -> Iterator[Sheet]:
    centre: Point = tuple(pegs.points[0])

    def length(metres: float) -> str:
        if shown.survey.imperial:
            return words.length(round(1000 * metres / INCH + 1e-4, 1) * INCH, imperial=True)
        return f"{words.number(metres, '.3f')} {words.unit('m')}"

    def arcs(found: list[Swing]) -> list[tuple[str, ...]]:
        ordered = sorted((pegs.number(it.peg), -round(it.rope, 4), it.start, it) for it in found)
        return [
            (str(peg), length(it.rope), _degrees(it.start), _degrees(it.start + it.sweep))
            for peg, *_, it in ordered
        ]

    places = [
        (str(number), length(rope), _degrees(angle) if rope else "", length(x), length(y))
        for number, (x, y) in enumerate(pegs.points.tolist(), 1)
        for rope, angle in [polar(centre, (x, y))]
    ]
    heads = say("Peg"), say("Rope"), say("Angle"), say("From left"), say("From top")
    note = say(
        "Set peg 1 from the edges of the plan. Set each other peg by rope and angle from peg 1, "
        "and check it from the edges."
    )
    yield from _table(say("Setting the pegs"), note, [heads, *places], shown, paper)
    heads_of_arcs = say("Peg"), say("Rope"), say("From angle"), say("To angle")
    swing = say("Hold the rope at the peg, and mark clockwise from one angle to the other.")
    pairs = ("–".join(str(pegs.number(end)) for end in ends) for ends in straights(walls))
    notes = [swing, say("Mark straight lines between these pegs: {pairs}.", pairs=", ".join(pairs))]
    if lunations := swings(rim):
        (out, first), (_, last) = (polar(centre, lunations[n].peg) for n in (0, -1))
        notes.append(
            say(
                "For the rim, step a peg clockwise round peg 1 on a rope of {rope}: {count} "
                "places, {chord} apart, from {first} to {last}. At each, mark {sweep} of a circle "
                "of radius {radius}, open to the outside.",
                rope=length(out),
                count=len(lunations),
                chord=length(math.dist(lunations[0].peg, lunations[1].peg)),
                first=_degrees(first),
                last=_degrees(last),
                sweep=_degrees(lunations[0].sweep),
                radius=length(lunations[0].rope),
            )
        )
    rows = [heads_of_arcs, *arcs(swings(walls))]
    yield from _table(say("Marking the edging"), words.sentences(*notes), rows, shown, paper)
    note = words.sentences(
        say("For a path that is mown or paved, mark its middle in place of the edging."),
        swing,
        say("Join the loose ends with straight lines."),
    )
    rows = [heads_of_arcs, *arcs(swings(path))]
    yield from _table(say("Marking the middle of the path"), note, rows, shown, paper)


def _degrees(angle: float) -> str:
    return f"{words.number(round(angle, 1) % 360, '.1f')}°"


def _heading(title: str, note: str, shown: Shown, paper: Paper) -> tuple[list[Item], Box]:
    return typeset.heading(
        title, shown.puzzle_id, note, typeset.printable(paper), fonts.bold(), 0.8
    )


def _protractor(x: float, y: float, radius: float) -> list[Item]:
    degrees = np.arange(0, 360, 5)
    across, down = np.sin(np.radians(degrees)), -np.cos(np.radians(degrees))
    far = radius + np.where(degrees % 30, 1, 2.5)
    ticks = curves.straight(radius * across, radius * down, far * across, far * down)
    names = (
        Text(
            f"{angle}°",
            x + (radius + 6) * dx,
            y + (radius + 5) * dy + 0.9,
            LEAST_TYPE,
            fonts.regular(),
            0.5,
        )
        for angle, dx, dy in zip(degrees[::6], across[::6], down[::6], strict=True)
    )
    return [Strokes(ticks, LEAST_LINE, PATH, 1, x, y), *names]


def _table(
    title: str, note: str, rows: list[tuple[str, ...]], shown: Shown, paper: Paper
) -> Iterator[Sheet]:
    """The first row heads each column."""
    heading, box = _heading(title, note, shown, paper)
    (heads, *rows), size = rows, typeset.points(8.5)
    leading, cell = 1.6 * size, (_COLUMN - 8) / (len(heads) - 1)
    across = int((box.width + _GAP) // (_COLUMN + _GAP))
    down = max(1, int(box.height // leading) - 1)
    columns = [rows[first : first + down] for first in range(0, len(rows), down)]
    for first in range(0, len(columns), across):
        items: list[Drawn] = []
        for place, column in enumerate(columns[first : first + across]):
            left = box.x + place * (_COLUMN + _GAP)
            for line, row in enumerate([heads, *column]):
                y, font = box.y + (line + 1) * leading, fonts.regular() if line else fonts.bold()
                rule = curves.segments([(left, y, left + _COLUMN, y, 0)])
                items.append(Strokes(rule, LEAST_LINE, CROP if line else BLACK))
                for n, text in enumerate(row):
                    fitted = typeset.shrunk_to_fit(text, font, size, cell - 1)
                    items.append(Text(text, left + 8 + n * cell, y - 0.45 * size, fitted, font, 1))
        yield Sheet(paper.width, paper.height, (*heading, *typeset.in_reading_order(items, box)))
