"""The paths that tiles form, each with its two labels."""

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.hunt.message import Message
from labyrinth.kinds.spaghetti.board import lay_out
from labyrinth.kinds.spaghetti.boundary import Boundary
from labyrinth.kinds.spaghetti.trace import trace, walk


class Paths:
    def __init__(
        self,
        tiles: Array,
        boundary: Boundary,
        spelling: Message | None,
        printed: list[str],
        erases_loops: bool,
        reveal: tuple[int, ...] = (),
    ) -> None:
        self.tiles, self.boundary, self.erases_loops = tiles, boundary, erases_loops
        self.spelling, self.printed, self.reveal = spelling, printed, reveal
        self._board = lay_out(tiles, boundary)
        self._trace = trace(self._board)
        self.partner = self._trace.partner
        self.pairs = tuple((a, b) for a, b in enumerate(self.partner.tolist()) if a < b)
        self.lengths = tuple(int(self._trace.length[a]) for a, _ in self.pairs)
        self.loops = self._trace.curves - len(self.partner)

    @property
    def owners(self) -> Array:
        """rows x cols x 2: each strand's smaller label, a loop's number past the labels, or -1."""
        return self._trace.owner.reshape(-1, self._board.stride, 2)[1:-1, 1:-1]

    @property
    def shown(self) -> Array | None:
        """Which strands are drawn, if not all."""
        return self.owners < len(self.partner) if self.erases_loops else None

    def entries(self, label: int) -> Array:
        """The port by which the path from a label enters each of its tiles."""
        if not hasattr(label, "__index__") or not 0 <= label < len(self.partner):
            raise LabyrinthError(
                f"There is no label {label}. They run from 0 to {len(self.partner) - 1}."
            )
        return walk(self._board, int(self._board.endpoints[label]), self._trace.length[label])[0]
