"""Locking a prize under a design's answer, and opening it again."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import Content
from labyrinth.base.options import Choices, flag_name
from labyrinth.formats import FORMATS
from labyrinth.hunt.lock import seal
from labyrinth.hunt.prize import Prize
from labyrinth.hunt.strength import Strength, of_pairs, weakness
from labyrinth.hunt.verdict import require_answer
from labyrinth.jobs import applies, load
from labyrinth.jobs.names import KEY_TEXT, Name
from labyrinth.layout.common.options import SheetOptions
from labyrinth.model.design import Design

_A_RACE = (
    "The winner's number opens this lock, so anyone can try each start in turn. "
    "For a prize that matters, leave out --icons."
)


class Locked(NamedTuple):
    design: Design
    strength: Strength | None  # of its pairs
    weaknesses: list[str]


def lock(
    prize: Prize, design_path: Path, path: Path, flags: Mapping[str, object], inputs: list[Path]
) -> Locked:
    """Write the lock, alone or in a solver's page."""
    choices, suffix = Choices(applies.accepted(flags, [SheetOptions])), path.suffix.lower()
    sheet, is_page = choices.of(SheetOptions), suffix in (".html", ".htm")
    if choices.flags and not is_page:
        flag = flag_name(min(choices.flags))
        raise LabyrinthError(f"{flag} applies to a solver's page. Write a .html file.")
    if path.name.lower().endswith(KEY_TEXT) or "document" in getattr(
        FORMATS.get(suffix), "writers", ()
    ):
        raise LabyrinthError(f"A lock cannot be written as {path.name}. Use .html or .lock.")
    name = Name(path, (*inputs, design_path, sheet.font or design_path))
    name.check_alone(is_lock=True)
    design = load.read(design_path).changed(title=sheet.title)
    accepted = require_answer(design.solve().accepted())
    sealed = seal(prize, accepted, design.paths, design.gate_moves())
    content: Content = sealed.to_json().encode()
    if is_page:
        from labyrinth.formats import html
        from labyrinth.jobs.render import voiced
        from labyrinth.layout import screen

        with sheet.voice():
            shown = screen.compose(design, sheet.style or "line", sheet)
        content = voiced(sheet, partial(html.write, shown, lock=sealed))
    name.write({path: content}, partial(name.check_alone, is_lock=True))
    if design.solve().winner:
        return Locked(design, None, [_A_RACE])
    crossings = getattr(design, "has_overpasses", True)
    about = crossings, design.settings
    found = (weakness(kind, answer, design.paths, *about) for kind, answer in accepted.items())
    strength = of_pairs(design.paths, *about) if design.paths else None
    return Locked(design, strength, list(filter(None, found)))


def save_prize(prize: Prize, path: Path | None, inputs: list[Path]) -> Path:
    name = Name(path or Path(prize.name), tuple(inputs))
    if path is None and name.path.exists():
        raise LabyrinthError(
            f"The answer is right, but {name.path} already exists. Name the prize with -o."
        )
    name.write({name.path: prize.data}, name.check_alone)
    return name.path
