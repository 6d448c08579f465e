"""Spaghetti on rings against squares, and a hidden picture against none."""

from functools import partial

import labyrinth
from tests.benchmarks.timing import command, median_seconds

# Both have 100,000 tiles, to within 1%.
POLAR, SQUARE = {"cells": "polar", "rings": 133}, {"size": "316x316"}


def measure():
    ours, square = (
        median_seconds(partial(labyrinth.generate, **grid, paths=50, seed=0))
        for grid in (POLAR, SQUARE)
    )
    yield "Anneal 100,000 polar tiles (s), against squares", ours, square, 5
    for suffix in ("svg", "pdf"):
        ours, square = (
            command(f"generate {grid} --width 4m --height 4m --seed 0 -o x.{suffix}", 3)[0]
            for grid in ("--cells polar --rings 133", "--size 316x316")
        )
        yield f"The same, whole command to .{suffix} with its key (s)", ours, square, 5
    ours, plain = (
        command(f"generate --size 200x100 --paper a2 --seed 0 -o x.pdf {more}", 3)[0]
        for more in ("--reveal text:OPEN", "")
    )
    yield "`generate --reveal` on 200×100 (s), against an ordinary command", ours, plain, 3
