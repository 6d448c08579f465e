"""The sheets that a design or a book comes to, and each as a picture for the page."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, cast

from labyrinth.base import notes
from labyrinth.base.files import as_bytes
from labyrinth.base.options import declared
from labyrinth.base.units import INCH
from labyrinth.formats import FORMATS
from labyrinth.jobs import render
from labyrinth.jobs.request import Request
from labyrinth.layout.common.paint_options import PaintOptions
from labyrinth.layout.key import key_document
from labyrinth.model.design import Design
from labyrinth.model.document import Document, Finish, Group, Item, Sheet, Strokes, leaves

_MOST_SEGMENTS = 150_000  # A browser cannot pan more, so they are shown as pixels.
_LARGE, _SMALL = 4000, 720  # pixels along the longer side
_UNCUT = dict.fromkeys(("panels", "roll", "overlap"))
_PLAIN = dict.fromkeys(("plotter", "outlines", *declared(PaintOptions)))


class Composed(NamedTuple):
    views: dict[str, Callable[[], Iterable[Sheet]]]  # the first is the artwork itself
    rendered: render.Rendered


def compose(request: Request, design: Design) -> Composed:
    document, rendered = _document(request, design)
    first, *others = document.sheets
    views: dict[str, Callable[[], Iterable[Sheet]]] = {"Sheet": lambda: [first]}
    if rendered.survey and (visitors := rendered.survey.visitors_map):
        views = {"Map": lambda: visitors.sheets, "Plan": lambda: [first]}
        if above := rendered.survey.from_above:
            views["From above"] = lambda: above.sheets
        views |= {"Stake-out": lambda: others[:4]} if others else {}
    elif request.values.keys() & _UNCUT.keys():
        views = {"Wall": partial(_redrawn, request, design, _UNCUT), "Panels": lambda: [first]}
    return Composed(views, rendered)


def solved(request: Request, design: Design) -> Iterable[Sheet]:
    """The solution, lying exactly over the puzzle. A field has its key."""
    layout = request.layout
    if layout.walked:
        with layout.options.voice():
            options = replace(layout.options, style=layout.style)
            marks = layout.landmarks(design)
            return key_document(design, design.solve(), options, False, marks).sheets
    shown = cast(Design, render.Solved(design, design.solve(), layout.inks.ink))
    return _redrawn(request, shown, _UNCUT | _PLAIN)


def picture(sheet: Sheet, small: bool = False) -> dict[str, Any]:
    segments = sum(len(it.segments) for it in leaves(sheet.items) if isinstance(it, Strokes))
    as_pixels = small or segments > _MOST_SEGMENTS or _is_clipped(sheet.items)
    suffix, media = (".png", "png") if as_pixels else (".svg", "svg+xml")
    # Outlines are quicker to write than a font is to subset.
    document = Document((sheet,), None, finish=Finish(outline_text=True))
    dpi = (_SMALL if small else _LARGE) * INCH / max(sheet.width, sheet.height)
    data = b64encode(as_bytes(render.picture(document, FORMATS[suffix], dpi))).decode()
    return {"url": f"data:image/{media};base64,{data}", "size": [sheet.width, sheet.height]}


def _document(request: Request, design: Design) -> tuple[Document, render.Rendered]:
    """What the PDF would hold, by way of a format that keeps what it is given."""
    kept: list[Document] = []
    keeper = replace(request.target, writers={"document": lambda it, _: kept.append(it)})
    rendered = render.render(replace(request, format=keeper), design)
    as_bytes(rendered.content)
    return kept[0], rendered


def _redrawn(request: Request, design: Design, unset: dict[str, None]) -> Iterable[Sheet]:
    with notes.collected():  # They have been said once.
        return _document(replace(request, values={**request.values, **unset}), design)[0].sheets[:1]


def _is_clipped(items: Iterable[Item]) -> bool:
    return any(isinstance(it, Group) and (it.clip or _is_clipped(it.items)) for it in items)
