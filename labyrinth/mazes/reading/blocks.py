"""Text mazes in which each character, or each cell of a table, is a wall or a floor square."""

import re
from collections import Counter
from itertools import groupby

import numpy as np

from labyrinth.arrays import Array
from labyrinth.errors import LabyrinthError
from labyrinth.mazes.reading.letters import END_MARKS, TRAILS, has_word, marked_ends, stray_symbol
from labyrinth.mazes.reading.options import ReadOptions
from labyrinth.mazes.reading.outline import gaps_in, is_lattice
from labyrinth.mazes.reading.plan import Plan, not_a_maze
from labyrinth.mazes.reading.sheet import Sheet

WALLS = "█▓▒■▇▉◼⬛🧱#%@Xx1"
_RARER_WALLS = "*░WHOo+"  # These are walls only where no other symbol is.
_FLOORS = " .0-_·░□◻⬜"
_NAME_WALLS = "Name every wall character with --wall"


def read_moving_ai(sheet: Sheet, options: ReadOptions) -> Plan | None:
    """A map with the header of the Moving AI benchmarks, in which S and G are terrain."""
    rows = {line: row.strip(' ",;') for line, row in enumerate(sheet.rows) if row.strip(' ",;')}
    texts = [row.lower() for row in list(rows.values())[:20]]
    header = " ".join(texts[: texts.index("map")]) if "map" in texts else ""
    sizes = [re.search(rf"\b{side}\s+(\d{{1,9}})\b", header) for side in ("height", "width")]
    if not (sizes[0] and sizes[1]):
        return None
    height, width = int(sizes[0][1]), int(sizes[1][1])
    lines = list(rows)[texts.index("map") + 1 :][:height]
    if not lines or [len(rows[line]) for line in lines].count(width) != height:
        raise LabyrinthError(
            f"the map is not the {height} rows of {width} that its header says. Mend one of them."
        )
    symbols = np.array([rows[line] for line in lines]).view("U1").reshape(height, width)
    walls = np.isin(symbols, list(options.wall or "@OTWotw"))
    xs = sheet.rows[lines[0]].find(rows[lines[0]]) + np.arange(width)
    return Plan("a Moving AI map", "square", walls, np.array(lines), xs)


def read_blocks(sheet: Sheet, drawn: Counter[str], options: ReadOptions) -> Plan:
    """`drawn` counts the symbols on the lines that hold no writing."""
    wall = options.wall or _likeliest_wall(drawn)
    floors = [symbol for symbol in _FLOORS if symbol not in wall]
    floor = max(floors, key=lambda symbol: drawn[symbol] * (1 if symbol == " " else 8))
    lines, columns = _extent(sheet, wall, floors)
    symbols = sheet.symbols(lines, columns)
    step = _square_width(symbols, wall)
    first_columns = symbols[:, ::step]
    floor = max(floors, key=lambda symbol: np.count_nonzero(first_columns == symbol))
    lines, symbols = _without_blank_rows(lines, symbols, np.isin(first_columns, list(wall)))
    present = _checked_symbols(sheet, lines, symbols[:, ::step], wall, floor, options)
    if wall == "1" and not options.wall and _zero_is_wall(symbols[:, ::step], options):
        wall, floor = "0", "1"
    present |= set("".join(sheet.rows[line][columns] for line in lines)) & set(END_MARKS)
    start, goal = marked_ends(
        symbols, present - {*wall, floor}, lambda y, x: (y, x // step), options.goal is not None
    )
    walls = np.isin(symbols[:, ::step], list(wall))
    xs = np.arange(columns.start, columns.stop, step)
    style = f"{'a table' if sheet.separator else 'blocks'} with '{wall}' for wall"
    return Plan(style, "square", walls, np.array(lines), xs, start, goal)


def _likeliest_wall(drawn: Counter[str]) -> str:
    common, rarer = (max(symbols, key=drawn.__getitem__) for symbols in (WALLS, _RARER_WALLS))
    if drawn[common] <= 2 < drawn[rarer] and not drawn["0"]:
        return rarer
    if drawn[common] or drawn["0"]:
        return common if drawn[common] else "1"
    raise LabyrinthError(
        "it does not look like a maze, as it has no rows of walls. "
        "If its walls are an unusual character, name that with --wall."
    )


def _extent(sheet: Sheet, wall: str, floors: list[str]) -> tuple[list[int], slice]:
    """The lines and columns of the maze, without titles above it or labels beside it."""
    known = wall + "".join(floors).strip()
    ink = re.compile(f"[{re.escape(known)}]")
    solid = re.compile(f"[{re.escape(wall + '.0⬜')}]")
    plain = [row for row in sheet.rows if solid.search(row) and not has_word(row, known)]
    walled = [row for row in plain if any(symbol in row for symbol in wall)] or plain
    if not walled:
        raise not_a_maze(f"it has no rows of {wall!r} without writing in them")
    # Marks widen the maze only where they stand in for floor, not as labels beside a gap.
    filled = not any(" " in row.strip() for row in walled)
    body = re.compile(f"[{re.escape(known + END_MARKS + TRAILS if filled else known)}]")
    left = min(match.start() for row in walled if (match := body.search(row)))
    right = max(len(row) - match.start() for row in walled if (match := body.search(row[::-1])))
    rows = {line: row[left:right] for line, row in enumerate(sheet.rows) if row[left:right].strip()}
    usual = Counter("".join(walled))
    usual_ink = "".join(symbol for symbol in known if usual[symbol] or symbol in wall + ".")

    def is_drawn(line: int) -> bool:
        row = rows[line]
        if has_word(row, known) and len(ink.findall(row)) < 0.8 * len(row.replace(" ", "")):
            return False
        return any(symbol in row for symbol in usual_ink) and not has_word(row[:3], known)

    stretches = [list(lines) for drawn, lines in groupby(rows, is_drawn) if drawn]
    *others, lines = sorted(stretches, key=len) or [[]]
    if not lines or (len(lines) < 3 and len(rows) > 3 * len(lines)):
        raise not_a_maze("it has no rows of walls that run on unbroken by writing")
    if others and len(others[-1]) > 1:
        raise LabyrinthError(
            f"there are walls from line {lines[0] + 1} and others from line {others[-1][0] + 1}, "
            "with writing between. Keep one maze in the file."
        )
    # A line of sizes, such as `11 11`, is shorter than the rows that follow it.
    if len(lines) > 2 and re.fullmatch(r"\d+[ x]\d+", rows[lines[0]].strip()):
        lines = lines[1:] if " " not in rows[lines[1]].strip() or "1" not in wall else lines
    return list(range(lines[0], lines[-1] + 1)), slice(left, right)


def _square_width(symbols: Array, wall: str) -> int:
    """How many columns a square takes: `##` or `# ` for each wall makes it look square."""
    walls = np.isin(symbols, list(wall))
    if walls.shape[1] > 3 and (symbols[:, 1::2] == " ").all():
        return 2
    across = np.flatnonzero(np.diff(walls, axis=1).any(axis=0)) + 1
    down = np.flatnonzero(np.diff(walls, axis=0).any(axis=1)) + 1
    width = int(np.gcd.reduce([*across, walls.shape[1]]))
    height = int(np.gcd.reduce([*down, walls.shape[0]]))
    return width if 1 < width <= 4 and height == 1 and walls.shape[1] > 2 * width else 1


def _without_blank_rows(lines: list[int], symbols: Array, walls: Array) -> tuple[list[int], Array]:
    """Drop empty lines, unless one is a corridor that runs straight from gap to gap."""
    kept = (symbols != " ").any(axis=1)
    if (~kept).sum() == 1 and is_lattice(walls):
        return lines, symbols
    return np.array(lines)[kept].tolist(), symbols[kept]


def _checked_symbols(
    sheet: Sheet, lines: list[int], squares: Array, wall: str, floor: str, options: ReadOptions
) -> set[str]:
    rows = np.ascontiguousarray(squares).view(f"U{squares.shape[1]}").ravel().tolist()
    allowed = {*wall, floor, " ", *END_MARKS, *TRAILS}
    for line, row in zip(lines, rows, strict=True):
        if not options.wall and (unknown := set(row) - allowed):
            raise stray_symbol(sheet, line, min(unknown), _NAME_WALLS)
        if floor != " " and row != row.strip():
            raise LabyrinthError(f"line {line + 1} is shorter than the other rows. Fill it in.")
    counts = Counter("".join(rows)) if not options.wall else Counter()
    for symbol in set("XxTt@") - set(wall):
        if counts[symbol] > 1:  # One is a mark, but many are a second kind of wall or a trail.
            line = next(line for line, row in zip(lines, rows, strict=True) if symbol in row)
            raise stray_symbol(sheet, line, symbol, _NAME_WALLS)
    return set("".join(rows))


def _zero_is_wall(squares: Array, options: ReadOptions) -> bool:
    """1 is wall by custom, but some programs draw their walls, outer wall and all, with 0."""
    zeros = squares == "0"
    if min(zeros.shape) < 3 or not zeros[[0, 0, -1, -1], [0, -1, 0, -1]].all():
        return False
    gaps = gaps_in(zeros, np.ones_like(zeros))
    thick = zeros[:-1, :-1] & zeros[:-1, 1:] & zeros[1:, :-1] & zeros[1:, 1:]
    if sum(map(len, gaps)) > 2 or thick.any():
        return False
    given = [end for end in (options.start, options.goal) if end]
    on_zero = [
        zeros[end] for end in given if 0 <= end[0] < len(zeros) and 0 <= end[1] < len(zeros.T)
    ]
    if on_zero:
        return not any(on_zero)
    if len(gaps) == 2 and np.isin(squares[1:-1, 1:-1], ["0", "1", ".", "*"]).all():
        return True
    raise LabyrinthError("either 0 or 1 could be its wall. Give --wall 0 or --wall 1.")
