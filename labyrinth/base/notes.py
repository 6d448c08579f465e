"""What a job tells its user on the way: lines for the summary, and warnings."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

WARNING = "Warning: "

_said: ContextVar[list[str] | None] = ContextVar("notes", default=None)


@contextmanager
def collected() -> Iterator[list[str]]:
    said: list[str] = []
    token = _said.set(said)
    try:
        yield said
    finally:
        _said.reset(token)


def so_far() -> list[str]:
    return list(dict.fromkeys(_said.get() or ()))


def warnings_in(lines: Iterable[str]) -> set[str]:
    return {line for line in lines if line.startswith(WARNING)}


def note(*lines: str) -> None:
    if (said := _said.get()) is not None:
        said += lines


def repeat(lines: Iterable[str]) -> None:
    """Say again what was collected: the notes as notes, and the warnings as warnings."""
    for line in lines:
        if line.startswith(WARNING):
            warn(line.removeprefix(WARNING))
        else:
            note(line)


def warn(text: str) -> None:
    """Where nothing collects notes, as in a user's program, this is a Python warning."""
    if _said.get() is None:
        warnings.warn(text, stacklevel=2)
    note(WARNING + text)
