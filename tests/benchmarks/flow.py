"""Flowing lines against tiles, and their worst figures over ten seeds."""

from tests.benchmarks.timing import command
from tests.flow import figures

WALL = "--width 6m --height 2.4m --opening 2.6m 0m 0.9m 2m"


def measure():
    for what, flags, target in (("The default sheet", "", 2), ("A 6 m wall", WALL, 5)):
        tiled, flowing = (command(f"generate {flags} {it}", 7)[0] for it in ("", "--flow"))
        yield f"{what} with `--flow` (s), against tiles", flowing, tiled, target
    small, large = (
        command(f"generate --size {n}x{n} --width 8m --height 8m --flow -o x.json", 1)[0]
        for n in (100, 316)
    )
    yield "`--flow` on 316×316 (s), against 100×100", large, small, 13


def table():
    names = [*figures.LEAST, *figures.MOST]
    yield f"| `--flow` | {' | '.join(names)} |"
    yield "|---" * (len(names) + 1) + "|"
    for case in figures.CASES:
        runs = [figures.of_case(case, seed) for seed in range(10)]
        worst = ((min if it in figures.LEAST else max)(run[it] for run in runs) for it in names)
        yield f"| {case} | {' | '.join(f'{it:.2f}' for it in worst)} |"
    targets = [
        *(f"≥ {it}" for it in figures.LEAST.values()),
        *(f"≤ {it}" for it in figures.MOST.values()),
    ]
    yield f"| Target | {' | '.join(targets)} |"
