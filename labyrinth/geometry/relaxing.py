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

_COARSE, _FINE = 0.68, 0.5  # between beads, in the first round and in the last
_EASING = 0.4  # the share of the rounds over which ends, and the spacing, reach their goals
_SLACK, _SLACK_ROUNDS = 0.02, 3  # Lines shrink a little at last, and so stop pressing on others.
_SEARCHES, _STEPS = 3, 14  # for neighbours, in a round; and of the beads, after each search
_REACH, _SEARCHED = 1.3, 1.45  # of a bead's push, and of the search for what it may push
_SURVEYED = 2  # round a bead, to see how crowded it is
# The least lengths of stretches. A twig has a free tip, and a stalk an end on the shore.
_LEAST_STRETCH, _LEAST_TWIG, _LEAST_STALK, _LEAST_LOOP = 1.5, 1.6, 2.2, 5
_CURL, _TAUT = 0.45, 0.15  # how much lines grow where they turn, and a rim shrinks, in a round
_SUPPLE = 0.4  # a rim's stiffness, against that of other lines

# Forces, in single precision as the beads are. Any stiffer, and the beads start to shake.
_SPRING, _BENDING, _PULL, _HARDNESS, _SOFTNESS = map(np.float32, (0.35, 0.45, 0.4, 0.2, 0.3))
_MOMENTUM, _FASTEST, _HARDEST_PULL = map(np.float32, (0.93, 0.05, 0.1))
_ONE, _ZERO, _TINY, _REACH_SQUARED = map(np.float32, (1, 0, 1e-9, _REACH**2))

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


class Manner(NamedTuple):
    """How lines of one sort behave."""

    repulsion: tuple[float, float]  # at first and at last. Less is smoother, but less even.
    core: float  # Nearer than this, beads push much harder.
    squaring: float  # of the angles at nodes
    evening: float  # how fast lines grow where they are sparse, and shrink where they crowd
    stretch: float  # a factor on the least lengths of stretches
    margin: float  # between the shore and the lines that do not end on it
    grip: float  # how far beyond the shore it holds a bead fast


@dataclass(frozen=True, eq=False)
class Aim:
    """What is asked of a web."""

    shore: Shore
    ground: Array  # a point in each of many equal parts of the region
    area: float
    spacing: float  # in grid units, where the density is 1
    density: Callable[[Array], Array]  # of lines, at points
    manner: Manner
    rim: Array  # for each stretch, whether it is to lie along the shore
    gates: Array  # for each stretch, whether it spans a gap in the rim
    fixed: Array  # for each stretch, whether it stays as it is
    ends: Array  # the arms that end on the shore
    goals: Array  # the post for each of those


class _Beads(NamedTuple):
    at: Array
    size: Array  # the spacing round each
    weight: Array  # the length of line that each stands for
    fastest: Array  # its longest step
    links: Array  # n x 2: neighbours
    rests: Array  # the length that each link tends to
    bends: Array  # n x 3: beads in a row
    shares: Array  # of each row's length, beyond its middle bead
    stiffness: Array  # of each row
    wedges: Array  # n x 3: beads that tend to a right angle
    fellows: Array  # n x 2: beads beside one node
    on_rim: Array


class _Pulls(NamedTuple):
    ashore: Array  # the beads near the shore
    banks: Array  # for each of those, a point on the line that it must not pass
    inwards: Array
    pinned: Array
    pins: Array


def relaxed(first: Web, aim: Aim, rounds: int) -> Web | None:
    """The same stretches, as arcs. None if they collapsed.

    It is for the caller to check that none has crossed another.
    """
    web, strain = first, 1.0
    densities = aim.density(aim.ground)
    for number in progress.track(range(rounds), rounds, "Relaxing"):
        eased, done = min((number + 1) / (_EASING * rounds), 1), number / (rounds - 1)
        is_late = number >= rounds - _SLACK_ROUNDS
        step = _COARSE + (_FINE - _COARSE) * done
        beads, strings, counts = _threaded(web, first, aim, eased, step, is_late)
        # Each round is to close part of the way to the length that fills the region. Pushing
        # stretches the springs, by about as much as it did in the round before.
        lengths = _link_lengths(beads)
        wanted = aim.area / aim.spacing**2 * np.mean(densities ** (2 * eased))
        growth = (wanted / (lengths / beads.size[beads.links[:, 0]]).sum()) ** 0.5
        growth = (1 - _SLACK if is_late else growth) / strain
        if aim.manner.evening:
            beads.rests[:] *= 1 + aim.manner.evening * (1 - done / 2) * _sparseness(beads)
        beads.rests[:] *= growth * lengths.sum() / beads.rests.sum()
        # The bead behind each end is pinned too, so that its line meets the shore squarely.
        places = end_places(counts)[aim.ends]
        tips, necks = strings[places], strings[places + 1 - 2 * (aim.ends & 1)]
        goals = eased * aim.shore.posts[aim.goals] + (1 - eased) * first.arms[0][aim.ends]
        behind = goals + aim.shore.inwards[aim.goals] * abs(beads.at[tips] - beads.at[necks])
        repulsion = np.interp(done, (0.5, 1), aim.manner.repulsion)
        _settle(beads, aim, repulsion, np.append(tips, necks), np.append(goals, behind))
        if not (lengths := _link_lengths(beads)).min() > _TINY:
            return None
        strain = lengths.sum() / beads.rests.sum()
        web = Web.through(beads.at[strings].astype(complex), counts).rounded()
        web = web.with_those_of(first, aim.fixed)
    fitted = web.fitted(aim.spacing / aim.density(as_complex(web.segments)))
    return fitted.with_those_of(first, aim.fixed)


def _threaded(
    web: Web, first: Web, aim: Aim, eased: float, step: float, is_late: bool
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
    on_rim, is_fixed = (np.bincount(strings, it[stretch]) > 0 for it in (aim.rim, aim.fixed))

    link = np.delete(np.arange(len(points)), ends[1::2])
    links, lengths = strings[link[:, None] + [0, 1]], abs(points[link + 1] - points[link])
    # Bending alone would draw every curl tight, so lines grow where they turn.
    turns = np.angle(headings[link + 1] / headings[link]).clip(-1.2, 1.2)
    # A rim starts with too much length, and would fold.
    growth = _growth(first, aim, spans) - _TAUT * (aim.rim & ~aim.gates) * (0.3 if is_late else 1)
    rests = lengths * (1 + growth[stretch[link]] * _COARSE / step)
    rests *= 1 + _CURL * turns**2 * ~aim.rim[stretch[link]]
    weight = np.bincount(links.ravel(), np.repeat(lengths / 2, 2)) / size
    weight[strings[ends[first.degrees == 1]]] = 1  # A free tip must push as hard as a line does.

    node, beside = strings[ends], strings[ends + np.resize([1, -1], len(ends))]
    # Where a rim touches itself, the shore would fold its two parts on to each other.
    is_pinch = np.bincount(first.nodes, aim.rim.repeat(2))[first.nodes] > 2
    on_rim[node[is_pinch]] = on_rim[beside[is_pinch]] = False
    inner = strings[np.delete(np.arange(len(points)), ends)[:, None] + [-1, 0, 1]]
    onward = np.where(first.is_crossing, first.onward, web.onward)
    through = np.column_stack([beside, node, beside[onward]])
    bends = np.vstack([inner, through[onward > np.arange(len(ends))]])
    back, ahead = (abs(at[bends[:, n]] - at[bends[:, 1]]) for n in (0, 2))
    stiffness = _BENDING * np.where(on_rim[bends[:, 1]], _SUPPLE, 1)
    is_wedge = (web.degrees > 2) & (onward != web.clockwise)
    wedges = np.column_stack([beside, node, beside[web.clockwise]])[is_wedge]
    is_eye = node[np.arange(len(node)) ^ 1] == node[web.clockwise ^ 1]  # It has only two sides.
    # A branch would droop against its stem, so there the next beads are held square too.
    is_branch = (onward < 0) | (onward[web.clockwise] < 0)
    farther = strings[ends + np.resize([2, -2], len(ends))]
    braces = np.column_stack([farther, node, farther[web.clockwise]])[is_wedge & is_branch]
    beads = _Beads(
        at.astype("F"),
        size.astype("f"),
        weight.astype("f"),
        (_FASTEST * size * ~is_fixed).astype("f"),
        links,
        rests.astype("f"),
        bends,
        (ahead / (back + ahead)).astype("f"),
        stiffness.astype("f"),
        np.vstack([wedges, braces]),
        np.ascontiguousarray(wedges[~(is_eye & (counts.repeat(2) < 3))[is_wedge], ::2]),
        on_rim,
    )
    return beads, strings, counts


def _growth(first: Web, aim: Aim, spans: Array) -> Array:
    """How much each stretch is urged to grow. None may dwindle, and twigs keep their share."""
    is_tip = first.degrees == 1
    is_tip[aim.ends] = False
    sides = np.bincount(first.faces)[first.faces].reshape(-1, 2).min(axis=1)  # of its smaller face
    least = np.maximum(_LEAST_LOOP / sides, _LEAST_STRETCH)
    least[aim.ends >> 1] = _LEAST_STALK
    least *= aim.manner.stretch
    share = first.lengths / first.reached[-1]
    kept = np.maximum(share * aim.area / aim.spacing**2, _LEAST_TWIG * aim.manner.stretch)
    growth = np.where(is_tip[0::2] | is_tip[1::2], np.log(kept / spans), (least - spans).clip(0))
    bounded: Array = np.where(aim.gates, 1 / spans - 1, 0.3 * growth).clip(-0.2, 0.3)
    return bounded


def _sparseness(beads: _Beads) -> Array:
    """By what share the line round each link falls short of that round most others."""
    one, other = close_pairs(beads.at, _SURVEYED * beads.size).T
    apart = abs(beads.at[one] - beads.at[other]) / (_SURVEYED * beads.size[other])
    crowds = beads.weight.astype(float)
    for ours, theirs in ((one, other), (other, one)):
        crowds += np.bincount(ours, (1 - apart**2) * beads.weight[theirs], len(crowds))
    shares: Array = 1 - crowds[beads.links].mean(axis=1) / np.median(crowds)
    return shares.clip(-0.3, 0.3)


def _link_lengths(beads: _Beads) -> Array:
    lengths: Array = abs(beads.at[beads.links[:, 0]] - beads.at[beads.links[:, 1]])
    return lengths


def _settle(beads: _Beads, aim: Aim, repulsion: float, pinned: Array, pins: Array) -> None:
    margins = np.where(beads.on_rim, 0, aim.manner.margin * beads.size)
    margins[pinned] = 0
    forces = np.array([repulsion, aim.manner.core**2, aim.manner.squaring, aim.manner.grip], "f")
    speed, force = np.zeros((2, len(beads.at)), "F")
    for _ in range(_SEARCHES):
        posts = aim.shore.beside(beads.at)
        ashore = np.flatnonzero(posts >= 0)
        inwards = aim.shore.inwards[posts[ashore]]
        banks = aim.shore.posts[posts[ashore]] + inwards * margins[ashore]
        pulls = _Pulls(ashore, banks.astype("F"), inwards.astype("F"), pinned, pins.astype("F"))
        pairs = close_pairs(beads.at, _SEARCHED * beads.size)
        _move(beads, pairs, forces, pulls, speed, force)
    # Between searches, a bead may slide along its bank and so past a corner of the shore.
    posts = aim.shore.beside(beads.at)
    beyond = ((aim.shore.posts[posts] - beads.at) * aim.shore.inwards[posts].conj()).real
    is_past = (posts >= 0) & (beads.fastest > 0) & (beyond < aim.manner.grip * beads.size)
    beads.at[:] += is_past * beyond.clip(0) * aim.shore.inwards[posts]


@kernel
def _move(
    beads: _Beads, pairs: Array, forces: Array, pulls: _Pulls, speed: Array, force: Array
) -> None:
    repulsion, core, squaring, grip = forces[0], forces[1], forces[2], forces[3]
    for _ in range(_STEPS):
        _repel(beads, pairs, repulsion, core, _HARDNESS, force)
        # Springs and wedges place these instead.
        _repel(beads, beads.links, -repulsion, core, -_HARDNESS, force)
        _repel(beads, beads.fellows, _ZERO, core, -_HARDNESS, force)
        _straighten(beads, squaring, force)
        _pull(beads, pulls, force)
        for bead in range(len(beads.at)):
            moved = _times(speed[bead], _MOMENTUM) + force[bead]
            speed[bead] = _capped(moved, beads.fastest[bead])
            beads.at[bead] += speed[bead]
            force[bead] = 0
        _hold(beads, pulls, grip, speed)


@inline
def _repel(
    beads: _Beads, pairs: Array, repulsion: Any, core: Any, hardness: Any, force: Array
) -> None:
    """A soft push spreads lines evenly, and a hard one keeps them apart. `core` is squared."""
    for pair in range(len(pairs)):
        one, other = pairs[pair, 0], pairs[pair, 1]
        apart, scale = beads.at[other] - beads.at[one], beads.size[one] * beads.size[other]
        squared, reach = _dot(apart, apart), _REACH_SQUARED * scale
        depth = max(reach - squared, _ZERO) / (reach * _SOFTNESS + squared)
        soft = repulsion * depth * depth * beads.weight[one] * beads.weight[other]
        push = _times(apart, soft + hardness * max(core * scale / (squared + _TINY) - _ONE, _ZERO))
        force[one] -= push
        force[other] += push


@inline
def _straighten(beads: _Beads, squaring: Any, force: Array) -> None:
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
        pull = _times(
            _times(at[one] - at[other], share) + at[other] - at[middle], beads.stiffness[bend]
        )
        force[one] -= _times(pull, share)
        force[middle] += pull
        force[other] -= _times(pull, _ONE - share)
    for wedge in range(len(beads.wedges)):
        one, middle, other = beads.wedges[wedge, 0], beads.wedges[wedge, 1], beads.wedges[wedge, 2]
        left, right = at[one] - at[middle], at[other] - at[middle]
        skew = squaring * _dot(left, right) / np.sqrt(_dot(left, left) * _dot(right, right) + _TINY)
        force[one] -= _times(right, skew)
        force[middle] += _times(left + right, skew)
        force[other] -= _times(left, skew)


@inline
def _pull(beads: _Beads, pulls: _Pulls, force: Array) -> None:
    """Ends go to their goals, other beads keep off the shore, and the rim slides along it.

    From afar they are pulled less hard than lines push, so that none is dragged across another.
    """
    for index, bead in enumerate(pulls.pinned):
        pull = _times(pulls.pins[index] - beads.at[bead], _PULL)
        force[bead] += _capped(pull, _HARDEST_PULL * beads.size[bead])
    for index, bead in enumerate(pulls.ashore):
        inwards, size = pulls.inwards[index], beads.size[bead]
        beyond = _dot(pulls.banks[index] - beads.at[bead], inwards)
        if beyond > 0 or beads.on_rim[bead]:
            most = _HARDEST_PULL * size * beads.weight[bead]
            force[bead] += _capped(_times(inwards, _PULL * beyond), most)


@inline
def _hold(beads: _Beads, pulls: _Pulls, grip: Any, speed: Array) -> None:
    """Once there, no bead passes the shore again, and none of the rim leaves it."""
    for index, bead in enumerate(pulls.ashore):
        inwards = pulls.inwards[index]
        beyond = _dot(pulls.banks[index] - beads.at[bead], inwards)
        if (beyond > 0 or beads.on_rim[bead]) and abs(beyond) < grip * beads.size[bead]:
            beads.at[bead] += _capped(_times(inwards, beyond), beads.fastest[bead])
            speed[bead] -= _times(inwards, _dot(speed[bead], inwards))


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
