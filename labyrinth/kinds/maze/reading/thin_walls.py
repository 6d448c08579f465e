"""Text mazes with thin walls: `+--+`, box drawing and underscores."""

import re
from collections import Counter
from functools import partial

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.maze.reading.letters import END_MARKS, TRAILS, has_word, marked_ends
from labyrinth.kinds.maze.reading.options import ReadOptions
from labyrinth.kinds.maze.reading.plan import End, Plan, cell_at, not_a_maze, with_midpoints
from labyrinth.kinds.maze.reading.sheet import Sheet, span_of

_LEVEL = "-=–—−─━═"
_UPRIGHT = "|¦│┃║"
_JOINTS = "".join(sorted(set(map(chr, range(0x2500, 0x2580))) - {*_LEVEL, *_UPRIGHT}))
_POSTS = "+oO.*#:·•"
STROKES = _LEVEL + _UPRIGHT + _JOINTS + "_+"


def has_thin_walls(sheet: Sheet, drawn: Counter[str]) -> bool:
    posts_and_rails = re.compile(rf"([{_POSTS}])[{_LEVEL}]+\1")
    return any(drawn[symbol] for symbol in _UPRIGHT + _JOINTS + "─") or (
        drawn["+"] + drawn["o"] > 3 and any(map(posts_and_rails.search, sheet.rows))
    )


def read_thin_walls(sheet: Sheet, drawn: Counter[str], options: ReadOptions) -> Plan:
    underscores = drawn["_"] > sum(drawn[symbol] for symbol in _LEVEL + _JOINTS)
    posts = "" if underscores else _post_symbols(sheet, drawn)
    lines, columns = _extent(sheet, posts)
    symbols = sheet.symbols(lines, columns)
    line_ys, line_xs = _wall_lines(symbols, posts)
    walls, misplaced = _walls(symbols, line_ys, line_xs, posts)
    if misplaced.any():
        y, x = np.argwhere(misplaced)[0]
        raise LabyrinthError(
            f"{sheet.quote(lines[y], columns.start + x)} does not fit the grid of walls. "
            "Line the walls up in a font of fixed width, and draw each one whole or not at all."
        )
    ys, xs = with_midpoints(line_ys), with_midpoints(line_xs)
    if underscores:  # An underscore is the bottom of the cell that it stands in.
        ys[1::2] = np.maximum(ys[1::2], line_ys[:-1] + 1)
    symbols[np.ix_(line_ys, line_xs)] = " "
    present = set(symbols.ravel().tolist()) & set(END_MARKS + ".")
    start, goal = marked_ends(symbols, present, partial(cell_at, ys, xs), options.goal is not None)
    if not (start or goal):
        start, goal = _labelled_ends(sheet, lines, columns, ys, xs)
    style = {"": "underscores", _JOINTS: "box drawing"}.get(posts, f"'{posts}' posts")
    ys, xs = np.array(lines)[ys], xs + columns.start
    return Plan(f"thin walls ({style})", "cell", walls, ys, xs, start, goal)


def _walls(symbols: Array, ys: Array, xs: Array, posts: str) -> tuple[Array, Array]:
    """The walls as squares, and the symbols that are out of place among them."""
    upright, level = _strokes(symbols, posts)
    on_column = np.isin(np.arange(symbols.shape[1]), xs)
    on_row = np.isin(np.arange(len(symbols)), ys)[:, None] & bool(posts)
    if not posts:  # A mark hides a part of the underscores in its cell.
        beside = np.pad(level & ~on_column, ((0, 0), (1, 1)))
        level |= np.isin(symbols, list(END_MARKS)) & (beside[:, :-2] | beside[:, 2:])
    walls = np.zeros((2 * len(ys) - 1, 2 * len(xs) - 1), bool)
    walls[::2, 1::2] = np.logical_and.reduceat((level | on_column)[ys, :-1], xs[:-1], axis=1)
    walls[1::2, ::2] = np.logical_and.reduceat((upright | on_row)[1:, xs], ys[:-1], axis=0)
    walls[::2, ::2] = symbols[np.ix_(ys, xs)] != " " if posts else True

    known = np.isin(symbols, list(" " + STROKES + END_MARKS + TRAILS))
    misplaced = upright & ~on_column | (on_column ^ on_row) & ~known
    misplaced[0] &= bool(posts)  # Above the underscores there is room for a label.
    misplaced |= level & ~on_row & bool(posts)
    misplaced[np.ix_(ys[:-1] + 1, xs)] |= walls[1::2, ::2] & ~(walls[:-1:2, ::2] & walls[2::2, ::2])
    first, last = np.ix_(ys[1:-1], xs[:-1] + 1), np.ix_(ys[1:-1], xs[1:] - 1)
    misplaced[first] |= level[first] != level[last]
    return walls, misplaced


def _strokes(symbols: Array, posts: str) -> tuple[Array, Array]:
    return np.isin(symbols, list(_UPRIGHT)), np.isin(symbols, list(_LEVEL if posts else "_"))


def _post_symbols(sheet: Sheet, drawn: Counter[str]) -> str:
    beside_rail = Counter(re.findall(rf"[{_LEVEL}]([{_POSTS}])", "\n".join(sheet.rows)))
    if sum(drawn[symbol] for symbol in _JOINTS) >= beside_rail.total():
        return _JOINTS
    return str(beside_rail.most_common(1)[0][0])


def _extent(sheet: Sheet, posts: str) -> tuple[list[int], slice]:
    """The lines and columns of the maze, without titles, labels or blank lines."""
    box = "─━═" if posts == _JOINTS else ""
    columns = span_of((row for row in sheet.rows if not has_word(row)), posts + box + _UPRIGHT)
    rows = {line: row[columns] for line, row in enumerate(sheet.rows) if row[columns].strip()}
    edge = re.compile(f"[{re.escape(posts + box + _UPRIGHT * bool(box) or '_|')}]")
    within = slice(columns.start, columns.stop - 1)
    edges = [
        line
        for line, row in rows.items()
        if edge.search(row) and not has_word(sheet.rows[line], within=within)
    ]
    if len(edges) < 2 or columns.stop - columns.start < 3:
        raise not_a_maze("it has too few rows of walls")
    lines = [line for line in rows if edges[0] <= line <= edges[-1]]
    if not posts:
        while "|" not in rows[lines[-1]] and len(lines) > 2:
            lines.pop()
        while "|" not in rows[lines[1]] and len(lines) > 2:
            lines.pop(0)
        return lines, columns
    # Between two rows of posts, an empty line is a corridor that runs from gap to gap.
    fences = {line for line in lines if any(symbol in rows[line] for symbol in _LEVEL)}
    return sorted({*lines, *(line + 1 for line in fences if line + 2 in fences)}), columns


def _wall_lines(symbols: Array, posts: str) -> tuple[Array, Array]:
    """The evenly spaced rows and columns on which walls stand."""
    upright, level = _strokes(symbols, posts)
    if posts == _JOINTS:
        corners = np.isin(symbols, list(posts))
        ys, xs = (corners | level).any(axis=1), (corners | upright).any(axis=0)
    elif posts:
        ys = level.any(axis=1) | (symbols[:, 0] == posts)
        xs = ((symbols[ys] == posts).mean(axis=0) > 0.9) | _ends_rails(symbols == posts, level)
    else:
        ys, xs = level.any(axis=1), upright.any(axis=0)
    height, width = symbols.shape
    row_pitch = int(np.gcd.reduce([*np.flatnonzero(ys), height - 1]))
    pitch = int(np.gcd.reduce([*np.flatnonzero(xs), width - 1]))
    if posts == _JOINTS and row_pitch > 2 and row_pitch % 2 == 0 and ys.sum() < 4:
        row_pitch = 2  # So few walls lie across that their spacing says nothing.
    if not posts and pitch == 2:
        row_pitch = 1
    if pitch < 2 or row_pitch < (2 if posts else 1):
        raise not_a_maze("its walls are not evenly spaced, with room for cells between them")
    return np.arange(0, height, row_pitch), np.arange(0, width, pitch)


def _ends_rails(posts: Array, level: Array) -> Array:
    """The columns with a post from which a wall runs for at least two characters."""
    rail = np.pad(level, ((0, 0), (2, 2)))
    ends: Array = (posts & (rail[:, :-4] & rail[:, 1:-3] | rail[:, 3:-1] & rail[:, 4:])).any(axis=0)
    return ends


def _labelled_ends(
    sheet: Sheet, lines: list[int], columns: slice, ys: Array, xs: Array
) -> tuple[End | None, End | None]:
    """The cells beside two words next to the side walls, if one of the words is Start."""
    labels = []
    for y, line in enumerate(lines):
        before, after = sheet.rows[line][: columns.start], sheet.rows[line][columns.stop - 1 :]
        for x, beside in ((0, before[-20:]), (xs[-1], after[:20])):
            for word in re.findall(r"[^\W\d_]{3,}", beside):
                labels.append(End((cell_at(ys, xs, y, x),), f"'{word}'"))
    labels.sort(key=lambda label: label.source.lower() != "'start'")
    if len(labels) == 2 and labels[0].source.lower() == "'start'":
        return labels[0], labels[1]
    return None, None
