"""What a layout and a format make of a design: contents that are not yet written."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import BinaryIO, cast

from labyrinth.base import limits, notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import Content, as_bytes
from labyrinth.base.inks import TRANSPARENT, Ink, is_rgb, process, spelled
from labyrinth.base.options import declared
from labyrinth.formats import FORMATS
from labyrinth.jobs import applies
from labyrinth.jobs.request import Request
from labyrinth.layout import screen
from labyrinth.layout.common.options import InkOptions, SheetOptions
from labyrinth.layout.common.paint_options import PaintOptions
from labyrinth.layout.key import key_document
from labyrinth.model.design import Design, Solution
from labyrinth.model.document import WHITE, Document, Finish, leaves
from labyrinth.model.drawing import Drawing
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
    with request.layout.options.voice():
        _check(request, design)


def _check(request: Request, design: Design) -> None:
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
    with request.layout.options.voice():
        return _render(request, design)


def _render(request: Request, design: Design) -> Rendered:
    format, layout, inks = request.target, request.layout, request.layout.inks
    writers = format.writers
    if "design" in writers:
        return Rendered(partial(writers["design"], design), format.secret)
    if "screen" in writers:
        shown = screen.compose(design, layout.style, layout.options)
        return Rendered(voiced(layout.options, partial(writers["screen"], shown)), format.secret)
    document, report, said, survey = layout.compose(design)
    notes.note(*said)
    applies.idle(request, layout.idle(design))
    if inks.ink == WHITE and not inks.background:
        notes.warn("white ink with no --background shows only on dark stock.")
    if survey and "survey" in writers:
        return Rendered(partial(writers["survey"], survey), True, report, survey)
    if layout.by_machine and design.has_secret:
        notes.note("Joined strokes follow the paths, so this file reveals the answer.")
    if "pixels" in format.offers:
        applies.idle(request, {"outline_text": f"in a {format.suffix} file"})
    if layout.walked and layout.options.bare:
        notes.warn("on a field's plan, --bare leaves out only the title and the ID.")
    if format.check:
        dpi = format.check(document.sheets[0].width, document.sheets[0].height, layout.options.dpi)
        notes.note(f"Resolution: {dpi:.0f} dpi.")
    tell_of_inks(document, layout.options, inks, format)
    content = picture(finished(document, layout.options, inks), format, layout.options.dpi)
    return Rendered(content, format.secret or layout.shows_answer, report, survey)


def preview(request: Request, design: Design) -> bytes:
    design = design.changed(title=request.layout.options.title)
    check(request, design)
    return as_bytes(render(request, design).content)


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


def voiced(options: SheetOptions, write: Callable[[BinaryIO], object]) -> Content:
    """For a writer that has words of its own."""

    def speak(file: BinaryIO) -> None:
        with options.voice():
            write(file)

    return speak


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


def key_format(format: Format) -> Format | None:
    """The format of the key that is drawn beside a file of this one."""
    if "paper" not in format.offers:
        return None
    return format if "document" in format.writers else FORMATS[".pdf"]


def key(
    design: Design,
    solution: Solution,
    format: Format,
    options: SheetOptions,
    hint: bool = False,
    landmarks: Array | None = None,
) -> Content:
    with options.voice():
        document = key_document(design, solution, options, hint, landmarks)
    return picture(finished(document, options), format, options.dpi)


def key_beside(request: Request, design: Design, solution: Solution, format: Format) -> Content:
    """The key to what `render` draws. That of bare artwork lies exactly over it."""
    options = request.layout.options
    if not options.bare or request.layout.walked:
        dpi = options.dpi and min(max(options.dpi, 100), 300)
        options = replace(options, style=request.layout.style, dpi=dpi)
        return key(design, solution, format, options, landmarks=request.layout.landmarks(design))
    values = {**request.values, **dict.fromkeys(["plotter", "outlines", *declared(PaintOptions)])}
    layout = replace(request, values=values, format=format).layout
    with options.voice():
        solved = Solved(design, solution, layout.inks.ink)
        document = layout.compose(cast(Design, solved)).document
    return picture(finished(document, options, layout.inks), format, options.dpi)


class Solved:
    """A design that draws its solution, so that any layout places the two alike."""

    def __init__(self, design: Design, solution: Solution, ink: str) -> None:
        self._design, self._solution, self._ink = design, solution, ink

    def draw(self, style: str, line: float) -> Drawing:
        """With a press ink it is in tints of that, so that it needs no further plate."""
        drawing, ink = self._solution.draw(style, line), self._ink
        if not isinstance(ink, Ink):
            return drawing
        lines = (
            replace(it, colour=it.colour and ink.as_dark_as(it.colour)) for it in drawing.lines
        )
        return replace(drawing, lines=tuple(lines))

    def __getattr__(self, name: str) -> object:
        return getattr(self._design, name)


def notebook_picture(design: Design) -> str | None:
    from labyrinth.formats import svg

    if math.prod(design.size) > limits.MAX_PAGE_TILES:
        return None
    document = screen.compose(design, "line", SheetOptions()).document
    longest = max(document.sheets[0].width, document.sheets[0].height)
    return "".join(svg.markup(document, min(1, _NOTEBOOK_SIDE / longest)))
