"""From a shape and options to a finished design."""

import math
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from labyrinth.base import notes, rng
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.options import Choices
from labyrinth.hunt.message import spell
from labyrinth.hunt.strength import NOT_FAIR
from labyrinth.kinds.spaghetti import cuts, fair, matching, sizing
from labyrinth.kinds.spaghetti.anneal import Task, anneal
from labyrinth.kinds.spaghetti.board import lay_out
from labyrinth.kinds.spaghetti.boundary import OVERPASS, Boundary
from labyrinth.kinds.spaghetti.design import Spaghetti
from labyrinth.kinds.spaghetti.entrances import Entrances, LatticeEntrances
from labyrinth.kinds.spaghetti.lattice import LatticeTiles
from labyrinth.kinds.spaghetti.matching import Built
from labyrinth.kinds.spaghetti.options import PrintOptions, SpaghettiOptions
from labyrinth.kinds.spaghetti.scatter import cut_loops
from labyrinth.kinds.spaghetti.tiling import lattice_for, with_room
from labyrinth.kinds.spaghetti.trace import trace
from labyrinth.model.design import Body
from labyrinth.model.kind import Draft, Plot
from labyrinth.model.options import GridOptions
from labyrinth.text import words

if TYPE_CHECKING:
    from labyrinth.kinds.spaghetti.reveal import Hider

_RECORDED = ("overpass", "exponent", "plain", "loops", "effort")
_MOST_DRAWS, _TILES_IN_ALL_DRAWS = 5, 40_000
_FEW_TILES = 50  # Among so few, no share of overpasses can be met closely.
_WELL_HELD = 0.8  # the shortest path, as a share of the even length


def draft(choices: Choices, plot: Plot) -> Draft[Body]:
    """Place the endpoints, and refuse whatever cannot be made."""
    options, entrances = choices.of(SpaghettiOptions), _entrances(choices, plot)
    paths = sizing.count_paths(choices, entrances)
    obstacle = None if options.matching else fair.obstacle(entrances.bare, paths, options)
    if obstacle and options.must_be_fair:
        raise LabyrinthError(f"A fair answer cannot be had: {obstacle.cause}. {obstacle.remedy}")
    if obstacle and options.fair is None:
        notes.note(f"{NOT_FAIR}{obstacle.cause}.")
        options = replace(options, fair=False)
    if options.matching:
        cuts.check_capacity(entrances.bare, paths, entrances.capacity())
    edge = entrances.spread(paths)
    if options.matching:
        cuts.check_fit(edge, fair.partners(np.array(options.matching)), options.overpass > 0)
    blank = Spaghetti(edge.inside * np.uint8(3 if options.overpass else 1), edge)
    language = choices.of(PrintOptions).language or words.language()
    if options.message is not None:
        any_answer = (np.arange(2 * paths) ^ 1).tolist()
        blank = replace(blank, message=spell(options.message, any_answer, "blank", language))
    hider = None
    if options.reveal is not None:
        from labyrinth.kinds.spaghetti.reveal import Hider

        hider, blank = Hider(sizing.picture_of(choices), edge), replace(blank, reveal=(0,))
    # The pairs' bits would flatter a puzzle that a word or a winner's number also answers.
    asks_pairs = options.message is None and not choices.of(GridOptions).icons
    finish = partial(generate_spaghetti, edge, options, hider=hider, language=language)
    return Draft(blank, lambda seed: _announced(finish(seed), choices, asks_pairs))


def generate_spaghetti(
    edge: Boundary,
    options: SpaghettiOptions,
    seed: str,
    hider: "Hider | None" = None,
    language: str = "en",
) -> Spaghetti:
    """Build to the given answer or to a drawn one; with `fair` off, anneal freely."""
    task = Task(edge, options.overpass, options.exponent, options.plain, options.effort)
    state = rng.new_state(seed, "spaghetti")
    settings = {name: getattr(options, name) for name in _RECORDED}
    try:
        if options.matching:
            built = _built(task, fair.partners(np.array(options.matching)), hider, state)
        elif options.fair is False or edge.paths == 1:
            built = _built(task, None, hider, state)
        else:
            built, bits = _built_fairly(task, hider, seed, state)
            settings |= {"fair": True, "bits": round(bits, 2)}
    except matching.Unbuildable as error:
        if options.matching or options.must_be_fair:
            raise
        notes.note(f"{NOT_FAIR}{error.cause}.")
        return generate_spaghetti(edge, replace(options, fair=False), seed, hider)
    _tell_of_balance(built, options)
    tiles, starred = built.tiles, built.starred
    if options.loops != "merge":
        tiles = cut_loops(tiles, edge, starred)
    message = None
    if options.message is not None:
        message = spell(
            options.message, trace(lay_out(tiles, edge)).partner.tolist(), seed, language
        )
    return Spaghetti(tiles, edge, settings, message, starred)


def _entrances(choices: Choices, plot: Plot) -> Entrances:
    options = choices.of(SpaghettiOptions)
    if options.cells != "square":
        return LatticeEntrances(plot, LatticeTiles(lattice_for(choices, plot)))
    if plot.inside.all():
        return Entrances(plot)
    return Entrances(replace(plot, inside=with_room(plot.inside, plot.strict)))


def _built(task: Task, wanted: Array | None, hider: "Hider | None", state: Array) -> Built:
    if hider:
        return hider.hide(task, wanted, state)
    return Built(anneal(task, state)) if wanted is None else matching.build(task, wanted, state)


def _built_fairly(
    task: Task, hider: "Hider | None", seed: str, state: Array
) -> tuple[Built, float]:
    """Tiles with a uniformly drawn answer, and the bits in that draw.

    Behind a narrow neck, some answers leave a path no room to grow. Those are drawn again.
    """
    # The shape is in the stream's name, so that a seed used twice does not repeat its answer.
    lot = rng.new_state(seed, f"fair {task.boundary.inside.shape}")
    tried: list[Built] = []
    for _ in range(task.attempts(_MOST_DRAWS, _TILES_IN_ALL_DRAWS)):
        wanted, bits = fair.draw(task.boundary, task.share > 0, lot)
        tried.append(_built(task, wanted, hider, state))
        if hider or tried[-1].shortest >= _WELL_HELD:  # A hider makes its own attempts.
            break
    # Keeping one of several draws makes no answer more than that many times as likely.
    return max(tried, key=lambda built: built.shortest), max(0, bits - math.log2(len(tried)))


def _tell_of_balance(built: Built, options: SpaghettiOptions) -> None:
    if built.starred:
        notes.note(f"The picture is drawn by the {plural(len(built.starred), 'line')} with a star.")
    if built.shortest < matching.SOUND and options.exponent < 1:
        remedy = "give the figure a white margin" if built.starred else "enlarge the grid"
        notes.warn(
            f"the shortest path is only {built.shortest:.0%} of the even length. "
            f"Lower --paths, or {remedy}."
        )


def _announced(design: Spaghetti, choices: Choices, with_bits: bool) -> Spaghetti:
    options, tiles = choices.of(SpaghettiOptions), design.tiles
    if "overpass" in choices.typed - choices.idled.keys() and tiles.size > _FEW_TILES:
        share = np.count_nonzero(tiles == OVERPASS) / np.count_nonzero(tiles)
        if abs(share - options.overpass) > 0.1:
            notes.warn(
                f"--overpass asks for {options.overpass:.2f}, but this puzzle needs {share:.2f}."
            )
    if design.settings.get("fair"):
        notes.note(fair.statement(design.paths, design.settings, with_bits))
    return design
