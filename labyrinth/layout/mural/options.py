"""The options of a mural."""

from dataclasses import dataclass

from labyrinth.base import units
from labyrinth.base.options import option
from labyrinth.base.units import Length, Paper, length, length_or_zero


@dataclass(frozen=True)
class MuralOptions:
    viewing_distance: Length | None = option(
        None, length, "LENGTH", "Sets the pitch to a fiftieth of this."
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
