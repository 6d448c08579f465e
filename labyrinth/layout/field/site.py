"""Where a grid lies in a field: the pitch that its paths and walls need. Millimetres."""

import math
from functools import cached_property, partial
from pathlib import Path

import shapely

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, Size, flag_name
from labyrinth.base.units import INCH, describe
from labyrinth.geometry.earth import Anchor
from labyrinth.layout.common import ground
from labyrinth.layout.common.extent import ClearanceOptions
from labyrinth.layout.common.ground import Placement
from labyrinth.layout.common.options import ExtentOptions
from labyrinth.layout.field.boundary import read_boundary
from labyrinth.layout.field.land import Land, surveyed
from labyrinth.layout.field.options import FieldOptions
from labyrinth.model.kind import Grain, Plot

_USUAL_GRID = 24, 16


class Site:
    def __init__(self, choices: Choices) -> None:
        self.extent, self.field = extent, field = (
            choices.of(ExtentOptions),
            choices.of(FieldOptions),
        )
        clearance = choices.of(ClearanceOptions).clearance
        lengths = {
            "width": extent.width,
            "height": extent.height,
            "path_width": field.path_width,
            "wall_width": field.wall_width,
            "exit_within": field.exit_within,
            "clearance": clearance,
            "pitch": extent.pitch,
        }
        typed = [length for name, length in lengths.items() if name in choices.flags]
        measure = next(filter(None, (*typed, *lengths.values())))
        self.imperial = field.units == "imperial" if field.units else measure.imperial
        self.tape_step = INCH if self.imperial else 10.0
        self.say = partial(describe, imperial=self.imperial)
        self._mask = choices.values.get("ground")
        # From the centre of a path to the boundary or an obstacle.
        self.clear = field.path_width / 2 + (field.wall_width if clearance is None else clearance)
        for name in sorted(choices.flags & {"width", "height", "origin"}) if field.boundary else ():
            raise LabyrinthError(f"{flag_name(name)} follows from --boundary. Leave it out.")
        self.boundary = (  # as WKT in degrees, which is what the design keeps
            read_boundary(field.boundary, field.parcel, self.imperial)
            if isinstance(field.boundary, Path)
            else field.boundary
        )

    @property
    def is_shaped(self) -> bool:
        return bool(self.field.boundary or self.field.gate or self._mask)

    @cached_property
    def _surveyed(self) -> Land | None:
        return surveyed(self.boundary, self.field.bearing) if self.boundary else None

    @property
    def asked(self) -> tuple[float | None, float | None]:
        return self._surveyed.size if self._surveyed else (self.extent.width, self.extent.height)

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
        gates = [at.to_grid(gate).coords[0] for gate in land.gates(self.field.gate, self.imperial)]
        inside, holds = ground.tiles_in(room, size, grain.overhang), partial(ground.holds, room)
        return Plot(inside, walked=True, holds=holds, gates=tuple(gates), strict=True)

    def place(self, grain: Grain, size: Size) -> tuple[Land, Placement]:
        (cols, rows), say, border = size, self.say, 2 * self.clear
        if cols * rows > limits.MAX_OUTLINED_TILES:
            raise self._too_many(cols * rows)
        least = self._least_pitch(grain.spacing)
        pitch = self.extent.pitch or least
        if grain.spacing * pitch < self.field.path_width + self.field.wall_width - 1e-6:
            raise LabyrinthError(
                f"At a pitch of {say(pitch)} the corridors would merge or leave too thin a wall. "
                f"Use --pitch {say(least)} or more."
            )
        spans = [tiles + 2 * grain.overhang for tiles in size]
        sides = list(zip(self.asked, spans, strict=True))
        if any(side and side < span * pitch + border - 1e-6 for side, span in sides):
            needed = " by ".join(say(span * pitch + border) for span in spans)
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
        """The boundary's, or else a rectangle, in which the holes of a mask are obstacles."""
        if self._surveyed:
            return self._surveyed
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
        """Rounded up to what a tape shows."""
        exact = (self.field.path_width + self.field.wall_width) / spacing
        return math.ceil(exact / self.tape_step - 1e-9) * self.tape_step

    def _tiles_in(self, side: float, pitch: float, overhang: float) -> int:
        tiles = math.floor((side - 2 * self.clear) / pitch - 2 * overhang + 1e-9)
        if tiles < 1:
            least = (1 + 2 * overhang) * pitch + 2 * self.clear
            raise LabyrinthError(
                f"A side of {self.say(side)} is too short for one tile, which needs "
                f"{self.say(least)}. Enlarge the field, or lower --path-width and --wall-width."
            )
        return tiles
