"""The options of a spaghetti labyrinth."""

import os
from dataclasses import dataclass
from typing import Any, ClassVar

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.files import read_text
from labyrinth.base.options import choice, file_path, number, option, switch, text, whole_number
from labyrinth.base.rules import excludes, idle, needs, replaces
from labyrinth.hunt.answers import Pairs, format_pairs, parse_pairs
from labyrinth.model.options import placed
from labyrinth.text.own_words import language_code

CELLS = ("square", "hex", "polar")
MAX_RINGS = 500
LOOP_MODES = ("merge", "keep", "erase")


def path_count(value: object) -> int | str:
    if isinstance(value, str) and value.strip().lower() == "all":
        return "all"
    return whole_number(1, limits.MAX_PATHS)(value)


def pairs_of(value: Any) -> Pairs:
    """The answer in a file, or in pairs of labels."""
    if isinstance(value, str | os.PathLike):
        typed = read_text(file_path(value), limits.MAX_ANSWER_BYTES)
        try:
            return parse_pairs(typed)
        except LabyrinthError as error:
            raise LabyrinthError(f"{value}: {error}") from None
    label = whole_number(0, 2 * limits.MAX_PATHS)
    try:
        return parse_pairs(format_pairs((label(one), label(other)) for one, other in value))
    except LabyrinthError:
        raise
    except (TypeError, ValueError):
        raise LabyrinthError(f"{excerpt(value)} is not a list of pairs of labels.") from None


@dataclass(frozen=True)
class SpaghettiOptions:
    cells: str = option(
        "square", choice(*CELLS), "|".join(CELLS), "What the lines weave round. Default: square."
    )
    rings: int | None = option(
        None, whole_number(1, MAX_RINGS), "N", "A hexagon or a disc with N rings round its middle."
    )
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
    fair: bool | None = option(
        None,
        switch,
        "",
        "Demand a uniformly drawn answer, or anneal freely. Default: fair where the grid holds it.",
    )
    matching: Pairs | None = option(
        None, pairs_of, "FILE", "Build the labyrinth to the answer in this file."
    )
    reveal: object = option(
        None, placed, "FIGURE", "A few marked lines, once coloured in, draw this figure."
    )
    message: str | None = option(
        None, text, "TEXT", "Numbered starts lead to letters that spell this."
    )

    RULES: ClassVar = [
        *excludes("boundary", "width", "the puzzle fills the whole field"),
        *needs("rings", "cells", {"cells": "polar"}),
        *excludes("rings", "size mask", "each gives the grid"),
        *excludes("fair", "matching", "one draws the answer, and the other gives it"),
        *excludes("message", "fair=false", "its letters would lie near their starts"),
        *excludes("icons", "message reveal", "each says which lines to follow"),
        *excludes("flow", "style=chords", "one draws curves, and the other straight lines"),
        *replaces("matching", "paths"),
        *idle("exponent effort plain", "paths=1", "with one path"),
        *idle("difficulty", "size paths|matching", "when the size and the paths are both given"),
        *idle("overpass", "plain -overpass=0", "under --plain, where the objective decides it"),
    ]

    @property
    def must_be_fair(self) -> bool:
        """Whether to refuse where no fair answer can be had, rather than anneal freely."""
        return bool(self.fair) or self.message is not None


@dataclass(frozen=True)
class PrintOptions:
    """The options of drawing that also bear on making. The layouts offer them."""

    language: str | None = option(None, language_code, "CODE", "Whose letters the decoys are.")
    style: str = option("line", lambda name: str(name).strip().lower(), "STYLE", "Of the lines.")


@dataclass(frozen=True)
class HintOptions:
    path: str | None = option(
        None, str, "LABEL", "Say where this label leads; with -o, draw that path alone."
    )
