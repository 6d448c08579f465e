"""From a picture to the tiles that lie inside its dark shape."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Size
from labyrinth.base.pictures import open_picture
from labyrinth.geometry.blobs import Blobs

_LARGEST_SPECK = 4  # tiles; sampling leaves such crumbs at pointed tips


@dataclass(frozen=True)
class Mask:
    path: object
    dark: Image.Image

    @property
    def aspect(self) -> float:
        return self.dark.width / self.dark.height

    def fitted(self, size: Size) -> Size:
        """The largest grid within this one that has the picture's proportions."""
        cols, rows = size
        return max(1, min(cols, round(rows * self.aspect))), max(
            1, min(rows, round(cols / self.aspect))
        )

    def inside(self, size: Size) -> Array:
        """The shape, centred and undistorted, as rows x cols."""
        cols, rows = self.fitted(size)
        shape = np.asarray(self.dark.resize((cols, rows), Image.Resampling.BOX)) >= 128
        if not shape.any():
            raise LabyrinthError(
                f"The shape in {self.path} is thinner than a tile. Use a larger --size."
            )
        blobs = Blobs(shape)
        sizes = blobs.sizes
        pieces = int(np.sum(sizes > min(_LARGEST_SPECK, sizes.max() / 20)))
        if pieces > 1:
            raise LabyrinthError(
                f"At {cols}x{rows} tiles the mask {self.path} falls into {pieces} separate blobs. "
                "Join them in the picture, keep only one, or use a larger --size if they do touch."
            )
        inside = np.zeros(size[::-1], bool)
        left, top = (size[0] - cols) // 2, (size[1] - rows) // 2
        inside[top : top + rows, left : left + cols] = blobs.largest()
        return inside


def read_mask(source: object) -> Mask:
    path = source if isinstance(source, Path) else "that was given"
    picture = open_picture(source) if isinstance(source, Path) else _picture_of(source)
    grey = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("L")
    dark = grey.point(lambda level: 255 * (level < 128))
    if dark.getbbox() is None:
        raise LabyrinthError(
            f"The mask {path} is empty: nothing in it is dark. Draw the shape in black."
        )
    return Mask(path, dark)


def _picture_of(source: object) -> Image.Image:
    """In an array of true and false, or of 0 to 1, the high values are inside."""
    try:
        if not isinstance(source, Image.Image):
            array = np.asarray(source, float)
            is_truth = array.ndim == 2 and array.max() <= 1
            source = Image.fromarray(array < 0.5 if is_truth else array.astype(np.uint8))
        return source.convert("RGBA")
    except (TypeError, ValueError):
        raise LabyrinthError("The mask is no picture. Give rows and columns of 0 and 1.") from None
