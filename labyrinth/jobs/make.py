"""From a request to a design: the ground first, every check next, and the work last."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.jobs import applies, filling, icons
from labyrinth.jobs.plot import is_filled, plot_for
from labyrinth.jobs.request import Request
from labyrinth.model.design import Design
from labyrinth.model.kind import Draft, Plot
from labyrinth.model.options import GridOptions
from labyrinth.text import fonts

_MOST_TRIES, _MOST_REFINEMENTS = 25, 6
_SHUNNED = 0.75  # grid units round an end that the site cannot serve


def make(request: Request, check: Callable[[Design], None] = lambda _: None) -> Design:
    """`check` sees a blank of the design before the work starts."""
    with fonts.using(request.layout.options.font):  # for figures made of words
        blank, finish = draft(request)
        check(blank)
        seed = seed_or_fresh(request.of(GridOptions).seed)
        design = filling.fullest(request, finish(seed), lambda it: draft(request, it).finish(seed))
    reasons = {} if "mask" in request.values else {"invert_mask": "without --mask"}
    applies.idle(request, reasons | design.idle(request))
    return design


def draft(request: Request, aspect: float | None = None) -> Draft:
    if "icons" in request.values:
        return icons.draft(request, partial(_plain_draft, aspect=aspect))
    return _plain_draft(request, aspect)


def _plain_draft(request: Request, aspect: float | None) -> Draft:
    if request.kind.size_for:
        request, plot = plot_for(request, aspect, _refinements(request, aspect))
        blank, finish = _served(request, plot)
    else:
        blank, finish = request.kind.draft(request, Plot(np.ones((1, 1), bool)))

    def placed(design: Design) -> Design:
        kept = request.site | request.layout.settled(design) | request.look
        settings = {**design.settings, **kept} if kept else None
        return design.changed(title=request.layout.options.title, settings=settings)

    return Draft(placed(blank), lambda seed: placed(finish(seed)))


def seed_or_fresh(seed: str | None) -> str:
    return secrets.token_hex(16) if seed is None else seed


def _refinements(request: Request, aspect: float | None) -> int:
    """How much finer than squares other cells must be, to pass round the doors of a wall."""
    layout, values = request.layout, request.values
    is_set = layout.has_fixed_grid or values.keys() & {"size", "rings"}
    if layout.is_shaped and not is_set and values.get("cells", "square") != "square":
        for refinements in range(_MOST_REFINEMENTS):
            with notes.collected(), suppress(LabyrinthError):
                placed, plot = plot_for(request, aspect, refinements)
                if is_filled(plot, placed.kind.draft(placed, plot).blank):
                    return refinements
    return 0


def _served(request: Request, plot: Plot) -> Draft:
    """A draft whose ends the site can serve, or else the last one tried, for the site to judge."""
    drafted = request.kind.draft(request, plot)
    for _ in range(_MOST_TRIES):
        if not (unserved := request.layout.unserved(drafted.blank, plot)):
            break
        plot = replace(plot, may_end=partial(_elsewhere, plot, np.array(unserved)))
        try:
            drafted = request.kind.draft(request, plot)
        except LabyrinthError:
            break
    return drafted


def _elsewhere(plot: Plot, shunned: Array, points: Array) -> Array:
    apart: Array = np.linalg.norm(points[:, None] - shunned, axis=2).min(axis=1) > _SHUNNED
    return apart & plot.may_end(points) if plot.may_end else apart
