"""The one rule for files."""

import errno
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from tests.commands import COMMAND, ROOT, environment, snapshot

SMALL = "generate --size 6x6"
FIELD = "generate --preset corn --width 150ft --height 100ft --origin 41,-93 --seed 1"


def unrelated(*names):
    for name in names:
        if name.endswith(".png"):
            Image.new("RGB", (9, 9)).save(name, dpi=(300, 300))
        elif name.endswith(".pdf"):
            Canvas(name).save()
        else:
            Path(name).write_text("name,mark\r\nAda,10\r\n")
    return {name: Path(name).read_bytes() for name in names}


def kept(files):
    return all(Path(name).read_bytes() == data for name, data in files.items())


@pytest.mark.parametrize(
    ("command", "side"),
    [
        *[(SMALL, ending) for ending in ("json", "key.txt", "key.pdf")],
        *[(FIELD, ending) for ending in ("stakes.csv", "geojson", "kml", "gpx")],
        ("book --count 1", "csv"),
        ("book --count 1 --answers separate", "key.pdf"),
    ],
)
@pytest.mark.parametrize("made_before", [False, True])
def test_someone_elses_side_file_needs_force(cli, command, side, made_before):
    command += " --seed 1 -o x.pdf" if "--seed" not in command else " -o x.pdf"
    if made_before:
        cli(command)
    theirs = unrelated(f"x.{side}")
    assert "--force" in cli.refuses(command)
    cli(f"{command} --force")
    assert not kept(theirs)
    cli(command)


def test_someone_elses_files_are_never_deleted(cli):
    theirs = unrelated("x.key.png", "x.png", "x.kml", "x.stakes.csv", "b.key.pdf")
    for seed in (1, 2):
        cli(f"{SMALL} --seed {seed} -o x.svg --force")
        cli(f"book --count 1 --seed {seed} -o b.pdf --force")
    assert kept(theirs)


def test_our_key_under_a_name_that_is_not_its_own_is_spared(cli):
    cli(f"{SMALL} -o a.pdf")
    shutil.copy("a.key.pdf", "b.key.pdf")
    assert "b.key.pdf is in the way" in cli.refuses(f"{SMALL} -o b.pdf")


@pytest.mark.parametrize(
    "command",
    [
        f"{SMALL} --dpi 30 -o x.png",
        f"{SMALL} -o x.svg",
        "book --preset kdp --count 1 --answers separate -o x.pdf",
    ],
)
def test_our_own_side_files_are_written_again(cli, command):
    assert cli(f"{command} --seed 1")["files"] == cli(f"{command} --seed 1")["files"]


def test_inputs_are_never_touched(cli):
    shutil.copy(ROOT / "tests/samples/heart.png", "h.key.png")
    shutil.copy(ROOT / "tests/samples/answer.txt", "a.key.txt")
    inputs = snapshot(Path())
    cli("generate --mask h.key.png --size 20x20 -o h.pdf")
    assert "also an input" in cli.refuses("generate --mask h.key.png -o h.png --force")
    assert "also an input" in cli.refuses("generate --matching a.key.txt -o a.pdf --force")
    assert "also an input" in cli.refuses("render h.json --title Other -o h.json")
    assert cli("render h.json -o h.json")["files"][0] == "h.json"
    assert kept(inputs)


@pytest.mark.parametrize(
    "command",
    [
        "solve m.json -o m.html",
        "solve p.json -o book.pdf",
        "solve Q.json -o Q.PDF",
        "solve Q.json -o p.key.pdf",
        "solve Q.json -o p.key.svg",
        "solve p.json --path 1 -o p.key.pdf",
        "solve m.json -o m.key.txt",
        "book --count 1 -o p.key.pdf",
        "unlock p.lock --answer p.key.txt -o p.pdf",
        "unlock p.lock --answer p.key.txt -o Q.key.txt",
        "unlock p.lock --answer p.key.txt -o book.csv",
    ],
)
def test_no_file_takes_the_place_of_anothers(cli, tmp_path_factory, monkeypatch, command):
    monkeypatch.setattr("labyrinth.hunt.lock.ITERATIONS", 10)
    made = tmp_path_factory.getbasetemp() / "others"
    if not made.exists():
        for line in ("maze --size 4x4 -o m.html", f"{SMALL} -o p.pdf", f"{SMALL} -o Q.PDF"):
            cli(line)
        cli("book --count 1 -o book.pdf")
        cli("lock --text hi --design p.json -o p.lock")
        shutil.copytree(".", made)
    shutil.copytree(made, ".", dirs_exist_ok=True)
    assert "Choose another" in cli.refuses(command)


def test_a_solution_can_be_written_again(cli):
    cli("maze --size 4x4 -o m.pdf")
    for name in ("m.svg", "m.html", "m.key.pdf") * 2:
        assert cli(f"solve m.json -o {name}")["files"] == [name]


def test_of_two_racing_runs_one_is_refused(tmp_path):
    # The folder is held until both have passed their first checks and staged their files.
    turn = tmp_path / ".labyrinth-turn.tmp"
    turn.touch()
    runs = [
        subprocess.Popen(
            [*COMMAND, *f"{SMALL} --seed {seed} -o p.json --json".split()],
            cwd=tmp_path,
            env=environment(),
            stdout=subprocess.PIPE,
        )
        for seed in "ab"
    ]
    while len(list(tmp_path.iterdir())) < 5 and all(run.poll() is None for run in runs):
        turn.touch()
    turn.unlink()
    said = [run.communicate()[0] for run in runs]
    assert sorted(run.returncode for run in runs) == [0, 2]
    assert json.loads(max(said))["sha256"] in (tmp_path / "p.key.txt").read_text()
    assert len(list(tmp_path.iterdir())) == 2


def test_a_turn_left_by_a_killed_run_lapses(cli):
    Path(".labyrinth-turn.tmp").touch()
    os.utime(".labyrinth-turn.tmp", (0, 0))
    assert len(cli(f"{SMALL} -o x.json")["files"]) == len(snapshot(Path()))


@pytest.mark.parametrize("command", [f"{SMALL} --force", "book --count 1 --answers separate"])
@pytest.mark.parametrize("held", ["b.pdf", "b.key.pdf"])
@pytest.mark.parametrize("role", [0, 1], ids=["leaving", "arriving"])
def test_a_file_held_by_a_viewer_loses_nothing(cli, monkeypatch, command, held, role):
    cli(f"{command} --seed 1 -o b.pdf")
    replace = os.replace

    def held_open(*paths):
        if Path(paths[role]).name == held:
            raise PermissionError(errno.EACCES, "Permission denied")
        replace(*paths)

    monkeypatch.setattr(os, "replace", held_open)
    assert "viewer" in cli.refuses(f"{command} --seed 2 -o b.pdf")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")
def test_a_private_key_stays_private(cli):
    cli(f"{SMALL} -o x.pdf")
    Path("x.key.txt").chmod(0o600)
    cli("render x.json -o x.pdf")
    assert Path("x.key.txt").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("flags", ["", "--preset field", "--layout field"])
def test_a_map_is_of_the_recorded_site(cli, flags):
    cli(f"{FIELD} -o c.pdf")
    before = snapshot(Path())
    Path("c.geojson").unlink()
    cli(f"render c.json {flags} -o c.geojson")
    assert snapshot(Path()) == before


def test_a_plan_its_stakes_and_its_maps_show_one_site(cli):
    cli(f"{FIELD} -o c.pdf")
    cli("render c.json --layout field -o c.dxf")
    moved = "render c.json --layout field --width 200ft --height 150ft"
    assert "another site" in cli.refuses(f"{moved} -o c.geojson")
    cli(f"{moved} -o c.pdf")
    assert "another site" in cli.refuses("render c.json -o c.kml")
    cli(f"{moved} -o fresh.dxf")
    for suffix in ("dxf", "geojson", "kml", "gpx"):
        assert Path(f"c.{suffix}").read_bytes() == Path(f"fresh.{suffix}").read_bytes()
    cli("render c.json -o c.kml --force")
    assert not Path("c.pdf").exists()


def test_a_design_alone_records_its_origin(cli):
    cli("generate --preset field --width 40m --origin 51,0 -o f.json")
    cli("render f.json -o f.geojson")
    longitude, latitude = json.loads(Path("f.geojson").read_text())["features"][0]["geometry"][
        "coordinates"
    ]
    assert (longitude, latitude) == pytest.approx((0, 51), abs=0.001)
