"""Labels that spell a message: numbered starts lead to its letters, among decoys."""

from dataclasses import dataclass

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError

# Commoner letters repeat, so that decoys look like the letters of real words.
_ALPHABETS = (
    "EEEEEETTTTAAAAOOOOIIINNNSSSHHHRRRDDLLCCUUMMWFGYPBVKJXQZ",
    "ΑΑΑΑΟΟΟΙΙΙΕΕΕΤΤΤΣΣΣΝΝΗΗΥΥΡΡΠΠΚΚΜΜΛΩΔΓΧΘΦΒΞΖΨ",
    "ООООЕЕЕАААИИИНННТТТССРРВВЛЛККММДПУЯЫЬГЗБЧЙХЖШЮЦЩЭФ",
    "0123456789",
)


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


def letters_of(text: str) -> list[str]:
    """What the paths spell. Punctuation would be too small to see as a label."""
    if not any(character.isalnum() for character in text):
        raise LabyrinthError("--message needs at least one letter or digit.")
    return list(filter(str.isalnum, text.upper()))


def spell(text: str, partner: Array, draws: Array) -> Message:
    """Label the endpoints, given three uniform draws for each.

    The paths that carry letters, and which end of each is its start, are random.
    """
    wanted = letters_of(text)
    order, ends, decoys = draws.reshape(3, -1)
    labels = np.arange(len(partner))
    one_end_each = labels[ends > ends[partner]]
    starts = np.sort(one_end_each[np.argsort(order[one_end_each], kind="stable")[: len(wanted)]])
    pool = "".join(alphabet for alphabet in _ALPHABETS if set(alphabet) & set(wanted))
    # The message's own letters are decoys too, or a rare one would stand out as real.
    pool += "".join(wanted) * max(1, len(pool) // (3 * len(wanted)))
    letters = [pool[int(draw * len(pool))] for draw in decoys]
    for start, letter in zip(starts, wanted, strict=True):
        letters[start], letters[partner[start]] = "", letter
    return Message(text.upper(), tuple(starts.tolist()), tuple(letters))
