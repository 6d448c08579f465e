"""Bare artwork must fill its frame, and how well a few large cells do so shows only by trying."""

from collections.abc import Callable
from contextlib import suppress

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.jobs.request import Request
from labyrinth.model.design import Design

_FULL = 0.92
_MOST_TILES = 2_000
_STRETCHES = 1, 1.15, 0.87, 1.3, 0.77, 1.5, 0.67, 1.75, 2  # of the frame's proportions
_SHAPING = {"size", "mask", "rings", "reveal"}


def fullest(request: Request, design: Design, remake: Callable[[float], Design]) -> Design:
    """This design, or one of its level in other proportions if that fills the frame better."""
    options, stated = request.layout.options, request.values.keys()
    is_free = "difficulty" in stated and not stated & _SHAPING and request.kind.size_for
    if not (request.place == "page" and options.bare and is_free and design.cells != "polar"):
        return design
    from labyrinth.layout.page import Page

    page = request.layout
    assert isinstance(page, Page)
    most = page.filled(design)
    for stretch in _STRETCHES if design.size[0] * design.size[1] <= _MOST_TILES else ():
        if most >= _FULL:
            break
        with suppress(LabyrinthError), notes.collected():
            other = remake(stretch * options.sheet.width / options.sheet.height)
            if (share := page.filled(other)) > most:
                design, most = other, share
    return design
