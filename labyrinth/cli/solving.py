"""The solve command."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import build
from labyrinth.cli.common import (
    command,
    figure_line,
    file_lines,
    flags,
    json_flag,
    output_flag,
    say,
)
from labyrinth.kinds.maze.options import METHODS
from labyrinth.kinds.maze.reading.options import ReadOptions
from labyrinth.layout.common.options import SheetOptions

if TYPE_CHECKING:
    from labyrinth.kinds.maze.design import MazeSolution
    from labyrinth.kinds.maze.reading.read import Reading

_DRAWING = ("font", "paper", "landscape", "dpi")
_LONGEST_ROUTE_SHOWN = 2_000


@command(
    "labyrinth solve out/small.json",
    "labyrinth solve out/small.json --bookmark 12,7,E",
    "labyrinth solve out/small.json --path 4 -o out/hint.pdf",
    "labyrinth solve out/text.txt --method dfs -o out/solved.txt",
)
@click.argument("file")
@output_flag(
    "The solution, drawn: .pdf, .svg or .png. For a maze also .txt, .jpg, .gif (the automaton), "
    ".html (its playground), .dot (the graph) or .json (a design)."
)
@json_flag
@click.option("--method", metavar="NAME", help=f"For a maze: {', '.join(METHODS)}. Default: bfs.")
@click.option(
    "--bookmark",
    metavar="ROW,COL,HEADING",
    help="Say where a solver ends up who leaves this tile heading N, E, S or W.",
)
@click.option(
    "--path",
    "label",
    metavar="LABEL",
    help="Say where this label leads; with -o, draw that path alone.",
)
@flags("Reading a maze", ReadOptions)
@flags("Drawing", SheetOptions, only=_DRAWING)
def solve(
    file: str,
    output: Path | None,
    as_json: bool,
    method: str | None,
    bookmark: str | None,
    label: str | None,
    **given: Any,
) -> int:
    """Solve a design, a text maze or a picture of a maze. Exits with 1 if there is no route."""
    sheet = build(SheetOptions, given)
    from labyrinth.jobs.solved_files import check_output, write_solution
    from labyrinth.jobs.sources import open_source, solve_by

    if output:
        check_output(output, Path(file))
    elif unused := [name for name in _DRAWING if given[name]]:
        raise LabyrinthError(f"--{unused[0]} applies to a drawing. Add -o FILE.")
    design, reading = open_source(file, given)
    solution = solve_by(design, method)
    result = {
        "id": design.id,
        "answer": solution.answer,
        "sha256": solution.sha256,
        **solution.figures,
    }
    hinting = bookmark is not None or label is not None
    if hinting:
        from labyrinth.kinds.spaghetti.hints import hint

        solution, found, sentence = hint(design, bookmark, label)
        lines = [sentence]
    elif design.kind == "maze":
        found, lines = _route_report(cast("MazeSolution", solution), reading, method or "bfs")
    else:
        found = {"message": solution.message} if solution.message else {}
        lines = [
            str(solution.answer),
            str(solution.sha256),
            *solution.notes(),
            figure_line(solution.figures),
        ]
    files = {}
    if output and write_solution(output, design, solution, reading, method, sheet, hinting):
        files[output] = True
    say(as_json, result | found | {"files": list(map(str, files))}, lines + file_lines(files))
    return 0 if found.get("solved", True) else 1


def _route_report(
    solution: "MazeSolution", reading: "Reading | None", method: str
) -> tuple[dict[str, object], list[str]]:
    grid, figures = solution.maze.grid, dict(solution.figures)
    found: dict[str, object] = {
        "solved": solution.route is not None,
        "rows": grid.rows,
        "cols": grid.cols,
        "unit": grid.unit,
    }
    lines = []
    if reading:
        found["read"] = reading.description
        lines.append(f"Read {reading.description}")
    if solution.route is None:
        return found, [*lines, "There is no route from the start to the goal."]
    lines.append(
        f"Solved by {method} in {figures.pop('moves')} moves from {grid.unit} to {grid.unit}."
    )
    if solution.answer and len(solution.answer) <= _LONGEST_ROUTE_SHOWN:
        lines += [solution.answer, str(solution.sha256)]
    return found, [*lines, figure_line(figures)]
