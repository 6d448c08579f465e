"""Labels that spell a message: numbered starts lead to its letters, among decoys."""

import unicodedata
from dataclasses import dataclass
from random import Random

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.hunt.decoys import decoys
from labyrinth.hunt.letters import graphemes, plain_word, unmarked, upper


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

    def spelled(self, partner: Array) -> list[str]:
        return [self.letters[partner[label]] for label in self.starts]

    def is_spelled(self, partner: Array) -> bool:
        """Marks aside, since the first release left them off its labels."""
        spelled, meant = "".join(self.spelled(partner)), plain_word(self.text)
        return bool(meant) and _bare(spelled) == _bare(meant)

    def accepted(self, partner: Array) -> dict[str, str]:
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


def spell(text: str, partner: Array, draws: Array) -> Message:
    """Label the endpoints, given three uniform draws for each.

    The paths that carry letters, and which end of each is its start, are random.
    """
    wanted = letters_of(text)
    order, ends, dealing = draws.reshape(3, -1)
    labels = np.arange(len(partner))
    one_end_each = labels[ends > ends[partner]]
    starts = np.sort(one_end_each[np.argsort(order[one_end_each], kind="stable")[: len(wanted)]])
    carried = dict.fromkeys(starts.tolist(), "") | dict(
        zip(partner[starts].tolist(), wanted, strict=True)
    )
    spare = decoys(wanted, len(partner) - len(carried), Random(float(dealing[0]).hex()))
    letters = [carried[label] if label in carried else spare.pop() for label in labels.tolist()]
    return Message(upper(text), tuple(starts.tolist()), tuple(letters))


def _bare(word: str) -> str:
    return unmarked(unicodedata.normalize("NFD", word))
