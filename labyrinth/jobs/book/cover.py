"""The cover: back, spine and front on one page, with KDP's measures."""

import io
import math
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from labyrinth.base import limits, notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import read_bytes
from labyrinth.base.inks import Ink, for_press, is_rgb, lightness, mixed, process, spelled
from labyrinth.base.pictures import on_white, open_picture, separated
from labyrinth.base.units import INCH, LEAST_TYPE
from labyrinth.geometry.curves import polyline
from labyrinth.jobs.book import blocks, plan, puzzles
from labyrinth.jobs.book.contents import Contents
from labyrinth.jobs.book.options import BookOptions, genres
from labyrinth.jobs.book.pages import rules, subtitle
from labyrinth.layout.common import typeset
from labyrinth.layout.common.art import credit
from labyrinth.layout.common.figure import Sizing, fit
from labyrinth.model.design import Design
from labyrinth.model.document import (
    BLACK,
    WHITE,
    Box,
    Disc,
    Fill,
    Item,
    Photo,
    Sheet,
    Strokes,
    Text,
)
from labyrinth.model.drawing import Drawing, Lines
from labyrinth.text import fonts
from labyrinth.text.fonts import CAP_HEIGHT
from labyrinth.text.words import joined, right_to_left, say_count

_BLEED, _SAFE = 0.125 * INCH, 0.25 * INCH
_LETTERED_FROM, _SPINE_MARGIN = 80, 0.0625 * INCH
_BARCODE = 2 * INCH, 1.2 * INCH
_DPI = 300
_PATTERN_TILES = 15  # across the front
_SHOWN_TILES = 170  # A puzzle of about this size looks like fun, and can be followed by eye.
_NO_TAILS = re.compile(r"[A-IK-PR-Z0-9 .:!?&'’·–-]*")  # Capitals that fit a thinner spine.
_YELLOW = "#ffd23f"
_BRIGHT = ("#f0641e", "#1c9c55", "#d62f7d", "#7a4bd0", "#1287d8")
_CRAYON = "#ffc21a"
_BEGUN = 0.55  # of the route


class Cover:
    def __init__(self, contents: Contents, blanks: Sequence[Design]) -> None:
        """Refuses what `sheet` would."""
        self.contents, self.ground = contents, contents.options.cover_colour
        self.is_dark = lightness(self.ground) < 0.6
        self.plate = mixed(self.ground, "#000000", 0.38 if self.is_dark else 0.72)
        self.size = contents.paper.width, contents.paper.height
        self.unit = min(self.size[0], self.size[1] / 1.25) / 100
        path = contents.options.cover_picture
        in_cmyk = _cmyk_picture(path) if path else None
        # One press colour makes it a job for a press, which must hold no RGB.
        self.is_for_press = bool(in_cmyk or contents.look.sheet.pdfx) or any(
            isinstance(colour, Ink) for colour in (self.ground, contents.look.inks.ink)
        )
        if self.is_for_press and is_rgb(self.ground) and self.ground != BookOptions.cover_colour:
            notes.warn(
                f"--cover-colour {self.ground} is RGB, and is converted to "
                f"{spelled(process(self.ground))} for the press. Give cmyk(...) to choose the mix."
            )
        self.jpeg = self._jpeg(path, in_cmyk) if path else None
        page = Box(0, 0, *self.size)
        self._heading(blanks, page)
        self._blurb(blanks, page)

    def choice(self, designs: Sequence[Design]) -> list[int]:
        """The puzzle that the front's is modelled on, then three unlike ones for the back."""
        slots = self.contents.slots

        def unsuited(index: int) -> float:
            (cols, rows), is_minor = designs[index].size, slots[index].kind != slots[0].kind
            return abs(math.log(cols * rows / _SHOWN_TILES)) + abs(math.log(cols / rows)) + is_minor

        sorts = [(it.kind, it.making.get("cells"), "mask" in it.making) for it in slots]
        chosen = [min(range(len(designs)), key=unsuited)]
        for share in (0.08, 0.42, 0.7):
            seen, place = [sorts[index] for index in chosen], share * len(designs)
            others = [index for index in range(len(designs)) if index not in chosen]
            chosen += sorted(others, key=lambda n: (sorts[n] in seen, abs(n - place)))[:1]
        return chosen

    def sheet(self, designs: Sequence[Design], pages: int) -> Sheet:
        (width, height), paper = self.size, self.contents.stock
        thickness = pages * paper.thickness
        spine = Box(_BLEED + width, _BLEED, thickness, height)
        back, front = Box(_BLEED, _BLEED, width, height), Box(spine.right, _BLEED, width, height)
        back, front = (front, back) if right_to_left() else (back, front)
        whole = Box(0, 0, 2 * (width + _BLEED) + thickness, height + 2 * _BLEED)
        model, *others = self.choice(designs)
        items = [
            Fill(whole, self.ground),
            *self._pattern(whole),
            *self._front(model, designs, front),
            *self._back([designs[index] for index in others], designs, back),
            *(self._spine(spine) if pages >= _LETTERED_FROM else ()),
        ]
        if self.is_for_press:
            items = list(map(_without_rgb, items))
        notes.note(
            f"Cover: {whole.width / INCH:.3f}x{whole.height / INCH:.3f}in, with a spine of "
            f"{thickness / INCH:.3f}in for {pages} pages {paper.name}."
        )
        return Sheet(whole.width, whole.height, tuple(items), _BLEED)

    def _pattern(self, whole: Box) -> Iterator[Item]:
        """A labyrinth of the book's kind, tone on tone, that runs off every edge."""
        pitch, name = self.size[0] / _PATTERN_TILES, self.contents.slots[0].kind
        kind = genres()[name][0]
        name = kind.genres[-1].name if kind.size_for else "unicursal"
        size = [math.ceil(side / pitch) + 2 for side in (whole.width, whole.height)]
        design = puzzles.example(name, 2, size=size)
        colour = mixed(self.ground, WHITE, 0.13 if self.is_dark else 0.35)
        for lines in design.draw("line", 0.17).lines:
            yield Strokes(lines.segments, 0.17 * pitch, colour, pitch, -pitch, -pitch)

    def _front(self, model: int, designs: Sequence[Design], page: Box) -> Iterator[Item]:
        unit, author = self.unit, self.contents.options.author
        if self.jpeg:
            outer = {"left" if right_to_left() else "right": -_BLEED}
            yield Photo(page.inset(top=-_BLEED, bottom=-_BLEED, **outer), self.jpeg)
        heading, rest = self._heading(designs, page)
        if author:
            size = typeset.shrunk_to_fit(author, fonts.bold(), 4.6 * unit, 0.9 * rest.width)
            width, rest = fonts.bold().width(author, size) + 2 * size, rest.inset(bottom=2 * size)
            plate = Box(page.x + (page.width - width) / 2, rest.bottom, width, 2 * size)
            heading += _plate(plate, self.plate, size)
            heading.append(_centred(author, plate, size, WHITE))
        if not self.jpeg:
            room = rest.inset(2 * unit, 4.5 * unit, 2 * unit, 4.5 * unit)
            design = puzzles.lookalike(self.contents.slots[model], designs) or designs[model]
            card, box = _card(
                self.contents, design, room, -3, self.plate, is_begun=design not in designs
            )
            yield from (*card, *self._mascots(designs, box, rest))
            yield from self._badge(design, len(designs), box, rest)
        yield from heading

    def _heading(self, designs: Sequence[Design], page: Box) -> tuple[list[Item], Box]:
        """The title and subtitle on a plate, and the room under it."""
        unit, title, font = self.unit, self.contents.title, fonts.bold()
        room = page.shrunk(_SAFE + 2.5 * unit)
        if not title:
            return [], room
        inner, size = room.shrunk(3.5 * unit), 16 * unit
        while size > 3 * unit and (
            size * typeset.widest_word(title, font) > inner.width
            or len(typeset.wrap(title, font, size, inner.width)) * size > 0.215 * page.height
        ):
            size *= 0.96
        lines = typeset.even_lines(title, size, inner.width)
        leading = (1.08 if title.isascii() else 1.3) * size
        texts: list[Item] = [
            _centred(line, inner._replace(y=inner.y + n * leading, height=leading), size, colour)
            for n, (line, colour) in enumerate(zip(lines, cycle((WHITE, _YELLOW))))
        ]
        below = inner.inset(top=len(lines) * leading + 1.5 * unit)
        words, small = subtitle(self.contents, designs), max(4 * unit, LEAST_TYPE)
        more, below = typeset.paragraph(words, below, small, font, 0.5, WHITE)
        plate = room._replace(height=below.y + 3 * unit - room.y)
        if plate.height > 0.5 * page.height:
            raise LabyrinthError("The title and subtitle do not fit on the cover. Shorten them.")
        return [*_plate(plate, self.plate, 4 * unit), *texts, *more], room.inset(top=plate.height)

    def _mascots(self, designs: Sequence[Design], card: Box, room: Box) -> Iterator[Item]:
        """The book's heroes, down both sides of the card."""
        heroes = [*dict.fromkeys(icon for it in designs for icon in blocks.icons_of(it)[:1])]
        size = min(card.x - room.x - 1.5 * self.unit, 15 * self.unit)
        for n, icon in enumerate(heroes[:4] if size > 6 * self.unit else ()):
            x = room.right - size / 2 if n % 2 else room.x + size / 2
            y = card.y + card.height * (0.42, 0.48, 0.76, 0.82)[n]
            colour = (_YELLOW, WHITE)[n in (1, 2)] if self.is_dark else self.plate
            rim = self.plate if self.is_dark and not icon.has_colours else WHITE
            yield Strokes(icon.outline, 1.2 * self.unit, rim, size, x, y)
            yield from icon.items(x, y, size, colour)

    def _badge(self, design: Design, count: int, card: Box, room: Box) -> Iterator[Item]:
        """On an upper corner of the card, the one that is farther from the puzzle and its ends."""
        if self.contents.options.subtitle is None:  # The subtitle then gives the count.
            return
        radius, frame = 9 * self.unit, design.frame("line")
        top, side = frame.inside[: frame.rows // 4 + 1], frame.cols // 4 + 1
        highest = min(frame.ends, key=lambda end: end.y).x / frame.cols
        right = top[:, -side:].mean() - top[:, :side].mean() + highest < 0.5
        x = min(max(card.x + right * card.width, room.x + radius), room.right - radius)
        y = max(card.y, room.y + 1.2 * radius)
        yield from (Disc(x, y, radius + 0.7 * self.unit, self.plate), Disc(x, y, radius, _YELLOW))
        lines = say_count("{count:,} puzzle", "{count:,} puzzles", count).split(maxsplit=1)
        for n, line in enumerate(lines):
            size = typeset.shrunk_to_fit(
                line, fonts.bold(), radius * (0.4 if n else 0.85), 1.5 * radius
            )
            middle = y + radius * (0.42 if n else -0.22) * (len(lines) > 1)
            yield _centred(line, Box(x, middle, 0, 0), size, self.plate)

    def _back(
        self, shown: Sequence[Design], designs: Sequence[Design], page: Box
    ) -> Iterator[Item]:
        unit, (width, height) = self.unit, _BARCODE
        blurb, rest = self._blurb(designs, page)
        x = page.x + _SAFE if right_to_left() else page.right - _SAFE - width
        barcode = Box(x, page.bottom - _SAFE - height, width, height)
        room = rest.inset(unit, 5 * unit, unit, unit)
        side = min(0.47 * room.width, 0.5 * room.height - unit)
        # A card that would reach the barcode is left out.
        spots = [(0, 0, -4), (1, 0.3, 4), (0.12, 1, -2)]
        for design, (across, down, tilt) in zip(shown, spots, strict=False):
            across = 1 - across if right_to_left() else across
            x, y = room.x + across * (room.width - side), room.y + down * (room.height - side)
            card, box = _card(self.contents, design, Box(x, y, side, side), tilt, self.plate)
            box = box.shrunk(-2 * unit)
            if box.bottom < barcode.y or box.right < barcode.x or box.x > barcode.right:
                yield from card
        yield from (*blurb, Fill(barcode, WHITE))
        beside = barcode._replace(x=page.x + _SAFE, width=page.width - 2 * _SAFE)
        beside = beside.inset(**{"left" if right_to_left() else "right": width + unit})
        yield from typeset.footnote(credit(designs), beside, WHITE if self.is_dark else BLACK)[0]

    def _blurb(self, designs: Sequence[Design], page: Box) -> tuple[list[Item], Box]:
        contents, unit, room = self.contents, self.unit, page.shrunk(_SAFE + 2.5 * self.unit)
        firsts = plan.rule_pages(contents, designs)[0][:2]
        lines = contents.options.blurb or [rules(contents, n, designs[n]) for n in firsts]
        for size in (3.4 * unit, 2.8 * unit, 2.3 * unit, 1.9 * unit):
            size, rest, texts = max(size, LEAST_TYPE), room.shrunk(4.5 * unit), list[Item]()
            for n, line in enumerate([contents.title, *lines]):
                look = (size, None, 0.5, WHITE) if n else (1.5 * size, fonts.bold(), 0.5, _YELLOW)
                more, rest = typeset.paragraph(line, rest.inset(top=0.6 * size * bool(n)), *look)
                texts += more
            plate = room._replace(height=rest.y + 4.5 * unit - room.y)
            if plate.height <= (0.34 if size > 2.5 * unit else 0.5) * page.height:
                return [*_plate(plate, self.plate, 4 * unit), *texts], room.inset(top=plate.height)
        raise LabyrinthError("The --blurb does not fit on the back cover. Shorten it.")

    def _spine(self, spine: Box) -> Iterator[Item]:
        words, font = joined(self.contents.title, self.contents.options.author or ""), fonts.bold()
        room, depth, middle = spine.width - 2 * _SPINE_MARGIN, 1 if words.isascii() else 1.25, 0.26
        if room < depth * LEAST_TYPE and _NO_TAILS.fullmatch(words.upper()):
            words, depth, middle = words.upper(), CAP_HEIGHT + 0.02, CAP_HEIGHT / 2
        most = min(room / depth, 9)
        size = typeset.shrunk_to_fit(words, font, most, spine.height - 4 * _SAFE, least=0)
        if size < LEAST_TYPE:
            notes.note("The spine is left without words, which would be under KDP's 7 pt.")
            return
        yield Fill(spine.inset(top=-_BLEED, bottom=-_BLEED), self.plate)
        x, y = spine.x + spine.width / 2 - middle * size, spine.y + spine.height / 2
        yield Text(words, x, y, size, font, 0.5, WHITE, turned=-1)

    def _jpeg(self, path: Path, in_cmyk: Image.Image | None) -> bytes:
        """The user's picture, cropped to the front. One that is `in_cmyk` keeps its inks."""
        inches = (self.size[0] + _BLEED) / INCH, (self.size[1] + 2 * _BLEED) / INCH
        picture = in_cmyk or open_picture(path, side=round(1.5 * _DPI * max(inches)))
        dpi = min(picture.width / inches[0], picture.height / inches[1], _DPI)
        if dpi < 0.95 * _DPI:
            notes.warn(f"{path} gives {dpi:.0f} dpi on the cover, and printers want {_DPI}.")
        size = max(1, round(dpi * inches[0])), max(1, round(dpi * inches[1]))
        picture = ImageOps.fit(picture, size, Image.Resampling.LANCZOS)
        if not in_cmyk:
            picture = on_white(picture).convert("RGB")
        if self.is_for_press and not in_cmyk:
            notes.warn(f"{path} is converted to CMYK for the press, without a colour profile.")
            picture = separated(picture)
        picture.save(packed := io.BytesIO(), "JPEG", quality=92)
        return packed.getvalue()


def _centred(text: str, box: Box, size: float, colour: str) -> Text:
    x, y = box.x + box.width / 2, box.y + (box.height + CAP_HEIGHT * size) / 2
    return Text(text, x, y, size, fonts.bold(), 0.5, colour)


def _without_rgb(item: Item) -> Item:
    if isinstance(item, Strokes | Disc | Text | Fill) and is_rgb(item.colour):
        return replace(item, colour=for_press(item.colour))
    return item


def _cmyk_picture(path: Path) -> Image.Image | None:
    """The picture with its four plates as they are, or None if it is not in CMYK."""
    data = io.BytesIO(read_bytes(path, limits.MAX_PICTURE_BYTES))
    # What is wrong with any other file is for `open_picture` to say.
    with suppress(OSError, Image.DecompressionBombError), warnings.catch_warnings(action="ignore"):
        picture = Image.open(data, formats=("JPEG", "TIFF"))
        if picture.mode == "CMYK" and math.prod(picture.size) <= limits.MAX_PICTURE_PIXELS:
            return ImageOps.exif_transpose(picture)
    return None


def _plate(box: Box, colour: str, radius: float) -> list[Strokes]:
    """A box with round corners: a smaller one, filled, and outlined with a wide line."""
    outline = box.shrunk(min(radius, 0.49 * box.height)).outline()
    width = 2 * min(radius, 0.49 * box.height)
    return [Strokes(outline, 0, colour, filled=True), Strokes(outline, width, colour)]


def _card(
    contents: Contents, design: Design, room: Box, tilt: float, ink: str, is_begun: bool = False
) -> tuple[list[Item], Box]:
    """A puzzle on a tilted white card, and its box when upright. `is_begun` shows its route."""
    frame, edge = design.frame("line"), 0.055 * min(room.width, room.height)
    ends = tuple(replace(end, lettered=False) for end in frame.ends)
    frame = replace(frame, ends=ends, line=min(1.3 * frame.line, frame.widest_line))
    figure = fit(replace(frame, widest_line=math.inf), room.shrunk(edge), Sizing(fonts.bold()))
    box, colours = figure.box.shrunk(-edge), cycle(_BRIGHT)
    box = box.inset(*[min(0, (box.width - min(room.width, 0.8 * box.height)) / 2), 0] * 2)
    drawing = _begun(design, figure.line) if is_begun else design.draw("line", figure.line)
    shadow = box._replace(x=box.x + 0.25 * edge, y=box.y + 0.3 * edge)
    marks, icons = figure.marks(ink), figure.icons(ink)
    is_colour = contents.options.colour and not contents.look.inks.background
    items = [
        *_plate(shadow, ink, edge),
        *_plate(box, WHITE, edge),
        *(blocks.pale_mask(contents, contents.look, design, figure) if is_colour else ()),
        *figure.lines(drawing, ink),
        *marks[: len(marks) - len(icons)],
        *(
            replace(it, colour=next(colours)) if isinstance(it, Strokes) and not it.repeats else it
            for it in icons
        ),
    ]
    return [_tilted(item, box, tilt) for item in items], box


def _begun(design: Design, line: float) -> Drawing:
    solution = design.solve()
    if solution.answer is None or (solution.legend() and (design.body.question.pairs or 0) > 1):
        return Drawing(solution.draw("line", line).lines)
    route = solution.line(design.icons.at[0] if design.icons and design.icons.at else 0)
    crayon = Lines(polyline(route[: max(2, int(_BEGUN * len(route)))]), 0.42, _CRAYON)
    return Drawing((crayon, *design.draw("line", line).lines))


def _tilted(item: Item, about: Box, degrees: float) -> Item:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    centre = np.array([about.x + about.width / 2, about.y + about.height / 2])
    turn = np.array([[cos, sin], [-sin, cos]])
    if isinstance(item, Photo):  # It stays upright.
        middle = np.add(item.box[:2], np.divide(item.box[2:], 2)) - centre
        dx, dy = (middle @ turn - middle).tolist()
        return replace(item, box=item.box.inset(dx, dy, -dx, -dy))
    assert isinstance(item, Strokes | Disc)
    x, y = (((item.x, item.y) - centre) @ turn + centre).tolist()
    if isinstance(item, Disc):
        return replace(item, x=x, y=y)
    lines = item.segments
    turned = np.hstack([lines[:, 0:2] @ turn, lines[:, 2:4] @ turn, lines[:, 4:]])
    return replace(item, segments=turned, x=x, y=y)
