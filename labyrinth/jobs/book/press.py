"""From a book's contents to its files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.files import Content, as_bytes, find_in
from labyrinth.base.inks import Ink, is_grey
from labyrinth.formats import FORMATS, design_file
from labyrinth.formats.tables import csv_bytes
from labyrinth.jobs import render
from labyrinth.jobs.book import blocks, inserts, puzzles
from labyrinth.jobs.book.contents import Contents
from labyrinth.jobs.book.cover import Cover
from labyrinth.jobs.book.pages import Compositor
from labyrinth.jobs.book.plan import OwnPages, Plan, plan
from labyrinth.jobs.book.printers import FOOTER
from labyrinth.jobs.book.sections import Look, level_name
from labyrinth.jobs.make import seed_or_fresh
from labyrinth.jobs.names import INDEX_COLUMNS, Name
from labyrinth.layout.common import painting
from labyrinth.model.document import WHITE, Document, Sheet
from labyrinth.model.kind import Draft
from labyrinth.text.words import say

_PDF = FORMATS[".pdf"]
_SAMPLE_PAGES = 3
_PICTURES = "[0-9]*[0-9]-????-????.*"


@dataclass(frozen=True)
class Printed:
    files: dict[Path, bool]  # each file, and whether it must be kept from solvers
    puzzles: int
    pages: int


def print_book(contents: Contents, path: Path, force: bool = False) -> Printed:
    if path.suffix.lower() != ".pdf":
        raise LabyrinthError("A book is a PDF. Give -o a name that ends in .pdf.")
    with contents.look.sheet.voice():
        return _print(contents, Name(path, contents.inputs, force))


def sample(contents: Contents) -> tuple[Document, Document]:
    """The cover and a few first pages, and the first page of answers, without making the rest."""
    with contents.look.sheet.voice():
        drafts, _, pages, cover = _prepared(contents)
        shown = [leaf for leaf in pages.book if leaf.holds == "title"]
        shown += [leaf for leaf in pages.book if leaf.holds == "puzzles"][:_SAMPLE_PAGES]
        key = [leaf for leaf in (*pages.book, *pages.key) if leaf.holds == "answers"][:1]
        designs, seed = [draft.blank for draft in drafts], seed_or_fresh(contents.options.seed)
        wanted = {index for leaf in (*shown, *key) for index in leaf.puzzles}
        with notes.collected():
            for index in wanted.union(cover.choice(designs) if cover else ()):
                designs[index] = drafts[index].finish(f"{seed}/{index + 1}.0.0")
        notes.note(f"Book: {plural(len(designs), 'puzzle')} on {plural(len(pages.book), 'page')}.")
        setter = Compositor(contents, pages, designs)
        front = (cover.sheet(designs, len(pages.book)),) if cover else ()
        return Document(front + setter.sheets(shown), None), Document(setter.sheets(key), None)


def _print(contents: Contents, name: Name) -> Printed:
    options, path = contents.options, name.path
    key_path, cover_path, index_path = map(name.beside, (".key.pdf", ".cover.pdf", ".csv"))
    sides = [*[key_path] * (options.answers == "separate"), *[cover_path] * options.cover]
    name.check_set([index_path, *sides], book=True)
    drafts, own, _, cover = _prepared(contents)
    seed = seed_or_fresh(options.seed)
    designs = puzzles.make_all(contents, drafts, seed)
    pages = plan(contents, designs, own)
    setter = Compositor(contents, pages, designs)

    folder, gallery = (path.with_name(f"{path.stem}.{it}") for it in ("designs", "pictures"))
    files: dict[Path, Content] = {
        folder / f"{design.id}.json": design_file.dumps(design).encode() for design in designs
    }
    files = {file: text for file, text in files.items() if not name.is_input(file)}
    title = contents.title
    interior = _pdf(contents, setter.sheets(pages.book), title)
    inserted = {leaf.number: leaf.own for leaf in pages.book if leaf.holds == "own"}
    pictures = dict(_pictures(setter, gallery))
    files |= pictures
    files[path] = inserts.bound(as_bytes(interior), inserted) if inserted else interior
    if pages.key:
        key_title = say("Answers: {title}", title=title)
        files[key_path] = _pdf(contents, setter.sheets(pages.key), key_title)
    if cover:
        files[cover_path] = _pdf(contents, (cover.sheet(designs, len(pages.book)),), title)
    files[index_path] = csv_bytes(_index(setter, folder.name))

    def clear() -> list[Path]:
        earlier = {file for file in gallery.glob(_PICTURES) if _is_our_picture(file)}
        name.check_set(files.keys() - earlier, book=True)
        ours = earlier | {key_path, cover_path} & name.members().keys()
        return sorted(ours - files.keys())

    name.write(files, clear)
    notes.note(f"Seed: {seed}")
    _report(contents, pages)
    has_secrets = any(design.has_secret for design in designs)
    secret = {file: has_secrets and file not in (path, cover_path) for file in (path, *files)}
    return Printed(secret, len(designs), len(pages.book))


def _prepared(contents: Contents) -> tuple[list[Draft], OwnPages, Plan, Cover | None]:
    """Whatever cannot be printed is refused here, before any puzzle is made."""
    printer, sheet = contents.printer, contents.look.sheet
    printer.check_trim(contents.paper)
    for look in _looks(contents):
        painting.check(look.paint, look.inks)
    own = inserts.read_pages(contents)
    paper = replace(sheet, paper=contents.options.grids_for or sheet.paper).sheet
    box = printer.area(paper, printer.gutter(1), True).inset(bottom=FOOTER)
    drafts = [
        puzzles.draft(slot, blocks.aspect(blocks.divide(box, slot.per_page)[0]))
        for slot in contents.slots
    ]
    blanks = [draft.blank for draft in drafts]
    pages = plan(contents, blanks, own)
    matter = [leaf for leaf in pages.book if leaf.holds not in ("puzzles", "answers")]
    Compositor(contents, pages, blanks).sheets(matter)
    return drafts, own, pages, Cover(contents, blanks) if contents.options.cover else None


def _looks(contents: Contents) -> list[Look]:
    return [contents.look, *{id(slot.look): slot.look for slot in contents.slots}.values()]


def _pdf(contents: Contents, sheets: Sequence[Sheet], title: str) -> Content:
    sheet = contents.look.sheet
    document = Document(tuple(sheets), title if contents.printer.metadata or sheet.pdfx else None)
    looks = _looks(contents)
    inks = next((it.inks for it in looks if isinstance(it.inks.ink, Ink)), contents.look.inks)
    render.tell_of_inks(document, sheet, inks, _PDF)
    return render.picture(render.finished(document, sheet, inks), _PDF)


def _pictures(setter: Compositor, folder: Path) -> Iterator[tuple[Path, Content]]:
    suffix, digits = f".{setter.contents.options.pictures}", max(2, len(str(len(setter.designs))))

    def write(index: int, solved: bool, file: BinaryIO) -> None:
        look = setter.contents.slots[index].look
        document = Document((setter.alone(index, solved),), None, look.sheet.dpi)
        FORMATS[suffix].writers["document"](render.finished(document, look.sheet, look.inks), file)

    for index, design in enumerate(setter.designs if suffix in FORMATS else ()):
        stem = f"{index + 1:0{digits}}-{design.id}"
        yield folder / f"{stem}{suffix}", partial(write, index, False)
        if design.has_secret:
            yield folder / f"{stem}.key{suffix}", partial(write, index, True)


def _is_our_picture(path: Path) -> bool:
    return path.suffix in (".png", ".svg") and bool(find_in(path, FORMATS[path.suffix].mark))


def _report(contents: Contents, pages: Plan) -> None:
    printer, options = contents.printer, contents.options
    printer.warn_of_refusal(contents.paper, len(pages.book), options.cream)
    if (padding := sum(leaf.holds == "notes" for leaf in pages.book)) > 1:
        notes.note(
            f"{padding} pages for notes bring it to the {printer.least_pages} that "
            f"{printer.name} requires."
        )
    colours = (
        colour
        for look in _looks(contents)
        for colour in (look.inks.ink, look.inks.background or WHITE, *look.paint.palette)
    )
    if options.printer == "kdp" and (options.colour or not all(map(is_grey, colours))):
        notes.note("The interior is in colour: choose a colour ink option at KDP.")


def _index(setter: Compositor, folder: str) -> list[list[object]]:
    rows: list[list[object]] = [[*INDEX_COLUMNS.split(",")]]
    for index, (slot, design) in enumerate(zip(setter.contents.slots, setter.designs, strict=True)):
        figure, level = setter.figures[index], f"{puzzles.difficulty(design):g}"
        row: list[object] = [setter.puzzle_pages[index], design.id, level, design.solve().sha256]
        row += [index + 1, slot.kind, level_name(slot), setter.answer_pages.get(index, "")]
        row.append(f"./{folder}/{design.id}.json")
        rows.append(row + [round(value, 4) for value in (figure.pitch, figure.x, figure.y)])
    return rows
