"""A field as large as its page allows, under a banner: the visitors' map, and the wardens' key."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.units import LEAST_TYPE, Paper
from labyrinth.geometry import curves, regions
from labyrinth.layout.common import typeset
from labyrinth.layout.common.art import Art, clear_boxes
from labyrinth.layout.field import site_plan
from labyrinth.layout.field.site_plan import POST, Shown, View
from labyrinth.model.body import Solution
from labyrinth.model.document import WHITE, Box, Disc, Drawn, Fill, Item, Sheet, Text
from labyrinth.model.options import Placed
from labyrinth.text import fonts
from labyrinth.text.words import relabelled, say

_LEAF, _EARTH, _HEDGE, _PANEL = "#4f8a3c", "#fbf3d9", "#2b4f1f", "#f3f0df"
_PALE_CROP, _ROUTE = "#b9cfae", "#14379e"
# On A4, in mm.
_MARGIN, _BANNER, _COLUMN, _GAP, _FOOT = 9.0, 18.0, 52.0, 4.0, 17.0
_STAMP, _MOST_STAMPS = 14.0, 15  # a ring for the mark that visitors collect at a checkpoint
_LONGEST_ANSWER = 200


def for_visitors(
    shown: Shown, instructions: str, credit: str, art: Sequence[Placed], paper: Paper
) -> tuple[Sheet, View]:
    survey, scale = shown.survey, typeset.type_scale(paper)
    parts = [typeset.part(instructions, typeset.points(12, scale), fonts.bold())]
    if survey.route is not None:
        parts.append(typeset.part(site_plan.route_in_words(survey), typeset.points(9.5, scale)))
    if 0 < (count := len(survey.marked("checkpoint"))) <= _MOST_STAMPS:
        parts.append(lambda box: _stamps(count, box, scale))
    draw = partial(site_plan.ground, shown, crop=_LEAF, under=[], path=_EARTH, wall=_HEDGE)
    return _sheet(shown, parts, paper, draw, credit, art)


def key(shown: Shown, solution: Solution, style: str, paper: Paper) -> Sheet:
    survey, scale = shown.survey, typeset.type_scale(paper)
    said = [*solution.notes()]
    if survey.route is not None:
        said.insert(0, site_plan.route_in_words(survey))
    if solution.answer:
        is_short = len(solution.answer) <= _LONGEST_ANSWER
        said += [say("Answer: {answer}", answer=relabelled(solution.answer))] * is_short
        said += [f"SHA256: {solution.sha256}"]
    parts = [typeset.part(say("Keep this from solvers."), typeset.points(11, scale), fonts.bold())]
    parts += [
        typeset.part(it, typeset.points(8.5, scale)) for it in said if fonts.regular().can_set(it)
    ]

    def draw(view: View) -> list[Item]:
        width = survey.path_width * view.scale
        items = site_plan.ground(shown, view, _PALE_CROP, [], WHITE, _HEDGE)
        if survey.route is not None:
            return [*items, view.lines(curves.polyline(survey.route), width, _ROUTE)]
        lines = solution.draw(style, survey.path_width / shown.grid.pitch).lines
        return items + [
            view.tiles(shown.grid, it.segments, width, it.colour) for it in lines if it.colour
        ]

    return _sheet(shown, parts, paper, draw)[0]


def _sheet(
    shown: Shown,
    parts: list[typeset.Part],
    paper: Paper,
    draw: Callable[[View], list[Item]],
    credit: str = "",
    pieces: Sequence[Placed] = (),
) -> tuple[Sheet, View]:
    """The parts go in a panel beside the map or under it, whichever leaves the map larger."""
    survey, scale = shown.survey, typeset.type_scale(paper)
    size, larger = typeset.points(8, scale), max(1.0, 1.2 * scale)
    parts = [*parts, *site_plan.legend(survey, size)]
    parts += [typeset.part(credit, LEAST_TYPE)] * bool(credit)
    side, gap, tried = 2 + larger * site_plan.widest_name(shown) / 2, _GAP * scale, []
    for turned in (paper, paper.turned()):
        art = Art(pieces, Box(0, 0, turned.width, turned.height))
        whole = art.room(typeset.printable(turned, _MARGIN * scale), gap)
        clear = partial(_clear_part, [it.shrunk(-gap / 2) for it in art.boxes])
        banner = whole._replace(height=_BANNER * scale * bool(shown.title))
        rest, width = whole.inset(top=banner.height + gap), max(_COLUMN * scale, 46)
        beside = rest.inset(left=rest.width - width), rest.inset(right=width + gap)
        under = (
            (rest.inset(top=rest.height - height), rest.inset(bottom=height + gap))
            for height in range(24, int(rest.height), 3)
        )
        for split in (beside, *under):
            panel, room = clear(split[0]), clear(split[1]).inset(side, 5 * larger, side, 5 * larger)
            if min(room[2:]) > 20 and (said := _panel(parts, panel.shrunk(gap), width - 2 * gap)):
                fit = min(room.width / survey.width, room.height / survey.height)
                tried.append((fit, turned, art, clear(banner), panel, room, said))
                if split is not beside:
                    break
    if not tried:
        remedy = "Give the art smaller boxes" if pieces else "Use --paper a4 or larger"
        raise LabyrinthError(f"A map does not fit on {paper.name} paper. {remedy}.")
    fit, turned, art, banner, panel, room, said = max(tried, key=lambda it: it[0])
    view, corner = View.centred(survey, room, fit), panel.shrunk(gap)
    items = [
        *draw(view),
        *art.items(),
        view.lines(regions.outline(survey.land), 0.5 * larger, _HEDGE),
        *site_plan.marks(shown, view, room, larger),
        *_banner(shown, banner, scale),
        Fill(panel, _PANEL),
        *said,
        *site_plan.scale_bar(survey, fit, corner.right - 19, corner.bottom - 7, 20),
        *site_plan.north_arrow(survey.bearing, corner.right - 6, corner.bottom - 6),
        Text(shown.puzzle_id, corner.right - 14, corner.bottom + 1, LEAST_TYPE, fonts.regular(), 1),
    ]
    return Sheet(turned.width, turned.height, tuple(items)), view


def _clear_part(taken: list[Box], box: Box) -> Box:
    return next(iter(clear_boxes(box, taken)), box._replace(width=0, height=0))


def _banner(shown: Shown, box: Box, scale: float) -> list[Item]:
    if not shown.title:
        return []
    if box.width < _COLUMN * scale or box.height < _BANNER * scale / 2:
        raise LabyrinthError("The art covers the map's title. Move it, or add --omit title.")
    title, width = shown.title.replace("\n", " "), box.width - 2 * _GAP
    size = typeset.shrunk_to_fit(
        title, fonts.bold(), typeset.points(30, scale), width, 1.3 * LEAST_TYPE
    )
    height = typeset.paragraph(title, box._replace(y=0, width=width), size, fonts.bold())[1].y
    room = box.inset(_GAP, (box.height - height) / 2 - 0.05 * size, _GAP)
    return [Fill(box, _HEDGE), *typeset.paragraph(title, room, size, fonts.bold(), 0.5, WHITE)[0]]


def _panel(parts: list[typeset.Part], box: Box, least_width: float) -> list[Item]:
    """The parts in columns, with a corner kept for the compass. Nothing if they do not fit."""
    if box.width < 0.8 * least_width:
        return []
    count, items = max(1, int((box.width + _GAP + 1e-6) // (least_width + _GAP))), list[Item]()
    step = (box.width + _GAP) / count
    columns = [Box(box.x + n * step, box.y, step - _GAP, box.height) for n in range(count)]
    columns[-1] = columns[-1].inset(bottom=_FOOT)
    for part in parts:
        while columns and part(columns[0])[1].height < 0:
            columns.pop(0)
        if not columns:
            return []
        more, rest = part(columns[0])
        items += more
        columns[0] = rest.inset(top=_GAP * 0.6 * bool(more))
    return items or [Fill(box, _PANEL)]


def _stamps(count: int, box: Box, scale: float) -> tuple[list[Item], Box]:
    across = max(1, int(box.width // (_STAMP * scale)))
    step, items = box.width / across, list[Drawn]()
    for n in range(count):
        x, y = box.x + (n % across + 0.5) * step, box.y + (n // across + 0.5) * step
        size = typeset.points(13, scale)
        items += [Disc(x, y, 0.45 * step, POST), Disc(x, y, 0.38 * step, WHITE)]
        items.append(Text(str(n + 1), x, y + 0.36 * size, size, fonts.bold(), 0.5, _LEAF))
    return typeset.in_reading_order(items, box), box.inset(top=math.ceil(count / across) * step)
