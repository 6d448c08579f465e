"""Lengths and paper sizes as people write them. Inside the package, lengths are millimetres."""

import re
from typing import NamedTuple, Self

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt, suggestion

INCH = 25.4
FOOT = 12 * INCH
POINT = INCH / 72
LEAST_LINE = 0.75 * POINT * 1.001  # A hair over, so that rounding never dips under the rule.
LEAST_TYPE = 7 * POINT * 1.001
LEAST_PATH = 450.0  # for people to walk, unless they ask for less

_METRIC = {
    r"mm|millimet(?:re|er)s?": 1.0,
    r"cm|centimet(?:re|er)s?": 10.0,
    r"m|met(?:re|er)s?": 1000.0,
    r"km|kilomet(?:re|er)s?": 1e6,
    r"pt|points?": POINT,
}
_IMPERIAL = {
    r"in|inch(?:es)?|\"|''|″|”": INCH,
    r"ft|foot|feet|'|′|’": FOOT,
    r"yds?|yards?": 3 * FOOT,
    r"mi|miles?": 5280 * FOOT,
}
_AMOUNT = r"(?:[0-9]{1,9}\s+)?[0-9]{1,4}/[1-9][0-9]{0,3}|[0-9]{0,12}[.,][0-9]{1,20}|[0-9]{1,12}"
_TERM = rf"({_AMOUNT})\s*([^\s0-9.,/-]*)\.?"


class Length(float):
    """Millimetres that remember whether they were written in feet and inches."""

    imperial: bool

    def __new__(cls, millimetres: float, imperial: bool = False) -> Self:
        length = super().__new__(cls, millimetres)
        length.imperial = imperial
        return length


def length_or_zero(value: object) -> Length:
    """Parse `3m`, `2,4 m`, `8'`, `8 FT`, `1/2in` or `5ft 6in`."""
    written = str(value).strip().lower() if isinstance(value, str | float) or value == 0 else None
    if isinstance(value, int) and value.bit_length() < 64:
        written = str(value)
    match = re.fullmatch(rf"{_TERM}(?:(?<=[^0-9])[\s-]*{_TERM})?", written or "")
    if not match:
        raise LabyrinthError(f"{excerpt(value)} is not a length. Write it like 3m, 8ft or 600mm.")
    if written == "0":
        return Length(0)
    first, unit, second, second_unit = match.groups()
    scale, imperial = _unit(unit, value)
    total = _amount(first) * scale
    if second:
        if scale != FOOT or _unit(second_unit or "in", value)[0] != INCH:
            raise LabyrinthError(
                f"{excerpt(value)} is not one length. Write it like 2.4m or 5ft 6in."
            )
        total += _amount(second) * INCH
    if total > limits.MAX_LENGTH_MM:
        raise LabyrinthError(
            f"{excerpt(value)} is past the limit of {limits.MAX_LENGTH_MM / 1e6:g} km."
        )
    return Length(total, imperial)


def length(value: object) -> Length:
    parsed = length_or_zero(value)
    if parsed < 0.01:
        raise LabyrinthError(f"{excerpt(value)} is too small. Give a length of at least 0.01mm.")
    return parsed


def _unit(name: str, value: object) -> tuple[float, bool]:
    for imperial, table in enumerate((_METRIC, _IMPERIAL)):
        for pattern, scale in table.items():
            if re.fullmatch(pattern, name):
                return scale, bool(imperial)
    fault = f"has the unknown unit {excerpt(name)}" if name else "has no unit"
    raise LabyrinthError(f"{excerpt(value)} {fault}. Add mm, cm, m, km, in, ft or mi.")


def _amount(written: str) -> float:
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", written):
        raise LabyrinthError(
            f"'{written}' could be {written.replace(',', '')} or {written.replace(',', '.')}. "
            "Write one of those."
        )
    top, _, bottom = written.replace(",", ".").partition("/")
    *whole, numerator = map(float, top.split())
    return sum(whole) + numerator / float(bottom or 1)


def describe(millimetres: float, imperial: bool = False) -> str:
    """A length in the units that a person would choose for it."""

    def trimmed(amount: float, decimals: int) -> str:
        return f"{amount:,.{decimals}f}".rstrip("0").rstrip(".")

    if not imperial:
        return (
            f"{trimmed(millimetres / 1000, 3)} m"
            if millimetres >= 1000
            else f"{trimmed(millimetres, 2)} mm"
        )
    if millimetres < 4 * FOOT:
        return f"{trimmed(millimetres / INCH, 3 if millimetres < INCH else 2)} in"
    feet, inches = divmod(round(millimetres / INCH, 1), 12)
    return f"{feet:,.0f} ft {trimmed(inches, 1)} in" if inches else f"{feet:,.0f} ft"


def roughly(millimetres: float, imperial: bool = False) -> str:
    """A total, to the nearest metre or foot unless it is short."""
    unit = FOOT if imperial else 1000
    return describe(round(millimetres / unit, 0 if millimetres > 20 * unit else 1) * unit, imperial)


def describe_area(square_metres: float, imperial: bool = False) -> str:
    """An area of ground, in hectares or acres if it is large."""
    small, large, per_large = ("sq ft", "acres", 43_560) if imperial else ("sq m", "ha", 10_000)
    amount = square_metres / (FOOT / 1000) ** 2 if imperial else square_metres
    if amount >= per_large / 2:
        return f"{amount / per_large:,.2f} {large}"
    return f"{amount:,.{0 if amount >= 10 else 1}f} {small}"


class Paper(NamedTuple):
    name: str
    width: float
    height: float

    def turned(self) -> "Paper":
        return Paper(self.name, self.height, self.width)

    def landscape(self) -> "Paper":
        return self if self.width >= self.height else self.turned()


def _iso(series: str, width: int, height: int) -> dict[str, Paper]:
    papers = {}
    for number in range(7):
        papers[f"{series}{number}"] = Paper(f"{series}{number}", width, height)
        width, height = height // 2, width
    return papers


_US_INCHES = {
    "half-letter": (5.5, 8.5),
    "letter": (8.5, 11),
    "legal": (8.5, 14),
    "tabloid": (11, 17),
    "ansi-c": (17, 22),
    "ansi-d": (22, 34),
    "ansi-e": (34, 44),
}
US_PAPERS = {name: Paper(name, w * INCH, h * INCH) for name, (w, h) in _US_INCHES.items()}
A_PAPERS = _iso("a", 841, 1189)
PAPERS = A_PAPERS | _iso("b", 1000, 1414) | US_PAPERS
LONGEST_PDF_SIDE = 14_400 * POINT


def paper(value: object) -> Paper:
    """Parse `a4`, `Letter`, `a3 landscape`, `210x297mm` or `8.5in x 11in`."""
    written = re.sub(r"^us[\s-]*", "", str(value).strip().lower()) if isinstance(value, str) else ""
    name, _, orientation = re.sub(r"[\s,_-]+(landscape|portrait)$", r"|\1", written[:99]).partition(
        "|"
    )
    sides = re.fullmatch(r"([0-9.,]+)\s*([^\s0-9x×]*)\s*[x×]\s*([0-9.,]+)\s*([^\s0-9]*)", name)
    if sides:
        width, height = length(sides[1] + (sides[2] or sides[4])), length(sides[3] + sides[4])
        if not 30 <= min(width, height) <= max(width, height) <= LONGEST_PDF_SIDE:
            raise LabyrinthError(
                "each side of the paper must be from 30 mm to 5.08 m. For a wall use --width."
            )
        found = Paper(name, width, height)
    elif name.replace(" ", "-") in PAPERS:
        found = PAPERS[name.replace(" ", "-")]
    else:
        raise LabyrinthError(
            f"{excerpt(value)} is not a paper. {suggestion(name, PAPERS)} A size like 210x297mm "
            "works too."
        )
    return found.landscape() if orientation == "landscape" else found


def larger_papers(than: Paper) -> list[Paper]:
    """The standard papers of the same family with more area, smallest first."""
    family = US_PAPERS if than.name in US_PAPERS else A_PAPERS
    larger = [p for p in family.values() if p.width * p.height > 1.3 * than.width * than.height]
    return sorted(larger, key=lambda paper: paper.width)
