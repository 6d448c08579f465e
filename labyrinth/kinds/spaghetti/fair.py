"""Drawing an answer uniformly from those that a shape can hold, and counting them."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from labyrinth.base import rng
from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel
from labyrinth.hunt.rank import bits, count_answers
from labyrinth.kinds.spaghetti.board import lay_out
from labyrinth.kinds.spaghetti.boundary import Boundary
from labyrinth.kinds.spaghetti.cuts import Cuts, narrow_cuts
from labyrinth.kinds.spaghetti.options import SpaghettiOptions

MAX_FAIR_PATHS = 500

# Half of the pairs cross the middle of a square, and may fill four fifths of it.
MOST_DENSITY = 1.6  # paths for each tile of a side
_USUAL_OVERPASS = 1 / 3
_LEAST_CROWD, _MOST_CROWD = 16, 256
_PATHS_IN_FULL = 50  # With more, each answer takes longer to shuffle, and the crowd shrinks.
_STEPS_A_LABEL = 4
_LAST_SHUFFLES = 50


class Obstacle(NamedTuple):
    """Why no fair answer can be had."""

    cause: str
    remedy: str


def crossing_side(tiles: int, overpass: float) -> float:
    """The side of a square grid that has as much room for lines to cross."""
    return math.sqrt(tiles * min(1, overpass / _USUAL_OVERPASS or 1))


def obstacle(grid: Boundary, paths: int, options: SpaghettiOptions) -> Obstacle | None:
    """What rules out a fair answer before any is drawn, if anything does."""
    if paths < 2:
        return None
    if options.plain:
        return Obstacle("--plain anneals the bare objective", "Leave out --plain.")
    if options.reveal is not None and not options.overpass:
        return Obstacle("without overpasses, it would cut the picture up", "Raise --overpass.")
    if paths > MAX_FAIR_PATHS:
        return Obstacle(f"a fair answer takes at most {MAX_FAIR_PATHS} paths", "Lower --paths.")
    side = crossing_side(int(np.count_nonzero(grid.inside)), options.overpass)
    if paths <= MOST_DENSITY * side:
        return None
    larger = grid.enlarged(paths / side) + f" --paths {paths}" * (options.paths == "all")
    return Obstacle(
        f"on this grid, most answers with {paths} paths would not fit",
        f"{larger} would do, or --paths {max(1, int(side))} at this size.",
    )


def statement(paths: int, settings: Mapping[str, Any], with_bits: bool) -> str:
    """What a fair design's answer was drawn from, for the summary."""
    crossings = settings["overpass"] > 0
    among = "all answers" if crossings else "all answers without crossings"
    if settings["bits"] < round(bits(count_answers(paths, crossings)), 2):
        among = "the answers that this grid can hold"
    size = f" ({settings['bits']:.1f} bits)" if with_bits else ""
    return f"Fair: the pairs are drawn uniformly from {among}{size}."


def partners(pairs: Array) -> Array:
    """Each label's partner, from rows of two labels."""
    partner = np.empty(pairs.size, np.int64)
    partner[pairs] = pairs[:, ::-1]
    return partner


def draw(boundary: Boundary, crossings: bool, state: Array) -> tuple[Array, float]:
    """Each label's partner, and the bits in the number of answers that it was drawn from.

    Of a crowd of answers, the quarter that overfill the cuts least are kept, copied and shuffled,
    until some fit. The shares that were kept multiply to the share of all answers that fit.
    """
    strength = bits(count_answers(boundary.paths, crossings))
    cuts = narrow_cuts(lay_out(boundary.inside, boundary))
    if not len(cuts.allowed):
        return _any_answer(boundary.paths, crossings, state), strength
    size = max(_LEAST_CROWD, int(_MOST_CROWD * min(1, _PATHS_IN_FULL / boundary.paths) ** 2))
    crowd = np.array([_any_answer(boundary.paths, crossings, state) for _ in range(size)])
    excess, parted = np.zeros(size, np.int64), np.zeros_like(cuts.allowed)
    limit, steps, tried = np.iinfo(np.int64).max, 0, 0
    while limit:
        _shuffle(crowd, cuts, crossings, limit, steps, parted, excess, state)
        lower = min(int(np.sort(excess)[size // 4]), limit - 1)
        kept = crowd[excess <= lower]
        steps, tried = _STEPS_A_LABEL * crowd.shape[1], tried + size
        if len(kept):
            strength += math.log2(len(kept) / tried)
            crowd, limit, tried = np.resize(kept, crowd.shape), lower, 0
    _shuffle(crowd[:1], cuts, crossings, 0, _LAST_SHUFFLES * steps, parted, excess, state)
    # However few are lost, the figure must show that not every answer could be drawn.
    return crowd[0], max(0, strength - 0.01)


def _any_answer(paths: int, crossings: bool, state: Array) -> Array:
    order = rng.permutation(state, 2 * paths)
    if crossings:
        pairs = order.reshape(-1, 2)
    else:
        # Random brackets, matched round the circle: paths + 1 of them give each answer.
        steps = np.where(order < paths, 1, -1)
        depth = np.cumsum(steps)
        labels = np.roll(np.arange(2 * paths), -1 - int(depth.argmin()))
        pairs = labels[np.argsort((depth + (steps < 0))[labels], kind="stable")].reshape(-1, 2)
    return partners(pairs)


@inline
def _exchange(partner: Array, one: int, other: int, cuts: Cuts, parted: Array) -> int:
    """Give two labels each other's partner, and return the pairs too many. Twice undoes it."""
    ones, others, excess = partner[one], partner[other], 0
    partner[one], partner[others], partner[other], partner[ones] = others, one, ones, other
    a, b, c, d = cuts.sides[one], cuts.sides[other], cuts.sides[ones], cuts.sides[others]
    for cut in range(len(parted)):
        parted[cut] += 2 * (a[cut] - b[cut]) * (c[cut] - d[cut])
        excess += max(0, parted[cut] - cuts.allowed[cut])
    return excess


@inline
def _is_crossed(partner: Array, label: int) -> bool:
    low, high = min(label, partner[label]), max(label, partner[label])
    inner = low + 1
    while inner < partner[inner] < high:
        inner = partner[inner] + 1
    return bool(inner != high)


@kernel
def _shuffle(
    crowd: Array,
    cuts: Cuts,
    crossings: bool,
    limit: int,
    steps: int,
    parted: Array,
    excess: Array,
    state: Array,
) -> None:
    """Walk each answer at random among those within the limit, and note its excess."""
    labels = crowd.shape[1]
    for index in range(len(crowd)):
        partner, excess[index] = crowd[index], 0
        for cut in range(len(parted)):
            parted[cut] = 0
        for label in range(labels):
            own, far = cuts.sides[label], cuts.sides[partner[label]]
            for cut in range(len(parted)):
                parted[cut] += own[cut] > far[cut]
        for cut in range(len(parted)):
            excess[index] += max(0, parted[cut] - cuts.allowed[cut])
        for _ in range(steps):
            # Near labels are tried most, as their exchange is the likeliest to fit.
            one = rng.below(state, labels)
            other = (one + 1 + int((labels - 1) * rng.uniform(state) ** 3)) % labels
            if other == partner[one]:
                continue
            after = _exchange(partner, one, other, cuts, parted)
            if after > limit or (
                not crossings and (_is_crossed(partner, one) or _is_crossed(partner, other))
            ):
                after = _exchange(partner, one, other, cuts, parted)
            excess[index] = after
