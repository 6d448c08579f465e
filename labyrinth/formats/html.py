"""The solver's page."""

from typing import BinaryIO

from labyrinth.formats import svg
from labyrinth.hunt.page import Screen, solver_page


def write(screen: Screen, file: BinaryIO) -> None:
    file.write(solver_page(screen, "".join(svg.markup(screen.document))).encode())
