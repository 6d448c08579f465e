"""Running the command from tests."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from labyrinth.cli.main import run

ROOT = Path(__file__).resolve().parents[1]
COMMAND = [sys.executable, "-m", "labyrinth"]


class Commands:
    def __init__(self, capsys):
        self.capsys = capsys

    def run(self, line):
        self.capsys.readouterr()
        status = run(shlex.split(line))
        out, err = self.capsys.readouterr()
        return status, out, "".join(x for x in err.splitlines(True) if "Compiling" not in x)

    def __call__(self, line, status=0):
        """The JSON that the command prints."""
        got, out, err = self.run(f"{line} --json")
        assert got == status, err
        return json.loads(out)

    def refuses(self, line):
        """The one-line error. The folder must be left as it was."""
        before = snapshot(Path())
        status, out, err = self.run(line)
        assert (status, out) == (2, "")
        assert err.startswith("Error: ")
        assert err.count("\n") == 1
        assert snapshot(Path()) == before
        return err


def snapshot(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def environment(**more):
    # Without cached bytecode, each process would compile the whole package again.
    return os.environ | {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": ""} | more


def in_own_process(line, cwd, env=None, **more):
    arguments = [*COMMAND, *shlex.split(line)]
    return subprocess.run(arguments, cwd=cwd, env=env or environment(), capture_output=True, **more)


def saved(name):
    return json.loads(Path(name).read_text(encoding="utf-8"))
