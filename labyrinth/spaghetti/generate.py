"""From a shape and options to a finished design."""

from labyrinth import rng
from labyrinth.arrays import Array
from labyrinth.spaghetti.anneal import Task, anneal
from labyrinth.spaghetti.board import lay_out
from labyrinth.spaghetti.boundary import Boundary
from labyrinth.spaghetti.design import Spaghetti
from labyrinth.spaghetti.message import spell
from labyrinth.spaghetti.options import SpaghettiOptions
from labyrinth.spaghetti.trace import trace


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
        from labyrinth.spaghetti.matching import build

        tiles = build(task, wanted, state)
    if options.loops != "merge":
        from labyrinth.spaghetti.loops import cut_loops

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
