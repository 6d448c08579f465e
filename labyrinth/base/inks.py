"""Colours as people write them. Inside the package a colour is "#rrggbb", or an `Ink`."""

import re
from typing import Self

from labyrinth.base.errors import LabyrinthError, excerpt

Cmyk = tuple[float, ...]  # each from 0 to 1

BLACK, WHITE, TRANSPARENT = "#000000", "#ffffff", ""

_SHARE = r"([0-9]{1,3}(?:\.[0-9]{1,6})?|\.[0-9]{1,6})\s*%?"
_MIX = r"(?:\s*[,;/]\s*|\s+)".join([_SHARE] * 4)
_PROCESS_NAMES = ("all", "none", "cyan", "magenta", "yellow", "black")
# How each solid process ink looks on coated paper.
_LOOKS = ((0, 174, 239), (236, 0, 140), (255, 242, 0), (0, 0, 0))


class Ink(str):
    """A press colour. As a string it is its look on a screen."""

    cmyk: Cmyk
    spot: str  # the name of its own plate, for which `cmyk` is then only a likeness
    tint: float

    def __new__(cls, cmyk: Cmyk, spot: str = "", tint: float = 1) -> Self:
        light = [255.0] * 3
        for share, look in zip((tint * it for it in cmyk), _LOOKS, strict=True):
            light = [
                left * (1 - share + share * it / 255) for left, it in zip(light, look, strict=True)
            ]
        ink = super().__new__(cls, "#" + bytes(map(round, light)).hex())
        ink.cmyk, ink.spot, ink.tint = cmyk, spot, tint
        return ink

    def __getnewargs__(self) -> tuple[Cmyk, str, float]:  # type: ignore[override]
        return self.cmyk, self.spot, self.tint


def colour(value: object) -> str:
    """Parse `teal`, `#008080`, `cmyk(0,100,60,10)` or `spot(PANTONE 186 C, 0,100,80,5)`."""
    from PIL import ImageColor

    if isinstance(value, Ink):
        return value
    written = value.strip() if isinstance(value, str) else ""
    if re.match("cmyk|spot|pantone|pms", written, re.IGNORECASE):
        return _ink(written[:200])
    name = written.replace(" ", "")
    try:
        red, green, blue = ImageColor.getrgb(
            f"#{name}" if re.fullmatch("[0-9a-fA-F]{6}", name) else name
        )[:3]
        return "#" + bytes([red, green, blue]).hex()
    except ValueError:
        raise LabyrinthError(
            f"{excerpt(value)} is not a colour. Write a name, #rrggbb or cmyk(0,100,60,10)."
        ) from None


def ground(value: object) -> str:
    return TRANSPARENT if str(value).strip().lower() in ("transparent", "none") else colour(value)


def is_grey(colour: str) -> bool:
    return not isinstance(colour, Ink) and colour[1:3] == colour[3:5] == colour[5:7]


def is_rgb(colour: str) -> bool:
    return not (isinstance(colour, Ink) or is_grey(colour))


def is_coloured(colour: str) -> bool:
    """Whether a process press needs more than its black plate for it."""
    return any(colour.cmyk[:3]) if isinstance(colour, Ink) else not is_grey(colour)


def lightness(colour: str) -> float:
    red, green, blue = bytes.fromhex(colour[1:])
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255


def mixed(colour: str, other: str, share: float) -> str:
    """The colour with a share of another. A press ink gives a press ink, and with white a tint."""
    if not isinstance(colour, Ink):
        levels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
        return "#" + bytes(round(one + share * (two - one)) for one, two in levels).hex()
    if not any(process(other)):
        return Ink(colour.cmyk, colour.spot, round(colour.tint * (1 - share), 2))
    plates = zip(process(colour), process(other), strict=True)
    # The other is printed over it, since taking its own ink away would turn it grey.
    return Ink(tuple(round(one + share * two * (1 - one), 2) for one, two in plates))


def for_press(colour: str) -> Ink:
    """The colour as the press ink that would print it."""
    return colour if isinstance(colour, Ink) else Ink(process(colour))


def process(colour: str) -> Cmyk:
    """An ink's own mix. For RGB, the plain formula that puts all grey into the black plate."""
    if isinstance(colour, Ink):
        return tuple(colour.tint * share for share in colour.cmyk)
    levels = bytes.fromhex(colour[1:])
    light = max(levels)
    return (*(round(1 - it / light, 2) if light else 0 for it in levels), round(1 - light / 255, 2))


def spelled(cmyk: Cmyk) -> str:
    return f"cmyk({','.join(f'{100 * share:.4g}' for share in cmyk)})"


def _ink(written: str) -> Ink:
    mixed = re.fullmatch(rf"cmyk\s*\(\s*(){_MIX}\s*\)", written, re.IGNORECASE)
    spot = rf"spot\s*\(\s*([^,;]+?)\s*[,;]\s*(?:cmyk\s*\(\s*)?{_MIX}\s*\)\s*\)?"
    found = mixed or re.fullmatch(spot, written, re.IGNORECASE)
    if not found or max(map(float, found.groups()[1:])) > 100:
        raise LabyrinthError(
            f"{excerpt(written)} is not an ink. Write cmyk(0,100,60,10), with four percentages, "
            "or a name and its likeness: spot(PANTONE 186 C, 0,100,80,5)."
        )
    name, shares = found[1].strip("\"'"), [float(share) for share in found.groups()[1:]]
    if 0 < max(shares) <= 1 and "%" not in written:
        raise LabyrinthError(
            f"{excerpt(written)} would hardly print: the numbers are percentages. "
            f"Write {spelled(tuple(shares))}, or add % if you mean it."
        )
    if not mixed and (name.lower() in (*_PROCESS_NAMES, "") or not name.isprintable()):
        raise LabyrinthError(f"{excerpt(name)} cannot name a spot ink. Use another, or cmyk(...).")
    return Ink(tuple(share / 100 for share in shares), name)
