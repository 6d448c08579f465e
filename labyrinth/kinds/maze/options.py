"""The options of making and solving mazes."""

from dataclasses import dataclass

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Cell, cell, choice, flag_name, number, option, switch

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
ENDS = ("corners", "border", "farthest")


def _algorithm(value: object) -> str:
    name = choice(*ALGORITHMS, "recursive-division", "recursive-backtracker")(value)
    return name.removeprefix("recursive-")


@dataclass(frozen=True)
class MazeOptions:
    """How a rectangular maze is made."""

    algorithm: str | None = option(
        None, _algorithm, "NAME", f"{', '.join(ALGORITHMS)}. Default: backtracker."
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

    def __post_init__(self) -> None:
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


def _method(value: object) -> str:
    return choice(*METHODS)(str(value).replace("*", "star"))


@dataclass(frozen=True)
class MethodOptions:
    method: str = option("bfs", _method, "NAME", f"For a maze: {', '.join(METHODS)}. Default: bfs.")
