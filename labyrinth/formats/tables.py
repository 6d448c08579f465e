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
    rows: list[list[object]] = [
        ["stake", f"from_left_{unit}", f"from_top_{unit}", "string_to", "entrance"]
    ]
    rows[0] += ["order", "first_mark", f"first_tape_{unit}", "second_mark", f"second_tape_{unit}"]
    tapes: list[list[object]] = [[0, "", "", "", ""] for _ in survey.points]
    for order, (stake, *marks) in enumerate(survey.fixes.tolist(), 1):
        tapes[stake] = [order]
        for mark in marks:
            tapes[stake] += [survey.name_of(mark), f"{survey.tape(mark, stake) / metres:.3f}"]
    for index, (x, y) in enumerate(survey.points.tolist()):
        joined = " ".join(str(other + 1) for other in sorted(survey.neighbours[index]))
        entrance = survey.stake_entrances[index]
        label = as_text(entrance.name) if entrance else ""
        place = f"{x / metres:.3f}", f"{y / metres:.3f}"
        rows.append([survey.name_of(index), *place, joined, label, *tapes[index]])
    if survey.anchor:
        rows[0] += ["latitude", "longitude"]
        for row, (longitude, latitude) in zip(
            rows[1:], survey.anchor.positions(survey.points, 8), strict=True
        ):
            row += [f"{latitude:.8f}", f"{longitude:.8f}"]
    file.write(csv_bytes(rows))
