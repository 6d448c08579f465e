"""A prize: a file's bytes, and a name that is safe to save it under."""

import re
from dataclasses import dataclass

_LONGEST_NAME_BYTES = 200
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Prize:
    name: str
    data: bytes

    def packed(self) -> bytes:
        return safe_name(self.name).encode() + b"\0" + self.data

    @classmethod
    def unpacked(cls, packed: bytes) -> "Prize":
        # Anyone can write a lock, so the name is not trusted on the way out either.
        name, _, data = packed.partition(b"\0")
        return cls(safe_name(name.decode(errors="replace")), data)


def safe_name(name: str) -> str:
    """A plain, visible file name that every system accepts, with its suffix kept."""
    last = re.split(r"[/\\]", name)[-1]
    plain = "".join(c if c.isprintable() and c not in '<>:"|?*' else "_" for c in last)
    short = plain.encode()[-_LONGEST_NAME_BYTES:].decode(errors="ignore").strip(". ")
    return f"_{short}" if _WINDOWS_DEVICE.match(short) else short or "prize"
