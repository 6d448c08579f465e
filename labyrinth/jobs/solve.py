"""Solving a design, a design file, or someone's own maze, and writing the solution."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, flag_name, offered
from labyrinth.formats import FORMATS, nearest_format
from labyrinth.jobs import load
from labyrinth.jobs.destination import KEY, Destination, Output
from labyrinth.jobs.request import accepted, to_draw
from labyrinth.kinds import KINDS
from labyrinth.model.design import Design
from labyrinth.model.kind import Kind, Solved

_PICTURES = [suffix for suffix, format in FORMATS.items() if "document" in format.writers]


def open_design(source: Any, flags: Mapping[str, object]) -> Design:
    kind, source, choices = _opened(source, flags)
    design: Design = kind.open(source, choices) if kind.open else source
    return design


def solve(source: Any, flags: Mapping[str, object]) -> Solved:
    kind, source, choices = _opened(source, flags)
    return kind.solve(source, choices)


def solve_to(
    source: Path,
    flags: Mapping[str, object],
    path: Path | None,
    drawing: Mapping[str, object],
    force: bool = False,
) -> tuple[Solved, list[Path]]:
    """The solution, and the file of it if there was anything to write."""
    drawing = {name: value for name, value in drawing.items() if value is not None}
    if path is None:
        for unused in sorted(drawing):
            raise LabyrinthError(f"{flag_name(unused)} applies to a drawing. Add -o FILE.")
        return solve(source, flags), []
    suffix = path.suffix.lower()
    known = {*_PICTURES}.union(*(kind.solved_suffixes for kind in KINDS.values()))
    if suffix not in (*known, source.suffix.lower()):
        nearest = nearest_format(suffix, known)
        raise LabyrinthError(f"A solution cannot be written as '{suffix}'. {nearest}")
    solved = solve(source, flags)
    if not solved.worth_writing(suffix):
        return solved, []
    inputs = source, Path(str(drawing.get("font", source)))
    Destination(path, inputs, force).write(
        solved.design.id, {path: _output(solved, suffix, drawing)}
    )
    return solved, [path]


def _output(solved: Solved, suffix: str, drawing: Mapping[str, object]) -> Output:
    from labyrinth.jobs import publish, render

    design, content = solved.design, solved.content(suffix)
    if content is None and suffix in _PICTURES:
        # A key is never cut into panels, and has a resolution only if it is made of pixels.
        flags = {"panels": "none", "roll": "none", **drawing}
        request = to_draw(design, flags, None, ".json")
        if request.sheet.sheet != to_draw(design, {}, None, ".json").sheet.sheet:
            request = request.with_values(art=None, margin=None)  # They were for the other paper.
        if "pixels" not in FORMATS[suffix].offers:
            request.idle("dpi", f"in this {suffix} file")
        if "pages" not in FORMATS[suffix].offers:
            request.idle("pdfx", f"in this {suffix} file")
        shown = solved.hint or solved.solution
        content = render.key(request, design, shown, FORMATS[suffix], solved.hint is not None)
        return Output(content, "hint" if solved.hint else KEY)
    unused = Choices(drawing, typed=frozenset(drawing))
    for name in sorted(drawing):
        unused.idle(name, f"in this {suffix} file")
    if content is not None:
        return Output(content, "solution")
    if suffix == ".json" and KINDS[design.kind].open:
        return publish.design_output(design)
    raise LabyrinthError(f"This solution cannot be written as {suffix}. Use .pdf, .svg or .png.")


def _opened(source: Any, flags: Mapping[str, object]) -> tuple[Kind, Any, Choices]:
    flags = accepted(flags, [part for kind in KINDS.values() for part in kind.solving])
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in (".json", ".html"):
        source = load.read(source)
    readers = (kind for kind in KINDS.values() if kind.open)
    kind = KINDS[source.kind] if isinstance(source, Design) else next(readers)
    for name in sorted(flags.keys() - offered(*kind.solving).keys()):
        other = next(it for it in KINDS.values() if name in offered(*it.solving))
        own = ", ".join(map(flag_name, sorted(offered(*kind.solving)))) or "none"
        raise LabyrinthError(
            f"{flag_name(name)} applies to a {other.name} puzzle, and this is a {kind.name} "
            f"one. Its flags are {own}."
        )
    return kind, source, Choices(flags)
