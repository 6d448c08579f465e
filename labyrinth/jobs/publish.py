"""Writing a puzzle with its keys, so that files of the same name always agree."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import Content, as_bytes, check_writable
from labyrinth.formats import FORMATS, design_file
from labyrinth.hunt.answers import key_text
from labyrinth.jobs import applies, load, render
from labyrinth.jobs.make import make
from labyrinth.jobs.names import FIELD_PICTURES, KEY_TEXT, Name
from labyrinth.jobs.request import Request
from labyrinth.model.design import Design
from labyrinth.model.format import Format
from labyrinth.model.options import GridOptions
from labyrinth.model.survey import Survey


class Published(NamedTuple):
    design: Design
    files: dict[Path, bool]  # each file, and whether it must be kept from solvers
    report: dict[str, object]


def create(request: Request, path: Path | None, force: bool) -> Published:
    """Make a puzzle and write it. What will be refused is refused before the work."""
    kept = None  # a design of this name, which only the same one may replace
    if path is None:
        check_writable(Path(request.kind.stem))
    else:
        name = Name(path, request.inputs, force)
        name.check_set(map(name.beside, (".json", *_endings(request))))
        earlier, seed = _design_at(name), request.of(GridOptions).seed
        if earlier and not force and (seed is None or earlier.seed != seed):
            kept = earlier

    def check(blank: Design) -> None:
        if kept and kept != blank:  # A design that no seed changes is its own blank.
            raise _would_replace(name)
        render.check(request.with_site(blank.settings), blank)

    design = make(request, check)
    return _publish(request.with_site(design.settings), design, path, force, True)


def redraw(
    request: Request, design: Design, path: Path | None, force: bool, save_design: bool = False
) -> Published:
    design = design.changed(title=request.layout.options.title)
    if save_design and request.look:
        design = design.changed(settings={**design.settings, **request.look})
    render.check(request, design)
    published = _publish(request, design, path, force, save_design)
    made_for = design.settings.get("layout")
    if made_for in ("mural", "field") and request.place == "page" and published.report:
        notes.note(
            f"This design was made for a {made_for}; --layout {made_for} draws it at that size."
        )
    return published


def _publish(
    request: Request, design: Design, path: Path | None, force: bool, save_design: bool
) -> Published:
    path = path or Path(f"{request.kind.stem}-{design.id}.pdf")
    name, contents = Name(path, request.inputs, force), dict[Path, Content]()
    if save_design:
        text = design_file.dumps(design)
        contents[name.beside(".json")] = text.encode()
        design = load.loads(text)  # Keys come from what is saved, not from what was meant.
    rendered, solution = render.render(request, design), design.solve()
    contents[path] = rendered.content
    # A solver's page goes to a public folder, where no key should follow it.
    if design.has_secret and (save_design or "screen" not in request.target.writers):
        text = key_text(solution.answer, design.id, solution.message)
        text += f"# Winner: {solution.winner}\n" if solution.winner else ""
        contents[name.beside(KEY_TEXT)] = text.encode()
    if design.has_secret and (format := render.key_format(request.target)):
        key = render.key_beside(request, design, solution, format)
        contents[name.beside(f".key{format.suffix}")] = key
    if rendered.survey:
        if design.has_secret:
            notes.note(
                "The stake list and the centre lines reveal the answer: keep them to the crew."
            )
        contents |= _crew_files(request, name, rendered.survey)
        contents |= _field_pictures(request, name, rendered.survey)
    public = [*map(name.beside, FIELD_PICTURES)]
    files = {file: file not in public for file in (path, *contents)}
    files[path] = rendered.secret
    files = files if design.has_secret else dict.fromkeys(files, False)
    if name.is_input(path) and as_bytes(contents[path]) == path.read_bytes():
        del contents[path]  # It is as it would be written, and can be left alone.
        name = replace(name, inputs=tuple(it for it in name.inputs if not it.samefile(path)))
    name.write(
        contents, partial(_clear, name, design, rendered.survey, list(contents), save_design)
    )
    return Published(design, files, rendered.report)


def _endings(request: Request) -> list[str]:
    key = render.key_format(request.target)
    crew = _crew_formats(request) if key and request.place == "field" else []
    return [KEY_TEXT, *([f".key{key.suffix}"] if key else []), *(f.crew_ending or "" for f in crew)]


def _crew_formats(request: Request) -> list[Format]:
    """Those that go beside a field's plan, or beside its drawing for CAD."""
    target, located = request.target, applies.is_located(request)
    return [
        format
        for format in FORMATS.values()
        if format.crew_ending and not target.crew_ending
        if (located if format.on_earth else "document" in target.writers)
    ]


def _crew_files(request: Request, name: Name, survey: Survey) -> dict[Path, Content]:
    """Any that this name already has are written afresh too, so that all show one site."""
    formats = {name.beside(format.crew_ending or ""): format for format in _crew_formats(request)}
    formats |= {path: FORMATS[path.suffix.lower()] for path in _surveys(name)}
    return {
        path: partial(format.writers["survey"], survey)
        for path, format in formats.items()
        if survey.anchor or not format.on_earth
    }


def _field_pictures(request: Request, name: Name, survey: Survey) -> dict[Path, Content]:
    pictures, is_plan = {}, "document" in request.target.writers
    for ending, part in FIELD_PICTURES.items():
        path, document = name.beside(ending), getattr(survey, part)
        if document and (is_plan or path in name.members()):
            finished = render.finished(document, request.layout.options)
            pictures[path] = render.picture(finished, FORMATS[path.suffix])
    return pictures


def _surveys(name: Name) -> list[Path]:
    return [path for path in name.members() if "survey" in _writers(path)]


def _writers(path: Path) -> set[str]:
    return set(getattr(FORMATS.get(path.suffix.lower()), "writers", ()))


def _clear(
    name: Name, design: Design, survey: Survey | None, written: list[Path], save_design: bool
) -> list[Path]:
    """Refuse the name, or give the earlier files that would disagree with the new ones."""
    name.check_set(written)
    earlier = _design_at(name)
    replacing = earlier is not None and earlier != design
    if replacing and not save_design:
        raise LabyrinthError(
            f"{name.beside('.json')} is another puzzle, and the new files would disagree with it. "
            "Choose another name."
        )
    if replacing and not name.force:
        raise _would_replace(name)
    left = {path: ending for path, ending in name.members().items() if path not in written}
    keys = [path for path, ending in left.items() if ending.startswith(".key.")]
    surveys = [
        path for path in (*_surveys(name), *map(name.beside, FIELD_PICTURES)) if path in left
    ]
    # A picture without a key beside it shows a solution, and may be another puzzle's.
    pictures = [
        path
        for path, ending in left.items()
        if "document" in _writers(path) and name.beside(f".key{ending}").exists()
    ]
    if replacing or name.puzzle_id not in (None, design.id):
        stale = [*keys, *surveys, *(pictures if replacing else ())]
        for path in map(name.beside, sorted({*FORMATS, ".txt"} - {".json"})):
            if path.exists() and path not in (*stale, *written):
                notes.warn(f"{path} may show the earlier puzzle, whose key is now gone.")
        return stale
    if survey is None or not _moved(name, survey):
        return surveys if survey else []
    if pictures and not name.force:
        raise LabyrinthError(
            f"{pictures[0]} was drawn for another site, and the new files would disagree with it. "
            "Choose another name, or add --force to delete it."
        )
    return [*surveys, *pictures]


def _moved(name: Name, survey: Survey) -> bool:
    """Whether the plan of this name has other stakes."""
    stakes = FORMATS[".csv"]
    path = name.beside(stakes.crew_ending or "")
    now = partial(stakes.writers["survey"], survey)
    return path in name.members() and path.read_bytes() != as_bytes(now)


def _design_at(name: Name) -> Design | None:
    path = name.beside(".json")
    with suppress(LabyrinthError):
        return load.read(path)
    if path.exists() and not name.force:
        raise LabyrinthError(
            f"{path} is not this puzzle's design. Choose another name, or add --force."
        )
    return None


def _would_replace(name: Name) -> LabyrinthError:
    return LabyrinthError(
        f"{name.beside('.json')} already holds a different design. Choose another name, "
        "or add --force to replace it."
    )
