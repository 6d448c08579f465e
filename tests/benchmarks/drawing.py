"""A million tiles to SVG and PDF, against one library call for each arc or line."""

import io
import tempfile
from functools import partial
from pathlib import Path

import svgwrite
from reportlab.pdfgen.canvas import Canvas

import labyrinth
from tests.benchmarks.timing import command, median_seconds, seconds

WALL = {"width": "4m", "height": "4m"}
FLAGS = "--width 4m --height 4m"


def measure():
    design = labyrinth.generate("1000x1000", paths=50, seed="benchmark")
    lines = design.draw("line", 0.14).lines[0].segments * [3.68, 3.68, 3.68, 3.68, 1]
    ours = {
        suffix: median_seconds(partial(_write, design, suffix), 3) for suffix in (".svg", ".pdf")
    }
    for suffix, one_by_one in ((".svg", _svg_one_by_one), (".pdf", _pdf_one_by_one)):
        theirs = seconds(partial(one_by_one, lines.tolist()))
        yield (
            f"A million tiles to {suffix} (s), against a call for each arc",
            ours[suffix],
            theirs,
            0.1,
        )
    panels = median_seconds(partial(_write, design, ".pdf", panels="a4"), 3)
    yield "The same in A4 panels (s), against one sheet", panels, ours[".pdf"], 2
    with tempfile.TemporaryDirectory() as folder:
        saved = labyrinth.save(design, Path(folder, "x.json"))[0]
        for suffix in ours:
            yield (
                f"`render` of those to {suffix} (MB)",
                command(f"render {saved} {FLAGS} -o y{suffix}", 1)[1],
                1000,
                1,
            )
    small, large = (
        command(f"generate --size {n}x{n} --width 3m --height 3m --outlines -o x.svg", 1)
        for n in (100, 316)
    )
    yield "`--outlines` on 316×316 (s), against 100×100", large[0], small[0], 13
    yield "`--outlines` on 316×316 (MB)", large[1], 1000, 1
    sizes = command(f"maze --size 1000x1000 --algorithm prim {FLAGS} -o x.svg", 1)[2]
    yield "A 1000×1000 maze's SVG (MB)", sizes["x.svg"] / 1e6, 20, 1


def _write(design, suffix, **flags):
    labyrinth.save(design, io.BytesIO(), format=suffix, **WALL, **flags)


def _svg_one_by_one(lines):
    drawing = svgwrite.Drawing(debug=False)
    for x0, y0, x1, y1, bend in lines:
        step = f"A1.84 1.84 0 0 {int(bend > 0)} " if bend else "L"
        drawing.add(drawing.path(f"M{x0:.2f} {y0:.2f}{step}{x1:.2f} {y1:.2f}"))
    drawing.write(io.StringIO())


def _pdf_one_by_one(lines):
    canvas = Canvas(io.BytesIO())
    for x0, y0, x1, y1, bend in lines:
        if bend:
            canvas.arc(x0, y0, x0 + 3.68, y0 + 3.68, 0, 90)
        else:
            canvas.line(x0, y0, x1, y1)
    canvas.save()
