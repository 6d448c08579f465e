"""From a request to a design: the grid's shape first, every check next, and the work last."""

import secrets
from collections.abc import Callable

import numpy as np

from labyrinth.base import options
from labyrinth.base.errors import LabyrinthError
from labyrinth.jobs import applies
from labyrinth.jobs.request import Request
from labyrinth.model.design import Design
from labyrinth.model.kind import Draft, Plot
from labyrinth.model.options import GridOptions

_USUAL_SIZE = 28, 36


def make(request: Request, check: Callable[[Design], None] = lambda _: None) -> Design:
    """`check` sees a blank of the design before the work starts."""
    blank, finish = draft(request)
    check(blank)
    design = finish(seed_or_fresh(request.of(GridOptions).seed))
    applies.idle(request, design.idle(request))
    return design


def draft(request: Request, aspect: float | None = None) -> Draft:
    """`aspect` is that of the room for a grid whose size follows from its difficulty."""
    blank, finish = request.kind.draft(request, _plot(request, aspect))

    def placed(design: Design) -> Design:
        settings = {**design.settings, **request.site} if request.site else None
        return design.changed(title=request.layout.options.title, settings=settings)

    return Draft(placed(blank), lambda seed: placed(finish(seed)))


def seed_or_fresh(seed: str | None) -> str:
    return secrets.token_hex(16) if seed is None else seed


def _plot(request: Request, aspect: float | None) -> Plot:
    grid, layout, mask = request.of(GridOptions), request.layout, None
    grain = request.kind.grain(request, layout.style)
    if grid.mask is not None:
        from labyrinth.jobs.masks import read_mask

        mask = read_mask(grid.mask)
        aspect = mask.aspect
    size = grid.size
    if size is None:
        size = layout.grid(grain, aspect) or _USUAL_SIZE
        if grid.difficulty is not None:
            size = request.kind.size_for(grid.difficulty, aspect or size[0] / size[1])
    if "size" not in request.flags:
        cols, rows = mask.fitted(size) if mask else size
        step = grain.step
        size = max(step, cols - cols % step), max(step, rows - rows % step)
    try:
        options.check_size(*size)
    except LabyrinthError as error:
        raise LabyrinthError(f"At this pitch, {error}") from None
    return Plot(mask.inside(size) if mask else np.ones(size[::-1], bool), layout.walked)
