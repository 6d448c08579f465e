"""Sealing a prize under an answer. docs/answers-and-locks.md specifies the format.

A random key encrypts the prize, and each accepted answer has a slot that holds that key.
"""

import hashlib
import json
import re
import secrets
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.hunt.answers import KINDS, NO_GATES, readings, sha256, unmarked, within_gates

FORMAT = "labyrinth-lock"
VERSION = 1
ITERATIONS = 600_000

_SALT_BYTES, _KEY_BYTES, _NONCE_BYTES, _TAG_BYTES = 16, 32, 12, 16
_IN_PAGE = re.compile(r'<script type="application/json" id="lock">([^<]*)')
_LONGEST_NAME_BYTES = 200
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
_DAMAGED = "The lock is damaged or incomplete. Get a fresh copy of the file."


@dataclass(frozen=True)
class Prize:
    """A file's bytes, and a name that is safe to save it under."""

    name: str
    data: bytes
    # A hunt's prize comes with a card, which has these two.
    words: str = ""  # to show above a file
    next: str = ""  # the address of the next stage

    def card(self) -> bytes:
        fields = {"words": self.words, "next": self.next}
        return json.dumps(fields).encode() if any(fields.values()) else b""

    def packed(self) -> bytes:
        return safe_name(self.name).encode() + b"\0" + self.data

    @classmethod
    def unpacked(cls, packed: bytes, card: bytes = b"") -> "Prize":
        # Anyone can write a lock, so the name is not trusted on the way out either.
        name, _, data = packed.partition(b"\0")
        try:
            fields = json.loads(card or b"{}")
            words, onward = (str(fields.get(key, "")) for key in ("words", "next"))
        except (ValueError, AttributeError, RecursionError):
            raise LabyrinthError(_DAMAGED) from None
        return cls(safe_name(name.decode(errors="replace")), data, words, onward)


def safe_name(name: str) -> str:
    """A plain, visible file name that every system accepts, with its suffix kept."""
    last = re.split(r"[/\\]", name)[-1]
    plain = "".join(c if c.isprintable() and c not in '<>:"|?*' else "_" for c in last)
    short = plain.encode()[-_LONGEST_NAME_BYTES:].decode(errors="ignore").strip(". ")
    return f"_{short}" if _WINDOWS_DEVICE.match(short) else short or "prize"


@dataclass(frozen=True)
class Lock:
    iterations: int
    paths: int | None
    salt: bytes
    slots: Mapping[str, bytes]  # for each kind of answer, the prize's key, encrypted
    prize: bytes = b""  # empty in a lock that only confirms the answer
    # These two say how to read what is typed. They guard nothing, so the header omits them.
    marks: bool = False  # whether the word keeps its marks
    gates: tuple[str, str] = NO_GATES  # a maze's step in and step out
    card: bytes = b""  # encrypted; empty if the prize has none

    @property
    def kinds(self) -> list[str]:
        return sorted(self.slots)

    def nonce(self, of_card: bool) -> bytes:
        """The prize's key encrypts the card too, so the card has a nonce of its own."""
        return self.salt[-_NONCE_BYTES:] if of_card else self.salt[:_NONCE_BYTES]

    def header(self) -> bytes:
        """What every encryption authenticates."""
        fields = FORMAT, VERSION, self.iterations, self.paths or 0, *self.kinds, _base64(self.salt)
        return " ".join(map(str, fields)).encode()

    def checksum(self) -> bytes:
        """Needs no answer, so it tells a damaged lock from a wrong answer."""
        slots = (self.slots[kind] for kind in self.kinds)
        return hashlib.sha256(b"".join([self.header(), *slots, self.prize, self.card])).digest()

    def to_json(self) -> str:
        fields = {
            "format": FORMAT,
            "version": VERSION,
            "iterations": self.iterations,
            "paths": self.paths,
            "salt": _base64(self.salt),
            "slots": {kind: _base64(self.slots[kind]) for kind in self.kinds},
            **({"marks": True} if self.marks else {}),
            **({"gates": self.gates} if any(self.gates) else {}),
            "checksum": _base64(self.checksum()),
            **({"card": _base64(self.card)} if self.card else {}),
            "prize": _base64(self.prize),
        }
        return json.dumps(fields, indent=1) + "\n"


def seal(
    prize: Prize, answers: Mapping[str, str], paths: int | None, gates: tuple[str, str] = NO_GATES
) -> Lock:
    """A lock that any one of the canonical `answers`, given by kind, opens."""
    if len(prize.data) > limits.MAX_PRIZE_BYTES:
        raise LabyrinthError(
            f"The prize is over the limit of {limits.MAX_PRIZE_BYTES / 1e6:g} MB. "
            "Lock a link to it instead."
        )
    key = secrets.token_bytes(_KEY_BYTES)
    lock = _lock_key(key, answers, paths, secrets.token_bytes(_SALT_BYTES))
    card = prize.card() and _encrypt(lock, key, prize.card(), is_card=True)
    return replace(lock, prize=_encrypt(lock, key, prize.packed()), gates=gates, card=card)


def seal_check(
    answers: Mapping[str, str],
    paths: int | None,
    salt_from: bytes,
    gates: tuple[str, str] = NO_GATES,
) -> Lock:
    """A lock without a prize. Equal arguments give equal bytes."""
    salt = hashlib.sha256(FORMAT.encode() + salt_from).digest()[:_SALT_BYTES]
    return replace(_lock_key(bytes(_KEY_BYTES), answers, paths, salt), gates=gates)


def unseal(lock: Lock, typed_text: str) -> Prize | None:
    """The prize, or None if the answer is well formed but wrong."""
    for kind, answer in _attempts(lock, typed_text):
        if key := _decrypt(lock, _slot_key(lock, kind, answer), lock.slots[kind]):
            if not lock.prize:
                raise LabyrinthError("The answer is right, but no prize is locked in this file.")
            packed = _decrypt(lock, key, lock.prize)
            card = lock.card and _decrypt(lock, key, lock.card, is_card=True)
            if packed is None or card is None:
                raise LabyrinthError(_DAMAGED)
            return Prize.unpacked(packed, card)
    return None


def read_lock(text: str) -> Lock:
    """The lock in a JSON file, or in a solver's page."""
    if FORMAT not in text:
        raise LabyrinthError("This file holds no lock. Give a whole file from `labyrinth lock`.")
    in_page = _IN_PAGE.search(text)
    try:
        fields = json.loads(in_page[1] if in_page else text.removeprefix("\ufeff"))
        if fields["format"] == FORMAT and fields["version"] != VERSION:
            raise LabyrinthError(
                f"The lock has version {excerpt(fields['version'])}, and this program reads "
                f"version {VERSION}. Upgrade labyrinth, or get a fresh copy of the file."
            )
        lock = _from_fields(fields)
        if fields["format"] == FORMAT and _bytes(fields["checksum"]) == lock.checksum():
            return lock
    except LabyrinthError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass
    raise LabyrinthError(_DAMAGED)


def _attempts(lock: Lock, typed_text: str) -> Iterator[tuple[str, str]]:
    for kind, answer in readings(lock.kinds, typed_text, lock.paths):
        if kind == "route":
            yield from ((kind, route) for route in within_gates(answer, lock.gates))
        else:
            yield kind, unmarked(answer) if kind == "word" and not lock.marks else answer


def _from_fields(fields: dict[str, Any]) -> Lock:
    way_in, way_out = fields.get("gates", NO_GATES)
    slots = {kind: _bytes(slot) for kind, slot in fields["slots"].items()}
    lock = Lock(
        fields["iterations"],
        fields["paths"],
        _bytes(fields["salt"]),
        slots,
        _bytes(fields["prize"]),
        fields.get("marks", False),
        (way_in, way_out),
        _bytes(fields.get("card", "")),
    )
    if type(lock.iterations) is int and lock.iterations > limits.MAX_LOCK_ITERATIONS:
        raise LabyrinthError(
            "The lock asks for more rounds (iterations) than the limit of "
            f"{limits.MAX_LOCK_ITERATIONS:,}. Get a fresh copy, or have it locked again with fewer."
        )
    if not (
        _is_count(lock.iterations, limits.MAX_LOCK_ITERATIONS)
        and (lock.paths is None or _is_count(lock.paths, limits.MAX_PATHS))
        and fields.keys() <= {"format", "version", "checksum", *vars(lock)}
        and isinstance(lock.marks, bool)
        and all(isinstance(gate, str) for gate in lock.gates)
        and len(lock.salt) == _SALT_BYTES
        and set(slots) <= set(KINDS)
        and set(map(len, slots.values())) == {_KEY_BYTES + _TAG_BYTES}
    ):
        raise LabyrinthError(_DAMAGED)
    return lock


def _is_count(value: object, most: int) -> bool:
    return type(value) is int and 1 <= value <= most


def _lock_key(key: bytes, answers: Mapping[str, str], paths: int | None, salt: bytes) -> Lock:
    blank = Lock(ITERATIONS, paths, salt, dict.fromkeys(answers, b""))
    slots = {
        kind: _encrypt(blank, _slot_key(blank, kind, answer), key)
        for kind, answer in answers.items()
    }
    return replace(blank, slots=slots, marks="word" in slots)


def _slot_key(lock: Lock, kind: str, answer: str) -> bytes:
    return _derived(sha256(answer).encode(), lock.salt + kind.encode(), lock.iterations)


@lru_cache(maxsize=2**15)  # A hunt opens each lock that it has just sealed.
def _derived(password: bytes, salt: bytes, iterations: int) -> bytes:
    from cryptography.hazmat.primitives.hashes import SHA256
    from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC

    return PBKDF2HMAC(SHA256(), _KEY_BYTES, salt, iterations).derive(password)


def _encrypt(lock: Lock, key: bytes, plain: bytes, is_card: bool = False) -> bytes:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    return AESGCM(key).encrypt(lock.nonce(is_card), plain, lock.header())


def _decrypt(lock: Lock, key: bytes, box: bytes, is_card: bool = False) -> bytes | None:
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    try:
        return AESGCM(key).decrypt(lock.nonce(is_card), box, lock.header())
    except InvalidTag:
        return None


def _base64(data: bytes) -> str:
    return b64encode(data).decode()


def _bytes(text: str) -> bytes:
    return b64decode(text, validate=True)
