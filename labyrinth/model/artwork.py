"""A FIGURE in its own colours: as a design keeps it, and as items on a sheet."""

import base64
import io
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from urllib.parse import quote, unquote

import numpy as np
import shapely
from PIL import Image, ImageChops, ImageFilter

from labyrinth.base import limits
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import read_bytes
from labyrinth.base.inks import BLACK, Ink
from labyrinth.base.pictures import decode_picture, encoded, on_white
from labyrinth.base.plain_svg import checked_svg
from labyrinth.geometry import regions, vectors
from labyrinth.geometry.vectors import STEPS, Shape
from labyrinth.model import silhouette
from labyrinth.model.document import Box, Photo, Strokes
from labyrinth.model.options import KEPT, WORDS

_MOST_KEPT_BYTES = 8_000_000
_PRINTED_SIDE, _JUDGED_SIDE, _FRAME_SIDE = 3600, 800, 300  # pixels
_NO_SHAPES = re.compile(r"<(\w+:)?(text|image|filter|mask|pattern|\w+Gradient)\b")
_SAME = 24  # of 255; colours that are nearer look alike
_UNLIKE = 72  # of 255; shapes that differ by more from their picture are not true to it


@dataclass(frozen=True, eq=False)
class Artwork:
    name: str  # for messages
    picture: Image.Image  # RGBA
    shapes: tuple[Shape, ...] = ()  # the same as polygons, unless only pixels can show it
    jpeg: bytes = b""  # the file itself, if it can be printed as it is

    @cached_property
    def is_grey(self) -> bool:
        levels = np.asarray(on_white(self.picture).convert("RGB"))[::3, ::3]
        return bool(np.ptp(levels, axis=2).max() < _SAME)

    @property
    def is_stencil(self) -> bool:
        """Whether it is black and white, with no greys but those along its edges."""
        counts = on_white(self.picture).convert("L").histogram()
        return self.is_grey and sum(counts[:64]) > 2 * sum(counts[64:230])

    @cached_property
    def drawn(self) -> Box:
        """Where anything is drawn, in pixels."""
        return Box.between(*self.picture.getbbox() or (0, 0, 0, 0))

    @cached_property
    def region(self) -> regions.Region:
        """All that is drawn, with `STEPS` along the picture's longer side."""
        if self.shapes:
            return shapely.union_all(shapely.get_parts([it.region for it in self.shapes]))
        width, height = (side * STEPS / max(self.picture.size) for side in self.picture.size)
        return regions.traced(np.asarray(self.picture.getchannel("A")), (0, 0, width, height))

    @cached_property
    def middle(self) -> tuple[float, float, float, float]:
        """The largest blank box round the centre, as left, top, width and height from 0 to 1."""
        small = on_white(self.picture).resize((2 * _FRAME_SIDE,) * 2, Image.Resampling.BOX)
        levels = np.asarray(small, int)
        clear = abs(levels - levels[_FRAME_SIDE, _FRAME_SIDE]).max(axis=2) < _SAME
        # How far each row is clear to the left and to the right, in the rows above and below.
        halves = np.s_[_FRAME_SIDE - 1 :: -1, _FRAME_SIDE:]
        (up_left, up_right), (down_left, down_right) = (
            [np.minimum.accumulate(clear[rows, cols].cumprod(1).sum(1)) for cols in halves]
            for rows in halves
        )
        left, right = np.minimum.outer(up_left, down_left), np.minimum.outer(up_right, down_right)
        heights = np.add.outer(*[np.arange(1, _FRAME_SIDE + 1)] * 2)
        best = np.unravel_index(np.argmax((left + right) * heights), heights.shape)
        box = (
            _FRAME_SIDE - left[best],
            _FRAME_SIDE - 1 - best[0],
            (left + right)[best],
            heights[best],
        )
        x, y, width, height = (float(it) / (2 * _FRAME_SIDE) for it in box)
        return x, y, width, height

    def fitted(self, box: Box, ground: str, is_cut: bool = False) -> list[Strokes | Photo]:
        """What is drawn, as large as it fits in the middle of the box."""
        scale = min(box.width / self.drawn.width, box.height / self.drawn.height)
        x = box.x + box.width / 2 - scale * (self.drawn.x + self.drawn.width / 2)
        y = box.y + box.height / 2 - scale * (self.drawn.y + self.drawn.height / 2)
        whole = Box(x, y, scale * self.picture.width, scale * self.picture.height)
        return self.over(whole, ground, is_cut)

    def over(self, box: Box, ground: str, is_cut: bool = False) -> list[Strokes | Photo]:
        """The whole picture, stretched over the box. If it `is_cut`, no colour lies on another."""
        if not (self.shapes or is_cut):
            return [Photo(box, self.jpeg or _flattened(self, ground))]
        scale = box.width / self.picture.width * max(self.picture.size) / STEPS
        stretch = box.height / box.width * self.picture.width / self.picture.height
        return [
            Strokes(rings, 0, colour, scale, box.x, box.y, filled=True, repeats=True)
            for colour, rings in _layers(self, round(stretch, 4), is_cut)
            if not (is_cut and colour == ground)
        ]


def kept(source: object) -> str:
    """A FIGURE as text that stands alone: words and names as they are, and a file's contents."""
    if not isinstance(source, str | Path):
        return as_text(encoded(silhouette.picture_of(source), "PNG"), "the picture")
    if silhouette.is_built_in(source) and not str(source).startswith(WORDS):
        read(str(source))  # to refuse an unknown name or a damaged copy now
    if silhouette.is_built_in(source):
        return str(source)
    return _kept_file(Path(source).absolute(), str(source), Path(source).stat().st_mtime_ns)


def as_text(data: bytes, name: str) -> str:
    return f"{KEPT};name={quote(Path(name).name)};base64,{base64.b64encode(data).decode()}"


@lru_cache(maxsize=16)  # A book asks for one picture many times.
def _kept_file(path: Path, name: str, _changed: int) -> str:
    data = read_bytes(path, limits.MAX_PICTURE_BYTES)
    silhouette.refuse_a_map(path)
    art = _from_file(data, name)
    if len(data) > _MOST_KEPT_BYTES:
        is_opaque = art.picture.getchannel("A").getextrema()[0] == 255
        picture = art.picture.convert("RGB" if is_opaque else "RGBA")
        data, name = encoded(picture, "JPEG" if is_opaque else "PNG"), Path(name).stem
    return as_text(data, name)


@lru_cache(maxsize=128)
def read(text: str) -> Artwork:
    """From what `kept` gives, other than words."""
    if found := re.fullmatch(rf"{KEPT};name=([^;]*);base64,((?:[A-Za-z0-9+/=]{{4}})*+)", text):
        return _from_file(base64.b64decode(found[2]), unquote(found[1]))
    if text.startswith(KEPT):
        raise LabyrinthError("the design's picture is damaged. Give the file again.")
    if emoji := silhouette.colour_picture(text):
        return _from_file(emoji.path.read_bytes(), emoji.name, _JUDGED_SIDE // 2)
    area = silhouette.outline(text)
    size = np.ceil(np.array(area.bounds[2:]) * _JUDGED_SIDE / STEPS).astype(int).tolist()
    return Artwork(text, _picture_of([Shape(area, BLACK)], *size), (Shape(area, BLACK),))


@lru_cache(maxsize=16)
def _from_file(data: bytes, name: str, side: int = _JUDGED_SIDE) -> Artwork:
    is_pdf, is_svg = data.startswith(b"%PDF-"), data.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] == b"<"
    picture = decode_picture(data, name, side=side)  # It refuses what is not fit to read.
    with suppress(vectors.NotFlat, shapely.errors.GEOSException):
        if is_pdf:
            marked, inks = vectors.with_inks_marked(data)
            return _of_shapes(name, vectors.picture(marked, side), marked, inks)
        if is_svg and not _NO_SHAPES.search(markup := checked_svg(data, name)[0]):
            return _of_shapes(name, picture, vectors.pdf_of_svg(markup), {})
    if is_pdf:
        picture = vectors.picture(data, _PRINTED_SIDE)
    elif is_svg:
        picture = decode_picture(data, name, side=_PRINTED_SIDE)
    if not picture.getbbox():
        raise LabyrinthError(f"{name} is blank. Give a picture with something drawn in it.")
    picture.thumbnail((2 * _PRINTED_SIDE,) * 2)
    is_plain = data.startswith(b"\xff\xd8") and picture.size == Image.open(io.BytesIO(data)).size
    is_turned = is_plain and Image.open(io.BytesIO(data)).getexif().get(0x112, 1) != 1
    return Artwork(name, picture, jpeg=data if is_plain and not is_turned else b"")


def _of_shapes(name: str, picture: Image.Image, pdf: bytes, inks: dict[str, Ink]) -> Artwork:
    """Shapes are taken only if they look like the picture: no reader knows all of SVG or PDF."""
    shapes = vectors.shapes(pdf)
    ours = _picture_of(shapes, *picture.size)
    blurred = (on_white(it).filter(ImageFilter.BoxBlur(2)) for it in (picture, ours))
    if not ours.getbbox() or np.asarray(ImageChops.difference(*blurred)).max() > _UNLIKE:
        raise vectors.NotFlat
    return Artwork(name, ours, tuple(Shape(area, inks.get(it, it)) for area, it in shapes))


def _picture_of(shapes: list[Shape], width: int, height: int) -> Image.Image:
    import resvg_py

    def path(shape: Shape) -> str:
        rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape.region)))
        points = (shapely.get_coordinates(ring).round().ravel().tolist() for ring in rings)
        data = "".join("M" + " ".join(map(str, ring)) for ring in points)
        return f'<path fill="{shape.colour}" d="{data}"/>'

    markup = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
        f'<g transform="scale({max(width, height) / STEPS})">{"".join(map(path, shapes))}</g></svg>'
    )
    return Image.open(io.BytesIO(resvg_py.svg_to_bytes(markup, skip_system_fonts=True)))


@lru_cache(maxsize=256)  # A PDF holds each of these arrays once, however many pages draw it.
def _layers(art: Artwork, stretch: float, is_cut: bool) -> list[tuple[str, Array]]:
    """The shapes gathered by colour, as far as their order allows, from the lowest."""
    shapes = _visible(art) if is_cut else art.shapes
    tree, heights = shapely.STRtree([it.region for it in shapes]), list[int]()
    layers: dict[tuple[int, str], list[Array]] = defaultdict(list)
    for index, (region, colour) in enumerate(shapes):
        under = [n for n in tree.query(region).tolist() if n < index and not is_cut]
        heights.append(max((heights[n] + (shapes[n].colour != colour) for n in under), default=0))
        layers[heights[-1], colour].append(regions.outline(region.simplify(0.6)))
    ordered = sorted(layers.items(), key=lambda layer: layer[0][0])
    return [
        (colour, np.vstack(rings) * [1, stretch, 1, stretch, 0]) for (_, colour), rings in ordered
    ]


def _visible(art: Artwork) -> list[Shape]:
    """What shows of each shape. Pixels are traced as one black shape."""
    if not art.shapes:
        figure = silhouette.read_figure(art.picture, is_mask=False)
        return [Shape(figure.region((0, 0, *figure.fitted((STEPS,) * 2))), BLACK)]
    areas = [shapely.union_all(shapely.get_parts(it.region)) for it in art.shapes]
    tree, shown = shapely.STRtree(areas), []
    for index, (area, shape) in enumerate(zip(areas, art.shapes, strict=True)):
        above = [areas[n] for n in tree.query(area, "intersects").tolist() if n > index]
        if (rest := area.difference(shapely.union_all(above))).area > 4:
            shown.append(Shape(rest, shape.colour))
    return shown


@lru_cache(maxsize=32)
def _flattened(art: Artwork, ground: str) -> bytes:
    """A PNG whose pixels are wholly there or not at all, since a press takes nothing between."""
    flat = Image.alpha_composite(Image.new("RGBA", art.picture.size, ground), art.picture)
    flat.putalpha(art.picture.getchannel("A").point(lambda alpha: 255 * (alpha > _SAME)))
    return encoded(flat, "PNG")
