"""The package works from a wheel and from a git URL, away from the checkout."""

import os
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from labyrinth.base import jit
from tests.commands import ROOT
from tests.studio.running import merged, order, running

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
    install = [*PIP, "install", *OFFLINE, "--no-compile", "--target", target, requirement]
    subprocess.run(install, check=True)
    shutil.rmtree(copy, ignore_errors=True)
    empty.mkdir()
    variables = {"PYTHONPATH": str(target), "NUMBA_CACHE_DIR": ""}
    cache = target / "labyrinth/base/__pycache__"
    if source == "wheel":  # A file in the folder's place makes the install read-only, even to root.
        cache.touch()
        variables["HOME"] = variables["XDG_CACHE_HOME"] = str(tmp_path / "home")
    else:  # Compiling once is proof enough.
        shutil.copytree(jit._STORE.locator.get_cache_path(), cache)
    env = os.environ | variables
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
        with running(empty, **variables) as studio:
            for path in (studio.address, "main.js", "page.css", "mark.svg", "web/view.js"):
                assert studio.http.get(path).status_code == 200
            told = list(studio.lines("files", order=order()))
        assert [it["isSecret"] for it in merged(told)["files"]].count(False) == 1
        assert "Getting ready" not in str(told)  # It shares the command's cache.


@pytest.mark.parametrize(
    ("name", "last_wheel", "later"),
    [("numba", "0.62.1", "0.63.0"), ("cryptography", "48.0.1", "49.0.0")],
)
def test_an_intel_mac_gets_versions_that_have_wheels(name, last_wheel, later):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needs = [it for it in map(Requirement, project["dependencies"]) if it.name == name]

    def allows(version, machine):
        mac = {"sys_platform": "darwin", "platform_machine": machine}
        return all(
            version in it.specifier for it in needs if not it.marker or it.marker.evaluate(mac)
        )

    assert allows(last_wheel, "x86_64")
    assert not allows(later, "x86_64")
    assert allows(later, "arm64")
