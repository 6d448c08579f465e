"""What the screen layout hands to formats."""

from typing import NamedTuple

from labyrinth.model.design import Design
from labyrinth.model.document import Document


class Screen(NamedTuple):
    design: Design
    document: Document
    x: float  # of the grid's top left corner on the sheet
    y: float
    pitch: float
    style: str
    aided: bool  # whether the page follows lines under a finger
