"""A FIGURE: a picture, a name, an emoji, some words or an array, as one flat shape."""

import io
import os
import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, excerpt, suggestion
from labyrinth.base.options import Size, text
from labyrinth.base.pictures import decode_picture, on_white, open_picture
from labyrinth.model import emoji
from labyrinth.model.options import KEPT, WORDS
from labyrinth.text import fonts

_MAPS = (".geojson", ".json", ".kml", ".kmz", ".gpx", ".gpkg", ".shp", ".zip")
_AWESOME = "fontawesomefree"
_SIDE = 1600  # pixels along a figure that is drawn here
_TRACKING = 0.08  # of the type size, so that letters stay apart on a coarse grid
_LEADING, _JOINED_LEADING = 1.0, 1.35
_JOINED = re.compile("[\u0600-\u0fff\ufb50-\ufdff\ufe70-\ufefc]")  # Arabic, Indic


@dataclass(frozen=True, eq=False)
class Silhouette:
    name: str  # for messages
    dark: Image.Image  # 255 inside, 0 outside
    is_drawn: bool = True  # by its user, unlike words and built-in silhouettes

    @property
    def aspect(self) -> float:
        return self.dark.width / self.dark.height

    @cached_property
    def stroke(self) -> float:
        """How thick its parts are on average, as a share of its width."""
        inside = np.pad(np.asarray(self.dark) > 0, 1)
        edges = sum(np.count_nonzero(np.diff(inside, axis=axis)) for axis in (0, 1))
        return 2 * np.count_nonzero(inside) / edges / self.dark.width

    @property
    def looks_inverted(self) -> bool:
        inside = np.asarray(self.dark) > 0
        return bool(inside[np.ix_([0, -1], [0, -1])].all() and inside.mean() < 0.5)

    def fitted(self, size: Size) -> Size:
        """The largest grid within this one that has the figure's proportions."""
        cols, rows = size
        across, down = min(cols, round(rows * self.aspect)), min(rows, round(cols / self.aspect))
        return max(1, across), max(1, down)

    def cover(self, size: Size) -> Array:
        """For each of rows x cols squares, the share that the centred figure covers."""
        left, top, right, bottom = self.box(size)
        shares = np.zeros(size[::-1], np.float32)
        levels = np.asarray(self.dark.resize(self.fitted(size), Image.Resampling.BOX))
        shares[top:bottom, left:right] = levels / np.float32(255)
        return shares

    def finer(self, size: Size) -> Array:
        """The figure where `cover` puts it, with several pixels to a square."""
        scale = min(max(_SIDE // max(size), 1), 16)
        left, top, right, bottom = (scale * edge for edge in self.box(size))
        pixels = np.zeros((scale * size[1], scale * size[0]), bool)
        levels = np.asarray(self.dark.resize((right - left, bottom - top), Image.Resampling.BOX))
        pixels[top:bottom, left:right] = levels >= 128
        return pixels

    def region(self, box: tuple[float, float, float, float]) -> Any:
        """Its smooth outline, stretched over left, top, right and bottom."""
        import shapely

        low, high = np.reshape(box, (2, 2))
        return shapely.transform(self._traced, lambda at: low + at * (high - low))

    @cached_property
    def _traced(self) -> Any:
        """In a unit square. It is blurred first, so that no pixel's corners show."""
        import shapely

        from labyrinth.geometry import regions

        size = self.fitted((_SIDE, _SIDE))
        blur = ImageFilter.GaussianBlur(max(1.5, size[0] / self.dark.width))
        levels = np.asarray(self.dark.resize(size, Image.Resampling.BILINEAR).filter(blur))
        return shapely.transform(regions.traced(levels, (0, 0, *size)), lambda at: at / size)

    def box(self, size: Size) -> tuple[int, int, int, int]:
        """Left, top, right and bottom of where `cover` puts it."""
        cols, rows = self.fitted(size)
        left, top = (size[0] - cols) // 2, (size[1] - rows) // 2
        return left, top, left + cols, top + rows


def read_figure(source: object, invert: bool = False, is_mask: bool = True) -> Silhouette:
    """`source` is what the option parser `figure` gives. `invert` takes the background instead.

    In a mask, white on plain black marks holes, and a line drawing is filled.
    """
    if is_built_in(source):
        return _read_once(source, invert, fonts.bold())
    return _read(source, invert, is_mask)


@lru_cache(maxsize=24)
def _read_once(source: object, invert: bool, _font: object) -> Silhouette:
    """A book, or the search for a grid, asks for one figure many times."""
    return _read(source, invert, False)


def _read(source: object, invert: bool, is_mask: bool) -> Silhouette:
    name = str(source) if isinstance(source, str | Path) else "the array or image"
    picture = picture_of(source)
    if colour_picture(source):
        inside = np.asarray(picture)[..., 3] > 127
    elif is_built_in(source) or _is_truth_table(source):  # These are drawn here, in black.
        inside = np.asarray(on_white(picture).convert("L")) < 128
    else:
        from labyrinth.model.background import filled_outlines, foreground

        inside = foreground(picture, black_is_inside=is_mask)
        if is_mask and (filled := filled_outlines(inside)) is not None:
            notes.note("The mask is a line drawing, so its outline is filled.")
            inside = filled
    if invert:
        inside = ~inside
    if not inside.any():
        cause = "it has no background" if invert else "nothing in it differs from its background"
        raise LabyrinthError(
            f"The figure {name} is empty: {cause}. Give a shape on a plain or transparent ground."
        )
    return Silhouette(name, Image.fromarray(inside).convert("L"), not is_built_in(source))


def is_built_in(source: object) -> bool:
    """Words, a name or an emoji, and no picture of the user's."""
    return isinstance(source, str | Path) and not os.path.isfile(source)


def colour_picture(source: object) -> emoji.Emoji | None:
    """The built-in colour picture that this names, unless a file or a silhouette has the name."""
    word = str(source) if is_built_in(source) else ""
    if not word or word.startswith((WORDS, KEPT)) or re.search(r"[/\\]|\.\w+$", word):
        return None
    return None if emoji.slug(word) in built_in() else emoji.find(word)


@cache
def built_in() -> dict[str, str]:
    """Each silhouette's name, and its character in Font Awesome's solid font."""
    glyphs = _font().getBestCmap()
    return dict(sorted((name, chr(code)) for code, name in glyphs.items() if len(name) > 1))


def picture_of(source: object) -> Image.Image:
    if isinstance(source, str) and source.startswith(WORDS):
        return _set_words(source.removeprefix(WORDS))
    if not isinstance(source, str | Path):
        return _from_pixels(source)
    if found := colour_picture(source):
        picture = decode_picture(found.path.read_bytes(), found.name, side=_SIDE)
        return picture.crop(picture.getbbox())
    path = Path(source)
    if path.suffix or len(path.parts) > 1 or path.is_file():
        refuse_a_map(path)
        return open_picture(path)
    return _icon(built_in()[_known(source)])


def refuse_a_map(path: Path) -> None:
    if path.suffix.lower() in _MAPS:
        raise LabyrinthError(f"{path} is a map, not a picture. Give it to --boundary.")


def outline(name: str) -> Any:
    """A silhouette as a region, from 0,0 to `vectors.STEPS` along its longer side."""
    import shapely
    from fontTools.pens.basePen import BasePen

    from labyrinth.geometry import vectors

    if Path(name).suffix or len(Path(name).parts) > 1:
        picture_of(name)  # It tells why there is no such file.
    glyphs, rings = _font().getGlyphSet(), list[list[Any]]()

    class Recorder(BasePen):  # type: ignore[misc]
        def _moveTo(self, point: Any) -> None:
            rings.append([point])

        def _lineTo(self, point: Any) -> None:
            rings[-1].append(point)

        def _qCurveToOne(self, control: Any, end: Any) -> None:
            rings[-1] += vectors.bezier(rings[-1][-1], control, end, tolerance=0.05)

    glyphs[_known(name)].draw(Recorder(glyphs))
    area = vectors.filled(np.multiply(ring, [1, -1]) for ring in rings)
    low, high = np.reshape(area.bounds, (2, 2))
    return shapely.transform(area, lambda it: (it - low) * vectors.STEPS / max(high - low))


def _known(source: object) -> str:
    if (name := emoji.slug(source)) not in built_in():
        nearest = suggestion(name, [*built_in(), *emoji.by_name()]).partition("Choose")[0]
        raise LabyrinthError(
            f"There is no file or figure {excerpt(source)}. {nearest} "
            f"`labyrinth figures` lists them; for words, write {WORDS}{str(source)[:20]}."
        )
    return name


def _set_words(words: str) -> Image.Image:
    import resvg_py

    from labyrinth.text import shaping

    texts = [text(line).strip() for line in words.replace("\\n", "\n").split("\n")]
    tracking, leading = (0, _JOINED_LEADING) if _JOINED.search(words) else (_TRACKING, _LEADING)
    lines = [
        tuple(it._replace(advance=it.advance + tracking) for it in fonts.bold().shaped(line))
        for line in texts
    ]
    widths = [sum(cluster.advance for cluster in line) for line in lines]
    outlines = [shaping.path_data(shaping.contours(line)) for line in lines]
    if not any(outlines):
        raise LabyrinthError(f"There are no words after {WORDS}. Write it like {WORDS}EMMA.")
    width, height = max(widths) + 1, leading * len(lines) + 1.5
    paths = (
        f'<path transform="translate({(width - own) / 2} {1.5 + leading * row})" d="{data}"/>'
        for row, (own, data) in enumerate(zip(widths, outlines, strict=True))
    )
    size = max(60, _SIDE / max(*widths, len(lines)))
    markup = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{size * width:.0f}" height="{size * height:.0f}">{"".join(paths)}</svg>'
    )
    sheet = Image.open(io.BytesIO(resvg_py.svg_to_bytes(markup, skip_system_fonts=True)))
    return sheet.crop(sheet.getbbox())


def _icon(character: str) -> Image.Image:
    sheet = Image.new("L", (2 * _SIDE, 2 * _SIDE))
    font = ImageFont.truetype(io.BytesIO(icon_font()), _SIDE)
    ImageDraw.Draw(sheet).text((_SIDE // 4, 1.3 * _SIDE), character, 255, font, "ls")
    return ImageOps.invert(sheet.crop(sheet.getbbox())).convert("RGBA")


def _is_truth_table(source: object) -> bool:
    """Whether it is an array of true and false, or of 0 to 1, whose high values are inside."""
    if isinstance(source, str | Path | Image.Image):
        return False
    array = np.asarray(source, float)
    return bool(array.ndim == 2 and array.max() <= 1)


def _from_pixels(source: object) -> Image.Image:
    try:
        if not isinstance(source, Image.Image):
            array = np.asarray(source, float)
            pixels = array < 0.5 if _is_truth_table(array) else array.astype(np.uint8)
            source = Image.fromarray(pixels)
        if not min(source.size):
            raise ValueError
        return source.convert("RGBA")
    except (TypeError, ValueError):
        raise LabyrinthError("The array is no picture. Give rows and columns of 0 and 1.") from None


def search(word: str) -> list[str]:
    """The silhouettes with the word in their name or their theme."""
    listing = (files(_AWESOME) / f"static/{_AWESOME}/metadata/categories.yml").read_text("utf-8")
    themes = re.findall(r"^(\S+):\n((?: .*\n)+)", listing, re.MULTILINE)
    themed = {it for name, members in themes if f"-{word}" in f"-{name}" for it in members.split()}
    return [name for name in built_in() if word in name or name in themed]


@cache
def _font() -> Any:
    from fontTools.ttLib import TTFont

    return TTFont(io.BytesIO(icon_font()))


@cache
def icon_font() -> bytes:
    return (files(_AWESOME) / f"static/{_AWESOME}/webfonts/fa-solid-900.ttf").read_bytes()
