"""Mazes built to a level: the worst miss, how steady the default is, and the cost."""

from functools import partial
from itertools import product

import labyrinth
from tests.benchmarks.timing import median_seconds

CHALLENGES = {"child": 50, "easy": 130, "medium": 350, "hard": 900, "expert": 2400}


def measure():
    cases = product(CHALLENGES, ("square", "hex", "triangle", "polar"), (None, "heart"), range(5))
    misses = (
        _figures(difficulty=level, cells=cells, mask=mask, seed=seed)["challenge"]
        / CHALLENGES[level]
        for level, cells, mask, seed in cases
    )
    worst = max(abs(it - 1) for it in misses)
    yield "A level's worst miss on four lattices, plain and masked", worst, 0.15, 1
    moves = [_figures(seed=seed)["moves"] for seed in range(100)]
    yield (
        "The default maze's most moves in 100 seeds, against its fewest",
        max(moves),
        min(moves),
        1.5,
    )
    built = partial(_figures, difficulty="hard", seed=0)
    size = labyrinth.maze(difficulty="hard").size

    def chosen():
        return [_figures(size=size, algorithm="backtracker", seed=seed) for seed in range(40)]

    yield (
        "A `hard` maze (s), against choosing among 40",
        median_seconds(built),
        median_seconds(chosen),
        1,
    )


def _figures(**options):
    return labyrinth.maze(**options).solve().figures
