"""The studio's own words: its starts, its names for options, and messages without flags."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from labyrinth.base import notes
from labyrinth.base.options import Option
from labyrinth.base.rules import Remedy
from labyrinth.jobs import advice

WORDING = tomllib.loads(Path(__file__).with_name("wording.toml").read_text("utf-8"))
STARTS: dict[str, dict[str, Any]] = WORDING["starts"]

# A later sentence that sends the reader to the command line is of no use here.
_FOR_THE_COMMAND = re.compile(r"(?<=[.?]) +(?:(?!\. ).)*(?:`labyrinth|--force|-o )(?:(?!\. ).)*\.?")


class Plain:
    """Speaks of options as one start's controls do."""

    def __init__(self, start: str, options: Mapping[str, Option]) -> None:
        self._own, self._options = STARTS.get(start, {}).get("words", {}), options

    def words(self, name: str) -> dict[str, Any]:
        """An option's label, and whatever help and choices the studio has for it."""
        label = name.replace("_", " ").capitalize()
        return {"label": label, **WORDING["options"].get(name, {}), **self._own.get(name, {})}

    def message(self, line: str, remedies: list[Remedy] | None = None) -> dict[str, Any]:
        """A refusal or a note, with the controls that it names and a button for each remedy."""
        said = re.sub(r", or add --force[^.]*", "", line.removeprefix(notes.WARNING))
        said, is_warning = _FOR_THE_COMMAND.sub("", said), line.startswith(notes.WARNING)
        if is_warning and not re.match(r"\S+\.\w", said):  # A file's name keeps its case.
            said = said[:1].upper() + said[1:]
        remedies = remedies or advice.remedies_in(said, self._options)
        return {
            "text": self.text(said),
            "isWarning": is_warning,
            "about": [it.name for it in advice.mentions(said, self._options)],
            "remedies": [
                {"label": self._button(remedy), "values": remedy}
                for remedy in remedies
                if remedy.keys() <= self._options.keys()
            ],
        }

    def text(self, said: str) -> str:
        """With the name of its control in place of each flag."""
        for it in reversed(advice.mentions(said, self._options)):
            before, after = said[: it.start], said[it.end :]
            verb = re.search(r"\b(use|add|give|try) $", before, re.IGNORECASE)
            if verb and it.value is not None:
                before, words = before[: verb.start()], self._step(it.name, it.value)
                words = words[0].upper() + words[1:] if verb[0][0].isupper() else words
            elif it.value is False:
                words = f"{self._named(it.name)} turned off"
            else:
                value = f": {self._caption(it.name, it.value)}" * isinstance(it.value, str)
                words = f"“{self.words(it.name)['label']}{value}”"
            said = before + words + " and" * after.startswith(" “") + after
        for old, new in WORDING["phrases"].items():
            said = said.replace(old, new)
        return said.strip()

    def _button(self, remedy: Remedy) -> str:
        steps = " and ".join(self._step(name, value) for name, value in remedy.items())
        return steps[0].upper() + steps[1:]

    def _step(self, name: str, value: object) -> str:
        option = self._options.get(name)
        if isinstance(value, bool) or (option and not option.metadata["metavar"]):
            return f"turn {'on' if value else 'off'} {self._named(name)}"
        if value in (None, "none"):
            return f"clear {self._named(name)}"
        return f"set {self._named(name)} to {self._caption(name, value)}"

    def _named(self, name: str) -> str:
        return f"“{self.words(name)['label']}”"

    def _caption(self, name: str, value: object) -> str:
        return str(self.words(name).get("choices", {}).get(value, value))
