"""Files that no command replaces by accident, because they cannot be made again."""

from contextlib import suppress
from pathlib import Path

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import read_text
from labyrinth.hunt.lock import read_lock
from labyrinth.jobs import design_file


def spare_design(path: Path) -> None:
    if path.suffix.lower() == ".json" and path.is_file():
        with suppress(LabyrinthError):
            if f'"{design_file.FORMAT}"' not in read_text(path, limits.MAX_DESIGN_BYTES):
                return
        raise LabyrinthError(f"{path} is a design, and would be lost. Choose another name.")


def spare_prize(path: Path) -> None:
    if path.suffix.lower() == ".html" and path.is_file() and _holds_prize(path):
        raise LabyrinthError(
            f"{path} holds a locked prize, which would be lost. Choose another name, "
            "or delete it first."
        )


def spare_sheet(path: Path) -> None:
    """For a file that shows a solution, which must not take the place of a solver's sheet."""
    key = f".key{path.suffix}"
    if path.exists() and path.with_name(path.stem + key).exists():
        raise LabyrinthError(
            f"{path} is a sheet for solvers, and would then show the answer. Choose another name."
        )


def spare_puzzle(path: Path) -> None:
    """For a book, whose name must not be a single puzzle's."""
    key = path.with_suffix(".key.txt")
    if key.exists():
        raise LabyrinthError(
            f"{key} is the key to a puzzle of this name. Choose another name for the book."
        )


def spare_book(path: Path) -> None:
    """For a single puzzle, whose name must not be a book's."""
    if path.with_suffix(".designs").is_dir() and path.with_suffix(".csv").exists():
        raise LabyrinthError(f"{path.with_suffix('.pdf')} is a book. Choose another name.")


def _holds_prize(path: Path) -> bool:
    with suppress(LabyrinthError):
        return bool(read_lock(read_text(path, limits.MAX_LOCK_BYTES)).prize)
    return False
