"""A job is resolved once, and its design remembers it whole."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest

import labyrinth
from labyrinth.base.errors import LabyrinthError
from labyrinth.base.options import flag_name, offered
from labyrinth.cli.main import labyrinth as group
from labyrinth.jobs.advice import Refusal
from labyrinth.jobs.request import to_make
from labyrinth.kinds import KINDS
from labyrinth.layout import DRAWING
from tests.commands import ROOT, saved
from tests.oracles import pdf_text, raster
from tests.text.made_fonts import bar_font

WALL = 'generate --width "3 m" --height 1m --pitch 8cm --opening 1m 0m 50cm 50cm --paths 6'
FARM = f"maze --preset field --path-width 6m --boundary {ROOT / 'docs/pictures/farm.geojson'}"
LAWN = "maze --preset lawn --width 12m --height 9m --gate 3m,0m"

PUZZLES = [
    "generate --size 7x9 --paths 5",
    "generate --size 8x8 --paths 8 --message HI",
    "generate --cells hex --rings 3 --paths 4",
    "generate --size 6x6 --icons dog,cat,bone",
    "maze --size 7x6 --weave 0.5",
    "maze --cells polar --rings 3",
    "maze --size 9x9 --mask heart --icons dog,bone",
    "walk --pattern random --circuits 4",
    "walk --circuits 3",
]
WORDS = ["--language ar", "--title 'Anna\\n12 June'", "--words Start=Go", "--omit id", "--pdfx"]
INKS = [
    *["--ink navy", "--ink 'spot(Rose, 0,90,40,0)'", "--ink white --background teal"],
    *["--bleed 3mm", "--bare", "--tone star", "--palette navy,crimson", "--outline-text"],
]
SITES = {
    "": [*INKS, "--paper a5", "--paper letter", "--landscape", "--margin 2cm", "--style ribbon"],
    "--width 90cm --height 2ft": [*INKS, "--panels a3", "--paper letter"],
    "--preset lawn": ["--origin 51,-1 --bearing 20", "--units metric", "--checkpoints 2"],
}


def same_from_its_design(cli, monkeypatch, line, suffix=".pdf"):
    made = cli(f"{line} -o x{suffix}")
    first = {name: Path(name).read_bytes() for name in made["files"] if name != "x.json"}
    Path("far/away").mkdir(parents=True)
    shutil.copy("x.json", "far/copy.json")
    monkeypatch.chdir("far/away")
    again = cli(f"render ../copy.json -o x{suffix}")["files"]
    assert {name: Path(name).read_bytes() for name in again} == first


@pytest.mark.parametrize("seed", range(27))
def test_any_job_is_the_same_from_its_design_alone(cli, monkeypatch, seed):
    draws, site = random.Random(seed), list(SITES)[seed // 9]
    flags = draws.sample(WORDS, 2) + draws.sample(SITES[site], 1 + bool(site != "--preset lawn"))
    flags = list({flag.split()[0]: flag for flag in flags}.values())
    suffix = ".pdf" if {"--pdfx", "--panels a3"} & set(flags) else draws.choice([".pdf", ".svg"])
    same_from_its_design(cli, monkeypatch, " ".join([PUZZLES[seed % 9], site, *flags]), suffix)


@pytest.mark.parametrize("line", [WALL, FARM, LAWN, "walk --preset lawn --width 14m"])
def test_a_shaped_site_is_the_same_from_its_design_alone(cli, monkeypatch, line):
    same_from_its_design(cli, monkeypatch, line)


def test_a_font_is_found_again_or_named(cli, monkeypatch):
    bar_font("bars.ttf", "AB")
    same_from_its_design(cli, monkeypatch, "maze --size 4x4 --font bars.ttf --title AB")
    shutil.move("../../bars.ttf", "bars.ttf")
    assert "bars.ttf" in cli.refuses("render ../copy.json -o y.pdf")
    shutil.move("bars.ttf", "../bars.ttf")
    cli("render ../copy.json -o y.pdf")
    assert Path("y.pdf").read_bytes() == Path("x.pdf").read_bytes()


def test_panels_are_of_the_wall_as_it_was_made(cli):
    wall = "generate --width 1m --height 50cm --size 12x6 --ink #fff4dc --background #14505c"
    cli(f"{wall} --style ribbon --seed 1 -o w.pdf")
    cli("render w.json --panels a2 -o later.pdf")
    cli(f"{wall} --style ribbon --seed 1 --panels a2 -o at-once.pdf")
    assert Path("later.pdf").read_bytes() == Path("at-once.pdf").read_bytes()


def test_a_flag_changes_one_thing_and_none_takes_one_back(cli):
    card = "maze --size 5x5 --seed 1 --paper a5 --language fr"
    cli(f"{card} --ink red --bare --tone star -o x.pdf")
    cli("render x.json --ink blue --no-bare --tone none -o changed.pdf")
    cli(f"{card} --ink blue -o direct.pdf")
    assert Path("changed.pdf").read_bytes() == Path("direct.pdf").read_bytes()


def test_what_a_format_cannot_hold_gives_way(cli, quick_locks):
    cli("generate --size 6x6 --width 1m --ink red --background pink --panels a3 --pdfx -o x.pdf")
    for suffix in ("svg", "dxf", "html"):
        cli(f"render x.json -o y.{suffix}")
    assert "#ff0000" in Path("y.svg").read_text()


def test_a_lock_speaks_its_designs_language(cli, quick_locks):
    cli("generate --size 6x6 --language ar -o x.json")
    cli("lock --text hi --design x.json -o x.html")
    assert 'lang="ar"' in Path("x.html").read_text("utf-8")


@pytest.mark.parametrize("flags", ["--paper a4", "--layout page"])
def test_a_wall_gives_a_handout(cli, flags):
    cli(f"{WALL} --line-width 1cm --ink navy -o x.json")
    assert "width_mm" not in cli(f"render x.json {flags} -o y.pdf")
    assert max(raster("y.pdf").shape) / min(raster("y.pdf").shape) == pytest.approx(1.414, 0.01)


@pytest.mark.parametrize("line", [WALL, FARM, LAWN])
def test_a_shaped_site_keeps_its_size(cli, line):
    width = cli(f"{line} -o x.pdf")["width_mm"]
    cli(f"render x.json --width {width:.0f}mm -o same.pdf")
    assert Path("same.pdf").read_bytes() == Path("x.pdf").read_bytes()
    assert "--width" in cli.refuses(f"render x.json --width {2 * width:.0f}mm -o other.pdf")


def test_a_plain_wall_is_scaled_whole(cli):
    cli("generate --size 9x6 --width 2m --height 1.5m -o x.json")
    made = cli("render x.json --width 4m -o y.svg")
    assert (made["width_mm"], made["height_mm"]) == (4000, 3000)
    assert any("scaled" in note for note in made["notes"])


def test_a_gate_is_part_of_the_puzzle(cli):
    cli(f"{LAWN} -o x.json")
    assert "part of the puzzle" in cli.refuses("render x.json --gate 9m,0m -o y.pdf")
    cli("render x.json --gate 3m,0m -o y.pdf")


def test_a_fields_drawing_for_cad_is_the_field(cli):
    cli(f"{FARM} -o x.json")
    cli("render x.json -o alone.dxf")
    cli("render x.json --layout field -o field.dxf")
    assert Path("alone.dxf").read_bytes() == Path("field.dxf").read_bytes()
    assert "GEODATA" in Path("alone.dxf").read_text()


@pytest.mark.parametrize(
    ("preset", "flag"),
    [
        ("braid = 0.5", "--unicursal"),
        ("weave = 0.5", "--unicursal"),
        ("weave = 0.5", "--contour --mask heart"),
        ('cells = "hex"', "--algorithm eller"),
        ('cells = "polar"\nrings = 4', "--cells square"),
        ("plotter = true", "--outlines"),
        ("contour = true", "--no-contour"),
    ],
)
def test_a_flag_displaces_what_a_preset_cannot_keep(cli, preset, flag):
    Path("mine.toml").write_text(preset)
    line = f"maze --size 10x10 --seed 1 {flag}"
    assert cli(f"{line} --preset mine.toml -o a.json")["id"] == cli(f"{line} -o b.json")["id"]


def test_every_switch_can_be_turned_off():
    for name in ("generate", "maze", "walk", "render", "book"):
        for flag in group.get_command(None, name).params:
            if getattr(flag, "is_flag", False) and flag.name not in ("force", "as_json", "h"):
                assert flag.secondary_opts == [flag_name(f"no_{flag.name}")]


def test_moved_ends_keep_their_icons_and_look(cli):
    cli("maze --size 6x6 --icons dog,bone --ink red -o i.json")
    cli("solve i.json --goal 3,3 -o moved.json")
    assert saved("moved.json")["icons"] == saved("i.json")["icons"]
    assert saved("moved.json")["request"]["ink"] == "red"


def test_python_takes_every_flag_when_it_makes_a_puzzle(cli):
    made = cli("generate --landscape --ink red --seed 1 -o x.pdf")
    design = labyrinth.generate(landscape=True, ink="red", seed=1)
    assert design.id == made["id"]
    assert labyrinth.save(design, "y.pdf")[0].read_bytes() == Path("x.pdf").read_bytes()


def test_a_title_takes_two_lines(cli):
    cli(r"maze --size 4x4 --title 'Anna\n12 June' -o x.pdf")
    assert re.search(r"Anna.*\n12 June", pdf_text("x.pdf"))


def test_a_preset_for_another_command_is_refused(cli):
    Path("card.toml").write_text('command = "maze"\nsize = "4x4"')
    assert "labyrinth maze" in cli.refuses("generate --preset card.toml")
    assert cli("maze --preset card.toml")["kind"] == "maze"


@pytest.mark.parametrize("path", [r"C:\Users\me\heart.png", r"C:\new\table.png"])
def test_a_backslash_in_a_preset_is_named(cli, path):
    Path("mine.toml").write_text(f'mask = "{path}"')
    assert "backslash" in cli.refuses("generate --preset mine.toml")


def test_a_file_from_powershell_is_read(cli):
    Path("mine.toml").write_text('size = "4x5"\r\ntitle = "Año"', "utf-16")
    assert cli("maze --preset mine.toml -o x.txt")["rows"] == 5
    Path("answer.txt").write_text(Path("x.key.txt").read_text(), "utf-16")
    assert cli("check x.json answer.txt")["correct"]


@pytest.mark.parametrize(
    "line", ["--reveal cat --style ribbon", "--cells polar --mask text:HI --reveal star"]
)
def test_a_grid_of_our_own_choosing_works(cli, line):
    assert cli(f"generate {line} --seed 1")["reveal"]


# A value for each option that the rules speak of.
VALUES = {
    **{"size": "8x8", "mask": "heart", "icons": "dog,bone", "rings": "3", "cells": "polar"},
    **{"reveal": "star", "aerial": "star", "braid": "0.5", "weave": "0.5", "ends": "border"},
    **{"algorithm": "eller", "start": "0,0", "goal": "1,1", "message": "HI", "style": "ribbon"},
    **{"ink": "red", "background": "pink", "tone": "star", "margin": "1cm", "dpi": "50"},
    **{"width": "9m", "pitch": "1m", "viewing_distance": "5m", "panels": "a3", "roll": "1m"},
    **{"overlap": "1cm", "path_width": "1m", "origin": "51,0", "exit_within": "9m"},
    **dict.fromkeys(["unicursal", "contour", "plotter", "outlines", "pdfx", "fair"], True),
    **{"flow": True, "palette": "navy,crimson"},
}


def followed(advice, flags, suffix):
    """The flags and the suffix, after doing as the words say."""
    flags = dict(flags)
    left_out = re.search(r"leave out (.*?)(?: and use |$)", advice)
    for name in re.findall(r"--([\w-]+)", left_out[1] if left_out else ""):
        del flags[name.replace("-", "_")]
    for name, value in re.findall(r"--([\w-]+) ?([^- ]\S*)?", advice.partition("use ")[2]):
        flags[name.removeprefix("no-").replace("-", "_")] = value or not name.startswith("no-")
    return flags, next(iter(re.findall(r"write (\.\w+)", advice)), suffix)


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
@pytest.mark.filterwarnings("ignore")
def test_the_advice_of_every_refusal_works(cli, kind):
    draws, refused = random.Random(kind.name), 0
    names = sorted(VALUES.keys() & (kind.takes(*DRAWING).keys() | offered(*DRAWING) | {"size"}))
    for _ in range(150):
        stored = draws.sample(names, draws.choice([0, 0, 2]))
        Path("mine.toml").write_text(
            "".join(f"{name} = {json.dumps(VALUES[name])}\n" for name in stored) + 'title = "x"'
        )
        flags = {name: VALUES[name] for name in draws.sample(names, draws.randint(2, 5))}
        suffix = draws.choice([".pdf", ".pdf", ".svg", ".dxf", ".html", ".kml"])
        try:
            to_make(kind, flags, "mine.toml", suffix)
        except LabyrinthError as error:
            assert isinstance(error, Refusal), error
            refused += 1
            for advice in str(error).removeprefix(f"{error.cause}. ")[:-1].split(", or "):
                again, wanted = followed(advice[0].lower() + advice[1:], flags, suffix)
                to_make(kind, again, "mine.toml", wanted)
    assert refused > 50


class TestABookThatIsRunAgain:
    BOOK = 'title = "{}"\n[[section]]\nkind = "maze"\ndifficulty = "child-easy"\ncount = {}\n{}'

    def made(self, cli, title="Mazs", count=4, more="", flags=""):
        Path("book.toml").write_text(self.BOOK.format(title, count, more))
        cli(f"book book.toml {flags} -o b.pdf")
        listed = [line.split(",")[1] for line in Path("b.csv").read_text().splitlines()[1:]]
        assert sorted(listed) == sorted(path.stem for path in Path("b.designs").iterdir())
        return listed

    def test_keeps_its_puzzles_when_its_words_or_look_change(self, cli):
        first = self.made(cli)
        assert (
            self.made(cli, "Mazes", flags="--ink navy --paper letter --answers separate") == first
        )
        assert "Mazes" in pdf_text("b.pdf")
        assert self.made(cli, "Mazes") == first
        assert not Path("b.key.pdf").exists()

    def test_keeps_them_from_its_designs_and_not_from_its_seed(self, cli, monkeypatch):
        first, pages = self.made(cli, flags="--seed 1"), Path("b.pdf").read_bytes()
        monkeypatch.setattr("labyrinth.jobs.book.puzzles.seed_of", None)
        assert self.made(cli, flags="--seed 1") == self.made(cli) == first
        assert Path("b.pdf").read_bytes() == pages

    def test_grows_without_losing_any(self, cli):
        first = self.made(cli)
        grown = self.made(cli, count=6, more='[[section]]\ncount = 1\ndifficulty = "child"')
        assert len(grown) == 7 and set(first) < set(grown)

    def test_drops_puzzles_only_when_forced(self, cli):
        first = self.made(cli)
        assert "4 puzzles" in cli.refuses("book book.toml --seed other -o b.pdf")
        assert "4 puzzles" in cli.refuses("book book.toml --cells hex -o b.pdf")
        Path("book.toml").write_text(self.BOOK.format("Mazs", 3, ""))
        assert "1 puzzle " in cli.refuses("book book.toml -o b.pdf")
        assert set(self.made(cli, count=3, flags="--force")) < set(first)

    def test_notices_a_redrawn_mask(self, cli):
        Path("shape.svg").write_text('<svg viewBox="0 0 9 9"><circle cx="4" cy="4" r="4"/></svg>')
        self.made(cli, count=1, more='mask = "shape.svg"')
        Path("shape.svg").write_text('<svg viewBox="0 0 9 9"><path d="M0 9L4 0L9 9"/></svg>')
        assert "would drop" in cli.refuses("book book.toml -o b.pdf")

    def test_keeps_the_puzzles_of_a_release_that_recorded_no_settings(self, cli):
        first = self.made(cli)
        for path in Path("b.designs").iterdir():
            fields = {k: v for k, v in saved(path).items() if k not in ("request", "stamp")}
            path.write_text(json.dumps(fields | {"version": 1}))
        assert self.made(cli) == first


def test_a_book_refuses_an_option_that_none_of_its_puzzles_takes(cli):
    assert "--message" in cli.refuses("book --kind maze --message WORD -o x.pdf")


@pytest.mark.parametrize(
    "line",
    [
        "maze --preset corn --width 50m --height 40m --aerial text:HI",
        "generate --width 4m --height 2.4m --opening 1m 0m 2m 2m --pitch 40cm",
    ],
)
def test_a_site_that_is_too_coarse_names_flags_that_work(cli, line):
    advice = re.search(r"--\S+ \d+\w+( --\S+ \d+\w+)*", cli.refuses(f"{line} -o x.json"))[0]
    cli(f"{line} {advice} --seed 1 -o x.json")


def test_a_viewing_distance_gives_way_to_a_door(cli):
    wall = "generate --width 4m --height 2.4m --opening 2m 0m 0.9m 2m --viewing-distance 12m"
    assert cli(f"{wall} --seed 1 -o x.svg")["pitch_mm"] <= 240
