"""The built-in colour pictures: Twemoji's drawings, found by emoji, by name or by theme."""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

# The licence wants this on every print. It is made of names, so it needs no translation.
CREDIT = "Twemoji © Twitter, Inc. & contributors, CC BY 4.0"
OWES_CREDIT = "twemoji=1;"  # in the text of a copy that a design keeps

_AS_EMOJI = "\ufe0f"  # Keyboards add this mark to some emoji, or leave it out.
# What a child calls those whose standard names are learned ones.
_PLAIN_NAMES = {"🦕": "dinosaur", "🐞": "ladybird", "🎁": "present"}


class Emoji(NamedTuple):
    name: str
    character: str
    path: Path  # of its SVG


def slug(name: object) -> str:
    """A name as figures are listed: in small plain letters, with hyphens between words."""
    plain = unicodedata.normalize("NFKD", str(name).lower())
    return re.sub(r"[\W_]+", "-", re.sub("['’.\u0300-\u036f]", "", plain)).strip("-")


def find(word: str) -> Emoji | None:
    """By the emoji itself, or by any of its names."""
    character = word.strip().replace(_AS_EMOJI, "")
    character = character if character in _names() else by_name().get(slug(word), "")
    path = _drawings().get(character)
    return Emoji(_names()[character][0], character, path) if path else None


def search(word: str) -> Iterator[Emoji]:
    """Those with the word in a name or a theme, such as animal, bird, fruit or sport."""
    for character, entry in _catalogue().items():
        if found := find(character):
            # Plants share a category with animals, so there the subcategory speaks alone.
            themes = entry["category"].removeprefix("Animals & "), entry["subcategory"]
            if any(f"-{slug(word)}" in f"-{slug(it)}" for it in (*_names()[character], *themes)):
                yield found


@cache
def by_name() -> dict[str, str]:
    """The emoji for each name. A standard name wins over another emoji's nickname."""
    nicknames = {name: it for it, names in _names().items() for name in names}
    return nicknames | {names[0]: it for it, names in _names().items()}


@cache
def _names() -> dict[str, list[str]]:
    import emoji

    names = {}
    for spelled, about in emoji.EMOJI_DATA.items():
        character = spelled.replace(_AS_EMOJI, "")
        nicknames = *about.get("alias", ()), *_catalogue().get(character, {}).get("short_names", ())
        names[character] = [slug(it) for it in (about["en"], *nicknames)]
    for character, name in _PLAIN_NAMES.items():
        names[character].insert(0, name)
    return names


@cache
def _catalogue() -> dict[str, dict[str, Any]]:
    """Each emoji's themes and nicknames, in the order of a keyboard."""
    entries = json.loads((_folder("emoji_data_python") / "data/emoji.json").read_bytes())
    entries.sort(key=lambda entry: entry["sort_order"])
    return {_character(entry["unified"]): entry for entry in entries}


@cache
def _drawings() -> dict[str, Path]:
    paths = (_folder("twemoji_api") / "assets/svg").iterdir()
    return {_character(path.stem): path for path in paths}


def _character(code_points: str) -> str:
    return "".join(chr(int(it, 16)) for it in code_points.split("-")).replace(_AS_EMOJI, "")


def _folder(package: str) -> Path:
    """Only its data is wanted, so it is not imported."""
    found = find_spec(package)
    assert found and found.origin
    return Path(found.origin).parent
