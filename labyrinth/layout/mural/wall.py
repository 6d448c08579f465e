"""A wall's true shape, in millimetres from its top left corner."""

from functools import partial

import numpy as np
import shapely

from labyrinth.base import notes
from labyrinth.base.arrays import Array
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import Size
from labyrinth.base.units import describe, roughly
from labyrinth.geometry import regions
from labyrinth.geometry.regions import Region
from labyrinth.layout.common import ground
from labyrinth.layout.common.art import Art
from labyrinth.layout.common.ground import Placement
from labyrinth.layout.common.labels import Allows
from labyrinth.layout.mural.options import MuralOptions
from labyrinth.model.document import Box, Strokes, Text
from labyrinth.model.drawing import Frame
from labyrinth.model.kind import Grain, Plot

_ANKLES = 350.0  # Nobody starts a line so low, if there is room higher up.
# A bare place is no mere nook if it has this share of the wall's area, or of its height.
_BARE_AREA, _BARE_HEIGHT = 0.03, 0.3
_ART_GAP = 0.008  # of the wall's shorter side
_INK = 0.3  # the most that a line reaches beyond its centre, in tiles


class Wall:
    def __init__(
        self, width: float, height: float, mural: MuralOptions, clearance: float, mask: str | None
    ) -> None:
        self.size, self.whole = (width, height), shapely.box(0, 0, width, height)
        self.shape = ground.recorded(mask) if mask else self.whole
        self.is_masked, self.height = bool(mask), height
        low, self.reach = mural.reach or (0.0, 0.0)
        self.imperial = any(getattr(side, "imperial", False) for side in self.size)
        self.skirting = shapely.box(-width, height - low, 2 * width, 2 * height) if low else None
        boxes = []
        for number, (left, bottom, across, up) in enumerate(mural.opening, start=1):
            if left + across > width + 0.5 or bottom + up > height + 0.5:
                size = " by ".join(describe(side, left.imperial) for side in (width, height))
                raise LabyrinthError(
                    f"Opening {number} runs off the wall, which is {size}. Give --opening LEFT "
                    "BOTTOM WIDTH HEIGHT, measured from the wall's bottom left corner."
                )
            boxes.append(shapely.box(left, height - bottom - up, left + across, height - bottom))
        self.openings = shapely.union_all(boxes)
        self.surface = self.shape.difference(self.openings)
        self.paintable = self.surface.buffer(-clearance, join_style="mitre")
        if self.surface.is_empty:
            raise LabyrinthError("The openings leave nothing of the wall. Check their sizes.")
        if self.paintable.is_empty:
            raise LabyrinthError("--clearance leaves nothing of the wall. Lower it.")
        self.surface, self.paintable = map(self._above_skirting, (self.surface, self.paintable))
        if self.paintable.is_empty:
            raise LabyrinthError("--reach begins above the wall, and leaves nothing. Lower it.")

    def keep_clear_of(self, art: Art) -> None:
        """As of a door, but the wall under it is still there to paint."""
        gap = _ART_GAP * min(self.size)
        room, boxes = art.room(Box(0, 0, *self.size), gap), art.boxes
        taken = [shapely.box(it.x, it.y, it.right, it.bottom) for it in boxes]
        if any(it.difference(self.surface).area > 0.01 * it.area for it in taken):
            notes.warn("a box of --art lies over an opening, or off the wall's painted part.")
        if boxes or art.is_framed:
            covered = shapely.union_all(taken).buffer(gap, join_style="mitre")
            self.paintable = self._within(room).difference(covered)
        if self.paintable.is_empty:
            raise LabyrinthError("--art leaves nothing of the wall. Give it smaller boxes.")

    @property
    def bounds(self) -> Box:
        return Box.between(*self.paintable.bounds)

    def allows(self, at: Placement, room: Box) -> Allows:
        """Where labels may go: on the wall, above the caption, and within reach."""
        too_high = max(0, self.height - self.reach - room.y) if self.reach else 0
        free = at.to_grid(self._within(room.inset(top=min(too_high, room.height))))
        shapely.prepare(free)
        return lambda bounds: bool(free.contains(shapely.box(*bounds)))

    def unlabelled(self, frame: Frame, at: Placement, room: Box) -> list[tuple[float, float]]:
        """The ends that have no room for a label straight ahead."""
        allows = self.allows(at, room)
        ahead = ((end, end.x + end.dx, end.y + end.dy) for end in frame.ends if end.dx or end.dy)
        return [
            (end.x, end.y)
            for end, x, y in ahead
            if not allows((x - 0.2, y - 0.2, x + 0.2, y + 0.2))
        ]

    def check(self, frame: Frame, lines: Array, at: Placement) -> None:
        """Refuse a design that was made for another wall."""
        points = np.concatenate([lines[:, 0:2], lines[:, 2:4], frame.rim[:, 0:2]])
        tips = [at.y + end.y * at.pitch for end in frame.ends]
        if not ground.holds(at.to_grid(self.paintable), points, 0).all():
            fault = "run over an opening or the art, or too near an edge"
        elif self.reach and min(tips) < self.height - self.reach:
            fault = "end above --reach"
        else:
            return
        raise LabyrinthError(
            f"This puzzle's lines would {fault}. Make a new one for this wall, and leave the "
            "placing of its ends to the wall."
        )

    def landmarks(self, size: Size, at: Placement) -> Array:
        """The outlines of all that is not wall, in grid units, where they lie among the tiles."""
        others = at.to_grid(self.whole.difference(self.surface))
        return regions.outline(others.intersection(shapely.box(0, 0, *size)))

    def background(self, sheet: Box, colour: str, captions: list[Text]) -> Strokes:
        """A figure with no room on it for its captions stands on a whole rectangle."""
        bleed = (sheet.width - self.size[0]) / 2
        outer = shapely.Polygon(self.shape.exterior).buffer(bleed, join_style="mitre")
        if not all(shapely.contains_xy(outer, it.x - bleed, it.y - bleed) for it in captions):
            painted = self.whole.buffer(bleed, join_style="mitre")
        else:
            painted = outer.difference(regions.holes(self.shape))
        painted = self._above_skirting(painted.difference(self.openings))
        return Strokes(regions.outline(painted), 0, colour, x=bleed, y=bleed, filled=True)

    def plot(self, grain: Grain, size: Size, at: Placement, room: Box, border: float) -> Plot:
        """`border` is what the rim and its labels need outside the tiles."""
        reach = max(grain.overhang, 0)
        lines = at.to_grid(self.paintable).buffer(-_INK)
        if self.is_masked:  # Endpoints follow a mask's outline, so labels need room all along it.
            shell = at.to_grid(shapely.Polygon(self.shape.exterior))
            lines = lines.intersection(shell.buffer(reach - border / at.pitch))
        label = border / at.pitch - reach
        ends = at.to_grid(self._within(room)).buffer(-0.9 * label)
        highest = (self.height - self.reach - at.y) / at.pitch
        if self.reach:
            top = highest + 0.45 * label
            ankles = self.height - min(_ANKLES, self.reach / 3) if grain.in_bays else np.inf
            bottom = min((ankles - at.y) / at.pitch, 1e9)
            ends = ends.intersection(shapely.box(-1e9, top, 1e9, bottom))
        inside = ground.tiles_in(lines, size, reach)
        return Plot(
            inside,
            holds=partial(ground.holds, lines),
            room=lines,
            may_end=lambda points: ground.holds(ends, points, 0),
            strict=True,
            outline=lines.intersection(shapely.box(0, 0, *size)).buffer(0)
            if grain.outlined
            else None,
            reach=highest if self.reach else None,
            covers=self._covered(inside, at, room, border),
        )

    def _covered(self, inside: Array, at: Placement, room: Box, border: float) -> float:
        """The share of the wall that has tiles near it. Warns of each part that has none."""
        tiles = regions.traced(255.0 * inside, (0, 0, inside.shape[1], inside.shape[0]))
        near = tiles.buffer(border / at.pitch + 1.5, join_style="mitre")
        wall = at.to_grid(self._within(room)).buffer(-0.5).buffer(0.5, join_style="mitre")
        bare = [
            part
            for part in shapely.get_parts(wall.difference(near))
            if part.area > _BARE_AREA * wall.area
            or (part.bounds[3] - part.bounds[1]) * at.pitch > _BARE_HEIGHT * room.height
        ]
        for part in bare:
            left, right = (roughly(at.x + x * at.pitch, self.imperial) for x in part.bounds[::2])
            notes.warn(
                f"between {left} and {right} from the left, part of the wall is too narrow for "
                "these tiles, and is left bare. A smaller --pitch would fill more of it."
            )
        return float(1 - sum(part.area for part in bare) / (wall.area or 1))

    def _above_skirting(self, region: Region) -> Region:
        return region.difference(self.skirting) if self.skirting else region

    def longest_run(self, strip: Box, least: float) -> Box:
        """The widest part of a strip that lies wholly on the wall, or else clear of openings."""
        band = shapely.box(strip.x, strip.y, strip.right, strip.bottom)
        for taken in (band.difference(self.paintable), band.intersection(self.openings)):
            parts = shapely.get_parts(taken)
            spans = shapely.bounds(parts[shapely.area(parts) > 1e-3])
            posts = shapely.box(spans[:, 0], strip.y - 1, spans[:, 2], strip.bottom + 1)
            runs = shapely.get_parts(band.difference(shapely.union_all(posts)))
            left, _, right, _ = max(runs, key=lambda run: run.area, default=band.centroid).bounds
            if right - left >= least:
                break
        return strip._replace(x=left, width=right - left)

    def free_square(self, room: Box) -> Box:
        """The largest square of the room that is all wall, and whose foot is within reach."""
        free, least, most = self._within(room), 0.0, min(room.width, room.height)
        found = Box(0, 0, 0, 0)
        while most - least > 0.5:
            side = (least + most) / 2
            centres = free.buffer(-side / 2, join_style="mitre")
            if self.reach:  # The label at its foot takes up to a fifth of it.
                top = self.height - self.reach - 0.3 * side
                centres = centres.intersection(shapely.box(0, top, *self.size))
            if centres.area:
                x, y = (
                    max(shapely.get_parts(centres), key=shapely.area).point_on_surface().coords[0]
                )
                least, found = side, Box(x - side / 2, y - side / 2, side, side)
            else:
                most = side
        if not least:
            raise LabyrinthError(
                "The wall has no room for this figure within reach. Raise --reach."
            )
        return found

    def _within(self, box: Box) -> Region:
        return self.paintable.intersection(shapely.box(box.x, box.y, box.right, box.bottom))
