"""What a hunt has besides its puzzles: start cards, a front page, and the organiser's sheet."""

from collections.abc import Sequence
from html import escape

import numpy as np

from labyrinth.base.units import Paper
from labyrinth.hunt.strength import of_lock
from labyrinth.jobs.hunt_file import Hunt
from labyrinth.jobs.hunt_puzzles import Place, Puzzle, team_name
from labyrinth.layout.common import typeset
from labyrinth.model.document import Box, Document, Item, Sheet, Strokes
from labyrinth.text import fonts, words
from labyrinth.text.words import say

_STYLE = """
body { font: 15px/1.4 system-ui, sans-serif; max-width: 70em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; width: 100% }
tr { break-inside: avoid }
h2 { break-after: avoid }
th, td { border-top: 1px solid #bbb; padding: .4em .6em; text-align: start; vertical-align: top }
td, p { white-space: pre-line }
a, small { overflow-wrap: anywhere }
td:nth-child(3) { width: 35% }
code { white-space: pre }"""


def address_of(hunt: Hunt, place: Place) -> str:
    whole = hunt.options.address + place.page
    return whole.removesuffix("index.html") or whole


def start_card(hunt: Hunt, place: Place, paper: Paper) -> Document:
    """A team's first address, as a QR code and as text."""
    import segno

    address, scale = address_of(hunt, place), typeset.type_scale(paper)
    box, items = typeset.printable(paper), list[Item]()

    def write(text: str, points: float, font: fonts.Font, room: Box) -> Box:
        size = typeset.points(points, scale)
        size = typeset.shrunk_to_fit(text, font, size, box.width, size / 2)
        lines, rest = typeset.paragraph(text, room.inset(top=size / 2), size, font, anchor=0.5)
        items.extend(lines)
        return rest

    rest = write(hunt.options.title, 36, fonts.bold(), box.inset(top=0.08 * box.height))
    rest = write(team_name(place.team), 26, fonts.regular(), rest)
    dark = np.array(segno.make_qr(address, error="M").matrix)
    side = 0.55 * min(rest.width, rest.height)
    # One filled shape, since separate squares would show seams.
    squares = np.vstack([Box(x, y, 1, 1).outline() for y, x in np.argwhere(dark)])
    quiet = side / 5  # A reader needs this much blank round the code.
    left, top = (paper.width - side) / 2, rest.y + quiet
    items.append(Strokes(squares, 0, scale=side / len(dark), x=left, y=top, filled=True))
    rest = rest.inset(top=side + 2 * quiet)
    rest = write(say("To start, scan the code or type the address."), 16, fonts.regular(), rest)
    write(address, 16, fonts.bold(), rest)
    return Document((Sheet(paper.width, paper.height, tuple(items)),), hunt.options.title)


def front_page(hunt: Hunt) -> bytes:
    """It leads nowhere. Without it, many hosts would list every page's address."""
    advice = escape(say("To start, use the address that the organiser gave you."))
    return _page(
        hunt.options.title or say("Start"), f'<p dir="auto">{advice}</p>', words.language()
    )


def organisers_sheet(hunt: Hunt, puzzles: Sequence[Puzzle]) -> bytes:
    """Every answer, address and code. With it, a hunt can be run on paper alone."""
    parts = ["<p>For the organiser alone. Keep this sheet from solvers, and off the web.</p>"]
    for stage in hunt.stages:
        prize = words.joined(stage.options.prize, stage.file.name if stage.file else "")
        facts = {"Prize": prize} | {f"Hint {n}": it for n, it in enumerate(stage.options.hints, 1)}
        parts.append(f"<h2>Stage {stage.number}</h2>")
        parts += [f"<p><b>{name}:</b> {_text(fact)}</p>" for name, fact in facts.items() if fact]
        parts.append("<table><tr><th>Team<th>Address<th>Answer<th>Hint codes<th>Lock")
        parts += [_row(hunt, puzzle) for puzzle in puzzles if puzzle.stage is stage]
        parts.append("</table>")
    return _page(words.joined(hunt.options.title, "Organiser's sheet"), "\n".join(parts), "en")


def _row(hunt: Hunt, puzzle: Puzzle) -> str:
    place, stage, design = puzzle
    solution, address = design.solve(), escape(address_of(hunt, place))
    word = solution.findings.get("message") or solution.findings.get("winner")
    cells = (
        f"<b>{_text(place.team or 'All')}</b>\n<code>{design.id}</code>",
        f'<a href="{"" if hunt.options.address else "../site/"}{address}">{address}</a>',
        (f"<b>{_text(str(word))}</b>\n" if word else "") + f"<small>{solution.answer}</small>",
        "\n".join(
            f"<code>{n}: {place.code(n)}</code>" for n, _ in enumerate(stage.options.hints, 1)
        ),
        of_lock(design).statement,
    )
    return "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells)


def _text(text: str) -> str:
    return f"<bdi>{escape(text)}</bdi>"


def _page(title: str, body: str, language: str) -> bytes:
    return (
        f'<!doctype html>\n<html lang="{language}">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n"
        f'<h1 dir="auto">{escape(title)}</h1>\n{body}\n</html>\n'
    ).encode()
