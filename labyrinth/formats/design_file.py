"""Writing the design file: a versioned JSON envelope round each kind's own fields."""

import json
from typing import BinaryIO

from labyrinth.model.design import Design

FORMAT, VERSION = "labyrinth", 3


def write(design: Design, file: BinaryIO) -> None:
    file.write(dumps(design).encode())


def dumps(design: Design) -> str:
    """One field a line, and one row of the grid a line, so that files compare well."""
    optional = {
        "title": design.title,
        "seed": design.seed,
        "request": dict(sorted(design.request.items())) or None,
        "icons": design.icons and design.icons.written(),
    }
    fields = {"format": FORMAT, "version": VERSION, "kind": design.kind}
    fields |= {name: it for name, it in optional.items() if it is not None} | design.body.fields()
    fields |= {"flow": design.flow.fields()} if design.flow else {}
    lines = []
    for name, value in fields.items():
        is_grid = isinstance(value, list) and bool(value) and isinstance(value[0], str)
        lines.append(
            f'"{name}": {json.dumps(value, ensure_ascii=False, indent=1 if is_grid else None)}'
        )
    return "{\n" + ",\n".join(lines) + "\n}\n"
