"""Released flags, report keys and arguments still work, and stored sites keep their measures."""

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


@pytest.fixture
def cli(cli):
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    return cli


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
        # Tape lengths follow each row, and the lettered pegs follow the stakes.
        rows = Path("x.stakes.csv").read_text("utf-8").splitlines()
        assert all(row[0].isupper() for row in rows[len(released["stakes"]) :])
        assert all(map(str.startswith, rows, (f"{row}," for row in released["stakes"])))
