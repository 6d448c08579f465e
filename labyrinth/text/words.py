"""Every printed word comes through here, in the language asked for. The terminal stays English.

A message is a whole English sentence or label, written as a literal in the call so that
tests/messages.py finds it, with named fields: `say("Puzzle {id}", id=design.id)`. Do not build
a sentence from pieces, since other languages order them differently.
"""

import gettext
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from labyrinth.base.units import describe

LANGUAGES = ("en", "es", "fr", "de", "pt", "it", "ru", "ar", "hi", "ja")
RIGHT_TO_LEFT = ("ar",)
CATALOGUES = Path(__file__).with_name("catalogues")
LEFT_TO_RIGHT_MARK = "\u200e"

_DECIMAL_COMMA = ("es", "fr", "de", "pt", "it", "ru")
_CONTINENTAL = str.maketrans(",.", "\xa0,")
_LINE_BREAK = re.compile(r"\r?\n|\\n")  # Few shells make a real one easy to type.
_NAMES_LABELS = "from 0 to 1"  # In a message that says this, the digits are labels.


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
    return language() in RIGHT_TO_LEFT


def phrase(message: str) -> str:
    """Mark a message that is kept in a table, and given to `say` later."""
    return message


def template(message: str) -> str:
    """The message as it will be printed, with its fields still open."""
    voice = _voice.get()
    if not message or message in voice.own:
        return message and voice.own[message]
    translated = _catalogue(voice.language).gettext(message)
    return _replace_numbers(translated, voice.own) if _NAMES_LABELS in message else translated


def say(message: str, /, **fields: object) -> str:
    """The message as it is printed. It is empty if the user has removed it."""
    return _Filler().format(template(message), **fields)


def say_count(one: str, many: str, count: int, /, **fields: object) -> str:
    """A message whose form depends on a number, which fills the field `count`."""
    return _Filler().format(_counted(one, many, count), count=count, **fields)


def plural_templates(one: str, many: str) -> dict[str, str]:
    """A counted message for each of CLDR's plural categories, for a browser to choose from."""
    counts = {"one": 1, "other": 2}
    if language() != "en":
        from babel import Locale

        category = Locale(language()).plural_form
        counts = {"other": 2} | {category(count): count for count in range(101)}
    return {name: _counted(one, many, count) for name, count in counts.items()}


def label_names() -> tuple[tuple[str, str], ...]:
    """Each numbered label that the user has renamed, and its name."""
    return tuple((old, new.format()) for old, new in _voice.get().own.items() if old.isdecimal())


def relabelled(text: str) -> str:
    """Text whose numbers are all labels, such as `0-5 1-3`, with the user's names for them."""
    return _replace_numbers(text, dict(label_names()))


def lines(text: str) -> list[str]:
    """The text, split where the user broke it with a newline or with `\\n`."""
    return [line.strip() for line in _LINE_BREAK.split(text)]


def one_line(text: str) -> str:
    """For a place that holds a single line, such as a spine."""
    return " ".join(filter(None, lines(text))) if _LINE_BREAK.search(text) else text


def joined(*parts: str, by: str = " · ") -> str:
    """Those parts that are not empty, in reading order."""
    return by.join(map(_kept_whole, filter(None, parts)))


def sentences(*parts: str) -> str:
    return joined(*parts, by="" if language() == "ja" else " ")


def length(millimetres: float, imperial: bool = False) -> str:
    """`units.describe`, for print."""
    return re.sub(
        r"([0-9.,]+) (\w+)",
        lambda found: f"{_number(found[1])} {unit(found[2])}",
        describe(millimetres, imperial),
    )


def unit(symbol: str) -> str:
    return {"mm": say("mm"), "m": say("m"), "in": say("in"), "ft": say("ft")}[symbol]


def number(value: float, form: str = "") -> str:
    return _number(format(value, form))


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(c) in ("R", "AL") for c in text)


def letters(text: str) -> list[str]:
    """Each character with the marks and joiners that belong to it."""
    found: list[str] = []
    for character in text:
        if found and unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf"):
            found[-1] += character
        else:
            found.append(character)
    return found


def initial(label: str) -> str:
    """What stands for a label where there is no room for it."""
    return "".join(letters(label)[:1])


def _replace_numbers(text: str, names: Mapping[str, str]) -> str:
    return re.sub("[0-9]+", lambda found: names.get(found[0], found[0]), text)


def _counted(one: str, many: str, count: int) -> str:
    voice = _voice.get()
    form = _catalogue(voice.language).ngettext(one, many, count)
    asked, other = (one, many) if count == 1 else (many, one)
    return voice.own.get(asked, voice.own.get(other, form))


class _Filler(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, int | float):
            return number(value, format_spec)
        return _kept_whole(format(value, format_spec))


def _number(english: str) -> str:
    return english.translate(_CONTINENTAL) if language() in _DECIMAL_COMMA else english


def _kept_whole(text: str) -> str:
    """Among Arabic words, the halves of an ID such as 1234-ABCD would change places."""
    if right_to_left() and re.match(r"-?[0-9]*[^0-9]", text) and not has_right_to_left(text):
        return LEFT_TO_RIGHT_MARK + text.removeprefix(LEFT_TO_RIGHT_MARK)
    return text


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
