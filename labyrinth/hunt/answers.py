"""Answers as people type them, their canonical forms, and what counts as a letter of a message.

page_files/answers.js is the browser's twin of this file; tests hold the two together.
"""

import csv
import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError, excerpt

Pairs = tuple[tuple[int, int], ...]
Lines = list[tuple[int, str]]  # line number and text

# "letters" is a word as the labels spell it, where they lack its marks.
KINDS = ("pairs", "route", "word", "letters")
NO_GATES = ("", "")


def plain_word(text: str) -> str:
    """The letters and digits, each with its marks, in upper case and NFC."""
    import regex

    visible = regex.sub(r"\p{Default_Ignorable_Code_Point}", "", text)
    return "".join(regex.findall(r"[\p{L}\p{N}][\p{Mn}\p{Mc}]*", upper(visible)))


def graphemes(text: str) -> list[str]:
    """The letters of `plain_word` as a reader counts them. None spans two words."""
    import regex

    return [letter for word in text.split() for letter in regex.findall(r"\X", plain_word(word))]


def upper(text: str) -> str:
    # Upper case can take a letter apart: ΐ becomes Ι and two marks.
    return unicodedata.normalize("NFC", unicodedata.normalize("NFC", text).upper())


def unmarked(word: str) -> str:
    """A word as the first release kept it: without the marks that NFC leaves standing alone."""
    return "".join(filter(str.isalnum, word))


def _pattern(source: str) -> re.Pattern[str]:
    # ASCII makes \d, \W and \b mean what they mean in JavaScript.
    return re.compile(source, re.ASCII | re.IGNORECASE)


_LINE_END = _pattern(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_INVISIBLE = _pattern(r"[\xad\u061c\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe0f\ufeff]")
_OTHER_SIGNS = str.maketrans("،٫٬、・؛。।۔؟ـー〜", ",,,,,;...?--~")
_HASH = _pattern(r"(?:sha-?256[ :=]*)?([0-9a-f]{64})")
_MESSAGE = _pattern(r"message *:(.*)")
_KEY_WORD = _pattern(r"(?:message|word) *:")
_CAPTION = _pattern(r"^(?:answer|solution|route|(?:pair|path) *\d+) ?[:=] ?")
_BULLET = _pattern(r"^(?:[-*•–>]|\d+[.)]) (?=\D*\d+\D+\d)")
_JOINER = _pattern(r"[-‐-―−:=<>/~_←-⇿⟵-⟿➔-➾]|to")
_GAP = _pattern(rf"(?:{_JOINER.pattern}|and|[ ,;|&\"'‘’“”()\[\]{{}}])*")
_STARTS_WITH_PAIR = _pattern(r"\W*\d+(?:\W+(?:to\W*)?|to)\d")
_LABEL = _pattern(r"\d+(?:\.0\b)?")
_NUMERIC = _pattern(r"(?:[\W\d]|to)*")
_MOST_COLUMNS = 8  # of a table, in which pairs are looked for
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = _pattern(rf"\W*(?:\d+(?:-|\. ){_MONTH}|{_MONTH}-\d+|\d+([-/.])\d+\1\d+)(?:[-,; ]|$)")
_MOVE = _pattern(r"north|east|south|west|[nesw]")
_RING_MOVE = _pattern(r"(?:in|out)(?:wards?)?|(?:anti)?clockwise|[ioca]")
_MOVE_GAP = _pattern(r"[-‐-― ,;.|/\"'‘’“”()\[\]]+|\bthen\b")
_ROUTE_TITLE = _pattern(r"\b(?:answer|solution|route|maze|move|direction)s?\b")
_ARROWS = str.maketrans(
    dict(zip("↑→↓←⬆➡⬇⬅↗↘↙↖", [*"NESWNESW", "NE", "SE", "SW", "NW"], strict=True))
)


def canonical(kind: str, text: str, paths: int | None = None) -> str:
    """The canonical form of an answer, as the solver's page reads it."""
    if kind == "pairs":
        return format_pairs(_typed_pairs(text, paths))
    return parse_route(text) if kind == "route" else parse_word(text)


def readings(kinds: Iterable[str], text: str, paths: int | None) -> Iterator[tuple[str, str]]:
    """Each kind that the text can be read as, with its canonical form.

    Nearly anything reads as a word, so a fault in what was clearly meant as pairs is still
    raised once the other readings are used up.
    """
    faults, readable = [], False
    for kind in kinds:
        try:
            answer = (
                format_pairs(parse_pairs(text, paths)) if kind == "pairs" else canonical(kind, text)
            )
        except LabyrinthError as fault:
            faults.append(fault)
            continue
        readable = True
        yield kind, answer
        if kind == "word" and (plain := plain_word(plain_typing(answer))) != answer:
            yield kind, plain
    lines = _LINE_END.split(plain_typing(text))
    if faults and (not readable or any(map(_STARTS_WITH_PAIR.match, lines))):
        raise faults[0]


def plain_typing(text: str) -> str:
    """What any keyboard types, with the digits and the punctuation of an English one."""
    visible = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).translate(_OTHER_SIGNS)
    return re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), visible)


def sha256(answer: str) -> str:
    return hashlib.sha256(answer.encode()).hexdigest()


def format_pairs(pairs: Iterable[Sequence[int]]) -> str:
    return " ".join(f"{low}-{high}" for low, high in sorted(map(sorted, pairs)))


def key_text(answer: str | None, puzzle_id: str, message: str | None = None) -> str:
    """The author's .key.txt, which every reader here accepts as a typed answer."""
    lines = [f"# Key to puzzle {puzzle_id}. Keep it from solvers."]
    if answer is None:
        lines.append("# This maze does not have exactly one route, so it has no canonical answer.")
    else:
        lines += ["# The answer, then the SHA256 of that line without its line end:"]
        lines += [answer, sha256(answer)]
    if message:
        lines += [f"Message: {message}", f"Word: {plain_word(message)}"]
    return "\n".join(lines) + "\n"


def parse_pairs(text: str, paths: int | None = None) -> Pairs:
    """Pairs in canonical order. Without `paths`, the text decides how many there are.

    Unlike the solver's page, which takes no files, this also reads tables with other columns.
    """
    try:
        return _typed_pairs(text, paths)
    except LabyrinthError:
        if (pairs := _pairs_in_table(plain_typing(text), paths)) is None:
            raise
        return pairs


def _pairs_in_table(text: str, paths: int | None) -> Pairs | None:
    """The answer in a table that has other columns too, such as an index or notes.

    It lies in one column of pairs, or in two of labels. None unless there is just one answer.
    """
    found = set()
    for separator in ",;\t|":
        try:
            rows = list(
                csv.reader(_LINE_END.split(text), delimiter=separator, skipinitialspace=True)
            )
        except csv.Error:
            continue
        numbers = [
            sum(len(_LABEL.findall(it)) for it in row if _NUMERIC.fullmatch(it)) for row in rows
        ]
        if max(numbers) > 3:  # More than a pair and an index: a second pair might be lost.
            continue
        columns = range(min(max(map(len, rows)), _MOST_COLUMNS))
        for chosen in (*combinations(columns, 1), *combinations(columns, 2)):
            kept = ("\t".join(row[n] for n in chosen if n < len(row)) for row in rows)
            with suppress(LabyrinthError):
                pairs = _typed_pairs("\n".join(kept), paths)
                if 1 < len(pairs) == sum(count > 1 for count in numbers):
                    found.add(pairs)
    return found.pop() if len(found) == 1 else None


def _typed_pairs(text: str, paths: int | None) -> Pairs:
    lines, hashes = _answer_lines(text)
    rows = [(number, line) for number, line in lines if not _is_heading(line)]
    headings = [(number, line) for number, line in lines if _is_heading(line)]
    labels = [label for number, line in rows for label in _labels_on(number, line)]
    if not labels:
        raise LabyrinthError("No pairs were found. Write each as two labels, such as 3-14.")
    if len(labels) > 2 * limits.MAX_PATHS:
        raise LabyrinthError(f"The answer is too long. Keep to {limits.MAX_PATHS:,} pairs.")
    _refuse_sideways_table(rows)
    _check_labels(labels, paths or len(labels) // 2)
    if paths is None:
        _refuse_pair_in_heading(headings, len(labels), first_row=rows[0][0])
    couples = zip(labels[::2], labels[1::2], strict=True)
    pairs = tuple(sorted((min(couple), max(couple)) for couple in couples))
    _check_hashes(format_pairs(pairs), hashes)
    return pairs


def parse_route(text: str) -> str:
    """Compass moves as the letters N, E, S and W, or moves among rings as I, O, C and A."""
    lines, hashes = _answer_lines(text)
    worded = [(number, line, _route_words(line)) for number, line in lines]
    every = [word for _, _, words in worded for word in words]
    move = max((_MOVE, _RING_MOVE), key=lambda it: sum(not it.sub("", word) for word in every))
    route = ""
    for number, line, words in worded:
        strays = [word for word in words if move.sub("", word)]
        if not route and strays == words and _ROUTE_TITLE.search(line):
            continue
        if strays:
            raise LabyrinthError(
                f"Line {number}: {excerpt(strays[0])} is not a move. Write "
                f"{'N, E, S or W' if move is _MOVE else 'I, O, C or A'} for every step, "
                "and start any other line with #."
            )
        route += "".join(found[0] for found in move.findall(" ".join(words))).upper()
    if not route:
        raise LabyrinthError("No moves were found. Write N, E, S or W for every step.")
    _check_hashes(route, hashes)
    return route


def _route_words(line: str) -> list[str]:
    # Between written moves a right arrow means "then"; among arrows it means east.
    spaced = re.sub(r"(?<=[A-Za-z]) *(?:-*>|=>|→) *(?=[A-Za-z])", " ", line)
    if not _MOVE.search(line):
        spaced = spaced.translate(_ARROWS)
    return [word for word in _MOVE_GAP.split(spaced) if word]


def within_gates(route: str, gates: Sequence[str]) -> list[str]:
    """The route as typed, and without what may be the step in at Start or out at Finish."""
    way_in, way_out = gates
    entered = route, route.removeprefix(way_in)
    return list(dict.fromkeys([*entered, *(moves.removesuffix(way_out) for moves in entered)]))


def parse_word(text: str) -> str:
    """The letters and digits of a message, with their marks, in upper case."""
    lines = [line.strip(" \t") for line in _LINE_END.split(text)]
    messages = [match[1] for line in lines if (match := _MESSAGE.fullmatch(line))]
    typed = messages or [line for line in lines if not line.startswith("#")]
    if not any(typed):  # A message may itself start with #.
        typed = lines
    word = plain_word(" ".join(typed))
    if not word:
        raise LabyrinthError("No letters or digits were found. Type the message.")
    return word


def _answer_lines(text: str) -> tuple[Lines, list[str]]:
    """The lines that may hold the answer, and any SHA256 given beside it."""
    lines, hashes = [], []
    for number, padded in enumerate(_LINE_END.split(re.sub("[ \t]+", " ", plain_typing(text))), 1):
        line = padded.strip(" ,;\"'")
        if match := _HASH.fullmatch(line):
            hashes.append(match[1].lower())
        elif line and not line.startswith("#") and not _KEY_WORD.match(line):
            lines.append((number, _CAPTION.sub("", line)))
    return lines, hashes


def _check_hashes(answer: str, hashes: list[str]) -> None:
    if set(hashes) - {sha256(answer)}:
        raise LabyrinthError(
            "The SHA256 line does not match the answer beside it, so one of them was changed. "
            "Restore the file, or remove that line."
        )


def _is_heading(line: str) -> bool:
    if not re.search("[0-9]", line):
        return True
    has_words = any(map(str.isalpha, _GAP.sub("", line)))
    return has_words and not _STARTS_WITH_PAIR.match(line) and not _DATE.match(line)


def _labels_on(number: int, line: str) -> list[int]:
    def fault(cause: str) -> LabyrinthError:
        if _DATE.match(line):
            cause = "looks like a date. In a spreadsheet, give each label a column of its own."
        return LabyrinthError(f"Line {number}: {excerpt(line)} {cause}")

    pieces = re.split(r"([0-9]+)(?:\.0\b)?", _BULLET.sub("", line).removesuffix("."))
    gaps, labels = pieces[::2], [digits.lstrip("0") or "0" for digits in pieces[1::2]]
    if stray := next((gap for gap in gaps if not _GAP.fullmatch(gap)), None):
        raise fault(f"has {excerpt(stray.strip())} among its labels. Leave only pairs on it.")
    if any(len(label) > 9 for label in labels):
        raise fault("has a number too long to be a label. Put spaces between the pairs.")
    loose = {gap.strip(" ") for gap in gaps[1::2] if not _JOINER.search(gap)}
    if len(labels) % 2 or len(loose) > 1 or any(map(_JOINER.search, gaps[::2])):
        raise fault("does not divide into pairs. Write each as two labels, such as 3-14.")
    return [int(label) for label in labels]


def _refuse_sideways_table(rows: Lines) -> None:
    """Two equal rows of bare labels could be paired along the rows or down the columns."""
    if len(rows) != 2 or any(_JOINER.search(line) for _, line in rows):
        return
    top, bottom = (re.findall("[^0-9]+", line) for _, line in rows)
    if len(top) == len(bottom) > 1 and len({gap.strip(" ") for gap in top + bottom}) == 1:
        raise LabyrinthError(
            "These two rows could be paired across or down. Put each pair on a line of its own."
        )


def _refuse_pair_in_heading(headings: Lines, next_label: int, first_row: int) -> None:
    """Any other pair lost in a heading shows up as missing labels; the highest would not."""
    for number, line in headings:
        numbers = {digits.lstrip("0") for digits in re.findall("[0-9]+", line)}
        suspects = numbers & {str(next_label), str(next_label + 1)}
        if len(suspects) == 2 or (suspects and number > first_row):
            raise LabyrinthError(
                f"Line {number}: {excerpt(line)} could be a title or a pair. "
                "Start it with # if it is a title, or else leave only pairs on it."
            )


def _check_labels(labels: list[int], paths: int) -> None:
    counts = Counter(labels)
    faults = {
        "repeated": sorted(label for label, count in counts.items() if count > 1),
        "unknown": sorted(label for label in counts if label >= 2 * paths),
        "missing": [label for label in range(2 * paths) if label not in counts],
    }
    if causes := [f"{_listed(found)} {fault}." for fault, found in faults.items() if found]:
        raise LabyrinthError(f"{' '.join(causes)} Use each label from 0 to {2 * paths - 1} once.")


def _listed(labels: list[int], most: int = 10) -> str:
    if len(labels) == 1:
        return f"Label {labels[0]} is"
    more = f" and {len(labels) - most} more" if len(labels) > most else ""
    return f"Labels {', '.join(map(str, labels[:most]))}{more} are"
