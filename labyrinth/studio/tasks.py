"""The jobs that the page can ask for. Each tells what it has as soon as it has it."""

import json
import shutil
import tempfile
import zipfile
from base64 import b64encode
from collections.abc import Generator, Iterable, Iterator
from dataclasses import astuple, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import confined_to
from labyrinth.base.options import flag_name, names
from labyrinth.hunt.prize import Prize
from labyrinth.jobs import applies, hunting, presets, publish, render
from labyrinth.jobs.book import press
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
_OF_BRANCHING_PATHS = ("gate", "exit_within")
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
        first, solution = next(iter(views)), solution and design.has_secret
        view = view if view in views and not solution else first
        sheets = pictures.solved(request, design) if solution else views[view]()
        is_on_site = view == first and not ((solution and rendered.survey) or design.ropework())
        idle = design.idle(request) | request.layout.idle(design)
        told = {
            "id": design.id,
            "views": list(views),
            "view": view,
            "site": sites.site(order, request, rendered) if is_on_site else None,
            "idle": [*idle, *(_OF_BRANCHING_PATHS if design.ropework() else ())],
            "varies": not order.saved and "seed" not in idle,
            "hasSecret": design.has_secret,
            "answer": _answer(design) if solution else None,
        }
    yield told | {"pictures": list(map(pictures.picture, sheets)), "notes": notes.so_far()}


def _recipe(order: Order) -> Iterator[Told]:
    design, name = None, _BOOK_NAME
    if not order.is_book:
        order, _, design, name = _made(order)
    yield {"command": recipe.command(order, name), "preset": recipe.preset(order, design, name)}


def _files(order: Order, folder: Path) -> Iterator[Told]:
    yield {"panel": controls.panel(order)}
    if order.is_book:
        path = folder / _BOOK_NAME
        files = press.print_book(order.contents(), path).files
    else:
        order, request, design, name = _made(_held(order))
        path = folder / name
        files = publish.redraw(request, design, path, False, save_design=not order.saved).files
    command = recipe.command(order, path.name)
    if order.prize:
        command += "\n" + _lock(order, path, order.prize)
    yield {
        "folder": folder.name,
        "public": _bundled([it for it in files if not files[it]], path, "public"),
        "secret": _bundled([it for it in files if files[it]], path, "secret"),
        "command": command,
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
            unheld = _LOOKS.difference(applies.format_for(shown.request.kind, order.suffix).offers)
            left = [name for name in order.flags if order.options[name].metadata["needs"] in unheld]
            if _made(order := order.without(*left)).design != shown.design:
                raise
        notes.warn(f"Left out of the {order.suffix} file: {', '.join(map(flag_name, left))}.")
    return order


def _made(order: Order) -> _Made:
    request = order.request()
    if order.saved:
        design = order.saved.changed(title=request.layout.options.title)
        render.check(request, design)
    else:
        stamps = [(path.name, path.stat().st_mtime_ns) for path in Path().iterdir()]
        design, said = _latest(json.dumps(astuple(order)), repr(stamps))
        if "seed" in design.idle(request):  # The page gave one, and the user did not.
            order = order.without("seed")
            said = [line for line in said if not line.startswith(f"{notes.WARNING}--seed ")]
        notes.note(*said)
        request = request.with_site(design.settings)
    return _Made(order, request, design, f"{request.kind.stem}-{design.id}{order.suffix}")


@lru_cache(maxsize=1)
def _latest(order: str, uploads: str) -> tuple[Design, list[str]]:
    """Kept until the order or the uploads change, so that another view of it is quick."""
    with notes.collected() as said:
        request = Order(*json.loads(order)).request()
        return make(request, lambda it: render.check(request.with_site(it.settings), it)), said


def _answer(design: Design) -> str | None:
    answer = design.solve().message or design.solve().answer
    return answer and answer[:_LONGEST_ANSWER] + "…" * (len(answer) > _LONGEST_ANSWER)


def _lock(order: Order, page: Path, prize: str) -> str:
    """Put a prize into the solver's page. Returns the command that does the same."""
    taken = names([SheetOptions]) - applies.lacked_by(order.request().target)
    flags = {name: value for name, value in order.flags.items() if name in taken}
    design = Path(order.design) if order.design else page.with_suffix(".json")
    locked = hunting.lock(Prize("prize.txt", prize.encode()), design, page, flags, [])
    for warning in locked.weaknesses:
        notes.warn(warning)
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
