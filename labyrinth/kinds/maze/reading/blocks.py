"""Text mazes in which each character, or each cell of a table, is a wall or a floor square."""

import re
from collections import Counter
from itertools import groupby
from string import digits

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.maze.reading.letters import END_MARKS, TRAILS, has_word, marked_ends
from labyrinth.kinds.maze.reading.options import ReadOptions
from labyrinth.kinds.maze.reading.outline import gaps_in, is_lattice
from labyrinth.kinds.maze.reading.plan import Plan, not_a_maze
from labyrinth.kinds.maze.reading.sheet import Sheet, is_wide, span_of

WALLS = "█▓▒■▇▉◼⬛🧱#%@Xx1"
_RARER_WALLS = "*░WHOo+"  # These are walls only where no other symbol is.
_FLOORS = " .0-_·░□◻⬜"
_NO_WALLS = "it does not look like a maze, as it has no rows of walls"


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
    floors = [symbol for symbol in _FLOORS + "1" * (wall == "0") if symbol not in wall]
    lines, columns = _extent(sheet, wall, floors)
    symbols = sheet.symbols(lines, columns)
    step = 1 if sheet.separator else _square_width(symbols, wall)
    lines, symbols = _without_blank_rows(lines, symbols, np.isin(symbols[:, ::step], list(wall)))
    squares = symbols[:, ::step]
    floor = max(floors, key=lambda symbol: np.count_nonzero(squares == symbol))
    xs = np.arange(columns.start, columns.stop, step)
    if not options.wall:
        _check_rows(sheet, lines, xs, squares, wall, floor)
        if wall == "1" and _zero_is_wall(squares, options):
            wall, floor = "0", "1"
    present = set("".join(sheet.rows[line][columns] for line in lines)) - set(wall)
    if " " not in present and wall != "%":  # Pacman's dots are goals, however many.
        present.discard(floor)
    start, goal = marked_ends(
        symbols, present, lambda y, x: (y, x // step), options.goal is not None
    )
    walls = np.isin(squares, list(wall))
    style = f"{'a table' if sheet.separator else 'blocks'} with '{wall}' for wall"
    return Plan(style, "square", walls, np.array(lines), xs, start, goal)


def _likeliest_wall(drawn: Counter[str]) -> str:
    common, rarer = (max(symbols, key=drawn.__getitem__) for symbols in (WALLS, _RARER_WALLS))
    if drawn[common] <= 2 < drawn[rarer] and not drawn["0"]:
        return rarer
    if drawn[common] or drawn["0"]:
        return common if drawn[common] else "1"
    raise LabyrinthError(f"{_NO_WALLS}. If its walls are an unusual character, give it as --wall.")


def _extent(sheet: Sheet, wall: str, floors: list[str]) -> tuple[list[int], slice]:
    """The lines and columns of the maze, without titles above it or labels beside it."""
    known = wall + "".join(floors).strip()
    unworded = known + digits * wall.isdigit()
    solid = re.compile(f"[{re.escape(wall + '.0⬜')}]")
    plain = [row for row in sheet.rows if solid.search(row) and not has_word(row, unworded)]
    walled = [row for row in plain if any(symbol in row for symbol in wall)] or plain
    if not walled:
        raise not_a_maze(_NO_WALLS)
    # Beyond an outer wall a mark is only a label, but on open ground it is a square.
    bordered = max(sum(map(row.count, wall)) / len(row.strip()) for row in walled[:2]) > 0.6
    marks = "" if bordered and any(" " in row.strip() for row in walled) else END_MARKS + TRAILS
    marked = [
        row for row in sheet.rows if set(row) <= {*known, *marks, " "} and set(row) & {*marks}
    ]
    columns = span_of(walled + marked, known + marks)
    rows = {line: row[columns] for line, row in enumerate(sheet.rows) if row[columns].strip()}
    usual = set("".join(walled)) & set(known) | {*wall, "."}

    def is_writing(line: int) -> bool:
        row = rows[line].replace(" ", "")
        full = len(rows[line].rstrip()) == columns.stop - columns.start
        drawn = sum(map(row.count, usual)) >= (0.6 if full else 0.8) * len(row)
        return not drawn and has_word(sheet.rows[line], unworded, columns)

    stretches = [
        [line for line in lines if not usual.union(marks).isdisjoint(rows[line])]
        for writing, lines in groupby(rows, is_writing)
        if not writing
    ]
    lines = _longest(stretches, sum(bool(row.strip()) for row in sheet.rows))
    # A line of sizes, such as `11 11`, may come first.
    if len(lines) > 2 and re.fullmatch(r"\d+[ x]\d+", rows[lines[0]].strip()):
        lines = lines[1:] if " " not in rows[lines[1]].strip() or "1" not in wall else lines
    return list(range(lines[0], lines[-1] + 1)), columns


def _longest(stretches: list[list[int]], lines_in_all: int) -> list[int]:
    """The stretch of lines that is the maze, provided that nothing rivals it."""
    *others, lines = sorted(stretches, key=len) or [[]]
    if not lines or (len(lines) < 7 and lines_in_all > 3 * len(lines) + 1):
        raise not_a_maze(_NO_WALLS)
    if others and len(others[-1]) > 1:
        raise LabyrinthError(
            f"it does not look like one maze, as writing parts the walls in line {lines[0] + 1} "
            f"from those in line {others[-1][0] + 1}. Keep a single maze in the file."
        )
    return lines


def _square_width(symbols: Array, wall: str) -> int:
    """How many columns a square takes: `##` or `# ` for each wall makes it look square."""
    walls = np.isin(symbols[(symbols != " ").any(axis=1)], list(wall))
    if is_wide(wall[0]) or (walls.shape[1] > 3 and (symbols[:, 1::2] == " ").all()):
        return 2
    across = np.flatnonzero(np.diff(walls, axis=1).any(axis=0)) + 1
    down = np.flatnonzero(np.diff(walls, axis=0).any(axis=1)) + 1
    width = int(np.gcd.reduce([*across, walls.shape[1]]))
    height = int(np.gcd.reduce([*down, walls.shape[0]]))
    stretched = 1 < width <= min(4, walls.shape[1] // 3) and height != width
    walled = walls[:, 0].mean() > 0.6 and walls[:, -1].mean() > 0.6
    return width if stretched and walled and wall != "1" else 1


def _without_blank_rows(lines: list[int], symbols: Array, walls: Array) -> tuple[list[int], Array]:
    """Drop empty lines, unless one is a corridor that runs straight from gap to gap."""
    kept = (symbols != " ").any(axis=1)
    if (~kept).sum() == 1 and is_lattice(walls):
        return lines, symbols
    return np.array(lines)[kept].tolist(), symbols[kept]


def _check_rows(
    sheet: Sheet, lines: list[int], xs: Array, squares: Array, wall: str, floor: str
) -> None:
    """Refuse symbols that could be a second kind of wall, and holes where floor is not blank."""
    # One of these letters is a mark, but many are a kind of wall or a trail.
    repeated = [symbol for symbol in "XxTt@" if np.count_nonzero(squares == symbol) > 1]
    allowed = {*END_MARKS, *TRAILS, " "}.difference(repeated) | {*wall, floor}
    if len(strays := np.argwhere(~np.isin(squares, list(allowed)))):
        y, x = strays[0]
        if len(lines) < 3:
            raise not_a_maze(_NO_WALLS)
        raise LabyrinthError(
            f"{sheet.quote(lines[y], xs[x])} could be wall or floor. "
            "Replace it, or name every wall character with --wall."
        )
    blank = squares == " "
    # With spaces between them, dots are a trail or food.
    filled = floor != " " and not (floor == "." and (blank[:, :-1] & ~blank[:, 1:]).any())
    if filled and blank.any():
        y, x = np.argwhere(blank)[0]
        raise LabyrinthError(
            f"line {lines[y] + 1} has no square in column {xs[x] + 1}. Fill it in."
        )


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
