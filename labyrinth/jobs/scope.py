"""The rules that say where an option applies: on which layout, in which format, to which design.

They follow from the tables of layouts and formats, so no option needs to be listed here.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from labyrinth.base import notes
from labyrinth.base.options import declared, flag_name, offered, parsed
from labyrinth.base.rules import Conflict, Layer, Rule, Settings, fixed, idle, unfit
from labyrinth.base.units import describe
from labyrinth.formats import FORMATS
from labyrinth.jobs.advice import OUTPUT
from labyrinth.layout import DRAWING, LAYOUTS
from labyrinth.model.design import Design
from labyrinth.model.format import Format

HANDOUT = {"paper", "landscape", "margin"}  # Given alone, these put a wall's puzzle on a page.

# A file that lacks one of these would be a wrong file. Without the others it is still right.
_ESSENTIAL = ("lines", "colour", "pixels", "pages", "drops")
_SIDES = ("width", "height")
_SIZES = (*_SIDES, "pitch", "viewing_distance")
_WIDTHS = ("path_width", "wall_width")
_SHAPE = {"opening", "reach", "clearance", "ground", "boundary", "gate"}
_CUT = ("gate", "parcel")  # They are cut into the puzzle itself.
_OF_ONE_SCALE = {"line_width", "bleed", "dpi"}  # What suits a wall is wrong for a page.
_SAME_SIZE = 0.005


@cache
def of_layout(place: str) -> list[Rule]:
    rules = []
    for name in offered(*DRAWING).keys() - offered(*LAYOUTS[place].parts).keys():
        fitting = [other for other, entry in LAYOUTS.items() if name in offered(*entry.parts)]
        why = f"applies to a {' or '.join(fitting)}, not a {place}"
        rules += unfit(name, why, {"layout": fitting[0]})
    return sorted(rules, key=lambda rule: rule.term)


def of_format(settings: Settings, format: Format, place: str, making: bool) -> None:
    """Apply to the settings what the format cannot hold."""
    if "design" in format.writers and format.secret:  # A design file keeps every option.
        return
    if set(format.writers) == {"survey"} and place != "field":
        cause = f"Only a field can be written as {format.suffix}"
        settings.conflicts.append(Conflict(cause, [{"layout": "field"}, {OUTPUT: ".pdf"}]))
    elif format.on_earth and not is_located(settings.values):
        cause = f"{format.suffix} places the field on the Earth, by --origin LAT,LON or --boundary"
        settings.conflicts.append(Conflict(cause, [{OUTPUT: ".pdf"}]))
    # While a puzzle is made, its title and its site go into the design.
    sites = offered(*LAYOUTS[place].parts).keys() - offered(*LAYOUTS["page"].parts).keys()
    kept, before, rules = {"layout", "title", *sites} if making else set(), {*settings.values}, []
    for name, need in lacked_by(format).items():
        if need in _ESSENTIAL:
            able = next(suffix for suffix, other in FORMATS.items() if need in other.offers)
            rules += unfit(name, f"asks for what {format.suffix} cannot hold", {OUTPUT: able})
        elif name not in kept:
            rules += idle(name, "", f"in a {format.suffix} file")
    settings.apply(rules)
    if "paper" in format.offers and (left := sorted(before - settings.values.keys())):
        notes.note(f"Left out of the {format.suffix} file: {', '.join(map(flag_name, left))}.")


def lacked_by(format: Format) -> dict[str, str]:
    """The options of drawing that a format has no use for, each with what it needs."""
    needs = {name: option.metadata["needs"] for name, option in offered(*DRAWING).items()}
    return {name: need for name, need in needs.items() if need not in format.offers}


def is_located(values: Mapping[str, object]) -> bool:
    return bool(values.keys() & {"origin", "boundary"})


def of_design(design: Design, place: str) -> list[Rule]:
    """What cannot change once a puzzle is made."""
    rules = fixed(" ".join(_CUT), "is part of the puzzle, and only a new one can have another")
    if design.request.get("layout") == place and design.request.keys() & _SHAPE:
        why = "would take this puzzle off the site that its lines were laid round"
        rules += fixed(" ".join(_SIZES), why)
    return rules


def less_what_it_says(
    design: Design, layers: Sequence[Layer], as_made: Callable[[], Any]
) -> list[Layer]:
    """The layers, less the sizes and gates that the design has already, however they are typed.

    `as_made` gives the request that the design alone comes to.
    """
    options = declared(*DRAWING)

    def is_same(name: str, value: object) -> bool:
        if name not in (*_SIZES, *_WIDTHS, *_CUT):
            return False
        new = parsed(options[name], value)
        if name in design.request:
            return bool(new == parsed(options[name], design.request[name], "the design"))
        if name in _SIDES and design.request.keys() & _SHAPE:  # The site's shape gave it.
            return bool(abs(as_made().layout.sides[_SIDES.index(name)] - new) < _SAME_SIZE * new)
        return False

    return [it.without(k for k, v in it.values.items() if is_same(k, v)) for it in layers]


def kept_of(design: Design, place: str, layers: Sequence[Layer]) -> dict[str, Any]:
    """What still holds of a design's own request, on this layout and under these layers."""
    stored, said = dict(design.request), {k: v for it in layers for k, v in it.values.items()}
    if stored.get("layout", "page") != place:
        look = declared(*LAYOUTS["page"].parts).keys() - _OF_ONE_SCALE
        look -= {"style"} if "field" in (place, stored.get("layout")) else set()
        return {name: value for name, value in stored.items() if name in look}
    if stored.keys() & _SHAPE or not said.keys() & {*_SIZES, *_WIDTHS}:
        return stored
    # A plain rectangle takes any size. Given one side, it keeps its proportions.
    kept, given = {k: v for k, v in stored.items() if k not in _SIZES}, said.keys() & set(_SIZES)
    if len(given) == 1 and given < set(_SIDES) <= stored.keys():
        (side,), (other,), length = given, set(_SIDES) - given, declared(*DRAWING)["width"]
        new = parsed(length, said[side])
        scaled = parsed(length, stored[other]) * new / parsed(length, stored[side])
        kept[other] = describe(scaled, new.imperial).replace(",", "")
        notes.note(f"The whole site is scaled, so its {other} is now {kept[other]}.")
    return kept
