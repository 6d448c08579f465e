"""From a shape and options to a finished design."""

from labyrinth.base import rng
from labyrinth.base.arrays import Array
from labyrinth.kinds.spaghetti.anneal import Task, anneal
from labyrinth.kinds.spaghetti.board import lay_out
from labyrinth.kinds.spaghetti.boundary import Boundary
from labyrinth.kinds.spaghetti.design import Spaghetti
from labyrinth.kinds.spaghetti.message import spell
from labyrinth.kinds.spaghetti.options import SpaghettiOptions
from labyrinth.kinds.spaghetti.trace import trace


def generate_spaghetti(
    boundary: Boundary,
    options: SpaghettiOptions,
    seed: str,
    title: str | None = None,
    wanted: Array | None = None,
) -> Spaghetti:
    """Anneal a labyrinth; with `wanted`, one in which that is each label's partner."""
    task = Task(boundary, options.overpass, options.exponent, options.plain, options.effort)
    state = rng.new_state(seed, "spaghetti")
    if wanted is None:
        tiles = anneal(task, state)
    else:
        from labyrinth.kinds.spaghetti.matching import build

        tiles = build(task, wanted, state)
    if options.loops != "merge":
        from labyrinth.kinds.spaghetti.loops import cut_loops

        tiles = cut_loops(tiles, boundary)
    message = None
    if options.message is not None:
        partner = trace(lay_out(tiles, boundary)).partner
        message = spell(options.message, partner, rng.uniforms(state, 3 * len(partner)))
    settings = {
        name: getattr(options, name)
        for name in ("overpass", "exponent", "plain", "loops", "effort")
    }
    return Spaghetti(tiles, boundary, title=title, seed=seed, settings=settings, message=message)
