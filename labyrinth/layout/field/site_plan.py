"""A field on one sheet, to scale: the crew's site plan, and the parts of any map."""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import FOOT, INCH, LEAST_LINE, LEAST_TYPE, Paper
from labyrinth.geometry import regions
from labyrinth.geometry.curves import segments
from labyrinth.geometry.regions import Region
from labyrinth.layout.common import typeset
from labyrinth.layout.common.labels import Obstacles
from labyrinth.layout.common.typeset import Part, printable, type_scale
from labyrinth.model.document import BLACK, WHITE, Box, Disc, Fill, Item, Sheet, Strokes, Text
from labyrinth.model.drawing import Lines
from labyrinth.model.survey import Survey
from labyrinth.text import fonts, words
from labyrinth.text.words import say

CROP, GRID_LINE, PATH = "#e2e2e2", "#a8a8a8", "#3c3c3c"
ESCAPE, OBSTACLE, POST = "#d62c1a", "#8fbfe0", "#ffd23f"
WALKING_METRES_A_MINUTE = 60
_STANDING_CROP, _BARE_EARTH, _STUBBLE = "#2f6228", "#d2b07c", "#a9a66a"
_ABOVE_SIDE = 200.0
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

    @staticmethod
    def centred(survey: Survey, room: Box, scale: float) -> "View":
        x, y = (room.width - survey.width * scale) / 2, (room.height - survey.height * scale) / 2
        return View(room.x + x, room.y + y, scale)

    def at(self, x: float, y: float) -> tuple[float, float]:
        return self.x + x * self.scale, self.y + y * self.scale

    def shown(self, points: Array, window: Box) -> list[tuple[int, float, float]]:
        """The index of each point that falls in the window, and its place on the sheet."""
        spots = points * self.scale + [self.x, self.y]
        kept = window.shrunk(-0.01).holds(spots)
        return list(zip(np.flatnonzero(kept).tolist(), *spots[kept].T.tolist(), strict=True))

    def lines(self, lines: Array, width: float, colour: str) -> Strokes:
        return Strokes(lines, width, colour, self.scale, self.x, self.y)

    def area(self, region: Region, colour: str) -> Strokes:
        return Strokes(regions.outline(region), 0, colour, self.scale, self.x, self.y, filled=True)

    def tiles(self, grid: Squares, lines: Array, width: float, colour: str) -> Strokes:
        return Strokes(
            lines, max(width, LEAST_LINE), colour, grid.pitch * self.scale, *self.at(grid.x, grid.y)
        )


class Shown(NamedTuple):
    """What every sheet of a field shows."""

    survey: Survey
    grid: Squares
    paths: Array  # segments in grid units, in an order that follows no path
    passages: Array  # the same, of the emergency passages
    walls: Lines | None = None  # the edging of a labyrinth to walk, in grid units
    title: str = ""
    puzzle_id: str = ""


def grid_lines(grid: Squares, step: int = 1) -> Array:
    upright = [(col, 0, col, grid.rows, 0) for col in range(0, grid.cols + 1, step)]
    return segments(
        upright + [(0, row, grid.cols, row, 0) for row in range(0, grid.rows + 1, step)]
    )


def for_crew(shown: Shown, totals: list[str], paper: Paper) -> tuple[Sheet, float]:
    """The site plan, and the N of its scale 1:N."""
    survey, grid = shown.survey, shown.grid
    side = 4 + (0 if shown.walls else widest_name(shown))
    if shown.walls:
        note = say("Site plan. The path is white, and the edging black.")
        sheet, view = _surround(shown, note, totals, paper, (2, 2, 12, 14))
        items = ground(shown, view, CROP, [], WHITE, BLACK)
    else:
        note = say("Site plan. Dark lines are the paths.")
        sheet, view = _surround(shown, note, totals, paper, (side + 9, 15, side + 6, 12))
        steps = (1, 2, 5, 10, 20, 50, 100, 1000, 10_000)
        step = next(n for n in steps if n * grid.pitch * view.scale > 5.5)
        lines = view.tiles(grid, grid_lines(grid, step), LEAST_LINE, GRID_LINE)
        items = ground(shown, view, CROP, [lines], PATH, BLACK)
        items += _grid_numbers(grid, view, step, side)
    field = Box(view.x, view.y, survey.width * view.scale, survey.height * view.scale)
    items += [*_dimensions(survey, field, side), *marks(shown, view, field), *sheet.items]
    items += pegs(survey, view, field)
    return replace(sheet, items=tuple(items)), round(1000 / view.scale, 6)


def roughly(metres: float, imperial: bool) -> str:
    """A total for a sheet, to the nearest metre or foot unless it is short."""
    unit = FOOT if imperial else 1000
    count = 1000 * metres / unit
    return words.length(round(count, 0 if count > 20 else 1) * unit, imperial)


def route_in_words(survey: Survey) -> str:
    metres = shapely.LineString(survey.route).length
    return say(
        "The route is {length} long: {minutes} min with no wrong turn.",
        length=roughly(metres, survey.imperial),
        minutes=max(1, math.ceil(round(metres / WALKING_METRES_A_MINUTE, 1))),
    )


def widest_name(shown: Shown) -> float:
    return max(fonts.bold().width(mark.name, _ENTRANCE_TYPE) for mark in shown.survey.marks)


def from_above(shown: Shown) -> Sheet:
    """The field as a pilot would see it, with no marks."""
    survey, margin = shown.survey, 0.03 * _ABOVE_SIDE
    view = View(margin, margin, _ABOVE_SIDE / max(survey.width, survey.height))
    width, height = view.at(survey.width, survey.height)
    whole = Box(0, 0, width + margin, height + margin)
    items = (
        view.area(survey.land, _STANDING_CROP),
        view.area(regions.holes(survey.land), OBSTACLE),
        view.area(shapely.MultiPolygon(survey.outlines), _BARE_EARTH),
    )
    return Sheet(whole.width, whole.height, (Fill(whole, _STUBBLE), *items))


def _surround(
    shown: Shown, note: str, totals: list[str], paper: Paper, insets: tuple[float, ...]
) -> tuple[Sheet, View]:
    """A sheet with heading, totals, legend, scale and north; and where the field goes on it."""
    found = [_surround_on(shown, note, totals, it, insets) for it in (paper, paper.turned())]
    if not any(found):
        raise LabyrinthError(
            f"A site plan does not fit on {paper.name} paper. Use --paper a4 or larger."
        )
    return max(filter(None, found), key=lambda it: it[1].scale)


def _surround_on(
    shown: Shown, note: str, totals: list[str], paper: Paper, insets: tuple[float, ...]
) -> tuple[Sheet, View] | None:
    survey = shown.survey
    size = typeset.points(8.5, type_scale(paper))
    aside = shown.puzzle_id and say("Puzzle {id}", id=shown.puzzle_id)
    items, box = typeset.heading(
        shown.title, aside, note, printable(paper), fonts.bold(), type_scale(paper)
    )

    def totals_and_legend(room: Box) -> tuple[list[Item], Box]:
        said, rest = typeset.paragraphs(totals, room, size)
        entries, rest = typeset.stacked(legend(survey, size), rest, 0.2 * size)
        return said + entries, rest

    footer = box.inset(right=min(85, box.width / 2.5))
    said, above = typeset.at_foot(totals_and_legend, footer)
    room = box.inset(bottom=max(box.bottom - above.bottom, 16)).inset(*insets)
    if min(room.width, room.height) < 20:
        return None
    reduction = _round_up(1000 * max(survey.width / room.width, survey.height / room.height))
    scale = 1000 / reduction
    bar_room = box.right - footer.right - 28
    items += [*said, *scale_bar(survey, scale, box.right - 16, box.bottom - 4, bar_room)]
    ratio = say("Scale 1:{ratio}", ratio=words.number(reduction, "g"))
    items.append(Text(ratio, box.right - 16, box.bottom - 7, typeset.points(8), fonts.regular(), 1))
    items += north_arrow(survey.bearing, box.right - 6, box.bottom - 7)
    return Sheet(paper.width, paper.height, tuple(items)), View.centred(survey, room, scale)


def legend(survey: Survey, size: float) -> list[Part]:
    """A swatch and its meaning, for each colour that the field has."""

    def entry(colour: str, meaning: str, box: Box) -> tuple[list[Item], Box]:
        room = box.inset(right=1.6 * size) if words.right_to_left() else box.inset(left=1.6 * size)
        items, rest = typeset.paragraph(meaning, room, size)
        swatch = Disc(box.x + size / 2, box.y + 0.72 * size, size / 2, colour)
        return items + typeset.in_reading_order([swatch], box), box.inset(top=rest.y - box.y)

    escape = say("Emergency passage or exit (E): roped off, and no part of the puzzle")
    entries = (
        (ESCAPE, escape, survey.escapes),
        (POST, say("Checkpoint"), survey.marked("checkpoint")),
        (OBSTACLE, say("Obstacle: keep out"), survey.land.interiors),
    )
    return [partial(entry, colour, said) for colour, said, found in entries if said and len(found)]


def ground(
    shown: Shown, view: View, crop: str, under: list[Strokes], path: str, wall: str
) -> list[Item]:
    """The land and its paths, in these colours."""
    land, width, grid = shown.survey.land, shown.survey.path_width, shown.grid
    shell = shapely.Polygon(land.exterior)
    if walls := shown.walls:
        paths = [
            view.area(shapely.MultiPolygon(shown.survey.outlines), path),
            view.tiles(grid, walls.segments, walls.width * grid.pitch * view.scale, wall),
        ]
    else:
        paths = [
            view.tiles(grid, shown.passages, 0.7 * width * view.scale, ESCAPE),
            view.tiles(grid, shown.paths, width * view.scale, path),
        ]
    layers = [
        view.area(shell, crop),
        *under,
        *paths,
        view.area(regions.holes(land), OBSTACLE),
        # White hides the grid beyond the boundary, and the round ends of entrances.
        view.area(land.envelope.buffer(width, join_style="mitre").difference(shell), WHITE),
        view.lines(regions.outline(land), LEAST_LINE, BLACK),
    ]
    return [layer for layer in layers if len(layer.segments)]


def marks(shown: Shown, view: View, window: Box, larger: float = 1) -> list[Item]:
    """Labels entrances, exits, crossings and posts.

    One at the edge that would cover another moves out or aside, unless entrances are crowded.
    """
    badges, names, taken = list[Item](), list[Item](), Obstacles(cell=5)
    every, edge = shown.survey.marks, shown.survey.land.exterior
    for index, x, y in view.shown(np.array([(mark.x, mark.y) for mark in every]), window):
        kind, name, left, top, (dx, dy) = every[index]
        size = larger * (_ENTRANCE_TYPE if kind == "entrance" else LEAST_TYPE)
        across, down = fonts.bold().width(name, size) / 2, 0.36 * size
        radius = max(across + (0.9 if kind == "entrance" else 0.5), 1.5 * larger)
        # A crossing's name that is too wide for its tile is left to the stake-out sheets.
        if kind == "crossing" and 2 * radius > shown.grid.pitch * view.scale + 0.4:
            continue
        out = 1.4 + abs(dx) * across + abs(dy) * down
        out += view.scale * edge.distance(shapely.Point(left, top))
        moves = [(more, 0) for more in range(12 if kind in ("exit", "gate") else 1)]
        moves += [(0, n * way) for n in range(1, 6) for way in (1, -1)] * (kind == "entrance")
        wide, tall = across + 0.5, down + 0.3
        for more, aside in moves:
            at = x + dx * (out + more) - dy * aside, y + dy * (out + more) + dx * aside
            bounds = at[0] - wide, at[1] - tall, at[0] + wide, at[1] + tall
            if is_free := not taken.hit(bounds):
                break
        if is_free or kind not in ("entrance", "crossing"):
            taken.add(bounds)
            if kind == "checkpoint":
                badges.append(Disc(*at, radius + 0.3, BLACK))
            if not (dx or dy):
                badges.append(Disc(*at, radius, POST if kind == "checkpoint" else WHITE))
            colour = ESCAPE if kind == "exit" else BLACK
            names.append(Text(name, at[0], at[1] + down, size, fonts.bold(), 0.5, colour))
    return badges + names  # so that no badge covers its neighbour's name


def pegs(survey: Survey, view: View, window: Box) -> list[Item]:
    """The lettered pegs from which all else is measured."""
    items = list[Item]()
    for index, x, y in view.shown(survey.pegs, window):
        name = survey.name_of(len(survey.stakes) + index)
        items += [
            Disc(x, y, 1.5),
            Text(name, x, y + 0.9, LEAST_TYPE, fonts.bold(), 0.5, WHITE),
        ]
    return items


def badge_radius(label: str) -> float:
    """The radius of the white disc behind the label of an entrance that lies inside the field."""
    return fonts.bold().width(label, _ENTRANCE_TYPE) / 2 + 0.9


def _round_up(value: float) -> float:
    decade = 10 ** math.floor(math.log10(value))
    return float(next(n * decade for n in _ROUND_NUMBERS if n * decade >= value))


def _grid_numbers(grid: Squares, view: View, step: int, side: float) -> list[Item]:
    font, items = fonts.regular(), list[Item]()
    for col in range(0, grid.cols, step):
        x = view.at(grid.x + (col + 0.5) * grid.pitch, 0)[0]
        items.append(Text(say("c{column}", column=col), x, view.y - 7.5, LEAST_TYPE, font, 0.5))
    for row in range(0, grid.rows, step):
        y = view.at(0, grid.y + (row + 0.5) * grid.pitch)[1]
        items.append(Text(say("r{row}", row=row), view.x - side - 1, y + 0.9, LEAST_TYPE, font, 1))
    return items


def _dimensions(survey: Survey, field: Box, side: float) -> list[Item]:
    y, x = field.bottom + 7, field.right + side + 1
    lines = [(field.x, y, field.right, y, 0), (x, field.y, x, field.bottom, 0)]
    lines += [(at, y - 1.2, at, y + 1.2, 0) for at in (field.x, field.right)]
    lines += [(x - 1.2, at, x + 1.2, at, 0) for at in (field.y, field.bottom)]
    step = INCH if survey.imperial else 10
    width, height = (
        words.length(round(1000 * metres / step) * step, survey.imperial)
        for metres in (survey.width, survey.height)
    )
    size, font = typeset.points(9), fonts.regular()
    return [
        Strokes(segments(lines), LEAST_LINE),
        Text(width, field.x + field.width / 2, y + 3.6, size, font, 0.5),
        Text(height, x + 3.6, field.y + field.height / 2, size, font, 0.5, turned=True),
    ]


def scale_bar(survey: Survey, scale: float, right: float, y: float, room: float) -> list[Item]:
    unit, metres = survey.unit
    millimetres = metres * scale
    decade = 10.0 ** math.floor(math.log10(room / millimetres))
    span = max(n * decade for n in (1, 2, 5) if n * decade * millimetres <= room * 1.0001)
    bar, font = Box(right - span * millimetres, y - 1.5, span * millimetres, 1.5), fonts.regular()
    fifths = (bar._replace(x=bar.x + n * bar.width / 5, width=bar.width / 5) for n in (0, 2, 4))
    length = f"{words.number(span, 'g')} {words.unit(unit)}"
    return [
        *(Fill(fifth, PATH) for fifth in fifths),
        Strokes(bar.outline(), LEAST_LINE),
        Text("0", bar.x, y + 3.2, LEAST_TYPE, font, 0.5),
        Text(length, bar.right, y + 3.2, LEAST_TYPE, font, 0.5),
    ]


def north_arrow(bearing: float, x: float, y: float) -> list[Item]:
    # When up is east, a bearing of 90, north is to the left.
    north = np.array([-math.sin(math.radians(bearing)), -math.cos(math.radians(bearing))])
    centre, across = np.array([x, y]), north[::-1] * [-1, 1]
    tip, tail, letter = centre + 3.5 * north, centre - 5 * north, centre + 6 * north
    barbs = [(*tip, *(tip - 3 * north + side * 1.4 * across), 0) for side in (-1, 1)]
    return [
        Strokes(segments([(*tail, *tip, 0), *barbs]), 0.45),
        Text(say("N"), letter[0], letter[1] + 1.1, typeset.points(9), fonts.bold(), 0.5),
    ]
