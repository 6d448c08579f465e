"""From a picture to the tiles that lie inside its dark shape."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Size
from labyrinth.base.pictures import open_picture

_LARGEST_SPECK = 4  # tiles; sampling leaves such crumbs at pointed tips


@dataclass(frozen=True)
class Mask:
    path: Path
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
        blobs = _blob_numbers(shape)
        sizes = np.bincount(blobs[shape])
        pieces = int(np.sum(sizes > min(_LARGEST_SPECK, sizes.max() / 20)))
        if pieces > 1:
            raise LabyrinthError(
                f"At {cols}x{rows} tiles the mask {self.path} falls into {pieces} separate blobs. "
                "Join them in the picture, keep only one, or use a larger --size if they do touch."
            )
        inside = np.zeros(size[::-1], bool)
        left, top = (size[0] - cols) // 2, (size[1] - rows) // 2
        inside[top : top + rows, left : left + cols] = shape & (blobs == sizes.argmax())
        return inside


def read_mask(path: Path) -> Mask:
    picture = open_picture(path)
    grey = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("L")
    dark = grey.point(lambda level: 255 * (level < 128))
    if dark.getbbox() is None:
        raise LabyrinthError(
            f"The mask {path} is empty: nothing in it is dark. Draw the shape in black."
        )
    return Mask(path, dark)


def _blob_numbers(shape: Array) -> Array:
    """A number for each tile that is the same throughout a connected blob."""
    starts = shape & ~np.pad(shape, ((0, 0), (1, 0)))[:, :-1]
    runs = np.cumsum(starts, dtype=np.int32).reshape(shape.shape)
    touching = shape[:-1] & shape[1:] & (starts[:-1] | starts[1:])
    upper, lower = runs[:-1][touching], runs[1:][touching]
    root = np.arange(runs[-1, -1] + 1, dtype=np.int32)
    while np.any(root[upper] != root[lower]):
        np.minimum.at(
            root, np.maximum(root[upper], root[lower]), np.minimum(root[upper], root[lower])
        )
        while np.any(root != root[root]):
            root = root[root]
    numbers: Array = root[runs]
    return numbers
