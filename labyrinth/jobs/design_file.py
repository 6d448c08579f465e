"""The design file: a versioned JSON envelope round each kind's own fields."""

import json
from pathlib import Path

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.files import PathLike, read_text
from labyrinth.model.design import Design

FORMAT, VERSION = "labyrinth", 1


def dumps(design: Design) -> str:
    """One field a line, and one row of the grid a line, so that files compare well."""
    fields = {"format": FORMAT, "version": VERSION, "kind": design.kind, **design.fields()}
    lines = []
    for name, value in fields.items():
        is_grid = isinstance(value, list) and bool(value) and isinstance(value[0], str)
        lines.append(
            f'"{name}": {json.dumps(value, ensure_ascii=False, indent=1 if is_grid else None)}'
        )
    return "{\n" + ",\n".join(lines) + "\n}\n"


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
            f"this program reads version {VERSION}. "
            "Upgrade labyrinth."
        )
    try:
        if type(version) is not int or version != VERSION:
            raise LabyrinthError(f"its version is {excerpt(version)}")
        if fields.get("kind") == "spaghetti":
            from labyrinth.kinds.spaghetti.stored import from_fields

            return from_fields(fields)
        if fields.get("kind") == "maze":
            from labyrinth.kinds.maze.design import Maze

            return Maze.from_fields(fields)
        raise LabyrinthError(f"its kind is {excerpt(fields.get('kind'))}, not spaghetti or maze")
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
