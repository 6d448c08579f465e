"""What people come to make. Each is an order to start from, and the controls that come first."""

from typing import Any

from labyrinth.kinds import KINDS
from labyrinth.studio.order import BOOK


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
        "A puzzle in a shape or a name.",
        "maze",
        "page",
        "mask title difficulty cells pattern ink paper",
        mask="heart",
        title="For you",
        difficulty="medium",
        paper="a5",
        ink="#b3234f",
    ),
    "book": _start(
        "Book",
        "Many puzzles, or a class set.",
        BOOK,
        "home-a4",
        "title author kind count per_page difficulty paper cover",
        title="Labyrinths",
        cover=True,
    ),
    "wall": _start(
        "Wall",
        "A mural round doors and windows.",
        "spaghetti",
        "mural",
        "width height opening ink background",
        width="4m",
        height="2.4m",
        opening=[["2.6m", "0m", "0.9m", "2m"]],
        ink="#1f4e79",
    ),
    "field": _start(
        "Field",
        "A maze to cut in corn or grass.",
        "maze",
        "field",
        "boundary parcel width height path_width wall_width gate",
        width="60m",
        height="42m",
    ),
    "lawn": _start(
        "Lawn labyrinth",
        "One path, laid with peg and rope.",
        "walk",
        "lawn",
        "pattern circuits path_width wall_width width",
    ),
    "hunt": _start(
        "Hunt",
        "A fair puzzle that opens a prize.",
        "spaghetti",
        "hunt",
        "message paths size title mask",
        message="OPEN SESAME",
        title="The Gordian Knot",
        size="20x26",
        paths="18",
    ),
}


def offered() -> dict[str, dict[str, Any]]:
    return {name: it for name, it in _STARTS.items() if it["order"]["kind"] in (*KINDS, BOOK)}
