"""The options that layouts share."""

import math
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from labyrinth.base import limits, units
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.inks import BLACK, WHITE, colour, ground
from labyrinth.base.options import (
    REPEATED,
    choice,
    file_path,
    lines_of_text,
    number,
    option,
    several,
    switch,
)
from labyrinth.base.rules import excludes, idle, unfit
from labyrinth.base.units import Length, Paper, length, length_or_zero
from labyrinth.model.options import Placed, placed
from labyrinth.text import fonts
from labyrinth.text.own_words import language_code, own_words
from labyrinth.text.words import LANGUAGES, speaking

PARTS = ("title", "instructions", "id", "rulers", "blanks")
_MOST_ART = 40
_LEAST_CONTRAST = 50  # as a distance in RGB


def parts(value: object) -> frozenset[str]:
    listed = value if isinstance(value, list | tuple | set) else re.split(r"[\s,;]+", str(value))
    return frozenset(map(choice(*PARTS), filter(None, listed)))


def _art(value: object) -> Placed:
    from labyrinth.layout.common import art

    return art.checked(placed(value))


def _tone(value: object) -> str:
    from labyrinth.layout.common import tone

    return tone.recorded(value)


def _palette(value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple):
        # The commas of cmyk(0,100,60,10) part nothing.
        value = re.findall(r"(?:[^,;(]|\([^)]*\)?)+", str(value)[:2000].strip(" ,;"))
    if not 0 < len(value) <= limits.MAX_COLOURS:
        raise LabyrinthError(f"give from 1 to {limits.MAX_COLOURS} colours, with commas between.")
    return tuple(map(colour, value))


@dataclass(frozen=True)
class SheetOptions:
    """What every layout takes."""

    title: str | None = option(
        None, lines_of_text, "TEXT", r"The title. \n starts a new line.", "title"
    )
    font: Path | None = option(
        None, file_path, "FILE", "A TrueType or OpenType font.", "type", kept=os.path.abspath
    )
    language: str = option("en", language_code, "CODE", f"{', '.join(LANGUAGES)}.", "type")
    words: Mapping[str, str] | None = option(
        None, own_words, "OLD=NEW;...", "Replace or remove any printed words.", "type"
    )
    art: tuple[Placed, ...] = option(
        (),
        several(_art, 0, _MOST_ART),
        "FIGURE" + REPEATED,
        "A picture in its own colours, or text:WORDS. Add @LEFT,TOP,WIDTH,HEIGHT in percent to "
        "place it; with no box it is a frame.",
        kept=lambda pieces: [f"{it.figure}{it.suffix}" for it in pieces],
    )
    omit: frozenset[str] = option(
        frozenset(), parts, "PART,...", f"Leave out any of {', '.join(PARTS)}.", "lines"
    )
    bare: bool = option(
        False, switch, "", "Only lines and labels, to the edges; the key lies over it.", "lines"
    )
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
    pdfx: bool = option(False, switch, "", "Write PDF/X-1a, for a press.", "pages")
    outline_text: bool = option(False, switch, "", "Draw text as shapes, with no fonts.")
    dpi: float | None = option(
        None, number(1, 2400), "N", "Resolution of a PNG. Default: up to 300.", "pixels"
    )
    unaided: bool = option(
        False, switch, "", "The solver's page does not follow lines under a finger.", "aid"
    )

    RULES: ClassVar = idle("omit", "bare", "with --bare, which leaves them all out")

    @property
    def sheet(self) -> Paper:
        return self.paper.landscape() if self.landscape else self.paper

    def shows(self, part: str) -> bool:
        return not self.bare and part not in self.omit

    @contextmanager
    def voice(self) -> Iterator[None]:
        """Whatever is laid out inside has these words, in this font."""
        with speaking(self.language, self.words), fonts.using(self.font):
            yield


@dataclass(frozen=True)
class InkOptions:
    """What pages and murals take."""

    ink: str = option(
        "#000000",
        colour,
        "COLOUR",
        "A name, #rrggbb, cmyk(C,M,Y,K) or spot(NAME, C,M,Y,K).",
        "colour",
    )
    background: str | None = option(
        None, ground, "COLOUR", "Colour behind the ink, or transparent.", "colour"
    )
    line_width: Length | None = option(
        None, length, "LENGTH", "Width of the lines, or of the pen.", "lines"
    )
    bleed: Length = option(
        Length(0), length_or_zero, "LENGTH", "Extra background to trim off each edge.", "lines"
    )
    plotter: bool = option(
        False, switch, "", "Joined strokes in numbered layers, with stroked text.", "lines"
    )
    outlines: bool = option(False, switch, "", "Welded closed outlines, for a cutter.", "lines")

    RULES: ClassVar = [
        *excludes("plotter", "outlines"),
        *unfit(
            "tone",
            "needs several pens, or lines that crowd",
            {"flow": True},
            when="plotter -flow -palette",
        ),
    ]

    @property
    def on_paper(self) -> str:
        """The ink for pages without the background, on which a pale one would be lost."""
        return InkOptions.ink if self.background else self.ink

    @property
    def ground(self) -> str:
        """What the lines lie on. White ink with no background is for dark stock."""
        return self.background or (BLACK if self.ink == WHITE else WHITE)

    def would_show(self, colour: str) -> bool:
        rgb = (bytes.fromhex(it[1:]) for it in (colour, self.ground))
        return math.dist(*rgb) >= _LEAST_CONTRAST

    def __post_init__(self) -> None:
        if self.line_width and self.line_width < units.LEAST_LINE / 1.002 and not self.plotter:
            raise LabyrinthError(
                "--line-width is under 0.75 pt (0.27 mm), which prints badly. Widen it."
            )
        if self.background and not self.would_show(self.ink):
            raise LabyrinthError(
                "The lines would not show on that --background. Give an --ink that differs more."
            )


@dataclass(frozen=True)
class PaintOptions:
    """A picture or colours in the lines."""

    tone: str | None = option(
        None, _tone, "FIGURE", "Swell the lines where this picture is dark.", "paint", kept=str
    )
    palette: tuple[str, ...] = option(
        (),
        _palette,
        "COLOUR,...",
        "Colour the lines by place: as the --tone picture is, or as a gradient. Fills ribbons.",
        "paint",
    )
    colour_by: str = option(
        "place",
        choice("place", "path"),
        "place|path",
        "Colouring by path shows the answer, so is for decoration.",
        "paint",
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
    clearance: Length | None = option(
        None,
        length_or_zero,
        "LENGTH",
        "From edges, openings and obstacles to the nearest ink or cut ground.",
    )
    ground: str | None = option(None, str, "WKT", "")  # the site's shape, where a mask gave it
