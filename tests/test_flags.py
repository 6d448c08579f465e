"""Every flag acts, is refused, or draws a warning."""

from pathlib import Path

import pytest

import labyrinth


@pytest.mark.parametrize(
    ("command", "flag"),
    [
        ("book --class-set --count 1 --author Me -o x.pdf", "--author"),
        ("book mine.toml -o x.pdf", "--plotter"),
        ("generate --size 5x5 -o x.html --paper a3", "--paper"),
        ("maze --size 5x5 -o x.txt --style ribbon", "--style"),
        ("render m.json -o x.txt --title Mine", "--title"),
        ("render m.json -o x.html --width 3m", "--width"),
        ("solve m.txt -o x.gif --dpi 50", "--dpi"),
        ("solve m.json -o x.pdf --dpi 50", "--dpi"),
        ("solve m.txt -o x.txt --paper a3", "--paper"),
        ("maze --preset lawn --size 4x4 --style line", "--style"),
        ("generate --preset lawn --size 4x4 --crossings bridge", "--crossings"),
        ("generate --preset lawn --size 4x4 --bearing 20 -o x.csv", "--bearing"),
        ("maze --size 12x12 --goal 0,0 --goal 10,10", "--goal"),
        ("generate --size 12x12 --overpass 0.1 --plain", "--overpass"),
        ("generate --size 12x12 --paths 1 --effort 3", "--effort"),
        ("generate --size 12x12 --paths 5 --difficulty easy", "--difficulty"),
    ],
)
def test_a_flag_that_does_nothing_draws_a_warning(cli, command, flag):
    Path("mine.toml").write_text('count = 1\ndifficulty = "child"\nplotter = true')
    cli("maze --size 4x4 -o m.txt")
    status, _, said = cli.run(command)
    assert status == 0
    assert f"Warning: {flag} " in said


@pytest.mark.parametrize(
    "command",
    [
        "generate --size 6x6 --paper a3 --style ribbon --title Mine",
        "generate --width 1m --pitch 10cm --title Mine -o x.json",
        "generate --preset lawn --size 4x4 --style line --bearing 20",
        "generate --preset lawn --size 4x4 --overpass 0.3 --crossings bridge",
        "book --preset page --count 1 --author Me -o x.pdf",
    ],
)
def test_flags_that_act_draw_none(cli, command):
    assert cli.run(f"{command} --seed 1")[::2] == (0, "")


def test_a_program_gets_a_python_warning(cli):
    with pytest.warns(UserWarning, match="--paper does nothing"):
        labyrinth.save(labyrinth.maze("4x4"), "x.txt", paper="a3")


@pytest.mark.parametrize(
    ("suffix", "way"),
    [("stl", "--outlines"), ("hpgl", "--plotter"), ("jpg", ".png"), ("xyz", ".svg")],
)
def test_a_format_that_is_not_written_names_the_nearest_way(cli, suffix, way):
    said = cli.refuses(f"generate -o x.{suffix}")
    assert way in said
    assert "Did you mean" not in said
