"""The command and the preset that make what the studio shows."""

import os
import shlex
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import tomli_w

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import REPEATED, flag_name
from labyrinth.jobs import presets
from labyrinth.jobs.make import make
from labyrinth.kinds import KINDS
from labyrinth.model.design import Design
from labyrinth.studio.order import Order

_PRESET_NAME = "my-preset.toml"


def command(order: Order, output: str) -> str:
    return _command(order, order.preset, order.flags, output)


def preset(order: Order, design: Design | None, output: str) -> str:
    """Its first line is the command to use it with."""
    values = presets.laid_over({} if order.saved else order.usual, order.flags)
    values.pop("description", None)
    kept = _binding(order, design) if design and not order.saved else {}
    table = {name.replace("_", "-"): values[name] for name in values if name not in kept}
    text = tomli_w.dumps(_plain(table or {"layout": "page"}))
    return f"# {_command(order, _PRESET_NAME, kept, output)}\n{text}"


def quoted(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def flag_words(order: Order, flags: Mapping[str, Any]) -> list[str]:
    words = []
    for name, value in flags.items():
        metavar, flag = order.options[name].metadata["metavar"], flag_name(name)
        if not metavar:
            words.append(flag if value else flag_name(f"no_{name}"))
            continue
        for one in value if metavar.endswith(REPEATED) else [value]:
            words += [flag, one] if isinstance(one, str) else [flag, *one]
    return words


def _command(order: Order, preset: str | None, flags: Mapping[str, Any], output: str) -> str:
    if order.design:
        words = ["render", _positional(order.design)]
    else:
        words = [order.kind if order.is_book else KINDS[order.kind].command]
    if order.is_book and preset and preset not in presets.built_in():
        words.append(_positional(preset))
    elif preset and preset != "page":
        words += ["--preset", preset]
    return quoted("labyrinth", *words, *flag_words(order, flags), "-o", output)


def _positional(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name


def _binding(order: Order, design: Design) -> dict[str, Any]:
    """The flags that must stay flags: a preset's size, for one, gives way to a figure's."""
    request, moved = order.request(), set[str]()

    def can_move(names: set[str]) -> bool:
        sources = {**request.sources, **dict.fromkeys(names, "the preset")}
        with notes.collected(), suppress(LabyrinthError):
            return make(replace(request, sources=sources)) == design
        return False

    if can_move(set(order.flags)):
        return {}
    for name in order.flags:
        if can_move(moved | {name}):
            moved.add(name)
    return {name: value for name, value in order.flags.items() if name not in moved}


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else value
