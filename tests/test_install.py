"""The package works from a wheel and from a git URL, away from the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.commands import ROOT
from tests.studio.running import order, running

PIP = [sys.executable, "-m", "pip", "-q", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_generate_works_with_no_arguments(tmp_path, program, source):
    copy, target, empty = tmp_path / "source", tmp_path / "installed", tmp_path / "empty"
    shutil.copytree(
        ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests", "docs", "out")
    )
    if source == "wheel":
        subprocess.run([*PIP, "wheel", *OFFLINE, "-w", tmp_path, copy], check=True)
        (requirement,) = tmp_path.glob("*.whl")
    else:
        git = [
            program("git"),
            "-C",
            copy,
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
        ]
        for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
            subprocess.run([*git, *step], check=True)
        requirement = f"git+{copy.as_uri()}"
    subprocess.run([*PIP, "install", *OFFLINE, "--target", target, requirement], check=True)
    shutil.rmtree(copy, ignore_errors=True)
    empty.mkdir()
    env = os.environ | {"PYTHONPATH": str(target)}
    subprocess.run([target / "bin" / "labyrinth", "generate"], cwd=empty, env=env, check=True)
    assert sorted(path.name.partition(".")[2] for path in empty.iterdir()) == [
        "json",
        "key.pdf",
        "key.txt",
        "pdf",
    ]
    assert (target / "labyrinth/preset_files/page.toml").exists()
    assert (target / "labyrinth/hunt/page_files/page.html").exists()
    if source == "wheel":
        with running(empty, PYTHONPATH=str(target)) as studio:
            for path in (studio.address, "main.js", "page.css", "mark.svg", "web/view.js"):
                assert studio.http.get(path).status_code == 200
            assert studio.job("files", order=order(size="6x6"))["public"]["count"] == 1
