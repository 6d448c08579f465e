import json
import re
from pathlib import Path

import pytest

import labyrinth
from labyrinth.base import limits, units
from labyrinth.jobs import presets
from tests.commands import ROOT, saved
from tests.oracles import trace

SAMPLES = Path(__file__).parent / "samples"
EXAMPLE = {
    "format": "labyrinth",
    "version": 1,
    "kind": "spaghetti",
    "tiles": ["12", "31"],
    "endpoints": [[0, 0, "N"], [0, 1, "N"], [1, 1, "S"], [1, 0, "S"]],
    "turns": [[[0, 1, "E"], [1, 1, "E"]], [[1, 0, "W"], [0, 0, "W"]]],
}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--size 0x5", "at least 1x1"),
        ("--size -3x5", "at least 1x1"),
        ("--size 99999x99999", "16,000,000"),
        ("--size big", "COLSxROWS"),
        ("--size 5x5 --paths 11", "at most 10 paths"),
        ("--size 30000x1 --paths all", "20,000"),
        ("--paths 0", "--paths"),
        ("--exponent nan", "above 0"),
        ("--exponent 0", "above 0"),
        ("--overpass 33", "from 0 up to 1"),
        ("--loops kep", "Did you mean 'keep'"),
        ("--papr a4", "--paper"),
        ("--preset murall", "Did you mean 'mural'"),
        ("--title 'a\tb'", "U+0009"),
        ("--message '!!'", "at least one letter"),
        ("--size 3x3 --message 'far too long'", "each needs a path"),
        ("--width 3", "has no unit"),
        ("--width 1,200mm", "could be 1200"),
        ("--width 11km", "10 km"),
        ("--size 7x7 --pitch 10km", "past the limit of 10 km"),
        ("--width 3m --bleed 10km", "past the limit of 10 km"),
        ("--size 1x2 --height 1mm", "would fit"),
        ("--panels a4 --overlap 30cm", "too wide"),
        ("--overlap 1cm", "needs --panels or --roll"),
        ("--panels a4 -o x.svg", "--panels asks for what .svg cannot hold"),
        ("--panels a6 --width 40m --height 40m --size 10x10", "5,000"),
        ("--pitch 1m --width 2m --size 9x9", "Lower --pitch"),
        ("--origin 95,0", "latitude of 95"),
        ("--preset field -o x.kml", "--origin"),
        ("--preset field --bleed 1cm", "applies to a page or mural"),
        ("--preset field --width 9km --height 9km", "100,000"),
        ("--preset field --size 7x7 --path-width 9km", "past the limit of 10 km"),
        ("--preset field --pitch 2m", "would merge"),
        ("--preset mural --dpi 600 -o x.png", "100,000,000 pixels"),
        ("--size 600x600 -o x.html", "250,000"),
        ("--line-width 0.1mm", "0.75 pt"),
        ("--background black", "would not show"),
        ("--layout page --roll 50cm", "applies to a mural"),
        ("--plotter --outlines", "do not go together"),
        ("-o x.gpx", "Only a field"),
        ("-o x.txt", "Only a maze"),
        ("-o x.pfd", "Did you mean '.pdf'"),
        ("-o x.key.pdf", "for keys"),
        ("-o file/x.pdf", "Cannot write"),
        ("--mask nowhere.png", "Cannot read"),
        ("--mask file", "not a picture"),
    ],
)
def test_bad_input_is_refused_before_any_annealing(cli, monkeypatch, flags, cause):
    monkeypatch.setattr("labyrinth.kinds.spaghetti.generate.anneal", None)
    Path("file").write_text("text")
    assert cause in cli.refuses(f"generate {flags}")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 4}, "newer format version"),
        ({"version": "1"}, "its version"),
        ({"format": "other"}, "not a labyrinth design"),
        ({"kind": "hexagons"}, "its kind"),
        ({"tiles": ["12", "3"]}, "row 1 has 1 tiles"),
        ({"tiles": ["12", "34"]}, "tile 1,1 is '4'"),
        ({"tiles": ["12", "30"]}, "not on the boundary"),
        ({"turns": []}, "neither an endpoint nor in a turn"),
        ({"endpoints": [[0, 0, "N"]] * 4}, "used twice"),
        ({"endpoints": [[0, 0, "N"], [0, 7, "N"]]}, "on the grid"),
        ({"message": {"text": "B", "starts": [0], "letters": ["", "A", "A", "A"]}}, "do not spell"),
    ],
)
def test_damaged_designs_are_refused(cli, change, cause):
    Path("x.json").write_text(json.dumps(EXAMPLE | change))
    assert cause in cli.refuses("solve x.json")
    assert cause in cli.refuses("render x.json")


def test_a_design_with_only_the_required_fields_opens_however_it_is_saved(cli):
    Path("x.json").write_bytes(
        json.dumps(EXAMPLE, indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    )
    assert cli("render x.json -o x.pdf")["answer"] == trace(EXAMPLE)[0]
    Path("x.json").write_bytes(json.dumps(EXAMPLE).encode("utf-16"))
    assert cli("solve x.json")["answer"] == trace(EXAMPLE)[0]
    Path("x.json").write_bytes(
        json.dumps(EXAMPLE | {"title": "é"}, ensure_ascii=False).encode("cp1252")
    )
    assert "not UTF-8" in cli.refuses("solve x.json")


@pytest.mark.parametrize("name", ["spaghetti-v1", "message-v1", "maze-v1"])
def test_stored_designs_open_whole(cli, name):
    design = labyrinth.load(SAMPLES / f"{name}.json")
    labyrinth.save(design, "x.pdf")
    old = saved(SAMPLES / f"{name}.json") | {"version": 3}
    assert {field: saved("x.json")[field] for field in old} == old
    key = Path("x.key.txt").read_text("utf-8").removesuffix("Word: HI5\n")
    assert key == (SAMPLES / f"{name}.key.txt").read_text("utf-8")


def test_a_stored_preset_opens_whole(cli):
    made = cli(f"generate --preset '{SAMPLES / 'preset-v1.toml'}' -o x.pdf")
    assert (made["cols"], made["paths"], made["width_mm"], made["overpass"]) == (12, 6, 1500, 0)


@pytest.mark.parametrize(
    ("written", "millimetres"),
    [
        *[("3 m", 3000), ("2,4m", 2400), ("8'", 2438.4), ("8 FT", 2438.4), (".5 Metres", 500)],
        *[
            ("5ft 6in", 1676.4),
            ("5'6\"", 1676.4),
            ("5’ 6”", 1676.4),
            ("1 1/2 in", 38.1),
            ("72pt", 25.4),
        ],
    ],
)
def test_lengths_as_people_write_them(written, millimetres):
    assert units.length(written) == pytest.approx(millimetres)


def test_labels_that_dwarf_the_tiles_are_placed(cli):
    made = cli("generate --size 1x1 --paths 1 --width 10km --height 10km --pitch 5mm -o x.svg")
    assert (made["pitch_mm"], made["width_mm"]) == (5, 10_000_000)


def test_a_small_size_alone_lowers_the_number_of_paths(cli):
    assert cli("generate --size 4x3")["paths"] == 4
    assert cli("generate --size 1X1")["paths"] == 2


def test_flags_override_a_preset_however_it_is_saved(cli):
    text = (
        '# Mine\r\n\r\nSize = "9 x 7"\r\nPATHS = 5\r\nline_width = "1mm"\r\nalgorithm = "prim"\r\n'
    )
    Path("mine.toml").write_bytes(text.encode("utf-8-sig"))
    made = cli("generate --preset mine.toml --paths 4")
    assert (made["cols"], made["rows"], made["paths"]) == (9, 7, 4)
    Path("mine.toml").write_text("width = 3")
    assert "mine.toml, width: '3' has no unit" in cli.refuses("generate --preset mine.toml")
    Path("mine.toml").write_text("overpas = 0")
    assert "Did you mean 'overpass'" in cli.refuses("generate --preset mine.toml")
    Path("mine.toml").write_text("My preset\nsize = 9x7")
    assert "line 1" in cli.refuses("generate --preset mine.toml")


@pytest.mark.parametrize("command", ["generate --preset", "maze --preset", "book -o x.pdf"])
def test_an_empty_settings_file_is_not_read_as_the_defaults(cli, command):
    Path("mine.toml").write_text("\n")
    assert "holds no settings" in cli.refuses(f"{command} mine.toml")


@pytest.mark.parametrize("name", presets.built_in())
def test_every_preset_shows_and_works(cli, name):
    assert name in cli("presets")["presets"]
    Path("copy.toml").write_text(cli.run(f"presets {name}")[1])
    for command in ("generate", "maze"):
        assert (
            cli(f"{command} --preset copy.toml --seed 1 -o {command}.pdf")["id"]
            == cli(f"{command} --preset {name} --seed 1 -o {command}.json")["id"]
        )


def test_the_docs_state_every_limit():
    stated = {
        float(n.replace(",", ""))
        for n in re.findall(r"\d[\d,]*(?:\.\d+)?", (ROOT / "docs/files.md").read_text("utf-8"))
    }
    for name, value in vars(limits).items():
        if name.startswith("MAX_"):
            assert value / (1e6 if name.endswith(("BYTES", "_MM")) else 1) in stated, name
