"""Opening a design file's fields as whichever sort of maze they hold."""

from typing import Any

from labyrinth.kinds.maze.common import AnyMaze
from labyrinth.kinds.maze.design import Maze
from labyrinth.kinds.maze.lattice.design import LatticeMaze


def from_fields(fields: dict[str, Any]) -> AnyMaze:
    if isinstance(fields.get("cells"), str):
        maze: AnyMaze = LatticeMaze.from_fields(fields)
    elif "curves" in fields:
        from labyrinth.kinds.maze.aerial.design import AerialMaze

        maze = AerialMaze.from_fields(fields)
    else:
        maze = Maze.from_fields(fields)
    maze.frame("line")  # A damaged outline shows here.
    return maze
