"""SVG, through svgwrite. Elements are written as they are made, so a mural needs little memory.

Labels and their dots are spelled directly: a page has hundreds, and svgwrite is slow for each.
"""

import base64
import io
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape
from typing import Any, BinaryIO

import numpy as np
import svgwrite

from labyrinth.base import progress
from labyrinth.formats.numerals import assemble, batches, closings, decimal, word
from labyrinth.geometry.curves import radii
from labyrinth.model.document import (
    BLACK,
    Disc,
    Document,
    Fill,
    Group,
    Item,
    Photo,
    Strokes,
    Text,
    leaves,
)
from labyrinth.text.fonts import Font

_BATCH = 750  # Under 46 KB of path data an element, which rsvg and lxml need in large files.
_INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"
# Plain text is measured without kerning or ligatures, so the tables for them go.
_SHAPING_TABLES = b"GDEF", b"GPOS", b"GSUB", b"kern"


def write(document: Document, file: BinaryIO) -> None:
    file.write(b'<?xml version="1.0" encoding="utf-8"?>\n')
    for part in markup(document):
        file.write(part.encode() + b"\n")


def markup(document: Document, scale: float = 1) -> Iterator[str]:
    """The first sheet as an `svg` element, in pieces."""
    sheet = document.sheets[0]
    width, height = _number(sheet.width), _number(sheet.height)
    root = svgwrite.Drawing(
        size=tuple(f"{_number(side * scale)}mm" for side in (sheet.width, sheet.height)),
        viewBox=f"0 0 {width} {height}",
        stroke_linecap="round",
        stroke_linejoin="round",
        debug=False,
    )
    root["xmlns:inkscape"] = _INKSCAPE
    if document.title:
        root.set_desc(title=document.title)
    outlined, characters = document.finish.outline_text, dict[Font, set[str]]()
    for item in () if outlined else leaves(sheet.items):
        if isinstance(item, Text) and item.font.is_plain(item.text):
            characters.setdefault(item.font, set()).update(item.text)
    if characters:
        root.embed_stylesheet("".join(_font_face(*entry) for entry in characters.items()))
    yield root.tostring().removesuffix("</svg>")
    yield from _elements(root, sheet.items, outlined)
    yield "</svg>"


def _elements(root: Any, items: Iterable[Item], outlined: bool) -> Iterator[str]:
    for item in items:
        match item:
            case Strokes():
                look = {"fill": "none", "stroke": item.colour, "stroke_width": f"{item.width:.4f}"}
                look = {"fill": item.colour} if item.filled else look
                total = len(item.segments) // _BATCH + 1
                for data in progress.track(_path_data(item), total, "Drawing"):
                    yield root.path(data, **look).tostring()
            case Disc():
                x, y, radius = map(_number, (item.x, item.y, item.radius))
                yield f'<circle cx="{x}" cy="{y}" fill="{item.colour}" r="{radius}" />'
            case Fill():
                x, y, width, height = map(_number, item.box)
                yield root.rect((x, y), (width, height), fill=item.colour).tostring()
            case Photo():
                yield _image(root, item).tostring()
            case Text(text=""):
                pass
            case Text():
                if outlined or not item.font.is_plain(item.text):
                    yield from _outlines(item)
                if not outlined:
                    yield _text(item)
            case Group():
                layer = {"inkscape:groupmode": "layer", "inkscape:label": item.name}
                yield root.g(**layer).tostring().removesuffix(" />") + ">"
                yield from _elements(root, item.items, outlined)
                yield "</g>"


def _path_data(strokes: Strokes) -> Iterator[str]:
    for ends, bend, starts in batches(strokes, _BATCH):
        dx, dy = (ends[:, 2:4] - ends[:, 0:2]).T
        curved = bend != 0
        words = [
            word("M") * starts,
            *decimal(ends[:, 0], " ", starts),
            *decimal(ends[:, 1], "", starts),
        ]
        words.append(np.where(curved, word("a"), word("l")))
        if curved.any():
            radius = np.rint(radii(np.column_stack([ends, bend])) / 10).astype(np.int64)
            words += decimal(np.maximum(10 * radius, 10), " ", curved) * 2
            words.append(np.where(bend > 0, word("0 0 1 "), word("0 0 0 ")) * curved)
        words += decimal(dx) + decimal(dy, "")
        if strokes.joined:
            words.append(word("Z") * closings(ends, starts))
        yield assemble(words).decode()


def _image(root: Any, photo: Photo) -> Any:
    from PIL import Image, ImageOps

    from labyrinth.base.pictures import encoded

    data, picture = photo.data, Image.open(io.BytesIO(photo.data))
    if photo.ink != BLACK:
        inked = ImageOps.colorize(picture.convert("L"), photo.ink, "white")
        inked.putalpha(picture.convert("LA").getchannel("A"))
        data = encoded(inked, "PNG")
    kind = "png" if data.startswith(b"\x89PNG") else "jpeg"
    x, y, width, height = map(_number, photo.box)
    link = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    return root.image(link, (x, y), (width, height), preserveAspectRatio="none")


def _text(text: Text) -> str:
    x, y = _number(text.x), _number(text.y)
    look = {
        "x": x,
        "y": y,
        "fill": text.colour,
        "font-size": f"{text.size:.4f}",
        "font-family": f"{_family(text.font)}, 'Noto Sans', Arial, sans-serif",
        "font-weight": "bold" if text.font.bold else "normal",
        "text-anchor": ("start", "middle", "end")[round(2 * text.anchor)],
    }
    if not text.font.is_plain(text.text):
        # Its outlines show, as few viewers would shape it in this font. It stays, to be searched.
        look |= {"fill-opacity": "0", "textLength": _number(text.width)}
    if text.turned:
        look["transform"] = f"rotate({-90 * text.turned} {x} {y})"
    attributes = " ".join(f'{name}="{value}"' for name, value in sorted(look.items()))
    return f"<text {attributes}>{escape(text.text, quote=False)}</text>"


@lru_cache(maxsize=1_000)  # From one of the studio's previews to the next, most text stays put.
def _outlines(text: Text) -> tuple[str, ...]:
    from labyrinth.text.shaping import path_data

    data = path_data(text.contours())
    return (svgwrite.path.Path(data, fill=text.colour, debug=False).tostring(),) if data else ()


def _font_face(font: Font, characters: set[str]) -> str:
    import uharfbuzz

    wanted = uharfbuzz.SubsetInput()
    wanted.flags = uharfbuzz.SubsetFlags.NO_HINTING
    wanted.unicode_set.update(map(ord, characters))
    wanted.drop_table_tag_set.update(map(int.from_bytes, _SHAPING_TABLES))
    subset = uharfbuzz.subset(uharfbuzz.Face(font.data), wanted).blob.data
    return (
        f"@font-face{{font-family:{_family(font)};font-weight:{'bold' if font.bold else 'normal'};"
        f"src:url(data:font/ttf;base64,{base64.b64encode(subset).decode()})}}"
    )


def _family(font: Font) -> str:
    return f"embedded-{font.parsed.fontName}"


def _number(millimetres: float) -> str:
    return f"{millimetres:.3f}".rstrip("0").rstrip(".")
