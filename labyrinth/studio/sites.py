"""Where a wall's openings and a field's gates lie on the picture, in its millimetres."""

from contextlib import suppress
from typing import Any

import numpy as np
import shapely

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import length_or_zero
from labyrinth.jobs.render import Rendered
from labyrinth.jobs.request import Request
from labyrinth.layout.field.land import Land
from labyrinth.layout.field.options import FieldOptions
from labyrinth.model.survey import Survey
from labyrinth.studio.order import Order

_PLACES_ROUND_A_FIELD = 1000


def measures(order: Order) -> dict[str, float]:
    """What each length of each opening comes to, so that even a wrong one can be shown."""
    found = {}
    for typed in (typed for row in order.flags.get("opening", ()) for typed in row):
        with suppress(LabyrinthError):
            found[typed] = float(length_or_zero(typed))
    return found


def site(order: Order, request: Request, rendered: Rendered) -> dict[str, Any] | None:
    if order.saved:  # Its lines cannot make way.
        return None
    if request.place == "mural" and "opening" in order.options:
        size = [rendered.report["width_mm"], rendered.report["height_mm"]]
        layout = request.layout
        return {"wall": size, "bleed": layout.inks.bleed, "imperial": layout.imperial}
    if rendered.survey and "gate" in order.options:
        return _field(rendered.survey, request, order.flags.get("gate", ()))
    return None


def _field(survey: Survey, request: Request, typed: tuple[str, ...]) -> dict[str, Any]:
    """Places round the edge, and the gates, each by the text that --gate takes for it."""
    *corner, scale = survey.on_map
    shares = np.linspace(0, 1, _PLACES_ROUND_A_FIELD, endpoint=False)
    edge = shapely.get_coordinates(survey.land.exterior.interpolate(shares, normalized=True))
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
