"""Sorting the pixels of a picture into wall, floor and coloured paint."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from labyrinth.arrays import Array
from labyrinth.errors import LabyrinthError, excerpt
from labyrinth.mazes.reading.blobs import bounds, runs
from labyrinth.mazes.reading.plan import not_a_maze

# Both are shares of the contrast between floor and wall. JPEG ringing stays below the first,
# and a thin line that smoothing has spread over two pixels stays above it.
_THIN_WALL, _THICK_WALL = 0.36, 0.5
_PAINT_CHROMA = 36


@dataclass(frozen=True, eq=False)
class Shades:
    walls: Array
    paint: Array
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
    if stroke(walls) > stroke(~walls) / 2:
        walls = levels < floor - _THICK_WALL * (floor - wall)
    paint = _paint(colours, walls)
    grey = counts[(3 * wall + floor) // 4 + 1 : (wall + 3 * floor) // 4].sum() - paint.sum()
    return Shades(walls & ~paint, paint, colours, wall_shade, grey / levels.size)


def stroke(mask: Array) -> float:
    """How wide the lines of a mask are, in pixels."""
    lengths = []
    for lines in (mask, mask.T):
        _, firsts, ends = runs(lines[:: len(lines) // 500 * 2 + 1])
        lengths.append((ends - firsts)[(firsts > 0) | (ends < lines.shape[1])])
    crossings = np.concatenate(lengths)
    return float(np.quantile(crossings, 0.25, method="lower")) if len(crossings) else np.inf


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
    """Walls are the shade that encloses the other, and they are seldom the wider of the two."""
    dark_border = np.mean([side.mean() for side in _sides(dark)]) > 0.5
    inner = dark != dark_border
    if not inner.any():
        return "dark"
    box = bounds(inner)
    closure = np.mean([side.mean() for side in _sides(inner[box])])
    margins = [box[0].start, box[1].start, len(dark) - box[0].stop, len(dark.T) - box[1].stop]
    inner_width, outer_width = stroke(inner), stroke(~inner)
    inner_thinner = 1.5 * inner_width < outer_width
    alike = not inner_thinner and inner_width <= 1.5 * outer_width
    could_be_wall = max(margins) <= 1.3 * outer_width
    if not could_be_wall:
        inner_is_wall = not dark_border or closure > 0.9 or inner_thinner
    elif dark_border:
        inner_is_wall = min(margins) > 0 and (inner_thinner or (closure > 0.97 and alike))
    else:
        inner_is_wall = inner_thinner or (alike and (closure > 0.9 or max(margins) == 0))
    return "light" if inner_is_wall == dark_border else "dark"


def _sides(mask: Array) -> list[Array]:
    """What lies along each side, to a depth that takes in a ragged edge."""
    depth = 1 + (min(mask.shape) > 100 and stroke(mask) > 3)
    return [turned[:depth].any(axis=0) for turned in (mask, mask[::-1], mask.T, mask.T[::-1])]


def _paint(colours: Image.Image, walls: Array) -> Array:
    """The pixels whose hue is no blend of the wall's and the floor's."""
    _, blueness, redness = map(np.asarray, colours.convert("YCbCr").split())
    if max(np.ptp(blueness), np.ptp(redness)) < _PAINT_CHROMA or not walls.any() or walls.all():
        return np.zeros_like(walls)
    wall, floor = (
        complex(*(int(_quantile(_histogram(band[part]), 0.5)) for band in (blueness, redness)))
        for part in (walls, ~walls)
    )
    hues = np.add.outer(np.arange(256), 1j * np.arange(256)) - floor
    blend = np.clip((hues / (wall - floor or np.inf)).real, 0, 1)
    is_paint: Array = np.abs(hues - blend * (wall - floor)) > _PAINT_CHROMA
    return is_paint[blueness, redness]
