"""Flags laid over a preset, from which each part takes its own options."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from labyrinth.base.errors import LabyrinthError, suggestion
from labyrinth.base.files import PathLike
from labyrinth.base.options import build, choice, declared, file_path, flag_name, option
from labyrinth.jobs import presets
from labyrinth.jobs.book.options import BookOptions
from labyrinth.kinds.maze.options import MazeOptions
from labyrinth.kinds.spaghetti.options import SpaghettiOptions
from labyrinth.layout.common.options import ExtentOptions, InkOptions, PageOptions, SheetOptions
from labyrinth.layout.field.options import FieldOptions
from labyrinth.layout.mural.options import MuralOptions
from labyrinth.model.options import GridOptions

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
_SIZE = ("width", "height", "pitch", "viewing_distance")
_SCALING = (*_SIZE, "path_width", "wall_width")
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
        for name in sorted(self.flags.keys() - accepted):
            known = "" if name in names(_EVERY_PART) else suggestion(name, accepted)
            raise LabyrinthError(f"There is no option '{name}' here. {known or 'Leave it out.'}")
        chosen = build(LayoutChoice, self.flags).layout
        self._preset = preset
        self.values = _laid_over(
            load_preset(preset or chosen or _implied_layout(self.flags)), self.flags
        )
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
        for name in sorted(names([part]) & self.values.keys() - self.flags.keys()):
            try:
                declared(part)[name].metadata["parse"](self.values[name])
            except LabyrinthError as error:
                source = f"the preset {self._preset}" if self._preset else "the design"
                raise LabyrinthError(f"In {source}, {flag_name(name)[2:]}: {error}") from None
        return build(part, self.values)

    def site(self) -> dict[str, str]:
        """The wall or field that a design is made for, to be stored in it."""
        if self.layout == "page":
            return {}
        site = {name: self.values[name] for name in self._site_keys() if name in self.values}
        return {"layout": self.layout} | {
            name: ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
            for name, value in site.items()
        }

    def recall(self, stored: Mapping[str, object]) -> None:
        """Take whatever is left unsaid from the wall or field that the design was made for."""
        if stored.get("layout") != self.layout:
            return
        said = self.values if self._preset else self.flags
        site = {name: stored[name] for name in self._site_keys() if name in stored}
        resized = any(name in said and str(said[name]) != site.get(name) for name in _SCALING)
        for name, value in site.items():
            if name not in said and not (resized and name in _SIZE):
                self.values[name] = value

    def _site_keys(self) -> list[str]:
        keys = names(LAYOUTS[self.layout]) & (names([FieldOptions]) | set(_SIZE))
        return sorted(keys | ({"style"} if self.layout == "field" else set()))


def _laid_over(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    displaced = {name for key in over for name in _DISPLACES.get(key, ())}
    return {name: value for name, value in base.items() if name not in displaced} | dict(over)


def load_preset(preset: PathLike) -> dict[str, Any]:
    """A preset's values. Its `preset` key names a built-in one to start from."""
    path = presets.locate(preset)
    known = names(_EVERY_PART) | {"description", "preset", "section"}
    values = presets.with_known_keys(presets.read(path), known, path)
    values |= {name: beside(path, values[name]) for name in _FILE_KEYS if name in values}
    values["source"] = path if "section" in values else None
    if "preset" not in values:
        return values
    return _laid_over(load_preset(choice(*presets.built_in())(values.pop("preset"))), values)


def beside(preset: Path, name: object) -> Path:
    """A file named in a preset is found from the preset's folder."""
    return preset.parent / file_path(name)


def _implied_layout(values: Mapping[str, object]) -> str:
    if values.keys() & {"origin", "path_width", "wall_width"}:
        return "field"
    return "mural" if values.keys() & {*_SIZE, "panels", "roll", "overlap"} else "page"
