"""Typed answers that Python and the solver's page must read alike."""

from labyrinth.hunt.answers import key_text, sha256

PUBLISHED = (
    "0-47 1-37 2-10 3-22 4-57 5-18 6-36 7-52 8-55 9-50 11-12 13-40 14-27 15-56 16-35 17-51 19-32 "
    "20-54 21-39 23-38 24-28 25-31 26-44 29-34 30-41 33-46 42-45 43-49 48-53"
)
PUBLISHED_SHA256 = "4fd0acf830bd822f25dec87686132cf55b11ded84ddb1bdace89a726aaf7582e"

ANSWERS = {"pairs": "0-4 1-3 2-5", "route": "EESSWN", "word": "OPENSÉSAME2"}
PAIRS, ROUTE, WORD = ANSWERS.values()
PATHS = 3

ACCEPTED = {
    "pairs": [
        PAIRS,
        "5-2 4-0 3-1",
        "0–4, 1—3, 2−5.",
        "0:4;1:3;2:5;",
        "0->4 1 <-> 3 2=>5",
        "0 → 4\n1 ↔ 3\n2 ➡️ 5",
        "0 to 4, 1 TO 3 and 2to5",
        "0 4 1 3 2 5",
        "0,4 1,3 2,5",
        "0,4,1,3,2,5",
        "0/4 | 1/3 | 2/5",
        "0\t4\r1\t3\r2\t5\r",
        "\ufeff00-04\r\n01-03\r\n002-005\r\n\r\n",
        "０－４\u30001\xa0-\xa03 2-5\u200b",
        "(0, 4), (1, 3), (2, 5)",
        "[[0,4],[1,3],[2,5]]",
        "[\n [0, 4],\n [1, 3],\n [2, 5]\n]",
        "from,to\n0,4\n1,3\n2,5\n",
        'sep=;\n"Label 1";"Label 2"\n"0";"4"\n;\n"1";"3"\n"2";"5"',
        "Hunt 2026, puzzle 1-2 (7K3M-12AB),,\n,,\na,b,\n0,4,\n1,3,\n2,5,\nTotal: 3",
        "a,b\n0.0,4.0\n1.0,3.0\n2.0,5.0",
        "| a | b |\n|---|---|\n| 0 | 4 |\n| 1 | 3 |\n| 2 | 5 |",
        "1. 0-4\n2. 1-3\n3) 2-5",
        "- 0-4\n* 1-3\n• 2-5",
        "Pair 1: 0-4\nPair 2: 1-3\nPath 3: 2-5",
        "December 2026\n0-4 1-3 2-5",
        "Answer: 0-4 1-3 2-5",
        f"{PAIRS}\nSHA256: {sha256(PAIRS).upper()}",
        key_text(PAIRS, "1234-5678"),
        key_text(PAIRS, "1234-5678", "6-7 OPEN SESAME"),
    ],
    "route": [
        ROUTE,
        "e e s s w n",
        "\ufeffE,E,S\r\nS,W,N\r\n",
        "East, east, SOUTH, south then west; north.",
        "→→↓↓←↑",
        "➡️ ➡️ ⬇️ ⬇️ ⬅️ ⬆️",
        "E → E → S -> S > W-N",
        'Move\n"E"\n"E"\n"S"\n"S"\n"W"\n"N"',
        "Route: EES SWN",
        key_text(ROUTE, "NEWS-NEWS"),
    ],
    "word": [
        WORD,
        "open sésame 2!",
        "\ufeffOpen\r\nse\u0301same-2\r\n",
        "#open sésame 2",
        key_text(PAIRS, "1234-5678", "Open sésame 2"),
    ],
}

# Each with a part of the message, which is the same in Python and on the page.
REFUSED = {
    "pairs": [
        ("", "No pairs"),
        ("from,to", "No pairs"),
        ("0-4 1-3", "Labels 2, 5 are missing"),
        ("0-4 1-3 2-4", "Label 4 is repeated"),
        ("0-4 1-3 2-9", "Label 9 is unknown"),
        ("0-4\n1 3 2\n5", "Line 2"),
        ("0 4-1 3 2 5", "does not divide"),
        ("0-4-1-3-2-5", "date"),
        ("0,4,1;3,2,5", "does not divide"),
        ("0,1,2\n4,3,5", "does not divide"),
        ("1,0,4\n2,1,3\n3,2,5", "does not divide"),
        ("0,4\n-1,3\n2,5", "does not divide"),
        ("0,1,2,3\n7,5,6,4", "across or down"),
        ("0-4\n3-Jan\n2-5", "date"),
        ("0-4\nJan-03\n2-5", "date"),
        ("0-4\n1/3/2026\n2-5", "date"),
        ("0-4\n2026-01-03\n2-5", "date"),
        ("0-4 1.3 2-5", "among its labels"),
        ("0-4 1-3 2-5 maybe", "maybe"),
        (f"0-4 1-2 3-5\n{sha256(PAIRS)}", "SHA256 line does not match"),
    ],
    "route": [
        ("", "No moves"),
        ("EESXW\nNN", "is not a move"),
        ("2E 2S W N", "is not a move"),
        ("I I C N", "is not a move"),
        ("left, right", "is not a move"),
        ("E → → S", "is not a move"),
        (f"EESS\n{sha256(ROUTE)}", "SHA256 line does not match"),
        (key_text(None, "1234-5678"), "No moves"),
    ],
    "word": [(" ?! ", "No letters")],
}

ACCEPTED_CASES = [(kind, text) for kind, texts in ACCEPTED.items() for text in texts]
REFUSED_CASES = [(kind, *case) for kind, cases in REFUSED.items() for case in cases]

# Pieces to splice into the forms above, to reach what nobody thought to list.
FRAGMENTS = [
    *'0123456789-–:,;.#"()[] \t\n\r\x0b\x1c\x85\0→←²½ßſİ\u0301\u200b\ufeff٣😀Nesw',
    *"\u093f\ufe0f\u20e3",
    *[
        "to",
        "and",
        "then",
        "Jan",
        "north",
        "in",
        "out",
        "C",
        "↗",
        "1. ",
        "Answer:",
        "Message:",
        "route",
        ".0",
    ],
]
