"""Setting the pages of a plan."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from labyrinth.base import progress
from labyrinth.base.errors import LabyrinthError
from labyrinth.jobs.book import answers, blocks, matter
from labyrinth.jobs.book.colours import in_tints
from labyrinth.jobs.book.contents import Contents
from labyrinth.jobs.book.plan import Leaf, Plan, body, is_on_right
from labyrinth.jobs.book.printers import FOOTER
from labyrinth.layout.common import typeset
from labyrinth.layout.common.figure import Figure, TooSmall
from labyrinth.model.design import Design
from labyrinth.model.document import Box, Item, Sheet, Text
from labyrinth.text import fonts
from labyrinth.text.words import say

_NUMBERED = ("rules", "puzzles", "answers", "notes")
_MARGIN = 3.0  # round a puzzle in a file of its own


class Compositor:
    def __init__(self, contents: Contents, plan: Plan, designs: Sequence[Design]) -> None:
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
        draw = (
            partial(answers.overlay, self.contents)
            if solved
            else partial(blocks.puzzle, ground=whole)
        )
        with look.sheet.voice():
            return Sheet(whole.width, whole.height, tuple(draw(look, design, figure)))

    def _sheet(self, leaf: Leaf) -> Sheet:
        contents = self.contents
        box = body(contents, self.plan.gutter, leaf.number)
        places = zip(leaf.puzzles, blocks.divide(box, leaf.places), strict=False)
        ink = contents.look.ink_on_paper
        if leaf.holds == "puzzles":
            items = list(self._puzzles(places))
            look = contents.slots[leaf.puzzles[0]].look
            ink = look.inks.ink if contents.bleed and look.inks.background else ink
        elif leaf.holds == "answers":
            items = list(self._answers(places))
        elif leaf.holds == "rules":
            items = matter.how_to_play(contents, leaf.puzzles, self.designs, box)
        else:
            items = in_tints(self._matter(leaf, box), ink)
        if leaf.holds in _NUMBERED and not contents.look.sheet.bare:
            items += self._foot(leaf, box, ink)
        return Sheet(self._whole.width, self._whole.height, tuple(items), contents.bleed)

    def _matter(self, leaf: Leaf, box: Box) -> list[Item]:
        match leaf.holds:
            case "title":
                return matter.title_page(self.contents, self.designs, box)
            case "copyright":
                return matter.copyright_page(self.contents, box)
            case "owner":
                return matter.owner_page(self.contents, self.designs, box)
            case "opener":
                return matter.opener(self.contents, leaf.puzzles, self.designs, box)
            case "notes":
                return matter.notes_page(box)
        return []

    def _puzzles(self, places: Iterable[tuple[int, Box]]) -> Iterator[Item]:
        contents, at_back = self.contents, self.contents.options.answers == "back"
        for order, (index, box) in enumerate(places):
            design, page = self.designs[index], self.answer_pages.get(index) if at_back else None
            self.figures[index], words = blocks.arrange(contents, index, design, page, box)
            ground = self._whole if contents.bleed and not order else box
            yield from blocks.puzzle(
                contents.slots[index].look, design, self.figures[index], ground
            )
            yield from words

    def _answers(self, places: Iterable[tuple[int, Box]]) -> Iterator[Item]:
        for index, box in places:
            design, page = self.designs[index], self.puzzle_pages[index]
            yield from answers.answer(self.contents, index, design, page, box)

    def _foot(self, leaf: Leaf, box: Box, ink: str) -> list[Text]:
        """The page's number at the outer corner, and a running foot at the inner."""
        options, running = self.contents.options, say("Answers") if leaf.holds == "answers" else ""
        if leaf.holds == "puzzles" and options.class_set and self.contents.look.sheet.shows("id"):
            running = " ".join(self.designs[index].id for index in leaf.puzzles)
        size, on_right = typeset.points(12 if options.large_print else 9), is_on_right(leaf.number)
        y = box.bottom + FOOTER - 0.35 * size
        return [
            Text(text, box.right if right else box.x, y, size, fonts.regular(), right, ink)
            for text, right in ((str(leaf.number), on_right), (running, not on_right))
            if text
        ]
