"""Printable spaghetti labyrinths and mazes. docs/python.md describes this API."""

from importlib import import_module

TYPE_CHECKING = False  # Even `typing` would widen the moment in which Ctrl-C gives a traceback.
if TYPE_CHECKING:
    from labyrinth.api import check, generate, load, maze, rank, save, solve, unrank, walk
    from labyrinth.base.errors import LabyrinthError
    from labyrinth.kinds.maze.design import Maze
    from labyrinth.kinds.spaghetti.design import Spaghetti

__all__ = [
    "LabyrinthError",
    "Maze",
    "Spaghetti",
    "check",
    "generate",
    "load",
    "maze",
    "rank",
    "save",
    "solve",
    "unrank",
    "walk",
]

# Imported on first use, so that commands which need no numpy do not wait for it.
_CLASSES = {"Maze": "kinds.maze.design", "Spaghetti": "kinds.spaghetti.design"}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version("labyrinth")
    if name not in __all__:
        raise AttributeError(f"module 'labyrinth' has no attribute '{name}'")
    return getattr(import_module(f"labyrinth.{_CLASSES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
