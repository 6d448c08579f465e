"""The solve command."""

from pathlib import Path
from typing import Any

import click

from labyrinth.cli.common import command, figure_line, flags, json_flag, output_flag, say
from labyrinth.errors import LabyrinthError
from labyrinth.layout.options import SheetOptions
from labyrinth.mazes.options import METHODS
from labyrinth.mazes.reading.options import ReadOptions
from labyrinth.options import build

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
@flags("Drawing", SheetOptions, only=("font", "paper", "landscape", "dpi"))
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
    from labyrinth.solved_files import check_output, write_solution
    from labyrinth.sources import open_source, solve_by

    if output:
        check_output(output, Path(file))
    design, reading = open_source(file, given)
    solution = solve_by(design, method)
    result: dict[str, Any] = {
        "id": design.id,
        "answer": solution.answer,
        "sha256": solution.sha256,
        **solution.figures,
    }
    hinting = bookmark is not None or label is not None
    if hinting:
        from labyrinth.spaghetti.hints import hint

        solution, found, sentence = hint(design, bookmark, label)
        result, lines = result | found, [sentence]
    elif design.kind == "maze":
        solved = result["moves"] is not None
        result |= {
            "solved": solved,
            "rows": design.size[1],
            "cols": design.size[0],
            "unit": design.fields()["unit"],
        }
        lines = [f"Read {reading.description}"] if reading else []
        result |= {"read": reading.description} if reading else {}
        lines += (
            _route_lines(result, method or "bfs")
            if solved
            else ["There is no route from the start to the goal."]
        )
    else:
        result |= {"message": solution.message} if solution.message else {}
        lines = [
            str(solution.answer),
            str(solution.sha256),
            *solution.notes(),
            figure_line(solution.figures),
        ]
    written = bool(output) and write_solution(
        Path(output or ""), design, solution, reading, method, sheet, hinting
    )
    if not output and (
        unused := [name for name in ("font", "paper", "landscape", "dpi") if given[name]]
    ):
        raise LabyrinthError(f"--{unused[0]} applies to a drawing. Add -o FILE.")
    say(as_json, result | {"files": [str(output)] * written}, lines + [f"Wrote {output}"] * written)
    return 0 if result.get("solved", True) else 1


def _route_lines(result: dict[str, Any], method: str) -> list[str]:
    lines = [f"Solved by {method} in {result['moves']} moves."]
    if result["answer"] and len(result["answer"]) <= _LONGEST_ROUTE_SHOWN:
        lines += [result["answer"], result["sha256"]]
    return [
        *lines,
        figure_line({name: result[name] for name in ("decisions", "dead_ends", "effort")}),
    ]
