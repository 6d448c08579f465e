"""The commands that work with a puzzle's answer: solve, check, lock, unlock and hunt."""

import sys
from pathlib import Path
from typing import Any

import click

from labyrinth.base import limits, notes
from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.files import read_bytes, read_stream, read_text
from labyrinth.base.options import file_path, offered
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
from labyrinth.hunt.lock import Prize, read_lock, unseal
from labyrinth.hunt.strength import TRACEABLE
from labyrinth.hunt.verdict import examiner, is_right
from labyrinth.jobs import hunting, load, presets
from labyrinth.jobs.destination import Destination
from labyrinth.jobs.hunt_file import read_hunt
from labyrinth.jobs.solve import solve_to
from labyrinth.kinds import KINDS
from labyrinth.layout.common.options import SheetOptions
from labyrinth.model.body import figure_line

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
    card = {name: it for name, it in (("words", prize.words), ("next", prize.next)) if it}
    result = {"correct": True, "files": [str(path)], "name": prize.name, **card}
    # Anyone can write a lock, so its text is quoted, and cannot command the terminal.
    lines = [f"{name.title()}: {text!r}" for name, text in card.items()]
    say(as_json, result, [f"Right answer. Wrote {path}", *lines])
    return 0


@command("labyrinth hunt hunt.toml -o out/library")
@click.argument("description", metavar="FILE.toml")
@click.option(
    "-o", "--output", metavar="FOLDER", required=True, help="Gets site/, print/ and private/."
)
@force_flag
@json_flag
def hunt(description: str, output: str, force: bool, as_json: bool) -> None:
    """Make a whole hunt: chained pages, sheets and keys for each team.

    \b
    FILE.toml is like this:
      title = "The Library"
      teams = ["Owls", "Foxes"]             # or a number, or leave it out
      address = "https://example.org/hunt/" # for start cards with a QR code
      [[stage]]
      message = "LANTERN"                   # or any key of generate
      prize = "Look behind the clock."
      hints = ["It gives light."]
      [[stage]]
      kind = "maze"                         # and any key of maze
      prize = "Well done."                  # or prize-file = "map.png"
    """
    from labyrinth.jobs.hunt_folder import write_hunt

    source, folder = file_path(description), file_path(output)
    read = read_hunt(presets.read(source), source)
    files, stages = write_hunt(read, folder, force)
    result = {
        "stages": stages,
        "files": [str(path) for path in files],
        "secret_files": [str(path) for path, secret in files.items() if secret],
        "notes": notes.so_far(),
    }
    headline = f"Hunt: {plural(len(read.stages), 'stage')}, {plural(len(stages), 'puzzle')}."
    folders = {path.parent: secret for path, secret in files.items()}
    say(as_json, result, [headline, *notes.so_far(), *file_lines(folders)])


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
