"""From a shape and options to a finished design."""

import math
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from labyrinth.base import notes, rng
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.options import Choices, Size
from labyrinth.hunt import strength
from labyrinth.kinds.spaghetti import fair, fit, levels, matching
from labyrinth.kinds.spaghetti.anneal import Task, anneal
from labyrinth.kinds.spaghetti.board import lay_out
from labyrinth.kinds.spaghetti.boundary import Boundary
from labyrinth.kinds.spaghetti.design import Spaghetti
from labyrinth.kinds.spaghetti.entrances import Entrances
from labyrinth.kinds.spaghetti.lattice import ground
from labyrinth.kinds.spaghetti.lattice.mesh import Mesh
from labyrinth.kinds.spaghetti.loops import cut_loops
from labyrinth.kinds.spaghetti.message import letters_of, spell
from labyrinth.kinds.spaghetti.options import SpaghettiOptions
from labyrinth.kinds.spaghetti.trace import trace
from labyrinth.model.kind import Draft, Plot
from labyrinth.model.options import GridOptions

if TYPE_CHECKING:
    from labyrinth.kinds.spaghetti.reveal.hide import Hider
    from labyrinth.model.picture import Picture

_USUAL_PATHS = 29
_CROWDED = 0.8  # of the ports; with more endpoints, lines run straight across
_GIVE_A_GRID = {"size", "pitch", "viewing_distance"}
_PATHS_PER_SIDE = 0.9
_LEAST_THICKNESS = {"square": 3, "hex": 3.5, "polar": 4.5}  # of a hidden figure, in grid units
_MARGIN = 2.5  # round it
_SIDE_FOR_A_PICTURE = 1.8  # for each path of a chosen answer, many of which must cross it
_LEAST_DECOY_PATHS = 4
_UNGUESSABLE_SEED = 20  # characters


def sized(choices: Choices, size: Size, keeps_shape: bool) -> Size:
    options = choices.of(SpaghettiOptions)
    if options.cells != "square":
        size = ground.sized(choices, size, keeps_shape)
    if options.reveal is not None:
        size = _picture(choices).size(size, keeps_shape or options.cells == "polar")
        if options.fair or options.matching:
            paths = len(options.matching or ()) or _unlimited_paths(choices)
            growth = max(1, _SIDE_FOR_A_PICTURE * paths / math.sqrt(math.prod(size)))
            size = round(growth * size[0]), round(growth * size[1])
    return size


def draft(choices: Choices, plot: Plot) -> Draft:
    options, entrances, wanted = choices.of(SpaghettiOptions), _entrances(choices, plot), None
    if options.matching and options.fair:
        source = choices.sources.get("fair")
        raise LabyrinthError(
            "--fair draws the answer and --matching gives it. Leave out one"
            + (f"; --fair comes from {source}." if source else ".")
        )
    if options.matching:
        pairs = np.array(options.matching)
        wanted = np.empty(pairs.size, np.int64)
        wanted[pairs] = pairs[:, ::-1]
    paths = _paths(choices, entrances, wanted)
    if options.fair:
        # Unless their number is given, a larger grid gets more paths.
        most = paths if "paths" in choices.flags else max(paths, _unlimited_paths(choices))
        fair.check_size(entrances.bare, paths, most, options.paths == "all")
    edge = entrances.spread(paths)
    if wanted is not None:
        fit.check_fit(edge, wanted, options.overpass > 0)
    labels, message = np.arange(2 * edge.paths), None
    if options.message is not None:
        message = spell(options.message, labels ^ 1, np.linspace(0, 0.999, 3 * len(labels)))
    blank = Spaghetti(edge.inside * np.uint8(3 if options.overpass else 1), edge, message=message)
    hider = None
    if options.reveal is not None:
        from labyrinth.kinds.spaghetti.reveal.hide import Hider

        hider, blank = Hider(_picture(choices), edge), replace(blank, reveal=(0,))
    return Draft(blank, partial(generate_spaghetti, edge, options, wanted=wanted, hider=hider))


def generate_spaghetti(
    edge: Boundary,
    options: SpaghettiOptions,
    seed: str,
    wanted: Array | None = None,
    hider: "Hider | None" = None,
) -> Spaghetti:
    """Anneal a labyrinth; with `wanted`, one in which that is each label's partner."""
    task = Task(edge, options.overpass, options.exponent, options.plain, options.effort)
    state = rng.new_state(seed, "spaghetti")
    drawn: dict[str, object] = {}
    if options.fair:
        # The shape is in the stream's name, so that a seed used twice does not repeat its answer.
        lot = rng.new_state(seed, f"fair {edge.inside.shape}")
        wanted, bits = fair.draw(edge, options.overpass > 0, lot)
        drawn = {"fair": True, "bits": round(bits, 2)}
    starred: tuple[int, ...] = ()
    if hider:
        tiles, starred = hider.hide(task, wanted, state)[:2]
    else:
        tiles = anneal(task, state) if wanted is None else _built(task, wanted, state)
    if options.loops != "merge":
        tiles = cut_loops(tiles, edge, starred)
    message = None
    if options.message is not None:
        partner = trace(lay_out(tiles, edge)).partner
        message = spell(options.message, partner, rng.uniforms(state, 3 * len(partner)))
    settings = {
        name: getattr(options, name)
        for name in ("overpass", "exponent", "plain", "loops", "effort")
    }
    design = Spaghetti(tiles, edge, None, seed, settings | drawn, message, starred)
    if edge.paths > 1:
        notes.note(strength.of_pairs(edge.paths, design.has_overpasses, drawn).statement)
    if options.fair and len(seed) < _UNGUESSABLE_SEED:
        notes.note("Whoever guesses the seed has the answer. For a real hunt, leave out --seed.")
    return design


def _picture(choices: Choices) -> "Picture":
    from labyrinth.model.picture import Picture

    # Where a figure touches the rim, the lines that end there fray it.
    options, margin = choices.of(SpaghettiOptions), 0 if "size" in choices.flags else _MARGIN
    return Picture("reveal", options.reveal, _LEAST_THICKNESS[options.cells], margin)


def _entrances(choices: Choices, plot: Plot) -> Entrances:
    options = choices.of(SpaghettiOptions)
    if options.cells != "square":
        from labyrinth.kinds.spaghetti.lattice.entrances import LatticeEntrances

        return LatticeEntrances(plot, Mesh(ground.lattice_for(choices, plot)))
    if options.rings:
        raise LabyrinthError("Square cells have no --rings. Add --cells hex or --cells polar.")
    if plot.inside.all():
        return Entrances(plot)
    from labyrinth.kinds.spaghetti.shape import with_room

    return Entrances(replace(plot, inside=with_room(plot.inside, plot.strict)))


def _built(task: Task, wanted: Array, state: Array) -> Array:
    built = matching.build(task, wanted, state)
    if built is None:
        raise LabyrinthError(
            "This answer is too crowded for the grid: no routes were found for all its pairs. "
            + fit.remedy(task.boundary, wanted)
        )
    if built.shortest < matching.SOUND:
        notes.warn(
            f"the shortest path is only {built.shortest:.0%} of the even length. "
            + ("Enlarge --size, or raise --effort." if task.exponent < 1 else "Lower --exponent.")
        )
    return built.tiles


def _unlimited_paths(choices: Choices) -> int:
    """How many paths a grid with room to spare gets, when no flag says."""
    options, level = choices.of(SpaghettiOptions), choices.of(GridOptions).difficulty
    usual = _USUAL_PATHS if level is None else levels.paths_for(level)
    return options.paths if isinstance(options.paths, int) else usual


def _paths(choices: Choices, entrances: Entrances, wanted: Array | None) -> int:
    options, plot = choices.of(SpaghettiOptions), entrances.plot
    letters = 0 if options.message is None else len(letters_of(options.message))
    capacity = entrances.capacity()
    if options.paths == "all":
        paths = capacity
    elif "paths" in choices.flags:
        paths = int(options.paths or 0)
    else:
        paths = _unlimited_paths(choices)
        # A lattice looks best with a U-turn between all ends, but hunts and levels need more.
        is_free = not options.fair and choices.of(GridOptions).difficulty is None
        if plot.walked or not plot.inside.all() or (options.cells != "square" and is_free):
            paths = min(paths, max(2, entrances.roomy_capacity()))
        elif options.cells != "square":
            paths = min(paths, math.ceil(_PATHS_PER_SIDE * math.sqrt(entrances.inside.sum())))
        elif not choices.values.keys() & _GIVE_A_GRID and paths > _CROWDED * capacity:
            paths = max(2, round(_PATHS_PER_SIDE * math.sqrt(plot.inside.size)))
        elif paths == _USUAL_PATHS and (size := choices.of(GridOptions).size):
            # A small page cuts the usual grid down, and has less room for labels and blanks.
            share = plot.inside.size / math.prod(size)
            paths = paths if share > 0.9 else max(2, round(share * paths))
        paths = min(capacity, max(paths, letters and letters + _LEAST_DECOY_PATHS))
    if wanted is not None:
        if "paths" in choices.flags and paths != len(wanted) // 2:
            raise LabyrinthError(
                f"--paths gives {paths} paths, but --matching has {len(wanted) // 2} pairs. "
                "Leave out --paths."
            )
        paths = len(wanted) // 2
        if paths > capacity:
            larger = "--size {}x{}".format(*fit.roomy_size(1, 1, wanted))
            if options.cells != "square":
                larger = fit.larger_lattice(entrances.bare, paths)
            raise LabyrinthError(
                f"This answer cannot fit: it has {paths} pairs, "
                f"and the boundary holds {capacity}. {larger} would do."
            )
    if letters > paths:
        raise LabyrinthError(
            f"The message has {letters} letters, and each needs a path, "
            f"but the puzzle has {plural(paths, 'path')}. Raise --paths and --size, or shorten it."
        )
    return paths
