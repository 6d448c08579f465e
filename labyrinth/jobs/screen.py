"""A puzzle on a screen: the solver's page, and the picture in a notebook."""

import math
from typing import TYPE_CHECKING

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.formats import svg
from labyrinth.layout.common.figure import Figure, Sizing, fit
from labyrinth.model.design import Design
from labyrinth.model.document import WHITE, Box, Document, Fill, Sheet
from labyrinth.text import fonts

if TYPE_CHECKING:
    from labyrinth.hunt.lock import Lock

_PITCH = 8.0  # Screens zoom, so this sets only the proportion of type to tile.
_NOTEBOOK_SIDE = 160.0


def check_size(design: Design, style: str) -> None:
    if (tiles := design.frame(style).inside.size) > limits.MAX_PAGE_TILES:
        raise LabyrinthError(
            f"A solver's page of {tiles:,} tiles is past the limit of {limits.MAX_PAGE_TILES:,}. "
            "Use a smaller puzzle, or write PDF or SVG."
        )


def solver_page(design: Design, style: str, font: fonts.Font, lock: "Lock | None" = None) -> bytes:
    """The self-contained page. Without a lock of its own, it only confirms the answer."""
    from labyrinth.hunt import page
    from labyrinth.hunt.lock import seal_check

    check_size(design, style)
    answers = design.solve().accepted()
    if lock is None and answers:
        lock = seal_check(answers, design.paths, design.identity())
    markup, figure = _picture(design, style, font, scale=1)
    wording = design.wording()
    return page.solver_page(
        svg=markup,
        puzzle_id=design.id,
        title=wording.title,
        instructions=wording.instructions,
        grid=page.PageGrid(figure.frame.cols, figure.frame.rows, figure.x, figure.y, figure.pitch),
        entry=next(reversed(answers), "route"),
        paths=design.paths,
        lock=lock,
    ).encode()


def notebook_picture(design: Design) -> str | None:
    frame = design.frame("line")
    if frame.inside.size > limits.MAX_PAGE_TILES:
        return None
    scale = min(1, _NOTEBOOK_SIDE / (_PITCH * (max(frame.cols, frame.rows) + 4)))
    return _picture(design, "line", fonts.bold(), scale)[0]


def _picture(design: Design, style: str, font: fonts.Font, scale: float) -> tuple[str, Figure]:
    frame, sizing = (
        design.frame(style),
        Sizing(font, largest_label=math.inf, largest_pitch=_PITCH, ruled=True),
    )
    # The first fit, in ample room, finds the size that the second fills.
    covered = fit(
        frame, Box(0, 0, _PITCH * (frame.cols + 20), _PITCH * (frame.rows + 20)), sizing
    ).box
    whole = Box(0, 0, covered.width + _PITCH, covered.height + _PITCH)
    figure = fit(frame, whole, sizing)
    items = (Fill(whole, WHITE), *figure.items(design.draw(style, figure.line)), *figure.rulers())
    return "".join(
        svg.markup(Document((Sheet(whole.width, whole.height, items),), None), scale)
    ), figure
