"""Stakes and pegs, and the sheets that a crew carries to set them out."""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import INCH, LEAST_LINE, LEAST_TYPE, Paper
from labyrinth.geometry import curves, regions
from labyrinth.geometry.chains import point_numbers
from labyrinth.layout.common import typeset
from labyrinth.layout.common.cropping import within
from labyrinth.layout.common.labels import Obstacles
from labyrinth.layout.common.typeset import printable
from labyrinth.layout.field import site_plan
from labyrinth.layout.field.site_plan import CROP, ESCAPE, GRID_LINE, PATH, Shown, View
from labyrinth.model.document import BLACK, WHITE, Box, Disc, Group, Item, Sheet, Strokes, Text
from labyrinth.model.survey import Survey
from labyrinth.text import fonts, words
from labyrinth.text.words import say

_LEAST_TILE = 16.0  # mm on the sheet, which leaves room for each stake's number
_STAKE_RADIUS, _NUMBER_ROOM = 0.7, 8.0
_INSETS = 22, 38, 9, 8  # for the heading, the distances and the entrances' labels
_FIRST_CELL, _CELL, _GAP = 8.0, 24.0, 7.0  # of a table
_ANGLES_ROOM = 11.0
_SAME = 1e-4  # metres

Point = tuple[float, float]


def stakes(lines: Array) -> tuple[Array, Array]:
    """A stake wherever joined straight segments turn, branch or end, and the pairs they link."""
    points, numbers = point_numbers(lines[:, :4].reshape(-1, 2))
    heading = np.arctan2(lines[:, 3] - lines[:, 1], lines[:, 2] - lines[:, 0]).round(6)
    opens = (
        curves.stroke_starts(lines)
        | (heading != np.roll(heading, 1))
        | (np.bincount(numbers)[numbers[::2]] > 2)
    )
    closes = np.append(opens[1:], True)
    used, strings = np.unique(
        np.column_stack([numbers[::2][opens], numbers[1::2][closes]]), return_inverse=True
    )
    return points[used], strings.reshape(-1, 2)


def count_sheets(tiles_across: float, tiles_down: float, paper: Paper) -> tuple[int, int, Paper]:
    """The sheets across and down, on paper turned whichever way needs fewer, or shows more."""
    choices = []
    for turned in (paper, paper.turned()):
        room = printable(turned).inset(*_INSETS)
        _check_room(min(room.width, room.height), 3 * _LEAST_TILE, paper)
        needs = tiles_across * _LEAST_TILE / room.width, tiles_down * _LEAST_TILE / room.height
        across, down = map(math.ceil, needs)
        choices.append(
            (across * down, max(needs[0] / across, needs[1] / down), across, down, turned)
        )
    _, _, across, down, paper = min(choices)
    if across * down > limits.MAX_SHEETS:
        raise LabyrinthError(
            f"That makes {across * down:,} stake-out sheets, "
            f"past the limit of {limits.MAX_SHEETS:,}. "
            "Use a larger --paper or a smaller field."
        )
    return across, down, paper


def stake_sheets(shown: Shown, crossing_kind: str, paper: Paper) -> Iterator[Sheet]:
    """The field in blocks, with each stake's number; then the tape lengths and any crossings."""
    survey, grid, lines, passages, *_ = shown
    edge = regions.outline(survey.land)
    across, down, paper = count_sheets(survey.width / grid.pitch, survey.height / grid.pitch, paper)
    room = printable(paper).inset(*_INSETS)
    width, height = survey.width / across, survey.height / down
    scale = min(room.width / width, room.height / height)
    window = Box(room.x, room.y, width * scale, height * scale)
    note = say("Set each stake by the table of tape lengths, then run string along the lines.")
    # Only a rectangle has edges on the ground to measure from.
    if is_ruled := shapely.Polygon(survey.land.exterior).area > 0.999 * survey.land.envelope.area:
        edges = say(
            "Distances in {unit}: along the top from the field's left edge, down the side from "
            "its top edge.",
            unit=words.unit(survey.unit[0]),
        )
        note = words.sentences(note, edges)
    views = {
        (row, col): View(window.x - col * window.width, window.y - row * window.height, scale)
        for row, col in np.ndindex(down, across)
    }
    views = {block: view for block, view in views.items() if view.shown(survey.stakes, window)}
    for number, ((row, col), view) in enumerate(views.items(), 1):
        title = say("Stake-out sheet {number} of {total}", number=number, total=len(views))
        block = say("Block {across} across, {down} down", across=col + 1, down=row + 1)
        aside = words.joined(block, shown.puzzle_id)
        ground = [
            view.tiles(grid, lines, survey.path_width * scale, CROP),
            view.tiles(grid, site_plan.grid_lines(grid), LEAST_LINE, GRID_LINE),
            view.tiles(grid, lines, LEAST_LINE, BLACK),
            view.tiles(grid, passages, 2 * LEAST_LINE, ESCAPE),
            view.lines(edge, 2 * LEAST_LINE, PATH),
        ]
        items = (
            *_heading(title, aside, note, paper)[0],
            Group(tuple(within(ground, window)), clip=window),
            Strokes(window.outline(), LEAST_LINE, GRID_LINE),
            *_stake_marks(survey, view, window),
            *(_distances(survey, view, window) if is_ruled else ()),
            *site_plan.pegs(survey, view, window),
            *site_plan.marks(shown, view, window),
        )
        yield Sheet(paper.width, paper.height, items)
    yield from _tape_table(shown, say("Tape lengths"), say("Stake"), paper)
    yield from _crossing_table(shown, crossing_kind, paper)


def _stake_marks(survey: Survey, view: View, window: Box) -> list[Item]:
    items, serving = list[Item](), {*survey.fixes[:, 1:].ravel().tolist()}
    for index, x, y in view.shown(survey.stakes, window):
        dot = Disc(x, y, _STAKE_RADIUS * (1.6 if index in serving else 1))
        items += [dot, _stake_number(survey, index, x, y, view.scale)]
    return items


def _distances(survey: Survey, view: View, window: Box) -> list[Item]:
    on_ground = survey.stakes[[index for index, _, _ in view.shown(survey.stakes, window)]]
    font, items = fonts.regular(), list[Item]()
    for axis in (0, 1):
        last = -math.inf
        for metres in np.unique(on_ground[:, axis].round(3)).tolist():
            at, text = view.at(metres, metres)[axis], f"{metres / survey.unit[1]:.2f}"
            if at - last > LEAST_TYPE * 0.9:
                last = at
                x, y = (window.x - 12, at + 0.9) if axis else (at + 0.9, window.y - 9)
                items.append(Text(text, x, y, LEAST_TYPE, font, axis, turned=not axis))
    return items


def _stake_number(survey: Survey, index: int, x: float, y: float, scale: float) -> Text:
    """The stake's number, on the side that strings, pegs and any entrance's label leave freest."""
    headings = survey.stakes[survey.neighbours[index]] - survey.stakes[index]
    to_pegs = survey.pegs - survey.stakes[index]
    apart = np.hypot(*to_pegs.T) * scale
    headings = np.vstack([headings, to_pegs[(apart > _STAKE_RADIUS) & (apart < _NUMBER_ROOM)]])
    headings /= np.hypot(*headings.T)[:, None]
    clear = 1.3 * (apart.min() <= _STAKE_RADIUS)  # A peg's disc lies over it.
    if entrance := survey.stake_entrances[index]:
        if any(entrance.outward):
            headings = np.vstack([headings, entrance.outward])
        else:
            clear = site_plan.badge_radius(entrance.name) - _STAKE_RADIUS
    sides = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (0.7, -0.7), (-0.7, 0.7)])
    dx, dy = sides[np.argmin((sides @ headings.T).max(axis=1).round(1))].tolist()
    anchor = 0.5 - float(np.sign(dx)) / 2
    x, y = x + (1.3 + clear) * dx, y + 0.9 + (2.2 + clear) * dy
    return Text(str(index + 1), x, y, LEAST_TYPE, fonts.regular(), anchor)


def _tape_table(shown: Shown, title: str, head: str, paper: Paper) -> Iterator[Sheet]:
    survey, name = shown.survey, shown.survey.name_of
    first, last = len(survey.stakes), len(survey.points) - 1
    note = say(
        "First set the pegs {first} to {last} in a straight line, {apart} apart, from corner to "
        "corner as on the site plan. Then work down the table. Hook two tapes on the marks that "
        "are named, and go to where the lengths meet: on the left, as you look from the first "
        "mark to the second.",
        first=name(first),
        last=name(last),
        apart=_length(shown, survey.tape(first, first + 1)),
    )
    if survey.anchor:
        ends = survey.anchor.positions(survey.pegs[[0, -1]])
        places = (
            f"{name(n)}: {y:.7f}, {x:.7f}" for n, (x, y) in zip((first, last), ends, strict=True)
        )
        note += f"\n{words.joined(*places)} (WGS84)"
    rows = [
        (name(stake), *(f"{name(it)}: {_length(shown, survey.tape(it, stake))}" for it in marks))
        for stake, *marks in survey.fixes.tolist()
    ]
    heads = head, say("First tape"), say("Second tape")
    return _table(title, note, [heads, *rows], shown, paper)


def _length(shown: Shown, metres: float) -> str:
    """As finely as a tape is read: on a lawn or a floor, finer than in a field."""
    is_fine = bool(shown.walls)
    if shown.survey.imperial:
        return words.length(round(1000 * metres / INCH + 1e-4, is_fine) * INCH, imperial=True)
    return f"{words.number(metres, '.3f' if is_fine else '.2f')} {words.unit('m')}"


def _crossing_table(shown: Shown, kind: str, paper: Paper) -> Iterator[Sheet]:
    grid, (unit, metres) = shown.grid, shown.survey.unit
    rows: list[tuple[str, ...]] = [("", say("From left"), say("From top"), "")]
    for _, name, x, y, _ in shown.survey.marked("crossing"):
        column = say("c{column}", column=int((x - grid.x) // grid.pitch))
        row = say("r{row}", row=int((y - grid.y) // grid.pitch))
        left, top = (words.number(along / metres, ".2f") for along in (x, y))
        rows.append((name, left, top, f"{column} {row}"))
    title, rule = (
        (say("Bridges"), say("Build a bridge at each."))
        if kind == "bridge"
        else (say("Straight-on crossings"), say("Put a 'straight on' sign at each."))
    )
    places = say(
        "Positions in {unit} from the left and top edges, then the grid square.",
        unit=words.unit(unit),
    )
    return _table(title, words.sentences(rule, places), rows, shown, paper)


class Swing(NamedTuple):
    """An arc that is marked from a peg. Angles are degrees, clockwise from up on the plan."""

    peg: Point
    rope: float
    start: float
    sweep: float  # never negative


def _polar(centre: Point, point: Point) -> tuple[float, float]:
    """The rope and the angle that reach a point."""
    across, down = point[0] - centre[0], point[1] - centre[1]
    return math.hypot(across, down), round(math.degrees(math.atan2(across, -down)), 4) % 360


def swings(lines: Array) -> list[Swing]:
    """The arcs among the lines, with those that carry on from each other made one."""
    arcs, found = lines[lines[:, 4] != 0], list[Swing]()
    clockwise = np.where(arcs[:, 4:] > 0, arcs, arcs[:, [2, 3, 0, 1, 4]] * [1, 1, 1, 1, -1])
    last_end = None
    for (x, y), given, arc in zip(curves.arc_centres(arcs).tolist(), arcs, clockwise, strict=True):
        swing = Swing((x, y), *_polar((x, y), tuple(arc[:2])), 90 * arc[4])
        if (
            last_end
            and math.dist(last_end, given[:2]) + math.dist(found[-1].peg, swing.peg) < _SAME
        ):
            before = found.pop()
            swing = (before if given[4] > 0 else swing)._replace(sweep=before.sweep + swing.sweep)
        found.append(swing)
        last_end = tuple(given[2:4])
    return found


def straights(lines: Array) -> list[tuple[Point, Point]]:
    return [((x0, y0), (x1, y1)) for x0, y0, x1, y1, bend in lines.tolist() if not bend]


def pegs(centre: Point, others: list[Point]) -> Array:
    """Peg 1 is the centre, and the others are numbered by eighths of the circle, inwards."""

    def place(point: Point) -> tuple[int, float]:
        rope, angle = _polar(centre, point)
        return int(angle // 45), -round(rope, 3)

    points = np.array([centre])
    for point in sorted(others, key=place):
        if np.hypot(*(points - point).T).min() > 10 * _SAME:
            points = np.vstack([points, point])
    return points


def peg_sheets(
    shown: Shown, walls: Array, rim: Array, path: Array, paper: Paper
) -> Iterator[Sheet]:
    """A plan of the pegs, then tables for setting them and for marking the arcs from them."""
    yield _peg_plan(shown, path, paper)
    centre: Point = tuple(shown.survey.stakes[0])

    def peg_at(point: Point) -> int:
        return 1 + int(np.hypot(*(shown.survey.stakes - point).T).argmin())

    length, survey = partial(_length, shown), shown.survey

    def place(peg: Point, rope: float, angle: float) -> str:
        """A point of a circle: its rough angle, and the tape from the mark that fixes it best."""
        heading = -1j * np.exp(1j * math.radians(angle))
        tapes = complex(*peg) + rope * heading - survey.points @ [1, 1j]
        across = abs((tapes / heading).imag) / (abs(tapes) + 1)
        mark = int((across + 0.3 * (np.arange(len(tapes)) >= len(survey.stakes))).argmax())
        return f"{_degrees(angle)} {survey.name_of(mark)}: {length(abs(tapes[mark]))}"

    def arcs(found: list[Swing]) -> list[tuple[str, ...]]:
        ordered = sorted((peg_at(it.peg), -round(it.rope, 4), it.start, it) for it in found)
        return [
            (str(n), length(rope), place(peg, rope, start), place(peg, rope, start + sweep))
            for n, *_, (peg, rope, start, sweep) in ordered
        ]

    yield from _tape_table(shown, say("Setting the pegs"), say("Peg"), paper)
    heads_of_arcs = say("Peg"), say("Rope"), say("From"), say("To")
    swing = say(
        "Hold the rope at the peg, and mark clockwise. An angle shows roughly where each end is, "
        "and the tape from the peg that is named fixes it."
    )
    pairs = ("–".join(str(peg_at(end)) for end in ends) for ends in straights(walls))
    notes = [swing, say("Mark straight lines between these pegs: {pairs}.", pairs=", ".join(pairs))]
    if lunations := swings(rim):
        (out, first), (_, last) = (_polar(centre, lunations[n].peg) for n in (0, -1))
        notes.append(
            say(
                "For the rim, step a peg clockwise round peg 1 on a rope of {rope}: {count} "
                "places, {chord} apart, from {first} to {last}. At each, mark {sweep} of a circle "
                "of radius {radius}, open to the outside.",
                rope=length(out),
                count=len(lunations),
                chord=length(math.dist(lunations[0].peg, lunations[1].peg)),
                first=place(centre, out, first),
                last=place(centre, out, last),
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


def _peg_plan(shown: Shown, path: Array, paper: Paper) -> Sheet:
    """The labyrinth alone, inside a protractor about peg 1."""
    note = say(
        "Angles run clockwise from the plan's up direction, at every peg. "
        "Black lines are the edging; the grey line is the middle of the path."
    )
    items, room = _heading(say("Pegs"), shown.puzzle_id, note, paper)
    edging, centre = shown.survey.edging, shown.survey.stakes[0]
    reach = np.hypot(*(curves.flattened(edging)[:, :2] - centre).T).max()
    radius = min(room.width, room.height) / 2 - _ANGLES_ROOM
    x, y, scale = room.x + room.width / 2, room.y + room.height / 2, radius / reach
    view = View(x - centre[0] * scale, y - centre[1] * scale, scale)
    items += [
        view.lines(path, LEAST_LINE, GRID_LINE),
        view.lines(edging, 1.5 * LEAST_LINE, BLACK),
        *_protractor(x, y, radius + 2),
    ]
    items += site_plan.pegs(shown.survey, view, room)
    taken, font = Obstacles(cell=5), fonts.bold()
    for index, x, y in view.shown(shown.survey.stakes, room):
        half = font.width(str(index + 1), LEAST_TYPE) / 2 + 0.3
        if not taken.hit(bounds := (x - half, y - 1.2, x + half, y + 1.2)):
            taken.add(bounds)
            number = Text(str(index + 1), x, y + 0.9, LEAST_TYPE, font, 0.5, WHITE)
            items += [Disc(x, y, max(half + 0.3, 1.6)), number]
    return Sheet(paper.width, paper.height, tuple(items))


def _degrees(angle: float) -> str:
    return f"{round(angle) % 360}°"


def _heading(title: str, aside: str, note: str, paper: Paper) -> tuple[list[Item], Box]:
    return typeset.heading(title, aside, note, printable(paper), fonts.bold(), 0.8)


def check_tables(paper: Paper) -> None:
    _check_room(min(printable(paper)[2:]), _FIRST_CELL + 3.3 * _CELL, paper)


def _check_room(room: float, needed: float, paper: Paper) -> None:
    if room < needed:
        raise LabyrinthError(
            f"Stake-out sheets do not fit on {paper.name} paper. Use --paper a5 or larger."
        )


def _protractor(x: float, y: float, radius: float) -> list[Item]:
    degrees = np.arange(0, 360, 5)
    across, down = np.sin(np.radians(degrees)), -np.cos(np.radians(degrees))
    far = radius + np.where(degrees % 30, 1, 2.5)
    ticks = curves.straight(radius * across, radius * down, far * across, far * down)
    items: list[Item] = [Strokes(ticks, LEAST_LINE, PATH, 1, x, y)]
    for angle, dx, dy in zip(degrees[::6], across[::6], down[::6], strict=True):
        left, top = x + (radius + 6) * dx, y + (radius + 5) * dy + 0.9
        items.append(Text(f"{angle}°", left, top, LEAST_TYPE, fonts.regular(), 0.5))
    return items


def _table(
    title: str, note: str, rows: list[tuple[str, ...]], shown: Shown, paper: Paper
) -> Iterator[Sheet]:
    """A table in as many columns and sheets as it needs. The first row heads each column."""
    heading, box = _heading(title, shown.puzzle_id, note, paper)
    (heads, *rows), size = rows, typeset.points(8.5)
    leading, cells = 1.55 * size, len(heads) - 1
    widest = max(
        (fonts.regular().width(text, LEAST_TYPE) for row in rows for text in row), default=0
    )
    across = max(
        1, int((box.width + _GAP) // (_FIRST_CELL + cells * max(_CELL, widest + 2) + _GAP))
    )
    width = min((box.width + _GAP) / across - _GAP, _FIRST_CELL + 1.5 * _CELL * cells)
    cell = (width - _FIRST_CELL) / cells
    down = max(1, int(box.height // leading) - 1)
    columns = [rows[first : first + down] for first in range(0, len(rows), down)]
    for first in range(0, len(columns), across):
        items: list[Strokes | Text] = []
        for place, column in enumerate(columns[first : first + across]):
            left = box.x + place * (width + _GAP)
            for line, row in enumerate([heads, *column]):
                y, font = box.y + (line + 1) * leading, fonts.regular() if line else fonts.bold()
                rule = curves.segments([(left, y, left + width, y, 0)])
                items.append(Strokes(rule, LEAST_LINE, CROP if line else BLACK))
                for n, text in enumerate(row):
                    fitted = typeset.shrunk_to_fit(text, font, size, cell - 1)
                    x = left + _FIRST_CELL + n * cell
                    items.append(Text(text, x, y - 0.45 * size, fitted, font, 1))
        yield Sheet(paper.width, paper.height, (*heading, *typeset.in_reading_order(items, box)))
