"""Opening users' pictures within the stated limits."""

import io
import re
import warnings
from contextlib import closing, suppress
from functools import lru_cache
from importlib.resources import files
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.files import PathLike, read_bytes
from labyrinth.base.plain_svg import checked_svg, damaged_svg

MAX_PDF_SIDE = 14_400  # Points. The format's own limit.

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")
_SUFFIXES = {
    *(".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp"),
    *(".pbm", ".pgm", ".ppm", ".pnm", ".pdf", ".svg"),
}
_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"II*\0", b"MM\0*", b"%PDF")
_STAND_IN_FONT, _STAND_IN_FACES = "Bitstream Vera Sans", ("Vera", "VeraBd", "VeraIt", "VeraBI")


def is_picture(path: PathLike) -> bool:
    """Whether the file's name or its first bytes are those of a picture."""
    if Path(path).suffix.lower() in _SUFFIXES:
        return True
    with suppress(OSError):  # Whatever reads it next will report the cause.
        if Path(path).is_file():  # A pipe can be read only once.
            with Path(path).open("rb") as file:
                return file.read(4).startswith(_SIGNATURES)
    return False


def open_picture(path: PathLike, page: int = 1, side: int = 2400) -> Image.Image:
    """The picture as RGBA, upright as a viewer shows it.

    Pages count from 1. A PDF or SVG is drawn with `side` pixels along its longer side.
    """
    return decode_picture(read_bytes(path, limits.MAX_PICTURE_BYTES), str(path), page, side)


def decode_picture(data: bytes, name: str, page: int = 1, side: int = 2400) -> Image.Image:
    """As `open_picture`, from the file's contents."""
    suffix = Path(name).suffix.lower()
    if data.startswith(b"%PDF-") or suffix == ".pdf":
        return _draw_pdf(data, name, page, side)
    if data[:200].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") or suffix == ".svg":
        _check_page(name, page, 1)
        return _draw_svg(data, name, side)
    return _decode(data, name, page)


def on_white(picture: Image.Image) -> Image.Image:
    """An RGBA picture as it looks on white paper."""
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)


def encoded(picture: Image.Image, format: str) -> bytes:
    picture.save(file := io.BytesIO(), format, quality=92, subsampling=0, compress_level=3)
    return file.getvalue()


@lru_cache(maxsize=32)  # A book has one picture on many pages.
def in_one_ink(data: bytes) -> bytes:
    """A JPEG or PNG, turned grey."""
    picture = Image.open(io.BytesIO(data))
    return encoded(picture.convert("LA" if "A" in picture.mode else "L"), picture.format or "PNG")


def separated(picture: Image.Image) -> Image.Image:
    """RGB as CMYK. As in `inks.process`, all grey goes into the black plate."""
    levels = np.asarray(picture, np.uint16)
    light = levels.max(axis=2, keepdims=True)
    plates = np.dstack([(light - levels) * 255 // np.maximum(light, 1), 255 - light])
    return Image.frombytes("CMYK", picture.size, plates.astype(np.uint8).tobytes())


def _decode(data: bytes, name: str, page: int = 1) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"):
            picture: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
            if page != 1:
                _check_page(name, page, getattr(picture, "n_frames", 1))
                picture.seek(page - 1)
            if picture.width * picture.height > limits.MAX_PICTURE_PIXELS:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(picture, in_place=True)
            return (_eight_bit(picture) if picture.mode[0] in "IF" else picture).convert("RGBA")
    except LabyrinthError:
        raise
    except Image.DecompressionBombError:
        raise LabyrinthError(
            f"{name} is past the limit of {limits.MAX_PICTURE_PIXELS:,} pixels. Scale it down."
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise LabyrinthError(
            f"{name} is damaged or is not a picture. Save it as PNG or JPEG."
        ) from None


def _draw_svg(data: bytes, name: str, side: int) -> Image.Image:
    import resvg_py

    markup, embedded = checked_svg(data, name)
    for picture in embedded:
        _decode(picture, f"A picture in {name}")
    try:
        drawn = resvg_py.svg_to_bytes(
            markup,
            width=side,
            height=side,
            dpi=96,
            skip_system_fonts="text" not in markup,
            # resvg leaves text out if the machine lacks its font, and falls back on serif last.
            font_files=[str(files("reportlab") / f"fonts/{face}.ttf") for face in _STAND_IN_FACES],
            serif_family=_STAND_IN_FONT,
        )
    except ValueError:
        raise damaged_svg(name) from None
    return _decode(drawn, name)


def _draw_pdf(data: bytes, name: str, page: int, side: int) -> Image.Image:
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            _check_page(name, page, len(document))
            sheet = document[page - 1]
            longer = max(sheet.get_size())
            if longer > MAX_PDF_SIDE:
                raise LabyrinthError(
                    f"{name} is past the limit of {MAX_PDF_SIDE:,} points a side. Scale it down."
                )
            picture: Image.Image = sheet.render(side / longer).to_pil().convert("RGBA")
            return picture
    except pypdfium2.PdfiumError as error:
        if re.search("password|security", str(error), re.IGNORECASE):
            raise LabyrinthError(f"{name} is encrypted. Save a copy without a password.") from None
        raise LabyrinthError(f"{name} is damaged or is not a PDF. Save it again.") from None


def _check_page(name: str, page: int, pages: int) -> None:
    if not 1 <= page <= pages:
        raise LabyrinthError(
            f"{name} has {plural(pages, 'page')}, so there is no page {page}. Choose one it has."
        )


def _eight_bit(picture: Image.Image) -> Image.Image:
    """Pillow would clip deep grey, not scale it. The file does not say which level is white."""
    levels = np.nan_to_num(np.asarray(picture, np.float32), posinf=0)
    peak = levels.max()
    if peak > 510:
        levels //= 256 if peak < 2**17 else 2**23
    elif peak < 2:
        levels *= 255
    return Image.fromarray(levels.round().clip(0, 255).astype(np.uint8))
