"""Full disks, signals, read-only folders and odd terminals."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import labyrinth
from tests.commands import COMMAND, ROOT, environment, in_own_process, snapshot

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")
SMALL = "generate --size 6x6"


def assert_keys_agree(folder):
    """Every file of the name x that is there shows the same puzzle."""
    from tests.oracles import pdf_text

    texts = [
        pdf_text(p) if p.suffix == ".pdf" else p.read_text("utf-8")
        for p in folder.glob("x.*")
        if p.suffix != ".json"
    ]
    assert all(labyrinth.load(folder / "x.json").id in text for text in texts)


def test_a_different_design_needs_force_and_takes_its_old_keys_with_it(cli):
    cli(f"{SMALL} --seed 1 -o x.svg")
    cli(f"{SMALL} --seed 1 -o x.pdf")
    for other in ("--seed 2", "", "--seed 1 --paths 3"):
        assert "--force" in cli.refuses(f"{SMALL} {other} -o x.pdf")
    cli(f"{SMALL} --seed 2 -o x.json --force")
    assert sorted(path.name for path in Path().iterdir()) == ["x.json", "x.key.txt"]


def test_render_never_mixes_two_puzzles_under_one_name(cli):
    cli(f"{SMALL} --seed 1 -o a.json")
    cli(f"{SMALL} --seed 2 -o b.json")
    assert "another puzzle" in cli.refuses("render a.json -o b.pdf")
    cli("render a.json -o y.svg")
    assert "--force" in cli.refuses("render b.json -o y.pdf")
    cli("render b.json -o y.pdf --force")
    assert sorted(path.name for path in Path().glob("y.*")) == ["y.key.pdf", "y.key.txt", "y.pdf"]
    cli("render b.json -o a.pdf --force")
    assert labyrinth.load("a.json") == labyrinth.load("b.json")


def test_runs_without_a_name_never_clash(cli):
    assert not set(cli(SMALL)["files"]) & set(cli(SMALL)["files"])


def test_what_cannot_be_made_again_is_never_replaced(cli):
    cli(f"{SMALL} -o x.pdf")
    cli(f"{SMALL} -o other.json")
    cli("lock --text hi --design x.json -o x.html")
    cli("book --count 1 -o book.pdf")
    assert "would become its key" in cli.refuses("solve x.json -o x.pdf")
    assert "locked prize" in cli.refuses("render x.json -o x.html")
    assert "other.json" in cli.refuses("unlock x.html --answer x.key.txt -o other.json")
    assert "--force" in cli.refuses("book --count 1 -o x.pdf")
    assert "another puzzle or book" in cli.refuses(f"{SMALL} -o book.pdf")
    assert "not a design" in cli.refuses("render x.pdf")


def test_an_input_is_never_overwritten(cli):
    cli("maze --size 5x5 -o m.txt")
    assert "also an input" in cli.refuses("solve m.txt -o m.txt")
    assert "also an input" in cli.refuses("lock m.txt --design m.json -o m.json")


@pytest.mark.parametrize("command", [f"{SMALL} --force", "book --count 2 --force"])
@pytest.mark.parametrize("files_that_fit", [0, 1, 3])
def test_a_full_disk_loses_nothing(cli, monkeypatch, command, files_that_fit):
    cli(f"{command} --seed 1 -o x.pdf")
    room = iter(range(files_that_fit))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    assert "No space left" in cli.refuses(f"{command} --seed 2 -o x.pdf")


@pytest.mark.parametrize("steps", range(10))
def test_a_kill_at_any_step_never_leaves_an_old_key_beside_a_new_puzzle(cli, monkeypatch, steps):
    cli(f"{SMALL} --seed 1 -o x.svg")
    cli(f"{SMALL} --seed 1 -o x.pdf")
    left, earlier = iter(range(steps)), set(snapshot(Path()).values())

    def dying(operation):
        def wrapped(path, *arguments, **keywords):
            if next(left, None) is None:
                raise SystemExit
            return operation(path, *arguments, **keywords)

        return wrapped

    monkeypatch.setattr(Path, "replace", dying(Path.replace))
    monkeypatch.setattr(shutil, "move", lambda *_: None)  # A killed run undoes nothing.
    with pytest.raises(SystemExit):
        cli(f"{SMALL} --seed 2 -o x.pdf --force")
    assert_keys_agree(Path())
    assert earlier <= set(snapshot(Path()).values())


@posix
@pytest.mark.parametrize(
    ("command", "when", "stop"),
    [
        ("generate --no-fair --force", "labyrinth.kinds.spaghetti.heat_bath._run", "SIGINT"),
        ("book --count 4", "labyrinth.formats.pdf._content", "SIGINT"),
        ("book --count 2", "labyrinth.formats.pdf._content", "SIGHUP"),
    ],
)
def test_a_stop_leaves_earlier_files_intact_and_no_others(cli, command, when, stop):
    cli(f"{command} -o x.pdf")
    before, (module, name) = snapshot(Path()), when.rsplit(".", 1)
    script = (
        f"import signal, {module} as m; m.{name} = lambda *_: signal.raise_signal(signal.{stop})\n"
        "from labyrinth.cli.main import main; main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *command.split(), "-o", "x.pdf"],
        env=environment(),
        capture_output=True,
    )
    assert (done.returncode, done.stderr.strip()) == (128 + getattr(signal, stop), b"Interrupted.")
    assert snapshot(Path()) == before


def test_two_first_runs_at_once_both_work_and_say_that_they_compile(tmp_path):
    env = environment(NUMBA_CACHE_DIR=str(tmp_path / "cache"))
    command = [*COMMAND, *SMALL.split(), "--seed", "1", "-o"]
    runs = [
        subprocess.Popen(
            [*command, f"{n}.json"],
            cwd=tmp_path,
            env=env,
            stderr=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
        )
        for n in "ab"
    ]
    assert all(b"Compiling" in run.communicate()[1] and run.returncode == 0 for run in runs)
    third = in_own_process(f"{SMALL} --seed 1 -o c.json", tmp_path, env)
    assert (third.returncode, third.stderr) == (0, b"")
    assert len({(tmp_path / f"{name}.json").read_bytes() for name in "abc"}) == 1


def test_it_works_with_nowhere_to_keep_a_cache(tmp_path):
    # A file where each cache folder belongs stops even root from writing there.
    install = tmp_path / "install"
    for name in ("labyrinth", "presets"):
        shutil.copytree(ROOT / name, install / name, ignore=shutil.ignore_patterns("__pycache__"))
    for package in list(install.rglob("__init__.py")):
        (package.parent / "__pycache__").touch()
    (home := tmp_path / "home").mkdir()
    (home / ".cache").touch()
    env = environment(
        PYTHONPATH=str(install),
        HOME=str(home),
        XDG_CACHE_HOME=str(home / ".cache"),
        NUMBA_CACHE_DIR="",
    )
    assert in_own_process(f"{SMALL} -o x.pdf", tmp_path, env).returncode == 0
    assert not list(tmp_path.rglob("*.nbi"))


@posix
def test_accented_paths_and_an_ascii_terminal(tmp_path):
    env = environment(PYTHONIOENCODING="ascii", LC_ALL="C")
    done = in_own_process(f"{SMALL} --title Λαβύρινθος -o 'mes énigmes/n° 1.v2.svg'", tmp_path, env)
    assert done.returncode == 0
    assert done.stdout.isascii()
    assert labyrinth.load(tmp_path / "mes énigmes/n° 1.v2.json").title == "Λαβύρινθος"


@posix
def test_a_closed_pipe_is_quiet_and_loses_no_file(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*COMMAND, *SMALL.split(), "-o", "x.pdf"],
        cwd=tmp_path,
        env=environment(),
        stdout=writer,
        stderr=subprocess.PIPE,
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")
    assert len(snapshot(tmp_path)) == 4


def test_slow_work_shows_a_bar_on_a_terminal_only(cli, monkeypatch):
    monkeypatch.setattr("labyrinth.base.progress._SECONDS_BEFORE_BAR", 0)
    assert cli.run("book --count 3 -o b.pdf")[2] == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "Making puzzles" in cli.run("book --count 3 -o c.pdf")[2]
