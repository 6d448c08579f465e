"""Building to an answer, against annealing a free one."""

import random
import statistics
import time

import labyrinth
from tests.benchmarks.timing import command

# The size, the paths, the least `shortest`, and the greatest ratio of times.
FAIR = [("28x36", 29, 0.9, 3), ("95x33", 50, 0.8, 5), ("200x100", 50, 0.85, 5)]
FAIR += [("1000x1000", 50, 0.85, 3)]


def measure():
    for fair in (False, True):
        labyrinth.generate("60x12", paths=20, fair=fair, seed="warm up")
    labyrinth.generate("200x100", seed="warm up")
    for size, paths, shortest, ratio in FAIR:
        runs = [
            (
                _run(size, seed, shortest, paths=paths, fair=True),
                _run(size, seed, 0, paths=paths, fair=False),
            )
            for seed in range(10)
        ]
        ours, free = zip(*runs, strict=True)
        what = f"`--fair` on {size}, slowest of 10 (s), against the median free answer"
        yield what, max(ours), statistics.median(free), ratio
    peak = command("generate --fair --size 1000x1000 --paths 50 -o x.json", 1)[1]
    yield "`--fair` on 1000x1000, whole command (MB)", peak, 500, 1
    labels = random.Random(0).sample(range(600), 600)
    yield (
        "`--matching` of 300 pairs on 400x400 (s), against a free answer",
        _run("400x400", 0, 0.7, matching=list(zip(labels[::2], labels[1::2], strict=True))),
        _run("400x400", 0, 0, paths=300, fair=False),
        2,
    )


def _run(size, seed, shortest, **options):
    """The CPU seconds to generate. The result must be balanced."""
    started = time.process_time()
    design = labyrinth.generate(size, seed=seed, **options)
    taken = time.process_time() - started
    assert labyrinth.solve(design).figures["shortest"] >= shortest
    return taken
