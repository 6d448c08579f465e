"""A field's measurements in words, for its plan and for the terminal."""

import math
from collections.abc import Mapping
from functools import partial

from labyrinth.base.units import FOOT
from labyrinth.layout.field.site import Site
from labyrinth.model.survey import Survey
from labyrinth.text import words
from labyrinth.text.words import say, say_count

WALKING_METRES_A_MINUTE = 60


def told(
    report: Mapping[str, float], survey: Survey, site: Site, sheets: tuple[int, int]
) -> list[str]:
    field, imperial = site.field, site.imperial

    def exactly(millimetres: float) -> str:
        return words.length(millimetres, imperial)

    about = partial(rounded, imperial=imperial)
    sides = report["width_mm"], report["height_mm"]
    width, height = (about(side / 1000) if field.boundary else exactly(side) for side in sides)
    wall = max(field.wall_width, report["least_wall_mm"] // site.tape_step * site.tape_step)
    area = report["cut_area_m2"]
    cut = (
        say("{area:,.0f} sq ft", area=area / (FOOT / 1000) ** 2)
        if imperial
        else say("{area:,.0f} sq m", area=area)
    )
    said = [
        say(
            "Field: {width} by {height}; grid squares {pitch}, paths {path}, walls {wall} or more.",
            width=width,
            height=height,
            pitch=exactly(report["pitch_mm"]),
            path=exactly(field.path_width),
            wall=exactly(wall),
        ),
        say_count(
            "Totals: {length} of path, {area} cut, {stakes:,} stakes, "
            "{count} minute to walk it all at {pace} a minute.",
            "Totals: {length} of path, {area} cut, {stakes:,} stakes, "
            "{count} minutes to walk it all at {pace} a minute.",
            math.ceil(report["walking_minutes"]),
            length=about(report["path_length_m"]),
            area=cut,
            stakes=len(survey.stakes),
            pace=about(WALKING_METRES_A_MINUTE),
        ),
        say(
            "Path edges, for tape or fencing: {edges}. Mowing route: {route}. "
            "Stake-out sheets: {across} across, {down} down.",
            edges=about(sum(outline.length for outline in survey.outlines)),
            route=about(survey.mowing_length),
            across=sheets[0],
            down=sheets[1],
        ),
        say("Longest walk out: {length}.", length=about(report["longest_walk_out_m"])),
    ]
    if survey.escapes:
        uses = say(
            "Emergency exits: {exits}; passages: {passages}. Rope them off, and sign them.",
            exits=report["exits"],
            passages=len(survey.escapes),
        )
        said[-1] = words.sentences(said[-1], uses)
    if count := report["crossings"]:
        said.append(
            say("To build as bridges: {count}, listed as X1 onwards.", count=count)
            if field.crossings == "bridge"
            else say(
                "To build as straight-on crossings: {count}, listed as X1 onwards.", count=count
            )
        )
    return [*said, *located(survey)]


def rounded(metres: float, imperial: bool) -> str:
    unit = FOOT if imperial else 1000
    count = 1000 * metres / unit
    return words.length(round(count, 0 if count > 20 else 1) * unit, imperial)


def located(survey: Survey) -> list[str]:
    if not survey.anchor:
        return []
    degrees = (survey.anchor.latitude, survey.anchor.longitude)
    return [
        say(
            "Top left corner: {position} (WGS84); up is {bearing:g}° from north.",
            position=", ".join(f"{round(it, 7) + 0:.7f}".rstrip("0").rstrip(".") for it in degrees),
            bearing=survey.bearing,
        )
    ]
