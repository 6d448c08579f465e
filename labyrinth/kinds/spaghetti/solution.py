"""What solving a spaghetti design gives: its pairs, its figures, and hints."""

import re
from collections.abc import Iterator
from copy import copy
from functools import cached_property
from typing import Any, cast

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.options import Choices
from labyrinth.geometry.chains import joined
from labyrinth.geometry.curves import sampled
from labyrinth.hunt.answers import format_pairs
from labyrinth.hunt.bookmark import BookmarkOptions, read_bookmark
from labyrinth.kinds.spaghetti import draw, key_picture
from labyrinth.kinds.spaghetti.boundary import (
    DX,
    DY,
    OVERPASS,
    SIDES,
    next_ports,
    port_at,
    turn_arcs,
)
from labyrinth.kinds.spaghetti.options import HintOptions
from labyrinth.kinds.spaghetti.trace import Paths, longest_run, walk
from labyrinth.model.body import Crossing, Solution
from labyrinth.model.design import Design
from labyrinth.model.drawing import Drawing
from labyrinth.model.icons import Icons
from labyrinth.model.kind import Solved
from labyrinth.text.words import say


class Pairing(Paths, Solution):
    """The solution of a spaghetti labyrinth."""

    icons: Icons | None = None  # those of a race, in which only the winner is asked for

    def __repr__(self) -> str:
        return f"<Pairing: {len(self.pairs)} paths, {self.loops} loops>"

    @property
    def answer(self) -> str:
        return format_pairs(self.pairs)

    @cached_property
    def figures(self) -> dict[str, Any]:
        tiles, labels = self.tiles, len(self.partner)
        count, lengths = int(np.count_nonzero(tiles)), np.array(self.lengths)
        one, other = self.owners[:, :, 0], self.owners[:, :, 1]
        # The loops above a wall's bays are no part of the puzzle.
        used = int(np.count_nonzero(tiles[np.minimum(one, other) < labels])) if self.bays else count
        even = 2 * used / len(lengths)
        crossings = int(np.count_nonzero(tiles == OVERPASS))
        return {
            "paths": len(lengths),
            "score": float(np.sqrt(lengths / even).mean()),
            "shortest": float(lengths.min() / even),
            "loops": self.loops,
            "loop_strands": 2 * count - int(lengths.sum()),
            "overpass": crossings / count,
            "straight": longest_run(self._board),
            "near_pairs": sum(min(b - a, labels - b + a) <= 2 for a, b in self.pairs),
            "tangle": int(np.count_nonzero((one != other) & (one < labels) & (other < labels)))
            / used,
            "effort": int(lengths.sum()) + 2 * round(crossings * used / count),
        }

    def path(self, label: int) -> Array:
        """The row and column of each tile that the path from a label passes, in order."""
        return np.column_stack(self.boundary.locate(self.entries(label))[:2])

    def line(self, label: int = 0) -> Array:
        start = self.boundary.midpoints(self.entries(label)[0])
        lines, owners = self._centre_lines
        points = sampled(joined(lines[owners == min(label, self.partner[label])]))
        backwards = np.hypot(*(points - start).T).argmin() > len(points) / 2
        return points[::-1] if backwards else points

    def crossings(self) -> list[Crossing]:
        crossed, found = self.tiles == OVERPASS, []
        parts = *draw.crossings(crossed, self.boundary, "line"), self.owners[crossed]
        for (x, y), angle, upper, owners in zip(*(part.tolist() for part in parts), strict=True):
            labels = [owner if owner < len(self.partner) else None for owner in owners]
            if not (self.erases_loops and None in labels):
                found.append(Crossing(x, y, angle, labels[upper], labels[1 - upper]))
        return found

    def resume(self, row: int, col: int, heading: str) -> tuple[int | None, int]:
        """The label that a solver reaches who leaves a tile by this side, and the tiles to go.

        The label is None on a closed loop.
        """
        if self.boundary.cells != "square":
            raise LabyrinthError("--bookmark names a square tile. Give --path LABEL instead.")
        (rows, cols), side = self.tiles.shape, SIDES.index(heading)
        if on_tile := bool(0 <= row < rows and 0 <= col < cols and self.tiles[row, col]):
            entry = port_at(cols, *np.array([row, col, side ^ int(self.tiles[row, col])]))
        else:
            entry = self._after_turn(row, col, side)
        entries, label = walk(self._board, int(entry), 2 * rows * cols)
        return label, len(entries) - on_tile

    def _after_turn(self, row: int, col: int, side: int) -> Array:
        """The port reached by the U-turn that leaves an empty square by this side."""
        arcs, ports = turn_arcs(self.boundary)
        middle = col + 0.5 + DX[side] / 2, row + 0.5 + DY[side] / 2
        within = np.all(np.floor((arcs[:, 0:2] + arcs[:, 2:4]) / 2) == (col, row), axis=1)
        forwards, backwards = (within & np.all(arcs[:, i : i + 2] == middle, 1) for i in (2, 0))
        found = np.append(next_ports(self.boundary.inside, ports[forwards]), ports[backwards])
        if not len(found):
            rows, cols = self.tiles.shape
            raise LabyrinthError(
                f"There is no tile at {row},{col}, and no turn leaves it heading {SIDES[side]}. "
                f"Rows run from 0 to {rows - 1} and columns from 0 to {cols - 1}."
            )
        port: Array = found[0]
        return port

    def draw(self, style: str, line: float) -> Drawing:
        drawing = key_picture.coloured(self._picked_out(), style, line)
        return Drawing(drawing.lines) if self.icons else drawing  # A race shows no numbers.

    def sketch(self, detail: float) -> Drawing:
        drawing = key_picture.sketch(self._picked_out(), detail)
        return Drawing(drawing.lines) if self.icons else drawing

    def legend(self) -> tuple[tuple[str, str], ...]:
        return () if self.icons else key_picture.legend(self)

    @property
    def message(self) -> str | None:
        return self.spelling.text if self.spelling else None

    @property
    def winner(self) -> str | None:
        """Which icon reaches the goal, in each race."""
        winners = (f"{noun} ({number})" if noun else number for number, noun in self._winners())
        return ", ".join(winners) or None

    @property
    def findings(self) -> dict[str, Any]:
        found = {"message": self.message, "winner": self.winner, "reveal": list(self.reveal)}
        return {name: it for name, it in found.items() if it}

    def accepted(self) -> dict[str, str]:
        if self.icons:
            numbers, nouns = zip(*self._winners(), strict=True)
            named = {"letters": "".join(nouns).replace(" ", "").upper()} if all(nouns) else {}
            return {"pairs": self.answer, **named, "word": "".join(numbers)}
        word = self.spelling.accepted(self.partner.tolist()) if self.spelling else {}
        return {"pairs": self.answer} | word

    def notes(self) -> tuple[str, ...]:
        if self.winner:
            return (say("Winner: {winner}", winner=self.winner),)
        return (say("Message: {message}", message=self.message),) if self.message else ()

    def with_icons(self, icons: Icons) -> "Pairing":
        race = copy(self)
        race.icons = icons if icons.at else None
        return race

    def only(self, *labels: int | None) -> "Pairing":
        """A hint: these labels' paths picked out, and nothing else of the answer."""
        hint = copy(self)
        hint.pairs = tuple(pair for pair in self.pairs if {*labels} & {*pair})
        return hint

    def _picked_out(self) -> "Pairing":
        """A race's key shows the winning line alone, unless a hint has picked another."""
        is_whole = len(self.pairs) == len(self.lengths)
        goals = [race[-1] for race in self.icons.races] if self.icons else []
        return self.only(*goals) if goals and is_whole else self

    def _winners(self) -> Iterator[tuple[str, str]]:
        """The number of each race's winner, and its name if it has one."""
        if icons := self.icons:
            for race in icons.races:
                start = int(self.partner[race[-1]])
                yield str(icons.starts.index(start) + 1), icons.figures[race.index(start)].spoken

    @cached_property
    def _centre_lines(self) -> tuple[Array, Array]:
        lines, strands = draw.owned_lines(self.tiles, self.boundary, "line", 0, None)
        return lines, self.owners.ravel()[strands]


def solve(design: Design, choices: Choices) -> Solved:
    """The whole answer, or the one path that a hint asks for."""
    bookmark, label = choices.of(BookmarkOptions).bookmark, choices.of(HintOptions).path
    pairing = cast(Pairing, design.solve())
    if bookmark is None and label is None:
        return Solved(
            design, pairing, report={"message": pairing.message} if pairing.message else {}
        )
    if bookmark is not None and label is not None:
        raise LabyrinthError("--bookmark and --path each pick a path. Give one.")
    shown = [end.label for end in design.frame("line").ends]
    if bookmark is None:
        start = _label_named(pairing, str(label))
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


def _label_named(pairing: Pairing, printed: str) -> int:
    """With a message or icons only the starts have numbers, and they count from 1."""
    starts = tuple(pairing.icons.starts) if pairing.icons else ()
    starts = pairing.spelling.starts if pairing.spelling else starts
    labels = dict(enumerate(starts, 1)) if starts else {n: n for n in range(len(pairing.partner))}
    digits = re.fullmatch(r"\s*#?([0-9]{1,9})\s*", printed)
    if not digits or int(digits[1]) not in labels:
        raise LabyrinthError(
            f"--path: there is no label {excerpt(printed)}. "
            f"Give one from {min(labels)} to {max(labels)}."
        )
    return labels[int(digits[1])]
