"""The command and the preset that make what the studio shows."""

import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from labyrinth.base.options import flag_name
from labyrinth.base.rules import NONE
from labyrinth.jobs import presets
from labyrinth.kinds import KINDS
from labyrinth.studio.order import HUNT, Order, typed

_PRESET_NAME = "my-preset.toml"
_SAFE_IN_POWERSHELL = re.compile(r"--?[a-z][a-z-]*|\w[\w./-]*", re.ASCII)


def shell() -> str:
    """The shell for which commands are quoted."""
    return "PowerShell 7.3 or later" if os.name == "nt" else "bash or zsh"


def quoted(*words: str) -> str:
    if not shell().startswith("PowerShell"):
        return shlex.join(words)
    # Between single quotes all is text. PowerShell takes the curly ones for quotes too.
    return " ".join(
        word
        if _SAFE_IN_POWERSHELL.fullmatch(word)
        else "'{}'".format(re.sub("['‘’‚‛]", r"\g<0>\g<0>", word))
        for word in words
    )


def command(order: Order, output: str) -> str:
    if order.kind == HUNT:
        return f"labyrinth hunt {_PRESET_NAME} -o hunt"
    if order.saved:
        words = ["render", _positional(str(order.file)), *flag_words(order, order.flags)]
        return quoted("labyrinth", *words, "-o", output)
    return _command(order, order.preset, order.job, output)


def preset(order: Order, output: str) -> str:
    """The same job as a preset: the flags, over the built-in preset that they started from.

    Its first line is the command to use it with. It names files from their own folder.
    """
    if order.kind == HUNT:
        return f"# {command(order, output)}\n{tomli_w.dumps(_plain(order.table, home(order)))}"
    values: dict[str, Any] = {"command": _command_name(order)}
    base = order.preset
    if base and base not in presets.built_in():  # A user's own preset is copied into it.
        base = presets.read(presets.locate(base)).get("preset")
        in_force = None if order.is_book else order.request().job
        for layer in order.layers[-1 - order.is_book :]:
            values |= {k: v for k, v in layer.values.items() if in_force is None or k in in_force}
    values = ({"preset": base} if base else {}) | values | order.job
    table = {
        name.replace("_", "-"): it
        for name, it in values.items()
        if name not in ("description", "book")
    }
    text = tomli_w.dumps(_plain(table, home(order)))
    return f"# {_command(order, _PRESET_NAME, {}, output)}\n{text}"


def home(order: Order) -> Path:
    """The folder of the file that was opened, among the uploads."""
    return Path(order.file or order.preset or "").parent


def flag_words(order: Order, flags: Mapping[str, Any]) -> list[str]:
    words = []
    for name, value in flags.items():
        metavar, flag = order.options[name].metadata["metavar"], flag_name(name)
        if not metavar:
            words.append(flag if value else flag_name(f"no_{name}"))
            continue
        given = typed(order.options[name], value) if value != NONE else value
        for row in [[given]] if isinstance(given, str) else given:
            words += [flag, *row]
    return words


def _command(order: Order, preset: str | None, flags: Mapping[str, Any], output: str) -> str:
    words = [_command_name(order)]
    if order.is_book and preset and preset not in presets.built_in():
        words.append(_positional(preset))
    elif preset and preset != "page":
        words += ["--preset", preset]
    return quoted("labyrinth", *words, *flag_words(order, flags), "-o", output)


def _command_name(order: Order) -> str:
    return order.kind if order.is_book else KINDS[order.kind].command


def _positional(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name


def _plain(value: Any, folder: Path) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(item, folder) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, folder) for item in value]
    if isinstance(value, Path):
        value = value.as_posix()
    return value.replace(f"{folder}/", "") if isinstance(value, str) and folder.name else value
