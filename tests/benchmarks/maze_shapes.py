"""Mazes on hexagons, and with a picture, against plain ones."""

from tests.benchmarks.timing import command


def measure():
    line = "maze --size 1000x1000 --width 10m --seed a -o x.svg"
    taken, peak, sizes = command(f"{line} --cells hex", 3)
    yield "A million hex cells to SVG (s), against squares", taken, command(line, 3)[0], 1.5
    yield "A million hex cells to SVG (MB of memory)", peak, 400, 1
    yield "A million hex cells to SVG (MB on disk)", sizes["x.svg"] / 1e6, 45, 1
    line = "maze --size 200x100 --width 2m --seed a -o x.pdf"
    revealing = command(f"{line} --reveal text:OPEN")[0]
    yield "`maze --reveal` on 200×100 (s), against an ordinary run", revealing, command(line)[0], 3
