import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import labyrinth
from tests import oracles
from tests.commands import ROOT, environment

HEART = ROOT / "tests/samples/heart.png"


def darkness_at(made, points):
    pixels = oracles.raster("x.pdf")
    x, y = ((made["origin_mm"] + made["tile_mm"] * points) * len(pixels) / 297).astype(int).T
    return pixels[y, x] < 128


@pytest.mark.parametrize("flags", ["--size 9x12 --paths 6", f"--mask {HEART} --size 20x18"])
def test_a_line_follows_the_print_from_its_label_to_its_partner(cli, flags):
    made, design = cli(f"generate {flags} --seed 1 -o x.pdf"), labyrinth.load("x.json")
    solution, marks = labyrinth.solve(design), design.frame("line").ends
    crossings = np.array([(crossing.x, crossing.y) for crossing in solution.crossings()])
    for one, other in solution.pairs:
        line = solution.line(one)
        assert np.hypot(*np.diff(line, axis=0).T).max() <= 0.25
        assert np.allclose(line[[0, -1]], [(marks[n].x, marks[n].y) for n in (one, other)])
        assert np.allclose(solution.line(other), line[::-1])
        in_gap = (np.abs(line[:, None] - crossings).max(axis=2) < 0.3).any(axis=1)
        assert darkness_at(made, line[~in_gap]).all()


def test_crossings_say_which_line_is_on_top(cli):
    made = cli("generate --size 9x12 --paths 6 --seed 1 -o x.pdf")
    solution = labyrinth.solve("x.json")
    assert len(solution.crossings()) == np.sum(labyrinth.load("x.json").tiles == 3)
    for x, y, angle, over, under in solution.crossings():
        along = 0.14 * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        beside = np.array([along, along[::-1]]) + np.array([x, y])
        assert darkness_at(made, beside).tolist() == [True, False]
        for label, point in zip((over, under), beside, strict=True):
            assert np.hypot(*(solution.line(label) - point).T).min() < 0.11


def test_a_mazes_line_is_its_route_and_touches_no_wall(cli):
    made = cli("maze --size 9x12 --seed 1 -o x.pdf")
    line = labyrinth.solve("x.json").line()
    assert line[[0, -1]].tolist() == [[0.5, 0], [8.5, 12]]
    assert np.hypot(*np.diff(line, axis=0).T).sum() == pytest.approx(made["moves"] + 1)
    assert not darkness_at(made, line).any()


def test_a_weaves_crossings_say_where_the_route_goes_over():
    solution = labyrinth.solve(labyrinth.maze("15x15", weave=1, seed=1))
    line, used = solution.line(), set()
    for x, y, angle, over, under in solution.crossings():
        ahead = np.array([(x + 0.2, y), (x, y + 0.2)])[:: -1 if angle else 1]
        passes = [np.hypot(*(line - point).T).min() < 0.11 for point in ahead]
        assert passes == [over == 0, under == 0]
        used.add((over, under))
    assert {(0, None), (None, 0)} <= used


def test_pairs_arrays_and_images_serve_as_files_do():
    pairs = [(0, 5), (9, 1), (2, 6), (3, 11), (4, 8), (7, 10)]
    from_file = labyrinth.generate("14x18", matching=HEART.with_name("answer.txt"), seed=1)
    for given in (pairs, np.array(pairs), iter(pairs)):
        assert labyrinth.generate("14x18", matching=given, seed=1) == from_file
    image = Image.open(HEART)
    grey = np.asarray(image.convert("L"))
    masks = HEART, image, grey, grey < 128, (grey < 128).astype(int).tolist()
    assert len({labyrinth.maze("20x18", mask=mask, seed=1) for mask in masks}) == 1


@pytest.mark.parametrize("format", ["pdf", ".SVG", "json"])
def test_a_stream_gets_the_puzzle_alone(cli, format):
    design, stream = labyrinth.generate("6x6", seed=1), io.BytesIO()
    assert labyrinth.save(design, stream, format=format, title="Mine") == []
    assert not list(Path().iterdir())
    files = labyrinth.save(design, f"x.{format.strip('.')}", title="Mine")
    assert stream.getvalue() == files[0].read_bytes()


@pytest.mark.parametrize(
    "call",
    [
        "unrank(1.5, 2)",
        "unrank(1, '2')",
        "rank(5)",
        "rank([(0, 1, 2)])",
        "save('x', 'a.pdf')",
        "save(maze('2x2'), 5)",
        "save(maze('2x2'), io.BytesIO())",
        "save(maze('2x2'), io.StringIO(), format='svg')",
        "save(maze('2x2'), 'a.pdf', format='svg')",
        "generate(preset=5)",
        "generate(matching=[0, 1])",
        "generate(mask=[[1], [1, 0]])",
        "generate(mask=np.zeros((4, 4)))",
        "load(None)",
        "solve(maze('2x2'), method=3)",
        "solve(generate('3x3'), start=(0, 0))",
        "solve(generate('3x3')).line(99)",
        "solve(generate('3x3')).line(0.5)",
    ],
)
def test_bad_arguments_raise_our_error(cli, call):
    with pytest.raises(labyrinth.LabyrinthError):
        eval(call, {name: getattr(labyrinth, name) for name in dir(labyrinth)} | globals())


def test_ctrl_c_while_the_command_loads_is_exit_130():
    script = (
        "import runpy, sys\n"
        "class Interrupting:\n"
        "    def find_spec(name, *_):\n"
        "        if name == 'labyrinth.base': raise KeyboardInterrupt\n"
        "sys.meta_path.insert(0, Interrupting); runpy.run_module('labyrinth', run_name='__main__')"
    )
    done = subprocess.run([sys.executable, "-c", script], env=environment(), capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
