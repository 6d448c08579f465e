"""Where openings, gates and figures' boxes lie on the picture, in its millimetres."""

from contextlib import suppress
from typing import Any

import numpy as np
import shapely
from shapely.geometry.polygon import orient

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.rules import NONE
from labyrinth.base.units import length_or_zero
from labyrinth.jobs.render import Rendered
from labyrinth.jobs.request import Request
from labyrinth.layout.field.land import Land
from labyrinth.layout.field.options import FieldOptions
from labyrinth.model.document import Sheet
from labyrinth.model.survey import Survey
from labyrinth.studio.order import Order

_PLACES_ROUND_A_FIELD = 1000


def measures(order: Order) -> dict[str, float]:
    """What each length of each opening comes to, so that even a wrong one can be shown."""
    found = {}
    for length in (length for row in _rows(order, "opening") for length in row):
        with suppress(LabyrinthError):
            found[length] = float(length_or_zero(length))
    return found


def site(order: Order, request: Request, rendered: Rendered, sheet: Sheet) -> dict[str, Any]:
    """The `frame` is the left, top, width and height of what a figure's box is a part of."""
    if survey := rendered.survey:
        *corner, scale = survey.on_map
        gates = [typed for (typed,) in _rows(order, "gate")]
        frame = {"frame": [*corner, survey.width * scale, survey.height * scale]}
        return frame | (_field(survey, request, gates) if "gate" in order.options else {})
    told = of_page(sheet.width, sheet.height, request.inks.bleed)
    return told | {"isWall": request.place == "mural", "imperial": request.layout.imperial}


def of_page(width: float, height: float, bleed: float) -> dict[str, Any]:
    return {"frame": [bleed, bleed, width - 2 * bleed, height - 2 * bleed]}


def _rows(order: Order, name: str) -> list[list[str]]:
    return order.shown(name, order.job[name]) if order.job.get(name, NONE) != NONE else []


def _field(survey: Survey, request: Request, typed: list[str]) -> dict[str, Any]:
    """Places round the edge, and the gates, each by the text that --gate takes for it."""
    *corner, scale = survey.on_map
    shares = np.linspace(0, 1, _PLACES_ROUND_A_FIELD, endpoint=False)
    outline = orient(survey.land).exterior  # The page relies on the direction, to find the inside.
    edge = shapely.get_coordinates(outline.interpolate(shares, normalized=True))
    if survey.anchor:
        places = [f"{north:.6f},{east:.6f}" for east, north in survey.anchor.positions(edge)]
    else:
        unit, metres = survey.unit
        places = [f"{x:.1f}{unit},{y:.1f}{unit}" for x, y in np.abs(edge) / metres]
    land = Land(shapely.transform(survey.land, lambda points: 1000 * points), survey.anchor)
    gates = shapely.get_coordinates(land.gates(request.of(FieldOptions).gate, survey.imperial))
    return {
        "edge": list(zip(places, (edge * scale + corner).round(2).tolist(), strict=True)),
        "gates": list(zip(typed, (gates / 1000 * scale + corner).tolist(), strict=False)),
    }
