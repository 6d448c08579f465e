"""What people come to make. Each is an order to start from, and the controls that come first."""

from typing import Any

from labyrinth.kinds import KINDS

BOOK = "book"


def _start(
    title: str, about: str, kind: str, preset: str, first: str, /, **values: object
) -> dict[str, Any]:
    order = {"kind": kind, "preset": preset, "values": values}
    return {"title": title, "about": about, "first": first.split(), "order": order}


_STARTS = {
    "sheet": _start(
        "Sheet",
        "One puzzle to print, with its key.",
        "spaghetti",
        "page",
        "difficulty cells pattern circuits mask title paper",
    ),
    "card": _start(
        "Card",
        "A small puzzle in a shape or a name.",
        "maze",
        "page",
        "mask title difficulty ink pattern paper",
        mask="heart",
        title="For you",
        difficulty="easy",
        paper="a5",
        ink="#b3234f",
    ),
    "book": _start(
        "Book",
        "Many puzzles with answers, or a class set.",
        BOOK,
        "home-a4",
        "title author kind count difficulty per_page paper",
        title="Labyrinths",
    ),
    "wall": _start(
        "Wall",
        "A mural at true size, round doors and windows.",
        "spaghetti",
        "mural",
        "width height opening pitch ink background",
        width="4m",
        height="2.4m",
        opening=[["2.6m", "0m", "0.9m", "2m"]],
        ink="#1f4e79",
    ),
    "field": _start(
        "Field",
        "A maze in corn or grass, with its stake-out.",
        "maze",
        "field",
        "boundary width height path_width wall_width gate",
        width="60m",
        height="42m",
    ),
    "lawn": _start(
        "Lawn labyrinth",
        "One path to a centre, laid out with peg and rope.",
        "walk",
        "lawn",
        "pattern circuits width path_width wall_width",
    ),
    "hunt": _start(
        "Hunt",
        "A fair puzzle whose answer opens a prize.",
        "spaghetti",
        "hunt",
        "message paths size title mask",
        message="OPEN SESAME",
    ),
}


def offered() -> dict[str, dict[str, Any]]:
    return {name: it for name, it in _STARTS.items() if it["order"]["kind"] in (*KINDS, BOOK)}
