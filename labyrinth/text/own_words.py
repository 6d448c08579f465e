"""The user's own words, checked against the messages that they replace."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import product
from string import Formatter
from typing import Any

from labyrinth.base.errors import LabyrinthError, excerpt
from labyrinth.base.options import choice, text
from labyrinth.text.words import CATALOGUES, LANGUAGES

_NAMES = {
    "es": "spanish español espanol",
    "fr": "french français francais",
    "de": "german deutsch",
    "pt": "portuguese português portugues",
    "it": "italian italiano",
    "ru": "russian русский",
    "ar": "arabic العربية",
    "hi": "hindi हिन्दी",
    "ja": "japanese 日本語 jp",
    "en": "english",
}


def language_code(value: object) -> str:
    """Parse `es`, `pt-BR`, `de_DE.UTF-8` or `Spanish`."""
    codes = {name: code for code, names in _NAMES.items() for name in names.split()}
    word = str(value).strip().lower().replace("_", "-").partition("-")[0]
    if near := get_close_matches(word[:40], codes, 1, 0.8):
        if word == near[0]:
            return codes[word]
        raise LabyrinthError(
            f"{excerpt(value)} is unknown. Did you mean '{codes[near[0]]}', for {near[0]}?"
        )
    try:
        return choice(*LANGUAGES)(word)
    except LabyrinthError:
        raise LabyrinthError(
            f"there is no catalogue for {excerpt(value)}. Choose from {', '.join(LANGUAGES)}, "
            "or give your own [words] in a preset."
        ) from None


def own_words(value: object) -> dict[str, str]:
    """Parse a table of messages and their replacements, or `Start=Mouse;Finish=Cheese`."""
    if isinstance(value, str) and "=" in value:
        parts = [part for part in value.split(";") if part.strip()]
        for stray in (part for part in parts if "=" not in part):
            raise LabyrinthError(
                f"a semicolon ends each replacement, and {excerpt(stray.strip())} is not OLD=NEW. "
                "To print a semicolon, put the words in a preset's [words] table."
            )
        value = {old: new.strip() for old, _, new in (part.partition("=") for part in parts)}
    if not isinstance(value, Mapping):
        raise LabyrinthError(f"{excerpt(value)} will not do. Write it like Start=Go;Finish=Home.")
    own = {}
    for old, new in value.items():
        for message in _messages_like(str(old)):
            own[message] = _fitted("" if new is False else text(new), message)
    return own


@cache
def _entries(code: str) -> tuple[tuple[str, str], ...]:
    """Each English message, and a way in which this language prints it."""
    from babel.messages.pofile import read_po

    with (CATALOGUES / f"{code}.po").open("rb") as file:
        entries = [(_forms(it.id), _forms(it.string)) for it in read_po(file) if it.id]
    return tuple(pair for ids, strings in entries for pair in product(ids, strings))


def _forms(message: Any) -> Sequence[str]:
    return [message] if isinstance(message, str) else list(message)


def fields(message: str) -> dict[str, str]:
    """Each field's name, and how it is formatted."""
    parts = Formatter().parse(message)
    return {name: form or "" for _, name, form, _ in parts if name is not None}


def _messages_like(typed: str) -> list[str]:
    """A message may be named in English, or as any catalogue prints it. A number is a label."""
    if re.fullmatch("[0-9]{1,9}", typed.strip()):
        return [str(int(typed))]

    def plain(message: str) -> str:
        return " ".join(message.casefold().split()).rstrip(".")

    english = list(dict(_entries(LANGUAGES[1])))  # Every catalogue has them all.
    if typed in english:
        return [typed]
    if alike := [message for message in english if plain(message) == plain(typed)]:
        return alike
    for code in LANGUAGES[1:]:
        if alike := [message for message, said in _entries(code) if plain(said) == plain(typed)]:
            return alike
    holding = sorted((m for m in english if plain(m).startswith(plain(typed))), key=len)
    nearest = holding[:1] or get_close_matches(typed[:300], english, 1, 0)
    raise LabyrinthError(f"{excerpt(typed)} is never printed. Did you mean '{nearest[0]}'?")


def _fitted(new: str, message: str) -> str:
    """The replacement, whose fields take their formats from the message."""
    known, fitted = fields(message), ""
    try:
        for words, name, _, _ in Formatter().parse(new):
            fitted += words.replace("{", "{{").replace("}", "}}")
            fitted += "" if name is None else f"{{{name}:{known[name]}}}".replace(":}", "}")
    except (KeyError, ValueError):
        offered = " and ".join(f"{{{name}}}" for name in known) or "no fields"
        raise LabyrinthError(
            f"the braces in {excerpt(new)} will not do: {excerpt(message)} has {offered}. "
            "For a brace itself, write two."
        ) from None
    return fitted
