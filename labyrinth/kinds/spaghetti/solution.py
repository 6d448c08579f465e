"""What tracing a spaghetti design finds: its pairs, paths, loops and figures."""

from functools import cached_property
from typing import Any

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.hunt.answers import format_pairs, parse_word
from labyrinth.kinds.spaghetti import key_picture
from labyrinth.kinds.spaghetti.board import lay_out
from labyrinth.kinds.spaghetti.boundary import OVERPASS, SIDES, port_at
from labyrinth.kinds.spaghetti.design import Spaghetti
from labyrinth.kinds.spaghetti.trace import trace, walk
from labyrinth.model.design import Solution
from labyrinth.model.drawing import Drawing


class Pairing(Solution):
    """The solution of a spaghetti labyrinth."""

    def __init__(self, design: Spaghetti) -> None:
        self.design = design
        self._board = lay_out(design.tiles, design.boundary)
        self._trace = trace(self._board)
        self.partner = self._trace.partner
        self.pairs = tuple((a, b) for a, b in enumerate(self.partner.tolist()) if a < b)
        self.lengths = tuple(int(self._trace.length[a]) for a, _ in self.pairs)
        self.loops = self._trace.curves - len(self.partner)

    def __repr__(self) -> str:
        return f"<Pairing of {self.design.id}: {len(self.pairs)} paths, {self.loops} loops>"

    @property
    def answer(self) -> str:
        return format_pairs(self.pairs)

    @property
    def owners(self) -> Array:
        """rows x cols x 2: each strand's smaller label, a loop's number past the labels, or -1."""
        return self._trace.owner.reshape(-1, self._board.stride, 2)[1:-1, 1:-1]

    @cached_property
    def figures(self) -> dict[str, Any]:
        tiles, labels = self.design.tiles, len(self.partner)
        count, lengths = int(np.count_nonzero(tiles)), np.array(self.lengths)
        even = 2 * count / len(lengths)
        one, other = self.owners[:, :, 0], self.owners[:, :, 1]
        crossings = int(np.count_nonzero(tiles == OVERPASS))
        return {
            "paths": len(lengths),
            "score": float(np.sqrt(lengths / even).mean()),
            "shortest": float(lengths.min() / even),
            "loops": self.loops,
            "loop_strands": 2 * count - int(lengths.sum()),
            "overpass": crossings / count,
            "straight": max(_longest_run(tiles == OVERPASS), _longest_run(tiles.T == OVERPASS)),
            "near_pairs": sum(min(b - a, labels - b + a) <= 2 for a, b in self.pairs),
            "tangle": int(np.count_nonzero((one != other) & (one < labels) & (other < labels)))
            / count,
            "effort": int(lengths.sum()) + 2 * crossings,
        }

    def path(self, label: int) -> Array:
        """The row and column of each tile that the path from a label passes, in order."""
        return np.column_stack(self.design.boundary.locate(self.entries(label))[:2])

    def entries(self, label: int) -> Array:
        """The port by which the path from a label enters each of its tiles."""
        if not 0 <= label < len(self.partner):
            raise LabyrinthError(
                f"There is no label {label}. They run from 0 to {len(self.partner) - 1}."
            )
        return walk(self._board, int(self._board.endpoints[label]), self._trace.length[label])[0]

    def resume(self, row: int, col: int, heading: str) -> tuple[int | None, int]:
        """The label that a solver reaches who leaves a tile by this side, and the tiles to go.

        The label is None on a closed loop.
        """
        rows, cols = self.design.tiles.shape
        if not (0 <= row < rows and 0 <= col < cols and self.design.tiles[row, col]):
            raise LabyrinthError(
                f"There is no tile at {row},{col}. Rows run from 0 to {rows - 1} and columns "
                f"from 0 to {cols - 1}."
            )
        side = SIDES.index(heading) ^ int(self.design.tiles[row, col])
        entry = int(port_at(cols, *np.array([row, col, side])))
        entries, label = walk(self._board, entry, 2 * rows * cols)
        return label, len(entries) - 1

    def draw(self, style: str, line: float) -> Drawing:
        return key_picture.coloured(self, style, line)

    def sketch(self, detail: float) -> Drawing:
        return key_picture.sketch(self, detail)

    def legend(self) -> tuple[tuple[str, str], ...]:
        return key_picture.legend(self)

    @property
    def message(self) -> str | None:
        return self.design.message.text if self.design.message else None

    def accepted(self) -> dict[str, str]:
        word = {"word": parse_word(f"Message: {self.message}")} if self.message else {}
        return {"pairs": self.answer} | word

    def notes(self) -> tuple[str, ...]:
        return (f"Message: {self.message}",) if self.message else ()


class OnePath(Pairing):
    """A hint: one path picked out, and nothing else of the answer."""

    def __init__(self, design: Spaghetti, label: int | None) -> None:
        super().__init__(design)
        self.pairs = tuple(pair for pair in self.pairs if label in pair)


def _longest_run(flags: Array) -> int:
    longest = 0
    while flags.any() and longest < 8:  # Long runs are rare, and shifting finds short ones sooner.
        flags, longest = flags[:, 1:] & flags[:, :-1], longest + 1
    edges = np.flatnonzero(np.diff(np.pad(flags, ((0, 0), (1, 1))).ravel()))
    return longest + int(np.max(edges[1::2] - edges[::2], initial=0))
