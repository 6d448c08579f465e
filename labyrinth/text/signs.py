"""Recognising the signs at a maze's ends in a picture: Start, Finish, their initials and arrows."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from labyrinth.base.arrays import Array
from labyrinth.text import fonts, shaping, words

_SIZE = 32, 16  # Shapes are compared at this width and height.
_ALIKE = 0.75  # A correlation, low enough for the fonts that stand in for ours in an SVG.
_MOST_SHAPES = 200
_ARROW = np.array([(0, 2), (5, 2), (5, 0), (9, 3), (5, 6), (5, 4), (0, 4)]) / 9  # Pointing east.


class Sign(NamedTuple):
    meaning: str  # "Start" or "Finish", "S" or "F" for an initial, "arrow", or "" if unknown
    heading: complex  # of an arrow, with y down
    middle: complex
    width: int
    height: int


def signs_in(ink: Array) -> list[Sign]:
    """Each word, lone letter or other blot in the ink, with its meaning if it has one."""
    heights = cv2.connectedComponentsWithStats(ink.view(np.uint8))[2][1:, 3]
    letter_gap = int(np.median(heights) if len(heights) else 1) | 1
    joined = cv2.dilate(ink.view(np.uint8), np.ones((letter_gap // 3 | 3, letter_gap), np.uint8))
    # Arrows stand close to their icons, so they are looked for before anything is joined.
    arrows = [sign for sign in _signs(ink, ink.view(np.uint8)) if sign.heading]
    return arrows + [sign for sign in _signs(ink, joined) if not sign.heading]


def _signs(ink: Array, blots: Array) -> Iterator[Sign]:
    numbers, boxes = cv2.connectedComponentsWithStats(blots)[1:3]
    for number, (left, top, width, height, _) in enumerate(boxes[1:_MOST_SHAPES].tolist(), 1):
        box = np.s_[top : top + height, left : left + width]
        meaning, heading = _recognised(ink[box] & (numbers[box] == number))
        yield Sign(meaning, heading, complex(left + width / 2, top + height / 2), width, height)


def _recognised(ink: Array) -> tuple[str, complex]:
    pixels, aspect = _thumbnail(ink)
    best, found = _ALIKE, ("", 0j)
    for meaning, heading, known, known_aspect in _known_signs():
        likeness = float(np.sum(pixels * known))
        if likeness > best and 0.7 < aspect / known_aspect < 1.45:
            best, found = likeness, (meaning, heading)
    return found


@cache
def _known_signs() -> list[tuple[str, complex, Array, float]]:
    """The signs as they are printed here, in every language."""
    arrow = _filled([_ARROW])
    known = [("arrow", (-1j) ** turns, *_thumbnail(np.rot90(arrow, turns))) for turns in range(4)]
    for language in words.LANGUAGES:
        with words.speaking(language):
            for meaning, word in (("Start", words.say("Start")), ("Finish", words.say("Finish"))):
                if fonts.bold().can_set(word):
                    known.append((meaning, 0j, *_thumbnail(_printed(word))))
                    known.append((meaning[0], 0j, *_thumbnail(_printed(words.initial(word)))))
    return known


def _printed(word: str) -> Array:
    """At so small a size, a curve's control points are near enough to the curve."""
    contours = shaping.contours(fonts.bold().shaped(word))
    return _filled([np.vstack(contour) for contour in contours])


def _filled(outlines: list[Array]) -> Array:
    low = np.vstack(outlines).min(axis=0)
    points = [np.rint(100 * (outline - low)).astype(np.int32) for outline in outlines]
    ink = np.zeros(np.vstack(points).max(axis=0)[::-1] + 1, np.uint8)
    return cv2.fillPoly(ink, points, 1) > 0


def _thumbnail(ink: Array) -> tuple[Array, float]:
    """The ink's box as blurred levels with mean 0 and norm 1, and the box's width over height."""
    left, top, width, height = cv2.boundingRect(ink.astype(np.uint8))
    box = ink[top : top + height, left : left + width].astype(np.float32)
    levels = cv2.GaussianBlur(cv2.resize(box, _SIZE, interpolation=cv2.INTER_AREA), (0, 0), 0.8)
    levels -= levels.mean()
    return levels / max(1.0, float(np.linalg.norm(levels))), width / height
