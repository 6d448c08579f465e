"""The first page of a panelled mural: where each panel goes, and a ruler to check the scale by."""

import math
from dataclasses import replace

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.units import INCH, LEAST_LINE, LEAST_TYPE, PAPERS
from labyrinth.geometry.curves import segments
from labyrinth.layout.common import typeset
from labyrinth.layout.common.typeset import printable, type_scale
from labyrinth.layout.mural.panels import Tiling
from labyrinth.model.document import WHITE, Box, Fill, Item, Sheet, Strokes, Text, leaves
from labyrinth.text import fonts, words
from labyrinth.text.words import say

_LEAST_PITCH = 1.5  # mm; finer artwork would be only a smudge on the map


def assembly_map(
    artwork: Sheet,
    tiling: Tiling,
    openings: Array,
    title: str,
    puzzle_id: str,
    font: fonts.Font,
    imperial: bool,
) -> Sheet:
    paper = tiling.paper
    if tiling.strips or min(paper[1:]) < 148:
        paper = PAPERS["letter" if imperial else "a4"]
    width, height = (words.length(side, imperial) for side in (artwork.width, artwork.height))
    items, box = typeset.heading(
        title,
        say("Puzzle {id}", id=puzzle_id),
        say("Assembly map of {width} × {height}.", width=width, height=height),
        printable(paper),
        font,
        type_scale(paper),
    )
    method = (
        say(
            "Hang the strips from the left. Lay each strip's left edge on the crosses of the one "
            "before, then trim the ends."
        )
        if tiling.strips
        else say(
            "Start at A1. Trim each sheet's top and left margins at the corner marks, then lay the "
            "cut edges on the line of the crosses of the sheets above and to the left."
        )
    )
    advice, box = typeset.paragraphs(
        (tiling.summary(imperial), method), box, typeset.points(9, type_scale(paper))
    )
    items += advice
    box = box.inset(top=4, bottom=22)
    last = tiling.covers(tiling.rows - 1, tiling.cols - 1)
    scale = min(box.width / last.right, box.height / last.bottom)
    items.append(Fill(Box(box.x, box.y, artwork.width * scale, artwork.height * scale), "#e4e4e4"))
    items += [
        replace(
            item,
            width=LEAST_LINE,
            colour="#b4b4b4",
            scale=item.scale * scale,
            x=box.x + item.x * scale,
            y=box.y + item.y * scale,
        )
        for item in leaves(artwork.items)
        if isinstance(item, Strokes) and not item.filled and item.scale * scale > _LEAST_PITCH
    ]
    items.append(Strokes(openings, 0, WHITE, scale, box.x, box.y, filled=True))
    items.append(Strokes(openings, 0.7, "#c0392b", scale, box.x, box.y))
    step = tiling.covers(1, 1)
    name_size = min(
        typeset.points(14, type_scale(paper)),
        step.y * scale / 1.3,
        step.x * scale / (0.85 * len(tiling.name(tiling.rows - 1, tiling.cols - 1))),
    )
    every = math.ceil(LEAST_TYPE / name_size)
    outlines = []
    for row in range(tiling.rows):
        for col in range(tiling.cols):
            cell = Box(col * step.x, row * step.y, step.x, step.y)
            outlines.append(cell.outline())
            if row % every == col % every == 0 and (row, col) not in tiling.blank:
                x, y = (
                    box.x + (cell.x + cell.width / 2) * scale,
                    box.y + (cell.y + cell.height / 2) * scale,
                )
                shown = max(name_size, LEAST_TYPE)
                items.append(
                    Text(tiling.name(row, col), x, y + 0.36 * shown, shown, fonts.regular(), 0.5)
                )
    items.append(Strokes(np.concatenate(outlines), LEAST_LINE, scale=scale, x=box.x, y=box.y))
    return Sheet(paper.width, paper.height, (*items, *_calibration_ruler(box.x, box.bottom + 12)))


def _calibration_ruler(x: float, y: float) -> list[Item]:
    lines = [(x, y, x + 4 * INCH, y, 0)]
    lines += [(x + mm, y, x + mm, y - (3 if mm % 50 == 0 else 1.8), 0) for mm in range(0, 101, 10)]
    lines += [(x + n * INCH, y, x + n * INCH, y + 2.5, 0) for n in range(5)]
    font, size = fonts.regular(), typeset.points(8)
    return [
        Strokes(segments(lines), LEAST_LINE),
        Text(words.length(100), x + 100, y - 4, size, font, 0.5),
        Text(words.length(4 * INCH, True), x + 4 * INCH, y + 5.6, size, font, 0.5),
        Text(say("Measure this ruler before you print the rest."), x, y + 8.5, size, font),
    ]
