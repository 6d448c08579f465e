"""How kernels are compiled and cached. Importing this module imports numba, which takes a while.

numba's own cache looks only at a kernel's file, so it runs stale code after a helper or a constant
changes elsewhere, and it trusts a damaged file. It also loads the whole compiler first, which
doubles the time for one sheet. Replacing it needs numba's undocumented `caching` module and the
dispatcher's `_cache`, for which pyproject.toml bounds its version.
"""

import hashlib
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum, EnumType
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, event, serialize
from numba.extending import is_jitted

from labyrinth.base import progress

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels work in arrays that the caller allocates. Without numba's memory runtime they
# compile sooner and skip the reference counting that would dominate their inner loops.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_CONSTANTS = (int, float, complex, str, bytes, Enum, np.generic, np.dtype)
_CHECKSUM_BYTES = 32


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It cannot allocate or return arrays."""
    compiled = numba.njit(**_OPTIONS)(function)
    if _STORE:
        compiled._cache = _Cache(compiled)
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """Compile a helper that only kernels call."""
    return cast(
        Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)
    )


class _Cache(caching.NullCache):  # type: ignore[misc]
    """A file for each signature of a kernel: a checksum, then the machine code.

    The checksum also covers all that the code was compiled from, so one comparison rejects a file
    that is stale, damaged or half written.
    """

    def __init__(self, compiled: Any) -> None:
        self._compiled = compiled

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(OSError):
            stored = self._path(signature).read_bytes()
            checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum == self._checksum(signature, code):
                return _STORE.rebuild(context, pickle.loads(code))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if _STORE.check_cachable(result):
            code = serialize.dumps(_STORE.reduce(result))
            with suppress(OSError):  # A full disk only means compiling again.
                self._path(signature).write_bytes(self._checksum(signature, code) + code)

    def _path(self, signature: Any) -> Path:
        """Machines that share a folder each have their own file. An edit reuses the name."""
        function, processor = self._compiled.py_func, self._compiled.targetctx.codegen()
        variant = signature, processor.magic_tuple(), sys.version_info[:2], numba.config.BOUNDSCHECK
        tag = hashlib.sha256(repr((function.__module__, variant)).encode()).hexdigest()[:16]
        return Path(_STORE.locator.get_cache_path(), f"{function.__name__}-{tag}.nbc")

    def _checksum(self, signature: Any, code: bytes) -> bytes:
        versions = sys.version, numba.__version__, np.__version__
        sources = versions, _described(tuple(signature), []), _described(self._compiled, [])
        return hashlib.sha256(repr(sources).encode() + code).digest()


def _described(value: Any, seen: list[object]) -> object:
    """All that numba compiles in for a value, as plain data that is the same in every run.

    Comments and line numbers are left out. `seen` lists the jitted functions described so far.
    """
    if is_jitted(value):
        if value in seen:
            return seen.index(value)
        seen.append(value)
        function = value.py_func
        enclosed = tuple(cell.cell_contents for cell in function.__closure__ or ())
        parts = function.__code__, function.__defaults__, enclosed, tuple(_globals_used(function))
        return function.__module__, function.__name__, value.targetoptions, _described(parts, seen)
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, value.co_varnames, _described(value.co_consts, seen)
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), [_described(item, seen) for item in value]
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, numba.types.BaseTuple):  # A signature does not name a tuple's fields.
        return _described((getattr(value, "instance_class", None), *value.types), seen)
    if isinstance(value, EnumType):
        return repr(value.__members__)
    if isinstance(value, type):
        fields = getattr(value, "_fields", ()), getattr(value, "_field_defaults", {})
        return value.__module__, value.__name__, fields
    if isinstance(value, (*_CONSTANTS, numba.types.Type)):
        return repr(value)
    return getattr(value, "__name__", None)  # A library's function, which its version fixes.


def _globals_used(function: Any) -> Iterator[tuple[str, object]]:
    """The global values that a function names, alone or as `module.NAME`."""
    codes, namespaces = [function.__code__], [function.__globals__]
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    names = [name for code in codes for name in code.co_names]
    for namespace in namespaces:
        for name in filter(namespace.__contains__, names):
            if not isinstance(value := namespace[name], ModuleType):
                yield name, value
            elif not any(vars(value) is known for known in namespaces):
                namespaces.append(vars(value))


def _find_store() -> Any:
    """numba picks the folder: NUMBA_CACHE_DIR, else beside this file, else the user's cache."""
    try:
        return caching.CompileResultCacheImpl(kernel)
    except RuntimeError:  # None of them can be written.
        return None


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        progress.announce_compiling()

    def on_end(self, _: object) -> None:
        pass


_STORE = _find_store()
event.register("numba:compile", _CompileNotice())
