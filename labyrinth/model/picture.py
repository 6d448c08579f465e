"""A figure that a puzzle's own lines draw: the grid that it needs, and where it lies on one."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, TooFine
from labyrinth.base.options import Size, flag_name
from labyrinth.model.options import placed
from labyrinth.model.silhouette import Silhouette, read_figure

MAX_PICTURE_TILES = 1_000_000

_COMFORT, _EASE = 1.5, 2.3  # times the least thickness
_TILES_AT_EASE = 2_500  # A grid grows past comfort, towards ease, while it has fewer.
_MOST_FILLED = 0.9
_NO_MARGIN = 0.9  # of a picture, within the bounds of its figure
_MOST_LOST = 0.02
_MARGIN_ROWS = 8


@dataclass(frozen=True, eq=False)
class Picture:
    option: str
    source: object  # Its box, if it has one, is in shares of the grid.
    least: float  # how many tiles thick its parts must be
    margin: float = 0  # tiles to leave round a figure that has no margin of its own

    @cached_property
    def figure(self) -> Silhouette:
        try:
            figure = read_figure(placed(self.source).figure, is_mask=False)
        except LabyrinthError as error:
            raise LabyrinthError(f"{flag_name(self.option)}: {error}") from None
        if np.mean(np.asarray(figure.dark) > 0) > _MOST_FILLED:
            raise LabyrinthError(
                f"The figure {figure.name} is blank: it fills nearly all of its picture. "
                "Give a shape with some plain background round it."
            )
        return figure

    def size(self, usual: Size, keeps_shape: bool) -> Size:
        """The usual grid, or a larger one if the figure could not be read on that."""
        size = self._grown(usual, keeps_shape, _COMFORT)
        spare = math.sqrt(_TILES_AT_EASE / math.prod(size)) * self._thickness(size) / self.least
        return self._grown(usual, keeps_shape, min(max(spare, _COMFORT), _EASE))

    def _grown(self, usual: Size, keeps_shape: bool, times: float) -> Size:
        growth = times * self.least / self._thickness(usual)
        if growth <= 1:
            return usual
        if keeps_shape or placed(self.source).box:
            return math.ceil(usual[0] * growth), math.ceil(usual[1] * growth)
        cols = math.ceil(times * self.least / self.figure.stroke)
        rows = max(math.ceil(cols / self.figure.aspect) + _MARGIN_ROWS, cols // 3)
        return max(cols, rows // 3), rows

    def room(self, ground: Array) -> tuple[slice, slice]:
        """The part of the grid in which the figure is to be fitted.

        That is its box or the whole grid, less a margin if it needs one or is off `ground`.
        """
        (rows, cols), dark = ground.shape, self.figure.dark
        if ground.size > MAX_PICTURE_TILES:
            raise LabyrinthError(
                f"{flag_name(self.option)} is limited to {MAX_PICTURE_TILES:,} tiles. "
                "Use a smaller grid, or a bolder figure."
            )
        if self._thickness((cols, rows)) < self.least:
            raise self.too_fine((cols, rows))
        drawn = dark.crop(dark.getbbox())
        given = placed(self.source)
        shrinks = not given.box and math.prod(drawn.size) > _NO_MARGIN * math.prod(dark.size)
        x, y, across, down = given.within(0, 0, cols, rows)
        tried: list[tuple[float, tuple[slice, slice]]] = []
        first = min(self.margin / (cols if cols < rows * self.figure.aspect else rows), 0.1)
        for inset in np.arange(first, 0.26, 0.0125) if shrinks else [0]:
            top, left = round(inset * rows), round(inset * cols)
            room = np.s_[
                round(y) + top : round(y + down) - top, round(x) + left : round(x + across) - left
            ]
            size = ground[room].shape[::-1]
            if tried and self._thickness(size) < self.least:
                break
            cover = self.figure.cover(size)
            tried.append((float(cover[~ground[room]].sum() / cover.sum()), room))
            if tried[-1][0] <= _MOST_LOST / 4:
                return room
        # Shrinking does not help a figure past a hole in the middle.
        least_lost = min(lost for lost, _ in tried)
        lost, room = next(one for one in tried if one[0] <= least_lost + _MOST_LOST / 2)
        if lost > _MOST_LOST:
            fault = f"{lost:.0%} of the figure {self.figure.name} lies off the puzzle's shape"
            remedy = "A figure is centred, so give a picture that is blank where there is no room."
            remedy = "Move its box." if given.box else remedy
            if lost > 0.5:
                raise LabyrinthError(f"{fault}. {remedy}")
            notes.warn(f"{fault}, and is left out. {remedy}")
        return room

    def cover(self, inside: Array) -> Array:
        """For each tile, the share of it that the figure covers."""
        room, cover = self.room(inside), np.zeros(inside.shape)
        cover[room] = self.figure.cover(cover[room].shape[::-1])
        cover *= inside
        return cover

    def too_fine(self, size: Size, growth: float = 1) -> TooFine:
        cols, rows = self.size((math.ceil(size[0] * growth), math.ceil(size[1] * growth)), True)
        if cols * rows > MAX_PICTURE_TILES:
            remedy = "No grid is large enough: use a bolder figure, with solid shapes."
        else:
            remedy = f"--size {cols}x{rows} would do, or a bolder figure."
        cause = f"The figure {self.figure.name} is too fine for a grid of {size[0]}x{size[1]}."
        error = TooFine(f"{cause} {remedy}")
        error.cause, error.growth = cause, cols / size[0]
        return error

    def _thickness(self, size: Size) -> float:
        *_, across, down = placed(self.source).within(0, 0, *size)
        return self.figure.stroke * min(across, down * self.figure.aspect)
