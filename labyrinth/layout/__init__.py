"""The table of layouts, each of which places any design on one sort of site."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from labyrinth.base.later import later
from labyrinth.base.options import Choices, choice, option
from labyrinth.layout.common.options import (
    ExtentOptions,
    InkOptions,
    PageOptions,
    PaintOptions,
    SheetOptions,
)
from labyrinth.layout.field.options import FieldOptions
from labyrinth.layout.mural.options import MuralOptions
from labyrinth.model.format import Format


class _Entry(NamedTuple):
    layout: Callable[[Choices, Format | None], Any]
    parts: tuple[type, ...]  # its options


@dataclass(frozen=True)
class LayoutChoice:
    layout: str | None = option(
        None,
        lambda value: choice(*LAYOUTS)(value),
        "page|mural|field",
        "Default: the design's or the preset's, or what the other flags imply.",
    )


_SHEET = (LayoutChoice, SheetOptions)
_INKED = (*_SHEET, InkOptions, PaintOptions)
LAYOUTS: dict[str, _Entry] = {
    "page": _Entry(later(__name__, "page.Page"), (*_INKED, PageOptions)),
    "mural": _Entry(later(__name__, "mural.layout.Mural"), (*_INKED, ExtentOptions, MuralOptions)),
    "field": _Entry(later(__name__, "field.layout.Field"), (*_SHEET, ExtentOptions, FieldOptions)),
}

# Every option of drawing, under the headings that help gives them.
SECTIONS = {
    "Drawing": (LayoutChoice, SheetOptions, PageOptions, InkOptions, PaintOptions),
    "Mural or field": (ExtentOptions,),
    "Mural": (MuralOptions,),
    "Field": (FieldOptions,),
}
DRAWING = tuple(part for parts in SECTIONS.values() for part in parts)
