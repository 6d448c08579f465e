"""The book command."""

from pathlib import Path
from typing import Any

import click

from labyrinth.base import notes
from labyrinth.base.errors import plural
from labyrinth.base.options import names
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
from labyrinth.jobs.book.options import DRAWING, DRAWING_PARTS, MAKING, MAKING_PARTS, BookOptions


def _puzzle_flags(function: Any) -> Any:
    """Those of every kind. One that two kinds share is listed once."""
    for index, part in reversed(list(enumerate(MAKING_PARTS))):
        function = flags("Puzzles", part, only=MAKING - names(MAKING_PARTS[:index]))(function)
    return function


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
@flags("Book", BookOptions)
@_puzzle_flags
@flags("Drawing", *DRAWING_PARTS, only=DRAWING)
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
