"""Opening users' pictures within the stated limits."""

import io
import warnings

from PIL import Image, ImageOps

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import PathLike, read_bytes

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")


def open_picture(path: PathLike) -> Image.Image:
    """The picture as RGBA, upright as a viewer shows it."""
    data = read_bytes(path, limits.MAX_PICTURE_BYTES)
    too_large = LabyrinthError(
        f"{path} is past the limit of {limits.MAX_PICTURE_PIXELS:,} pixels. Scale it down."
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            picture: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if picture.width * picture.height > limits.MAX_PICTURE_PIXELS:
                raise Image.DecompressionBombError
            picture = ImageOps.exif_transpose(picture)
            if picture.mode.startswith("I"):  # Converting would clip 16-bit grey, not scale it.
                picture = picture.convert("I").point(lambda level: level / 257)
            return picture.convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise LabyrinthError(
            f"{path} is damaged or is not a picture. Save it as PNG or JPEG."
        ) from None
