"""From a shape and options to a finished design."""

import math
from dataclasses import replace
from functools import partial, reduce
from typing import TYPE_CHECKING

import numpy as np

from labyrinth.base import notes, rng
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError, plural
from labyrinth.base.options import Choices
from labyrinth.hunt.message import spell
from labyrinth.hunt.strength import NOT_FAIR
from labyrinth.kinds.spaghetti import bays, cuts, fair, matching, sizing
from labyrinth.kinds.spaghetti.anneal import Task, anneal
from labyrinth.kinds.spaghetti.board import lay_out
from labyrinth.kinds.spaghetti.boundary import OVERPASS, Boundary
from labyrinth.kinds.spaghetti.design import Spaghetti
from labyrinth.kinds.spaghetti.interweave import interweave
from labyrinth.kinds.spaghetti.matching import Built
from labyrinth.kinds.spaghetti.options import PrintOptions, SpaghettiOptions
from labyrinth.kinds.spaghetti.scatter import cut_loops
from labyrinth.kinds.spaghetti.trace import trace
from labyrinth.model.body import Body
from labyrinth.model.kind import Draft, Plot
from labyrinth.model.options import GridOptions
from labyrinth.text import words

if TYPE_CHECKING:
    from labyrinth.kinds.spaghetti.reveal import Hider

_RECORDED = ("overpass", "exponent", "plain", "loops", "effort")
_MOST_DRAWS, _TILES_IN_ALL_DRAWS = 12, 1_000_000
_MOST_FAILURES, _HURRIED_PASSES = 3, 200
_FEW_TILES = 50  # Among so few, no share of overpasses can be met closely.
_WELL_HELD = 0.8  # the shortest path, as a share of the even length


def draft(choices: Choices, plot: Plot) -> Draft[Body]:
    """Place the endpoints, and refuse whatever cannot be made."""
    options, parts = choices.of(SpaghettiOptions), bays.divided(choices, plot)
    obstacles = (fair.obstacle(it.entrances.bare, it.paths, options) for it in parts)
    obstacle = None if options.matching else next(filter(None, obstacles), None)
    if obstacle and options.must_be_fair:
        raise LabyrinthError(f"A fair answer cannot be had: {obstacle.cause}. {obstacle.remedy}")
    if obstacle and options.fair is None:
        notes.note(f"{NOT_FAIR}{obstacle.cause}.")
        options = replace(options, fair=False)
    first, paths = parts[0]
    if options.matching:
        cuts.check_capacity(first.bare, paths, first.capacity())
    edges = [first.spread(paths), *(it.spread(n) if n else it.closed() for it, n in parts[1:])]
    if options.matching:
        cuts.check_fit(edges[0], fair.partners(np.array(options.matching)), options.overpass > 0)
    edge = edges[0].beside(edges[1:]) if edges[1:] else edges[0]
    counts = tuple(it.paths for it in edges if it.paths) if edges[1:] else ()
    blank = Spaghetti(edge.inside * np.uint8(3 if options.overpass else 1), edge, bays=counts)
    language = choices.of(PrintOptions).language or words.language()
    if options.message is not None:
        any_answer = (np.arange(2 * edge.paths) ^ 1).tolist()
        blank = replace(blank, message=spell(options.message, any_answer, "blank", language))
    hider = None
    if options.reveal is not None:
        from labyrinth.kinds.spaghetti.reveal import Hider

        hider, blank = Hider(sizing.picture_of(choices), edges[0]), replace(blank, reveal=(0,))
    # The pairs' bits would flatter a puzzle that a word or a winner's number also answers.
    asks_pairs = options.message is None and not choices.of(GridOptions).icons
    finish = partial(generate_spaghetti, blank, edges, options, hider, language)
    return Draft(blank, lambda seed: _announced(finish(seed), choices, asks_pairs))


def generate_spaghetti(
    blank: Spaghetti,
    edges: list[Boundary],
    options: SpaghettiOptions,
    hider: "Hider | None",
    language: str,
    seed: str,
) -> Spaghetti:
    """Build each part to the given answer or to a drawn one; with `fair` off, anneal freely."""
    state, edge = rng.new_state(seed, "spaghetti"), blank.boundary
    # The shape is in the stream's name, so that a seed used twice does not repeat its answer.
    lot = rng.new_state(seed, f"fair {edge.inside.shape}")
    parts, bits = list[Built](), list[float]()
    try:
        for part in edges:
            task = Task(part, options.overpass, options.exponent, options.plain, options.effort)
            if part.paths < 2:
                built = Built(anneal(task, state))
            elif options.matching:
                built = _built(task, fair.partners(np.array(options.matching)), hider, state)
            elif options.fair is False:
                built = _built(task, None, hider, state)
            else:
                built, drawn = _built_fairly(task, hider, lot, state)
                bits.append(drawn)
            parts.append(interweave(task, built, state))
    except matching.Unbuildable as error:
        if options.matching or options.must_be_fair:
            raise
        notes.note(f"{NOT_FAIR}{error.cause}.")
        freely = replace(options, fair=False)
        return generate_spaghetti(blank, edges, freely, hider, language, seed)
    _tell_of_balance(min(parts, key=lambda built: built.shortest), options)
    settings = {name: getattr(options, name) for name in _RECORDED}
    settings |= {"fair": True, "bits": round(sum(bits), 2)} if bits else {}
    tiles, starred = reduce(np.maximum, (built.tiles for built in parts)), parts[0].starred
    if options.loops != "merge":
        tiles = cut_loops(tiles, edge, starred)
    message = None
    if options.message is not None:
        partner = trace(lay_out(tiles, edge)).partner.tolist()
        message = spell(options.message, partner, seed, language)
    return Spaghetti(tiles, edge, settings, message, starred, blank.bays)


def _built(task: Task, wanted: Array | None, hider: "Hider | None", state: Array) -> Built:
    if hider:
        return hider.hide(task, wanted, state)
    return Built(anneal(task, state)) if wanted is None else matching.build(task, wanted, state)


def _built_fairly(
    task: Task, hider: "Hider | None", lot: Array, state: Array
) -> tuple[Built, float]:
    """Tiles with a uniformly drawn answer, and the bits in that draw.

    Behind a narrow neck, some answers leave a path no room to grow, or find no routes, or spoil
    a picture. Those are drawn again.
    """
    tried, failures = list[Built](), 0
    while len(tried) < task.attempts(_MOST_DRAWS, _TILES_IN_ALL_DRAWS):
        wanted, bits = fair.draw(task.boundary, task.share > 0, lot)
        is_last = failures == _MOST_FAILURES
        hurried = task if is_last and not tried else replace(task, passes=_HURRIED_PASSES)
        try:
            tried.append(_built(hurried, wanted, hider, state))
        except matching.Unbuildable:
            if is_last and not tried:
                raise
            failures += 1
        # A hider makes its own attempts at balance.
        if failures > 3 * _MOST_FAILURES or (tried and (hider or tried[-1].shortest >= _WELL_HELD)):
            break
    # Keeping one of several draws makes no answer more than that many times as likely.
    bits -= math.log2(len(tried) + failures)
    return max(tried, key=lambda built: built.shortest), max(0, bits)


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
