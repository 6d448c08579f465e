"""Hints: where one path ends, from a label or from a solver's bookmark."""

import re

from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.options import Choices
from labyrinth.hunt.bookmark import BookmarkOptions, read_bookmark
from labyrinth.kinds.spaghetti.design import Spaghetti
from labyrinth.kinds.spaghetti.options import HintOptions
from labyrinth.model.kind import Solved


def solve(design: Spaghetti, choices: Choices) -> Solved:
    """The whole answer, or the one path that a hint asks for."""
    bookmark, label = choices.of(BookmarkOptions).bookmark, choices.of(HintOptions).path
    shown, pairing = design.labels(), design.solve()
    if bookmark is None and label is None:
        return Solved(
            design, pairing, report={"message": pairing.message} if design.message else {}
        )
    if bookmark is not None and label is not None:
        raise LabyrinthError("--bookmark and --path each pick a path. Give one.")
    if bookmark is None:
        start = _label_named(design, str(label))
        end, steps = int(pairing.partner[start]), len(pairing.entries(start))
        sentence = f"{shown[start]} leads to {shown[end]}, through {steps:,} tiles."
    else:
        reached, steps = pairing.resume(*read_bookmark(bookmark))
        if reached is None:
            sentence = "That line is a closed loop: the solver has left their path."
            return Solved(design, pairing, [sentence], {"ends_at": None}, pairing.only(None))
        start, end = int(pairing.partner[reached]), reached
        sentence = (
            f"That path ends at {shown[end]}, {steps:,} tiles on. It comes from {shown[start]}."
        )
    found: dict[str, object] = {
        "ends_at": end,
        "comes_from": start,
        "tiles_to_go": steps,
        "printed": [shown[start], shown[end]],
    }
    return Solved(design, pairing, [sentence], found, pairing.only(start))


def _label_named(design: Spaghetti, printed: str) -> int:
    """With a message or icons only the starts have numbers, and they count from 1."""
    starts = design.message.starts if design.message else getattr(design, "starts", ())
    labels = dict(enumerate(starts, 1)) if starts else {n: n for n in range(2 * design.paths)}
    digits = re.fullmatch(r"\s*#?([0-9]{1,9})\s*", printed)
    if not digits or int(digits[1]) not in labels:
        raise LabyrinthError(
            f"--path: there is no label {excerpt(printed)}. "
            f"Give one from {min(labels)} to {max(labels)}."
        )
    return labels[int(digits[1])]
