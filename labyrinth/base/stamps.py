"""The stamp: a comment at the end of a written file, by which labyrinth knows its own work.

It names the file's subject and role, and holds a digest of the rest of the file, so that an edit
shows. docs/files.md gives its form.
"""

import hashlib
import io
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

_TAIL = 1_000  # bytes; a stamp lies within this much of the end
_DIGEST_LENGTH = 12
_STAMP = re.compile(rb"labyrinth/(\w{12})/([\w .]+)/(\w{12})/([\w+]*)/")


class Stamp(NamedTuple):
    subject: str  # the digest of a puzzle's ID, or of all a book's
    role: str  # what the file is, such as "page" or "key"
    companions: tuple[str, ...] = ()  # the digests of side files that can hold no stamp


class _Comment(NamedTuple):
    """How a format holds text that its readers pass over."""

    wrap: Callable[[bytes], bytes]
    before: bytes = b""  # It goes before the last of these, or else at the very end.


def _png_chunk(text: bytes) -> bytes:
    chunk = b"tEXtComment\0" + text
    return (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)


_MARKUP = _Comment(lambda text: b"<!-- %s -->\n" % text)
_MEMBER = _Comment(lambda text: b',"stamp": "%s"\n' % text, before=b"}")
_COMMENTS = {
    ".pdf": _Comment(lambda text: b"%% %s\n" % text, before=b"startxref"),
    ".png": _Comment(_png_chunk, before=b"\0\0\0\0IEND"),
    ".dxf": _Comment(lambda text: b"999\n%s\n" % text, before=b"  0\nEOF"),
    ".dot": _Comment(lambda text: b"// %s\n" % text),
    **dict.fromkeys((".svg", ".html", ".htm", ".kml", ".gpx"), _MARKUP),
    **dict.fromkeys((".json", ".geojson"), _MEMBER),
    **dict.fromkeys((".gif", ".jpg", ".jpeg"), _Comment(bytes)),
}


def digest(data: bytes | str) -> str:
    return hashlib.sha256(data.encode() if isinstance(data, str) else data).hexdigest()[
        :_DIGEST_LENGTH
    ]


def can_hold(path: Path) -> bool:
    return path.suffix.lower() in _COMMENTS


def add(stamp: Stamp, suffix: str, file: Any) -> None:
    """Stamp a finished file, which is open for reading and writing."""
    comment, size = _COMMENTS[suffix.lower()], file.seek(0, io.SEEK_END)
    file.seek(0)
    whole = hashlib.file_digest(file, "sha256").hexdigest()[:_DIGEST_LENGTH]
    file.seek(max(0, size - _TAIL))
    tail = file.read()
    closing = tail[tail.rindex(comment.before) :]
    text = f"labyrinth/{stamp.subject}/{stamp.role}/{whole}/{'+'.join(stamp.companions)}/"
    file.seek(size - len(closing))
    file.write(comment.wrap(text.encode()) + closing)


def read(path: Path) -> Stamp | None:
    """The stamp that a file bears, whether or not it has been edited since."""
    if not (found := _last_in(path)):
        return None
    subject, role, _, companions = (part.decode() for part in found.groups())
    return Stamp(subject, role, tuple(companions.split("+")))


def is_unedited(path: Path) -> bool:
    if not (found := _last_in(path)):
        return False
    head, _, tail = path.read_bytes().rpartition(_COMMENTS[path.suffix.lower()].wrap(found[0]))
    return digest(head + tail) == found[3].decode()


def _last_in(path: Path) -> re.Match[bytes] | None:
    if not (can_hold(path) and path.is_file()):
        return None
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TAIL))
        return [None, *_STAMP.finditer(file.read())][-1]
