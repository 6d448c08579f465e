"""Between a plan in metres, x right and y down from its origin, and WGS84."""

from typing import NamedTuple

import numpy as np
from pyproj import Geod

from labyrinth.base.arrays import Array

DECIMALS = 9  # a tenth of a millimetre
_WGS84 = Geod(ellps="WGS84")


class Anchor(NamedTuple):
    """Each point lies at its planned distance and azimuth from the origin, on the ellipsoid."""

    latitude: float
    longitude: float
    bearing: float  # of the plan's up direction

    def to_earth(self, points: Array) -> Array:
        """Longitude and latitude. Longitudes run on past 180, so that shapes stay whole."""
        azimuth = self.bearing + np.degrees(np.arctan2(points[:, 0], -points[:, 1]))
        east, north, _ = _WGS84.fwd(*self._origins(points), azimuth, np.hypot(*points.T))
        return np.column_stack([self.longitude + wrapped(east - self.longitude), north])

    def positions(self, points: Array, decimals: int = DECIMALS) -> Array:
        """The same, rounded, and with longitudes short of 180."""
        east, north = self.to_earth(points).round(decimals).T
        return np.column_stack([wrapped(east), north])

    def to_plan(self, positions: Array) -> Array:
        azimuth, _, distance = _WGS84.inv(*self._origins(positions), *positions.T)
        angle = np.radians(azimuth - self.bearing)
        return np.column_stack([distance * np.sin(angle), -distance * np.cos(angle)])

    def _origins(self, points: Array) -> tuple[Array, Array]:
        return np.full(len(points), self.longitude), np.full(len(points), self.latitude)


def wrapped(longitudes: Array) -> Array:
    """From -180, and short of 180."""
    within: Array = (longitudes + 180) % 360 - 180
    return within
