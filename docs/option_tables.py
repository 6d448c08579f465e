"""Write the tables at the end of options.md from the commands: python docs/option_tables.py"""

from pathlib import Path

import click

from labyrinth.cli.common import Flag
from labyrinth.cli.main import labyrinth

PAGE = Path(__file__).with_name("options.md")
MARK = "<!-- Made by docs/option_tables.py from here on. -->\n"
MAKERS = {"generate": "Spaghetti", "maze": "Mazes", "walk": "Walks"}


def flags_of(name: str) -> list[Flag]:
    command = labyrinth.get_command(click.Context(labyrinth), name)
    assert command
    return [it for it in command.params if isinstance(it, Flag) and not it.hidden]


def row(flag: Flag) -> str:
    cells = f"`{flag.opts[0]} {flag.metavar or ''}".strip() + "`", flag.help or ""
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def tables() -> str:
    """Each option once, under the first heading that has it."""
    of_mazes = set(map(row, flags_of("maze")))
    sections: dict[str, list[str]] = {"Any puzzle": []}
    listed = set()
    for name in (*MAKERS, "book", "solve"):
        for flag in flags_of(name):
            heading = MAKERS.get(name, "Solving") if flag.section == "Puzzle" else flag.section
            if heading == "Spaghetti" and row(flag) in of_mazes:
                heading = "Any puzzle"
            if row(flag) not in listed and flag.section != "Puzzles":
                listed.add(row(flag))
                sections.setdefault(heading, []).append(row(flag))
    order = ["Any puzzle", *MAKERS.values(), *sections]
    return "".join(
        f"\n## {heading}\n\n| Flag | Meaning |\n|---|---|\n{''.join(sections[heading])}"
        for heading in dict.fromkeys(order)
    )


def page() -> str:
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + tables()


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
