"""Hidden pictures: attempts at one, until it is clear when solved and unseen before."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from labyrinth.base import rng
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.kinds.spaghetti import matching
from labyrinth.kinds.spaghetti.anneal import Task, settle
from labyrinth.kinds.spaghetti.board import lay_out
from labyrinth.kinds.spaghetti.boundary import Boundary
from labyrinth.kinds.spaghetti.network import LINK, fold
from labyrinth.kinds.spaghetti.route import Terms, by_way_of, route, survey
from labyrinth.kinds.spaghetti.scatter import scatter
from labyrinth.kinds.spaghetti.threads import Threads, TiledFigure
from labyrinth.kinds.spaghetti.trace import longest_run, trace
from labyrinth.model.picture import Picture

_USUAL_LENGTH, _LONGEST = 4.3, 5.0  # of a picture's line, in even lengths
_TILES_IN_ALL_ATTEMPTS = 24_000
_MOST_ATTEMPTS, _MOST_FAILURES = 16, 8
# What ends the search at once, and what is still accepted.
_CLEAR, _LEGIBLE = 0.87, 0.7
_CLARITY_WEIGHT = 4
_HIDDEN = 0.05
_BALANCED = 0.85
_TOLERABLE = 0.3  # flaw; with more, the search goes on for longer
_PASSES = 80
_PRICE = 8  # of a thread's cost, beside the router's 1 for each edge


class Hidden(NamedTuple):
    tiles: Array
    labels: tuple[int, ...]  # one end of each of the picture's lines
    clarity: float  # the lesser of their share in the figure, and the figure's share in them
    showing: float  # the most by which a type of tile is commoner in the figure, or rarer
    shortest: float  # of all lines, as a share of the mean of those outside the picture
    straight: int  # by how much the longest run of overpasses is too long
    near: int  # pairs that a solver would guess first

    @property
    def flaw(self) -> float:
        return (
            _CLARITY_WEIGHT * max(0, _CLEAR - self.clarity)
            + 4 * max(0, self.showing - _HIDDEN)
            + 2 * max(0, _BALANCED - self.shortest)
            + 0.03 * max(0, self.straight)
            + 0.15 * min(self.near, 2)
        )


class Hider:
    """Refuses at once what cannot be hidden."""

    def __init__(self, picture: Picture, edge: Boundary) -> None:
        if edge.paths < 2:
            raise LabyrinthError(
                "--reveal needs one line for the picture and another for the rest. Use --paths 2."
            )
        self.picture, self.canvas = picture, TiledFigure(edge, picture)
        if not 0 < self.canvas.figure.sum() < 0.9 * self.canvas.filled.sum():
            raise LabyrinthError(
                f"The figure {picture.figure.name} fills the puzzle's shape, so nothing would "
                "stand out. Use another figure, or give it a white margin."
            )

    def hide(self, task: Task, wanted: Array | None, state: Array) -> matching.Built:
        """The first of several attempts that has no flaw, or else the best."""
        best, lines = None, self.canvas.lines_needed(_USUAL_LENGTH)
        enough = min(max(_TILES_IN_ALL_ATTEMPTS // task.tiles, 1), _MOST_ATTEMPTS)
        for attempt in range(max(2 * enough, _MOST_FAILURES)):
            # Another line shortens the rest, and brings a new division of the ground.
            count = min(lines + attempt % (2 if best else 4), task.boundary.paths - 1)
            least = max(_LEGIBLE, _CLEAR - best.flaw / _CLARITY_WEIGHT) if best else _LEGIBLE
            hidden = self._attempt(task, wanted, count, least, state)
            best = min(filter(None, (best, hidden)), key=lambda one: one.flaw, default=None)
            if best and best.flaw <= (_TOLERABLE if attempt + 1 >= enough else 0):
                break
        if best is None:
            if wanted is None:
                raise self.picture.too_fine(task.boundary.room, 1.5)
            raise matching.Unbuildable(
                "the pairs would have to cross the picture, and would spoil it",
                f"Try {task.boundary.enlarged(2)}, or fewer paths.",
            )
        return matching.Built(best.tiles, best.shortest, best.labels)

    def _attempt(
        self, task: Task, wanted: Array | None, lines: int, least: float, state: Array
    ) -> Hidden | None:
        """None if it fails, or could not be clear enough."""
        threads = Threads(self.canvas, task.share > 0, state)
        if wanted is None:
            chosen = threads.lead_out(lines)
        else:
            chosen = _route_answer(task, threads, wanted, lines)
        if chosen is None or not threads.complete():
            return None
        ports = threads.coloured.reshape(-1, 4) & self.canvas.filled[:, None]
        strands, figure = ports.sum(axis=1) / 2, self.canvas.figure
        clarity = float(strands[figure].sum() / max(strands.sum(), 2 * figure.sum()))
        if clarity < least:
            return None
        forced = threads.forced()
        board = scatter(
            task.boundary, task.mix, state, np.where(forced, forced, threads.routed), forced > 0
        )
        task = replace(task, apart=tuple(np.flatnonzero(chosen)), reserved=int(strands.sum()))
        if wanted is None:
            (merit, _), tiles = settle(task, board, state)
        elif np.array_equal(trace(board).partner, wanted):
            merit, tiles = 0, matching.balance(task, board, wanted, state).tiles
        else:
            return None
        board = lay_out(tiles, task.boundary)
        traced = trace(board)
        if traced.length[chosen].max() > _LONGEST * traced.length.mean():
            return None
        # The marked end is either one, or its number would say on which side its partner lies.
        draws, others = rng.uniforms(state, len(chosen)), traced.length[~chosen]
        return Hidden(
            tiles,
            tuple(np.flatnonzero(chosen & (draws > draws[traced.partner])).tolist()),
            clarity,
            float(np.abs(_mix(board.tiles[figure]) - _mix(board.tiles[~figure])).max()),
            float(traced.length.min() / others.mean()),
            longest_run(board) - task.mix.longest_run,
            -merit,
        )


def _mix(tiles: Array) -> Array:
    counts = np.bincount(tiles, minlength=4)[1:]
    shares: Array = counts / max(1, counts.sum())
    return shares


def _route_answer(task: Task, threads: Threads, wanted: Array, lines: int) -> Array | None:
    """Lay the routes, and return which labels are the picture's."""
    state, board = threads.state, lay_out(task.boundary.inside, task.boundary)
    network = fold(board, task.tiles, state)
    ground = survey(task.boundary, board, network, task.mix.longest_run)
    ports = (4 * network.cells[:, None] + np.arange(4)).ravel()
    firsts = np.flatnonzero(np.arange(len(wanted)) < wanted)
    firsts = firsts[rng.permutation(state, len(firsts))]
    straight = 0.5 if task.share > 0 else np.inf
    passes = [Terms(3 + n, 2.0, straight, 20.0, 10 + 2 * n, n == 0) for n in range(_PASSES)]
    links = network.ports[:, LINK]
    for colour, labels in ((True, firsts[:lines]), (False, firsts[lines:])):
        pairs = network.starts[np.column_stack([labels, wanted[labels]])]
        homes = np.searchsorted(network.cells, threads.homes(colour, len(pairs)))
        homes, legs = np.unique(homes[links[4 * homes] >= 0]), pairs
        if task.share > 0:  # Otherwise a leg must leave its home the way that the last came in.
            legs = by_way_of(homes, pairs, network, ground, None if colour else task.detour)
        prices = np.minimum(_PRICE * threads.cost(colour)[ports], 100)
        steps = route(network, ground, legs, passes, prices, state)
        if steps is None:
            return None
        threads.routed[network.cells[steps[:, 0] >> 2]] = (steps[:, 0] ^ steps[:, 1]) & 3
        threads.lay(ports[steps.ravel()], colour)
        links[steps.ravel()] = -1
    return np.isin(np.minimum(wanted, np.arange(len(wanted))), firsts[:lines])
