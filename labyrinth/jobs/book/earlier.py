"""A book that is made again keeps the puzzles that it has.

Each design records a digest of its settings, so that a later run, of any version, finds the
slots that it still fits.
"""

import csv
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from labyrinth.base import limits, stamps
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import read_text
from labyrinth.jobs import load, presets
from labyrinth.jobs.book.contents import Contents, Slot, level_name
from labyrinth.jobs.book.options import MAKING
from labyrinth.jobs.request import recipe_digest
from labyrinth.model.design import Design


def designs_in(folder: Path) -> dict[Path, Design]:
    """The designs that a book put there. Any other file is the user's, and is left alone."""
    found = {}
    for path in sorted(folder.glob("????-????.json")):
        with suppress(LabyrinthError):
            if (design := load.read(path)).id == path.stem:
                found[path] = design
    return found


class Recipes:
    """What decides each of a book's puzzles, as its design records that."""

    def __init__(self, contents: Contents) -> None:
        self._contents, self._slots = contents, contents.slots
        examples = {slot.recipe(): slot for slot in self._slots if not slot.saved}
        self._digests = {recipe: self._digest(slot) for recipe, slot in examples.items()}

    def kept(self, designs: Collection[Design], index: Path) -> dict[int, Design]:
        """The earlier designs whose settings have not changed, by the slot that each now fills."""
        free, found, indexed = defaultdict[str, list[int]](list), {}, _kinds_and_levels(index)
        for n, slot in enumerate(self._slots):
            if not slot.saved:
                free[self._digests[slot.recipe()]].append(n)
        places = {code: place for place, code in enumerate(indexed)}
        for design in sorted(
            designs, key=lambda it: _record(it).get("place", places.get(it.id, 0))
        ):
            if record := _record(design):
                same = free[str(record.get("recipe"))]
                fitting = [n for n in same if self._stated_seed(n) in (None, record.get("seed"))]
            else:  # Up to version 2, only the book's index says what a design was made as.
                every = sorted(n for same in free.values() for n in same)
                fitting = [
                    n for n in every if _fits(design, indexed.get(design.id), self._slots[n])
                ]
            if fitting:
                level = float(record.get("level", 0))
                n = min(fitting, key=lambda n: abs((self._slots[n].difficulty or 0) - level))
                free[self._digests[self._slots[n].recipe()]].remove(n)
                found[n] = design
        return found

    def recorded(self, n: int, design: Design, seed: str) -> Design:
        """The design of slot n, with the book's look and what it was made from."""
        slot = self._slots[n]
        if slot.saved:
            return design
        record = {"recipe": self._digests[slot.recipe()], "level": slot.difficulty, "place": n}
        record["seed"] = _record(design).get("seed") or self._stated_seed(n) or stamps.digest(seed)
        making = {name: it for name, it in design.request.items() if name in MAKING}
        # Art belongs to the book's page, and a copy in each design would outweigh the book.
        look = {k: it for k, it in slot.look.stored.items() if k not in MAKING and k != "art"}
        return replace(design, request=making | look | {"book": record})

    def _stated_seed(self, n: int) -> str | None:
        seed = self._contents.sections[self._slots[n].section].seed or self._contents.options.seed
        return None if seed is None else stamps.digest(seed)

    def _digest(self, slot: Slot) -> str:
        files = presets.files_in(slot.making, MAKING)
        making = {name: _unnamed(value, files) for name, value in slot.making.items()}
        settings = slot.kind, slot.levels, self._contents.options.class_set, making
        return recipe_digest(settings, files)


def _unnamed(value: object, files: Collection[Path]) -> object:
    """A value as text, the same whether it came from a flag or from TOML in another folder."""
    if isinstance(value, list | tuple):
        return ",".join(str(_unnamed(one, files)) for one in value)
    return Path(str(value)).name if Path(str(value)) in files else str(value)


def _record(design: Design) -> Mapping[str, Any]:
    record = design.request.get("book")
    is_whole = isinstance(record, dict) and all(
        isinstance(record.get(name), int | float) for name in ("level", "place")
    )
    return record if isinstance(record, dict) and is_whole else {}


def _kinds_and_levels(index: Path) -> dict[str | None, tuple[str | None, str | None]]:
    with suppress(LabyrinthError, csv.Error):
        rows = csv.DictReader(read_text(index, limits.MAX_DESIGN_BYTES).splitlines())
        return {row.get("id"): (row.get("kind"), row.get("level")) for row in rows}
    return {}


def _fits(design: Design, made_as: object, slot: Slot) -> bool:
    cells = slot.making.get("cells", "square")
    if made_as != (slot.kind, level_name(slot)) or design.body.cells != cells:
        return False
    is_shaped = cells == "square" and not design.frame("line").inside.all()
    return is_shaped <= ("mask" in slot.making) and bool(design.icons) == ("icons" in slot.making)
