"""The puzzle-hunt commands: check, lock and unlock."""

import sys
from pathlib import Path
from typing import Any

import click

from labyrinth.base import limits, notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import (
    read_bytes,
    read_stream,
    read_text,
)
from labyrinth.cli.common import command, flags, json_flag, output_flag, say, typed_answer
from labyrinth.cli.keys import TRACEABLE
from labyrinth.hunt.lock import read_lock, unseal
from labyrinth.hunt.prize import Prize
from labyrinth.hunt.verdict import examiner, is_right
from labyrinth.jobs import hunting, load
from labyrinth.layout.common.options import SheetOptions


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
    "labyrinth lock out/small.pdf --design out/small.json -o out/prize.html",
    'labyrinth lock --text "Well done" --design out/small.json -o out/note.lock',
)
@click.argument("prize_path", metavar="[PRIZE]", required=False)
@click.option("--text", metavar="TEXT", help="Lock this text instead of a file.")
@click.option(
    "--design", "design_path", metavar="DESIGN", required=True, help="Whose answer opens it."
)
@output_flag("A solver's page if it ends in .html, and otherwise the lock alone.", required=True)
@json_flag
@flags("The page", SheetOptions, only=("title", "font", "language", "words", "style", "unaided"))
def lock(
    prize_path: str | None,
    text: str | None,
    design_path: str,
    output: Path,
    as_json: bool,
    **given: Any,
) -> None:
    """Seal a prize under a puzzle's answer. PRIZE is any file, or - for standard input."""
    prize, inputs = _prize(prize_path, text), [Path(prize_path or design_path)]
    design, strength, warnings = hunting.lock(prize, Path(design_path), output, given, inputs)
    for warning in warnings:
        notes.warn(warning)
    lines = [
        f"Locked {prize.name} under the answer to puzzle {design.id}. Solvers get {output}",
        *([strength.statement] if strength else []),
        TRACEABLE,
    ]
    report: dict[str, Any] = {"files": [str(output)], "warnings": warnings, "note": TRACEABLE}
    if strength:
        report |= {"bits": strength.bits, "strength": strength.statement}
    say(as_json, report, lines)


@command("labyrinth unlock out/prize.html --answer out/small.key.txt -o out/opened.pdf")
@click.argument("locked")
@click.option(
    "--answer", metavar="FILE", required=True, help="The answer as typed; - is standard input."
)
@output_flag("Where the prize goes. Default: its own name, in this folder.")
@json_flag
def unlock(locked: str, answer: str, output: Path | None, as_json: bool) -> int:
    """Open a locked prize. Exits with 1, and writes nothing, if the answer is wrong."""
    prize = unseal(read_lock(read_text(locked, limits.MAX_LOCK_BYTES)), typed_answer(answer))
    if prize is None:
        say(as_json, {"correct": False, "files": []}, ["Wrong answer: the prize stays locked."])
        return 1
    path = hunting.save_prize(prize, output, [Path(locked), Path(answer)])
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
