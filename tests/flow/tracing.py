"""Reading written pictures back, with none of the package's code. Lengths are millimetres."""

import cmath
import re
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment

_SVG = "{http://www.w3.org/2000/svg}"
_LAYER = "{http://www.inkscape.org/namespaces/inkscape}label"


class Picture(NamedTuple):
    segments: list  # a row of complex points for each line and arc, in the order of the file
    widths: list
    dots: np.ndarray
    labels: dict  # the place of each text


def read_svg(path):
    layers = {it.get(_LAYER, "")[2:]: it for it in ElementTree.parse(path).iter(f"{_SVG}g")}
    drawn = [
        (segment, float(it.get("stroke-width")))
        for it in layers["lines"].iter(f"{_SVG}path")
        for segment in _segments(it.get("d"))
    ]
    dots = [_point(it, "cx", "cy") for it in layers["lines"].iter(f"{_SVG}circle")]
    labels = {
        it.text: _point(it, "x", "y") - 0.36j * float(it.get("font-size"))
        for it in layers.get("labels", ElementTree.Element("g")).iter(f"{_SVG}text")
    }
    return Picture(*map(list, zip(*drawn, strict=True)), np.array(dots), labels)


def _point(element, x, y):
    return complex(float(element.get(x)), float(element.get(y)))


def _segments(commands):
    at = 0
    for letter, text in re.findall(r"([A-Za-z])([^A-Za-z]*)", commands):
        numbers = [float(it) for it in text.split()]
        assert letter in "Mla"
        step = complex(*numbers[-2:])
        if letter != "M" and step:
            yield at + (_arc(step, numbers[0], numbers[4]) if letter == "a" else step * _SHARES)
        at = step if letter == "M" else at + step


_SHARES = np.linspace(0, 1, 9)


def _arc(chord, radius, is_clockwise):
    turn = 2 * np.arcsin(min(abs(chord) / (2 * radius), 1)) * (1 if is_clockwise else -1)
    return chord * (np.exp(1j * turn * _SHARES) - 1) / (cmath.exp(1j * turn) - 1)


def as_lines(rows):
    return np.array([shapely.LineString(np.column_stack([it.real, it.imag])) for it in rows])


def strokes_of(picture):
    """The segments, joined wherever just two meet."""
    lines = as_lines([it.round(2) for it in picture.segments])
    return shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines)))


def traced_pairs(picture):
    """The labels that each line joins, going straight on across each gap; and how many gaps."""
    strokes = strokes_of(picture)
    strokes = strokes[~shapely.is_closed(strokes)]
    near = min(picture.widths) / 2
    tips, necks = (
        shapely.get_coordinates(shapely.line_interpolate_point(strokes[:, None], it)) @ [1, 1j]
        for it in ([0, 1e9], [near, -near])
    )
    ways = (tips - necks) / abs(tips - necks)
    ends = abs(tips[:, None] - picture.dots).argmin(axis=0)
    apart = tips[None] - tips[:, None]
    askew = abs(apart / ways[:, None] - abs(apart))
    costs = abs(apart) + askew + askew.T
    costs[ends], costs[:, ends] = np.inf, np.inf
    np.fill_diagonal(costs, np.inf)
    costs[ends, ends] = 0
    onward = costs.argmin(axis=1)
    assert (onward[onward] == np.arange(len(tips))).all(), "a gap can be crossed in two ways"

    names, places = zip(*picture.labels.items(), strict=True)
    nearest = linear_sum_assignment(abs(picture.dots[:, None] - np.array(places)))[1]
    label_at, pairs = {end: names[n] for end, n in zip(ends, nearest, strict=True)}, set()
    for start in ends:
        tip = start ^ 1
        while tip not in label_at:
            tip = onward[tip] ^ 1
        pairs.add(frozenset((label_at[start], label_at[tip])))
    return pairs, (len(tips) - len(ends)) // 2


def ink_of(picture, more=0.0):
    widths = np.array(picture.widths) / 2 + more
    return shapely.union_all(shapely.buffer(as_lines(picture.segments), widths, quad_segs=3))
