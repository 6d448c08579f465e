"""From a book's contents to its files."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from labyrinth.base import notes, progress
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import Content
from labyrinth.formats import FORMATS, design_file
from labyrinth.formats.tables import csv_bytes
from labyrinth.jobs.book import blocks, matter, puzzles
from labyrinth.jobs.book.contents import Contents
from labyrinth.jobs.book.plan import Leaf, Plan, body, page_of, plan
from labyrinth.jobs.book.printers import FOOTER, PRINTERS
from labyrinth.jobs.make import seed_or_fresh
from labyrinth.jobs.names import INDEX_COLUMNS, Name
from labyrinth.jobs.render import picture
from labyrinth.layout.common import typeset
from labyrinth.layout.common.figure import Figure, TooSmall
from labyrinth.model.design import Design
from labyrinth.model.document import Box, Document, Item, Sheet, Text
from labyrinth.text import fonts


@dataclass(frozen=True)
class Printed:
    files: dict[Path, bool]  # each file, and whether it must be kept from solvers
    puzzles: int
    pages: int


def print_book(contents: Contents, path: Path, force: bool = False) -> Printed:
    if path.suffix.lower() != ".pdf":
        raise LabyrinthError("A book is a PDF. Give -o a name that ends in .pdf.")
    options, printer = contents.options, PRINTERS[contents.options.printer]
    name = Name(path, contents.inputs, force)
    key_path, index_path = name.beside(".key.pdf"), name.beside(".csv")
    name.check_set([index_path, *[key_path] * (options.answers == "separate")], book=True)
    printer.check_trim(contents.sheet.sheet)
    box = body(contents, printer.gutter(1))
    drafts = [
        puzzles.draft(slot, blocks.aspect(blocks.divide(box, slot.per_page)[0]))
        for slot in contents.slots
    ]
    # Whatever cannot be printed is refused now.
    _front_matter(contents, plan(contents, [draft.blank for draft in drafts]))
    seed = seed_or_fresh(options.seed)
    designs = puzzles.make_all(contents, drafts, seed)
    pages = plan(contents, designs)

    figures: dict[int, Figure] = {}
    sheets = [*_front_matter(contents, pages), *_puzzle_sheets(contents, pages, designs, figures)]
    answers = list(_answer_sheets(contents, pages, designs))
    if options.answers == "back":
        sheets += answers
    padding = range(len(sheets) + 1, pages.pages + 1)
    sheets += [
        _sheet(contents, pages, n, matter.notes_page(body(contents, pages.gutter, n)))
        for n in padding
    ]

    title = contents.title if printer.metadata else None
    folder = path.with_name(f"{path.stem}.designs")
    files: dict[Path, Content] = {
        folder / f"{d.id}.json": design_file.dumps(d).encode() for d in designs
    }
    files = {file: text for file, text in files.items() if not name.is_input(file)}
    files[path] = picture(Document(tuple(sheets), title), FORMATS[".pdf"])
    if options.answers == "separate":
        key = Document(tuple(answers), title and f"Answers: {title}")
        files[key_path] = picture(key, FORMATS[".pdf"])
    files[index_path] = csv_bytes(_index(contents, pages, designs, figures, folder.name))

    def clear() -> list[Path]:
        name.check_set(files, book=True)
        return [key_path] if key_path in name.members() else []

    name.write(files, clear)
    notes.note(f"Seed: {seed}")
    if len(padding) > 1:
        notes.note(
            f"{len(padding)} pages for notes bring it to the {printer.least_pages} that "
            f"{printer.name} requires."
        )
    return Printed({file: file != path for file in (path, *files)}, len(designs), len(sheets))


def _front_matter(contents: Contents, pages: Plan) -> list[Sheet]:
    if contents.options.class_set:
        return []
    paper = contents.sheet.sheet
    try:
        title = matter.title_page(contents, body(contents, pages.gutter, 1))
        rules = matter.how_to_play(contents, body(contents, pages.gutter, 2))
    except TooSmall:
        raise LabyrinthError(
            f"The first pages do not fit on {paper.name} paper. Use a larger --paper."
        ) from None
    return [Sheet(paper.width, paper.height, tuple(title)), _sheet(contents, pages, 2, rules)]


def _puzzle_sheets(
    contents: Contents, pages: Plan, designs: list[Design], figures: dict[int, Figure]
) -> Iterator[Sheet]:
    answer_pages = page_of(pages.answers)
    for leaf in progress.track(pages.puzzles, len(pages.puzzles), "Setting puzzles"):
        items: list[Item] = []
        for index, box in _places(contents, pages, leaf):
            figures[index], placed = blocks.puzzle(
                contents, index, designs[index], answer_pages[index], box
            )
            items += placed
        ids = (
            " ".join(designs[index].id for index in leaf.puzzles)
            if contents.options.class_set
            else ""
        )
        yield _sheet(contents, pages, leaf.number, items, ids)


def _answer_sheets(contents: Contents, pages: Plan, designs: list[Design]) -> Iterator[Sheet]:
    puzzle_pages = page_of(pages.puzzles)
    for leaf in progress.track(pages.answers, len(pages.answers), "Setting answers"):
        items: list[Item] = []
        for index, box in _places(contents, pages, leaf):
            aside = f"{designs[index].id} · page {puzzle_pages[index]}"
            items += blocks.answer(contents, designs[index], f"Puzzle {index + 1}", aside, box)
        yield _sheet(contents, pages, leaf.number, items, "Answers")


def _places(contents: Contents, pages: Plan, leaf: Leaf) -> Iterator[tuple[int, Box]]:
    boxes = blocks.divide(body(contents, pages.gutter, leaf.number), leaf.places)
    return zip(leaf.puzzles, boxes, strict=False)


def _sheet(
    contents: Contents, pages: Plan, number: int, items: list[Item], running: str = ""
) -> Sheet:
    """A page with its number at the outer corner, and a running foot at the inner."""
    box, paper, size = body(contents, pages.gutter, number), contents.sheet.sheet, typeset.points(9)
    y, on_right = box.bottom + FOOTER - 0.35 * size, number % 2
    foot = [Text(str(number), box.right if on_right else box.x, y, size, fonts.regular(), on_right)]
    if running:
        foot.append(
            Text(running, box.x if on_right else box.right, y, size, fonts.regular(), 1 - on_right)
        )
    return Sheet(paper.width, paper.height, (*items, *foot))


def _index(
    contents: Contents, pages: Plan, designs: list[Design], figures: dict[int, Figure], folder: str
) -> list[list[object]]:
    puzzle_pages, answer_pages = page_of(pages.puzzles), page_of(pages.answers)
    rows: list[list[object]] = [[*INDEX_COLUMNS.split(",")]]
    for index, (slot, design) in enumerate(zip(contents.slots, designs, strict=True)):
        figure, effort = figures[index], f"{puzzles.effort(design):g}"
        row: list[object] = [puzzle_pages[index], design.id, effort, design.solve().sha256]
        row += [index + 1, slot.kind, slot.level, answer_pages[index]]
        row.append(f"./{folder}/{design.id}.json")
        rows.append(row + [round(value, 4) for value in (figure.pitch, figure.x, figure.y)])
    return rows
