"""Finding the walls of a typed maze: blocks, tables, Moving AI maps and thin walls."""

import re
from collections import Counter
from functools import partial
from itertools import groupby
from string import digits

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.maze.options import ReadOptions
from labyrinth.kinds.maze.reading.characters import (
    END_MARKS,
    TRAILS,
    TextGrid,
    has_word,
    is_wide,
    marked_ends,
    span_of,
)
from labyrinth.kinds.maze.reading.walls import (
    MarkedEnd,
    WallMap,
    cell_at,
    gaps_in,
    is_lattice,
    not_a_maze,
    with_midpoints,
)

_WALLS = "█▓▒■▇▉◼⬛🧱#%@Xx1"
_RARER_WALLS = "*░WHOo+"  # These are walls only where no other symbol is.
_FLOORS = " .0-_·░□◻⬜"
_NO_WALLS = "it does not look like a maze, as it has no rows of walls"
_LEVEL = "-=–—−─━═"
_UPRIGHT = "|¦│┃║"
_JOINTS = "".join(sorted(set(map(chr, range(0x2500, 0x2580))) - {*_LEVEL, *_UPRIGHT}))
_POSTS = "+oO.*#:·•"
_STROKES = _LEVEL + _UPRIGHT + _JOINTS + "_+"


def walls_of_text(typed: TextGrid, options: ReadOptions) -> WallMap:
    if not any(row.strip() for row in typed.rows):
        raise not_a_maze("it is empty")
    if options.wall and re.search(r"\s", options.wall):
        raise LabyrinthError("a space is always floor. Give --wall without one.")
    if maze := _read_moving_ai(typed, options):
        return maze
    drawn = Counter("".join(row for row in typed.rows if not has_word(row, digits + "WH")))
    strokes, blocks = (sum(drawn[symbol] for symbol in symbols) for symbols in (_STROKES, _WALLS))
    if not options.wall and strokes > blocks and _has_thin_walls(typed, drawn):
        return _read_thin_walls(typed, drawn, options)
    return _read_blocks(typed, drawn, options)


def _read_moving_ai(typed: TextGrid, options: ReadOptions) -> WallMap | None:
    """A map with the header of the Moving AI benchmarks, in which S and G are terrain."""
    rows = {line: row.strip(' ",;') for line, row in enumerate(typed.rows) if row.strip(' ",;')}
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
    xs = typed.rows[lines[0]].find(rows[lines[0]]) + np.arange(width)
    return WallMap("a Moving AI map", "square", walls, np.array(lines), xs)


def _read_blocks(typed: TextGrid, drawn: Counter[str], options: ReadOptions) -> WallMap:
    """A maze with a symbol for each square. `drawn` counts the symbols outside any writing."""
    wall = options.wall or _likeliest_wall(drawn)
    floors = [symbol for symbol in _FLOORS + "1" * (wall == "0") if symbol not in wall]
    lines, columns = _extent_of_blocks(typed, wall, floors)
    symbols = typed.symbols(lines, columns)
    step = 1 if typed.separator else _square_width(symbols, wall)
    lines, symbols = _without_blank_rows(lines, symbols, np.isin(symbols[:, ::step], list(wall)))
    squares = symbols[:, ::step]
    floor = max(floors, key=lambda symbol: np.count_nonzero(squares == symbol))
    xs = np.arange(columns.start, columns.stop, step)
    if not options.wall:
        _check_rows(typed, lines, xs, squares, wall, floor)
        if wall == "1" and _zero_is_wall(squares, options):
            wall, floor = "0", "1"
    present = set("".join(typed.rows[line][columns] for line in lines)) - set(wall)
    if " " not in present and wall != "%":  # Pacman's dots are goals, however many.
        present.discard(floor)
    start, goal = marked_ends(
        symbols, present, lambda y, x: (y, x // step), options.goal is not None
    )
    walls = np.isin(squares, list(wall))
    style = f"{'a table' if typed.separator else 'blocks'} with '{wall}' for wall"
    return WallMap(style, "square", walls, np.array(lines), xs, start, goal)


def _likeliest_wall(drawn: Counter[str]) -> str:
    common, rarer = (max(symbols, key=drawn.__getitem__) for symbols in (_WALLS, _RARER_WALLS))
    if drawn[common] <= 2 < drawn[rarer] and not drawn["0"]:
        return rarer
    if drawn[common] or drawn["0"]:
        return common if drawn[common] else "1"
    raise LabyrinthError(f"{_NO_WALLS}. If its walls are an unusual character, give it as --wall.")


def _extent_of_blocks(typed: TextGrid, wall: str, floors: list[str]) -> tuple[list[int], slice]:
    """The lines and columns of the maze, without titles above it or labels beside it."""
    known = wall + "".join(floors).strip()
    unworded = known + digits * wall.isdigit()
    solid = re.compile(f"[{re.escape(wall + '.0⬜')}]")
    plain = [row for row in typed.rows if solid.search(row) and not has_word(row, unworded)]
    walled = [row for row in plain if any(symbol in row for symbol in wall)] or plain
    if not walled:
        raise not_a_maze(_NO_WALLS)
    # Beyond an outer wall a mark is only a label, but on open ground it is a square.
    bordered = max(sum(map(row.count, wall)) / len(row.strip()) for row in walled[:2]) > 0.6
    marks = "" if bordered and any(" " in row.strip() for row in walled) else END_MARKS + TRAILS
    marked = [
        row for row in typed.rows if set(row) <= {*known, *marks, " "} and set(row) & {*marks}
    ]
    columns = span_of(walled + marked, known + marks)
    rows = {line: row[columns] for line, row in enumerate(typed.rows) if row[columns].strip()}
    usual = set("".join(walled)) & set(known) | {*wall, "."}

    def is_writing(line: int) -> bool:
        row = rows[line].replace(" ", "")
        full = len(rows[line].rstrip()) == columns.stop - columns.start
        drawn = sum(map(row.count, usual)) >= (0.6 if full else 0.8) * len(row)
        return not drawn and has_word(typed.rows[line], unworded, columns)

    stretches = [
        [line for line in lines if not usual.union(marks).isdisjoint(rows[line])]
        for writing, lines in groupby(rows, is_writing)
        if not writing
    ]
    lines = _longest(stretches, sum(bool(row.strip()) for row in typed.rows))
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
    typed: TextGrid, lines: list[int], xs: Array, squares: Array, wall: str, floor: str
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
            f"{typed.quote(lines[y], xs[x])} could be wall or floor. "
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
    """Whether 0 is wall in this table. By custom it is 1, unless 0 forms an outer wall."""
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


def _has_thin_walls(typed: TextGrid, drawn: Counter[str]) -> bool:
    posts_and_rails = re.compile(rf"([{_POSTS}])[{_LEVEL}]+\1")
    return any(drawn[symbol] for symbol in _UPRIGHT + _JOINTS + "─") or (
        drawn["+"] + drawn["o"] > 3 and any(map(posts_and_rails.search, typed.rows))
    )


def _read_thin_walls(typed: TextGrid, drawn: Counter[str], options: ReadOptions) -> WallMap:
    underscores = drawn["_"] > sum(drawn[symbol] for symbol in _LEVEL + _JOINTS)
    posts = "" if underscores else _post_symbols(typed, drawn)
    lines, columns = _extent_of_thin_walls(typed, posts)
    symbols = typed.symbols(lines, columns)
    line_ys, line_xs = _wall_lines(symbols, posts)
    walls, misplaced = _walls(symbols, line_ys, line_xs, posts)
    if misplaced.any():
        y, x = np.argwhere(misplaced)[0]
        raise LabyrinthError(
            f"{typed.quote(lines[y], columns.start + x)} does not fit the grid of walls. "
            "Line the walls up in a font of fixed width, and draw each one whole or not at all."
        )
    ys, xs = with_midpoints(line_ys), with_midpoints(line_xs)
    if underscores:  # An underscore is the bottom of the cell that it stands in.
        ys[1::2] = np.maximum(ys[1::2], line_ys[:-1] + 1)
    symbols[np.ix_(line_ys, line_xs)] = " "
    present = set(symbols.ravel().tolist()) & set(END_MARKS + ".")
    start, goal = marked_ends(symbols, present, partial(cell_at, ys, xs), options.goal is not None)
    if not (start or goal):
        start, goal = _labelled_ends(typed, lines, columns, ys, xs)
    style = {"": "underscores", _JOINTS: "box drawing"}.get(posts, f"'{posts}' posts")
    ys, xs = np.array(lines)[ys], xs + columns.start
    return WallMap(f"thin walls ({style})", "cell", walls, ys, xs, start, goal)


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

    known = np.isin(symbols, list(" " + _STROKES + END_MARKS + TRAILS))
    misplaced = upright & ~on_column | (on_column ^ on_row) & ~known
    misplaced[0] &= bool(posts)  # Above the underscores there is room for a label.
    misplaced |= level & ~on_row & bool(posts)
    misplaced[np.ix_(ys[:-1] + 1, xs)] |= walls[1::2, ::2] & ~(walls[:-1:2, ::2] & walls[2::2, ::2])
    first, last = np.ix_(ys[1:-1], xs[:-1] + 1), np.ix_(ys[1:-1], xs[1:] - 1)
    misplaced[first] |= level[first] != level[last]
    return walls, misplaced


def _strokes(symbols: Array, posts: str) -> tuple[Array, Array]:
    return np.isin(symbols, list(_UPRIGHT)), np.isin(symbols, list(_LEVEL if posts else "_"))


def _post_symbols(typed: TextGrid, drawn: Counter[str]) -> str:
    beside_rail = Counter(re.findall(rf"[{_LEVEL}]([{_POSTS}])", "\n".join(typed.rows)))
    if sum(drawn[symbol] for symbol in _JOINTS) >= beside_rail.total():
        return _JOINTS
    return str(beside_rail.most_common(1)[0][0])


def _extent_of_thin_walls(typed: TextGrid, posts: str) -> tuple[list[int], slice]:
    """The lines and columns of the maze, without titles, labels or blank lines."""
    box = "─━═" if posts == _JOINTS else ""
    columns = span_of((row for row in typed.rows if not has_word(row)), posts + box + _UPRIGHT)
    rows = {line: row[columns] for line, row in enumerate(typed.rows) if row[columns].strip()}
    edge = re.compile(f"[{re.escape(posts + box + _UPRIGHT * bool(box) or '_|')}]")
    within = slice(columns.start, columns.stop - 1)
    edges = [
        line
        for line, row in rows.items()
        if edge.search(row) and not has_word(typed.rows[line], within=within)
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
    typed: TextGrid, lines: list[int], columns: slice, ys: Array, xs: Array
) -> tuple[MarkedEnd | None, MarkedEnd | None]:
    """The cells beside two words next to the side walls, if one of the words is Start."""
    labels = []
    for y, line in enumerate(lines):
        before, after = typed.rows[line][: columns.start], typed.rows[line][columns.stop - 1 :]
        for x, beside in ((0, before[-20:]), (xs[-1], after[:20])):
            for word in re.findall(r"[^\W\d_]{3,}", beside):
                labels.append(MarkedEnd((cell_at(ys, xs, y, x),), f"'{word}'"))
    labels.sort(key=lambda label: label.source.lower() != "'start'")
    if len(labels) == 2 and labels[0].source.lower() == "'start'":
        return labels[0], labels[1]
    return None, None
