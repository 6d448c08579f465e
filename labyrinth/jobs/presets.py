"""Presets: TOML files whose keys are the flags' names."""

import os
import re
import tomllib
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeGuard

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt, suggestion
from labyrinth.base.files import PathLike, read_text
from labyrinth.base.options import choice, declared, file_path, names
from labyrinth.jobs.book.options import BookOptions
from labyrinth.kinds import KINDS
from labyrinth.layout import DRAWING
from labyrinth.model.options import WORDS, GridOptions

# A flag also overrides the preset's other ways of saying the same thing.
_DISPLACES = {
    "pitch": ("viewing_distance",),
    "viewing_distance": ("pitch",),
    "panels": ("roll",),
    "roll": ("panels",),
    "difficulty": ("size", "paths"),
    "matching": ("paths",),
    "icons": ("paths",),
}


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
    try:
        table = tomllib.loads(read_text(path, limits.MAX_PRESET_BYTES))
    except LabyrinthError:
        raise
    except (ValueError, RecursionError) as error:
        raise LabyrinthError(
            f'{path} is not valid TOML: {error}. Write one setting a line, such as size = "20x20", '
            "and start any other line with #."
        ) from None
    if not table:
        raise LabyrinthError(f"{path} holds no settings. Check that it was saved.")
    return table


def with_known_keys(
    table: Mapping[str, Any], known: Collection[str], where: object
) -> dict[str, Any]:
    """The table with its keys spelled as Python spells them."""
    values = {}
    for key, value in table.items():
        name = re.sub(r"[-\s]+", "_", key.strip().lstrip("-").lower())
        if name not in known:
            offered = suggestion(name, [option.replace("_", "-") for option in known])
            raise LabyrinthError(f"{where} has the unknown key {excerpt(key)}. {offered}")
        if name in values:
            raise LabyrinthError(f"{where} sets {excerpt(key)} twice. Keep one.")
        values[name] = value
    return values


def option_names() -> set[str]:
    return names(_parts())


def keys() -> set[str]:
    return option_names() | {"description", "preset", "section", "book"}


def load(path: Path) -> dict[str, Any]:
    """A preset's values. Its `preset` key names a built-in one to start from."""
    values = with_known_keys(read(path), keys(), path)
    values = found_from(path, values)
    if "preset" not in values:
        return values
    return laid_over(load(built_in()[choice(*built_in())(values.pop("preset"))]), values)


def laid_over(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    displaced = {name for key in over for name in _DISPLACES.get(key, ())}
    return {name: value for name, value in base.items() if name not in displaced} | dict(over)


def beside(preset: Path, name: object) -> Path:
    """A file named in a preset is found from the preset's folder."""
    return preset.parent / file_path(name)


def found_from(preset: Path, values: Mapping[str, Any]) -> dict[str, Any]:
    """The values, with those that name files found from the preset's folder."""

    def found(value: object) -> object:
        if isinstance(value, list):
            return list(map(found, value))
        if not isinstance(value, str) or value.lower().startswith(WORDS):
            return value
        path = beside(preset, value)
        return path if path.suffix or os.path.isfile(path) else value

    def split(value: object) -> object:
        if isinstance(value, list):
            return list(map(split, value))
        return [it.strip() for it in value.split(",")] if _is_listing(value) else value

    files, values = _file_options(), {n: split(v) if n == "icons" else v for n, v in values.items()}
    return {name: found(value) if name in files else value for name, value in values.items()}


def files_in(values: Mapping[str, Any]) -> list[Path]:
    """The files that these values name."""
    named = (values[name] for name in sorted(values.keys() & _file_options()))
    each = (one for value in named for one in (value if isinstance(value, list) else [value]))
    texts = [os.fspath(one) for one in each if isinstance(one, str | os.PathLike)]
    pieces = {piece for text in texts for piece in (text, *text.split(","))}
    return [Path(piece) for piece in sorted(pieces) if os.path.isfile(piece)]


def _is_listing(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and "," in value


def _parts() -> list[type]:
    return [GridOptions, BookOptions, *DRAWING, *(kind.options for kind in KINDS.values())]


def _file_options() -> set[str]:
    fields = (field for part in _parts() for field in declared(part).values())
    return {
        f.name for f in fields if f.metadata["metavar"].startswith(("FILE", "FIGURE", "PICTURE"))
    }
