"""From a book's contents to its files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from labyrinth.base import notes, stamps
from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.files import Content, as_bytes
from labyrinth.base.inks import Ink
from labyrinth.base.units import Paper
from labyrinth.formats import FORMATS
from labyrinth.formats.tables import csv_bytes
from labyrinth.jobs import render
from labyrinth.jobs.book import blocks, inserts, puzzles
from labyrinth.jobs.book.contents import Contents, Slot, level_name
from labyrinth.jobs.book.cover import Cover
from labyrinth.jobs.book.earlier import Recipes, designs_in
from labyrinth.jobs.book.pages import Compositor
from labyrinth.jobs.book.plan import OwnPages, Pagination, plan, room_on
from labyrinth.jobs.destination import KEY, Destination, Output
from labyrinth.jobs.make import seed_or_fresh
from labyrinth.jobs.publish import design_output
from labyrinth.layout.common import painting
from labyrinth.layout.common.art import clear_boxes
from labyrinth.model.design import Design
from labyrinth.model.document import Box, Document, Sheet
from labyrinth.model.kind import Draft
from labyrinth.model.options import WORDS
from labyrinth.text.words import say

_PDF = FORMATS[".pdf"]
_SAMPLE_PAGES = 3
_INDEX_COLUMNS = (
    "page,id,difficulty,sha256,puzzle,kind,level,answer_page,design,tile_mm,left_mm,top_mm"
)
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
        return _print(contents, Destination(path, contents.inputs, force))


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
                designs[index] = drafts[index].finish(puzzles.seed_of(contents, seed, index))
        notes.note(f"Book: {plural(len(designs), 'puzzle')} on {plural(len(pages.book), 'page')}.")
        setter = Compositor(contents, pages, designs)
        front = (cover.sheet(designs, len(pages.book)),) if cover else ()
        return Document(front + setter.sheets(shown), None), Document(setter.sheets(key), None)


def _print(contents: Contents, named: Destination) -> Printed:
    secrets, recipes = named.for_secrets(named.path.stem), Recipes(contents)
    folder, gallery = secrets.beside(".designs"), secrets.beside(".pictures")
    named.refuse_early([named.path], None)
    drafts, own, _, cover = _prepared(contents)
    before = designs_in(folder)
    kept = recipes.kept(before.values(), secrets.beside(".csv"))
    staying = {*kept.values(), *(slot.saved for slot in contents.slots)}
    dropped = [path for path, design in before.items() if design not in staying]
    if dropped and not named.force:
        raise LabyrinthError(
            f"{named.path} has {plural(len(dropped), 'puzzle')} that these settings would drop. "
            "Choose another name, or add --force to drop them."
        )
    seed = seed_or_fresh(contents.options.seed)
    made = puzzles.make_all(contents, drafts, seed, kept)
    designs = [recipes.recorded(n, design, seed) for n, design in enumerate(made)]
    pages = plan(contents, designs, own)
    setter = Compositor(contents, pages, designs)
    outputs = _outputs(setter, pages, cover, named, secrets)
    outputs |= {folder / f"{design.id}.json": design_output(design) for design in designs}
    outputs = {
        path: it
        for path, it in outputs.items()
        if not (path.parent == folder and named.is_input(path))
    }
    outputs |= _pictures(setter, gallery)

    def family() -> list[Path]:
        pictures = sorted(gallery.glob(_PICTURES))
        return [*sorted({*named.family(), *secrets.family()}), *before, *pictures]

    # The answers may have moved to the back, and the pictures have other numbers now.
    moved = [
        secrets.beside(".key.pdf"),
        *(gallery.glob(_PICTURES) if contents.options.pictures else ()),
    ]
    named.write(
        _subject(designs),
        outputs,
        family=family,
        earlier=_subject(before.values()),
        superseded={*dropped, *filter(stamps.read, moved)},
        loses_nothing=lambda path: path in before and not stamps.read(path),
    )
    if kept:
        notes.note(f"Kept {plural(len(kept), 'puzzle')} that the book had.")
    if len(kept) + sum(bool(slot.saved) for slot in contents.slots) < len(designs):
        notes.note(f"Seed: {seed}")
    _report(contents, pages, designs)
    files = {path: output.secret for path, output in outputs.items()}
    return Printed(files, len(designs), len(pages.book))


def _outputs(
    setter: Compositor,
    pages: Pagination,
    cover: Cover | None,
    named: Destination,
    secrets: Destination,
) -> dict[Path, Output]:
    """The interior, the answers, the cover and the index."""
    contents, title = setter.contents, setter.contents.title
    interior = _pdf(contents, setter.sheets(pages.book), title)
    if inserted := {leaf.number: leaf.own for leaf in pages.book if leaf.holds == "own"}:
        interior = inserts.bound(as_bytes(interior), inserted)
    has_answers = any(leaf.holds == "answers" for leaf in pages.book)
    if has_answers:
        notes.note("The answers are at the back. For a key apart, use --answers separate.")
    outputs = {named.path: Output(interior, "book", has_answers, vouches=not pages.key)}
    if pages.key:
        key = _pdf(contents, setter.sheets(pages.key), say("Answers: {title}", title=title))
        outputs[secrets.beside(".key.pdf")] = Output(key, KEY, secret=True, vouches=True)
    if cover:
        sheet = cover.sheet(setter.designs, len(pages.book))
        outputs[named.beside(".cover.pdf")] = Output(_pdf(contents, (sheet,), title), "cover")
    index = csv_bytes(_index(setter, secrets.beside(".designs").name))
    outputs[secrets.beside(".csv")] = Output(index, "index", bool(has_answers or pages.key))
    return outputs


def _subject(designs: Iterable[Design]) -> str:
    """Unlike any design's ID, even for a book of one."""
    return " ".join(sorted(f"+{design.id}" for design in designs))


def _prepared(contents: Contents) -> tuple[list[Draft[Design]], OwnPages, Pagination, Cover | None]:
    """Whatever cannot be printed is refused here, before any puzzle is made."""
    printer, sheet = contents.printer, contents.look.sheet
    printer.check_trim(contents.paper)
    for look in contents.looks:
        painting.check(look.paint, look.inks)
    own = inserts.read_pages(contents)
    paper = replace(sheet, paper=contents.options.grids_for or sheet.paper).sheet
    sorts = [it.saved or (it.recipe(), it.difficulty, id(it.look)) for it in contents.slots]
    shared = {
        sort: puzzles.draft(slot, _place(contents, slot, paper))
        for sort, slot in dict(zip(sorts, contents.slots, strict=True)).items()
    }
    drafts = [shared[sort] for sort in sorts]
    blanks = [draft.blank for draft in drafts]
    pages = plan(contents, blanks, own)
    matter = [leaf for leaf in pages.book if leaf.holds not in ("puzzles", "answers")]
    Compositor(contents, pages, blanks).sheets(matter)
    return drafts, own, pages, Cover(contents, blanks) if contents.options.cover else None


def _place(contents: Contents, slot: Slot, paper: Paper) -> Box:
    """About what a puzzle and its words will have of a page."""
    room = room_on(contents, contents.printer.gutter(1), 1, slot.look.sheet.art, paper)
    place = blocks.divide(room.body, slot.per_page)[0]
    place = next(iter(clear_boxes(place, room.taken)), place)
    if contents.options.large_print and "mask" in slot.making:  # Its walls and words take more.
        return place._replace(width=0.96 * place.width, height=0.93 * place.height)
    return place


def _pdf(contents: Contents, sheets: Sequence[Sheet], title: str) -> Content:
    sheet = contents.look.sheet
    document = Document(tuple(sheets), title if contents.printer.metadata or sheet.pdfx else None)
    inks = next(
        (it.inks for it in contents.looks if isinstance(it.inks.ink, Ink)), contents.look.inks
    )
    render.tell_of_inks(document, sheet, inks, _PDF)
    return render.picture(render.finished(document, sheet, inks), _PDF)


def _pictures(setter: Compositor, folder: Path) -> Iterator[tuple[Path, Output]]:
    suffix, digits = f".{setter.contents.options.pictures}", max(2, len(str(len(setter.designs))))

    def write(index: int, solved: bool, file: BinaryIO) -> None:
        look = setter.contents.slots[index].look
        document = Document((setter.alone(index, solved),), None, look.sheet.dpi)
        FORMATS[suffix].writers["document"](render.finished(document, look.sheet, look.inks), file)

    for index, design in enumerate(setter.designs if suffix in FORMATS else ()):
        stem = f"{index + 1:0{digits}}-{design.id}"
        picture = Output(partial(write, index, False), "picture", subject=design.id)
        yield folder / f"{stem}{suffix}", picture
        if design.body.has_secret:
            key = Output(partial(write, index, True), KEY, secret=True, subject=design.id)
            yield folder / f"{stem}.key{suffix}", key


def _report(contents: Contents, pages: Pagination, designs: Sequence[Design]) -> None:
    printer, options = contents.printer, contents.options
    if (padding := sum(leaf.holds == "notes" for leaf in pages.book)) > 1:
        notes.note(
            f"{padding} pages for notes bring it to the {printer.least_pages} that "
            f"{printer.name} requires."
        )
    has_icons = any(icon.has_colours for it in designs for icon in blocks.icons_of(it))
    pictures = (piece.figure for look in contents.looks for piece in look.sheet.art)
    if not options.colour and (has_icons or any(not str(it).startswith(WORDS) for it in pictures)):
        notes.note("The pictures are printed in one ink. To keep their colours, add --colour.")
    if options.printer == "kdp" and contents.is_in_colour:
        notes.note("The interior is in colour: choose a colour ink option at KDP.")


def _index(setter: Compositor, folder: str) -> list[list[object]]:
    rows: list[list[object]] = [[*_INDEX_COLUMNS.split(",")]]
    for index, (slot, design) in enumerate(zip(setter.contents.slots, setter.designs, strict=True)):
        figure, level = setter.figures[index], f"{puzzles.difficulty(design):g}"
        row: list[object] = [setter.puzzle_pages[index], design.id, level, design.solve().sha256]
        row += [index + 1, slot.kind, level_name(slot), setter.answer_pages.get(index, "")]
        row.append(f"./{folder}/{design.id}.json")
        rows.append(row + [round(value, 4) for value in (figure.pitch, figure.x, figure.y)])
    return rows
