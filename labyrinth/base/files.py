"""Reading users' files within limits, and writing sets of files atomically."""

import os
import secrets
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from labyrinth.base.errors import LabyrinthError

PathLike = str | os.PathLike[str]
Content = bytes | Callable[[BinaryIO], object]

_unfinished: set[Path] = set()


def read_bytes(path: PathLike, limit: int) -> bytes:
    try:
        with Path(path).open("rb") as file:
            return read_stream(file, str(path), limit)
    except OSError as error:
        raise LabyrinthError(
            f"Cannot read {str(path)[:200]}: {error.strerror}. Check the path."
        ) from None


def read_stream(stream: BinaryIO, name: str, limit: int) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise LabyrinthError(f"{name} is over the limit of {limit / 1e6:g} MB. Use a smaller file.")
    return data


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise LabyrinthError(
            f"{name} is not UTF-8 text. Save it again with the encoding set to UTF-8."
        ) from None


def read_text(path: PathLike, limit: int) -> str:
    return decode(read_bytes(path, limit), str(path))


def check_writable(path: Path) -> None:
    """Fail now, rather than after the work, if `path` cannot be written."""
    with _naming_failure(path):
        if path.is_dir():
            raise LabyrinthError(f"Cannot write {path}: it is a folder. Give a file name.")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        probe = _temporary_in(folder)
        probe.touch()
        _discard(probe)


def refuse_overwriting(path: Path, inputs: Iterable[Path]) -> None:
    if path.exists() and any(given.exists() and path.samefile(given) for given in inputs):
        raise LabyrinthError(f"{path} is also an input, and would be lost. Choose another name.")


def write_files(contents: Mapping[Path, Content], remove: Iterable[Path] = ()) -> None:
    """Write every file or none.

    All files are first written under temporary names. Then the files in `remove` go, and the
    new ones take their names in the order given, so a caller can make sure that a kill at
    any moment never leaves an old key beside a new puzzle.
    """
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            with _naming_failure(path):
                if path.exists() and not path.is_file():
                    raise LabyrinthError(f"Cannot write {path}: it is not an ordinary file.")
                path.parent.mkdir(parents=True, exist_ok=True)
                staged[path] = _temporary_in(path.parent)
                _write(staged[path], content)
        with _interrupts_deferred():
            for path in remove:
                with _naming_failure(path):
                    path.unlink(missing_ok=True)
            for path, temporary in staged.items():
                with _naming_failure(path):
                    temporary.replace(path)
    finally:
        for temporary in staged.values():
            _discard(temporary)


def discard_unfinished() -> None:
    """Remove all temporary files, for a process that is about to exit abruptly."""
    for temporary in list(_unfinished):
        _discard(temporary)


def _write(path: Path, content: Content) -> None:
    with path.open("wb") as file:
        if isinstance(content, bytes):
            file.write(content)
        else:
            content(file)
        file.flush()
        os.fsync(file.fileno())


def _temporary_in(folder: Path) -> Path:
    temporary = folder / f".labyrinth-{secrets.token_hex(6)}.tmp"
    _unfinished.add(temporary)
    return temporary


def _discard(temporary: Path) -> None:
    with suppress(OSError):
        temporary.unlink()
    _unfinished.discard(temporary)


@contextmanager
def _naming_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LabyrinthError(
            f"Cannot write {path}: {error.strerror}. Choose a writable folder with free space."
        ) from None


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])
