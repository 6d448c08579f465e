"""The solve command."""

from pathlib import Path
from typing import Any

import click

from labyrinth.cli.common import command, file_lines, flags, json_flag, output_flag, say
from labyrinth.kinds import KINDS
from labyrinth.layout.common.options import SheetOptions
from labyrinth.model.design import figure_line

_DRAWING = (
    "font",
    "language",
    "words",
    "paper",
    "landscape",
    "dpi",
    "bare",
    "pdfx",
    "outline_text",
)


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
@flags("Solving", *(part for kind in KINDS.values() for part in kind.solving))
@flags("Drawing", SheetOptions, only=_DRAWING)
def solve(file: str, output: Path | None, as_json: bool, **given: Any) -> int:
    """Solve a design, a text maze or a picture of a maze. Exits with 1 if there is no route."""
    from labyrinth.jobs.solve import solve_to

    drawing = {name: given.pop(name) for name in _DRAWING}
    solved, files = solve_to(Path(file), given, output, drawing)
    solution = solved.solution
    result: dict[str, object] = {
        "id": solved.design.id,
        "answer": solution.answer,
        "sha256": solution.sha256,
    }
    result |= {**solution.figures, **solved.report, "files": list(map(str, files))}
    lines = solved.lines or [
        *filter(None, (solution.answer, solution.sha256, *solution.notes())),
        figure_line(solution.figures),
    ]
    say(as_json, result, [*lines, *file_lines(dict.fromkeys(files, solved.design.has_secret))])
    return 0 if solved.report.get("solved", True) else 1
