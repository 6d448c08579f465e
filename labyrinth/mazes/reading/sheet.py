"""Text as rows of one symbol a column, and the way back to the user's own characters."""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import lru_cache

import numpy as np

from labyrinth import limits
from labyrinth.arrays import Array
from labyrinth.mazes.reading.plan import not_a_maze

UNDERLINE = "\u0332"  # Combines with a dot, so that a route keeps the wall `_` beneath it.
_PACKING = " \t\xa0\"'[](){}"
_CELLS = {
    ",": r"(?:^|(?<=,))[^,]*",
    ";": r"(?:^|(?<=;))[^;]*",
    "\t": r"(?:^|(?<=\t))[^\t]*",
    " ": r"[^\s\[\]]+",
}


class Sheet:
    """`rows` has one entry a line. A wide character fills two columns, a table's cell one."""

    def __init__(self, text: str) -> None:
        pieces = re.split(r"(\r\n|\r|\n)", text)
        self._lines, self._line_ends = pieces[::2], [*pieces[1::2], ""]
        if len(self._lines) > limits.MAX_MAZE_TEXT_LINES:
            raise not_a_maze(f"it is past the limit of {limits.MAX_MAZE_TEXT_LINES:,} lines")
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
        sample = [line for line in self._lines if line.strip()][:40]
        # Between other symbols than digits, a space may be floor.
        spaced = " " if any("0" in line for line in sample) else ""
        votes = Counter(
            separator
            for separator in ",;\t" + spaced
            for line in sample
            if len(_table_row(line, separator).replace(" ", "")) > 1
        )
        best = max(votes, key=votes.__getitem__, default="")
        drawn = sum(
            bool(re.search(r"^[^a-z]*[^\s,;\"'\[\]=-]{3}[^a-z]*$", line[:200])) for line in sample
        )
        return best if votes[best] >= min(drawn, 2 * len(sample) // 3) else ""

    def _marked_cells(self, line: int, columns: set[int], mark: str) -> str:
        text = self._lines[line]
        cells = list(re.finditer(_CELLS[self.separator], text))
        for column in sorted(columns, reverse=True):
            cell = cells[column]
            content = cell[0].strip(_PACKING)
            written = cell[0].replace(content, mark, 1) if content else mark
            text = text[: cell.start()] + written + text[cell.end() :]
        return text

    def _marked_characters(self, line: int, columns: set[int], mark: str) -> str:
        row, written, column = self.rows[line], [], 0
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


def _table_row(line: str, separator: str) -> str:
    """One symbol for each cell of the line, or nothing if a cell holds more than that."""
    if separator not in line:
        return ""
    cells = re.findall(_CELLS[" "], line) if separator == " " else line.split(separator)
    row = "".join(map(_cell_symbol, cells))
    if len(row) > len(cells) and row.strip() and len(row) < 2 * len(cells) - 2:
        return "".join(symbol if len(symbol) == 1 else "?" for symbol in map(_cell_symbol, cells))
    return row if len(row) == len(cells) else ""


@lru_cache(maxsize=256)
def _cell_symbol(cell: str) -> str:
    content = cell.strip(_PACKING + "\ufe0f")
    return content[0] if re.fullmatch(r"[0-9][.,]0*(e\+00)?", content) else content or " "


@lru_cache(maxsize=256)
def _shown(letter: str) -> str:
    category = unicodedata.category(letter)
    if category in ("Mn", "Cf"):
        return ""
    wide = unicodedata.east_asian_width(letter) in "WF"
    return (" " if category in ("Zs", "Cc") else letter) * (1 + wide)
