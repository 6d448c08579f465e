"""Labels that spell a message: numbered starts lead to its letters, among decoys."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, TypeVar, cast

from labyrinth.base.errors import LabyrinthError
from labyrinth.hunt.answers import graphemes, plain_word, unmarked, upper
from labyrinth.hunt.decoys import decoys
from labyrinth.model.design import Design

Item = TypeVar("Item")


@dataclass(frozen=True)
class Message:
    text: str
    starts: tuple[int, ...]  # the label of start 1, start 2, ...
    letters: tuple[str, ...]  # for each label, its letter; empty at a start

    def printed(self) -> list[str]:
        """What each endpoint shows."""
        prefix = "#" if any(letter.isdigit() for letter in self.letters) else ""
        shown = list(self.letters)
        for number, label in enumerate(self.starts, start=1):
            shown[label] = f"{prefix}{number}"
        return shown

    def spelled(self, partner: Sequence[int]) -> list[str]:
        return [self.letters[partner[label]] for label in self.starts]

    def is_spelled(self, partner: Sequence[int]) -> bool:
        """Marks aside, since the first release left them off its labels."""
        spelled, meant = "".join(self.spelled(partner)), plain_word(self.text)
        return bool(meant) and _bare(spelled) == _bare(meant)

    def accepted(self, partner: Sequence[int]) -> dict[str, str]:
        """The word, and what the labels spell if they lack its marks."""
        spelled, word = plain_word("".join(self.spelled(partner))), plain_word(self.text)
        return ({} if spelled == word else {"letters": spelled}) | {"word": word}

    def word_lengths(self) -> list[int]:
        """How many starts each word has."""
        words = self.text.split()
        lengths = [len(graphemes(word)) for word in words]
        if sum(lengths) != len(self.starts):  # The first release gave each character a start.
            lengths = [len(unmarked(word)) for word in words]
        return [length for length in lengths if length]


def letters_of(text: str) -> list[str]:
    """What the paths spell. Punctuation would be too small to see as a label."""
    if not (letters := graphemes(text)):
        raise LabyrinthError("--message needs at least one letter or digit.")
    return letters


def spell(text: str, partner: Sequence[int], seed: str, language: str = "en") -> Message:
    """Label the endpoints. Which paths carry letters, and which end is the start, is random."""
    wanted, chance = letters_of(text), Random(f"message {seed}")
    pairs = [(label, other) for label, other in enumerate(partner) if label < other]
    starts = sorted(pair[chance.random() < 0.5] for pair in _shuffled(pairs, chance)[: len(wanted)])
    letters = dict.fromkeys(starts, "")
    letters |= {partner[start]: letter for start, letter in zip(starts, wanted, strict=True)}
    spare = [label for label in range(len(partner)) if label not in letters]
    letters |= zip(spare, decoys(wanted, len(spare), chance, language), strict=True)
    return Message(upper(text), tuple(starts), tuple(letters[n] for n in range(len(partner))))


def with_shared_decoys(designs: Sequence[Design], earlier: Iterable[Design] = ()) -> list[Design]:
    """The designs, with the same decoys on all copies of a word, each in an order of its own.

    With decoys of their own, the letters common to all copies would be the word. The decoys are
    those of a copy among the `earlier` designs, which are already out, or else of a new one.
    """
    models: dict[str, Design] = {}
    # A larger copy has room for all the decoys of the smallest.
    for design in (*sorted(earlier, key=_paths), *sorted(designs, key=_paths)):
        if word := _word(design):
            models.setdefault(word, design)
    return [_with_decoys_of(models[_word(it)], it) if _word(it) else it for it in designs]


def _with_decoys_of(model: Design, design: Design) -> Design:
    message, own = _message(design), _decoys_by_label(design)
    shared = list(_decoys_by_label(model).values())
    if Counter(shared) == Counter(own.values()):
        return design
    pool = _shuffled(shared, Random(f"kept decoys {model.seed}"))
    pool += (Counter(own.values()) - Counter(shared)).elements()
    dealt = dict(
        zip(own, _shuffled(pool[: len(own)], Random(f"decoys {design.seed}")), strict=True)
    )
    letters = tuple(dealt.get(label, letter) for label, letter in enumerate(message.letters))
    return replace(
        design, body=replace(cast(Any, design.body), message=replace(message, letters=letters))
    )


def _decoys_by_label(design: Design) -> dict[int, str]:
    message, partner = _message(design), cast(Any, design.solve()).partner
    spelling = {*message.starts, *(partner[start] for start in message.starts)}
    return {label: letter for label, letter in enumerate(message.letters) if label not in spelling}


def _message(design: Design) -> Message:
    return cast(Message, cast(Any, design.body).message)


def _word(design: Design) -> str:
    """The letters of the design's message, or nothing if it has none."""
    return plain_word(design.solve().findings.get("message", ""))


def _paths(design: Design) -> int:
    return design.body.question.pairs or 0


def _shuffled(items: Iterable[Item], chance: Random) -> list[Item]:
    # Python promises the same stream across its versions only for `random`.
    return sorted(items, key=lambda _: chance.random())


def _bare(word: str) -> str:
    return unmarked(unicodedata.normalize("NFD", word))
