"""Mixing colours, and printing in one ink."""

from collections.abc import Iterable
from dataclasses import replace

from labyrinth.base.inks import Ink
from labyrinth.model.document import WHITE, Disc, Item, Strokes, Text


def lightness(colour: str) -> float:
    red, green, blue = bytes.fromhex(colour[1:])
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255


def mixed(colour: str, other: str, share: float) -> str:
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(one + share * (two - one)) for one, two in pairs).hex()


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
