"""A puzzle on a tilted white card, as a cover shows it."""

import math
from dataclasses import replace
from itertools import cycle

import numpy as np

from labyrinth.geometry.curves import polyline
from labyrinth.layout.common.figure import Sizing, fit
from labyrinth.model.design import Design
from labyrinth.model.document import WHITE, Box, Disc, Item, Strokes
from labyrinth.model.drawing import Drawing, Lines
from labyrinth.text import fonts

_BRIGHT = ("#f0641e", "#1c9c55", "#d62f7d", "#7a4bd0", "#1287d8")
_CRAYON = "#ffc21a"
_BEGUN = 0.55  # of the route


def plate(box: Box, colour: str, radius: float) -> list[Strokes]:
    """A box with round corners: a smaller one, filled, and outlined with a wide line."""
    outline = box.shrunk(min(radius, 0.49 * box.height)).outline()
    width = 2 * min(radius, 0.49 * box.height)
    return [Strokes(outline, 0, colour, filled=True), Strokes(outline, width, colour)]


def card(
    design: Design, room: Box, tilt: float, ink: str, is_begun: bool = False
) -> tuple[list[Item], Box]:
    """The card, and where it would lie upright. One that `is_begun` shows how it is solved."""
    frame, edge = design.frame("line"), 0.055 * min(room.width, room.height)
    ends = tuple(replace(end, lettered=False) for end in frame.ends)
    frame = replace(frame, ends=ends, line=min(1.3 * frame.line, frame.widest_line))
    figure = fit(replace(frame, widest_line=math.inf), room.shrunk(edge), Sizing(fonts.bold()))
    box, colours = figure.box.shrunk(-edge), cycle(_BRIGHT)
    box = box.inset(*[min(0, (box.width - min(room.width, 0.8 * box.height)) / 2), 0] * 2)
    drawing = _begun(design, figure.line) if is_begun else design.draw("line", figure.line)
    shadow = box._replace(x=box.x + 0.25 * edge, y=box.y + 0.3 * edge)
    marks = figure.marks(ink)
    icons = len(figure.icons())
    items = [
        *plate(shadow, ink, edge),
        *plate(box, WHITE, edge),
        *figure.lines(drawing, ink),
        *marks[: len(marks) - icons],
        *(replace(icon, colour=next(colours)) for icon in figure.icons()),
    ]
    return [_tilted(item, box, tilt) for item in items], box


def _begun(design: Design, line: float) -> Drawing:
    solution = design.solve()
    if solution.answer is None or (solution.legend() and (design.paths or 0) > 1):
        return Drawing(solution.draw("line", line).lines)
    route = solution.line([*getattr(design, "starts", ()), 0][0])
    crayon = Lines(polyline(route[: max(2, int(_BEGUN * len(route)))]), 0.42, _CRAYON)
    return Drawing((crayon, *design.draw("line", line).lines))


def _tilted(item: Item, about: Box, degrees: float) -> Item:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    centre = np.array([about.x + about.width / 2, about.y + about.height / 2])
    turn = np.array([[cos, sin], [-sin, cos]])
    assert isinstance(item, Strokes | Disc)
    x, y = (((item.x, item.y) - centre) @ turn + centre).tolist()
    if isinstance(item, Disc):
        return replace(item, x=x, y=y)
    lines = item.segments
    turned = np.hstack([lines[:, 0:2] @ turn, lines[:, 2:4] @ turn, lines[:, 4:]])
    return replace(item, segments=turned, x=x, y=y)
