"""A puzzle with its whole job."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from labyrinth.model.body import AnySolution, Body, Solution

if TYPE_CHECKING:
    from labyrinth.model.course import Course
    from labyrinth.model.drawing import Corridors, Drawing, Frame, Wording
    from labyrinth.model.flow import Flow
    from labyrinth.model.icons import Icons

_ID_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's: no I, L, O or U.


@dataclass(frozen=True, eq=False, repr=False)
class Design:
    """What a design file holds. Equal designs are one puzzle."""

    body: Body
    title: str | None = None
    seed: str | None = None
    request: Mapping[str, Any] = field(default_factory=dict)  # the options that it was made with
    icons: "Icons | None" = None
    flow: "Flow | None" = None  # the curves that its lines follow, in place of their tiles

    @property
    def kind(self) -> str:
        return self.body.kind

    @property
    def size(self) -> tuple[int, int]:
        """Columns and rows."""
        return self.body.size

    @cached_property
    def identity(self) -> bytes:
        """Bytes that are equal exactly when two designs are the same puzzle."""
        return self.body.identity() + (self.icons.identity() if self.icons else b"")

    @cached_property
    def id(self) -> str:
        """A short public name. It derives from what solvers can see, so it reveals nothing."""
        digest = hashlib.sha256(self.identity).digest()
        letters = "".join(_ID_LETTERS[byte % 32] for byte in digest[:8])
        return f"{letters[:4]}-{letters[4:]}"

    def solve(self) -> Solution:
        return self.as_drawn(self.body.solve())

    def as_drawn(self, solution: AnySolution) -> AnySolution:
        """A solution of the body, with this design's icons and along its curves."""
        solution = solution.with_icons(self.icons) if self.icons else solution
        return self.flow.followed(solution) if self.flow else solution

    def wording(self) -> "Wording":
        wording = self.icons.worded(self.body.wording()) if self.icons else self.body.wording()
        return wording if self.title is None else replace(wording, title=self.title)

    def frame(self, style: str) -> "Frame":
        frame = self.flow.frame(self.body, style) if self.flow else self.body.frame(style)
        return self.icons.framed(frame) if self.icons else frame

    def draw(self, style: str, line: float) -> "Drawing":
        return (self.flow or self.body).draw(style, line)

    def corridors(self, style: str) -> "Corridors":
        return (self.flow or self.body).corridors(style)

    def course(self, style: str) -> "Course | None":
        return (self.flow or self.body).course(style)

    def __repr__(self) -> str:
        return f"<{self.kind.title()} {self.id}: {self.size[0]}x{self.size[1]}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Design) and self.identity == other.identity

    def __hash__(self) -> int:
        return hash(self.identity)
