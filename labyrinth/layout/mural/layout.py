"""A mural: the artwork at true size, on one sheet or in panels."""

import math
from bisect import bisect
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.inks import Ink
from labyrinth.base.options import Choices, Size
from labyrinth.base.units import INCH, LEAST_LINE, LEAST_PATH, LEAST_TYPE, LONGEST_PDF_SIDE
from labyrinth.geometry import curves
from labyrinth.layout.common import machine, typeset
from labyrinth.layout.common.art import Art, credit
from labyrinth.layout.common.base import Composition, Layout
from labyrinth.layout.common.figure import Figure, Sizing, TooSmall, fit, pinned
from labyrinth.layout.common.options import ExtentOptions
from labyrinth.layout.mural import paint, panels
from labyrinth.layout.mural.options import MuralOptions
from labyrinth.layout.mural.plan import Plan
from labyrinth.model.body import Solution
from labyrinth.model.design import Design
from labyrinth.model.document import WHITE, Box, Document, Group, Item, Sheet, Strokes, Text
from labyrinth.model.drawing import Frame, Wording
from labyrinth.model.format import Format
from labyrinth.model.kind import Grain, Plot
from labyrinth.text import fonts, words
from labyrinth.text.words import say

if TYPE_CHECKING:
    from labyrinth.base.arrays import Array
    from labyrinth.layout.common.ground import Placement
    from labyrinth.layout.mural.wall import Wall
    from labyrinth.model.silhouette import Silhouette

_USUAL_WALL = 3000.0, 2400.0
_TILES_A_SHORT_SIDE = 40
_DISTANCES_A_TILE = 50  # A tile then spans about a degree, as on a page in the hand.
_MOST_TILES_A_SIDE = 250
_LEAST_WALL = 1000.0  # Anything shorter is a poster or a card.
_HIGHEST_WALL = 6000.0
_BORDER_ROWS = 3.5  # what labels take above and below the tiles, together
_REDUCTIONS = (1, 2, 4, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
_LISTED_OPENINGS = 8
_CUT_CONTOUR = Ink((0, 1, 0, 0), "CutContour")  # the name by which cutters know an edge


class Mural(Layout):
    is_painted = True

    def __init__(self, choices: Choices, format: Format | None) -> None:
        super().__init__(choices, format)
        extent, mural = choices.of(ExtentOptions), choices.of(MuralOptions)
        self.extent, self.mural = extent, mural
        distance = mural.viewing_distance
        self.pitch = extent.pitch or (distance / _DISTANCES_A_TILE if distance else None)
        self.imperial = any(
            given and given.imperial for given in (extent.width, extent.height, extent.pitch)
        )
        self.is_cut_up = bool(mural.panels or mural.roll)
        if self.is_cut_up:
            panels.checked_overlap(mural)
        self.is_shaped = bool(mural.opening or mural.reach or extent.clearance or extent.ground)
        self.is_shaped |= bool(self.options.art)
        is_sized = self.is_shaped or bool(extent.width and extent.height)
        self.is_wall = is_sized and max(self._sides(1)) >= _LEAST_WALL
        # A viewing distance only suggests a pitch, which gives way to a door or a figure.
        self.has_fixed_grid = bool(
            extent.pitch and (extent.width or extent.height or self.is_shaped)
        )

    @cached_property
    def wall(self) -> "Wall":
        from labyrinth.layout.mural.wall import Wall

        width, height = self._sides(_USUAL_WALL[0] / _USUAL_WALL[1])
        wall = Wall(width, height, self.mural, self.extent.clearance or 0, self.extent.ground)
        wall.keep_clear_of(Art(self.options.art, Box(0, 0, width, height)))
        return wall

    @property
    def sides(self) -> tuple[float, float]:
        return self.wall.size

    def grid(self, grain: Grain, aspect: float | None) -> Size:
        usual = _USUAL_WALL[0] / _USUAL_WALL[1]
        width, height = self._sides(usual if self.is_shaped else aspect or usual)
        pitch, room = self.pitch or _usual_pitch(width, height), self._room(width, height)
        if grain.rows and self.is_wall and not self.pitch:
            top = max(room.y, height - self.mural.reach.high) if self.mural.reach else room.y
            pitch = max(pitch, min(room.bottom - top, room.width) / (grain.rows + _BORDER_ROWS))
        border = 2 * self._border(width, height, pitch, grain.overhang)
        cols, rows = (int((side - border) // pitch) for side in (room.width, room.height))
        if min(cols, rows) < 1:
            raise LabyrinthError(
                f"Tiles of {self._say(pitch)} and their labels do not fit on {self._say(width)} by "
                f"{self._say(height)}. Lower --pitch or enlarge the artwork."
            )
        return cols, rows

    def finer(self, growth: float) -> str:
        return f"--pitch {max(1, math.floor((self.pitch or 0) / growth))}mm"

    def ground_from(self, mask: "Silhouette") -> str | None:
        from labyrinth.layout.common import ground

        width, height = self.extent.width, self.extent.height
        return ground.from_mask(mask, width, height) if width and height else None

    def plot(self, grain: Grain, size: Size) -> Plot:
        width, height = self.wall.size
        at, room = self._placement(size, grain.overhang), self._room(width, height)
        border = self._border(width, height, at.pitch, grain.overhang)
        return self.wall.plot(grain, size, at, room, border)

    def unserved(self, blank: Design, plot: Plot) -> list[tuple[float, float]]:
        if not self.is_shaped:
            return []
        frame = blank.frame(self.style)
        at, room = self._placement(blank.size, frame.overhang), self._room(*self.wall.size)
        return self.wall.unlabelled(frame, at, room)

    def landmarks(self, design: Design) -> "Array | None":
        if not self.is_shaped:
            return None
        at = self._placement(design.size, design.frame(self.style).overhang)
        return self.wall.landmarks(design.size, at)

    def placed(self, design: Design) -> tuple[Figure, Box]:
        width, height, figure, _ = self._arrange(design)
        return figure, Box(self.inks.bleed, self.inks.bleed, width, height)

    def check(self, design: Design) -> tuple[float, float]:
        width, height, figure, _ = self._arrange(design)
        if design.frame(self.style).ropework:
            self._check_floor(width, figure)
        width, height = width + 2 * self.inks.bleed, height + 2 * self.inks.bleed
        if self.is_cut_up:
            panels.cut(width, height, self.mural)
        return width, height

    def _check_floor(self, width: float, figure: Figure) -> None:
        """A labyrinth that is larger than any wall, and is given no height, is meant for feet."""
        from labyrinth.layout.common.ground import smaller_walk

        said, path = self.choices.typed, figure.pitch * (1 - figure.line)
        is_floor = "width" in said and not (said & {"height", "layout"} or self.is_shaped)
        if is_floor and width > _HIGHEST_WALL and path < LEAST_PATH:
            growth = 1.02 * LEAST_PATH / path
            needed = self._say(math.ceil(growth * width / 100) * 100)
            raise LabyrinthError(
                f"A path of {self._say(round(path))} is too narrow to walk: this labyrinth needs "
                f"{needed}. For a picture add --layout mural. To walk it, enlarge it, or use "
                f"{smaller_walk(width / figure.pitch / growth)}."
            )

    def compose(self, design: Design, solution: Solution | None = None) -> Composition:
        width, height, figure, captions = self._arrange(design)
        bleed = self.inks.bleed
        whole = Box(0, 0, width + 2 * bleed, height + 2 * bleed)
        drawing = self._drawing(design, figure, solution, whole)
        ink, ground = self.inks.ink, self.inks.background
        art = Art(self.options.art, whole.shrunk(bleed), bleed)
        items = figure.layers(
            drawing, captions, whole, self.inks, art.items(ink, ground, self.by_machine)
        )
        if ground and self._is_cut_to_shape:
            texts = [it for it in captions if isinstance(it, Text)]
            items = self.wall.background(whole, ground, texts), *items[1:]
        reduction = self._reduction(max(whole.width, whole.height))
        artwork = Sheet(whole.width, whole.height, items, bleed, reduction)
        surface = self.wall.surface.area if self.is_shaped else width * height
        report, paint_lines, tins = paint.estimate(
            figure, drawing, art, self.inks, surface / 1e6, self.imperial
        )
        line = figure.line * figure.pitch
        report |= {"width_mm": width, "height_mm": height}
        report |= {"pitch_mm": round(figure.pitch, 6), "line_width_mm": round(line, 3)}
        notes = [
            f"Artwork: {self._say(width)} by {self._say(height)}; "
            f"tiles {self._say(figure.pitch)}, lines {self._say(round(line, 1))} wide.",
            *paint_lines,
        ]
        plan, cutting = self._plan(design, artwork, figure.pitch), None
        if self.is_cut_up:
            cutting, sheets = self._cut(plan, design.id)
            reduction = cutting.reduction
            report |= {"panels": cutting.report()}
        else:
            sheets = self._whole(plan)
            report |= figure.report(reduction)
        with words.speaking("en"):
            if cutting:
                notes.append(cutting.summary(self.imperial))
            elif reduction > 1:
                notes.append(panels.print_advice(reduction))
        # The artwork carries no scale, so the file's title does: viewers show it above the page.
        scale = panels.print_advice(reduction) if reduction > 1 else ""
        document = Document(tuple(sheets), words.joined(plan.title, scale))
        # A file that only a machine reads goes with a plan that has been made before.
        pages = partial(self._plan_pages, design, plan, cutting, tins, line)
        return Composition(
            document,
            report | {"scale": reduction},
            notes,
            plan=pages if cutting or not self.by_machine else None,
        )

    @property
    def _is_paged(self) -> bool:
        return self.format is None or "pages" in self.format.offers

    def _whole(self, plan: Plan) -> list[Sheet]:
        """The artwork in one piece. In a PDF, each colour's stencil has a page."""
        if not self.by_machine:
            return [plan.artwork]
        sheet, edge = machine.converted(plan.artwork, self.inks), self._edge(plan)
        has_colours = len(machine.by_colour(plan.artwork, self.inks)) > 1
        has_stencils = self._is_paged and self.inks.outlines and has_colours
        pages = [(layer,) for layer in sheet.items] if has_stencils else [sheet.items]
        edges = [Group((edge,), "edge")] if edge else []
        return [replace(sheet, items=(*layers, *edges)) for layers in pages]

    def _cut(self, plan: Plan, puzzle_id: str) -> tuple[panels.Cutting, list[Sheet]]:
        artwork = plan.artwork
        cutting = panels.cut(artwork.width, artwork.height, self.mural)
        cutting = replace(cutting, reduction=self._reduction(max(cutting.paper[1:])))
        if self.by_machine:
            cutting, sheets = panels.for_machine(
                artwork, self._edge(plan), cutting, puzzle_id, self.inks, self._is_paged
            )
        else:
            cutting, sheets = panels.printed(artwork, cutting, puzzle_id)
        if self._is_paged:
            paper = None if cutting.strips else cutting.paper
            return cutting, [plan.assembly_map(cutting, paper), *sheets]
        return cutting, [panels.end_to_end(sheets)]

    def _edge(self, plan: Plan) -> Strokes | None:
        """Where a cutter parts the artwork from its sheet, if that is not the sheet's own edge."""
        bleed = self.inks.bleed
        if self.inks.plotter or not (bleed or self._is_cut_to_shape):
            return None
        from labyrinth.geometry import regions

        rings = regions.outline(self.wall.surface) if self.is_shaped else plan.outline
        return Strokes(rings, LEAST_LINE, _CUT_CONTOUR, x=bleed, y=bleed, joined=True)

    @property
    def _is_cut_to_shape(self) -> bool:
        return self.is_shaped and not self.wall.surface.equals(self.wall.whole)

    def _plan(self, design: Design, artwork: Sheet, pitch: float) -> Plan:
        outline = Box(0, 0, artwork.width - 2 * artwork.bleed, artwork.height - 2 * artwork.bleed)
        rings = outline.outline(), curves.segments([])
        if self.is_shaped:
            from labyrinth.geometry import regions

            shape = self.wall.shape
            rings = regions.outline(shape), regions.outline(shape & self.wall.openings)
        is_bare = self._is_cut_to_shape and self.inks.background  # That paints its own shape.
        plaster = WHITE if is_bare else self.inks.ground
        puzzle = say("Puzzle {id}", id=design.id) if "id" not in self.options.omit else ""
        title = words.one_line(design.wording().title)
        return Plan(artwork, *rings, pitch, plaster, title, puzzle, self.imperial)

    def _plan_pages(
        self,
        design: Design,
        plan: Plan,
        cutting: panels.Cutting | None,
        tins: list[paint.Tin],
        line: float,
    ) -> Document:
        """The same whichever format the artwork is in, since files of one name share it."""
        length = partial(words.length, imperial=self.imperial)
        longest = max(cutting.paper[1:] if cutting else (plan.artwork.width, plan.artwork.height))
        reduction = _reduction(longest, LONGEST_PDF_SIDE)
        facts = [panels.print_advice(reduction)] * (reduction > 1)
        facts += [
            say(
                "Opening: {width} × {height}, {left} from the left and {bottom} up.",
                **dict(zip(("left", "bottom", "width", "height"), map(length, it), strict=True)),
            )
            for it in self.mural.opening[:_LISTED_OPENINGS]
        ]
        if not self.paint.tone:
            facts.append(say("Lines are {width} wide.", width=length(round(line, 1))))
        paper = self.options.paper
        first = plan.for_painter(paper, facts, tins, has_children=bool(self.mural.reach))
        cutting = cutting and replace(cutting, reduction=reduction)
        others = [plan.assembly_map(cutting, paper)] if cutting else [*plan.enlargements(paper)]
        wording = typeset.shown(design.wording(), self.options)
        if wording.instructions and not self._is_captioned(design, *plan.wall[2:]):
            owed = credit([design], self.options.art, self.job)
            others.append(plan.notice(paper, wording, owed))
        return Document((first, *others), plan.title)

    def _arrange(self, design: Design) -> tuple[float, float, Figure, list[Item]]:
        frame = design.frame(self.style)
        width, height = self.wall.size if self.is_shaped else self._artwork(frame)
        self._check_extent("artwork", max(width, height) + 2 * self.inks.bleed)
        try:
            figure = self._pinned(design) if self.is_shaped else self._fit(frame, width, height)
        except TooSmall as error:
            raise LabyrinthError(
                f"On {self._say(width)} by {self._say(height)}, {error}. "
                f"{self._remedy(frame, width, height)}"
            ) from None
        if self.extent.pitch and figure.pitch < self.extent.pitch:
            raise LabyrinthError(
                f"{frame.cols}x{frame.rows} tiles of {self._say(self.extent.pitch)} and their "
                "labels do not fit on "
                f"{self._say(width)} by {self._say(height)}. "
                f"Lower --pitch to {self._say(figure.pitch)}, or leave it out."
            )
        return width, height, figure, self._captions(design, width, height)

    def _fit(self, frame: Frame, width: float, height: float, room: Box | None = None) -> Figure:
        room, bleed = room or self._room(width, height), self.inks.bleed
        sizing = replace(self._sizing(width, height), largest_pitch=self.pitch or math.inf)
        room = room.inset(bleed, bleed, -bleed, -bleed)
        figure = fit(frame, room, sizing)
        step = INCH / 16 if self.imperial else 1
        if figure.pitch == self.pitch or figure.pitch < 40 * step:
            return figure
        # A painter marks the grid out with a tape.
        return fit(frame, room, replace(sizing, largest_pitch=figure.pitch // step * step))

    def _pinned(self, design: Design) -> Figure:
        frame, (width, height) = design.frame(self.style), self.wall.size
        if frame.ropework:  # It cannot flow round an opening, so it goes beside them.
            return self._fit(frame, width, height, self.wall.free_square(self._room(width, height)))
        at, room = self._placement(design.size, frame.overhang), self._room(width, height)
        self.wall.check(frame, design.corridors(self.style).segments, at)
        bled = at.pitch, at.x + self.inks.bleed, at.y + self.inks.bleed
        return pinned(frame, bled, self._sizing(width, height), self.wall.allows(at, room))

    def _placement(self, size: Size, overhang: float) -> "Placement":
        """On a shaped wall, the grid is centred in the room."""
        from labyrinth.layout.common.ground import Placement

        width, height = self.wall.size
        room, (cols, rows) = self._room(width, height), size

        def is_too_large(pitch: float) -> bool:
            border = 2 * self._border(width, height, pitch, overhang)
            return cols * pitch + border > room.width or rows * pitch + border > room.height

        most = min(room.width / cols, room.height / rows)
        step = INCH / 16 if self.imperial else 1
        step = step if most > 20 * step else 0.05
        steps = bisect(range(int(most / step) + 1), False, key=lambda n: is_too_large(n * step))
        pitch = max(steps - 1, 1) * step
        if self.pitch and not is_too_large(self.pitch):
            pitch = self.pitch
        x, y = (room.width - cols * pitch) / 2, (room.height - rows * pitch) / 2
        return Placement(pitch, room.x + x, room.y + y)

    def _room(self, width: float, height: float) -> Box:
        """The part of the artwork that is left for the puzzle."""
        size = _caption_size(width, height)
        if self.options.bare and not self.is_shaped:
            return Box(0, 0, width, height)
        whole = self.wall.bounds if self.is_shaped else Box(0, 0, width, height)
        return whole.inset(size / 2, size / 2, size / 2, 3.1 * size)

    def _remedy(self, frame: Frame, width: float, height: float) -> str:
        can_grow = not (self.pitch or self.is_shaped)
        for factor in (1.25, 1.5, 2, 3, 5, 10, 30, 100) if can_grow else ():
            try:
                self._fit(frame, factor * width, factor * height)
            except TooSmall:
                continue
            return f"It would fit on {self._say(factor * width)} by {self._say(factor * height)}."
        return "Use larger tiles, thinner lines or fewer paths."

    def _sides(self, aspect: float) -> tuple[float, float]:
        width, height = self.extent.width, self.extent.height
        if width:
            return width, height or max(1, round(width / aspect))
        return (max(1, round(height * aspect)), height) if height else _USUAL_WALL

    def _artwork(self, frame: Frame) -> tuple[float, float]:
        """The size asked for, with whatever was left out following from the grid."""
        asked = self.extent.width, self.extent.height
        if all(asked) or not (any(asked) or self.pitch):
            return self._sides(1)
        width, height = self._sides(frame.cols / frame.rows)
        pitch = self.pitch or min(width / (frame.cols + 4), height / (frame.rows + 4))
        for _ in range(12):  # Borders depend on the size, which depends on them.
            border = 2 * self._border(width, height, pitch, frame.overhang)
            room = self._room(width, height)
            if not self.pitch:
                across, tiles = (room.width, frame.cols) if asked[0] else (room.height, frame.rows)
                pitch = max(
                    0.01,
                    (pitch + (across - border) / tiles) / 2
                    if tiles > 4
                    else across / (tiles + border / pitch),
                )
            width = asked[0] or math.ceil(width - room.width + frame.cols * pitch + border)
            height = asked[1] or math.ceil(height - room.height + frame.rows * pitch + border)
        return width, height

    def _sizing(self, width: float, height: float) -> Sizing:
        least = max(LEAST_TYPE, min(width, height) / 150)
        return Sizing(
            fonts.bold(),
            least,
            largest_label=math.inf,
            line=self.inks.line_width,
            is_cut=self.by_machine,
        )

    def _border(self, width: float, height: float, pitch: float, overhang: float) -> float:
        """Room outside the grid for U-turns and labels."""
        return (max(overhang, 0) + 0.3) * pitch + 2.4 * self._sizing(width, height).label(pitch)

    def _reduction(self, longest: float) -> int:
        return _reduction(longest, self.format.longest_side if self.format else math.inf)

    def _is_captioned(self, design: Design, width: float, height: float) -> bool:
        """Nobody reads or paints small print at a wall's foot, so there it takes a --title.

        Icons keep theirs, since it asks the question that makes them a puzzle.
        """
        return bool(design.title or design.icons) or max(width, height) < _LEAST_WALL

    def _captions(self, design: Design, width: float, height: float) -> list[Item]:
        """The title above the instructions, or beside them if it has several lines."""
        wording, size = typeset.shown(design.wording(), self.options), _caption_size(width, height)
        if not self._is_captioned(design, width, height):
            wording = Wording("", "")
        room, ink = self._room(width, height), self.inks.ink
        regular, bold = fonts.regular(), fonts.bold()
        strip = Box(room.x - size / 2, room.bottom, room.width + size, 2.6 * size)
        if self.is_shaped:
            strip = self.wall.longest_run(strip, 12 * size)
        left, right = self.inks.bleed + strip.x + size, self.inks.bleed + strip.right - size
        y = self.inks.bleed + strip.y + 2.2 * size
        lines, widest = words.lines(wording.title), typeset.widest_line(wording.title, bold)
        step = 2.3 * size / max(len(lines), 2 if wording.instructions else 1.15)
        wanted = typeset.shrunk_to_fit(widest, bold, step / 1.15, right - left)
        texts = [
            Text(line, left, y - 2.3 * size + number * step, wanted, bold, 0, ink)
            for number, line in enumerate(lines, start=1)
        ]
        taken = bold.width(widest, wanted)
        if taken > right - left or wanted > step:
            if design.title:
                raise LabyrinthError("The title does not fit across the artwork. Shorten --title.")
            texts = []
        owed = credit([design], self.options.art, self.job)
        fine = max(size / 4, LEAST_TYPE)
        for text, x, baseline, largest in (
            (wording.instructions, left + (taken + size) * (len(lines) > 1), y, 0.65 * size),
            (owed, left, y + 0.2 * size + fine, fine),
        ):
            small = typeset.shrunk_to_fit(text, regular, largest, right - x)
            texts.append(Text(text, x, baseline, small, regular, 0, ink))
        shown = [it for it in texts if it.text and it.x + it.width <= right]
        return typeset.in_reading_order(shown, Box(left, y, right - left, 0))


def _reduction(longest: float, most: float) -> int:
    return next(n for n in _REDUCTIONS if longest / n <= most)


def _usual_pitch(width: float, height: float) -> float:
    short, long = sorted((width, height))
    return max(
        4, round(max(short / _TILES_A_SHORT_SIDE, min(long / _MOST_TILES_A_SIDE, short / 10)))
    )


def _caption_size(width: float, height: float) -> float:
    return max(min(width, height) / 60, 1.2 * LEAST_TYPE)
