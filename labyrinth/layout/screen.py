"""A puzzle on a screen, for the solver's page and for notebooks."""

import math

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import LEAST_TYPE
from labyrinth.hunt.lock import Lock
from labyrinth.hunt.page import Screen
from labyrinth.layout.common import typeset
from labyrinth.layout.common.art import credit
from labyrinth.layout.common.figure import Sizing, fit
from labyrinth.layout.common.labels import Label
from labyrinth.layout.common.options import SheetOptions
from labyrinth.model.design import Design
from labyrinth.model.document import WHITE, Box, Document, Fill, Sheet
from labyrinth.text import fonts

_PITCH = 8.0  # Screens zoom, so this sets only the proportion of type to tile.


def check(design: Design) -> None:
    if (tiles := math.prod(design.size)) > limits.MAX_PAGE_TILES:
        raise LabyrinthError(
            f"A solver's page of {tiles:,} tiles is past the limit of {limits.MAX_PAGE_TILES:,}. "
            "Use a smaller puzzle, or write PDF or SVG."
        )


def compose(design: Design, style: str, options: SheetOptions, *locks: Lock) -> Screen:
    check(design)
    frame = design.frame(style)
    sizing = Sizing(fonts.bold(), largest_label=math.inf, largest_pitch=_PITCH, ruled=True)
    # The first fit, in ample room, finds the size that the second fills.
    ample = Box(0, 0, _PITCH * (frame.cols + 20), _PITCH * (frame.rows + 20))
    covered = fit(frame, ample, sizing).box
    whole = Box(0, 0, covered.width + _PITCH, covered.height + _PITCH)
    figure = fit(frame, whole, sizing)
    items = (Fill(whole, WHITE), *figure.items(design.draw(style, figure.line)), *figure.rulers())
    owed = typeset.paragraph(
        credit([design]), whole._replace(y=whole.height), LEAST_TYPE, anchor=0.5
    )
    document = Document((Sheet(whole.width, owed[1].y, (*items, *owed[0])),), None)
    grid = {"x": figure.x, "y": figure.y, "pitch": figure.pitch}
    boxes = list(map(_box, figure.labels))
    return Screen(design, document, grid, boxes, style, not options.unaided, locks)


def _box(label: Label) -> list[float]:
    """Where an end's picture is, or else its word or number."""
    return [round(float(side), 2) for side in (label.icon or label).bounds(0)]
