"""Stakes, and the sheets that a crew carries to set them out."""

import math
from collections.abc import Iterator

import numpy as np

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import LEAST_LINE, LEAST_TYPE, Paper
from labyrinth.geometry import regions
from labyrinth.geometry.chains import point_numbers
from labyrinth.geometry.curves import stroke_starts
from labyrinth.layout.common import typeset
from labyrinth.layout.common.cropping import within
from labyrinth.layout.common.typeset import printable
from labyrinth.layout.field.site_plan import (
    CROP,
    ESCAPE,
    GRID_LINE,
    PATH,
    Shown,
    Squares,
    View,
    badge_radius,
    grid_lines,
    marks,
)
from labyrinth.model.document import Box, Disc, Group, Item, Sheet, Strokes, Text
from labyrinth.model.survey import Survey
from labyrinth.text import fonts, words
from labyrinth.text.words import say

_LEAST_TILE = 16.0  # mm on the sheet, which leaves room for each stake's number
_STAKE_RADIUS = 0.7
_INSETS = 22, 38, 9, 8  # for the heading, the distances and the entrances' labels


def stakes(lines: Array) -> tuple[Array, Array]:
    """A stake wherever joined straight segments turn, branch or end, and the pairs they link."""
    points, numbers = point_numbers(lines[:, :4].reshape(-1, 2))
    heading = np.arctan2(lines[:, 3] - lines[:, 1], lines[:, 2] - lines[:, 0]).round(6)
    opens = (
        stroke_starts(lines)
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
        if min(room.width, room.height) < 3 * _LEAST_TILE:
            raise LabyrinthError(
                f"Stake-out sheets do not fit on {paper.name} paper. Use --paper a5 or larger."
            )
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


def sheets(shown: Shown, crossing_kind: str, paper: Paper) -> Iterator[Sheet]:
    survey, grid, lines, passages, puzzle_id, font, _ = shown
    edge = regions.outline(survey.land)
    across, down, paper = count_sheets(survey.width / grid.pitch, survey.height / grid.pitch, paper)
    room = printable(paper).inset(*_INSETS)
    width, height = survey.width / across, survey.height / down
    scale = min(room.width / width, room.height / height)
    window = Box(room.x, room.y, width * scale, height * scale)
    note = say(
        "Distances in {unit}: along the top from the field's left edge, down the side from its "
        "top edge. Set each stake, then run string along the lines.",
        unit=words.unit(survey.unit[0]),
    )
    for index in range(across * down):
        row, col = divmod(index, across)
        view = View(window.x - col * window.width, window.y - row * window.height, scale)
        title = say("Stake-out sheet {number} of {total}", number=index + 1, total=across * down)
        block = say("Block {across} across, {down} down", across=col + 1, down=row + 1)
        aside = words.joined(block, puzzle_id)
        ground = [
            view.tiles(grid, lines, survey.path_width * scale, CROP),
            view.tiles(grid, grid_lines(grid), LEAST_LINE, GRID_LINE),
            view.tiles(grid, lines, LEAST_LINE, "#000000"),
            view.tiles(grid, passages, 2 * LEAST_LINE, ESCAPE),
            Strokes(edge, 2 * LEAST_LINE, PATH, scale, view.x, view.y),
        ]
        items = (
            *typeset.heading(title, aside, note, printable(paper), fonts.bold(), 0.8)[0],
            Group(tuple(within(ground, window)), clip=window),
            Strokes(window.outline(), LEAST_LINE, GRID_LINE),
            *_stake_marks(survey, view, window, font),
            *marks(shown, view, window),
        )
        yield Sheet(paper.width, paper.height, items)
    yield from _crossing_lists(survey, grid, crossing_kind, puzzle_id, paper)


def _stake_marks(survey: Survey, view: View, window: Box, label_font: fonts.Font) -> list[Item]:
    shown = view.shown(survey.stakes, window)
    on_ground = survey.stakes[[index for index, _, _ in shown]]
    font, items = fonts.regular(), list[Item]()
    for index, x, y in shown:
        items += [Disc(x, y, _STAKE_RADIUS), _stake_number(survey, index, x, y, label_font)]
    for axis in (0, 1):
        last = -math.inf
        for metres in np.unique(on_ground[:, axis].round(3)).tolist():
            at, text = view.at(metres, metres)[axis], f"{metres / survey.unit[1]:.2f}"
            if at - last > LEAST_TYPE * 0.9:
                last = at
                x, y = (window.x - 12, at + 0.9) if axis else (at + 0.9, window.y - 9)
                items.append(Text(text, x, y, LEAST_TYPE, font, axis, turned=not axis))
    return items


def _stake_number(survey: Survey, index: int, x: float, y: float, label_font: fonts.Font) -> Text:
    """The stake's number, on the side that its strings and any entrance's label leave freest."""
    headings = survey.stakes[survey.neighbours[index]] - survey.stakes[index]
    headings /= np.hypot(*headings.T)[:, None]
    clear = 0.0
    if entrance := survey.stake_entrances[index]:
        if any(entrance.outward):
            headings = np.vstack([headings, entrance.outward])
        else:
            clear = badge_radius(entrance.name, label_font) - _STAKE_RADIUS
    sides = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (0.7, -0.7), (-0.7, 0.7)])
    dx, dy = sides[np.argmin((sides @ headings.T).max(axis=1).round(1))].tolist()
    anchor = 0.5 - float(np.sign(dx)) / 2
    x, y = x + (1.3 + clear) * dx, y + 0.9 + (2.2 + clear) * dy
    return Text(str(index + 1), x, y, LEAST_TYPE, fonts.regular(), anchor)


def _crossing_lists(
    survey: Survey, grid: Squares, kind: str, puzzle_id: str, paper: Paper
) -> Iterator[Sheet]:
    unit, metres = survey.unit

    def entry(name: str, x: float, y: float) -> str:
        place = "; ".join(words.number(along / metres, ".2f") for along in (x, y))
        column = say("c{column}", column=int((x - grid.x) // grid.pitch))
        return f"{name}: {place} ({column} {say('r{row}', row=int((y - grid.y) // grid.pitch))})"

    entries = [entry(*mark[1:4]) for mark in survey.marked("crossing")]
    title, rule = (
        (say("Bridges"), say("Build a bridge at each."))
        if kind == "bridge"
        else (say("Straight-on crossings"), say("Put a 'straight on' sign at each."))
    )
    places = say(
        "Positions in {unit} from the left and top edges, then the grid square.",
        unit=words.unit(unit),
    )
    note = words.sentences(rule, places)
    heading, box = typeset.heading(title, puzzle_id, note, printable(paper), fonts.bold(), 0.8)
    size = typeset.points(8.5)
    columns, rows = max(1, int(box.width // 58)), int(box.height // (1.5 * size))
    for first in range(0, len(entries), columns * rows):
        texts = [
            Text(
                listed,
                box.x + index // rows * 58,
                box.y + (index % rows + 1) * 1.5 * size,
                size,
                fonts.regular(),
            )
            for index, listed in enumerate(entries[first : first + columns * rows])
        ]
        yield Sheet(paper.width, paper.height, (*heading, *texts))
