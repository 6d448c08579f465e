"""What 9f0cf71 promised. first.json holds that release's own results, and never changes."""

import csv
import inspect
import json
import re
import shutil
from pathlib import Path

import pytest

import labyrinth
from tests.commands import ROOT

SAMPLES = ROOT / "tests/samples"
RELEASED = json.loads(Path(__file__).with_name("first.json").read_text("utf-8"))
# Puzzles that had to change for a fault to be mended, each with the reason.
MENDED = json.loads(Path(__file__).with_name("mended.json").read_text("utf-8"))


@pytest.fixture
def cli(cli):
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    return cli


def book_ids(name):
    with Path(name).open(encoding="utf-8") as file:
        return [row["id"] for row in csv.DictReader(file)]


@pytest.mark.parametrize("line", RELEASED["puzzles"])
def test_a_seed_keeps_its_puzzle(cli, line):
    made = cli(f"{line} --seed pin -o x.json")
    kept = MENDED[line]["keeps"] if line in MENDED else {"id": RELEASED["puzzles"][line]}
    assert {name: made[name] for name in kept} == kept


@pytest.mark.parametrize("line", RELEASED["books"])
def test_a_seed_keeps_its_book(cli, line):
    cli(f"book {line} --seed pin -o x.pdf")
    assert (
        book_ids("x.csv") == MENDED.get(f"book {line}", {"keeps": RELEASED["books"][line]})["keeps"]
    )


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_flags_stay(cli, command):
    offered = re.findall(r"(?<![\w-])--?[a-z][a-z-]*", cli.run(f"{command} --help")[1])
    assert set(RELEASED["flags"][command]) <= set(offered)


def test_json_keys_stay(cli):
    for line, keys in RELEASED["json"].items():
        assert set(keys) <= cli(line).keys(), line


@pytest.mark.parametrize("name", RELEASED["functions"])
def test_arguments_stay(name):
    released = RELEASED["functions"][name]
    now = inspect.signature(getattr(labyrinth, name)).parameters
    assert list(now)[: len(released["positional"])] == released["positional"]
    takes_any = any(p.kind == p.VAR_KEYWORD for p in now.values())
    assert takes_any or set(released["keywords"]) <= now.keys()


@pytest.mark.parametrize("line", RELEASED["sites"])
def test_a_stored_site_keeps_its_tiles_and_stakes(cli, line):
    report, released = cli(line), RELEASED["sites"][line]
    if panels := report.get("panels"):  # Blank ones are left out, and the rest keep their names.
        panels["sheets"] += len(panels.pop("blank", ()))
    assert {name: report[name] for name in released["report"]} == released["report"]
    if "stakes" in released:
        assert Path("x.stakes.csv").read_text("utf-8").splitlines() == released["stakes"]
