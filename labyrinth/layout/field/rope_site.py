"""Where a figure of one fixed shape lies in a field, and how wide its path and walls are.

Size, path and wall set each other. What was said most directly holds: a flag before a preset, and
a preset before the design's own record. The rest gives way. Millimetres.
"""

import math
from typing import NamedTuple

import numpy as np
from shapely.ops import polylabel

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Choices, flag_name
from labyrinth.base.units import INCH
from labyrinth.geometry import curves
from labyrinth.layout.common.extent import ClearanceOptions
from labyrinth.layout.common.ground import Placement
from labyrinth.layout.field.land import Land
from labyrinth.layout.field.site import Site
from labyrinth.model.drawing import Ropework

# Neither gives way below these: one foot after the other, and a strip of tape.
_LEAST_PATH, _LEAST_WALL = 300.0, 50.0
_SIZES = ("width", "height", "boundary", "pitch")
_SLACK = 0.01


class Laid(NamedTuple):
    land: Land
    at: Placement
    path_width: float
    wall_width: float
    extent: tuple[float, float]  # of the figure, to the outside of its walls


class _Room(NamedTuple):
    """A length that must hold so many paths and walls."""

    length: float
    paths: float
    walls: float

    def spare(self, path: float, wall: float) -> float:
        return self.length - self.paths * path - self.walls * wall


def lay(rope: Ropework, site: Site, choices: Choices) -> Laid:
    for name in sorted(choices.values.keys() & {"gate", "exit_within"}):
        raise LabyrinthError(
            f"This labyrinth has one path and one way in, so {flag_name(name)} cannot apply. "
            "Leave it out; --bearing turns the entrance."
        )
    lines = curves.flattened(np.concatenate([rope.walls, rope.rim, rope.path]), 32)
    points = lines[:, :4].reshape(-1, 2)
    low, high = points.min(axis=0), points.max(axis=0)
    middle, spans = (low + high) / 2, (high - low).round(3).tolist()
    border = 2 * (choices.of(ClearanceOptions).clearance or 0)
    sides, needs, spot = site.asked, spans, None
    if site.field.boundary:  # It gets the largest circle that the land holds.
        shape = site.land(0, 0).shape
        spot = polylabel(shape, math.sqrt(shape.area) / 2000)
        sides = (2 * shape.boundary.distance(spot),) * 2
        needs = [2 * float(np.hypot(*(points - middle).T).max())] * 2
    rooms = [_Room(side - border, n, n + 1) for side, n in zip(sides, needs, strict=True) if side]
    path, wall = _widths(site, choices, rooms)
    pitch = path + wall
    if any(room.spare(path, wall) < -_SLACK for room in rooms):
        raise _too_small(site, rooms, [n * pitch + wall + border for n in needs], path, wall)
    across, down = (span * pitch + wall for span in spans)
    width, height = sides[0] or _up(across + border, site), sides[1] or _up(down + border, site)
    x, y = np.array(spot.coords[0] if spot else (width / 2, height / 2)) - middle * pitch
    return Laid(site.land(width, height), Placement(pitch, x, y), path, wall, (across, down))


def _widths(site: Site, choices: Choices, rooms: list[_Room]) -> tuple[float, float]:
    def weight(name: str) -> int:
        source = choices.sources.get(name)
        return (name in choices.values) * (3 if not source else 1 if source == "the design" else 2)

    path, wall, pitch = (
        float(site.field.path_width),
        float(site.field.wall_width),
        site.extent.pitch,
    )
    rooms = [_Room(pitch, 1, 1)] if pitch else rooms
    size, step = max(map(weight, _SIZES)), _step(site)
    path_holds, least_path = weight("path_width") >= size, min(path, _LEAST_PATH)
    if weight("wall_width") < max(size, weight("path_width")):
        kept = path if path_holds else least_path
        most = (
            [path]
            if path_holds
            else [wall * it.length / (it.length - it.spare(path, wall)) for it in rooms]
        )
        most += [room.spare(kept, 0) / room.walls for room in rooms]
        if wall > max(min(most), 2 * INCH):
            wall = max(_down(min(most), step), _up(_LEAST_WALL, site))
    if not path_holds:
        widest = min(room.spare(0, wall) / room.paths for room in rooms)
        path = max(least_path, widest if pitch else _down(widest, step))
    if pitch and pitch < path + wall - _SLACK:
        raise LabyrinthError(
            f"A pitch of {site.say(pitch)} cannot hold a path of {site.say(path)} and a wall of "
            f"{site.say(wall)}. Use --pitch {site.say(path + wall)} or more."
        )
    return path, pitch - path if pitch else wall


def _too_small(
    site: Site, rooms: list[_Room], needed: list[float], path: float, wall: float
) -> LabyrinthError:
    width, height = (site.say(_up(side, site)) for side in needed)
    need = f"a clear circle {width} across" if site.field.boundary else f"{width} by {height}"
    widest = _down(min(room.spare(0, wall) / room.paths for room in rooms), _step(site))
    may_narrow = widest >= _LEAST_PATH / 2 and not site.extent.pitch
    other = f"--path-width {site.say(widest)}" if may_narrow else "fewer --circuits"
    return LabyrinthError(
        f"The ground is too small: with paths of {site.say(path)} and walls of {site.say(wall)}, "
        f"this labyrinth needs {need}. Enlarge it, or use {other}."
    )


def _step(site: Site) -> float:
    return INCH / 4 if site.imperial else 5.0


def _down(length: float, step: float) -> float:
    return math.floor(length / step + 1e-6) * step


def _up(length: float, site: Site) -> float:
    return -_down(-length, site.tape_step)
