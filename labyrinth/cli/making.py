"""The commands that write a puzzle and its keys: generate, maze and render."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from labyrinth.cli.common import (
    command,
    figure_line,
    file_lines,
    flags,
    json_flag,
    output_flag,
    preset_flag,
    say,
)
from labyrinth.jobs.settings import DRAWING, LayoutChoice, Settings
from labyrinth.kinds.maze.options import MazeOptions
from labyrinth.kinds.spaghetti.options import SpaghettiOptions
from labyrinth.layout.common.options import ExtentOptions, InkOptions, PageOptions, SheetOptions
from labyrinth.layout.field.options import FieldOptions
from labyrinth.layout.mural.options import MuralOptions
from labyrinth.model.options import GridOptions

if TYPE_CHECKING:
    from labyrinth.jobs.publish import Published
    from labyrinth.model.design import Design

_HEADLINE = ("paths", "score", "shortest", "moves", "decisions", "dead_ends")
_OUTPUT = output_flag(
    "The puzzle: .pdf, .svg, .png, .html or .dxf; .txt for a maze; .geojson, .kml, .gpx or .csv "
    "for a field; .json to draw nothing. Default: a PDF named after the puzzle's ID."
)
_FORCE = click.option("--force", is_flag=True, help="Replace a different design of the same name.")


def _drawing_flags(function: Any) -> Any:
    for decorate in (
        flags("Field", FieldOptions),
        flags("Mural", MuralOptions),
        flags("Mural or field", ExtentOptions),
        flags("Drawing", LayoutChoice, SheetOptions, PageOptions, InkOptions),
    ):
        function = decorate(function)
    return function


@command(
    "labyrinth generate",
    "labyrinth generate --size 20x26 --paths 15 --seed demo -o out/small.pdf",
    "labyrinth generate --preset mural --width 6m --height 2.4m -o out/wall.pdf",
    'labyrinth generate --message "OPEN SESAME" -o out/hunt.pdf',
)
@_OUTPUT
@preset_flag
@_FORCE
@json_flag
@flags("Puzzle", GridOptions, SpaghettiOptions)
@_drawing_flags
def generate(
    output: Path | None, preset: str | None, force: bool, as_json: bool, **given: Any
) -> None:
    """Make a spaghetti labyrinth and its answer key."""
    settings = Settings(given, (GridOptions, SpaghettiOptions, *DRAWING), preset)
    inputs = [settings.of(GridOptions).mask, settings.of(SpaghettiOptions).matching]
    from labyrinth.jobs.make import make_spaghetti

    _report(_create(make_spaghetti, settings, output, force, inputs), as_json)


@command(
    "labyrinth maze --size 20x26 --algorithm wilson -o out/maze.pdf",
    "labyrinth maze --difficulty child -o out/easy.png",
    "labyrinth maze --size 12x6 -o out/text.txt",
)
@_OUTPUT
@preset_flag
@_FORCE
@json_flag
@flags("Puzzle", GridOptions, MazeOptions)
@_drawing_flags
def maze(output: Path | None, preset: str | None, force: bool, as_json: bool, **given: Any) -> None:
    """Make a rectangular maze and its answer key."""
    settings = Settings(given, (GridOptions, MazeOptions, *DRAWING), preset)
    from labyrinth.jobs.make import make_maze

    _report(_create(make_maze, settings, output, force, [settings.of(GridOptions).mask]), as_json)


@command(
    "labyrinth render out/small.json --paper letter --style ribbon -o out/colouring.pdf",
    "labyrinth render out/small.json --width 2m --panels a3 -o out/poster.pdf",
)
@click.argument("design_path", metavar="DESIGN")
@_OUTPUT
@preset_flag
@json_flag
@_drawing_flags
def render(
    design_path: str, output: Path | None, preset: str | None, as_json: bool, **given: Any
) -> None:
    """Draw a saved design again, at any scale and in any format."""
    settings = Settings(given, DRAWING, preset)
    from labyrinth.jobs import design_file
    from labyrinth.jobs.output import Output
    from labyrinth.jobs.publish import check_destination, publish

    design = design_file.read(design_path)
    settings.recall(design.settings)
    target = Output(settings, output.suffix if output else ".pdf")
    design = design.changed(title=target.layout.options.title)
    path = output or _name_for(design)
    check_destination(path, [])
    target.check(design)
    published = publish(design, target, path, save_design=False)
    made_for = design.settings.get("layout")
    if made_for in ("mural", "field") and not preset and settings.layout == "page":
        published.notes.append(
            f"This design was made for a {made_for}; --layout {made_for} draws it at that size."
        )
    _report(published, as_json)


def _create(
    make: "Callable[..., Design]",
    settings: Settings,
    path: Path | None,
    force: bool,
    inputs: list[Path | None],
) -> "Published":
    from labyrinth.jobs.output import Output
    from labyrinth.jobs.publish import check_destination, check_unclaimed, publish

    output = Output(settings, path.suffix if path else ".pdf")
    check_destination(path or Path("labyrinth.pdf"), [given for given in inputs if given], force)
    if path and not force:
        check_unclaimed(path, settings.of(GridOptions).seed)
    design = make(settings, output.layout, output.check)
    return publish(design, output, path or _name_for(design), save_design=True, force=force)


def _name_for(design: "Design") -> Path:
    return Path(f"{'maze' if design.kind == 'maze' else 'labyrinth'}-{design.id}.pdf")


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
        **solution.figures,
        **published.report,
        "notes": published.notes,
    }
    headline = {name: value for name, value in solution.figures.items() if name in _HEADLINE}
    lines = [
        f"Puzzle {design.id}: {design.kind}, {cols}x{rows}. {figure_line(headline)}",
        *published.notes,
    ]
    lines += file_lines(published.files)
    if any(published.files.values()):
        lines.append("The secret files give the answer away: keep them from solvers.")
    say(as_json, result, lines)
