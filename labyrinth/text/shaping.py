"""One line of text as glyphs: ordered by the bidirectional algorithm, and shaped by HarfBuzz."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, groupby, islice, pairwise
from typing import NamedTuple

import uharfbuzz
from fontTools.unicodedata import script

from labyrinth.base.errors import LabyrinthError
from labyrinth.text import faces, words
from labyrinth.text.faces import Face, FontFile

Point = tuple[float, float]
Contour = list[tuple[Point, ...]]  # a start, then the end of a line or three points of a curve

_ANY_SCRIPT = ("Zyyy", "Zinh", "Zzzz")
_UNSHAPED = dict.fromkeys(("kern", "liga", "clig", "calt", "locl", "ccmp"), False)
# Unicode's tag characters mirror ASCII, and the bidirectional algorithm passes over them.
_TO_TAGS = {code: 0xE0000 + code for code in range(0x20, 0x80)}
_FROM_TAGS = {tag: code for code, tag in _TO_TAGS.items()}
_DIRECTION_MARKS = words.LEFT_TO_RIGHT_MARK, "\u200f"


class Cluster(NamedTuple):
    """The least text that has a shape of its own."""

    text: str
    face: Face
    glyphs: tuple[tuple[int, int, int], ...]  # each with its x and y, in the face's units
    advance: float  # of the type size


class _Run(NamedTuple):
    start: int
    length: int
    is_rtl: bool
    face: Face


@lru_cache(maxsize=20_000)
def clusters(
    text: str, own: FontFile | None, bold: bool, language: str, plain: bool
) -> tuple[Cluster, ...]:
    """From left to right. `plain` text lies as it does when it is set without shaping."""
    if missing := faces.lacking(text, own, bold):
        raise _no_glyph(missing, own, language)
    looks = list(zip(_faces(text, own, bold), _scripts(text), strict=True))
    runs: list[_Run] = []
    for index, is_rtl in _display_order(text, language):
        last = runs[-1] if runs else None
        following = last and (last.start - 1 if is_rtl else last.start + last.length)
        if last and (following, last.is_rtl, looks[last.start]) == (index, is_rtl, looks[index]):
            runs[-1] = last._replace(start=min(last.start, index), length=last.length + 1)
        else:
            runs.append(_Run(index, 1, is_rtl, looks[index][0]))
    return tuple(cluster for run in runs for cluster in _shaped(text, run, language, plain))


def contours(line: tuple[Cluster, ...]) -> list[Contour]:
    """The outlines, in units of the type size, with y down from the baseline."""
    found: list[Contour] = []
    for cluster, left in zip(line, accumulate((c.advance for c in line), initial=0), strict=False):
        em = cluster.face.em
        for glyph, dx, dy in cluster.glyphs:
            found += [
                [tuple((left + (x + dx) / em, -(y + dy) / em) for x, y in step) for step in contour]
                for contour in _outline(cluster.face, glyph)
            ]
    return found


def path_data(outlines: list[Contour]) -> str:
    """As SVG spells them."""
    return "".join(
        ("M" if not index else "L" if len(step) == 1 else "C")
        + " ".join(f"{round(value, 3):.9g}" for point in step for value in point)
        + "Z" * (index == len(contour) - 1)
        for contour in outlines
        for index, step in enumerate(contour)
    )


@lru_cache(maxsize=5_000)
def _outline(face: Face, glyph: int) -> list[Contour]:
    from fontTools.pens.basePen import BasePen

    found: list[Contour] = []

    class Recorder(BasePen):  # type: ignore[misc]
        def _moveTo(self, point: Point) -> None:
            found.append([(point,)])

        def _lineTo(self, *points: Point) -> None:
            found[-1].append(points)

        _curveToOne = _lineTo

    face.shaper.draw_glyph_with_pen(glyph, Recorder())
    return found


def _display_order(text: str, language: str) -> list[tuple[int, bool]]:
    """From left to right, each character's index, and whether it is read from the right.

    python-bidi only reorders a string, so each character is followed by its index in tag
    characters. These move with it, and come back reversed if it is read from the right.
    """
    if not words.has_right_to_left(text):
        return [(index, False) for index in range(len(text))]
    from bidi import get_base_level, get_display

    base = 1 if language in words.RIGHT_TO_LEFT else get_base_level(text)
    untagged = text.translate(dict.fromkeys(_FROM_TAGS, "\u200b"))
    tagged = "".join(c + f"a{index}z".translate(_TO_TAGS) for index, c in enumerate(untagged))
    # Without a mark after them, the last tags would count as trailing space.
    display = str(get_display(tagged + _DIRECTION_MARKS[base], base_dir="LR"[base]))
    tags = "".join(chr(_FROM_TAGS[ord(c)]) for c in display if ord(c) in _FROM_TAGS)
    return [
        (int(forwards or backwards[::-1]), bool(backwards))
        for forwards, backwards in re.findall("a([0-9]+)z|z([0-9]+)a", tags)
    ]


def _faces(text: str, own: FontFile | None, bold: bool) -> Iterator[Face]:
    """The user's face where it can; else one that has all the rest, so that the look is even."""
    first = list(islice(faces.chain(own, bold), bool(own)))
    rest = "".join(c for c in text if not any(face.has(c) for face in first))
    texts = (face for face in islice(faces.chain(None, bold), 2) if face.has(rest))
    first += islice(texts, bool(rest))
    for letter in words.letters(text):
        whole = next((face for face in first if face.has(letter)), None) or next(
            (face for face in faces.chain(own, bold) if face.has(letter)), None
        )
        for character in letter:
            yield whole or next(face for face in faces.chain(own, bold) if face.has(character))


def _scripts(text: str) -> list[str]:
    """Digits, spaces and marks go with the letters before them."""
    return list(accumulate(map(script, text), lambda last, it: last if it in _ANY_SCRIPT else it))


def _shaped(text: str, run: _Run, language: str, plain: bool) -> Iterator[Cluster]:
    buffer = uharfbuzz.Buffer()
    buffer.add_codepoints(list(map(ord, text)), run.start, run.length)
    buffer.direction, buffer.language = "rtl" if run.is_rtl else "ltr", language
    buffer.flags = uharfbuzz.BufferFlags.REMOVE_DEFAULT_IGNORABLES
    buffer.guess_segment_properties()
    uharfbuzz.shape(run.face.shaper, buffer, _UNSHAPED if plain else None)
    placed = list(zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True))
    ends = dict(pairwise([*sorted({info.cluster for info, _ in placed}), run.start + run.length]))
    for start, members in groupby(placed, lambda pair: pair[0].cluster):
        glyphs, x = [], 0
        for info, position in members:
            glyphs.append((info.codepoint, x + position.x_offset, position.y_offset))
            x += position.x_advance
        spelled = text[start : ends[start]].replace(words.LEFT_TO_RIGHT_MARK, "")
        yield Cluster(spelled, run.face, tuple(glyphs), x / run.face.em)


def _no_glyph(character: str, own: FontFile | None, language: str) -> LabyrinthError:
    if language == "ja" and not own:
        return LabyrinthError(
            "No built-in font has Japanese. Give --font a file that does, such as Noto Sans JP."
        )
    name = unicodedata.name(character, "unnamed").lower()
    fonts = f"Neither {own.name} nor a built-in font has a" if own else "The built-in fonts have no"
    return LabyrinthError(
        f"{fonts} glyph for '{character}' (U+{ord(character):04X}, {name}). "
        "Give --font a file that has it."
    )
