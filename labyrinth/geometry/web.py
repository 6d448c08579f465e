"""Lines as a web: stretches that meet only at their ends.

A node is where stretches end: a crossing, a fork or a free tip. An arm is one end of a stretch:
arm 2n is the start of stretch n, and arm 2n + 1 its end. Points and headings are complex numbers.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import shapely

from labyrinth.base.arrays import Array
from labyrinth.geometry import curves
from labyrinth.geometry.biarcs import Biarcs
from labyrinth.geometry.chains import joined, point_numbers
from labyrinth.geometry.curves import QUARTER, ordinals, segments_between
from labyrinth.geometry.nearby import as_complex, close_pairs, nearest_segments

PRECISION = 1000  # A web's numbers are whole thousandths, so that it is stored exactly.
SHORTEST = 0.04  # of stretches
_NEARLY_FLAT = 2.5  # radians
_TRUE_TO = 0.05  # how far fitted arcs may stray, in spacings
_BEND_A_PAIR, _LONGEST_PAIR = 2.5, 7  # of fitted arcs at first: quarter turns, and spacings


@dataclass(frozen=True, eq=False)
class Web:
    segments: Array  # those of each stretch in turn
    counts: Array  # how many are in each stretch

    @classmethod
    def through(cls, points: Array, counts: Array) -> "Web":
        """Straight segments. Each stretch has one more point than its count."""
        starts = np.delete(np.arange(len(points)), end_places(counts)[1::2])
        return cls(segments_between(points[starts], points[starts + 1], 0 * starts), counts)

    @classmethod
    def of_lines(cls, lines: Array) -> "Web":
        """Any segments, flattened, and cut wherever they meet. Nodes that all but touch merge."""
        pieces = curves.flattened(joined(lines), 4)
        counts = np.bincount(np.cumsum(curves.stroke_starts(pieces)) - 1)
        cut = shapely.union_all(cls(pieces, counts).strokes(), grid_size=1 / PRECISION)
        stretches = shapely.get_parts(shapely.line_merge(cut))
        points = as_complex(shapely.get_coordinates(stretches))
        counts = shapely.get_num_points(stretches).astype(int) - 1
        ends, is_kept = end_places(counts), shapely.length(stretches) > SHORTEST
        places, node = np.unique(points[ends], return_inverse=True)
        for one, other in np.flatnonzero(~is_kept.repeat(2)).reshape(-1, 2):
            node[node == node[other]] = node[one]
        points[ends] = places[node]
        return cls.through(points[is_kept.repeat(counts + 1)], counts[is_kept])

    @cached_property
    def firsts(self) -> Array:
        """Each stretch's first segment, and then the number of segments."""
        return np.append(0, np.cumsum(self.counts))

    @cached_property
    def owners(self) -> Array:
        """Each segment's stretch."""
        return np.repeat(np.arange(len(self.counts)), self.counts)

    @cached_property
    def reached(self) -> Array:
        """The length of all the segments before each one, and then of all."""
        return np.append(0, np.cumsum(curves.lengths(self.segments)))

    @cached_property
    def lengths(self) -> Array:
        return np.diff(self.reached[self.firsts])

    @cached_property
    def arms(self) -> tuple[Array, Array]:
        """Where each arm is, and its heading away from its node."""
        arm = np.arange(2 * len(self.counts))
        headings = self.at(arm >> 1, (arm & 1) * self.lengths[arm >> 1])[1]
        # Taken as they are stored: computed, the arms of one node could round to two points.
        tips = np.hstack(
            [self.segments[self.firsts[:-1], :2], self.segments[self.firsts[1:] - 1, 2:4]]
        )
        return as_complex(tips.reshape(-1, 2)), headings * (1 - 2 * (arm & 1))

    @cached_property
    def nodes(self) -> Array:
        """Each arm's node."""
        return point_numbers(self.arms[0].view(float).reshape(-1, 2))[1]

    @cached_property
    def leaders(self) -> Array:
        """For each arm, the first at its node."""
        firsts: Array = np.unique(self.nodes, return_index=True)[1]
        return firsts[self.nodes]

    @cached_property
    def degrees(self) -> Array:
        """For each arm, how many meet at its node."""
        return np.bincount(self.nodes)[self.nodes]

    @cached_property
    def clockwise(self) -> Array:
        """For each arm, the next one round its node."""
        order = np.lexsort([np.angle(self.arms[1]), self.nodes])
        first = np.searchsorted(self.nodes[order], self.nodes[order])
        following = np.empty_like(order)
        following[order] = order[first + (np.arange(len(order)) - first + 1) % self.degrees[order]]
        return following

    @cached_property
    def onward(self) -> Array:
        """For each arm, the one that goes straight on from it, or -1 for a branch or a tip."""
        turn, headings = self.clockwise, self.arms[1]
        wedge = np.angle(headings[turn] / headings) % (2 * np.pi) + 1e-12 * np.arange(len(turn))
        widest = np.zeros(len(turn))
        np.maximum.at(widest, self.nodes, wedge)
        # Four arms are a crossing. At a fork, the line runs on round the widest wedge.
        is_fork = np.isin(self.degrees, (2, 3)) | (
            (self.degrees > 3) & (widest[self.nodes] > _NEARLY_FLAT)
        )
        onward = np.where((self.degrees == 4) & ~is_fork, turn[turn], -1)
        arms = np.flatnonzero(is_fork & (wedge == widest[self.nodes]))
        onward[arms], onward[turn[arms]] = turn[arms], arms
        return onward

    @cached_property
    def is_crossing(self) -> Array:
        """For each arm, whether two lines run straight on through its node."""
        found: Array = (self.degrees == 4) & (self.onward == self.clockwise[self.clockwise])
        return found

    @cached_property
    def faces(self) -> Array:
        """For each arm, a number that it shares with all the others round the face on its left."""
        face = np.arange(len(self.nodes))
        following = self.clockwise[face ^ 1]
        for _ in range(len(face).bit_length()):
            face, following = np.minimum(face, face[following]), following[following]
        return face

    def segment_at(self, stretch: Array, along: Array) -> Array:
        found = np.searchsorted(self.reached, self.reached[self.firsts[stretch]] + along, "right")
        return np.clip(found - 1, self.firsts[stretch], self.firsts[stretch + 1] - 1)

    def at(self, stretch: Array, along: Array) -> tuple[Array, Array]:
        """The point so far along each of these stretches, and the heading there."""
        segment = self.segment_at(stretch, along)
        (x0, y0, x1, y1, bend), passed = self.segments[segment].T, self.reached[segment]
        length = self.reached[segment + 1] - passed
        share = (self.reached[self.firsts[stretch]] + along - passed) / length
        chord, sweep = x1 - x0 + 1j * (y1 - y0), bend * QUARTER
        heading = chord / abs(chord) * np.exp(1j * sweep * (share - 0.5))
        step = heading * np.exp(-0.5j * sweep * share) * np.sinc(bend * share / 4)
        return x0 + 1j * y0 + step * share * length, heading

    def located(
        self, points: Array, among: Array, headings: Array | None = None, reach: float = 0.15
    ) -> tuple[Array, Array, Array]:
        """For each point, the nearest of some straight stretches, how far along it and off it."""
        lines = np.flatnonzero(among[self.owners])
        headings = 0 * points if headings is None else headings
        line, along, apart = nearest_segments(self.segments[lines], points, headings, reach)
        stretch = self.owners[lines[line]]
        return (
            stretch,
            along + self.reached[lines[line]] - self.reached[self.firsts[stretch]],
            apart,
        )

    def arms_at(self, points: Array, among: Array, headings: Array | None = None) -> Array:
        """The nearest arm to each point."""
        stretch, along, _ = self.located(points, among, headings)
        arms: Array = 2 * stretch + (along > self.lengths[stretch] / 2)
        return arms

    def samples(self, step: float) -> tuple[Array, Array]:
        """The stretch and distance of places at most a step apart, with each stretch's ends."""
        return self.spread(np.diff(self.reached), np.ceil(self.lengths / step).astype(int))

    def spread(self, weights: Array, counts: Array) -> tuple[Array, Array]:
        """Places that part each stretch in its count of equal weights, its ends included."""
        stretch, summed = (
            np.repeat(np.arange(len(counts)), counts + 1),
            np.append(0, weights.cumsum()),
        )
        low, high = summed[self.firsts[stretch]], summed[self.firsts[stretch + 1]]
        wanted = low + (high - low) * ordinals(counts + 1) / counts[stretch]
        return stretch, np.interp(wanted, summed, self.reached) - self.reached[self.firsts[stretch]]

    def totals(self, values: Array) -> Array:
        """For each stretch, the sum of its segments' values."""
        totals: Array = np.add.reduceat(values, self.firsts[:-1])
        return totals

    def with_those_of(self, other: "Web", chosen: Array) -> "Web":
        """The chosen stretches as the other web has them, and the rest as they are."""
        if not chosen.any():
            return self
        kept = np.append(~chosen[self.owners], chosen[other.owners])
        order = np.argsort(np.append(self.owners, other.owners)[kept], kind="stable")
        segments = np.concatenate([self.segments, other.segments])[kept][order]
        return Web(segments, np.where(chosen, other.counts, self.counts))

    def rounded(self) -> "Web":
        """Straight segments, bent so that they join smoothly."""
        chords = as_complex(self.segments[:, 2:4] - self.segments[:, 0:2])
        is_joint = self.owners[1:] == self.owners[:-1]
        bending = (
            is_joint * np.angle(chords[1:] / chords[:-1]) / (abs(chords[1:]) + abs(chords[:-1]))
        )
        joints = np.convolve(is_joint, [1.0, 1.0]).clip(1) if len(is_joint) else 1
        bends = 2 * (np.append(bending, 0) + np.append(0, bending)) / joints * abs(chords) / QUARTER
        return Web(np.column_stack([self.segments[:, :4], bends.clip(-1, 1)]), self.counts)

    def fitted(self, spacing: Array) -> "Web":
        """The same curves in few arcs, with no kink. `spacing` is that round each segment."""
        shares = (
            abs(self.segments[:, 4]) / _BEND_A_PAIR
            + np.diff(self.reached) / spacing / _LONGEST_PAIR
        )
        stretch, along = self.spread(shares, np.ceil(self.totals(shares)).astype(int))
        for _ in range(3):  # Each pair of arcs that strays is split in two.
            pairs, knot = self._arcs_through(stretch, along)
            start, length, strays = along[knot], np.diff(along)[knot], np.zeros(len(knot))
            for share in (0.25, 0.5, 0.75):
                point, heading = self.at(stretch[knot], start + share * length)
                off = (pairs.at(np.full(len(knot), 2 * share))[0] - point) / heading
                strays = np.maximum(strays, abs(off.imag))
            split = knot[strays > _TRUE_TO * spacing[self.segment_at(stretch[knot], start)]] + 1
            stretch = np.insert(stretch, split, stretch[split])
            along = np.insert(along, split, (along[split - 1] + along[split]) / 2)
        pairs, knot = self._arcs_through(stretch, along)
        arcs, pair = pairs.segments()
        parts = np.ceil(abs(arcs[:, 4])).clip(1).astype(int)
        arcs = np.rint(curves.divided(arcs, parts) * PRECISION) / PRECISION
        return Web(arcs, np.bincount(stretch[knot[pair]].repeat(parts)))

    def _arcs_through(self, stretch: Array, along: Array) -> tuple[Biarcs, Array]:
        """A pair of arcs from each of these places to the next, and the place where each starts."""
        (points, headings), ends = self.at(stretch, along), end_places(np.bincount(stretch) - 1)
        places, away = self.arms
        points[ends] = np.rint(places[self.leaders] * PRECISION) / PRECISION
        away = np.where(self.onward < 0, away, away - away[self.onward])
        headings[ends] = away * np.resize([1, -1], len(ends))
        knot = np.delete(np.arange(len(points)), ends[1::2])
        return Biarcs.joining(
            points[knot], headings[knot], points[knot + 1], headings[knot + 1]
        ), knot

    def cut(
        self, stretch: Array, low: Array, high: Array, aside: float = 0
    ) -> tuple[Array, Array, Array]:
        """The segments between two places on each stretch, moved `aside` to the right.

        With them come the index of each one's pair of places, and of the segment that it is from.
        """
        # A crumb of a segment is left to its neighbour.
        first = self.segment_at(stretch, np.minimum(low + 0.01, (low + high) / 2))
        counts = self.segment_at(stretch, np.maximum(high - 0.01, (low + high) / 2)) - first + 1
        pair, step = np.repeat(np.arange(len(first)), counts), ordinals(counts)
        segment, stretch = first[pair] + step, stretch[pair]
        start, end = (
            self.reached[segment + n] - self.reached[self.firsts[stretch]] for n in (0, 1)
        )
        begin = np.where(step == 0, low[pair], start)
        finish = np.where(step == counts[pair] - 1, high[pair], end)
        (one, leaving), (other, arriving) = self.at(stretch, begin), self.at(stretch, finish)
        other, arriving = (
            np.where(step == counts[pair] - 1, it, np.roll(following, -1))
            for it, following in ((other, one), (arriving, leaving))
        )
        bends = (self.segments[segment, 4] * (finish - begin) / (end - start)).clip(-1, 1)
        lines = segments_between(one + 1j * aside * leaving, other + 1j * aside * arriving, bends)
        return lines.round(6), pair, segment

    def strokes(self) -> Array:
        """A LineString for each stretch."""
        pieces = np.ceil(8 * abs(self.segments[:, 4])).clip(1).astype(int)
        lines, counts = curves.divided(self.segments, pieces), self.totals(pieces)
        lasts = np.cumsum(counts)
        points = np.insert(lines[:, 0:2], lasts, lines[lasts - 1, 2:4], axis=0)
        owners = np.repeat(np.arange(len(counts)), counts + 1)
        strokes: Array = shapely.linestrings(points, indices=owners)
        return strokes

    def is_like(self, other: "Web", paths: Array) -> bool:
        """Whether the same stretches meet in the same order, and these touch nowhere else.

        Where the chosen paths cross in the other web, they must still run straight on.
        """
        if not np.array_equal(self.clockwise, other.clockwise):
            return False
        if (other.is_crossing & ~self.is_crossing & paths.repeat(2)).any():
            return False
        # Lines are simple if they meet only at their ends. A loop has none, so each is cut in two.
        whole, half = np.arange(len(self.counts)), self.lengths / 2
        lines, pair, _ = self.cut(
            np.tile(whole, 2), np.append(0 * half, half), np.append(half, 2 * half)
        )
        halves = shapely.multilinestrings(Web(lines, np.bincount(pair)).strokes())
        return bool(halves.is_simple)

    def narrowest(self, chosen: Array, most: float) -> float:
        """The least gap between the chosen stretches, if under `most`. A fork's wedge is no gap."""
        stretch, along = self.samples(most / 4)
        stretch, along = stretch[chosen[stretch]], along[chosen[stretch]]
        points, index = self.at(stretch, along)[0], np.arange(len(stretch))
        is_first, is_last = np.diff(stretch, prepend=-1) > 0, np.diff(stretch, append=np.inf) > 0
        is_fork = (is_first | is_last) & (self.degrees[2 * stretch + is_last] > 1)
        one, other = close_pairs(points, np.full(len(points), most)).T
        one, other = (it[~(is_fork[one] & is_fork[other])] for it in (one, other))
        # Across a gap, no step along either line brings the two any nearer.
        for ours, theirs in product((index - ~is_first, index, index + ~is_last), repeat=2):
            stepped = abs(points[ours[one]] - points[theirs[other]])
            is_least = stepped >= abs(points[one] - points[other])
            one, other = one[is_least], other[is_least]
        return float(abs(points[one] - points[other]).min(initial=most))


def end_places(counts: Array) -> Array:
    """Where each arm is, in a list that has one more point for each stretch than its count."""
    lasts = np.cumsum(counts + 1) - 1
    return np.column_stack([lasts - counts, lasts]).ravel()
