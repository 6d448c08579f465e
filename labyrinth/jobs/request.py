"""The one resolver: from layers of settings to a Request, which is the whole job.

From the lowest, the layers are the layout's defaults, a saved design, a preset, and the flags.
"""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from labyrinth.base import limits, notes, stamps
from labyrinth.base.errors import LabyrinthError, suggestion
from labyrinth.base.files import PathLike, read_bytes
from labyrinth.base.options import Choices, Option, declared, offered, parsed
from labyrinth.base.rules import Conflict, Layer, Remedy, Settings, is_none, rules_of
from labyrinth.formats import format_for
from labyrinth.jobs import advice, presets, scope
from labyrinth.jobs.book.options import BookOptions
from labyrinth.kinds import KINDS
from labyrinth.layout import DRAWING, LAYOUTS
from labyrinth.layout.common.options import InkOptions, PaintOptions, SheetOptions
from labyrinth.model.design import Design
from labyrinth.model.format import Format
from labyrinth.model.kind import Kind
from labyrinth.model.options import GridOptions

if TYPE_CHECKING:
    from labyrinth.layout.common.base import Layout

THE_DESIGN = "the design"


@dataclass(frozen=True, kw_only=True)
class Request(Choices):
    """A whole job, resolved: its kind of puzzle, site, look and format. `of` gives each part."""

    kind: Kind
    place: str  # the name of the layout
    format: Format | None  # None while a puzzle is made, so that every format gets the same one
    job: Mapping[str, Any]  # the values, with those that the format cannot hold
    inputs: tuple[Path, ...] = ()  # the files that it reads

    @property
    def grid(self) -> GridOptions:
        return self.of(GridOptions)

    @property
    def sheet(self) -> SheetOptions:
        return self.of(SheetOptions)

    @property
    def inks(self) -> InkOptions:
        return self.of(InkOptions)

    @property
    def paint(self) -> PaintOptions:
        return self.of(PaintOptions)

    @property
    def style(self) -> str:
        return self.layout.style

    @cached_property
    def layout(self) -> "Layout":
        layout: Layout = LAYOUTS[self.place].layout(self, self.format)
        return layout

    @cached_property
    def stored(self) -> dict[str, Any]:
        """The job as a design keeps it: plain JSON, from which it can be drawn in any folder."""
        stored = {name: it for name, it in self.job.items() if name not in ("title", "seed")}
        for part in DRAWING:
            for name, option in declared(part).items():
                if name in self.values and (keep := option.metadata["kept"]):
                    stored[name] = keep(getattr(self.of(part), name))
        plain = {name: as_json(value) for name, value in sorted(stored.items())}
        return {name: it for name, it in plain.items() if it is not None} | {"layout": self.place}

    def with_values(self, **values: object) -> "Request":
        """With values that the product itself has settled on. None takes one back."""
        merged = {name: it for name, it in {**self.values, **values}.items() if it is not None}
        job = {name: it for name, it in {**self.job, **values}.items() if it is not None}
        return replace(self, values=merged, job=job)


@cache
def every_option() -> dict[str, Option]:
    return offered(GridOptions, BookOptions, *DRAWING, *(kind.options for kind in KINDS.values()))


def to_make(
    kind: Kind, flags: Mapping[str, object], preset: PathLike | None, suffix: str | None = None
) -> Request:
    """The request for a new puzzle. With a suffix, what that format cannot hold is refused."""
    flags = accepted(flags, (GridOptions, kind.options, *DRAWING))
    below = presets.layers(preset, every_option()) if preset else []
    if (command := top_value(below, "command")) not in (None, kind.command):
        raise LabyrinthError(
            f"The preset {preset} was saved for another job. Use it with `labyrinth {command}`."
        )
    return _reading(resolve(kind, below, flags, suffix), preset)


def to_draw(
    design: Design, flags: Mapping[str, object], preset: PathLike | None, suffix: str
) -> Request:
    """The request that draws a design as it was made, but for what the flags and preset say."""
    flags = accepted(flags, DRAWING)
    below = presets.layers(preset, every_option()) if preset else []
    if preset in LAYOUTS:  # It holds only that layout's defaults, which lie below the design.
        below, flags = [], {"layout": preset} | flags
    return _reading(resolve(KINDS[design.kind], below, flags, suffix, design), preset)


def resolve(
    kind: Kind,
    below: Sequence[Layer],
    flags: Mapping[str, object],
    suffix: str | None,
    design: Design | None = None,
    above: Sequence[Layer] = (),
) -> Request:
    """Settle the flags and the layers round them, or refuse them with advice that works."""

    def attempt(remedy: Remedy) -> tuple[Request, list[Conflict]]:
        changed = {name: it for name, it in {**flags, **remedy}.items() if it is not None}
        wanted = changed.pop(advice.OUTPUT, suffix)
        format = None if wanted is None else format_for(str(wanted), kind, KINDS.values())
        return _settled(kind, [*below, Layer("", changed, is_firm=True), *above], format, design)

    with notes.collected() as said:
        request, conflicts = attempt({})
    if conflicts:
        with notes.collected():
            raise advice.refusal(conflicts[0], lambda remedy: attempt(remedy)[1])
    notes.repeat(said)
    return request


def accepted(flags: Mapping[str, object], parts: Iterable[type]) -> dict[str, object]:
    """The flags that were given. One that none of these parts has is refused."""
    given = {
        name: value
        for name, value in flags.items()
        if not (value is None or (isinstance(value, tuple) and not value))
    }
    known = offered(*parts)
    for name in sorted(given.keys() - known.keys()):
        nearest = "Leave it out." if name in every_option() else suggestion(name, known)
        raise LabyrinthError(f"There is no option '{name}' here. {nearest}")
    return given


def _settled(
    kind: Kind, layers: list[Layer], format: Format | None, design: Design | None
) -> tuple[Request, list[Conflict]]:
    making = (GridOptions, kind.options) if design is None else ()
    options = declared(*making, *DRAWING)
    made_for = design.request.get("layout", "page") if design else None
    place, rules = _place(layers, made_for), rules_of(GridOptions, kind.options, *DRAWING)
    if design:
        layers = scope.less_what_it_says(design, layers, lambda: to_draw(design, {}, None, ".pdf"))
        kept = scope.kept_of(design, place, layers)
        layers = [Layer(THE_DESIGN, kept, is_settled=True), *layers]
        rules += scope.of_design(design, place)
    settings = Settings([*_defaults(place), *layers], options)
    settings.values["layout"] = place
    settings.apply([*scope.of_layout(place), *rules])
    job, sources = dict(settings.values), settings.sources
    if format:
        scope.of_format(settings, format, place, making=design is None)
    request = Request(
        job if design is None else settings.values,
        sources,
        frozenset(name for name in job if name not in sources and job[name] is not False),
        kind=kind,
        place=place,
        format=format if design else None,
        job={k: v for k, v in (design.request if design else {}).items() if k not in options} | job,
        inputs=tuple(presets.files_in(job, options)),
    )
    for name, reason in sorted(settings.idle.items()):
        request.idle(name, reason)
    return request, settings.conflicts


def _place(layers: Sequence[Layer], made_for: str | None) -> str:
    """The layout: the one that is named, or else the first that takes the site's options."""
    options, of_pages = offered(*DRAWING), offered(*LAYOUTS["page"].parts).keys()
    place, is_named = made_for or "page", False
    if place not in LAYOUTS:
        raise LabyrinthError(f"The design's layout is unknown. {suggestion(str(place), LAYOUTS)}")
    for source, values, is_firm, _ in layers:
        said = {it for it in values.keys() & options if not is_none(options[it], values[it])}
        of_site = said - of_pages - {"layout"}
        named = "layout" in said and parsed(options["layout"], values["layout"], source or None)
        if named:  # A preset for pages may still be given a wall's size.
            place, is_named = named, is_firm or named != "page"
        if is_named:
            continue
        if not of_site <= offered(*LAYOUTS[place].parts).keys():
            fitting = [it for it in LAYOUTS if of_site <= offered(*LAYOUTS[it].parts).keys()]
            place = fitting[0] if fitting else "field"
        elif place == made_for == "mural" and not of_site and said & scope.HANDOUT:
            place = "page"
    return place


@cache
def _defaults(place: str) -> list[Layer]:
    return presets.layers(place, every_option())


def top_value(layers: Sequence[Layer], key: str) -> Any:
    return next((layer.values[key] for layer in reversed(layers) if key in layer.values), None)


def _reading(request: Request, preset: PathLike | None) -> Request:
    if preset is None:
        return request
    return replace(request, inputs=(*request.inputs, presets.locate(preset)))


def recipe_digest(settings: Sequence[object], files: Iterable[Path]) -> str:
    """What a book or a hunt knows its earlier puzzles by, when it is made again.

    Files count by their contents, so that the job can move, and a redrawn mask shows.
    """
    pictures = sorted(stamps.digest(read_bytes(it, limits.MAX_PICTURE_BYTES)) for it in files)
    return stamps.digest(json.dumps(as_json([*settings, pictures]), sort_keys=True))


def as_json(value: object) -> object:
    """None for a value that JSON cannot hold, such as a picture in memory."""
    if isinstance(value, os.PathLike):
        return Path(value).name
    if isinstance(value, Mapping):
        return {str(key): as_json(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    if isinstance(value, list | tuple):
        items = list(map(as_json, value))
        return None if None in items else items
    if hasattr(value, "item") and not getattr(value, "ndim", 0):  # one of numpy's numbers
        return value.item()
    return value if isinstance(value, str | int | float) else None
