"""Printable spaghetti labyrinths and mazes. docs/python.md describes this API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from labyrinth.api import generate, load, maze, rank, save, solve, unrank
from labyrinth.base.errors import LabyrinthError

if TYPE_CHECKING:
    from labyrinth.kinds.maze.design import Maze
    from labyrinth.kinds.spaghetti.design import Spaghetti

__all__ = [
    "LabyrinthError",
    "Maze",
    "Spaghetti",
    "generate",
    "load",
    "maze",
    "rank",
    "save",
    "solve",
    "unrank",
]

# Imported on first use, so that commands which need no numpy do not wait for it.
_HOMES = {
    "Maze": "kinds.maze.design",
    "Spaghetti": "kinds.spaghetti.design",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("labyrinth")
    if name not in _HOMES:
        raise AttributeError(f"module 'labyrinth' has no attribute '{name}'")
    return getattr(import_module(f"labyrinth.{_HOMES[name]}"), name)
