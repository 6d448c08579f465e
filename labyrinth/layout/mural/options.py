"""The options of a mural."""

from dataclasses import dataclass
from typing import ClassVar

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
    reach: Length | None = option(
        None, length, "LENGTH", "No endpoint or label is higher than this above the bottom edge."
    )
    panels: Paper | None = option(
        None, units.paper, "PAPER", "Tile the artwork on this paper, at true size.", "pages"
    )
    roll: Length | None = option(
        None, length, "LENGTH", "Cut the artwork into strips this wide.", "pages"
    )
    overlap: Length | None = option(
        None, length_or_zero, "LENGTH", "Shared by neighbouring panels. Default: 10mm.", "pages"
    )

    RULES: ClassVar = [
        *excludes("pitch", "viewing_distance", "both set the size of a tile"),
        *excludes("panels", "roll", "both cut the artwork up"),
        *needs("overlap", "panels|roll"),
    ]
