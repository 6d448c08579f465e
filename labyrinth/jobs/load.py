"""Opening a design file."""

import json
from pathlib import Path

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.files import PathLike, read_text
from labyrinth.formats.design_file import FORMAT, VERSION
from labyrinth.jobs.icons import with_stored_icons
from labyrinth.kinds import KINDS
from labyrinth.model.design import Design


def loads(text: str, name: str = "The design") -> Design:
    try:
        fields = json.loads(text)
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
        kind = fields.get("kind")
        if not isinstance(kind, str) or kind not in KINDS:
            raise LabyrinthError(f"its kind is {excerpt(kind)}, not {' or '.join(KINDS)}")
        icons = fields.pop("icons", None)
        design = KINDS[kind].read(fields)
        return design if icons is None else with_stored_icons(design, icons)
    except LabyrinthError as error:
        raise LabyrinthError(
            f"{name} is damaged: {str(error).rstrip('.')}. Restore it from a copy."
        ) from None


def read(path: PathLike) -> Design:
    if Path(path).suffix.lower() in (".pdf", ".svg", ".png", ".html"):
        raise LabyrinthError(
            f"{path} is a drawing, not a design. Give the .json file that was saved with it."
        )
    return loads(read_text(path, limits.MAX_DESIGN_BYTES), str(path))
