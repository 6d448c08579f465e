"""CSV that spreadsheets open safely, and the list of a field's stakes."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from labyrinth.model.survey import Survey


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def as_text(text: str) -> str:
    """A user's text in a form that no spreadsheet runs as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def write_stakes(survey: Survey, file: BinaryIO) -> None:
    unit, metres = survey.unit
    points = survey.points / metres
    columns: dict[str, Sequence[object]] = {
        "stake": [*map(survey.name_of, range(len(points)))],
        f"from_left_{unit}": [f"{x:.3f}" for x in points[:, 0]],
        f"from_top_{unit}": [f"{y:.3f}" for y in points[:, 1]],
        "string_to": [" ".join(str(n + 1) for n in sorted(it)) for it in survey.neighbours],
        "entrance": [as_text(it.name) if it else "" for it in survey.stake_entrances],
    }
    if survey.anchor:
        longitudes, latitudes = survey.anchor.positions(survey.points, 8).T
        columns["latitude"] = [f"{it:.8f}" for it in latitudes]
        columns["longitude"] = [f"{it:.8f}" for it in longitudes]
    tapes: list[list[object]] = [[0, "", "", "", ""] for _ in points]
    for order, (stake, *marks) in enumerate(survey.fixes.tolist(), 1):
        tapes[stake] = [order]
        for mark in marks:
            tapes[stake] += [survey.name_of(mark), f"{survey.tape(mark, stake) / metres:.3f}"]
    heads = "order", "first_mark", f"first_tape_{unit}", "second_mark", f"second_tape_{unit}"
    columns |= zip(heads, zip(*tapes, strict=True), strict=True)
    file.write(csv_bytes([list(columns), *zip(*columns.values(), strict=True)]))
