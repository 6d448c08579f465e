"""The options of each layout."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from labyrinth import units
from labyrinth.errors import LabyrinthError, excerpt
from labyrinth.options import choice, file_path, number, option, switch, text
from labyrinth.units import Length, Paper, length, length_or_zero

_LEAST_CONTRAST = 50  # as a distance in RGB
_FARTHEST_LATITUDE = 89  # Nearer a pole, north is not one direction across a field.


def colour(value: object) -> str:
    from PIL import ImageColor

    name = str(value).strip().replace(" ", "") if isinstance(value, str) else ""
    try:
        red, green, blue = ImageColor.getrgb(
            f"#{name}" if re.fullmatch("[0-9a-fA-F]{6}", name) else name
        )[:3]
        return "#" + bytes([red, green, blue]).hex()
    except ValueError:
        raise LabyrinthError(
            f"{excerpt(value)} is not a colour. Write a name or #rrggbb."
        ) from None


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


@dataclass(frozen=True)
class SheetOptions:
    """What every layout takes."""

    title: str | None = option(None, text, "TEXT", "The title.")
    font: Path | None = option(None, file_path, "FILE.ttf", "Font of the title and labels.")
    style: str | None = option(
        None,
        choice("line", "ribbon", "chords"),
        "line|ribbon|chords",
        "Thin curves, outlined ribbons to colour in, or straight chords.",
    )
    paper: Paper = option(
        units.PAPERS["a4"],
        units.paper,
        "PAPER",
        "a4, letter, 210x297mm, ... For a mural, the key's paper; for a field, the plan's.",
    )
    landscape: bool = option(False, switch, "", "Turn the paper on its side.")
    dpi: float | None = option(
        None, number(1, 2400), "N", "Resolution of a PNG. Default: up to 300."
    )

    @property
    def sheet(self) -> Paper:
        return self.paper.landscape() if self.landscape else self.paper


@dataclass(frozen=True)
class InkOptions:
    """What pages and murals take."""

    ink: str = option("#000000", colour, "COLOUR", "Colour of lines and text. Default: black.")
    background: str | None = option(None, colour, "COLOUR", "Colour behind them. Default: none.")
    line_width: Length | None = option(None, length, "LENGTH", "Width of the lines.")
    plotter: bool = option(
        False, switch, "", "Joined strokes in numbered layers, with stroked text."
    )
    outlines: bool = option(False, switch, "", "Welded closed outlines, for a cutter.")

    def __post_init__(self) -> None:
        if (
            self.background
            and math.dist(*(bytes.fromhex(c[1:]) for c in (self.ink, self.background)))
            < _LEAST_CONTRAST
        ):
            raise LabyrinthError(
                "The lines would not show on that --background. Give an --ink that differs more."
            )


@dataclass(frozen=True)
class PageOptions:
    margin: Length | None = option(
        None, length_or_zero, "LENGTH", "Blank edge. Default: 12mm on A4."
    )


@dataclass(frozen=True)
class ExtentOptions:
    """What murals and fields take."""

    width: Length | None = option(
        None, length, "LENGTH", "Of the whole artwork or field: 3m, 8ft, 600mm."
    )
    height: Length | None = option(None, length, "LENGTH", "Of the whole artwork or field.")
    pitch: Length | None = option(None, length, "LENGTH", "Size of one tile.")


@dataclass(frozen=True)
class MuralOptions:
    viewing_distance: Length | None = option(
        None, length, "LENGTH", "Sets the pitch to a fiftieth of this."
    )
    bleed: Length = option(
        Length(0), length_or_zero, "LENGTH", "Extra background to trim off each edge."
    )
    panels: Paper | None = option(
        None, units.paper, "PAPER", "Tile the artwork on this paper, at true size."
    )
    roll: Length | None = option(None, length, "LENGTH", "Cut the artwork into strips this wide.")
    overlap: Length | None = option(
        None, length_or_zero, "LENGTH", "Shared by neighbouring panels. Default: 10mm."
    )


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
        "Default: those that the field is measured in.",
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
    bearing: float = option(
        0.0, number(-360, 360), "DEGREES", "Of the plan's up direction, from true north."
    )
