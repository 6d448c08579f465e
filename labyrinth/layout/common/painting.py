"""Lines that swell with a picture, and take their colours from a palette.

Both work on short pieces of the lines. Pieces of one width and colour are drawn together, with
round ends, so every format and layout takes them as it takes any lines. A plotter's pen
has one width, so it swells a line by drawing further strokes beside it.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle

import numpy as np

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.inks import lightness
from labyrinth.base.units import LEAST_LINE, describe
from labyrinth.geometry import curves
from labyrinth.layout.common.figure import Figure
from labyrinth.layout.common.options import InkOptions, PaintOptions
from labyrinth.layout.common.tone import Tone
from labyrinth.model.design import Design
from labyrinth.model.document import Box
from labyrinth.model.drawing import Drawing, Lines

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_THINNEST = 0.3  # of the usual width
_STEPS = (64, 48, 32, 24, 16, 12)  # of width; the most that keep to the numbers of pieces below
_PIECES_A_SEGMENT, _PIECES_ANYWAY = 1.5, 60_000
_LEAST_SPAN, _GOOD_SPAN = 0.08, 0.25  # of black to white
_WAVE = 0.06  # how far the border between two colours swings, as a share of the shorter side
_BRUSH_BLUR, _LEAST_RUN = 1.2, 3  # tiles; a painter does not change brushes for less
_USUAL_PEN = 0.5  # mm
_PEN_PIECE = 0.4  # tiles
# What a colour costs at a place in the picture, against a distance in hue and vividness, in RGB:
_LIGHTNESS = 200  # for being as wrong as black for white
_TOO_VIVID = 0.15  # for each step by which it is the more vivid, so that greys prefer a grey


def check(paint: PaintOptions, inks: InkOptions) -> None:
    for colour in paint.palette:
        if not inks.would_show(colour):
            raise LabyrinthError(
                f"Lines in the --palette colour {colour} would not show on {inks.ground}. "
                "Leave it out, or give a --background that differs more."
            )


def boldest(palette: tuple[str, ...], inks: InkOptions) -> str:
    """The colour that stands out most, for ends and words."""
    return max(palette, key=lambda colour: abs(lightness(colour) - lightness(inks.ground)))


@dataclass(frozen=True, eq=False)
class LinePainter:
    design: Design
    figure: Figure
    paint: PaintOptions
    inks: InkOptions
    site: Box | None = None  # the paper or wall, in which a picture's box is measured
    by_hand: bool = False  # Colours keep to regions that a brush or a stencil can fill.

    def drawing(self, style: str) -> Drawing:
        by_path, fill = self.paint.colour_by == "path", self.figure.frame.ribbon
        if fill and (by_path or self.paint.palette):
            # With the least gaps, each colour reaches the ribbon above. That is then laid over it.
            gaps = (0, fill) if by_path else (0,)
            fills = [it for gap in gaps for it in self._coloured(self._lines("line", gap))]
            edges = self._toned(lambda line: list(self.design.draw(style, line).lines), list)
            return Drawing((*(replace(it, width=fill) for it in fills), *edges))
        return Drawing(tuple(self._toned(lambda line: self._lines(style, line), self._coloured)))

    @cached_property
    def _tone(self) -> Tone | None:
        return self._laid() if self.paint.tone else None

    @cached_property
    def _hues(self) -> Tone | None:
        """The picture that the colours follow."""
        return self._laid(blur=_BRUSH_BLUR) if self._tone and self.by_hand else self._tone

    def _laid(self, **blur: float) -> Tone:
        site = self.site and self.figure.in_grid(self.site)
        return Tone(str(self.paint.tone), self.design.size, self._is_light, site, **blur)

    @cached_property
    def _is_light(self) -> bool:
        line = np.mean([lightness(it) for it in self.paint.palette or [self.inks.ink]])
        return bool(line > lightness(self.inks.ground))

    def _lines(self, style: str, line: float) -> list[Lines]:
        if self.paint.colour_by == "place":
            return list(self.design.draw(style, line).lines)
        parts = [it for it in self.design.solve().draw(style, line).lines if len(it.segments)]
        own = [*dict.fromkeys(it.colour for it in parts if it.colour)]
        colours = dict(zip(own, cycle(self.paint.palette or own)))
        return [Lines(it.segments, line, it.colour and colours[it.colour]) for it in parts]

    def _coloured(self, parts: list[Lines]) -> list[Lines]:
        palette = self.paint.palette
        if self.paint.colour_by == "path" or not palette:
            return parts
        coloured = []
        for part in parts:
            short = _shortened(part.segments)
            indices = self._colours_at(_middles(short))
            indices = _without_specks(short, indices) if self.by_hand else indices
            coloured += [Lines(it, part.width, palette[n]) for n, it in _sorted_by(indices, short)]
        return coloured

    def _colours_at(self, points: Array) -> Array:
        """An index into the palette."""
        palette, frame = np.array([*map(_rgb, self.paint.palette)]), self.figure.frame
        if not self._hues:
            diagonal, side = complex(frame.cols, frame.rows), min(frame.cols, frame.rows)
            turned = (points @ [1, 1j]) / diagonal * abs(diagonal) / side
            along = turned.real + _WAVE * np.sin(2 * np.pi * turned.imag)
            # Ranks give each colour as much line, whatever the puzzle's shape.
            bands: Array = along.argsort().argsort() * len(palette) // len(along)
            return bands
        levels, colours = 1 - self._hues.darkness(points), self._hues.colours(points)
        # Half way to its rank, so that a pale face still has a share of the darker colours. It is
        # ranked among tiles, since flowing lines crowd into the dark parts.
        tiles = np.sort(1 - self._hues.darkness(np.argwhere(frame.inside)[:, ::-1] + 0.5))
        ranks = sum(tiles.searchsorted(levels, side) for side in ("left", "right"))
        levels = levels / 2 + ranks / (4 * len(tiles))
        lumas, hues = palette @ _LUMA, colours - (colours @ _LUMA)[:, None]
        vividness, costs = np.linalg.norm(hues, axis=1), []
        # Each colour has an equal share of the range from dark to light.
        for colour, luma, rank in zip(palette, lumas, lumas.argsort().argsort(), strict=True):
            own = np.linalg.norm(colour - luma) + 1e-6
            dulled = np.minimum(vividness / own, 1)[:, None] * (colour - luma)
            hue = np.linalg.norm(hues - dulled, axis=1) + _TOO_VIVID * np.maximum(
                own - vividness, 0
            )
            costs.append(hue + _LIGHTNESS * np.abs(levels - (rank + 0.5) / len(palette)))
        nearest: Array = np.argmin(costs, axis=0)
        return nearest

    def _toned(
        self, draw: Callable[[float], list[Lines]], coloured: Callable[[list[Lines]], list[Lines]]
    ) -> list[Lines]:
        figure = self.figure
        if not self._tone:
            return coloured(draw(figure.line))
        least = max(_THINNEST * figure.frame.line, LEAST_LINE / figure.pitch)
        if self.inks.line_width:
            least = figure.line
        elif self.inks.plotter:
            least = min(figure.line, _USUAL_PEN / figure.pitch)
        most = figure.frame.boldest_line or figure.frame.widest_line
        thin, thick = draw(least), draw(most)
        length = sum(curves.length(it.segments) for it in thin) / figure.frame.inside.sum()
        _judge(length * (most - least), crowds=bool(self.design.flow))
        parts = coloured([self._gapped(*pair) for pair in zip(thin, thick, strict=True)])
        if self.inks.plotter:
            return self._penned(parts, least, most)
        shorts = [_shortened(part.segments) for part in parts]
        changes = [self._change(short) for short in shorts]
        steps = _affordable_steps(np.concatenate(changes))
        return [
            Lines(pieces, least + (most - least) * step / steps, part.colour)
            for part, short, change in zip(parts, shorts, changes, strict=True)
            for fine in [curves.divided(short, _counts(change, steps))]
            for step, pieces in _sorted_by(np.rint(steps * self.weight(_middles(fine))), fine)
        ]

    def _penned(self, parts: list[Lines], pen: float, most: float) -> list[Lines]:
        """Each line once, and where it swells, further strokes on either side in turn."""
        from labyrinth.geometry.chains import joined

        reach = (most - pen) / 2
        each_side = math.ceil(reach / pen)
        notes.note(
            f"Pens: {describe(pen * self.figure.pitch)} wide, with up to {2 * each_side + 1} "
            "strokes to a line. For other pens, give --line-width."
        )
        penned = []
        for part in parts:
            strokes = [whole := joined(part.segments)]
            fine = _shortened(whole, _PEN_PIECE)
            further = np.rint(2 * each_side * self.weight(_middles(fine)))
            sideways = _normals(fine)
            for count in range(1, 2 * each_side + 1):
                offset = (-1) ** count * math.ceil(count / 2) * reach / each_side
                strokes.append((fine + offset * sideways)[further >= count])
            penned.append(Lines(np.concatenate(strokes), pen, part.colour))
        return penned

    def weight(self, points: Array) -> Array:
        """0 for the thinnest line and 1 for the thickest. Light lines swell where it is light."""
        assert self._tone
        darkness = self._tone.darkness(points)
        return 1 - darkness if self._is_light else darkness

    def _change(self, lines: Array) -> Array:
        start, middle, end = map(self.weight, (lines[:, 0:2], _middles(lines), lines[:, 2:4]))
        change: Array = np.abs(start - middle) + np.abs(middle - end)
        return change

    def _gapped(self, thin: Lines, thick: Lines) -> Lines:
        """Each gap under a crossing is as wide as the lines there need."""
        if thin.segments.shape != thick.segments.shape:
            return thick
        lines = thin.segments.copy()
        moved = np.flatnonzero((lines != thick.segments).any(axis=1))
        start, end = self.weight(lines[moved, 0:2]), self.weight(lines[moved, 2:4])
        shares = np.column_stack([start, start, end, end, (start + end) / 2])
        lines[moved] += shares * (thick.segments[moved] - lines[moved])
        return replace(thin, segments=lines)


def _judge(span: float, crowds: bool) -> None:
    """Flowing lines also show the picture by how they crowd, so they need swell less."""
    remedy = "Use larger tiles or paper, --style line, or a thinner --line-width."
    if span < _LEAST_SPAN:
        raise LabyrinthError(f"These lines have no room to swell for --tone. {remedy}")
    if span < _GOOD_SPAN and not crowds:
        notes.warn(f"the lines can swell only a little, so the picture is faint. {remedy}")


def _affordable_steps(changes: Array) -> int:
    most = max(_PIECES_A_SEGMENT * len(changes), _PIECES_ANYWAY)
    return next((n for n in _STEPS if _counts(changes, n).sum() <= most), _STEPS[-1])


def _counts(changes: Array, steps: int) -> Array:
    """Into how many pieces each segment is cut, so that neighbours differ by about a step."""
    counts: Array = np.maximum(np.rint(steps * changes), 1).astype(int)
    return counts


def _without_specks(lines: Array, colours: Array) -> Array:
    """Each short run of one colour takes the colour of the longest run that it touches."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    from labyrinth.geometry.chains import point_numbers

    ends = point_numbers(lines[:, :4].reshape(-1, 2))[1].reshape(-1, 2)
    lengths = curves.lengths(lines)
    while True:
        nodes = np.unique(ends * 256 + colours[:, None], return_inverse=True)[1].reshape(-1, 2)
        links = coo_array((np.ones(len(nodes)), tuple(nodes.T)), shape=(nodes.max() + 1,) * 2)
        runs = connected_components(links, directed=False)[1][nodes[:, 0]]
        sizes = np.bincount(runs, lengths)
        ranks = sizes.argsort(kind="stable").argsort()[runs]
        at_point, of_run = np.zeros(ends.max() + 1, int), np.zeros(len(sizes), int)
        np.maximum.at(at_point, ends, ranks[:, None])
        np.maximum.at(of_run, runs, at_point[ends].max(axis=1))
        specks = (sizes[runs] < _LEAST_RUN) & (of_run[runs] > ranks)
        if not specks.any():
            return colours
        by_rank = np.empty(len(sizes), int)
        by_rank[ranks] = colours
        colours = np.where(specks, by_rank[of_run[runs]], colours)


def _normals(lines: Array) -> Array:
    """What moves joined segments sideways by one unit, and keeps them joined round corners."""
    chords = (lines[:, 2:4] - lines[:, 0:2]) @ [1j, -1]
    half_turns = np.exp(0.25j * np.pi * lines[:, 4])
    starts, ends = (np.exp(1j * np.angle(chords)) * it for it in (1 / half_turns, half_turns))
    joints = np.flatnonzero(~curves.stroke_starts(lines))
    both = ends[joints - 1] + starts[joints]
    ends[joints - 1] = starts[joints] = 2 * both / np.maximum(np.abs(both) ** 2, 1)
    return np.column_stack([starts.real, starts.imag, ends.real, ends.imag, np.zeros(len(lines))])


def _shortened(lines: Array, most: float = 1) -> Array:
    counts = np.maximum(np.ceil(curves.lengths(lines) / most - 1e-6), 1).astype(int)
    return curves.divided(lines, counts) if counts.max(initial=1) > 1 else lines


def _middles(lines: Array) -> Array:
    middles: Array = (lines[:, 0:2] + lines[:, 2:4]) / 2
    return middles


def _sorted_by(keys: Array, lines: Array) -> Iterator[tuple[int, Array]]:
    keys = keys.astype(np.uint8)
    parts = np.split(lines[keys.argsort(kind="stable")], np.cumsum(np.bincount(keys))[:-1])
    return ((key, part) for key, part in enumerate(parts) if len(part))


def _rgb(colour: str) -> Array:
    return np.frombuffer(bytes.fromhex(colour[1:]), np.uint8).astype(np.float32)
