"""How kernels are compiled. Importing this module imports numba, which takes a while."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from labyrinth.base import progress

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels work in arrays that the caller allocates. Without numba's memory runtime they
# compile sooner and skip the reference counting that would dominate their inner loops.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It cannot allocate or return arrays."""
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # Neither the install nor the home folder can hold a cache.
        return cast(Function, numba.njit(**_OPTIONS)(function))


def inline(function: Function) -> Function:
    """Compile a helper that only kernels call."""
    return cast(
        Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)
    )


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        progress.announce_compiling()

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _CompileNotice())
