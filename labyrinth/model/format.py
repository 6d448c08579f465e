"""What the package knows about a file format."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, BinaryIO, Literal

# A Document, a Document of joined strokes alone, a Survey, a Screen, or the Design itself.
Subject = Literal["document", "strokes", "survey", "screen", "design"]


@dataclass(frozen=True, eq=False)
class Format:
    suffix: str
    writers: Mapping[Subject, Callable[[Any, BinaryIO], object]]  # by what each takes
    offers: tuple[str, ...] = ()  # what options can name as their `needs`
    secret: bool = False  # It gives the answer away, whatever it takes.
    crew_ending: str | None = None  # It goes beside a field's plan, under this ending.
    on_earth: bool = False
    longest_side: float = math.inf  # mm
    check: Callable[[float, float, float | None], object] | None = None  # width, height, dpi
