"""Mazes: making, reading and solving them."""

from functools import partial

from labyrinth.base.later import later
from labyrinth.base.options import Choices
from labyrinth.hunt.bookmark import BookmarkOptions
from labyrinth.kinds.maze.options import MazeOptions, MethodOptions, ReadOptions
from labyrinth.model.format import Format
from labyrinth.model.kind import Genre, Grain, Kind
from labyrinth.model.options import GridOptions
from labyrinth.text.words import phrase

_ours = partial(later, __name__)
_CRAYON = 10.0  # mm between the walls of a child's maze
_CLEAR = 0.8  # of the pitch, where an outline passes closest on both sides


def _grain(choices: Choices, style: str) -> Grain:
    options, grid = choices.of(MazeOptions), choices.of(GridOptions)
    step = 2 if options.unicursal else 1
    if (
        grid.mask is None
        or options.has_picture
        or grid.difficulty is None
        or grid.difficulty >= 0.5
    ):
        return Grain(has_two_ends=True, step=step, outlined=options.contour)
    # So few cells show a figure only with its own outline.
    has_walls = style == "line" and choices.values.get("layout") != "field"
    is_plain = has_walls and not (options.weave or options.unicursal)
    outlined = options.contour or (is_plain and "contour" not in choices.values)
    if options.cells != "square":  # A figure holds few of these, so it takes all that fit.
        return Grain(stroke=5, has_two_ends=True, outlined=outlined, crayon=1.05 * _CRAYON)
    return Grain(step=step, has_two_ends=True, outlined=outlined, crayon=_CRAYON / _CLEAR)


MAZE = Kind(
    name="maze",
    command="maze",
    summary="Make a maze and its answer key.",
    examples=(
        "--size 20x26 --algorithm wilson -o out/maze.pdf",
        "--difficulty child -o out/easy.png",
        "--cells polar --rings 10 -o out/rings.pdf",
        "--size 12x6 -o out/text.txt",
    ),
    stem="maze",
    options=MazeOptions,
    draft=_ours("generate.draft"),
    grain=_grain,
    size_for=_ours("generate.size_for"),
    sized=_ours("generate.sized"),
    read=_ours("stored.from_fields"),
    formats=(Format(".txt", {"design": lambda it, file: file.write(it.body.to_text().encode())}),),
    solving=(BookmarkOptions, MethodOptions, ReadOptions),
    solved_suffixes=(".txt", ".jpg", ".jpeg", ".gif", ".html", ".dot", ".json"),
    solve=_ours("solving.solve"),
    open=_ours("solving.open_maze"),
    genres=(
        Genre(
            "maze",
            phrase("Mazes: find the way from Start to Finish without crossing a wall."),
            least_answer_pitch=1.4,
        ),
    ),
)
