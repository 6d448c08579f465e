"""The public functions. Each imports what it needs, so that `import labyrinth` is quick."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.files import PathLike

if TYPE_CHECKING:
    from labyrinth.base.arrays import Array
    from labyrinth.kinds.maze.design import Maze, MazeSolution
    from labyrinth.kinds.spaghetti.design import Spaghetti
    from labyrinth.kinds.spaghetti.solution import Pairing
    from labyrinth.model.design import Design, Solution

Size = str | tuple[int, int]
Cell = tuple[int, int]


def generate(
    size: Size | None = None,
    *,
    paths: int | str | None = None,
    seed: str | int | None = None,
    preset: PathLike | None = None,
    **options: object,
) -> "Spaghetti":
    """Make a spaghetti labyrinth. Every flag of `labyrinth generate` is a keyword here."""
    from labyrinth.jobs.make import make_spaghetti
    from labyrinth.jobs.output import choose_layout
    from labyrinth.jobs.settings import DRAWING, Settings
    from labyrinth.kinds.spaghetti.options import SpaghettiOptions
    from labyrinth.model.options import GridOptions

    flags = {"size": size, "paths": paths, "seed": seed, **options}
    settings = Settings(flags, (GridOptions, SpaghettiOptions, *DRAWING), preset)
    _refuse_drawing_options(options)
    return make_spaghetti(settings, choose_layout(settings))


def maze(
    size: Size | None = None,
    *,
    algorithm: str | None = None,
    seed: str | int | None = None,
    preset: PathLike | None = None,
    **options: object,
) -> "Maze":
    """Make a rectangular maze. Every flag of `labyrinth maze` is a keyword here."""
    from labyrinth.jobs.make import make_maze
    from labyrinth.jobs.output import choose_layout
    from labyrinth.jobs.settings import DRAWING, Settings
    from labyrinth.kinds.maze.options import MazeOptions
    from labyrinth.model.options import GridOptions

    flags = {"size": size, "algorithm": algorithm, "seed": seed, **options}
    settings = Settings(flags, (GridOptions, MazeOptions, *DRAWING), preset)
    _refuse_drawing_options(options)
    return make_maze(settings, choose_layout(settings))


def load(
    source: "PathLike | Array",
    *,
    start: Cell | None = None,
    goal: Cell | None = None,
    wall: str | None = None,
) -> "Design":
    """Open a design file, or read a maze from a text file, a picture or an array.

    In an array, whatever is not zero is wall.
    """
    from labyrinth.jobs.sources import open_source

    return open_source(source, {"start": start, "goal": goal, "wall": wall})[0]


@overload
def solve(source: "Spaghetti") -> "Pairing": ...
@overload
def solve(
    source: "Maze | Array",
    *,
    method: str | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
) -> "MazeSolution": ...
@overload
def solve(
    source: "Design | PathLike",
    *,
    method: str | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
) -> "Solution": ...
def solve(
    source: Any, *, method: str | None = None, start: Cell | None = None, goal: Cell | None = None
) -> "Solution":
    """Solve a design, or anything that `load` opens."""
    from labyrinth.jobs.sources import open_source, solve_by

    return solve_by(open_source(source, {"start": start, "goal": goal})[0], method)


def save(
    design: "Design",
    path: PathLike,
    *,
    preset: PathLike | None = None,
    force: bool = False,
    **options: object,
) -> list[Path]:
    """Write the puzzle, its keys and its design, as the command does, and return their paths.

    The suffix picks the format. Every flag of `labyrinth render` is a keyword here.
    """
    from labyrinth.jobs.output import Output
    from labyrinth.jobs.publish import check_destination, publish
    from labyrinth.jobs.settings import DRAWING, Settings

    settings = Settings(options, DRAWING, preset)
    settings.recall(design.settings)
    output = Output(settings, Path(path).suffix)
    design = design.changed(title=output.layout.options.title)
    check_destination(Path(path), [], force)
    output.check(design)
    return list(publish(design, output, Path(path), save_design=True, force=force).files)


def rank(answer: str | Iterable[Sequence[int]]) -> int:
    """An answer's place, from 0, among all answers with as many pairs."""
    from labyrinth.hunt import answers
    from labyrinth.hunt import rank as ranks

    text = answer if isinstance(answer, str) else answers.format_pairs(answer)
    return ranks.rank(answers.parse_pairs(text))


def unrank(rank: int | str, paths: int) -> tuple[tuple[int, int], ...]:
    """The pairs of the answer with this rank."""
    from labyrinth.hunt import rank as ranks

    return ranks.unrank(ranks.from_decimal(rank) if isinstance(rank, str) else rank, paths)


def _refuse_drawing_options(options: dict[str, object]) -> None:
    """Of the drawing options, only those that shape the grid mean anything before `save`."""
    from labyrinth.jobs.settings import DRAWING, names
    from labyrinth.layout.common.options import ExtentOptions
    from labyrinth.layout.field.options import FieldOptions

    shaping = {"layout", "title", "style", "viewing_distance"}
    for name in sorted(
        options.keys() & names(DRAWING) - names([ExtentOptions, FieldOptions]) - shaping
    ):
        raise LabyrinthError(f"'{name}' affects only the drawing. Pass it to save().")
