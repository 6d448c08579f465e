"""Progress of long work. It is silent until the command line switches it on."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Watcher(Protocol):
    """Hears of all work in place of the terminal. Its `track` may raise, to stop the work."""

    def track(self, items: Iterable[Item], total: int, doing: str) -> Iterator[Item]: ...
    def compiling(self) -> None: ...


watcher: Watcher | None = None

_SECONDS_BEFORE_BAR = 0.5
_shown = False
_bar_taken = False
_compiling_announced = False


@contextmanager
def shown() -> Iterator[None]:
    global _shown
    _shown = True
    try:
        yield
    finally:
        _shown = False


def announce_compiling() -> None:
    global _compiling_announced
    if watcher:
        watcher.compiling()
    if _shown and not _compiling_announced:
        _compiling_announced = True
        print("Compiling for this machine; later runs start at once.", file=sys.stderr, flush=True)


def track(items: Iterable[Item], total: int, doing: str) -> Iterator[Item]:
    """Yield the items, with a bar on a terminal once they prove slow. Inner loops get none."""
    global _bar_taken
    if watcher:
        yield from watcher.track(items, total, doing)
        return
    in_main_thread = threading.current_thread() is threading.main_thread()
    if _bar_taken or not (_shown and in_main_thread and sys.stderr.isatty()):
        yield from items
        return
    _bar_taken = True
    try:
        remaining, started = iter(items), time.monotonic()
        for done, item in enumerate(remaining, start=1):
            yield item
            if time.monotonic() - started > _SECONDS_BEFORE_BAR:
                from tqdm import tqdm

                layout = "{l_bar}{bar}| {elapsed}<{remaining}"
                yield from tqdm(remaining, doing, total, False, initial=done, bar_format=layout)
                return
    finally:
        _bar_taken = False
