"""The sheets that a design or a book comes to, and each as a picture for the page."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from labyrinth.base import notes
from labyrinth.base.files import as_bytes
from labyrinth.base.units import INCH
from labyrinth.formats import FORMATS
from labyrinth.jobs import render
from labyrinth.jobs.request import Request
from labyrinth.model.design import Design
from labyrinth.model.document import Document, Finish, Group, Item, Sheet, Strokes, leaves

_MOST_SEGMENTS = 150_000  # A browser cannot pan more, so they are shown as pixels.
_LARGE, _SMALL = 4000, 720  # pixels along the longer side
_UNCUT = dict.fromkeys(("panels", "roll", "overlap"))


class Composed(NamedTuple):
    views: dict[str, Callable[[], Iterable[Sheet]]]  # the first is the artwork itself
    rendered: render.Rendered


def compose(request: Request, design: Design) -> Composed:
    rendered = render.render(request, design)
    assert rendered.document
    first, *others = rendered.document.sheets
    views: dict[str, Callable[[], Iterable[Sheet]]] = {"Sheet": lambda: [first]}
    if rendered.survey and (visitors := rendered.survey.visitors_map):
        views = {"Map": lambda: visitors.sheets, "Plan": lambda: [first]}
        if above := rendered.survey.from_above:
            views["From above"] = lambda: above.sheets
        views |= {"Stake-out": lambda: others[:4]} if others else {}
    elif request.values.keys() & _UNCUT.keys():
        views = {"Wall": partial(_whole_wall, request, design), "Panels": lambda: [first]}
    return Composed(views, rendered)


def solved(request: Request, design: Design) -> Iterable[Sheet]:
    """The solution, lying exactly over the puzzle. A field has its key."""
    draw = render.key_sheet if request.layout.walked else render.overlay
    with notes.collected():  # They have been said once.
        return draw(request.with_values(**_UNCUT), design, design.solve()).sheets[:1]


def picture(sheet: Sheet, small: bool = False) -> dict[str, Any]:
    segments = sum(len(it.segments) for it in leaves(sheet.items) if isinstance(it, Strokes))
    as_pixels = small or segments > _MOST_SEGMENTS or _is_clipped(sheet.items)
    suffix, media = (".png", "png") if as_pixels else (".svg", "svg+xml")
    # Outlines are quicker to write than a font is to subset.
    document = Document((sheet,), None, finish=Finish(outline_text=True))
    dpi = (_SMALL if small else _LARGE) * INCH / max(sheet.width, sheet.height)
    data = b64encode(as_bytes(render.picture(document, FORMATS[suffix], dpi))).decode()
    return {"url": f"data:image/{media};base64,{data}", "size": [sheet.width, sheet.height]}


def _whole_wall(request: Request, design: Design) -> Iterable[Sheet]:
    with notes.collected():
        return compose(request.with_values(**_UNCUT), design).views["Sheet"]()


def _is_clipped(items: Iterable[Item]) -> bool:
    return any(isinstance(it, Group) and (it.clip or _is_clipped(it.items)) for it in items)
