"""The solver's page."""

from typing import BinaryIO

from labyrinth.formats import svg
from labyrinth.hunt import page
from labyrinth.hunt.lock import seal_check
from labyrinth.text.words import one_line


def write(screen: page.Screen, file: BinaryIO) -> None:
    design, wording = screen.design, screen.design.wording()
    answers, lock, question = design.solve().accepted(), screen.lock, design.body.question
    if lock is None and answers:
        lock = seal_check(answers, question.pairs, design.identity, question.gates)
    frame = design.frame(screen.style)
    # With no lock, the page judges a route by the course.
    course = design.course(screen.style) if screen.aided or lock is None else None
    html = page.solver_page(
        svg="".join(svg.markup(screen.document)),
        puzzle_id=design.id,
        title=one_line(wording.title),
        instructions=wording.instructions,
        grid=page.PageGrid(*design.size, screen.x, screen.y, screen.pitch),
        entry=next(reversed(answers), "route"),
        paths=question.pairs,
        lock=lock,
        ends=frame.ends,
        inside=frame.inside,
        course=course,
        aided=screen.aided,
        gates=question.gates,
        prompt=wording.prompt,
        cells=design.body.cells,
    )
    file.write(html.encode())
