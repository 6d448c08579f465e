"""Declaring options once, for flags, presets and keyword arguments alike.

Each part of the package keeps its options in a frozen dataclass whose fields come from
`option`. A parser takes the text of a flag, a TOML value or a Python value.
"""

import dataclasses
import json
import math
import os
import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from labyrinth.base import limits, notes
from labyrinth.base.errors import LabyrinthError, excerpt, suggestion
from labyrinth.base.files import within_reach

Options = TypeVar("Options")
Option = dataclasses.Field[Any]
Size = tuple[int, int]
Cell = tuple[int, int]

REPEATED = " ..."


def option(
    default: Any,
    parse: Callable[[object], object],
    metavar: str,
    help: str,
    needs: str = "paper",
    kept: Callable[[Any], object] | None = None,
) -> Any:
    """A dataclass field that is a flag, a preset's key, a keyword and a control in the studio.

    An empty metavar makes it a switch, and one that ends in REPEATED can be given many times.
    An option with no help is set by the product alone.
    An option of drawing applies to those formats that offer what it `needs`.
    A design keeps an option as it was typed, unless `kept` makes something of its parsed value.
    """
    about = {"parse": parse, "metavar": metavar, "help": help, "needs": needs, "kept": kept}
    return dataclasses.field(default=default, metadata=about)


def declared(*parts: Any) -> dict[str, Option]:
    """The options of these parts, by name. Of two that share a name, the first counts."""
    found: dict[str, Option] = {}
    for field in (field for part in parts for field in dataclasses.fields(part)):
        if field.metadata:
            found.setdefault(field.name, field)
    return found


def offered(*parts: Any) -> dict[str, Option]:
    """The options of these parts that a user can give."""
    return {name: it for name, it in declared(*parts).items() if it.metadata["help"]}


def flag_name(name: str) -> str:
    return "--" + name.replace("_", "-")


def parsed(option: Option, value: object, source: str | None = None) -> Any:
    """A typed value, parsed. An error names the flag, or else the `source` that set it."""
    try:
        return option.metadata["parse"](value)
    except LabyrinthError as error:
        flag = flag_name(option.name)
        raise LabyrinthError(f"{f'In {source}, {flag[2:]}' if source else flag}: {error}") from None


@dataclasses.dataclass(frozen=True)
class Choices:
    """Values as they were typed, from which each part takes its own options, parsed."""

    values: Mapping[str, Any]
    # Where each value came from that is no flag. Such a value may be adjusted to fit.
    sources: Mapping[str, str] = dataclasses.field(default_factory=dict)
    typed: frozenset[str] = frozenset()  # the options to warn of, if they do nothing
    # The options that were found to do nothing, each with the reason.
    idled: dict[str, str] = dataclasses.field(default_factory=dict, compare=False)
    _parts: dict[type, Any] = dataclasses.field(default_factory=dict, init=False, compare=False)

    @property
    def flags(self) -> set[str]:
        return self.values.keys() - self.sources.keys()

    def of(self, part: type[Options]) -> Options:
        if part not in self._parts:
            self._parts[part] = part(
                **{
                    name: parsed(option, self.values[name], self.sources.get(name))
                    for name, option in declared(part).items()
                    if self.values.get(name) is not None
                }
            )
        options: Options = self._parts[part]
        return options

    def idle(self, name: str, reason: str) -> None:
        """Record that an option does nothing, and warn whoever typed it."""
        if name in self.typed and name not in self.idled:
            notes.warn(f"{flag_name(name)} does nothing {reason}.")
        self.idled.setdefault(name, reason)


def whole_number(least: int, most: int) -> Callable[[object], int]:
    def parse(value: object) -> int:
        huge = isinstance(value, int) and value.bit_length() > 128
        digits = "" if huge else str(value).strip()
        if not re.fullmatch(r"[+-]?[0-9]{1,18}", digits) or not least <= int(digits) <= most:
            raise LabyrinthError(
                f"{excerpt(value)} will not do. Give a whole number from {least} to {most:,}."
            )
        return int(digits)

    return parse


def number(
    least: float, most: float = math.inf, *, above: bool = False
) -> Callable[[object], float]:
    """Parse 0.25, 0,25, 1/4 or 25%. With `above`, the lower bound itself is refused."""
    wanted = f"above {least:g}" if above else f"from {least:g}"
    wanted += f" up to {most:,g}" if most < math.inf else ""

    def parse(value: object) -> float:
        try:
            top, _, bottom = str(value).replace(",", ".").replace("%", "/100").partition("/")
            result = float(top) / float(bottom or 1)
        except (ValueError, ZeroDivisionError):
            result = math.nan
        if not (math.isfinite(result) and least <= result <= most) or (above and result == least):
            raise LabyrinthError(f"{excerpt(value)} will not do. Give a number {wanted}.")
        return result

    return parse


def choice(*names: str) -> Callable[[object], str]:
    def parse(value: object) -> str:
        name = re.sub(r"[\s_–]+", "-", str(value).strip().lower())
        if name not in names:
            raise LabyrinthError(f"{excerpt(value)} is unknown. {suggestion(name, names)}")
        return name

    return parse


def several(parse: Callable[[object], Any], parts: int, most: int) -> Callable[[object], Any]:
    """A repeatable option: one value, a list of values, or that list as a design records it.

    One value is some text, or a list of its `parts`.
    """

    def parse_all(value: Any) -> tuple[Any, ...]:
        with suppress(ValueError, TypeError, RecursionError):
            value = json.loads(value)
        if isinstance(value, list | tuple) and len(value) > most:
            raise LabyrinthError(f"it is given {len(value):,} times. Keep to {most}.")
        if isinstance(value, list | tuple) and len(value) == parts:
            with suppress(LabyrinthError):
                return (parse(value),)
        return tuple(map(parse, value if isinstance(value, list | tuple) else [value]))

    return parse_all


def switch(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "on", "false", "no", "off"):
        raise LabyrinthError(f"{excerpt(value)} will not do. Give true or false.")
    return word in ("true", "yes", "on")


def text(value: object) -> str:
    """One printable line, in composed form so that equal text has equal bytes."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise LabyrinthError(f"{excerpt(value)} is not text. Put it in quotes.")
    line = unicodedata.normalize("NFC", str(value))
    if len(line) > limits.MAX_TEXT_LENGTH:
        raise LabyrinthError(f"the text is too long. Keep to {limits.MAX_TEXT_LENGTH} characters.")
    for character in line:
        if unicodedata.category(character) in ("Cc", "Cs") or character in "\ufffe\uffff":
            raise LabyrinthError(f"U+{ord(character):04X} cannot be printed. Remove it.")
    return line


def lines_of_text(value: object) -> str:
    """Printable lines, parted by line ends or by a typed backslash and n."""
    lines = re.split(r"\r?\n|\\n", value) if isinstance(value, str) else [value]
    joined = "\n".join(map(text, lines))
    text(joined.replace("\n", " "))  # The limit on length holds for them together.
    return joined


def file_path(value: object) -> Path:
    if not isinstance(value, str | os.PathLike) or not str(value) or "\0" in str(value):
        raise LabyrinthError(f"{excerpt(value)} is not a file name.")
    return within_reach(value)


def _two_integers(value: object, separator: str, example: str) -> tuple[int, int]:
    written = (
        f"{value[0]},{value[1]}" if isinstance(value, tuple | list) and len(value) == 2 else value
    )
    match = re.fullmatch(
        rf"\s*(-?[0-9]{{1,18}})\s*(?:{separator})\s*(-?[0-9]{{1,18}})\s*", str(written).lower()
    )
    if not match:
        raise LabyrinthError(f"{excerpt(value)} will not do. Write {example}.")
    return int(match[1]), int(match[2])


def grid_size(value: object) -> Size:
    """Parse COLSxROWS, or a (cols, rows) pair."""
    cols, rows = _two_integers(value, "[x×*,]|by", "COLSxROWS, such as 28x36")
    check_size(cols, rows)
    return cols, rows


def check_size(cols: int, rows: int) -> None:
    if min(cols, rows) < 1:
        raise LabyrinthError(f"a size of {cols}x{rows} holds nothing. Use at least 1x1.")
    if cols * rows > limits.MAX_TILES or max(cols, rows) > limits.MAX_SIDE:
        raise LabyrinthError(
            f"a size of {cols}x{rows} is past the limit of {limits.MAX_TILES:,} tiles and "
            f"{limits.MAX_SIDE:,} a side. Use a smaller grid."
        )


def cell(value: object) -> Cell:
    """Parse ROW,COL, or a (row, col) pair."""
    return _two_integers(value, r"[,;]|\s", "ROW,COL from zero at the top left, such as 0,4")
