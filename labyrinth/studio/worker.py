"""Jobs run in a process of their own, which reads only uploads and can always be stopped."""

import asyncio
import json
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from labyrinth.base import progress
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.progress import Item

UPLOADS, MADE = "uploads", "made"

_GLANCE = 0.05  # seconds between looks at whether a job is still wanted
_GRACE = 3.0  # seconds for a job to stop by itself
_QUIET = 0.2  # seconds between reports of progress
_LOST = "The work stopped, perhaps for want of memory. Try again, or use a smaller puzzle."


def _line(**told: object) -> bytes:
    return json.dumps(told).encode() + b"\n"


_COMPILING = _line(doing="Getting ready, which takes a minute the first time")
_DONE = _line(done=True)


class Worker:
    """The server's side. Jobs take turns."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._turns = folder, ThreadPoolExecutor(1)
        self._process: BaseProcess | None = None

    def start(self) -> None:
        if self._process and self._process.is_alive():
            return
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_work, args=(far_end, self._folder), daemon=True)
        self._process.start()
        far_end.close()
        self._is_ready = False

    def close(self) -> None:
        self._turns.shutdown(wait=False, cancel_futures=True)
        self._kill()

    async def run(self, name: str, asked: bytes) -> AsyncGenerator[bytes, None]:
        """The job's lines, with empty ones while it is silent. Closing this stops the job."""
        loop, lines = asyncio.get_running_loop(), asyncio.Queue[bytes]()
        unwanted, line = threading.Event(), b""

        def tell(line: bytes) -> None:
            if not unwanted.is_set():
                loop.call_soon_threadsafe(lines.put_nowait, line)

        self._turns.submit(self._attend, (name, asked), unwanted, tell)
        try:
            while line != _DONE:
                try:
                    line = await asyncio.wait_for(lines.get(), _GLANCE)
                except TimeoutError:
                    line = b""
                yield line
        finally:
            unwanted.set()

    def _attend(
        self, job: tuple[str, bytes], unwanted: threading.Event, tell: Callable[[bytes], None]
    ) -> None:
        try:
            self.start()
            if not self._is_ready:
                self._is_ready = self._pipe.recv_bytes() == _DONE
            if not unwanted.is_set():
                self._pipe.send(job)
                self._relay(unwanted, tell)
        except (EOFError, OSError):
            self._kill()
            tell(_line(error=_LOST))
        tell(_DONE)

    def _relay(self, unwanted: threading.Event, tell: Callable[[bytes], None]) -> None:
        line, deadline = b"", None
        while True:
            if self._pipe.poll(_GLANCE):
                if (line := self._pipe.recv_bytes()) == _DONE:
                    return
                tell(line)
            if unwanted.is_set():
                if deadline is None:
                    self._pipe.send(None)
                # To kill the compiler would only make the next job begin it again.
                if deadline is None or line == _COMPILING:
                    deadline = time.monotonic() + _GRACE
                if time.monotonic() > deadline:
                    self._kill()
                    self.start()
                    return

    def _kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()


class _Stopped(BaseException):
    """Not an Exception, so that no job takes it for a fault of its own."""


class _Watcher:
    """Tells of the outermost loop, and stops every loop once the server has spoken."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe, self._lock = pipe, threading.Lock()
        self._is_taken, self._told = False, time.monotonic()

    def send(self, line: bytes) -> None:
        with self._lock:
            self._pipe.send_bytes(line)

    def check(self) -> None:
        with self._lock:
            if self._pipe.poll():
                raise _Stopped

    def tell(self, told: dict[str, Any]) -> None:
        self.check()
        self.send(_line(**told))

    def compiling(self) -> None:
        self.send(_COMPILING)

    def track(self, items: Iterable[Item], total: int, doing: str) -> Iterator[Item]:
        is_outermost = threading.current_thread() is threading.main_thread() and not self._is_taken
        self._is_taken |= is_outermost
        try:
            for done, item in enumerate(items):
                if time.monotonic() - self._told > _GLANCE:
                    self.check()
                if is_outermost and time.monotonic() - self._told > _QUIET:
                    self.send(_line(doing=doing, share=done / max(total, 1)))
                    self._told = time.monotonic()
                yield item
        finally:
            if is_outermost:
                self._is_taken = False


def _work(pipe: Connection, folder: Path) -> None:
    """The worker's side. Between jobs, None from the server is a stop that came too late."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to hear.
    sys.path[:] = [str(Path(entry).absolute()) for entry in sys.path]
    os.chdir(folder / UPLOADS)
    # Kernels choose their cache on import, and it must outlast the studio's temporary folder.
    import_module("labyrinth.base.jit")
    tempfile.tempdir = os.environ["XDG_CACHE_HOME"] = str(folder)  # for libraries' scratch files
    from labyrinth.studio import tasks

    with suppress(EOFError, OSError):  # The server has gone.
        while True:
            pipe.send_bytes(_DONE)
            while (job := pipe.recv()) is None:
                pass
            progress.watcher = watcher = _Watcher(pipe)
            try:
                tasks.run(job[0], job[1], folder / MADE, watcher.tell)
            except _Stopped:
                pass
            except Exception as error:
                watcher.send(_line(error=_explained(error)))


def _explained(error: Exception) -> str:
    if isinstance(error, LabyrinthError | MemoryError):
        return str(error) if isinstance(error, LabyrinthError) else _LOST
    traceback.print_exc()
    return "This failed in a way that it should not. The studio's own window has the details."
