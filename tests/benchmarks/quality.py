"""The worst figures over ten seeds, and how much position gives away over two hundred."""

import numpy as np

import labyrinth

SCHOOL = {
    "width": "9m",
    "height": "2.5m",
    "opening": [
        ("1.2m", "0m", "0.9m", "2.05m"),
        ("6.4m", "0m", "0.9m", "2.05m"),
        ("3.5m", "0.15m", "1.2m", "0.6m"),
        ("2.25m", "1.1m", "86mm", "86mm"),
    ],
    "clearance": "4cm",
    "reach": "1.2m",
}
SETTINGS = {
    "28x36, 29 paths": {},
    "`classic`": {"preset": "classic"},
    "40x40, all paths, `--plain`": {"size": "40x40", "paths": "all", "plain": True},
    "40x40, all paths, no overpasses": {"size": "40x40", "paths": "all", "overpass": 0},
    "30x30, 1 path": {"size": "30x30", "paths": 1},
    "200x100, 50 paths": {"size": "200x100", "paths": 50},
    "1000x1000, 50 paths": {"size": "1000x1000", "paths": 50},
    "`--cells hex`, 16 paths": {"cells": "hex", "paths": 16},
    "`--cells polar`, 16 paths": {"cells": "polar", "paths": 16},
    "95x33, 50 paths": {"size": "95x33", "paths": 50},
    "200x100, 29 paths": {"size": "200x100"},
    "400x400, 200 paths": {"size": "400x400", "paths": 200},
    "A 4 m wall with a door and a window": {
        "width": "4m",
        "height": "2.4m",
        "opening": [("2.6m", "0m", "0.9m", "2m"), ("0.8m", "0.9m", "1m", "1m")],
    },
    "A frieze, 10 m by 0.6 m": {"width": "10m", "height": "0.6m"},
    "A 9 m school wall, `--reach 1.2m`": SCHOOL,
    "The same, `--difficulty child`": SCHOOL | {"difficulty": "child"},
    "`--mask cat`": {"mask": "cat"},
    "`--cells hex --mask cat`": {"cells": "hex", "mask": "cat"},
    "`--cells polar --mask cat`": {"cells": "polar", "mask": "cat"},
    "28x36, 29 paths, `--no-fair`": {"fair": False},
    "200x100, 50 paths, `--no-fair`": {"size": "200x100", "paths": 50, "fair": False},
    "1000x1000, 50 paths, `--no-fair`": {"size": "1000x1000", "paths": 50, "fair": False},
}
GUESSED = {
    "The default": {},
    "`--cells polar`": {"cells": "polar"},
    "`--message LIGHTHOUSE`": {"message": "LIGHTHOUSE"},
    "`--no-fair`": {"fair": False},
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
    yield ""
    yield "| Settings, 200 seeds | Partner distance ÷ chance | Guesser right | Chance |"
    yield "|---" * 4 + "|"
    for name, options in GUESSED.items():
        designs = (labyrinth.generate(seed=seed, **options) for seed in range(200))
        partners = np.array([design.solve().partner for design in designs])
        distance, (right, chance, spread) = partner_distance(partners), guesser(partners)
        yield f"| {name} | {distance:.3f} | {right:.2%} | {chance:.2%} ± {spread:.2%} |"


def partner_distance(partners):
    """The mean distance round the rim, as a share of that between any two labels."""
    labels = partners.shape[1]
    apart = np.abs(partners - np.arange(labels))
    return np.minimum(apart, labels - apart).mean() / (labels**2 / 4 / (labels - 1))


def guesser(partners):
    """How often each label's commonest partner in one half is right in the other.

    Also how often chance is, and the standard deviation of that if pairs are guessed whole.
    """
    seen, unseen = np.array_split(partners, 2)
    guesses = [np.bincount(column).argmax() for column in seen.T]
    chance = 1 / (partners.shape[1] - 1)
    return np.mean(unseen == guesses), chance, (2 * chance * (1 - chance) / unseen.size) ** 0.5
