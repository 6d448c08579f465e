"""The options of making, reading and solving mazes."""

from dataclasses import dataclass
from typing import ClassVar

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import (
    REPEATED,
    Cell,
    cell,
    choice,
    number,
    option,
    several,
    switch,
    text,
    whole_number,
)
from labyrinth.base.rules import excludes, idle, needs, replaces, unfit
from labyrinth.base.units import Length, length
from labyrinth.model.options import Placed, placed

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
_MOST_FIGURES = 12
_OTHER_ROUTES = "braid weave unicursal ends=border|farthest"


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
        None, placed, "FIGURE", "The route, once coloured in, fills this figure."
    )
    aerial: tuple[Placed, ...] = option(
        (),
        several(placed, 0, _MOST_FIGURES),
        "FIGURE" + REPEATED,
        "For a field: cut this figure, or these words, as paths of the maze.",
    )
    route_length: Length | None = option(
        None,
        length,
        "LENGTH",
        "For a field: how far the route runs. Default: a quarter of all paths, up to 2km.",
    )

    RULES: ClassVar = [
        *excludes("boundary", "width", "the puzzle fills the whole field"),
        *needs("rings", "cells", {"cells": "polar"}),
        *excludes("rings", "size mask", "each gives the maze's extent"),
        *excludes("cells", "weave unicursal aerial", "that needs square cells"),
        *excludes("cells", f"algorithm={'|'.join(BY_ROWS)}", "that needs rows of square cells"),
        *excludes("reveal", f"aerial {_OTHER_ROUTES}", "a picture lays out the one route itself"),
        *excludes("aerial", _OTHER_ROUTES, "a picture lays out the one route itself"),
        *excludes("unicursal", "braid weave ends start goal", "one plain path has its own ends"),
        *excludes("gate", "unicursal ends start goal", "each places the ends"),
        *unfit("ends", "has nothing to place beside --start and --goal", when="start goal"),
        *needs("contour", "mask"),
        *excludes("contour", "weave", "a contour needs plain walls"),
        *replaces("reveal", "contour"),
        *replaces("style=ribbon|chords", "contour"),
        *unfit("contour", "is a wall, and a field has none", when="layout=field"),
        *unfit("aerial", "cuts a figure into a field", {"layout": "field"}, when="-layout=field"),
        *unfit("route_length", "is for a field", {"layout": "field"}, when="-layout=field"),
        *excludes("route_length", "reveal unicursal", "each decides how long the route is"),
        *idle("difficulty", "size unicursal|reveal|aerial", "with --size and such a route"),
    ]

    @property
    def has_picture(self) -> bool:
        return self.reveal is not None or bool(self.aerial)

    def __post_init__(self) -> None:
        if self.start and self.start == self.goal:
            raise LabyrinthError("--start and --goal are the same cell. Move one of them.")


def _method(value: object) -> str:
    return choice(*METHODS)(str(value).replace("*", "star"))


@dataclass(frozen=True)
class MethodOptions:
    method: str = option("bfs", _method, "NAME", f"For a maze: {', '.join(METHODS)}. Default: bfs.")


@dataclass(frozen=True)
class ReadOptions:
    """What settles whatever a maze file leaves open."""

    start: Cell | None = option(
        None, cell, "ROW,COL", "Where the route starts, from 0,0 at the maze's top left."
    )
    goal: Cell | None = option(None, cell, "ROW,COL", "Where the route ends.")
    wall: str | None = option(
        None, text, "CHARS|dark|light", "What is wall: characters in text, a shade in a picture."
    )
    page: int | None = option(None, whole_number(1, 100_000), "N", "The page of a PDF or TIFF.")
    maze: int | None = option(None, whole_number(1, 100), "N", "Which of the mazes on the page.")
