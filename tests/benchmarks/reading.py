"""Solving a phone's photo of a printed maze, as a whole process."""

import tempfile
from pathlib import Path

from tests.benchmarks.timing import command
from tests.reading import corpus, looks


def measure():
    with tempfile.TemporaryDirectory() as folder:
        photo = Path(folder, "photo.jpg")
        page = corpus.page(corpus.squares(40, 30))
        looks.photo(page, 1.55).resize((3000, 4000)).save(photo, quality=90)
        taken, peak, _ = command(f"solve {photo} -o solved.jpg")
    yield "`solve` a 12-megapixel photo (s), against a sheet", taken, command("generate")[0], 5
    yield "`solve` a 12-megapixel photo (MB)", peak, 1000, 1
