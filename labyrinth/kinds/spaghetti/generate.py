"""From a shape and options to a finished design."""

from dataclasses import replace
from functools import partial

import numpy as np

from labyrinth.base import rng
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.options import Choices
from labyrinth.kinds.spaghetti import boundary, fit, levels, matching
from labyrinth.kinds.spaghetti.anneal import Task, anneal
from labyrinth.kinds.spaghetti.board import lay_out
from labyrinth.kinds.spaghetti.boundary import Boundary
from labyrinth.kinds.spaghetti.design import Spaghetti
from labyrinth.kinds.spaghetti.loops import cut_loops
from labyrinth.kinds.spaghetti.message import letters_of, spell
from labyrinth.kinds.spaghetti.options import SpaghettiOptions
from labyrinth.kinds.spaghetti.trace import trace
from labyrinth.model.kind import Draft, Plot
from labyrinth.model.options import GridOptions

_USUAL_PATHS = 29
_LEAST_DECOY_PATHS = 4


def draft(choices: Choices, plot: Plot) -> Draft:
    options, inside, wanted = choices.of(SpaghettiOptions), boundary.close_slots(plot.inside), None
    if options.matching:
        pairs = np.array(options.matching)
        wanted = np.empty(pairs.size, np.int64)
        wanted[pairs] = pairs[:, ::-1]
    edge = boundary.spread(inside, _paths(choices, replace(plot, inside=inside), wanted))
    if wanted is not None:
        fit.check_fit(edge, wanted, options.overpass > 0)
    labels, message = np.arange(2 * edge.paths), None
    if options.message is not None:
        message = spell(options.message, labels ^ 1, np.linspace(0, 0.999, 3 * len(labels)))
    blank = Spaghetti(inside * np.uint8(3 if options.overpass else 1), edge, message=message)
    return Draft(blank, partial(generate_spaghetti, edge, options, wanted=wanted))


def generate_spaghetti(
    edge: Boundary, options: SpaghettiOptions, seed: str, wanted: Array | None = None
) -> Spaghetti:
    """Anneal a labyrinth; with `wanted`, one in which that is each label's partner."""
    task = Task(edge, options.overpass, options.exponent, options.plain, options.effort)
    state = rng.new_state(seed, "spaghetti")
    tiles = anneal(task, state) if wanted is None else matching.build(task, wanted, state)
    if options.loops != "merge":
        tiles = cut_loops(tiles, edge)
    message = None
    if options.message is not None:
        partner = trace(lay_out(tiles, edge)).partner
        message = spell(options.message, partner, rng.uniforms(state, 3 * len(partner)))
    settings = {
        name: getattr(options, name)
        for name in ("overpass", "exponent", "plain", "loops", "effort")
    }
    return Spaghetti(tiles, edge, seed=seed, settings=settings, message=message)


def _paths(choices: Choices, plot: Plot, wanted: Array | None) -> int:
    options, level = choices.of(SpaghettiOptions), choices.of(GridOptions).difficulty
    letters = 0 if options.message is None else len(letters_of(options.message))
    capacity = boundary.capacity(plot.inside)
    if options.paths == "all":
        paths = capacity
    elif "paths" in choices.flags:
        paths = int(options.paths or 0)
    else:
        paths = int(options.paths or (_USUAL_PATHS if level is None else levels.paths_for(level)))
        if plot.walked or not plot.inside.all():
            paths = min(paths, max(2, boundary.roomy_capacity(plot.inside)))
        paths = min(capacity, max(paths, letters and letters + _LEAST_DECOY_PATHS))
    if wanted is not None:
        if "paths" in choices.flags and paths != len(wanted) // 2:
            raise LabyrinthError(
                f"--paths gives {paths} paths, but --matching has {len(wanted) // 2} pairs. "
                "Leave out --paths."
            )
        paths = len(wanted) // 2
        if paths > capacity:
            cols, rows = fit.roomy_size(1, 1, wanted)
            raise LabyrinthError(
                f"This answer cannot fit: it has {paths} pairs, "
                f"and the boundary holds {capacity}. --size {cols}x{rows} would do."
            )
    if letters > paths:
        raise LabyrinthError(
            f"The message has {letters} letters, and each needs a path, "
            f"but the puzzle has {plural(paths, 'path')}. Raise --paths and --size, or shorten it."
        )
    return paths
