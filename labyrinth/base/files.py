"""Reading users' files within limits, and writing sets of files atomically."""

import errno
import io
import os
import secrets
import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from labyrinth.base.errors import LabyrinthError

PathLike = str | os.PathLike[str]
Content = bytes | Callable[[BinaryIO], object]

_ABANDONED_AFTER = 20  # seconds; only a run that was killed keeps its turn so long

# The signals that end a run. Windows has no SIGHUP.
STOP_SIGNALS = [
    getattr(signal, it) for it in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, it)
]

_unfinished: list[Path] = []  # temporary files, after the new folders that hold them
_readable: tuple[Path, ...] | None = None  # None: any folder


@contextmanager
def confined_to(*folders: Path) -> Iterator[None]:
    """Meanwhile, in every thread, users' files are named and read only within these folders."""
    global _readable
    before, _readable = _readable, folders
    try:
        yield
    finally:
        _readable = before


def within_reach(path: PathLike) -> Path:
    """Judged by the name alone, so that a refusal tells nothing of what is on the disk."""
    if _readable is not None:
        whole = Path(os.path.abspath(path))  # noqa: PTH100
        if not any(map(whole.is_relative_to, _readable)):
            raise LabyrinthError(
                f"{str(path)[:200]} is a path on disk, and only uploaded files are read here. "
                "Upload the file, and give its name alone."
            )
    return Path(path)


def read_bytes(path: PathLike, limit: int) -> bytes:
    try:
        with within_reach(path).open("rb") as file:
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
    """UTF-8, or UTF-16 with a byte order mark, as PowerShell and Notepad write it."""
    import webencodings

    try:
        return str(webencodings.decode(data, webencodings.UTF8, errors="strict")[0])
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


def as_bytes(content: Content) -> bytes:
    if isinstance(content, bytes):
        return content
    content(stream := io.BytesIO())
    return stream.getvalue()


def write_files(
    contents: Mapping[Path, Content], clear: Callable[[], Iterable[Path]] = list
) -> None:
    """Write every file or none, and delete those that `clear` gives.

    All are first written under temporary names. `clear` runs when no other process can change
    the first file's folder, so what it checks still holds when the files take their names.
    """
    staged: dict[Path, Path] = {}
    new_folders: list[Path] = []
    try:
        for path, content in contents.items():
            with _naming_failure(path):
                if path.exists() and not path.is_file():
                    raise LabyrinthError(f"Cannot write {path}: it is not an ordinary file.")
                missing = [folder for folder in reversed(path.parents) if not folder.exists()]
                new_folders += missing
                _unfinished.extend(missing)
                path.parent.mkdir(parents=True, exist_ok=True)
                staged[path] = _temporary_in(path.parent)
                _write(staged[path], content, like=path)
        with _turn_in(next(iter(contents)).parent):
            stale = list(clear())
            with _interrupts_deferred():
                _swap(staged, stale)
    finally:
        for leftover in (*staged.values(), *reversed(new_folders)):
            _discard(leftover)


def discard_unfinished() -> None:
    """Remove all temporary files and the folders made for them, before exiting abruptly."""
    for leftover in _unfinished[::-1]:
        _discard(leftover)


def _swap(staged: dict[Path, Path], stale: list[Path]) -> None:
    """The old files step aside, last first, so that a kill leaves no old key by a new puzzle."""
    leaving = [*stale, *reversed(staged)] if len(stale) + len(staged) > 1 else []
    aside = {
        path: path.with_name(f".labyrinth-{secrets.token_hex(6)}.old")
        for path in leaving
        if path.exists()
    }
    with ExitStack() as undo:
        for old, new in (*aside.items(), *((old, new) for new, old in staged.items())):
            with _naming_failure(old if old in aside else new):
                old.replace(new)
            undo.callback(shutil.move, new, old)
        undo.pop_all()
    for kept in aside.values():
        _discard(kept)
    for folder in {path.parent for path in stale}:
        _discard(folder)


@contextmanager
def _turn_in(folder: Path) -> Iterator[None]:
    marker = folder / ".labyrinth-turn.tmp"
    while True:
        with _naming_failure(folder), suppress(FileExistsError):
            marker.touch(exist_ok=False)
            break
        with suppress(OSError):
            if abs(time.time() - marker.stat().st_mtime) > _ABANDONED_AFTER:
                marker.unlink()
        time.sleep(0.02)
    _unfinished.append(marker)
    try:
        yield
    finally:
        _discard(marker)


def _write(path: Path, content: Content, like: Path) -> None:
    with path.open("w+b") as file:
        with suppress(OSError):  # There may be no such file yet, or no modes on this disk.
            shutil.copymode(like, path)
        if isinstance(content, bytes):
            file.write(content)
        else:
            content(file)
        file.flush()
        os.fsync(file.fileno())


def _temporary_in(folder: Path) -> Path:
    temporary = folder / f".labyrinth-{secrets.token_hex(6)}.tmp"
    _unfinished.append(temporary)
    return temporary


def _discard(leftover: Path) -> None:
    """Remove a file, or a folder if it is empty."""
    with suppress(OSError):
        (Path.rmdir if leftover.is_dir() else Path.unlink)(leftover)
    with suppress(ValueError):
        _unfinished.remove(leftover)


@contextmanager
def _naming_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        held = path.suffix and error.errno in (errno.EACCES, errno.EPERM, errno.EBUSY)
        remedy = "Close any viewer that has it open, or choose" if held else "Choose"
        raise LabyrinthError(
            f"Cannot write {path}: {error.strerror}. {remedy} a writable folder with free space."
        ) from None


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in STOP_SIGNALS
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])
