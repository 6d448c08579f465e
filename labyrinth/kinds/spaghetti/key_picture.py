"""The key's picture: each path in its own colour, weight and tags, so greyscale loses nothing."""

import colorsys
from functools import cache
from itertools import cycle

import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.geometry.curves import polyline
from labyrinth.kinds.spaghetti import draw
from labyrinth.kinds.spaghetti.draw import gap
from labyrinth.kinds.spaghetti.trace import Paths
from labyrinth.model.drawing import Drawing, Lines, Tag

_GOLDEN = 0.6180339887
_SATURATION = 0.68
_GREYS = (0.14, 0.36, 0.58)  # How light each of three neighbouring paths prints in greyscale.
_WEIGHTS = (1.0, 1.35, 1.7)  # The lighter a line, the wider.
_FAINT = "#c4c4c4"
_TILES_BETWEEN_TAGS = 28
_MOST_TAGS = 400
_STRETCHES = 6
# A hidden picture's lines are alike enough to read as one figure, and the rest are pale.
_PICTURE, _PICTURE_WEIGHT, _PALER = ("#c4123f", "#a30f3d", "#d62a30"), 2.4, 0.6


@cache
def colour(index: int, paler: float = 0) -> str:
    """A hue far from those of nearby indices, brought to one of three greyscale levels."""
    rgb = np.array(colorsys.hsv_to_rgb(index * _GOLDEN % 1, _SATURATION, 1))
    grey, wanted = float(rgb @ [0.299, 0.587, 0.114]), _GREYS[index % 3] + 0.08
    rgb = rgb * wanted / grey if grey > wanted else 1 - (1 - rgb) * (1 - wanted) / (1 - grey)
    return "#" + bytes(np.rint(255 * (paler + (1 - paler) * rgb)).astype(np.uint8)).hex()


def legend(pairing: Paths) -> tuple[tuple[str, str], ...]:
    shown = pairing.printed
    return tuple(
        (f"{shown[a]}–{shown[b]}", ink)
        for (a, b), (ink, _) in zip(_named_ends(pairing), _pens(pairing), strict=True)
    )


def coloured(pairing: Paths, style: str, line: float) -> Drawing:
    owners, clearance = pairing.owners, gap("line", 1.2 * line)
    lines, strands = draw.owned_lines(
        pairing.tiles, pairing.boundary, style, clearance, pairing.shown
    )
    ranks = np.full(int(owners.max()) + 1, len(pairing.pairs))
    ranks[[min(ends) for ends in _named_ends(pairing)]] = np.arange(len(pairing.pairs))
    rank = ranks[owners.ravel()[strands]]
    cuts = np.cumsum(np.bincount(rank, minlength=len(pairing.pairs)))[: len(pairing.pairs)]
    *paths, rest = np.split(lines[np.argsort(rank, kind="stable")], cuts)
    pens = zip(paths, _pens(pairing), strict=True)
    return Drawing(
        (
            Lines(rest, line, _FAINT),
            *(
                Lines(path, min(line * weight, max(0.4, 1.7 * line)), ink)
                for path, (ink, weight) in pens
            ),
        ),
        _tags(pairing),
    )


def sketch(pairing: Paths, detail: float) -> Drawing:
    """Each path as a smooth curve through the middles of its successive stretches."""
    lines, tags, shown = [], [], pairing.printed
    pens = _pens(pairing)
    for index, (start, _) in enumerate(_named_ends(pairing)):
        points, (ink, weight) = _points(pairing, start), pens[index]
        if ink in _PICTURE:
            lines.append(Lines(polyline(points), 0.7, ink))
            continue
        stretches = np.array_split(points, min(_STRETCHES, len(points)))
        curve = np.vstack([points[0], *(part.mean(axis=0) for part in stretches), points[-1]])
        for _ in range(3):  # Chaikin's corner cutting.
            cuts = np.stack([3 * curve[:-1] + curve[1:], curve[:-1] + 3 * curve[1:]], axis=1) / 4
            curve = np.vstack([curve[0], cuts.reshape(-1, 2), curve[-1]])
        lines.append(Lines(polyline(curve), detail / 6 * weight, ink))
        x, y = curve[len(curve) // 2].tolist()
        tags.append(Tag(shown[start], x, y, colour(index)))
    return Drawing(tuple(lines), tuple(tags[:_MOST_TAGS]))


def _pens(pairing: Paths) -> list[tuple[str, float]]:
    """The colour and weight of each path, in the order of `_named_ends`."""
    if not pairing.reveal:
        weights = _WEIGHTS if len(pairing.pairs) > 1 else _WEIGHTS[-1:]
        return [(colour(index), weights[index % 3]) for index in range(len(pairing.pairs))]
    reds = cycle(_PICTURE)
    return [
        (next(reds), _PICTURE_WEIGHT) if {*ends} & {*pairing.reveal} else (colour(index, _PALER), 1)
        for index, ends in enumerate(_named_ends(pairing))
    ]


def _named_ends(pairing: Paths) -> list[tuple[int, int]]:
    """Each path from the end that names it: a message's starts in order, then the decoys."""
    message = pairing.spelling
    number = {start: index for index, start in enumerate(message.starts if message else ())}
    ends = [(b, a) if b in number else (a, b) for a, b in pairing.pairs]
    return sorted(ends, key=lambda pair: number.get(pair[0], len(number)))


def _points(pairing: Paths, label: int) -> Array:
    return pairing.boundary.midpoints(pairing.entries(label))


def _tags(pairing: Paths) -> tuple[Tag, ...]:
    if pairing.boundary.paths == 1:
        points = _points(pairing, 0)
        quarters = range(1, 4) if len(points) > _TILES_BETWEEN_TAGS else ()
        return tuple(
            Tag(f"{n}/4", x, y, colour(0))
            for n in quarters
            for x, y in [points[n * len(points) // 4]]
        )
    if pairing.reveal or not 1 < len(pairing.pairs) <= _MOST_TAGS:
        return ()
    shown, tags = pairing.printed, []
    for index, (start, _) in enumerate(_named_ends(pairing)):
        points = _points(pairing, start)[1:]
        count = min(-(-len(points) // _TILES_BETWEEN_TAGS), _MOST_TAGS // len(pairing.pairs), 5)
        for step in range(count):
            x, y = points[(2 * step + 1) * len(points) // (2 * count)].tolist()
            tags.append((step, Tag(shown[start], x, y, colour(index))))
    # Every path's first tag comes before any second, as crowded tags are dropped in order.
    return tuple(tag for _, tag in sorted(tags, key=lambda entry: entry[0]))
