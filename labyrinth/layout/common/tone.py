"""A picture that lines are to show from afar: as a design records it, and laid over a grid."""

import base64
import binascii
import io
from functools import cached_property

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Size
from labyrinth.model.document import Box
from labyrinth.model.emoji import OWES_CREDIT
from labyrinth.model.options import placed
from labyrinth.model.silhouette import colour_picture, is_built_in, picture_of

RECORDED = "data:image/jpeg;"

_SHAPE = f"{RECORDED}shape=1;"  # Words or a silhouette, which are in the ink, light or dark.
_KEPT_SIDE = 768  # pixels
_LAID_SIDE = 900
_BLUR = 0.4  # tiles
_CLIPPED = 2  # per cent of the picture, at each end of its range
_LEAST_RANGE = 8  # of 255


def recorded(value: object) -> str:
    """A small copy as text, and then its box. Every drawing is made from this, so all are alike."""
    if isinstance(value, str) and value.startswith(RECORDED):
        return value
    given = placed(value)
    source, picture = given.figure, picture_of(given.figure)
    picture.thumbnail((_KEPT_SIDE, _KEPT_SIDE))
    flat = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    is_shape = is_built_in(source)
    if is_shape:
        flat = ImageOps.expand(flat, min(flat.size) // 12, "white")  # It is cropped to its ink.
    if np.ptp(flat.convert("L").getextrema()) < _LEAST_RANGE:
        raise LabyrinthError("the picture is blank. Give one with light and dark parts.")
    file = io.BytesIO()
    flat.save(file, "JPEG", quality=88)
    data = base64.b64encode(file.getvalue()).decode()
    owed = OWES_CREDIT if colour_picture(source) else ""
    return f"{_SHAPE if is_shape else RECORDED}{owed}base64,{data}{given.suffix}"


class Tone:
    """The picture keeps its proportions. Beside it, the grid takes the colour of its border.

    Round a picture with a box, the grid is blank. The box is measured on `site`, the paper or wall
    in grid units. Details that are finer than `blur`, in tiles, are smoothed away.
    """

    def __init__(
        self, text: str, size: Size, light_ink: bool, site: Box | None = None, blur: float = _BLUR
    ) -> None:
        self._scale = min(max(_LAID_SIDE / max(size), 1), 16)
        room = round(size[0] * self._scale), round(size[1] * self._scale)
        data, at, suffix = text.partition("@")
        picture, whole = _opened(data), Box(0, 0, *size)
        picture = ImageOps.invert(picture) if light_ink and text.startswith(_SHAPE) else picture
        pixels = np.asarray(picture)
        border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        beside = tuple(np.median(border, axis=0).astype(int).tolist())
        laid = Image.new("RGB", room, ("black" if light_ink else "white") if at else beside)
        box = placed(f"circle@{suffix}").within(*site or whole) if at else whole
        x, y, width, height = (self._scale * it for it in box)
        scale = min(width / picture.width, height / picture.height)
        across, down = (max(1, round(scale * side)) for side in picture.size)
        left, top = round(x + (width - across) / 2), round(y + (height - down) / 2)
        laid.paste(picture.resize((across, down), Image.Resampling.BILINEAR), (left, top))
        self._laid = laid.filter(ImageFilter.GaussianBlur(blur * self._scale))
        self._shown = np.s_[
            max(top, 0) : max(top + down, 0) : 3, max(left, 0) : max(left + across, 0) : 3
        ]
        if not np.asarray(laid)[self._shown].size:
            raise LabyrinthError("The --tone picture's box misses the puzzle. Move it inwards.")

    def darkness(self, points: Array) -> Array:
        """From 0 to 1."""
        return self._at(self._darkness, points)

    def colours(self, points: Array) -> Array:
        """Red, green and blue."""
        return self._at(np.asarray(self._laid), points)

    @cached_property
    def _darkness(self) -> Array:
        levels = np.asarray(self._laid.convert("L"), np.float32)
        dark, light = np.percentile(levels[self._shown], [_CLIPPED, 100 - _CLIPPED]).tolist()
        if light - dark < (np.ptp(levels) / 4):  # The subject is small, and is not to be clipped.
            dark, light = float(levels.min()), float(levels.max())
        if light - dark < _LEAST_RANGE / 2:
            raise LabyrinthError(
                "At the size of these tiles the --tone picture is blank. Use a bolder picture, "
                "or a larger --size."
            )
        stretched: Array = ((light - levels) / (light - dark)).clip(0, 1)
        return stretched

    def _at(self, values: Array, points: Array) -> Array:
        last = np.array(values.shape[1::-1]) - 1
        col, row = (points * self._scale).astype(np.int32).clip(0, last).T
        found: Array = values[row, col]
        return found


def _opened(text: str) -> Image.Image:
    try:
        data = base64.b64decode(text.partition(",")[2])
        picture = Image.open(io.BytesIO(data), formats=["JPEG"])
        if max(picture.size) <= 2 * _KEPT_SIDE:
            return picture.convert("RGB")
    except (binascii.Error, OSError, ValueError, Image.DecompressionBombError):
        pass
    raise LabyrinthError("The design's picture is damaged. Give --tone again, or --tone none.")
