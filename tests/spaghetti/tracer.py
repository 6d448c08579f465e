"""Solving a printed sheet as an eye does: along the ink, and straight over each gap."""

import numpy as np
import pdfplumber
from scipy.spatial import KDTree

_T = np.linspace(0, 1, 9)[1:, None]
_BEZIER = np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])
_TOUCHING = 0.06  # points


def _stroke(path):
    points = []
    for move, *places in path:
        places = [complex(*place) for place in places]
        points += list(_BEZIER @ [points[-1], *places]) if move == "c" else places
    return np.array(points)


def _tree(points):
    return KDTree(np.column_stack([points.real, points.imag]))


def _middle(box):
    return complex(box["x0"] + box["x1"], box["top"] + box["bottom"]) / 2


def traced(path):
    """The printed pairs, how many strokes lie on no path, and how many gaps were crossed."""
    with pdfplumber.open(path) as pdf:
        page = pdf.pages[0]
        width = max(curve["linewidth"] for curve in page.curves if curve["stroke"])
        drawn = (c for c in page.curves + page.lines if c["stroke"] and c["linewidth"] == width)
        strokes = [_stroke(curve["path"]) for curve in drawn]
        marks = np.array([_middle(curve) for curve in page.curves if curve["fill"]])
        words = page.extract_words(use_text_flow=True, x_tolerance=0.5)
    tips = np.array([stroke[[0, -1]] for stroke in strokes]).ravel()
    ways = tips - np.array([stroke[[1, -2]] for stroke in strokes]).ravel()
    ways /= abs(ways)
    mates = {}
    for one, other in _tree(tips).query_pairs(_TOUCHING):
        assert not {one, other} & mates.keys(), "a line branches"
        mates[one], mates[other] = other, one
    places = np.array([_middle(word) for word in words])
    labels = {
        int(abs(tips - mark).argmin()): words[abs(places - mark).argmin()]["text"] for mark in marks
    }
    loose = np.array([tip for tip in range(len(tips)) if tip not in mates and tip not in labels])
    for tip in loose:
        ahead = (tips[loose] - tips[tip]) / ways[tip]
        facing = (ahead.real > 0) & ((ways[loose] / ways[tip]).real < -0.7)
        mates[tip] = loose[np.where(facing, ahead.real + 3 * abs(ahead.imag), np.inf).argmin()]
    assert all(mates[other] == one for one, other in mates.items()), "a gap is ambiguous"
    pairs, passed = set(), set()
    for start, label in labels.items():
        tip = start ^ 1
        while passed.add(tip >> 1) or tip not in labels:
            tip = mates[tip] ^ 1
        pairs.add(frozenset([label, labels[tip]]))
    return pairs, len(strokes) - len(passed), len(loose) // 2
