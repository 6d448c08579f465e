"""Telling the figure in a user's picture from its background, whatever their colours."""

import cv2
import numpy as np
from PIL import Image
from scipy import ndimage

from labyrinth.base.arrays import Array
from labyrinth.base.pictures import on_white
from labyrinth.geometry.pixels import brush, max_channel
from labyrinth.geometry.rasters import holes

_SIDE = 1200  # Larger pictures are judged at this size.
# Levels of a colour channel, out of 255.
_FAINTEST = 20  # difference from the background that counts
_SAME_INK = 60  # Colours that are nearer than this are one.
_PALE, _BLACK = 215, 12
_CARD = 0.93  # of its bounding box, filled by a rectangle with round corners
_OUTLINE = 0.1  # The widest outline, as a share of the size of what it surrounds.
_PEN, _PEN_WITH_DETAILS = 0.025, 0.06  # The same for a line drawing, with and without more inside.
_MOST_PIECES = 50  # Only the largest pieces may be clip art.


def foreground(picture: Image.Image, black_is_inside: bool) -> Array:
    """Which pixels of an RGBA picture belong to its figure.

    White on plain black may be a figure on a black ground, or a black shape with holes in it.
    With `black_is_inside` it is the latter.
    """
    small = picture.copy()
    small.thumbnail((_SIDE, _SIDE), Image.Resampling.BOX)
    colours, alpha = np.asarray(on_white(small).convert("RGB")), np.asarray(small)[..., 3]
    opaque, dark = alpha > alpha.max() // 2, _dark_part(small)
    if opaque.all():
        inside = _on_opaque_ground(colours, dark, black_is_inside)
    else:
        inside = _on_transparent_ground(colours, dark, opaque, black_is_inside)
    if np.array_equal(inside, dark):
        return _dark_part(picture)  # This keeps every pixel of a large stencil.
    return cv2.resize(inside * np.uint8(255), picture.size) > 127


def filled_outlines(inside: Array) -> Array | None:
    """If the figure is a drawing in thin lines, as for colouring in, the shape that it draws.

    A stencil's ring is too bold for that, and no letter of a word holds most of its ink.
    """
    step = max(inside.shape) // _SIDE + 1
    small = ndimage.maximum_filter(inside, step)[::step, ::step]
    for box, piece in _pieces(small)[:1]:
        ink = small[box] & piece
        has_details = ndimage.label(piece & ~ink)[1] + ndimage.label(ink, np.ones((3, 3)))[1] > 2
        widest = (_PEN_WITH_DETAILS if has_details else _PEN) * np.sqrt(piece.sum())
        is_thin = _grown(~ink & piece, widest)[piece & ~_shrunk(piece, 1)].mean() > 0.8
        is_open = ink.sum() < 0.4 * piece.sum()
        if is_thin and is_open and ink.sum() > 0.7 * small.sum() and not _is_oblong(piece):
            return inside | holes(inside)
    return None


def _dark_part(picture: Image.Image) -> Array:
    return np.asarray(on_white(picture).convert("L")) < 128


def _on_opaque_ground(colours: Array, dark: Array, black_is_inside: bool) -> Array:
    if (fitted := _ground(colours)) is None:  # A photograph, say.
        return dark
    ground, noise = fitted
    contrast = _difference(colours, ground)
    inside = _standing_out(contrast, max(_FAINTEST, 2 * noise))
    is_black = np.median(ground) <= _BLACK
    is_plan = black_is_inside and is_black and _is_grey(colours)
    if is_plan or not inside.any() or _is_black_on_white(colours, inside, dark):
        return dark
    for box, piece in _pieces(inside):
        if _is_outlined(colours[box], piece) and _has_fills(colours[box], inside[box] & piece):
            inside[box] |= piece
    return inside


def _on_transparent_ground(
    colours: Array, dark: Array, opaque: Array, black_is_inside: bool
) -> Array:
    if (printed := _on_card(colours, dark, opaque, black_is_inside)).any():
        return printed
    inked = _standing_out(255 - colours.min(axis=2), _FAINTEST)
    if _is_black_on_white(colours, inked, dark):
        inked = dark
    inside: Array = opaque | inked
    for box, piece in _pieces(inked):
        is_outlined = _is_outlined(colours[box], piece)
        has_fills = _has_fills(colours[box], inked[box] & piece)
        if not (is_outlined or has_fills):  # In a stencil, white paint stands for a hole.
            inside[box] &= inked[box] | ~piece
        # Clip art may have lost its white with its background, which leaves the outline bare.
        bare = piece & ~inside[box] & ~_shrunk(piece, _OUTLINE * np.sqrt(piece.sum()))
        if is_outlined and has_fills and bare.any():
            inside[box] |= piece
    return inside


def _on_card(colours: Array, dark: Array, opaque: Array, black_is_inside: bool) -> Array:
    """What is printed on the opaque part, if that is a card with an edge of one colour."""
    printed = np.zeros_like(opaque)
    for box in ndimage.find_objects(opaque.view(np.uint8)):
        card, face = colours[box].copy(), _shrunk(opaque[box], 1)
        if opaque[box].mean() > _CARD and face.any():
            edge = card[face & ~_shrunk(face, 1)]
            card[~face] = colour = np.median(edge, axis=0)
            if np.mean(_difference(edge, colour) < _SAME_INK) > 0.9:
                printed[box] = opaque[box] & _on_opaque_ground(card, dark[box], black_is_inside)
    return printed


def _ground(colours: Array) -> tuple[Array, float] | None:
    """The background's colour at each pixel and its noise, judged from the picture's border.

    It may shade smoothly from one colour to another. None if the border has no such colour.
    """
    height, width = colours.shape[:2]
    y, x = np.meshgrid(np.linspace(-1, 1, height), np.linspace(-1, 1, width), indexing="ij")
    terms = np.stack([np.ones_like(x), x, y, x * y, x * x, y * y], axis=-1, dtype=np.float32)
    border = ~_shrunk(np.ones((height, width), bool), 1)
    seen, places = colours[border].astype(np.float32), terms[border]
    # A figure may cover most of the border, so what looks like paper there comes first.
    paper = seen.min(axis=1) > _PALE
    is_paper = paper.mean() > 0.04 or paper[[0, -1]].any()
    colour = np.median(seen[paper] if is_paper else seen, axis=0)
    fit, errors = _refitted(np.vstack([colour, np.zeros((5, 3))]), places, seen)
    if not is_paper and np.mean(errors < _FAINTEST) < 0.5:
        return None
    noise = np.quantile(errors[errors <= max(_SAME_INK, errors.min())], 0.7)
    # The border alone does not show how a glow or a vignette runs in the middle.
    some = np.s_[:: height // 60 + 1, :: width // 60 + 1]
    fit = _refitted(fit, terms[some].reshape(-1, 6), colours[some].reshape(-1, 3))[0]
    return terms @ fit.astype(np.float32), float(noise)


def _refitted(fit: Array, terms: Array, colours: Array) -> tuple[Array, Array]:
    """Fit a gradient to the colours near it, which takes in more each time. Also gives errors."""
    for _ in range(8):
        errors = _difference(colours, terms @ fit)
        near = errors <= max(_FAINTEST, errors.min())
        # The small penalty keeps the colour level where the figure hides the background.
        penalty = np.diag([0, 1, 1, 1, 1, 1]) * 1e-3 * near.sum()
        fit = np.linalg.solve(terms[near].T @ terms[near] + penalty, terms[near].T @ colours[near])
    return fit, _difference(colours, terms @ fit)


def _standing_out(contrast: Array, least: float) -> Array:
    """Where the contrast is real, and no fringe that blur or JPEG leaves beside a stronger edge."""
    contrast = contrast.clip(0, 255).astype(np.uint8)
    reach = int(np.clip(max(contrast.shape) / 50, 1, 7))
    differs, strongest = contrast > least, cv2.dilate(contrast, brush(2 * reach))
    clear = differs & (contrast > strongest // 2)
    # Beside a dark line, a pale fill is still as strong as it is a little farther off.
    fills = np.where(_shrunk(clear, 2), contrast, np.uint8(255))
    is_fill = contrast > 0.7 * cv2.erode(fills, brush(4 * reach + 6))
    is_even = differs & (cv2.morphologyEx(contrast, cv2.MORPH_GRADIENT, brush(3)) < 3)
    return np.asarray(clear | differs & (is_fill | _grown(is_even, 2)))


def _is_black_on_white(colours: Array, inside: Array, dark: Array) -> bool:
    """Whether the figure is the dark part, with no greys but those along its edges."""
    pale_parts = inside & ~_grown(dark, 1 + max(dark.shape) / 50)
    agrees = pale_parts.sum() < 0.01 * dark.sum() and (dark & inside).sum() > dark.sum() / 2
    return bool(agrees and _is_grey(colours))


def _is_grey(colours: Array) -> bool:
    return bool(np.mean(_difference(colours, colours[..., 1:2]) > 2 * _FAINTEST) < 0.001)


def _pieces(inside: Array) -> list[tuple[tuple[slice, ...], Array]]:
    """Each piece that has holes: a box with a margin, and the piece in it with its holes filled."""
    gaps = holes(inside)
    numbers = ndimage.label(inside | gaps, np.ones((3, 3)))[0]
    boxes, areas = ndimage.find_objects(numbers), np.bincount(numbers[gaps])
    found = []
    for number in np.argsort(-areas)[: min(np.count_nonzero(areas), _MOST_PIECES)]:
        box = tuple(slice(max(0, side.start - 4), side.stop + 4) for side in boxes[number - 1])
        found.append((box, numbers[box] == number))
    return found


def _is_outlined(colours: Array, piece: Array) -> bool:
    """Whether a thin dark line runs round most of the piece. A rectangular frame does not count."""
    if _is_oblong(piece):
        return False
    widest = brush(_OUTLINE * np.sqrt(piece.sum()))
    lines = max_channel(cv2.morphologyEx(colours, cv2.MORPH_BLACKHAT, widest)) > 2 * _FAINTEST
    return bool(_grown(lines, 3)[piece & ~_shrunk(piece, 1)].mean() > 0.7)


def _is_oblong(piece: Array) -> bool:
    return bool(piece.sum() > _CARD * piece.any(axis=0).sum() * piece.any(axis=1).sum())


def _has_fills(colours: Array, inked: Array) -> bool:
    """Whether there are areas in another colour than the darkest ink."""
    inks = colours[inked]
    levels = inks.sum(axis=1)
    darkest = np.median(inks[levels <= np.quantile(levels, 0.1)], axis=0)
    fills = _shrunk(inked & (_difference(colours, darkest) > _SAME_INK), 2)
    return bool(fills.sum() > 0.005 * inked.sum())


def _difference(colours: Array, other: Array) -> Array:
    """How far colours lie apart, in the channel where they differ most."""
    return max_channel(abs(np.subtract(colours, other, dtype=np.float32)))


def _grown(mask: Array, pixels: float) -> Array:
    return np.asarray(ndimage.maximum_filter(mask, 2 * int(pixels) + 1))


def _shrunk(mask: Array, pixels: float) -> Array:
    return np.asarray(ndimage.minimum_filter(mask, 2 * int(pixels) + 1, mode="constant"))
