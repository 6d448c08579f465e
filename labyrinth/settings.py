"""Flags laid over a preset, from which each part takes its own options."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from labyrinth import presets
from labyrinth.book.options import BookOptions
from labyrinth.errors import LabyrinthError, suggestion
from labyrinth.files import PathLike
from labyrinth.grid_options import GridOptions
from labyrinth.layout.options import (
    ExtentOptions,
    FieldOptions,
    InkOptions,
    MuralOptions,
    PageOptions,
    SheetOptions,
)
from labyrinth.mazes.options import MazeOptions
from labyrinth.options import build, choice, declared, file_path, flag_name, option
from labyrinth.spaghetti.options import SpaghettiOptions

Options = TypeVar("Options")

LAYOUTS: dict[str, tuple[type, ...]] = {
    "page": (InkOptions, PageOptions),
    "mural": (InkOptions, ExtentOptions, MuralOptions),
    "field": (ExtentOptions, FieldOptions),
}


@dataclass(frozen=True)
class LayoutChoice:
    layout: str | None = option(
        None,
        choice(*LAYOUTS),
        "|".join(LAYOUTS),
        "Default: the preset's, or what the other flags imply.",
    )


DRAWING = (
    LayoutChoice,
    SheetOptions,
    InkOptions,
    PageOptions,
    ExtentOptions,
    MuralOptions,
    FieldOptions,
)
_EVERY_PART = (GridOptions, SpaghettiOptions, MazeOptions, BookOptions, *DRAWING)
_FILE_KEYS = ("mask", "matching", "font")
# A flag also overrides the preset's other ways of saying the same thing.
_DISPLACES = {
    "pitch": ("viewing_distance",),
    "viewing_distance": ("pitch",),
    "panels": ("roll",),
    "roll": ("panels",),
    "difficulty": ("size", "paths"),
    "matching": ("paths",),
}


def names(parts: Iterable[type]) -> set[str]:
    return {name for part in parts for name in declared(part)}


class Settings:
    def __init__(
        self, flags: Mapping[str, object], parts: Iterable[type], preset: PathLike | None = None
    ) -> None:
        self.flags = {name: value for name, value in flags.items() if value is not None}
        accepted = names(parts)
        for name in self.flags.keys() - accepted:
            raise LabyrinthError(f"There is no option '{name}' here. {suggestion(name, accepted)}")
        chosen = build(LayoutChoice, self.flags).layout
        self.values = load_preset(
            preset if preset is not None else chosen or _implied_layout(self.flags)
        )
        for name in self.flags:
            for displaced in _DISPLACES.get(name, ()):
                self.values.pop(displaced, None)
        self.values |= self.flags
        stated = self.of(LayoutChoice).layout
        self.layout = chosen or (
            stated if stated not in (None, "page") else _implied_layout(self.values)
        )
        for name in sorted(self.flags.keys() & names(DRAWING[2:]) - names(LAYOUTS[self.layout])):
            fitting = " or ".join(
                layout for layout, parts in LAYOUTS.items() if name in names(parts)
            )
            raise LabyrinthError(
                f"{flag_name(name)} applies to a {fitting}, not a {self.layout}. Leave it out."
            )

    def of(self, part: type[Options]) -> Options:
        return build(part, self.values)


def load_preset(preset: PathLike) -> dict[str, Any]:
    """A preset's values. Its `preset` key names a built-in one to start from."""
    path = presets.locate(preset)
    known = names(_EVERY_PART) | {"description", "preset", "section"}
    values = presets.with_known_keys(presets.read(path), known, path)
    values |= {name: beside(path, values[name]) for name in _FILE_KEYS if name in values}
    values["source"] = path if "section" in values else None
    if "preset" not in values:
        return values
    base = load_preset(choice(*presets.built_in())(values.pop("preset")))
    return {
        name: value
        for name, value in base.items()
        if not any(name in _DISPLACES.get(key, ()) for key in values)
    } | values


def beside(preset: Path, name: object) -> Path:
    """A file named in a preset is found from the preset's folder."""
    return preset.parent / file_path(name)


def _implied_layout(values: Mapping[str, object]) -> str:
    if values.keys() & names([FieldOptions]):
        return "field"
    return "mural" if values.keys() & names([ExtentOptions, MuralOptions]) else "page"
