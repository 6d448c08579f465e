"""The commands that make things: one for each kind of puzzle, render, book and studio."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from labyrinth.base import notes
from labyrinth.base.errors import plural
from labyrinth.base.options import file_path, offered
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
from labyrinth.jobs.book.options import DRAWING, MAKING, BookOptions
from labyrinth.jobs.destination import Destination
from labyrinth.jobs.request import to_draw, to_make
from labyrinth.layout import SECTIONS
from labyrinth.model.body import figure_line
from labyrinth.model.kind import Kind
from labyrinth.model.options import GridOptions

if TYPE_CHECKING:
    from labyrinth.jobs.publish import Published

# A browser keeps settings by port, so the same one each time brings them back.
_USUAL_PORT = 8642
_HEADLINE = ("paths", "score", "shortest", "moves", "decisions", "dead_ends", "circuits", "turns")
_OUTPUT = output_flag(
    "The puzzle: .pdf, .svg, .png, .html or .dxf. Also .txt for a maze; .geojson, .kml, .gpx, "
    ".zip or .csv for a field; .json to draw nothing. Default: a PDF named after its ID."
)


def _drawing_flags(function: Any) -> Any:
    for section, parts in reversed(SECTIONS.items()):
        function = flags(section, offered(*parts))(function)
    return function


def maker(kind: Kind) -> click.Command:
    examples = (f"labyrinth {kind.command} {example}".rstrip() for example in kind.examples)
    making = offered(GridOptions, kind.options)

    @command(*examples, name=kind.command, help=kind.summary)
    @_OUTPUT
    @preset_flag
    @force_flag
    @json_flag
    @flags("Puzzle", making, hidden=making.keys() - kind.takes())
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
    """Draw a saved design again: as it was made, or with changes."""
    from labyrinth.jobs.publish import default_name, redraw

    design = load.read(design_path)
    request = to_draw(design, given, preset, output.suffix if output else ".pdf")
    named = Destination(output or default_name(design), (Path(design_path),), force)
    _report(redraw(request, design, named, save_design=False), as_json)


@command(
    "labyrinth book --preset kdp --count 50 -o out/book.pdf",
    'labyrinth book --preset kids --title "My First Mazes" --cover -o out/kids.pdf',
    "labyrinth book --preset class-set --count 28 --difficulty easy -o out/class.pdf",
)
@click.argument("description", metavar="[BOOK.toml]", required=False)
@output_flag("The book, a PDF.", required=True)
@preset_flag
@force_flag
@json_flag
@flags("Book", offered(BookOptions))
@flags("Puzzles", MAKING)
@flags("Drawing", DRAWING)
def book(
    description: str | None,
    output: Path,
    preset: str | None,
    force: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Make a book of puzzles with answers, or a class set."""
    from labyrinth.jobs.book.contents import read_contents
    from labyrinth.jobs.book.press import print_book

    printed = print_book(read_contents(given, preset, description), output, force)
    result = {
        "files": [str(path) for path in printed.files],
        "puzzles": printed.puzzles,
        "pages": printed.pages,
        "notes": notes.so_far(),
    }
    shown = {
        path if path.parent == output.parent else path.parent: secret
        for path, secret in printed.files.items()
    }
    headline = f"Book: {plural(printed.puzzles, 'puzzle')} on {plural(printed.pages, 'page')}."
    say(as_json, result, [headline, *notes.so_far(), *file_lines(shown)])


@command("labyrinth studio", "labyrinth studio out/small.json")
@click.argument("design", required=False)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=_USUAL_PORT,
    metavar="N",
    help=f"Listen here; 0 is any free port. Default: {_USUAL_PORT}.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def studio(design: str | None, port: int, no_browser: bool) -> None:
    """Design a labyrinth in the browser, while looking at it. DESIGN may be a preset too."""
    from labyrinth.studio.server import serve

    opened: Path | None = None if design is None else file_path(design)
    serve(opened, port, not no_browser)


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
        **solution.findings,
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
