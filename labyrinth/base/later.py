"""Naming a function in a table without importing numpy or numba for it."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def later(package: str, name: str) -> Callable[..., Any]:
    """The function `module.function` of a package, imported when it is called."""
    module, _, function = name.rpartition(".")

    def call(*arguments: object) -> Any:
        return getattr(import_module(f"{package}.{module}"), function)(*arguments)

    return call
