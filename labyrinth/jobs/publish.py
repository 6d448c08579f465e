"""Writing a puzzle with its keys, so that files of the same name always agree."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from labyrinth.base import limits, notes, stamps
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import check_writable, read_text
from labyrinth.formats import FORMATS, design_file
from labyrinth.hunt.answers import key_text
from labyrinth.jobs import load, render, scope
from labyrinth.jobs.destination import (
    FIELD,
    KEY,
    KEY_TEXT,
    SOLVERS_PAGE,
    Destination,
    Output,
    stamped_bytes,
)
from labyrinth.jobs.make import make
from labyrinth.jobs.request import Request, to_draw
from labyrinth.kinds import KINDS
from labyrinth.model.design import Design
from labyrinth.model.document import Document
from labyrinth.model.survey import Survey

_STAKES = FORMATS[".csv"]
# A field's public pictures, by the fields of its Survey.
_FIELD_PICTURES = {".map.pdf": "visitors_map", ".aerial.png": "from_above"}


class Published(NamedTuple):
    design: Design
    files: dict[Path, bool]  # each file, and whether it must be kept from solvers
    report: dict[str, object]


def create(request: Request, path: Path | None, force: bool) -> Published:
    """Make a puzzle and write it. What will be refused is refused before the work."""
    suffix = path.suffix if path else ".pdf"

    def check(blank: Design) -> None:
        check_blank(request, suffix, blank)
        if path is None:
            return check_writable(Path(request.kind.stem))
        named, is_new = Destination(path, request.inputs, force), request.grid.seed is None
        secrets = named.for_secrets(default_name(blank).stem)
        # With no seed the puzzle is a new one, unless it never varies and so is its own blank.
        return named.refuse_early([path, secrets.beside(".json")], blank.id if is_new else None)

    design = make(request, check)
    named = Destination(path or default_name(design), request.inputs, force)
    return _publish(as_made(request, design, suffix), design, named, save_design=True)


def default_name(design: Design, suffix: str = ".pdf") -> Path:
    return Path(f"{KINDS[design.kind].stem}-{design.id}{suffix}")


def check_blank(request: Request, suffix: str, blank: Design) -> None:
    with notes.collected():  # What there is to say is said of the puzzle itself.
        render.check(as_made(replace(request, idled={}), blank, suffix), blank)


def as_made(request: Request, design: Design, suffix: str) -> Request:
    """The request that draws a new design. It comes from the design alone, as `render`'s will."""
    drawing = to_draw(design, {}, None, suffix)
    return replace(drawing, inputs=request.inputs, typed=request.typed, idled=request.idled)


def redraw(request: Request, design: Design, named: Destination, save_design: bool) -> Published:
    """Write a design that has been made, as the request asks."""
    design, named = restyled(request, design), replace(named, inputs=named.inputs + request.inputs)
    render.check(request, design)
    named.refuse_early([], None)
    return _publish(request, design, named, save_design)


def restyled(request: Request, design: Design) -> Design:
    """The same puzzle, with this request's title and job."""
    title = design.title if request.sheet.title is None else request.sheet.title
    return replace(design, title=title, request=request.stored | request.layout.settled(design))


def alone(request: Request, design: Design, suffix: str) -> bytes:
    """The named file's bytes, with no key or design."""
    design = restyled(request, design)
    render.check(request, design)
    rendered = render.render(request, design)
    output = design_output(design) if suffix == ".json" else _named(request, rendered)
    return stamped_bytes(design.id, output, suffix)


def design_output(design: Design) -> Output:
    role = f"design for a {design.request.get('layout', 'page')}"
    return Output(design_file.dumps(design).encode(), role, design.body.has_secret, design.id)


def key_file(design: Design) -> bytes:
    solution = design.solve()
    text = key_text(solution.answer, design.id, solution.findings.get("message"))
    text += f"# Winner: {winner}\n" if (winner := solution.findings.get("winner")) else ""
    return text.encode()


def holds_no_more(path: Path, design: Design) -> bool:
    """Whether a file is this design, with no title, option or field that the design lacks."""
    with suppress(LabyrinthError):
        saved = load.read(path)
        known = json.loads(design_file.dumps(design)).keys() | {"stamp", "settings"}
        return (
            saved == design
            and saved.title in (None, design.title)
            and all(design.request.get(name) == it for name, it in saved.request.items())
            and json.loads(read_text(path, limits.MAX_DESIGN_BYTES)).keys() <= known
        )
    return False


def _publish(request: Request, design: Design, named: Destination, save_design: bool) -> Published:
    has_secret = design.body.has_secret
    secrets = named.for_secrets(default_name(design).stem) if has_secret else named
    # Forced over another puzzle, the name must not keep that one's design.
    earlier = stamps.read(secrets.beside(".json"))
    saved = {}
    if save_design or (earlier and earlier.subject != stamps.digest(design.id)):
        saved = {secrets.beside(".json"): design_output(design)}
        design = load.loads(design_file.dumps(design))  # Keys come from what is saved.
    rendered = render.render(request, design)
    outputs = {named.path: _named(request, rendered), **saved}
    if named.path.suffix.lower() == ".json":
        outputs[named.path] = design_output(design)
    if has_secret and (save_design or outputs[named.path].role != SOLVERS_PAGE):
        outputs |= _keys(request, design, secrets)
    if rendered.plan:
        outputs[named.beside(".plan.pdf")] = _plan(request, rendered.plan, rendered.report)
    if rendered.survey:
        beside = _field_files(request, rendered.survey, named, secrets)
        outputs |= {file: it for file, it in beside.items() if file != named.path}
        if has_secret:
            notes.note(
                "The stake list and the centre lines reveal the answer: keep them to the crew."
            )
    if not has_secret:
        outputs = {file: it._replace(secret=False) for file, it in outputs.items()}
        outputs[named.path] = outputs[named.path]._replace(vouches=True)
    if secrets is not named and len(outputs) > 1:
        notes.note(f"{named.path.parent} is for the web, so the secret files are in this folder.")
    files = {file: output.secret for file, output in outputs.items()}
    if named.is_input(named.path) and not request.typed and holds_no_more(named.path, design):
        del outputs[named.path]  # The design is drawn onto its own file, which can stay as it is.
    named.write(
        design.id,
        {file: outputs[file] for file in (*saved, *outputs)},  # After a kill, the design is there.
        family=lambda: sorted({*named.family(), *secrets.family()}),
        loses_nothing=partial(holds_no_more, design=design),
    )
    return Published(design, files, rendered.report)


def _named(request: Request, rendered: render.Rendered) -> Output:
    """The file that was named. Its role tells a page from a wall, and one wall from another."""
    report, role = rendered.report, request.place
    if rendered.survey:
        role = _site_role(rendered.survey)
    elif "width_mm" in report:
        role = _wall_role(report)
        role += " in panels" * ("panels" in report)
    elif request.format and "screen" in request.format.writers:
        role = SOLVERS_PAGE
    return Output(rendered.content, role, rendered.secret)


def _wall_role(report: dict[str, object]) -> str:
    return f"wall of {report['width_mm']:.0f} by {report['height_mm']:.0f} mm"


def _plan(request: Request, pages: Callable[[], Document], report: dict[str, object]) -> Output:
    """What goes beside a wall. It is for an office printer, whatever press the wall is for."""
    with request.sheet.voice():
        content = render.picture(pages(), FORMATS[".pdf"])
    is_secret = request.inks.plotter or request.paint.colour_by == "path"
    return Output(content, f"plan for a {_wall_role(report)}", is_secret)


def _keys(request: Request, design: Design, secrets: Destination) -> dict[Path, Output]:
    solution = design.solve()
    keys = {secrets.beside(KEY_TEXT): Output(key_file(design), KEY, secret=True)}
    if format := render.key_format(request.format):
        drawn = Output(render.key(request, design, solution, format), KEY, True, vouches=True)
        keys[secrets.beside(f".key{format.suffix}")] = drawn
    return keys


def _field_files(
    request: Request, survey: Survey, named: Destination, secrets: Destination
) -> dict[Path, Output]:
    """What goes beside a field's plan, or beside its drawing for CAD."""
    assert request.format
    is_plan, role = "document" in request.format.writers, _site_role(survey)
    formats = [
        format
        for format in FORMATS.values()
        if format.crew_ending and not request.format.crew_ending
        if (scope.is_located(request.values) if format.on_earth else is_plan)
    ]
    if secrets.beside(str(_STAKES.crew_ending)).exists():
        formats.append(_STAKES)  # It has no stamp, so the key that is drawn now must list it.
    files = {
        secrets.beside(str(it.crew_ending)): Output(
            partial(it.writers["survey"], survey), role, True
        )
        for it in formats
    }
    for ending, part in _FIELD_PICTURES.items() if is_plan else ():
        if document := getattr(survey, part):
            path, finished = named.beside(ending), render.finished(document, request.sheet)
            files[path] = Output(render.picture(finished, FORMATS[path.suffix]), role)
    return files


def _site_role(survey: Survey) -> str:
    site = survey.stakes.round(3).tolist(), survey.land.bounds, survey.path_width, survey.anchor
    return f"{FIELD} {stamps.digest(repr(site))}"
