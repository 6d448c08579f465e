"""Reading a picture of a maze with its coloured marks, and drawing a route over it."""

from dataclasses import replace
from itertools import product

import cv2
import numpy as np
from PIL import Image, ImageDraw

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, excerpt, plural
from labyrinth.kinds.maze.reading.drawn import read_drawn
from labyrinth.kinds.maze.reading.options import ReadOptions
from labyrinth.kinds.maze.reading.outline import gaps_in, has_outer_wall, inside_of, parts
from labyrinth.kinds.maze.reading.page import View, quantiles, views
from labyrinth.kinds.maze.reading.plan import End, Plan, cell_at, not_a_maze
from labyrinth.kinds.maze.reading.squares import (
    most,
    read_blocks,
    read_pixels,
    ring,
    stroke,
    wall_shade,
)

Found = list[Plan | LabyrinthError]  # Each maze on the page, or why it cannot be read.
_ROUTE_COLOUR = (235, 0, 140, 255)
_MARK_HUES = {"blue": (140, 190), "green": (55, 125), "red": (-12, 14)}  # Of 255; start first.


def plan_of_picture(picture: Image.Image, options: ReadOptions) -> Plan:
    shade = options.wall and options.wall.lower()
    if shade not in (None, "dark", "light"):
        raise LabyrinthError(f"--wall {excerpt(options.wall)} is for text. Give dark or light.")
    found = _mazes(_flattened(picture), shade)
    if not 1 <= (options.maze or len(found) == 1) <= len(found):
        count = plural(len(found), "maze")
        raise LabyrinthError(f"it shows {count}. Choose with --maze N, from 1 along each row.")
    plan = found[(options.maze or 1) - 1]
    if isinstance(plan, LabyrinthError):
        raise plan
    other = "dark" if "light" in plan.style else "light"
    advice = "" if shade else f" If the walls are {other}, give --wall {other}."
    return replace(plan, advice=advice)


def marked_picture(picture: Image.Image, plan: Plan, route: Array | None) -> Image.Image:
    marked = _flattened(picture).convert("RGBA")
    if route is None:
        return marked
    points = [(x, y) for y, x in plan.positions(route).astype(int).tolist()]
    steps = np.hypot(*np.diff(plan.positions(route), axis=0).T)
    radius, pen = int(0.14 * min(steps, default=_pitch(plan))), ImageDraw.Draw(marked)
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
    colours, grey = np.asarray(picture), np.asarray(picture.convert("L"))
    darkest, lightest = quantiles(grey, 0.0002, 0.9998).tolist()
    if lightest - darkest < 16:
        raise not_a_maze("the picture is blank")
    dark = grey <= (darkest + lightest) // 2
    likely = shade or wall_shade(dark)
    pixels = read_pixels(colours, dark if likely == "dark" else ~dark, likely)
    if pixels and (has_outer_wall(pixels.walls) or picture.getcolors(64)):
        return [_with_marks(pixels, colours)]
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
        plans = [maze for maze in found if isinstance(maze, Plan)]
        if faintest > 0.5:  # This may have lost the paler part of the maze.
            plans = [plan for plan in plans if ring(~plan.walls).sum() <= 2]
        trusted = each in ("dark", likely)
        if any(_is_tidy(plan, trusted) for plan in plans if each == "dark" or _is_sizeable(plan)):
            return found
        if faintest < 0.5 and trusted:
            attempts.insert(each == "light", found)
    read = (found for found in attempts if any(map(_is_sizeable, found)))
    return next(read, attempts[0] if attempts else [not_a_maze("the picture has no lines")])


def _is_sizeable(maze: Plan | LabyrinthError) -> bool:
    return isinstance(maze, Plan) and min(maze.walls.shape) > 4


def _mazes_among(seen: list[View], shade: str) -> Found:
    """The drawing that is most like a maze, and any others that must be mazes too."""
    main = max(seen, key=lambda view: view.winding**2 * view.length)
    mazes: Found = []
    for view in (view for view in seen if view is main or (view.straight and view.winding > 2.1)):
        rival = view.length > main.length / 3
        certain = view is main or bool(rival and view.winding > max(4, main.winding / 2))
        try:
            plan = read_blocks(view.colours, view.ink, shade) or read_drawn(view, shade)
            plan = _with_marks(plan, view.colours if shade == "dark" else ~view.colours)
            if certain or (min(plan.walls.shape) > (6 if rival else 10) and _is_tidy(plan)):
                mazes.append(replace(plan, to_source=view.to_source))
        except LabyrinthError as error:
            mazes += [error] * certain
    return mazes


def _is_tidy(plan: Plan, closed: bool = True) -> bool:
    """Whether there is no need to look for a better reading."""
    if "follow" in plan.style:
        return plan.start is not None
    walls = plan.walls & ~plan.doubts
    gaps = len(gaps_in(walls, inside_of(plan.walls)))
    return parts(walls).max() > 1 if gaps == 2 else gaps < 2 and closed  # A route parts the walls.


def _pitch(plan: Plan) -> float:
    """The distance in pixels from one square or cell to the next."""
    step = min(np.diff(axis).mean() if len(axis) > 1 else 1 for axis in (plan.ys, plan.xs))
    return float(step) * (2 if plan.unit == "cell" else 1)


def _with_marks(plan: Plan, colours: Array) -> Plan:
    """Take red, green and blue spots within the maze as its ends."""
    paint = most(colours) - ~most(~colours) > 70
    if not paint.any():
        return plan
    hues, pitch, ends = cv2.cvtColor(colours, cv2.COLOR_RGB2HSV_FULL)[..., 0], _pitch(plan), []
    low, high = np.array([plan.xs[[0, -1]], plan.ys[[0, -1]]]).T
    least_size = max((pitch / 5) ** 2, min(pitch, 8) * 0.9)  # Smaller spots are JPEG noise.
    inside = inside_of(plan.walls)
    two_gaps = 2 in (len(gaps_in(at, inside)) for at in (plan.walls, plan.walls & ~plan.doubts))
    taken = np.pad(plan.walls[1:-1, 1:-1], 1)
    taken[::2, ::2] |= plan.unit == "cell"
    for colour, (first, last) in _MARK_HUES.items():
        hued = paint & (hues - np.uint8(first % 256) <= last - first)
        boxes = cv2.connectedComponentsWithStats(hued.view(np.uint8))[2][1:]
        centres, sides, sizes = boxes[:, :2] + boxes[:, 2:4] / 2, boxes[:, 2:4], boxes[:, 4]
        within = ((centres > low - pitch / 8) & (centres < high + pitch / 8)).all(axis=1)
        extents = sides.max(axis=1)
        spots = within & (extents <= 1.6 * pitch) & (sizes >= least_size)
        # Where gaps would serve, only a solid spot overrules them: no arrow, letter or bit of wall.
        shaped = sizes > 0.58 * extents**2 if two_gaps else sides.min(axis=1) > 0.4 * extents
        places = {}
        for x, y in centres[spots & shaped][:50]:
            square = int(abs(plan.ys - y).argmin()), int(abs(plan.xs - x).argmin())
            if not taken[square]:
                places[square if plan.unit == "square" else cell_at(plan.ys, plan.xs, y, x)] = True
        if len(places) <= 2 and 2 * sizes[spots].sum() > sizes[within].sum():  # Else a trail.
            ends += [End((place,), f"{colour} mark") for place in places]
    if len(ends) == 1 and "red" in ends[0].source:
        return replace(plan, goal=ends[0])
    return replace(plan, start=ends[0], goal=[*ends, None][1]) if len(ends) in (1, 2) else plan
