"""Whole processes: start-up, building to an answer, and books."""

import random
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import command, process


def measure():
    imports = process([sys.executable, "-c", "import numba, reportlab.pdfgen.canvas"], 9)[0]
    with tempfile.TemporaryDirectory() as folder:
        first = command("generate", 1, NUMBA_CACHE_DIR=folder)[0]
        warm = command("generate", 9, NUMBA_CACHE_DIR=folder)[0]
        yield "`generate`, warm (s), against importing numba and reportlab", warm, imports, 1.3
        yield "`generate`, first run (s), against warm", first, warm, 10
        answer = Path(folder, "answer.txt")
        labels = random.Random(0).sample(range(58), 58)
        answer.write_text(
            " ".join(f"{a}-{b}" for a, b in zip(labels[::2], labels[1::2], strict=True))
        )
        for name, line in {
            "--help": "--help",
            "presets": "presets",
            "key": f"key {answer}",
        }.items():
            yield f"`{name}` (s), against that import", command(line, 9)[0], imports, 0.7
        for size in ("28x36", "200x100"):
            line = f"generate --size {size} --paths 29 -o x.json"
            yield (
                f"`--matching` on {size} (s), against an ordinary run",
                command(f"{line} --matching {answer}")[0],
                command(line)[0],
                5,
            )
    taken, peak, _ = command("book --preset kdp --count 200 -o x.pdf", 3)
    yield "A book of 200 puzzles (s), against one warm sheet", taken, warm, 7
    yield "A book of 200 puzzles (MB)", peak, 500, 1
    yield (
        "`generate` 1000×1000 to JSON (MB)",
        command("generate --size 1000x1000 --paths 50 -o x.json", 1)[1],
        500,
        1,
    )
