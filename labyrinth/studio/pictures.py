"""The sheets that a design or a book comes to, and each as a picture for the page."""

import io
from base64 import b64encode
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2

from labyrinth.base import notes
from labyrinth.base.files import as_bytes
from labyrinth.base.units import INCH, POINT
from labyrinth.formats import FORMATS
from labyrinth.jobs import render
from labyrinth.jobs.request import Request
from labyrinth.model import emoji, silhouette
from labyrinth.model.design import Design
from labyrinth.model.document import Document, Finish, Group, Item, Sheet, Strokes, leaves

_MOST_SEGMENTS = 150_000  # A browser cannot pan more, so they are shown as pixels.
_LARGE, _PAGE, _SMALL = 4000, 1400, 720  # pixels along the longer side
_PAGES_IN_A_VIEW, _MOST_FIGURES = 6, 120
_PARTS = {".key": "Answers", ".cover": "Cover"}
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
        views = {"Visitors’ map": lambda: visitors.sheets, "Cutting plan": lambda: [first]}
        if above := rendered.survey.from_above:
            views["From above"] = lambda: above.sheets
        views |= {"Setting out": lambda: others[:4]} if others else {}
    elif request.values.keys() & _UNCUT.keys():
        views = {"Wall": partial(_whole_wall, request, design), "Pieces": lambda: [first]}
    elif request.values.get("outlines") and request.values.get("layout") == "mural":
        # A cutter's hairlines cannot be seen on a whole wall.
        views = {
            "Wall": partial(_whole_wall, request, design),
            "Stencils": lambda: [first, *others],
        }
    elif others:  # A stencil for each colour.
        views["Sheet"] = lambda: [first, *others]
    if plan := rendered.plan:
        views = {"Wall" if name == "Sheet" else name: it for name, it in views.items()}
        views["Painter’s plan"] = lambda: plan().sheets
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
    data = as_bytes(render.picture(document, FORMATS[suffix], dpi))
    return {"url": _url(media, data), "size": [sheet.width, sheet.height]}


def pages(files: Iterable[Path]) -> dict[str, Callable[[], list[dict[str, Any]]]]:
    """Views of written PDFs, a few pages in each."""
    views: dict[str, Callable[[], list[dict[str, Any]]]] = {}
    for file in files:
        with closing(pypdfium2.PdfDocument(file)) as document:
            count = len(document)
        name = _PARTS.get(file.suffixes[0], "Pages")
        for first in range(0, count, _PAGES_IN_A_VIEW):
            shown = range(count)[first : first + _PAGES_IN_A_VIEW]
            numbers = "–".join(map(str, sorted({shown[0] + 1, shown[-1] + 1})))
            views[f"{name} {numbers}" if count > 1 else name] = partial(_pages, file, shown)
    return views


def figures(words: list[str], is_search: bool) -> list[dict[str, str]]:
    """The built-in figures with these names, or those that a search for the first one finds."""
    if is_search:
        shapes = silhouette.search(emoji.slug(words[0]))[:_MOST_FIGURES]
        colourful = [it.character for it in islice(emoji.search(words[0]), _MOST_FIGURES)]
        words = [*colourful, *shapes]
    found = []
    for word in words:
        if it := silhouette.colour_picture(word):
            url = _url("svg+xml", it.path.read_bytes())
            found.append({"value": word, "name": it.name, "url": url})
        elif word in silhouette.built_in():
            found.append({"value": word, "name": word, "glyph": silhouette.built_in()[word]})
    return found


def _pages(file: Path, shown: range) -> list[dict[str, Any]]:
    found = []
    with closing(pypdfium2.PdfDocument(file)) as document:
        for page in (document[index] for index in shown):
            png, size = io.BytesIO(), page.get_size()
            page.render(_PAGE / max(size)).to_pil().save(png, "PNG", compress_level=1)
            found.append({"url": _url("png", png.getvalue()), "size": [POINT * it for it in size]})
    return found


def _url(media: str, data: bytes) -> str:
    return f"data:image/{media};base64,{b64encode(data).decode()}"


def _whole_wall(request: Request, design: Design) -> Iterable[Sheet]:
    with notes.collected():
        views = compose(request.with_values(**_UNCUT, outlines=None), design).views
        return next(iter(views.values()))()


def _is_clipped(items: Iterable[Item]) -> bool:
    return any(isinstance(it, Group) and (it.clip or _is_clipped(it.items)) for it in items)
