"""Presets: TOML files whose keys are the flags' names."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, TypeGuard

from labyrinth.base.errors import LabyrinthError, excerpt, suggestion
from labyrinth.base.options import choice, declared, file_path, names
from labyrinth.jobs.book.options import BookOptions
from labyrinth.jobs.preset_text import built_in as built_in
from labyrinth.jobs.preset_text import locate as locate
from labyrinth.jobs.preset_text import read as read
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
# Unless it has one of these values, it also overrides what it cannot go with.
_PLAIN = ("false", "", "none", "line", "square")
_RULES_OUT = {
    "weave": ("cells", "contour"),
    "style": ("contour",),
    "reveal": ("cells", "contour"),
    "unicursal": ("cells",),
    "cells": ("weave",),
}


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
    return giving_way({name: it for name, it in base.items() if name not in displaced}, over)


def giving_way(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Both, less what the base sets that cannot go with the other."""
    ruled_out = {
        name
        for key in over.keys() & _RULES_OUT
        if not _is_plain(over[key])
        for name in _RULES_OUT[key]
    }
    return {name: it for name, it in base.items() if name not in ruled_out} | dict(over)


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


def _is_plain(value: object) -> bool:
    if isinstance(value, list):
        return all(map(_is_plain, value))
    return str(value).lower().strip("0.") in _PLAIN


def _is_listing(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and "," in value


def _parts() -> list[type]:
    return [GridOptions, BookOptions, *DRAWING, *(kind.options for kind in KINDS.values())]


def _file_options() -> set[str]:
    fields = (field for part in _parts() for field in declared(part).values())
    return {
        f.name for f in fields if f.metadata["metavar"].startswith(("FILE", "FIGURE", "PICTURE"))
    }
