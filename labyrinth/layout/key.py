"""The author's answer key. It is always one sheet of a size that an office prints."""

import math
from collections.abc import Sequence
from dataclasses import replace

from labyrinth.base.arrays import Array
from labyrinth.base.units import LEAST_TYPE, PAPERS, Paper, larger_papers
from labyrinth.geometry.curves import segments
from labyrinth.layout.common import typeset
from labyrinth.layout.common.answer import answer_drawing
from labyrinth.layout.common.art import credit
from labyrinth.layout.common.figure import Figure, Sizing, TooSmall, fit
from labyrinth.layout.common.options import SheetOptions
from labyrinth.layout.common.typeset import printable, type_scale
from labyrinth.model.body import Solution
from labyrinth.model.design import Design
from labyrinth.model.document import Box, Document, Drawn, Item, Sheet, Strokes, Text
from labyrinth.model.drawing import Drawing, Frame, Lines
from labyrinth.text import fonts
from labyrinth.text.words import relabelled, say, sentences

_LONGEST_ANSWER = 1_200
_LEGEND_SHARE = 0.22  # of the sheet's height
_LANDMARK, _SMALL_PRINT = "#8a8a8a", "#666666"
_HEADROOM = 5  # tiles
_SKETCH_DETAIL = 2.5  # mm


def _with_headroom(frame: Frame) -> Frame:
    """A key's labels are large for its tiles, and may lie on the faint loops above the bays."""
    top = min(end.y for end in frame.ends)
    inside, (y0, y1) = frame.inside.copy(), frame.rim[:, [1, 3]].T
    inside[max(0, round(top - _HEADROOM)) : max(0, math.floor(top))] = False
    is_close = (y0 < top - 0.1) & (y1 < top - 0.1) & (y0 > top - _HEADROOM)
    return replace(frame, inside=inside, rim=frame.rim[~is_close])


def key_document(
    design: Design,
    solution: Solution,
    options: SheetOptions,
    hint: bool = False,
    landmarks: Array | None = None,
) -> Document:
    """The solution with its legend and answer; as a `hint`, without the answer."""
    # Answers are drawn in solid lines, which can take a colour.
    paper, style = options.sheet, "chords" if options.style == "chords" else "line"
    if min(paper.width, paper.height) < 100:
        paper = PAPERS["a5"]
    frame = design.frame(style)
    name = design.wording().title
    title = say("Hint: {title}", title=name) if hint else say("Answer key: {title}", title=name)
    title = title if name else title.rstrip(":： \xa0")
    turned = paper.landscape() if frame.cols > 1.3 * frame.rows else paper
    office_sizes = [p for p in larger_papers(paper) if p.height < 450]
    exact = [
        turned,
        turned.turned(),
        *(p.landscape() if frame.cols > frame.rows else p for p in office_sizes),
    ]
    # Colour keeps paths apart, so a key can be a little denser than its puzzle.
    dense = replace(frame, widest_line=1.25 * frame.widest_line)
    loose = replace(frame, widest_line=math.inf)
    frames = [dense, _with_headroom(dense)] if design.body.question.bays else [dense]
    attempts = [(sheet, fitted) for fitted in frames for sheet in exact]
    attempts += [(turned, loose), (turned, replace(loose, ends=()))]
    for sheet, fitted in attempts:
        note = say("One path is picked out.") if hint else say("Keep this from solvers.")
        note = note if design.body.has_secret else ""
        is_exact = fitted.widest_line < math.inf
        if not is_exact:
            advice = say("The routes are simplified; render on larger --paper to see every tile.")
            note = sentences(note, advice)
        try:
            figure, items = _arrange(design, solution, fitted, sheet, title, note, hint)
        except TooSmall:
            continue
        if is_exact:
            drawing = answer_drawing(design, solution, style, figure)
        else:
            drawing = solution.sketch(_SKETCH_DETAIL / figure.pitch)
            figure = replace(figure, line=frame.line)
        if landmarks is not None:
            items += figure.lines(Drawing((Lines(landmarks, 2 * frame.line, _LANDMARK),)))
        return Document(
            (Sheet(sheet.width, sheet.height, (*figure.items(drawing), *items)),), title
        )
    raise TooSmall(f"The key does not fit on {paper.name} paper. Use a larger --paper.")


def _arrange(
    design: Design,
    solution: Solution,
    frame: Frame,
    paper: Paper,
    title: str,
    note: str,
    hint: bool,
) -> tuple[Figure, list[Item]]:
    scale, font = type_scale(paper), fonts.bold()
    aside = say("Puzzle {id}", id=design.id)
    items, box = typeset.heading(title, aside, note, printable(paper), font, scale)
    size = typeset.points(8, scale)
    plain, small = ([], []) if hint else _words(design, solution)
    small += filter(None, [credit([design])])

    def footer(room: Box) -> tuple[list[Item], Box]:
        room = room._replace(height=_LEGEND_SHARE * paper.height)
        placed, rest = _legend(solution.legend(), room, size, font)
        more, rest = typeset.paragraphs(plain, rest, size)
        last, rest = typeset.paragraphs(small, rest, LEAST_TYPE, _SMALL_PRINT)
        return placed + more + last, rest

    below, box = typeset.at_foot(footer, box)
    sizing = Sizing(
        font,
        largest_label=typeset.points(13, scale),
        largest_pitch=40 * scale,
        ruled=hint or design.request.get("fair") is True,
        staggered=True,
    )
    figure = fit(frame, box.inset(bottom=size), sizing)
    return figure, [*items, *figure.rulers(), *below]


def _words(design: Design, solution: Solution) -> tuple[list[str], list[str]]:
    """What a person reads, and as small print what is only for typing in or comparing."""
    # A race's pairs are of labels that the sheet does not show.
    if "winner" in solution.findings or not design.body.has_secret:
        return list(solution.notes()), []
    answer = solution.answer
    if answer is None:
        several = say("More than one route leads there, so there is no single answer.")
        return [*solution.notes(), several], []
    if len(answer) > _LONGEST_ANSWER:
        start = answer[: _LONGEST_ANSWER // 4]
        answer = say("{start}… (the .key.txt file has all of it)", start=start)
    notes = [note for note in solution.notes() if fonts.regular().can_set(note)]
    written, digest = say("Answer: {answer}", answer=answer), f"SHA256: {solution.sha256}"
    return (
        ([*notes, written], [digest]) if design.body.question.pairs else (notes, [written, digest])
    )


def _legend(
    entries: Sequence[tuple[str, str]], box: Box, size: float, font: fonts.Font
) -> tuple[list[Item], Box]:
    """Swatches and captions in rows, as many as the box holds, and the space under them."""
    if not entries:
        return [], box
    entries = [(relabelled(caption), colour) for caption, colour in entries]
    width = max(font.width(caption, size) for caption, _ in entries) + 3.2 * size
    columns, leading = max(1, int(box.width // width)), 1.6 * size
    shown = entries[: columns * max(1, int(box.height // leading))]
    placed: list[Drawn] = []
    for index, (caption, colour) in enumerate(shown):
        row, column = divmod(index, columns)
        x, y = box.x + column * box.width / columns + 0.25 * size, box.y + (row + 0.7) * leading
        swatch = segments([(x, y - 0.36 * size, x + size, y - 0.36 * size, 0)])
        placed += [
            Strokes(swatch, 0.5 * size, colour),
            Text(caption, x + 1.6 * size, y, size, font),
        ]
    items = typeset.in_reading_order(placed, box)
    rest = box.inset(top=math.ceil(len(shown) / columns) * leading)
    if len(shown) < len(entries):
        left_out = say("… and {count} more.", count=len(entries) - len(shown))
        more, rest = typeset.paragraph(left_out, rest, size)
        items += more
    return items, rest
