"""The one search for a grid: its size, and the tiles that the mask and the site leave of it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from labyrinth.base import notes, options
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.options import Size
from labyrinth.jobs.request import Request
from labyrinth.layout.common.options import ExtentOptions
from labyrinth.model.body import Body
from labyrinth.model.design import Design
from labyrinth.model.document import Box
from labyrinth.model.kind import Draft, Grain, Plot
from labyrinth.model.options import WORDS, placed, split_box

if TYPE_CHECKING:
    from labyrinth.layout.mural.layout import Mural
    from labyrinth.model.silhouette import Silhouette

_USUAL_SIZE = 28, 36
_MOST_TILES_FOR_A_FIGURE = 9_000
_NEAR_ENOUGH = 0.6  # of a figure's tiles; with so many, a difficulty keeps its own size
_FINER, _MOST_FINER, _MOST_COARSER = 1.15, 20, 3
_STRETCHES = 1, 1.15, 0.87, 1.3, 0.77, 1.5, 0.67, 1.75, 2  # of a bare frame's proportions
_MOST_TILES_TO_STRETCH = 2_000
_MOST_REFUSALS, _MOST_MOVES = 6, 25
_FULL = 0.92  # the share of its site or frame that a grid must fill
_FRAYED = 3  # tiles; ground so near to a cell counts as filled
_CHILDS_TILES = 2  # A child's figure covers this many times a plain grid's tiles, if they fit.
_LEAST_SIDE, _LEAST_LETTER = 9, 0.8  # tiles along a figure, and across a letter's stroke
# Tiles across a --tone picture; the most in all; and the least millimetres of paper for each.
_TONE_TILES, _MOST_TILES_FOR_TONE, _TONE_PITCH = 80, 40_000, 3.8
_CRUMB = 8  # tiles, which nobody would miss
_GAPS_TO_ART = (0, 0.5, 1, 1.5, 2.5)  # grid units
_SHUNNED = 0.75  # grid units round an end that the site cannot serve


class _Tried(NamedTuple):
    fill: float
    plot: Plot
    draft: Draft[Body]
    said: list[str]


def search(
    request: Request, aspect: float | None, dressed: Callable[[Body], Design]
) -> tuple[Request, Plot, Draft[Body]]:
    """The first size worth trying that fills its room, or else the one that fills it best.

    `aspect` is that of the room, where the layout does not decide it. The request comes back
    with whatever a mask says of the site.
    """
    request, mask = _with_mask(request)
    grain = request.kind.grain(request, request.layout.style)
    tried, refusals = list[_Tried](), list[LabyrinthError]()
    for size, remark in _sizes(request, grain, mask, aspect):
        with notes.collected() as said:
            notes.note(*remark)
            try:
                plot, kept = _plot(request, grain, size, mask)
                if aspect is None:  # Otherwise the room is a book's, and not the layout's.
                    plot = _round_art(request, plot, dressed)
                boxed = request if aspect else _with_reveal_on_grid(request, plot, dressed)
                draft = _with_ends_served(boxed, plot, dressed)
                blank = dressed(draft.blank)
                fill = min(kept, _fill(request, plot, blank, aspect))
                if mask and _is_for_crayon(request, grain):
                    fill = _crayon_fill(request, grain, blank)
                # A later size is no better for fitting, if it spoils the figure.
                is_spoilt = tried and notes.warnings_in(said) > notes.warnings_in(tried[0].said)
                tried.append(_Tried(0 if is_spoilt else fill, plot, draft, said))
            except LabyrinthError as error:
                refusals.append(error)
        if (tried and tried[-1].fill >= _FULL) or len(refusals) > _MOST_REFUSALS:
            break
    if not tried:
        raise refusals[0]
    best = max(tried, key=lambda it: it.fill)
    notes.repeat(best.said)
    return request, best.plot, best.draft


def _with_mask(request: Request) -> "tuple[Request, Silhouette | None]":
    """A mask with the site's own proportions is a plan of that site, and no figure on it."""
    if request.grid.mask is None:
        return request, None
    from labyrinth.model.silhouette import read_figure

    mask = read_figure(request.grid.mask, request.grid.invert_mask)
    is_figure = request.kind.grain(request, request.layout.style).outlined and not mask.is_drawn
    if not is_figure and (ground := request.layout.ground_from(mask)):
        return request.with_values(ground=ground), None
    return request, mask


def _sizes(
    request: Request, grain: Grain, mask: "Silhouette | None", aspect: float | None
) -> Iterator[tuple[Size, list[str]]]:
    """The sizes worth trying, best first, each with what to tell the user if it is taken."""
    layout, grid = request.layout, request.grid
    if mask and _is_for_crayon(request, grain):
        yield from ((size, []) for size in _childs_sizes(request, grain, mask))
        return
    yield (first := _usual_size(request, grain, mask, aspect)), []
    if grid.size or layout.has_fixed_grid or "rings" in request.values:
        return
    if layout.is_shaped:  # Coarse tiles cannot pass round a door.
        remark = ["The tiles were made finer, so that the puzzle reaches every part of the site."]
        yield from ((_scaled(first, grain, _FINER**n), remark) for n in range(1, _MOST_FINER))
    elif request.place == "page" and not aspect:
        # How well a few large cells fill a bare frame shows only by trying.
        is_small = grid.difficulty is not None and math.prod(first) <= _MOST_TILES_TO_STRETCH
        if request.sheet.bare and is_small and not mask:
            shape = request.sheet.sheet.width / request.sheet.sheet.height
            yield from ((_usual_size(request, grain, mask, it * shape), []) for it in _STRETCHES)
        elif grid.difficulty is None:  # The paper may be too small for the first choice.
            steps = range(1, _MOST_COARSER + 1)
            yield from ((_scaled(first, grain, _FINER**-n), []) for n in steps)


def _is_for_crayon(request: Request, grain: Grain) -> bool:
    return bool(grain.crayon) and request.place == "page" and not request.grid.size


def _childs_sizes(request: Request, grain: Grain, mask: "Silhouette") -> Iterator[Size]:
    """From the most tiles that might be wide enough, to the fewest that still show the figure."""
    assert request.kind.size_for and request.grid.difficulty is not None
    paper, along = request.sheet.sheet, np.array([mask.aspect, 1]) / max(mask.aspect, 1)
    tiles = _CHILDS_TILES * math.prod(request.kind.size_for(request.grid.difficulty, 1))
    wanted = math.sqrt(tiles / mask.cover(mask.fitted((99, 99))).mean() / along.prod())
    wanted = max(wanted, grain.stroke / mask.stroke / along[0] * _NEAR_ENOUGH)
    most = min(wanted, *(0.92 * np.array([paper.width, paper.height]) / along / grain.crayon))
    least = _LEAST_SIDE
    if str(request.grid.mask).startswith(WORDS):  # An animal can be fattened, but letters cannot.
        least = max(least, math.ceil(_LEAST_LETTER / mask.stroke / along[0]))
    for side in range(max(round(most), least), least - 1, -1):
        yield _stepped(mask.fitted((side, side)), grain)


def _crayon_fill(request: Request, grain: Grain, blank: Design) -> float:
    """Full if the tiles are wide enough for a child."""
    share = request.layout.pitch_of(blank) / grain.crayon
    if share < 1:
        notes.warn(
            "this figure leaves passages too narrow for a child's crayon. "
            "Use a larger --paper, --landscape or a bolder figure."
        )
    return _FULL * share


def _is_wall(request: Request) -> bool:
    return request.place == "mural" and cast("Mural", request.layout).is_wall


def _usual_size(
    request: Request, grain: Grain, mask: "Silhouette | None", aspect: float | None
) -> Size:
    layout, grid, size = request.layout, request.grid, request.grid.size
    figure = mask if not layout.is_shaped else None  # On a shaped site, the site sets the grid.
    aspect = figure.aspect if figure else aspect
    assert request.kind.size_for
    if size is None:
        size = layout.grid(grain, aspect) or _USUAL_SIZE
        is_built_to_wall = grain.rows and _is_wall(request) and not figure
        if grid.difficulty is not None and not is_built_to_wall:
            size = request.kind.size_for(grid.difficulty, aspect or size[0] / size[1])
            size = size if aspect else layout.refitted(grain, size)
        if not layout.has_fixed_grid:
            if mask:
                share = 1 if grid.difficulty is None else _NEAR_ENOUGH
                size = _fine_enough(mask, size, grain, share)
            if request.paint.tone and grid.difficulty is None:
                size = _for_tone(request, grain, figure.fitted(size) if figure else size)
            is_framed = request.place != "page" and not layout.walked
            size = request.kind.sized(request, size, is_framed or bool(mask))
    return (
        size
        if "size" in request.flags
        else _stepped(figure.fitted(size) if figure else size, grain)
    )


def _plot(
    request: Request, grain: Grain, size: Size, mask: "Silhouette | None"
) -> tuple[Plot, float]:
    """The ground for a grid of this size, and the share of the site's tiles that it keeps."""
    layout, kept = request.layout, 1.0
    try:
        options.check_size(*size)
    except LabyrinthError as error:
        raise LabyrinthError(f"At this pitch, {error}") from None
    plot = Plot(np.ones(size[::-1], bool), layout.walked)
    if layout.is_shaped:
        from labyrinth.geometry import rasters

        plot = layout.plot(grain, size)
        in_bays = grain.in_bays and not layout.walked
        inside = plot.inside if in_bays else rasters.largest_piece(plot.inside)
        kept = inside.sum() / max(1, plot.inside.sum())
        if kept < _FULL and not (layout.walked and kept):
            fault = "no way round for" if kept else "no room for"
            is_pitched = layout.has_fixed_grid and not request.grid.size
            remedy = (
                _finer_that_works(request, grain, size) if is_pitched else "Use a larger --size."
            )
            raise LabyrinthError(f"The site leaves {fault} tiles of this size. {remedy}")
        if kept < _FULL:
            notes.warn("part of the field is cut off by a narrow neck, and is left without paths.")
        elif (1 - kept) * plot.inside.sum() > _CRUMB and not layout.walked:
            notes.warn(
                f"{1 - kept:.0%} of the wall is cut off by an opening, and is left bare. "
                "Leave a wider strip round it, or lower --pitch."
            )
        plot = replace(plot, inside=inside)
    plot = replace(plot, is_wall=_is_wall(request) and not mask, terrain=layout.terrain)
    return _masked(plot, mask, grain) if mask else plot, min(kept, plot.covers)


def _finer_that_works(request: Request, grain: Grain, size: Size) -> str:
    """Advice for a site whose fixed grid is too coarse, tried before it is given."""
    from labyrinth.geometry import rasters

    for times in range(2, _MOST_FINER, 2):
        words = request.layout.finer(_FINER**times).split()
        flags = {
            flag[2:].replace("-", "_"): it for flag, it in zip(words[::2], words[1::2], strict=True)
        }
        layout = request.with_values(**flags).layout
        inside = layout.plot(grain, layout.grid(grain, None) or size).inside
        if rasters.largest_piece(inside).sum() > _FULL * inside.sum():
            return f"Use {' '.join(words)}."
    return "Leave wider gaps between its openings, obstacles and edges."


def _rough(request: Request, plot: Plot, dressed: Callable[[Body], Design]) -> Design:
    """A blank that shows only where the grid will lie."""
    with notes.collected():
        return dressed(request.kind.draft(request.with_values(reveal=None), plot).blank)


def _round_art(request: Request, plot: Plot, dressed: Callable[[Body], Design]) -> Plot:
    """The plot less the art that its puzzle flows round, and the least gap that will do."""
    cut = plot
    for gap in _GAPS_TO_ART if request.sheet.art else ():
        if not (further := request.layout.round_art(_rough(request, cut, dressed), plot, gap)):
            return cut
        cut = further
    return plot  # It will stand beside the art, so needs no notch.


def _with_reveal_on_grid(
    request: Request, plot: Plot, dressed: Callable[[Body], Design]
) -> Request:
    """A --reveal box is given on the paper or the wall, and a kind knows only its grid."""
    if "reveal" not in request.values or request.layout.walked:
        return request
    if not (given := placed(request.values["reveal"])).box:
        return request
    figure, site = request.layout.placed(_rough(request, plot, dressed))
    (rows, cols), wanted = plot.inside.shape, figure.in_grid(Box(*given.within(*site)))
    box = wanted.common(Box(0, 0, cols, rows))
    if box.area < wanted.area / 2:
        raise LabyrinthError("Most of the --reveal box lies off the puzzle. Move it inwards.")
    shares = box.x / cols, box.y / rows, box.width / cols, box.height / rows
    return request.with_values(reveal=replace(given, box=shares))


def _with_ends_served(
    request: Request, plot: Plot, dressed: Callable[[Body], Design]
) -> Draft[Body]:
    """A draft whose ends the site can serve, or else the last one tried, for the site to judge."""
    draft = request.kind.draft(request, plot)
    for _ in range(_MOST_MOVES):
        if not (unserved := request.layout.unserved(dressed(draft.blank), plot)):
            break
        plot = replace(plot, may_end=partial(_elsewhere, plot, np.array(unserved)))
        try:
            draft = request.kind.draft(request, plot)
        except LabyrinthError:
            break
    return draft


def _elsewhere(plot: Plot, shunned: Array, points: Array) -> Array:
    apart: Array = np.linalg.norm(points[:, None] - shunned, axis=2).min(axis=1) > _SHUNNED
    return apart & plot.may_end(points) if plot.may_end else apart


def _fill(request: Request, plot: Plot, blank: Design, aspect: float | None) -> float:
    """How well a blank uses its room, from 0 to 1."""
    if request.layout.is_shaped and blank.body.cells != "square":
        from scipy import ndimage

        # Cells that are larger than tiles may not pass where tiles do.
        near = ndimage.binary_dilation(blank.frame("line").inside, iterations=_FRAYED)
        return float(near[plot.inside].mean())
    return 1 if aspect or request.grid.size else request.layout.fill(blank)


def _stepped(size: Size, grain: Grain) -> Size:
    cols, rows = (max(grain.step, side - side % grain.step) for side in size)
    return cols, rows


def _scaled(size: Size, grain: Grain, factor: float) -> Size:
    return _stepped((math.ceil(size[0] * factor), math.ceil(size[1] * factor)), grain)


def _fine_enough(mask: "Silhouette", size: Size, grain: Grain, share: float) -> Size:
    cols = math.ceil(grain.stroke / mask.stroke)
    cols = min(cols, round(math.sqrt(_MOST_TILES_FOR_A_FIGURE * mask.aspect)))
    return size if share * cols <= mask.fitted(size)[0] else (cols, math.ceil(cols / mask.aspect))


def _for_tone(request: Request, grain: Grain, size: Size) -> Size:
    """A grid on which a --tone picture can be recognised, as far as its lines still print."""
    paper, extent = request.sheet.sheet, request.of(ExtentOptions)
    sides = (
        (paper.width, paper.height) if request.place == "page" else (extent.width, extent.height)
    )
    finest = _TONE_PITCH * (1.5 if request.style == "ribbon" else 1)
    *_, across, down = placed("picture" + split_box(str(request.paint.tone))[1]).within(0, 0, *size)
    growth = min(
        _TONE_TILES / min(across, down),
        math.sqrt(_MOST_TILES_FOR_TONE / math.prod(size)),
        min((side for side in sides if side), default=math.inf) / finest / min(size),
    )
    return _scaled(size, grain, max(1, growth))


def _masked(plot: Plot, mask: "Silhouette", grain: Grain) -> Plot:
    from labyrinth.geometry import outlines, rasters

    size = plot.inside.shape[1], plot.inside.shape[0]
    outline = box = None
    if grain.outlined:
        figure = mask.region(mask.box(size))
        outline, box, inside, bridges = outlines.fitted(figure, mask.box(size), size)
        outline, islands = (outline & plot.outline).buffer(0) if plot.outline else outline, 0
    elif (inside := mask.cover(size) >= 0.5).any():
        inside, bridges, islands = rasters.joined(rasters.with_holes(inside, mask.finer(size)))
    if not inside.any():
        raise LabyrinthError(
            f"The shape in {mask.name} is thinner than a tile. Use a larger --size."
        )
    if bridges:
        notes.note(f"The mask's {bridges + 1} pieces are joined by {plural(bridges, 'bridge')}.")
    if islands:
        notes.note(f"Left out of the mask: {plural(islands, 'island')} inside a hole.")
    if bridges and mask.looks_inverted:
        notes.warn("the mask is dark only round its edges. For the light part, add --invert-mask.")
    is_fattened = grain.outlined and grain.crayon
    if 2 * mask.stroke * mask.fitted(size)[0] < grain.stroke and not is_fattened:
        notes.warn("the mask is too fine for this grid to show it well. Use more tiles.")
    whole, inside = inside.sum(), rasters.largest_piece(inside & plot.inside)
    if not inside.any():
        raise LabyrinthError(f"The shape in {mask.name} lies off the site. Use another mask.")
    if inside.sum() < _FULL * whole:
        lost = 1 - inside.sum() / whole
        notes.warn(
            f"{lost:.0%} of the mask lies off the site, or is cut off by it, and is left out."
        )
    holds = partial(_holds, plot, inside)
    plot = replace(plot, inside=inside, holds=holds, outline=outline, box=box, site=plot)
    return replace(plot, figure=lambda: outline or mask.region(mask.box(size)))


def _holds(plot: Plot, inside: Array, points: Array, radius: float) -> Array:
    col, row = np.floor(points).astype(int).clip(-1, inside.shape[::-1]).T + 1
    on_figure: Array = np.pad(inside, 1)[row, col]
    return on_figure & plot.holds(points, radius) if plot.holds else on_figure
