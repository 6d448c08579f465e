"""A book with everything in it, and a framed one, against a plain one."""

from tests.benchmarks.timing import command
from tests.commands import ROOT


def measure():
    plain = "book --preset kdp --count 200 --seed 1 -o x.pdf"
    usual, _, sizes = command(plain, 3)
    taken, peak, _ = command(f"{plain} --language ar --icons dog,cat,frog,bone --cover", 3)
    what = "A book of 200 in Arabic, with icons and a cover"
    yield f"{what} (s), against the plain one", taken, usual, 1.5
    yield f"{what} (MB)", peak, 500, 1
    taken, _, framed = command(f"{plain} --art {ROOT}/docs/pictures/candy-frame.svg", 3)
    yield "A framed book of 200 (s), against the plain one", taken, usual, 1.5
    yield "A framed book of 200 (MB on disk)", framed["x.pdf"] / 1e6, sizes["x.pdf"] / 1e6, 1.05
