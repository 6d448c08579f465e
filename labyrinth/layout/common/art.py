"""Art on a site: where each piece goes, the room that it leaves, and the credit that it needs."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.inks import BLACK, WHITE, Ink, lightness, mixed
from labyrinth.base.options import lines_of_text
from labyrinth.base.pictures import in_one_ink
from labyrinth.base.units import LEAST_TYPE
from labyrinth.model import emoji, silhouette
from labyrinth.model.design import Design
from labyrinth.model.document import Box, Disc, Item, Photo, Strokes, Text
from labyrinth.model.options import KEPT, WORDS, Placed, split_box
from labyrinth.text import fonts, words

_LEAST_MIDDLE = np.array([(0.38, 0.38), (0.62, 0.62)])  # corners, in shares of a frame's sides
_MOST_STRETCH = 1.25
_LEADING, _LINE_DEPTH = 1.25, 1.2  # of the type size; the depth holds accents and descenders


class Art:
    """The pieces of `--art` on a site: the paper, or a wall, less any bleed."""

    def __init__(self, pieces: Sequence[Placed], site: Box, bleed: float = 0) -> None:
        self._site, self._bleed = site, bleed
        self._boxed = [(str(it.figure), Box(*it.within(*site))) for it in pieces if it.box]
        self._frames = [str(it.figure) for it in pieces if not it.box]

    @property
    def boxes(self) -> list[Box]:
        """What the puzzle and its words must keep clear of."""
        return [box for _, box in self._boxed]

    def room(self, within: Box, gap: float) -> Box:
        """The part of a box that lies in the clear middle of each frame, by at least the gap."""
        for figure in self._frames:
            from labyrinth.model import artwork

            middle = Placed(figure, artwork.read(figure).middle).within(*self._frame_box(figure))
            within = within.common(Box(*middle).shrunk(gap))
        return within

    @property
    def is_framed(self) -> bool:
        return bool(self._frames)

    def items(
        self, ink: str = BLACK, ground: str | None = None, is_cut: bool = False
    ) -> list[Item]:
        """Frames first. For a pen or a cutter it `is_cut`, so that no colour lies on another."""
        items: list[Item] = []
        frames = [(it, self._frame_box(it)) for it in self._frames]
        for index, (figure, box) in enumerate(frames + self._boxed):
            if figure.startswith(WORDS):
                items += _words(figure.removeprefix(WORDS), box, ink)
                continue
            from labyrinth.model import artwork

            art, is_frame = artwork.read(figure), index < len(frames)
            drawn = (art.over if is_frame else art.fitted)(box, ground or WHITE, is_cut)
            stretch = box.width / box.height * art.picture.height / art.picture.width
            if is_frame and max(stretch, 1 / stretch) > _MOST_STRETCH:
                notes.warn(f"the frame {art.name} has other proportions, and is stretched to fit.")
            has_colours = figure.startswith(KEPT) or silhouette.colour_picture(figure)
            # Black would need a plate of its own beside a spot ink.
            takes_ink = not has_colours or (isinstance(ink, Ink) and ink.spot and art.is_grey)
            items += in_tints(drawn, ink) if takes_ink else drawn
        return items

    def _frame_box(self, figure: str) -> Box:
        """A frame that is drawn right to its edges runs on into the bleed."""
        from labyrinth.model import artwork

        art = artwork.read(figure)
        return self._site.shrunk(-self._bleed * (art.drawn == (0, 0, *art.picture.size)))


def checked(piece: Placed) -> Placed:
    """The piece as a design keeps it. One with no box must have room in it for the puzzle."""
    from labyrinth.model import artwork

    figure = artwork.kept(piece.figure)
    is_words = figure.startswith(WORDS)
    if is_words and not lines_of_text(figure).removeprefix(WORDS).strip():
        raise LabyrinthError(f"there are no words after {WORDS}. Write it like {WORDS}EMMA.")
    if not piece.box and not (
        figure.startswith(KEPT) and Box(*artwork.read(figure).middle).holds(_LEAST_MIDDLE).all()
    ):
        name = figure if is_words else artwork.read(figure).name
        raise LabyrinthError(
            f"with no box, {excerpt(name)} would be a frame, but it has no clear middle for the "
            "puzzle. Add @LEFT,TOP,WIDTH,HEIGHT in percent, such as @70,5,25,10."
        )
    return replace(piece, figure=figure)


def credit(
    designs: Iterable[Design], pieces: Sequence[Placed] = (), job: Mapping[str, Any] | None = None
) -> str:
    """The line that a print of these must carry, if it has a built-in colour picture."""
    figures = {str(it.figure) for it in pieces}
    for design in designs:
        figures.update(it.source for it in (design.icons.figures if design.icons else ()))
        for value in map(
            {**design.request, **(job or {})}.get, ("mask", "reveal", "aerial", "tone")
        ):
            listed = value if isinstance(value, list | tuple) else [value]
            figures.update(str(it) for it in listed if isinstance(it, str | Path))
    if any(it.startswith(KEPT) and emoji.OWES_CREDIT in it[:50] for it in figures):
        return emoji.CREDIT
    names = (it for it in figures if not it.startswith((KEPT, WORDS)))
    return emoji.CREDIT * any(silhouette.colour_picture(split_box(it)[0]) for it in names)


def in_tints(items: Iterable[Item], ink: str) -> list[Item]:
    """The items in one ink, each as dark as it was. In black, they turn grey."""
    tint = cache(lambda colour: WHITE if colour == WHITE else mixed(ink, WHITE, lightness(colour)))

    def tinted(item: Item) -> Item:
        if isinstance(item, Photo):
            return replace(item, data=in_one_ink(item.data), ink=ink)
        if isinstance(item, Strokes | Disc | Text):
            return replace(item, colour=tint(item.colour))
        return item

    return list(map(tinted, items))


def clear_boxes(box: Box, taken: Iterable[Box]) -> list[Box]:
    """Each largest box within this one that touches none of those taken. The roomiest is first."""
    free = [box]
    for other in taken:
        parts = [
            part
            for it in free
            for part in (_beside(it, other) if it.meets(other) else [it])
            if min(part.width, part.height) > 0
        ]
        parts = sorted(set(parts), key=lambda it: (-it.area, it))
        free = [
            it
            for n, it in enumerate(parts)
            if not any(math.isclose(larger.common(it).area, it.area) for larger in parts[:n])
        ]
    return free


def _beside(box: Box, other: Box) -> list[Box]:
    return [
        box.inset(right=box.right - other.x),
        box.inset(left=other.right - box.x),
        box.inset(bottom=box.bottom - other.y),
        box.inset(top=other.bottom - box.y),
    ]


def _words(text: str, box: Box, ink: str) -> list[Item]:
    """Centred, and as large as the box allows."""
    lines, font = words.lines(lines_of_text(text)), fonts.bold()
    depth = _LEADING * (len(lines) - 1) + _LINE_DEPTH
    size = min(box.height / depth, box.width / max(font.width(line, 1) for line in lines))
    if size < 0.999 * LEAST_TYPE:
        raise LabyrinthError(
            f"--art: in its box, {excerpt(text)} would be under 7 pt. Enlarge the box, or break "
            r"the line with \n."
        )
    first = box.y + (box.height - depth * size) / 2 + 0.95 * size
    return [
        Text(line, box.x + box.width / 2, first + row * _LEADING * size, size, font, 0.5, ink)
        for row, line in enumerate(lines)
    ]
