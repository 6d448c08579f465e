"""How kernels are compiled. Importing this module imports numba, which takes a while.

All that relies on numba's private names is here. pyproject.toml bounds its version for this.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event

from labyrinth.base import progress

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels work in arrays that the caller allocates. Without numba's memory runtime they
# compile sooner and skip the reference counting that would dominate their inner loops.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It cannot allocate or return arrays."""
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # Neither the install nor the home folder can hold a cache.
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """Compile a helper that only kernels call."""
    return cast(
        Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)
    )


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: object, context: object) -> object:
        """numba's own first loads the whole compiler, which doubles the time for one sheet."""
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        progress.announce_compiling()

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _CompileNotice())
