"""The ground that a puzzle gets: the size of its grid, and the tiles that mask and site leave."""

import math
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from labyrinth.base import notes, options
from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.options import Size
from labyrinth.jobs.request import Request
from labyrinth.model.kind import Grain, Plot
from labyrinth.model.options import GridOptions

if TYPE_CHECKING:
    from labyrinth.base.arrays import Array
    from labyrinth.model.design import Design
    from labyrinth.model.silhouette import Silhouette

_USUAL_SIZE = 28, 36
_MOST_TILES_FOR_A_FIGURE = 9_000
_FINER, _MOST_REFINEMENTS = 1.15, 20
_NEAR_ENOUGH = 0.6  # of a figure's tiles; with so many, a difficulty keeps its own size
_WHOLE = 0.9  # of a site's tiles, in one piece
_FILLED, _FRAYED = 0.93, 3  # the share of a site that lies within so many tiles of a cell
_MADE_FINER = "The tiles were made finer, so that the puzzle passes round every opening."


def plot_for(request: Request, aspect: float | None, refinements: int = 0) -> tuple[Request, Plot]:
    """`aspect` is that of the room for a grid whose size follows from its difficulty.

    The request comes back with whatever a mask says of the site.
    """
    grid, mask = request.of(GridOptions), None
    if grid.mask is not None:
        from labyrinth.model.silhouette import read_figure

        mask = read_figure(grid.mask, grid.invert_mask)
        is_figure = request.kind.grain(request, request.layout.style).outlined and not mask.is_drawn
        if not is_figure and (ground := request.layout.ground_from(mask)):
            request, mask = request.with_site({"ground": ground}), None
    layout, size = request.layout, grid.size
    grain = request.kind.grain(request, layout.style)
    is_free = size is None or (size == _USUAL_SIZE and "size" not in request.flags)
    aspect = mask.aspect if mask and not layout.is_shaped else aspect
    assert request.kind.size_for
    if size is None:
        size = layout.grid(grain, aspect) or _USUAL_SIZE
        if grid.difficulty is not None:
            size = request.kind.size_for(grid.difficulty, aspect or size[0] / size[1])
            size = size if aspect else layout.refitted(grain, size)
    elif is_free and request.place == "page":
        size = layout.grid(grain, aspect) or size
    if mask and is_free and not layout.has_fixed_grid:
        size = _fine_enough(mask, size, grain, 1 if grid.difficulty is None else _NEAR_ENOUGH)
    if is_free and not layout.has_fixed_grid:
        is_framed = request.place != "page" and not layout.walked
        size = request.kind.sized(request, size, is_framed or bool(mask))
    if refinements:
        size = _finer(size, grain, refinements)
        notes.note(_MADE_FINER)
    if "size" not in request.flags:
        size = _stepped(mask.fitted(size) if mask and not layout.is_shaped else size, grain)
    try:
        options.check_size(*size)
    except LabyrinthError as error:
        raise LabyrinthError(f"At this pitch, {error}") from None
    if layout.is_shaped:
        plot = _on_site(request, grain, size, is_free)
    else:
        plot = Plot(np.ones(size[::-1], bool), layout.walked)
    return request, _masked(plot, mask, grain) if mask else plot


def is_filled(plot: Plot, blank: "Design") -> bool:
    """Cells that are larger than tiles may not pass where tiles do."""
    from scipy import ndimage

    near = ndimage.binary_dilation(blank.frame("line").inside, iterations=_FRAYED)
    return bool(near[plot.inside].mean() > _FILLED)


def _stepped(size: Size, grain: Grain) -> Size:
    cols, rows = (max(grain.step, side - side % grain.step) for side in size)
    return cols, rows


def _finer(size: Size, grain: Grain, times: int) -> Size:
    growth = _FINER**times
    return _stepped((math.ceil(size[0] * growth), math.ceil(size[1] * growth)), grain)


def _fine_enough(mask: "Silhouette", size: Size, grain: Grain, share: float) -> Size:
    cols = math.ceil(grain.stroke / mask.stroke)
    cols = min(cols, round(math.sqrt(_MOST_TILES_FOR_A_FIGURE * mask.aspect)))
    return size if share * cols <= mask.fitted(size)[0] else (cols, math.ceil(cols / mask.aspect))


def _on_site(request: Request, grain: Grain, size: Size, is_free: bool) -> Plot:
    """Coarse tiles cannot pass round a door, so they are made finer where that is allowed."""
    from labyrinth.geometry import rasters

    layout, first = request.layout, size
    for _ in range(_MOST_REFINEMENTS if is_free and not layout.has_fixed_grid else 1):
        plot = layout.plot(grain, size)
        inside = rasters.largest_piece(plot.inside)
        if inside.sum() > _WHOLE * plot.inside.sum():
            break
        size = _finer(size, grain, 1)
    else:
        if not (layout.walked and inside.any()):
            raise LabyrinthError(
                f"The site leaves {'no room for' if not inside.any() else 'no way round for'} "
                f"tiles of this size. {layout.advice}"
            )
        notes.warn("part of the field is cut off by a narrow neck, and is left without paths.")
    if inside.shape != first[::-1] and inside.sum() > _WHOLE * plot.inside.sum():
        notes.note(_MADE_FINER)
    return replace(plot, inside=inside)


def _masked(plot: Plot, mask: "Silhouette", grain: Grain) -> Plot:
    from labyrinth.geometry import rasters, regions

    size = plot.inside.shape[1], plot.inside.shape[0]
    inside = mask.cover(size) >= (0.85 if grain.outlined else 0.5)
    if not inside.any():
        raise LabyrinthError(
            f"The shape in {mask.name} is thinner than a tile. Use a larger --size."
        )
    inside, bridges, islands = rasters.joined(rasters.with_holes(inside, mask.finer(size)))
    if bridges:
        notes.note(f"The mask's {bridges + 1} pieces are joined by {plural(bridges, 'bridge')}.")
    if islands:
        notes.note(f"Left out of the mask: {plural(islands, 'island')} inside a hole.")
    if bridges and mask.looks_inverted:
        notes.warn("the mask is dark only round its edges. For the light part, add --invert-mask.")
    if 2 * mask.stroke * mask.fitted(size)[0] < grain.stroke:
        notes.warn("the mask is too fine for this grid to show it well. Use more tiles.")
    whole, inside = inside.sum(), rasters.largest_piece(inside & plot.inside)
    if not inside.any():
        raise LabyrinthError(f"The shape in {mask.name} lies off the site. Use another mask.")
    if inside.sum() < _WHOLE * whole:
        lost = 1 - inside.sum() / whole
        notes.warn(
            f"{lost:.0%} of the mask lies off the site, or is cut off by it, and is left out."
        )
    outline = regions.traced(mask.smooth(), mask.box(size)) if grain.outlined else None
    if outline and plot.outline:
        outline = outline.intersection(plot.outline).buffer(0)
    holds = partial(_holds, plot, inside)
    return replace(plot, inside=inside, holds=holds, outline=outline, site=plot)


def _holds(plot: Plot, inside: "Array", points: "Array", radius: float) -> "Array":
    col, row = np.floor(points).astype(int).clip(-1, inside.shape[::-1]).T + 1
    on_figure: Array = np.pad(inside, 1)[row, col]
    return on_figure & plot.holds(points, radius) if plot.holds else on_figure
