"""The options of a mural."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from labyrinth.base import limits, units
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.options import REPEATED, option, several
from labyrinth.base.rules import excludes, needs
from labyrinth.base.units import Length, Paper, length, length_or_zero


def _opening(value: object) -> tuple[Length, ...]:
    parts = value.replace(", ", " ").split() if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or len(parts) != 4:
        raise LabyrinthError(
            f"{excerpt(value)} will not do. Give LEFT BOTTOM WIDTH HEIGHT, such as 1m 0m 0.9m 2m."
        )
    return *map(length_or_zero, parts[:2]), *map(length, parts[2:])


class Reach(NamedTuple):
    """The band of a wall that hands can follow, as heights above its bottom edge."""

    low: float
    high: float


def _reach(value: object) -> Reach:
    written = str(value).replace("–", "-")
    if "-" not in written:
        return Reach(0, length(value))
    with suppress(LabyrinthError):  # A dash may also join feet and inches, as in 4ft-6in.
        return Reach(0, length(written))
    for dash in re.finditer("-", written):
        with suppress(LabyrinthError):
            reach = Reach(length_or_zero(written[: dash.start()]), length(written[dash.end() :]))
            if reach.low < reach.high:
                return reach
    raise LabyrinthError(
        f"{excerpt(value)} will not do. Give a height, or a low and a high one, each with its "
        "unit: 1.2m, or 0.4m-1.3m."
    )


@dataclass(frozen=True)
class MuralOptions:
    viewing_distance: Length | None = option(
        None, length, "LENGTH", "Sets the pitch to a fiftieth of this."
    )
    opening: tuple[tuple[Length, ...], ...] = option(
        (),
        several(_opening, 4, limits.MAX_OPENINGS),
        "LEFT BOTTOM WIDTH HEIGHT" + REPEATED,
        "A door or window, from the wall's bottom left corner. Give it once for each.",
    )
    reach: Reach | None = option(
        None,
        _reach,
        "[LOW-]HIGH",
        "Lines to follow stay below this height, and nothing is painted below LOW: 0.4m-1.3m.",
    )
    panels: Paper | None = option(
        None, units.paper, "PAPER", "Tile the artwork on this paper, at true size.", "pages"
    )
    roll: Length | None = option(
        None, length, "LENGTH", "Cut the artwork into whole drops this wide.", "drops"
    )
    overlap: Length | None = option(
        None, length_or_zero, "LENGTH", "Shared by neighbouring panels. Default: 10mm.", "drops"
    )

    RULES: ClassVar = [
        *excludes("pitch", "viewing_distance", "both set the size of a tile"),
        *excludes("panels", "roll", "both cut the artwork up"),
        *needs("overlap", "panels|roll"),
    ]
