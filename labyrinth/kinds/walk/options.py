"""The options of a labyrinth to walk."""

from dataclasses import dataclass

from labyrinth.base import limits
from labyrinth.base.options import choice, option, switch, whole_number

PATTERNS = ("classical", "chartres", "random")


@dataclass(frozen=True)
class WalkOptions:
    pattern: str | None = option(
        None,
        choice(*PATTERNS),
        "|".join(PATTERNS),
        "Default: classical, or random with --difficulty.",
    )
    circuits: int | None = option(
        None,
        whole_number(1, limits.MAX_CIRCUITS),
        "N",
        "Classical has 3, 7 (the default), 11 or 15; chartres has 11; random has any number.",
    )
    rosette: bool | None = option(
        None, switch, "", "Six petals in the centre. Chartres has them by default."
    )
    rim: bool | None = option(
        None, switch, "", "Lunations round the edge. Chartres has them by default."
    )
