"""Checking that a user's SVG stands alone, and that drawing it is a bounded job."""

import re
from base64 import b64decode
from collections.abc import Iterator
from functools import cache
from xml.etree import ElementTree
from xml.parsers import expat

from labyrinth.base.errors import LabyrinthError, excerpt

MAX_SVG_BYTES = 20_000_000
MAX_SVG_ELEMENTS = 500_000
MAX_SVG_SIDE = 60_000

_NAMESPACE = "http://www.w3.org/2000/svg"
_STYLE_LINK = re.compile(r"""(?:url\(|@import(?!\s*url\())[\s"']*([^"')]*)""", re.IGNORECASE)
_EMBEDDED = re.compile(r"data:[\w/+.-]*;base64,(.*)", re.DOTALL)


def checked_svg(data: bytes, name: str) -> tuple[str, list[bytes]]:
    """The SVG written afresh, so that only what was checked is drawn, and the pictures in it."""
    if len(data) > MAX_SVG_BYTES:
        raise _too_large(name, f"{MAX_SVG_BYTES / 1e6:g} MB")
    try:
        _check_declarations(data.lstrip(), name)
        root = ElementTree.fromstring(data.lstrip())
        if _local(root.tag) != "svg":
            raise ValueError
        for side in (root.get("width", ""), root.get("height", "")):
            number = re.match(r"\s*[\d.]+([eE]\+?\d+)?", side)
            if number and float(number[0]) > MAX_SVG_SIDE:
                raise _too_large(name, f"{MAX_SVG_SIDE:,} units a side")
        pictures = list(_embedded_pictures(root, name))
        if _drawn_elements(root) > MAX_SVG_ELEMENTS:
            raise _too_large(name, f"{MAX_SVG_ELEMENTS:,} elements")
        if root.tag == "svg":  # As copied from a web page.
            root.set("xmlns", _NAMESPACE)
        return ElementTree.tostring(root, "unicode"), pictures
    except LabyrinthError:
        raise
    except (expat.ExpatError, SyntaxError, ValueError, LookupError, RecursionError):
        raise damaged_svg(name) from None


def damaged_svg(name: str) -> LabyrinthError:
    return LabyrinthError(f"{name} is damaged or is not a picture. Save it as plain SVG or PNG.")


def _check_declarations(data: bytes, name: str) -> None:
    """Drawing programs declare short entities for their namespaces. Any other is refused."""

    def entity(
        _: str, __: bool, value: str | None, ___: str | None, file: str | None, *____: object
    ) -> None:
        if value is None:
            raise _outside(name, file or "")
        if "&" in value or "<" in value or len(value) > 300:
            raise LabyrinthError(f"{name} has long or nested XML entities. Save it as plain SVG.")

    def instruction(target: str, content: str) -> None:
        if target == "xml-stylesheet":
            raise _outside(name, content)

    parser = expat.ParserCreate()
    parser.EntityDeclHandler, parser.ProcessingInstructionHandler = entity, instruction
    parser.Parse(data, True)


def _embedded_pictures(root: ElementTree.Element, name: str) -> Iterator[bytes]:
    for element in root.iter():
        kind = _local(element.tag)
        styles = [*element.attrib.values(), *(element.itertext() if kind == "style" else ())]
        for link in _STYLE_LINK.findall(" ".join(styles)):
            if not link.startswith(("#", "data:")):
                raise _outside(name, link)
        for link in _links(element) if kind != "a" else ():  # A hyperlink draws nothing.
            if embedded := _EMBEDDED.match(link):
                yield b64decode(embedded[1])
            elif link and (link[0] != "#" or kind == "image"):
                raise _outside(name, link)


def _drawn_elements(root: ElementTree.Element) -> int:
    """How many elements there are once each `use` has been replaced by what it copies."""
    named = {f"#{element.get('id')}": element for element in root.iter() if element.get("id")}

    @cache
    def count(element: ElementTree.Element) -> int:
        links = _links(element) if _local(element.tag) == "use" else []
        return 1 + sum(map(count, [*element, *(named[link] for link in links if link in named)]))

    return count(root)


def _links(element: ElementTree.Element) -> list[str]:
    return [value.strip() for key, value in element.items() if _local(key) == "href"]


def _local(tag: str) -> str:
    return tag.rpartition("}")[2]


def _outside(name: str, link: str) -> LabyrinthError:
    return LabyrinthError(
        f"{name} refers to another file or host, {excerpt(link)}, which is not read. "
        "Embed it, or save the drawing as PNG."
    )


def _too_large(name: str, limit: str) -> LabyrinthError:
    return LabyrinthError(f"{name} is past the limit of {limit} for an SVG. Save it as PNG.")
