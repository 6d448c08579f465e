"""Published mazes' many looks, and pictures that are no square maze, drawn with Pillow alone."""

import math
import random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageOps

from tests.reading import corpus
from tests.reading.corpus import drawing, jpeg, scaled
from tests.reading.spoilt import photographed, true_route

PITCH, MARGIN = 24, 70


def at(row, col):
    """Where a square lies in `plain`."""
    return np.array([col, row]) * PITCH / 2 + MARGIN + 1


def plain(walls, ink="black", paper="white"):
    return drawing(walls, 2, PITCH - 2, MARGIN, ink, paper)


def over(under, walls):
    return Image.alpha_composite(under.convert("RGBA"), plain(walls, paper=(0, 0, 0, 0)))


def decorated(walls):
    """A frame, a title, clip art that touches the wall, and words at the gaps."""
    picture = plain(walls)
    pen, (width, height) = ImageDraw.Draw(picture), picture.size
    pen.rounded_rectangle([4, 4, width - 5, height - 5], 20, None, "teal", 5)
    pen.text((width / 2, 32), "HELP THE BEE", "black", ImageFont.load_default(26), "mm")
    pen.ellipse([20, 100, MARGIN + 1, 150], "gold", "black", 3)
    pen.regular_polygon((width - 45, height - 100, 26), 5, fill="black")
    pen.text((width - 85, height - 58), "home", "black", ImageFont.load_default(16), "mm")
    return picture


def ruled(walls):
    paper = plain(walls & False)
    for line in range(0, max(walls.shape), 2):
        x, y = at(line, line)
        ImageDraw.Draw(paper).line([x, 0, x, 9999, 0, 9999, 0, y, 9999, y], "#c4d4e4")
    return over(paper, walls)


def routed(walls, colour, width):
    paper = plain(walls & False)
    route = [tuple(at(2 * row + 1, 2 * col + 1)) for row, col in true_route(walls)]
    ImageDraw.Draw(paper).line(route, colour, width, "curve")
    return over(paper, walls)


def scribbled(walls):
    picture, rng = plain(walls), random.Random(walls.size)
    points = [(rng.uniform(0, picture.width), rng.uniform(0, picture.height)) for _ in range(5)]
    ImageDraw.Draw(picture).line(points, "#446", 1)
    return picture


def chequered(walls):
    paper = plain(walls & False)
    for row, col in np.argwhere(np.ones_like(walls[1::2, 1::2])):
        box = [*at(2 * row, 2 * col), *at(2 * row + 2, 2 * col + 2)]
        ImageDraw.Draw(paper).rectangle(box, ["#ddd", "white", "wheat"][(row + col) % 3])
    return over(paper, walls)


def heavy_border(walls):
    rim = walls.copy()
    rim[1:-1, 1:-1] = False
    return over(plain(rim).convert("L").filter(ImageFilter.MinFilter(5)), walls)


def rounded(walls):
    soft = drawing(walls, 8, 16, 30).convert("L").filter(ImageFilter.GaussianBlur(3))
    return soft.point(lambda level: 255 * (level > 128))


def hollow(walls):
    thick = drawing(walls, 8, 18, 30).convert("L")
    return Image.fromarray(np.asarray(thick) | ~np.asarray(thick.filter(ImageFilter.MaxFilter(5))))


def hedges(walls):
    picture = np.asarray(drawing(walls, 12, 12, 24, "#264", "#dca").convert("RGB"))
    grain = np.random.default_rng(0).normal(0, 12, (*picture.shape[:2], 1))
    return Image.fromarray((picture + grain).clip(0, 255).astype(np.uint8))


def tiled(walls):
    picture = drawing(walls, 12, 12, 0, "#223")
    for line in range(0, max(picture.size), 12):
        ImageDraw.Draw(picture).line([line, -1, line, 999, -1, 999, -1, line, 999, line], "#aaa")
    return picture


def curled(walls):
    """Paper that does not lie flat."""
    picture = np.asarray(scaled(plain(walls), 2).convert("L"))
    y, x = np.indices(picture.shape)
    y = y + 14 * np.sin(np.pi * x / picture.shape[1]) * y / len(picture)
    return Image.fromarray(picture[y.astype(int).clip(0, len(picture) - 1), x]).reduce(2)


def segments(walls):
    """The two ends of each wall in `plain`."""
    sides = [(row, col) for row, col in np.argwhere(walls) if (row + col) % 2]
    return [(at(r - r % 2, c - c % 2), at(r + r % 2, c + c % 2)) for r, c in sides]


def penned(walls, jitter=0, colour=lambda x, y: "black", width=2):
    picture = plain(walls & False)
    for ends in segments(walls):
        points = [end + jitter * np.sin(end[::-1] * 7.3 + end * 3.1) for end in ends]
        ImageDraw.Draw(picture).line(np.ravel(points).tolist(), colour(*ends[0]), width)
    return picture


def lettered(walls, word, colour="black", size=11):
    picture, font = plain(walls), ImageFont.load_default(size)
    for number, (row, col) in enumerate(np.ndindex(walls[1::2, 1::2].shape)):
        ImageDraw.Draw(picture).text(at(2 * row + 1, 2 * col + 1), word(number), colour, font, "mm")
    return picture


def dotted(walls, first, radius):
    """A dot on every post, or in every cell."""
    picture = plain(walls)
    for row, col in np.ndindex(walls[first::2, first::2].shape):
        ImageDraw.Draw(picture).circle(at(2 * row + first, 2 * col + first), radius, "black")
    return picture


def plotted(walls):
    """Axes close round the maze, with ticks and numbers."""
    picture = plain(walls)
    pen, (right, bottom) = ImageDraw.Draw(picture), at(*walls.shape)
    pen.rectangle([*at(-1, -1), right, bottom], None, "black")
    for col in range(0, walls.shape[1], 4):
        pen.line([x := at(0, col)[0], bottom, x, bottom + 4], "black")
        pen.text((x, bottom + 12), str(col), "black", anchor="mm")
    return picture


def watermarked(walls):
    paper = plain(walls & False)
    font = ImageFont.load_default(paper.width // 5)
    ImageDraw.Draw(paper).text(np.divide(paper.size, 2), "SAMPLE", "#ccc", font, "mm")
    return over(paper.rotate(30, fillcolor="white"), walls)


def captioned(walls):
    picture = plain(walls)
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(15)
    pen.text(at(0, 0) - (0, 4), "Start here", "black", font, "ls")
    pen.text(at(len(walls) - 0.6, 0), "Name: ____________", "black", font, "la")
    pen.line([20, 40, picture.width - 20, 40], "black", 2)
    return picture


def on_screen(walls):
    screen = ImageOps.expand(plain(walls), (90, 60, 10, 30), "#223")
    ImageDraw.Draw(screen).text((8, 8), "File  Edit  View\n\n\n" + "Layer\n" * 9, "white")
    return screen


def speckled(walls):
    picture = np.asarray(plain(walls).convert("L")) > 128
    return Image.fromarray(picture ^ (np.random.default_rng(0).random(picture.shape) < 0.01))


def creased(walls):
    paper = plain(walls & False)
    ImageDraw.Draw(paper).line([0, paper.height / 2 - 9, paper.width, paper.height / 2], "#ccc", 2)
    return over(paper, walls)


def covered(walls, radius, colour):
    """A sticker on the route, as near as may be to the middle."""
    picture, route = plain(walls), 2 * np.array(true_route(walls)) + 1
    middle = route[abs(2 * route - walls.shape).max(axis=1).argmin()]
    ImageDraw.Draw(picture).circle(at(*middle), radius, colour, "black")
    return picture


def on_carpet(picture, grain=3):
    size = np.multiply(picture.size, 1.4).astype(int)
    pile = np.random.default_rng(0).integers(20, 200, size[::-1] // grain, np.uint8)
    floor = Image.fromarray(pile).resize(size.tolist(), Image.BICUBIC).convert("RGB")
    floor.paste(picture, (size // 7).tolist())
    return floor


def photo(picture, size=1.0, seed=0):
    """Askew, dim and grainy, on a dark table."""
    sheet = ImageOps.expand(scaled(picture.convert("RGB"), 2 * size), int(60 * size), "#543")
    seen = np.asarray(photographed(sheet, ("perspective", "tilt", "shadow"), random.Random(seed)))
    grain = np.random.default_rng(seed).standard_normal(seen.shape, np.float32) * 5
    return jpeg(
        Image.fromarray((seen * np.float32(0.7) + 20 + grain).clip(0, 255).astype(np.uint8)), 80
    )


LOOKS = {
    "decorated": decorated,
    "squared paper": ruled,
    "pen route": lambda walls: routed(walls, "black", 2),
    "highlighter": lambda walls: routed(walls, "yellow", 16),
    "red route": lambda walls: routed(walls, "red", 6),
    "marker route": lambda walls: routed(walls, "black", 5),
    "by hand": lambda walls: penned(walls, 2),
    "rainbow": lambda walls: penned(walls, 0, lambda x, y: f"hsl({(x + y) % 360},90%,50%)", 3),
    "numbered cells": lambda walls: lettered(walls, lambda number: str(number % 100)),
    "a few letters": lambda walls: lettered(walls, lambda n: "SE"[n % 2] * (n % 17 == 0), size=20),
    "posts": lambda walls: dotted(walls, 0, 3),
    "pellets": lambda walls: dotted(walls, 1, 3),
    "plotted": plotted,
    "captioned": captioned,
    "on screen": on_screen,
    "speckled": speckled,
    "drop shadow": lambda walls: over(ImageChops.offset(plain(walls, "#aaa"), 2), walls),
    "thumbnail": lambda walls: jpeg(scaled(plain(walls), 0.3), 75),
    "turned": lambda walls: plain(walls).rotate(25, Image.BICUBIC, True, fillcolor="white"),
    "chequered floor": chequered,
    "heavy border": heavy_border,
    "rounded": rounded,
    "hollow walls": hollow,
    "hedges": hedges,
    "tiles": tiled,
    "pale": lambda walls: plain(walls, "#ddd"),
    "yellow": lambda walls: plain(walls, "yellow"),
    "white on blue": lambda walls: plain(walls, "white", "royalblue"),
    "white blocks": lambda walls: drawing(walls, 8, 8, 0, "white", "black"),
    "white blocks with a margin": lambda walls: drawing(walls, 8, 8, 30, "white", "black"),
    "white paths": lambda walls: drawing(walls, 14, 6, 0),
    "oblong cells": lambda walls: plain(walls).resize(np.multiply(plain(walls).size, (2, 1))),
    "curled": curled,
    "photo": lambda walls: photo(plain(walls), 2),
    "photo of a page": lambda walls: photo(corpus.page(walls)),
    "photo on a carpet": lambda walls: photo(on_carpet(plain(walls))),
    "photo of blocks": lambda walls: photo(drawing(walls, 12, 12, 50), 1.5),
}
# These may hide a wall or look like one.
HAZARDS = {
    "scribbled": scribbled,
    "creased": creased,
    "watermarked": watermarked,
    "blot": lambda walls: covered(walls, 12, "black"),
    "large blot": lambda walls: covered(walls, 30, "black"),
    "sticker": lambda walls: covered(walls, 40, "gold"),
}


def round_maze():
    picture, rng = Image.new("L", (500, 500), "white"), random.Random(1)
    pen = ImageDraw.Draw(picture)
    for radius in range(40, 240, 25):
        for turn in range(0, 360, 15):
            if rng.random() < 0.7:
                pen.arc([250 - radius] * 2 + [250 + radius] * 2, turn, turn + 15, 0, 2)
            if rng.random() < 0.3 and radius > 40:
                ray = np.array([math.cos(math.radians(turn)), math.sin(math.radians(turn))])
                pen.line([*(250 + radius * ray), *(250 + (radius - 25) * ray)], 0, 2)
    return picture


def hexagonal_maze():
    picture, rng = Image.new("L", (500, 450), "white"), random.Random(1)
    for row, col, side in np.ndindex(13, 13, 6):
        centre = complex(40 + 18 * math.sqrt(3) * (col + row % 2 / 2), 50 + 27 * row)
        ends = [centre + 18j * np.exp(1j * math.pi / 3 * turn) for turn in (side, side + 1)]
        if rng.random() < 0.4:
            ImageDraw.Draw(picture).line([(end.real, end.imag) for end in ends], 0, 2)
    return picture


def triangular_maze():
    picture, rng = Image.new("L", (500, 450), "white"), random.Random(1)
    for row, col, side in np.ndindex(14, 14, 3):
        post = complex(40 + 30 * (col + row % 2 / 2), 40 + 26 * row)
        end = post + 30 * np.exp(1j * math.pi / 3 * side)
        if rng.random() < 0.55:
            ImageDraw.Draw(picture).line([post.real, post.imag, end.real, end.imag], 0, 2)
    return picture
