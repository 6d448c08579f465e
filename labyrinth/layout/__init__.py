"""The table of layouts, each of which places any design on one sort of site."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from labyrinth.base.later import later
from labyrinth.base.options import Choices, choice, option
from labyrinth.layout.common.extent import ClearanceOptions
from labyrinth.layout.common.options import ExtentOptions, InkOptions, PageOptions, SheetOptions
from labyrinth.layout.common.paint_options import PaintOptions
from labyrinth.layout.field.options import FieldOptions
from labyrinth.layout.mural.options import MuralOptions
from labyrinth.model.format import Format


class Place(NamedTuple):
    layout: Callable[[Choices, Format | None], Any]
    parts: tuple[type, ...]  # its options, beside SheetOptions
    implied_by: tuple[str, ...] = ()  # flags that choose it; later layouts win
    recorded: tuple[str, ...] = ()  # options that describe the site, which the design keeps


SIZES = ("width", "height", "pitch", "viewing_distance")
# A design drawn at another size is no longer on its site. "ground" is what a mask made of it.
SHAPE = ("opening", "reach", "clearance", "ground", "boundary", "gate")
# A design that is made with a picture or a palette keeps these, for any layout that takes them.
LOOK = ("tone", "palette", "ink", "background")
WIDTHS = ("path_width", "wall_width")
LAYOUTS = {
    "page": Place(later(__name__, "page.Page"), (InkOptions, PaintOptions, PageOptions)),
    "mural": Place(
        later(__name__, "mural.layout.Mural"),
        (InkOptions, PaintOptions, ExtentOptions, ClearanceOptions, MuralOptions),
        implied_by=(*SIZES, "panels", "roll", "overlap", "opening", "reach", "clearance"),
        recorded=(*SIZES, "opening", "reach", "clearance", "ground"),
    ),
    "field": Place(
        later(__name__, "field.layout.Field"),
        (ExtentOptions, ClearanceOptions, FieldOptions),
        implied_by=(*WIDTHS, "origin", "boundary", "gate", "exit_within", "checkpoints"),
        recorded=(
            *(*SIZES[:3], *WIDTHS, *SHAPE[2:], "origin", "bearing"),
            *("units", "crossings", "style", "exit_within", "checkpoints"),
        ),
    ),
}


@dataclass(frozen=True)
class LayoutChoice:
    layout: str | None = option(
        None,
        choice(*LAYOUTS),
        "|".join(LAYOUTS),
        "Default: the preset's, or what the other flags imply.",
    )


# Every option of drawing, under the headings that help gives them.
SECTIONS = {
    "Drawing": (LayoutChoice, SheetOptions, PageOptions, InkOptions, PaintOptions),
    "Mural or field": (ExtentOptions, ClearanceOptions),
    "Mural": (MuralOptions,),
    "Field": (FieldOptions,),
}
DRAWING = tuple(part for parts in SECTIONS.values() for part in parts)
