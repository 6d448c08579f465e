"""The options of making and solving mazes."""

from dataclasses import dataclass

from labyrinth.base import notes
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import (
    Cell,
    Choices,
    cell,
    choice,
    flag_name,
    number,
    option,
    switch,
    whole_number,
)
from labyrinth.model.kind import Plot
from labyrinth.model.options import GridOptions, figure

METHODS = ("bfs", "astar", "dead-end", "wall", "tremaux", "dfs", "automaton")
ALGORITHMS = (
    "backtracker",
    "kruskal",
    "prim",
    "wilson",
    "aldous-broder",
    "hunt-and-kill",
    "growing-tree",
    "eller",
    "sidewinder",
    "binary-tree",
    "division",
)
CELLS = ("square", "hex", "triangle", "polar")
BY_ROWS = ("eller", "sidewinder", "binary-tree", "division")
ENDS = ("corners", "border", "farthest")


def _algorithm(value: object) -> str:
    name = choice(*ALGORITHMS, "recursive-division", "recursive-backtracker")(value)
    return name.removeprefix("recursive-")


@dataclass(frozen=True)
class MazeOptions:
    """How a maze is made."""

    cells: str = option("square", choice(*CELLS), "SHAPE", f"{', '.join(CELLS)}. Default: square.")
    rings: int | None = option(
        None,
        whole_number(1, 700),
        "N",
        "In place of --size: rings of polar cells, or a hexagon of hex or triangle cells.",
    )
    algorithm: str | None = option(
        None,
        _algorithm,
        "NAME",
        f"{', '.join(ALGORITHMS)}. Default: a backtracker's maze with a route of steady length.",
    )
    braid: float = option(0.0, number(0, 1), "SHARE", "Share of dead ends opened into loops.")
    weave: float = option(
        0.0, number(0, 1), "SHARE", "Share of straight passages that another one crosses."
    )
    unicursal: bool = option(False, switch, "", "One winding path through every cell.")
    ends: str | None = option(
        None,
        choice(*ENDS),
        "PLACE",
        "corners (the default), border (farthest apart on the outer wall) or farthest (anywhere).",
    )
    start: Cell | None = option(None, cell, "ROW,COL", "The first cell, from 0,0 at the top left.")
    goal: Cell | None = option(None, cell, "ROW,COL", "The last cell.")
    contour: bool = option(
        False, switch, "", "Draw the mask's own smooth outline as the outer wall."
    )
    reveal: object = option(
        None, figure, "FIGURE", "The route, once coloured in, fills this figure."
    )
    aerial: object = option(
        None, figure, "FIGURE", "For a field: cut this figure's outlines as paths of the maze."
    )

    @property
    def has_picture(self) -> bool:
        return self.reveal is not None or self.aerial is not None

    def __post_init__(self) -> None:
        if self.cells == "square" and self.rings:
            raise LabyrinthError("Square cells have no rings. Add --cells polar, or use --size.")
        if self.cells != "square":
            self._check_lattice()
        if self.has_picture:
            self._check_picture()
        if self.contour and self.weave:
            raise LabyrinthError("--contour needs plain walls, and --weave has none. Drop one.")
        for name in ("braid", "weave", "ends", "start", "goal"):
            if self.unicursal and getattr(self, name):
                raise LabyrinthError(
                    f"--unicursal makes one plain path with its ends side by side, so "
                    f"{flag_name(name)} cannot apply. Drop one of the two."
                )
        if self.ends and self.start and self.goal:
            raise LabyrinthError("--start and --goal leave --ends nothing to place. Drop one.")
        if self.start and self.start == self.goal:
            raise LabyrinthError("--start and --goal are the same cell. Move one of them.")

    def _has(self, name: str) -> bool:
        value = getattr(self, name)  # A figure may be an array, which is neither true nor false.
        return value is not None if name in ("reveal", "aerial") else bool(value)

    def _check_picture(self) -> None:
        given = [*filter(self._has, ("reveal", "aerial", "braid", "weave", "unicursal"))]
        given += ["ends"] * (self.ends not in (None, "corners"))
        if given[1:]:
            raise LabyrinthError(
                f"{flag_name(given[0])} lays out the one route itself, so "
                f"{flag_name(given[1])} cannot apply. Drop one of the two."
            )

    def _check_lattice(self) -> None:
        for name in ("weave", "unicursal", "aerial"):
            if self._has(name):
                raise LabyrinthError(
                    f"{flag_name(name)} needs square cells. Leave it out, or use --cells square."
                )
        if self.algorithm in BY_ROWS:
            others = ", ".join(name for name in ALGORITHMS if name not in BY_ROWS)
            raise LabyrinthError(
                f"{self.algorithm} needs rows of square cells. On {self.cells} cells use {others}."
            )


def check_job(choices: Choices, plot: Plot) -> None:
    """Refuse the options of a maze that clash with those of its grid or its site."""
    options = choices.of(MazeOptions)
    if options.contour and plot.walked:
        raise LabyrinthError("A field has no walls to draw. For a figure's outline, use --aerial.")
    if options.contour and choices.of(GridOptions).mask is None:
        raise LabyrinthError("--contour draws the outline of a figure. Add --mask.")
    if options.aerial is not None and not plot.walked:
        raise LabyrinthError("--aerial cuts a figure into a field. Add --preset field.")
    for name in sorted(choices.flags & {"size", "mask"}) if options.rings else ():
        raise LabyrinthError(f"--rings and --{name} both set the maze's extent. Give one.")
    if plot.gates and (options.unicursal or options.start or options.goal or options.ends):
        raise LabyrinthError(
            "--gate places the ends, and so do --start, --goal, --ends and --unicursal. Give one."
        )
    if len(plot.gates) > 2:
        notes.warn("a maze has one Start and one Finish, so only the first two gates count.")
    if plot.may_end and options.ends == "border":
        notes.warn("--ends border does nothing here, where the site decides on the ends.")


def _method(value: object) -> str:
    return choice(*METHODS)(str(value).replace("*", "star"))


@dataclass(frozen=True)
class MethodOptions:
    method: str = option("bfs", _method, "NAME", f"For a maze: {', '.join(METHODS)}. Default: bfs.")
