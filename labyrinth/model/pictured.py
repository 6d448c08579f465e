"""Any design with icons at its ends. It wraps the design, so no kind needs to know of them."""

import hashlib
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Any, cast

from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.model.design import Design, Solution
from labyrinth.model.drawing import Drawing, End, Frame, Wording
from labyrinth.model.icons import Icon, stored_icon
from labyrinth.text.words import language, say, sentences

_NOWHERE = "×"


def pictured(design: Design, icons: Sequence[Icon], is_blank: bool = False) -> Design:
    """The last icon is the goal. Of several paths, one leads there from one of the others."""
    paths, starts = design.paths or 1, len(icons) - 1
    if starts > paths:
        raise LabyrinthError(
            f"--icons gives {starts} starts, and the puzzle has {plural(paths, 'path')}. "
            + ("Raise --paths, or give fewer." if design.paths else "Give a start and a goal.")
        )
    at: tuple[int, ...]
    if paths == 1:
        at = ()
    elif is_blank:
        at = tuple(n * 2 * paths // len(icons) for n in range(len(icons)))
    else:
        at = _places(design, starts)
    return cast(Design, Pictured(design, tuple(icons), at))


def from_fields(design: Design, written: object) -> Design:
    match written:
        case {"figures": [_, _, *_] as figures, "at": list(at)} if _are_places(design, figures, at):
            return cast(Design, Pictured(design, tuple(map(stored_icon, figures)), tuple(at)))
    raise LabyrinthError("'icons' must hold figures, and the ends at which they stand")


@Design.register
@dataclass(frozen=True, eq=False)
class Pictured:
    plain: Design
    icons: tuple[Icon, ...]
    at: tuple[int, ...]  # the label of each icon; none if there is only one path

    version = 2
    id, __eq__, __hash__ = Design.id, Design.__eq__, Design.__hash__

    def __getattr__(self, name: str) -> Any:
        if name == "plain" or name.startswith("__"):  # While it is being copied or unpickled.
            raise AttributeError(name)
        return getattr(self.plain, name)

    def __repr__(self) -> str:
        return repr(self.plain).replace(self.plain.id, cast(Design, self).id)

    def _repr_svg_(self) -> object:
        return cast(Any, Design)._repr_svg_(self)

    @property
    def starts(self) -> tuple[int, ...]:
        return self.at[:-1]

    def identity(self) -> bytes:
        """Where the icons stand decides the winner, so it is part of the puzzle."""
        race = [self.at, [icon.written() for icon in self.icons]]
        return self.plain.identity() + (json.dumps(race).encode() if self.at else b"")

    def fields(self) -> dict[str, Any]:
        figures = [icon.written() for icon in self.icons]
        return self.plain.fields() | {"icons": {"figures": figures, "at": self.at}}

    def changed(self, **fields: object) -> "Pictured":
        return replace(self, plain=self.plain.changed(**fields))

    def solve(self, *method: str) -> Solution:
        solution = self.plain.solve(*method)
        return cast(Solution, _Race(solution, self, self.at[-1])) if self.at else solution

    def labels(self) -> list[str]:
        return [end.label for end in self.frame("line").ends]

    def frame(self, style: str) -> Frame:
        key = style, say("Finish"), say("Start")
        if key not in self._frames:
            frame = self.plain.frame(style)
            ends = tuple(self._end(label, end) for label, end in enumerate(frame.ends))
            self._frames[key] = replace(frame, ends=ends, ruled=False)
        return self._frames[key]

    def wording(self) -> Wording:
        own, start, goal = self.plain.wording(), _noun(self.icons[0]), _noun(self.icons[-1])
        if len(self.icons) > 2:
            task = say("Who reaches the {prize}?", prize=goal) if goal else ""
            task = task or say("Who reaches the prize?")
        elif start and goal:
            task = say("Help the {start} find the {goal}.", start=start, goal=goal)
        else:
            task = say("Find the way from one picture to the other.")
        prompt = say("The winner's number") if self.at else ""
        return Wording(own.title, sentences(task, own.advice), advice=own.advice, prompt=prompt)

    @cached_property
    def _frames(self) -> dict[object, Frame]:
        return {}

    def _end(self, label: int, end: End) -> End:
        if not self.at:
            return replace(end, icon=self.icons[bool(label)], lettered=False)
        if label in self.starts:
            number = self.at.index(label)
            return replace(end, label=str(number + 1), icon=self.icons[number])
        if label == self.at[-1]:
            return replace(
                end, label=say("Finish"), mark="star", icon=self.icons[-1], lettered=False
            )
        return replace(end, label=_NOWHERE, mark="none", lettered=False)


@Solution.register
@dataclass(frozen=True, eq=False)
class _Race:
    """The pairs are still the answer, but what is shown and asked for is the winner."""

    pairing: Any
    design: Pictured
    shown: int | None  # a label of the path that is picked out

    def __getattr__(self, name: str) -> Any:
        if name == "pairing" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.pairing, name)

    @property
    def winner(self) -> str:
        number, noun = self._winning
        return f"{noun} ({number})" if noun else str(number)

    def accepted(self) -> dict[str, str]:
        number, noun = self._winning
        named = {"letters": noun.replace(" ", "").upper()} if noun else {}
        return {"pairs": self.pairing.answer, **named, "word": str(number)}

    def notes(self) -> tuple[str, ...]:
        return (say("Winner: {winner}", winner=self.winner),)

    def legend(self) -> tuple[tuple[str, str], ...]:
        return ()

    def draw(self, style: str, line: float) -> Drawing:
        return Drawing(self.pairing.only(self.shown).draw(style, line).lines)

    def sketch(self, detail: float) -> Drawing:
        return Drawing(self.pairing.only(self.shown).sketch(detail).lines)

    def only(self, label: int | None) -> "_Race":
        return replace(self, shown=label)

    @property
    def _winning(self) -> tuple[int, str]:
        index = self.design.at.index(int(self.pairing.partner[self.design.at[-1]]))
        return index + 1, _noun(self.design.icons[index])


def _noun(icon: Icon) -> str:
    """The silhouettes' names are English, and in other languages the picture speaks alone."""
    return icon.noun if icon.rings or language() == "en" else ""


def _places(design: Design, starts: int) -> tuple[int, ...]:
    """The starts, in order round the edge, and the prize. They gather far from it."""
    draws = Random(hashlib.sha256(design.identity()).hexdigest())
    ends, partner = design.frame("line").ends, cast(Any, design.solve()).partner.tolist()

    def apart(one: int, other: int) -> float:
        return math.dist((ends[one].x, ends[one].y), (ends[other].x, ends[other].y))

    labels = sorted(range(len(ends)), key=lambda _: draws.random())
    # A winner that stood next to the prize would be guessed.
    prize = max(labels[:2], key=lambda label: apart(label, partner[label]))
    chosen = [partner[prize]]
    for label in labels:
        if len(chosen) < starts and not {label, partner[label]} & {*chosen}:
            chosen.append(max(label, partner[label], key=lambda end: apart(end, prize)))
    chosen.sort()
    first = int(draws.random() * starts)  # so that each number wins equally often
    return (*chosen[first:], *chosen[:first], prize)


def _are_places(design: Design, figures: Sequence[object], at: list[Any]) -> bool:
    if (design.paths or 1) == 1:
        return len(figures) == 2 and not at
    partner = cast(Any, design.solve()).partner
    are_labels = all(type(label) is int and 0 <= label < len(partner) for label in at)
    return are_labels and len(set(at)) == len(at) == len(figures) and partner[at[-1]] in at
