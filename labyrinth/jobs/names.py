"""The one rule for files.

A command writes the file that was named. It replaces a side file only if the product wrote it
for that name, or when forced, and deletes no other. It never touches an input. And no file takes
the place of one that belongs to another puzzle, book or prize.
"""

import glob
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import Content, check_writable, find_in, write_files
from labyrinth.formats import FORMATS

KEY_TEXT = ".key.txt"
# A field's public pictures, by the fields of its Survey.
FIELD_PICTURES = {".map.pdf": "visitors_map", ".aerial.png": "from_above"}
INDEX_COLUMNS = (
    "page,id,difficulty,sha256,puzzle,kind,level,answer_page,design,tile_mm,left_mm,top_mm"
)
_KEY_MARK = rb"\A# Key to puzzle ([0-9A-Z-]+)"
_INDEX_MARK = rb"\A" + INDEX_COLUMNS.encode() + rb"\r\n"
_PRIZE_MARK = rb'"format": "labyrinth-lock",[^<]*"prize": "[^"]'
_SIDE = re.compile(r"\.(key|stakes|map|cover|aerial)$", re.IGNORECASE)


@dataclass(frozen=True)
class Name:
    """The file that was named, and those that share its stem."""

    path: Path
    inputs: tuple[Path, ...] = ()
    force: bool = False

    def beside(self, ending: str) -> Path:
        same = self.path.suffix.lower() == ending
        return self.path if same else self.path.with_name(self.path.stem + ending)

    @property
    def puzzle_id(self) -> str | None:
        """Of the puzzle whose key has this name."""
        found = find_in(self.beside(KEY_TEXT), _KEY_MARK)
        return found[-1].decode() if found else None

    @property
    def is_book(self) -> bool:
        return bool(find_in(self.beside(".csv"), _INDEX_MARK))

    def members(self) -> dict[Path, str]:
        """The files that the product wrote for this name, with their endings."""
        if not (self.puzzle_id or self.is_book or _is_ours(self.beside(".json"))):
            return {}
        stem = self.path.stem
        paths = sorted(self.path.parent.glob(f"{glob.escape(stem)}.*"))
        return {
            path: path.name[len(stem) :].lower()
            for path in paths
            if stem in (path.stem, _SIDE.sub("", path.stem)) and _is_ours(path)
        }

    def check_set(self, side_files: Iterable[Path], book: bool = False) -> None:
        """Refuse a puzzle or a book, with these side files, that would cost another file."""
        if self.path.name.lower().endswith((f".key{self.path.suffix.lower()}", ".stakes.csv")):
            raise LabyrinthError(
                f"Names like {self.path.name} are for keys and stakes. Choose another."
            )
        if book and self.puzzle_id:
            raise _taken(self.beside(KEY_TEXT), "is the key to a puzzle of this name")
        if self.is_book and not book:
            raise _taken(self.beside(".pdf"), "is a book")
        if find_in(self.path, _PRIZE_MARK) and not self.force:
            raise _taken(self.path, "holds a locked prize")
        self._check_named()
        members = self.members()
        for path in side_files:
            self._spare_input(path)
            ours = path in members or (path.suffix == ".json" and _is_ours(path))
            if path != self.path and path.exists() and not (ours or self.force):
                raise LabyrinthError(
                    f"{path} is in the way, and was not written for {self.path.name}. "
                    "Choose another name, or add --force to replace it."
                )

    def check_alone(self, key_to: str | None = None, is_lock: bool = False) -> None:
        """Refuse a lone file that would cost another. It may be the key to a puzzle's ID."""
        path, suffix = self.path, self.path.suffix.lower()
        self._check_named()
        owner = Name(path.with_name(_SIDE.sub("", path.stem) + path.suffix))
        if owner.path != path and (owner.puzzle_id or owner.is_book):
            if not key_to or owner.puzzle_id != key_to or suffix == ".txt":
                raise _taken(path, f"is the name of a side file of {owner.path.stem}")
        elif suffix == ".json" and _is_ours(path):
            raise _taken(path, "is a design")
        elif not is_lock and find_in(path, _PRIZE_MARK):
            raise _taken(path, "holds a locked prize")
        elif self.is_book and suffix in (".pdf", ".csv") and path.exists():
            raise _taken(path, "is part of a book")
        elif path.exists() and self.beside(f".key{suffix}").exists():
            raise _taken(path, "is a sheet for solvers")
        elif _is_ours(path) and "survey" in FORMATS[suffix].writers:
            raise _taken(path, "is a crew's file")
        elif _is_ours(path) and "screen" in FORMATS[suffix].writers and not is_lock:
            raise _taken(path, "is a page for solvers")

    def write(
        self, contents: Mapping[Path, Content], clear: Callable[[], list[Path] | None]
    ) -> None:
        """Write all or none. `clear` repeats the checks, and names the files to delete."""
        write_files(contents, lambda: [path for path in clear() or () if not self.is_input(path)])

    def is_input(self, path: Path) -> bool:
        return path.exists() and any(it.exists() and path.samefile(it) for it in self.inputs)

    def _check_named(self) -> None:
        check_writable(self.path)
        self._spare_input(self.path)

    def _spare_input(self, path: Path) -> None:
        if self.is_input(path):
            raise _taken(path, "is also an input")


def _is_ours(path: Path) -> bool:
    if path.name.endswith(KEY_TEXT):
        return bool(find_in(path, _KEY_MARK))
    format = FORMATS.get(path.suffix.lower())
    return bool(format and (find_in(path, format.mark) or find_in(path, _INDEX_MARK)))


def _taken(path: Path, cause: str) -> LabyrinthError:
    return LabyrinthError(f"{path} {cause}, and must not be lost. Choose another name.")
