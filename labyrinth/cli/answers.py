"""The commands that work with a puzzle's answer: solve, check, lock and unlock."""

import sys
from pathlib import Path
from typing import Any

import click

from labyrinth.base import limits, notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import read_bytes, read_stream, read_text
from labyrinth.base.options import offered
from labyrinth.cli.common import (
    command,
    file_lines,
    flags,
    force_flag,
    json_flag,
    output_flag,
    say,
    some_of,
    typed_answer,
)
from labyrinth.cli.keys import TRACEABLE
from labyrinth.hunt.lock import Prize, read_lock, unseal
from labyrinth.hunt.verdict import examiner, is_right
from labyrinth.jobs import hunting, load
from labyrinth.jobs.destination import Destination
from labyrinth.jobs.solve import solve_to
from labyrinth.kinds import KINDS
from labyrinth.layout.common.options import SheetOptions
from labyrinth.model.design import figure_line

_WORDS = "font", "language", "words"
_OF_A_KEY = some_of(
    SheetOptions, *_WORDS, "paper", "landscape", "dpi", "bare", "pdfx", "outline_text"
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
@force_flag
@json_flag
@flags("Solving", offered(*(part for kind in KINDS.values() for part in kind.solving)))
@flags("Drawing", _OF_A_KEY)
def solve(file: str, output: Path | None, force: bool, as_json: bool, **given: Any) -> int:
    """Solve a design, a text maze or a picture of a maze. Exits with 1 if there is no route."""
    drawing = {name: given.pop(name) for name in _OF_A_KEY}
    solved, files = solve_to(Path(file), given, output, drawing, force)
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
    say(as_json, result, [*lines, *file_lines(dict.fromkeys(files, solved.design.body.has_secret))])
    return 0 if solved.report.get("solved", True) else 1


@command("labyrinth check out/small.json out/small.key.txt")
@click.argument("design_path", metavar="DESIGN")
@click.argument("file")
@click.option(
    "--verdict", "terse", is_flag=True, help="Say right or wrong and nothing else, as for a solver."
)
@json_flag
def check(design_path: str, file: str, terse: bool, as_json: bool) -> int:
    """Say whether the answer in FILE is right, and what is wrong. Exits with 1 if it is not."""
    text, design = typed_answer(file), load.read(design_path)
    if terse:
        right = is_right(design, text)
        say(as_json, {"correct": right}, ["Right." if right else "Wrong."])
        return 0 if right else 1
    verdict = examiner(design)(text)
    say(
        as_json,
        {"correct": verdict.right, "wrong_pairs": verdict.wrong_pairs, "detail": verdict.detail},
        [verdict.detail],
    )
    return 0 if verdict.right else 1


@command(
    "labyrinth lock out/small.pdf --design out/hunt.json -o site/prize.html",
    'labyrinth lock --text "Well done" --design out/hunt.json -o site/note.lock',
)
@click.argument("prize_path", metavar="[PRIZE]", required=False)
@click.option("--text", metavar="TEXT", help="Lock this text instead of a file.")
@click.option(
    "--design", "design_path", metavar="DESIGN", required=True, help="Whose answer opens it."
)
@output_flag("A solver's page if it ends in .html, and otherwise the lock alone.", required=True)
@force_flag
@json_flag
@flags("The page", some_of(SheetOptions, "title", *_WORDS, "style", "unaided"))
def lock(
    prize_path: str | None,
    text: str | None,
    design_path: str,
    output: Path,
    force: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Seal a prize under a puzzle's answer. PRIZE is any file, or - for standard input."""
    prize, inputs = _prize(prize_path, text), (prize_path, design_path, given["font"])
    named = Destination(output, tuple(map(Path, filter(None, inputs))), force)
    design, strength = hunting.lock(prize, Path(design_path), named, given)
    warnings = [it.removeprefix(notes.WARNING) for it in sorted(notes.warnings_in(notes.so_far()))]
    report = {"files": [str(output)], "warnings": warnings, "note": TRACEABLE}
    done = f"Locked {prize.name} under the answer to puzzle {design.id}. Solvers get {output}"
    say(
        as_json,
        report | {"bits": strength.bits, "strength": strength.statement},
        [done, strength.statement, TRACEABLE],
    )


@command("labyrinth unlock site/prize.html --answer out/hunt.key.txt -o out/opened.pdf")
@click.argument("locked")
@click.option(
    "--answer", metavar="FILE", required=True, help="The answer as typed; - is standard input."
)
@output_flag("Where the prize goes. Default: its own name, in this folder.")
@force_flag
@json_flag
def unlock(locked: str, answer: str, output: Path | None, force: bool, as_json: bool) -> int:
    """Open a locked prize. Exits with 1, and writes nothing, if the answer is wrong."""
    prize = unseal(read_lock(read_text(locked, limits.MAX_LOCK_BYTES)), typed_answer(answer))
    if prize is None:
        say(as_json, {"correct": False, "files": []}, ["Wrong answer: the prize stays locked."])
        return 1
    path = output or Path(prize.name)
    hunting.save_prize(prize, Destination(path, (Path(locked), Path(answer)), force))
    say(
        as_json,
        {"correct": True, "files": [str(path)], "name": prize.name},
        [f"Right answer. Wrote {path}"],
    )
    return 0


def _prize(path: str | None, text: str | None) -> Prize:
    if (path is None) == (text is None):
        raise LabyrinthError("Give the prize either as a file, or as --text.")
    if text is not None:
        return Prize("prize.txt", text.encode(errors="surrogateescape"))
    if path == "-":
        return Prize(
            "prize.txt", read_stream(sys.stdin.buffer, "The prize", limits.MAX_PRIZE_BYTES)
        )
    if not Path(str(path)).exists():
        raise LabyrinthError(
            f"There is no file {path}. To lock words rather than a file, use --text."
        )
    return Prize(Path(str(path)).name, read_bytes(str(path), limits.MAX_PRIZE_BYTES))
