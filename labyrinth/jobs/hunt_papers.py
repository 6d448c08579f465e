"""What a hunt has besides its puzzles: start cards, a front page, and the organiser's sheet."""

from collections.abc import Sequence
from html import escape

import numpy as np

from labyrinth.base.units import Paper
from labyrinth.hunt.strength import TRACEABLE, of_lock
from labyrinth.jobs.hunt_file import Hunt
from labyrinth.jobs.hunt_puzzles import HuntPlace, Puzzle, team_name
from labyrinth.layout.common import typeset
from labyrinth.model.document import Box, Document, Item, Sheet, Strokes
from labyrinth.text import fonts, words
from labyrinth.text.words import say

_SQUARE = Box(0, 0, 1, 1).outline()
_STYLE = """
body { font: 15px/1.4 system-ui, sans-serif; max-width: 70em; margin: 2em auto; padding: 0 1em }
p, section { overflow-wrap: anywhere }
h1 { font-size: 1.6em; line-height: 1.2 }
h2 { margin: 1.4em 0 .4em; break-after: avoid }
p { margin: .4em 0; white-space: pre-line }
section { border-top: 1px solid #bbb; padding: .5em 0; break-inside: avoid }
section div { display: flex; flex-wrap: wrap; gap: 0 1.5em; align-items: baseline }
small { color: #555 }"""
_HOW_TO_RUN = (
    "Keep this sheet from solvers, and off the web. On paper, check each answer here or in "
    "keys.pdf, and then hand over the prize and the next sheet."
)


def address_of(hunt: Hunt, place: HuntPlace) -> str:
    whole = hunt.options.address + place.page
    return whole.removesuffix("index.html") or whole


def start_card(hunt: Hunt, place: HuntPlace, paper: Paper) -> Document:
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
    squares = np.vstack([np.add(_SQUARE, (x, y, x, y, 0)) for y, x in np.argwhere(dark)])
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
    parts = [f"<p>{_HOW_TO_RUN}</p>", f"<p>{TRACEABLE}</p>"]
    for stage in hunt.stages:
        prize = words.joined(stage.options.prize, stage.file.name if stage.file else "")
        facts = {"Prize": prize} | {f"Hint {n}": it for n, it in enumerate(stage.options.hints, 1)}
        parts.append(f"<h2>Stage {stage.number}</h2>")
        parts += [f"<p><b>{name}:</b> {_text(fact)}</p>" for name, fact in facts.items() if fact]
        parts += [_entry(hunt, puzzle) for puzzle in puzzles if puzzle.stage is stage]
    return _page(words.joined(hunt.options.title, "Organiser's sheet"), "\n".join(parts), "en")


def _entry(hunt: Hunt, puzzle: Puzzle) -> str:
    """One team's puzzle, in lines that wrap, since the organiser may be holding a phone."""
    place, stage, design = puzzle
    solution, address = design.solve(), escape(address_of(hunt, place))
    word = solution.findings.get("message") or solution.findings.get("winner")
    codes = (place.code(n) for n in range(1, len(stage.options.hints) + 1))
    lines = (
        f"<b>{_text(team_name(place.team) or 'All')}</b> <span>Puzzle {design.id}</span>"
        f' <a href="../site/{place.page}">Try it</a> <span>{address}</span>',
        f"<span>Answer: <b>{_text(str(word or ''))}</b> <small>{solution.answer}</small></span>",
        " ".join(f"<span>Code for hint {n}: <b>{it}</b></span>" for n, it in enumerate(codes, 1)),
        f"<small>{of_lock(design).statement}</small>",
    )
    return "<section>" + "".join(f"<div>{line}</div>" for line in lines) + "</section>"


def _text(text: str) -> str:
    return f"<bdi>{escape(text)}</bdi>"


def _page(title: str, body: str, language: str) -> bytes:
    return (
        f'<!doctype html>\n<html lang="{language}">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n"
        f'<h1 dir="auto">{escape(title)}</h1>\n{body}\n</html>\n'
    ).encode()
