"""A field's land, and where a grid lies on it. Lengths are millimetres."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, Size
from labyrinth.base.units import INCH, Length, describe, length
from labyrinth.geometry.earth import Anchor, wrapped
from labyrinth.geometry.regions import Region
from labyrinth.layout.common import ground
from labyrinth.layout.common.ground import Placement
from labyrinth.layout.common.options import ExtentOptions
from labyrinth.layout.field.boundary import read_boundary
from labyrinth.layout.field.options import FieldOptions
from labyrinth.layout.field.outlines import largest
from labyrinth.layout.field.site_plan import roughly
from labyrinth.model.kind import Grain, Plot
from labyrinth.text import words

_USUAL_GRID = 24, 16
_STRAIGHT = 0.005  # of the field's breadth: a side may wander this much and still be one side
_BESIDE_AN_OBSTACLE = 2000.0  # mm of the edge that are closed with it
_FARTHEST_GATE = 25_000.0  # mm from the edge; a phone's fix is good to a fifth of this


class Land(NamedTuple):
    """The field's true shape on the plan, and its place on the Earth."""

    shape: Region  # in millimetres, less the obstacles
    anchor: Anchor | None
    barred: Region = shapely.Polygon()  # obstacles that lie across its edge

    @property
    def edge(self) -> Region:
        """The lines along which it is open to the outside."""
        return self.shape.exterior.difference(self.barred) or self.shape.exterior

    @property
    def size(self) -> tuple[float, float]:
        return self.shape.bounds[2], self.shape.bounds[3]

    def gates(self, positions: tuple[tuple[float, float], ...], imperial: bool) -> list[Region]:
        """The point on the edge for each gate."""
        edge, found = self.edge, []
        for position in positions:
            gate = self._on_plan(position)
            if (far := edge.distance(gate)) > _FARTHEST_GATE:
                said = (describe(n, imperial) if isinstance(n, Length) else n for n in position)
                raise LabyrinthError(
                    f"The gate {','.join(map(str, said))} is {describe(round(far, -3), imperial)} "
                    f"from the field's edge. Give a place within {describe(_FARTHEST_GATE)} of it"
                    + ("." if isinstance(position[0], Length) else ", latitude first.")
                )
            found.append(shapely.get_point(shapely.shortest_line(edge, gate), 0))
        return found

    def _on_plan(self, gate: tuple[float, float]) -> Region:
        if isinstance(gate[0], Length):
            return shapely.Point(gate)
        if not self.anchor:
            raise LabyrinthError(
                "--gate LAT,LON is a place on the Earth. Add --boundary or --origin, or give "
                "lengths from the plan's top left corner, such as 12m,0m."
            )
        return shapely.Point(1000 * self.anchor.to_plan(np.array([gate[::-1]]))[0])


def _land_within(boundary: str, barred: str | None, bearing: float | None) -> Land:
    """Puts a stored boundary on a plan, along its longest side unless the bearing is given."""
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
    beyond = shapely.from_wkt(barred, on_invalid="ignore") or shapely.Polygon()
    shape, beyond = shapely.transform([positions, beyond], lambda at: 1000 * anchor.to_plan(at))
    return Land(shape, anchor, beyond.buffer(_BESIDE_AN_OBSTACLE))


def _is_open(edge: Region, barred: Region, points: Array) -> Array:
    """For each point, whether the nearest way out of the field is clear of obstacles."""
    is_open: Array = edge.distance(spots := shapely.points(points)) < barred.distance(spots)
    return is_open


class Site:
    """The field that the options describe, before any design lies on it."""

    def __init__(self, choices: Choices) -> None:
        self.extent = extent = choices.of(ExtentOptions)
        self.field = field = choices.of(FieldOptions)
        self.clearance = clearance = extent.clearance
        given = vars(extent) | vars(field) | {"gate": field.gate and field.gate[0][0]}
        if route := choices.values.get("route_length"):
            with suppress(LabyrinthError):  # The maze will say what is wrong with it.
                given = {"route_length": length(route)} | given
        lengths = {name: it for name, it in given.items() if isinstance(it, Length)}
        typed = [it for name, it in lengths.items() if name in choices.flags]
        measure = next(filter(None, (*typed, *lengths.values())))
        self.imperial = field.units == "imperial" if field.units else measure.imperial
        self.tape_step = INCH if self.imperial else 10.0
        self.describe = partial(describe, imperial=self.imperial)
        # For a sheet, in the crew's units and language: millimetres, and a total in metres.
        self.printed = partial(words.length, imperial=self.imperial)
        self.printed_roughly = partial(roughly, imperial=self.imperial)
        self._mask = extent.ground
        # From the centre of a path to the boundary or an obstacle.
        self.clear = field.path_width / 2 + (field.wall_width if clearance is None else clearance)
        boundary, barred = field.boundary, field.barred
        if isinstance(boundary, Path):
            boundary, barred = read_boundary(boundary, field.parcel, self.imperial)
        self.kept = {"boundary": boundary, "barred": barred or ""} if boundary else {}  # as WKT
        self._bounded = _land_within(boundary, barred, field.bearing) if boundary else None
        self.is_shaped = bool(field.boundary or field.gate or self._mask)

    @property
    def asked(self) -> tuple[float | None, float | None]:
        """The field's width and height, as far as they are given."""
        return self._bounded.size if self._bounded else (self.extent.width, self.extent.height)

    def grid(self, grain: Grain, aspect: float | None) -> Size:
        pitch = self.extent.pitch or self._least_pitch(grain.spacing)
        cols, rows = (side and self._tiles_in(side, pitch, grain.overhang) for side in self.asked)
        if cols and rows and cols * rows > limits.MAX_TILES:
            raise self._too_many(int(cols * rows))
        aspect = aspect or _USUAL_GRID[0] / _USUAL_GRID[1]
        if cols:
            return int(cols), int(rows or max(1, round(cols / aspect)))
        return (max(1, round(rows * aspect)), int(rows)) if rows else _USUAL_GRID

    def plot(self, grain: Grain, size: Size) -> Plot:
        land, at = self.place(grain, size)
        room = land.shape.intersection(ground.recorded(self._mask)) if self._mask else land.shape
        room = at.to_grid(room).buffer(-self.clear / at.pitch + 1e-6)
        if self.field.gate and not grain.has_two_ends:
            within = shapely.Polygon(at.to_grid(self.perimeter(land)))
            room &= within.buffer(-(self.field.path_width + self.field.wall_width) / at.pitch)
        gates = [at.to_grid(gate).coords[0] for gate in land.gates(self.field.gate, self.imperial)]
        inside, holds = ground.tiles_in(room, size, grain.overhang), partial(ground.holds, room)
        plot = Plot(inside, walked=True, holds=holds, room=room, gates=tuple(gates), strict=True)
        if not land.barred or (gates and not grain.has_two_ends):
            return plot
        return replace(plot, may_end=partial(_is_open, *map(at.to_grid, (land.edge, land.barred))))

    def perimeter(self, land: Land) -> Region:
        """The middle of a path right round the field, just inside it, with few corners to stake."""
        slack = self.field.wall_width / 4
        within = largest(land.shape.buffer(-self.clear - slack, join_style="mitre", mitre_limit=2))
        return within.simplify(slack).exterior

    def place(self, grain: Grain, size: Size) -> tuple[Land, Placement]:
        """Centres a grid of this size on the land, or refuses one whose paths would merge."""
        (cols, rows), border = size, 2 * self.clear
        if cols * rows > limits.MAX_OUTLINED_TILES:
            raise self._too_many(cols * rows)
        least = self._least_pitch(grain.spacing)
        pitch = self.extent.pitch or least
        if grain.spacing * pitch < self.field.path_width + self.field.wall_width - 1e-6:
            raise LabyrinthError(
                f"At a pitch of {self.describe(pitch)} the corridors would merge or leave too "
                f"thin a wall. Use --pitch {self.describe(least)} or more."
            )
        spans = [tiles + 2 * grain.overhang for tiles in size]
        sides = list(zip(self.asked, spans, strict=True))
        if any(side and side < span * pitch + border - 1e-6 for side, span in sides):
            needed = " by ".join(self.describe(span * pitch + border) for span in spans)
            raise LabyrinthError(
                f"The corridors would merge: {cols}x{rows} tiles need {needed}. Enlarge the field, "
                "use fewer tiles, or lower --path-width and --wall-width."
            )
        rooms = [(side - border, span) for side, span in sides if side and span]
        if rooms and not self.extent.pitch and all(r >= (span + 1) * pitch for r, span in rooms):
            # A design made for elsewhere grows to fill the field; its walls thicken.
            pitch = min(room / span for room, span in rooms) // self.tape_step * self.tape_step
        width, height = (side or span * pitch + border for side, span in sides)
        at = Placement(pitch, (width - cols * pitch) / 2, (height - rows * pitch) / 2)
        return self.land(width, height), at

    def land(self, width: float, height: float) -> Land:
        """The land within the boundary, or else a rectangle with a mask's holes as obstacles."""
        if self._bounded:
            return self._bounded
        holes = ground.recorded(self._mask).interiors if self._mask else ()
        anchor = self.field.origin and Anchor(*self.field.origin, self.field.bearing or 0.0)
        return Land(shapely.Polygon(shapely.box(0, 0, width, height).exterior, holes), anchor)

    def _too_many(self, tiles: int) -> LabyrinthError:
        size = " by ".join(f"{side / 1e6:.3g} km" for side in self.asked if side)
        return LabyrinthError(
            f"A field of {size and f'{size} and '}{tiles:,} tiles is past the limit of "
            f"{limits.MAX_OUTLINED_TILES:,} tiles. Use a smaller field or wider paths."
        )

    def _least_pitch(self, spacing: float) -> float:
        """The smallest tile that holds a path and a wall, rounded up to what a tape shows."""
        exact = (self.field.path_width + self.field.wall_width) / spacing
        return math.ceil(exact / self.tape_step - 1e-9) * self.tape_step

    def _tiles_in(self, side: float, pitch: float, overhang: float) -> int:
        tiles = math.floor((side - 2 * self.clear) / pitch - 2 * overhang + 1e-9)
        if tiles < 1:
            least = (1 + 2 * overhang) * pitch + 2 * self.clear
            raise LabyrinthError(
                f"A side of {self.describe(side)} is too short for one tile, which needs "
                f"{self.describe(least)}. Enlarge the field, "
                "or lower --path-width and --wall-width."
            )
        return tiles
