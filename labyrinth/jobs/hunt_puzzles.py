"""Each team's puzzles, with their addresses and hint codes. A hunt keeps them when run again.

Each design records its place in the hunt, so the designs are all that a later run needs.
"""

import hmac
import secrets
from base64 import b32encode
from collections.abc import Collection
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from labyrinth.base import notes, progress
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import lines_of_text
from labyrinth.hunt.message import with_shared_decoys
from labyrinth.hunt.strength import derived_seed
from labyrinth.hunt.verdict import require_answer
from labyrinth.jobs import load, make, publish
from labyrinth.jobs.hunt_file import LOOK, Hunt, Stage, file_stem, naming
from labyrinth.model.design import Design
from labyrinth.model.kind import Draft
from labyrinth.text import fonts
from labyrinth.text.words import joined, say

_ADDRESS_LETTERS = 20  # 100 bits
_UNMISTAKABLE = str.maketrans("lo", "89")  # They would be typed as 1 and 0.
_MOST_TRIES = 20


class HuntPlace(NamedTuple):
    """Where a puzzle stands in its hunt."""

    team: str  # empty where one set serves all
    stage: int
    recipe: str
    # The team's addresses and hint codes come from this. It is never a seed, which may be typed.
    secret: str

    @property
    def stem(self) -> str:
        return f"{file_stem(self.team)}-{self.stage}"

    @property
    def page(self) -> str:
        """The name of its page in the site."""
        if self.stage == 1 and not self.team:
            return "index.html"
        letters = b32encode(self._digest("page"))[:_ADDRESS_LETTERS].decode().lower()
        return f"{letters.translate(_UNMISTAKABLE)}.html"

    def code(self, hint: int) -> str:
        """Twelve digits, which any keyboard can type and anyone can read out."""
        digits = f"{int.from_bytes(self._digest(f'hint {hint}')) % 10**12:012}"
        return f"{digits[:4]} {digits[4:8]} {digits[8:]}"

    def _digest(self, purpose: str) -> bytes:
        return hmac.digest(self.secret.encode(), f"{self.stage} {purpose}".encode(), "sha256")


class Puzzle(NamedTuple):
    place: HuntPlace
    stage: Stage
    design: Design


def earlier_in(folder: Path) -> dict[HuntPlace, Design]:
    """The designs that a hunt put there. Any other file is the user's, and is left alone."""
    found = {}
    for path in sorted(folder.glob("*-[0-9]*.json")):
        with suppress(LabyrinthError, KeyError, TypeError):
            design = load.read(path)
            place = HuntPlace(**design.request["hunt"])
            if list(map(type, place)) == [str, int, str, str] and place.stem == path.stem:
                found[place] = design
    return dict(sorted(found.items(), key=lambda it: it[0]))


def places(hunt: Hunt, earlier: dict[HuntPlace, Design]) -> dict[HuntPlace, Design | None]:
    """Each team's stages in order, with the earlier design of any whose settings are unchanged."""
    found, spare = dict[HuntPlace, Design | None](), dict(earlier)
    for team in hunt.options.teams:
        own = [place for place in earlier if place.team == team]
        secret = own[0].secret if own else secrets.token_hex(16)
        for stage in hunt.stages:
            same = [it for it in own if it in spare and it.recipe == stage.recipe]
            found[HuntPlace(team, stage.number, stage.recipe, secret)] = (
                spare.pop(same[0]) if same else None
            )
    return found


def drafted(hunt: Hunt, stage: Stage) -> Draft[Design]:
    """What makes a stage's puzzles. Whatever cannot be drawn is refused here, before the work."""
    with naming(f"Stage {stage.number}"), stage.request.sheet.voice():
        for key, words in (("title", hunt.options.title), ("teams", " ".join(hunt.options.teams))):
            with naming(key):
                fonts.bold().width(words, 1)
        draft = make.draft(stage.request)
        for suffix in (".pdf", ".html"):
            publish.check_blank(stage.request, suffix, draft.blank)
    return draft


def make_all(
    hunt: Hunt, kept: dict[HuntPlace, Design | None], earlier: Collection[Design], pool: Executor
) -> list[Puzzle]:
    """A puzzle for each place. No two share an answer, if their settings leave any choice."""
    with notes.collected() as said:
        drafts = [drafted(hunt, stage) for stage in hunt.stages]
    fresh_seed, new = make.seed_or_fresh(None), [it for it in kept if kept[it] is None]

    def made(place: HuntPlace, attempt: int = 0) -> Design:
        request = hunt.stages[place.stage - 1].request
        seed = fresh_seed if request.grid.seed is None else request.grid.seed
        with naming(f"Stage {place.stage}"), request.sheet.voice(), notes.collected() as more:
            seed = derived_seed(seed, f"stage {place.stage}.{attempt} of {place.team}")
            design = drafts[place.stage - 1].finish(seed)
            require_answer(design.solve().accepted())
        said.extend(more)
        return design

    designs = list(progress.track(pool.map(made, new), len(new), "Making puzzles"))
    answers = {design.solve().answer for design in kept.values() if design}
    for n, place in enumerate(new):
        is_given = "matching" in hunt.stages[place.stage - 1].request.job
        for attempt in range(1, 1 if is_given else _MOST_TRIES):
            if designs[n].solve().answer in answers:
                designs[n] = made(place, attempt)
        if (answer := designs[n].solve().answer) in answers and place.team:
            notes.warn(f"stage {place.stage} has too few answers for each team to get its own.")
        answers.add(answer)
    make.repeat_warnings(said)
    chosen = kept | dict(zip(new, with_shared_decoys(designs, earlier), strict=True))
    return [_placed(hunt, place, design) for place, design in chosen.items() if design]


def team_name(team: str) -> str:
    return say("Team {number}", number=team) if team.isdigit() else team


def _placed(hunt: Hunt, place: HuntPlace, design: Design) -> Puzzle:
    """With the look that the file now asks for, and a title that says whose sheet it is."""
    stage = hunt.stages[place.stage - 1]
    with stage.request.sheet.voice():
        which = say("Stage {number} of {total}", number=place.stage, total=len(hunt.stages))
        name = stage.request.sheet.title or hunt.options.title
        title = joined(name, team_name(place.team), which)
    request = {name: it for name, it in design.request.items() if name not in LOOK}
    request |= {**publish.restyled(stage.request, design).request, "hunt": place._asdict()}
    if design.body.settings.get("fair") is True:
        request["fair"] = True  # Its sheet then has rulers, as its page does.
    with naming(f"Stage {stage.number}: title, with the team's name"):
        design = replace(design, title=lines_of_text(title), request=request)
    return Puzzle(place, stage, design)
