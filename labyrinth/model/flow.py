"""A puzzle's lines as relaxed curves, and the way from its tiles to those curves.

A kind goes on drawing on its tiles. Whatever it draws lies along the web of its paths and walls,
and is carried to the same part of the relaxed web. So a picture, its key and its solver's page
all follow the same curves, and no kind knows of them. Lengths are in grid units.
"""

import base64
import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.geometry import curves
from labyrinth.geometry.curves import QUARTER, ordinals, segments_between
from labyrinth.geometry.lattice import xy
from labyrinth.geometry.nearby import as_complex
from labyrinth.geometry.web import PRECISION, Web, end_places
from labyrinth.model.course import Course
from labyrinth.model.drawing import Corridors, Drawing, Frame

if TYPE_CHECKING:
    from labyrinth.model.body import AnySolution, Body, Crossing

_ON = 0.05  # A point so near to a line lies on it.
_PIECE = 0.16  # Lines are looked up in pieces no longer than this.
_WIDEST_BREAK = 0.49  # from a crossing to where the lower line stops
_HALF_A_CORRIDOR = 0.3
_BOLDER = 1.7  # Curved walls that were as thin as ruled ones would look like cracks.
_FINGER_STEP, _LINE_STEP = 0.5, 0.05


def outer_ends(frame: Frame) -> Array:
    return np.array([complex(end.x, end.y) for end in frame.ends if end.dx or end.dy], complex)


@dataclass(frozen=True, eq=False)
class Flow:
    body: "Body"
    before: Web  # on the tiles
    after: Web
    is_path: Array  # for each stretch; the others are walls
    outwards: Array  # the way that each end on the outline faces
    gap: float  # the least between paths
    scale: float  # of the room for ink between lines, against that on tiles

    def frame(self, body: "Body", style: str) -> Frame:
        """`body` may have other labels than the one that was relaxed."""
        frame, scale = body.frame(self._style(style)), self.scale
        ends = (
            replace(end, x=at.real, y=at.imag, dx=way.real, dy=way.imag)
            for end, at, way in zip(frame.ends, *self._ends, strict=True)
        )
        inside, rim = (frame.inside, frame.rim[:0]) if frame.inside.all() else self._shape
        bold = _BOLDER if style == "line" and not self.is_path.all() else 1
        return replace(
            frame,
            inside=inside,
            ends=tuple(ends),
            rim=rim,
            line=min(bold * frame.line, scale * frame.widest_line),
            widest_line=scale * frame.widest_line,
            spacing=self.gap,
            ruled=False,
            boldest_line=scale * frame.boldest_line,
            ribbon=scale * frame.ribbon,
        )

    def draw(self, style: str, line: float) -> Drawing:
        return self.drawn(self.body.draw(self._style(style), line))

    def followed(self, solution: "AnySolution") -> "AnySolution":
        """The same solution, with all that its kind offers, but lying along the curves."""
        flow, tiled = self, cast(Any, type(solution))

        class Flowing(tiled):  # type: ignore[valid-type, misc]
            def draw(self, style: str, line: float) -> Drawing:
                return flow.drawn(super().draw(flow._style(style), line))

            def sketch(self, detail: float) -> Drawing:
                return flow.sketched(super().sketch(detail))

            def line(self, label: int = 0) -> Array:
                return flow.line(super().line(label))

            def crossings(self) -> "list[Crossing]":
                return flow.crossings(super().crossings())

        flowing = object.__new__(Flowing)
        flowing.__dict__.update(vars(solution))
        return flowing

    def _style(self, style: str) -> str:
        """Chords that cut across a tile's curves have no place among these."""
        if style != "chords":
            return style
        curved, straight = (self.body.corridors(it).segments for it in ("line", "chords"))
        return style if np.array_equal(curved, straight) else "line"

    def drawn(self, drawing: Drawing) -> Drawing:
        """A drawing on the tiles, carried over. Lines beside the web are the edges of ribbons."""
        sets = [it.segments for it in drawing.lines]
        owner, stretch, low, high = self._covered(sets)
        whole, relaxed = self.before.lengths[stretch], self.after.lengths[stretch]
        width = np.array([it.width for it in drawing.lines])[owner]

        def carried(far: Array) -> Array:
            """The break under a crossing keeps its size, however its stretch has grown."""
            gap = np.minimum(np.minimum(far, width + self.scale * (far - width)), 0.45 * relaxed)
            return np.asarray(np.where(far < _WIDEST_BREAK, gap, far * relaxed / whole))

        found = np.bincount(owner, high - low, len(sets))
        low, high = carried(low), relaxed - carried(whole - high)
        segments, run = self._scattered(stretch, low, np.maximum(high, low + 0.01))
        order = np.argsort(owner[run], kind="stable")
        parts = np.split(segments[order], np.searchsorted(owner[run][order], range(1, len(sets))))
        lines = (
            replace(
                given, segments=self._ribbons if 2 * length < curves.length(given.segments) else own
            )
            for given, own, length in zip(drawing.lines, parts, found, strict=True)
        )
        spots = self._carried(np.array([complex(it.x, it.y) for it in drawing.tags], complex))
        tags = (
            replace(it, x=at.real, y=at.imag)
            for it, at in zip(drawing.tags, spots.tolist(), strict=True)
        )
        return Drawing(tuple(lines), tuple(tags))

    def sketched(self, sketch: Drawing) -> Drawing:
        """A sketch follows no line closely, so only its ends are moved."""
        tiled, flowing = (
            as_complex(np.array([(it.x, it.y) for it in source.ends]))
            for source in (self.body.frame("line"), self.frame(self.body, "line"))
        )
        lines = []
        for part in sketch.lines:
            segments = part.segments.copy()
            for tip in (segments[0, 0:2], segments[-1, 2:4]) if len(segments) else ():
                apart = abs(tiled - complex(*tip))
                tip[:] = xy(flowing)[apart.argmin()] if apart.min() < 1 else tip
            lines.append(replace(part, segments=segments))
        return replace(sketch, lines=tuple(lines))

    def corridors(self, style: str) -> Corridors:
        """One line of each two that cross has no joint there, so that they never seem joined."""
        after, crossings = self.after, as_complex(self.body.corridors("line").crossings)
        arms = self.before.arms_at(crossings, self.is_path)
        trims, paths = np.zeros(len(after.nodes)), np.flatnonzero(self.is_path)
        trims[arms] = trims[after.onward[arms]] = _ON
        lines = self._scattered(
            paths, trims[2 * paths], after.lengths[paths] - trims[2 * paths + 1]
        )[0]
        one, other = (self._along_arms(it, _ON)[0].round(6) for it in (arms, after.onward[arms]))
        spans = _in_reading_order(segments_between(one, other, 0 * arms))
        return Corridors(np.concatenate([lines, spans]), xy(after.arms[0][arms]))

    def course(self, style: str) -> Course | None:
        """Each passage in short arcs, of which the first and the last bear the letters."""
        if not (course := self.body.course("line")):
            return None
        places = as_complex(course.places)
        one, other = places[course.passages.T]
        passages = segments_between(one, other, course.bends)
        moved = self._carried(places, reach=0.8)
        lengths = np.maximum(
            curves.lengths(passages), 1.3 * abs(np.subtract(*moved[course.passages.T]))
        )
        counts = np.ceil(lengths / _FINGER_STEP).astype(int)
        halves = self._carried(as_complex(curves.divided(passages, 2 * counts)), reach=0.8)
        stops, ends = np.empty((counts + 1).sum(), int), end_places(counts)
        inner = np.delete(np.arange(len(stops)), ends)
        stops[ends], stops[inner] = course.passages.ravel(), len(places) + np.arange(len(inner))
        moved = np.append(moved, halves[0::2][ordinals(counts) > 0])
        steps = np.delete(np.column_stack([stops, np.roll(stops, -1)]), ends[1::2], axis=0)
        (start, end), middle = moved[steps.T], halves[1::2]
        bends = (2 * np.angle((end - middle) * (middle - start).conj()) / QUARTER).clip(-1, 1)
        moves = None
        if course.moves is not None:
            moves, lasts = np.zeros((len(steps), 2), course.moves.dtype), np.cumsum(counts) - 1
            moves[lasts - counts + 1, 0], moves[lasts, 1] = np.transpose(course.moves)
        return Course(xy(moved), steps, bends, course.ends, moves)

    def line(self, points: Array) -> Array:
        """A line that runs along the paths, in short steps."""
        _, stretch, start, stop = self._pieces([curves.polyline(points)])
        firsts = np.flatnonzero(np.diff(stretch, prepend=-1))
        stretch, start, stop = stretch[firsts], start[firsts], stop[np.append(firsts[1:], 0) - 1]
        start, stop = np.array([start, stop]) * (self.after.lengths / self.before.lengths)[stretch]
        counts = np.ceil(abs(stop - start) / _LINE_STEP).astype(int)
        along = start.repeat(counts) + (stop - start).repeat(counts) * ordinals(
            counts
        ) / counts.repeat(counts)
        return xy(
            self.after.at(
                np.append(stretch.repeat(counts), stretch[-1]), np.append(along, stop[-1])
            )[0]
        )

    def crossings(self, crossings: "list[Crossing]") -> "list[Crossing]":
        points, headings = (it[self._upper_arms(crossings)] for it in self.after.arms)
        angles = np.angle(headings, deg=True) % 180
        return [
            it._replace(x=at.real, y=at.imag, angle=angle)
            for it, at, angle in zip(
                crossings, points.round(6).tolist(), angles.tolist(), strict=True
            )
        ]

    def fields(self) -> dict[str, Any]:
        """As a design file holds it."""
        stretches = np.column_stack([self.before.counts, self.after.counts, self.is_path])
        return {
            "gap": self.gap,
            "scale": self.scale,
            "outwards": xy(self.outwards).tolist(),
            "stretches": _packed(stretches),
            "tiled": _packed(np.rint(self.before.segments * PRECISION)),
            "curves": _packed(np.rint(self.after.segments * PRECISION)),
        }

    @classmethod
    def read(cls, body: Any, fields: Any) -> "Flow":
        """It is checked as a new one is: no curve may differ from the puzzle in what it meets."""
        try:
            *counts, is_path = _unpacked(fields["stretches"], 3).T
            tiled, relaxed = (_unpacked(fields[it], 5) / PRECISION for it in ("tiled", "curves"))
            flow = cls(
                body,
                Web(tiled, counts[0]),
                Web(relaxed, counts[1]),
                is_path > 0,
                as_complex(np.array(fields["outwards"], float).reshape(-1, 2)),
                float(fields["gap"]),
                float(fields["scale"]),
            )
            if flow._is_sound():
                return flow
        except (KeyError, TypeError, ValueError, zlib.error):
            pass
        raise LabyrinthError("the curves in 'flow' are not those of its puzzle")

    def _is_sound(self) -> bool:
        for web in (self.before, self.after):
            if web.counts.min() < 1 or web.counts.sum() != len(web.segments):
                return False
            is_broken = curves.stroke_starts(web.segments) & (ordinals(web.counts) > 0)
            is_wild = abs(web.segments) > [*2 * [max(self.body.size) + 3] * 2, 1]
            if is_broken.any() or is_wild.any() or not np.diff(web.reached).all():
                return False
        paths = self.body.corridors("line").segments
        _, stretch, low, high = self._covered([paths])
        missed = self.before.lengths * self.is_path - np.bincount(
            stretch, high - low, len(self.is_path)
        )
        return bool(
            0 < self.gap <= 1
            and 0 < self.scale <= 1
            and abs(missed).max() < _PIECE
            and self.after.is_like(self.before, self.is_path)
        )

    @cached_property
    def _ends(self) -> tuple[list[complex], list[complex]]:
        """Where each end is, and the way that it faces."""
        ends = self.body.frame("line").ends
        points = self._carried(np.array([complex(it.x, it.y) for it in ends]))
        ways = np.array([complex(it.dx, it.dy) for it in ends])
        ways[ways != 0] = self.outwards / abs(self.outwards)
        return points.round(6).tolist(), ways.tolist()

    @cached_property
    def _shape(self) -> tuple[Array, Array]:
        """The tiles deep among the lines, and the lines outside those, for labels to keep off."""
        pieces = curves.divided(
            self.after.segments, np.ceil(4 * np.diff(self.after.reached)).astype(int)
        )
        (rows, cols), (col, row) = (
            self.body.frame("line").inside.shape,
            (pieces[:, :2] + 1).astype(int).T,
        )
        inked = np.zeros((rows + 2, cols + 2), bool)
        inked[row, col] = True
        windows = np.lib.stride_tricks.sliding_window_view(inked, (3, 3))
        inside = np.asarray(windows.all(axis=(2, 3)))
        inside[[0, -1]] = False
        return inside, pieces[~np.pad(inside, 1)[row, col]]

    @cached_property
    def _ribbons(self) -> Array:
        """Both edges of every path. They stop where they meet another's, unless they lie on top."""
        after, frame = self.after, self.body.frame("ribbon")
        half = self.scale * (frame.ribbon / 2 or _HALF_A_CORRIDOR)
        on_path, turn = self.is_path.repeat(2), after.clockwise
        arms = np.flatnonzero(
            (after.degrees > 2) & (after.onward != turn) & on_path & on_path[turn]
        )
        here, there = np.full((2, len(arms)), half)
        for _ in range(4):  # Newton's method, for where an arm's right edge meets the next's left
            (one, ours), (other, theirs) = (
                self._along_arms(arms, here),
                self._along_arms(turn[arms], there),
            )
            apart, skew = (
                other - one - 1j * half * (ours + theirs),
                (ours.conj() * theirs).imag.clip(0.3),
            )
            here = (here + (apart.conj() * theirs).imag / skew).clip(0, 3 * half)
            there = (there + (apart.conj() * ours).imag / skew).clip(0, 3 * half)
        right, left = np.zeros((2, len(turn)))
        right[arms], left[turn[arms]] = here, there
        upper = self._upper_arms(self.body.solve().crossings())
        for trims in (right, left):
            trims[upper] = trims[after.onward[upper]] = 0
        edges = []
        for aside, first, last in ((half, right, left), (-half, left, right)):
            low, high = first[0::2], after.lengths - last[1::2]
            kept = np.flatnonzero(self.is_path & (low < high))
            edges.append(after.cut(kept, low[kept], high[kept], aside)[0])
        is_dead_end = on_path & (after.degrees == 1)
        is_dead_end[self.before.arms_at(outer_ends(frame), self.is_path)] = False
        tips, headings = (it[is_dead_end] for it in after.arms)
        caps = curves.arcs(tips.real, tips.imag, half, np.angle(1j * headings), np.pi)
        return _in_reading_order(np.concatenate([*edges, caps]))

    def _upper_arms(self, crossings: "list[Crossing]") -> Array:
        x, y, angle = np.array([it[:3] for it in crossings], float).reshape(-1, 3).T
        return self.before.arms_at(x + 1j * y, self.is_path, np.exp(1j * np.radians(angle)))

    def _along_arms(self, arms: Array, far: Array | float) -> tuple[Array, Array]:
        """The point so far from each arm's node, and the heading there away from it."""
        is_end = arms & 1
        points, headings = self.after.at(
            arms >> 1, abs(is_end * self.after.lengths[arms >> 1] - far)
        )
        return points, headings * (1 - 2 * is_end)

    def _carried(self, points: Array, reach: float = 0.5) -> Array:
        """Where points on the paths go."""
        stretch, along, _ = self.before.located(points, self.is_path, reach=reach)
        share = along / self.before.lengths[stretch]
        return self.after.at(stretch, share * self.after.lengths[stretch])[0]

    def _pieces(self, sets: list[Array]) -> tuple[Array, Array, Array, Array]:
        """Sets of segments in short pieces, in order, less any that are off the web.

        For each piece: its set, its stretch, and how far along that it begins and ends.
        """
        lines, lengths = np.concatenate(sets), self.before.lengths
        step = min(_PIECE, 0.8 * lengths.min())
        counts = np.ceil(curves.lengths(lines) / step).astype(int)
        owner = np.repeat(np.arange(len(sets)), [*map(len, sets)]).repeat(counts)
        pieces = curves.divided(lines[counts > 0], counts[counts > 0])
        starts, chords = as_complex(pieces), as_complex(pieces[:, 2:4] - pieces[:, 0:2])
        stretch, along, apart = self.before.located(
            starts + chords / 2, lengths > 0, chords / abs(chords)
        )
        half = (chords * self.before.at(stretch, along)[1].conj()).real / 2
        ends, whole = np.array([along - half, along + half]), lengths[stretch]
        # A piece may run on through a node, and then the next begins a little late.
        ends = np.select([ends < 0.55 * step, ends > whole - 0.55 * step], [0, whole], ends)
        is_on = (apart < _ON) & (abs(half) > 0.4 * abs(chords))
        return owner[is_on], stretch[is_on], ends[0, is_on], ends[1, is_on]

    def _covered(self, sets: list[Array]) -> tuple[Array, Array, Array, Array]:
        """The same, with pieces that meet joined into one, each from its lower end."""
        owner, stretch, *ends = self._pieces(sets)
        low, high = np.sort(ends, axis=0)
        order = np.lexsort([high, low, stretch, owner])
        owner, stretch, low, high = owner[order], stretch[order], low[order], high[order]
        is_new = (np.diff(owner) != 0) | (np.diff(stretch) != 0) | (low[1:] > high[:-1] + _ON)
        firsts = np.flatnonzero(np.append(True, is_new)[: len(low)])
        runs = owner[firsts], stretch[firsts], low[firsts], np.maximum.reduceat(high, firsts)
        return tuple(it[runs[2] < runs[3]] for it in runs)

    def _scattered(self, stretch: Array, low: Array, high: Array) -> tuple[Array, Array]:
        """Parts of the curves in an order that follows no path, and the part of each segment."""
        lines, part, whole = self.after.cut(stretch, low, high)
        # By the uncut segments, so that the order is the same whatever the width of the gaps.
        lines, order = _reading_order(lines, self.after.segments[whole])
        return lines[order], part[order]


def _reading_order(lines: Array, by: Array) -> tuple[Array, Array]:
    """The lines, each turned to run down the page, and their order in rows from the top."""
    turned = np.where(by[:, 1:2] > by[:, 3:4], lines[:, [2, 3, 0, 1, 4]] * [1, 1, 1, 1, -1], lines)
    return turned, np.argsort(by[:, 1] + by[:, 3], kind="stable")


def _in_reading_order(lines: Array) -> Array:
    turned, order = _reading_order(lines, lines)
    ordered: Array = turned[order]
    return ordered


def _packed(table: Array) -> str:
    """Whole numbers as text: each less the one above it, byte by byte, deflated, in base 64."""
    steps = np.diff(table, axis=0, prepend=0).astype("<i4", order="C")
    return base64.b64encode(zlib.compress(steps.view(np.uint8).T.tobytes())).decode()


def _unpacked(text: str, columns: int) -> Array:
    data = zlib.decompressobj().decompress(base64.b64decode(text), 4 * limits.MAX_DESIGN_BYTES)
    steps = np.frombuffer(data, np.uint8).reshape(4 * columns, -1).T.copy().view("<i4")
    return np.cumsum(steps, axis=0)
