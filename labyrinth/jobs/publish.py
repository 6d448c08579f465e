"""Writing a puzzle with its keys, so that files of the same name always agree."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import Content, check_writable, read_text, refuse_overwriting, write_files
from labyrinth.hunt.answers import key_text
from labyrinth.jobs import design_file, precious
from labyrinth.jobs.output import FORMATS, MAPS, PICTURES, STAKES, Output
from labyrinth.model.design import Design

KEY_TEXT = ".key.txt"
_KEYS = (KEY_TEXT, *(f".key{suffix}" for suffix in PICTURES))


@dataclass(frozen=True)
class Published:
    design: Design
    files: dict[Path, bool]  # each file, and whether it must be kept from solvers
    report: dict[str, object]
    notes: list[str]


def check_destination(path: Path, inputs: list[Path], force: bool = False) -> None:
    """Refuse at once what `publish` would refuse after the work."""
    check_writable(path)
    if path.stem.lower().endswith(".key"):
        raise LabyrinthError(f"Names like {path.name} are for keys. Choose another.")
    refuse_overwriting(path, inputs)
    precious.spare_book(path)
    if not force:
        precious.spare_prize(path)


def check_unclaimed(path: Path, seed: str | None) -> None:
    """Refuse at once a name whose design cannot be the one that this seed will give."""
    design_path = _beside(path, ".json")
    if design_path.exists():
        with suppress(LabyrinthError):
            if seed is not None and design_file.read(design_path).seed == seed:
                return
        raise _would_replace(path)


def publish(
    design: Design, output: Output, path: Path, save_design: bool, force: bool = False
) -> Published:
    design_path = _beside(path, ".json")
    replacing = design_path.exists() and not _holds(design_path, design)
    if replacing and not save_design:
        raise LabyrinthError(
            f"{design_path} is another puzzle, and the new files would disagree with it. "
            "Choose another name."
        )
    if replacing and not force:
        raise _would_replace(path)
    contents: dict[Path, Content] = {}
    if save_design:
        text = design_file.dumps(design)
        contents[design_path] = text.encode()
        design = design_file.loads(text)  # Keys come from what is saved, not from what was meant.
    files = output.files(design)
    contents[path] = files.main
    # A solver's page goes to a public folder, where no key should follow it.
    if save_design or output.suffix != ".html":
        solution = design.solve()
        contents[_beside(path, KEY_TEXT)] = key_text(
            solution.answer, design.id, solution.message
        ).encode()
    contents |= {_beside(path, ending): content for ending, content in files.secret.items()}
    stale, notes = _stale(path, design, replacing)
    if STAKES in files.secret and _beside(path, STAKES).exists():
        stale += [_beside(path, ending) for ending in MAPS]  # They may map an earlier plan.
    write_files(contents, remove=stale)
    secret = {name: name != path or files.main_is_secret for name in (path, *contents)}
    return Published(design, secret, files.report, files.notes + notes)


def _stale(path: Path, design: Design, replacing: bool) -> tuple[list[Path], list[str]]:
    """The files of an earlier puzzle of this name that must go, keys first, and any warning."""
    earlier = _earlier_id(path)
    if not replacing and earlier == design.id:
        return [], []
    keys = [_beside(path, ending) for ending in _KEYS]
    if not replacing and earlier is None:
        return keys, []
    if _beside(path, STAKES).exists():
        keys += [_beside(path, ending) for ending in (STAKES, *MAPS)]
    # A picture with a key beside it is certainly that puzzle's; other files may be the user's.
    pictures = [
        _beside(path, end) for end in PICTURES if replacing and _beside(path, f".key{end}").exists()
    ]
    stale = [*keys, *pictures, path] if path.suffix.lower() != ".json" else [*keys, *pictures]
    others = [
        other
        for end in FORMATS
        if end != ".json" and (other := _beside(path, end)).exists() and other not in stale
    ]
    return stale, [
        f"Warning: {other} may show the earlier puzzle, whose key is now gone." for other in others
    ]


def _earlier_id(path: Path) -> str | None:
    with suppress(LabyrinthError):
        match = re.match(
            r"# Key to puzzle ([0-9A-Z-]+)",
            read_text(_beside(path, KEY_TEXT), limits.MAX_ANSWER_BYTES),
        )
        return match[1] if match else None
    return None


def _holds(path: Path, design: Design) -> bool:
    with suppress(LabyrinthError):
        return design_file.read(path) == design
    return False


def _beside(path: Path, ending: str) -> Path:
    return path if path.suffix.lower() == ending else path.with_name(path.stem + ending)


def _would_replace(path: Path) -> LabyrinthError:
    return LabyrinthError(
        f"{_beside(path, '.json')} already holds a different design. Choose another name, "
        "or add --force to replace it."
    )
