"""The manual's `sh` and `python` blocks run, in order, from an empty folder."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import ImageColor

from labyrinth.cli.main import labyrinth as group
from tests.commands import COMMAND, ROOT, environment

COMMANDS = [group.get_command(None, name) for name in group.list_commands(None)]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return "\n".join(
        re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
    )


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh")], ids=lambda page: page.name)
def test_the_commands_run(cli, page):
    """Plain commands run in this process, which is much quicker; the rest go to a shell."""
    shutil.copytree(ROOT / "docs/pictures", "docs/pictures")
    parts = re.split(
        r"^labyrinth ([^|<>$\n]*)$", blocks(page, "sh").replace("\\\n", ""), flags=re.M
    )
    for index, part in enumerate(parts):
        if index % 2:
            status, _, said = cli.run(shlex.join(shlex.split(part, comments=True)))
            assert status == 0, (part, said)
        elif part.strip():
            script = f'labyrinth() {{ {shlex.join(COMMAND)} "$@"; }}\n{part}'
            subprocess.run(["bash", "-ec", script], env=environment(), check=True)


def test_the_python_runs(cli):
    scope = {}
    exec(blocks(ROOT / "docs/python.md", "python"), scope)
    assert scope["solution"].sha256 in Path("out/demo.key.txt").read_text()
    for x, y, _, over, _ in scope["solution"].crossings():
        shown = scope["picture"].getpixel((40 * (x + 1), 40 * (y + 1)))
        assert shown == ImageColor.getrgb(f"hsl({47 * over % 360},70%,50%)")


def test_the_examples_in_the_help_run(cli):
    Path("hunt.toml").write_text(group.get_command(None, "hunt").help.partition("like this:")[2])
    for command in COMMANDS:
        if command.name == "studio":  # It runs until it is stopped.
            continue
        for example in command.epilog.splitlines()[2:]:
            line = example.strip().removeprefix("labyrinth ").split(" > ")[0]
            assert cli.run(line.replace("--count 50", "--count 2"))[0] == 0, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall("^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]


def test_the_table_of_options_is_current():
    tables = runpy.run_path(str(ROOT / "docs/option_tables.py"))
    assert tables["PAGE"].read_text("utf-8") == tables["page"](), "python docs/option_tables.py"


def test_the_manual_is_short():
    assert len(PAGES) - 1 <= 20
    assert sum(len(page.read_text("utf-8").split()) for page in PAGES[1:]) <= 22_000


@pytest.mark.parametrize("command", ["generate", "maze", "walk", "book"])
def test_help_begins_with_the_ten_flags_that_matter(cli, command):
    first = cli.run(f"{command} --help")[1].partition("Start here:\n")[2].partition("\n\n")[0]
    flags = re.findall(r"^  (?:-o, )?(--[\w-]+)", first, re.M)
    assert len(flags) == 10
    assert {"--output", "--preset", "--title", "--paper"} <= set(flags)


def test_the_list_of_commands_agrees_with_their_own_help(cli):
    listed = " ".join(cli.run("--help")[1].split())
    for command in COMMANDS:
        assert f"{command.name} {command.get_short_help_str(200)}" in listed
    assert "generate" in cli.refuses("generat")


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_the_short_help_fits_a_screen_and_has_examples(cli, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    status, short, _ = cli.run(f"{command.name} -h")
    assert status == 0
    assert sum(-(-max(len(line), 1) // 80) for line in short.splitlines()) <= 40
    assert f"labyrinth {command.name}" in short.partition("Examples:")[2].partition("`")[0]
