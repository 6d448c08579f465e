"""Mixing colours, and printing in one ink."""

from collections.abc import Iterable
from dataclasses import replace

from labyrinth.base.inks import Ink, lightness, mixed
from labyrinth.model.document import WHITE, Disc, Item, Strokes, Text


def in_tints(items: Iterable[Item], ink: str) -> list[Item]:
    """The items in one ink, each as dark as it was."""
    tints = {WHITE: WHITE}

    def tinted(item: Item) -> Item:
        if not isinstance(item, Strokes | Disc | Text):
            return item
        tint = tints.get(item.colour) or tints.setdefault(item.colour, _tint(item.colour, ink))
        is_same = tint == item.colour and not isinstance(tint, Ink)
        return item if is_same else replace(item, colour=tint)

    return list(map(tinted, items))


def _tint(colour: str, ink: str) -> str:
    return ink.as_dark_as(colour) if isinstance(ink, Ink) else mixed(ink, WHITE, lightness(colour))
