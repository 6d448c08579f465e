"""Smooth curves of two circular arcs each, which every format draws exactly.

Points and directions are complex numbers. A place along a curve runs from 0, through 1 at the
joint, to 2.
"""

from typing import NamedTuple

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry.curves import QUARTER, segments_between

_NEARLY_STRAIGHT = 2e-3  # radians; flatter arcs have radii that writers round badly


class Biarcs(NamedTuple):
    points: Array  # n x 3: start, joint and end
    sweeps: Array  # n x 2, in radians clockwise

    @classmethod
    def joining(cls, start: Array, leaving: Array, end: Array, arriving: Array) -> "Biarcs":
        """The curves with these headings at their ends, whose two arcs have equal chords."""
        chord = end - start
        first, last = np.angle(leaving / chord), np.angle(arriving / chord)
        lean = (first - last) / 4
        joint = start + chord / 2 * (1 + 1j * np.tan(lean))
        sweeps = 2 * np.column_stack([lean - first, lean + last])
        return cls(np.column_stack([start, joint, end]), sweeps)

    def chosen(self, which: Array) -> "Biarcs":
        return Biarcs(self.points[which], self.sweeps[which])

    def beside(self, distance: float) -> "Biarcs":
        """The parallel curves this far to the right."""
        chords = np.diff(self.points)[:, [0, 0, 1]]
        turns = self.sweeps[:, [0, 0, 1]] * [-0.5, 0.5, 0.5]
        normals = 1j * np.exp(1j * turns) * chords / abs(chords)
        return Biarcs(self.points + distance * normals, self.sweeps)

    def at(self, place: Array) -> tuple[Array, Array]:
        """A point on each curve, and how it moves with the place."""
        curve, half = np.arange(len(place)), (place > 1).astype(int)
        start, sweep, share = self.points[curve, half], self.sweeps[curve, half], place - half
        speed = (self.points[curve, half + 1] - start) / np.sinc(sweep / (2 * np.pi))
        turn = np.exp(0.5j * sweep * (share - 1))
        point = start + speed * turn * share * np.sinc(sweep * share / (2 * np.pi))
        return point, speed * np.exp(1j * sweep * (share - 0.5))

    def meeting(self, other: "Biarcs") -> Array:
        """The place at which each curve crosses its fellow, by Newton's method."""
        here, there = np.ones((2, len(self.points)))
        for _ in range(3):
            (one, ours), (two, theirs) = self.at(here), other.at(there)
            skew = (ours.conj() * theirs).imag
            here += ((two - one).conj() * theirs).imag / skew
            there += ((two - one).conj() * ours).imag / skew
        return here

    def segments(self) -> tuple[Array, Array]:
        """The curves as segments, and the curve of each. Two arcs of one circle become one."""
        (start, joint, end), (first, second) = self.points.T, self.sweeps.T
        whole = (abs(first - second) < 1e-6) & (abs(first + second) <= QUARTER)
        ends, sweeps = np.where(whole, end, joint), first + whole * second
        lines = np.stack([_rows(start, ends, sweeps), _rows(joint, end, second)], axis=1)
        kept = np.column_stack([np.ones_like(whole), ~whole])
        return lines[kept], np.nonzero(kept)[0]

    def broken(self, stop: Array, resume: Array) -> tuple[Array, Array]:
        """The same, less the stretch of each curve between two places."""
        zero = np.zeros(len(stop))
        lines, curves = [], []
        for low, high in ((zero, stop), (resume, zero + 2)):
            for half in (0, 1):
                begin, finish = np.clip([low, high], half, half + 1)
                kept = np.flatnonzero(finish - begin > 1e-3)
                part, begin, finish = self.chosen(kept), begin[kept], finish[kept]
                sweep = part.sweeps[:, half] * (finish - begin)
                lines.append(_rows(part.at(begin)[0], part.at(finish)[0], sweep))
                curves.append(kept)
        return np.concatenate(lines), np.concatenate(curves)


def _rows(start: Array, end: Array, sweep: Array) -> Array:
    bend = np.where(abs(sweep) < _NEARLY_STRAIGHT, 0, sweep / QUARTER)
    return segments_between(start, end, bend)
