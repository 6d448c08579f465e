"""The public functions. Each imports its job when called, so that numpy loads only if needed."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, cast, overload

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.files import PathLike
from labyrinth.base.options import Cell, file_path
from labyrinth.hunt import answers
from labyrinth.hunt import rank as ranks
from labyrinth.hunt.verdict import is_right
from labyrinth.jobs import solve as solving
from labyrinth.jobs.destination import Destination
from labyrinth.jobs.request import to_draw, to_make
from labyrinth.kinds import KINDS
from labyrinth.kinds.spaghetti.options import pairs_of
from labyrinth.model.body import Solution
from labyrinth.model.design import Design

if TYPE_CHECKING:
    from labyrinth.base.arrays import Array
    from labyrinth.kinds.maze.design import Maze as MazeBody
    from labyrinth.kinds.maze.design import MazeSolution
    from labyrinth.kinds.spaghetti.design import Spaghetti as SpaghettiBody
    from labyrinth.kinds.spaghetti.solution import Pairing

Size = str | tuple[int, int]


class _Displayable(Design):
    """A design as programs get it, which Jupyter can draw."""

    def _repr_svg_(self) -> str | None:
        from labyrinth.jobs.render import notebook_picture

        return notebook_picture(self)


class Spaghetti(_Displayable):
    """The design of a spaghetti labyrinth. Make one with `generate` or `load`."""

    body: "SpaghettiBody"

    @property
    def tiles(self) -> "Array":
        return self.body.tiles

    @property
    def paths(self) -> int:
        return self.body.paths


class Maze(_Displayable):
    """The design of a maze. Make one with `maze` or `load`."""

    body: "MazeBody"

    def to_text(self) -> str:
        return self.body.to_text()

    def graph(self) -> dict[Cell, list[Cell]]:
        return self.body.graph()

    def dot(self) -> str:
        return self.body.dot()

    def integer_form(self) -> Any:
        return self.body.integer_form()

    def automaton(self) -> Any:
        return self.body.automaton()


def generate(
    size: Size | None = None,
    *,
    paths: int | str | None = None,
    seed: str | int | None = None,
    preset: PathLike | None = None,
    **options: object,
) -> Spaghetti:
    """Make a spaghetti labyrinth. Every flag of `labyrinth generate` is a keyword here."""
    flags = {"size": size, "paths": paths, "seed": seed, **options}
    return cast(Spaghetti, _make("spaghetti", flags, preset))


def maze(
    size: Size | None = None,
    *,
    algorithm: str | None = None,
    seed: str | int | None = None,
    preset: PathLike | None = None,
    **options: object,
) -> Maze:
    """Make a maze. Every flag of `labyrinth maze` is a keyword here."""
    flags = {"size": size, "algorithm": algorithm, "seed": seed, **options}
    return cast(Maze, _make("maze", flags, preset))


def walk(
    pattern: str | None = None,
    *,
    circuits: int | None = None,
    seed: str | int | None = None,
    preset: PathLike | None = None,
    **options: object,
) -> Design:
    """Make a labyrinth to walk. Every flag of `labyrinth walk` is a keyword here."""
    flags = {"pattern": pattern, "circuits": circuits, "seed": seed, **options}
    return _make("walk", flags, preset)


def load(
    source: "PathLike | Array",
    *,
    start: Cell | None = None,
    goal: Cell | None = None,
    wall: str | None = None,
    **options: object,
) -> Design:
    """Open a design file, or read a maze from a text file, a picture or an array.

    In an array, whatever is not zero is wall.
    """
    flags = {"start": start, "goal": goal, "wall": wall, **options}
    return _public(solving.open_design(source, flags))


@overload
def solve(source: Spaghetti) -> "Pairing": ...
@overload
def solve(source: "Maze | Array", **options: object) -> "MazeSolution": ...
@overload
def solve(source: Design | PathLike, **options: object) -> Solution: ...
def solve(source: Any, **options: object) -> Solution:
    """Solve a design, or anything that `load` opens, with `load`'s options and a `method`."""
    return solving.solve(source, options).solution


def save(
    design: Design,
    path: PathLike | BinaryIO,
    *,
    preset: PathLike | None = None,
    force: bool = False,
    format: str | None = None,
    **options: object,
) -> list[Path]:
    """Write the puzzle, its keys and its design, as the command does, and return their paths.

    The suffix picks the format. A binary stream needs `format`, and gets the puzzle alone.
    Every flag of `labyrinth render` is a keyword here.
    """
    from labyrinth.jobs import publish

    if not isinstance(design, Design):
        raise LabyrinthError(f"{excerpt(design)} is not a design. Make one, or `load` it first.")
    suffix = format and f".{str(format).lower().lstrip('.')}"
    if isinstance(path, str | os.PathLike) or not hasattr(path, "write"):
        named = file_path(path)
        if suffix not in (None, named.suffix.lower()):
            raise LabyrinthError(f"{named} does not end in {suffix}. Leave out `format`.")
        request = to_draw(design, options, preset, named.suffix)
        return list(
            publish.redraw(request, design, Destination(named, force=force), save_design=True).files
        )
    if not suffix or hasattr(path, "encoding"):
        raise LabyrinthError("A stream must be binary, and needs a format, such as format='pdf'.")
    path.write(publish.alone(to_draw(design, options, preset, suffix), design, suffix))
    return []


def check(design: Design | PathLike, text: str) -> bool:
    """Whether a typed answer is right. Text that is no answer at all is wrong."""
    if not isinstance(text, str):
        raise LabyrinthError(f"{excerpt(text)} is not text. Give the answer as it was typed.")
    if not isinstance(design, Design):
        design = load(file_path(design))
    return len(text) <= limits.MAX_ANSWER_BYTES and is_right(design, text)


def rank(answer: str | Iterable[Sequence[int]]) -> int:
    """An answer's place, from 0, among all answers with as many pairs."""
    return ranks.rank(answers.parse_pairs(answer) if isinstance(answer, str) else pairs_of(answer))


def unrank(rank: int | str, paths: int) -> tuple[tuple[int, int], ...]:
    """The pairs of the answer with this rank."""
    number = ranks.from_decimal(rank) if isinstance(rank, str) else rank
    if not (hasattr(number, "__index__") and hasattr(paths, "__index__")):
        raise LabyrinthError("A rank and a number of paths are whole numbers.")
    return ranks.unrank(int(number), int(paths))


def _make(kind: str, flags: dict[str, object], preset: PathLike | None) -> Design:
    from labyrinth.jobs.make import make

    return _public(make(to_make(KINDS[kind], flags, preset)))


def _public(design: Design) -> Design:
    """The design, with the members that the manual gives its kind."""
    public = {"spaghetti": Spaghetti, "maze": Maze}.get(design.kind, _Displayable)
    return public(design.body, design.title, design.seed, design.request, design.icons, design.flow)
