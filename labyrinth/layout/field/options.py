"""The options of a field."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.options import (
    REPEATED,
    choice,
    file_path,
    number,
    option,
    several,
    text,
    whole_number,
)
from labyrinth.base.rules import excludes, idle, unfit
from labyrinth.base.units import Length, length, length_or_zero

_FARTHEST_LATITUDE = 89  # Nearer a pole, north is not one direction across a field.


def position(value: object) -> tuple[float, float]:
    written = (
        f"{value[0]},{value[1]}" if isinstance(value, list | tuple) and len(value) == 2 else value
    )
    degrees = r"([+-]?[0-9]{1,3}(?:\.[0-9]+)?)\s*°?\s*"
    match = re.fullmatch(
        rf"\s*{degrees}([NS]?)\s*[,;\s]\s*{degrees}([EW]?)\s*",
        str(written).upper().replace("−", "-"),
    )
    if not match or (match[2] and "-" in match[1]) or (match[4] and "-" in match[3]):
        raise LabyrinthError(
            f"{excerpt(value)} will not do. Write LAT,LON in degrees, such as 51.5,-0.12."
        )
    latitude = float(match[1]) * (-1 if match[2] == "S" else 1)
    longitude = float(match[3]) * (-1 if match[4] == "W" else 1)
    if abs(latitude) > _FARTHEST_LATITUDE:
        raise LabyrinthError(
            f"a latitude of {latitude:g} is outside ±{_FARTHEST_LATITUDE}. Latitude comes first."
        )
    if abs(longitude) > 180:
        raise LabyrinthError(f"a longitude of {longitude:g} is outside ±180. Check the origin.")
    return latitude, longitude


def _gate(value: object) -> tuple[float, float]:
    """A position, or two Lengths from the plan's top left corner."""
    if isinstance(value, str) and re.search(r"[0-9]\s*(c?m|ft|in|yd)", value.lower()):
        left, _, top = value.partition(",")
        return length_or_zero(left), length_or_zero(top)
    return position(value)


def _boundary(value: object) -> str | Path:
    """A map file, or the WKT polygon that a design keeps in its place."""
    is_stored = isinstance(value, str) and re.match(r"POLYGON ?\(", value)
    return str(value) if is_stored else file_path(value)


def _parcels(value: object) -> tuple[str, ...]:
    names = value if isinstance(value, list | tuple) else [value]
    if len(names) > limits.MAX_PARCELS:
        raise LabyrinthError(f"it is given {len(names):,} times. Keep to {limits.MAX_PARCELS}.")
    return tuple(map(text, names))


@dataclass(frozen=True)
class FieldOptions:
    path_width: Length = option(
        Length(1500), length, "LENGTH", "Width of the paths. Default: 1.5m."
    )
    wall_width: Length = option(
        Length(1500), length, "LENGTH", "Least width between paths. Default: 1.5m."
    )
    units: str | None = option(
        None,
        choice("metric", "imperial"),
        "metric|imperial",
        "Default: those of the lengths that you give.",
    )
    crossings: str = option(
        "straight-on",
        choice("straight-on", "bridge"),
        "straight-on|bridge",
        "How overpasses are built.",
    )
    origin: tuple[float, float] | None = option(
        None, position, "LAT,LON", "Where the plan's top left corner is."
    )
    bearing: float | None = option(
        None, number(-360, 360), "DEGREES", "Of the plan's up direction, from true north."
    )
    boundary: str | Path | None = option(
        None,
        _boundary,
        "FILE",
        "The field's outline and obstacles: GeoJSON, KML, GPX, shapefile, GeoPackage, DXF or CSV.",
    )
    barred: str | None = option(None, str, "WKT", "")  # the obstacles across the boundary
    parcel: tuple[str, ...] = option(
        (),
        _parcels,
        "NAME" + REPEATED,
        "Which of the boundary file's fields to use. Those without a name are numbered from 1.",
    )
    gate: tuple[tuple[float, float], ...] = option(
        (),
        several(_gate, 2, limits.MAX_GATES),
        "LAT,LON" + REPEATED,
        "Put an entrance near here, or at 12m,0m from the plan's top left corner. "
        "A maze's first two are its Start and Finish.",
    )
    exit_within: Length | None = option(
        None, length, "LENGTH", "Add emergency passages until no walk out is longer than this."
    )
    checkpoints: int = option(
        0, whole_number(0, limits.MAX_CHECKPOINTS), "N", "Numbered posts along the route."
    )

    RULES: ClassVar = [
        *excludes("boundary", "height origin", "the boundary gives the field's size and place"),
        *unfit("style=ribbon", "is for pages and murals", {"style": "chords"}, "layout=field"),
        *idle("parcel", "-boundary", "without --boundary"),
    ]
