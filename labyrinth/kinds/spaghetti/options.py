"""The options of a spaghetti labyrinth."""

from dataclasses import dataclass
from pathlib import Path

from labyrinth.base import limits
from labyrinth.base.options import choice, file_path, number, option, switch, text, whole_number

LOOP_MODES = ("merge", "keep", "erase")


def path_count(value: object) -> int | str:
    if isinstance(value, str) and value.strip().lower() == "all":
        return "all"
    return whole_number(1, limits.MAX_PATHS)(value)


@dataclass(frozen=True)
class SpaghettiOptions:
    paths: int | str | None = option(
        None, path_count, "N|all", "Number of paths; 'all' makes every boundary port an endpoint."
    )
    overpass: float = option(
        1 / 3,
        number(0, 1),
        "SHARE",
        "Share of tiles that are overpasses; 0 for none. Default: 1/3.",
    )
    exponent: float = option(
        0.5, number(0, above=True), "P", "Maximise the sum of length^P. Default: 0.5."
    )
    plain: bool = option(
        False,
        switch,
        "",
        "Anneal the bare objective: no care for mix, straight runs or near pairs.",
    )
    loops: str = option(
        "merge",
        choice(*LOOP_MODES),
        "|".join(LOOP_MODES),
        "Leave no loops (default), keep some as noise, or keep them but leave them undrawn.",
    )
    effort: float = option(
        1.0, number(0, limits.MAX_EFFORT, above=True), "X", "Anneal X times as long. Default: 1."
    )
    matching: Path | None = option(
        None, file_path, "FILE", "Build the labyrinth to the answer in this file."
    )
    message: str | None = option(
        None, text, "TEXT", "Numbered starts lead to letters that spell this."
    )
