"""The jobs that the page can ask for. Each tells what it has as soon as it has it."""

import json
import shutil
import tempfile
import zipfile
from base64 import b64encode
from collections.abc import Generator, Iterable, Iterator
from dataclasses import astuple, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import confined_to
from labyrinth.base.options import flag_name, offered
from labyrinth.hunt.lock import Prize
from labyrinth.jobs import hunting, presets, publish, render, scope
from labyrinth.jobs.book import press
from labyrinth.jobs.destination import Destination
from labyrinth.jobs.make import make
from labyrinth.jobs.request import Request
from labyrinth.layout.common.options import SheetOptions
from labyrinth.model import silhouette
from labyrinth.model.design import Design
from labyrinth.model.document import Sheet
from labyrinth.studio import controls, pictures, recipe, sites
from labyrinth.studio.order import PDF, Order, opening

Told = dict[str, Any]

_KEPT_DOWNLOADS = 4
_LONGEST_ANSWER = 400  # characters
_BOOK_NAME = "book.pdf"
_LOOKS = {"colour", "paint", "lines", "pages"}  # of what options need


class _Made(NamedTuple):
    order: Order
    request: Request
    design: Design
    name: str  # of its file


def run(name: str, body: bytes, made: Path) -> Generator[Told, None, None]:
    """The working folder is that of the uploads. Downloads go into new folders within `made`."""
    try:
        asked = json.loads(body)
        job, order = _JOBS[name], Order(**asked.pop("order", {}))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise LabyrinthError("The studio does not know this request. Reload the page.") from None
    folders = [Path.cwd(), presets.built_in()["page"].parent]
    if job is _files:
        asked["folder"] = _fresh_folder(made)
        folders.append(asked["folder"])
    with confined_to(*folders), notes.collected():
        yield from job(order, **asked)


def _open(_: Order, name: str) -> Iterator[Told]:
    yield {"order": opening(name)}


def _silhouettes(_: Order) -> Iterator[Told]:
    yield {"glyphs": silhouette.built_in(), "font": b64encode(silhouette.icon_font()).decode()}


def _thumbnail(order: Order) -> Iterator[Told]:
    sheets: Iterable[Sheet]
    if order.is_book:
        front, *pages = press.sample(order.contents())[0].sheets
        sheets = *pages[-2:], front
    else:
        made = _made(order)
        sheets = next(iter(pictures.compose(made.request, made.design).views.values()))()
    yield {"pictures": [pictures.picture(sheet, small=True) for sheet in sheets]}


def _preview(order: Order, view: str = "", solution: bool = False) -> Iterator[Told]:
    yield {"panel": controls.panel(order), "measures": sites.measures(order)}
    sheets: Iterable[Sheet]
    if order.is_book:
        sheets, told = press.sample(order.contents())[bool(solution)].sheets, Told(hasSecret=True)
        notes.note("These are sample pages: the book is made whole on download.")
    else:
        with notes.collected() as of_making:
            order, request, design, _ = _made(order)
        views, rendered = pictures.compose(request, design)
        notes.note(*of_making)  # Measurements matter more, and there is room for few lines.
        first, solution = next(iter(views)), solution and design.body.has_secret
        view = view if view in views and not solution else first
        sheets = pictures.solved(request, design) if solution else views[view]()
        is_on_site = view == first and not (solution and rendered.survey)
        told = {
            "id": design.id,
            "views": list(views),
            "view": view,
            "site": sites.site(order, request, rendered)
            if is_on_site and request.kind.size_for
            else None,
            "idle": list(request.idled),
            "varies": not order.saved and design.seed is not None,
            "hasSecret": design.body.has_secret,
            "answer": _answer(design) if solution else None,
        }
    yield told | {"pictures": list(map(pictures.picture, sheets)), "notes": notes.so_far()}


def _recipe(order: Order) -> Iterator[Told]:
    name = _BOOK_NAME
    if not order.is_book:
        order, _, _, name = _made(order)
    command, preset = recipe.command(order, name), recipe.preset(order, name)
    yield {"command": command, "shell": recipe.shell(), "preset": preset}


def _files(order: Order, folder: Path) -> Iterator[Told]:
    yield {"panel": controls.panel(order)}
    if order.is_book:
        path = folder / _BOOK_NAME
        files = press.print_book(order.contents(), path).files
    else:
        order, request, design, name = _made(_held(order))
        path = folder / name
        named = Destination(path, working_folder=folder)
        files = publish.redraw(request, design, named, save_design=not order.saved).files
    command = recipe.command(order, path.name)
    if order.prize:
        command += "\n" + _lock(order, path, order.prize)
    yield {
        "folder": folder.name,
        "public": _bundled([it for it in files if not files[it]], path, "public"),
        "secret": _bundled([it for it in files if files[it]], path, "secret"),
        "command": command,
        "shell": recipe.shell(),
        "notes": notes.so_far(),
    }


def _held(order: Order) -> Order:
    """Less the colours and the like that its format refuses, if the puzzle stays the same."""
    try:
        with notes.collected():
            order.request()
    except LabyrinthError:
        with notes.collected():
            shown = _made(replace(order, suffix=PDF))
            unheld = _LOOKS.difference(order.format.offers)
            left = [name for name in order.flags if order.options[name].metadata["needs"] in unheld]
            if _made(order := order.without(*left)).design != shown.design:
                raise
        notes.warn(f"Left out of the {order.suffix} file: {', '.join(map(flag_name, left))}.")
    return order


def _made(order: Order) -> _Made:
    if order.saved:
        request = order.request()
        design = publish.restyled(request, order.saved)
        render.check(request, design)
    else:
        uploads = [(path.name, path.stat().st_mtime_ns) for path in Path().iterdir()]
        request, design, said = _latest(json.dumps(astuple(order)), repr(uploads))
        if design.seed is None:  # The page gave a seed, the user did not, and it does nothing.
            order = order.without("seed")
            said = [line for line in said if not line.startswith(f"{notes.WARNING}--seed ")]
        notes.note(*said)
        request = publish.as_made(replace(request, idled=dict(request.idled)), design, order.suffix)
    return _Made(order, request, design, publish.default_name(design, order.suffix).name)


@lru_cache(maxsize=1)
def _latest(asked: str, uploads: str) -> tuple[Request, Design, list[str]]:
    """Kept until the order or the uploads change, so that another view of it is quick."""
    with notes.collected() as said:
        order = Order(*json.loads(asked))
        request = order.request()
        return request, make(request, partial(publish.check_blank, request, order.suffix)), said


def _answer(design: Design) -> str | None:
    answer = design.solve().findings.get("message") or design.solve().answer
    return answer and answer[:_LONGEST_ANSWER] + "…" * (len(answer) > _LONGEST_ANSWER)


def _lock(order: Order, page: Path, prize: str) -> str:
    """Put a prize into the solver's page. Returns the command that does the same."""
    taken = offered(SheetOptions).keys() - scope.lacked_by(order.format)
    flags = {name: value for name, value in order.flags.items() if name in taken}
    design = Path(order.design) if order.design else page.with_suffix(".json")
    _, strength = hunting.lock(
        Prize("prize.txt", prize.encode()),
        design,
        Destination(page, working_folder=page.parent),
        flags,
    )
    notes.note(strength.statement)
    words = ["--text", prize, "--design", design.name, *recipe.flag_words(order, flags)]
    return recipe.quoted("labyrinth", "lock", *words, "-o", page.name)


def _fresh_folder(made: Path) -> Path:
    for old in sorted(made.iterdir(), key=lambda it: it.stat().st_mtime)[:-_KEPT_DOWNLOADS]:
        shutil.rmtree(old, ignore_errors=True)
    return Path(tempfile.mkdtemp(dir=made))


def _bundled(files: list[Path], named: Path, group: str) -> Told:
    """The files that lie beside the named one, and a zip of all if there are several."""
    folder, bundle = named.parent, named.with_name(f"{named.stem}-{group}.zip")
    if len(files) > 1:
        with zipfile.ZipFile(bundle, "w") as archive:
            for file in files:
                archive.write(file, file.relative_to(folder))
    return {
        "files": {it.name: it.stat().st_size for it in files if it.parent == folder},
        "count": len(files),
        "zip": bundle.name if len(files) > 1 else None,
    }


_JOBS: dict[str, Any] = {
    "open": _open,
    "silhouettes": _silhouettes,
    "thumbnail": _thumbnail,
    "preview": _preview,
    "recipe": _recipe,
    "files": _files,
}
