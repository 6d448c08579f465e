"""The design file: a versioned JSON envelope round each kind's own fields."""

import json
from typing import BinaryIO

from labyrinth.model.design import Design

FORMAT, VERSION = "labyrinth", 2  # the newest version


def write(design: Design, file: BinaryIO) -> None:
    file.write(dumps(design).encode())


def dumps(design: Design) -> str:
    """One field a line, and one row of the grid a line, so that files compare well."""
    fields = {"format": FORMAT, "version": design.version, "kind": design.kind, **design.fields()}
    lines = []
    for name, value in fields.items():
        is_grid = isinstance(value, list) and bool(value) and isinstance(value[0], str)
        lines.append(
            f'"{name}": {json.dumps(value, ensure_ascii=False, indent=1 if is_grid else None)}'
        )
    return "{\n" + ",\n".join(lines) + "\n}\n"
