"""How closely flowing lines lie, from place to place."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import shapely

from labyrinth.base.arrays import Array
from labyrinth.geometry.lattice import xy
from labyrinth.jobs.request import Request
from labyrinth.layout.common.painting import LinePainter
from labyrinth.model.design import Design

_LIGHTEST, _DARKEST, _DARKEST_BY_PEN = 0.7, 1.7, 3.0  # densities of line, for a picture
_FINEST_SPACING, _FINEST_IN_LINES = 0.85, 3  # that eyes can follow: in mm, and in widths of line
_PIXELS, _STEEPEST = 4, 0.6  # to a tile, in a map of the spacing; and its greatest slope

# In grid units.
_DETAIL = 4  # A picture's features that are smaller than this are brought out.
_MOAT = 0.7  # more crop round a picture

_Density = Callable[[Array], Array]


def for_tone(design: Design, request: Request, spacing: float, contrast: float) -> _Density:
    """How closely lines lie at each point, against their usual spacing."""
    if not request.paint.tone or request.layout.walked:
        return lambda points: np.ones(len(points))
    figure, site = request.layout.placed(design)
    painter, pitch = (
        LinePainter(design, figure, request.paint, request.layout.inks, site),
        figure.pitch,
    )
    finest = max(_FINEST_SPACING, _FINEST_IN_LINES * (request.inks.line_width or 0))
    darkest = min(
        max(spacing * pitch / finest, 1), _DARKEST_BY_PEN if request.inks.plotter else _DARKEST
    )
    from scipy import ndimage

    x, y = np.meshgrid(*((np.arange(_PIXELS * side) + 0.5) / _PIXELS for side in design.size))
    darkness = painter.weight(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape)
    # Eyes and lips are only a few lines across, and would be lost at their true contrast.
    darkness = (2 * darkness - ndimage.gaussian_filter(darkness, _DETAIL * _PIXELS)).clip(0, 1)
    spacings = 1 / (_LIGHTEST + (darkest - _LIGHTEST) * darkness)
    # Close lines would slip between the beads of far-flung ones, so spacing changes gradually.
    rise = contrast * _STEEPEST / _PIXELS / spacing
    for _ in range(int(np.ptp(spacings) / rise)):
        spacings = ndimage.grey_erosion(spacings, structure=-rise * np.hypot(*np.mgrid[-1:2, -1:2]))
    densities = 1 / spacings
    return lambda points: ndimage.map_coordinates(
        densities, _PIXELS * xy(points).T[::-1] - 0.5, order=1, mode="nearest"
    )


def apart_from(picture: Any, contrast: float) -> _Density:
    """Densities that leave a band of crop round a picture, by which it stands out."""
    away = partial(shapely.distance, picture)
    spacings = 1 + contrast * _MOAT, 1
    return lambda points: 1 / np.interp(away(shapely.points(xy(points))), (0.2, 2.6), spacings)
