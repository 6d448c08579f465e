"""The options that put a picture or colours into the lines."""

import re
from dataclasses import dataclass

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.inks import colour
from labyrinth.base.options import choice, option
from labyrinth.model.options import figure


def _is_off(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() == "none"


def _tone(value: object) -> str | None:
    if _is_off(value):
        return None
    from labyrinth.layout.common import tone

    is_recorded = isinstance(value, str) and value.startswith(tone.RECORDED)
    return str(value) if is_recorded else tone.recorded(figure(value))


def _palette(value: object) -> tuple[str, ...]:
    if _is_off(value):
        return ()
    if not isinstance(value, list | tuple):
        # The commas of cmyk(0,100,60,10) part nothing.
        value = re.findall(r"(?:[^,;(]|\([^)]*\)?)+", str(value)[:2000].strip(" ,;"))
    if not 0 < len(value) <= limits.MAX_COLOURS:
        raise LabyrinthError(f"give from 1 to {limits.MAX_COLOURS} colours, with commas between.")
    return tuple(map(colour, value))


@dataclass(frozen=True)
class PaintOptions:
    tone: str | None = option(
        None, _tone, "FIGURE", "Swell the lines where this picture is dark, or none.", "paint"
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
