"""What a layout and a format make of a design: contents that are not yet written."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import BinaryIO

from labyrinth.base import limits, notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import Content
from labyrinth.base.inks import TRANSPARENT, Ink, is_rgb, process, spelled
from labyrinth.base.units import LEAST_LINE
from labyrinth.formats import FORMATS
from labyrinth.hunt.lock import Lock
from labyrinth.jobs.request import Request
from labyrinth.layout import screen
from labyrinth.layout.common.options import InkOptions, SheetOptions
from labyrinth.layout.key import key_document
from labyrinth.model.body import Solution
from labyrinth.model.design import Design
from labyrinth.model.document import WHITE, Document, Finish, leaves
from labyrinth.model.format import Format
from labyrinth.model.survey import Survey

_NOTEBOOK_SIDE = 160.0
_KEY_DPI = 100, 300
# A solution that lies over its puzzle is a plain picture, whatever the puzzle's file is for.
_PLAIN = dict.fromkeys(("plotter", "outlines", "tone", "palette", "colour_by"))


@dataclass(frozen=True)
class Rendered:
    content: Content
    secret: bool
    report: dict[str, object] = field(default_factory=dict)
    survey: Survey | None = None
    document: Document | None = None  # what the content draws, if it is a drawing
    plan: Callable[[], Document] | None = None  # for a wall's painter; it needs the sheet's voice


def check(request: Request, design: Design) -> None:
    """Refuse what `render` would. A blank of the design will do."""
    format, layout = _format(request), request.layout
    if "screen" in format.writers:
        screen.check(design)
    if "paper" not in format.offers:
        return
    if request.inks.outlines and math.prod(design.size) > limits.MAX_OUTLINED_TILES:
        raise LabyrinthError(
            f"--outlines is limited to {limits.MAX_OUTLINED_TILES:,} tiles. Use --plotter."
        )
    with request.sheet.voice():
        size = layout.check(design)
    if format.check:
        format.check(*size, request.sheet.dpi)


def render(request: Request, design: Design) -> Rendered:
    """The file that was named, without its key."""
    format, layout, sheet, inks = _format(request), request.layout, request.sheet, request.inks
    if "design" in format.writers:
        return Rendered(partial(format.writers["design"], design), format.secret)
    if "screen" in format.writers:
        return Rendered(solvers_page(request, design), format.secret)
    with sheet.voice():
        document, report, said, survey, plan = layout.compose(design)
    notes.note(*said)
    if inks.ink == WHITE and not inks.background:
        notes.warn("white ink with no --background shows only on dark stock.")
    if survey and "survey" in format.writers:
        return Rendered(partial(format.writers["survey"], survey), True, report, survey)
    if layout.by_machine and design.body.has_secret:
        notes.note("Joined strokes follow the paths, so this file reveals the answer.")
    if layout.walked and sheet.bare:
        notes.warn("on a field's plan, --bare leaves out only the title and the ID.")
    if format.check:
        request.idle("outline_text", f"in a {format.suffix} file")
        dpi = format.check(document.sheets[0].width, document.sheets[0].height, sheet.dpi)
        notes.note(f"Resolution: {dpi:.0f} dpi.")
    tell_of_inks(document, sheet, inks, format)
    content = picture(finished(document, sheet, inks), format, sheet.dpi)
    return Rendered(content, format.secret or layout.shows_answer, report, survey, document, plan)


def solvers_page(request: Request, design: Design, *locks: Lock) -> Content:
    """The locks are the prize's and any hints'. Without one, the page only confirms the answer."""

    def write(file: BinaryIO) -> None:
        with request.sheet.voice():
            shown = screen.compose(design, request.layout.style, request.sheet, *locks)
            _format(request).writers["screen"](shown, file)

    return write


def key_format(format: Format | None) -> Format | None:
    """The format of the key that is drawn beside a file of this one."""
    if format is None or "paper" not in format.offers:
        return None
    return format if "document" in format.writers else FORMATS[".pdf"]


def key(
    request: Request, design: Design, solution: Solution, format: Format, hint: bool = False
) -> Content:
    """The drawn key: a sheet of its own, or for bare artwork one that lies exactly over it."""
    sheet = request.sheet
    if sheet.bare and not request.layout.walked:
        document = overlay(replace(request, format=format), design, solution)
        return picture(finished(document, sheet, request.inks), format, sheet.dpi)
    dpi = sheet.dpi and min(max(sheet.dpi, _KEY_DPI[0]), _KEY_DPI[1])
    return picture(finished(key_sheet(request, design, solution, hint), sheet), format, dpi)


def key_sheet(request: Request, design: Design, solution: Solution, hint: bool = False) -> Document:
    sheet = replace(request.sheet, style=request.layout.style)
    with sheet.voice():
        if not hint and (own := request.layout.key(design, solution)):
            return own
        return key_document(design, solution, sheet, hint, request.layout.landmarks(design))


def overlay(request: Request, design: Design, solution: Solution) -> Document:
    """The solution, laid out exactly as its puzzle is."""
    is_pen = (request.inks.line_width or math.inf) < LEAST_LINE
    plain = request.with_values(**_PLAIN, **{"line_width": f"{LEAST_LINE:f}mm"} if is_pen else {})
    with request.sheet.voice():
        return plain.layout.compose(design, solution).document


def picture(document: Document, format: Format, dpi: float | None = None) -> Content:
    write = format.writers.get("document") or format.writers["strokes"]
    return partial(write, replace(document, dpi=dpi))


def finished(document: Document, options: SheetOptions, inks: InkOptions | None = None) -> Document:
    """The document, to be written as the options ask."""
    inks = inks or InkOptions()
    finish = Finish(
        pdfx=options.pdfx,
        cmyk=isinstance(inks.ink, Ink) or isinstance(inks.background, Ink),
        transparent=inks.background == TRANSPARENT,
        outline_text=options.outline_text,
    )
    return replace(document, finish=finish)


def tell_of_inks(
    document: Document, options: SheetOptions, inks: InkOptions, format: Format
) -> None:
    given = {"--ink": inks.ink, "--background": inks.background or WHITE}
    press_inks = {flag: colour for flag, colour in given.items() if isinstance(colour, Ink)}
    if "pages" not in format.offers:
        for flag, ink in press_inks.items():
            notes.warn(f"only PDF holds press inks, so {flag} is drawn as RGB {ink}.")
    elif options.pdfx or press_inks:
        for flag, colour in given.items():
            if is_rgb(colour):
                notes.warn(
                    f"{flag} {colour} is RGB, and is converted to {spelled(process(colour))} for "
                    "the press. Give cmyk(...) to choose the mix."
                )
        items = (item for sheet in document.sheets for item in leaves(sheet.items))
        used = {getattr(item, "colour", WHITE) for item in items}.difference(given.values())
        if any(map(is_rgb, used)):
            notes.warn("the picture's RGB colours are converted to CMYK for the press.")


def notebook_picture(design: Design) -> str | None:
    from labyrinth.formats import svg

    if math.prod(design.size) > limits.MAX_PAGE_TILES:
        return None
    document = screen.compose(design, "line", SheetOptions()).document
    longest = max(document.sheets[0].width, document.sheets[0].height)
    return "".join(svg.markup(document, min(1, _NOTEBOOK_SIDE / longest)))


def _format(request: Request) -> Format:
    assert request.format, "only a request to draw has a format"
    return request.format
