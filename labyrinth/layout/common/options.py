"""The options that layouts share."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from labyrinth.base import units
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.options import choice, file_path, number, option, switch, text
from labyrinth.base.units import Length, Paper, length, length_or_zero

_LEAST_CONTRAST = 50  # as a distance in RGB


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


@dataclass(frozen=True)
class SheetOptions:
    """What every layout takes."""

    title: str | None = option(None, text, "TEXT", "The title.", "title")
    font: Path | None = option(None, file_path, "FILE.ttf", "Font of the title and labels.", "type")
    style: str | None = option(
        None,
        choice("line", "ribbon", "chords"),
        "line|ribbon|chords",
        "Thin curves, outlined ribbons to colour in, or straight chords.",
        "type",
    )
    paper: Paper = option(
        units.PAPERS["a4"],
        units.paper,
        "PAPER",
        "a4, letter, 210x297mm, ... For a mural, the key's paper; for a field, the plan's.",
    )
    landscape: bool = option(False, switch, "", "Turn the paper on its side.")
    dpi: float | None = option(
        None, number(1, 2400), "N", "Resolution of a PNG. Default: up to 300.", "pixels"
    )
    unaided: bool = option(
        False, switch, "", "The solver's page does not follow lines under a finger.", "aid"
    )

    @property
    def sheet(self) -> Paper:
        return self.paper.landscape() if self.landscape else self.paper


@dataclass(frozen=True)
class InkOptions:
    """What pages and murals take."""

    ink: str = option(
        "#000000", colour, "COLOUR", "Colour of lines and text. Default: black.", "colour"
    )
    background: str | None = option(
        None, colour, "COLOUR", "Colour behind them. Default: none.", "colour"
    )
    line_width: Length | None = option(None, length, "LENGTH", "Width of the lines.", "lines")
    plotter: bool = option(
        False, switch, "", "Joined strokes in numbered layers, with stroked text.", "lines"
    )
    outlines: bool = option(False, switch, "", "Welded closed outlines, for a cutter.", "lines")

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
        None, length_or_zero, "LENGTH", "Blank edge. Default: 12mm on A4.", "lines"
    )


@dataclass(frozen=True)
class ExtentOptions:
    """What murals and fields take."""

    width: Length | None = option(
        None, length, "LENGTH", "Of the whole artwork or field: 3m, 8ft, 600mm."
    )
    height: Length | None = option(None, length, "LENGTH", "Of the whole artwork or field.")
    pitch: Length | None = option(None, length, "LENGTH", "Size of one tile.")
