"""The characters of a typed maze: where each stands, what it marks, and writing a route in."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

import numpy as np

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.options import Cell
from labyrinth.kinds.maze.reading.walls import MarkedEnd, WallMap, not_a_maze

UNDERLINE = "\u0332"  # Combines with a dot, so that a route keeps the wall `_` beneath it.
_PACKING = " \t\xa0\ufeff\ufe0f\"'[](){}"
_CELLS = {
    ",": r"(?:^|(?<=,))[^,]*",
    ";": r"(?:^|(?<=;))[^;]*",
    "\t": r"(?:^|(?<=\t))[^\t]*",
    " ": r"[^\s\[\]\ufeff]+",
}
TRAILS = ".*·•∙oO+<>^v←↑→↓⇦⇧⇨⇩🟩🟨🟦🟥🟢🔴"
# A start mark and the goal marks that go with it. The first pair that is present counts.
_PAIRS = [
    ("P", "."),
    *(("S", goals) for goals in ("EGF", "T", "D", "X", "$")),
    ("A", "B"),
    ("@", "$"),
    ("🚩", "🏁"),
]
END_MARKS = "SsEeGgFfTtDdXxAaBbPp@$🚩🏁"


class TextGrid:
    """Text as `rows` of one symbol a column: a wide character fills two, a table cell one."""

    def __init__(self, text: str) -> None:
        if max(map(text.count, "\r\n")) > limits.MAX_MAZE_TEXT_LINES:
            raise not_a_maze(f"it is past the limit of {limits.MAX_MAZE_TEXT_LINES:,} lines")
        pieces = re.split(r"(\r\n|\r|\n)", text)
        self._lines, self._line_ends = pieces[::2], [*pieces[1::2], ""]
        self.separator = self._separator()
        if self.separator:
            self.rows = [_table_row(line, self.separator) for line in self._lines]
        else:
            shown = str.maketrans({letter: _shown(letter) for letter in set(text) - {"\t"}})
            plain = (re.sub(f".{UNDERLINE}", "_", line) for line in self._lines)
            self.rows = [line.translate(shown).expandtabs() for line in plain]

    def symbols(self, lines: list[int], columns: slice) -> Array:
        """A rectangle of the text as an array of characters, padded with spaces."""
        width = columns.stop - columns.start
        if len(lines) * width > limits.MAX_MAZE_TEXT_BYTES:
            raise not_a_maze(f"it is past the limit of {limits.MAX_MAZE_TEXT_BYTES:,} squares")
        rows = [self.rows[line][columns].ljust(width) for line in lines]
        return np.array(rows, f"U{width}").view("U1").reshape(len(lines), width)

    def quote(self, line: int, column: int) -> str:
        """What the user wrote at a place, and where, for a message."""
        row = _cells(self._lines[line], self.separator) if self.separator else self.rows[line]
        written = row[column] if column < len(row) else self._lines[line]
        return f"{excerpt(written)} in line {line + 1}, column {column + 1}"

    def marked(self, positions: set[tuple[int, int]], mark: str) -> str:
        """The original text, with `mark` at each line and column given."""
        columns = defaultdict(set)
        for line, column in positions:
            columns[line].add(column)
        lines = self._lines.copy()
        write = self._marked_cells if self.separator else self._marked_characters
        for line in columns:
            lines[line] = write(line, columns[line], mark)
        return "".join(map(str.__add__, lines, self._line_ends))

    def _separator(self) -> str:
        """What parts the cells, if more lines are rows of a table than rows of a drawing."""
        sample = [line for line in self._lines if line.strip(_PACKING + ",;")][:40]
        tables = {
            separator: [line for line in sample if _is_table_row(line, separator)]
            for separator in _CELLS
        }
        best = max(tables, key=lambda separator: len(tables[separator]))
        drawn = [line for line in set(sample) - set(tables[best]) if not re.search(r"\w\w", line)]
        return best if tables[best] and len(tables[best]) >= len(drawn) else ""

    def _marked_cells(self, line: int, columns: set[int], mark: str) -> str:
        text = self._lines[line]
        missing = max(columns) + 1 - len(_cells(text, self.separator))
        text += (self.separator.strip(" ") or f" {mark}") * missing
        cells = list(re.finditer(_CELLS[self.separator], text))
        for column in sorted(columns, reverse=True):
            cell = cells[column]
            content = cell[0].strip(_PACKING)
            written = cell[0].replace(content, mark, 1) if content else mark
            text = text[: cell.start()] + written + text[cell.end() :]
        return text

    def _marked_characters(self, line: int, columns: set[int], mark: str) -> str:
        row = self.rows[line]
        if row == self._lines[line] and "_" not in row:  # The usual case, and much quicker.
            written = list(row.ljust(max(columns) + 1))
            for column in columns:
                written[column] = mark
            return "".join(written)
        written, column = [], 0
        for letter in self._lines[line] + " " * (max(columns) + 1 - len(row)):
            width = 8 - column % 8 if letter == "\t" else len(_shown(letter))
            filled = range(column, column + width)
            if columns.isdisjoint(filled):
                written.append(letter)
            elif letter == "_" and "|" in row:
                written.append(mark + UNDERLINE)
            else:
                written += [mark if each in columns else " " for each in filled]
            column += width
        return "".join(written)


def span_of(rows: Iterable[str], symbols: str) -> slice:
    """The columns from the first of these symbols in any row to the last."""
    pattern = re.compile(f"[{re.escape(symbols)}](.*[{re.escape(symbols)}])?")
    spans = [match.span() for row in rows if (match := pattern.search(row))]
    if not spans:
        raise not_a_maze("it has no rows of walls without writing in them")
    return slice(min(span[0] for span in spans), max(span[1] for span in spans))


def _cells(line: str, separator: str) -> list[str]:
    cells = re.findall(_CELLS[" "], line) if separator == " " else line.split(separator)
    return list(map(_cell_symbol, cells))


def _is_table_row(line: str, separator: str) -> bool:
    cells = _cells(line, separator)
    # Between other symbols than digits, a space may be floor.
    fitting = separator != " " or (bool({"0", "1"} & set(cells)) and "  " not in line.strip())
    return fitting and len(cells) > 1 and all(len(cell) == 1 for cell in cells)


def _table_row(line: str, separator: str) -> str:
    """One symbol for each cell, unless the line is a title or a heading."""
    cells = _cells(line, separator)
    fitting = [cell for cell in cells if len(cell) == 1]
    if len(fitting) == len(cells):
        return "".join(cells)
    if sum(cell != " " for cell in fitting) >= max(2, len(cells) - len(fitting)):
        return "".join(cell if len(cell) == 1 else "?" for cell in cells)
    return "writing" * len(cells)


@lru_cache(maxsize=256)
def _cell_symbol(cell: str) -> str:
    content = cell.strip(_PACKING)
    with suppress(ValueError):
        number = float(content.replace(",", "."))
        if number in range(10) and not re.fullmatch(r"\d\d+", content):
            return str(int(number))
    return content or " "


@lru_cache(maxsize=256)
def _shown(letter: str) -> str:
    category = unicodedata.category(letter)
    if category in ("Mn", "Cf"):
        return ""
    return (" " if category in ("Zs", "Cc") else letter) * (1 + is_wide(letter))


def is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) in "WF"


def marked_ends(
    symbols: Array, present: set[str], place: Callable[[int, int], Cell], goal_given: bool
) -> tuple[MarkedEnd | None, MarkedEnd | None]:
    """The start and goals among the `present` symbols, which are neither wall nor floor."""

    def end(marks: str) -> MarkedEnd | None:
        found = sorted(symbol for symbol in present if symbol.upper() in marks)
        spots = np.argwhere(np.isin(symbols, found)).tolist() if found else []
        places = tuple(dict.fromkeys(place(*spot) for spot in spots))
        return MarkedEnd(places, " and ".join(f"'{symbol}'" for symbol in found)) if found else None

    for start_mark, goal_marks in _PAIRS:
        if (start := end(start_mark)) and (goal := end(goal_marks)):
            if goal_marks in "TDX" and len(goal.places) > 1:
                continue  # So many are a trail.
            if "and" in goal.source and not goal_given:
                raise LabyrinthError(
                    f"{goal.source} could each mark the goal. Choose with --goal ROW,COL."
                )
            return start, goal
    return end("SAP@🚩"), end("EGFB$🏁")


def has_word(row: str, symbols: str = "", within: slice | None = None) -> bool:
    """Whether the row holds writing: a run of letters that are not just marks and `symbols`."""
    for word in re.finditer(r"[^\W_]{2,}", row):
        letters = set(word[0]) - set(symbols + TRAILS)
        placed = within is None or (word.start() < within.stop and word.end() > within.start)
        if placed and (len(letters) > 2 or letters - set(END_MARKS)):
            return True
    return False


def marked_text(typed: TextGrid, maze: WallMap, route: Array | None) -> str:
    if route is None:
        return typed.marked(set(), ".")
    corners = maze.positions(route).tolist()
    positions = {(y, x) for y, x in corners}
    roomy = maze.unit == "cell" and maze.ys[1] < maze.ys[2]
    for (y, x), (next_y, next_x) in pairwise(corners if roomy else []):
        positions.update((y, between) for between in range(min(x, next_x), max(x, next_x)))
        between_rows = range(min(y, next_y), max(y, next_y))
        positions.update((line, x) for line in between_rows if typed.rows[line].strip())
    # Where a dot is floor already, or a wall or a goal, the route needs a mark of its own.
    body = "".join(typed.rows[line][maze.xs[0] : maze.xs[-1] + 1] for line in maze.ys)
    mark = next((mark for mark in ".*o" if mark not in body), "+")
    ends = {(y, x) for y, x in positions if _is_end(typed.rows[y][x : x + 1], maze)}
    return typed.marked(positions - ends, mark)


def _is_end(symbol: str, maze: WallMap) -> bool:
    is_goal = maze.goal is not None and f"'{symbol}'" in maze.goal.source
    return bool(symbol) and (is_goal or symbol in END_MARKS)
