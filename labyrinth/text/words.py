"""Every printed word comes through here, in the language asked for. The terminal stays English.

A message is a whole English sentence or label, written as a literal in the call so that
tests/messages.py finds it, with named fields: `say("Puzzle {id}", id=design.id)`. Do not build
a sentence from pieces, since other languages order them differently.
"""

import gettext
import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "es", "fr", "de", "pt", "it", "ru", "ar", "hi", "ja")
CATALOGUES = Path(__file__).with_name("catalogues")


@dataclass(frozen=True)
class Voice:
    """A language, and the user's own words for some English messages."""

    language: str = "en"
    own: Mapping[str, str] = field(default_factory=dict)


_ENGLISH = Voice()
_voice = ContextVar("voice", default=_ENGLISH)


@contextmanager
def speaking(language: str = "en", own: Mapping[str, str] | None = None) -> Iterator[None]:
    """Set the words of everything that is said inside."""
    token = _voice.set(Voice(language, dict(own or {})))
    try:
        yield
    finally:
        _voice.reset(token)


def language() -> str:
    return _voice.get().language


def right_to_left() -> bool:
    return language() == "ar"


def phrase(message: str) -> str:
    """Mark a message that is kept in a table, and given to `say` later."""
    return message


def template(message: str) -> str:
    """The message as it will be printed, with its fields still open."""
    voice = _voice.get()
    return voice.own.get(message, _catalogue(voice.language).gettext(message))


def say(message: str, /, **fields: object) -> str:
    """The message as it is printed. It is empty if the user has removed it."""
    return template(message).format(**fields)


def say_count(one: str, many: str, count: int, /, **fields: object) -> str:
    """A message whose form depends on a number, which fills the field `count`."""
    voice = _voice.get()
    form = _catalogue(voice.language).ngettext(one, many, count)
    asked, other = (one, many) if count == 1 else (many, one)
    return voice.own.get(asked, voice.own.get(other, form)).format(count=count, **fields)


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    """Compiled as it is read, so that no binary file has to be built or kept in step."""
    if code == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with (CATALOGUES / f"{code}.po").open("rb") as file:
        mofile.write_mo(compiled, pofile.read_po(file))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
