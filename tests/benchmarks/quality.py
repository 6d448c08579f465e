"""The worst figures over ten seeds."""

import labyrinth

SETTINGS = {
    "28x36, 29 paths": {},
    "`classic`": {"preset": "classic"},
    "40x40, all paths, `--plain`": {"size": "40x40", "paths": "all", "plain": True},
    "40x40, all paths, no overpasses": {"size": "40x40", "paths": "all", "overpass": 0},
    "30x30, 1 path": {"size": "30x30", "paths": 1},
    "200x100, 50 paths": {"size": "200x100", "paths": 50},
    "1000x1000, 50 paths": {"size": "1000x1000", "paths": 50},
}
WORST = {
    "score": min,
    "shortest": min,
    "tangle": min,
    "overpass": max,
    "straight": max,
    "near_pairs": max,
    "loops": max,
}


def table():
    yield f"| Settings | {' | '.join(f'`{name}`' for name in WORST)} |"
    yield "|---" * (len(WORST) + 1) + "|"
    for name, options in SETTINGS.items():
        runs = [
            labyrinth.solve(labyrinth.generate(seed=seed, **options)).figures for seed in range(10)
        ]
        cells = (
            f"{round(worst(run[figure] for run in runs), 4):g}" for figure, worst in WORST.items()
        )
        yield f"| {name} | {' | '.join(cells)} |"
