"""The one way to draw an answer: on a key, over bare artwork, or at the back of a book."""

from dataclasses import replace

from labyrinth.base.inks import BLACK, WHITE, lightness, mixed
from labyrinth.layout.common.figure import Figure
from labyrinth.model.body import Solution
from labyrinth.model.design import Design
from labyrinth.model.drawing import Drawing, Lines

_ROUTE = "#b3122e"  # It stays dark in a photocopy.
_WALLS = "#a0a0a0"
_PALER = 0.4  # Ribbons are filled, and their edges must still show.


def answer_drawing(
    design: Design,
    solution: Solution,
    style: str,
    figure: Figure,
    only_ink: str | None = None,
) -> Drawing:
    """A route is dark among pale walls, and each of several paths has its colour.

    With `only_ink`, all is in tints of that, and needs no further plate.
    """
    fill, line = figure.frame.ribbon, min(figure.line, design.frame(style).widest_line)
    drawing = solution.draw("line", 0) if fill else solution.draw(style, line)
    lines = list(drawing.lines)
    if not design.body.question.pairs:
        route = BLACK if only_ink else _ROUTE
        lines = [replace(it, colour=route if it.colour else _WALLS) for it in lines]
    if fill:
        fills = [Lines(it.segments, fill, mixed(it.colour or WHITE, WHITE, _PALER)) for it in lines]
        lines = [*fills, *design.draw(style, line).lines]
    if only_ink:
        tints = (mixed(only_ink, WHITE, lightness(it.colour or BLACK)) for it in lines)
        lines = [replace(it, colour=tint) for it, tint in zip(lines, tints, strict=True)]
    return replace(drawing, lines=tuple(lines))
