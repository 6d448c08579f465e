"""Opening a design file."""

import json
import os
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.files import PathLike, read_text
from labyrinth.base.options import declared, lines_of_text, text
from labyrinth.formats.design_file import FORMAT, VERSION
from labyrinth.kinds import KINDS
from labyrinth.layout import DRAWING
from labyrinth.model.design import Design


def loads(written: str, name: str = "The design") -> Design:
    try:
        fields = json.loads(written)
    except (ValueError, RecursionError) as error:
        where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise LabyrinthError(
            f"{name} is damaged or is not a design: it is not valid JSON{where}. "
            "Give the .json file that was saved with the puzzle."
        ) from None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise LabyrinthError(
            f"{name} is not a labyrinth design. Give the .json file that was saved with the puzzle."
        )
    version = fields.get("version")
    if type(version) is int and version > VERSION:
        raise LabyrinthError(
            f"{name} has the newer format version {excerpt(version)}; "
            f"this program reads up to version {VERSION}. "
            "Upgrade labyrinth."
        )
    try:
        if type(version) is not int or version < 1:
            raise LabyrinthError(f"its version is {excerpt(version)}")
        return _design(fields if version >= 3 else _migrated(fields))
    except LabyrinthError as error:
        raise LabyrinthError(
            f"{name} is damaged: {str(error).rstrip('.')}. Restore it from a copy."
        ) from None


def read(path: PathLike) -> Design:
    if Path(path).suffix.lower() in (".pdf", ".svg", ".png", ".html"):
        raise LabyrinthError(
            f"{path} is a drawing, not a design. Give the .json file that was saved with it."
        )
    design = loads(read_text(path, limits.MAX_DESIGN_BYTES), str(path))
    # A design that has been handed on finds its font beside itself.
    font = Path(path).with_name(PureWindowsPath(str(design.request.get("font"))).name or "?")
    if "font" in design.request and os.path.isfile(font):
        return replace(design, request={**design.request, "font": str(font.absolute())})
    return design


def _design(fields: dict[str, Any]) -> Design:
    kind, request = fields.get("kind"), fields.pop("request", {})
    if not isinstance(kind, str) or kind not in KINDS:
        raise LabyrinthError(f"its kind is {excerpt(kind)}, not {' or '.join(KINDS)}")
    if not (isinstance(request, dict) and isinstance(fields.get("settings", {}), dict)):
        raise LabyrinthError("'request' and 'settings' must be objects")
    title, seed, icons, flow = (fields.pop(it, None) for it in ("title", "seed", "icons", "flow"))
    fields.pop("stamp", None)
    design = Design(
        KINDS[kind].read(fields),
        None if title is None else lines_of_text(title),
        None if seed is None else text(seed),
        request,
    )
    if flow is not None:
        from labyrinth.model.flow import Flow

        design = replace(design, flow=Flow.read(design.body, flow))
    if icons is None:
        return design
    from labyrinth.jobs.races import stored_icons

    return replace(design, icons=stored_icons(design, icons))


def _migrated(fields: dict[str, Any]) -> dict[str, Any]:
    """Versions 1 and 2 have no request, and keep their site and colours among their settings."""
    if not isinstance(settings := fields.get("settings"), dict):
        return fields
    request = {name: it for name, it in settings.items() if name in declared(*DRAWING)}
    own = {name: it for name, it in settings.items() if name not in request}
    return fields | {"request": request, "settings": own}
