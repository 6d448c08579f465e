"""Solving a design, a design file, or someone's own maze, and writing the solution."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, flag_name
from labyrinth.formats import FORMATS
from labyrinth.jobs import applies, load, render
from labyrinth.jobs.names import Name
from labyrinth.jobs.request import to_draw
from labyrinth.kinds import KINDS
from labyrinth.layout.common.options import SheetOptions
from labyrinth.model.design import Design
from labyrinth.model.kind import Kind, Solved


def open_design(source: Any, flags: Mapping[str, object]) -> Design:
    kind, source, choices = _opened(source, flags)
    design: Design = kind.open(source, choices) if kind.open else source
    return design


def solve(source: Any, flags: Mapping[str, object]) -> Solved:
    kind, source, choices = _opened(source, flags)
    return kind.solve(source, choices)


def solve_to(
    source: Path, flags: Mapping[str, object], path: Path | None, drawing: Mapping[str, object]
) -> tuple[Solved, list[Path]]:
    """The solution, and the file of it if there was anything to write."""
    choices = Choices(applies.accepted(drawing, [SheetOptions]))
    if path is None:
        for unused in sorted(choices.flags):
            raise LabyrinthError(f"{flag_name(unused)} applies to a drawing. Add -o FILE.")
        return solve(source, flags), []
    options, suffix = choices.of(SheetOptions), path.suffix.lower()
    pictures = [known for known, format in FORMATS.items() if "document" in format.writers]
    known = {*pictures}.union(*(kind.solved_suffixes for kind in KINDS.values()))
    if suffix not in (*known, source.suffix.lower()):
        nearest = applies.nearest_format(suffix, known)
        raise LabyrinthError(f"A solution cannot be written as '{suffix}'. {nearest}")
    solved = solve(source, flags)
    design, name = solved.design, Name(path, (source, options.font or source))
    check = partial(name.check_alone, key_to=None if solved.hint else design.id)
    check()
    if not solved.worth_writing(suffix):
        return solved, []
    content, unused_flags = solved.content(suffix), choices.flags
    if content is None and suffix in pictures:
        shown, format = solved.hint or solved.solution, FORMATS[suffix]
        if options.bare:
            content = render.key_beside(
                to_draw(design, drawing, None, suffix), design, shown, format
            )
        else:
            content = render.key(design, shown, format, options, solved.hint is not None)
        unused_flags = applies.lacked_by(format)
    elif content is None and suffix == ".json" and KINDS[design.kind].open:
        content = partial(FORMATS[suffix].writers["design"], design)
    elif content is None:
        raise LabyrinthError(
            f"This solution cannot be written as {suffix}. Use .pdf, .svg or .png."
        )
    applies.idle(choices, dict.fromkeys(unused_flags, f"in this {suffix} file"))
    name.write({path: content}, check)
    return solved, [path]


def _opened(source: Any, flags: Mapping[str, object]) -> tuple[Kind, Any, Choices]:
    flags = applies.accepted(flags, [part for kind in KINDS.values() for part in kind.solving])
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in (".json", ".html"):
        source = load.read(source)
    readers = (kind for kind in KINDS.values() if kind.open)
    kind = KINDS[source.kind] if isinstance(source, Design) else next(readers)
    applies.check_solving(kind, flags)
    return kind, source, Choices(flags)
