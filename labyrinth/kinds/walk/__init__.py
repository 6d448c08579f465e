"""Labyrinths to walk: one path, without a choice, to a centre."""

from functools import partial

from labyrinth.base.later import later
from labyrinth.kinds.walk.options import WalkOptions
from labyrinth.model.kind import Genre, Kind
from labyrinth.text.words import phrase

_ours = partial(later, __name__)

WALK = Kind(
    name="walk",
    command="walk",
    summary="Make a labyrinth to walk: one path to a centre.",
    examples=(
        "--pattern chartres -o out/chartres.pdf",
        "--circuits 7 --preset lawn --width 20m -o out/turf.pdf",
        "--pattern random --circuits 8 -o out/new.svg",
    ),
    stem="walk",
    options=WalkOptions,
    draft=_ours("generate.draft"),
    size_for=None,
    read=_ours("generate.from_fields"),
    genres=(
        Genre(
            "walk",
            phrase("Finger labyrinths: follow the one path slowly to the centre, and out again."),
            example={"pattern": "classical", "circuits": 7},
            least_answer_pitch=1.4,
        ),
    ),
)
