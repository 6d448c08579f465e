"""A hunt's file, read into teams and stages. Every mistake in it is refused here, by name."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.files import read_bytes
from labyrinth.base.options import Choices, choice, file_path, offered, option, text, whole_number
from labyrinth.base.rules import Layer
from labyrinth.hunt.lock import Prize, safe_name
from labyrinth.jobs import presets
from labyrinth.jobs.request import Request, accepted, every_option, recipe_digest, resolve
from labyrinth.kinds import KINDS
from labyrinth.layout import DRAWING, LAYOUTS
from labyrinth.model.options import GridOptions

_KINDS = {name: KINDS[name] for name in ("spaghetti", "maze")}
_OF_PUZZLES = offered(GridOptions, *(kind.options for kind in _KINDS.values()), *DRAWING)
LOOK = offered(*LAYOUTS["page"].parts)  # These can change while the puzzles stay.
_ADDRESS = re.compile(r"(?:https://[^\s/?#]+|http://localhost(?::\d+)?)(?:/[^\s?#]*)?")


def file_stem(team: str) -> str:
    """What the names of a team's files start with."""
    plain = re.sub(r"[\s./\\_]+", "-", safe_name(re.sub(r"[/\\]", " ", team)))[:40].strip("-")
    return f"team-{plain}" if plain.isdigit() else plain or ("team" if team else "stage")


def _teams(value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple):
        return tuple(str(n + 1) for n in range(whole_number(1, limits.MAX_TEAMS)(value)))
    names, stems = [text(name).strip() for name in value], dict[str, str]()
    if not (0 < len(names) <= limits.MAX_TEAMS and all(names)):
        raise LabyrinthError(f"give from 1 to {limits.MAX_TEAMS} names, none of them empty.")
    for name in names:
        if (stem := file_stem(name).casefold()) in stems:
            raise LabyrinthError(f"{excerpt(name)} is too like {excerpt(stems[stem])}. Rename one.")
        stems[stem] = name
    return tuple(names)


def _address(value: object) -> str:
    """The folder in which the pages lie. Browsers open no lock over plain http."""
    if not _ADDRESS.fullmatch(address := text(value).strip()):
        raise LabyrinthError(f"{excerpt(value)} will not do. Write https://example.org/hunt/.")
    return address.removesuffix("index.html").rstrip("/") + "/"


def _passage(value: object) -> str:
    """Text for the page alone, so of any length and in any script."""
    if not (words := (value if isinstance(value, str) else text(value)).strip("\r\n")).strip():
        raise LabyrinthError("the text is empty. Write some, or leave it out.")
    return words


def _hints(value: object) -> tuple[str, ...]:
    hints = value if isinstance(value, list | tuple) else [value]
    if len(hints) > limits.MAX_HINTS:
        raise LabyrinthError(f"there are {len(hints)}. Keep to {limits.MAX_HINTS} a stage.")
    return tuple(map(_passage, hints))


@dataclass(frozen=True)
class HuntOptions:
    title: str = option("", text, "TEXT", "The hunt's name, on every sheet and page.")
    teams: tuple[str, ...] = option(
        ("",), _teams, "N|NAME,...", "Each gets its own puzzles. Default: one set for all."
    )
    address: str = option("", _address, "URL", "Where the site will be, for the start cards.")
    seed: str | None = option(None, text, "TEXT", "Gives the same puzzles. Default: random.")


@dataclass(frozen=True)
class StageOptions:
    kind: str = option("spaghetti", choice(*_KINDS), "|".join(_KINDS), "Default: spaghetti.")
    prize: str = option("", _passage, "TEXT", "What solvers read once they have the answer.")
    prize_file: Path | None = option(
        None, file_path, "FILE", "A picture or any file that they win."
    )
    hints: tuple[str, ...] = option((), _hints, "TEXT ...", "Each is sealed under a code.")


@dataclass(frozen=True, eq=False)
class Stage:
    number: int  # from 1
    options: StageOptions
    request: Request  # makes one team's puzzle
    file: Prize | None
    recipe: str  # a digest of all that decides its puzzles, and nothing of their look


@dataclass(frozen=True)
class Hunt:
    options: HuntOptions
    stages: tuple[Stage, ...]
    inputs: tuple[Path, ...]


def read_hunt(table: Mapping[str, Any], source: Path) -> Hunt:
    """The hunt that a parsed file describes. Files that it names are found from beside `source`."""
    with naming("The hunt"):
        known = _OF_PUZZLES | offered(HuntOptions)
        shared = presets.settings_in(table, source, known, "The hunt", ("preset", "stage"))
        options = Choices(shared).of(HuntOptions)
        below = _preset(shared, source)
    tables = shared.get("stage")
    if not (isinstance(tables, list) and tables and all(isinstance(it, dict) for it in tables)):
        raise LabyrinthError("The hunt has no stages. Start each with a line that says [[stage]].")
    if len(tables) * len(options.teams) > limits.MAX_BOOK_PUZZLES:
        raise LabyrinthError(
            f"The hunt has over {limits.MAX_BOOK_PUZZLES:,} puzzles. Use fewer teams or stages."
        )
    for_all = {name: it for name, it in shared.items() if name in _OF_PUZZLES and name != "title"}
    below.append(Layer("the top of the file", for_all))
    stages, room = [], limits.MAX_HUNT_BYTES // len(options.teams)
    for number, own in enumerate(tables, start=1):
        with naming(f"Stage {number}"):
            stages.append(stage := _stage(number, own, below, source))
            if (room := room - len(stage.file.data if stage.file else b"")) < 0:
                raise LabyrinthError(
                    "prize-file: with a copy for each team, the prizes are over the limit of "
                    f"{limits.MAX_HUNT_BYTES / 1e6:g} MB. Give a link to the file as the prize."
                )
    files = [it.options.prize_file for it in stages if it.options.prize_file]
    inputs = source, *files, *(path for it in stages for path in it.request.inputs)
    return Hunt(options, tuple(stages), inputs)


class HuntError(LabyrinthError):
    """It speaks of keys rather than flags."""

    def __init__(self, with_flags: str) -> None:
        super().__init__(re.sub(r"(?<![\w'-])--(?!force)(?=[a-z])", "", with_flags))
        self.with_flags = with_flags


@contextmanager
def naming(where: str) -> Iterator[None]:
    """An error says where in the file it is."""
    try:
        yield
    except LabyrinthError as error:
        message = error.with_flags if isinstance(error, HuntError) else str(error)
        raise HuntError(message if message.startswith(where) else f"{where}: {message}") from None


def _stage(number: int, table: Mapping[str, Any], below: list[Layer], source: Path) -> Stage:
    known = _OF_PUZZLES | offered(StageOptions)
    own = presets.settings_in(table, source, known, f"Stage {number}", ("preset",))
    options = Choices(own).of(StageOptions)
    kind, flags = _KINDS[options.kind], {k: v for k, v in own.items() if k in _OF_PUZZLES}
    flags = accepted(flags, (GridOptions, kind.options, *DRAWING))
    request = resolve(kind, [*below, *_preset(own, source)], flags, None)
    file = None
    if path := options.prize_file:
        with naming("prize-file"):
            path = path if isinstance(own["prize_file"], Path) else presets.beside(source, path)
            file = Prize(path.name, read_bytes(path, limits.MAX_PRIZE_BYTES))
    making = {name: it for name, it in request.job.items() if name not in LOOK}
    recipe = recipe_digest([kind.command, making], presets.files_in(making, _OF_PUZZLES))
    return Stage(number, replace(options, prize_file=path), request, file, recipe)


def _preset(values: Mapping[str, Any], source: Path) -> list[Layer]:
    if "preset" not in values:
        return []
    with naming("preset"):
        name = text(values["preset"])
        preset = presets.beside(source, name) if Path(name).suffix else name
        return presets.layers(preset, every_option())
