"""How much paint a mural takes."""

import math

from labyrinth.base.units import FOOT, roughly
from labyrinth.geometry import curves
from labyrinth.layout.common.figure import Figure
from labyrinth.model.document import Disc
from labyrinth.model.drawing import Drawing

_INK_IN_TYPE = 0.35  # of a bold label's width times its size
_SQUARE_METRES_A_LITRE = 9


def estimate(
    figure: Figure, drawing: Drawing, ink: str, background: float, imperial: bool
) -> tuple[dict[str, object], list[str]]:
    """`background` is the area under the lines that is painted first, in square metres."""
    dots = sum(math.pi * mark.radius**2 for mark in figure.marks() if isinstance(mark, Disc))
    labels = sum(_INK_IN_TYPE * text.width * text.size for text in figure.texts())
    icons = sum(curves.area(icon.on_sheet()) for icon in figure.icons())
    metres, areas = 0.0, {ink: (dots + labels + icons) / 1e6}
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
    shares = f": {_litres(lines)} for the lines, {_litres(background)} for the background"
    said = [
        f"Paint: {roughly(1000 * metres, imperial)} of line, {painted}, "
        f"{_litres(area)} litres a coat{shares if background else ''}."
    ]
    if len(areas) > 1:
        litres = {colour: round(it / _SQUARE_METRES_A_LITRE, 4) for colour, it in areas.items()}
        report["litres_by_colour"] = litres
        each = ", ".join(f"{_litres(area)} of {colour}" for colour, area in areas.items())
        said.append(f"Litres a coat, by colour: {each}.")
    return report, said


def _litres(area: float) -> str:
    return f"{max(area / _SQUARE_METRES_A_LITRE, 0.01):.2f}"
