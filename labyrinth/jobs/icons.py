"""Icons on a puzzle that is being made, or read from its file."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import flag_name, names
from labyrinth.model.design import Design
from labyrinth.model.kind import Draft
from labyrinth.model.options import GridOptions

if TYPE_CHECKING:
    from labyrinth.jobs.request import Request


def draft(request: "Request", plain: Callable[["Request"], Draft]) -> Draft:
    from labyrinth.model.icons import read_icon
    from labyrinth.model.pictured import pictured

    try:
        icons = [read_icon(figure) for figure in request.of(GridOptions).icons or ()]
    except LabyrinthError as error:
        raise LabyrinthError(f"--icons: {str(error).removeprefix('--icons: ')}") from None
    if request.layout.walked:
        notes.warn("--icons does nothing on a field, whose entrances have signs.")
        return plain(request)
    if "paths" in names([request.kind.options]):
        for name in sorted(request.values.keys() & {"message", "reveal"}):
            if name in request.flags and "icons" not in request.flags:  # A preset's give way.
                return plain(request)
            raise LabyrinthError(
                f"--icons and {flag_name(name)} each say which lines to follow. Give one."
            )
        if not request.values.keys() & {"paths", "matching"}:
            request = replace(request, values={**request.values, "paths": len(icons) - 1})
    blank, finish = plain(request)
    return Draft(pictured(blank, icons, is_blank=True), lambda seed: pictured(finish(seed), icons))


def with_stored_icons(design: Design, written: object) -> Design:
    from labyrinth.model.pictured import from_fields

    return from_fields(design, written)
