"""Printable spaghetti labyrinths and mazes. docs/python.md describes this API."""

from importlib import import_module

TYPE_CHECKING = False  # Even `typing` would widen the moment in which Ctrl-C gives a traceback.
if TYPE_CHECKING:
    from labyrinth.api import (
        Maze,
        Spaghetti,
        check,
        generate,
        load,
        maze,
        rank,
        save,
        solve,
        unrank,
        walk,
    )
    from labyrinth.base.errors import LabyrinthError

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


def __getattr__(name: str) -> object:
    """The API is imported on first use, so that the command does not wait for it."""
    if name == "__version__":
        return import_module("importlib.metadata").version("labyrinth")
    if name not in __all__:
        raise AttributeError(f"module 'labyrinth' has no attribute '{name}'")
    return getattr(import_module("labyrinth.api"), name)


def __dir__() -> list[str]:
    return __all__
