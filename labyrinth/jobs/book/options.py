"""The options of a book, and of each of its sections."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from labyrinth.base import inks, limits
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.options import choice, file_path, offered, option, switch, text, whole_number
from labyrinth.base.rules import idle
from labyrinth.base.units import Paper, paper
from labyrinth.kinds import KINDS
from labyrinth.layout.common.options import InkOptions, PageOptions, PaintOptions, SheetOptions
from labyrinth.model.kind import Genre, Kind
from labyrinth.model.options import LEVELS, GridOptions

MAKING = {
    name: option
    for name, option in offered(GridOptions, *(kind.options for kind in KINDS.values())).items()
    if name not in ("seed", "difficulty")  # A book has its own.
}
# A book is neither a screen nor a machine's file, and shows no answer on a puzzle's page.
DRAWING = {
    name: option
    for name, option in offered(SheetOptions, PageOptions, InkOptions, PaintOptions).items()
    if name not in ("unaided", "plotter", "outlines", "colour_by")
}
BOOK_WIDE = {"paper", "landscape", "margin", "bleed", "pdfx", "outline_text", "dpi"}

_MOST_PROSE = 2_000  # characters


def genres() -> dict[str, tuple[Kind, Genre]]:
    return {genre.name: (kind, genre) for kind in KINDS.values() for genre in kind.genres}


def level_range(value: object) -> tuple[int, int]:
    """Parse `hard`, `easy-hard`, `easy to hard` or a list of two levels."""
    names = (
        value
        if isinstance(value, list | tuple)
        else re.split(r"\s+to\s+|\s*(?:[-–,:]|\.\.)\s*", str(value).lower())
    )
    levels = [LEVELS.index(choice(*LEVELS)(name)) for name in names]
    if len(levels) not in (1, 2) or levels[0] > levels[-1]:
        raise LabyrinthError(
            f"{excerpt(value)} will not do. Give a level, or a rising range such as easy-hard."
        )
    return levels[0], levels[-1]


def prose(value: object) -> tuple[str, ...]:
    """Paragraphs, one to a line."""
    lines = re.split(r"\r?\n|\\n", value) if isinstance(value, str) else value
    if len(str(value)) > _MOST_PROSE:
        raise LabyrinthError(f"the text is too long. Keep to {_MOST_PROSE:,} characters.")
    if not isinstance(lines, list):
        return (text(lines),)
    words = (line.split() if isinstance(line, str) else [line] for line in lines)
    return tuple(filter(None, (" ".join(map(text, line)) for line in words)))


@dataclass(frozen=True)
class SectionOptions:
    count: int = option(20, whole_number(1, limits.MAX_BOOK_PUZZLES), "N", "Number of puzzles.")
    kind: str = option(
        "spaghetti",
        lambda value: choice(*genres())(value),
        "|".join(genres()),
        "Default: spaghetti.",
    )
    difficulty: tuple[int, int] | None = option(
        None,
        level_range,
        "LEVEL[-LEVEL]",
        f"One of {', '.join(LEVELS)}, or a range. Default: easy-expert, at one a page.",
    )
    per_page: int = option(
        1, lambda value: int(choice("1", "2", "4", "6")(value)), "1|2|4|6", "Puzzles on a page."
    )


@dataclass(frozen=True)
class BookOptions(SectionOptions):
    seed: str | None = option(
        None,
        text,
        "TEXT",
        "The same seed gives the same book. Default: random.",
    )
    author: str | None = option(None, text, "TEXT", "For the title page.")
    subtitle: str | None = option(
        None, text, "TEXT", "For the title page. Default: the number of puzzles."
    )
    copyright: tuple[str, ...] = option((), prose, "TEXT", "Add a copyright page that says this.")
    belongs_to: bool = option(False, switch, "", 'Add a page for "This book belongs to".')
    openers: bool = option(False, switch, "", "Open each section with a page of its own.")
    front_pages: Path | None = option(
        None, file_path, "FILE", "Your own PDF pages, to follow the title pages."
    )
    back_pages: Path | None = option(
        None, file_path, "FILE", "Your own PDF pages, to follow the answers."
    )
    blank_backs: bool = option(False, switch, "", "Leave the back of each puzzle blank.")
    large_print: bool = option(False, switch, "", "Large type, thick lines and large answers.")
    colour: bool = option(False, switch, "", "Print pictures and answers in colour, not tints.")
    answers: str = option(
        "back",
        choice("back", "separate"),
        "back|separate",
        "At the back, or in a file of their own.",
    )
    printer: str = option(
        "home", choice("home", "kdp"), "home|kdp", "Whose margins and page limits apply."
    )
    class_set: bool = option(
        False, switch, "", "Loose sheets of equal difficulty, and one key for the teacher."
    )
    grids_for: Paper | None = option(
        None, paper, "PAPER", "Shape the grids for this paper, to print one seed's book on another."
    )
    pictures: str | None = option(
        None, choice("png", "svg"), "png|svg", "Also write each puzzle and answer as a file."
    )
    cover: bool = option(False, switch, "", "Also write NAME.cover.pdf: back, spine and front.")
    cover_picture: Path | None = option(
        None, file_path, "FILE", "Your picture for the front, in place of a puzzle."
    )
    cover_colour: str = option("#14577d", inks.colour, "COLOUR", "The cover's ground.")
    blurb: tuple[str, ...] = option((), prose, "TEXT", "For the back cover.")
    cream: bool = option(False, switch, "", "The paper is cream, which makes a thicker spine.")
    workers: int | None = option(
        None, whole_number(1, 256), "N", "Puzzles made at once. Default: one a core."
    )

    RULES: ClassVar = [
        *idle(
            "author subtitle copyright belongs_to cover cover_picture cover_colour blurb",
            "class_set",
            "in a class set, which has no title page",
        ),
        *idle("answers=back", "class_set", "in a class set, whose answers are always separate"),
        *idle("cover_picture cover_colour blurb", "-cover", "without --cover"),
        *idle("cream", "-cover -printer=kdp", "without --cover"),
        *idle("dpi", "-pictures=png", "without --pictures png"),
        *idle("bleed", "printer=kdp", "for KDP, where all ink keeps inside the margins"),
        *idle("copyright belongs_to", "bare", "with --bare, which leaves out the title page"),
        *idle("author subtitle", "bare -cover", "with --bare, which leaves out the title page"),
    ]
