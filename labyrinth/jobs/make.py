"""From a request to a design: the ground first, every check next, and the work last."""

import math
import secrets
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from labyrinth.base import limits, notes
from labyrinth.base.errors import LabyrinthError, TooFine
from labyrinth.base.options import declared
from labyrinth.hunt.strength import NOT_FAIR
from labyrinth.jobs import sizing
from labyrinth.jobs.races import place_icons
from labyrinth.jobs.request import Request
from labyrinth.model.body import Body
from labyrinth.model.design import Design
from labyrinth.model.icons import Icon, read_icon
from labyrinth.model.kind import Draft, Plot

Onlooker = Callable[[Design], None]


def make(
    request: Request, check: Onlooker = lambda _: None, early: Onlooker | None = None
) -> Design:
    """`check` sees a blank before the work starts, and `early` the puzzle before its lines flow."""
    try:
        with request.sheet.voice():
            blank, finish = draft(request, early=early)
            check(blank)
            return finish(seed_or_fresh(request.grid.seed))
    except TooFine as error:
        if not request.layout.has_fixed_grid or request.grid.size:
            raise
        # Here the site decides the grid, so a larger --size would only be refused in turn.
        finer = request.layout.finer(error.growth)
        raise LabyrinthError(f"{error.cause} {finer} would do, or a bolder figure.") from None


def draft(
    request: Request, aspect: float | None = None, early: Onlooker | None = None
) -> Draft[Design]:
    """`aspect` is that of the room for the puzzle, where that is not the layout's own."""
    icons = _icons(request)
    is_race = icons and "paths" in declared(request.kind.options)
    if is_race and not request.values.keys() & {"paths", "matching"}:  # Each start has one line.
        request = request.with_values(paths=len(icons) - 1)

    def dressed(body: Body, seed: str | None = None) -> Design:
        design = Design(body, request.sheet.title, seed)
        placed = place_icons(design, icons, is_blank=seed is None) if icons else None
        return replace(design, icons=placed)

    plot = Plot(np.ones((1, 1), bool))
    if request.kind.size_for:
        request, plot, (blank, finish) = sizing.search(request, aspect, dressed)
    else:
        blank, finish = request.kind.draft(request, plot)
    if request.grid.flow and math.prod(blank.size) > limits.MAX_FLOWING_TILES:
        raise LabyrinthError(
            f"--flow is limited to {limits.MAX_FLOWING_TILES:,} tiles, and this puzzle has "
            f"{math.prod(blank.size):,}. Use fewer and larger tiles, or --no-flow."
        )

    def whole(body: Body, seed: str | None) -> Design:
        design = dressed(body, seed)
        return replace(design, request=request.stored | request.layout.settled(design))

    def finished(seed: str) -> Design:
        body = finish(seed)
        design = whole(body, None if body is blank else seed)  # A fixed pattern is its own blank.
        if not request.grid.flow:
            return design
        from labyrinth.jobs.flowing import flowed

        if early:
            early(design)
        return flowed(design, request, plot)

    return Draft(whole(blank, None), finished)


def seed_or_fresh(seed: str | None) -> str:
    return secrets.token_hex(16) if seed is None else seed


def repeat_warnings(said: Iterable[str]) -> None:
    """Notes on single puzzles would bury those on their book or hunt."""
    notes.repeat(line for line in said if line.startswith((notes.WARNING, NOT_FAIR)))


def _icons(request: Request) -> list[Icon]:
    try:
        icons = [read_icon(figure) for figure in request.grid.icons or ()]
    except LabyrinthError as error:
        raise LabyrinthError(f"--icons: {str(error).removeprefix('--icons: ')}") from None
    if icons and request.layout.walked:
        request.idle("icons", "on a field, whose entrances have signs")
        return []
    return icons
