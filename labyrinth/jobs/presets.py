"""Presets: TOML files whose keys are the flags' names, read as layers of settings."""

import os
import re
import tomllib
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt, suggestion
from labyrinth.base.files import PathLike, read_text
from labyrinth.base.options import Option, choice, file_path
from labyrinth.base.rules import NONE, Layer
from labyrinth.model.options import KEPT, WORDS, split_box

_OWN_KEYS = {"description", "preset", "command", "section", "book"}
_BACKSLASH = (
    "a backslash between double quotes starts an escape. Write a path with forward slashes, "
    "or between single quotes."
)


@cache
def built_in() -> dict[str, Path]:
    # The wheel holds the files inside the package; a checkout has them beside it.
    package = Path(__file__).parents[1]
    folder = next(
        path for path in (package / "preset_files", package.parent / "presets") if path.is_dir()
    )
    return {path.stem: path for path in sorted(folder.glob("*.toml"), key=lambda path: path.stem)}


def locate(preset: PathLike) -> Path:
    file_path(preset)
    name, known = os.fspath(preset), built_in()
    if name.strip().lower() in known:
        return known[name.strip().lower()]
    if Path(name).suffix or len(Path(name).parts) > 1:
        return Path(name)
    raise LabyrinthError(
        f"There is no preset {excerpt(name)}. {suggestion(name, known)} A .toml file works too."
    )


def read(path: Path) -> dict[str, Any]:
    """The TOML table in a file, as it is written."""
    written = read_text(path, limits.MAX_PRESET_BYTES)
    try:
        table = tomllib.loads(written)
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        if line and re.search(r'"[^"]*\\', written.split("\n")[int(line[1]) - 1]):
            raise LabyrinthError(f"In {path}, at line {line[1]}, {_BACKSLASH}") from None
        raise LabyrinthError(
            f'{path} is not valid TOML: {error}. Write one setting a line, such as size = "20x20", '
            "and start any other line with #."
        ) from None
    if not table:
        raise LabyrinthError(f"{path} holds no settings. Check that it was saved.")
    return table


def layers(preset: PathLike, options: Mapping[str, Option], for_book: bool = False) -> list[Layer]:
    """From the lowest: the built-in preset that it starts from, itself, and its [book] table.

    A preset that names its `command` is one whole job, and its values hold as flags do.
    """
    path, source = locate(preset), f"the preset {preset}"
    values = settings_in(read(path), path, options, path, _OWN_KEYS)
    base = values.pop("preset", None)
    below = [] if base is None else layers(choice(*built_in())(base), options, for_book)
    if not isinstance(table := values.get("book", {}), dict):
        raise LabyrinthError(f"In {path}, book must be a table that starts with [book].")
    of_books = settings_in(table, path, options, f"The [book] table of {path}")
    own = [values, of_books] if for_book else [values]
    return [*below, *(Layer(source, it, is_firm="command" in values) for it in own)]


def settings_in(
    table: Mapping[str, Any],
    file: Path,
    options: Mapping[str, Option],
    where: object,
    other_keys: Collection[str] = (),
) -> dict[str, Any]:
    """A table of a TOML file, with keys spelled as in Python, and files found from its folder."""
    values, known = {}, {*options, *other_keys}
    for key, value in table.items():
        name = re.sub(r"[-\s]+", "_", key.strip().lstrip("-").lower())
        if name not in known:
            nearest = suggestion(name, [option.replace("_", "-") for option in known])
            raise LabyrinthError(f"{where} has the unknown key {excerpt(key)}. {nearest}")
        if name in values:
            raise LabyrinthError(f"{where} sets {excerpt(key)} twice. Keep one.")
        is_file = name in options and _names_files(options[name])
        values[name] = _found(value, file, options[name]) if is_file else value
    return values


def beside(preset: Path, name: object) -> Path:
    """A file named in a preset is found from the preset's folder."""
    if re.search(r"[\b\t\n\f\r]", str(name)):
        raise LabyrinthError(f"In {preset}, in {excerpt(name)}, {_BACKSLASH}")
    return preset.parent / file_path(name)


def files_in(values: Mapping[str, Any], options: Mapping[str, Option]) -> list[Path]:
    """The files that these values name."""

    def names(value: object) -> list[str]:
        if isinstance(value, list | tuple):
            return [name for one in value for name in names(one)]
        text = os.fspath(value) if isinstance(value, str | os.PathLike) else ""
        return [split_box(text)[0], *text.split(",")]

    named = [value for name, value in values.items() if _names_files(options.get(name))]
    return [Path(name) for name in sorted(set(names(named))) if os.path.isfile(name)]


def _names_files(option: Option | None) -> bool:
    return bool(option and option.metadata["metavar"].startswith(("FILE", "FIGURE", "PICTURE")))


def _found(value: object, preset: Path, option: Option) -> object:
    if isinstance(value, list):
        return [_found(one, preset, option) for one in value]
    if not isinstance(value, str) or value.lower().startswith((WORDS, KEPT)):
        return value
    if "," in value and option.metadata["metavar"].endswith(",..."):
        return _found([one.strip() for one in value.split(",")], preset, option)
    name, box = split_box(value)
    path = beside(preset, name or NONE)
    return Path(f"{path}{box}") if path.suffix or os.path.isfile(path) else value or NONE
