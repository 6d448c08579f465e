"""Setting text: wrapping, headings, and the blanks that solvers write in."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache, partial

from labyrinth.base.units import LEAST_LINE, LEAST_TYPE, POINT, Paper
from labyrinth.geometry.curves import segments
from labyrinth.layout.common.options import SheetOptions
from labyrinth.model.document import BLACK, Box, Drawn, Item, Strokes, Text, mirrored
from labyrinth.model.drawing import Wording
from labyrinth.text import fonts, words
from labyrinth.text.fonts import CAP_HEIGHT, Font

Part = Callable[[Box], tuple[list[Item], Box]]  # sets itself in a box, and gives what is left
_Rows = list[list[tuple[float, str, bool]]]

LEADING = 1.35
_MARGIN = 12.0
# Blanks are as large as these times the least, for a child's hand, while they leave enough room.
_ROOM_TO_WRITE, _BLANKS_SHARE = (2, 1.7, 1.45, 1.2, 1), 0.18
# A line may break at a space, or between Japanese or Chinese characters unless a bracket, a stop
# or a small kana binds them.
_WIDE, _OPENS = "\u3001-\u9fff\uff01-\uff60", "（「『"
_CLOSES = "、。，．・：；！？）」』ーぁぃぅぇぉっゃゅょァィゥェォッャュョ"
_BREAK = re.compile(f"(?= )|(?:(?<=[{_WIDE}])|(?=[{_WIDE}]))(?<![ {_OPENS}])(?![{_CLOSES}])")


def type_scale(paper: Paper) -> float:
    """How much larger than on A4 the type and margins are."""
    return float((min(paper.width, paper.height) / 210) ** 0.75)


def printable(paper: Paper, margin: float | None = None) -> Box:
    return Box(0, 0, paper.width, paper.height).shrunk(
        _MARGIN * type_scale(paper) if margin is None else margin
    )


def points(size: float, scale: float = 1) -> float:
    """A type size in millimetres, never under the least that prints."""
    return max(size * POINT * scale, LEAST_TYPE)


def wrap(text: str, font: Font, size: float, width: float) -> list[str]:
    """The text in lines of at most this width. The user's own breaks are kept."""
    return [line for part in words.lines(text) for line in _wrapped(part, font, size, width)]


def _wrapped(text: str, font: Font, size: float, width: float) -> list[str]:
    lines, line = [], ""
    for word in _BREAK.split(re.sub(r"[^\S\xa0]+", " ", text).strip()):
        if line and font.width(line + word, size) > width:
            lines.append(line)
            line = ""
        if line or font.width(word.lstrip(), size) <= width:
            line = (line + word).lstrip()
            continue
        used = 0.0
        for letter in words.letters(word.lstrip()):
            used += font.width(letter, size)
            if used > width and line:
                lines.append(line)
                line, used = "", font.width(letter, size)
            line += letter
    return [*lines, line] if line else lines


def even_lines(title: str, size: float, width: float, font: Font | None = None) -> list[str]:
    """A title in as few lines as fit, and as nearly equal as its words allow."""
    font = font or fonts.bold()
    lines = wrap(title, font, size, width)
    for share in range(97, 40, -3) if len(lines) > 1 else ():
        evener = wrap(title, font, size, share / 100 * width)
        if len(evener) > len(lines) or (" " in title and " ".join(evener) != " ".join(lines)):
            break
        lines = evener
    return lines


def widest_word(text: str, font: Font) -> float:
    """At size 1, the widest piece that `wrap` can break only by cutting a word."""
    return max(font.width(word.strip(), 1) for word in _BREAK.split(words.one_line(text)))


def widest_line(text: str, font: Font) -> str:
    """Of the lines into which the user broke the text."""
    return max(words.lines(text), key=lambda line: font.width(line, 1))


def in_reading_order(items: Iterable[Drawn], box: Box) -> list[Item]:
    """Items that were placed from the left of the box, as the sheet's language wants them."""
    return mirrored(items, box) if words.right_to_left() else list(items)


def shown(wording: Wording, options: SheetOptions) -> Wording:
    """The wording without the parts that are switched off."""
    return replace(
        wording,
        title=wording.title if options.shows("title") else "",
        instructions=wording.instructions if options.shows("instructions") else "",
        blanks=wording.blanks if options.shows("blanks") else (),
    )


def shrunk_to_fit(
    text: str, font: Font, size: float, width: float, least: float = LEAST_TYPE
) -> float:
    return max(least, min(size, 0.999 * size * width / max(font.width(text, size), 1e-9)))


def paragraph(
    text: str,
    box: Box,
    size: float,
    font: Font | None = None,
    anchor: float = 0,
    colour: str = BLACK,
) -> tuple[list[Item], Box]:
    """The text at the top of the box, and the box that is left under it.

    An anchor of 0 is the side from which the sheet is read.
    """
    font, anchor = font or fonts.regular(), 1 - anchor if words.right_to_left() else anchor
    lines = wrap(text, font, size, box.width)
    x = box.x + anchor * box.width
    items: list[Item] = [
        Text(line, x, box.y + size * (1.08 + LEADING * index), size, font, anchor, colour)
        for index, line in enumerate(lines)
    ]
    return items, box.inset(top=len(lines) * LEADING * size + (0.05 * size if lines else 0))


def part(text: str, size: float, font: Font | None = None, colour: str = BLACK) -> Part:
    """A paragraph whose box is still to be chosen."""
    return partial(paragraph, text, size=size, font=font, colour=colour)


def stacked(parts: Iterable[Part], box: Box, gap: float) -> tuple[list[Item], Box]:
    """Each part under the last, with a gap above it."""
    items: list[Item] = []
    for place in parts:
        more, box = place(box.inset(top=gap))
        items += more
    return items, box


def paragraphs(
    texts: Iterable[str], box: Box, size: float, colour: str = BLACK
) -> tuple[list[Item], Box]:
    return stacked((part(text, size, colour=colour) for text in texts), box, 0.3 * size)


def at_foot(place: Part, box: Box) -> tuple[list[Item], Box]:
    """What would hang from the top of the box, at its foot; and the box that is left above it."""
    height = place(box._replace(y=0))[1].y
    return place(box._replace(y=box.bottom - height))[0], box.inset(bottom=height)


def heading(
    title: str, aside: str, subtitle: str, box: Box, font: Font, scale: float, ink: str = BLACK
) -> tuple[list[Item], Box]:
    """A title with a short note across from it and a line under it, and the box that is left."""
    if not (title or aside or subtitle):
        return [], box
    small = points(9, scale)
    taken = fonts.regular().width(aside, small) + 2 * small
    room = box.inset(left=taken) if words.right_to_left() else box.inset(right=taken)
    size = shrunk_to_fit(
        widest_line(title, font), font, points(21, scale), room.width, points(12, scale)
    )
    items, rest = paragraph(title, room, size, font, colour=ink)
    if not items:
        size, rest = small, box.inset(top=LEADING * small if aside else 0)
    note = Text(aside, box.right, box.y + 1.08 * size, small, fonts.regular(), 1, ink)
    items += in_reading_order([note], box)
    size = shrunk_to_fit(subtitle, fonts.regular(), points(10, scale), box.width, points(8, scale))
    line, rest = paragraph(subtitle, box.inset(top=rest.y - box.y), size, colour=ink)
    return items + line, rest.inset(top=3 * scale)


def centred_heading(
    title: str, subtitle: str, box: Box, font: Font, scale: float, ink: str = BLACK
) -> tuple[list[Item], Box]:
    """As on a card."""
    widest, least = widest_line(title, font), points(15, scale)
    size = shrunk_to_fit(widest, font, points(28, scale), box.width, least)
    title = "\n".join(even_lines(title, size, box.width, font))
    items, rest = paragraph(title, box, size, font, 0.5, ink)
    size = shrunk_to_fit(subtitle, fonts.regular(), points(12, scale), box.width, points(10, scale))
    subtitle = "\n".join(even_lines(subtitle, size, box.width, fonts.regular()))
    line, rest = paragraph(subtitle, rest, size, anchor=0.5, colour=ink)
    return items + line, rest.inset(top=4 * scale * bool(items + line))


def footnote(text: str, box: Box, ink: str = BLACK) -> tuple[list[Item], Box]:
    """Small print in the middle of the box's foot, and the box that is left above it."""
    items, rest = at_foot(partial(paragraph, text, size=LEAST_TYPE, anchor=0.5, colour=ink), box)
    return items, rest.inset(bottom=LEAST_TYPE * bool(items))


def blanks(
    wording: Wording, box: Box, scale: float, ink: str = BLACK, leftwards: bool = False
) -> tuple[list[Item], Box]:
    """Rows of blanks at the bottom of the box, and the box that is left above them."""
    if not wording.blanks:
        return [], box
    captioned = any(caption for group in wording.blanks for caption in group)
    least = max(scale, 0.85)
    for growth in _ROOM_TO_WRITE:
        scale = growth * least
        blank, between, apart = 6.6 * scale, (3.2 if wording.joiner else 1.4) * scale, 5.5 * scale
        row_height = 8.2 * scale + 3.3 * captioned
        rows = _even_rows(wording.blanks, box.width, blank + between, apart - between)
        if len(rows) * row_height <= _BLANKS_SHARE * box.height:
            break
    rest = box.inset(bottom=len(rows) * row_height + scale)
    widest = max(row[-1][0] for row in rows) + blank
    items: list[Drawn] = []
    rules, font, small = [], fonts.regular(), points(5.5, scale)
    for index, row in enumerate(rows):
        y = box.bottom - (len(rows) - 1 - index) * row_height - (1.5 * small if captioned else 0.5)
        for offset, caption, continues in row:
            x = box.x + (box.width - widest) / 2 + offset
            rules.append((x, y, x + blank, y, 0))
            if caption:
                under = x + blank / 2, y + 0.9 + CAP_HEIGHT * small
                items.append(Text(words.relabelled(caption), *under, small, font, 0.5, ink))
            if continues and wording.joiner:
                after = x + blank + between / 2, y - scale
                items.append(Text(wording.joiner, *after, points(9, scale), font, 0.5, ink))
    items.insert(0, Strokes(segments(rules), LEAST_LINE, ink))
    return mirrored(items, box) if leftwards else list(items), rest


@lru_cache(maxsize=64)  # A book's puzzles have the same blanks, page after page.
def _even_rows(groups: tuple[tuple[str, ...], ...], width: float, step: float, gap: float) -> _Rows:
    rows = _rows(groups, width, step, gap)
    for narrower in range(int(width), 0, -3):
        evener = _rows(groups, narrower, step, gap)
        if len(evener) > len(rows) or len(rows) == 1 or len(groups) > 200:
            break
        rows = evener
    return rows


def _rows(groups: tuple[tuple[str, ...], ...], width: float, step: float, gap: float) -> _Rows:
    """For each blank, its offset, its caption and whether its group goes on."""
    rows: _Rows = [[]]
    x = 0.0
    for group in groups:
        for index, caption in enumerate(group):
            needed = step * (len(group) if index == 0 else 1)
            if rows[-1] and x + needed > width:
                rows.append([])
                x = 0.0
            rows[-1].append((x, caption, index < len(group) - 1))
            x += step
        x += gap
    return rows
