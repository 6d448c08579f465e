"""The one rule for files."""

import csv
import errno
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

import labyrinth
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
    assert "b.key.pdf belongs to another puzzle" in cli.refuses(f"{SMALL} -o b.pdf")


@pytest.mark.parametrize(
    "command",
    [
        f"{SMALL} --seed 2 -o mine.pdf",
        "maze --size 3x3 --seed 2 -o mine.txt",
        "render p.json -o mine.svg",
        "solve p.json -o mine.pdf",
        "book --count 1 -o mine.pdf",
        "lock --text hi --design p.json -o mine.html",
        "lock --text hi --design p.json -o mine.lock",
        "unlock p.lock --answer p.key.txt -o mine.pdf",
    ],
)
def test_the_named_file_is_spared_unless_it_is_empty_or_forced(cli, quick_locks, command):
    cli(f"{SMALL} -o p.json")
    cli("lock --text hi --design p.json -o p.lock")
    named = Path(command.split()[-1])
    named.write_text("mine")
    said = cli.refuses(command)
    assert named.name in said and "--force" in said
    cli(f"{command} --force")
    assert named.read_bytes() != b"mine"
    cli(command)
    named.write_text("")
    cli(command)
    assert named.read_bytes()


def test_the_api_keeps_the_same_rule(cli):
    theirs, design = unrelated("x.pdf"), labyrinth.maze("3x3")
    with pytest.raises(labyrinth.LabyrinthError, match=r"x\.pdf .*--force"):
        labyrinth.save(design, "x.pdf")
    assert kept(theirs)
    assert labyrinth.save(design, "x.pdf", force=True) == labyrinth.save(design, "x.pdf", ink="red")


def test_a_boundary_is_not_replaced_by_its_maze(cli):
    shutil.copy(ROOT / "docs/pictures/farm.geojson", "farm.geojson")
    cli("maze --preset field --path-width 6m --boundary farm.geojson -o farm.json")
    for suffix in ("geojson", "pdf"):
        assert "farm.geojson" in cli.refuses(f"render farm.json -o farm.{suffix}")


@pytest.mark.parametrize("name", ["x.html", "x.lock"])
def test_only_the_same_puzzles_lock_is_replaced(cli, quick_locks, name):
    for design in "ab":
        cli(f"generate --size 8x8 --message HELLO -o {design}.json")
    for prize in ("first", "second"):
        cli(f"lock --text {prize} --design a.json -o {name}")
    assert "--force" in cli.refuses(f"lock --text third --design b.json -o {name}")
    cli(f"unlock {name} --answer a.key.txt")
    assert Path("prize.txt").read_text() == "second"


@pytest.mark.parametrize("flags", ["--paper a4", "--panels a3", "--width 1m"])
def test_a_walls_artwork_does_not_become_something_else(cli, flags):
    cli("generate --size 12x6 --width 2m --height 1m -o wall.pdf")
    assert "wall of 2000 by 1000 mm" in cli.refuses(f"render wall.json {flags} -o wall.pdf")
    cli("render wall.json --ink red -o wall.pdf")


@pytest.mark.parametrize("ending", ["stakes.csv", "key.txt", "kml", "geojson", "json", "pdf"])
def test_an_edited_file_is_not_erased(cli, ending):
    cli(f"{FIELD} -o c.pdf")
    edited = Path(f"c.{ending}")
    if "json" in ending:
        edited.write_bytes(edited.read_bytes().replace(b"{", b'{"note": "Ask Tom",', 1))
    else:
        edited.write_bytes(edited.read_bytes() + b"\nAsk Tom\n")
    assert edited.name in cli.refuses(f"{FIELD} -o c.pdf")


def test_an_unedited_stake_list_follows_its_plan(cli):
    cli(f"{FIELD} -o c.pdf")
    for flags, label in (("-o c.dxf", "0"), ("--words 0=Anna -o c.pdf", "Anna"), ("-o c.pdf", "0")):
        cli(f"render c.json {flags}")
        rows = csv.DictReader(Path("c.stakes.csv").read_text().splitlines())
        assert label in [row["entrance"] for row in rows]


@pytest.mark.parametrize("suffix", ["pdf", "svg", "png --dpi 30", "dxf", "html"])
def test_a_stamp_does_not_show_the_id_or_help_to_guess_the_key(cli, quick_locks, suffix):
    made = cli(f"{SMALL} -o x.{suffix}")
    (stamp,) = re.findall(rb"labyrinth/\w{12}/.*/", Path(made["files"][0]).read_bytes()[-200:])
    assert made["id"].encode() not in stamp
    assert stamp.endswith(b"//")


@pytest.mark.parametrize(
    "command",
    [
        f"{SMALL} -o site/new/index.html",
        "maze --size 4x4 -o public/play.html",
        f"{SMALL} -o site/sheets/one.pdf",
        "book --count 1 --answers separate -o site/book.pdf",
    ],
)
def test_no_secret_lands_in_a_web_folder(cli, quick_locks, command):
    Path("site").mkdir()
    Path("site/index.html").write_text("Home")
    made = cli(command)
    folder = Path(command.split()[-1]).parts[0]
    assert [name for name in made["files"] if name.startswith(folder)] == [command.split()[-1]]
    assert any(name.endswith(".json") for name in made["files"])
    assert len(snapshot(Path())) == len(made["files"]) + 1


def test_a_page_in_the_working_folder_has_its_key_beside_it(cli, quick_locks):
    assert cli(f"{SMALL} -o x.html")["secret_files"] == ["x.json", "x.key.txt"]


def test_a_book_with_answers_at_the_back_is_not_called_public(cli):
    assert "SECRET  b.pdf" in cli.run("book --count 1 -o b.pdf")[1]
    assert "public  b.pdf" in cli.run("book --count 1 --answers separate -o b.pdf")[1]


def test_a_book_does_not_replace_another(cli):
    cli("book --class-set --count 4 -o c.pdf")
    assert "--force" in cli.refuses("book --count 2 -o c.pdf")


def test_a_cover_is_not_deleted_or_left_to_disagree(cli):
    book = "book --difficulty child -o b.pdf"
    cli(f"{book} --count 1 --cover")
    cli(f"{book} --count 1")
    assert "b.cover.pdf" in cli.refuses(f"{book} --count 2")


def test_a_failed_run_leaves_no_folder(cli, monkeypatch):
    def fsync(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    cli.refuses("book --count 1 -o new/deep/b.pdf")
    assert not list(Path().iterdir())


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
def test_no_file_takes_the_place_of_anothers(cli, tmp_path_factory, quick_locks, command):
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


@pytest.mark.parametrize(
    ("command", "files"), [(f"{SMALL} -o p.json", 2), ("book --count 1 --kind maze -o p.pdf", 3)]
)
def test_of_two_racing_runs_one_is_refused(tmp_path, command, files):
    # The folder is held until both have passed their first checks and staged their files.
    turn = tmp_path / ".labyrinth-turn.tmp"
    turn.touch()
    runs = [
        subprocess.Popen(
            [*COMMAND, *f"{command} --seed {seed} --json".split()],
            cwd=tmp_path,
            env=environment(),
            stdout=subprocess.PIPE,
        )
        for seed in "ab"
    ]
    while len(list(tmp_path.rglob("*.tmp"))) <= 2 * files and all(
        run.poll() is None for run in runs
    ):
        turn.touch()
    turn.unlink()
    said = [run.communicate()[0] for run in runs]
    assert sorted(run.returncode for run in runs) == [0, 2]
    assert set(map(str, snapshot(tmp_path))) == set(json.loads(max(said))["files"])


def test_a_turn_left_by_a_killed_run_lapses(cli):
    Path(".labyrinth-turn.tmp").touch()
    os.utime(".labyrinth-turn.tmp", (0, 0))
    assert len(cli(f"{SMALL} -o x.json")["files"]) == len(snapshot(Path()))


@pytest.mark.parametrize(
    "command", [f"{SMALL} --force", "book --count 1 --answers separate --force"]
)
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
    moved = "render c.json --width 200ft --height 150ft"
    for suffix in ("geojson", "pdf"):
        assert "another site" in cli.refuses(f"{moved} -o c.{suffix}")
    cli(f"{moved} -o c.pdf --force")
    assert not Path("c.dxf").exists()
    assert "another site" in cli.refuses("render c.json -o c.kml")
    cli(f"{moved} -o fresh.dxf")
    for suffix in ("geojson", "kml", "gpx"):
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
