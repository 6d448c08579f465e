"""The solver's page."""

from typing import BinaryIO

from labyrinth.formats import svg
from labyrinth.hunt import page
from labyrinth.hunt.lock import Lock, seal_check
from labyrinth.model.screen import Screen


def write(screen: Screen, file: BinaryIO, lock: Lock | None = None) -> None:
    """Without a lock of its own, the page only confirms the answer."""
    design, wording = screen.design, screen.design.wording()
    answers = design.solve().accepted()
    if lock is None and answers:
        lock = seal_check(answers, design.paths, design.identity(), design.gate_moves())
    frame = design.frame(screen.style)
    # With no lock, the page judges a route by the course.
    course = design.course(screen.style) if screen.aided or lock is None else None
    html = page.solver_page(
        svg="".join(svg.markup(screen.document)),
        puzzle_id=design.id,
        title=wording.title,
        instructions=wording.instructions,
        grid=page.PageGrid(*design.size, screen.x, screen.y, screen.pitch),
        entry=next(reversed(answers), "route"),
        paths=design.paths,
        lock=lock,
        ends=frame.ends,
        inside=frame.inside,
        course=course,
        aided=screen.aided,
        gates=design.gate_moves(),
        prompt=wording.prompt,
        cells=design.cells,
    )
    file.write(html.encode())
