"""The options that murals and fields share."""

from dataclasses import dataclass

from labyrinth.base.options import option
from labyrinth.base.units import Length, length_or_zero


@dataclass(frozen=True)
class ClearanceOptions:
    clearance: Length | None = option(
        None,
        length_or_zero,
        "LENGTH",
        "From edges, openings and obstacles to the nearest ink or cut ground.",
    )
