"""Text as rows of one symbol a column, and the way back to the user's own characters."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

import numpy as np

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import excerpt
from labyrinth.kinds.maze.reading.plan import not_a_maze

UNDERLINE = "\u0332"  # Combines with a dot, so that a route keeps the wall `_` beneath it.
_PACKING = " \t\xa0\ufeff\ufe0f\"'[](){}"
_CELLS = {
    ",": r"(?:^|(?<=,))[^,]*",
    ";": r"(?:^|(?<=;))[^;]*",
    "\t": r"(?:^|(?<=\t))[^\t]*",
    " ": r"[^\s\[\]\ufeff]+",
}


class Sheet:
    """`rows` has one entry a line. A wide character fills two columns, a table's cell one."""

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
        """A rectangle of the sheet as an array of characters, padded with spaces."""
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
