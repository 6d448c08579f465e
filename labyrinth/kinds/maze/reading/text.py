"""Telling the families of text maze apart, and writing a route into the text."""

import re
from collections import Counter
from itertools import pairwise
from string import digits

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.maze.reading.blocks import WALLS, read_blocks, read_moving_ai
from labyrinth.kinds.maze.reading.letters import END_MARKS, has_word
from labyrinth.kinds.maze.reading.options import ReadOptions
from labyrinth.kinds.maze.reading.plan import Plan, not_a_maze
from labyrinth.kinds.maze.reading.sheet import Sheet
from labyrinth.kinds.maze.reading.thin_walls import STROKES, has_thin_walls, read_thin_walls


def plan_of_text(sheet: Sheet, options: ReadOptions) -> Plan:
    if not any(row.strip() for row in sheet.rows):
        raise not_a_maze("it is empty")
    if options.wall and re.search(r"\s", options.wall):
        raise LabyrinthError("a space is always floor. Give --wall without one.")
    if plan := read_moving_ai(sheet, options):
        return plan
    drawn = Counter("".join(row for row in sheet.rows if not has_word(row, digits + "WH")))
    strokes, blocks = (sum(drawn[symbol] for symbol in symbols) for symbols in (STROKES, WALLS))
    if not options.wall and strokes > blocks and has_thin_walls(sheet, drawn):
        return read_thin_walls(sheet, drawn, options)
    return read_blocks(sheet, drawn, options)


def marked_text(sheet: Sheet, plan: Plan, route: Array | None) -> str:
    if route is None:
        return sheet.marked(set(), ".")
    corners = plan.positions(route).tolist()
    positions = {(y, x) for y, x in corners}
    roomy = plan.unit == "cell" and plan.ys[1] < plan.ys[2]
    for (y, x), (next_y, next_x) in pairwise(corners if roomy else []):
        positions.update((y, between) for between in range(min(x, next_x), max(x, next_x)))
        between_rows = range(min(y, next_y), max(y, next_y))
        positions.update((line, x) for line in between_rows if sheet.rows[line].strip())
    # Where a dot is floor already, or a wall or a goal, the route needs a mark of its own.
    body = "".join(sheet.rows[line][plan.xs[0] : plan.xs[-1] + 1] for line in plan.ys)
    mark = next((mark for mark in ".*o" if mark not in body), "+")
    ends = {(y, x) for y, x in positions if _is_end(sheet.rows[y][x : x + 1], plan)}
    return sheet.marked(positions - ends, mark)


def _is_end(symbol: str, plan: Plan) -> bool:
    is_goal = plan.goal is not None and f"'{symbol}'" in plan.goal.source
    return bool(symbol) and (is_goal or symbol in END_MARKS)
