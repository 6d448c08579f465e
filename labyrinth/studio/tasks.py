"""The jobs that the page can ask for. Each tells what it has as soon as it has it."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import confined_to
from labyrinth.base.options import flag_name, offered
from labyrinth.hunt.lock import Prize
from labyrinth.jobs import hunt_folder, hunting, presets, publish, render, scope
from labyrinth.jobs.advice import Refusal
from labyrinth.jobs.book import press
from labyrinth.jobs.destination import Destination
from labyrinth.jobs.hunt_file import HuntError
from labyrinth.jobs.make import make
from labyrinth.jobs.request import Request, every_option
from labyrinth.kinds import KINDS
from labyrinth.layout.common.options import SheetOptions
from labyrinth.model.design import Design
from labyrinth.model.document import Sheet
from labyrinth.studio import controls, pictures, recipe, sites, uploads
from labyrinth.studio.order import HUNT, PDF, Order, opening

Told = dict[str, Any]
Tell = Callable[[Told], None]

_KEPT_FOLDERS = 6
_LONGEST_ANSWER = 400  # characters
_BOOK_NAME = "book.pdf"
_LOOKS = {"colour", "paint", "lines", "pages", "drops"}  # of what options need

_latest: dict[str, Any] = {}  # what the last order came to, so that another view of it is quick


class _Made(NamedTuple):
    order: Order
    request: Request
    design: Design


def run(name: str, body: bytes, made: Path, tell: Tell) -> None:
    """The working folder is that of the uploads. Files are written to new folders within `made`."""
    try:
        asked = json.loads(body)
        job, order = _JOBS[name], Order(**asked.pop("order", {}))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise LabyrinthError("The studio does not know this request. Reload the page.") from None
    folders, scratch = [Path.cwd(), presets.built_in()["page"].parent], made / name
    if job in (_files, _preview):
        asked["scratch"] = scratch
    with confined_to(*folders, scratch), notes.collected():
        try:
            job(order, tell, **asked)
        except LabyrinthError as error:
            remedies = list(error.remedies) if isinstance(error, Refusal) else None
            said = error.with_flags if isinstance(error, HuntError) else str(error)
            refusal = order.plain.message(said.replace(f"{Path.cwd()}/", ""), remedies)
            tell(refusal | {"error": refusal["text"]})


def _open(_: Order, tell: Tell, name: str) -> None:
    order = opening(name)
    tell({"order": asdict(order), "base": controls.panel(order)["base"]})


def _figures(_: Order, tell: Tell, words: list[str], is_search: bool) -> None:
    tell({"figures": pictures.figures(words, is_search)})


def _thumbnail(order: Order, tell: Tell) -> None:
    tell({"pictures": _small_pictures(json.dumps(asdict(order)))})


@lru_cache(maxsize=32)
def _small_pictures(asked: str) -> list[Told]:
    order = Order(**json.loads(asked))
    sheets: Iterable[Sheet]
    if order.is_book:
        front, *pages = press.sample(order.contents())[0].sheets
        sheets = *pages[-2:], front
    elif order.kind == HUNT:
        sheets = [it.sheets[0] for _, it in hunt_folder.sample(order.hunt()) if it]
    else:
        sheets = next(iter(pictures.compose(*_made(order)[1:]).views.values()))()
    return [pictures.picture(sheet, small=True) for sheet in sheets]


def _preview(
    order: Order, tell: Tell, scratch: Path, view: str = "", solution: bool = False
) -> None:
    tell({"panel": controls.panel(order), "measures": sites.measures(order)})
    if order.is_book:
        return _preview_book(order, tell, scratch, view)
    if order.kind == HUNT:
        return _preview_hunt(order, tell, solution)

    def early(made: _Made) -> None:
        with notes.collected():
            tell(_shown(made, view, solution, []) | {"isDraft": True})

    with notes.collected() as of_making:
        made = _made(order, early)
    return tell(_shown(made, view, solution, of_making))


def _shown(made: _Made, view: str, solution: bool, of_making: list[str]) -> Told:
    order, request, design = made
    views, rendered = pictures.compose(request, design)
    first, solution = next(iter(views)), solution and design.body.has_secret
    view = view if view in views and not solution else first
    with request.sheet.voice():
        sheets = list(pictures.solved(request, design) if solution else views[view]())
    is_on_site = view == first and not (solution and rendered.survey)
    if order.file and not order.saved and not order.file.endswith(".toml"):
        notes.note("These changes make a new puzzle. Undo them to have the saved one back.")
    return {
        "id": design.id,
        "pictures": list(map(pictures.picture, sheets)),
        "views": list(views),
        "view": view,
        "site": sites.site(order, request, rendered, sheets[0]) if is_on_site else None,
        "found": controls.found(order, request, design, rendered.report),
        "idle": list(request.idled),
        "varies": design.seed is not None,
        "hasSecret": design.body.has_secret,
        "answer": _answer(design) if solution else None,
        "notes": _said(order, [*notes.so_far(), *of_making]),
    }


def _preview_book(order: Order, tell: Tell, scratch: Path, view: str) -> None:
    """A few sample pages at once, and then the pages of the very book that a download gives."""
    contents = order.contents()
    told = {"found": controls.found_in_book(order, contents), "varies": True}

    def printed() -> tuple[press.Printed, list[str]]:
        with notes.collected():
            sheets = press.sample(contents)[0].sheets[-3:]
        tell(told | {"pictures": list(map(pictures.picture, sheets)), "isDraft": True})
        with notes.collected() as said:
            return press.print_book(contents, _fresh_folder(scratch) / _BOOK_NAME), said

    book, said = _remembered(order, printed)
    views = pictures.pages([it for it in book.files if it.suffix == PDF])
    view = view if view in views else next(iter(views))
    summary = f"{book.puzzles} puzzles on {book.pages} pages."
    told |= {"pictures": views[view](), "views": list(views), "view": view, "pages": book.pages}
    width, height = told["pictures"][-1]["size"]
    told["site"] = sites.of_page(width, height, contents.bleed)
    tell(told | {"notes": _said(order, [summary, *said])})


def _preview_hunt(order: Order, tell: Tell, solution: bool) -> None:
    """The first team's sheets."""
    hunt = order.hunt()
    puzzles, sheets = _remembered(order, partial(hunt_folder.sample, hunt)), list[Sheet]()
    for stage, (design, document) in zip(hunt.stages, puzzles, strict=True):
        sheets += (
            render.key_sheet(stage.request, design, design.solve()) if solution else document
        ).sheets
    teams, warnings = len(hunt.options.teams), sorted(notes.warnings_in(notes.so_far()))
    summary = f"These are the first team's sheets. Each of the {teams} teams gets its own puzzles."
    said = ["Each answer opens its prize on a web page, which leads on to the next stage."]
    told = {"pictures": list(map(pictures.picture, sheets)), "views": [], "varies": True}
    told |= {"site": sites.of_page(sheets[-1].width, sheets[-1].height, 0), "hasSecret": True}
    tell(told | {"notes": _said(order, [*said, *[summary] * (teams > 1), *warnings])})


def _recipe(order: Order, tell: Tell) -> None:
    name = _BOOK_NAME
    if order.kind in KINDS:
        order, _, design = _made(order)
        name = publish.default_name(design, order.suffix).name
    command, preset = recipe.command(order, name), recipe.preset(order, name)
    tell({"command": command, "shell": recipe.shell(), "preset": preset})


def _files(order: Order, tell: Tell, scratch: Path) -> None:
    tell({"panel": controls.panel(order)})
    folder = _fresh_folder(scratch)
    inputs = presets.files_in(order.job, every_option())
    if order.is_book:
        path, contents = folder / _BOOK_NAME, order.contents()
        files = press.print_book(contents, path).files
        inputs = [path.with_suffix(".toml"), *contents.inputs]
        inputs[0].write_text(recipe.preset(order, path.name), "utf-8")
    elif order.kind == HUNT:
        path, hunt = folder / "hunt.toml", order.hunt()
        files, inputs = hunt_folder.write_hunt(hunt, folder).files, [path, *hunt.inputs[1:]]
        path.write_text(recipe.preset(order, path.name), "utf-8")
    else:
        order, request, design = _made(_held(order))
        path = folder / publish.default_name(design, order.suffix)
        named = Destination(path, working_folder=folder)
        files = publish.redraw(request, design, named, save_design=True).files
    command = recipe.command(order, path.name)
    if order.prize:
        command += "\n" + _lock(order, path, order.prize)
    whole = path.with_name(f"{path.stem}-everything.zip")
    uploads.pack(whole, files, folder)
    own = [it for it in inputs if it not in presets.built_in().values()]
    uploads.pack(whole, [it for it in own if str(it) != order.preset], recipe.home(order).resolve())
    tell(
        {
            "folder": f"{scratch.name}/{folder.name}",
            "files": _offered(files | {whole: any(files.values())}, folder),
            "command": command,
            "shell": recipe.shell(),
            "notes": _said(order, notes.so_far()),
        }
    )


def _said(order: Order, lines: list[str]) -> list[Told]:
    # The user did not ask for a start's own values, and cannot see those that do nothing.
    plain, unasked = order.plain, () if order.file else order.base.keys() - order.values.keys()
    quiet = "Seed: ", *(f"{notes.WARNING}{flag_name(it)} does nothing" for it in unasked)
    return [plain.message(line) for line in dict.fromkeys(lines) if not line.startswith(quiet)]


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


def _made(order: Order, early: Callable[[_Made], None] | None = None) -> _Made:
    """`early` is given a flowing puzzle as it lies on its tiles, before the longer work."""
    if order.saved:
        request = order.request()
        design = publish.restyled(request, order.saved)
        render.check(request, design)
        return _Made(order, request, design)

    def whole(request: Request, design: Design) -> _Made:
        request = publish.as_made(replace(request, idled=dict(request.idled)), design, order.suffix)
        return _Made(order if design.seed else replace(order, seed=None), request, design)

    def afresh() -> tuple[Request, Design, list[str]]:
        with notes.collected() as said:
            request = order.request()
            check = partial(publish.check_blank, request, order.suffix)
            design = make(request, check, lambda it: early(whole(request, it)) if early else None)
        return request, design, said

    request, design, said = _remembered(order, afresh)
    # The page gives a seed of its own accord, even to a pattern that never varies.
    notes.note(*(line for line in said if not line.startswith(f"{notes.WARNING}--seed ")))
    return whole(request, design)


def _remembered(order: Order, work: Callable[[], Any]) -> Any:
    if _latest.get("order") != (Path.cwd(), order):
        _latest.update(result=work(), order=(Path.cwd(), order))
    return _latest["result"]


def _answer(design: Design) -> str | None:
    answer = design.solve().findings.get("message") or design.solve().answer
    return answer and answer[:_LONGEST_ANSWER] + "…" * (len(answer) > _LONGEST_ANSWER)


def _lock(order: Order, page: Path, prize: str) -> str:
    """Put a prize into the solver's page. Returns the command that does the same."""
    taken = offered(SheetOptions).keys() - scope.lacked_by(order.format)
    flags = {name: value for name, value in order.flags.items() if name in taken}
    design = page.with_suffix(".json")
    _, strength = hunting.lock(
        Prize("prize.txt", prize.encode()),
        design,
        Destination(page, working_folder=page.parent),
        flags,
    )
    notes.note(strength.statement)
    named = str(order.file) if order.saved else design.name
    words = ["--text", prize, "--design", named, *recipe.flag_words(order, flags)]
    return recipe.quoted("labyrinth", "lock", *words, "-o", page.name)


def _fresh_folder(scratch: Path) -> Path:
    scratch.mkdir(exist_ok=True)
    _latest.clear()  # Its files may be about to go.
    for old in sorted(scratch.iterdir(), key=lambda it: it.stat().st_mtime)[:-_KEPT_FOLDERS]:
        shutil.rmtree(old, ignore_errors=True)
    return Path(tempfile.mkdtemp(dir=scratch))


def _offered(files: dict[Path, bool], folder: Path) -> list[Told]:
    """The files that lie in the folder itself, and a zip of each folder within it."""
    offered: dict[Path, bool] = {}
    for file, is_secret in files.items():
        if (top := folder / file.relative_to(folder).parts[0]) != file:
            uploads.pack(bundle := Path(f"{top}.zip"), [file], top)
            file = bundle
        offered[file] = is_secret or offered.get(file, False)
    return [
        {"name": file.name, "size": file.stat().st_size, "isSecret": is_secret}
        for file, is_secret in offered.items()
    ]


_JOBS: dict[str, Any] = {
    "open": _open,
    "figures": _figures,
    "thumbnail": _thumbnail,
    "preview": _preview,
    "recipe": _recipe,
    "files": _files,
}
