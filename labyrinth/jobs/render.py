"""What a layout and a format make of a design: contents that are not yet written."""

import math
from dataclasses import dataclass, field, replace
from functools import partial

from labyrinth.base import limits, notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import Content, as_bytes
from labyrinth.formats import FORMATS
from labyrinth.jobs import applies
from labyrinth.jobs.request import Request
from labyrinth.layout import screen
from labyrinth.layout.common.options import SheetOptions
from labyrinth.layout.key import key_document
from labyrinth.model.design import Design, Solution
from labyrinth.model.document import WHITE, Document
from labyrinth.model.format import Format
from labyrinth.model.survey import Survey

_NOTEBOOK_SIDE = 160.0


@dataclass(frozen=True)
class Rendered:
    content: Content
    secret: bool
    report: dict[str, object] = field(default_factory=dict)
    survey: Survey | None = None


def check(request: Request, design: Design) -> None:
    """Refuse what `render` would. A blank of the design will do."""
    format, layout = request.target, request.layout
    if "screen" in format.writers:
        screen.check(design)
    if "paper" not in format.offers:
        return
    if layout.inks.outlines and math.prod(design.size) > limits.MAX_OUTLINED_TILES:
        raise LabyrinthError(
            f"--outlines is limited to {limits.MAX_OUTLINED_TILES:,} tiles. Use --plotter."
        )
    size = layout.check(design)
    if format.check:
        format.check(*size, layout.options.dpi)


def render(request: Request, design: Design) -> Rendered:
    """The file that was named, without its key."""
    format, layout, inks = request.target, request.layout, request.layout.inks
    writers = format.writers
    if "design" in writers:
        return Rendered(partial(writers["design"], design), format.secret)
    if "screen" in writers:
        shown = screen.compose(design, layout.style, layout.options)
        return Rendered(partial(writers["screen"], shown), format.secret)
    document, report, said, survey = layout.compose(design)
    notes.note(*said)
    applies.idle(request, layout.idle(design))
    if inks.ink == WHITE and not inks.background:
        notes.warn("white ink with no --background shows only on dark stock.")
    if survey and "survey" in writers:
        return Rendered(partial(writers["survey"], survey), True, report, survey)
    if layout.by_machine:
        notes.note("Joined strokes follow the paths, so this file reveals the answer.")
    if format.check:
        dpi = format.check(document.sheets[0].width, document.sheets[0].height, layout.options.dpi)
        notes.note(f"Resolution: {dpi:.0f} dpi.")
    content = picture(document, format, layout.options.dpi)
    return Rendered(content, format.secret or layout.by_machine, report, survey)


def preview(request: Request, design: Design) -> bytes:
    design = design.changed(title=request.layout.options.title)
    check(request, design)
    return as_bytes(render(request, design).content)


def picture(document: Document, format: Format, dpi: float | None = None) -> Content:
    write = format.writers.get("document") or format.writers["strokes"]
    return partial(write, replace(document, dpi=dpi))


def key_format(format: Format) -> Format | None:
    """The format of the key that is drawn beside a file of this one."""
    if "paper" not in format.offers:
        return None
    return format if "document" in format.writers else FORMATS[".pdf"]


def key(
    design: Design, solution: Solution, format: Format, options: SheetOptions, hint: bool = False
) -> Content:
    return picture(key_document(design, solution, options, hint), format, options.dpi)


def notebook_picture(design: Design) -> str | None:
    from labyrinth.formats import svg

    if math.prod(design.size) > limits.MAX_PAGE_TILES:
        return None
    document = screen.compose(design, "line", SheetOptions()).document
    longest = max(document.sheets[0].width, document.sheets[0].height)
    return "".join(svg.markup(document, min(1, _NOTEBOOK_SIDE / longest)))
