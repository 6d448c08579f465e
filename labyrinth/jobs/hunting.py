"""Locking a prize under a design's answer, and opening it again."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from labyrinth.base import limits, notes, stamps
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import Content, read_text
from labyrinth.base.options import flag_name
from labyrinth.formats import FORMATS
from labyrinth.hunt import strength
from labyrinth.hunt.lock import Lock, Prize, read_lock, seal, unseal
from labyrinth.hunt.verdict import require_answer
from labyrinth.jobs import load
from labyrinth.jobs.destination import KEY_TEXT, PRIZE, WEB_PAGES, Destination, Output
from labyrinth.jobs.request import to_draw
from labyrinth.model.design import Design


def lock(
    prize: Prize, design_path: Path, named: Destination, flags: Mapping[str, object]
) -> tuple[Design, strength.LockStrength]:
    """Write the lock, alone or in a solver's page."""
    path, suffix = named.path, named.path.suffix.lower()
    is_page = suffix in WEB_PAGES
    flags = {name: value for name, value in flags.items() if value is not None}
    if flags and not is_page:
        flag = flag_name(min(flags))
        raise LabyrinthError(f"{flag} applies to a solver's page. Write a .html file.")
    is_picture = suffix in FORMATS and "document" in FORMATS[suffix].writers
    if path.name.lower().endswith(KEY_TEXT) or is_picture:
        raise LabyrinthError(f"A lock cannot be written as {path.name}. Use .html or .lock.")
    design = load.read(design_path)
    require_answer(design.solve().accepted())
    found = checked_strength(design, named.force)
    if found.bits < strength.SAFE_BITS:
        notes.warn("a program could guess its way into this lock, without solving the puzzle.")
    folder = path.resolve().parent
    if is_page and folder == design_path.resolve().parent != named.working_folder.resolve():
        notes.warn(f"{path.parent} holds the design too. Upload the page alone.")
    output = Output(locked(prize, design, flags, is_page), PRIZE, is_verbatim=not is_page)
    named.write(design.id, {path: output}, loses_nothing=partial(_is_lock_on, design))
    return design, found


def checked_strength(design: Design, force: bool) -> strength.LockStrength:
    found = strength.of_lock(design)
    if found.seed_is_weakest and not force:
        raise LabyrinthError(
            "This puzzle's seed is easier to guess than its answer, and whoever guesses it can "
            "open the lock. Make the puzzle again without --seed, or add --force."
        )
    return found


def sealed(prize: Prize, design: Design) -> Lock:
    question = design.body.question
    return seal(prize, design.solve().accepted(), question.pairs, question.gates)


def locked(prize: Prize, design: Design, flags: Mapping[str, object], as_page: bool) -> Content:
    if not as_page:
        return sealed(prize, design).to_json().encode()
    from labyrinth.jobs import publish, render

    request = to_draw(design, flags, None, ".html")
    return render.solvers_page(request, publish.restyled(request, design), sealed(prize, design))


def save_prize(prize: Prize, named: Destination) -> None:
    """The prize is its author's file, so it gets no stamp."""
    named.write("", {named.path: Output(prize.data, "", is_verbatim=True)})


def _is_lock_on(design: Design, path: Path) -> bool:
    """A lock with no stamp is this puzzle's if this puzzle's answer opens it."""
    with suppress(LabyrinthError):
        found = read_lock(read_text(path, limits.MAX_LOCK_BYTES))
        return not stamps.read(path) and bool(unseal(found, str(design.solve().answer)))
    return False
