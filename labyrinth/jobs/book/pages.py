"""Setting the pages of a plan: puzzles, answers, and the title pages and others round them."""

from collections.abc import Iterator, Sequence

import numpy as np

from labyrinth.base import progress
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import LEAST_LINE, LEAST_TYPE
from labyrinth.geometry.curves import segments, straight
from labyrinth.jobs.book import blocks, puzzles
from labyrinth.jobs.book.contents import Contents
from labyrinth.jobs.book.options import genres
from labyrinth.jobs.book.plan import (
    Leaf,
    PageRoom,
    Pagination,
    answers_box,
    is_on_right,
    parts,
    room_on,
)
from labyrinth.jobs.request import Request
from labyrinth.layout.common import typeset
from labyrinth.layout.common.art import credit, in_tints
from labyrinth.layout.common.figure import Figure, Sizing, TooSmall, fit
from labyrinth.model.design import Design
from labyrinth.model.document import BLACK, Box, Drawn, Item, Sheet, Strokes, Text
from labyrinth.model.icons import Icon
from labyrinth.text import fonts
from labyrinth.text.words import say, say_count

_NUMBERED = ("contents", "rules", "puzzles", "answers", "notes")
_MARGIN = 3.0  # round a puzzle in a file of its own
_LEAST_ORNAMENT = 45.0
_ICONS_A_ROW = 4
_SHAPES = "circle", "diamond", "star", "heart", "cloud", "shield"  # of openers' labyrinths
_RULE = "#b0b0b0"


class Compositor:
    def __init__(self, contents: Contents, plan: Pagination, designs: Sequence[Design]) -> None:
        self.contents, self.plan, self.designs = contents, plan, designs
        self.puzzle_pages, self.answer_pages = plan.page_of("puzzles"), plan.page_of("answers")
        self.figures: dict[int, Figure] = {}  # of the puzzles that have been set
        paper, bleed = contents.paper, contents.bleed
        self._whole = Box(0, 0, paper.width + 2 * bleed, paper.height + 2 * bleed)

    def sheets(self, leaves: Sequence[Leaf]) -> tuple[Sheet, ...]:
        try:
            return tuple(map(self._sheet, progress.track(leaves, len(leaves), "Setting pages")))
        except TooSmall as error:
            raise LabyrinthError(
                f"The book does not fit on {self.contents.paper.name} paper: {error}. "
                "Use a larger --paper."
            ) from None

    def alone(self, index: int, solved: bool) -> Sheet:
        """A puzzle that has been set, or its answer, cut out of its page."""
        look, design = self.contents.slots[index].look, self.designs[index]
        figure = self.figures[index].at_corner(_MARGIN)
        whole = figure.box.shrunk(-_MARGIN)
        below = whole._replace(y=whole.bottom)
        owed, rest = typeset.paragraph(credit([design]), below, LEAST_TYPE, anchor=0.5)
        whole = whole._replace(height=rest.y)
        with look.sheet.voice():
            if solved:
                items = blocks.overlay(self.contents, look, design, figure)
            else:
                items = blocks.puzzle(self.contents, look, design, figure, whole)
        return Sheet(whole.width, whole.height, (*items, *in_tints(owed, look.inks.on_paper)))

    def _sheet(self, leaf: Leaf) -> Sheet:
        contents, ink = self.contents, self.contents.look.inks.on_paper
        # A bare answer lies over its puzzle, so it has that puzzle's page.
        is_overlay = leaf.holds == "answers" and contents.look.sheet.bare
        is_puzzles = leaf.holds == "puzzles" or is_overlay
        look = contents.slots[leaf.puzzles[0]].look if is_puzzles else None
        room = room_on(contents, self.plan.gutter, leaf.number, look.sheet.art if look else ())
        if look:
            ink = look.inks.ink if contents.bleed and look.inks.background else ink
            items = list(self._overlays(leaf, room) if is_overlay else self._puzzles(leaf, room))
            items += [] if is_overlay else self._art(look, room)
        elif leaf.holds == "answers":
            items = list(self._answers(leaf, room.body))
        elif leaf.holds == "rules":
            items = _how_to_play(contents, leaf.puzzles, self.designs, room.body)
        elif leaf.holds == "opener":
            items = _opener(contents, leaf.puzzles, self.designs, room.body)
        else:
            items = blocks.printed(contents, self._matter(leaf, room.body), ink)
        items += self._foot(leaf, room.foot, ink)
        return Sheet(self._whole.width, self._whole.height, tuple(items), contents.bleed)

    def _art(self, look: Request, room: PageRoom) -> list[Item]:
        ink, ground = look.inks.ink, look.inks.background if self.contents.bleed else None
        if self.contents.options.colour:
            return [item for art in room.art for item in art.items(ink, ground)]
        return in_tints((item for art in room.art for item in art.items(ground=ground)), ink)

    def _matter(self, leaf: Leaf, box: Box) -> list[Item]:
        match leaf.holds:
            case "title":
                return _title_page(self.contents, self.designs, box)
            case "copyright":
                return _copyright_page(self.contents, box)
            case "owner":
                return _owner_page(self.contents, self.designs, box)
            case "contents":
                return self._contents_page(leaf.puzzles, box)
            case "notes":
                return _notes_page(box)
        return []

    def _puzzles(self, leaf: Leaf, room: PageRoom) -> Iterator[Item]:
        contents, at_back = self.contents, self.contents.options.answers == "back"
        for index, box in zip(leaf.puzzles, blocks.divide(room.body, leaf.places), strict=False):
            design, page = self.designs[index], self.answer_pages.get(index) if at_back else None
            figure, words = blocks.arrange(contents, index, design, page, box, room.taken)
            ground = self._whole if contents.bleed and index == leaf.puzzles[0] else box
            yield from blocks.puzzle(contents, contents.slots[index].look, design, figure, ground)
            yield from words
            self.figures[index] = figure

    def _overlays(self, leaf: Leaf, room: PageRoom) -> Iterator[Item]:
        for index, box in zip(leaf.puzzles, blocks.divide(room.body, leaf.places), strict=False):
            design, look = self.designs[index], self.contents.slots[index].look
            figure = blocks.arrange(self.contents, index, design, 0, box, room.taken)[0]
            yield from blocks.overlay(self.contents, look, design, figure)

    def _answers(self, leaf: Leaf, box: Box) -> Iterator[Item]:
        contents, room, shared = self.contents, answers_box(self.contents, box), ""
        if room != box:  # What all the answers have in common is said once, in the heading.
            said = {blocks.answer_words(self.designs[index]) for index in leaf.puzzles}
            shared = said.pop() if len(said) == 1 < len(leaf.puzzles) else ""
            name, ink = contents.look.sheet.title, contents.look.inks.on_paper
            title = say("Answers: {title}", title=name) if name else say("Answers")
            yield from typeset.heading(title, shared, "", box, fonts.bold(), 0.9, ink)[0]
        places = blocks.divide(room, leaf.places, len(leaf.puzzles))
        for index, place in zip(leaf.puzzles, places, strict=False):
            design, page = self.designs[index], self.puzzle_pages[index]
            yield from blocks.answer(contents, index, design, page, place, is_worded=not shared)

    def _contents_page(self, firsts: Sequence[int], box: Box) -> list[Item]:
        """These parts, each with its puzzles and its page, and after the last the answers."""
        listed, scale = parts(self.contents), _scale(self.contents, box)
        pages = self.puzzle_pages | {
            it.puzzles[0]: it.number for it in self.plan.book if it.holds == "opener" and it.puzzles
        }
        rows = [(listed[n][0], _span(listed[n][1]), pages[n]) for n in firsts]
        if firsts[-1] == max(listed) and self.contents.options.answers == "back":
            answers = (it for it in self.plan.book if it.holds in ("opener", "answers"))
            after = [it.number for it in answers if it.number > max(self.puzzle_pages.values())]
            rows += [(say("Answers"), "", number) for number in after[:1]]
        items, rest = typeset.paragraph(
            say("Contents"),
            box.inset(top=0.06 * box.height),
            typeset.points(30, scale),
            fonts.bold(),
            0.5,
        )
        rest = rest.inset(0.07 * box.width, 8 * scale, 0.07 * box.width)
        step, size = min(24 * scale, rest.height / len(rows)), typeset.points(18, scale)
        for row, (name, span, page) in enumerate(rows):
            y = rest.y + (row + 0.45) * step
            fitted = typeset.shrunk_to_fit(name, fonts.bold(), size, 0.88 * rest.width)
            line: list[Drawn] = [
                Text(name, rest.x, y, fitted, fonts.bold()),
                Text(span, rest.x, y + 0.28 * step, typeset.points(11, scale), fonts.regular()),
                Text(str(page), rest.right, y, size, fonts.regular(), 1),
                Strokes(
                    segments([(0, 0, rest.width, 0, 0)]),
                    LEAST_LINE,
                    _RULE,
                    1,
                    rest.x,
                    y + 0.48 * step,
                ),
            ]
            items += typeset.in_reading_order(line, rest)
        return items

    def _foot(self, leaf: Leaf, box: Box, ink: str) -> list[Text]:
        """The page's number at the outer corner, a running foot at the inner, and any credit."""
        contents, options = self.contents, self.contents.options
        running, owed = "", self._credit(leaf)
        if leaf.holds == "answers" and options.answers == "back":
            running = say("Answers")
        if leaf.holds == "puzzles" and options.class_set and contents.look.sheet.shows("id"):
            running = " ".join(self.designs[index].id for index in leaf.puzzles)
        size = typeset.points(12 if options.large_print else 9)
        y, font = box.bottom - 0.35 * size, fonts.regular()
        on_right = is_on_right(leaf.number if self.plan.is_bound else 1)
        texts = [
            Text(text, box.right if right else box.x, y, size, font, right, ink)
            for text, right in ((str(leaf.number), on_right), (running, not on_right))
            if text and leaf.holds in _NUMBERED and not contents.look.sheet.bare
        ]
        if owed:  # On narrow paper it has a line of its own.
            spare = box.width - font.width(owed, LEAST_TYPE)
            y -= 0.95 * size * any(2 * (it.width + size) > spare for it in texts)
            texts.append(Text(owed, box.x + box.width / 2, y, LEAST_TYPE, font, 0.5, ink))
        return texts

    def _credit(self, leaf: Leaf) -> str:
        """A book credits its pictures once. A page that is handed out alone credits its own."""
        is_apart = self.contents.is_loose or self.contents.options.answers == "separate"
        if leaf.holds == "title":
            shown: Sequence[int] = range(len(self.designs))
        else:
            is_alone = is_apart if leaf.holds == "answers" else self.contents.is_loose
            shown = leaf.puzzles if is_alone else ()
        looks = (self.contents.slots[n].look for n in shown if leaf.holds != "answers")
        art = [piece for look in looks for piece in look.sheet.art]
        return credit((self.designs[n] for n in shown), art)


def subtitle(contents: Contents, designs: Sequence[Design]) -> str:
    if contents.options.subtitle is not None:
        return contents.options.subtitle
    count = len(designs)
    if contents.options.answers == "back" and any(design.body.has_secret for design in designs):
        return say_count("{count:,} puzzle with answers", "{count:,} puzzles with answers", count)
    return say_count("{count:,} puzzle", "{count:,} puzzles", count)


def _span(indices: Sequence[int]) -> str:
    """Which puzzles a part holds."""
    first, last = indices[0] + 1, indices[-1] + 1
    if first == last:
        return say("Puzzle {number}", number=first)
    return say("Puzzles {first} to {last}", first=first, last=last)


def _title_page(contents: Contents, designs: Sequence[Design], box: Box) -> list[Item]:
    scale = _scale(contents, box)
    items, rest = _display(contents.title, [subtitle(contents, designs)], box, 44, scale)
    author, size = contents.options.author or "", typeset.points(17, scale)
    height = typeset.paragraph(author, box._replace(y=0), size, fonts.bold())[1].y
    rest = rest.inset(bottom=height + 0.06 * box.height)
    items += typeset.paragraph(author, box._replace(y=rest.bottom), size, fonts.bold(), 0.5)[0]
    if rest.height < _LEAST_ORNAMENT:
        raise LabyrinthError("The title and author do not fit on the title page. Shorten them.")
    return [*items, *_ornament(contents, designs, rest)]


def _copyright_page(contents: Contents, box: Box) -> list[Item]:
    lines, size = contents.options.copyright, typeset.points(9)
    height = typeset.paragraphs(lines, box._replace(y=0), size)[1].y
    if height > box.height:
        raise LabyrinthError("The --copyright text does not fit on its page. Shorten it.")
    return typeset.paragraphs(lines, box._replace(y=box.bottom - height), size)[0]


def _owner_page(contents: Contents, designs: Sequence[Design], box: Box) -> list[Item]:
    items, rest = _display(say("This book belongs to"), [], box, 32, _scale(contents, box))
    y, inset = rest.y + 0.16 * box.height, 0.08 * box.width
    items.append(Strokes(segments([(box.x + inset, y, box.right - inset, y, 0)]), 0.6))
    below = box.inset(top=y - box.y + 0.06 * box.height, bottom=0.1 * box.height)
    return [*items, *_ornament(contents, designs[::-1], below)]


def _opener(
    contents: Contents, indices: Sequence[int], designs: Sequence[Design], box: Box
) -> list[Item]:
    """The page before a section's puzzles, with one like them; or with none, before the answers."""
    title, lines, slot, number = say("Answers"), list[str](), contents.slots[0], 0
    if indices:
        slot = contents.slots[indices[len(indices) // 2]]
        section = contents.sections[slot.section]
        number = sum(bool(it.slots) for it in contents.sections[: slot.section + 1])
        title = section.title or say("Part {number}", number=number)
        lines = [*section.intro] or [_span(indices)]
    items, rest = _display(title, lines, box, 36, _scale(contents, box))
    if rest.height < 0:
        raise LabyrinthError(f"The intro to '{title}' does not fit on its page. Shorten it.")
    items = in_tints(items, contents.look.inks.on_paper)
    if rest.height < _LEAST_ORNAMENT + 0.1 * box.height:
        return items
    # Where a section has no shape of its own, each opener takes another.
    shape: dict[str, object] = {}
    if indices and "mask" in slot.takes and not slot.making.keys() & {"mask", "cells"}:
        shape = {
            "mask": _SHAPES[(number - 1) % len(_SHAPES)],
            "contour": slot.kind == "maze" or None,
        }
    shown = puzzles.lookalike(slot, designs, **shape) or puzzles.lookalike(slot, designs)
    room = rest.inset(0.1 * box.width, 0.05 * box.height, 0.1 * box.width, 0.08 * box.height)
    return items + (blocks.for_show(contents, slot.look, shown, room, not indices) if shown else [])


def rules(contents: Contents, index: int, design: Design) -> str:
    if len(blocks.icons_of(design)) > 2:
        return say(
            "Follow each line from its picture. Only one line reaches the star. "
            "At a crossing, go straight on."
        )
    if blocks.icons_of(design) and design.body.question.pairs:
        return say("Follow the line from one picture to the other. At a crossing, go straight on.")
    if blocks.icons_of(design):
        return say("Go in at the arrow and find the other picture, without crossing a wall.")
    slot = contents.slots[index]
    return design.wording().instructions if "message" in slot.making else say(slot.genre.rules)


def _how_to_play(
    contents: Contents, indices: Sequence[int], designs: Sequence[Design], box: Box
) -> list[Item]:
    scale = (box.width / 186) ** 0.6 * blocks.enlargement(contents)
    ink = contents.look.inks.on_paper
    items, box = typeset.heading(say("How to play"), "", "", box, fonts.bold(), scale, ink)
    for done, index in enumerate(indices):
        slot, design = contents.slots[index], designs[index]
        part = box._replace(height=min(box.height / (len(indices) - done), 0.62 * box.width + 30))
        size = typeset.points(11.5, scale)
        text, rest = typeset.paragraphs([rules(contents, index, design)], part, size)
        flags = dict(slot.genre.example)
        if "icons" in slot.making:
            flags = {"icons": slot.making["icons"]}
        if "message" in slot.making:
            flags["message"] = "AB"
        example = puzzles.example(slot.kind, 0, **flags)
        items += in_tints(text, ink)
        items += blocks.worked_example(contents, slot.look, example, rest.inset(top=3, bottom=3))
        box = box.inset(top=part.height)
    return items


def _notes_page(box: Box) -> list[Item]:
    items, box = typeset.heading(say("Notes"), "", "", box, fonts.bold(), 0.8)
    y = np.arange(box.y + 8, box.bottom, 9)
    lines = straight(np.full(len(y), box.x + 0.2), y, np.full(len(y), box.right - 0.2), y)
    return [*items, Strokes(lines, LEAST_LINE, _RULE)]


def _scale(contents: Contents, box: Box) -> float:
    return float((box.width / 186) ** 0.7 * (1.25 if contents.options.large_print else 1))


def _display(
    title: str, lines: Sequence[str], box: Box, points: float, scale: float
) -> tuple[list[Item], Box]:
    """A large title and some lines under it, centred, and the box that is left."""
    font, least = fonts.bold(), typeset.points(18, scale)
    widest = typeset.widest_line(title, font)
    size = typeset.shrunk_to_fit(
        widest, font, typeset.points(points, scale), 1.8 * box.width, least
    )
    size = min(size, max(least, 0.999 * box.width / (typeset.widest_word(title, font) or 1)))
    items, rest = list[Item](), box.inset(top=0.12 * box.height)
    for line in typeset.even_lines(title, size, box.width):
        more, rest = typeset.paragraph(line, rest, size, font, 0.5)
        items += more
    for line in lines:
        more, rest = typeset.paragraph(
            line, rest.inset(top=3), typeset.points(15, scale), anchor=0.5
        )
        items += more
    return items, rest


def _ornament(contents: Contents, designs: Sequence[Design], box: Box) -> list[Item]:
    """A parade of the puzzles' icons or, if they have few, a small labyrinth of their kind."""
    icons = [*dict.fromkeys(icon for design in designs for icon in blocks.icons_of(design))]
    if len(icons) >= _ICONS_A_ROW:
        return _parade(icons, box)
    kind = genres()[contents.slots[0].kind][0]
    ornament = puzzles.example(kind.genres[-1].name, 1)
    side = min(0.7 * box.width, 0.8 * box.height)
    square = Box(box.x + (box.width - side) / 2, box.y + (box.height - side) / 2, side, side)
    figure = fit(ornament.frame("ribbon"), square, Sizing(fonts.bold()))
    return [*figure.lines(ornament.draw("ribbon", figure.line))]


def _parade(icons: Sequence[Icon], box: Box) -> list[Item]:
    step = min(0.85 * box.width / _ICONS_A_ROW, box.height)
    rows = min(len(icons) // _ICONS_A_ROW, max(1, int(0.9 * box.height / step)), 3)
    left = box.x + (box.width - (_ICONS_A_ROW - 1) * step) / 2
    top = box.y + (box.height - (rows - 1) * step) / 2
    return [
        item
        for index, icon in enumerate(icons[: rows * _ICONS_A_ROW])
        for row, col in [divmod(index, _ICONS_A_ROW)]
        for item in icon.items(left + col * step, top + row * step, 0.66 * step, BLACK)
    ]
