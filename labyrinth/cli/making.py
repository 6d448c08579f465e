"""The commands that write a puzzle and its keys: one for each kind, and render."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from labyrinth.base import notes
from labyrinth.cli.common import (
    command,
    file_lines,
    flags,
    force_flag,
    json_flag,
    output_flag,
    preset_flag,
    say,
)
from labyrinth.jobs import load
from labyrinth.jobs.request import to_draw, to_make
from labyrinth.layout import SECTIONS
from labyrinth.model.design import figure_line
from labyrinth.model.kind import Kind
from labyrinth.model.options import GRID_ONLY, GridOptions

if TYPE_CHECKING:
    from labyrinth.jobs.publish import Published

_HEADLINE = ("paths", "score", "shortest", "moves", "decisions", "dead_ends", "circuits", "turns")
_OUTPUT = output_flag(
    "The puzzle: .pdf, .svg, .png, .html or .dxf; .txt for a maze; .geojson, .kml, .gpx, "
    ".zip or .csv for a field; .json to draw nothing. Default: a PDF named after its ID."
)


def _drawing_flags(function: Any) -> Any:
    for section, parts in reversed(SECTIONS.items()):
        function = flags(section, *parts)(function)
    return function


def maker(kind: Kind) -> click.Command:
    examples = (f"labyrinth {kind.command} {example}".rstrip() for example in kind.examples)

    @command(*examples, name=kind.command, help=kind.summary)
    @_OUTPUT
    @preset_flag
    @force_flag
    @json_flag
    @flags("Puzzle", GridOptions, kind.options, hidden=() if kind.size_for else GRID_ONLY)
    @_drawing_flags
    def make(
        output: Path | None, preset: str | None, force: bool, as_json: bool, **given: Any
    ) -> None:
        request = to_make(kind, given, preset, output.suffix if output else ".pdf")
        from labyrinth.jobs.publish import create

        _report(create(request, output, force), as_json)

    return make


@command(
    "labyrinth render out/small.json --paper letter --style ribbon -o out/colouring.pdf",
    "labyrinth render out/small.json --width 2m --panels a3 -o out/poster.pdf",
)
@click.argument("design_path", metavar="DESIGN")
@_OUTPUT
@preset_flag
@force_flag
@json_flag
@_drawing_flags
def render(
    design_path: str,
    output: Path | None,
    preset: str | None,
    force: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Draw a saved design again, at any scale and in any format."""
    from labyrinth.jobs.publish import redraw

    design = load.read(design_path)
    request = to_draw(design, given, preset, output.suffix if output else ".pdf")
    _report(redraw(request.reading(design_path), design, output, force), as_json)


def _report(published: "Published", as_json: bool) -> None:
    design, solution = published.design, published.design.solve()
    cols, rows = design.size
    result = {
        "id": design.id,
        "kind": design.kind,
        "cols": cols,
        "rows": rows,
        "files": [str(path) for path in published.files],
        "secret_files": [str(path) for path, secret in published.files.items() if secret],
        "answer": solution.answer,
        "sha256": solution.sha256,
        **({"message": solution.message} if solution.message else {}),
        **({"winner": solution.winner} if solution.winner else {}),
        **({"reveal": list(design.reveal)} if design.reveal else {}),
        **solution.figures,
        **published.report,
        "notes": notes.so_far(),
    }
    headline = {name: value for name, value in solution.figures.items() if name in _HEADLINE}
    lines = [f"Puzzle {design.id}: {design.kind}, {cols}x{rows}. {figure_line(headline)}"]
    lines += [*notes.so_far(), *file_lines(published.files)]
    if any(published.files.values()):
        lines.append("The secret files give the answer away: keep them from solvers.")
    say(as_json, result, lines)
