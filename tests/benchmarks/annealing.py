"""The annealer against one trace, against flipping tiles, and against itself."""

import statistics
from functools import partial

import numpy as np

import labyrinth
from labyrinth.base.rng import new_state
from labyrinth.kinds.spaghetti.anneal import Task
from labyrinth.kinds.spaghetti.board import grid_of, lay_out
from labyrinth.kinds.spaghetti.scatter import scatter
from labyrinth.kinds.spaghetti.trace import trace
from tests.benchmarks import baselines
from tests.benchmarks.timing import command, median_seconds, seconds

PATHS = 50


def measure():
    million, design = _anneal(1000, range(7))
    one_trace = median_seconds(partial(trace, lay_out(design.tiles, design.body.boundary)), 9)
    yield "Anneal 1000×1000 (s), against one trace", million, one_trace, 30
    ours, design = _anneal(400, range(21))
    flipping = statistics.median(_flipping(design, seed) for seed in range(3))
    yield "Anneal 400×400 (s), against flipping tiles", ours, flipping, 1 / 200
    yield "Anneal 3162×3162 (s), against 1000×1000", _anneal(3162, range(3))[0], million, 15
    start_up, peak = (
        command(f"generate --size {n}x{n} --paths {PATHS} -o x.json", 1)[1] for n in (30, 3162)
    )
    yield (
        "3162×3162, whole command, bytes a tile above start-up",
        (peak - start_up) * 1e6 / 3162**2,
        48,
        1,
    )


def _anneal(side, seeds):
    """The median seconds to anneal a free answer. Each result must meet the targets."""
    labyrinth.generate("200x200", seed="warm up", fair=False)
    times, designs = [], []
    for seed in seeds:
        times.append(
            seconds(
                lambda seed=seed: designs.append(
                    labyrinth.generate((side, side), paths=PATHS, seed=seed, fair=False)
                )
            )
        )
        figures = labyrinth.solve(designs[-1]).figures
        assert figures["score"] >= 0.999
        assert figures["shortest"] >= 0.8
        assert figures["loops"] == figures["near_pairs"] == 0
    return statistics.median(times), designs[0]


def _flipping(design, seed):
    tiles, facing, starts = baselines.port_table(design.body.fields())
    mix = Task(design.body.boundary, 1 / 3, 0.5, False, 1).mix
    # It starts where the annealer does: from random tiles with no loops.
    tiles[:] = grid_of(scatter(design.body.boundary, mix, new_state(str(seed), "flipping"))).ravel()
    total = baselines.trace(tiles, facing, starts, np.empty_like(facing))
    baselines.flip_anneal(tiles, facing, total, total, 0)
    goal = 0.999 * PATHS * (2 * len(tiles) / PATHS) ** 0.5
    taken = seconds(partial(baselines.flip_anneal, tiles, facing, total, goal, seed))
    assert baselines.trace(tiles, facing, starts, np.empty_like(facing)) >= goal - 1e-6
    return taken
