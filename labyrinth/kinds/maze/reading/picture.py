"""Reading a picture as pixels, blocks or lines, in whichever shade gives a maze."""

from dataclasses import replace
from itertools import product

import cv2
import numpy as np
from PIL import Image, ImageDraw

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, excerpt, plural
from labyrinth.geometry.pixels import (
    bounds,
    is_paint,
    max_channel,
    parts,
    quantiles,
    ring,
    runs,
    stroke,
)
from labyrinth.kinds.maze.options import ReadOptions
from labyrinth.kinds.maze.reading.ends import with_marks, with_signs
from labyrinth.kinds.maze.reading.lines import read_lines
from labyrinth.kinds.maze.reading.page import Upright, views
from labyrinth.kinds.maze.reading.walls import (
    WallMap,
    gaps_in,
    has_outer_wall,
    inside_of,
    is_lattice,
    not_a_maze,
)

Found = list[WallMap | LabyrinthError]  # Each maze on the page, or why it cannot be read.
_ROUTE_COLOUR = (235, 0, 140, 255)


def walls_of_picture(picture: Image.Image, options: ReadOptions) -> WallMap:
    shade = options.wall and options.wall.lower()
    if shade not in (None, "dark", "light"):
        raise LabyrinthError(f"--wall {excerpt(options.wall)} is for text. Give dark or light.")
    found = _mazes(_flattened(picture), shade)
    if not 1 <= (options.maze or len(found) == 1) <= len(found):
        count = plural(len(found), "maze")
        raise LabyrinthError(f"it shows {count}. Choose with --maze N, from 1 along each row.")
    maze = found[(options.maze or 1) - 1]
    if isinstance(maze, LabyrinthError):
        raise maze
    other = "dark" if "light" in maze.style else "light"
    advice = "" if shade else f" If the walls are {other}, give --wall {other}."
    return replace(maze, advice=advice)


def marked_picture(picture: Image.Image, maze: WallMap, route: Array | None) -> Image.Image:
    marked = _flattened(picture).convert("RGBA")
    if route is None:
        return marked
    points = [(x, y) for y, x in maze.positions(route).astype(int).tolist()]
    steps = np.hypot(*np.diff(maze.positions(route), axis=0).T)
    radius, pen = int(0.14 * min(steps, default=maze.pitch)), ImageDraw.Draw(marked)
    pen.line(points + points[-1:], _ROUTE_COLOUR, 2 * radius + 1)
    for x, y in points if radius else ():
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), _ROUTE_COLOUR)
    return marked


def _flattened(picture: Image.Image) -> Image.Image:
    """The picture on white, or on black if it is a light drawing with no background."""
    alpha = picture.getchannel("A")
    if alpha.getextrema() == (255, 255):
        return picture.convert("RGB")
    shown = picture.convert("L").histogram(alpha)
    paper = Image.new("RGB", picture.size, "white" if 20 * sum(shown[:170]) > sum(shown) else 0)
    paper.paste(picture, mask=alpha)
    return paper


def _mazes(picture: Image.Image, shade: str | None) -> Found:
    """Every maze in the picture. Each way of reading is tried until one gives a tidy maze."""
    colours, grey = np.asarray(picture), np.asarray(picture.convert("L"))
    darkest, lightest = quantiles(grey, 0.0002, 0.9998).tolist()
    if lightest - darkest < 16:
        raise not_a_maze("the picture is blank")
    dark = grey <= (darkest + lightest) // 2
    likely = shade or _wall_shade(dark)
    pixels = _read_pixels(colours, dark if likely == "dark" else ~dark, likely)
    if pixels and (has_outer_wall(pixels.walls) or picture.getcolors(64)):
        return [with_marks(pixels, colours)]
    # Blocks with no outer wall fall into pieces, which would not be found as one drawing.
    blocks = _read_blocks(colours, dark | is_paint(colours), "dark") if shade != "light" else None
    if blocks and not has_outer_wall(blocks.walls):
        blocks = with_marks(blocks, colours)
        if likely == "dark" or (blocks.start and blocks.goal):
            return [blocks]
    shades = [shade] if shade else [likely, "dark" if likely == "light" else "light"]
    attempts: list[Found] = []
    for faintest, each in product((0.16, 0.55), shades):  # Faint ink counts unless it confuses.
        seen = list(views(colours if each == "dark" else ~colours, faintest))
        if not seen:
            continue
        ink = max(seen, key=lambda view: view.length).ink
        if each == "light" and not shade and stroke(ink) > 2.5 * stroke(~ink):
            continue  # Broad light lines are the floor between dark ones.
        found = _mazes_among(seen, each)
        mazes = [maze for maze in found if isinstance(maze, WallMap)]
        if faintest > 0.5:  # This may have lost the paler part of the maze.
            mazes = [maze for maze in mazes if ring(~maze.walls).sum() <= 2]
        trusted = each in ("dark", likely)
        if any(_is_tidy(maze, trusted) for maze in mazes if each == "dark" or _is_sizeable(maze)):
            return found
        if faintest < 0.5 and trusted:
            attempts.insert(each == "light", found)
    read = (found for found in attempts if any(map(_is_sizeable, found)))
    return next(read, attempts[0] if attempts else [not_a_maze("the picture has no lines")])


def _is_sizeable(maze: WallMap | LabyrinthError) -> bool:
    return isinstance(maze, WallMap) and min(maze.walls.shape) > 4


def _mazes_among(seen: list[Upright], shade: str) -> Found:
    """The drawing that is most like a maze, and any others that must be mazes too."""
    main = max(seen, key=lambda view: view.winding**2 * view.length)
    mazes: Found = []
    for view in (view for view in seen if view is main or (view.straight and view.winding > 2.1)):
        rival = view.length > main.length / 3
        certain = view is main or bool(rival and view.winding > max(4, main.winding / 2))
        try:
            blocks = _read_blocks(view.colours, view.ink, shade)
            maze = blocks if blocks and has_outer_wall(blocks.walls) else read_lines(view, shade)
            maze = with_marks(maze, view.colours if shade == "dark" else ~view.colours)
            maze = with_signs(maze, view.lettering)
            if certain or (min(maze.walls.shape) > (6 if rival else 10) and _is_tidy(maze)):
                mazes.append(replace(maze, to_source=view.to_source))
        except LabyrinthError as error:
            mazes += [error] * certain
    return mazes


def _is_tidy(maze: WallMap, closed: bool = True) -> bool:
    """Whether its ends look like those of a real maze, so that no other reading is needed."""
    if "follow" in maze.style:
        return maze.start is not None
    walls = maze.walls & ~maze.doubts
    gaps = len(gaps_in(walls, inside_of(maze.walls)))
    return parts(walls).max() > 1 if gaps == 2 else gaps < 2 and closed  # A route parts the walls.


def _read_pixels(colours: Array, solid: Array, shade: str) -> WallMap | None:
    """The maze in which each pixel is a square, if the picture is one."""
    if stroke(~solid) > 1 or stroke(np.pad(solid, 1)) > 2:
        return None
    box = bounds(solid)
    if not has_outer_wall(solid[box]):  # Open ground, then, and no margin.
        box = bounds(np.ones_like(solid))
    walls, doubts = _walls_by_colour(colours[box], solid[box])
    if doubts.mean() > 0.02:
        return None
    ys, xs = (np.arange(extent.start, extent.stop) + 0.5 for extent in box)
    return WallMap(f"one pixel a square with {shade} walls", "square", walls, ys, xs, doubts=doubts)


def _read_blocks(colours: Array, ink: Array, shade: str) -> WallMap | None:
    """Large squares of wall and floor, which need not alternate as cells and walls do."""
    is_cropped = ring(ink).any()  # With no margin, a blank row at the edge is floor.
    box, size = bounds(ink | is_cropped), stroke(ink)
    if stroke(~ink[box]) > 1.5 * size:
        return None
    middles = []
    for turned, extent in zip((ink.T, ink), box, strict=True):
        seen = np.bincount(np.concatenate(runs(turned)) - extent.start)
        span, at = extent.stop - extent.start, np.flatnonzero(seen)
        counts = np.arange(
            max(3, span // (1.1 * size + 1)), span // max(2, 0.9 * size - 1) + 1, dtype=int
        )
        fits = [seen[at] @ np.cos(2 * np.pi * at * count / span) for count in counts]
        if not fits or max(fits) < 0.7 * seen.sum():
            return None
        count = counts[np.argmax(fits)]
        middles.append(extent.start + (np.arange(count) + 0.5) * span / count)
    ys, xs = middles
    shifts = (-0.25 * size, 0, 0.25 * size)
    samples = np.array(
        [
            colours[np.ix_((ys + y).astype(int), (xs + x).astype(int))]
            for y in shifts
            for x in shifts
        ]
    )
    squares = np.median(samples, axis=0).astype(np.uint8)
    grey = squares.mean(axis=2)
    walls, doubts = _walls_by_colour(squares, grey < (grey.min() + grey.max()) / 2)
    mixed = np.ptp(samples, axis=0).max(axis=2) > np.ptp(grey) / 2
    if (mixed | doubts).mean() > 0.02 or stroke(~walls) > 1 or is_lattice(walls):
        return None
    if shade == "light" and ring(walls[1:-1, 1:-1]).mean() > 0.9:  # A sheet on a dark table.
        return None
    return WallMap(
        f"a drawing with {shade} blocks", "square", walls, ys, xs, doubts=doubts | mixed & walls
    )


def _walls_by_colour(colours: Array, solid: Array) -> tuple[Array, Array]:
    """The walls, and the squares that are too grey to tell. The outer wall shows what walls are."""
    some = np.s_[:: len(solid) // 100 * 2 + 1, :: len(solid.T) // 100 * 2 + 1]
    if solid[some].all() or not solid[some].any():
        return solid, solid & False
    wall, floor = (np.median(colours[some][part[some]], axis=0) for part in (solid, ~solid))
    from_wall, from_floor = (
        max_channel(cv2.absdiff(colours, np.append(at, 0))) for at in (wall, floor)
    )
    contrast = abs(wall - floor).max()
    if (
        ring((from_wall > contrast / 4) & (from_floor > 12)).mean() > 0.15
        and (from_floor < 6).mean() > 0.25
    ):
        return from_floor > 12, solid & False
    walls = from_wall < np.minimum(from_floor, int(contrast / 2))
    between = np.minimum(from_wall, from_floor) > contrast / 4
    tints = colours[between] - (wall + floor) / 2
    between[between] = max_channel(tints) + max_channel(-tints) < 50  # Not paint.
    return walls, between


def _wall_shade(dark: Array) -> str:
    """Whether the walls are likelier to be "dark" or "light", by their width and the margin."""
    dark_border = ring(dark).mean() > 0.5
    inner = dark[box := bounds(dark != dark_border)] != dark_border
    width, other = stroke(~inner), stroke(np.pad(inner, 1))
    if width == np.inf or max(width, other) > 2.5 * min(width, other):  # Walls are the thinner.
        return "light" if width < np.inf and dark_border == (other < width) else "dark"
    margin = max(max(at.start, size - at.stop) for at, size in zip(box, dark.shape, strict=True))
    edge = ring(inner, int(other + 1) // 2)
    closed = edge.mean() > 0.7 and np.diff(edge).sum() <= 4
    is_margin = not 0.7 * width - 1 <= margin <= 1.15 * width + 1
    if dark_border:
        return "light" if closed and is_margin else "dark"
    return "dark" if closed or is_margin or ring(dark).mean() > 0.2 else "light"
