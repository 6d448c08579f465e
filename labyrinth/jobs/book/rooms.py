"""The room on a book's page: what the margins, the gutter and any art leave."""

from collections.abc import Sequence
from typing import NamedTuple

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import Paper
from labyrinth.jobs.book.contents import Contents
from labyrinth.layout.common.art import Art, clear_boxes
from labyrinth.model.document import Box
from labyrinth.model.options import Placed
from labyrinth.text.words import right_to_left

_FOOTER = 7.0  # mm at the bottom of the printable area, for the page number
_GAP = 3.0  # between art and all else
_LEAST_FOOT = 0.5  # of the page's width


class Room(NamedTuple):
    body: Box
    foot: Box
    taken: list[Box]  # by art, which may lie within the body
    art: tuple[Art, Art]  # the frames, and the pieces in boxes


def is_on_right(page: int) -> bool:
    """A book that is read from the right has its odd pages on the left."""
    return bool(page % 2) != right_to_left()


def room_on(
    contents: Contents,
    gutter: float,
    page: int = 1,
    pieces: Sequence[Placed] = (),
    paper: Paper | None = None,
) -> Room:
    """On a page with these pieces of art. The `paper` is the book's, unless it is given."""
    paper, bleed = paper or contents.paper, contents.bleed
    whole = Box(bleed, bleed, paper.width, paper.height)
    area = contents.printer.area(paper, gutter, is_on_right(page))
    area = area.inset(bleed, bleed, -bleed, -bleed)
    is_kdp = contents.options.printer == "kdp"  # It takes no ink in the margins.
    frames = Art([it for it in pieces if not it.box], area if is_kdp else whole, bleed)
    boxed = Art([it for it in pieces if it.box], whole, bleed)
    if is_kdp:
        _check_within(boxed.boxes, contents.printer.area(paper, gutter, True), paper)
    area, taken = frames.room(area, _GAP), [it.shrunk(-_GAP / 2) for it in boxed.boxes]
    wide = (it for it in clear_boxes(area, taken) if it.width >= _LEAST_FOOT * area.width)
    lowest = max((it for it in wide if it.height > _FOOTER), key=lambda it: it.bottom, default=None)
    if lowest is None:
        raise LabyrinthError("--art leaves no room on the page. Give it smaller boxes.")
    foot = lowest.inset(top=lowest.height - _FOOTER)
    return Room(area._replace(height=foot.y - area.y), foot, taken, (frames, boxed))


def _check_within(boxes: Sequence[Box], area: Box, paper: Paper) -> None:
    """The gutter is on either side in turn, so both must leave room for it."""
    across, down = 100 * area.x / paper.width, 100 * area.y / paper.height
    safe = area._replace(width=paper.width - 2 * area.x)
    if any(safe.common(it).area < 0.999 * it.area for it in boxes):
        raise LabyrinthError(
            "A box of --art reaches into KDP's margins. Keep it at least "
            f"{int(across) + 1}% from the sides, and {int(down) + 1}% from the top and foot."
        )
