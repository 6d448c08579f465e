"""From a hunt to its folder: site/ and print/, which are public, and private/."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from labyrinth.base import notes, progress
from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.files import as_bytes, check_writable
from labyrinth.formats import FORMATS
from labyrinth.hunt.lock import Lock, Prize, read_lock, seal, unseal
from labyrinth.hunt.page import hint_locks
from labyrinth.hunt.strength import of_lock
from labyrinth.jobs import hunt_papers, hunt_puzzles, hunting, publish, render
from labyrinth.jobs.destination import KEY, KEY_TEXT, PRIZE, Destination, Output
from labyrinth.jobs.hunt_file import Hunt, file_stem, naming
from labyrinth.jobs.hunt_puzzles import HuntPlace, Puzzle
from labyrinth.jobs.request import to_draw
from labyrinth.model.design import Design
from labyrinth.model.document import Document, Sheet
from labyrinth.text.words import say

_PDF = FORMATS[".pdf"]
_FRONT, _ORGANISER, _KEYS = "site/index.html", "private/organiser.html", "private/keys.pdf"


class Written(NamedTuple):
    files: dict[Path, bool]  # each file, and whether it must be kept from solvers
    stages: list[dict[str, object]]  # each puzzle's team, stage, page, sheet and design


def sample(hunt: Hunt) -> list[tuple[Design, Document | None]]:
    """The first team's puzzles and sheets, with no locks. With a seed, they are the hunt's own."""
    first = replace(hunt, options=replace(hunt.options, teams=hunt.options.teams[:1]))
    with _workers() as pool:
        puzzles = hunt_puzzles.make_all(first, hunt_puzzles.places(first, {}), (), pool)
    return [(puzzle.design, _sheet(puzzle).document) for puzzle in puzzles]


def write_hunt(hunt: Hunt, folder: Path, force: bool = False) -> Written:
    named = Destination(folder / "private" / "designs", hunt.inputs, force)
    check_writable(named.path)
    if named.for_secrets("") is not named:
        raise LabyrinthError(
            f"{folder} is in a web site, which would publish the keys. Choose a folder outside it."
        )
    earlier = hunt_puzzles.earlier_in(folder / "private")
    kept = hunt_puzzles.places(hunt, earlier)
    dropped = [place for place, design in earlier.items() if design not in kept.values()]
    if dropped and not force:
        raise LabyrinthError(
            f"{folder} has {plural(len(dropped), 'puzzle')} that these settings would drop, such "
            f"as {dropped[0].stem}. Choose another folder, or add --force to drop them."
        )
    with _workers() as pool:
        puzzles = hunt_puzzles.make_all(hunt, kept, earlier.values(), pool)
        for _, stage, design in puzzles:
            with naming(f"Stage {stage.number}"):
                hunting.checked_strength(design, force)
        outputs = _outputs(hunt, puzzles, pool)
    for first in (n for n, puzzle in enumerate(puzzles) if puzzle.place.stage == 1):
        _play(puzzles[first : first + len(hunt.stages)], outputs)
    old = {folder / name: it for place, it in earlier.items() for name in _files(place).values()}
    named.write(
        "hunt",
        {folder / name: output for name, output in outputs.items()},
        family=lambda: list(filter(Path.exists, old)),
        superseded=old,
        # A key's text can hold no stamp.
        loses_nothing=lambda it: it in old and it.read_bytes() == publish.key_file(old[it]),
    )
    _report(hunt, folder, puzzles, len(earlier) - len(dropped))
    stages: list[dict[str, object]] = [
        {"team": place.team or None, "stage": place.stage}
        | {part: str(folder / _files(place)[part]) for part in ("page", "sheet", "design")}
        for place in kept
    ]
    return Written({folder / name: output.secret for name, output in outputs.items()}, stages)


@contextmanager
def _workers() -> Iterator[Executor]:
    """Kernels and key derivations release the interpreter's lock, so threads use every core."""
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _files(place: HuntPlace) -> dict[str, str]:
    return {
        "page": f"site/{place.page}",
        "sheet": f"print/{place.stem}.pdf",
        "card": f"print/{file_stem(place.team) + '-' if place.team else ''}start.pdf",
        "design": f"private/{place.stem}.json",
        "key": f"private/{place.stem}{KEY_TEXT}",
    }


def _outputs(hunt: Hunt, puzzles: Sequence[Puzzle], pool: Executor) -> dict[str, Output]:
    """The pool seals the locks, while this thread first draws all that needs none."""
    sealed = zip(puzzles, pool.map(lambda puzzle: _locks(hunt, puzzle), puzzles), strict=True)
    outputs = _papers(hunt, puzzles)
    for (place, stage, design), locks in progress.track(sealed, len(puzzles), "Locking prizes"):
        with naming(f"Stage {stage.number}"):
            page = render.solvers_page(to_draw(design, {}, None, ".html"), design, *locks)
            outputs[_files(place)["page"]] = Output(as_bytes(page), PRIZE, subject=design.id)
    with hunt.stages[0].request.sheet.voice():
        return {_FRONT: Output(hunt_papers.front_page(hunt), PRIZE)} | outputs


def _papers(hunt: Hunt, puzzles: Sequence[Puzzle]) -> dict[str, Output]:
    """All of print/ and private/."""
    outputs, keys, look = {}, list[Sheet](), hunt.stages[0].request.sheet
    for puzzle in progress.track(puzzles, len(puzzles), "Drawing sheets"):
        (place, stage, design), names = puzzle, _files(puzzle.place)
        with naming(f"Stage {stage.number}"), notes.collected() as said:
            sheet = as_bytes(_sheet(puzzle).content)
            keys += render.key_sheet(stage.request, design, design.solve()).sheets
        notes.repeat(sorted(notes.warnings_in(said)))
        outputs[names["sheet"]] = Output(sheet, "sheet", subject=design.id)
        outputs[names["design"]] = publish.design_output(design)
        outputs[names["key"]] = Output(publish.key_file(design), KEY, True, design.id)
        if place.stage == 1 and hunt.options.address:
            with naming("address"), look.voice():
                card = render.finished(hunt_papers.start_card(hunt, place, look.sheet), look)
            outputs[names["card"]] = Output(as_bytes(render.picture(card, _PDF)), "start card")
    outputs[_KEYS] = Output(as_bytes(render.picture(Document(tuple(keys), None), _PDF)), KEY, True)
    outputs[_ORGANISER] = Output(hunt_papers.organisers_sheet(hunt, puzzles), KEY, True)
    return outputs


def _sheet(puzzle: Puzzle) -> render.Rendered:
    request = publish.as_made(puzzle.stage.request, puzzle.design, ".pdf")
    rendered = render.render(request, puzzle.design)
    if rendered.secret or rendered.survey or request.layout.by_machine:
        raise LabyrinthError(
            "its sheet would show the answer. Leave out colour-by, plotter, outlines and fields."
        )
    return rendered


def _locks(hunt: Hunt, puzzle: Puzzle) -> list[Lock]:
    """The prize's lock, and then each hint's."""
    place, stage, design = puzzle
    is_last, words = stage is hunt.stages[-1], stage.options.prize
    onward = "" if is_last else place._replace(stage=place.stage + 1).page
    if stage.file:
        prize = replace(stage.file, words=words, next=onward)
    else:
        with stage.request.sheet.voice():
            text = f"{words}\n\n{onward}".strip("\n") or say("You have finished the hunt.")
        prize = Prize("prize.txt", text.encode(), next=onward)
    hints = (
        seal(Prize("hint.txt", hint.encode()), {"word": place.code(n).replace(" ", "")}, None)
        for n, hint in enumerate(stage.options.hints, start=1)
    )
    return [hunting.sealed(prize, design), *hints]


def _play(puzzles: Sequence[Puzzle], outputs: Mapping[str, Output]) -> None:
    """Go through one team's pages as they will be written: open each, and follow its link."""
    address = puzzles[0].place.page
    for place, stage, _ in puzzles:
        page = as_bytes(outputs[f"site/{address}"].content).decode()
        prize = unseal(read_lock(page), as_bytes(outputs[_files(place)["key"]].content).decode())
        hints = [unseal(lock, place.code(n)) for n, lock in enumerate(hint_locks(page), start=1)]
        opened = tuple(hint.data.decode() for hint in hints if hint)
        is_whole = prize and (f"site/{prize.next}" in outputs or place is puzzles[-1].place)
        if not (prize and is_whole and opened == stage.options.hints):
            raise LabyrinthError(
                f"The page of {place.stem} failed its check, so nothing is written."
            )
        address = prize.next


def _report(hunt: Hunt, folder: Path, puzzles: Sequence[Puzzle], kept: int) -> None:
    for stage in hunt.stages:
        weakest = min(of_lock(it.design) for it in puzzles if it.stage is stage)
        notes.note(f"Stage {stage.number}. {weakest.statement}")
    if kept:
        notes.note(f"Kept {plural(kept, 'puzzle')} that the hunt had, and their addresses.")
    notes.note("Every lock opens with its key, and every link leads on.")
    if not hunt.options.address:
        notes.note('For start cards with a QR code, add address = "https://..." at the top.')
    notes.note(f"Answers, addresses and hint codes: {folder / _ORGANISER}")
    notes.note(f"Upload {folder / 'site'} alone.")
