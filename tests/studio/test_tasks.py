"""The studio's jobs, in this process: their controls, their files, and what they may read."""

import json
import shlex
import shutil
import sys
import zipfile
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import choice, file_path, option, whole_number
from labyrinth.cli.main import labyrinth as group
from labyrinth.kinds import KINDS
from labyrinth.layout import DRAWING
from labyrinth.studio import recipe, tasks
from labyrinth.studio.plain import STARTS
from tests.commands import ROOT, snapshot
from tests.studio.running import merged, order

SAMPLES = ROOT / "tests/samples"
SMALL_FIELD = {"width": "30m", "height": "24m", "gate": [["9m,0m"], ["30m,12m"]]}
NOT_OPTIONS = {"output", "preset", "force", "as_json", "description", "layout"}


@pytest.fixture
def job(cli, tmp_path, monkeypatch):
    """The working folder is that of the uploads, as in a worker."""
    for name in ("uploads", "made"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "uploads")

    def run(name, until=None, /, **asked):
        told = []

        def tell(one):
            told.append(one)
            if "error" in one:
                raise LabyrinthError(one["error"])
            if until in one:
                raise StopIteration

        with suppress(StopIteration):
            tasks.run(name, json.dumps(asked).encode(), tmp_path / "made", tell)
        return merged(told)

    return run


def controls(job, asked):
    panel = job("preview", "panel", order=asked)["panel"]
    shown = (*panel["sections"].values(), panel["ofFile"])
    return {
        control["name"]: control for section in shown for control in section if "metavar" in control
    }


def test_every_flag_has_a_control_where_it_applies(job):
    for kind in (*KINDS.values(), None):
        command = group.get_command(None, kind.command if kind else "book")
        flags = {it.name for it in command.params if not getattr(it, "hidden", False)}
        asked = [order("book")]
        if kind:
            flags &= kind.takes(*DRAWING).keys()
            asked = [order(start) | {"kind": kind.name} for start in ("sheet", "wall", "field")]
            asked += [asked[0] | {"suffix": suffix} for suffix in (".png", ".html")]
        assert set().union(*(controls(job, one) for one in asked)) == flags - NOT_OPTIONS
    assert not controls(job, order()).keys() & {"width", "gate", "algorithm", "dpi", "count"}
    assert not controls(job, order("field")).keys() & {"opening", "ink", "paths"}


def test_a_new_option_appears_by_itself_and_is_confined(job, monkeypatch):
    @dataclass(frozen=True)
    class Newer(KINDS["maze"].options):
        mood: str = option("calm", choice("calm", "wild"), "NAME", "calm, wild. How it feels.")
        laps: int = option(1, whole_number(1, 9), "N", "How often.")
        plan: Path | None = option(None, file_path, "FILE", "A plan.")

    def draft(choices, _):
        choices.of(Newer)

    monkeypatch.setitem(KINDS, "maze", replace(KINDS["maze"], options=Newer, draft=draft))
    shown = controls(job, order("card"))
    assert (shown["mood"]["choices"], shown["mood"]["help"]) == (["calm", "wild"], "How it feels.")
    assert (shown["laps"]["label"], shown["laps"]["default"]) == ("Laps", "1")
    assert shown["plan"]["sort"] == "file"
    with pytest.raises(LabyrinthError, match=r"“Plan”: .* only uploaded files"):
        job("preview", order=order("card", plan="../plan.txt"))


@pytest.fixture(scope="module")
def opened():
    """The names of the files that are opened while this is a list."""
    names = []
    sys.addaudithook(lambda event, about: event == "open" and is_on and names.append(str(about[0])))
    is_on = True
    yield names
    is_on = False


def test_no_option_reads_a_file_on_disk(job, opened, tmp_path):
    """Every option is tried, as a flag and in a preset, so that none can be forgotten."""
    outside = tmp_path / "outside.json"
    shutil.copy(SAMPLES / "maze-v1.json", outside)
    opened.clear()
    small = {"size": "5x5", "count": "1", "difficulty": "child", "width": "40m", "height": "30m"}
    tried, refused = set(), set()
    for start in STARTS:
        usual = order(start) | {"values": small}
        for name, control in controls(job, usual).items():
            if (name, start == "book") in tried:
                continue
            tried.add((name, start == "book"))
            Path("mine.toml").write_text(
                f'preset = "{usual["preset"] or "page"}"\n{name} = "../outside.json"'
            )
            listed = f"heart,{outside}" if control["isList"] else str(outside)
            as_flag = usual | {"values": small | {name: listed}}
            for asked in (as_flag, usual | {"preset": "mine.toml"}):
                try:
                    job("thumbnail", order=asked)
                except LabyrinthError as error:
                    refused |= {name} if "only uploaded files" in str(error) else set()
    assert not [name for name in opened if "outside" in name]
    assert any("mine.toml" in name for name in opened)
    assert refused >= {"mask", "icons", "reveal", "aerial", "tone", "font", "boundary", "matching"}


@pytest.mark.parametrize(
    "preset",
    [
        '[[section]]\ndesigns = ["../outside.json"]',
        '[[section]]\ncount = 1\nmask = "../outside.png"',
        'count = 1\nfront-pages = "../outside.pdf"',
        'count = 1\nmask = ["heart", "../outside.png"]',
    ],
)
def test_a_book_names_no_file_on_disk(job, preset):
    Path("mine.toml").write_text(preset)
    with pytest.raises(LabyrinthError, match="only uploaded files"):
        job("preview", order=job("open", name="mine.toml")["order"])


def test_an_order_or_a_design_names_no_file_on_disk(job):
    design = json.loads((SAMPLES / "field-v1.json").read_text())
    design["settings"]["boundary"] = "../outside.geojson"
    Path("field.json").write_text(json.dumps(design))
    for asked in (
        job("open", name="field.json")["order"],
        order() | {"file": str(SAMPLES / "maze-v1.json")},
        order("hunt", stage=[{"prize_file": str(SAMPLES / "heart.png")}]),
        order() | {"preset": str(SAMPLES / "preset-v1.toml")},
        order("book") | {"preset": "../book.toml"},
    ):
        with pytest.raises(LabyrinthError, match="only uploaded files"):
            job("preview", order=asked)
    Path("mine.toml").write_text('preset = "../other.toml"')
    for name in ("mine.toml", str(SAMPLES / "maze-v1.json")):
        with pytest.raises(LabyrinthError, match=r"only uploaded files|is unknown"):
            job("open", name=name)


@pytest.mark.parametrize(
    "asked",
    [
        order(size="8x8", title="It's $HOME & <b>", landscape=True),
        order("card", ".png", dpi="50", difficulty="child"),
        order("wall", width="2m", height="1m", opening=[["1m", "0", "20cm", "2 ft"]], panels="a1"),
        order("field", ".geojson", origin="51,-1", **SMALL_FIELD),
        order("lawn", ".svg", pattern="chartres", rim=False),
        order("book", count="2", difficulty="child", answers="separate"),
    ],
    ids=lambda asked: asked["preset"],
)
def test_downloads_are_the_commands_own_files(job, cli, tmp_path, asked):
    made = job("files", order=asked)
    said = cli(made["command"].removeprefix("labyrinth "))
    own, (*files, whole) = snapshot(Path()), made["files"]
    offered, folder = {}, tmp_path / "made" / made["folder"]
    secret = said.get("secret_files", set(said["files"]) - {"book.pdf", "book.cover.pdf"})
    for file in files:
        name = Path(file["name"])
        if name.suffix == ".zip" and name not in own:
            with zipfile.ZipFile(folder / name) as bundle:
                within = {name.stem / Path(it): bundle.read(it) for it in bundle.namelist()}
        else:
            within = {name: (folder / name).read_bytes()}
        assert {str(it) in secret for it in within} == {file["isSecret"]}
        offered |= within
    assert offered == own
    with zipfile.ZipFile(folder / whole["name"]) as bundle:
        assert all(bundle.read(it.as_posix()) == data for it, data in own.items())


@pytest.mark.parametrize(
    "asked",
    [
        order(difficulty="child", title='Say "é"'),
        order(mask="heart", size="14x24", paths="5"),
        order("card", difficulty="child"),
        order("wall", pitch="20cm"),
        order("field", **SMALL_FIELD),
        order("lawn"),
    ],
)
def test_the_preset_is_the_same_job_for_the_command_and_the_studio(job, cli, asked):
    preset, shown = job("recipe", order=asked)["preset"], job("preview", order=asked)
    Path("my-preset.toml").write_text(preset, "utf-8")
    line = preset.splitlines()[0].removeprefix("# labyrinth ")
    assert [word for word in shlex.split(line) if word.startswith("--")] == ["--preset"]
    assert cli(line)["id"] == shown["id"]
    opened = job("open", name="my-preset.toml")["order"]
    assert job("preview", order=opened)["pictures"] == shown["pictures"]
    Path("my-preset.toml").write_text(job("recipe", order=opened)["preset"], "utf-8")
    assert cli(line)["id"] == shown["id"]


def test_a_preset_from_a_built_in_book_keeps_its_count(job, cli):
    asked = order("book", count="2", cover=False) | {"preset": "kids"}
    Path("my-preset.toml").write_text(job("recipe", order=asked)["preset"])
    assert job("open", name="my-preset.toml")["order"]["kind"] == "book"
    assert cli("book my-preset.toml -o b.pdf")["puzzles"] == 2


def test_a_command_is_quoted_for_the_shell_that_it_names(job, monkeypatch):
    monkeypatch.setattr(recipe, "shell", lambda: "PowerShell 7.3 or later")
    told = job("recipe", order=order(size="4x4", title="Anna’s $50, it's", ink="#14505c"))
    assert told["shell"].startswith("PowerShell")
    assert "--title 'Anna’’s $50, it''s' --ink '#14505c' -o " in told["command"]


def test_what_a_format_cannot_hold_is_left_out_unless_it_shapes_the_puzzle(job, cli):
    made = job("files", order=order("card", ".html", flow=None))
    assert "Left out of the .html file: “Colour of the lines”." in str(made["notes"])
    assert cli(made["command"][10:])["id"] == job("preview", order=order("card", flow=None))["id"]
    with pytest.raises(LabyrinthError, match=r"“The puzzle alone” asks for what \.html"):
        job("files", order=order("sheet", ".html", bare=True, difficulty="easy", paper="9x28cm"))


def test_a_books_preset_makes_the_same_book(job, cli, tmp_path):
    Path("mine.toml").write_text('[[section]]\ncount = 1\nkind = "maze"\ndifficulty = "child"')
    asked = job("open", name="mine.toml")["order"] | {"values": {"seed": "1", "title": "Mine"}}
    preset, made = job("recipe", order=asked)["preset"], job("files", order=asked)
    Path("my-preset.toml").write_text(preset)
    cli(preset.splitlines()[0].removeprefix("# labyrinth "))
    whole = tmp_path / "made" / made["folder"] / "book.pdf"
    assert Path("book.pdf").read_bytes() == whole.read_bytes()


def test_a_prize_is_locked_into_the_page(job, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("labyrinth.hunt.lock.ITERATIONS", 10)
    made = job(
        "files",
        order=order(
            "sheet", ".html", message="OPEN SESAME", prize="Look up", unaided=True, language="fr"
        ),
    )
    (page,) = (it["name"] for it in made["files"] if not it["isSecret"])
    Path("answer.txt").write_text("open sesame")
    for line in made["command"].splitlines():
        cli(line.removeprefix("labyrinth "))
    for locked in (tmp_path / "made" / made["folder"] / page, page):
        cli(f"unlock {locked} --answer answer.txt -o prize.txt")
        assert Path("prize.txt").read_text() == "Look up"
        Path("prize.txt").unlink()


@pytest.mark.parametrize("sample", ["spaghetti-v1", "mural-v1", "field-v1"])
def test_a_saved_design_opens_on_its_site(job, cli, sample):
    shutil.copy(SAMPLES / f"{sample}.json", "mine.json")
    asked = job("open", name="mine.json")["order"]
    shown, said = job("preview", order=asked), cli(job("recipe", order=asked)["command"][10:])
    assert shown["id"] == said["id"]
    assert ("width_mm" in said) == (sample != "spaghetti-v1")
    assert job("preview", order=asked | {"values": {"seed": "new"}})["id"] != said["id"]


def test_the_solution_lies_over_the_puzzle(job):
    def drawn(solution):
        (picture,) = job("preview", order=order("card", difficulty="child"), solution=solution)[
            "pictures"
        ]
        svg = ElementTree.fromstring(b64decode(picture["url"].partition(",")[2]))
        return {path.get("d") for path in svg.iter("{http://www.w3.org/2000/svg}path")}

    assert drawn(False) < drawn(True)


def test_a_flowing_puzzle_is_first_shown_on_its_tiles(job):
    tiled, flowing = (order(size="6x6", flow=it) for it in (False, True))
    first = job("preview", "pictures", order=flowing)
    assert first["isDraft"]
    assert first["pictures"] != job("preview", order=flowing)["pictures"]
    assert first["pictures"] == job("preview", order=tiled)["pictures"]


def test_a_stencilled_wall_is_shown_as_it_will_be_painted(job):
    wall = {"width": "2m", "height": "1m", "opening": None}
    painted = job("preview", order=order("wall", **wall))
    stencilled = job("preview", order=order("wall", outlines=True, **wall))
    assert stencilled["views"] == ["Wall", "Stencils"]
    assert stencilled["pictures"] == painted["pictures"]


def test_a_class_sets_download_asks_nothing_and_warns_only_of_what_was_set(job):
    def download(**values):
        return job("files", order=order("book", count="2", **values) | {"preset": "class-set"})

    told = download()
    assert not told["panel"]["ofFile"]
    assert not any(it["isWarning"] for it in told["notes"])
    assert any("“Author” does nothing" in it["text"] for it in download(author="Ann")["notes"])
