"""Finding and reading a preset's file, without loading the options that it may set."""

import os
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt, suggestion
from labyrinth.base.files import PathLike, read_text
from labyrinth.base.options import file_path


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
