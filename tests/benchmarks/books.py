"""A book with everything in it, against a plain one."""

from tests.benchmarks.timing import command


def measure():
    plain = "book --preset kdp --count 200 --seed 1 -o x.pdf"
    taken, peak, _ = command(f"{plain} --language ar --icons dog,cat,frog,bone --cover", 3)
    what = "A book of 200 in Arabic, with icons and a cover"
    yield f"{what} (s), against the plain one", taken, command(plain, 3)[0], 1.5
    yield f"{what} (MB)", peak, 500, 1
