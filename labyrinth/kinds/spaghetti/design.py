"""A spaghetti labyrinth as a value."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from labyrinth.base.arrays import Array, frozen
from labyrinth.hunt.message import Message
from labyrinth.kinds.spaghetti import draw
from labyrinth.kinds.spaghetti.boundary import OVERPASS, SIDES, Boundary
from labyrinth.kinds.spaghetti.solution import Pairing
from labyrinth.model.body import Body, Question
from labyrinth.model.course import Course
from labyrinth.model.drawing import Corridors, Drawing, Frame, Wording
from labyrinth.text.words import say, sentences


@dataclass(frozen=True, eq=False)
class Spaghetti(Body):
    """Tiles, endpoints and U-turns."""

    kind: ClassVar[str] = "spaghetti"

    tiles: Array
    boundary: Boundary
    settings: Mapping[str, Any] = field(default_factory=dict)
    message: Message | None = None
    reveal: tuple[int, ...] = ()
    bays: tuple[int, ...] = ()  # the paths in each, if the tiles lie in several parts

    def __post_init__(self) -> None:
        object.__setattr__(self, "tiles", frozen(self.tiles))

    @property
    def size(self) -> tuple[int, int]:
        return self.boundary.room

    @property
    def cells(self) -> str:
        return self.boundary.cells

    @property
    def question(self) -> Question:
        return Question(pairs=self.paths, bays=self.bays)

    @property
    def paths(self) -> int:
        return self.boundary.paths

    @property
    def has_overpasses(self) -> bool:
        return bool(np.any(self.tiles == OVERPASS))

    def labels(self) -> list[str]:
        """What is printed at each endpoint."""
        return self.message.printed() if self.message else list(map(str, range(2 * self.paths)))

    def identity(self) -> bytes:
        return self._identity

    @cached_property
    def _identity(self) -> bytes:
        turns = np.unique(np.sort(self.boundary.turns, axis=1), axis=0)
        rest = [self.tiles.shape, self.boundary.endpoints.tolist(), turns.tolist(), self.labels()]
        rest += self._additions.values()
        return json.dumps(rest).encode() + self.tiles.tobytes()

    def fields(self) -> dict[str, Any]:
        turns = self._written(self.boundary.turns.ravel())
        message = self.message and {
            "text": self.message.text,
            "starts": list(self.message.starts),
            "letters": list(self.message.letters),
        }
        return {
            **({"message": message} if message else {}),
            "settings": dict(self.settings),
            **self._additions,
            **({"bays": list(self.bays)} if self.bays else {}),
            "tiles": [row.tobytes().decode() for row in self.tiles + ord("0")],
            "endpoints": self._written(self.boundary.endpoints),
            "turns": [turns[index : index + 2] for index in range(0, len(turns), 2)],
        }

    def solve(self) -> Pairing:
        return self._pairing

    def wording(self) -> Wording:
        title = say("Spaghetti Labyrinth")
        advice = sentences(
            say("Go straight on at crossings.") if self.has_overpasses else "",
            say("Colour in each line that has a star, and a picture appears.")
            if self.reveal
            else "",
        )
        if self.message:
            numbers = iter(range(1, len(self.message.starts) + 1))
            words = map(range, self.message.word_lengths())
            task = say(
                "Follow each numbered line, in order, to a letter. The letters spell a message."
            )
            return Wording(
                title,
                sentences(task, advice),
                tuple(tuple(str(next(numbers)) for _ in word) for word in words),
                advice=advice,
            )
        if self.paths == 1 and not self.bays:
            task = say("One line visits every tile. Follow it from 0 to 1.")
            return Wording(title, sentences(task, advice), advice=advice)
        task = say("Each line joins two numbers. Follow the lines and write down the pairs.")
        return Wording(
            title, sentences(task, advice), (("", ""),) * self.paths, joiner="–", advice=advice
        )

    def frame(self, style: str) -> Frame:
        rings = tuple(map(bool, self.message.letters)) if self.message else ()
        frame = draw.frame(self.boundary, style, tuple(self.labels()), rings)
        return frame.starred(self.reveal) if self.reveal else frame

    def draw(self, style: str, line: float) -> Drawing:
        return Drawing((draw.picture(self.tiles, self.boundary, style, line, self._shown()),))

    def corridors(self, style: str) -> Corridors:
        return draw.corridors(self.tiles, self.boundary, style, self._shown())

    def course(self, style: str) -> Course:
        return Course.of_lines(self.corridors(style).segments, self.frame(style).ends)

    @cached_property
    def _pairing(self) -> Pairing:
        return Pairing(
            self.tiles,
            self.boundary,
            self.message,
            self.labels(),
            self.erases_loops,
            self.reveal,
            self.bays,
        )

    @property
    def erases_loops(self) -> bool:
        return self.settings.get("loops") == "erase"

    @property
    def _additions(self) -> dict[str, Any]:
        """The fields that version 1 lacks."""
        return self.boundary.fields() | ({"reveal": list(self.reveal)} if self.reveal else {})

    def _shown(self) -> Array | None:
        return self.solve().shown if self.erases_loops else None

    def _written(self, ports: Array) -> list[list[int | str]]:
        rows, cols, sides = (part.tolist() for part in self.boundary.locate(ports))
        return [[row, col, SIDES[side]] for row, col, side in zip(rows, cols, sides, strict=True)]
