"""Sorting the pixels of a picture into wall, floor and coloured paint."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.geometry.blobs import bounds, runs
from labyrinth.kinds.maze.reading.plan import not_a_maze

# Shares of the contrast between floor and wall. JPEG ringing stays below _THIN_WALL, and a thin
# line that smoothing has spread over two pixels stays above it.
_TRACE, _THIN_WALL, _THICK_WALL = 0.24, 0.36, 0.5
_PAINT_CHROMA = 36


@dataclass(frozen=True, eq=False)
class Shades:
    walls: Array
    paint: Array
    traces: Array  # Whatever is not clean floor, however faint.
    colours: Image.Image
    wall_shade: str
    grey_share: float  # Of the pixels that are neither clearly wall nor clearly floor.


def shades_of(picture: Image.Image, wall_shade: str | None) -> Shades:
    if wall_shade is not None and wall_shade.lower() not in ("dark", "light"):
        raise LabyrinthError(f"--wall {excerpt(wall_shade)} is for text. Give dark or light.")
    colours = _flattened(picture)
    levels = np.asarray(colours.convert("L"))
    darkest, lightest = _quantile(_histogram(levels), np.array([0.0002, 0.9998]))
    if lightest - darkest < 24:
        raise not_a_maze("the picture is blank")
    middle = (darkest + lightest) // 2
    wall_shade = (wall_shade or _wall_shade(levels <= middle)).lower()
    if wall_shade == "light":
        levels, middle = ~levels, 254 - middle
    counts = _histogram(levels)
    floor = middle + 1 + _quantile(counts[middle + 1 :], 0.5)
    wall = _quantile(counts[: floor - (floor - middle) // 3], 0.2)
    walls = levels < floor - _THIN_WALL * (floor - wall)
    if stroke(np.pad(walls, 1)) > stroke(~walls) / 2:
        walls = levels < floor - _THICK_WALL * (floor - wall)
    paint = _paint(colours, walls)
    grey = counts[(3 * wall + floor) // 4 + 1 : (wall + 3 * floor) // 4].sum() - paint.sum()
    traces = paint | (levels < floor - _TRACE * (floor - wall))
    return Shades(walls & ~paint, paint, traces, colours, wall_shade, grey / levels.size)


def stroke(mask: Array, narrowest: float = 0.25) -> float:
    """How many pixels wide the lines of a mask are, leaving out any along its border."""
    lengths = []
    for lines in (mask, mask.T):
        _, firsts, ends = runs(lines[:: len(lines) // 500 * 2 + 1])
        lengths.append((ends - firsts)[(firsts > 0) & (ends < lines.shape[1])])
    crossings = np.concatenate(lengths)
    return float(np.quantile(crossings, narrowest, method="lower")) if len(crossings) else np.inf


def _flattened(picture: Image.Image) -> Image.Image:
    """The picture on white, or on black if it is a light drawing with no background."""
    alpha = picture.getchannel("A")
    if alpha.getextrema() == (255, 255):
        return picture.convert("RGB")
    shown = picture.convert("L").histogram(alpha)
    background = Image.new(
        "RGB", picture.size, "white" if 20 * sum(shown[:170]) > sum(shown) else 0
    )
    background.paste(picture, mask=alpha)
    return background


def _histogram(levels: Array) -> Array:
    return np.array(Image.fromarray(levels).histogram())


def _quantile(counts: Array, share: float | Array) -> Array:
    return np.asarray(np.searchsorted(np.cumsum(counts), share * counts.sum()))


def _wall_shade(dark: Array) -> str:
    """The shade along the picture's border is either the outer wall or a margin round it."""
    dark_border = bool(_ring(dark, 1).mean() > 0.5)
    inner = dark != dark_border
    if not inner.any():
        return "dark"
    box = bounds(inner)
    margins = np.array(
        [(at.start, size - at.stop) for at, size in zip(box, dark.shape, strict=True)]
    )
    inner_width, outer_width = stroke(np.pad(inner, 1)), stroke(~inner)
    if outer_width == np.inf:
        return "dark"
    ring = _ring(inner[box], int(inner_width + 1) // 2)
    _, firsts, ends = runs(~ring[None])
    closed = bool(ring.mean() > 0.7 and (ends - firsts > 0.4 * outer_width).sum() <= 2)
    thinner = inner_width * 1.5 < outer_width
    if inner_width * 2.6 < outer_width:
        inner_is_wall = True
    elif margins.max() > 1.15 * outer_width + 1:  # Too wide for a wall.
        inner_is_wall = closed or not dark_border or thinner
    elif inner_width > 2.6 * outer_width:
        inner_is_wall = False
    elif margins.max() == 0 or ((margins > 0) & (margins < 0.7 * outer_width - 1)).any():
        inner_is_wall = closed or not dark_border
    elif dark_border and ring.mean() > 0.999:
        raise LabyrinthError("either shade could be its wall. Give --wall dark or --wall light.")
    else:  # The outermost passages can form a ring with two breaks too, so custom decides.
        inner_is_wall = (closed and thinner) if dark_border else (closed or thinner)
    return "light" if inner_is_wall == dark_border else "dark"


def _ring(mask: Array, depth: int) -> Array:
    """What lies along the sides, clockwise, to a depth that takes in a ragged edge."""
    return np.concatenate([np.rot90(mask, turns)[:depth].any(axis=0) for turns in range(4)])


def _paint(colours: Image.Image, walls: Array) -> Array:
    """The pixels whose hue is no blend of the wall's and the floor's."""
    _, blueness, redness = map(np.asarray, colours.convert("YCbCr").split())
    if max(np.ptp(blueness), np.ptp(redness)) < _PAINT_CHROMA or not walls.any() or walls.all():
        return np.zeros_like(walls)
    # Colours are complex numbers here, with grey at zero.
    wall, floor = (
        complex(*(_quantile(_histogram(band[part]), 0.5) - 128 for band in (blueness, redness)))
        for part in (walls, ~walls)
    )
    hues = np.add.outer(np.arange(-128, 128), 1j * np.arange(-128, 128))
    blend = ((hues - floor) / (wall - floor or np.inf)).real.clip(0, 1)
    is_paint = abs(hues - floor - blend * (wall - floor)) > _PAINT_CHROMA
    if abs(wall) > 12:  # JPEG shifts the colour of thin walls unevenly.
        is_paint &= abs(np.angle(hues / wall)) > np.radians(35)
    return np.asarray(is_paint[blueness, redness])
