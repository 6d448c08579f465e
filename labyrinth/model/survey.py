"""What the field layout hands to formats: a field in metres, x right and y down from its corner."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from labyrinth.base.arrays import Array


@dataclass(frozen=True, eq=False)
class Survey:
    title: str
    width: float
    height: float
    path_width: float
    centre_lines: tuple[Array, ...]  # each n x 2
    entrances: tuple[tuple[str, float, float], ...]
    crossings: Array
    stakes: Array  # numbered from 1 in this order: along each row from the top
    strings: Array  # pairs of indices into `stakes` that a centre line joins
    imperial: bool
    origin: tuple[float, float] | None  # latitude and longitude of the top left corner
    bearing: float

    @property
    def unit(self) -> tuple[str, float]:
        """The crew's unit, and its length in metres."""
        return ("ft", 0.3048) if self.imperial else ("m", 1.0)

    @cached_property
    def neighbours(self) -> list[list[int]]:
        """For each stake, those that a string joins it to."""
        found: list[list[int]] = [[] for _ in self.stakes]
        for one, other in self.strings.tolist():
            found[one].append(other)
            found[other].append(one)
        return found

    @cached_property
    def stake_entrances(self) -> list[str]:
        """For each stake, the label of the entrance that it marks, or ""."""
        labels = {(round(x, 3), round(y, 3)): label for label, x, y in self.entrances}
        return [labels.get((round(x, 3), round(y, 3)), "") for x, y in self.stakes.tolist()]

    def outward(self, x: float, y: float) -> tuple[int, int]:
        """The way out of the field from a point on its edge; (0, 0) from any other."""
        return (x > self.width - 1e-3) - (x < 1e-3), (y > self.height - 1e-3) - (y < 1e-3)

    @cached_property
    def outlines(self) -> list[Any]:
        """The ground that is cut, as shapely polygons."""
        import shapely

        lines = [shapely.LineString(points) for points in self.centre_lines]
        cut = shapely.union_all(shapely.buffer(lines, self.path_width / 2, quad_segs=4))
        parts = shapely.get_parts(cut.intersection(shapely.box(0, 0, self.width, self.height)))
        return [part for part in parts if part.area > 0]

    def on_earth(self, points: Array) -> Array:
        """Longitude and latitude on WGS84, by distance and azimuth from the origin.

        Longitudes run on past 180 rather than wrap, so that shapes stay whole.
        """
        from pyproj import Geod

        assert self.origin is not None
        latitude, longitude = (np.full(len(points), degrees) for degrees in self.origin)
        azimuth = self.bearing + np.degrees(np.arctan2(points[:, 0], -points[:, 1]))
        east, north, _ = Geod(ellps="WGS84").fwd(longitude, latitude, azimuth, np.hypot(*points.T))
        return np.column_stack([longitude + (east - longitude + 180) % 360 - 180, north])

    def positions(self, points: Array) -> Array:
        """Longitude within ±180, and latitude."""
        located = self.on_earth(points)
        located[:, 0] = (located[:, 0] + 180) % 360 - 180
        return located
