"""The command that reads an answer alone, and so needs nothing of any puzzle."""

from typing import Any

import click

from labyrinth.base import limits
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import whole_number
from labyrinth.cli.common import command, json_flag, say, typed_answer
from labyrinth.hunt import answers, rank
from labyrinth.hunt.strength import TRACEABLE


@command("labyrinth key out/small.key.txt", "labyrinth key --rank 2 --paths 2")
@click.argument("file", required=False)
@click.option(
    "--rank", "number", metavar="K", help="Give the answer of this rank instead; needs --paths."
)
@click.option("--paths", metavar="N", help="How many pairs the answer has.")
@json_flag
def key(file: str | None, number: str | None, paths: str | None, as_json: bool) -> None:
    """Print an answer's canonical form, SHA256 and rank. FILE may be - for standard input."""
    count = None if paths is None else whole_number(1, limits.MAX_PATHS)(paths)
    if file is not None and number is None:
        text = typed_answer(file)
        kind, answer = next(
            answers.readings(("pairs",) if count else ("pairs", "route"), text, count)
        )
        if kind == "route":
            return say(
                as_json,
                {"answer": answer, "sha256": answers.sha256(answer), "rank": None},
                [answer, answers.sha256(answer)],
            )
        pairs = answers.parse_pairs(answer)
    elif file is None and number is not None and count:
        pairs = rank.unrank(rank.from_decimal(number), count)
    else:
        raise LabyrinthError(
            "Give either a FILE of pairs (- is standard input), or --rank K with --paths N."
        )
    answer, total, planar = (
        answers.format_pairs(pairs),
        rank.count_answers(len(pairs)),
        rank.count_answers(len(pairs), False),
    )
    result: dict[str, Any] = {
        "answer": answer,
        "sha256": answers.sha256(answer),
        "rank": rank.to_decimal(rank.rank(pairs)),
        "paths": len(pairs),
        "count": rank.to_decimal(total),
        "bits": round(rank.bits(total), 2),
        "bits_without_overpasses": round(rank.bits(planar), 2),
    }
    lines = [
        answer,
        result["sha256"],
        f"Rank {result['rank']} of {result['count']} answers.",
        f"At most {result['bits']:.1f} bits, or {result['bits_without_overpasses']:.1f} without "
        f"overpasses. {TRACEABLE}",
    ]
    return say(as_json, result, lines)
