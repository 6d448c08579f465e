"""The options of a labyrinth to walk."""

from dataclasses import dataclass
from typing import ClassVar

from labyrinth.base import limits
from labyrinth.base.options import choice, option, switch, whole_number
from labyrinth.base.rules import idle, unfit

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

    RULES: ClassVar = [
        *unfit("mask invert_mask icons flow", "cannot apply to a walk, which has its own shape"),
        *unfit("size", "cannot apply to a walk, which is measured in --circuits"),
        *unfit("gate", "cannot apply to a walk, whose way in is turned by --bearing"),
        *unfit("exit_within", "cannot apply to a walk, which has one path and one way in"),
        *idle("difficulty", "circuits", "where the number of circuits is set"),
        *idle("difficulty", "pattern=chartres", "where the number of circuits is set"),
    ]
