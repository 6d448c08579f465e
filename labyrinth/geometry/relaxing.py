"""Relaxing a web into smooth, evenly spaced curves that fill a region.

Each stretch is a string of beads. Springs keep its length, it resists bending, and all beads push
each other away. After each round the strings are threaded afresh at the length that they then
have, so lines grow where there is room and shrink where there is none. The method follows
Pedersen and Singh, "Organic Labyrinths and Mazes" (2006).

Lengths are in spacings, unless they are said to be in grid units. The spacing is the distance
wanted between lines, and may differ from place to place.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import shapely

from labyrinth.base import progress
from labyrinth.base.arrays import Array
from labyrinth.base.jit import inline, kernel
from labyrinth.geometry.nearby import as_complex, close_pairs
from labyrinth.geometry.web import Web, end_places

_COARSE, _FINE = 0.62, 0.42  # between beads, in the first round and in the last
_EASING = 0.4  # the share of the rounds over which ends, and the spacing, reach their goals
_SLACK, _SLACK_ROUNDS = 0.02, 3  # Lines shrink a little at last, and so stop pressing on others.
_SEARCHES, _STEPS = 3, 14  # for neighbours, in a round; and of the beads, after each search
_REACH, _SEARCHED = 1.3, 1.45  # of a bead's push, and of the search for what it may push
_MARGIN, _MARGIN_IN_A_RIM = 0.3, 0.7  # between the shore and the lines that do not end on it
_LEAST_STRETCH, _LEAST_TWIG, _LEAST_LOOP = 1.4, 1.6, 4.5  # A twig is a stretch with a free tip.

# Forces, in single precision as the beads are. Any stiffer, and the beads start to shake.
_SPRING, _BENDING, _SQUARING, _PULL, _HARDEST_PULL = np.float32([0.35, 0.45, 0.05, 0.3, 0.1])
_REPULSION, _REPULSION_OF_WALLS, _SOFTNESS = np.float32([0.12, 0.05, 0.3])
_MOMENTUM, _FASTEST, _FASTEST_ASHORE = np.float32([0.93, 0.05, 0.012])
_ONE, _ZERO, _TINY, _REACH_SQUARED = np.float32([1, 0, 1e-9, _REACH**2])

POST_STEP = 0.1  # grid units
_SHORE_FELT, _PIXELS = 2.5, 5  # how far, in grid units; and pixels to one of those


class Shore(NamedTuple):
    """A region's edge as a row of posts, with a map of the post nearest to each pixel."""

    posts: Array
    inwards: Array
    rings: Array  # the ring of each post
    nearest: Array  # -1 far from the edge
    corner: complex  # of the map

    @classmethod
    def of(cls, region: Any) -> "Shore":
        outlines = shapely.get_rings(
            [*map(shapely.geometry.polygon.orient, shapely.get_parts(region))]
        )
        xy, rings = shapely.get_coordinates(outlines, return_index=True)
        edge = Web.through(as_complex(xy), np.bincount(rings) - 1)
        rings, along = edge.samples(POST_STEP)
        rings, along = rings[along > POST_STEP / 4], along[along > POST_STEP / 4]
        posts, headings = edge.at(rings, along)
        low, high = xy.min(axis=0) - _SHORE_FELT - 1, xy.max(axis=0) + _SHORE_FELT + 1
        nearest = np.full(((high - low) * _PIXELS).astype(int)[::-1], -1, np.int32)
        _mark_nearest(
            (posts - complex(*low)) * _PIXELS, nearest, np.full(nearest.shape, np.inf, "f")
        )
        return cls(posts, 1j * headings, rings, nearest, complex(*low))

    def beside(self, points: Array) -> Array:
        """The post nearest to each point, or -1."""
        pixels = (points - self.corner) * _PIXELS
        spots = pixels.imag.astype(int), pixels.real.astype(int)
        posts: Array = self.nearest.take(np.ravel_multi_index(spots, self.nearest.shape, "clip"))
        return posts


@dataclass(frozen=True, eq=False)
class Aim:
    """What is asked of a web."""

    shore: Shore
    ground: Array  # a point in each square grid unit of the region, or in each equal part of it
    area: float
    spacing: float  # in grid units, where the density is 1
    density: Callable[[Array], Array]  # of lines, at points
    rim: Array  # for each stretch, whether it is to lie along the shore
    gates: Array  # for each stretch, whether it spans a gap in the rim
    ends: Array  # the arms that end on the shore
    goals: Array  # the post for each of those


class _Beads(NamedTuple):
    at: Array
    size: Array  # the spacing round each
    weight: Array  # the length of line that each stands for
    links: Array  # n x 2: neighbours
    rests: Array  # the length that each link tends to
    bends: Array  # n x 3: beads in a row
    shares: Array  # of each row's length, beyond its middle bead
    wedges: Array  # n x 3: beads that tend to a right angle
    on_rim: Array


class _Pulls(NamedTuple):
    ashore: Array  # the beads near the shore
    banks: Array  # for each of those, a point on the line that it must not pass
    inwards: Array
    pinned: Array
    pins: Array


def relaxed(web: Web, aim: Aim, rounds: int) -> Web:
    """The same stretches, as arcs. It is for the caller to check that none has crossed another."""
    first, strain = web, 1.0
    for number in progress.track(range(rounds), rounds, "Relaxing"):
        eased = min((number + 1) / (_EASING * rounds), 1)
        step = _COARSE + (_FINE - _COARSE) * number / (rounds - 1)
        beads, strings, counts = _threaded(web, first, aim, eased, step)
        # Each round is to close part of the way to the length that fills the region. Pushing
        # stretches the springs, by about as much as it did in the round before.
        wanted = aim.area / aim.spacing**2 * np.mean(aim.density(aim.ground) ** (2 * eased))
        growth = (
            wanted / (_link_lengths(beads) / beads.size[beads.links[:, 0]]).sum()
        ) ** 0.5 / strain
        growth = growth if number < rounds - _SLACK_ROUNDS else (1 - _SLACK) / strain
        beads.rests[:] *= growth * _link_lengths(beads).sum() / beads.rests.sum()
        places = end_places(counts)[aim.ends]
        tips, necks = strings[places], strings[places + 1 - 2 * (aim.ends & 1)]
        goals = eased * aim.shore.posts[aim.goals] + (1 - eased) * first.arms[0][aim.ends]
        behind = goals + aim.shore.inwards[aim.goals] * abs(beads.at[tips] - beads.at[necks])
        _settle(beads, aim.shore, np.append(tips, necks), np.append(goals, behind))
        strain = _link_lengths(beads).sum() / beads.rests.sum()
        web = Web.through(beads.at[strings].astype(complex), counts).rounded()
    return web.fitted(aim.spacing / aim.density(as_complex(web.segments)))


def _threaded(
    web: Web, first: Web, aim: Aim, eased: float, step: float
) -> tuple[_Beads, Array, Array]:
    """Beads a step apart; those of each stretch in turn; and how many links each stretch has."""
    middles = as_complex(web.segments[:, 0:2] + web.segments[:, 2:4]) / 2
    weights = np.diff(web.reached) * aim.density(middles) ** eased / aim.spacing
    spans = web.totals(weights)
    counts = np.rint(spans / step).clip(2).astype(int)
    stretch, along = web.spread(weights, counts)
    (points, headings), ends = web.at(stretch, along), end_places(counts)
    strings = np.arange(len(points))
    strings[ends] = ends[first.leaders]
    is_own = strings == np.arange(len(points))  # The stretches at a node share one bead.
    at, strings = points[is_own], (np.cumsum(is_own) - 1)[strings].astype(np.uint32)
    size = aim.spacing / aim.density(at) ** eased

    link = np.delete(np.arange(len(points)), ends[1::2])
    links, lengths = strings[link[:, None] + [0, 1]], abs(points[link + 1] - points[link])
    # Bending alone would draw every curl tight, so lines grow where they turn.
    turns = np.angle(headings[link + 1] / headings[link]).clip(-1.2, 1.2)
    growth = _growth(first, aim, spans)[stretch[link]] * _COARSE / step
    rests = lengths * (1 + growth) * (1 + 0.2 * turns**2 * ~aim.rim[stretch[link]])
    weight = np.bincount(links.ravel(), np.repeat(lengths / 2, 2)) / size
    weight[strings[ends[first.degrees == 1]]] = 1  # A free tip must push as hard as a line does.

    arm, node, beside = (
        np.arange(len(ends)),
        strings[ends],
        strings[ends + np.resize([1, -1], len(ends))],
    )
    inner = strings[np.delete(np.arange(len(points)), ends)[:, None] + [-1, 0, 1]]
    bends = np.vstack(
        [inner, np.column_stack([beside, node, beside[web.onward]])[web.onward > arm]]
    )
    back, ahead = (abs(at[bends[:, n]] - at[bends[:, 1]]) for n in (0, 2))
    is_wedge = (web.degrees > 2) & (web.onward != web.clockwise)
    wedges = np.column_stack([beside, node, beside[web.clockwise]])[is_wedge]
    on_rim = np.bincount(strings, aim.rim[stretch]) > 0
    size, weight, rests, shares = (
        it.astype("f") for it in (size, weight, rests, ahead / (back + ahead))
    )
    beads = _Beads(at.astype("F"), size, weight, links, rests, bends, shares, wedges, on_rim)
    return beads, strings, counts


def _growth(first: Web, aim: Aim, spans: Array) -> Array:
    """How much each stretch is urged to grow. None may dwindle, and twigs keep their length."""
    is_twig = first.degrees == 1
    is_twig[aim.ends] = False
    is_twig = is_twig[0::2] | is_twig[1::2]
    kept = np.maximum(first.lengths / aim.spacing, _LEAST_TWIG)
    growth = 0.3 * np.where(
        is_twig,
        np.log(kept / spans),
        (
            np.where(first.nodes[0::2] == first.nodes[1::2], _LEAST_LOOP, _LEAST_STRETCH) - spans
        ).clip(0),
    )
    growth -= 0.15 * aim.rim  # It starts with too much length, and would fold.
    bounded: Array = np.where(aim.gates, 1 / spans - 1, growth).clip(-0.2, 0.3)
    return bounded


def _link_lengths(beads: _Beads) -> Array:
    lengths: Array = abs(beads.at[beads.links[:, 0]] - beads.at[beads.links[:, 1]])
    return lengths


def _settle(beads: _Beads, shore: Shore, pinned: Array, pins: Array) -> None:
    # The paths between walls hold those apart, so they can push gently, which looks smoother.
    margin, repulsion = (
        (_MARGIN_IN_A_RIM, _REPULSION_OF_WALLS) if beads.on_rim.any() else (_MARGIN, _REPULSION)
    )
    margins = np.where(beads.on_rim, 0, margin * beads.size)
    margins[pinned] = 0
    speed, force = np.zeros((2, len(beads.at)), "F")
    for _ in range(_SEARCHES):
        posts = shore.beside(beads.at)
        ashore = np.flatnonzero(posts >= 0)
        inwards = shore.inwards[posts[ashore]]
        banks = shore.posts[posts[ashore]] + inwards * margins[ashore]
        pulls = _Pulls(ashore, banks.astype("F"), inwards.astype("F"), pinned, pins.astype("F"))
        pairs = close_pairs(beads.at, _SEARCHED * beads.size)
        _move(beads, pairs, repulsion, pulls, speed, force)


@kernel
def _move(
    beads: _Beads, pairs: Array, repulsion: float, pulls: _Pulls, speed: Array, force: Array
) -> None:
    for _ in range(_STEPS):
        _repel(beads, pairs, repulsion, force)
        _repel(beads, beads.links, -repulsion, force)  # These have springs between them instead.
        _straighten(beads, force)
        _pull(beads, pulls, speed, force)
        for bead in range(len(beads.at)):
            speed[bead] = _capped(
                _times(speed[bead], _MOMENTUM) + force[bead], _FASTEST * beads.size[bead]
            )
            beads.at[bead] += speed[bead]
            force[bead] = 0


@inline
def _repel(beads: _Beads, pairs: Array, repulsion: float, force: Array) -> None:
    for pair in range(len(pairs)):
        one, other = pairs[pair, 0], pairs[pair, 1]
        apart, reach = (
            beads.at[other] - beads.at[one],
            _REACH_SQUARED * beads.size[one] * beads.size[other],
        )
        squared = _dot(apart, apart)
        depth = max(reach - squared, _ZERO) / (reach * _SOFTNESS + squared)
        push = _times(apart, repulsion * depth * depth * beads.weight[one] * beads.weight[other])
        force[one] -= push
        force[other] += push


@inline
def _straighten(beads: _Beads, force: Array) -> None:
    """The forces along the lines: their springs, their bending, and the angles at their nodes."""
    at = beads.at
    for link in range(len(beads.links)):
        one, other = beads.links[link, 0], beads.links[link, 1]
        apart = at[other] - at[one]
        pull = _times(
            apart, _SPRING * (_ONE - beads.rests[link] / np.sqrt(_dot(apart, apart) + _TINY))
        )
        force[one] += pull
        force[other] -= pull
    for bend in range(len(beads.bends)):
        one, middle, other = beads.bends[bend, 0], beads.bends[bend, 1], beads.bends[bend, 2]
        share = beads.shares[bend]
        pull = _times(_times(at[one] - at[other], share) + at[other] - at[middle], _BENDING)
        force[one] -= _times(pull, share)
        force[middle] += pull
        force[other] -= _times(pull, _ONE - share)
    for wedge in range(len(beads.wedges)):
        one, middle, other = beads.wedges[wedge, 0], beads.wedges[wedge, 1], beads.wedges[wedge, 2]
        left, right = at[one] - at[middle], at[other] - at[middle]
        skew = (
            _SQUARING * _dot(left, right) / np.sqrt(_dot(left, left) * _dot(right, right) + _TINY)
        )
        force[one] -= _times(right, skew)
        force[middle] += _times(left + right, skew)
        force[other] -= _times(left, skew)


@inline
def _pull(beads: _Beads, pulls: _Pulls, speed: Array, force: Array) -> None:
    """Ends go to their goals, other beads keep off the shore, and the rim slides along it."""
    for index, bead in enumerate(pulls.pinned):
        pull = _times(pulls.pins[index] - beads.at[bead], _PULL)
        force[bead] += _capped(pull, _HARDEST_PULL * beads.size[bead])
    for index, bead in enumerate(pulls.ashore):
        inwards, size = pulls.inwards[index], beads.size[bead]
        beyond = _dot(pulls.banks[index] - beads.at[bead], inwards)
        if beyond > 0 or beads.on_rim[bead]:
            drift = _dot(_times(speed[bead], _MOMENTUM) + force[bead], inwards)
            wanted = min(max(beyond, -_FASTEST_ASHORE * size), _FASTEST_ASHORE * size)
            if drift < wanted or beads.on_rim[bead]:
                force[bead] += _times(inwards, wanted - drift)


@inline
def _dot(one: complex, other: complex) -> Any:
    return one.real * other.real + one.imag * other.imag


@inline
def _times(vector: complex, factor: Any) -> complex:
    """Half the work of multiplying two complex numbers, which is what `*` would do."""
    return complex(vector.real * factor, vector.imag * factor)


@inline
def _capped(vector: complex, most: Any) -> complex:
    squared = _dot(vector, vector)
    return _times(vector, most / np.sqrt(squared)) if squared > most * most else vector


@kernel
def _mark_nearest(posts: Array, nearest: Array, least: Array) -> None:
    reach = int(_SHORE_FELT * _PIXELS)
    for index, post in enumerate(posts):
        for row in range(int(post.imag) - reach, int(post.imag) + reach + 1):
            for col in range(int(post.real) - reach, int(post.real) + reach + 1):
                apart = (col + 0.5 - post.real) ** 2 + (row + 0.5 - post.imag) ** 2
                if apart < least[row, col]:
                    least[row, col], nearest[row, col] = apart, index
