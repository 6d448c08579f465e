"""What was asked for, resolved once from the flags, the preset and the design's own site."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from labyrinth.base.files import PathLike
from labyrinth.base.options import Choices, build
from labyrinth.jobs import applies, presets
from labyrinth.kinds import KINDS
from labyrinth.layout import DRAWING, LAYOUTS, LOOK, SHAPE, SIZES, WIDTHS, LayoutChoice
from labyrinth.layout.common.paint_options import PaintOptions
from labyrinth.model.design import Design
from labyrinth.model.format import Format
from labyrinth.model.kind import Kind
from labyrinth.model.options import GridOptions

if TYPE_CHECKING:
    from labyrinth.layout.common.base import Layout


@dataclass(frozen=True, kw_only=True)
class Request(Choices):
    kind: Kind
    place: str  # the layout's name
    format: Format | None  # None while nothing is to be written
    inputs: tuple[Path, ...]

    @cached_property
    def layout(self) -> "Layout":
        layout: Layout = LAYOUTS[self.place].layout(self, self.format)
        return layout

    @property
    def target(self) -> Format:
        assert self.format is not None
        return self.format

    @property
    def site(self) -> dict[str, str]:
        """The wall or field that a design is made for, to be stored in it."""
        recorded = LAYOUTS[self.place].recorded
        values = {**self.values, **self.layout.recorded}
        site = {name: _typed(name, values[name]) for name in sorted(recorded) if name in values}
        return {"layout": self.place} | site if recorded else {}

    @property
    def look(self) -> dict[str, Any]:
        """The picture and colours that a design is made with, to be stored in it."""
        paint = self.of(PaintOptions)
        if not (paint.tone or paint.palette):
            return {}
        look = {name: self.values[name] for name in LOOK if name in self.values}
        return {name: it for name, it in (look | {"tone": paint.tone}).items() if it is not None}

    def with_site(self, site: Mapping[str, Any]) -> "Request":
        """With what was found out about the site while the puzzle was made."""
        found = {name: site[name] for name in ("ground", "boundary") if name in site}
        sources = dict.fromkeys(found.keys() - self.flags, "the design")
        return replace(self, values={**self.values, **found}, sources={**self.sources, **sources})

    def reading(self, path: PathLike) -> "Request":
        return replace(self, inputs=(*self.inputs, Path(path)))


def to_make(
    kind: Kind, flags: Mapping[str, object], preset: PathLike | None, suffix: str | None
) -> Request:
    return _resolve(kind, flags, preset, suffix, None)


def to_draw(
    design: Design, flags: Mapping[str, object], preset: PathLike | None, suffix: str
) -> Request:
    return _resolve(KINDS[design.kind], flags, preset, suffix, design.settings)


def _resolve(
    kind: Kind,
    flags: Mapping[str, object],
    preset: PathLike | None,
    suffix: str | None,
    stored: Mapping[str, Any] | None,
) -> Request:
    parts = DRAWING if stored is not None else (GridOptions, kind.options, *DRAWING)
    flags = applies.accepted(flags, parts)
    format = None if suffix is None else applies.format_for(kind, suffix)
    chosen = build(LayoutChoice, flags).layout
    if not (chosen or preset) and format and set(format.writers) == {"survey"}:
        chosen = "field" if stored and stored.get("layout") == "field" else None
    source = presets.locate(preset or chosen or _implied(flags))
    values = presets.laid_over(presets.load(source), flags)
    sources = dict.fromkeys(values.keys() - flags.keys(), f"the preset {preset}")
    stated = Choices(values, sources).of(LayoutChoice).layout
    place = chosen or (stated if stated not in (None, "page") else _implied(values))
    if stored and stored.get("layout") == place:
        # A layout's own preset holds only defaults, which give way to the design's site.
        site = _recalled(stored, place, flags if source == presets.locate(place) else values)
        values, sources = values | site, sources | dict.fromkeys(site, "the design")
    if stored and PaintOptions in LAYOUTS[place].parts and stored.keys() & LOOK[:2]:
        unsaid = (stored.keys() & LOOK) - values.keys()
        unsaid -= {"background"} if values.keys() & {"plotter", "outlines"} else set()
        values |= {name: stored[name] for name in unsaid}
        sources |= dict.fromkeys(unsaid, "the design")
    request = Request(
        values,
        sources,
        kind=kind,
        place=place,
        format=format,
        inputs=(source, *presets.files_in(values)),
    )
    applies.check(request, place, format, making=stored is None)
    return request


def _implied(values: Mapping[str, object]) -> str:
    fitting = (name for name in reversed(LAYOUTS) if values.keys() & LAYOUTS[name].implied_by)
    return next(fitting, "page")


def _recalled(stored: Mapping[str, Any], place: str, said: Mapping[str, Any]) -> dict[str, Any]:
    """What is left unsaid of the wall or field that the design was made for."""
    site = {name: stored[name] for name in LAYOUTS[place].recorded if name in stored}
    changed = {name for name in said if _typed(name, said[name]) != site.get(name)}
    if changed & {*SIZES}:
        lost = {*SIZES, *SHAPE}
    else:
        lost = {*SIZES} if changed & {*WIDTHS} and not site.keys() & {*SHAPE} else set()
    return {name: value for name, value in site.items() if name not in said and name not in lost}


def _typed(name: str, value: object) -> str:
    if not isinstance(value, list | tuple):
        return str(value)
    return ",".join(map(str, value)) if name == "origin" else json.dumps(value, default=str)
