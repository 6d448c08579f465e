"""Reading a picture of a maze with its coloured marks, and drawing a route over it."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from labyrinth.base.arrays import Array
from labyrinth.geometry.blobs import Blobs, bounds
from labyrinth.kinds.maze.reading.drawn import read_drawn
from labyrinth.kinds.maze.reading.options import ReadOptions
from labyrinth.kinds.maze.reading.outline import has_outer_wall
from labyrinth.kinds.maze.reading.plan import End, Plan, cell_at, not_a_maze
from labyrinth.kinds.maze.reading.shades import Shades, shades_of, stroke

_ROUTE_COLOUR = (235, 0, 140, 255)
_MARK_HUES = {"blue": (140, 190), "green": (55, 125), "red": (-12, 14)}  # Of 255; start first.


def plan_of_picture(picture: Image.Image, options: ReadOptions) -> Plan:
    shades = shades_of(picture, options.wall)
    mottled = shades.paint.mean() > 0.4 and stroke(shades.paint) == 1
    if mottled or shades.grey_share > 0.35 or not shades.walls.any():
        raise not_a_maze("it looks like a photograph, with no clear walls and floor")
    one_pixel = stroke(np.pad(shades.walls, 1)) <= 2 and stroke(~shades.walls) == 1
    plan = _read_pixels(shades) if one_pixel else read_drawn(shades)
    if not options.wall:
        other = "light" if shades.wall_shade == "dark" else "dark"
        plan = replace(plan, advice=f" If the walls are {other}, give --wall {other}.")
    return _with_marks(plan, shades) if shades.paint.any() else plan


def marked_picture(picture: Image.Image, plan: Plan, route: Array | None) -> Image.Image:
    marked = picture.copy()
    if route is None:
        return marked
    width = 2 * int(0.14 * _pitch(plan)) + 1  # Odd, so that the line and its joints share a centre.
    points = [(x, y) for y, x in plan.positions(route).astype(int).tolist()]
    pen = ImageDraw.Draw(marked)
    pen.line(points + points[-1:], _ROUTE_COLOUR, width)
    if radius := width // 2:
        for x, y in points:
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), _ROUTE_COLOUR)
    return marked


def _pitch(plan: Plan) -> float:
    """The distance in pixels from one square or cell to the next."""
    step = min(np.diff(axis).mean() if len(axis) > 1 else 1 for axis in (plan.ys, plan.xs))
    return float(step) * (2 if plan.unit == "cell" else 1)


def _read_pixels(shades: Shades) -> Plan:
    if shades.grey_share > 0.02:
        raise not_a_maze("the picture is noise, or its passages are too narrow to make out")
    box = bounds(shades.walls)
    walls = shades.walls[box]
    if not has_outer_wall(walls):  # Open ground, then, and no margin.
        box = bounds(np.ones_like(shades.walls))
    ys, xs = (np.arange(extent.start, extent.stop) + 0.5 for extent in box)
    style = f"one pixel a square with {shades.wall_shade} walls"
    return Plan(style, "square", shades.walls[box], ys, xs)


def _with_marks(plan: Plan, shades: Shades) -> Plan:
    """Take red, green and blue spots within the maze as its ends."""
    hues = np.asarray(shades.colours.convert("HSV").getchannel("H"))
    pitch = _pitch(plan)
    corners = np.array([plan.ys[[0, -1]], plan.xs[[0, -1]]]).T
    least_size = max((pitch / 5) ** 2, min(pitch, 8) * 0.9)  # Smaller spots are JPEG noise.
    ends = []
    for colour, (least, most) in _MARK_HUES.items():
        blobs = Blobs(shades.paint & (hues - np.uint8(least % 256) <= most - least), diagonal=True)
        centres = (blobs.low + blobs.high) / 2
        within = ((centres > corners[0] - pitch / 8) & (centres < corners[1] + pitch / 8)).all(
            axis=1
        )
        spots = within & (blobs.extents <= 1.6 * pitch) & (blobs.sizes >= least_size)
        places = tuple(dict.fromkeys(_place(plan, y, x) for y, x in centres[spots]))
        if 0 < len(places) <= 2:  # More are a trail.
            ends += [End((place,), f"{colour} mark") for place in places]
    if len(ends) == 2:
        return replace(plan, start=ends[0], goal=ends[1])
    if len(ends) == 1:
        return (
            replace(plan, goal=ends[0]) if "red" in ends[0].source else replace(plan, start=ends[0])
        )
    return plan


def _place(plan: Plan, y: float, x: float) -> tuple[int, int]:
    if plan.unit == "cell":
        return cell_at(plan.ys, plan.xs, y, x)
    return int(np.abs(plan.ys - y).argmin()), int(np.abs(plan.xs - x).argmin())
