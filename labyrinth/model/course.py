"""What a finger can follow on a screen. It holds only what the picture shows, on any lattice."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.model.drawing import End


@dataclass(frozen=True, eq=False)
class Course:
    """Places and the passages between them. Where one passes over another, they share none."""

    PRECISION: ClassVar[int] = 1000  # Ends that agree to this many parts of a grid unit meet.
    LETTERS: ClassVar[bytes] = b"NESWIOCA"  # packed as the digits from 1, the first lowest

    places: Array  # n x 2: x and y
    passages: Array  # m x 2: the places that each joins
    bends: Array  # for each passage, the quarter turns that it makes clockwise
    ends: tuple[int, ...]  # the place of each of the frame's ends; a maze starts at the first
    # m x 2, in a maze: the letters of the move there and of the move back, as bytes. A passage
    # with none carries on the move before.
    moves: Array | None = None

    @classmethod
    def of_lines(cls, segments: Array, ends: Sequence[End]) -> "Course":
        """Segments joined where their ends meet, in the order of their positions alone."""
        points = np.concatenate([segments[:, :4].reshape(-1, 2), [(end.x, end.y) for end in ends]])
        x, y = np.rint(points * cls.PRECISION).astype(np.int64).T
        _, first, place = np.unique((y << 32) + x, return_index=True, return_inverse=True)
        passages = place[: 2 * len(segments)].reshape(-1, 2)
        bends = np.where(passages[:, 0] < passages[:, 1], segments[:, 4], -segments[:, 4])
        passages = np.sort(passages, axis=1)
        order = np.lexsort(passages.T[::-1])
        at_ends = tuple(place[2 * len(segments) :].tolist())
        return cls(points[first], passages[order], bends[order], at_ends)

    def columns(self) -> dict[str, Array]:
        """All of it as whole numbers, whose differences repeat on a lattice."""
        x, y = np.rint(self.places * self.PRECISION).T
        one, other = self.passages.T
        bend = np.rint(self.bends * self.PRECISION)
        columns = {"x": x, "y": y, "one": one, "span": other - one, "bend": bend}
        if self.moves is not None:
            digits = np.zeros(256, int)
            digits[list(self.LETTERS)] = range(1, len(self.LETTERS) + 1)
            letters = digits[np.ascontiguousarray(self.moves)[..., None].view(np.uint8)]
            columns["there"], columns["back"] = (letters @ 10 ** np.arange(letters.shape[2])).T
        return columns
