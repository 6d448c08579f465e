"""How much paint a mural takes."""

import math
from dataclasses import replace
from typing import NamedTuple

from PIL import ImageColor

from labyrinth.base.inks import Ink, spelled
from labyrinth.base.units import FOOT, roughly
from labyrinth.geometry import curves
from labyrinth.layout.common.art import Art
from labyrinth.layout.common.figure import Figure
from labyrinth.layout.common.options import InkOptions
from labyrinth.model.document import WHITE, Disc, Strokes, Text
from labyrinth.model.drawing import Drawing
from labyrinth.text.words import language

_INK_IN_TYPE = 0.35  # of a bold label's width times its size
_SQUARE_METRES_A_LITRE = 9


class Tin(NamedTuple):
    colour: str
    litres: float  # for one coat
    is_ground: bool = False


def named(colour: str) -> str:
    """What to ask for in a shop: a press ink's name or mix, or else a name and a hex code."""
    if isinstance(colour, Ink):
        return colour.spot or spelled(colour.cmyk)
    rgb = ImageColor.getrgb(colour)
    name = next((it for it in ImageColor.colormap if ImageColor.getrgb(it) == rgb), "")
    return f"{name} {colour}" if name and language() == "en" else colour  # Names are English.


def estimate(
    figure: Figure, drawing: Drawing, art: Art, inks: InkOptions, surface: float, imperial: bool
) -> tuple[dict[str, object], list[str], list[Tin]]:
    """Figures, sentences and a shopping list. `surface` is the wall's area, in square metres."""
    ink, background = inks.ink, surface * bool(inks.background)
    dots = sum(math.pi * mark.radius**2 for mark in figure.marks() if isinstance(mark, Disc))
    metres, areas = 0.0, {ink: dots / 1e6}
    cut = replace(figure, sizing=replace(figure.sizing, is_cut=True))
    ground = inks.background or WHITE
    for item in (*figure.texts(ink), *cut.icons(ink, ground), *art.items(ink, ground, True)):
        if isinstance(item, Text):
            areas[ink] += _INK_IN_TYPE * item.width * item.size / 1e6
        elif isinstance(item, Strokes):
            areas[item.colour] = areas.get(item.colour, 0) + curves.area(item.on_sheet()) / 1e6
    for part in drawing.lines:
        length, colour = curves.length(part.segments) * figure.pitch / 1000, part.colour or ink
        metres += length
        areas[colour] = areas.get(colour, 0) + length * part.width * figure.pitch / 1000
    lines = sum(areas.values())
    area = lines + background
    report: dict[str, object] = {
        "line_length_m": round(metres, 3),
        "painted_area_m2": round(area, 4),
        "paint_litres": round(area / _SQUARE_METRES_A_LITRE, 4),
        "background_litres": round(background / _SQUARE_METRES_A_LITRE, 4),
    }
    painted = f"{area / (FOOT / 1000) ** 2:,.1f} sq ft" if imperial else f"{area:,.2f} sq m"
    shares = f": {_litres(lines):.2f} for the lines, {_litres(background):.2f} for the background"
    said = [
        f"Paint: {roughly(1000 * metres, imperial)} of line, {painted}, "
        f"{_litres(area):.2f} litres a coat{shares if background else ''}."
    ]
    if len(areas) > 1:
        litres = {colour: round(it / _SQUARE_METRES_A_LITRE, 4) for colour, it in areas.items()}
        report["litres_by_colour"] = litres
        each = ", ".join(
            f"{_litres(area):.2f} of {named(colour)}" for colour, area in areas.items()
        )
        said.append(f"Litres a coat, by colour: {each}.")
    tins = [Tin(inks.background, _litres(background), True)] if inks.background else []
    return report, said, tins + [Tin(colour, _litres(it)) for colour, it in areas.items()]


def _litres(area: float) -> float:
    return max(area / _SQUARE_METRES_A_LITRE, 0.01)
