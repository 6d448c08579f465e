"""A field's land: its true shape on the plan, and its place on the Earth."""

from typing import NamedTuple

import numpy as np
import shapely

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import Length, describe
from labyrinth.geometry.earth import Anchor, wrapped
from labyrinth.geometry.regions import Region
from labyrinth.layout.common import ground

_STRAIGHT = 0.005  # of the field's breadth: a side may wander this much and still be one side
_FARTHEST_GATE = 25_000.0  # mm from the edge; a phone's fix is good to a fifth of this


class Land(NamedTuple):
    shape: Region  # in millimetres, less the obstacles
    anchor: Anchor | None

    @property
    def size(self) -> tuple[float, float]:
        return self.shape.bounds[2], self.shape.bounds[3]

    def gates(self, positions: tuple[tuple[float, float], ...], imperial: bool) -> list[Region]:
        """The point on the edge for each gate."""
        edge, found = self.shape.exterior, []
        for position in positions:
            gate = self.located(position)
            if (far := edge.distance(gate)) > _FARTHEST_GATE:
                said = (describe(n, imperial) if isinstance(n, Length) else n for n in position)
                raise LabyrinthError(
                    f"The gate {','.join(map(str, said))} is {describe(round(far, -3), imperial)} "
                    f"from the field's edge. Give a place within {describe(_FARTHEST_GATE)} of it"
                    + ("." if isinstance(position[0], Length) else ", latitude first.")
                )
            found.append(edge.interpolate(edge.project(gate)))
        return found

    def located(self, gate: tuple[float, float]) -> Region:
        if isinstance(gate[0], Length):
            return shapely.Point(gate)
        if not self.anchor:
            raise LabyrinthError(
                "--gate LAT,LON is a place on the Earth. Add --boundary or --origin, or give "
                "lengths from the plan's top left corner, such as 12m,0m."
            )
        return shapely.Point(1000 * self.anchor.to_plan(np.array([gate[::-1]]))[0])


def surveyed(boundary: str, bearing: float | None) -> Land:
    """Unless the bearing is given, the longest side lies along the plan."""
    positions = ground.recorded(boundary)
    longitude, latitude = positions.centroid.coords[0]
    if bearing is None:
        outline = shapely.transform(positions.exterior, Anchor(latitude, longitude, 0).to_plan)
        corners = shapely.Polygon(outline).simplify(_STRAIGHT * outline.length / 4).exterior
        across, down = max(
            np.diff(corners.coords, axis=0).tolist(), key=lambda step: np.hypot(*step)
        )
        bearing = round((float(np.degrees(np.arctan2(down, across))) + 90) % 180 - 90, 2) + 0.0
    anchor = Anchor(latitude, longitude, bearing)
    for _ in range(2):  # North turns a little on the way to the corner.
        corner = np.array([shapely.transform(positions, anchor.to_plan).bounds[:2]])
        east, north = anchor.to_earth(corner)[0]
        anchor = Anchor(round(float(north), 9), round(float(wrapped(east)), 9), bearing)
    return Land(shapely.transform(positions, lambda points: 1000 * anchor.to_plan(points)), anchor)
