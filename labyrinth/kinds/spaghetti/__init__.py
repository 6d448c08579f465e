"""Spaghetti labyrinths: unbranching lines between labelled endpoints."""

from functools import partial

from labyrinth.base.later import later
from labyrinth.hunt.bookmark import BookmarkOptions
from labyrinth.kinds.spaghetti.options import HintOptions, SpaghettiOptions
from labyrinth.model.kind import Genre, Kind
from labyrinth.text.words import phrase

_ours = partial(later, __name__)

SPAGHETTI = Kind(
    name="spaghetti",
    command="generate",
    summary="Make a spaghetti labyrinth and its answer key.",
    examples=(
        "",
        "--size 20x26 --paths 15 --seed demo -o out/small.pdf",
        "--preset mural --width 6m --height 2.4m -o out/wall.pdf",
        "--cells polar --rings 10 -o out/round.pdf",
        '--message "OPEN SESAME" -o out/hunt.pdf',
    ),
    options=SpaghettiOptions,
    draft=_ours("generate.draft"),
    grain=_ours("sizing.grain"),
    size_for=_ours("sizing.size_for"),
    sized=_ours("sizing.sized"),
    read=_ours("stored.from_fields"),
    solving=(BookmarkOptions, HintOptions),
    solve=_ours("solution.solve"),
    genres=(
        Genre(
            "spaghetti",
            phrase(
                "Spaghetti: each line joins two numbers. Follow a line from its number, and "
                "write down the number that it reaches. Lines never branch. At a crossing, go "
                "straight on, over or under."
            ),
            example={"size": "5x5", "paths": 3},
        ),
        Genre(
            "unicursal",
            phrase(
                "One line: a single line visits every tile. Follow it from 0 to 1 without losing "
                "your place. The answer marks each quarter of the way."
            ),
            flags={"paths": 1},
            example={"size": "5x5"},
        ),
    ),
)
