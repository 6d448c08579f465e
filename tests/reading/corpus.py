"""Mazes in many styles, made without any of the package's code."""

import io
import random

import numpy as np
from PIL import Image, ImageDraw, ImageFont

SIZES = [(1, 1), (1, 5), (5, 1), (2, 2), (3, 7), (7, 3), (12, 15)]
BOX = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"  # Indexed by arms: up 1, right 2, down 4, left 8.


def squares(rows, cols, seed=0, gaps="ends", loops=0, mask=None):
    """A random maze as (2 rows + 1) by (2 cols + 1) squares, true at walls."""
    rng = random.Random(f"{rows} {cols} {seed}")
    cells = [(r, c) for r in range(rows) for c in range(cols) if mask is None or mask[r, c]]
    walls = np.zeros((2 * rows + 1, 2 * cols + 1), bool)
    for r, c in cells:
        walls[2 * r : 2 * r + 3, 2 * c : 2 * c + 3] = True
    walls[1::2, 1::2] = False
    unseen, active = set(cells[1:]), cells[:1]
    while active:
        r, c = cell = active[-1] if rng.random() < 0.7 else rng.choice(active)
        near = [n for n in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)) if n in unseen]
        if near:
            active.append(step := rng.choice(near))
            unseen.remove(step)
            walls[r + step[0] + 1, c + step[1] + 1] = False
        else:
            active.remove(cell)
    for _ in range(loops):
        walls[2 * rng.randrange(rows) + 1, 2 * rng.randrange(1, cols)] = False
    (top, left), (bottom, right) = 2 * np.array(cells[0]) + 1, 2 * np.array(cells[-1]) + 1
    if gaps == "ends":
        walls[top - 1, left] = walls[bottom + 1, right] = False
    elif gaps == "sides":
        walls[top, left - 1] = walls[bottom, right + 1] = False
    return walls


def disc(size):
    y, x = np.indices((size, size)) - (size - 1) / 2
    return np.hypot(y, x) <= size / 2


def cell_openings(walls):
    """The open sides of each cell: north 1, east 2, south 4, west 8."""
    free = ~walls
    free[[0, -1]] = free[:, [0, -1]] = False
    return free[:-1:2, 1::2] + 2 * free[1::2, 2::2] + 4 * free[2::2, 1::2] + 8 * free[1::2, :-1:2]


def blocks(walls, wall="█", floor=" ", between="", marks=()):
    rows = [[wall if square else floor for square in row] for row in walls]
    for (row, col), mark in dict(marks).items():
        rows[row][col] = mark
    return "".join(between.join(row) + "\n" for row in rows)


def arms(walls, row, col):
    padded = np.pad(walls, 1)
    around = padded[row : row + 3, col : col + 3]
    return around[0, 1] + 2 * around[1, 2] + 4 * around[2, 1] + 8 * around[1, 0]


def thin(walls, width=2, post="+", height=1, marks=()):
    """`+--+` text, or box drawing when there is no post."""
    level, upright = "-|" if post else "─│"
    lines = []
    for row, squares in enumerate(walls):
        line = ""
        for col, wall in enumerate(squares):
            if row % 2 == 0 and col % 2 == 0:
                line += post or BOX[arms(walls, row, col)]
            elif col % 2 == 0:
                line += upright if wall else " "
            else:
                line += level * width if wall else dict(marks).get((row, col), "").center(width)
        lines += [line + "\n"] * (height if row % 2 else 1)
    return "".join(lines)


def underscores(walls, width=1):
    lines = []
    for row in range(0, len(walls), 2):
        bars = ["|" if row and wall else " " for wall in walls[row - 1, ::2]]
        floors = [("_" if wall else " ") * width for wall in walls[row, 1::2]]
        lines.append("".join(map(str.__add__, bars, [*floors, "\n"])))
    return "".join(lines)


def drawing(walls, wall=2, corridor=14, margin=10, ink="black", paper="white", posts=False):
    if not posts:
        walls = walls.copy()
        for row, col in np.ndindex(walls[::2, ::2].shape):
            walls[2 * row, 2 * col] = arms(walls, 2 * row, 2 * col) > 0
    for axis in (0, 1):
        walls = walls.repeat(np.resize([wall, corridor], walls.shape[axis]), axis)
    stencil = Image.fromarray(np.pad(walls, margin))
    picture = Image.new("RGBA", stencil.size, paper)
    picture.paste(ink, mask=stencil)
    return picture


def scaled(picture, factor, resample=Image.Resampling.LANCZOS):
    return picture.resize([round(side * factor) for side in picture.size], resample)


def jpeg(picture, quality=30):
    file = io.BytesIO()
    picture.convert("RGB").save(file, "JPEG", quality=quality)
    return Image.open(file)


def page(walls):
    """An A4 page at 100 dpi with a title, labels at the gaps, references and a footer."""
    rows, cols = walls.shape[0] // 2, walls.shape[1] // 2
    pitch = min(680 // cols, 800 // rows, 200)
    maze = drawing(walls, 2, pitch - 2, 0)
    sheet = Image.new("RGBA", (827, 1169), "white")
    left, top = (827 - maze.width) // 2, 180
    sheet.paste(maze, (left, top))
    pen = ImageDraw.Draw(sheet)

    def write(x, y, words, size, colour="black"):
        pen.text((x, y), words, colour, ImageFont.load_default(size), "mm")

    write(413, 70, "The Great Maze", 44)
    write(413, 125, "Find the way from Start to Finish, without crossing a wall.", 16)
    write(413, 1130, "Puzzle 7F3K-92QD", 12)
    inner = np.argwhere(walls[1::2, ::2])
    write(left + (inner[0, 1] + 0.5) * pitch, top - 10, "Start", 14)
    write(left + (inner[-1, 1] - 0.5) * pitch, top + maze.height + 10, "Finish", 14)
    for row in range(rows):
        write(left - 10, top + (row + 0.5) * pitch, str(row + 1), 8, "grey")
    return sheet
